//! Making traces of a stream of events, whatever file they come from.

mod group;
mod order;
mod time;

pub use group::{Event, Log};
