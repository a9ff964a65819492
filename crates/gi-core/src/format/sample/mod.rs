//! Sample files.
//!
//! `detect` tells the format. Its rows then come from `rows` (Abbadingo, StaMinA, PAutomaC), from
//! `strings` (a string a line) or from `table` (cells). Strings are cut into symbols as `split` says,
//! events are made into traces by `events`, and `label` gives all labels their meaning.

mod accents;
mod detect;
mod dialect;
mod doubt;
#[cfg(feature = "csv")]
mod events;
mod file;
mod label;
mod name;
mod read;
mod reader;
mod rows;
mod split;
mod steps;
mod strings;
#[cfg(feature = "csv")]
mod table;
mod vocabulary;
mod write;

pub use doubt::SampleDoubt;
pub use file::{SampleFile, SampleWarning};
pub use name::{SampleFormat, UnknownFormat};
pub use reader::{Columns, Labels, SampleReader};
