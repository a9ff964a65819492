//! Symbol names for a person to read.

use std::fmt;

/// Displays a symbol's name as it is, or quoted and escaped if it could be misread in a list: if
/// it is empty, or has a blank, a comma, a quote or an invisible character.
#[derive(Clone, Copy, Debug)]
pub struct Legible<'a>(pub &'a str);

impl fmt::Display for Legible<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |character: char| {
            matches!(character, '\'' | '\\')
                || (!matches!(character, ' ' | ',') && character.escape_debug().len() == 1)
        };
        if !self.0.is_empty() && self.0.chars().all(is_plain) {
            f.write_str(self.0)
        } else {
            write!(f, "{:?}", self.0)
        }
    }
}
