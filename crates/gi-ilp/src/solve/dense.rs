//! Search over bit matrices, with one vector lane for each variable.
//!
//! For a variable and a value, one row of a table holds what every other variable may then be.
//! Forward checking is thus one AND of two vectors, however many literals the variable is in.

use std::any::Any;
use std::ops::ControlFlow;

use gi_core::Stop;

use super::Gauge;
use crate::query::{Network, Side};
use crate::store::{BitIndex, CHUNK, Database, Matrices, Value, Word};

/// Steps of plain forward checking, after which arc consistency is tried now and then.
const CONSISTENCY_AFTER: u64 = 1 << 12;
/// Steps after which a search for one solution starts again, keeping the weights that it has learned.
const FIRST_RESTART: u64 = 1 << 18;
const RESTART_GROWTH: u64 = 8;
/// The most nodes expanded at once, and the steps after which one more is.
const MAX_BATCH: usize = 16;
const STEPS_PER_BATCH_NODE: u64 = 32;
/// Taken off the size of a domain, which puts forced moves first.
const SIZE_DISCOUNT: f32 = 0.8;
/// High enough that a short search is guided by degrees alone.
const INITIAL_WEIGHT: f32 = 64.0;

/// Receives the solutions of a network, many at a time.
pub(crate) trait Leaves {
    /// Whether one leaf is enough, so that the search may start again without repeating any.
    const FIRST_ONLY: bool = false;

    /// Every choice of one member from each of `domains`, slot by slot, is a solution.
    fn leaf<W: Word>(&mut self, domains: &[W], gauge: &mut Gauge) -> Result<ControlFlow<()>, Stop>;
}

type Visit<'a, W> = &'a mut dyn FnMut(&[W], &mut Gauge) -> Result<ControlFlow<()>, Stop>;

/// Memory that one test after another reuses.
#[derive(Debug, Default)]
pub(crate) struct Dense {
    /// The relation of each edge.
    relations: Vec<usize>,
    /// A [`Scratch`] for each word and vector length met so far.
    scratches: Vec<Box<dyn Any + Send + Sync>>,
}

impl Dense {
    /// Searches `network` in `bits`, which indexes `database`. Returns whether `leaves` ended it.
    #[inline]
    pub(crate) fn search<L: Leaves>(
        &mut self,
        network: &Network,
        (database, bits): (&Database, &BitIndex),
        binding: &[Value],
        gauge: &mut Gauge,
        leaves: &mut L,
    ) -> Result<bool, Stop> {
        let predicates = network.graph.edges.iter().map(|edge| edge.pred);
        if !database.positions(predicates, &network.predicates, &mut self.relations) {
            return Ok(false);
        }
        let given = |slot: usize| {
            bits.locals
                .get(&network.graph.slots[slot].value(binding))
                .copied()
        };
        crate::store::with_matrices!(&bits.matrices, matrices => {
            let instance = DenseInstance { network, matrices, relations: &self.relations, first_only: L::FIRST_ONLY };
            let visit: Visit<'_, _> = &mut |domains, gauge| leaves.leaf(domains, gauge);
            match network.lanes {
                4 => solve::<_, 4>(&instance, &given, &mut self.scratches, gauge, visit),
                16 => solve::<_, 16>(&instance, &given, &mut self.scratches, gauge, visit),
                32 => solve::<_, 32>(&instance, &given, &mut self.scratches, gauge, visit),
                _ => solve::<_, 64>(&instance, &given, &mut self.scratches, gauge, visit),
            }
        })
    }
}

struct DenseInstance<'a, W> {
    network: &'a Network,
    matrices: &'a Matrices<W>,
    relations: &'a [usize],
    first_only: bool,
}

/// A partial assignment that has passed forward checking.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Node<W, const N: usize> {
    domains: [W; N],
    /// Each slot's weighted number of open neighbours; 0 once it is assigned.
    degrees: [u8; N],
}

struct Scratch<W, const N: usize> {
    supports: Supports<W, N>,
    stack: Vec<Node<W, N>>,
    /// The nodes being expanded, each with the slot chosen for it.
    batch: [(Node<W, N>, Option<usize>); MAX_BATCH],
}

/// For each slot and value, what all slots may then be.
struct Supports<W, const N: usize> {
    rows: Vec<[W; N]>,
    /// The slots whose rows are filled in. A quick refutation never needs most of them.
    built: u64,
}

#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))
)]
fn solve<W: Word, const N: usize>(
    instance: &DenseInstance<'_, W>,
    given: &dyn Fn(usize) -> Option<u8>,
    scratches: &mut Vec<Box<dyn Any + Send + Sync>>,
    gauge: &mut Gauge,
    visit: Visit<'_, W>,
) -> Result<bool, Stop> {
    let Some(root) = instance.root::<N>(given) else {
        return Ok(false);
    };
    loop {
        if let Some(scratch) = scratches
            .iter_mut()
            .find_map(|scratch| scratch.downcast_mut::<Scratch<W, N>>())
        {
            return scratch.search(instance, root, gauge, visit);
        }
        let supports = Supports::<W, N> {
            rows: Vec::new(),
            built: 0,
        };
        let blank = Node {
            domains: root,
            degrees: [0; N],
        };
        scratches.push(Box::new(Scratch {
            supports,
            stack: vec![blank],
            batch: [(blank, None); MAX_BATCH],
        }));
    }
}

impl<W: Word> DenseInstance<'_, W> {
    /// The domains before any choice, unless one is empty.
    #[inline(always)]
    fn root<const N: usize>(&self, given: &dyn Fn(usize) -> Option<u8>) -> Option<[W; N]> {
        let mut domains = [self.matrices.everything; N];
        let graph = &self.network.graph;
        if self.matrices.selective || self.network.has_unary {
            graph.project(&self.matrices.projections, self.relations, &mut domains);
        }
        if let Some(ours) = self.network.cliques
            && let Some(theirs) = self.matrices.cliques(self.relations[0])
        {
            for (slots, constants) in ours.into_iter().zip(theirs) {
                let allowed = constants
                    .members()
                    .fold(W::EMPTY, |all, constant| all | W::bit(constant));
                slots
                    .members()
                    .for_each(|slot| domains[slot] = domains[slot] & allowed);
            }
        }
        for slot in graph.given.members() {
            domains[slot] = domains[slot] & W::bit(given(slot)?.into());
        }
        (!has_empty(&domains)).then_some(domains)
    }

    /// Fills in the rows of `slot`, one for each of its values.
    #[inline(always)]
    fn build<const N: usize>(&self, slot: usize, rows: &mut [[W; N]]) {
        let Network {
            sides,
            side_starts,
            differs,
            ..
        } = self.network;
        let sides = &sides[side_starts[slot] as usize..side_starts[slot + 1] as usize];
        let chunks = self.matrices.chunks;
        for (chunk, rows) in rows.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            for (value, row) in rows.iter_mut().enumerate() {
                *row = [W::FULL; N];
                row[slot % N] = W::bit(chunk * CHUNK + value);
            }
            let matrix = |side: &Side| {
                &self.matrices.rows[(2 * self.relations[side.edge as usize]
                    + usize::from(side.backward))
                    * chunks
                    + chunk]
            };
            let mut sides = sides.iter().peekable();
            while let Some(side) = sides.next() {
                let mut allowed = *matrix(side);
                while let Some(parallel) = sides.next_if(|next| next.to == side.to) {
                    allowed = meet(&allowed, matrix(parallel));
                }
                for value in 0..CHUNK {
                    rows[value][usize::from(side.to) % N] = allowed[value];
                }
            }
        }
        for other in differs[slot].members() {
            for (value, row) in rows.iter_mut().enumerate() {
                row[other] = row[other] & !W::bit(value);
            }
        }
    }
}

impl<W: Word, const N: usize> Scratch<W, N> {
    /// Depth-first search that takes several nodes off the stack at a time. One node's work is a
    /// chain of dependent instructions; those of several overlap in the processor.
    #[inline(always)]
    fn search(
        &mut self,
        instance: &DenseInstance<'_, W>,
        root: [W; N],
        gauge: &mut Gauge,
        visit: Visit<'_, W>,
    ) -> Result<bool, Stop> {
        let Self {
            supports,
            stack,
            batch,
        } = self;
        let slots = instance.network.graph.slots.len();
        let values = instance.matrices.chunks * CHUNK;
        let (degree_drops, start) = instance.network.degrees.as_chunks::<N>().0.split_at(slots);
        let mut root = Node {
            domains: root,
            degrees: start[0],
        };
        if supports.rows.len() < slots * values {
            supports.rows.resize(slots * values, [W::FULL; N]);
        }
        supports.built = 0;
        let begun = gauge.steps();
        let mut restart_at = if instance.first_only {
            FIRST_RESTART
        } else {
            u64::MAX
        };
        // Grows each time a slot is left without a value, so that it is then chosen earlier.
        let mut weights = [INITIAL_WEIGHT; N];
        // Whether arc consistency prunes the root, once tried. If so, it is kept at every node.
        let mut root_pruned = None;
        let mut top = 1;
        stack[0] = root;
        while top > 0 {
            let steps = gauge.steps() - begun;
            if steps > restart_at {
                stack[0] = root;
                top = 1;
                restart_at = restart_at.saturating_mul(RESTART_GROWTH);
            }
            if steps > CONSISTENCY_AFTER && root_pruned.is_none() {
                let before = root.domains;
                if !supports.make_consistent(instance, &mut root, &mut weights, gauge)? {
                    return Ok(false);
                }
                root_pruned = Some(root.domains != before);
                stack[..top]
                    .iter_mut()
                    .for_each(|node| node.domains = meet(&node.domains, &root.domains));
            }
            let keep_consistent =
                root_pruned.is_some_and(|root_pruned| root_pruned || is_consistency_turn(steps));
            // Breadth wastes work on easy problems, so it grows with the work done.
            let width = top
                .min(MAX_BATCH)
                .min(1 + (steps / STEPS_PER_BATCH_NODE) as usize);
            top -= width;
            for (node, chosen) in stack[top..].iter().zip(&mut batch[..width]) {
                *chosen = (*node, node.choose(&weights));
            }
            for (node, slot) in &mut batch[..width] {
                if keep_consistent {
                    if !supports.make_consistent(instance, node, &mut weights, gauge)? {
                        continue;
                    }
                    *slot = node.choose(&weights);
                }
                let Some(slot) = *slot else {
                    if visit(&node.domains[..slots], gauge)?.is_break() {
                        return Ok(true);
                    }
                    continue;
                };
                gauge.spend(node.domains[slot].count().into())?;
                if stack.len() < top + values {
                    stack.resize(2 * (top + values), root);
                }
                let alive = node.expand(
                    slot,
                    supports.of(instance, slot),
                    degree_drops[slot],
                    &mut stack[top..],
                );
                top += alive;
                weights[slot] += f32::from(u8::from(alive == 0));
            }
        }
        Ok(false)
    }
}

/// Whether a long search now keeps arc consistency. It costs several times more on random problems
/// and saves exponential time on chains, so it gets the last eighth of each doubling of the work.
fn is_consistency_turn(steps: u64) -> bool {
    steps > CONSISTENCY_AFTER && steps >> (steps.ilog2() - 3) == 0b1111
}

impl<W: Word, const N: usize> Supports<W, N> {
    #[inline(always)]
    fn of(&mut self, instance: &DenseInstance<'_, W>, slot: usize) -> &[[W; N]] {
        let values = instance.matrices.chunks * CHUNK;
        let rows = &mut self.rows[slot * values..][..values];
        if self.built & 1 << slot == 0 {
            self.built |= 1 << slot;
            instance.build(slot, rows);
        }
        rows
    }

    /// Removes values that some open neighbour cannot go with. Returns whether any are left.
    #[inline(always)]
    fn make_consistent(
        &mut self,
        instance: &DenseInstance<'_, W>,
        Node { domains, degrees }: &mut Node<W, N>,
        weights: &mut [f32; N],
        gauge: &mut Gauge,
    ) -> Result<bool, Stop> {
        if has_empty(domains) {
            return Ok(false);
        }
        let open = lanes_where::<N>(|lane| degrees[lane] > 0);
        let mut pending = open;
        while pending != 0 {
            let slot = pending.first();
            let rows = self.of(instance, slot);
            let mut support = [W::EMPTY; N];
            for value in domains[slot].members() {
                support = std::array::from_fn(|lane| support[lane] | rows[value][lane]);
            }
            gauge.spend(domains[slot].count().into())?;
            let narrowed = meet(domains, &support);
            if has_empty(&narrowed) {
                weights[slot] += 1.0;
                return Ok(false);
            }
            pending = pending.without_first()
                | open & lanes_where::<N>(|lane| narrowed[lane] != domains[lane]);
            *domains = narrowed;
        }
        Ok(true)
    }
}

#[inline(always)]
fn meet<W: Word, const N: usize>(a: &[W; N], b: &[W; N]) -> [W; N] {
    let mut both = *a;
    for lane in 0..N {
        both[lane] = both[lane] & b[lane];
    }
    both
}

#[inline(always)]
fn has_empty<W: Word, const N: usize>(domains: &[W; N]) -> bool {
    domains
        .iter()
        .fold(false, |any, &domain| any | (domain == W::EMPTY))
}

#[inline(always)]
fn lanes_where<const N: usize>(test: impl Fn(usize) -> bool) -> u64 {
    (0..N).fold(0, |mask, lane| mask | u64::from(test(lane)) << lane)
}

impl<W: Word, const N: usize> Node<W, N> {
    /// The slot with the fewest values for its degree and weight (dom/wdeg), among those with an open neighbour.
    #[inline(always)]
    fn choose(&self, weights: &[f32; N]) -> Option<usize> {
        // The lane goes in the lowest bits of the ratio, so that one minimum finds both.
        const LANE: u32 = 63;
        let mut best = u32::MAX;
        for (lane, weight) in weights.iter().enumerate() {
            // A degree of 0 gives infinity.
            let ratio = (self.domains[lane].count() as i32 as f32 - SIZE_DISCOUNT)
                / (f32::from(self.degrees[lane]) * weight);
            best = best.min(ratio.to_bits() & !LANE | lane as u32);
        }
        (best < f32::INFINITY.to_bits()).then_some((best & LANE) as usize % N)
    }

    /// Writes the children that pass forward checking, and returns how many there are.
    #[inline(always)]
    fn expand(
        self,
        slot: usize,
        rows: &[[W; N]],
        degree_drops: [u8; N],
        children: &mut [Self],
    ) -> usize {
        let mut degrees = self.degrees;
        for lane in 0..N {
            degrees[lane] = degrees[lane].saturating_sub(degree_drops[lane]);
        }
        // A dead child is written too, and then overwritten: cheaper than a mispredicted branch.
        let mut alive = 0;
        for value in self.domains[slot].members() {
            let domains = meet(&self.domains, &rows[value]);
            children[alive] = Self { domains, degrees };
            alive += usize::from(!has_empty(&domains));
        }
        alive
    }
}
