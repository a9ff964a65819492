//! Estimating how a learner does on strings that it has not seen.

use gi_core::{Learned, Sample, Stop};
use hashbrown::HashMap;
use rand::seq::SliceRandom;

use super::{Classifier, Confusion};
use crate::random;

/// Stratified k-fold cross-validation. Copies of a string share a fold, so that none is tested on
/// after it was trained on.
///
/// ```
/// use gi_algos::evaluate::CrossValidation;
/// use gi_algos::{Edsm, Learner, generate::Abbadingo};
///
/// let sample = Abbadingo::new(8, 600).generate()?.train;
/// let validated = CrossValidation::new(5).run(&sample, |train| Edsm::new().learn(train))?;
/// assert!(validated.total().accuracy() > Some(0.95));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrossValidation {
    folds: usize,
    seed: u64,
}

/// The result of a [`CrossValidation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validated {
    /// How each fold was classified by the model learned from the others.
    pub folds: Vec<Confusion>,
    /// [`Stop::Finished`], unless the learner's budget cut some run short.
    pub stop: Stop,
}

impl Validated {
    /// The folds added up.
    pub fn total(&self) -> Confusion {
        self.folds.iter().copied().sum()
    }
}

/// Why a [`CrossValidation`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CrossValidationError<E> {
    /// There must be at least two folds, and a string for each.
    #[error("cannot split {strings} distinct labelled strings into {folds} folds")]
    Folds {
        /// The number of folds.
        folds: usize,
        /// The number of distinct labelled strings.
        strings: usize,
    },
    /// The learner failed.
    #[error("{0}")]
    Learner(E),
}

impl CrossValidation {
    /// Cross-validation with this many folds.
    pub fn new(folds: usize) -> Self {
        Self { folds, seed: 0 }
    }

    /// Sets the seed that deals the strings, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Calls `learn` once for each fold, with the rest of the sample.
    pub fn run<M: Classifier, R, E>(
        &self,
        sample: &Sample,
        mut learn: impl FnMut(&Sample) -> Result<Learned<M, R>, E>,
    ) -> Result<Validated, CrossValidationError<E>> {
        let mut strings: Vec<_> = sample.rows().filter_map(|row| Some((row.word, *row.label?))).collect();
        strings.sort_unstable();
        strings.dedup_by_key(|string| string.0);
        if !(2..=strings.len()).contains(&self.folds) {
            return Err(CrossValidationError::Folds { folds: self.folds, strings: strings.len() });
        }
        strings.shuffle(&mut random::stream(self.seed, 0));
        strings.sort_by_key(|string| string.1);
        let fold_of: HashMap<_, _> =
            strings.iter().map(|string| string.0).zip((0..self.folds).cycle()).collect();
        let mut validated = Validated { folds: Vec::new(), stop: Stop::Finished };
        for fold in 0..self.folds {
            let part = |held_out| sample.filter(|_, row| (fold_of.get(row.word) == Some(&fold)) == held_out);
            let learned = learn(&part(false)).map_err(CrossValidationError::Learner)?;
            validated.folds.push(Confusion::of(&learned.model, &part(true)));
            if !learned.stop.is_finished() {
                validated.stop = learned.stop;
            }
        }
        Ok(validated)
    }
}
