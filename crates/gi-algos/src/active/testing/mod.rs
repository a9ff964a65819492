//! Looking for inputs on which a system and a hypothesis differ.

mod cycles;
mod distances;
mod lottery;
mod mutants;
mod prior;
mod separation;
mod tester;
mod transfers;
mod wp;

pub use prior::Lesson;
pub use tester::Tester;
pub use wp::{MAX_SUITE, wp_tests};
