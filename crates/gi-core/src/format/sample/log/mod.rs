//! Logs as they stream by: JSON Lines, XES, raw lines and CSV.
//!
//! `stream` tells the format from the first bytes, and `adopt` fills in a model's saved settings.
//! `scan` then hands each event, or each whole trace, to a sample that is being built or to `follow`.
//! JSON Lines and raw lines are read as tables, whose headings are their keys and their groups.

mod adopt;
mod follow;
mod json;
mod lines;
mod mask;
mod raw;
mod scan;
mod sniff;
mod stream;
mod xes;

pub use follow::LogEntry;
pub use stream::SampleStream;
