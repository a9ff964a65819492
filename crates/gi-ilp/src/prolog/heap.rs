//! Terms at run time, and their unification.

use std::sync::Arc;

use smallvec::SmallVec;

use super::halt::{Fault, Halt};
use crate::solve::Gauge;
use crate::store::{Entry, Functor, Value, Vocabulary};
use crate::syntax::Float;

/// The most entries, of 16 bytes for a cell, that any one stack of a call may hold.
pub(super) const MAX_CELLS: usize = 1 << 23;

/// A term, or a reference to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    /// The variable at this address. While it is unbound, the address holds this same cell.
    Var(u32),
    Int(i64),
    Float(Float),
    /// An interned term other than a number.
    Ground(Value),
    /// A compound whose arguments start at this address.
    Struct(Functor, u32),
}

impl Cell {
    #[inline]
    pub(super) fn of(value: Value, vocabulary: &Vocabulary) -> Self {
        match vocabulary.entry_of(value) {
            Entry::Int(number) => Self::Int(*number),
            Entry::Float(number) => Self::Float(*number),
            _ => Self::Ground(value),
        }
    }

    pub(super) fn is_var(self) -> bool {
        matches!(self, Self::Var(_))
    }
}

pub(super) type Cells = SmallVec<[Cell; 4]>;

/// Refuses a stack that has outgrown the limit.
#[inline]
pub(super) fn check_size(len: usize) -> Result<(), Halt> {
    if len > MAX_CELLS {
        return Err(Halt::Memory);
    }
    Ok(())
}

/// The terms of one call. Every walk over a term costs steps, so it ends on cyclic terms too.
#[derive(Debug)]
pub(super) struct Heap {
    pub vocabulary: Arc<Vocabulary>,
    pub gauge: Gauge,
    pub cells: Vec<Cell>,
    /// The variables that have been bound, in order.
    pub trail: Vec<u32>,
    /// The pairs that a unification or comparison has yet to look at.
    pub pending: Vec<(Cell, Cell)>,
}

impl Heap {
    pub(super) fn new(vocabulary: Arc<Vocabulary>, gauge: Gauge) -> Self {
        Self {
            vocabulary,
            gauge,
            cells: Vec::new(),
            trail: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Takes a step, in a walk that holds `held` entries.
    #[inline]
    pub(super) fn step(&mut self, held: usize) -> Result<(), Halt> {
        self.gauge.spend(1)?;
        check_size(held.max(self.cells.len()))
    }

    #[inline]
    pub(super) fn top(&self) -> u32 {
        self.cells.len() as u32
    }

    #[inline]
    pub(super) fn deref(&self, mut cell: Cell) -> Cell {
        while let Cell::Var(at) = cell {
            cell = self.cells[at as usize];
            if matches!(cell, Cell::Var(same) if same == at) {
                break;
            }
        }
        cell
    }

    /// Makes `count` variables, and returns the address of the first.
    #[inline]
    pub(super) fn allocate(&mut self, count: usize) -> u32 {
        let first = self.top();
        self.cells
            .extend((first..first + count as u32).map(Cell::Var));
        first
    }

    #[inline]
    pub(super) fn bind(&mut self, var: u32, cell: Cell) {
        self.cells[var as usize] = cell;
        self.trail.push(var);
    }

    /// Unbinds the variables that were bound since the trail had `len` entries.
    #[inline]
    pub(super) fn undo(&mut self, len: usize) {
        for var in self.trail.drain(len..) {
            self.cells[var as usize] = Cell::Var(var);
        }
    }

    #[inline]
    pub(super) fn arity(&self, functor: Functor) -> usize {
        match functor {
            Functor::Named(pred) => self.vocabulary.signature(pred).1,
            Functor::Cons => 2,
        }
    }

    /// The functor of a dereferenced compound.
    #[inline]
    pub(super) fn functor(&self, cell: Cell) -> Option<Functor> {
        match cell {
            Cell::Struct(functor, _) => Some(functor),
            Cell::Ground(value) => match self.vocabulary.entry_of(value) {
                Entry::Compound(functor, _) => Some(*functor),
                _ => None,
            },
            _ => None,
        }
    }

    /// An argument of a dereferenced compound, dereferenced.
    #[inline]
    pub(super) fn arg(&self, compound: Cell, index: usize) -> Cell {
        match compound {
            Cell::Struct(_, at) => self.deref(self.cells[at as usize + index]),
            Cell::Ground(value) => match self.vocabulary.entry_of(value) {
                Entry::Compound(_, parts) => Cell::of(parts[index], &self.vocabulary),
                _ => compound,
            },
            _ => compound,
        }
    }

    /// The arguments of a dereferenced term; a constant has none.
    pub(super) fn args(&self, cell: Cell) -> Cells {
        let arity = self.functor(cell).map_or(0, |functor| self.arity(functor));
        (0..arity).map(|index| self.arg(cell, index)).collect()
    }

    pub(super) fn entry(&self, cell: Cell) -> Option<&Entry> {
        match cell {
            Cell::Ground(value) => Some(self.vocabulary.entry_of(value)),
            _ => None,
        }
    }

    /// The name of an atom or compound.
    pub(super) fn name(&self, cell: Cell) -> Option<&str> {
        match (self.functor(cell), self.entry(cell)) {
            (Some(Functor::Named(pred)), _) => Some(&self.vocabulary.signature(pred).0),
            (Some(Functor::Cons), _) => Some("[|]"),
            (None, Some(Entry::Atom(name))) => Some(name),
            _ => None,
        }
    }

    /// Interns `entry`. The vocabulary is copied the first time that it has to grow.
    pub(super) fn intern_entry(&mut self, entry: Entry) -> Value {
        match self.vocabulary.find(&entry) {
            Some(value) => value,
            None => Arc::make_mut(&mut self.vocabulary).entry(entry),
        }
    }

    pub(super) fn atom(&mut self, name: &str) -> Cell {
        Cell::Ground(self.intern_entry(Entry::Atom(name.into())))
    }

    pub(super) fn named_functor(&mut self, name: &str, arity: usize) -> Functor {
        if (name, arity) == ("[|]", 2) {
            return Functor::Cons;
        }
        Functor::Named(match self.vocabulary.find_predicate(name, arity) {
            Some(pred) => pred,
            None => Arc::make_mut(&mut self.vocabulary).predicate(name, arity),
        })
    }

    pub(super) fn structure(&mut self, functor: Functor, args: &[Cell]) -> Cell {
        let at = self.top();
        self.cells.extend_from_slice(args);
        Cell::Struct(functor, at)
    }

    pub(super) fn compound(&mut self, name: &str, args: &[Cell]) -> Cell {
        let functor = self.named_functor(name, args.len());
        self.structure(functor, args)
    }

    pub(super) fn list(&mut self, items: &[Cell]) -> Cell {
        let nil = Cell::Ground(self.intern_entry(Entry::Nil));
        items.iter().rfold(nil, |rest, &item| {
            self.structure(Functor::Cons, &[item, rest])
        })
    }

    /// The items that a dereferenced list starts with, and what ends it.
    pub(super) fn partial_list(&mut self, mut rest: Cell) -> Result<(Vec<Cell>, Cell), Halt> {
        let mut items = Vec::new();
        while self.functor(rest) == Some(Functor::Cons) {
            self.step(items.len())?;
            items.push(self.arg(rest, 0));
            rest = self.arg(rest, 1);
        }
        Ok((items, rest))
    }

    /// The items of a proper list.
    pub(super) fn items(&mut self, list: Cell) -> Result<Vec<Cell>, Halt> {
        let (items, end) = self.partial_list(list)?;
        match self.entry(end) {
            Some(Entry::Nil) => Ok(items),
            _ => Err(expected("list", end)),
        }
    }

    /// Unifies without the occurs check. A failure may leave bindings, which backtracking undoes.
    #[inline]
    pub(super) fn unify(&mut self, left: Cell, right: Cell) -> Result<bool, Halt> {
        let left = self.deref(left);
        let right = self.deref(right);
        match self.unify_at_once(left, right) {
            Some(unified) => Ok(unified),
            None => self.unify_compounds(left, right),
        }
    }

    /// `None` if the arguments have to be looked at.
    #[inline]
    fn unify_at_once(&mut self, left: Cell, right: Cell) -> Option<bool> {
        match (left, right) {
            (Cell::Var(one), Cell::Var(other)) => {
                if one != other {
                    self.bind(one.max(other), Cell::Var(one.min(other)));
                }
            }
            (Cell::Var(var), cell) | (cell, Cell::Var(var)) => self.bind(var, cell),
            (Cell::Struct(..), _) | (_, Cell::Struct(..)) if left != right => return None,
            _ => return Some(left == right),
        }
        Some(true)
    }

    fn unify_compounds(&mut self, left: Cell, right: Cell) -> Result<bool, Halt> {
        self.pending.clear();
        self.pending.push((left, right));
        while let Some((left, right)) = self.pending.pop() {
            self.step(self.pending.len())?;
            let left = self.deref(left);
            let right = self.deref(right);
            match self.unify_at_once(left, right) {
                Some(true) => {}
                None if self.functor(left) == self.functor(right) => self.push_pairs(left, right),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Queues the arguments of two compounds of one functor, the first on top.
    pub(super) fn push_pairs(&mut self, left: Cell, right: Cell) {
        let arity = self.functor(left).map_or(0, |functor| self.arity(functor));
        for index in (0..arity).rev() {
            let pair = (self.arg(left, index), self.arg(right, index));
            self.pending.push(pair);
        }
    }
}

/// The error for a dereferenced term that is not of type `kind`.
pub(super) fn expected(kind: &'static str, found: Cell) -> Halt {
    Halt::Error(if found.is_var() {
        Fault::Instantiation
    } else {
        Fault::Type(kind)
    })
}

pub(super) fn integer(cell: Cell) -> Result<i64, Halt> {
    match cell {
        Cell::Int(number) => Ok(number),
        other => Err(expected("integer", other)),
    }
}
