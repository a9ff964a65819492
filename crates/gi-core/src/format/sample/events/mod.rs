//! Making traces of a stream of events, whatever file they come from.

mod group;
mod order;
mod time;
mod windows;

pub use group::{Event, Log};
#[cfg(feature = "logs")]
pub use time::Stamp;
