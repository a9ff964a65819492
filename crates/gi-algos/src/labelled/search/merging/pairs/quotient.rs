//! A set of merges, as the part of the automaton that they determine.

use gi_core::{StateId, Symbol};

use crate::labelled::search::merging::space::{Decision, Slot};

/// The first states of a quotient of the prefix tree. Where it has no transition, the tree goes on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quotient {
    symbols: usize,
    /// By state, and then by symbol.
    targets: Vec<Option<u16>>,
}

impl Quotient {
    /// The root alone.
    pub fn new(symbols: usize) -> Self {
        Self {
            symbols,
            targets: vec![None; symbols],
        }
    }

    pub fn state_count(&self) -> usize {
        self.targets.len() / self.symbols
    }

    pub fn transition_count(&self) -> usize {
        self.targets.iter().flatten().count()
    }

    /// The transitions that a tree of these states would not have.
    pub fn merge_count(&self) -> usize {
        self.transition_count() + 1 - self.state_count()
    }

    /// Where each symbol leads from `state`.
    #[inline]
    pub fn row(&self, state: usize) -> &[Option<u16>] {
        &self.targets[state * self.symbols..][..self.symbols]
    }

    /// The target of a transition, which is a new state if there was none.
    pub fn extend(&mut self, from: usize, symbol: usize) -> usize {
        let fresh = self.state_count();
        let target = *self.targets[from * self.symbols + symbol].get_or_insert(fresh as u16);
        if usize::from(target) == fresh {
            self.targets.resize((fresh + 1) * self.symbols, None);
        }
        target.into()
    }

    /// The quotient in which two states are one, and so are their successors. It has just the states
    /// that lead to a merge, in breadth-first order, so the order of the merges leaves no trace.
    pub fn merged(&self, pair: [u16; 2]) -> Self {
        let mut folded = self.clone();
        let mut leaders: Vec<u16> = (0..self.state_count() as u16).collect();
        let find = |leaders: &[u16], mut state: u16| {
            while leaders[usize::from(state)] != state {
                state = leaders[usize::from(state)];
            }
            state
        };
        let mut pending = vec![pair];
        while let Some(pair) = pending.pop() {
            let [a, b] = pair.map(|state| find(&leaders, state));
            if a == b {
                continue;
            }
            let kept = usize::from(a.min(b));
            let absorbed = usize::from(a.max(b));
            leaders[absorbed] = a.min(b);
            for symbol in 0..self.symbols {
                let theirs = folded.targets[absorbed * self.symbols + symbol].take();
                let ours = &mut folded.targets[kept * self.symbols + symbol];
                pending.extend(ours.zip(theirs).map(<[u16; 2]>::from));
                *ours = ours.or(theirs);
            }
        }
        for target in folded.targets.iter_mut().flatten() {
            *target = find(&leaders, *target);
        }
        folded.restricted_to(&folded.leading_to_merges())
    }

    /// For each state, whether there is a path from it to a state with two ways in.
    fn leading_to_merges(&self) -> Vec<bool> {
        let mut sources = vec![None; self.state_count()];
        sources[0] = Some(0);
        let mut joined = Vec::new();
        for (slot, target) in self.targets.iter().enumerate() {
            let Some(target) = target.map(usize::from) else {
                continue;
            };
            let from = slot / self.symbols;
            match sources[target] {
                None => sources[target] = Some(from),
                Some(_) => joined.extend([from, target]),
            }
        }
        let mut is_needed = vec![false; self.state_count()];
        for mut state in joined {
            while !std::mem::replace(&mut is_needed[state], true) {
                state = sources[state].unwrap_or(0);
            }
        }
        is_needed
    }

    fn restricted_to(&self, is_needed: &[bool]) -> Self {
        let mut numbers = vec![None; self.state_count()];
        numbers[0] = Some(0);
        let mut order = vec![0];
        let mut targets = Vec::new();
        while let Some(&state) = order.get(targets.len() / self.symbols) {
            for target in self.row(state) {
                let target = target.map(usize::from).filter(|&target| is_needed[target]);
                targets.push(target.map(|target| {
                    *numbers[target].get_or_insert_with(|| {
                        order.push(target);
                        (order.len() - 1) as u16
                    })
                }));
            }
        }
        Self {
            symbols: self.symbols,
            targets,
        }
    }

    /// Its transitions as the decisions of a beam. The states must be in breadth-first order.
    pub fn decisions(&self) -> Vec<Decision> {
        let decide = |(index, target): (usize, &Option<u16>)| {
            Some(Decision {
                slot: Slot {
                    from: StateId::from_index(index / self.symbols),
                    symbol: Symbol::from_index(index % self.symbols),
                },
                to: StateId::new((*target)?.into()),
            })
        };
        self.targets.iter().enumerate().filter_map(decide).collect()
    }
}
