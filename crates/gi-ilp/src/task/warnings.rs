//! What was read but cannot be used.

use hashbrown::HashMap;

/// Warnings in order, each with the number of later ones like it.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    warnings: Vec<(String, usize)>,
    places: HashMap<String, usize>,
}

impl Warnings {
    pub(super) fn push(&mut self, warning: String) {
        self.push_like(&warning.clone(), warning);
    }

    /// Adds a warning unless it is there.
    pub(super) fn push_once(&mut self, warning: String) {
        if !self.places.contains_key(&warning) {
            self.push(warning);
        }
    }

    /// Adds a warning, or counts it if there is one of this `kind` already.
    pub(super) fn push_like(&mut self, kind: &str, warning: String) {
        if let Some(&place) = self.places.get(kind) {
            self.warnings[place].1 += 1;
        } else {
            self.places.insert(kind.to_owned(), self.warnings.len());
            self.warnings.push((warning, 0));
        }
    }

    /// The warnings, with nothing in them that a terminal would obey.
    pub(super) fn finish(self) -> Vec<String> {
        let finish = |(warning, repeats): (String, usize)| {
            let mut text = String::new();
            for character in warning.chars() {
                if character.is_control() {
                    text.extend(character.escape_default());
                } else {
                    text.push(character);
                }
            }
            if repeats > 0 {
                text += &format!(" (and {repeats} more like it)");
            }
            text
        };
        self.warnings.into_iter().map(finish).collect()
    }
}
