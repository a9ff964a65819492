//! Symbols of your own type: an enum, integers, anything that is `Ord` and `Display`.
//!
//! Learners and saved files know a symbol by its text, and order symbols bytewise, so that "10"
//! comes before "2". This layer stands on both sides of a learner, and changes neither. A
//! [`TypedSample`] takes your words in. Its [`TypedAlphabet`] then reads any model, just learned or
//! loaded from a file, in your type and in that type's order.
//!
//! ```
//! use gi_core::Dfa;
//! use gi_core::typed::TypedSample;
//!
//! let data = TypedSample::from_words([vec![10], vec![2], vec![2, 11]], [vec![11]])?;
//! assert_eq!(data.alphabet().values(), [2, 10, 11]);
//!
//! // Any learner takes `data.sample()`. The prefix tree stands in for one here.
//! let learned = Dfa::prefix_tree(data.sample());
//!
//! let dfa = data.alphabet().dfa(&learned)?;
//! assert!(dfa.accepts([2, 11]) && !dfa.accepts([11]) && !dfa.accepts([7]));
//! assert_eq!(Vec::from_iter(dfa.words()), [vec![2], vec![10], vec![2, 11]]);
//! assert!(dfa.transitions().iter().map(|step| step.symbol).eq([2, 10, 11]));
//!
//! let nothing = data.alphabet().dfa(&Dfa::empty(learned.alphabet().clone()))?;
//! assert_eq!(dfa.distinguishing_word(&nothing), Some(vec![2]));
//! # Ok::<(), gi_core::typed::TypedError>(())
//! ```
//!
//! # Other kinds of model
//!
//! Every model takes words of any `Display` type already. What it gives back goes through the alphabet:
//!
//! | It gives | Call |
//! |---|---|
//! | A name, as a machine's output is | [`TypedAlphabet::value`] |
//! | Names, as a machine's distinguishing word is | [`TypedAlphabet::parse`] |
//! | [`Symbol`](crate::Symbol)s, as a generated string is | [`TypedAlphabet::decode`] |
//! | Its transitions, through `as_nfa` | [`TypedAlphabet::transitions`] |
//!
//! ```
//! use gi_core::typed::TypedSample;
//! use gi_core::{Dfa, Pfa};
//!
//! let data = TypedSample::from_words([[200, 404]], [])?;
//! let pfa = Pfa::from_counts(&Dfa::prefix_tree(data.sample()), data.sample());
//! let drawn = pfa.generate(0).next().unwrap();
//! assert_eq!(data.alphabet().decode(pfa.alphabet(), &drawn)?, [200, 404]);
//! # Ok::<(), gi_core::typed::TypedError>(())
//! ```

mod alphabet;
mod dfa;
mod error;
mod sample;

pub use alphabet::{TypedAlphabet, TypedTransition};
pub use dfa::TypedDfa;
pub use error::TypedError;
pub use sample::TypedSample;
