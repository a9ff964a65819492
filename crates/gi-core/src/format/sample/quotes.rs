//! Files of strings whose cells a spreadsheet, R or Python has put in quotes.

use super::rows::string_and_label;
use crate::format::lines::lines;

fn inside(cell: &str) -> Option<&str> {
    cell.trim().strip_prefix('"')?.strip_suffix('"')
}

fn every_row(text: &str, test: impl Fn(&str, &str) -> bool) -> bool {
    let passes =
        |(_, line)| matches!(string_and_label(line), (string, Some(label)) if test(string, label));
    lines(text).next().is_some() && lines(text).all(passes)
}

/// The text without quotes, if labels have them too, so that they cannot be symbols. Lines keep their numbers.
pub fn dropped(text: &str) -> Option<String> {
    every_row(text, |string, label| {
        inside(string).and(inside(label)).is_some()
    })
    .then(|| {
        let mut plain = String::with_capacity(text.len());
        let mut written = 1;
        for (number, line) in lines(text) {
            let (string, label) = string_and_label(line);
            let [string, label] =
                [Some(string), label].map(|cell| cell.and_then(inside).unwrap_or_default());
            plain.extend(std::iter::repeat_n(
                "\n",
                number - std::mem::replace(&mut written, number),
            ));
            plain.extend([&string.replace("\"\"", "\""), "\t", label]);
        }
        plain
    })
}

/// Whether every string has quotes around it, which may or may not be symbols.
pub fn surround_every_string(text: &str) -> bool {
    every_row(text, |string, _| inside(string).is_some())
}
