//! Finding out by trial which arguments a predicate needs, where no mode says so.
//!
//! It is tried with its first argument bound, then with its first two, and so on. A way to call it
//! is kept if it gives ground answers, and the same ones as with the outputs bound.

use std::mem::discriminant;

use gi_core::Stop;
use hashbrown::HashSet;

use super::world::{World, spread};
use super::{Access, Plan};
use crate::prolog::Halt;
use crate::store::{Entry, Pred, Tuple, Value};
use crate::syntax::Name;
use crate::task::infer::MAX_LABELS;
use crate::task::{Mode, ModeArg};

/// The most calls that a trial draws from, the most that it makes, and their steps.
const POOL: usize = 50_000;
const CALLS: usize = 2_000;
const STEPS: u64 = 2_000_000;
/// The most combinations of types that are tried for some number of inputs.
const MAX_COMBINATIONS: usize = 100;

impl World<'_> {
    /// Gives modes to those unsettled predicates that can be called on the values so far.
    pub(super) fn settle(&mut self, plan: &mut Plan) -> Result<(), Stop> {
        for (pred, declared) in std::mem::take(&mut plan.unsettled) {
            let (name, arity) = self.machine.vocabulary().signature(pred).clone();
            let mut found = Vec::new();
            for inputs in usize::from(declared.is_none() && arity > 0)..=arity {
                for args in self.candidates(declared.as_deref(), arity, inputs) {
                    match self.trial(pred, &args, plan) {
                        Ok(Some(rows)) => found.push((args, rows)),
                        Err(Halt::Stopped(stop)) => return Err(stop),
                        Ok(None) | Err(_) => {}
                    }
                }
                if !found.is_empty() {
                    break;
                }
            }
            if found.is_empty() {
                plan.unsettled.push((pred, declared.clone()));
            }
            for (mut args, rows) in found {
                if declared.is_none() {
                    let more = self.type_outputs(&name, &mut args, &rows);
                    plan.guessed
                        .extend(more.into_iter().map(|mode| (mode, None)));
                }
                plan.guessed
                    .push((Mode::new(name.clone(), args.clone()), declared.clone()));
                plan.computed.push(Access { pred, args });
            }
        }
        Ok(())
    }

    /// The modes whose first `inputs` arguments are bound.
    fn candidates(
        &self,
        declared: Option<&[ModeArg]>,
        arity: usize,
        inputs: usize,
    ) -> Vec<Vec<ModeArg>> {
        let mut modes = vec![Vec::new()];
        for column in 0..arity {
            let choices = match (declared.map(|args| &args[column]), column < inputs) {
                (Some(ModeArg::Output(kind)), true) => vec![ModeArg::Input(kind.clone())],
                (Some(arg), _) => vec![arg.clone()],
                (None, true) => self
                    .reach
                    .values
                    .keys()
                    .cloned()
                    .map(ModeArg::Input)
                    .collect(),
                (None, false) => vec![ModeArg::Output(Name::default())],
            };
            let longer = |mode: &Vec<ModeArg>| {
                let with = |arg: &ModeArg| [&mode[..], std::slice::from_ref(arg)].concat();
                choices.iter().map(with).collect::<Vec<_>>()
            };
            modes = modes
                .iter()
                .flat_map(longer)
                .take(MAX_COMBINATIONS)
                .collect();
        }
        modes
    }

    /// Some answers, if `args` is a useful way to call `pred`.
    fn trial(
        &mut self,
        pred: Pred,
        args: &[ModeArg],
        plan: &Plan,
    ) -> Result<Option<Vec<Tuple>>, Halt> {
        let calls = spread(
            &self.calls(args, plan, CALLS, POOL).unwrap_or_default(),
            CALLS,
        );
        let answers = self.ask(pred, &calls, STEPS)?;
        let is_open =
            |&column: &usize| matches!(args[column], ModeArg::Output(_) | ModeArg::Constant(_));
        let outputs: Vec<_> = (0..args.len()).filter(is_open).collect();
        // A test that always holds between two types says only that they are the wrong ones.
        let one_type = args.windows(2).all(|pair| pair[0] == pair[1]);
        let is_useful = !answers.rows.is_empty()
            && answers.error != Some(Halt::NotGround)
            && 2 * answers.errors <= calls.len()
            && if outputs.is_empty() {
                answers.failures > 0 || one_type
            } else {
                self.is_steadfast(pred, &calls, &answers.rows, &outputs)?
            };
        Ok(is_useful.then_some(answers.rows))
    }

    /// Names the type of each output, and returns the tests that its values call for.
    fn type_outputs(&self, name: &Name, args: &mut [ModeArg], rows: &[Tuple]) -> Vec<Mode> {
        let vocabulary = self.machine.vocabulary();
        let shape = |value: Value| match vocabulary.entry_of(value) {
            Entry::Nil | Entry::Compound(..) => None,
            other => Some(discriminant(other)),
        };
        let inputs: Vec<_> = args.iter().filter_map(|arg| arg.kind().cloned()).collect();
        let mut tests = Vec::new();
        for (column, arg) in args.iter_mut().enumerate() {
            let ModeArg::Output(kind) = arg else {
                continue;
            };
            let values: HashSet<_> = rows.iter().map(|row| row[column]).collect();
            let mut known = self.reach.values.iter();
            let shared = known.find(|(_, own)| values.iter().any(|value| own.contains(value)));
            let like_input = inputs.iter().find(|input| {
                let first = self.reach.values.get(*input).and_then(|own| own.first());
                shape(rows[0][column]).is_none() && first.is_some_and(|&own| shape(own).is_none())
            });
            let fresh = || Name::from(format!("{name}/{column}"));
            *kind = shared
                .map(|own| own.0)
                .or(like_input)
                .cloned()
                .unwrap_or_else(fresh);
            let test = |test| {
                Mode::new(
                    test,
                    [
                        ModeArg::Input(kind.clone()),
                        ModeArg::Constant(kind.clone()),
                    ],
                )
            };
            if values
                .iter()
                .all(|&value| vocabulary.number(value).is_some())
            {
                tests.extend([test(">="), test("=<")]);
            }
            if shared.is_none() && values.len() <= MAX_LABELS {
                tests.push(test("="));
            }
        }
        tests
    }
}
