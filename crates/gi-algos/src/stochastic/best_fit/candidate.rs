//! The models that are tried, and what is reported of them.

use std::fmt;

use gi_core::{Budget, Learned, Learner, Pfa, Sample, Smoothing, Stop};

use crate::LearnError;
use crate::positive::Factors;
use crate::stochastic::alergia::Alergia;
use crate::stochastic::baum_welch::{BaumWelch, Ensemble, Shortfall};

/// The n of the n-grams, when no string can be held out.
const DEFAULT_K: usize = 3;

/// A learner that [`BestFit`](crate::BestFit) tries, with its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize),
    serde(tag = "algorithm", rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Candidate {
    /// The n-gram model of [`Factors::to_pfa`].
    KTestable {
        /// The n.
        k: usize,
    },
    /// [`Alergia`].
    Alergia {
        /// Its significance.
        alpha: f64,
    },
    /// [`BaumWelch`].
    BaumWelch,
}

impl Candidate {
    /// Learns a model, whose smoothing is still to be chosen. Baum-Welch gives up if its `shortfall` stays large.
    pub(super) fn learn(
        self,
        sample: &Sample,
        seed: u64,
        budget: Budget,
        shortfall: Shortfall<'_>,
    ) -> Result<Learned<Pfa, Option<Ensemble>>, LearnError> {
        let (model, report, stop) = match self {
            Self::KTestable { k } => {
                let mut factors = Factors::new(k)?;
                factors.extend(sample, &Budget::unlimited())?;
                (factors.to_pfa(), None, Stop::Finished)
            }
            Self::Alergia { alpha } => {
                let learner = Alergia::new().significance(alpha).budget(budget);
                let learned = learner.learn(sample)?;
                (learned.model, None, learned.stop)
            }
            Self::BaumWelch => {
                let learner = BaumWelch::new().seed(seed).budget(budget);
                let learned = learner.race(sample, shortfall)?;
                (learned.model, Some(learned.report), learned.stop)
            }
        };
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::KTestable { k } => write!(f, "{k}-grams"),
            Self::Alergia { alpha } => write!(f, "alergia with alpha {alpha}"),
            Self::BaumWelch => f.write_str("baum-welch"),
        }
    }
}

/// How a candidate did on held-out strings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trial {
    /// The learner.
    #[cfg_attr(feature = "json", serde(flatten))]
    pub candidate: Candidate,
    /// The strength of [`Smoothing::Backoff`] that suited it best.
    pub smoothing: f64,
    /// The states of its model of the strings outside the first fold.
    pub states: usize,
    /// That model's perplexity per event on the first fold.
    pub perplexity: f64,
}

/// What [`BestFit`](crate::BestFit) tried and chose. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestFitReport {
    /// The candidate that won. It is `None` if no string could be held out, and the model is then
    /// one of 3-grams.
    pub chosen: Option<Trial>,
    /// Every candidate, in the order of trying.
    pub trials: Vec<Trial>,
    /// The automata of Baum-Welch, if it won.
    pub ensemble: Option<Ensemble>,
}

impl BestFitReport {
    /// Learns from another sample with the same choices, which is far quicker than choosing again.
    pub fn refit(&self, sample: &Sample, budget: Budget) -> Result<Learned<Pfa, ()>, LearnError> {
        let fallback = (Candidate::KTestable { k: DEFAULT_K }, Smoothing::BACKOFF);
        let (candidate, smoothing) = self.chosen.map_or(fallback, |trial| {
            let strength = trial.smoothing;
            (trial.candidate, Smoothing::Backoff { strength })
        });
        let (model, stop) = match &self.ensemble {
            Some(ensemble) => {
                let learned = ensemble.refit(sample, budget)?;
                (learned.model, learned.stop)
            }
            None => {
                let learned = candidate.learn(sample, 0, budget, &|_| 0.0)?;
                (learned.model, learned.stop)
            }
        };
        Ok(Learned {
            model: model.with_smoothing(smoothing)?,
            report: (),
            stop,
        })
    }
}

impl fmt::Display for BestFitReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chosen {
            Some(trial) => write!(
                f,
                "chose {} and smoothing {}: perplexity {:.3} on held-out strings",
                trial.candidate, trial.smoothing, trial.perplexity
            ),
            None => write!(f, "chose {DEFAULT_K}-grams, as no string can be held out"),
        }
    }
}
