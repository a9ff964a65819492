//! Building a characteristic sample.

use gi_core::{Budget, Dfa, LimitError, Meter, Sample, StateId, Stop, Symbol};
use hashbrown::{HashMap, HashSet};

use super::Kernel;
use crate::LatticeError;

/// The most short prefixes times words of the kernel.
const MAX_PAIRS: usize = 1 << 25;
const MAX_SYMBOLS: usize = 1 << 26;
const UNKNOWN: u32 = u32::MAX;
const EMPTY: u32 = 0;

/// A shortest suffix that tells each two states apart. The last state is the dead one.
struct Separators {
    side: usize,
    /// For each pair, an index into `suffixes`.
    table: Vec<u32>,
    /// Each suffix is its first symbol and the index of the rest, and is stored once.
    suffixes: Vec<(Symbol, u32)>,
}

impl Separators {
    /// Works back, breadth-first, from the pairs that the empty suffix separates.
    fn new(dfa: &Dfa, meter: &Meter) -> Result<Self, Stop> {
        let reversed = dfa.reverse();
        let side = dfa.state_count() + 1;
        let dead = StateId::from_index(side - 1);
        let mut found = Self {
            side,
            table: vec![UNKNOWN; side * side],
            suffixes: vec![Default::default()],
        };
        let mut queue = Vec::new();
        for p in dfa.accepting_states() {
            let rejecting = StateId::range(side).filter(|&q| !dfa.is_accepting(q));
            rejecting.for_each(|q| found.set(p, q, || EMPTY, &mut queue));
        }
        let mut numbers = HashMap::new();
        let mut suffixes = std::mem::take(&mut found.suffixes);
        let mut done = 0;
        while let Some(&(p, q)) = queue.get(done) {
            meter.spend(1)?;
            done += 1;
            let rest = found.get(p, q);
            // The first of a pair accepts the suffix, so only the second can be dead.
            for &(symbol, from) in reversed.edges(p) {
                let mut number = || {
                    *numbers.entry((symbol, rest)).or_insert_with(|| {
                        suffixes.push((symbol, rest));
                        suffixes.len() as u32 - 1
                    })
                };
                if q == dead {
                    for other in
                        StateId::range(side).filter(|&state| dfa.target(state, symbol).is_none())
                    {
                        found.set(from, other, &mut number, &mut queue);
                    }
                }
                for other in reversed.targets(q, symbol) {
                    found.set(from, other, &mut number, &mut queue);
                }
            }
        }
        Ok(Self { suffixes, ..found })
    }

    fn get(&self, p: StateId, q: StateId) -> u32 {
        self.table[p.index() * self.side + q.index()]
    }

    fn set(
        &mut self,
        p: StateId,
        q: StateId,
        suffix: impl FnOnce() -> u32,
        queue: &mut Vec<(StateId, StateId)>,
    ) {
        if self.get(p, q) == UNKNOWN {
            let suffix = suffix();
            self.table[p.index() * self.side + q.index()] = suffix;
            self.table[q.index() * self.side + p.index()] = suffix;
            queue.push((p, q));
        }
    }

    fn spell(&self, mut suffix: u32) -> impl Iterator<Item = Symbol> {
        std::iter::from_fn(move || {
            let (symbol, rest) = self.suffixes[suffix as usize];
            (std::mem::replace(&mut suffix, rest) != EMPTY).then_some(symbol)
        })
    }
}

impl Kernel {
    /// A characteristic sample (definition 3.4): RPNI learns this language from it, and from any
    /// correctly labelled sample that includes it. Rows are distinct and in standard order. For the
    /// empty language it is the empty string as a negative.
    ///
    /// It uses shortest suffixes, and has at most about n × m rows for n states and m transitions.
    /// A step of the budget is a pair of states or a row. It fails if n × m passes 2²⁵, or the
    /// sample 2²⁶ symbols.
    pub fn characteristic_sample(&self, budget: &Budget) -> Result<Sample, LatticeError> {
        let meter = budget.start();
        let name = "the characteristic sample";
        let pairs = self.short.len().saturating_mul(self.elements.len());
        LimitError::check(name, pairs, MAX_PAIRS, "pairs of a state and a transition")?;
        let separators = Separators::new(&self.dfa, &meter)?;
        // Telling a state from the dead one completes its words to positive strings, and telling it
        // from each other state gives both rows of every pair, since short prefixes are elements.
        let suffixes_of = |state: StateId| {
            let others = StateId::range(separators.side).filter(|&other| other != state);
            let mut suffixes: Vec<u32> = others.map(|other| separators.get(state, other)).collect();
            suffixes.sort_unstable();
            suffixes.dedup();
            suffixes
        };
        let suffixes: Vec<Vec<u32>> = StateId::range(self.short.len()).map(suffixes_of).collect();
        let mut words = HashSet::new();
        let mut size = 0;
        if self.elements.is_empty() {
            words.insert(Vec::new());
        }
        for (prefix, element) in self.words().zip(&self.elements) {
            for &suffix in &suffixes[element.state.index()] {
                meter.spend(1)?;
                let word: Vec<Symbol> = prefix
                    .iter()
                    .copied()
                    .chain(separators.spell(suffix))
                    .collect();
                let length = word.len();
                if words.insert(word) {
                    size += length;
                }
                LimitError::check(name, size, MAX_SYMBOLS, "symbols")?;
            }
        }
        let mut words = Vec::from_iter(words);
        words.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut sample = Sample::new(self.dfa.alphabet().clone());
        words
            .iter()
            .try_for_each(|word| sample.push(word, self.dfa.accepts_symbols(word)))?;
        Ok(sample)
    }
}
