//! The AT&T text format, as OpenFst, HFST and foma write it.

mod dialect;
mod graph;
mod label;
mod line;
mod read;
mod write;

pub use read::{AttFile, AttReader};
