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

#[cfg(feature = "svg")]
mod diagram;
mod dot;
mod error;
mod grammar;
#[cfg(feature = "json")]
mod json;
mod legible;
mod sample;

#[cfg(feature = "svg")]
pub use diagram::{Diagram, DrawError, NodeStyle};
pub use error::{ParseError, ParseErrorKind};
pub use legible::Legible;
pub use sample::{SampleFile, SampleFormat, SampleReader, SampleWarning, UnknownFormat, WriteError};

use crate::Model;

impl Model {
    /// Reads a model from JSON or DOT, whichever `text` is.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = without_mark(text);
        #[cfg(feature = "json")]
        if text.trim_start().starts_with('{') {
            return Self::from_json(text);
        }
        Self::from_dot(text)
    }
}

/// Text from `std::fs::read_to_string` still has its byte-order mark.
fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}
