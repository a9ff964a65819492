//! Minimisation by partition refinement, after Valmari and Lehtinen, "Efficient minimization of
//! DFAs with partial transition functions" (2008): states and transitions are both partitioned,
//! and each partition splits the other. Missing transitions cost nothing.

use std::hash::Hash;

use super::{Dfa, Transition};
use crate::{Partition, StateId};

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
        Self { start, first_unmarked: start, end }
    }
}

impl Refinable {
    /// Element `i` starts in set `set_of[i]`, one of `0..set_count`.
    fn new(set_of: Vec<u32>, set_count: usize) -> Self {
        let mut sizes = vec![0; set_count];
        set_of.iter().for_each(|&set| sizes[set as usize] += 1);
        let starts = sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
        let mut sets: Vec<Span> = starts.map(|start| Span::new(start, start)).collect();
        let (mut members, mut position) = (vec![0; set_of.len()], vec![0; set_of.len()]);
        for (element, &set) in (0..).zip(&set_of) {
            let end = &mut sets[set as usize].end;
            (members[*end as usize], position[element as usize]) = (element, *end);
            *end += 1;
        }
        Self { members, position, set_of, sets, touched: Vec::new() }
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
        let (old, new) = (self.position[element as usize] as usize, span.first_unmarked as usize);
        span.first_unmarked += 1;
        self.members.swap(old, new);
        self.position.swap(self.members[old] as usize, element as usize);
    }

    /// Parts the marked members of each set from the others. The smaller part gets a new number,
    /// which is what bounds the work by a logarithm.
    fn split(&mut self) {
        while let Some(set) = self.touched.pop() {
            let Span { start, first_unmarked, end } = self.sets[set as usize];
            let (marked, unmarked) = (Span::new(start, first_unmarked), Span::new(first_unmarked, end));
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
        Self(trimmed.0.map_states(classes.block_count(), |state| classes.block_of(state)))
    }

    /// Groups the states from which the same words can be read, and lead to the same `output`.
    /// This is minimisation for machines with outputs of any kind. Takes O(m log m).
    pub fn indistinguishable_states<K: Hash + Eq>(&self, output: impl FnMut(StateId) -> K) -> Partition {
        let transitions: Vec<Transition> = self.transitions().collect();
        let by_target =
            Refinable::new(transitions.iter().map(|edge| edge.to.number()).collect(), self.state_count());
        let mut splitters = Refinable::new(
            transitions.iter().map(|edge| edge.symbol.number()).collect(),
            self.alphabet().len(),
        );
        let outputs = Partition::from_keys(self.states().map(output));
        let mut blocks = Refinable::new(
            outputs.as_slice().iter().map(|block| block.number()).collect(),
            outputs.block_count(),
        );
        // Block 0 need not split anything: it is what the others leave over.
        let (mut next_splitter, mut next_block) = (0, 1);
        while next_splitter < splitters.sets.len() {
            splitters
                .members(next_splitter)
                .iter()
                .for_each(|&edge| blocks.mark(transitions[edge as usize].from.number()));
            blocks.split();
            next_splitter += 1;
            while next_block < blocks.sets.len() {
                for &state in blocks.members(next_block) {
                    by_target.members(state as usize).iter().for_each(|&edge| splitters.mark(edge));
                }
                splitters.split();
                next_block += 1;
            }
        }
        Partition::from_keys(blocks.set_of)
    }
}
