//! A task made ready for search, and the one way to ask what a hypothesis covers.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use gi_core::{Budget, Meter, Stop};

use super::LearnError;
use super::hypothesis::Hypothesis;
use super::language::Language;
use super::mdl::{Code, Counts};
use super::pair_index::PairIndex;
use crate::datalog::{DEFAULT_EVALUATION_STEPS, relation_of};
use crate::query::{Kind, Plan, Shape};
use crate::solve::{Gauge, Solver};
use crate::store::{Database, Value, Vocabulary};
use crate::task::{Example, Task, other_atoms};

const DEFAULT_NOISE: f64 = 0.2;
const DEFAULT_OPEN_VARIABLES: usize = 6;
const DEFAULT_LITERALS: usize = 64;
/// Atoms drawn to measure a clause's generality when there are no negatives.
pub(super) const UNLABELLED_ATOMS: usize = 2000;
/// A learner's steps for each value or fact that the solver tries, and for starting a test.
pub(super) const STEPS_PER_TRY: u64 = 2;
pub(super) const STEPS_PER_TEST: u64 = 20;

/// The position of an example in a [`Space`].
pub(super) type Id = u32;

#[derive(Debug)]
pub(super) struct Space<'t> {
    pub task: &'t Task,
    pub vocabulary: Vocabulary,
    pub language: Language,
    pub examples: Cow<'t, [Example]>,
    pub code: Code,
    pub pairs: Option<PairIndex>,
    pub meter: Arc<Meter>,
    /// The limit on variables that are neither in the head nor determinate, if the bias sets none.
    pub open_variables: usize,
    /// The background, with the positive examples as the target's facts if it may be called.
    background: Cow<'t, Database>,
}

impl<'t> Space<'t> {
    pub(super) fn new(task: &'t Task, budget: &Budget) -> Result<Self, LearnError> {
        let meter = Arc::new(budget.start());
        if let Some(noise) = task.bias.noise.filter(|noise| !(0.0..=1.0).contains(noise)) {
            return Err(LearnError::Noise(noise));
        }
        let task = task.filled(&meter);
        let mut vocabulary = Vocabulary::clone(&task.vocabulary);
        let language = Language::new(task, &mut vocabulary);
        let mut background = Cow::Borrowed(&*task.background);
        if language
            .schemas
            .iter()
            .any(|schema| schema.pred == task.target)
        {
            let positives = task
                .examples
                .iter()
                .filter(|example| example.positive)
                .map(|example| &example.head);
            background
                .to_mut()
                .set_relation(task.target, relation_of(positives));
        }
        let mut examples = Cow::Borrowed(&task.examples[..]);
        let unlabelled = task.negative_count() == 0;
        if unlabelled {
            examples.to_mut().extend(other_atoms(
                &task.argument_domains(),
                &task.examples,
                UNLABELLED_ATOMS,
            ));
        }
        let code = Code::new(examples.len(), unlabelled);
        let pairs = PairIndex::new(&language, &examples);
        Ok(Self {
            task,
            vocabulary,
            language,
            examples,
            code,
            pairs,
            meter,
            open_variables: DEFAULT_OPEN_VARIABLES,
            background,
        })
    }

    /// Tests under the run's clock. Their steps are charged afterwards, so each also has a limit of its own.
    pub(super) fn gauge(&self) -> Gauge {
        Gauge::new(Arc::clone(&self.meter), Some(DEFAULT_EVALUATION_STEPS))
    }

    /// Runs `search` for at most `steps` of the run's steps. Returns whether it ended by itself, and
    /// fails only if the whole run must stop.
    pub(super) fn for_steps(
        &mut self,
        steps: u64,
        search: impl FnOnce(&Self) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        let rest = self.meter.remaining();
        let steps = rest.step_limit().map_or(steps, |left| left.min(steps));
        let part = Arc::new(rest.with_steps(steps).start());
        let whole = std::mem::replace(&mut self.meter, part);
        let outcome = search(self);
        let part = std::mem::replace(&mut self.meter, whole);
        // A refinement that the limit cuts short has not paid.
        let used = if outcome == Err(Stop::StepLimit) {
            steps
        } else {
            0
        };
        self.meter.spend(part.spent().max(used))?;
        Ok(outcome.is_ok())
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        Solver::new(&self.vocabulary, self.gauge())
    }

    pub(super) fn everything(&self) -> Vec<Id> {
        (0..self.examples.len() as Id).collect()
    }

    pub(super) fn example(&self, id: Id) -> &Example {
        &self.examples[id as usize]
    }

    pub(super) fn facts(&self, id: Id) -> &Database {
        self.example(id)
            .facts
            .as_deref()
            .unwrap_or(&self.background)
    }

    pub(super) fn count(&self, ids: &[Id]) -> Counts {
        let positives = ids.iter().filter(|&&id| self.example(id).positive).count();
        Counts {
            positives,
            negatives: ids.len() - positives,
        }
    }

    pub(super) fn of_class(&self, ids: &[Id], positive: bool) -> Vec<Id> {
        ids.iter()
            .copied()
            .filter(|&id| self.example(id).positive == positive)
            .collect()
    }

    pub(super) fn allows_recursion(&self) -> bool {
        self.language
            .schemas
            .iter()
            .any(|schema| schema.pred == self.task.target)
    }

    pub(super) fn noise(&self) -> f64 {
        // A limit on the number of negatives takes the place of the default limit on their share.
        let unlimited = self.code.unlabelled || self.task.bias.max_negatives.is_some();
        self.task
            .bias
            .noise
            .unwrap_or(if unlimited { 1.0 } else { DEFAULT_NOISE })
    }

    pub(super) fn max_literals(&self) -> usize {
        self.task.bias.max_literals.unwrap_or(DEFAULT_LITERALS)
    }

    /// How many new variables a refinement of `hypothesis` may bring.
    pub(super) fn room(&self, hypothesis: &Hypothesis) -> usize {
        let head = self.language.head.len();
        // At least enough for two of the widest literals, joined on one variable.
        let default = head
            + self
                .open_variables
                .max((2 * self.language.widest_output(self.task.target)).saturating_sub(1));
        self.task
            .bias
            .max_variables
            .unwrap_or(default)
            .saturating_sub(head + hypothesis.open_variables())
    }

    /// Whether `hypothesis` is within the limits that the bias sets.
    pub(super) fn within_limits(&self, hypothesis: &Hypothesis) -> bool {
        let bias = &self.task.bias;
        if bias.max_literals.is_none() && bias.max_variables.is_none() {
            return hypothesis.len() <= DEFAULT_LITERALS;
        }
        let trimmed = hypothesis.trimmed(&self.language);
        trimmed.len() <= self.max_literals()
            && bias
                .max_variables
                .is_none_or(|limit| trimmed.rule.vars <= limit.max(trimmed.rule.head.len()))
    }

    /// Calls `visit` on each substitution of `plan` for an example. A recursive goal may use any
    /// positive example but this one.
    pub(super) fn for_each_binding(
        &self,
        plan: &Plan,
        id: Id,
        solver: &mut Solver<'_>,
        mut visit: impl FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let head = &self.example(id).head;
        let recursive = Kind::Fact(self.task.target);
        solver.for_each(plan, self.facts(id), head, &mut |values| {
            let mut calls = plan.goals.iter().filter(|goal| goal.kind == recursive);
            let circular = calls.any(|goal| {
                goal.args
                    .iter()
                    .map(|arg| arg.value(values))
                    .eq(head.iter().copied())
            });
            if circular {
                ControlFlow::Continue(())
            } else {
                visit(values)
            }
        })
    }

    /// Those of `ids` that `hypothesis` covers.
    pub(super) fn covered(
        &self,
        hypothesis: &Hypothesis,
        ids: &[Id],
        solver: &mut Solver<'_>,
    ) -> Result<Vec<Id>, Stop> {
        let plan = Plan::new(&hypothesis.rule, Shape::Split);
        let recursive = hypothesis.calls(self.task.target);
        let mut covered = Vec::new();
        for &id in ids {
            let mut found =
                !recursive && solver.exists(&plan, self.facts(id), &self.example(id).head)?;
            if recursive {
                self.for_each_binding(&plan, id, solver, |_| {
                    found = true;
                    ControlFlow::Break(())
                })?;
            }
            if found {
                covered.push(id);
            }
        }
        Ok(covered)
    }

    /// How many of `ids` `hypothesis` covers. It pays for its steps, so call it from one thread.
    pub(super) fn coverage(&self, hypothesis: &Hypothesis, ids: &[Id]) -> Result<Counts, Stop> {
        let mut solver = self.solver();
        let covered = self.covered(hypothesis, ids, &mut solver)?;
        self.meter.spend(work_of(&solver, ids.len()))?;
        Ok(self.count(&covered))
    }
}

/// The steps to charge for what `solver` has done in `tests` tests.
pub(super) fn work_of(solver: &Solver<'_>, tests: usize) -> u64 {
    STEPS_PER_TRY * solver.gauge.total() + STEPS_PER_TEST * tests as u64
}
