//! The default learner: an anytime search, by every method, for the automaton with the shortest
//! description.

mod best;
mod greedy;
mod learner;
mod merging;
mod method;
mod outcome;
mod report;
mod revision;
mod schedule;
mod settings;

pub use self::learner::Search;
pub use self::method::Method;
pub use self::report::{Doubt, Remedy, SearchReport};
