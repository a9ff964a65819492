//! Unary and binary goals as a constraint network.

use std::ops::RangeInclusive;

use super::{Arg, Goal, Graph, Side, sorted_sides};
use crate::store::Pred;
use crate::store::{Cliques, find_cliques};

/// The most that one pair adds to a degree, so that degrees fit in a byte.
const MAX_PAIR_WEIGHT: u8 = 3;
/// The edges of a clique of four.
const LEAST_CLIQUE_EDGES: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub graph: Graph,
    pub has_unary: bool,
    /// The least and the greatest predicate.
    pub predicates: RangeInclusive<Pred>,
    /// Sorted, so that the literals on one pair of slots are neighbours.
    pub sides: Vec<Side>,
    /// Where each slot's sides start.
    pub side_starts: Vec<u32>,
    /// For each slot, the slots that must have another value.
    pub differs: Vec<u64>,
    /// The number of slots, rounded up to a vector length.
    pub lanes: usize,
    /// For each slot, what assigning it takes off every degree; then the degrees at the start.
    pub degrees: Vec<u8>,
    /// The slots in cliques, if all literals have one predicate and some form a clique of four.
    pub cliques: Option<Cliques>,
}

impl Network {
    pub(crate) fn new(goals: &[Goal], head: &[Arg], injective: bool) -> Option<Self> {
        let graph = Graph::new(goals, head, injective)?;
        let Graph { edges, unequal, .. } = &graph;
        let count = graph.slots.len();
        let (sides, side_starts) = sorted_sides(edges.iter().copied(), count);
        let mut differs = vec![0; count];
        let lanes = if count <= 4 {
            4
        } else {
            count.next_power_of_two().max(16)
        };
        let mut degrees = vec![0; (count + 1) * lanes];
        for (from, to) in unequal.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            differs[usize::from(from)] |= 1 << to;
            degrees[usize::from(from) * lanes + usize::from(to)] = 1;
        }
        for side in &sides {
            let weight = &mut degrees[usize::from(side.from) * lanes + usize::from(side.to)];
            *weight = MAX_PAIR_WEIGHT.min(*weight + 1);
        }
        for slot in 0..count {
            degrees[count * lanes + slot] = degrees[slot * lanes..][..lanes].iter().sum();
            degrees[slot * lanes + slot] = u8::MAX;
        }
        let predicates = graph.predicates();
        let neighbours = |slot| {
            sides
                .iter()
                .filter(|side| usize::from(side.from) == slot)
                .fold(0, |all, side| all | 1 << side.to)
        };
        let cliques = (predicates.start() == predicates.end() && edges.len() >= LEAST_CLIQUE_EDGES)
            .then(|| find_cliques(&Vec::from_iter((0..count).map(neighbours))))
            .filter(|cliques| cliques[1] != 0);
        Some(Self {
            cliques,
            has_unary: sides.len() < 2 * edges.len(),
            predicates,
            graph,
            sides,
            side_starts,
            differs,
            lanes,
            degrees,
        })
    }
}
