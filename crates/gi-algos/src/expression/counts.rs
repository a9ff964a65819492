//! How wide a field may be, and how long a list.
//!
//! A few examples rarely show the extremes. So a bound is kept only where the sizes stop at a cliff,
//! and dropped where they thin out.

use super::column::{Text, is_letter, is_numeric, tally};
use super::profile::Profile;

/// A wider field has no upper bound, since engines unroll counts.
const MAX_BOUND: usize = 1000;
/// At a cliff, the last size comes at least this often, as a share of the mean count of a size.
const CLIFF: f64 = 0.65;
/// How many examples must stand at the cliff of a field that is the whole string. A smaller field
/// needs more, since a bound on it keeps fewer wrong strings out.
const CLIFF_EXAMPLES: f64 = 3.0;
/// Lower-case words thin out slowly, so they need this many times as much.
const WORD_CAUTION: f64 = 1.6;
/// Numbers are bounded if at most this share is expected to have another digit.
const NEGLIGIBLE: f64 = 0.002;
/// This many words of three letters, such as endings of names, do not show that all have three.
const FEW_WORDS: usize = 6;
/// The evidence for a gap between two widths, in distinct values of each.
const EVIDENCE_FOR_GAP: usize = 4;

/// The least count, and the greatest if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub min: usize,
    pub max: Option<usize>,
}

impl Bounds {
    pub const OPEN: Self = Self { min: 1, max: None };

    /// The tightest around `sizes`.
    pub fn around(sizes: impl Iterator<Item = usize> + Clone) -> Self {
        Self {
            min: sizes.clone().min().unwrap_or(0),
            max: sizes.max().filter(|&max| max <= MAX_BOUND),
        }
    }

    pub fn is_fixed(self) -> bool {
        self.max == Some(self.min)
    }
}

/// Whether some value is a number with a zero in front, which shows that its width is meant.
pub fn is_padded(values: &[Text<'_>]) -> bool {
    let is_padded = |value: &Text<'_>| value.len() > 1 && value[0] == '0';
    values.iter().any(is_padded)
}

/// The widths of `count` numbers with dots between them, if their `values` are those of an IP address
/// or of a version. Dates and amounts have zeros in front, or years.
pub fn dotted_widths(values: &[Text<'_>], count: usize) -> Option<Bounds> {
    /// The greatest number in an address, and how many it has.
    const OCTET: Text<'_> = &['2', '5', '5'];
    const OCTETS: usize = 4;
    const YEAR_DIGITS: usize = 4;

    let widest = values.iter().max_by_key(|value| (value.len(), **value))?;
    if count < 3 || is_padded(values) || widest.len() >= YEAR_DIGITS {
        return None;
    }
    let is_address = count == OCTETS && widest.len() == OCTET.len() && *widest <= OCTET;
    let max = is_address.then_some(OCTET.len());
    Some(Bounds { min: 1, max })
}

/// The widths of a field with these distinct values, which holds `share` of the text. There are
/// several if it has a few widths with gaps between them.
pub fn widths(values: &[Text<'_>], share: f64) -> Vec<Bounds> {
    let lengths = tally(values.iter().map(|value| value.len()));
    let seen = Bounds::around(lengths.iter().map(|entry| entry.0));
    let Some(max) = seen.max else {
        return vec![Bounds::OPEN];
    };
    let characters = || values.iter().copied().flatten().copied();
    let is_word = characters().all(is_letter);
    if seen.is_fixed() {
        // Two or three words can have one length by chance.
        let is_chance = is_word && max > 3 && values.len() <= 3;
        let is_ending =
            max == 3 && characters().all(char::is_lowercase) && values.len() <= FEW_WORDS;
        return vec![match () {
            () if is_chance => Bounds::OPEN,
            () if is_ending && share < 0.5 => Bounds { min: 2, max: None },
            () => seen,
        }];
    }
    let has_gaps = lengths.len() <= 3
        && lengths.windows(2).all(|pair| pair[1].0 > pair[0].0 + 1)
        && lengths.iter().all(|entry| entry.1 >= EVIDENCE_FOR_GAP);
    if has_gaps {
        let only = |entry: &(usize, usize)| Bounds::around([entry.0].into_iter());
        return lengths.iter().map(only).collect();
    }
    let mean = values.len() as f64 / (max - seen.min + 1) as f64;
    let is_lower_case = characters().any(char::is_lowercase) && share < 0.9;
    let caution = if is_lower_case { WORD_CAUTION } else { 1.0 };
    let needed = (caution * CLIFF_EXAMPLES / share.cbrt()).max(CLIFF * mean);
    let starts_at_cliff = lengths[0].1 as f64 >= needed;
    let ends_at_cliff = lengths[lengths.len() - 1].1 as f64 >= needed;
    if is_numeric(values) {
        let is_bounded = ends_at_cliff || chance_of_more_digits(values, max) < NEGLIGIBLE;
        let keeps_min = is_bounded && starts_at_cliff && (seen.min > 2 || is_padded(values));
        return vec![Bounds {
            min: if keeps_min { seen.min } else { 1 },
            max: is_bounded.then_some(max),
        }];
    }
    if ends_at_cliff && Profile::of(values).is_hexadecimal() && !is_padded(values) {
        return vec![Bounds { min: 1, ..seen }];
    }
    vec![match (starts_at_cliff, ends_at_cliff) {
        (true, true) => seen,
        (true, false) if seen.min == 2 => Bounds { min: 2, max: None },
        (false, true) if !is_lower_case && seen.min <= 2 => Bounds { min: 1, ..seen },
        _ => Bounds::OPEN,
    }]
}

/// The chance that a number has more than `digits` digits, by Hill's estimate of the upper tail.
fn chance_of_more_digits(values: &[Text<'_>], digits: usize) -> f64 {
    /// The tail is this share of the values, and must have this many.
    const TAIL: f64 = 0.35;
    const LEAST_TAIL: usize = 3;

    let number = |value: &Text<'_>| {
        let digits = value.iter().filter_map(|digit| digit.to_digit(10));
        digits.fold(0.0, |number, digit| 10.0 * number + f64::from(digit))
    };
    let mut logs = Vec::from_iter(values.iter().map(|value| number(value).max(1.0).log10()));
    logs.sort_by(|a, b| b.total_cmp(a));
    let size = (TAIL * logs.len() as f64) as usize;
    if size < LEAST_TAIL {
        return 1.0;
    }
    let spread = logs[..size].iter().map(|log| log - logs[size]).sum::<f64>() / size as f64;
    // The spread is itself an estimate, which makes the tail a power law and not an exponential.
    TAIL * (1.0 + (digits as f64 - logs[size]) / (spread * size as f64)).powf(-(size as f64))
}

/// How many items a list may have, if the examples have `counts`.
pub fn list_lengths(counts: &[usize], separator: Text<'_>, is_numeric: bool) -> Bounds {
    let seen = Bounds::around(counts.iter().copied());
    let shortest = counts.iter().filter(|&&count| count == seen.min).count();
    match seen.max {
        _ if seen.is_fixed() => seen,
        // A number with a fraction.
        Some(2) if is_numeric && separator != [','] => seen,
        _ if is_numeric && 2 * shortest > counts.len() => Bounds { max: None, ..seen },
        _ => Bounds {
            min: seen.min.min(2),
            max: None,
        },
    }
}
