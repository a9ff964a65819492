//! Sample files.

mod detect;
mod dialect;
mod file;

mod label;
#[cfg(feature = "csv")]
mod log;
mod name;
mod quotes;
mod read;
mod reader;
mod rows;
mod steps;
mod write;

pub use file::{SampleFile, SampleWarning};
pub use name::{SampleFormat, UnknownFormat};
pub use reader::{Columns, Labels, SampleReader};
