//! The search for the border, on sets of states that fit a machine word.
//!
//! States are placed in order, each in an earlier block or in a new one, so no partition is met
//! twice. A state may join a block only if that is compatible. Two blocks that are kept apart must
//! end up incompatible, so a branch is left once no way of placing the rest could make them so.

use gi_core::{LimitError, Meter, Nfa, Partition, Sample, Stop};

use super::MAX_BORDER_STATES;
use crate::LatticeError;

type States = u64;

const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

fn members(mut states: States) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let state = (states != 0).then(|| states.trailing_zeros() as usize)?;
        states &= states - 1;
        Some(state)
    })
}

fn set_of(states: impl Iterator<Item = gi_core::StateId>) -> States {
    states.fold(0, |set, state| set | 1 << state.index())
}

/// A node of the negatives' prefix tree, which is stored in preorder.
#[derive(Clone, Copy)]
struct Node {
    depth: usize,
    /// Its last symbol, as an index into `Reader::successors`.
    symbol: usize,
    is_negative: bool,
    /// The first node after its subtree.
    skip: usize,
}

/// Reads all the negatives at once.
struct Reader<'a> {
    nodes: Vec<Node>,
    /// For each symbol of the base: the states that can read it, and where each goes.
    successors: Vec<(States, [States; MAX_BORDER_STATES])>,
    initial: States,
    accepting: States,
    /// For each depth: where any path may be, and where a path through the merge may be.
    reached: Vec<(States, States)>,
    meter: &'a Meter,
    unpaid_steps: u64,
}

impl<'a> Reader<'a> {
    fn new(base: &Nfa, sample: &Sample, meter: &'a Meter) -> Self {
        let (mut numbers, mut successors) = (vec![None; sample.alphabet().len()], Vec::new());
        for transition in base.transitions() {
            let Some(symbol) = sample.alphabet().symbol(&base.alphabet()[transition.symbol]) else {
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
        let mut nodes = vec![Node { depth: 0, symbol: 0, is_negative: false, skip: usize::MAX }];
        let mut path = vec![0];
        for word in &words {
            let shared = path[1..]
                .iter()
                .zip(word)
                .take_while(|&(&node, &symbol)| nodes[node].symbol == symbol)
                .count();
            let next = nodes.len();
            path.drain(shared + 1..).for_each(|node| nodes[node].skip = next);
            for &symbol in &word[shared..] {
                nodes.push(Node { depth: path.len(), symbol, is_negative: false, skip: usize::MAX });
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

    /// Whether a negative is accepted by a path that goes between the blocks of `a` and `b`, if a
    /// path can also go from any state to those `near` it.
    fn accepts_through(&mut self, near: &[States], a: usize, b: usize) -> Result<bool, Stop> {
        if self.unpaid_steps >= STEPS_BETWEEN_CHECKS {
            self.meter.spend(std::mem::take(&mut self.unpaid_steps))?;
        }
        let spread = |states| members(states).fold(0, |all, state| all | near[state]);
        let mut at = 0;
        while let Some(&node) = self.nodes.get(at) {
            self.unpaid_steps += 1;
            let (any, through) = match node.depth.checked_sub(1) {
                None => (self.initial, 0),
                Some(above) => {
                    let (readers, targets) = &self.successors[node.symbol];
                    let step =
                        |states: States| members(states & readers).fold(0, |all, state| all | targets[state]);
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

/// Some states placed in blocks; the others are alone for now.
#[derive(Clone)]
struct Placement {
    /// The least state of each block.
    leaders: States,
    /// For each state, its block.
    block: Vec<States>,
    /// For each state, those that may share its block in the end.
    near: Vec<States>,
    /// For each leader, earlier ones whose blocks are known to be incompatible with its own.
    conflicts: Vec<States>,
}

impl Placement {
    fn keep_apart(&mut self, a: States, b: States) {
        members(a).for_each(|state| self.near[state] &= !b);
        members(b).for_each(|state| self.near[state] &= !a);
    }

    /// Becomes `parent` with `state` in the block of `leader`, which may be itself.
    fn place(&mut self, parent: &Self, state: usize, leader: usize) {
        self.leaders = parent.leaders | 1 << leader;
        self.block.copy_from_slice(&parent.block);
        self.near.copy_from_slice(&parent.near);
        self.conflicts.copy_from_slice(&parent.conflicts);
        let (block, placed) = (parent.block[leader] | 1 << state, (1 << state) - 1);
        members(block).for_each(|member| self.block[member] = block);
        let everything = States::MAX >> (MAX_BORDER_STATES - self.block.len());
        self.keep_apart(block, everything & !block & (placed | !(parent.near[leader] & parent.near[state])));
        if leader == state {
            self.conflicts[state] = parent.leaders & !parent.near[state];
        }
    }

    /// Whether every two blocks can still end up incompatible. With no state left to place, this is
    /// exactly whether the partition is maximal.
    fn may_be_maximal(&self, reader: &mut Reader<'_>) -> Result<bool, Stop> {
        for later in members(self.leaders) {
            for earlier in members(self.leaders & ((1 << later) - 1) & !self.conflicts[later]) {
                if !reader.accepts_through(&self.near, earlier, later)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Finds the blocks that the states from `next` on can no longer join.
    fn narrow(&mut self, next: usize, reader: &mut Reader<'_>) -> Result<(), Stop> {
        for state in next..self.block.len() {
            let unplaced = ((1 << state) - 1) >> next << next;
            for other in members((self.leaders | unplaced) & self.near[state]) {
                if reader.accepts_through(&self.block, other, state)? {
                    self.keep_apart(self.block[other], 1 << state);
                }
            }
        }
        Ok(())
    }
}

/// Gives `found` each element of the border of a compatible `base`.
pub fn search(
    base: &Nfa,
    sample: &Sample,
    meter: &Meter,
    found: &mut dyn FnMut(Partition) -> Result<(), LimitError>,
) -> Result<(), LatticeError> {
    let count = base.state_count();
    let start = Placement {
        leaders: 0,
        block: (0..count).map(|state| 1 << state).collect(),
        near: vec![States::MAX.unbounded_shr((MAX_BORDER_STATES - count) as u32); count],
        conflicts: vec![0; count],
    };
    meter.check()?;
    descend(&mut vec![start; count + 1], 0, &mut Reader::new(base, sample, meter), found)
}

/// Places `state` and all later ones. `levels` starts with the placement of the earlier ones.
fn descend(
    levels: &mut [Placement],
    state: usize,
    reader: &mut Reader<'_>,
    found: &mut dyn FnMut(Partition) -> Result<(), LimitError>,
) -> Result<(), LatticeError> {
    let Some((current, deeper)) = levels.split_first_mut() else { return Ok(()) };
    if !current.may_be_maximal(reader)? {
        return Ok(());
    }
    if deeper.is_empty() {
        return Ok(found(Partition::from_keys(&current.block))?);
    }
    current.narrow(state, reader)?;
    for leader in members(current.leaders & current.near[state] | 1 << state) {
        deeper[0].place(current, state, leader);
        descend(deeper, state + 1, reader, found)?;
    }
    Ok(())
}
