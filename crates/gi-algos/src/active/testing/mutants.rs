//! The ways in which a hypothesis may be wrong, and how far the tests have ruled each out.
//!
//! A *mutant* is a pair of transitions. The first, its *entry*, leads not to its target but to a copy.
//! The copy behaves alike all the way to the second transition, whose output *reveals* it. A test that
//! takes the two in turn *kills* the mutant, the less surely the more it strays between them, since a
//! detour may lead back to the known states.

use gi_core::StateId;
use smallvec::SmallVec;

use super::distances::{Distances, UNREACHABLE};
use super::prior::Prior;
use super::transfers::{Ghosts, Transfers};
use crate::active::table::{Edge, INITIAL, Table};
use crate::active::tree::{Node, Tree};

/// How many steps back an entry may lie.
const MEMORY: usize = 10;
/// Beyond this many mutants, several share a place.
const MAX_PLACES: usize = 1 << 24;
/// An odd number that scatters the mutants over the places.
const SCATTER: usize = 0x9E37_79B1;
/// The chance that a shortest path between the two transitions kills their mutant.
const DIRECT_KILL: f32 = 0.8;
/// What is left of that chance after each needless move, and after each loop.
const PAST_DETOUR: f32 = 0.6;
const PAST_LOOP: f32 = 0.85;
/// The power of the distance by which a mutant's weight falls.
const FALLOFF: f32 = 3.0;
/// Smaller numbers are slow to compute with.
const LEAST_SURVIVAL: f32 = 1e-12;

/// A recent transition of a test, as a possible entry.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    edge: u32,
    input: u32,
    target: u32,
    /// Its prior weight, or 0 if the place is free.
    weight: f32,
    /// The transitions since, that changed the state and that did not.
    moves: u8,
    loops: u8,
}

/// The last steps of a test.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    entries: [Entry; MEMORY],
    length: usize,
    ghosts: Ghosts,
    pub state: StateId,
}

impl Trail {
    pub fn new() -> Self {
        Self {
            entries: [Entry::default(); MEMORY],
            length: 0,
            ghosts: Ghosts::default(),
            state: INITIAL,
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn last(&self) -> Option<Edge> {
        (self.length > 0).then(|| self.recent(0))
    }

    /// The transition that was taken `back` steps before the last.
    pub fn recent(&self, back: usize) -> Edge {
        Edge(self.entries[(self.length - 1 - back) % MEMORY].edge)
    }
}

#[derive(Debug)]
pub struct Mutants<'t> {
    pub table: &'t Table,
    pub prior: Prior,
    pub distances: Distances,
    pub transfers: Transfers<'t>,
    /// The chance that each mutant has escaped the tests so far.
    survival: Vec<f32>,
    /// The weight of a mutant, by the distance from its entry to where it is revealed.
    nearness: [f32; MEMORY],
    /// The chance of a kill, by the needless moves and by the loops on the way.
    kills: [[f32; MEMORY]; MEMORY],
}

impl<'t> Mutants<'t> {
    /// The mutants that are left after the observations in `tree`.
    pub fn new(table: &'t Table, prior: Prior, tree: &Tree) -> Self {
        let kill = |moves: usize, loops: usize| {
            DIRECT_KILL * PAST_DETOUR.powi(moves as i32) * PAST_LOOP.powi(loops as i32)
        };
        let mut mutants = Self {
            table,
            transfers: Transfers::new(table, &prior),
            prior,
            distances: Distances::new(table),
            survival: vec![1.0; table.edge_count().pow(2).min(MAX_PLACES)],
            nearness: std::array::from_fn(|distance| (1.0 + distance as f32).powf(-FALLOFF)),
            kills: std::array::from_fn(|moves| std::array::from_fn(|loops| kill(moves, loops))),
        };
        let mut waiting = vec![(Node::ROOT, Trail::new())];
        while let Some((node, trail)) = waiting.pop() {
            for &(input, child) in tree.children(node) {
                let mut trail = trail;
                let edge = table.edge(trail.state, input);
                mutants.take(&mut trail, edge);
                waiting.push((child, trail));
            }
        }
        mutants
    }

    /// Whether there are too many for each to have a place of its own.
    pub fn are_vast(&self) -> bool {
        self.survival.len() == MAX_PLACES
    }

    fn place(&self, entry: u32, reveal: Edge) -> usize {
        if !self.are_vast() {
            return reveal.index() * self.table.edge_count() + entry as usize;
        }
        (reveal.index().wrapping_mul(SCATTER)).wrapping_add(entry as usize) % MAX_PLACES
    }

    /// The weight that is left on one mutant.
    pub fn weight(&self, entry: Edge, reveal: Edge) -> f32 {
        let table = self.table;
        let distance = self
            .distances
            .between(table.target(entry), table.source(reveal));
        if distance == UNREACHABLE {
            return 0.0;
        }
        let prior = self.prior.entry[entry.index()] * self.prior.reveal[reveal.index()];
        let nearness = self.nearness[usize::from(distance).min(MEMORY - 1)];
        let influence = self.prior.influence(table.input(reveal))[table.input(entry).index()];
        prior * influence * nearness * self.survival[self.place(entry.0, reveal)]
    }

    /// For each entry of `trail`: the distance that it has come, and the chance of a kill now.
    fn chances<'a>(&'a self, trail: &'a Trail) -> impl Iterator<Item = (&'a Entry, usize, f32)> {
        let distances = self.distances.to(trail.state);
        let entries = trail.entries.iter().filter(|entry| entry.weight > 0.0);
        entries.map(|entry| {
            let distance = usize::from(distances[entry.target as usize]);
            let detour = usize::from(entry.moves) - distance;
            (
                entry,
                distance,
                self.kills[detour][usize::from(entry.loops)],
            )
        })
    }

    /// Takes `edge` on trial, and returns the weight that it would kill.
    pub fn rehearse(&self, trail: &mut Trail, edge: Edge) -> f32 {
        let input = self.table.input(edge);
        let influence = self.prior.influence(input);
        let killed = |(entry, distance, chance): (&Entry, usize, f32)| {
            let survival = self.survival[self.place(entry.edge, edge)];
            entry.weight
                * influence[entry.input as usize]
                * self.nearness[distance]
                * survival
                * chance
        };
        let killed: f32 = self.chances(trail).map(killed).sum();
        let mut killed = killed * self.prior.reveal[edge.index()];
        let previous = trail.last();
        let add = |id| killed += self.transfers.weight(id);
        self.transfers
            .step(&mut trail.ghosts, previous, edge, input, add);
        self.advance(trail, edge);
        killed
    }

    /// Takes `edge` in a test that is passed.
    pub fn take(&mut self, trail: &mut Trail, edge: Edge) {
        let mut kills = [(0, 0.0); MEMORY];
        for (kill, (entry, _, chance)) in kills.iter_mut().zip(self.chances(trail)) {
            *kill = (self.place(entry.edge, edge), chance);
        }
        for (place, chance) in kills {
            self.survival[place] = (self.survival[place] * (1.0 - chance)).max(LEAST_SURVIVAL);
        }
        let previous = trail.last();
        let input = self.table.input(edge);
        let mut killed = SmallVec::<[_; 16]>::new();
        self.transfers
            .step(&mut trail.ghosts, previous, edge, input, |id| {
                killed.push(id)
            });
        killed.into_iter().for_each(|id| self.transfers.kill(id));
        self.advance(trail, edge);
    }

    fn advance(&self, trail: &mut Trail, edge: Edge) {
        let target = self.table.target(edge);
        let is_loop = target == trail.state;
        for entry in &mut trail.entries {
            entry.loops += u8::from(is_loop);
            entry.moves += u8::from(!is_loop);
            if entry.edge == edge.0 {
                entry.weight = 0.0;
            }
        }
        trail.entries[trail.length % MEMORY] = Entry {
            edge: edge.0,
            input: self.table.input(edge).number(),
            target: target.number(),
            weight: self.prior.entry[edge.index()],
            moves: 0,
            loops: 0,
        };
        trail.length += 1;
        trail.state = target;
    }
}
