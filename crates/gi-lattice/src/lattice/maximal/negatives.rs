//! Reading the negatives with a quotient that is given only by sets of states.

use gi_core::{Meter, Nfa, Sample, StateId, Stop};

use super::states::{MAX_BORDER_STATES, States, members};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

fn set_of(states: impl Iterator<Item = StateId>) -> States {
    states.fold(0, |set, state| set | 1 << state.index())
}

/// A node of the negatives' prefix tree, which is stored in preorder.
#[derive(Clone, Copy)]
pub struct Node {
    pub depth: usize,
    /// Its last symbol, as an index into `Negatives::successors`.
    pub symbol: usize,
    pub is_negative: bool,
    /// The first node after its subtree.
    pub skip: usize,
}

/// Reads all the negatives at once.
pub struct Negatives<'a> {
    pub nodes: Vec<Node>,
    /// For each symbol of the base: the states that can read it, and where each goes.
    pub successors: Vec<(States, [States; MAX_BORDER_STATES])>,
    pub initial: States,
    pub accepting: States,
    /// For each depth: where any path may be, and where a path through the merge may be.
    reached: Vec<(States, States)>,
    meter: &'a Meter,
    unpaid_steps: u64,
}

impl<'a> Negatives<'a> {
    pub fn new(base: &Nfa, sample: &Sample, meter: &'a Meter) -> Self {
        let mut numbers = vec![None; sample.alphabet().len()];
        let mut successors = Vec::new();
        for transition in base.transitions() {
            let Some(symbol) = sample
                .alphabet()
                .symbol(&base.alphabet()[transition.symbol])
            else {
                continue;
            };
            let number = *numbers[symbol.index()].get_or_insert_with(|| {
                successors.push((0, [0; MAX_BORDER_STATES]));
                successors.len() - 1
            });
            successors[number].0 |= 1 << transition.from.index();
            successors[number].1[transition.from.index()] |= 1 << transition.to.index();
        }
        // A negative with a symbol that the base lacks is never accepted.
        let mut words: Vec<Vec<usize>> = sample
            .negatives()
            .filter_map(|word| word.iter().map(|symbol| numbers[symbol.index()]).collect())
            .collect();
        words.sort_unstable();
        let mut nodes = vec![Node {
            depth: 0,
            symbol: 0,
            is_negative: false,
            skip: usize::MAX,
        }];
        let mut path = vec![0];
        for word in &words {
            let shared = path[1..]
                .iter()
                .zip(word)
                .take_while(|&(&node, &symbol)| nodes[node].symbol == symbol)
                .count();
            let next = nodes.len();
            path.drain(shared + 1..)
                .for_each(|node| nodes[node].skip = next);
            for &symbol in &word[shared..] {
                nodes.push(Node {
                    depth: path.len(),
                    symbol,
                    is_negative: false,
                    skip: usize::MAX,
                });
                path.push(nodes.len() - 1);
            }
            nodes[path[word.len()]].is_negative = true;
        }
        Self {
            nodes,
            successors,
            initial: set_of(base.initial_states().iter().copied()),
            accepting: set_of(base.accepting_states()),
            reached: vec![(0, 0); 1 + words.iter().map(Vec::len).max().unwrap_or(0)],
            meter,
            unpaid_steps: STEPS_BETWEEN_CHECKS,
        }
    }

    /// The length of the longest negative.
    pub fn depth(&self) -> usize {
        self.reached.len() - 1
    }

    pub fn pay(&mut self, steps: u64) -> Result<(), Stop> {
        self.unpaid_steps += steps;
        if self.unpaid_steps >= STEPS_BETWEEN_CHECKS {
            self.meter.spend(std::mem::take(&mut self.unpaid_steps))?;
        }
        Ok(())
    }

    /// Whether a negative is accepted by a path that goes between the blocks of `a` and `b`, if a
    /// path can also go from any state to those `near` it.
    pub fn accepts_through(&mut self, near: &[States], a: usize, b: usize) -> Result<bool, Stop> {
        self.pay(0)?;
        let spread = |states| members(states).fold(0, |all, state| all | near[state]);
        let mut at = 0;
        while let Some(&node) = self.nodes.get(at) {
            self.unpaid_steps += 1;
            let (any, through) = match node.depth.checked_sub(1) {
                None => (self.initial, 0),
                Some(above) => {
                    let (readers, targets) = &self.successors[node.symbol];
                    let step = |states: States| {
                        members(states & readers).fold(0, |all, state| all | targets[state])
                    };
                    let (any, through) = self.reached[above];
                    let through_next = step(through);
                    (through_next | step(any & !through), through_next)
                }
            };
            let cross = |from: usize, to: usize| if any & near[from] == 0 { 0 } else { near[to] };
            let through_now = spread(through) | cross(a, b) | cross(b, a);
            if node.is_negative && through_now & self.accepting != 0 {
                return Ok(true);
            }
            self.reached[node.depth] = (through_now | spread(any & !through), through_now);
            at = if any == 0 { node.skip } else { at + 1 };
        }
        Ok(false)
    }
}
