//! Minimisation by partition refinement, after Valmari and Lehtinen, "Efficient minimization of
//! DFAs with partial transition functions" (2008): states and transitions are both partitioned,
//! and each partition splits the other. Missing transitions cost nothing.
//!
//! A first guess parts the states by a hash of what the next eight symbols lead to. Equivalent
//! states never part that way, so if the transitions respect the guess it is the answer, and
//! otherwise refinement goes on from it.

use std::hash::Hash;

use super::{Dfa, Transition};
use crate::{Partition, StateId, Symbol};

/// Symbols of the future that the first guess at a partition takes in.
const LOOKAHEAD: usize = 8;
/// A prime near 2³² over the golden ratio, which spreads the bits of a hash.
const HASH_FACTOR: u32 = 0x9e37_79b1;

/// A partition of `0..n` that splits by marking, in time linear in what is marked.
struct Refinable {
    /// The members of each set lie together, the marked ones first.
    members: Vec<u32>,
    position: Vec<u32>,
    set_of: Vec<u32>,
    sets: Vec<Span>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    first_unmarked: u32,
    end: u32,
}

impl Span {
    fn new(start: u32, end: u32) -> Self {
        Self {
            start,
            first_unmarked: start,
            end,
        }
    }
}

impl Refinable {
    /// Element `i` starts in set `set_of[i]`, one of `0..set_count`.
    fn new(set_of: Vec<u32>, set_count: usize) -> Self {
        let mut sizes = vec![0; set_count];
        set_of.iter().for_each(|&set| sizes[set as usize] += 1);
        let starts = sizes
            .iter()
            .scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
        let mut sets: Vec<Span> = starts.map(|start| Span::new(start, start)).collect();
        let mut members = vec![0; set_of.len()];
        let mut position = vec![0; set_of.len()];
        for (element, &set) in (0..).zip(&set_of) {
            let end = &mut sets[set as usize].end;
            members[*end as usize] = element;
            position[element as usize] = *end;
            *end += 1;
        }
        Self {
            members,
            position,
            set_of,
            sets,
            touched: Vec::new(),
        }
    }

    fn members(&self, set: usize) -> &[u32] {
        &self.members[self.sets[set].start as usize..self.sets[set].end as usize]
    }

    /// Marks an element that is not marked yet.
    fn mark(&mut self, element: u32) {
        let set = self.set_of[element as usize];
        let span = &mut self.sets[set as usize];
        if span.first_unmarked == span.start {
            self.touched.push(set);
        }
        let old = self.position[element as usize] as usize;
        let new = span.first_unmarked as usize;
        span.first_unmarked += 1;
        self.members.swap(old, new);
        self.position
            .swap(self.members[old] as usize, element as usize);
    }

    /// Parts the marked members of each set from the others. The smaller part gets a new number,
    /// which is what bounds the work by a logarithm.
    fn split(&mut self) {
        while let Some(set) = self.touched.pop() {
            let Span {
                start,
                first_unmarked,
                end,
            } = self.sets[set as usize];
            let marked = Span::new(start, first_unmarked);
            let unmarked = Span::new(first_unmarked, end);
            let (smaller, larger) = if first_unmarked - start <= end - first_unmarked {
                (marked, unmarked)
            } else {
                (unmarked, marked)
            };
            self.sets[set as usize] = larger;
            if smaller.start < smaller.end {
                for &element in &self.members[smaller.start as usize..smaller.end as usize] {
                    self.set_of[element as usize] = self.sets.len() as u32;
                }
                self.sets.push(smaller);
            }
        }
    }
}

impl Dfa {
    /// The canonical automaton: the smallest DFA for the same language, trimmed and numbered
    /// breadth-first, so that equal languages over one alphabet give equal results. Takes
    /// O(m log m) for m transitions.
    #[doc(alias = "minimise")]
    #[must_use]
    pub fn minimize(&self) -> Self {
        let trimmed = self.trim();
        let classes = trimmed.indistinguishable_states(|state| trimmed.is_accepting(state));
        // Blocks are numbered by their least states, which keeps the breadth-first order.
        Self(
            trimmed
                .0
                .map_states(classes.block_count(), |state| classes.block_of(state)),
        )
    }

    /// Groups the states from which the same words can be read, and lead to the same `output`.
    /// This is minimisation for machines with outputs of any kind. Takes O(m log m).
    pub fn indistinguishable_states<K: Hash + Eq>(
        &self,
        output: impl FnMut(StateId) -> K,
    ) -> Partition {
        let rough = self.by_near_future(&Partition::from_keys(self.states().map(output)));
        if self.respects(&rough) {
            rough
        } else {
            self.refine(&rough)
        }
    }

    /// Parts the blocks of `outputs` by a hash of what the next few symbols lead to. Equivalent states
    /// stay together, and in most automata no others do.
    fn by_near_future(&self, outputs: &Partition) -> Partition {
        let mix = |hash: u32, part: u32| {
            (hash.rotate_left(13) ^ part)
                .wrapping_mul(HASH_FACTOR)
                .wrapping_add(1)
        };
        let mut hashes = Vec::from_iter(
            outputs
                .as_slice()
                .iter()
                .map(|block| mix(1, block.number())),
        );
        let mut next = Vec::with_capacity(hashes.len());
        for _ in 0..LOOKAHEAD {
            next.extend(self.states().zip(&hashes).map(|(state, &own)| {
                let add = |hash, &(symbol, to): &(Symbol, StateId)| {
                    mix(mix(hash, symbol.number()), hashes[to.index()])
                };
                self.edges(state).iter().fold(own, add)
            }));
            hashes.clear();
            std::mem::swap(&mut hashes, &mut next);
        }
        // The hashes of the targets too, since 32 bits alone collide among a few thousand states.
        let wide = |state| {
            let add = |hash: u64, edge: &(Symbol, StateId)| {
                hash.rotate_left(23) ^ u64::from(hashes[edge.1.index()])
            };
            self.edges(state)
                .iter()
                .fold(u64::from(hashes[state.index()]), add)
        };
        Partition::from_keys(
            self.states()
                .zip(outputs.as_slice())
                .map(|(state, block)| (wide(state), block)),
        )
    }

    /// Whether the states of each block go to the same blocks on the same symbols.
    fn respects(&self, partition: &Partition) -> bool {
        let block_of = partition.as_slice();
        let least = partition.least_states();
        let row = |state| {
            self.edges(state)
                .iter()
                .map(|&(symbol, to)| (symbol, block_of[to.index()]))
        };
        self.states().zip(block_of).all(|(state, block)| {
            let first = least[block.index()];
            first == state || row(first).eq(row(state))
        })
    }

    /// The coarsest refinement of `start` that the transitions respect.
    fn refine(&self, start: &Partition) -> Partition {
        let transitions: Vec<Transition> = self.transitions().collect();
        let by_target = Refinable::new(
            transitions.iter().map(|edge| edge.to.number()).collect(),
            self.state_count(),
        );
        let mut splitters = Refinable::new(
            transitions
                .iter()
                .map(|edge| edge.symbol.number())
                .collect(),
            self.alphabet().len(),
        );
        let mut blocks = Refinable::new(
            start
                .as_slice()
                .iter()
                .map(|block| block.number())
                .collect(),
            start.block_count(),
        );
        // Block 0 need not split anything: it is what the others leave over.
        let mut next_splitter = 0;
        let mut next_block = 1;
        while next_splitter < splitters.sets.len() {
            splitters
                .members(next_splitter)
                .iter()
                .for_each(|&edge| blocks.mark(transitions[edge as usize].from.number()));
            blocks.split();
            next_splitter += 1;
            while next_block < blocks.sets.len() {
                for &state in blocks.members(next_block) {
                    by_target
                        .members(state as usize)
                        .iter()
                        .for_each(|&edge| splitters.mark(edge));
                }
                splitters.split();
                next_block += 1;
            }
        }
        Partition::from_representatives(
            blocks.sets.len(),
            blocks.set_of.into_iter().map(StateId::new),
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Sample;
    use crate::strategies::{dfa, seeded};

    fn assert_same_as_plain_refinement(dfa: &Dfa) {
        let accepts = |state| dfa.is_accepting(state);
        assert_eq!(
            dfa.indistinguishable_states(accepts),
            dfa.refine(&Partition::from_keys(dfa.states().map(accepts)))
        );
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_first_guess_changes_no_result(dfa in prop_oneof![dfa(30, 1), dfa(12, 3)]) {
            assert_same_as_plain_refinement(&dfa);
        }
    }

    #[test]
    fn states_that_differ_only_far_ahead_are_told_apart() {
        let words = ["a", "b", "c"]
            .map(|first| first.to_owned() + &"x".repeat(if first == "c" { 31 } else { 30 }));
        let tree = Dfa::prefix_tree(&Sample::from_strs(words, []).unwrap());
        assert_same_as_plain_refinement(&tree);
        assert_eq!(tree.minimize().state_count(), 33);
    }
}
