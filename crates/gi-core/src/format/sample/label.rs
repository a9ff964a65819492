//! The ways to spell a label.

/// The label that `text` spells in a chars or tokens file.
pub fn spelled_label(text: &str) -> Option<Option<bool>> {
    match text {
        "1" | "+" => Some(Some(true)),
        "0" | "-" => Some(Some(false)),
        "?" | "-1" => Some(None),
        _ if text.eq_ignore_ascii_case("true") => Some(Some(true)),
        _ if text.eq_ignore_ascii_case("false") => Some(Some(false)),
        // A column of numbers may have been saved as `1.0` or `1E+00`.
        _ => match text
            .parse::<f64>()
            .ok()
            .filter(|_| text.contains(['.', '+']))?
        {
            1.0 => Some(Some(true)),
            0.0 => Some(Some(false)),
            -1.0 => Some(None),
            _ => None,
        },
    }
}

/// The class that a label names, unless it stands for none.
pub fn class(label: &str) -> Option<String> {
    (spelled_label(label) != Some(None)).then(|| label.to_owned())
}
