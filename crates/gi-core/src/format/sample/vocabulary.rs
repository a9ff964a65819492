//! The ways to spell a label. Case never matters.

const POSITIVE: &[&str] = &[
    "true", "t", "yes", "y", "accept", "accepted", "positive", "pos", "normal", "valid",
];
const NEGATIVE: &[&str] = &[
    "false",
    "f",
    "no",
    "n",
    "reject",
    "rejected",
    "negative",
    "neg",
    "anomaly",
    "anomalous",
    "abnormal",
    "invalid",
];
const MISSING: &[&str] = &["na", "n/a", "nan", "null"];

/// What a label says by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelled {
    Positive,
    Negative,
    /// Negative or no label, as the format and the other labels decide.
    MinusOne,
    /// `?`.
    Unknown,
    /// `NA` and the like: no label, unless the others are names of classes.
    Missing,
}

/// Whether `text` is one of `words`, in any case.
pub fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// What `text` says, if it is in the vocabulary.
pub fn spelled(text: &str) -> Option<Spelled> {
    match text {
        "1" | "+" => Some(Spelled::Positive),
        "0" | "-" | "−" => Some(Spelled::Negative),
        "-1" | "−1" => Some(Spelled::MinusOne),
        "?" => Some(Spelled::Unknown),
        _ if is_among(text, POSITIVE) => Some(Spelled::Positive),
        _ if is_among(text, NEGATIVE) => Some(Spelled::Negative),
        _ if is_among(text, MISSING) => Some(Spelled::Missing),
        // A column of numbers may have been saved as `1.0`, `1,0` or `1E+00`.
        _ if text.contains(['.', ',', '+']) => match text.replacen(',', ".", 1).parse().ok()? {
            1.0 => Some(Spelled::Positive),
            0.0 => Some(Spelled::Negative),
            -1.0f64 => Some(Spelled::MinusOne),
            _ => None,
        },
        _ => None,
    }
}

/// Whether `text` is in the vocabulary.
pub fn is_label(text: &str) -> bool {
    spelled(text).is_some()
}

/// Whether both a positive and a negative label are among `labels`.
pub fn has_both<'a>(mut labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_negative = |label| matches!(spelled(label), Some(Spelled::Negative | Spelled::MinusOne));
    labels.clone().any(is_negative) && labels.any(|label| spelled(label) == Some(Spelled::Positive))
}

/// What the spellings of one class share. Single letters keep their case, as symbols do.
pub fn folded(class: &str) -> String {
    match class.chars().nth(1) {
        Some(_) => class.to_lowercase(),
        None => class.to_owned(),
    }
}
