//! The search space of regular inference, and the engine that searches it.
//!
//! Merging states of an automaton generalises its language. The ways to merge the states of a
//! sample's automaton form a [`Lattice`], and negative strings cut it along a *border*: the most
//! general automata that accept none of them.
//!
//! ```
//! use gi_lattice::Lattice;
//! use gi_lattice::gi_core::{Budget, Sample};
//!
//! let sample = Sample::from_strs(["aaa"], ["a"])?;
//! let lattice = Lattice::pta(&sample);
//! let border = lattice.border(&sample, &Budget::unlimited())?.partitions;
//! assert_eq!(border.len(), 3);
//! assert_eq!(border[0].to_string(), "{0,3}{1,2}");
//! assert!(lattice.quotient(&border[0])?.accepts_str("aa"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | List, order and draw quotients, and find their border | [`Lattice`] |
//! | Tell whether a sample exercises a whole automaton | [`structural_completeness`] |
//! | List the ways in which an NFA accepts a string | [`acceptances`], [`ambiguous_word`] |
//! | Build or check a sample from which RPNI learns a language | [`Kernel`] |
//! | Make an automaton accept one more string | [`extend_by_suffix`], [`extend_by_branches`] |
//! | Merge states fast, under a rule of your own | [`merge`] |
//!
//! Definitions, theorems and sections are numbered as in Dupont and Miclet, "Inférence grammaticale
//! régulière : fondements théoriques et principaux algorithmes" (INRIA RR-3449, 1998): "the report".
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `counting` | yes | Exact Bell and Stirling numbers |
//! | `parallel` | yes | Merges scored on the threads of the current rayon pool; it never changes a result |
//! | `svg` | yes | Drawings of a lattice |

mod acceptance;
mod characteristic;
mod completeness;
#[cfg(feature = "counting")]
mod count;
mod cover;
mod error;
mod extend;
mod fold;
mod lattice;
pub mod merge;

pub use acceptance::{Acceptances, acceptances, ambiguous_word};
pub use characteristic::{Gap, Kernel, Role};
pub use completeness::{Completeness, structural_completeness};
pub use error::LatticeError;
pub use extend::{extend_by_branches, extend_by_suffix};
pub use fold::Fold;
pub use gi_core;
pub use lattice::{Border, Fission, Lattice, MAX_BORDER_STATES};
#[cfg(feature = "counting")]
pub use {
    count::{MAX_COUNTED_STATES, bell, stirling},
    num_bigint::BigUint,
};
