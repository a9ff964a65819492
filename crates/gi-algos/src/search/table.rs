//! A complete transition table, whose labels follow from the sample.

use std::collections::BinaryHeap;

use gi_core::{Dfa, StateId, Symbol, Transition};

use super::space::{Decision, Slot, Space};
use super::training::Training;

/// The automaton of some decisions. A state accepts if more positive words end there than negative.
pub fn dfa_of(decisions: &[Decision], training: &Training<'_>) -> Option<Dfa> {
    let states = decisions.iter().map(|decision| decision.to.index()).max().unwrap_or(0) + 1;
    let transitions = decisions.iter().copied().map(Decision::transition);
    let build = |accepting: Vec<StateId>| {
        Dfa::new(training.sample.alphabet().clone(), states, StateId::new(0), accepting, transitions.clone())
            .ok()
    };
    let (ends, mut votes) = (build(Vec::new())?.end_states(training.sample), vec![0i64; states]);
    for (end, label) in training.words.iter().filter_map(|word| ends[word.row].zip(word.label)) {
        votes[end.index()] += if label { 1 } else { -1 };
    }
    Some(build(StateId::range(states).filter(|state| votes[state.index()] > 0).collect())?.minimize())
}

#[derive(Clone, Debug)]
pub struct Table {
    pub symbols: usize,
    /// Entry 0 is the initial state, and entry `1 + state × symbols + symbol` a transition's target.
    pub entries: Vec<u32>,
}

impl Table {
    /// The table in which every other transition leads to a new, last state.
    pub fn new(
        symbols: usize,
        initial: StateId,
        transitions: impl Iterator<Item = Transition> + Clone,
    ) -> Self {
        let sink = transitions.clone().map(|step| step.to.number()).fold(initial.number(), u32::max) + 1;
        let mut table = Self { symbols, entries: vec![sink; 1 + (sink as usize + 1) * symbols] };
        table.entries[0] = initial.number();
        for Transition { from, symbol, to } in transitions {
            let entry = table.entry(from.number(), symbol);
            table.entries[entry] = to.number();
        }
        table
    }

    pub fn of_decisions(symbols: usize, decisions: &[Decision]) -> Self {
        let transitions = decisions.iter().copied().map(Decision::transition);
        Self::new(symbols, StateId::new(0), transitions)
    }

    pub fn state_count(&self) -> usize {
        self.entries.len().saturating_sub(1) / self.symbols.max(1)
    }

    #[inline]
    pub fn entry(&self, state: u32, symbol: Symbol) -> usize {
        1 + state as usize * self.symbols + symbol.index()
    }

    /// Makes `states` the state of each node of the prefix tree.
    pub fn run(&self, training: &Training<'_>, states: &mut Vec<u32>) {
        states.resize(training.tree.node_count(), 0);
        states[0] = self.entries[0];
        training.tree.transitions().for_each(|step| {
            states[step.to.index()] = self.entries[self.entry(states[step.from.index()], step.symbol)];
        });
    }

    /// Drops the states that are not `used`. Transitions into them lead to the first state.
    pub fn retain(&mut self, used: &[bool]) {
        let mut fresh = 0..;
        let names: Vec<u32> =
            used.iter().map(|&used| used.then(|| fresh.next()).flatten().unwrap_or(0)).collect();
        let rows =
            self.entries[1..].chunks_exact(self.symbols).zip(used).filter(|row| *row.1).flat_map(|row| row.0);
        self.entries = self.entries[..1].iter().chain(rows).map(|&target| names[target as usize]).collect();
    }

    /// Applies to `space` as many of the transitions as it takes, those that most words use first,
    /// leaving out the lightest `released` share. Returns the decisions.
    pub fn replay(&self, training: &Training<'_>, released: f64, space: &mut impl Space) -> Vec<Decision> {
        let (mut states, mut weights) = (Vec::new(), vec![0u64; self.entries.len()]);
        self.run(training, &mut states);
        let below = training.labelled_below();
        for step in training.tree.transitions() {
            weights[self.entry(states[step.from.index()], step.symbol)] += u64::from(below[step.to.index()]);
        }
        let mut sorted: Vec<u64> = weights.iter().copied().filter(|&weight| weight > 0).collect();
        sorted.sort_unstable();
        let lightest = sorted.get((released * sorted.len() as f64) as usize).copied().unwrap_or(u64::MAX);
        let slots_of = |state: u32, from: StateId| {
            let weigh = move |symbol| (self.entry(state, symbol), Slot { from, symbol });
            Symbol::range(self.symbols)
                .map(weigh)
                .map(|(entry, slot)| (weights[entry], entry, slot))
                .filter(|slot| slot.0 >= lightest)
        };

        let mut ages = vec![None; self.state_count()];
        ages[self.entries[0] as usize] = Some(StateId::new(0));
        let mut waiting: BinaryHeap<_> = slots_of(self.entries[0], StateId::new(0)).collect();
        let mut decisions = Vec::new();
        // A slot may be empty until other merges have brought words to it, so it is tried again.
        for _ in 0..3 {
            let mut refused = Vec::new();
            while let Some(next @ (_, entry, slot)) = waiting.pop() {
                let (target, fresh) = (self.entries[entry], StateId::from_index(space.red_count()));
                let decision = Decision { slot, to: ages[target as usize].unwrap_or(fresh) };
                if space.apply(decision).is_none() {
                    refused.push(next);
                    continue;
                }
                decisions.push(decision);
                if ages[target as usize].replace(decision.to).is_none() {
                    waiting.extend(slots_of(target, fresh));
                }
            }
            waiting.extend(refused);
        }
        decisions
    }
}
