//! State merging in the red-blue framework, written once for every learner that uses it.
//!
//! A run starts from the prefix tree of a sample. *Red* states are settled; their children that are
//! not red are *blue*, and each is still the root of a tree. A step either *merges* a blue state
//! into a red one, folding its tree in so that the automaton stays deterministic, or *promotes* it
//! to red. The run ends when no blue state is left. Three parts make a learner:
//!
//! | Part | Decides |
//! |---|---|
//! | [`MergeRule`] | What a state carries, when two are compatible, and what merging them scores |
//! | [`Strategy`] | Which step comes next |
//! | [`Hypothesis`] | Nothing: it folds, rolls back and clones, for strategies of your own too |
//!
//! [`Merger`] puts them together for DFAs. This rule merges only states whose prefixes have lengths
//! of the same parity:
//!
//! ```
//! use gi_core::{Learner, Sample};
//! use gi_lattice::merge::{AcceptorRule, MergeRule, Merger, Prefix, Strategy};
//!
//! struct SameParity;
//!
//! impl MergeRule for SameParity {
//!     type State = (bool, Option<bool>); // Is the length odd? What is the label?
//!     type Edge = ();
//!     type Score = u32;
//!
//!     fn merge_states(&self, kept: Self::State, absorbed: Self::State) -> Option<(Self::State, u32)> {
//!         let labels_agree = kept.1.zip(absorbed.1).is_none_or(|(a, b)| a == b);
//!         (kept.0 == absorbed.0 && labels_agree).then_some(((kept.0, kept.1.or(absorbed.1)), 1))
//!     }
//! }
//!
//! impl AcceptorRule for SameParity {
//!     fn state(&self, prefix: Prefix) -> Self::State {
//!         (prefix.length % 2 == 1, prefix.label)
//!     }
//!
//!     fn is_accepting(&self, state: Self::State) -> bool {
//!         state.1 == Some(true)
//!     }
//! }
//!
//! let sample = Sample::from_strs(["aaaa"], [])?;
//! let dfa = Merger::new(SameParity, Strategy::FirstFit).learn(&sample)?.model;
//! assert!(dfa.accepts_str("aa") && !dfa.accepts_str("aaa"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How it is fast
//!
//! The engine is compiled for each rule, and folds in place, with a log to undo a fold.
//!
//! | Technique | Why it is sound |
//! |---|---|
//! | Up to four symbols, a node has a slot for each, and a fold runs in batches without branching on them | Only nodes of the blue tree are absorbed, so pairs can be folded in any order |
//! | With more symbols, transitions are linked lists, with a hash index for wide nodes | Memory stays linear in the tree |
//! | A first try walks the two trees without writing, and folds only if that meets no conflict | [`MergeRule::CONFLICTS_ARE_PERMANENT`] |
//! | A pair that conflicted is never tried again | The same |
//! | A pair whose score has held for a few merges is registered with the states that its fold read, and is scored again only when one is written | [`MergeRule::VERDICTS_ARE_LOCAL`] |
//! | [`Hypothesis::run_guided`] folds without a log | [`MergeRule::MERGES_ARE_FINAL`] |
//! | Each thread scores on a copy of the store, and replays the merges made since it last worked | Results are put back in order before anything is chosen |

mod blue;
mod hypothesis;
mod labels;
mod merger;
mod rule;
mod store;
mod strategy;

pub use blue::Blue;
pub use hypothesis::{Checkpoint, Hypothesis, Merged};
pub use labels::{AgreeingLabels, Label};
pub use merger::{AcceptorRule, Merger, Prefix};
pub use rule::{MergeRule, StateView};
pub use strategy::{Event, MergeReport, Strategy};
