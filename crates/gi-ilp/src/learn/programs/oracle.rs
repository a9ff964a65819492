//! Calls of background predicates. Facts are looked up, and Prolog runs once for each distinct call.

use std::sync::Arc;

use gi_core::{Meter, Stop};
use hashbrown::HashSet;

use super::body::{Atom, Body, MAX_ARITY, Mask, Row, Symbol, hash_of};
use super::index::{Answers, Index};
use super::language::Language;
use super::predicate::{Predicate, Source};
use super::terms::{self, Size, Sizes};
use crate::prolog::Machine;
use crate::solve::Gauge;
use crate::store::{Tuple, Value};

/// The steps that Prolog has for one call.
const CALL_STEPS: u64 = 200_000;
/// A call with more answers than this is taken to have no end of them.
const MAX_ANSWERS: usize = 5_000;
const STEPS_PER_LOOKUP: u64 = 2;
/// What starting Prolog and keeping its answers takes, beyond its own steps.
const STEPS_PER_CALL: u64 = 50;
const STEPS_PER_INFERENCE: u64 = 4;

/// A call raised an error or did not end, or the steps ran out. A clause that makes it is no use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault;

#[derive(Debug)]
pub(super) struct Oracle<'a> {
    pub language: &'a Language<'a>,
    pub meter: &'a Arc<Meter>,
    machine: Option<Machine<'a>>,
    memo: Index,
    faults: HashSet<u64>,
    sizes: Sizes,
    scratch: [Value; MAX_ARITY],
    /// Steps that the meter has not been told of.
    pub steps: u64,
    /// How many of those the meter could pay for.
    credit: u64,
    /// The steps that Prolog has taken, in all.
    inferences: u64,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(language: &'a Language<'a>, meter: &'a Arc<Meter>) -> Self {
        Self {
            language,
            meter,
            machine: None,
            memo: Index::default(),
            faults: HashSet::new(),
            sizes: Sizes::default(),
            scratch: [Value::UNBOUND; MAX_ARITY],
            steps: 0,
            inferences: 0,
            credit: meter.remaining().step_limit().unwrap_or(u64::MAX),
        }
    }

    /// Charges the steps taken so far to the meter.
    pub(super) fn pay(&mut self) -> Result<(), Stop> {
        self.credit = self.credit.saturating_sub(self.steps);
        self.meter.spend(std::mem::take(&mut self.steps))
    }

    /// All the steps of the run.
    pub(super) fn spent(&self) -> u64 {
        self.meter.spent() + self.steps
    }

    /// The steps of the run, with only an eighth of Prolog's. A limit on these tells a program that
    /// runs away from one whose background is slow.
    pub(super) fn effort(&self) -> u64 {
        self.spent() - (self.inferences - self.inferences / 8)
    }

    /// Whether the steps so far are more than the meter can pay for.
    pub(super) fn is_overdrawn(&self) -> bool {
        self.steps > self.credit
    }

    fn machine(&mut self) -> &mut Machine<'a> {
        self.machine.get_or_insert_with(|| {
            let gauge = Gauge::new(Arc::clone(self.meter), Some(CALL_STEPS));
            let vocabulary = Arc::clone(&self.language.vocabulary);
            Machine::new(&self.language.task.program, vocabulary, gauge)
        })
    }

    pub(super) fn size(&mut self, value: Value) -> Size {
        let grown = self.machine.as_ref().map(Machine::vocabulary);
        self.sizes
            .of(grown.unwrap_or(&self.language.vocabulary), value)
    }

    /// The [pieces](terms::pieces) of the outputs of `head`.
    pub(super) fn pieces(&mut self, head: &[Value]) -> HashSet<Value> {
        let outputs: Tuple = self
            .language
            .output_positions()
            .map(|at| head[at])
            .collect();
        let pieces = terms::pieces(self.machine().vocabulary_mut(), &outputs);
        self.steps += STEPS_PER_INFERENCE * pieces.len() as u64;
        pieces
    }

    /// The answers to a call whose open arguments are [`Value::UNBOUND`].
    #[inline]
    pub(super) fn answers(
        &mut self,
        symbol: Symbol,
        args: &[Value],
        example: u32,
    ) -> Result<Answers<'_>, Fault> {
        let language = self.language;
        let predicate = language.predicate(symbol);
        self.steps += STEPS_PER_LOOKUP;
        let world = if language.separate { example } else { 0 };
        let bits = args.iter().map(|&arg| Mask::from(arg != Value::UNBOUND));
        let bound = bits.rfold(0, |mask, bit| mask << 1 | bit);
        if predicate.negated {
            self.scratch[..args.len()].copy_from_slice(args);
        }
        let answers = match &predicate.source {
            Source::Stored(_) | Source::Target => {
                let index = &predicate.indexes[usize::from(bound)];
                let index = index.get_or_init(|| stored(language, predicate, bound));
                index.get(hash_of(world.into(), args))
            }
            Source::Equal => {
                let sides = predicate.fill(args);
                let value = sides[0].min(sides[1]);
                if value == Value::UNBOUND {
                    return Err(Fault);
                }
                let holds = sides[0] == sides[1] || sides.contains(&Value::UNBOUND);
                if !predicate.negated {
                    self.scratch.fill(value);
                }
                Answers {
                    values: &self.scratch,
                    count: usize::from(holds),
                }
            }
            Source::Computed(_) | Source::Invented(_) => {
                let key = hash_of(u64::from(symbol.0) << 32 | u64::from(world), args);
                if !self.memo.contains(key) {
                    self.compute(predicate, args, example, key)?;
                }
                self.memo.get(key)
            }
        };
        Ok(match predicate.negated {
            true => Answers {
                values: &self.scratch,
                count: usize::from(answers.count == 0),
            },
            false => answers,
        })
    }

    #[cold]
    fn compute(
        &mut self,
        predicate: &Predicate,
        args: &[Value],
        example: u32,
        key: u64,
    ) -> Result<(), Fault> {
        if self.is_overdrawn() || self.faults.contains(&key) {
            return Err(Fault);
        }
        self.steps += STEPS_PER_CALL;
        let tuples = self.solve(predicate, args, example);
        let mut tuples = tuples.inspect_err(|_| _ = self.faults.insert(key))?;
        if tuples.len() > 1 {
            tuples.sort_unstable();
            tuples.dedup();
        }
        self.memo.insert(key, tuples.iter().map(|tuple| &tuple[..]));
        Ok(())
    }

    fn solve(
        &mut self,
        predicate: &Predicate,
        args: &[Value],
        example: u32,
    ) -> Result<Vec<Tuple>, Fault> {
        let mut tuples = Vec::new();
        if let Source::Invented(bodies) = &predicate.source {
            for body in bodies {
                let rows = self.join(body, vec![Row::new(args, example, 0)], MAX_ANSWERS)?;
                tuples.extend(rows.iter().map(|row| row.values[..args.len()].into()));
            }
        } else if let Source::Computed(pred) = predicate.source {
            let machine = self.machine();
            let call = predicate.fill(args);
            let is_test = !call.contains(&Value::UNBOUND);
            let mut values = Vec::new();
            let wanted = if is_test { 1 } else { MAX_ANSWERS };
            let solved = machine.solve(pred, &call, wanted, &mut values);
            let inferences = STEPS_PER_INFERENCE * machine.steps();
            self.steps += inferences;
            self.inferences += inferences;
            if solved.halt.is_some() || solved.count == MAX_ANSWERS {
                return Err(Fault);
            }
            let answers = Answers {
                values: &values,
                count: solved.count,
            };
            let answers = answers.iter(call.len());
            tuples.extend(answers.filter_map(|tuple| predicate.open_places(tuple)));
        }
        Ok(tuples)
    }

    #[inline]
    pub(super) fn holds(&mut self, atom: &Atom, row: &Row) -> Result<bool, Fault> {
        let args = &row.args(atom)[..atom.args().len()];
        Ok(self.answers(atom.symbol, args, row.example)?.count > 0)
    }

    /// Adds to `rows` each extension of `row` that satisfies `atom`.
    #[inline]
    pub(super) fn extend(
        &mut self,
        atom: &Atom,
        row: &Row,
        rows: &mut Vec<Row>,
    ) -> Result<(), Fault> {
        let args = &row.args(atom)[..atom.args().len()];
        let answers = self.answers(atom.symbol, args, row.example)?;
        let count = answers.count;
        rows.extend(
            answers
                .iter(args.len())
                .map(|answer| row.with(atom, answer)),
        );
        self.steps += count as u64;
        Ok(())
    }

    /// The extensions of `rows` that satisfy `body`, in order, unless there are more than `limit`.
    pub(super) fn join(
        &mut self,
        body: &Body,
        mut rows: Vec<Row>,
        limit: usize,
    ) -> Result<Vec<Row>, Fault> {
        for atom in &body.atoms {
            let mut longer = Vec::with_capacity(rows.len());
            for row in &rows {
                self.extend(atom, row, &mut longer)?;
                if longer.len() > limit {
                    return Err(Fault);
                }
            }
            rows = longer;
        }
        Ok(rows)
    }

    /// Whether some extension of `row` satisfies `atoms`.
    pub(super) fn proves(
        &mut self,
        atoms: &[Atom],
        row: &Row,
        stack: &mut Vec<Row>,
    ) -> Result<bool, Fault> {
        let (atom, rest) = match atoms {
            _ if self.is_overdrawn() => return Err(Fault),
            [] => return Ok(true),
            [atom] => return self.holds(atom, row),
            [atom, rest @ ..] => (atom, rest),
        };
        let base = stack.len();
        self.extend(atom, row, stack)?;
        let mut proved = false;
        for at in base..stack.len() {
            let row = stack[at];
            proved = proved || self.proves(rest, &row, stack)?;
        }
        stack.truncate(base);
        Ok(proved)
    }
}

fn stored(language: &Language<'_>, predicate: &Predicate, bound: Mask) -> Index {
    let task = language.task;
    let open = |world: u64, tuple| Some((world, predicate.open_places(tuple)?));
    if let Source::Stored(pred) = predicate.source {
        let tuples = (0..).zip(task.databases()).flat_map(|(world, facts)| {
            let rows = facts
                .relation(pred)
                .into_iter()
                .flat_map(|rows| rows.rows());
            rows.filter_map(move |tuple| open(world, tuple))
        });
        return Index::of(tuples, bound);
    }
    let positives = task.examples.iter().filter(|example| example.positive);
    Index::of(
        positives.filter_map(|example| open(0, &example.head)),
        bound,
    )
}
