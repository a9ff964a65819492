//! Probably approximately correct (definition 1.31).

use gi_core::{Budget, Dfa, Stop};

use super::presentation::Example;
use crate::LearnError;

/// Tests a hypothesis on random examples. One whose error is above ε passes with a probability
/// below δ, provided that the examples are drawn independently of each other and of the hypothesis.
/// The error is measured by the distribution that they are drawn from.
///
/// ```
/// use gi_algos::identify::{PacCheck, PacVerdict};
/// use gi_algos::{Alphabet, Dfa};
///
/// let check = PacCheck::new(0.05, 0.01)?;
/// assert_eq!(check.sample_size(), 90);
/// let all_as = Dfa::universal(Alphabet::new(["a"]));
/// let draws = std::iter::repeat((vec!["a".to_owned()], true));
/// assert_eq!(check.run(&all_as, draws), PacVerdict::Passed);
/// # Ok::<(), gi_algos::LearnError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PacCheck {
    epsilon: f64,
    delta: f64,
    budget: Budget,
}

/// The outcome of a [`PacCheck`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PacVerdict {
    /// It got every example right: with confidence 1 − δ, its error is at most ε.
    Passed,
    /// It got this example wrong.
    Failed(Example),
    /// The examples ended too soon.
    TooFewExamples,
    /// The budget ran out.
    Stopped(Stop),
}

impl PacCheck {
    /// The check for an error of `epsilon` and a risk of `delta`, both strictly between 0 and 1.
    pub fn new(epsilon: f64, delta: f64) -> Result<Self, LearnError> {
        let is_valid = [epsilon, delta]
            .iter()
            .all(|&value| 0.0 < value && value < 1.0);
        LearnError::require(
            is_valid,
            "epsilon and delta must be strictly between 0 and 1",
        )?;
        Ok(Self {
            epsilon,
            delta,
            budget: Budget::unlimited(),
        })
    }

    /// Sets the budget. A step is one example.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The check for the `round`th of a series of hypotheses, from 1, such as those of
    /// [`LStar`](super::LStar). Its risk is δ / 2^round, so that of the whole series is below δ.
    #[must_use]
    pub fn round(&self, round: u32) -> Self {
        Self {
            delta: (self.delta / f64::from(round).exp2()).max(f64::MIN_POSITIVE),
            ..self.clone()
        }
    }

    /// How many examples it takes: the least n with (1 − ε)ⁿ ≤ δ.
    pub fn sample_size(&self) -> u64 {
        (self.delta.ln() / (-self.epsilon).ln_1p()).ceil() as u64
    }

    /// Tests `hypothesis` on the first [`sample_size`](Self::sample_size) of `draws`.
    pub fn run(&self, hypothesis: &Dfa, draws: impl IntoIterator<Item = Example>) -> PacVerdict {
        let meter = self.budget.start();
        let mut draws = draws.into_iter();
        for _ in 0..self.sample_size() {
            if let Err(stop) = meter.spend(1) {
                return PacVerdict::Stopped(stop);
            }
            let Some((word, label)) = draws.next() else {
                return PacVerdict::TooFewExamples;
            };
            if hypothesis.accepts(&word) != label {
                return PacVerdict::Failed((word, label));
            }
        }
        PacVerdict::Passed
    }
}
