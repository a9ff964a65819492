//! Telling the format of a model from its text.

use super::lines::uncommented_lines;
use super::{AttReader, ParseError, grammar};
use crate::Model;

impl Model {
    /// Reads a model from JSON, DOT, AT&T text or a [`Grammar`](crate::Grammar), whichever `text` is.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        #[cfg(feature = "json")]
        if text.trim_start().starts_with('{') {
            return Self::from_json(text);
        }
        let first_line = uncommented_lines(text).next().map_or("", |(_, line)| line);
        if AttReader::recognises(text) {
            Self::from_att(text)
        } else if grammar::split_rule(first_line)
            .is_some_and(|(head, _)| head.is_some_and(|head| !head.starts_with('/')))
        {
            Self::from_grammar(text)
        } else {
            Self::from_dot(text)
        }
    }
}
