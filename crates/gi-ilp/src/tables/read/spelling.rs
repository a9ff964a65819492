//! Numbers and dates as spreadsheets write them. A column is respelled only if all of it fits.

use crate::tables::cell;
use crate::tables::column::Column;

/// Signs that may stand before or after a number.
const UNITS: [char; 6] = ['$', '€', '£', '¥', '%', ' '];
/// Marks that only ever group thousands.
const GROUPING: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];
/// Years of two digits below this one are in the 21st century, as in POSIX.
const CENTURY_PIVOT: u32 = 69;
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// The column with its numbers and dates in the standard form, or with its doubt noted.
pub(super) fn standardise(mut column: Column, delimiter: u8) -> Column {
    let all_fit = |respell: &dyn Fn(&str) -> Option<String>| {
        column.known_texts().all(|text| respell(text).is_some())
    };
    if column.has_only_numbers() || column.known_texts().all(|text| cell::date(text).is_some()) {
        return column;
    }
    // Semicolons part the cells where the comma is the decimal mark.
    let marks = if delimiter == b';' {
        [',', '.']
    } else {
        ['.', ',']
    };
    if let Some(mark) = marks
        .into_iter()
        .find(|&mark| all_fit(&|text| number(text, mark)))
    {
        return column.respelled(|text| number(text, mark));
    }
    let day_first = |text: &str| date(text, true);
    let month_first = |text: &str| date(text, false);
    match (all_fit(&day_first), all_fit(&month_first)) {
        (false, false) => column,
        (false, true) => column.respelled(month_first),
        (true, false) => column.respelled(day_first),
        (true, true) => {
            let doubtful = column
                .known_texts()
                .find(|text| day_first(text) != month_first(text));
            let Some(text) = doubtful.map(str::to_owned) else {
                return column.respelled(day_first);
            };
            column.declared.doubt = Some(format!(
                "{text:?} may have the day or the month first; write dates as 2024-12-31, or leave the column out"
            ));
            column
        }
    }
}

/// A number whose decimal mark is `mark`, perhaps with a unit and with its thousands grouped.
fn number(text: &str, mark: char) -> Option<String> {
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text),
    };
    let text = text.trim_matches(UNITS);
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups =
        Vec::from_iter(whole.split(|next| matches!(next, '.' | ',') || GROUPING.contains(&next)));
    let is_grouped_well = groups[1..].iter().all(|group| group.len() == 3)
        && (groups.len() == 1 || (1..=3).contains(&groups[0].trim_start_matches('-').len()));
    let point = if fraction.is_empty() { "" } else { "." };
    let plain = format!("{sign}{}{point}{fraction}", groups.concat());
    (is_grouped_well && cell::is_plain_number(&plain)).then_some(plain)
}

/// A date such as `31.12.2024`, `12/31/24 9:30 PM`, `31-Dec-2024` or `2024/12/31`, in ISO form.
fn date(text: &str, day_first: bool) -> Option<String> {
    let (day, time) = match text.find(':') {
        Some(colon) => text[..colon]
            .rfind([' ', 'T'])
            .map(|at| (&text[..at], &text[at + 1..]))?,
        None => (text, ""),
    };
    let parts = Vec::from_iter(
        day.split(['/', '.', '-', ' ', ','])
            .filter(|part| !part.is_empty()),
    );
    let [first, second, third] = parts[..] else {
        return None;
    };
    let named = |part: &str| {
        let start = part.get(..3)?.to_ascii_lowercase();
        (1..)
            .zip(MONTHS)
            .find(|month| month.1 == start)
            .map(|month| month.0)
    };
    let (year, month, day_of_month) = if named(first).is_some() {
        (third, first, second)
    } else if first.len() == 4 {
        (first, second, third)
    } else if day_first || named(second).is_some() || day.contains('.') {
        (third, second, first)
    } else {
        (third, first, second)
    };
    let year = match (year.len(), year.parse::<u32>().ok()?) {
        (4, year) => year,
        // Versions such as 1.2.10 are no dates.
        (2, _) if day.contains('.') && first.len() + second.len() < 4 => return None,
        (2, year) if year < CENTURY_PIVOT => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let month: u32 = named(month).or_else(|| month.parse().ok())?;
    let iso = format!(
        "{year:04}-{month:02}-{:02}{}",
        day_of_month.parse::<u32>().ok()?,
        clock(time)?
    );
    cell::date(&iso).map(|_| iso)
}

/// A blank and the time on the clock of 24 hours, or nothing for no time.
fn clock(time: &str) -> Option<String> {
    let Some((hour, rest)) = time.split_once(':') else {
        return Some(String::new());
    };
    let hour: u32 = hour.parse().ok()?;
    let rest = rest.to_ascii_uppercase();
    let (hour, rest) = match (rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (Some(rest), _) => (hour % 12, rest),
        (_, Some(rest)) => (hour % 12 + 12, rest),
        _ => (hour, rest.as_str()),
    };
    Some(format!(" {hour:02}:{}", rest.trim_end()))
}
