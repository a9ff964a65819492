//! Unary and binary goals as a constraint network.

use std::ops::RangeInclusive;

use super::{Arg, Goal, Kind};
use crate::store::Pred;
use crate::store::{Cliques, find_cliques};

/// The bits of a mask of slots.
pub(crate) const MAX_SLOTS: usize = 64;
/// The most that one pair adds to a degree, so that degrees fit in a byte.
const MAX_PAIR_WEIGHT: u8 = 3;
/// The edges of a clique of four.
const LEAST_CLIQUE_EDGES: usize = 6;

/// One literal. A unary one has the same slot twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub pred: Pred,
    pub first: u8,
    pub second: u8,
}

/// A binary literal, as seen from one of its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub from: u8,
    pub to: u8,
    /// Whether `from` is the literal's second argument.
    pub backward: bool,
    pub edge: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// What each slot stands for. Constants and bound variables are slots with one value.
    pub slots: Vec<Arg>,
    /// The slots that have their value in advance.
    pub given: u64,
    pub edges: Vec<Edge>,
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
        let mut slots: Vec<Arg> = Vec::with_capacity(16);
        let mut slot = |arg: Arg| {
            let at = slots
                .iter()
                .position(|&known| known == arg)
                .unwrap_or_else(|| {
                    slots.push(arg);
                    slots.len() - 1
                });
            (at < MAX_SLOTS).then_some(at as u8)
        };
        let mut edges = Vec::with_capacity(goals.len());
        let mut unequal = Vec::new();
        for goal in goals {
            match (goal.kind, &goal.args[..]) {
                (Kind::Fact(Pred::CONSTANTS), _) => return None,
                (Kind::Fact(pred), &[first @ second] | &[first, second]) => {
                    edges.push(Edge {
                        pred,
                        first: slot(first)?,
                        second: slot(second)?,
                    });
                }
                (Kind::DIFFER, &[left, right]) if left != right => {
                    unequal.push((slot(left)?, slot(right)?))
                }
                _ => return None,
            }
        }
        // A value that is in no relation has no bit, so every slot must be in some literal.
        let in_edges = edges
            .iter()
            .fold(0u64, |mask, edge| mask | 1 << edge.first | 1 << edge.second);
        if goals.is_empty()
            || in_edges.count_ones() as usize != slots.len()
            || injective && !head.iter().all(|arg| slots.contains(arg))
        {
            return None;
        }
        if injective {
            unequal.extend((0..slots.len() as u8).flat_map(|a| (0..a).map(move |b| (a, b))));
        }
        Some(Self::connect(slots, head, edges, &unequal))
    }

    fn connect(slots: Vec<Arg>, head: &[Arg], edges: Vec<Edge>, unequal: &[(u8, u8)]) -> Self {
        let count = slots.len();
        let is_given = |arg: &Arg| arg.var().is_none() || head.contains(arg);
        let given = slots
            .iter()
            .rev()
            .fold(0, |mask, arg| mask << 1 | u64::from(is_given(arg)));

        let mut sides = Vec::with_capacity(2 * edges.len());
        for (edge, &Edge { first, second, .. }) in (0..)
            .zip(&edges)
            .filter(|(_, edge)| edge.first != edge.second)
        {
            sides.push(Side {
                from: first,
                to: second,
                backward: false,
                edge,
            });
            sides.push(Side {
                from: second,
                to: first,
                backward: true,
                edge,
            });
        }
        sides.sort_unstable_by_key(|side| u16::from(side.from) << 8 | u16::from(side.to));
        let start = |slot| sides.partition_point(|side| usize::from(side.from) < slot) as u32;
        let side_starts = (0..=count).map(start).collect();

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
        let preds = || edges.iter().map(|edge| edge.pred);
        let predicates = preds().min().unwrap_or(Pred(0))..=preds().max().unwrap_or(Pred(0));
        let neighbours = |slot| {
            sides
                .iter()
                .filter(|side| usize::from(side.from) == slot)
                .fold(0, |all, side| all | 1 << side.to)
        };
        let cliques = (predicates.start() == predicates.end() && edges.len() >= LEAST_CLIQUE_EDGES)
            .then(|| find_cliques(&Vec::from_iter((0..count).map(neighbours))))
            .filter(|cliques| cliques[1] != 0);
        Self {
            cliques,
            slots,
            given,
            has_unary: sides.len() < 2 * edges.len(),
            predicates,
            edges,
            sides,
            side_starts,
            differs,
            lanes,
            degrees,
        }
    }
}
