//! Sample files.
//!
//! `detect` tells the format. Its rows then come from `rows` (Abbadingo, StaMinA, PAutomaC), from
//! `strings` (a string a line) or from `table` (cells). Strings are cut into symbols as `split` says,
//! events are made into traces by `events`, and `label` gives all labels their meaning. `log` reads the
//! formats that only logs have, and `in_memory` takes words that are in no file.

mod accents;
mod arrows;
mod detect;
mod dialect;
mod doubt;
#[cfg(feature = "csv")]
mod events;
mod file;
mod in_memory;
mod label;
#[cfg(feature = "logs")]
mod log;
mod name;
mod read;
mod reader;
mod rows;
mod settings;
mod split;
mod steps;
mod strings;
#[cfg(feature = "csv")]
mod table;
mod vocabulary;
mod whole_lines;
mod wrapping;
mod write;

pub use doubt::SampleDoubt;
pub use file::{SampleFile, SampleWarning};
pub use in_memory::WordList;
#[cfg(feature = "logs")]
pub use log::{LogEntry, SampleStream};
pub use name::{SampleFormat, UnknownFormat};
pub use reader::{Columns, Labels, SampleReader};
pub use settings::{LogSettings, Messages};
pub use vocabulary::verdict_of;
