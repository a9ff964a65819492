//! The built-ins that need the machine's stacks: calls, cuts, exceptions, `findall/3` and tables.

use super::copy::Form;
use super::halt::{Fault, Halt};
use super::heap::{Cell, expected, integer};
use super::machine::{Alternative, Machine, Next, Position};
use super::natives::Control;
use super::program::Callee;
use crate::store::{Functor, Pred};
use crate::syntax::Term;

/// The most constants, variables and functors of a thrown term that a message shows.
const MAX_SHOWN_PARTS: usize = 100;

impl Machine<'_> {
    pub(super) fn control(
        &mut self,
        control: Control,
        pred: Pred,
        address: u32,
        then: Position,
    ) -> Next {
        let args = self.arguments(pred, address);
        let number = |at: usize| integer(args[at]).map(|number| number as usize);
        let count = |count: usize| Cell::Int(count as i64);
        let table = match args.first() {
            Some(&Cell::Int(table)) if (table as usize) < self.tables.len() => Ok(table as usize),
            _ => Err(Fault::Type("table")),
        };
        let succeeded = match control {
            Control::Call => {
                let goal = self.goal(args[0], &args[1..])?;
                let dispatch = self
                    .heap
                    .compound("$call", &[goal, count(self.choices.len())]);
                return self.call_term(dispatch, then, true);
            }
            Control::CallPlain => return self.call_term(args[0], then, false),
            Control::CallClauses => {
                let (pred, args) = self.parts(args[0])?;
                let Some(Callee::Clauses(procedure)) = self.program.callee(pred, false) else {
                    return Ok(None);
                };
                return self.call_clauses(procedure, args, then);
            }
            Control::Cut => {
                self.choices.truncate(number(0)?);
                true
            }
            Control::Catch => {
                let catch = Alternative::Catch {
                    args: address,
                    bags: self.bags.len(),
                    tables: self.tables.running_count(),
                };
                self.push_choice(catch, then);
                true
            }
            Control::Throw if args[0].is_var() => return Err(Fault::Instantiation.into()),
            Control::Throw => {
                let copy = self.heap.stored(args[0], Form::Shared)?;
                if let Some(position) = self.throw(&copy)? {
                    return Ok(Some(position));
                }
                let ball = self.heap.load(&mut &copy[..])?;
                return Err(Fault::Thrown(self.shown(ball)?.into()).into());
            }
            Control::OpenBag => {
                self.bags.push(self.found.len());
                true
            }
            Control::AddToBag => {
                self.heap.store(args[0], Form::Shared, &mut self.found)?;
                true
            }
            Control::CloseBag => {
                let start = self.bags.pop().unwrap_or(0);
                let mut rest = &self.found[start..];
                let mut items = Vec::new();
                while !rest.is_empty() {
                    items.push(self.heap.load(&mut rest)?);
                }
                self.found.truncate(start);
                let list = self.heap.list(&items);
                self.heap.unify(args[0], list)?
            }
            Control::FindTable => {
                let variant = self.heap.stored(args[0], Form::Canonical)?;
                let table = self.tables.find(variant)?;
                self.heap.unify(args[1], count(table))?
            }
            Control::OpenTable => self.tables.open(table?),
            Control::AddAnswer => {
                let answer = self.heap.stored(args[1], Form::Canonical)?;
                self.tables.add(table?, answer)?
            }
            Control::CloseTable => self.tables.close(table?),
            Control::Note => {
                let head = self.heap.freeze(args[0])?;
                if !self.notes.contains_key(&head) {
                    let goals = self.heap.items(args[2])?.into_iter();
                    let goals: Result<_, _> = goals.map(|goal| self.heap.freeze(goal)).collect();
                    self.notes.insert(head, (number(1)?, goals?));
                }
                true
            }
            Control::GetAnswer => match self.tables.answer(table?, number(1)?) {
                Some(mut answer) => {
                    let answer = self.heap.load(&mut answer)?;
                    self.heap.unify(args[2], answer)?
                }
                None => false,
            },
        };
        Ok(succeeded.then_some(then))
    }

    /// `closure` with further arguments.
    fn goal(&mut self, mut closure: Cell, extra: &[Cell]) -> Result<Cell, Halt> {
        while self.heap.name(closure) == Some(":") && self.heap.args(closure).len() == 2 {
            self.heap.step(0)?;
            closure = self.heap.arg(closure, 1);
        }
        let name = self
            .heap
            .name(closure)
            .ok_or(expected("callable", closure))?;
        if extra.is_empty() {
            return Ok(closure);
        }
        let name = name.to_owned();
        let mut args = self.heap.args(closure);
        args.extend_from_slice(extra);
        Ok(self.heap.compound(&name, &args))
    }

    /// The predicate of a goal, and the address of its arguments.
    fn parts(&mut self, goal: Cell) -> Result<(Pred, u32), Halt> {
        let functor = match (self.heap.functor(goal), self.heap.name(goal)) {
            (None, Some(name)) => {
                let name = name.to_owned();
                Some(self.heap.named_functor(&name, 0))
            }
            (functor, _) => functor,
        };
        let Some(Functor::Named(pred)) = functor else {
            return Err(expected("callable", goal));
        };
        let address = self.heap.top();
        let args = self.heap.args(goal);
        self.heap.cells.extend(args);
        Ok((pred, address))
    }

    fn call_term(&mut self, goal: Cell, then: Position, in_library: bool) -> Next {
        let (pred, args) = self.parts(goal)?;
        self.call(pred, args, then, in_library)
    }

    pub(super) fn call_tabled(&mut self, pred: Pred, args: u32, then: Position) -> Next {
        let goal = Cell::Struct(Functor::Named(pred), args);
        let tabled = self.heap.compound("$tabled", &[goal]);
        self.call_term(tabled, then, true)
    }

    /// A copy of the term for `fault`, if it may be caught here.
    pub(super) fn ball(&mut self, fault: &Fault) -> Result<Option<Vec<Cell>>, Halt> {
        let mut latest_first = self.choices.iter().rev();
        if !latest_first.any(|choice| self.is_catching(choice)) {
            return Ok(None);
        }
        let heap = &mut self.heap;
        let culprit = Cell::Var(heap.allocate(1));
        let (name, detail, arity) = match fault {
            Fault::Instantiation => ("", "instantiation_error", 0),
            Fault::Type(kind) => ("type_error", *kind, 2),
            Fault::Evaluation(cause) => ("evaluation_error", *cause, 1),
            Fault::Unknown(_) => ("existence_error", "procedure", 2),
            Fault::Thrown(_) | Fault::Refused(_) | Fault::Unsupported(_) => return Ok(None),
        };
        let mut formal = heap.atom(detail);
        if arity > 0 {
            formal = heap.compound(name, &[formal, culprit][..arity]);
        }
        let context = Cell::Var(heap.allocate(1));
        let ball = heap.compound("error", &[formal, context]);
        heap.stored(ball, Form::Shared).map(Some)
    }

    /// `ball` for a message. A term that shares its parts can be vast, so a large one is cut to its name.
    fn shown(&mut self, ball: Cell) -> Result<Term, Halt> {
        let mut parts = vec![ball];
        for _ in 0..MAX_SHOWN_PARTS {
            if let Some(part) = parts.pop() {
                parts.extend(self.heap.args(part));
            }
        }
        if !parts.is_empty() {
            let name = self.heap.name(ball).unwrap_or_default();
            return Ok(Term::compound(name, [Term::atom("...")]));
        }
        let value = self.heap.freeze(ball)?;
        let term = self.heap.vocabulary.term(value);
        Ok(term.ok_or(Fault::Instantiation)?)
    }

    /// Unwinds to the latest running `catch/3` that takes the ball of which this is a `copy`.
    pub(super) fn throw(&mut self, copy: &[Cell]) -> Next {
        while let Some(choice) = self.choices.pop() {
            let Alternative::Catch { args, bags, tables } = choice.alternative else {
                continue;
            };
            if !self.is_catching(&choice) {
                continue;
            }
            self.restore(&choice);
            if let Some(start) = self.bags.drain(bags.min(self.bags.len())..).next() {
                self.found.truncate(start);
            }
            self.tables.abandon(tables);
            let ball = self.heap.load(&mut &copy[..])?;
            let catcher = self.heap.cells[args as usize];
            if self.heap.unify(catcher, ball)? {
                self.heap
                    .unify(self.heap.cells[args as usize + 1], Cell::Int(0))?;
                return Ok(Some(choice.then));
            }
        }
        Ok(None)
    }
}
