//! Calling each mode, over one shared background or the facts of one example.

use std::sync::Arc;

use gi_core::{Meter, Stop};
use hashbrown::HashSet;

use super::reach::{self, Reach, product};
use super::{Access, Plan};
use crate::prolog::{Fault, Halt, Machine, Program};
use crate::solve::Gauge;
use crate::store::{Database, DatabaseBuilder, Pred, Tuple, Value, Vocabulary};
use crate::syntax::Name;
use crate::task::{Example, ModeArg};

/// How many computed literals may feed each other. One more round runs only the tests.
const ROUNDS: usize = 3;
/// The rounds that begin by looking for undeclared inputs.
const GUESSING_ROUNDS: usize = 2;
const STEPS_PER_CALL: u64 = 1_000_000;
/// A call with so many answers is taken to have no end of them.
const MAX_ANSWERS: usize = 2_000;
/// A mode is given up after so many calls that do not end.
const MAX_RUNAWAYS: usize = 3;
/// The calls of a mode in its first round, without which it is of no use, and their steps.
const FIRST_CALLS: usize = 1_000_000;
const FIRST_STEPS: u64 = 200_000_000;
/// The calls of a later round, which only serves longer clauses. Examples and facts add to them.
const LATER_CALLS: usize = 5_000;
const CALLS_PER_EXAMPLE: usize = 10;
const LATER_STEPS_PER_CALL: u64 = 200;
/// Tests get more, since a clause that is refused a call sees the test fail.
const TEST_FACTOR: usize = 8;
/// The most constants that are tried one by one for a `#type`.
const MAX_CONSTANTS: usize = 64;
/// The inputs and the outputs that are paired to see whether binding an output changes the answers.
const TRIALS: usize = 12;

#[derive(Debug)]
pub(super) struct World<'a> {
    pub machine: Machine<'a>,
    pub reach: Reach,
    /// Its part of all the task's examples, and so of the limits.
    pub share: f64,
    facts: Database,
    examples: &'a [Example],
    later_calls: usize,
    asked: HashSet<(Pred, Tuple)>,
}

/// The answers to some calls of one predicate.
#[derive(Debug, Default)]
pub(super) struct Answers {
    pub rows: Vec<Tuple>,
    /// How many calls had no answer and no error.
    pub failures: usize,
    /// How many raised an error, and the first.
    pub errors: usize,
    pub error: Option<Halt>,
}

/// At most `count` of `items`, evenly spread.
pub(super) fn spread<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count)
        .map(|at| items[at * items.len() / count].clone())
        .collect()
}

impl<'a> World<'a> {
    pub(super) fn new(
        program: &'a Program,
        vocabulary: Arc<Vocabulary>,
        facts: &Database,
        examples: &'a [Example],
        plan: &Plan,
        meter: &Arc<Meter>,
    ) -> Self {
        let gauge = Gauge::new(Arc::clone(meter), Some(STEPS_PER_CALL));
        Self {
            machine: Machine::new(program, vocabulary, gauge),
            reach: Reach::new(plan, facts, examples),
            share: 1.0,
            facts: facts.clone(),
            examples,
            later_calls: CALLS_PER_EXAMPLE * examples.len() + facts.len(),
            asked: HashSet::new(),
        }
    }

    pub(super) fn finish(self) -> (Database, Arc<Vocabulary>) {
        (self.facts, self.machine.into_vocabulary())
    }

    pub(super) fn fill(&mut self, plan: &mut Plan) -> Result<(), Stop> {
        let mut begun = HashSet::new();
        let mut closed = HashSet::new();
        for round in 0..=ROUNDS {
            if round < GUESSING_ROUNDS {
                self.settle(plan)?;
            }
            let mut found = DatabaseBuilder::default();
            for (at, access) in plan.computed.clone().iter().enumerate() {
                if closed.contains(&at) || round == ROUNDS && !is_test(access) {
                    continue;
                }
                let is_first = !begun.contains(&at);
                match self.run(access, plan, is_first) {
                    Ok(None) => {}
                    Ok(Some(rows)) => {
                        begun.insert(at);
                        rows.iter().for_each(|row| {
                            found
                                .table(access.pred, row.len())
                                .extend(row.iter().copied())
                        });
                    }
                    Err(Halt::Stopped(stop)) => return Err(stop),
                    Err(halt) => {
                        closed.insert(at);
                        if is_first {
                            self.warn(access, &halt, plan);
                        }
                    }
                }
            }
            let found = found.finish();
            self.facts.absorb(&found);
            if found.is_empty() {
                break;
            }
            self.reach = Reach::new(plan, &self.facts, self.examples);
        }
        Ok(())
    }

    fn warn(&self, access: &Access, halt: &Halt, plan: &mut Plan) {
        let vocabulary = self.machine.vocabulary();
        let name = vocabulary.indicator(access.pred);
        let cause = halt.describe(vocabulary);
        let warning = format!("{name} could not be called as its mode says, because {cause}");
        plan.warnings.push_once(warning);
    }

    /// The new facts of one mode, or `None` if there is nothing new to call it on. It gives all or
    /// nothing, so that no example is favoured.
    fn run(
        &mut self,
        access: &Access,
        plan: &Plan,
        is_first: bool,
    ) -> Result<Option<Vec<Tuple>>, Halt> {
        let scaled = |limit: f64| (limit * self.share).ceil();
        let factor = if is_test(access) { TEST_FACTOR } else { 1 };
        let mut limit = factor * (scaled(LATER_CALLS as f64) as usize + self.later_calls);
        let mut steps = limit as u64 * LATER_STEPS_PER_CALL;
        let cheap = limit;
        if is_first {
            limit = limit.max(scaled(FIRST_CALLS as f64) as usize);
            steps = steps.max(scaled(FIRST_STEPS as f64) as u64);
        }
        let mut calls = self
            .calls(&access.args, plan, cheap, limit)
            .ok_or(Halt::Steps)?;
        calls.retain(|call| self.asked.insert((access.pred, call.clone())));
        if calls.is_empty() {
            return Ok(None);
        }
        let open = self.ask(access.pred, &calls, steps);
        let is_constant = |&column: &usize| matches!(access.args[column], ModeArg::Constant(_));
        let constants: Vec<_> = (0..access.args.len()).filter(is_constant).collect();
        let answers = match open {
            Err(Halt::Stopped(stop)) => return Err(Halt::Stopped(stop)),
            open if constants.is_empty() => open?,
            Ok(open)
                if !open.rows.is_empty()
                    && self.is_steadfast(access.pred, &calls, &open.rows, &constants)? =>
            {
                open
            }
            open => {
                let rows = open.map(|open| open.rows).unwrap_or_default();
                let room = (limit / calls.len()).min(MAX_CONSTANTS);
                let choices = self.constants(access, &constants, &rows, room);
                self.ask(access.pred, &with_each(&calls, &constants, &choices), steps)?
            }
        };
        match answers.error {
            Some(error) if answers.rows.is_empty() && answers.failures == 0 => Err(error),
            _ => Ok(Some(answers.rows)),
        }
    }

    /// The calls of a mode. With several inputs, they are every combination only for a test that is
    /// `cheap` so, and otherwise the combinations that one example can make.
    pub(super) fn calls(
        &mut self,
        args: &[ModeArg],
        plan: &Plan,
        cheap: usize,
        limit: usize,
    ) -> Option<Vec<Tuple>> {
        let is_input = |&column: &usize| matches!(args[column], ModeArg::Input(_));
        let columns: Vec<_> = (0..args.len()).filter(is_input).collect();
        let kinds: Vec<&Name> = columns
            .iter()
            .filter_map(|&column| args[column].kind())
            .collect();
        let everywhere = match kinds.len() {
            0 | 1 => self.reach.everywhere(&kinds, limit),
            inputs if inputs == args.len() => self.reach.everywhere(&kinds, cheap),
            _ => None,
        };
        let near = || reach::near(plan, &self.facts, self.examples);
        let inputs = everywhere.or_else(|| self.reach.nearby(&kinds, limit, near))?;
        let value = |arg: &ModeArg| match arg {
            ModeArg::Fixed(term) => self.machine.vocabulary_mut().intern(term),
            _ => Value::UNBOUND,
        };
        Some(with_each(
            &[args.iter().map(value).collect()],
            &columns,
            &inputs,
        ))
    }

    /// Fails if the calls take more than `steps`, or too many of them run away.
    pub(super) fn ask(
        &mut self,
        pred: Pred,
        calls: &[Tuple],
        mut steps: u64,
    ) -> Result<Answers, Halt> {
        let mut answers = Answers::default();
        let mut runaways = 0;
        let mut values = Vec::new();
        for call in calls {
            let wanted = if call.contains(&Value::UNBOUND) {
                MAX_ANSWERS
            } else {
                1
            };
            values.clear();
            let solved = self.machine.solve(pred, call, wanted, &mut values);
            steps = steps.checked_sub(self.machine.steps()).ok_or(Halt::Steps)?;
            let endless = (solved.count == MAX_ANSWERS).then(|| {
                let what = format!("a call with {MAX_ANSWERS} answers or more");
                Halt::Error(Fault::Unsupported(what.into()))
            });
            let ran_away =
                endless.is_some() || matches!(solved.halt, Some(Halt::Steps | Halt::Memory));
            runaways += usize::from(ran_away);
            match endless.or(solved.halt) {
                Some(halt @ Halt::Stopped(_)) => return Err(halt),
                Some(halt) if runaways == MAX_RUNAWAYS => return Err(halt),
                Some(halt) => {
                    answers.errors += 1;
                    answers.error.get_or_insert(halt);
                }
                None if solved.count == 0 => answers.failures += 1,
                None if call.is_empty() => answers.rows.push(Tuple::new()),
                None => answers
                    .rows
                    .extend(values.chunks(call.len()).map(Tuple::from_slice)),
            }
        }
        Ok(answers)
    }

    /// Whether calls with `columns` bound seem to hold just where `rows`, the answers without, say so.
    pub(super) fn is_steadfast(
        &mut self,
        pred: Pred,
        calls: &[Tuple],
        rows: &[Tuple],
        columns: &[usize],
    ) -> Result<bool, Halt> {
        let choices: Vec<_> = spread(rows, TRIALS)
            .iter()
            .map(|row| project(row, columns))
            .collect();
        for call in with_each(&spread(calls, TRIALS), columns, &choices) {
            let fits = |row: &Tuple| {
                let mut pairs = call.iter().zip(row);
                pairs.all(|(&asked, &value)| asked == Value::UNBOUND || asked == value)
            };
            match self.machine.holds(pred, &call) {
                Err(halt @ Halt::Stopped(_)) => return Err(halt),
                Ok(holds) if holds != rows.iter().any(fits) => return Ok(false),
                Err(Halt::Steps | Halt::Memory) => break,
                _ => {}
            }
        }
        Ok(true)
    }

    /// Up to `count` choices for the `#type` places: from `rows`, or else from the values of the types.
    fn constants(
        &self,
        access: &Access,
        columns: &[usize],
        rows: &[Tuple],
        count: usize,
    ) -> Vec<Tuple> {
        let vocabulary = self.machine.vocabulary();
        let domain = |&column: &usize| {
            let kinds = [&access.args[column]].into_iter().chain(&access.args);
            let mut values = kinds
                .filter_map(ModeArg::kind)
                .map(|kind| self.reach.of_kind(kind));
            let answered = Vec::from_iter(rows.iter().map(|row| row[column]));
            let mut values = Some(answered)
                .filter(|values| !values.is_empty())
                .or_else(|| values.find(|values| !values.is_empty()))
                .unwrap_or_default();
            let number = |value| vocabulary.number(value).unwrap_or(f64::INFINITY);
            values.sort_by(|&one, &other| {
                number(one).total_cmp(&number(other)).then(one.cmp(&other))
            });
            values.dedup();
            spread(
                &values,
                (count as f64).powf(1.0 / columns.len() as f64) as usize,
            )
        };
        product(columns.iter().map(domain))
    }
}

fn is_test(access: &Access) -> bool {
    !access
        .args
        .iter()
        .any(|arg| matches!(arg, ModeArg::Output(_)))
}

fn project(row: &[Value], columns: &[usize]) -> Tuple {
    columns.iter().map(|&column| row[column]).collect()
}

/// Each of `calls` with each of `choices` in `columns`.
fn with_each(calls: &[Tuple], columns: &[usize], choices: &[Tuple]) -> Vec<Tuple> {
    let mut all = Vec::with_capacity(calls.len() * choices.len());
    for call in calls {
        for choice in choices {
            let mut call = call.clone();
            columns
                .iter()
                .zip(choice)
                .for_each(|(&column, &value)| call[column] = value);
            all.push(call);
        }
    }
    all
}
