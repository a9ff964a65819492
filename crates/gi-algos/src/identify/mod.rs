//! What it means to learn a language, as tools (section 1.3 of Dupont and Miclet's report).
//!
//! | To | Use |
//! |---|---|
//! | Stream the examples of a language | [`Presentation`] |
//! | Find where a learner converges: exactly, up to k anomalies or up to ε | [`Identification`] |
//! | Measure how far two languages are apart | [`wharton_distance`], [`anomalies`] |
//! | Check by sampling that a model is probably approximately correct | [`PacCheck`] |
//! | Learn by trying every DFA in turn | [`GoldEnumeration`] |
//! | Learn by asking questions | [`LStar`] |
//!
//! ```
//! use gi_algos::identify::{Identification, Presentation};
//! use gi_algos::{Dfa, Rpni, Sample};
//!
//! let target = Dfa::prefix_tree(&Sample::from_strs(["ab"], [])?);
//! let run = Identification::new(&target).horizon(100).run(&Rpni::new(), Presentation::complete(&target))?;
//! assert!(run.hypothesis.is_equivalent(&target) && run.point.is_some_and(|point| point < 30));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convergence;
mod distance;
mod gold;
mod pac;
mod presentation;

pub use convergence::{Convergence, Criterion, Identification, IdentificationError};
pub use distance::{anomalies, geometric_weights, wharton_distance};
pub use gold::GoldEnumeration;
pub use pac::{PacCheck, PacVerdict};
pub use presentation::{Example, Presentation};

pub use crate::active::lstar::{LStar, LStarError, LStarReport};
pub use crate::active::oracle::{EquivalenceOracle, MembershipOracle};
