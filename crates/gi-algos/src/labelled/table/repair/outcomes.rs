//! What would become of the words if one step of theirs led elsewhere.

use gi_core::{Meter, Stop};

use crate::labelled::examples::Examples;
use crate::labelled::table::automaton::Table;

/// The weight of a word of the most telling class, in a counter.
const FULL_WEIGHT: f64 = 15.0;
/// Past this many counters for pairs of steps, no state is split.
const MAX_PAIR_COUNTERS: usize = 1 << 23;
/// The clock is read once in so many symbols.
const SYMBOLS_PER_CHECK: usize = 1024;

/// A row of counters has one for each state: the weight of the words that would end rightly if they
/// were there after the step.
pub struct Outcomes {
    pub states: usize,
    /// The symbols that act alike, class by class.
    pub columns: Vec<Vec<usize>>,
    /// A row for each entry of the table.
    by_entry: Vec<u32>,
    /// A row for each state, class of symbols, and class of the symbol after that; or none.
    by_pair: Vec<u32>,
    /// By state, class of symbols and label: the weight of the words that end with that step.
    ends: Vec<u32>,
    labels: usize,
    /// How often each entry is taken.
    pub uses: Vec<u32>,
    /// What one bit is in a counter.
    pub bit: f64,
    pub steps: u64,
}

impl Outcomes {
    pub fn new(
        examples: &Examples<'_>,
        table: &Table,
        worth: &[f64],
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let states = table.state_count();
        let mut columns: Vec<Vec<usize>> = Vec::new();
        let mut column_of = vec![0; table.symbols];
        for (symbol, first) in table.first_alike().into_iter().enumerate() {
            if first == symbol {
                column_of[first] = columns.len();
                columns.push(Vec::new());
            }
            column_of[symbol] = column_of[first];
            columns[column_of[symbol]].push(symbol);
        }
        let pair_counters = (states * columns.len()).saturating_pow(2);
        let mut outcomes = Self {
            states,
            by_entry: vec![0; table.entries.len() * states],
            by_pair: vec![
                0;
                if pair_counters <= MAX_PAIR_COUNTERS {
                    pair_counters
                } else {
                    0
                }
            ],
            ends: vec![0; states * columns.len() * worth.len()],
            labels: worth.len(),
            columns,
            uses: vec![0; table.entries.len()],
            bit: FULL_WEIGHT / worth.iter().copied().fold(0.0, f64::max),
            steps: 0,
        };
        outcomes.count(examples, table, worth, &column_of, meter)?;
        let counters = outcomes.by_entry.len() + outcomes.by_pair.len();
        outcomes.steps = (examples.length * (states + 16) / 6 + counters / 2) as u64;
        Ok(outcomes)
    }

    fn count(
        &mut self,
        examples: &Examples<'_>,
        table: &Table,
        worth: &[f64],
        column_of: &[usize],
        meter: &Meter,
    ) -> Result<(), Stop> {
        let states = self.states;
        let width = self.columns.len();
        let targets_of = |column: &Vec<usize>| {
            (0..states as u32)
                .map(|state| table.target(state, column[0]))
                .collect()
        };
        let targets: Vec<Vec<u32>> = self.columns.iter().map(targets_of).collect();
        let mut path = Vec::new();
        let mut after = vec![0; states];
        let mut before = vec![0; states];
        for word in &examples.words {
            path.clear();
            word.symbols.iter().fold(table.initial(), |state, symbol| {
                path.push((state, symbol.index()));
                table.target(state, symbol.index())
            });
            let slot = |&(state, symbol): &(u32, usize)| state as usize * width + column_of[symbol];
            let weight = (worth[word.class.index()] * self.bit).round().max(1.0) as u32;
            if let Some(last) = path.last() {
                let ends = &mut self.ends[slot(last) * self.labels + word.class.index()];
                *ends = ends.wrapping_add(weight);
            }
            for (right, &verdict) in after.iter_mut().zip(&table.verdicts) {
                *right = weight * u32::from(verdict == word.class);
            }
            for (position, &(state, symbol)) in path.iter().enumerate().rev() {
                let entry = table.entry(state, symbol);
                self.uses[entry] = self.uses[entry].saturating_add(1);
                add(&mut self.by_entry[entry * states..], &after);
                if position > 0 && !self.by_pair.is_empty() {
                    let pair = slot(&path[position - 1]) * width + column_of[symbol];
                    add(&mut self.by_pair[pair * states..], &after);
                }
                for (right, &to) in before.iter_mut().zip(&targets[column_of[symbol]]) {
                    *right = after[to as usize];
                }
                std::mem::swap(&mut before, &mut after);
                if position % SYMBOLS_PER_CHECK == 0 {
                    meter.check()?;
                }
            }
            self.uses[0] += 1;
            add(&mut self.by_entry, &after);
        }
        Ok(())
    }

    pub fn of_entry(&self, entry: usize) -> &[u32] {
        &self.by_entry[entry * self.states..][..self.states]
    }

    /// The summed rows of some entries.
    pub fn of_entries(&self, entries: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut sums = vec![0; self.states];
        for entry in entries {
            add(&mut sums, self.of_entry(entry));
        }
        sums
    }

    /// For the words that leave `state` by a class of symbols: a row for each class that they may
    /// read next, and the weight of those of each label that end instead.
    pub fn after(
        &self,
        state: u32,
        column: usize,
    ) -> Option<(impl Iterator<Item = &[u32]>, &[u32])> {
        let slot = state as usize * self.columns.len() + column;
        let size = self.columns.len() * self.states;
        let rows = self.by_pair.get(slot * size..(slot + 1) * size)?;
        Some((
            rows.chunks_exact(self.states),
            &self.ends[slot * self.labels..][..self.labels],
        ))
    }
}

/// Counters may wrap: only their differences are read, and those only rank the trials.
#[inline]
pub fn add(sums: &mut [u32], row: &[u32]) {
    for (sum, more) in sums.iter_mut().zip(row) {
        *sum = sum.wrapping_add(*more);
    }
}

/// What leading to `to` gains over leading to `current`, in a row of counters.
pub fn gain(row: &[u32], current: u32, to: u32) -> f64 {
    f64::from(
        row[to as usize]
            .wrapping_sub(row[current as usize])
            .cast_signed(),
    )
}
