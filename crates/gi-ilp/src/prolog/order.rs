//! The standard order of terms, as SWI-Prolog has it.

use std::cmp::Ordering;

use super::arithmetic::Number;
use super::halt::Halt;
use super::heap::{Cell, Heap};
use crate::store::Entry;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank<'a> {
    Variable(u32),
    Number,
    Text(&'a str),
    Nil,
    Atom(&'a str),
    Compound(usize, &'a str),
}

impl Heap {
    fn rank(&self, cell: Cell) -> Rank<'_> {
        let name = self.name(cell).unwrap_or_default();
        match (cell, self.functor(cell), self.entry(cell)) {
            (Cell::Var(var), ..) => Rank::Variable(var),
            (_, Some(functor), _) => Rank::Compound(self.arity(functor), name),
            (_, _, None) => Rank::Number,
            (_, _, Some(Entry::Str(text))) => Rank::Text(text),
            (_, _, Some(Entry::Nil)) => Rank::Nil,
            _ => Rank::Atom(name),
        }
    }

    pub(super) fn compare(&mut self, left: Cell, right: Cell) -> Result<Ordering, Halt> {
        self.pending.clear();
        self.pending.push((self.deref(left), self.deref(right)));
        while let Some((left, right)) = self.pending.pop() {
            self.step(self.pending.len())?;
            if left == right {
                continue;
            }
            let ordering = match (left, right, Number::of(left).zip(Number::of(right))) {
                (Cell::Float(left), Cell::Float(right), _) => left.cmp(&right),
                // Of two equal numbers, the float comes first.
                (Cell::Float(_), _, Some((left, right))) => left.cmp(right).then(Ordering::Less),
                (_, _, Some((left, right))) => left.cmp(right).then(Ordering::Greater),
                _ => self.rank(left).cmp(&self.rank(right)),
            };
            if ordering.is_ne() {
                return Ok(ordering);
            }
            self.push_pairs(left, right);
        }
        Ok(Ordering::Equal)
    }

    /// A stable merge sort of items by their keys. The standard library's cannot stop half way.
    pub(super) fn sort(&mut self, keyed: &mut Vec<(Cell, Cell)>) -> Result<(), Halt> {
        let mut width = 1;
        while width < keyed.len() {
            let mut merged = Vec::with_capacity(keyed.len());
            for run in keyed.chunks(2 * width) {
                let (mut left, mut right) = run.split_at(width.min(run.len()));
                while !left.is_empty() && !right.is_empty() {
                    let side = if self.compare(left[0].0, right[0].0)?.is_le() {
                        &mut left
                    } else {
                        &mut right
                    };
                    merged.extend(side.split_off_first());
                }
                merged.extend(left.iter().chain(right));
            }
            *keyed = merged;
            width *= 2;
        }
        Ok(())
    }
}
