//! Depth-first resolution.

use std::sync::Arc;

use hashbrown::HashMap;

use super::code::Op;
use super::halt::{Fault, Halt};
use super::heap::{Cell, Cells, Heap, check_size};
use super::natives::{Native, missing};
use super::procedure::{Candidates, Procedure};
use super::program::{Callee, Program};
use super::tables::Tables;
use crate::solve::Gauge;
use crate::store::{Pred, Tuple, Value, Vocabulary};

/// A frame or a choice point takes the memory of about this many cells.
const CELLS_PER_RECORD: usize = 4;

/// An instruction of a running clause.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    frame: u32,
    op: u32,
}

#[derive(Clone, Copy, Debug)]
struct Frame<'p> {
    ops: &'p [Op],
    /// The address of the clause's variables.
    base: u32,
    /// The number of choice points when it was called.
    cut: u32,
    in_library: bool,
    then: Position,
}

#[derive(Debug)]
pub(super) enum Alternative<'p> {
    /// Further clauses, for the arguments at this address.
    Clauses(&'p Procedure, Candidates<'p>, u32),
    /// The other branch of a disjunction.
    Branch,
    /// None; a soft cut took it away.
    Spent,
    /// A `catch/3`, with its arguments' address and how many bags and tables were being filled.
    Catch {
        args: u32,
        bags: usize,
        tables: usize,
    },
}

#[derive(Debug)]
pub(super) struct Choice<'p> {
    pub alternative: Alternative<'p>,
    pub then: Position,
    pub cells: u32,
    pub trail: u32,
    /// The frames that it needs kept.
    frames: u32,
}

/// What [`Machine::solve`] found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solved {
    pub count: usize,
    /// Why there may be more answers, unless as many were found as were asked for.
    pub halt: Option<Halt>,
}

/// Runs calls to a [`Program`]. Apart from new terms, it keeps nothing from one call to the next.
#[derive(Debug)]
pub(crate) struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) heap: Heap,
    frames: Vec<Frame<'p>>,
    pub(super) choices: Vec<Choice<'p>>,
    /// The answers that the running calls of `findall/3` have so far.
    pub(super) found: Vec<Cell>,
    /// Where each call's answers start.
    pub(super) bags: Vec<usize>,
    pub(super) tables: Tables,
    /// The first [note](super::NOTE) on each atom.
    pub(super) notes: HashMap<Value, (usize, Tuple)>,
}

/// Where to go on, or `None` to backtrack.
pub(super) type Next = Result<Option<Position>, Halt>;

impl<'p> Machine<'p> {
    /// `vocabulary` is the program's, or has grown from it. Each call is one test of `gauge`.
    pub(crate) fn new(program: &'p Program, vocabulary: Arc<Vocabulary>, gauge: Gauge) -> Self {
        Self {
            program,
            heap: Heap::new(vocabulary, gauge),
            frames: Vec::new(),
            choices: Vec::new(),
            found: Vec::new(),
            bags: Vec::new(),
            tables: Tables::default(),
            notes: HashMap::new(),
        }
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        &self.heap.vocabulary
    }

    pub(crate) fn vocabulary_mut(&mut self) -> &mut Vocabulary {
        Arc::make_mut(&mut self.heap.vocabulary)
    }

    pub(crate) fn into_vocabulary(self) -> Arc<Vocabulary> {
        self.heap.vocabulary
    }

    /// The steps of the latest call.
    pub(crate) fn steps(&self) -> u64 {
        self.heap.gauge.steps()
    }

    /// Whether `pred(args)` has a proof. Each [`Value::UNBOUND`] is a variable of its own.
    pub(crate) fn holds(&mut self, pred: Pred, args: &[Value]) -> Result<bool, Halt> {
        let start = self.start(pred, args);
        self.run(start)
    }

    /// What the first answer gives the unbound arguments, which may hold variables; or nothing.
    pub(crate) fn first_answer(&mut self, pred: Pred, args: &[Value]) -> Result<Tuple, Halt> {
        let holds = self.holds(pred, args)?;
        let open = (0..args.len()).filter(|&at| holds && args[at] == Value::UNBOUND);
        open.map(|at| self.heap.freeze(self.heap.cells[at]))
            .collect()
    }

    /// The number and the goals that the latest call first [noted](super::NOTE) for `head`.
    pub(crate) fn note(&self, head: Value) -> Option<(usize, &[Value])> {
        self.notes
            .get(&head)
            .map(|(number, goals)| (*number, &goals[..]))
    }

    /// Appends to `rows` the arguments of the first `limit` answers to `pred(args)`.
    pub(crate) fn solve(
        &mut self,
        pred: Pred,
        args: &[Value],
        limit: usize,
        rows: &mut Vec<Value>,
    ) -> Solved {
        let before = rows.len();
        let mut count = 0;
        let mut next = self.start(pred, args);
        let mut collect = || {
            while count < limit && self.run(std::mem::replace(&mut next, Ok(None)))? {
                for (at, &arg) in args.iter().enumerate() {
                    rows.push(match arg {
                        Value::UNBOUND => self.heap.intern(self.heap.cells[at])?,
                        given => given,
                    });
                }
                count += 1;
            }
            Ok(())
        };
        let halt = collect().err();
        rows.truncate(before + count * args.len());
        Solved { count, halt }
    }

    fn start(&mut self, pred: Pred, args: &[Value]) -> Next {
        self.heap.cells.clear();
        self.heap.trail.clear();
        self.choices.clear();
        self.found.clear();
        self.bags.clear();
        self.tables.clear();
        self.notes.clear();
        self.frames.clear();
        // Returning to the first frame is an answer.
        self.frames.push(Frame {
            ops: &[],
            base: 0,
            cut: 0,
            in_library: false,
            then: Position::default(),
        });
        self.heap.gauge.begin()?;
        for (at, &arg) in (0..).zip(args) {
            self.heap.cells.push(match arg {
                Value::UNBOUND => Cell::Var(at),
                value => Cell::of(value, &self.heap.vocabulary),
            });
        }
        self.call(pred, 0, Position::default(), false)
    }

    /// Runs to the next answer, if there is one.
    fn run(&mut self, mut next: Next) -> Result<bool, Halt> {
        loop {
            next = match next {
                Ok(Some(position)) if position.frame == 0 => return Ok(true),
                Ok(Some(position)) => self.execute(position),
                Ok(None) => match self.choices.pop() {
                    Some(choice) => self.retry(choice),
                    None => return Ok(false),
                },
                Err(Halt::Error(fault)) => Ok(Some(self.recover(fault)?)),
                Err(halt) => return Err(halt),
            };
        }
    }

    #[inline]
    fn execute(&mut self, position: Position) -> Next {
        let frame = self.frames[position.frame as usize];
        let at = |op| Position { op, ..position };
        let mut then = at(position.op + 1);
        let marked = |var: &u32| match self.heap.cells[(frame.base + var) as usize] {
            Cell::Int(choices) => choices as usize,
            _ => self.choices.len(),
        };
        match &frame.ops[position.op as usize] {
            Op::Call(pred, args) => {
                if matches!(frame.ops[then.op as usize], Op::Exit) {
                    then = frame.then;
                }
                let args = self.heap.build_all(args, frame.base);
                return self.call(*pred, args, then, frame.in_library);
            }
            Op::Shortcut(shortcut) => match shortcut.decide(&mut self.heap, frame.base)? {
                Some(true) => then.op += 1,
                Some(false) => return Ok(None),
                None => {}
            },
            Op::Try(other) => self.push_choice(Alternative::Branch, at(*other)),
            Op::Jump(to) => then = at(*to),
            Op::Mark(var) => {
                self.heap.cells[(frame.base + var) as usize] = Cell::Int(self.choices.len() as i64);
            }
            Op::CutTo(var) => self.choices.truncate(marked(var)),
            Op::SoftCut(var) => self.soft_cut(marked(var)),
            Op::Cut => self.choices.truncate(frame.cut as usize),
            Op::Fail => return Ok(None),
            Op::Exit => then = frame.then,
        }
        Ok(Some(then))
    }

    fn soft_cut(&mut self, at: usize) {
        if let Some(choice) = self.choices.get_mut(at) {
            choice.alternative = Alternative::Spent;
        }
    }

    /// Calls `pred` with the arguments at the address `args`.
    pub(super) fn call(&mut self, pred: Pred, args: u32, then: Position, in_library: bool) -> Next {
        self.heap.step(0)?;
        check_size(self.frames.len().max(self.choices.len()) * CELLS_PER_RECORD)?;
        match self.program.callee(pred, in_library) {
            Some(Callee::Clauses(procedure)) if procedure.tabled => {
                self.call_tabled(pred, args, then)
            }
            Some(Callee::Clauses(procedure)) => self.call_clauses(procedure, args, then),
            Some(Callee::Native(Native::Test(test))) => {
                let cells = self.arguments(pred, args);
                Ok(test(&mut self.heap, &cells)?.then_some(then))
            }
            Some(Callee::Native(Native::Control(control))) if in_library || control.is_public() => {
                self.control(*control, pred, args, then)
            }
            _ => Err(missing(pred, &self.heap.vocabulary).into()),
        }
    }

    pub(super) fn arguments(&self, pred: Pred, args: u32) -> Cells {
        let arity = self.heap.vocabulary.signature(pred).1;
        let cells = &self.heap.cells[args as usize..][..arity];
        cells.iter().map(|&cell| self.heap.deref(cell)).collect()
    }

    pub(super) fn call_clauses(
        &mut self,
        procedure: &'p Procedure,
        args: u32,
        then: Position,
    ) -> Next {
        self.resolve(
            procedure,
            procedure.candidates(&self.heap, args),
            args,
            then,
        )
    }

    /// Tries the first of `candidates`, and leaves a choice point if another may match.
    fn resolve(
        &mut self,
        procedure: &'p Procedure,
        mut candidates: Candidates<'p>,
        args: u32,
        then: Position,
    ) -> Next {
        let mut looked_at = 0;
        let mut may_match = |clause: &u32| {
            looked_at += 1;
            procedure.may_match(*clause, &self.heap, args)
        };
        let first = candidates.find(&mut may_match);
        let more = loop {
            let rest = candidates.clone();
            match candidates.next() {
                Some(clause) if !may_match(&clause) => {}
                other => break other.map(|_| rest),
            }
        };
        self.heap.gauge.spend(looked_at)?;
        let Some(clause) = first else {
            return Ok(None);
        };
        let cut = self.choices.len() as u32;
        if let Some(rest) = more {
            self.push_choice(Alternative::Clauses(procedure, rest, args), then);
        }

        let Some(code) = procedure.code(clause) else {
            for (at, &value) in (args as usize..).zip(procedure.row(clause)) {
                let cell = Cell::of(value, &self.heap.vocabulary);
                if !self.heap.unify(self.heap.cells[at], cell)? {
                    return Ok(None);
                }
            }
            return Ok(Some(then));
        };
        let base = self.heap.allocate(code.vars);
        for (at, pattern) in (args as usize..).zip(&code.head) {
            if !self
                .heap
                .unify_pattern(pattern, base, self.heap.cells[at])?
            {
                return Ok(None);
            }
        }
        let frame = self.frames_needed(then);
        self.frames.truncate(frame as usize);
        self.frames.push(Frame {
            ops: &code.body,
            base,
            cut,
            in_library: code.in_library,
            then,
        });
        Ok(Some(Position { frame, op: 0 }))
    }

    /// The frames above these can be reached neither from `then` nor by backtracking.
    fn frames_needed(&self, then: Position) -> u32 {
        let protected = self.choices.last().map_or(0, |choice| choice.frames);
        protected.max(then.frame + 1)
    }

    pub(super) fn push_choice(&mut self, alternative: Alternative<'p>, then: Position) {
        self.choices.push(Choice {
            alternative,
            then,
            cells: self.heap.top(),
            trail: self.heap.trail.len() as u32,
            frames: self.frames_needed(then),
        });
    }

    pub(super) fn restore(&mut self, choice: &Choice<'p>) {
        self.heap.undo(choice.trail as usize);
        self.heap.cells.truncate(choice.cells as usize);
    }

    fn retry(&mut self, choice: Choice<'p>) -> Next {
        self.restore(&choice);
        match choice.alternative {
            Alternative::Clauses(procedure, rest, args) => {
                self.resolve(procedure, rest, args, choice.then)
            }
            Alternative::Branch => Ok(Some(choice.then)),
            Alternative::Spent | Alternative::Catch { .. } => Ok(None),
        }
    }

    /// Whether the goal of this choice point's `catch/3` is still running.
    pub(super) fn is_catching(&self, choice: &Choice<'p>) -> bool {
        matches!(choice.alternative, Alternative::Catch { args, .. }
            if self.heap.deref(self.heap.cells[args as usize + 1]).is_var())
    }

    fn recover(&mut self, fault: Fault) -> Result<Position, Halt> {
        let ball = self.ball(&fault)?;
        ball.map_or(Ok(None), |ball| self.throw(&ball))?
            .ok_or(Halt::Error(fault))
    }
}
