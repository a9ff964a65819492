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
//! | [`Search`] | Labelled strings: sparse, long or wide, in two classes or more, and with a few wrong labels. Start here |
//! | [`Patterns`] | Rules that a person can read: factors, subsequences, tiers, ends and counts |
//! | [`Recurrent`] | A DFA extracted from a recurrent network |
//! | [`Exact`] | Proof that no consistent DFA is smaller |
//! | [`Edsm`] | A quick answer from a dense sample: it needs far fewer strings than RPNI |
//! | [`Rpni`] | Plenty of both, and a guarantee of identification in the limit |
//! | [`Rpni2`] | The same result, kept up to date as examples arrive |
//! | [`Trakhtenbrot`] | A sample that labels every string up to some length |
//! | [`ShortRegex`] | Dates, ids, addresses or log lines: the regular expression that a person would write |
//! | [`KTestable`], [`KReversible`], [`Mggi`], [`Ecgi`] | Positive strings alone |
//! | [`StrictlyPiecewise`], [`TierLocal`] | Positive strings alone, with rules between symbols that are far apart |
//! | [`Rig`], [`Brig`], [`Gig`], [`SemiIncremental`] | Searching the lattice of a small sample, NFAs included |
//! | [`RpniSuppression`] | Study: a variant of RPNI that can lose positive strings |
//! | [`active::Explorer`] | A running system that you can ask, in place of a sample |
//! | [`identify::LStar`] | Oracles for membership and equivalence |
//! | [`BestFit`] | Probabilities: whichever of n-grams, [`Alergia`] and [`BaumWelch`] predicts held-out strings best |
//! | [`Alergia`] | Logs: a probabilistic automaton that scores anomalies and predicts the next event |
//! | [`KTails`] | Logs: an automaton to read, from positive traces alone |
//! | [`Mealy`], [`Moore`] | Input/output [`Traces`], or strings in several classes |
//! | [`PrefixClosed`] | Makes a DFA learner learn a language of legal runs |
//!
//! # From a file to a saved model
//!
//! Samples, automata and their files come from [`gi_core`]. Every learner takes a [`Budget`], and when
//! that runs out it returns its best model so far, with the reason.
//!
//! ```
//! use std::time::Duration;
//!
//! use gi_algos::gi_core::format::SampleReader;
//! use gi_algos::{Budget, Learner, Model, Search};
//!
//! // `gi_core::text::read_file` gives the text of a file.
//! let sample = SampleReader::new().read("+ open close\n+ open read read close\n- open\n- read close\n")?.sample;
//! let found = Search::new().budget(Budget::time(Duration::from_secs(10))).learn(&sample)?;
//! assert!(found.stop.is_finished());
//! assert_eq!(found.model.score(&sample).accuracy(), Some(1.0));
//!
//! let saved = Model::from(found.model).to_json();
//! assert!(Model::parse(&saved)?.to_dfa()?.accepts(["open", "close"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Name the learner at run time, or open, score and save any kind of model | [`any`] |
//! | Learn from events of your own type | [`SampleBuilder`] |
//! | Judge a model, or a learner | [`Dfa::score`], [`evaluate`], [`CrossValidation`] |
//! | Raise alarms on a log | [`anomaly`] |
//! | Make benchmark problems | [`generate`] |
//! | Measure how a learner converges | [`identify`] |
//! | Merge states by a rule of your own | [`gi_lattice::merge`] |
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `exact` | yes | `Exact`, with its SAT solver |
//! | `simd` | yes | Vector instructions, chosen at run time |
//! | `counting` | yes | Exact Bell and Stirling numbers, from [`gi_lattice`] |
//! | `any` | yes | The module `any`; it implies `json`, `logs` and `text` |
//! | `json` | yes | Saved models, and saving an [`Rpni2`] |
//! | `text` | yes | Reading UTF-8 and UTF-16 files |
//! | `csv` | yes | Event logs, and logs of queries |
//! | `logs` | yes | Logs in JSON Lines, XES or raw lines, gzip, and following a log as it grows |
//! | `regex` | yes | Regular expressions, both ways, and `ShortRegex` |
//! | `svg` | yes | Drawings of models and lattices, with their layout engine |
//! | `formats` | yes | The six above |
//! | `program` | yes | Another process as a system to explore |
//! | `parallel` | yes | Work on the threads of the current rayon pool; it never changes a result |
//! | `proptest` | no | Strategies for your own property tests, from [`gi_core`] |

pub mod active;
pub mod anomaly;
#[cfg(feature = "any")]
pub mod any;
mod budgeted;
mod error;
pub mod evaluate;
#[cfg(feature = "regex")]
mod expression;
pub mod generate;
pub mod identify;
mod labelled;
mod lattice_search;
mod machines;
mod memory;
mod passes;
mod positive;
mod simd;
mod stochastic;
mod vocabulary;

pub use budgeted::Budgeted;
pub use error::LearnError;
#[cfg(feature = "regex")]
pub use expression::{RegexReport, ShortRegex};
pub use labelled::*;
pub use lattice_search::{
    Brig, Gig, LatticeReport, LatticeSearch, MAX_SEARCHED_STATES, Rig, SemiIncremental,
    SemiIncrementalReport,
};
pub use machines::{Mealy, Moore, NoisyMealy, NoisyMealyReport, OutputConflict, Suspect, Vouching};
pub use positive::*;
pub use stochastic::{Alergia, BaumWelch, BestFit, BestFitReport, Candidate, Ensemble, Trial};

#[doc(no_inline)]
pub use gi_core::{
    Alphabet, Budget, CancelToken, Confusion, Contradiction, CrossValidation, Dfa, Learned,
    Learner, MealyMachine, Model, MooreMachine, Nfa, Pfa, Progress, Sample, SampleBuilder,
    Smoothing, StateId, Stop, Symbol, Traces,
};
#[doc(no_inline)]
pub use gi_lattice::merge::{Event, MergeReport};
pub use {gi_core, gi_lattice};
