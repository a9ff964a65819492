//! Times as people write them: a number, a clock time, or a date with an optional time and zone.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;

/// A point in time. Only its order among those of the same [`Kind`] means anything.
pub type Nanoseconds = i128;

const SECOND: Nanoseconds = 1_000_000_000;
const DAY: Nanoseconds = 86_400 * SECOND;
/// Stands for the year of a date without one. It has a 29 February.
const LEAP_YEAR: i16 = 2000;
/// `%Y` also reads the `24` of `1/2/24`, which is meant for `%y`.
const FIRST_YEAR: i16 = 1000;

const DATES: &[&str] = &[
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d/%b/%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%Y%m%dT",
    "%Y%m%d ",
];
const DAY_FIRST: &[&str] = &["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y"];
const CLOCKS: &[&str] = &["%H:%M:%S,%f", "%H:%M:%S%.f", "%H:%M", "%H%M%S%.f"];
const OFFSETS: &[&str] = &["%:z", "%z", "%:::z"];

/// Times of different kinds cannot be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Clock,
    /// A day and a month without a year, as syslog has them.
    Yearless,
    /// A date in no zone, or in one that is only abbreviated: these are its letters.
    Local([u8; 4]),
    /// A date with its offset from UTC.
    Instant,
}

impl Kind {
    /// How long it takes such times to come round again.
    pub fn period(self) -> Option<Nanoseconds> {
        match self {
            Self::Clock => Some(DAY),
            Self::Yearless => Some(366 * DAY),
            _ => None,
        }
    }
}

/// A time under both readings of a date such as `1/2/2024`. At least one is possible.
pub struct Stamp {
    pub kind: Kind,
    pub day_first: Option<Nanoseconds>,
    pub month_first: Option<Nanoseconds>,
}

impl Stamp {
    /// The time with the day first, if it can be read so.
    #[cfg(feature = "logs")]
    pub fn likeliest(&self) -> Nanoseconds {
        self.day_first.or(self.month_first).unwrap_or_default()
    }

    pub fn parse(text: &str) -> Option<Self> {
        iso(text).map(Self::sure).or_else(|| Self::by_formats(text))
    }

    fn sure((kind, time): (Kind, Nanoseconds)) -> Self {
        Self {
            kind,
            day_first: Some(time),
            month_first: Some(time),
        }
    }

    fn by_formats(text: &str) -> Option<Self> {
        let sure = Self::sure;
        if let Some(number) = number(text) {
            return Some(sure((Kind::Number, number)));
        }
        let text = without_weekday(text);
        let read = |formats: &[&str]| formats.iter().find_map(|format| moment(format, text));
        if let Some(time) = read(DATES) {
            return Some(sure(time));
        }
        if let Some((time, "")) = clock(text) {
            return Some(sure((Kind::Clock, time)));
        }
        let day_first = read(DAY_FIRST);
        let month_first = read(MONTH_FIRST);
        match day_first.or(month_first) {
            Some((kind, _)) => Some(Self {
                kind,
                day_first: day_first.map(|(_, time)| time),
                month_first: month_first.map(|(_, time)| time),
            }),
            None => with_year_last(text).or_else(|| read(&["%b %d"])).map(sure),
        }
    }
}

/// `2024-03-06T10:00:00`, perhaps with a fraction, and with `Z` or an offset. Most logs have this form,
/// and trying the formats on it would take longer than all the rest of reading them.
fn iso(text: &str) -> Option<(Kind, Nanoseconds)> {
    const SHAPE: &str = "2024-03-06T10:00:00";
    let (start, rest) = text.split_at_checked(SHAPE.len())?;
    if !matches!(
        start.as_bytes(),
        [_, _, _, _, b'-', .., b':', _, _, b':', _, _]
    ) {
        return None;
    }
    let suffix = rest.strip_prefix(['.', ',']).map_or(rest, |fraction| {
        fraction.trim_start_matches(|digit: char| digit.is_ascii_digit())
    });
    let (kind, offset) = match suffix.as_bytes() {
        [b'Z'] => (Kind::Instant, 0),
        [] => (Kind::Local([0; 4]), 0),
        [b'+' | b'-', ..] => zone(suffix)?,
        _ => return None,
    };
    let time: DateTime = text[..text.len() - suffix.len()].parse().ok()?;
    let since_zero = time.duration_since(DateTime::ZERO).as_nanos();
    (time.year() >= FIRST_YEAR).then_some((kind, since_zero - offset))
}

/// `Mar 6 10:00:00 2024`, as C's `ctime` and the command `date` write it.
fn with_year_last(text: &str) -> Option<(Kind, Nanoseconds)> {
    let (rest, year) = text.rsplit_once(' ')?;
    moment("%Y %b %d", &format!("{year} {rest}"))
}

/// A count of any unit, with its fraction kept exactly. `1,250` is refused: it may be 1250.
fn number(text: &str) -> Option<Nanoseconds> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if text.contains(',') && whole.len() <= 3 && whole != "0" && fraction.len() == 3 {
        return None;
    }
    if let Ok(units) = whole.parse::<i64>()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        let digits = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
        let part = digits.fold(0, |part, digit| 10 * part + Nanoseconds::from(digit - b'0'));
        let sign = if whole.starts_with('-') { -1 } else { 1 };
        return Some(Nanoseconds::from(units) * SECOND + sign * part);
    }
    let float: f64 = text.parse().ok()?;
    (float.abs() <= i64::MAX as f64).then(|| (float * SECOND as f64).round() as Nanoseconds)
}

/// The fields at the start of `text`, and what follows them.
fn prefix<'a>(format: &str, text: &'a str) -> Option<(BrokenDownTime, &'a str)> {
    let (fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    Some((fields, text.get(length..)?))
}

fn without_weekday(text: &str) -> &str {
    if !text.starts_with(char::is_alphabetic) {
        return text;
    }
    let rest = prefix("%A", text).or_else(|| prefix("%a", text));
    rest.map_or(text, |(_, rest)| rest.trim_start_matches([',', ' ']))
}

/// The time of day at the start of `text`, and what follows it.
fn clock(text: &str) -> Option<(Nanoseconds, &str)> {
    let (fields, rest) = CLOCKS.iter().find_map(|format| prefix(format, text))?;
    let mut time = fields
        .to_time()
        .ok()?
        .duration_since(Time::midnight())
        .as_nanos();
    let mut rest = rest.trim_start();
    if let Some((half, after)) = rest.split_at_checked(2)
        && let Some(halves) = ["am", "pm"]
            .iter()
            .position(|name| name.eq_ignore_ascii_case(half))
    {
        time = time % (DAY / 2) + halves as Nanoseconds * (DAY / 2);
        rest = after.trim_start();
    }
    Some((time, rest))
}

/// All of `text` as a date in `format`, a time of day and a zone.
fn moment(format: &str, text: &str) -> Option<(Kind, Nanoseconds)> {
    let (fields, rest) = prefix(format, text)?;
    let year = Some(fields.year().unwrap_or(LEAP_YEAR)).filter(|&year| year >= FIRST_YEAR)?;
    let date = Date::new(year, fields.month()?, fields.day()?).ok()?;
    let rest = rest.trim_start_matches(['T', 't', ' ', ',', ':', '_']);
    let (time, zone) = if rest.is_empty() {
        (0, "")
    } else {
        clock(rest)?
    };
    let (kind, offset) = self::zone(zone)?;
    let kind = if fields.year().is_some() {
        kind
    } else {
        Kind::Yearless
    };
    Some((
        kind,
        date.duration_since(Date::ZERO).as_nanos() + time - offset,
    ))
}

fn zone(text: &str) -> Option<(Kind, Nanoseconds)> {
    let signed = text
        .trim_start_matches("UTC")
        .trim_start_matches("GMT")
        .trim_start_matches(['Z', 'z']);
    if signed.is_empty() && !text.is_empty() {
        return Some((Kind::Instant, 0));
    }
    if text.bytes().all(|byte| byte.is_ascii_uppercase()) {
        let mut letters = [0; 4];
        letters
            .get_mut(..text.len())?
            .copy_from_slice(text.as_bytes());
        return Some((Kind::Local(letters), 0));
    }
    // The zone's name may follow its offset.
    let is_whole = |(_, rest): &(_, &str)| rest.is_empty() || rest.starts_with(['[', ' ']);
    let (fields, _) = OFFSETS
        .iter()
        .find_map(|format| prefix(format, signed).filter(is_whole))?;
    Some((
        Kind::Instant,
        Nanoseconds::from(fields.offset()?.seconds()) * SECOND,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_form_reads_as_by_the_formats() {
        let dates = [
            "2024-02-29T",
            "1999-12-31 ",
            "2024-05-01t",
            "2023-02-29T",
            "0024-05-01T",
        ];
        let clocks = ["00:00:00", "23:59:60", "24:00:00", "10:07:09"];
        let fractions = ["", ".5", ",123456789", ".", ".1234567891"];
        let zones = ["", "Z", "+05:30", "-0800", "+01", " PM", "PM", " CET", "+x"];
        let mut read = 0;
        for start in dates
            .iter()
            .flat_map(|date| clocks.map(|clock| format!("{date}{clock}")))
        {
            for end in fractions
                .iter()
                .flat_map(|part| zones.map(|zone| format!("{part}{zone}")))
            {
                let text = format!("{start}{end}");
                if let Some((kind, time)) = iso(&text) {
                    let stamp = Stamp::by_formats(&text).expect(&text);
                    assert!(
                        stamp.kind == kind && stamp.day_first == Some(time),
                        "{text}"
                    );
                    read += 1;
                }
            }
        }
        assert_eq!(read, 3 * 3 * 3 * 5);
    }
}
