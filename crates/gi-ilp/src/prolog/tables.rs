//! Tabling by iteration.
//!
//! A call's clauses are run to the end, and a recursive variant of the call reads the answers so
//! far. Calls that depend on each other are found as in Tarjan's algorithm for strong components,
//! and the first of them runs again until none gains an answer.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::halt::Halt;
use super::heap::{Cell, check_size};

/// What the hash tables spend on a call or an answer, in cells.
const OVERHEAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Idle,
    /// Run in this round, or running, and at this place among the open tables.
    Open(usize),
    Complete,
}

#[derive(Debug)]
struct Table {
    state: State,
    is_ground: bool,
    answers: Vec<Arc<[Cell]>>,
}

/// A table whose clauses are running.
#[derive(Clone, Copy, Debug)]
struct Round {
    place: usize,
    /// The earliest open table that it has read.
    earliest: usize,
    answers_before: usize,
}

#[derive(Debug, Default)]
pub(super) struct Tables {
    by_variant: HashMap<Vec<Cell>, usize>,
    tables: Vec<Table>,
    known: HashSet<(usize, Arc<[Cell]>)>,
    open: Vec<usize>,
    running: Vec<Round>,
    cells: usize,
}

impl Tables {
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.cells > 0 {
            *self = Self::default();
        }
    }

    pub(super) fn find(&mut self, variant: Vec<Cell>) -> Result<usize, Halt> {
        let table = *self
            .by_variant
            .entry(variant)
            .or_insert_with_key(|variant| {
                self.cells += variant.len() + OVERHEAD;
                self.tables.push(Table {
                    state: State::Idle,
                    is_ground: !variant.iter().any(|cell| cell.is_var()),
                    answers: Vec::new(),
                });
                self.tables.len() - 1
            });
        check_size(self.cells).map(|()| table)
    }

    /// Whether the table's clauses must be run now.
    pub(super) fn open(&mut self, table: usize) -> bool {
        match self.tables[table].state {
            State::Complete => false,
            State::Open(place) => {
                self.depend_on(place);
                false
            }
            State::Idle => {
                let place = self.open.len();
                self.tables[table].state = State::Open(place);
                self.open.push(table);
                self.running.push(Round {
                    place,
                    earliest: usize::MAX,
                    answers_before: self.known.len(),
                });
                true
            }
        }
    }

    fn depend_on(&mut self, place: usize) {
        if let Some(round) = self.running.last_mut() {
            round.earliest = round.earliest.min(place);
        }
    }

    /// Returns whether the table can have no other answer.
    pub(super) fn add(&mut self, table: usize, answer: Vec<Cell>) -> Result<bool, Halt> {
        let answer = Arc::<[Cell]>::from(answer);
        if self.known.insert((table, Arc::clone(&answer))) {
            self.cells += answer.len() + OVERHEAD;
            self.tables[table].answers.push(answer);
        }
        check_size(self.cells).map(|()| self.tables[table].is_ground)
    }

    /// Ends the table's round. Returns whether it needs no other.
    pub(super) fn close(&mut self, table: usize) -> bool {
        let Some(round) = self.running.pop() else {
            return true;
        };
        if self.tables[table].is_ground && !self.tables[table].answers.is_empty() {
            self.leave(round.place, State::Idle);
            self.tables[table].state = State::Complete;
        } else if round.earliest < round.place {
            self.depend_on(round.earliest);
        } else if round.earliest == round.place && self.known.len() > round.answers_before {
            self.leave(round.place, State::Idle);
            return false;
        } else {
            self.leave(round.place, State::Complete);
        }
        true
    }

    fn leave(&mut self, place: usize, state: State) {
        for table in self.open.drain(place.min(self.open.len())..) {
            self.tables[table].state = state;
        }
    }

    pub(super) fn answer(&self, table: usize, index: usize) -> Option<&[Cell]> {
        self.tables[table]
            .answers
            .get(index)
            .map(|answer| &**answer)
    }

    pub(super) fn len(&self) -> usize {
        self.tables.len()
    }

    pub(super) fn running_count(&self) -> usize {
        self.running.len()
    }

    /// Gives up all running tables but the first `count`, for an exception.
    pub(super) fn abandon(&mut self, count: usize) {
        if let Some(round) = self.running.get(count) {
            self.leave(round.place, State::Idle);
            self.running.truncate(count);
        }
    }
}
