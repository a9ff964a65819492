//! A query as the stages of a join.

use std::ops::{Range, RangeInclusive};

use super::order::Estimate;
use crate::query::{Arg, Case, Edge, Graph, Side, sorted_sides};
use crate::store::planes::Planes;
use crate::store::{Pred, Word};

/// An open variable is checked ahead of its turn if it is expected to have fewer values than this.
const FEW_VALUES: f32 = 2.0;
/// A join does not look at the clock, and this keeps it to milliseconds.
const MAX_GOALS: usize = 1 << 10;

/// The values of a variable that agree with those bound before it.
#[derive(Clone, Debug)]
pub(super) struct Domain {
    pub slot: usize,
    /// Its sides that lead to bound slots, in [`Program::lookups`].
    pub lookups: Range<usize>,
}

/// Binding one more variable.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub domain: Domain,
    /// The domains that must then have a value, in [`Program::checks`].
    pub checks: Range<usize>,
    /// The slots of earlier stages that are read from here on.
    pub kept: u64,
}

#[derive(Debug)]
pub(super) struct Program {
    pub graph: Graph,
    pub predicates: RangeInclusive<Pred>,
    pub has_unary: bool,
    /// Of the edges, and of the inequalities as edges after those.
    sides: Vec<Side>,
    side_starts: Vec<u32>,
    is_scheduled: bool,
    /// The stages of each independent part.
    pub parts: Vec<Range<usize>>,
    pub stages: Vec<Stage>,
    pub checks: Vec<Domain>,
    pub lookups: Vec<Side>,
}

impl<'a> Case<'a> {
    /// Whether both are the same case of the same query.
    pub(super) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.rule, other.rule) && self.has_head == other.has_head
    }

    /// The arguments that are bound in advance.
    pub(super) fn head(self) -> &'a [Arg] {
        if self.has_head { &self.rule.head } else { &[] }
    }
}

impl Program {
    /// `None` unless the case is a [`Graph`], and not a huge one.
    pub(super) fn new(case: Case<'_>) -> Option<Self> {
        if case.rule.body.len() > MAX_GOALS {
            return None;
        }
        let graph = Graph::new(&case.rule.body, case.head(), case.object_identity)?;
        let unequal = graph.unequal.iter().map(|&(first, second)| Edge {
            pred: Pred::CONSTANTS,
            first,
            second,
        });
        let edges = graph.edges.iter().copied().chain(unequal);
        let (sides, side_starts) = sorted_sides(edges, graph.slots.len());
        Some(Self {
            predicates: graph.predicates(),
            has_unary: sides.len() < 2 * (graph.edges.len() + graph.unequal.len()),
            parts: Vec::new(),
            stages: Vec::with_capacity(graph.slots.len()),
            checks: Vec::with_capacity(graph.slots.len()),
            lookups: Vec::with_capacity(sides.len()),
            graph,
            sides,
            side_starts,
            is_scheduled: false,
        })
    }

    pub(super) fn sides_of(&self, slot: usize) -> &[Side] {
        &self.sides[self.side_range(slot)]
    }

    fn side_range(&self, slot: usize) -> Range<usize> {
        self.side_starts[slot] as usize..self.side_starts[slot + 1] as usize
    }

    /// Makes the stages, for examples like the first that it is given.
    #[inline]
    pub(super) fn schedule(&mut self, planes: &Planes) {
        if !std::mem::replace(&mut self.is_scheduled, true) {
            self.add_parts(planes);
        }
    }

    fn add_parts(&mut self, planes: &Planes) {
        let slots = self.graph.slots.len();
        let mut estimate = Estimate::new(slots, planes.everything.count(), planes.density);
        for edge in &self.graph.edges {
            estimate.link(edge.first.into(), edge.second.into(), 1);
            estimate.link(
                edge.second.into(),
                edge.first.into(),
                u8::from(edge.first != edge.second),
            );
        }
        for &(first, second) in &self.graph.unequal {
            estimate.link(first.into(), second.into(), 0);
            estimate.link(second.into(), first.into(), 0);
        }
        estimate.finish(self.graph.given);
        let mut open = u64::MAX >> (u64::BITS as usize - slots) & !self.graph.given;
        while open != 0 {
            let component = estimate.component(open.first());
            open &= !component;
            // The domain of a variable on its own is known without a search.
            if component.count() > 1 {
                self.add_part(&estimate, component);
            }
        }
    }

    fn add_part(&mut self, estimate: &Estimate, component: u64) {
        let first = self.stages.len();
        let order = estimate.order(component);
        let order = &order[..component.count() as usize];
        let mut turns = order.iter().copied().map(usize::from);
        let mut open = component;
        let mut bound = 0;
        let mut next = turns.next();
        while let Some(slot) = next {
            let domain = self.domain(slot, bound);
            open &= !u64::bit(slot);
            bound |= u64::bit(slot);
            let touched = estimate.neighbours[slot] & open;
            // A variable whose neighbours are all bound needs a value, but it does not matter which.
            let is_last = |&other: &usize| estimate.neighbours[other] & open == 0;
            let last = touched.members().filter(is_last);
            open &= !last.fold(0, |all, other| all | u64::bit(other));
            next = turns.find(|&slot| open >> slot & 1 == 1);
            let checks_start = self.checks.len();
            for other in touched.members().filter(|&other| Some(other) != next) {
                if open >> other & 1 == 0 || estimate.values_after(other, bound) < FEW_VALUES {
                    let check = self.domain(other, bound);
                    self.checks.push(check);
                }
            }
            self.stages.push(Stage {
                domain,
                checks: checks_start..self.checks.len(),
                kept: bound & !u64::bit(slot) & estimate.around(open | touched),
            });
        }
        self.parts.push(first..self.stages.len());
    }

    fn domain(&mut self, slot: usize, bound: u64) -> Domain {
        let start = self.lookups.len();
        let sides = &self.sides[self.side_range(slot)];
        self.lookups.extend_from_slice(sides);
        // Writing first and deciding after saves a branch that cannot be predicted.
        let mut end = start;
        for side in sides {
            self.lookups[end] = *side;
            end += (bound >> side.to & 1) as usize;
        }
        self.lookups.truncate(end);
        Domain {
            slot,
            lookups: start..end,
        }
    }
}
