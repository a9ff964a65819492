//! Learn finite automata from examples.
//!
//! Every learner is a plain configuration value with a [`learn`](Learner::learn) method:
//!
//! ```
//! use gi_algos::{Learner, Rpni, Sample};
//!
//! let sample = Sample::from_strs(["", "a", "bb", "bba"], ["b", "ab"])?;
//! let dfa = Rpni::new().learn(&sample)?.model;
//! assert!(dfa.accepts_str("abb"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Learner | Use it for |
//! |---|---|
//! | [`Edsm`] | Positive and negative strings: it needs far fewer than RPNI |
//! | [`Rpni`] | Plenty of both, and a guarantee of identification in the limit |
//!
//! [`evaluate`] scores a model and cross-validates a learner, and [`generate`] makes benchmark
//! problems. To merge states by a rule of your own, see [`gi_lattice::merge`].
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `formats` | yes | Saved models, drawings and reading files, from [`gi_core`] |
//! | `parallel` | yes | Work on the threads of the current rayon pool; it never changes a result |

mod edsm;
pub mod evaluate;
pub mod generate;
mod random;
mod rpni;

pub use edsm::Edsm;
pub use rpni::Rpni;

#[doc(no_inline)]
pub use gi_core::{
    Alphabet, Budget, CancelToken, Contradiction, Dfa, Learned, Learner, Model, Nfa, Sample, SampleBuilder,
    StateId, Stop, Symbol,
};
#[doc(no_inline)]
pub use gi_lattice::merge::{Event, MergeReport};
pub use {gi_core, gi_lattice};
