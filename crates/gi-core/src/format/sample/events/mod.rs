//! Making traces of a stream of events, whatever file they come from.

mod group;
mod order;
mod time;
mod windows;

pub use group::{Event, Log};
pub use time::{Kind, Stamp};
