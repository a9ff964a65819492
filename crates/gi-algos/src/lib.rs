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
//! | [`Search`] | Positive and negative strings, however sparse, and with a few wrong labels. Start here |
//! | [`Exact`] | Proof that no consistent DFA is smaller |
//! | [`Edsm`] | A quick answer from a dense sample: it needs far fewer strings than RPNI |
//! | [`Rpni`] | Plenty of both, and a guarantee of identification in the limit |
//! | [`Rpni2`] | The same result, kept up to date as examples arrive |
//! | [`Trakhtenbrot`] | A sample that labels every string up to some length |
//! | [`KTestable`], [`KReversible`], [`Mggi`], [`Ecgi`] | Positive strings alone |
//! | [`Rig`], [`Brig`], [`Gig`], [`SemiIncremental`] | Searching the lattice of a small sample, NFAs included |
//! | [`RpniSuppression`] | Study: a variant of RPNI that can lose positive strings |
//! | [`identify::LStar`] | A system that answers questions, in place of a sample |
//! | [`Alergia`] | Logs: a probabilistic automaton that scores anomalies and predicts the next event |
//! | [`KTails`] | Logs: an automaton to read, from positive traces alone |
//! | [`Mealy`], [`Moore`] | Input/output [`Traces`], or strings in several classes |
//! | [`PrefixClosed`] | Makes a DFA learner learn a language of legal runs |
//!
//! [`evaluate`] scores a model and cross-validates a learner, and [`generate`] makes benchmark
//! problems. [`identify`] measures how a learner converges. To merge states by a rule of your own,
//! see [`gi_lattice::merge`].
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `exact` | yes | `Exact`, with its SAT solver |
//! | `simd` | yes | Vector instructions, chosen at run time |
//! | `counting` | yes | Exact Bell and Stirling numbers, from [`gi_lattice`] |
//! | `formats` | yes | Saved models, drawings and reading files, from [`gi_core`]; saving an [`Rpni2`] |
//! | `parallel` | yes | Work on the threads of the current rayon pool; it never changes a result |

mod alergia;
mod ecgi;
mod edsm;
mod error;
pub mod evaluate;
#[cfg(feature = "exact")]
mod exact;
pub mod generate;
pub mod identify;
mod k_reversible;
mod k_tails;
mod k_testable;
mod mggi;
mod prefix_closed;
mod quotient_search;
mod rpni;
mod rpni2;
mod rpni_suppression;
mod search;
mod trakhtenbrot;
mod transducer;
mod vocabulary;

pub use alergia::Alergia;
pub use ecgi::{Correction, Ecgi, EcgiModel, Edit};
pub use edsm::Edsm;
pub use error::LearnError;
#[cfg(feature = "exact")]
pub use exact::{Exact, ExactReport, Prover};
pub use k_reversible::KReversible;
pub use k_tails::KTails;
pub use k_testable::{Factors, KTestable, Segment};
pub use mggi::{Mggi, Morphism, Renaming};
pub use prefix_closed::{PrefixClosed, PrefixClosedError};
pub use quotient_search::{
    Brig, Gig, LatticeReport, LatticeSearch, MAX_SEARCHED_STATES, Rig, SemiIncremental, SemiIncrementalReport,
};
pub use rpni::Rpni;
pub use rpni_suppression::{RpniSuppression, SuppressionReport};
#[cfg(feature = "formats")]
pub use rpni2::ResumeError;
pub use rpni2::Rpni2;
pub use search::{Noise, Search, SearchReport};
pub use trakhtenbrot::{Trakhtenbrot, TrakhtenbrotReport};
pub use transducer::{Mealy, Moore, OutputConflict};

#[doc(no_inline)]
pub use gi_core::{
    Alphabet, Budget, CancelToken, Confusion, Contradiction, CrossValidation, Dfa, Learned, Learner,
    MealyMachine, Model, MooreMachine, Nfa, Pfa, Progress, Sample, SampleBuilder, Smoothing, StateId, Stop,
    Symbol, Traces,
};
#[doc(no_inline)]
pub use gi_lattice::merge::{Event, MergeReport};
pub use {gi_core, gi_lattice};
