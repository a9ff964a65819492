//! The readings of a cell's text: a category, a number or a date.
//!
//! Each agrees with the SQL expression that `rules::sql` writes for it.

/// The texts that stand for a missing value.
pub(super) const MISSING: [&str; 7] = ["", "NA", "N/A", "NULL", "NaN", "\\N", "?"];

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// The days in 400 years, after which the calendar repeats.
const ERA: i64 = 146_097;

/// How a cell is read when it is compared with a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    Number,
    /// Milliseconds since 1 March of the year 0.
    Date,
}

impl Scale {
    /// The value of `text`, or NaN if it has none on this scale.
    pub fn read(self, text: &str) -> f64 {
        let value = match self {
            Self::Number => number(text),
            Self::Date => date(text).map(|time| time as f64),
        };
        value.unwrap_or(f64::NAN)
    }
}

/// The text as a category, which is without the blanks around it.
pub(super) fn category(text: &str) -> &str {
    text.trim_matches(' ')
}

pub(super) fn is_missing(text: &str) -> bool {
    MISSING.contains(&category(text))
}

pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim_ascii();
    // Rust also reads `inf` and `nan`.
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| has_digit)
}

/// Whether the text is a number, and no code such as `007`.
pub(super) fn is_plain_number(text: &str) -> bool {
    let is_padded = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    !is_padded && number(text).is_some()
}

/// Takes `prefix` and then a number of exactly `width` digits, up to `most`.
fn field(text: &mut &str, prefix: &str, width: usize, most: i64) -> Option<i64> {
    let (digits, rest) = text.strip_prefix(prefix)?.split_at_checked(width)?;
    let are_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
    let value = digits
        .parse()
        .ok()
        .filter(|&value| are_digits && value <= most)?;
    *text = rest;
    Some(value)
}

/// An ISO 8601 date with an optional time and zone, as SQLite's `julianday` reads it.
pub(super) fn date(mut text: &str) -> Option<i64> {
    let year = field(&mut text, "", 4, 9999)?;
    let month = field(&mut text, "-", 2, 12).filter(|&month| month > 0)?;
    let day = field(&mut text, "-", 2, 31).filter(|&day| day > 0)?;
    let time = match text.trim_start_matches([' ', '\t', '\n', '\r', 'T']) {
        "" => 0,
        time => time_of_day(time)?,
    };
    Some(days(year, month, day) * DAY + time)
}

fn time_of_day(mut text: &str) -> Option<i64> {
    let mut time = field(&mut text, "", 2, 24)? * HOUR + field(&mut text, ":", 2, 59)? * MINUTE;
    if text.starts_with(':') {
        time += field(&mut text, ":", 2, 59)? * SECOND;
        if let Some(digits) = text.strip_prefix('.') {
            let rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
            let fraction: f64 = text[..text.len() - rest.len()].parse().ok()?;
            time += ((fraction * SECOND as f64).round() as i64).min(SECOND - 1);
            text = rest;
        }
    }
    let mut zone = text.trim_ascii();
    if matches!(zone, "" | "Z" | "z") {
        return Some(time);
    }
    let (prefix, sign) = if zone.starts_with('-') {
        ("-", -1)
    } else {
        ("+", 1)
    };
    let offset = field(&mut zone, prefix, 2, 14)? * HOUR + field(&mut zone, ":", 2, 59)? * MINUTE;
    zone.is_empty().then_some(time - sign * offset)
}

/// Years are counted from March, which puts the leap day last.
fn days(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day - 1
}

/// The year, month and day on which `time` falls.
fn calendar(time: i64) -> (i64, i64, i64) {
    let day = time.div_euclid(DAY);
    let mut year = (day * 400).div_euclid(ERA) + 2;
    while days(year, 1, 1) > day {
        year -= 1;
    }
    let month = (1..=12)
        .rfind(|&month| days(year, month, 1) <= day)
        .unwrap_or(1);
    (year, month, day - days(year, month, 1) + 1)
}

/// The shortest ISO text of a value on the scale of dates.
pub(super) fn date_text(value: f64) -> String {
    let (year, month, day) = calendar(value as i64);
    let time = (value as i64).rem_euclid(DAY);
    let mut text = format!("{year:04}-{month:02}-{day:02}");
    if time > 0 {
        let seconds = time % MINUTE / SECOND;
        text += &format!(
            " {:02}:{:02}:{seconds:02}",
            time / HOUR,
            time % HOUR / MINUTE
        );
    }
    if time % SECOND > 0 {
        text += &format!(".{:03}", time % SECOND);
    }
    text
}

/// The starts of the year, month, day, hour, minute and second in which a date falls.
pub(super) fn date_roundings(value: f64) -> [f64; 6] {
    let time = value as i64;
    let (year, month, _) = calendar(time);
    let start = |unit| time - time.rem_euclid(unit);
    [
        days(year, 1, 1) * DAY,
        days(year, month, 1) * DAY,
        start(DAY),
        start(HOUR),
        start(MINUTE),
        start(SECOND),
    ]
    .map(|time| time as f64)
}
