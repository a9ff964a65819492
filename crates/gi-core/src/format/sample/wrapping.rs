//! Data that was saved with the text around it, as when it is copied from a chat or a README.

use super::split::most;
use super::{SampleDoubt, SampleFormat, SampleReader};
use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};

/// How many lines are looked at.
const OPENING_LINES: usize = 20;
const FENCE: &str = "```";

/// Fails if the data of a file that opens with `start` stands in a Markdown fence, or is JSON Lines
/// under other text.
pub fn check(start: &str, reader: &SampleReader) -> Result<(), ParseError> {
    let takes_any_line = reader.messages.pattern.is_some()
        || matches!(
            reader.format,
            Some(SampleFormat::Chars | SampleFormat::Tokens)
        );
    if takes_any_line {
        return Ok(());
    }
    let opening = lines(start).take(OPENING_LINES);
    let opening = Vec::from_iter(opening.map(|(number, line)| (number, line.trim())));
    let found = fence(&opening, reader)
        .map(|line| (SampleDoubt::Fence, line))
        .or_else(|| Some((SampleDoubt::Preamble, late_json(&opening, reader)?)));
    found.map_or(Ok(()), |(doubt, line)| {
        Err(ParseErrorKind::Doubt(doubt).at(line))
    })
}

/// The line of a fence, unless backticks are symbols.
fn fence(opening: &[(usize, &str)], reader: &SampleReader) -> Option<usize> {
    let is_fence = |line: &str| {
        let language = line.trim_start_matches('`').trim_start();
        line.starts_with(FENCE) && language.chars().all(char::is_alphanumeric)
    };
    // After a quote, it may be in a cell of several lines.
    let mut unquoted = opening.iter().take_while(|(_, line)| !line.contains('"'));
    let &(number, _) = unquoted.find(|(_, line)| is_fence(line))?;
    let others = opening.iter().filter(|(_, line)| !is_fence(line));
    (!reader.knows('`') && most(others, |(_, line)| !line.contains('`'))).then_some(number)
}

/// The line of the first JSON object, if most are such and the first line is not.
fn late_json(opening: &[(usize, &str)], reader: &SampleReader) -> Option<usize> {
    let is_object = |(_, line): &&(usize, &str)| line.starts_with("{\"") && line.ends_with('}');
    let &(number, _) = opening.iter().find(is_object)?;
    let is_late = !opening[0].1.starts_with(['{', '[']) && most(opening, |row| is_object(&row));
    let may_be_text = reader.whole_lines || reader.knows('{') || reader.format.is_some();
    (is_late && !may_be_text).then_some(number)
}
