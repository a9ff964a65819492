//! Classifying many words at once.
//!
//! A dense table is filled when the sample is large enough to pay for it, and eight words walk it
//! at once.

use super::{Dfa, Nfa};
use crate::{Sample, StateId, Symbol};

/// Words that advance together. Each step waits for a load, and this many waits overlap.
const LANES: usize = 8;
const MAX_TABLE_ENTRIES: usize = 1 << 26;
/// An NFA is determinised first if that takes at most a state for this many symbols of the sample,
/// and at most [`MAX_DETERMINIZED_STATES`].
const SYMBOLS_PER_STATE: usize = 64;
const MAX_DETERMINIZED_STATES: usize = 1 << 12;

/// A dense table over a sample's alphabet. An entry is the offset of its target's row, and row 0
/// is the dead state.
struct DenseDfa {
    entries: Vec<u32>,
    row_shift: u32,
}

impl DenseDfa {
    /// The table, unless filling it would take longer than it saves.
    fn new<L>(dfa: &Dfa, sample: &Sample<L>) -> Option<Self> {
        let row_size = sample.alphabet().len().next_power_of_two();
        let size = (dfa.state_count() + 1).checked_mul(row_size)?;
        if size
            > sample
                .symbol_count()
                .saturating_mul(2)
                .min(MAX_TABLE_ENTRIES)
        {
            return None;
        }
        let mut table = Self {
            entries: vec![0; size],
            row_shift: row_size.trailing_zeros(),
        };
        let translation = dfa.alphabet().translation_to(sample.alphabet());
        for transition in dfa.transitions() {
            if let Some(symbol) = translation[transition.symbol.index()] {
                let entry = table.row(transition.from) as usize + symbol.index();
                table.entries[entry] = table.row(transition.to);
            }
        }
        Some(table)
    }

    fn row(&self, state: StateId) -> u32 {
        (state.number() + 1) << self.row_shift
    }

    fn state(&self, row: u32) -> Option<StateId> {
        (row >> self.row_shift).checked_sub(1).map(StateId::new)
    }

    #[inline]
    fn step(&self, row: u32, symbol: Symbol) -> u32 {
        self.entries[(row + symbol.number()) as usize]
    }

    fn walk(&self, initial: u32, words: [&[Symbol]; LANES]) -> [u32; LANES] {
        let shared = words.iter().map(|word| word.len()).min().unwrap_or(0);
        let heads = words.map(|word| &word[..shared]);
        let mut rows = [initial; LANES];
        for at in 0..shared {
            for (row, head) in rows.iter_mut().zip(heads) {
                *row = self.step(*row, head[at]);
            }
        }
        for (row, word) in rows.iter_mut().zip(words) {
            *row = word[shared..]
                .iter()
                .fold(*row, |row, &symbol| self.step(row, symbol));
        }
        rows
    }
}

impl Dfa {
    /// For each row of `sample`, labelled or not, whether it is accepted. Symbols match by name;
    /// [`Alphabet::missing_from`](crate::Alphabet::missing_from) lists those that do not.
    pub fn classify<L>(&self, sample: &Sample<L>) -> Vec<bool> {
        self.map_end_states(sample, |state| {
            state.is_some_and(|state| self.is_accepting(state))
        })
    }

    /// For each row of `sample`, the state where it ends, unless a transition is missing.
    pub fn end_states<L>(&self, sample: &Sample<L>) -> Vec<Option<StateId>> {
        self.map_end_states(sample, |state| state)
    }

    /// Whether it accepts every positive row and rejects every negative one.
    pub fn is_consistent_with(&self, sample: &Sample) -> bool {
        agrees(self.classify(sample), sample)
    }

    fn map_end_states<L, T>(
        &self,
        sample: &Sample<L>,
        result: impl Fn(Option<StateId>) -> T,
    ) -> Vec<T> {
        let mut words = sample.rows().map(|row| row.word);
        let Some(table) = DenseDfa::new(self, sample) else {
            let translation = sample.alphabet().translation_to(self.alphabet());
            let step = |state, symbol: &Symbol| self.target(state, translation[symbol.index()]?);
            return words
                .map(|word| result(word.iter().try_fold(self.initial_state(), step)))
                .collect();
        };
        let mut results = Vec::with_capacity(sample.len() + LANES);
        while words.len() > 0 {
            let rows = table.walk(
                table.row(self.initial_state()),
                [(); LANES].map(|()| words.next().unwrap_or(&[])),
            );
            results.extend(rows.map(|row| result(table.state(row))));
        }
        results.truncate(sample.len());
        results
    }
}

impl Nfa {
    /// For each row of `sample`, labelled or not, whether it is accepted. Symbols match by name.
    pub fn classify<L>(&self, sample: &Sample<L>) -> Vec<bool> {
        // A DFA pays for itself only if it is much smaller than the sample.
        let max_states = (sample.symbol_count() / SYMBOLS_PER_STATE).min(MAX_DETERMINIZED_STATES);
        if let Ok(dfa) = self.determinize_within(max_states) {
            return dfa.classify(sample);
        }
        let translated = self.with_alphabet(sample.alphabet());
        sample
            .rows()
            .map(|row| translated.accepts_symbols(row.word))
            .collect()
    }

    /// Whether it accepts every positive row and rejects every negative one.
    pub fn is_consistent_with(&self, sample: &Sample) -> bool {
        agrees(self.classify(sample), sample)
    }
}

fn agrees(verdicts: Vec<bool>, sample: &Sample) -> bool {
    sample
        .rows()
        .zip(verdicts)
        .all(|(row, verdict)| row.label.is_none_or(|&label| label == verdict))
}
