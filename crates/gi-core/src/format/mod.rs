//! File formats: samples in, and models both ways.
//!
//! Everything here works on text. [`crate::text`] turns a file into text, whatever its byte-order
//! mark.
//!
//! ```
//! use gi_core::format::{SampleFormat, SampleReader};
//! use gi_core::{Dfa, Model, Sample};
//!
//! let file = SampleReader::new().read("2 2\n1 2 a b\n0 1 b\n")?;
//! assert_eq!(file.format, SampleFormat::Abbadingo);
//!
//! let model = Model::from(Dfa::prefix_tree(&file.sample));
//! assert_eq!(Model::parse(&model.to_json())?, model);
//! assert_eq!(Model::parse(&model.to_dot())?, model);
//! # Ok::<(), gi_core::format::ParseError>(())
//! ```

mod append;
mod att;
mod class;
#[cfg(feature = "svg")]
mod diagram;
mod dot;
#[cfg(feature = "svg")]
mod drawing;
mod error;
mod grammar;
#[cfg(feature = "json")]
mod json;
mod legible;
mod listing;
mod moves;
#[cfg(feature = "regex")]
mod regex;
mod sample;

pub use class::SymbolClass;
#[cfg(feature = "svg")]
pub use diagram::{Diagram, DrawError, NodeStyle};
#[cfg(feature = "svg")]
pub use drawing::Drawing;
pub use error::{ParseError, ParseErrorKind};
pub use legible::Legible;
pub(crate) use listing::write_listing;
#[cfg(feature = "regex")]
pub use regex::{RegexReader, RegexWriter};
pub use sample::{
    Columns, Labels, SampleFile, SampleFormat, SampleReader, SampleWarning, UnknownFormat,
    WriteError,
};

use crate::{Grammar, Model};

impl Model {
    /// Reads a model from JSON, DOT, AT&T text or a [`Grammar`], whichever `text` is.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = without_mark(text);
        #[cfg(feature = "json")]
        if text.trim_start().starts_with('{') {
            return Self::from_json(text);
        }
        let first_line = sample::uncommented_lines(text)
            .next()
            .map_or("", |(_, line)| line);
        let fields: Vec<bool> = first_line
            .split_whitespace()
            .map(|field| field.parse::<u64>().is_ok())
            .collect();
        // Two numbers alone are likelier the header of a sample, given here by mistake.
        if matches!(fields[..], [true] | [true, false] | [true, true, _, ..]) {
            Self::from_att(text)
        } else if grammar::split_rule(first_line)
            .is_some_and(|(head, _)| head.is_some_and(|head| !head.starts_with('/')))
        {
            Self::from_grammar(text)
        } else {
            Self::from_dot(text)
        }
    }

    /// Reads a [`Grammar`] as an acceptor.
    pub fn from_grammar(text: &str) -> Result<Self, ParseError> {
        let nfa = text.parse::<Grammar>()?.to_nfa();
        nfa.map(Self::acceptor)
            .map_err(|limit| ParseErrorKind::from(limit).at(None))
    }
}

/// Text from `std::fs::read_to_string` still has its byte-order mark.
fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}
