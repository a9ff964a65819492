//! Unary and binary goals as a graph over slots.

use std::ops::RangeInclusive;

use super::{Arg, Goal, Kind, Var};
use crate::store::{Pred, Projections, Word};

/// The bits of a mask of slots.
pub(crate) const MAX_SLOTS: usize = 64;

/// One literal. A unary one has the same slot twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub pred: Pred,
    pub first: u8,
    pub second: u8,
}

/// A binary literal, as seen from one of its slots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
    pub from: u8,
    pub to: u8,
    /// Whether `from` is the literal's second argument.
    pub backward: bool,
    pub edge: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// What each slot stands for. Constants and bound variables are slots with one value.
    pub slots: Vec<Arg>,
    /// The slots that have their value in advance.
    pub given: u64,
    pub edges: Vec<Edge>,
    /// The pairs of slots that must have different values.
    pub unequal: Vec<(u8, u8)>,
}

impl Graph {
    /// `None` if a goal is of another kind, or there are too many slots.
    pub(crate) fn new(goals: &[Goal], head: &[Arg], injective: bool) -> Option<Self> {
        let mut slots: Vec<Arg> = Vec::with_capacity(16);
        // Where each variable probably is, which saves a search of unpredictable length.
        let mut guesses = [0u8; MAX_SLOTS];
        let mut slot = |arg: Arg| {
            let guess = &mut guesses[arg.var().map_or(0, Var::index) % MAX_SLOTS];
            if slots.get(usize::from(*guess)) != Some(&arg) {
                let at = slots.iter().position(|&known| known == arg);
                let at = at.unwrap_or_else(|| {
                    slots.push(arg);
                    slots.len() - 1
                });
                *guess = (at < MAX_SLOTS).then_some(at as u8)?;
            }
            Some(*guess)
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
        let is_given = |arg: &Arg| arg.var().is_none() || head.contains(arg);
        let given = slots
            .iter()
            .rev()
            .fold(0, |mask, arg| mask << 1 | u64::from(is_given(arg)));

        Some(Self {
            slots,
            given,
            edges,
            unequal,
        })
    }

    /// The least and the greatest predicate.
    pub(crate) fn predicates(&self) -> RangeInclusive<Pred> {
        let preds = || self.edges.iter().map(|edge| edge.pred);
        preds().min().unwrap_or(Pred(0))..=preds().max().unwrap_or(Pred(0))
    }

    /// Keeps each slot to the constants that its relations have in its place. `relations` has
    /// that of each edge, and `N` is at least the number of slots.
    #[inline(always)]
    pub(crate) fn project<W: Word, const N: usize>(
        &self,
        projections: &[Projections<W>],
        relations: &[usize],
        domains: &mut [W; N],
    ) {
        for (edge, &relation) in self.edges.iter().zip(relations) {
            let first = usize::from(edge.first) % N;
            let second = usize::from(edge.second) % N;
            let projections = &projections[relation];
            domains[first] = domains[first]
                & if first == second {
                    projections.loops
                } else {
                    projections.firsts
                };
            domains[second] = domains[second] & projections.seconds;
        }
    }
}

/// Both sides of each binary literal, by `from` and then by `to`, and where each slot's sides start.
/// It is a radix sort whose two passes have the same buckets.
pub(crate) fn sorted_sides(
    edges: impl Iterator<Item = Edge> + Clone,
    slots: usize,
) -> (Vec<Side>, Vec<u32>) {
    let binary = (0..)
        .zip(edges)
        .filter(|(_, edge)| edge.first != edge.second);
    let mut starts = [0; MAX_SLOTS + 1];
    for (_, edge) in binary.clone() {
        starts[usize::from(edge.first) + 1] += 1;
        starts[usize::from(edge.second) + 1] += 1;
    }
    (0..slots).for_each(|slot| starts[slot + 1] += starts[slot]);
    let place = |sides: &mut [Side], next: &mut [u32], slot: u8, side: Side| {
        sides[next[usize::from(slot)] as usize] = side;
        next[usize::from(slot)] += 1;
    };
    let mut sides = vec![Side::default(); starts[slots] as usize];
    let mut by_target = sides.clone();
    let mut next = starts;
    for (edge, Edge { first, second, .. }) in binary {
        for (from, to, backward) in [(first, second, false), (second, first, true)] {
            let side = Side {
                from,
                to,
                backward,
                edge,
            };
            place(&mut by_target, &mut next, to, side);
        }
    }
    next = starts;
    for side in by_target {
        place(&mut sides, &mut next, side.from, side);
    }
    (sides, starts[..=slots].to_vec())
}
