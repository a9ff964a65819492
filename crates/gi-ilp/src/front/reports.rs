//! What learning, scoring and cross-validating have to say.

use std::fmt;

use gi_core::{Budget, Confusion, Learned, Stop, Validated};

use super::algorithm::Algorithm;
#[cfg(feature = "serde")]
use super::serialize;
use crate::learn::{Shortfall, TINY_TASK, TheoryReport};
use crate::syntax::Literal;
use crate::task::{Task, TaskError, TaskPart};
use crate::theory::{ClauseCounts, Theory};

/// The result of [`AnyLearner::run`](crate::AnyLearner::run). With the `serde` feature it
/// serialises as the report of `gi ilp learn --json`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LearningReport {
    /// The learner.
    pub algorithm: Algorithm,
    /// What it learned.
    pub theory: Theory,
    /// The number of clauses in the theory.
    pub clauses: usize,
    /// What each clause covers, or `None` for one of a helper predicate.
    pub counts: Vec<Option<ClauseCounts>>,
    /// Why it ended.
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize::stop"))]
    pub stop: Stop,
    /// How the theory does on the examples that it was learned from.
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize::confusion"))]
    pub training: Confusion,
    /// The positive examples that it does not derive.
    pub uncovered: Vec<Uncovered>,
    /// Why there are such examples, or no clause at all.
    pub shortfall: Option<Shortfall>,
    /// The bits that the theory saves on describing the labels, beyond its own cost.
    pub bits_saved: f64,
    /// The steps taken.
    pub steps: u64,
    /// The task's [warnings](Task::warnings), and then those about predicates that could not be called.
    pub warnings: Vec<String>,
}

/// A positive example that a theory does not derive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Uncovered {
    /// Its position in the task.
    pub index: usize,
    /// Its target atom.
    pub atom: Literal,
}

impl LearningReport {
    pub(super) fn new(
        algorithm: Algorithm,
        task: &Task,
        learned: Learned<Theory, TheoryReport>,
    ) -> Result<Self, TaskError> {
        let Learned {
            model,
            report,
            stop,
        } = learned;
        let with_atom = |&index: &usize| task.atom(index).map(|atom| Uncovered { index, atom });
        Ok(Self {
            algorithm,
            clauses: model.clauses().len(),
            counts: model.counts(task, &Budget::unlimited())?,
            theory: model,
            stop,
            training: report.training,
            uncovered: report.uncovered.iter().filter_map(with_atom).collect(),
            shortfall: report.shortfall,
            bits_saved: report.bits_saved,
            steps: report.steps,
            warnings: task.warnings_after_learning().to_vec(),
        })
    }

    /// This report and that on a further target, whose examples are numbered after these.
    pub(super) fn followed_by(mut self, next: Self) -> Self {
        let start = self.training.total() as usize;
        let renumbered = |own: Uncovered| Uncovered {
            index: start + own.index,
            ..own
        };
        self.uncovered
            .extend(next.uncovered.into_iter().map(renumbered));
        self.theory.append(next.theory);
        self.clauses += next.clauses;
        self.counts.extend(next.counts);
        self.training = self.training + next.training;
        self.shortfall = self.shortfall.or(next.shortfall);
        self.bits_saved += next.bits_saved;
        self.steps += next.steps;
        for warning in next.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        self
    }

    /// The theory as Prolog, with each clause's counts in a comment above it.
    pub fn program(&self) -> impl fmt::Display {
        struct Program<'a>(&'a LearningReport);

        impl fmt::Display for Program<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let counts = |at: usize| Some((*self.0.counts.get(at)?)?.to_string());
                self.0.theory.write(f, counts)
            }
        }

        Program(self)
    }

    /// Why the theory may not be what was wanted, in sentences for a person.
    pub fn doubts(&self) -> Vec<String> {
        let why_empty = self.shortfall.as_ref().filter(|_| self.clauses == 0);
        let empty = why_empty.map(|why| format!("nothing was learned: {why}"));
        let chance = self.may_fit_by_chance().then(|| {
            "the theory is no shorter than the labels that it explains, so it may fit by chance"
                .to_owned()
        });
        empty.into_iter().chain(chance).collect()
    }

    /// Whether the theory is no shorter than the labels that it explains, on a task with enough
    /// examples for that to matter.
    pub fn may_fit_by_chance(&self) -> bool {
        self.clauses > 0 && self.training.total() > TINY_TASK as u64 && self.bits_saved <= 0.0
    }
}

/// A theory's [score](Theory::score) on one part of a task. With the `serde` feature it serialises
/// as the report of `gi ilp score --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ScoreReport {
    /// Which examples were used.
    pub part: TaskPart,
    /// The labels against the theory's verdicts.
    #[cfg_attr(
        feature = "serde",
        serde(flatten, serialize_with = "serialize::confusion")
    )]
    pub confusion: Confusion,
}

/// The result of [`cross_validate`](crate::TheoryLearner::cross_validate), added up. With the
/// `serde` feature it serialises as the report of `gi ilp cv --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ValidationReport {
    /// The learner.
    pub algorithm: Algorithm,
    /// The held-out examples of all folds together.
    #[cfg_attr(
        feature = "serde",
        serde(flatten, serialize_with = "serialize::confusion")
    )]
    pub total: Confusion,
    /// Each fold that was run.
    pub folds: Vec<FoldReport>,
    /// Why the whole ended early, or else why the first fold that did.
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize::stop"))]
    pub stop: Stop,
}

/// One fold of a [`ValidationReport`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct FoldReport {
    /// What was learned from the other folds.
    pub theory: Theory,
    /// How it does on this one.
    #[cfg_attr(
        feature = "serde",
        serde(flatten, serialize_with = "serialize::confusion")
    )]
    pub held_out: Confusion,
    /// Why learning ended.
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize::stop"))]
    pub stop: Stop,
}

impl ValidationReport {
    /// The report on a cross-validation of `algorithm`.
    pub fn new(algorithm: Algorithm, validated: Validated<Theory>) -> Self {
        let total = validated.total();
        let stop = std::iter::once(validated.stop)
            .chain(validated.folds.iter().map(|fold| fold.stop))
            .find(|stop| !stop.is_finished())
            .unwrap_or(Stop::Finished);
        let folds = validated.folds.into_iter().map(|fold| FoldReport {
            theory: fold.model,
            held_out: fold.held_out,
            stop: fold.stop,
        });
        Self {
            algorithm,
            total,
            folds: folds.collect(),
            stop,
        }
    }
}
