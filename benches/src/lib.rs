//! The Rust examples of the README and the manual, as doctests. They are here because a published
//! crate cannot include files from outside its own folder.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/report.md")]
struct Report;

#[cfg(doctest)]
#[doc = include_str!("../../docs/subsumption.md")]
struct Subsumption;

#[cfg(doctest)]
#[doc = include_str!("../../docs/protocols.md")]
struct Protocols;

#[cfg(doctest)]
#[doc = include_str!("../../docs/logs.md")]
struct Logs;

#[cfg(doctest)]
#[doc = include_str!("../../docs/probabilities.md")]
struct Probabilities;

#[cfg(doctest)]
#[doc = include_str!("../../docs/expressions.md")]
struct Expressions;

#[cfg(doctest)]
#[doc = include_str!("../../crates/gi-core/README.md")]
struct CoreReadme;

#[cfg(doctest)]
#[doc = include_str!("../../crates/gi-lattice/README.md")]
struct LatticeReadme;

#[cfg(doctest)]
#[doc = include_str!("../../crates/gi-algos/README.md")]
struct AlgosReadme;

#[cfg(doctest)]
#[doc = include_str!("../../crates/gi-ilp/README.md")]
struct IlpReadme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/relational-learning.md")]
struct RelationalLearning;
