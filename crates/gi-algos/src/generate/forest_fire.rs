//! Random deterministic graphs by the forest-fire model, as StaMinA's targets are.

use gi_core::{Alphabet, Dfa, StateId, Symbol, Transition};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// The chances that the fire spreads to one more successor, or predecessor, of a state.
const FORWARD_BURN: f64 = 0.31;
const BACKWARD_BURN: f64 = 0.12;
/// The chance of one more self-loop on a state, or of one more transition beside a new one.
const EXTRA_TRANSITION: f64 = 0.2;

pub struct ForestFire {
    symbols: usize,
    transitions: Vec<Transition>,
    accepting: Vec<bool>,
}

impl ForestFire {
    /// One accepting state.
    pub fn new(symbols: usize) -> Self {
        Self {
            symbols,
            transitions: Vec::new(),
            accepting: vec![true],
        }
    }

    pub fn state_count(&self) -> usize {
        self.accepting.len()
    }

    pub fn to_dfa(&self, alphabet: &Alphabet) -> Dfa {
        let accepting =
            StateId::range(self.state_count()).filter(|state| self.accepting[state.index()]);
        Dfa::new(
            alphabet.clone(),
            self.state_count(),
            StateId::new(0),
            accepting,
            self.transitions.clone(),
        )
        .expect("a state uses each symbol at most once")
    }

    /// Adds a transition on a symbol that `from` has not used, if there is one.
    fn link(&mut self, from: StateId, to: StateId, rng: &mut impl Rng) -> bool {
        let used: Vec<Symbol> = self
            .transitions
            .iter()
            .filter(|old| old.from == from)
            .map(|old| old.symbol)
            .collect();
        let free: Vec<Symbol> = Symbol::range(self.symbols)
            .filter(|symbol| !used.contains(symbol))
            .collect();
        let Some(&symbol) = free.choose(rng) else {
            return false;
        };
        self.transitions.push(Transition { from, symbol, to });
        true
    }

    /// Adds a state below a random one, or, if that has no symbol left, in the middle of one of its
    /// transitions. A fire then starts at a random state, and the new one links to all that burn.
    pub fn grow(&mut self, rng: &mut impl Rng) {
        let new = StateId::from_index(self.accepting.len());
        let parent = StateId::from_index(rng.random_range(0..new.index()));
        let first_burnt = StateId::from_index(rng.random_range(0..new.index()));
        if !self.link(parent, new, rng) {
            let symbol = Symbol::from_index(rng.random_range(0..self.symbols));
            let split = self
                .transitions
                .iter_mut()
                .find(|old| (old.from, old.symbol) == (parent, symbol));
            if let Some(target) = split.map(|old| std::mem::replace(&mut old.to, new)) {
                self.link(new, target, rng);
            }
        }
        while rng.random_bool(EXTRA_TRANSITION) && self.link(parent, new, rng) {}
        self.accepting.push(rng.random());
        let mut burnt = vec![first_burnt];
        let mut done = 0;
        while let Some(&state) = burnt.get(done)
            && self.link(new, state, rng)
        {
            for (chance, is_forward) in [(FORWARD_BURN, true), (BACKWARD_BURN, false)] {
                let ends = self.transitions.iter().map(|old| {
                    if is_forward {
                        (old.from, old.to)
                    } else {
                        (old.to, old.from)
                    }
                });
                let mut near: Vec<StateId> = ends
                    .filter(|end| end.0 == state && end.1 != new)
                    .map(|end| end.1)
                    .collect();
                near.shuffle(rng);
                for next in near.into_iter().take_while(|_| rng.random_bool(chance)) {
                    if !burnt.contains(&next) {
                        burnt.push(next);
                    }
                }
            }
            done += 1;
        }
        while rng.random_bool(EXTRA_TRANSITION) && self.link(new, new, rng) {}
    }
}
