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
/// Steps after which a search for one solution starts again, keeping what it has learned to blame.
const FIRST_RESTART: u64 = 1 << 18;
const MAX_BATCH: usize = 16;
/// High enough that a short search is guided by degrees alone.
const INITIAL_BLAME: f32 = 64.0;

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
pub(crate) struct Tables {
    /// The relation of each edge.
    relations: Vec<usize>,
    /// A [`Space`] for each word and vector length met so far.
    spaces: Vec<Box<dyn Any + Send + Sync>>,
}

impl Tables {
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
        self.relations.clear();
        if let Some(first) = database.numbered_in_order(&network.predicates) {
            self.relations.extend(
                network
                    .edges
                    .iter()
                    .map(|edge| (edge.pred.0 - first.0) as usize),
            );
        } else {
            for edge in &network.edges {
                let Some(relation) = database.position(edge.pred) else {
                    return Ok(false);
                };
                self.relations.push(relation);
            }
        }
        let given = |slot: usize| {
            bits.locals
                .get(&network.slots[slot].value(binding))
                .copied()
        };
        crate::store::with_matrices!(&bits.matrices, matrices => {
            let problem = Problem { network, matrices, relations: &self.relations, first_only: L::FIRST_ONLY };
            let visit: Visit<'_, _> = &mut |domains, gauge| leaves.leaf(domains, gauge);
            match network.lanes {
                4 => solve::<_, 4>(&problem, &given, &mut self.spaces, gauge, visit),
                16 => solve::<_, 16>(&problem, &given, &mut self.spaces, gauge, visit),
                32 => solve::<_, 32>(&problem, &given, &mut self.spaces, gauge, visit),
                _ => solve::<_, 64>(&problem, &given, &mut self.spaces, gauge, visit),
            }
        })
    }
}

struct Problem<'a, W> {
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

struct Space<W, const N: usize> {
    table: Table<W, N>,
    stack: Vec<Node<W, N>>,
    /// The nodes being expanded, each with the slot chosen for it.
    batch: [(Node<W, N>, Option<usize>); MAX_BATCH],
}

/// For each slot and value, what all slots may then be.
struct Table<W, const N: usize> {
    rows: Vec<[W; N]>,
    /// The slots whose rows are filled in. A quick refutation never needs most of them.
    built: u64,
}

#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))
)]
fn solve<W: Word, const N: usize>(
    problem: &Problem<'_, W>,
    given: &dyn Fn(usize) -> Option<u8>,
    spaces: &mut Vec<Box<dyn Any + Send + Sync>>,
    gauge: &mut Gauge,
    visit: Visit<'_, W>,
) -> Result<bool, Stop> {
    let Some(root) = problem.root::<N>(given) else {
        return Ok(false);
    };
    loop {
        if let Some(space) = spaces
            .iter_mut()
            .find_map(|space| space.downcast_mut::<Space<W, N>>())
        {
            return space.search(problem, root, gauge, visit);
        }
        let table = Table::<W, N> {
            rows: Vec::new(),
            built: 0,
        };
        let blank = Node {
            domains: root,
            degrees: [0; N],
        };
        spaces.push(Box::new(Space {
            table,
            stack: vec![blank],
            batch: [(blank, None); MAX_BATCH],
        }));
    }
}

impl<W: Word> Problem<'_, W> {
    /// The domains before any choice, unless one is empty.
    #[inline(always)]
    fn root<const N: usize>(&self, given: &dyn Fn(usize) -> Option<u8>) -> Option<[W; N]> {
        let mut domains = [self.matrices.everything; N];
        let edges = if self.matrices.selective || self.network.has_unary {
            &self.network.edges[..]
        } else {
            &[]
        };
        for (edge, &relation) in edges.iter().zip(self.relations) {
            let (first, second) = (usize::from(edge.first) % N, usize::from(edge.second) % N);
            let projections = &self.matrices.projections[relation];
            domains[first] = domains[first]
                & if first == second {
                    projections.loops
                } else {
                    projections.firsts
                };
            domains[second] = domains[second] & projections.seconds;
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
        for slot in self.network.given.members() {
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

impl<W: Word, const N: usize> Space<W, N> {
    /// Depth-first search that takes several nodes off the stack at a time. One node's work is a
    /// chain of dependent instructions; those of several overlap in the processor.
    #[inline(always)]
    fn search(
        &mut self,
        problem: &Problem<'_, W>,
        root: [W; N],
        gauge: &mut Gauge,
        visit: Visit<'_, W>,
    ) -> Result<bool, Stop> {
        let Self {
            table,
            stack,
            batch,
        } = self;
        let (slots, values) = (problem.network.slots.len(), problem.matrices.chunks * CHUNK);
        let (losses, start) = problem.network.degrees.as_chunks::<N>().0.split_at(slots);
        let mut root = Node {
            domains: root,
            degrees: start[0],
        };
        if table.rows.len() < slots * values {
            table.rows.resize(slots * values, [W::FULL; N]);
        }
        table.built = 0;
        let begun = gauge.steps();
        let mut restart_at = if problem.first_only {
            FIRST_RESTART
        } else {
            u64::MAX
        };
        // Grows each time a slot is left without a value, so that it is then chosen earlier.
        let mut blame = [INITIAL_BLAME; N];
        // Whether arc consistency prunes the root, once tried. If so, it is kept at every node.
        let mut structured = None;
        let mut top = 1;
        stack[0] = root;
        while top > 0 {
            let steps = gauge.steps() - begun;
            if steps > restart_at {
                (stack[0], top, restart_at) = (root, 1, restart_at.saturating_mul(8));
            }
            if steps > CONSISTENCY_AFTER && structured.is_none() {
                let before = root.domains;
                if !table.make_consistent(problem, &mut root, &mut blame, gauge)? {
                    return Ok(false);
                }
                structured = Some(root.domains != before);
                stack[..top]
                    .iter_mut()
                    .for_each(|node| node.domains = meet(&node.domains, &root.domains));
            }
            let careful = structured.is_some_and(|structured| structured || is_careful(steps));
            // Breadth wastes work on easy problems, so it grows with the work done.
            let width = top.min(MAX_BATCH).min(1 + (steps / 32) as usize);
            top -= width;
            for (node, chosen) in stack[top..].iter().zip(&mut batch[..width]) {
                *chosen = (*node, node.choose(&blame));
            }
            for (node, slot) in &mut batch[..width] {
                if careful {
                    if !table.make_consistent(problem, node, &mut blame, gauge)? {
                        continue;
                    }
                    *slot = node.choose(&blame);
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
                    table.of(problem, slot),
                    losses[slot],
                    &mut stack[top..],
                );
                top += alive;
                blame[slot] += f32::from(u8::from(alive == 0));
            }
        }
        Ok(false)
    }
}

/// Whether a long search now keeps arc consistency. It costs several times more on random problems
/// and saves exponential time on chains, so it gets the last eighth of each doubling of the work.
fn is_careful(steps: u64) -> bool {
    steps > CONSISTENCY_AFTER && steps >> (steps.ilog2() - 3) == 0b1111
}

impl<W: Word, const N: usize> Table<W, N> {
    #[inline(always)]
    fn of(&mut self, problem: &Problem<'_, W>, slot: usize) -> &[[W; N]] {
        let values = problem.matrices.chunks * CHUNK;
        let rows = &mut self.rows[slot * values..][..values];
        if self.built & 1 << slot == 0 {
            self.built |= 1 << slot;
            problem.build(slot, rows);
        }
        rows
    }

    /// Removes values that some open neighbour cannot go with. Returns whether any are left.
    #[inline(always)]
    fn make_consistent(
        &mut self,
        problem: &Problem<'_, W>,
        Node { domains, degrees }: &mut Node<W, N>,
        blame: &mut [f32; N],
        gauge: &mut Gauge,
    ) -> Result<bool, Stop> {
        if has_empty(domains) {
            return Ok(false);
        }
        let open = lanes_where::<N>(|lane| degrees[lane] > 0);
        let mut pending = open;
        while pending != 0 {
            let slot = pending.first();
            let rows = self.of(problem, slot);
            let mut support = [W::EMPTY; N];
            for value in domains[slot].members() {
                support = std::array::from_fn(|lane| support[lane] | rows[value][lane]);
            }
            gauge.spend(domains[slot].count().into())?;
            let narrowed = meet(domains, &support);
            if has_empty(&narrowed) {
                blame[slot] += 1.0;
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
    /// The slot with the fewest values for its degree and blame, among those with an open neighbour.
    #[inline(always)]
    fn choose(&self, blame: &[f32; N]) -> Option<usize> {
        const LANE: u32 = 63;
        let mut best = u32::MAX;
        for (lane, blame) in blame.iter().enumerate() {
            // Taking a little off the size puts forced moves first. A degree of 0 gives infinity.
            let ratio = (self.domains[lane].count() as i32 as f32 - 0.8)
                / (f32::from(self.degrees[lane]) * blame);
            best = best.min(ratio.to_bits() & !LANE | lane as u32);
        }
        (best < f32::INFINITY.to_bits()).then_some((best & LANE) as usize % N)
    }

    /// Writes the children that pass forward checking, and returns how many there are.
    #[inline(always)]
    fn expand(self, slot: usize, rows: &[[W; N]], losses: [u8; N], children: &mut [Self]) -> usize {
        let mut degrees = self.degrees;
        for lane in 0..N {
            degrees[lane] = degrees[lane].saturating_sub(losses[lane]);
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
