//! Taking terms off the heap, so that they outlive backtracking, and putting them back.

use hashbrown::HashMap;

use super::halt::Halt;
use super::heap::{Cell, Heap};
use crate::store::{Entry, Tuple, Value};
use crate::syntax::Name;

/// How a copy holds interned compounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// As they are.
    Shared,
    /// Spelled out, so that two terms have equal copies just if they are variants.
    Canonical,
}

impl Heap {
    /// Appends the term to `copy` in prefix order. There a variable holds the distance back to its
    /// first occurrence.
    pub(super) fn store(
        &mut self,
        term: Cell,
        form: Form,
        copy: &mut Vec<Cell>,
    ) -> Result<(), Halt> {
        let mut first = HashMap::new();
        let mut stack = vec![self.deref(term)];
        while let Some(cell) = stack.pop() {
            self.step(copy.len() + stack.len())?;
            match (cell, self.functor(cell)) {
                (Cell::Var(var), _) => {
                    let at = *first.entry(var).or_insert(copy.len());
                    copy.push(Cell::Var((copy.len() - at) as u32));
                }
                (Cell::Ground(_), _) if form == Form::Shared => copy.push(cell),
                (_, Some(functor)) => {
                    copy.push(Cell::Struct(functor, 0));
                    stack.extend(self.args(cell).into_iter().rev());
                }
                (_, None) => copy.push(cell),
            }
        }
        Ok(())
    }

    pub(super) fn stored(&mut self, term: Cell, form: Form) -> Result<Vec<Cell>, Halt> {
        let mut copy = Vec::new();
        self.store(term, form, &mut copy)?;
        Ok(copy)
    }

    /// Builds the first term of `copy` with new variables, and moves `copy` past it.
    pub(super) fn load(&mut self, copy: &mut &[Cell]) -> Result<Cell, Halt> {
        let root = self.allocate(1);
        let mut holes = vec![root];
        let mut filled: Vec<u32> = Vec::new();
        while let Some(hole) = holes.pop() {
            self.step(0)?;
            filled.push(hole);
            self.cells[hole as usize] = match copy[filled.len() - 1] {
                Cell::Var(back) => Cell::Var(filled[filled.len() - 1 - back as usize]),
                Cell::Struct(functor, _) => {
                    let at = self.allocate(self.arity(functor));
                    holes.extend((at..self.top()).rev());
                    Cell::Struct(functor, at)
                }
                constant => constant,
            };
        }
        *copy = &copy[filled.len()..];
        Ok(self.cells[root as usize])
    }

    /// The value of a ground term.
    #[inline]
    pub(super) fn intern(&mut self, term: Cell) -> Result<Value, Halt> {
        match self.deref(term) {
            Cell::Ground(value) => Ok(value),
            Cell::Int(number) => Ok(self.intern_entry(Entry::Int(number))),
            other => self.intern_with(other, None),
        }
    }

    /// The value of a term, with its variables as constants, to show it.
    pub(super) fn freeze(&mut self, term: Cell) -> Result<Value, Halt> {
        self.intern_with(self.deref(term), Some(Name::anonymous(0)))
    }

    fn intern_with(&mut self, term: Cell, variable: Option<Name>) -> Result<Value, Halt> {
        let mut values: Vec<Value> = Vec::new();
        // A compound comes off the stack twice: before its arguments, and after them.
        let mut stack = vec![(term, false)];
        while let Some((cell, after)) = stack.pop() {
            self.step(stack.len() + values.len())?;
            let entry = match cell {
                Cell::Ground(value) => {
                    values.push(value);
                    continue;
                }
                Cell::Struct(..) if !after => {
                    stack.push((cell, true));
                    stack.extend(self.args(cell).into_iter().rev().map(|arg| (arg, false)));
                    continue;
                }
                Cell::Struct(functor, _) => {
                    let start = values.len() - self.arity(functor);
                    Entry::Compound(functor, Tuple::from_iter(values.drain(start..)))
                }
                Cell::Var(_) => Entry::Frozen(variable.clone().ok_or(Halt::NotGround)?),
                Cell::Int(number) => Entry::Int(number),
                Cell::Float(number) => Entry::Float(number),
            };
            values.push(self.intern_entry(entry));
        }
        Ok(values[0])
    }

    /// The distinct variables of a term, from left to right.
    pub(super) fn variables(&mut self, term: Cell) -> Result<Vec<Cell>, Halt> {
        let mut seen = hashbrown::HashSet::new();
        let mut variables = Vec::new();
        let mut stack = vec![self.deref(term)];
        while let Some(cell) = stack.pop() {
            self.step(stack.len())?;
            match cell {
                Cell::Var(var) if seen.insert(var) => variables.push(cell),
                Cell::Struct(..) => stack.extend(self.args(cell).into_iter().rev()),
                _ => {}
            }
        }
        Ok(variables)
    }
}
