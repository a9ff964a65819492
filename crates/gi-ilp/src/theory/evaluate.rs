//! What Prolog says of each example, by the subsumption engine where that gives the same answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use gi_core::internal::threads;
use gi_core::{Budget, Meter};

use super::{Indicator, Theory, indicator};
use crate::datalog::{DEFAULT_EVALUATION_STEPS, Underivable};
use crate::derive::derive;
use crate::prolog::{Definition, Halt, Machine, Program};
use crate::query::{Rule, intern_clause};
use crate::solve::Gauge;
use crate::store::{Pred, Value, Vocabulary};
use crate::syntax::{Builtin, Clause, Literal, Term};
use crate::task::{Example, Task, TaskError};

/// The steps that Prolog has for one example, unless the budget limits steps.
pub const DEFAULT_PROLOG_STEPS: u64 = 50_000_000;
/// Once an example has run away, later ones get this many times the steps of the longest that ended.
const RUNAWAY_FACTOR: u64 = 100;
const LEAST_STEPS: u64 = 1_000_000;
/// Examples run in batches that double from this size, and the limit changes only between them.
const FIRST_BATCH: usize = 2;

/// A result, or why Prolog gives none.
pub(super) type Decided<T> = Result<T, String>;

/// A theory, ready to be run on a task's examples.
#[derive(Clone, Debug)]
pub(super) struct Evaluation<'a> {
    pub theory: &'a Theory,
    pub task: &'a Task,
    /// The predicates that the theory has clauses for, and those that it calls.
    pub defined: BTreeSet<Indicator>,
    pub called: BTreeSet<Indicator>,
    meter: Arc<Meter>,
    steps: Option<u64>,
}

/// A theory's clauses for the engine.
#[derive(Debug)]
pub(super) struct Datalog {
    pub vocabulary: Vocabulary,
    pub rules: Vec<(Pred, Rule)>,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(
        theory: &'a Theory,
        task: &'a Task,
        budget: &Budget,
    ) -> Result<Self, TaskError> {
        let vocabulary = &task.vocabulary;
        let defined = theory.defined();
        if !defined.is_empty() && !defined.contains(vocabulary.signature(task.target)) {
            let target = vocabulary.indicator(task.target);
            return Err(TaskError::Theory(format!("it has no clause for {target}")));
        }
        if let Some((name, arity)) = theory.negating_itself() {
            let cause = format!("{}/{arity} depends on its own negation", Term::Atom(name));
            return Err(TaskError::Theory(cause));
        }
        Ok(Self {
            theory,
            task,
            defined,
            called: theory.called(),
            meter: Arc::new(budget.start()),
            steps: budget.step_limit(),
        })
    }

    /// The same, under the same clock, on a task whose vocabulary has grown.
    pub(super) fn on(&self, task: &'a Task) -> Self {
        Self {
            task,
            ..self.clone()
        }
    }

    /// Whether each of `examples`, which are ground, has a proof.
    pub(super) fn verdicts(&self, examples: &[Example]) -> Result<Vec<Decided<bool>>, TaskError> {
        if let Some(Datalog { vocabulary, rules }) = self.datalog(examples) {
            match derive(self.task, examples, &vocabulary, &rules, &self.gauge()) {
                Ok(verdicts) => return Ok(verdicts.into_iter().map(Ok).collect()),
                Err(Underivable::Stopped(stop)) => return Err(stop.into()),
                // Prolog derives only what the examples ask for.
                Err(_) => {}
            }
        }
        self.run(examples, &self.theory.clauses, |machine, example| {
            machine.holds(self.task.target, &example.head)
        })
    }

    /// The gauge for the engine.
    pub(super) fn gauge(&self) -> Gauge {
        let steps = self.steps.unwrap_or(DEFAULT_EVALUATION_STEPS);
        Gauge::new(Arc::clone(&self.meter), Some(steps))
    }

    /// The theory for the engine, if the order of its goals makes no difference on `examples`.
    pub(super) fn datalog(&self, examples: &[Example]) -> Option<Datalog> {
        let clauses = &self.theory.clauses;
        let is_datalog = |clause: &Clause| {
            let own = indicator(&clause.head);
            let given = (!self.called.contains(&own)).then_some(examples);
            let known = self.task.vocabulary.find_predicate(&own.0, own.1);
            // The background's own rules would not see the clauses that the theory adds.
            let is_apart = known.is_none_or(|pred| {
                pred == self.task.target
                    || self.task.program.definition(pred) == Definition::Missing
            });
            is_apart
                && clause.body.iter().all(|goal| self.can_look_up(goal))
                && clause.is_safe(given.is_some())
                && self.compares_numbers(clause, given)
        };
        if !clauses.iter().all(is_datalog) {
            return None;
        }
        let mut vocabulary = Vocabulary::clone(&self.task.vocabulary);
        let mut rules = Vec::new();
        for Clause { head, body } in clauses {
            let (rule, _) = intern_clause(&mut vocabulary, head, body);
            if self.called.contains(&indicator(head)) && !rule.is_storable() {
                return None;
            }
            rules.push((vocabulary.predicate_of(head), rule));
        }
        Some(Datalog { vocabulary, rules })
    }

    fn can_look_up(&self, goal: &Literal) -> bool {
        let is_own = self.defined.contains(&indicator(goal));
        goal.is_supported() && (goal.builtin().is_some() || is_own || self.stored(goal).is_some())
    }

    /// The goal's predicate, if the task stores all that is true of it.
    fn stored(&self, goal: &Literal) -> Option<Pred> {
        let task = self.task;
        let pred = task
            .vocabulary
            .find_predicate(&goal.predicate, goal.args.len())?;
        let is_defined = task.program.definition(pred) != Definition::Missing;
        (is_defined && pred != task.target && task.is_stored(pred)).then_some(pred)
    }

    /// Whether no comparison can meet a non-number, where Prolog raises an error and the engine
    /// says no. `given` are the only examples that the clause is called with.
    fn compares_numbers(&self, clause: &Clause, given: Option<&[Example]>) -> bool {
        let is_number = |value: Value| self.task.vocabulary.number(value).is_some();
        let in_head = |variable: &Term| {
            let column = clause.head.args.iter().position(|arg| arg == variable);
            column.zip(given).is_some_and(|(column, examples)| {
                let is_target =
                    indicator(&clause.head) == *self.task.vocabulary.signature(self.task.target);
                !is_target
                    || examples
                        .iter()
                        .all(|example| is_number(example.head[column]))
            })
        };
        let in_goal = |variable: &Term, goal: &Literal| {
            let column = goal.args.iter().position(|arg| arg == variable);
            column.filter(|_| !goal.negated).is_some_and(|column| {
                let all_numbers = |pred| self.task.rows(pred).all(|row| is_number(row[column]));
                goal.builtin() == Some(Builtin::Number)
                    || self.stored(goal).is_some_and(all_numbers)
            })
        };
        clause.body.iter().enumerate().all(|(at, goal)| {
            let is_known = |arg: &Term| {
                arg.as_number().is_some()
                    || in_head(arg)
                    || clause.body[..at]
                        .iter()
                        .any(|earlier| in_goal(arg, earlier))
            };
            !matches!(goal.builtin(), Some(Builtin::Compare(_))) || goal.args.iter().all(is_known)
        })
    }

    /// The background with `clauses`, which are the theory's or stand for them.
    fn program(&self, clauses: &[Clause]) -> (Program, Arc<Vocabulary>) {
        let task = self.task;
        let mut vocabulary = Vocabulary::clone(&task.vocabulary);
        let mut program = Program::clone(&task.program);
        program.link(&mut vocabulary);
        let arity = |pred| task.vocabulary.signature(pred).1;
        let stored = |pred| {
            task.background
                .relation(pred)
                .into_iter()
                .flat_map(|rows| rows.rows())
        };
        if !task.has_interpretations() {
            // A table would be filled again for each example, with what is stored already.
            for &pred in task
                .stored
                .iter()
                .filter(|&&pred| task.program.is_tabled(pred))
            {
                program.clear(pred, arity(pred));
                program.add_facts(pred, arity(pred), stored(pred));
            }
        }
        if self.called.contains(vocabulary.signature(task.target)) {
            program.add_facts(task.target, arity(task.target), stored(task.target));
        }
        for Clause { head, body } in clauses {
            let body: Vec<_> = body.iter().map(Literal::to_term).collect();
            program.add_rule(&mut vocabulary, &head.predicate, &head.args, &body);
        }
        for (name, arity) in self.theory.tabled() {
            program.table(vocabulary.predicate(&name, arity), arity);
        }
        for (name, arity) in self.theory.undefined_in(&program, &mut vocabulary) {
            program.declare(vocabulary.predicate(&name, arity), arity);
        }
        (program, Arc::new(vocabulary))
    }

    /// Does `ask` for each example, on a machine that has `clauses`, the background and the example's facts.
    pub(super) fn run<T: Send>(
        &self,
        examples: &[Example],
        clauses: &[Clause],
        ask: impl Fn(&mut Machine<'_>, &Example) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<Decided<T>>, TaskError> {
        let (program, vocabulary) = self.program(clauses);
        let mut limit = self.steps.unwrap_or(DEFAULT_PROLOG_STEPS);
        let mut longest = 0;
        let mut results = Vec::with_capacity(examples.len());
        while results.len() < examples.len() {
            let rest = &examples[results.len()..];
            let batch = &rest[..rest.len().min(results.len().max(FIRST_BATCH))];
            let gauge = Gauge::new(Arc::clone(&self.meter), Some(limit));
            let shared = || Machine::new(&program, Arc::clone(&vocabulary), gauge.clone());
            let runs = threads::try_map_with(batch.len(), shared, |shared, index| {
                let example = &batch[index];
                if example.facts.is_none() {
                    return self.attempt(shared, example, &ask);
                }
                let program = example.added_to(&program);
                let mut own = Machine::new(&program, Arc::clone(&vocabulary), gauge.clone());
                self.attempt(&mut own, example, &ask)
            })?;
            longest = runs.iter().filter_map(|run| run.1).fold(longest, u64::max);
            if self.steps.is_none() && runs.iter().any(|run| run.1.is_none()) {
                limit = (RUNAWAY_FACTOR * longest).clamp(LEAST_STEPS, DEFAULT_PROLOG_STEPS);
            }
            results.extend(runs.into_iter().map(|run| run.0));
        }
        Ok(results)
    }

    /// The result, and the steps that it took unless it ran away.
    fn attempt<T>(
        &self,
        machine: &mut Machine<'_>,
        example: &Example,
        ask: impl Fn(&mut Machine<'_>, &Example) -> Result<T, Halt>,
    ) -> Result<(Decided<T>, Option<u64>), TaskError> {
        let result = ask(machine, example);
        let steps = match result {
            Err(Halt::Stopped(stop)) => return Err(stop.into()),
            Err(Halt::Steps) if self.steps.is_some() => return Err(gi_core::Stop::StepLimit.into()),
            Err(Halt::Steps | Halt::Memory) => None,
            _ => Some(machine.steps()),
        };
        Ok((
            result.map_err(|halt| halt.describe(machine.vocabulary())),
            steps,
        ))
    }
}
