//! What k-TSSI has seen: a table of transitions with counts. A new transition finds its target by a
//! rolling hash of the window.

use std::fmt::Display;

use gi_core::{Budget, Dfa, LimitError, Pfa, Sample, StateId, Stop, Symbol, Transition};
use hashbrown::HashMap;

use super::windows::WindowIndex;
use crate::LearnError;
use crate::positive::counted::CountedAutomaton;
use crate::vocabulary::{Vocabulary, check_capacity};

/// The most transitions that are kept in a dense table; the others are hashed.
const DENSE_CELLS: usize = 1 << 21;
/// The least width of that table, which leaves room for symbols that arrive later.
const MIN_ROW_CELLS: usize = 4;
const SYMBOLS_BETWEEN_CHECKS: usize = 1 << 14;

const STATES_BETWEEN_CHECKS: usize = 1 << 18;
/// What a state takes when it becomes part of an automaton, besides what it takes here.
const BYTES_PER_STATE: usize = 128;

/// A run of symbols, and how often it was seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Segment<'a> {
    /// The names of its symbols.
    pub symbols: Vec<&'a str>,
    /// The number of its occurrences.
    pub count: u64,
}

/// A transition that has not been taken has a count of 0.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    to: StateId,
    count: u64,
}

/// The incremental form of [`KTestable`](super::KTestable): the segments of the strings so far,
/// with their counts. The alphabet grows as strings arrive.
///
/// A string is accepted if it is one of the [`short_strings`](Self::short_strings), or else if it
/// starts with an [initial segment](Self::initial_segments), ends with a
/// [final one](Self::final_segments), and has only known [`factors`](Self::factors).
///
/// ```
/// let mut seen = gi_algos::Factors::new(2)?;
/// seen.push(["open", "read", "close"])?;
/// assert!(!seen.accepts(["open", "read", "read", "close"]));
/// seen.push(["open", "read", "read", "read", "close"])?;
/// assert!(seen.accepts(["open", "read", "read", "close"]));
/// assert_eq!(seen.final_segments()[0].symbols, ["close"]);
/// assert_eq!(seen.to_pfa().probability(["open", "read", "close"]), 0.5);
/// # Ok::<(), gi_algos::LearnError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Factors {
    vocabulary: Vocabulary,
    windows: WindowIndex,
    /// How many strings ended in each state.
    stops: Vec<u64>,
    /// Rows of `1 << row_shift` cells for the first states, fixed by the first symbols to arrive.
    dense: Vec<Cell>,
    row_shift: u32,
    sparse: HashMap<(StateId, Symbol), Cell>,
    /// The number of states at which it next looks whether its automaton would fit in memory.
    next_check: usize,
}

impl Factors {
    /// Nothing seen yet. Fails if `k` is 0.
    pub fn new(k: usize) -> Result<Self, LearnError> {
        LearnError::require(k > 0, "k must be at least 1 for k-testable languages")?;
        Ok(Self {
            vocabulary: Vocabulary::default(),
            windows: WindowIndex::new(k - 1),
            stops: vec![0],
            dense: Vec::new(),
            row_shift: 0,
            sparse: HashMap::new(),
            next_check: STATES_BETWEEN_CHECKS,
        })
    }

    /// The length of a factor.
    pub fn k(&self) -> usize {
        self.windows.width() + 1
    }

    /// Adds a string, in time linear in its length. Fails past 2³⁰ stored symbols.
    pub fn push(&mut self, word: impl IntoIterator<Item: Display>) -> Result<(), LearnError> {
        let word = self.vocabulary.intern(word);
        self.add(&word, 1)
    }

    /// Adds the positive rows of `sample` with their counts, until the budget runs out. A step is
    /// one symbol.
    pub fn extend(&mut self, sample: &Sample, budget: &Budget) -> Result<Stop, LearnError> {
        let meter = budget.start();
        let symbols = self.vocabulary.intern(sample.alphabet().names());
        let needs_translation = !symbols.iter().copied().eq(sample.alphabet().symbols());
        let mut translated = Vec::new();
        let mut unpaid = 0;
        let mut outcome = meter.check();
        for row in sample.rows().filter(|row| row.label == Some(&true)) {
            unpaid += row.word.len();
            if unpaid >= SYMBOLS_BETWEEN_CHECKS || budget.step_limit().is_some() {
                outcome = meter.spend(std::mem::take(&mut unpaid) as u64);
            }
            if outcome.is_err() {
                break;
            }
            let word = if needs_translation {
                translated.clear();
                translated.extend(row.word.iter().map(|symbol| symbols[symbol.index()]));
                &translated
            } else {
                row.word
            };
            self.add(word, row.count.into())?;
        }
        Ok(Stop::of(outcome))
    }

    #[inline]
    fn dense_index(&self, state: StateId, symbol: Symbol) -> Option<usize> {
        let index = state.index() << self.row_shift | symbol.index();
        (symbol.index() >> self.row_shift == 0 && index < self.dense.len()).then_some(index)
    }

    fn cell(&self, state: StateId, symbol: Symbol) -> Option<Cell> {
        let dense = self
            .dense_index(state, symbol)
            .map(|index| &self.dense[index]);
        dense
            .or_else(|| self.sparse.get(&(state, symbol)))
            .copied()
            .filter(|cell| cell.count > 0)
    }

    /// The state after `symbol`. Symbols are numbered as they arrived, so as in the first sample.
    pub(crate) fn next_window(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        self.cell(state, symbol).map(|cell| cell.to)
    }

    fn add(&mut self, word: &[Symbol], count: u64) -> Result<(), LearnError> {
        check_capacity(self.windows.stored_symbols() + word.len(), 1)?;
        if self.windows.len() >= self.next_check {
            self.next_check = self.windows.len() + STATES_BETWEEN_CHECKS;
            let bytes = self.next_check.saturating_mul(BYTES_PER_STATE);
            LimitError::check_memory("the k-testable automaton", bytes)?;
        }
        if self.dense.is_empty() {
            self.row_shift = self
                .vocabulary
                .len()
                .clamp(MIN_ROW_CELLS, DENSE_CELLS)
                .next_power_of_two()
                .trailing_zeros();
            self.dense.resize(1 << self.row_shift, Cell::default());
        }
        self.windows.start_word();
        let mut state = StateId::new(0);
        for (at, &symbol) in word.iter().enumerate() {
            let cell = match self.dense_index(state, symbol) {
                Some(index) => &mut self.dense[index],
                None => self.sparse.entry((state, symbol)).or_default(),
            };
            if cell.count > 0 {
                cell.count += count;
                state = cell.to;
            } else {
                state = self.windows.advance(state, &word[..=at]);
                *cell = Cell { to: state, count };
                self.stops.resize(self.windows.len(), 0);
                self.dense.resize(
                    (self.windows.len() << self.row_shift).min(DENSE_CELLS),
                    Cell::default(),
                );
            }
        }
        self.stops[state.index()] += count;
        Ok(())
    }

    fn transitions(&self) -> impl Iterator<Item = (Transition, u64)> {
        let place = |index: usize| {
            (
                StateId::from_index(index >> self.row_shift),
                Symbol::from_index(index % (1 << self.row_shift)),
            )
        };
        let dense = self
            .dense
            .iter()
            .enumerate()
            .map(move |(index, cell)| (place(index), cell));
        let cells = dense.chain(self.sparse.iter().map(|(&place, cell)| (place, cell)));
        cells
            .filter(|(_, cell)| cell.count > 0)
            .map(|((from, symbol), cell)| (Transition::new(from, symbol, cell.to), cell.count))
    }

    fn to_counted(&self) -> CountedAutomaton {
        CountedAutomaton::new(
            &self.vocabulary,
            self.stops.clone(),
            self.transitions().collect(),
        )
    }

    /// The automaton, numbered breadth-first.
    pub fn to_dfa(&self) -> Dfa {
        self.to_counted().into_dfa()
    }

    /// The n-gram model for n = k: the automaton weighted by its counts, which is the
    /// maximum-likelihood estimate. Add [`Pfa::with_smoothing`] for strings that it rejects.
    pub fn to_pfa(&self) -> Pfa {
        self.to_counted().into_pfa()
    }

    /// Whether the language so far has this string.
    pub fn accepts(&self, word: impl IntoIterator<Item: Display>) -> bool {
        let step = |state, symbol: Option<Symbol>| self.next_window(state, symbol?);
        let end = self
            .vocabulary
            .look_up(word)
            .into_iter()
            .try_fold(StateId::new(0), step);
        end.is_some_and(|state| self.stops[state.index()] > 0)
    }

    /// How often `next` followed the last k − 1 symbols of `history`, as a share; `None` for `next`
    /// is the end of the string. A shorter history is the start of a string. The result is `None`
    /// if those symbols were never seen together. Takes time linear in the alphabet.
    pub fn ngram_probability(
        &self,
        history: impl IntoIterator<Item: Display>,
        next: Option<&str>,
    ) -> Option<f64> {
        let history = self.vocabulary.look_up(history);
        let window = &history[history.len().saturating_sub(self.windows.width())..];
        let state = self
            .windows
            .find(&window.iter().copied().collect::<Option<Vec<_>>>()?)?;
        let count = |symbol: Option<Symbol>| {
            symbol
                .and_then(|symbol| self.cell(state, symbol))
                .map_or(0, |cell| cell.count)
        };
        let stops = self.stops[state.index()];
        let total = stops
            + Symbol::range(self.vocabulary.len())
                .map(Some)
                .map(count)
                .sum::<u64>();
        let seen = self.vocabulary.look_up(next).pop().map_or(stops, count);
        (total > 0).then(|| seen as f64 / total as f64)
    }

    fn is_full(&self, state: StateId) -> bool {
        self.windows.contents(state).len() == self.windows.width()
    }

    /// Each segment is the window of a state, and perhaps one more symbol.
    fn segments(
        &self,
        parts: impl Iterator<Item = (StateId, Option<Symbol>, u64)>,
    ) -> Vec<Segment<'_>> {
        let segment = |(state, last, count): (StateId, Option<Symbol>, u64)| {
            let symbols = self.windows.contents(state).iter().copied().chain(last);
            Segment {
                symbols: symbols.map(|symbol| self.vocabulary.name(symbol)).collect(),
                count,
            }
        };
        let mut segments: Vec<Segment<'_>> = parts.filter(|part| part.2 > 0).map(segment).collect();
        segments.sort_unstable();
        segments
    }

    fn ends(&self, is_full: bool) -> Vec<Segment<'_>> {
        let states =
            StateId::range(self.stops.len()).filter(|&state| self.is_full(state) == is_full);
        self.segments(states.map(|state| (state, None, self.stops[state.index()])))
    }

    /// The strings of fewer than k − 1 symbols, sorted.
    pub fn short_strings(&self) -> Vec<Segment<'_>> {
        self.ends(false)
    }

    /// The first k − 1 symbols of the other strings, sorted.
    pub fn initial_segments(&self) -> Vec<Segment<'_>> {
        if self.k() == 1 {
            return self.final_segments();
        }
        let filling = self
            .transitions()
            .filter(|(edge, _)| !self.is_full(edge.from) && self.is_full(edge.to));
        self.segments(filling.map(|(edge, count)| (edge.to, None, count)))
    }

    /// The last k − 1 symbols of the other strings, sorted.
    pub fn final_segments(&self) -> Vec<Segment<'_>> {
        self.ends(true)
    }

    /// The runs of k symbols that occur, sorted. The report's forbidden segments are all the others.
    pub fn factors(&self) -> Vec<Segment<'_>> {
        let sliding = self
            .transitions()
            .filter(|(edge, _)| self.is_full(edge.from));
        self.segments(sliding.map(|(edge, count)| (edge.from, Some(edge.symbol), count)))
    }
}
