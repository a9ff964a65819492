//! Alphabets, samples, finite automata and their file formats: what the `gi` learners share.
//!
//! - A [`Sample`] holds labelled strings over an [`Alphabet`] of any text symbols. Build one in
//!   code, or read one with [`format::SampleReader`].
//! - A [`Dfa`] or an [`Nfa`] accepts a language. Both are immutable: an operation returns a new
//!   automaton. Symbols of different automata and samples match by name.
//! - Symbols of your own type, such as an enum or integers, go in and come back through [`typed`].
//! - A [`Pfa`] gives strings probabilities, predicts the next symbol and scores anomalies.
//! - A [`MealyMachine`] or a [`MooreMachine`] has outputs, and [`Traces`] are runs of one.
//! - A [`Model`] is an automaton of any kind, as saved in JSON, DOT or AT&T text, or drawn as SVG.
//!   An acceptor also converts to and from a [`Grammar`] and a regular expression.
//! - A [`Learner`] turns data into a model, within a [`Budget`]. The learners themselves are in
//!   the crates `gi-algos` and `gi-ilp`. A [`Confusion`] matrix judges a model, and a
//!   [`CrossValidation`] a learner.
//!
//! ```
//! use gi_core::{Dfa, Partition, Sample};
//!
//! let sample = Sample::from_strs(["", "aa"], ["a"])?;
//! let tree = Dfa::prefix_tree(&sample);
//! assert!(!tree.accepts_str("aaaa"));
//!
//! // Merging states generalises: here the states of "" and "aa".
//! let merged = tree.as_nfa().quotient(&Partition::from_keys([0, 1, 0]))?.determinize()?;
//! assert!(merged.accepts_str("aaaa"));
//! assert_eq!(merged.distinguishing_word(&tree), Some(vec!["a".to_owned(); 4]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `automata` | yes | Everything but [`Budget`], [`Learner`], [`Confusion`] and [`CrossValidation`] |
//! | `csv` | yes | Event logs, both ways; turns on `text` |
//! | `logs` | yes | Logs in JSON Lines, XES or raw lines, and gzip; turns on `csv` and `json` |
//! | `regex` | yes | Regular expressions, both ways |
//! | `json` | yes | Saved models |
//! | `svg` | yes | Drawings |
//! | `text` | yes | Reading UTF-8 and UTF-16 files |
//! | `parallel` | no | Cross-validation on the threads of the current rayon pool; the learners' crates turn it on |
//! | `proptest` | no | Strategies for your own property tests |

mod budget;
mod evaluate;
#[cfg(feature = "logs")]
mod gzip;
#[doc(hidden)]
pub mod internal;
mod learner;
#[cfg(feature = "text")]
pub mod text;

pub use budget::{Budget, CancelToken, Meter, Progress, Stop};
pub use evaluate::{
    Classifier, Confusion, CrossValidation, CrossValidationError, Dataset, FoldResult, Validated,
};
pub use learner::{Learned, Learner};

#[cfg(feature = "automata")]
mod alphabet;
#[cfg(feature = "automata")]
mod automaton;
#[cfg(feature = "automata")]
mod display;
#[cfg(feature = "automata")]
pub mod format;
#[cfg(feature = "automata")]
mod grammar;
#[cfg(feature = "automata")]
mod id;
#[cfg(feature = "automata")]
mod interner;
#[cfg(feature = "automata")]
mod limit;
#[cfg(feature = "automata")]
mod machine;
#[cfg(feature = "automata")]
mod model;
#[cfg(feature = "automata")]
mod partition;
#[cfg(feature = "automata")]
mod pfa;
#[cfg(feature = "automata")]
mod regex;
#[cfg(feature = "automata")]
mod sample;
#[cfg(feature = "proptest")]
pub mod strategies;
#[cfg(feature = "automata")]
mod traces;
#[cfg(feature = "automata")]
pub mod typed;
#[cfg(feature = "automata")]
mod union_find;

#[cfg(feature = "automata")]
pub use {
    alphabet::Alphabet,
    automaton::{AutomatonError, Dfa, Nfa, Transition, Words},
    grammar::{Grammar, Production},
    id::{StateId, Symbol},
    limit::{LimitError, MAX_STATES, MAX_TRANSITIONS},
    machine::{MealyMachine, MooreMachine},
    model::Model,
    partition::{Partition, PartitionError},
    pfa::{
        AnomalyScore, Calibration, Explanation, MAX_SURPRISAL, NextSymbol, Pfa, PfaDifference,
        PfaError, SURPRISING, Smoothing, Surprise, UnknownScore, Walk,
    },
    regex::{Regex, RegexAcceptor},
    sample::{Contradiction, Place, PrefixTree, Row, Sample, SampleBuilder, SampleError, Windows},
    traces::{Trace, Traces},
    union_find::{UnionFind, UnionFindCheckpoint},
};
