//! An automaton, kept as the state of each prefix of the positive words.
//!
//! It has just the transitions that those words take, so every change leaves them accepted. When a
//! transition is redirected, the prefixes below it follow the new state's transitions until they are
//! back in their old states. Where a transition is missing, they add one that leads back at once.

use gi_core::{Alphabet, Dfa, StateId, Symbol, Transition};

use super::likelihood::{Tally, WalkModel, target_bits};
use crate::labelled::search::merging::training::Training;

/// The target of a transition that is missing.
const NONE: u32 = u32::MAX;
/// The nodes are searched so many at a time, which takes one step.
const SCAN: usize = 32;
const STEPS_PER_NODE: u64 = 8;

/// A prefix of a positive word. The nodes are in depth-first order.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    symbol: u32,
    /// The first node that is not below it.
    end: u32,
    tally: Tally,
}

#[derive(Clone, Copy)]
enum Undo {
    Node { node: u32, entry: u32, state: u32 },
    Target { entry: u32, target: u32 },
}

/// A transition goes by its *entry*: its state times the number of symbols, plus its symbol.
#[derive(Clone)]
pub struct Labelling<'a> {
    model: &'a WalkModel,
    symbols: usize,
    nodes: Vec<Node>,
    /// By node: its state, and the transition that leads to it.
    states: Vec<u32>,
    entries: Vec<u32>,
    /// By entry: its target, and the words that take it.
    targets: Vec<u32>,
    moves: Vec<u32>,
    /// By state. Only the likelihoods of those that are `touched` are out of date.
    tallies: Vec<Tally>,
    likelihoods: Vec<f64>,
    touched: Vec<u32>,
    is_touched: Vec<bool>,
    likelihood: f64,
    state_count: usize,
    transition_count: usize,
    loop_count: usize,
    log: Vec<Undo>,
    pub steps: u64,
}

impl<'a> Labelling<'a> {
    /// `dfa`, with room for `capacity` states, unless it rejects a positive word of `training`.
    pub fn new(
        dfa: &Dfa,
        capacity: usize,
        model: &'a WalkModel,
        training: &Training<'_>,
    ) -> Option<Self> {
        let symbols = training.symbol_count();
        let nodes = positive_nodes(training);
        let mut labelling = Self {
            model,
            symbols,
            states: vec![dfa.initial_state().number(); nodes.len()],
            entries: vec![NONE; nodes.len()],
            targets: vec![NONE; capacity * symbols],
            moves: vec![0; capacity * symbols],
            tallies: vec![Tally::default(); capacity],
            likelihoods: vec![0.0; capacity],
            touched: Vec::new(),
            is_touched: vec![false; capacity],
            likelihood: 0.0,
            state_count: 0,
            transition_count: 0,
            loop_count: 0,
            log: Vec::new(),
            steps: STEPS_PER_NODE * training.examples.tree.node_count() as u64,
            nodes,
        };
        labelling.count_visits::<true>(0);
        for node in 1..labelling.nodes.len() {
            let Node { parent, symbol, .. } = labelling.nodes[node];
            let from = StateId::new(labelling.states[parent as usize]);
            let to = dfa.target(from, Symbol::new(symbol))?.number();
            let entry = labelling.entry_of(node);
            labelling.states[node] = to;
            labelling.entries[node] = entry;
            labelling.set_target(entry, to);
            labelling.count_visits::<true>(node);
            labelling.count_moves::<true>(node);
        }
        (labelling.state_count > 0).then_some(labelling)
    }

    pub fn initial(&self) -> u32 {
        self.states[0]
    }

    pub fn target(&self, entry: u32) -> u32 {
        self.targets[entry as usize]
    }

    /// The states that are in use, or else those that are not.
    pub fn states(&self, in_use: bool) -> impl Iterator<Item = u32> {
        let all = (0..).zip(&self.tallies);
        all.filter(move |state| (state.1.chances > 0) == in_use)
            .map(|state| state.0)
    }

    /// The transitions of a state.
    pub fn entries_of(&self, state: u32) -> impl Iterator<Item = u32> {
        let first = state * self.symbols as u32;
        (first..first + self.symbols as u32).filter(|&entry| self.target(entry) != NONE)
    }

    /// Whether two states have a transition on the same symbol, or the first has none.
    pub fn may_be_alike(&self, state: u32, other: u32) -> bool {
        let symbols = self.tallies[state as usize].symbols;
        symbols == 0 || symbols & self.tallies[other as usize].symbols != 0
    }

    pub fn accepts(&mut self, word: &[Symbol]) -> bool {
        let mut state = self.initial();
        for symbol in word {
            self.steps += 1;
            state = self.targets[state as usize * self.symbols + symbol.index()];
            if state == NONE {
                return false;
            }
        }
        self.tallies[state as usize].stops > 0
    }

    /// What [`WalkModel::bits`] would give.
    pub fn bits(&mut self) -> f64 {
        while let Some(state) = self.touched.pop() {
            let state = state as usize;
            let likelihood = self.model.of_state(self.tallies[state]);
            self.likelihood +=
                likelihood - std::mem::replace(&mut self.likelihoods[state], likelihood);
            self.is_touched[state] = false;
        }
        target_bits(self.state_count, self.transition_count, self.loop_count) - self.likelihood
    }

    pub fn to_dfa(&self, alphabet: &Alphabet) -> Option<Dfa> {
        let symbols = self.symbols as u32;
        let entries = self.states(true).flat_map(|state| self.entries_of(state));
        let transitions = entries.map(|entry| {
            Transition::new(
                StateId::new(entry / symbols),
                Symbol::new(entry % symbols),
                StateId::new(self.target(entry)),
            )
        });
        let accepting = self
            .states(true)
            .filter(|&state| self.tallies[state as usize].stops > 0);
        let dfa = Dfa::new(
            alphabet.clone(),
            self.tallies.len(),
            StateId::new(self.initial()),
            accepting.map(StateId::new),
            transitions,
        );
        dfa.ok().map(|dfa| dfa.trim())
    }

    /// Points `entries` at `to`, and says whether that took at most `max_added` new transitions. If
    /// not, it has stopped half-way and must be undone.
    pub fn redirect(&mut self, entries: &[u32], to: u32, max_added: usize) -> bool {
        self.log.clear();
        let most = self.transition_count.saturating_add(max_added);
        for &entry in entries {
            self.write_target(entry, to);
        }
        for &entry in entries {
            self.steps += self.nodes.len().div_ceil(SCAN) as u64;
            for start in (0..self.nodes.len()).step_by(SCAN) {
                let chunk = start..self.nodes.len().min(start + SCAN);
                // Without an early exit, this is a few vector instructions.
                if !self.entries[chunk.clone()]
                    .iter()
                    .fold(false, |any, &other| any | (other == entry))
                {
                    continue;
                }
                for node in chunk {
                    if self.entries[node] == entry && self.states[node] != to {
                        self.follow(node);
                    }
                }
                if self.transition_count > most {
                    return false;
                }
            }
        }
        for position in 0..self.log.len() {
            if let Undo::Node { entry, .. } | Undo::Target { entry, .. } = self.log[position]
                && self.moves[entry as usize] == 0
                && self.target(entry) != NONE
            {
                self.write_target(entry, NONE);
            }
        }
        true
    }

    /// Takes the last redirection back.
    pub fn undo(&mut self) {
        while let Some(undo) = self.log.pop() {
            match undo {
                Undo::Node { node, entry, state } => self.set_node(node as usize, entry, state),
                Undo::Target { entry, target } => self.set_target(entry, target),
            }
        }
    }

    /// Brings `top` and the nodes below it in line with the transitions.
    fn follow(&mut self, top: usize) {
        let mut node = top;
        while node < self.nodes[top].end as usize {
            self.steps += STEPS_PER_NODE;
            let old = self.states[node];
            let entry = self.entry_of(node);
            if self.target(entry) == NONE {
                self.write_target(entry, old);
            }
            self.log.push(Undo::Node {
                node: node as u32,
                entry: self.entries[node],
                state: old,
            });
            self.set_node(node, entry, self.target(entry));
            node = if self.states[node] == old {
                self.nodes[node].end as usize
            } else {
                node + 1
            };
        }
    }

    #[inline]
    fn entry_of(&self, node: usize) -> u32 {
        let Node { parent, symbol, .. } = self.nodes[node];
        self.states[parent as usize] * self.symbols as u32 + symbol
    }

    fn write_target(&mut self, entry: u32, to: u32) {
        let target = self.target(entry);
        self.log.push(Undo::Target { entry, target });
        self.set_target(entry, to);
    }

    fn set_target(&mut self, entry: u32, to: u32) {
        let from = entry / self.symbols as u32;
        let old = std::mem::replace(&mut self.targets[entry as usize], to);
        self.transition_count =
            self.transition_count + usize::from(to != NONE) - usize::from(old != NONE);
        self.loop_count = self.loop_count + usize::from(to == from) - usize::from(old == from);
    }

    #[inline]
    fn set_node(&mut self, node: usize, entry: u32, state: u32) {
        if entry != self.entries[node] {
            self.count_moves::<false>(node);
            self.entries[node] = entry;
            self.count_moves::<true>(node);
        }
        if state != self.states[node] {
            self.count_visits::<false>(node);
            self.states[node] = state;
            self.count_visits::<true>(node);
        }
    }

    /// Adds a node's words to its state's tally, or takes them out.
    #[inline]
    fn count_visits<const ADDS: bool>(&mut self, node: usize) {
        let own = self.nodes[node].tally;
        let tally = &mut self.tallies[self.states[node] as usize];
        self.state_count -= usize::from(tally.chances > 0);
        tally.moves = shift::<ADDS>(tally.moves, own.moves);
        tally.chances = shift::<ADDS>(tally.chances, own.chances);
        tally.stops = shift::<ADDS>(tally.stops, own.stops);
        self.state_count += usize::from(tally.chances > 0);
        self.touch(self.states[node]);
    }

    /// The same for the transition that leads to it.
    #[inline]
    fn count_moves<const ADDS: bool>(&mut self, node: usize) {
        let entry = self.entries[node] as usize;
        let before = self.moves[entry];
        let after = shift::<ADDS>(before, self.nodes[node].tally.visits());
        self.moves[entry] = after;
        self.likelihood += self.model.of_symbol(after) - self.model.of_symbol(before);
        if before == 0 || after == 0 {
            let state = entry / self.symbols;
            let symbol = self.nodes[node].symbol;
            let row = &self.moves[state * self.symbols..][..self.symbols];
            let mut sharing = row
                .iter()
                .skip((symbol % u64::BITS) as usize)
                .step_by(u64::BITS as usize);
            let bit = Tally::bit(Symbol::new(symbol));
            let symbols = &mut self.tallies[state].symbols;
            *symbols = if sharing.any(|&moves| moves > 0) {
                *symbols | bit
            } else {
                *symbols & !bit
            };
            self.touch(state as u32);
        }
    }

    #[inline]
    fn touch(&mut self, state: u32) {
        if !std::mem::replace(&mut self.is_touched[state as usize], true) {
            self.touched.push(state);
        }
    }
}

#[inline]
fn shift<const ADDS: bool>(count: u32, by: u32) -> u32 {
    if ADDS { count + by } else { count - by }
}

fn positive_nodes(training: &Training<'_>) -> Vec<Node> {
    let tallies = Tally::of_nodes(training);
    let mut nodes = Vec::new();
    let mut waiting = vec![(StateId::new(0), 0, Symbol::new(0))];
    while let Some((prefix, parent, symbol)) = waiting.pop() {
        let number = nodes.len() as u32;
        nodes.push(Node {
            parent,
            symbol: symbol.number(),
            end: number + 1,
            tally: tallies[prefix.index()],
        });
        let children = training.examples.tree.children(prefix);
        let positive = children.filter(|child| tallies[child.1.index()].visits() > 0);
        waiting.extend(positive.map(|(symbol, child)| (child, number, symbol)));
    }
    for node in (1..nodes.len()).rev() {
        let Node { parent, end, .. } = nodes[node];
        let parent = &mut nodes[parent as usize];
        parent.end = parent.end.max(end);
    }
    nodes
}

#[cfg(test)]
mod tests {
    use gi_core::strategies::{sample, seeded};
    use proptest::prelude::*;

    use super::super::fit_prior;
    use super::*;
    use crate::labelled::examples::{Class, Examples};
    use crate::labelled::noise::Noise;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn its_bits_are_those_of_its_automaton(
            sample in prop_oneof![sample(3, 30, 8), sample(70, 60, 4)],
            changes in prop::collection::vec((0..999usize, 0..999usize, 0..6u32, any::<bool>()), 0..30),
        ) {
            const CAPACITY: usize = 6;
            let examples = Examples::binary(&sample, Noise::None).unwrap();
            let training = Training::new(&sample, &examples);
            let model = WalkModel::new(fit_prior(&training).branching, &examples);
            let only = StateId::new(0);
            let loops = Symbol::range(examples.symbol_count()).map(|symbol| Transition::new(only, symbol, only));
            let everything = Dfa::new(sample.alphabet().clone(), 1, only, [only], loops).unwrap();
            let Some(mut labelling) = Labelling::new(&everything, CAPACITY, &model, &training) else { return Ok(()) };
            for (first, second, to, is_kept) in changes {
                let before = labelling.bits();
                let entries: Vec<u32> = labelling.states(true).flat_map(|state| labelling.entries_of(state)).collect();
                if entries.is_empty() {
                    break;
                }
                let chosen = [first, second].map(|index| entries[index % entries.len()]);
                if !labelling.redirect(&chosen, to, first % 5) || !is_kept {
                    labelling.undo();
                    prop_assert!((labelling.bits() - before).abs() < 1e-6);
                }
                let dfa = labelling.to_dfa(sample.alphabet()).unwrap();
                prop_assert!((labelling.bits() - model.bits(&dfa, &training)).abs() < 1e-6);
                for word in &examples.words {
                    prop_assert_eq!(labelling.accepts(word.symbols), dfa.accepts_symbols(word.symbols));
                    prop_assert!(dfa.accepts_symbols(word.symbols) || word.class != Class::POSITIVE);
                }
            }
        }
    }
}
