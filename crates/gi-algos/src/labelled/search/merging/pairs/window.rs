//! The states of a quotient that have enough words to be compared, and the labels that they share.
//!
//! A sparse sample has few suffixes that follow two states. So the states are listed by suffix, and
//! only those on one list meet: no pair of trees is ever folded.

use gi_core::StateId;
use hashbrown::HashMap;

use super::quotient::Quotient;
use crate::labelled::search::merging::training::Training;

/// A window with so many states is unfolded no further.
pub const MAX_STATES: usize = 1 << 11;
/// The number of the empty suffix.
const EMPTY: u32 = 0;

/// The rest of a word, after some node of the prefix tree.
#[derive(Clone, Copy)]
struct Rest {
    suffix: u32,
    word: u32,
    positive: bool,
}

/// For each node of the prefix tree, the suffixes after it that more than one word ends in.
pub struct Suffixes<'a> {
    training: &'a Training<'a>,
    /// How many words start with each node's prefix.
    weights: Vec<u32>,
    rests: Vec<Rest>,
    /// Where each node's rests start, and where the last node's end.
    starts: Vec<usize>,
    /// For each suffix, the words that end in the suffixes before it.
    offsets: Vec<u32>,
}

impl<'a> Suffixes<'a> {
    pub fn new(training: &'a Training<'a>) -> Self {
        let tree = &training.examples.tree;
        let mut numbers = HashMap::new();
        let mut counts = vec![0u32];
        let mut rests = Vec::new();
        for (index, (word, label)) in (0..).zip(training.words()) {
            let mut next = label.map(|positive| (word.end, EMPTY, positive));
            while let Some((node, suffix, positive)) = next {
                counts[suffix as usize] += 1;
                let rest = Rest {
                    suffix,
                    word: index,
                    positive,
                };
                rests.push((node, rest));
                next = tree.parent(node).map(|(parent, symbol)| {
                    let longer = numbers.entry((symbol, suffix)).or_insert_with(|| {
                        counts.push(0);
                        counts.len() as u32 - 1
                    });
                    (parent, *longer, positive)
                });
            }
        }
        rests.retain(|(_, rest)| counts[rest.suffix as usize] > 1);
        rests.sort_by_key(|rest| rest.0);
        let start = |node| rests.partition_point(|rest| rest.0.index() < node);
        let offset = |sum: &mut u32, &count: &u32| Some(std::mem::replace(sum, *sum + count));
        Self {
            training,
            weights: training.labelled_below(),
            starts: (0..=tree.node_count()).map(start).collect(),
            rests: rests.iter().map(|rest| rest.1).collect(),
            offsets: counts.iter().scan(0, offset).collect(),
        }
    }

    fn after(&self, node: StateId) -> &[Rest] {
        &self.rests[self.starts[node.index()]..self.starts[node.index() + 1]]
    }
}

/// A quotient, unfolded until its *leaves* are light. Each word ends in a state or below a leaf.
pub struct Window<'a> {
    suffixes: &'a Suffixes<'a>,
    pub states: Quotient,
    pub is_leaf: Vec<bool>,
    /// The nodes of the prefix tree in each state.
    members: Vec<Vec<StateId>>,
    /// For each suffix, from its offset on, the states that a word ends so in or below, with its label.
    lists: Vec<(u16, bool)>,
    lengths: Vec<u32>,
    /// The suffixes whose lists are not empty.
    listed: Vec<u32>,
    /// For each word, whether it ends where an earlier one does.
    is_repeat: Vec<bool>,
    /// The suffixes and the pairs of labels that the last comparison went through.
    visited: usize,
}

impl<'a> Window<'a> {
    pub fn new(suffixes: &'a Suffixes<'a>) -> Self {
        let examples = suffixes.training.examples;
        Self {
            suffixes,
            states: Quotient::new(examples.symbol_count()),
            is_leaf: Vec::new(),
            members: Vec::new(),
            lists: vec![(0, false); examples.length + examples.words.len()],
            lengths: vec![0; suffixes.offsets.len()],
            listed: Vec::new(),
            is_repeat: vec![false; examples.words.len()],
            visited: 0,
        }
    }

    /// What it cost to compare these states.
    pub fn steps(&self) -> u64 {
        (self.visited + self.states.state_count().pow(2) / 2) as u64
    }

    /// Unfolds `quotient` until no leaf has more than `leaf_words`.
    pub fn unfold(&mut self, quotient: &Quotient, leaf_words: u32) {
        let tree = &self.suffixes.training.examples.tree;
        let given = quotient.state_count();
        self.states.clone_from(quotient);
        self.members.iter_mut().for_each(Vec::clear);
        self.members
            .resize(self.members.len().max(given), Vec::new());
        let mut pending = vec![(StateId::new(0), 0)];
        while let Some((node, state)) = pending.pop() {
            self.members[state].push(node);
            for (symbol, child) in tree.children(node) {
                let target = quotient.row(state)[symbol.index()];
                pending.extend(target.map(|target| (child, usize::from(target))));
            }
        }

        self.is_leaf.clear();
        while self.is_leaf.len() < self.states.state_count() {
            let state = self.is_leaf.len();
            let weights = self.members[state].iter();
            let weight: u32 = weights
                .map(|node| self.suffixes.weights[node.index()])
                .sum();
            let is_leaf = self.states.row(state).iter().all(Option::is_none)
                && (weight <= leaf_words || self.states.state_count() >= MAX_STATES);
            self.is_leaf.push(is_leaf);
            if is_leaf {
                continue;
            }
            for position in 0..self.members[state].len() {
                for (symbol, child) in tree.children(self.members[state][position]) {
                    let target = self.states.extend(state, symbol.index());
                    if target == self.members.len() {
                        self.members.push(Vec::new());
                    }
                    if target >= given {
                        self.members[target].push(child);
                    }
                }
            }
        }
    }

    /// Calls `meet` with two states and their labels, for each suffix that follows both, if it is empty
    /// or one of them is a leaf. Returns how many negative and positive words the quotient has folded
    /// onto others, or `None` if it gives a word both labels.
    pub fn compare(&mut self, mut meet: impl FnMut([u16; 2], [bool; 2])) -> Option<[u32; 2]> {
        let suffixes = self.suffixes;
        for suffix in self.listed.drain(..) {
            self.lengths[suffix as usize] = 0;
        }
        self.is_repeat.fill(false);
        self.visited = self.is_repeat.len();
        let states = (0u16..).zip(self.members.iter().zip(&self.is_leaf));
        let mut repeats = [0; 2];
        for (state, (members, &is_leaf)) in states.clone() {
            for rest in members.iter().flat_map(|&node| suffixes.after(node)) {
                self.visited += 1;
                if !is_leaf && rest.suffix != EMPTY {
                    continue;
                }
                let offset = suffixes.offsets[rest.suffix as usize] as usize;
                let length = self.lengths[rest.suffix as usize] as usize;
                let list = &self.lists[offset..offset + length];
                if let Some(&(last, positive)) = list.last()
                    && last == state
                {
                    if positive != rest.positive {
                        return None;
                    }
                    repeats[usize::from(positive)] += 1;
                    self.is_repeat[rest.word as usize] = true;
                    continue;
                }
                self.visited += length;
                for &(other, positive) in list {
                    meet([state, other], [rest.positive, positive]);
                }
                self.listed.extend((length == 0).then_some(rest.suffix));
                self.lists[offset + length] = (state, rest.positive);
                self.lengths[rest.suffix as usize] += 1;
            }
        }
        for (state, (members, _)) in states.filter(|state| !*state.1.1) {
            for rest in members.iter().flat_map(|&node| suffixes.after(node)) {
                let length = self.lengths[rest.suffix as usize] as usize;
                if length == 0 || rest.suffix == EMPTY || self.is_repeat[rest.word as usize] {
                    continue;
                }
                let offset = suffixes.offsets[rest.suffix as usize] as usize;
                self.visited += length;
                for &(leaf, positive) in &self.lists[offset..offset + length] {
                    meet([state, leaf], [rest.positive, positive]);
                }
            }
        }
        Some(repeats)
    }
}
