//! The table itself: building it, running it, and turning it into a model.

use std::hash::Hash;

use gi_core::{Alphabet, Dfa, MooreMachine, StateId, Symbol, Transition};
use hashbrown::HashMap;

use crate::labelled::examples::Class;

/// The most transitions in a table.
pub const MAX_ENTRIES: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub symbols: usize,
    /// Entry 0 is the initial state, and entry `1 + state × symbols + symbol` a transition's target.
    pub entries: Vec<u32>,
    pub verdicts: Vec<Class>,
}

impl Table {
    /// The table in which every other transition leads to a new, last state. Its verdicts are
    /// still to be chosen.
    pub fn of_transitions(
        symbols: usize,
        initial: StateId,
        transitions: impl Iterator<Item = Transition> + Clone,
    ) -> Self {
        let sink = transitions
            .clone()
            .map(|step| step.to.number())
            .fold(initial.number(), u32::max)
            + 1;
        let states = sink as usize + 1;
        let mut table = Self {
            symbols,
            entries: vec![sink; 1 + states * symbols],
            verdicts: vec![Class::default(); states],
        };
        table.entries[0] = initial.number();
        for Transition { from, symbol, to } in transitions {
            let entry = table.entry(from.number(), symbol.index());
            table.entries[entry] = to.number();
        }
        table
    }

    /// The transitions of `dfa`, completed likewise.
    pub fn of_dfa(dfa: &Dfa) -> Self {
        Self::of_transitions(dfa.alphabet().len(), dfa.initial_state(), dfa.transitions())
    }

    /// The table of what can be reached from `initial`, unless that is more than `max_states`.
    pub fn explore<S: Copy + Hash + Eq>(
        symbols: usize,
        max_states: usize,
        initial: S,
        step: impl Fn(S, usize) -> S,
        verdict: impl Fn(S) -> Class,
    ) -> Option<Self> {
        let mut states = vec![initial];
        let mut numbers: HashMap<S, u32> = HashMap::from([(initial, 0)]);
        let mut table = Self {
            symbols,
            entries: vec![0],
            verdicts: Vec::new(),
        };
        while let Some(&state) = states.get(table.verdicts.len()) {
            table.verdicts.push(verdict(state));
            for symbol in 0..symbols {
                let target = step(state, symbol);
                table
                    .entries
                    .push(*numbers.entry(target).or_insert_with(|| {
                        states.push(target);
                        states.len() as u32 - 1
                    }));
            }
            if states.len() > max_states {
                return None;
            }
        }
        Some(table)
    }

    /// The table with one state.
    pub fn constant(symbols: usize, verdict: Class) -> Self {
        Self {
            symbols,
            entries: vec![0; 1 + symbols],
            verdicts: vec![verdict],
        }
    }

    pub fn state_count(&self) -> usize {
        self.verdicts.len()
    }

    pub fn initial(&self) -> u32 {
        self.entries[0]
    }

    #[inline]
    pub fn entry(&self, state: u32, symbol: usize) -> usize {
        1 + state as usize * self.symbols + symbol
    }

    #[inline]
    pub fn target(&self, state: u32, symbol: usize) -> u32 {
        self.entries[self.entry(state, symbol)]
    }

    pub fn row(&self, state: u32) -> &[u32] {
        &self.entries[self.entry(state, 0)..][..self.symbols]
    }

    #[inline]
    pub fn end(&self, word: &[Symbol]) -> u32 {
        word.iter().fold(self.initial(), |state, symbol| {
            self.target(state, symbol.index())
        })
    }

    pub fn verdict(&self, word: &[Symbol]) -> Class {
        self.verdicts[self.end(word) as usize]
    }

    /// The states that are `kept`. Transitions into the others stay where they are.
    pub fn retain(&self, kept: &[bool]) -> Self {
        let mut fresh = 0..;
        let names: Vec<Option<u32>> = kept
            .iter()
            .map(|&kept| kept.then(|| fresh.next()).flatten())
            .collect();
        let initial = names[self.initial() as usize].unwrap_or(0);
        let mut table = Self {
            symbols: self.symbols,
            entries: vec![initial],
            verdicts: Vec::new(),
        };
        for (state, name) in (0..)
            .zip(&names)
            .filter_map(|(state, &name)| Some((state, name?)))
        {
            table.entries.extend(
                self.row(state)
                    .iter()
                    .map(|&to| names[to as usize].unwrap_or(name)),
            );
            table.verdicts.push(self.verdicts[state as usize]);
        }
        table
    }

    /// Which states can be reached.
    pub fn reachable(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.state_count()];
        let mut waiting = vec![self.initial()];
        is_reached[self.initial() as usize] = true;
        while let Some(state) = waiting.pop() {
            for &to in self.row(state) {
                if !std::mem::replace(&mut is_reached[to as usize], true) {
                    waiting.push(to);
                }
            }
        }
        is_reached
    }

    /// The table in which each of the `sides` takes over the strings that have its class in this
    /// one, unless that has more than `max_states`.
    pub fn branch(&self, sides: [Option<(Class, &Self)>; 2], max_states: usize) -> Option<Self> {
        let [first, second] = sides.map(|side| side.map_or(self, |side| side.1));
        let tables = [self, first, second];
        let step = |states: [u32; 3], symbol| {
            std::array::from_fn(|part| tables[part].target(states[part], symbol))
        };
        let verdict = |states: [u32; 3]| {
            let own = self.verdicts[states[0] as usize];
            let part = sides
                .iter()
                .position(|side| side.is_some_and(|side| side.0 == own))
                .map_or(0, |side| side + 1);
            tables[part].verdicts[states[part] as usize]
        };
        Self::explore(
            self.symbols,
            max_states,
            tables.map(Self::initial),
            step,
            verdict,
        )
    }

    /// The same table over other symbols, each of which acts as the given one of its own.
    pub fn with_columns(&self, columns: &[usize]) -> Self {
        let states = 0..self.state_count() as u32;
        let rows = states.flat_map(|state| {
            columns
                .iter()
                .map(move |&column| self.target(state, column))
        });
        let entries = std::iter::once(self.initial()).chain(rows).collect();
        Self {
            symbols: columns.len(),
            entries,
            verdicts: self.verdicts.clone(),
        }
    }

    /// The smallest table with the same verdicts.
    pub fn minimize(&self) -> Self {
        let dfa = self.unreduced_dfa(&Alphabet::new(0..self.symbols));
        let blocks = dfa.indistinguishable_states(|state| self.verdicts[state.index()]);
        let mut firsts = HashMap::new();
        let first_alike: Vec<u32> = dfa
            .states()
            .map(|state| {
                *firsts
                    .entry(blocks.block_of(state))
                    .or_insert(state.number())
            })
            .collect();
        let entries = self
            .entries
            .iter()
            .map(|&to| first_alike[to as usize])
            .collect();
        let merged = Self {
            symbols: self.symbols,
            entries,
            verdicts: self.verdicts.clone(),
        };
        merged.retain(&merged.reachable())
    }

    fn transitions(&self) -> impl Iterator<Item = Transition> {
        StateId::range(self.state_count()).flat_map(|from| {
            let targets = Symbol::range(self.symbols).zip(self.row(from.number()));
            targets.map(move |(symbol, &to)| Transition::new(from, symbol, StateId::new(to)))
        })
    }

    fn unreduced_dfa(&self, alphabet: &Alphabet) -> Dfa {
        let states = StateId::range(self.state_count());
        let accepting = states.filter(|state| self.verdicts[state.index()] == Class::POSITIVE);
        Dfa::new(
            alphabet.clone(),
            self.state_count(),
            StateId::new(self.initial()),
            accepting,
            self.transitions(),
        )
        .expect("a table has one target for each state and symbol")
    }

    /// The minimal DFA of the strings whose verdict is positive.
    pub fn to_dfa(&self, alphabet: &Alphabet) -> Dfa {
        self.unreduced_dfa(alphabet).minimize()
    }

    /// The minimal machine whose outputs are the verdicts, by these names.
    pub fn to_moore(&self, alphabet: &Alphabet, classes: &Alphabet) -> MooreMachine {
        let outputs = self
            .verdicts
            .iter()
            .map(|verdict| classes.symbols().nth(verdict.index()));
        MooreMachine::new(
            alphabet.clone(),
            classes.clone(),
            outputs,
            StateId::new(self.initial()),
            self.transitions(),
        )
        .expect("a table has one target for each state and symbol")
        .minimize()
    }
}
