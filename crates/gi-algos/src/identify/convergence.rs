//! Identification in the limit, as an experiment (sections 1.3.3 and 1.3.4).

use std::error::Error;

use gi_core::{Budget, Dfa, Learner, LimitError, Model, SampleBuilder, Stop};

use super::distance::{anomalies, geometric_weights, wharton_distance};
use super::presentation::Example;

const DEFAULT_HORIZON: usize = 1000;

/// When a hypothesis counts as right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Criterion {
    /// It has the target's language (definition 1.26).
    #[default]
    Exact,
    /// It differs on at most this many strings (definition 1.29).
    Anomalies(u64),
    /// It differs on finitely many strings.
    FinitelyManyAnomalies,
    /// Its [`wharton_distance`] to the target is below `epsilon` (definition 1.28).
    Within {
        /// The bound on the distance.
        epsilon: f64,
        /// The ratio of the [`geometric_weights`].
        ratio: f64,
    },
}

impl Criterion {
    /// Whether `hypothesis` is right for `target`. Fails if their product is too large.
    pub fn holds(self, hypothesis: &Dfa, target: &Dfa) -> Result<bool, LimitError> {
        Ok(match self {
            Self::Exact => hypothesis.is_equivalent(target),
            Self::Anomalies(most) => {
                anomalies(hypothesis, target)?.is_some_and(|count| count <= most.into())
            }
            Self::FinitelyManyAnomalies => anomalies(hypothesis, target)?.is_some(),
            Self::Within { epsilon, ratio } => {
                wharton_distance(hypothesis, target, geometric_weights(ratio))? < epsilon
            }
        })
    }
}

/// What an [`Identification`] saw. Examples are counted from 1, and the points hold as far as the
/// run went: no finite run can rule out a later change of mind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Convergence {
    /// The convergence point: the example after which the automaton never changed, if that
    /// automaton is right.
    pub point: Option<usize>,
    /// The example after which every automaton was right, changed or not: behaviourally correct
    /// identification.
    pub correct_from: Option<usize>,
    /// How often the automaton changed.
    pub mind_changes: usize,
    /// How many examples were presented.
    pub examples: usize,
    /// The last automaton; the empty language if there was no example.
    pub hypothesis: Dfa,
    /// Why the run ended. It has finished if it reached the horizon or the end of the examples.
    pub stop: Stop,
}

/// Why an [`Identification`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IdentificationError {
    /// The learner failed.
    #[error("the learner failed at example {example}: {source}")]
    Learner {
        /// The example that it had just been given, from 1.
        example: usize,
        /// Its error.
        source: Box<dyn Error + Send + Sync>,
    },
    /// A hypothesis is too large to determinise or to compare with the target.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
}

/// Gives a learner one example after another, and finds the point where it converges on a target.
/// The [module's page](super) has an example.
#[derive(Clone, Debug)]
pub struct Identification<'a> {
    target: &'a Dfa,
    criterion: Criterion,
    horizon: usize,
    budget: Budget,
}

impl<'a> Identification<'a> {
    /// Exact identification of `target`, over 1,000 examples.
    pub fn new(target: &'a Dfa) -> Self {
        Self {
            target,
            criterion: Criterion::Exact,
            horizon: DEFAULT_HORIZON,
            budget: Budget::unlimited(),
        }
    }

    /// Sets when a hypothesis counts as right.
    #[must_use]
    pub fn criterion(mut self, criterion: Criterion) -> Self {
        self.criterion = criterion;
        self
    }

    /// Sets how many examples are presented.
    #[must_use]
    pub fn horizon(mut self, examples: usize) -> Self {
        self.horizon = examples;
        self
    }

    /// Sets the budget, which is looked at between examples. A step is one example.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Runs `learner` anew after each example, on all the examples so far (property 3.1).
    pub fn run<L>(
        &self,
        learner: &L,
        examples: impl IntoIterator<Item = Example>,
    ) -> Result<Convergence, IdentificationError>
    where
        L: Learner<gi_core::Sample, Model: Into<Model>>,
    {
        let mut seen = SampleBuilder::new();
        self.run_incremental(
            examples,
            |word, label| -> Result<Model, Box<dyn Error + Send + Sync>> {
                seen.push(word, label)?;
                Ok(learner.learn(&seen.clone().build())?.model.into())
            },
        )
    }

    /// Runs a learner that keeps its own state: `update` takes an example and gives the hypothesis.
    ///
    /// ```
    /// use gi_algos::identify::{Identification, Presentation};
    /// use gi_algos::{Alphabet, Dfa, Rpni2};
    ///
    /// let target = Dfa::universal(Alphabet::new(["a", "b"]));
    /// let mut learner = Rpni2::new();
    /// let run = Identification::new(&target).run_incremental(Presentation::complete(&target), |word, label| {
    ///     learner.push(word, label).map(|_| learner.model().clone())
    /// })?;
    /// assert_eq!(run.point, Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_incremental<M: Into<Model>, E: Into<Box<dyn Error + Send + Sync>>>(
        &self,
        examples: impl IntoIterator<Item = Example>,
        mut update: impl FnMut(&[String], bool) -> Result<M, E>,
    ) -> Result<Convergence, IdentificationError> {
        let meter = self.budget.start();
        let mut run = Convergence {
            point: None,
            correct_from: None,
            mind_changes: 0,
            examples: 0,
            hypothesis: Dfa::empty(self.target.alphabet().clone()),
            stop: Stop::Finished,
        };
        for ((word, label), example) in examples.into_iter().take(self.horizon).zip(1..) {
            run.stop = Stop::of(meter.spend(1));
            if !run.stop.is_finished() {
                break;
            }
            let failed = |error: E| IdentificationError::Learner {
                example,
                source: error.into(),
            };
            let hypothesis = update(&word, label)
                .map_err(failed)?
                .into()
                .to_dfa()?
                .into_owned();
            if example == 1 || !hypothesis.is_isomorphic(&run.hypothesis) {
                if example > 1 {
                    run.mind_changes += 1;
                }
                if self.criterion.holds(&hypothesis, self.target)? {
                    run.point = Some(example);
                    run.correct_from.get_or_insert(example);
                } else {
                    run.point = None;
                    run.correct_from = None;
                }
            }
            run.hypothesis = hypothesis;
            run.examples = example;
            meter.report("examples", example as u64, Some(self.horizon as u64));
        }
        Ok(run)
    }
}
