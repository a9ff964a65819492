//! Learning problems with exactly balanced classes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gi_core::Budget;
use gi_core::internal::{random, threads};

use super::layout::Restatement;
use super::model::{concept_clause, concept_plan};
use super::{Draft, GenerateError, MAX_FACTS, RandomModel};
use crate::solve::{Gauge, Solver};
use crate::store::{Database, Vocabulary};
use crate::syntax::Clause;

const CONCEPTS_TRIED: usize = 8;
const DEFAULT_EXAMPLES: usize = 100;
/// A relation takes at least the memory of this many tuples.
const LEAST_RELATION_SIZE: usize = 16;
/// The first of the two groups of random streams, one a class, of each set of examples.
const TRAIN_STREAMS: u64 = 2;
const TEST_STREAMS: u64 = 4;

/// Examples of both classes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Split {
    /// Examples that the target covers.
    pub positives: Vec<Database>,
    /// Examples that it does not.
    pub negatives: Vec<Database>,
}

/// A target concept, with examples to learn it from and to test on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The symbols of the examples.
    pub vocabulary: Vocabulary,
    /// The concept.
    pub target: Clause,
    /// The examples to learn from.
    pub train: Split,
    /// The held-out examples.
    pub test: Split,
    /// The facts that the examples share. There are none unless it is [`restated`](Self::restated).
    pub background: Arc<Database>,
    pub(super) seed: u64,
    pub(super) restatement: Restatement,
}

/// The settings of a learning problem, from [`RandomModel::problem`].
///
/// Away from the phase transition nearly all random examples are of one class, so an example of the
/// wrong class is repaired, as in section 3.1 of the paper. To make it positive, a uniform
/// substitution's missing tuples replace random ones. To make it negative, a random tuple of one of
/// its models is replaced by a random absent tuple, until no model is left. Relations keep their N
/// tuples either way.
#[derive(Clone, Debug)]
pub struct ProblemGenerator {
    model: RandomModel,
    train: usize,
    test: usize,
    seed: u64,
    budget: Budget,
}

impl RandomModel {
    /// Starts to describe a learning problem.
    pub fn problem(self) -> ProblemGenerator {
        ProblemGenerator::new(self)
    }
}

impl ProblemGenerator {
    fn new(model: RandomModel) -> Self {
        Self {
            model,
            train: DEFAULT_EXAMPLES,
            test: DEFAULT_EXAMPLES,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }

    /// The positives, and the negatives, in each of the training and test sets. The default is 100.
    #[must_use]
    pub fn examples_per_class(self, count: usize) -> Self {
        Self {
            train: count,
            test: count,
            ..self
        }
    }

    /// The positives, and the negatives, in the test set alone.
    #[must_use]
    pub fn test_examples_per_class(self, test: usize) -> Self {
        Self { test, ..self }
    }

    /// The seed. The first target tried is [`RandomModel::concept`] of it.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The budget. A step limit applies to each subsumption test.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Draws the problem. A concept so weak that no negative example can be made for it is drawn
    /// again; after eight such, or if the budget ends, it fails.
    pub fn generate(&self) -> Result<Problem, GenerateError> {
        let model = self.model;
        let total = self.train.saturating_add(self.test).saturating_mul(2);
        if total.saturating_mul(model.literals * model.tuples.max(LEAST_RELATION_SIZE)) > MAX_FACTS
        {
            return Err(GenerateError::TooLarge);
        }
        let mut rng = random::stream(self.seed, 0);
        let gauge = Gauge::start(&self.budget);
        let mut attempt = || self.generate_for(&model.draw_pairs(&mut rng), &gauge);
        for _ in 1..CONCEPTS_TRIED {
            match attempt() {
                Err(GenerateError::NoNegatives { .. }) => {}
                outcome => return outcome,
            }
        }
        attempt()
    }

    fn generate_for(&self, pairs: &[[usize; 2]], gauge: &Gauge) -> Result<Problem, GenerateError> {
        let model = self.model;
        let total = 2 * (self.train + self.test);
        let plan = concept_plan(pairs);
        let vocabulary = model.vocabulary();
        let done = AtomicU64::new(0);

        let example = |solver: &mut Solver<'_>, positive: bool, trial: u64| {
            gauge.meter().check()?;
            let mut rng = random::stream(self.seed, trial);
            let mut draft = Draft::draw(model, &mut rng);
            if !positive {
                draft.break_models(pairs, &plan, solver, &mut rng)?;
            } else if !solver.exists(&plan, &draft.database(), &[])? {
                draft.plant(pairs, &mut rng);
            }
            gauge.meter().report(
                "examples",
                done.fetch_add(1, Relaxed) + 1,
                Some(total as u64),
            );
            Ok(draft.database())
        };
        let examples = |count: usize, positive: bool, set: u64| {
            let trial = |index| (set + u64::from(positive)) << 32 | index as u64;
            let solver = || Solver::new(&vocabulary, gauge.clone());
            threads::try_map_with::<_, _, GenerateError>(count, solver, |solver, index| {
                example(solver, positive, trial(index))
            })
        };
        let split = |count, set| {
            Ok::<_, GenerateError>(Split {
                negatives: examples(count, false, set)?,
                positives: examples(count, true, set)?,
            })
        };
        let train = split(self.train, TRAIN_STREAMS)?;
        let test = split(self.test, TEST_STREAMS)?;
        Ok(Problem {
            target: concept_clause(pairs),
            vocabulary,
            train,
            test,
            background: Arc::default(),
            seed: self.seed,
            restatement: Restatement::default(),
        })
    }
}
