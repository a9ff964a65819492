//! How a subregular learner is run on the positive strings.

use gi_core::{Alphabet, Dfa, Learned, Sample, Stop, Symbol};

use crate::LearnError;

const DEFAULT_K: usize = 2;
const MAX_K: usize = 32;

/// Why a run gave no grammar.
pub enum Halt {
    Stopped(Stop),
    Failed(LearnError),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl<E: Into<LearnError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// The distinct positive strings, in order, so that neither order nor repeats reach a result.
pub type Words<'a> = [&'a [Symbol]];

/// Runs `learn` on the positive rows over their own symbols. A grammar of only some of them would
/// reject the others, so a run that is cut short gives the automaton of exactly those rows.
pub fn learn_from_positives<Grammar>(
    sample: &Sample,
    k: Option<usize>,
    learn: impl FnOnce(&Alphabet, &Words<'_>, usize) -> Result<(Dfa, Grammar), Halt>,
) -> Result<Learned<Dfa, Option<Grammar>>, LearnError> {
    let k = k.unwrap_or(DEFAULT_K);
    LearnError::require((1..=MAX_K).contains(&k), "k must be from 1 to 32")?;
    let positives = sample
        .filter(|_, row| row.label == Some(&true))
        .shrink_alphabet();
    let mut words = Vec::from_iter(positives.positives());
    words.sort_unstable();
    words.dedup();
    match learn(positives.alphabet(), &words, k) {
        Ok((model, grammar)) => Ok(Learned {
            model,
            report: Some(grammar),
            stop: Stop::Finished,
        }),
        Err(Halt::Stopped(stop)) => Ok(Learned {
            model: Dfa::prefix_tree(&positives).minimize(),
            report: None,
            stop,
        }),
        Err(Halt::Failed(error)) => Err(error),
    }
}
