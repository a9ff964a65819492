//! File formats: samples in, and models both ways.
//!
//! Everything here works on text. [`crate::text`] turns a file into text: use it rather than
//! `std::fs::read_to_string`, which refuses UTF-16 and keeps a byte-order mark.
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
mod detect;
#[cfg(feature = "svg")]
mod diagram;
mod dot;
#[cfg(feature = "svg")]
mod drawing;
mod error;
mod grammar;
#[cfg(feature = "json")]
mod json;
mod lines;
mod model_file;
#[cfg(feature = "regex")]
mod regex;
mod sample;
#[cfg(feature = "svg")]
mod usage;
mod write_error;

pub use crate::display::{Legible, SymbolClass};
pub use att::AttReader;
#[cfg(feature = "svg")]
pub use diagram::{Diagram, DrawError, NodeStyle};
#[cfg(feature = "svg")]
pub use drawing::Drawing;
pub use error::{ParseError, ParseErrorKind};
pub use model_file::ModelFile;
#[cfg(feature = "regex")]
pub use regex::{RegexDialect, RegexReader, RegexWriter, UnknownDialect};
pub use sample::{
    Columns, Labels, LogSettings, Messages, SampleDoubt, SampleFile, SampleFormat, SampleReader,
    SampleWarning, UnknownFormat, WordList, verdict_of,
};
#[cfg(feature = "logs")]
pub use sample::{LogEntry, SampleStream};
pub use write_error::WriteError;
