//! Regular expressions as models: a tree, and the automaton of its language.

mod acceptor;
mod matching;
mod thompson;
mod tree;

pub use acceptor::RegexAcceptor;
#[cfg(feature = "regex")]
pub(crate) use thompson::Builder;
#[cfg(feature = "regex")]
pub(crate) use tree::Kind;
pub use tree::Regex;
