//! Event logs in CSV: an event a row, grouped into traces by an id.

mod formula;
mod group;
mod header;
mod read;
pub(super) mod write;
