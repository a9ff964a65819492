//! Composing tests that kill as many mutants as they can for their length.
//!
//! A test grows by a few inputs at a time. Each time several pieces are drawn, in several ways, and the
//! one that kills most for its cost is taken. The test ends when the best piece starts with a reset.

use gi_core::{StateId, Symbol};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::cycles::Cycles;
use super::distances::UNREACHABLE;
use super::lottery::Lottery;
use super::mutants::{Mutants, Trail};
use super::prior::{Lesson, Prior};
use super::separation::Separation;
use crate::active::table::{Edge, INITIAL, Table};
use crate::active::tree::Tree;

/// The pieces that each is chosen from.
const PIECES: usize = 8;
/// The same where tests can reach few of the mutants, so that choosing gains little for its time.
const PIECES_IF_VAST: usize = 2;
/// The mutants, and the transfers, that one to aim at is chosen from.
const MUTANTS_DRAWN: usize = 10;
const TRANSFERS_DRAWN: usize = 24;
/// A test ends once it has grown by this many inputs, or by twice the states if that is more.
const LONG_TEST: usize = 100;
/// Added to the cost of each piece, so that longer ones have their chance.
const PIECE_COST: f32 = 1.0;
/// The chance that a piece first goes to another transition.
const HOP: f32 = 0.5;
/// The chances of one more step in a walk, and in a short one.
const WALK_GOES_ON: f32 = 0.88;
const SHORT_WALK_GOES_ON: f32 = 0.5;
/// The chance that a path takes a loop that is drawn on its way.
const LOOP_ON_THE_WAY: f32 = 0.45;
/// The share of the inputs that goes to repeating cycles.
const CYCLE_SHARE: f32 = 0.15;

/// How many of a test's last transitions are aimed from.
const RECENT_ENTRIES: usize = 3;

/// A way to draw a piece.
#[derive(Clone, Copy, Debug)]
enum Way {
    /// Towards a transfer that is left.
    Transfer,
    /// Towards a plain mutant that is left.
    Mutant,
    /// A random walk.
    Walk,
    /// A short walk, and inputs that revealed a state before.
    Witness,
    /// A short walk, and inputs that identify the state that it reaches.
    Identifier,
}

/// The ways, each with its share of the draws.
const WAYS: [(Way, f32); 5] = [
    (Way::Transfer, 0.39),
    (Way::Mutant, 0.29),
    (Way::Walk, 0.14),
    (Way::Witness, 0.1),
    (Way::Identifier, 0.08),
];

/// A few inputs, and the state that they lead to.
#[derive(Clone, Debug)]
struct Piece {
    resets: bool,
    inputs: Vec<Symbol>,
    state: StateId,
}

impl Piece {
    fn new() -> Self {
        Self {
            resets: false,
            inputs: Vec::new(),
            state: INITIAL,
        }
    }

    fn push(&mut self, table: &Table, input: Symbol) {
        self.inputs.push(input);
        self.state = table.row(self.state)[input.index()].0;
    }
}

#[derive(Debug)]
pub struct Tester<'t> {
    table: &'t Table,
    lessons: &'t [Lesson],
    mutants: Mutants<'t>,
    separation: Separation,
    entries: Lottery,
    reveals: Lottery,
    rng: ChaCha8Rng,
    /// The start of the next test.
    opening: Piece,
    cycles: Cycles,
    /// The inputs that may be spent on cycles now.
    cycle_credit: f32,
}

impl<'t> Tester<'t> {
    /// A tester for a hypothesis that agrees with `tree`.
    pub fn new(table: &'t Table, tree: &Tree, lessons: &'t [Lesson], rng: ChaCha8Rng) -> Self {
        let mutants = Mutants::new(table, Prior::new(table, lessons), tree);
        Self {
            table,
            lessons,
            entries: Lottery::new(&mutants.prior.entry),
            reveals: Lottery::new(&mutants.prior.reveal),
            cycles: Cycles::new(table, &mutants.distances, &mutants.prior.entry),
            cycle_credit: 0.0,
            mutants,
            separation: Separation::new(table),
            rng,
            opening: Piece::new(),
        }
    }

    /// The next test, on the assumption that those before it were passed.
    pub fn next_test(&mut self, tree: &Tree) -> Vec<Symbol> {
        let mut opening = Piece::new();
        if self.cycle_credit > 0.0
            && let Some(inputs) = self.cycles.next(self.table, &self.mutants.distances, tree)
        {
            self.cycle_credit -= inputs.len() as f32;
            opening.inputs = inputs;
        } else {
            std::mem::swap(&mut opening, &mut self.opening);
        }
        let test = self.compose(opening);
        self.cycle_credit += CYCLE_SHARE * test.len() as f32;
        test
    }

    /// A test that starts with `best`.
    fn compose(&mut self, mut best: Piece) -> Vec<Symbol> {
        let max_length = best.inputs.len() + LONG_TEST.max(2 * self.table.state_count());
        let pieces = if self.mutants.are_vast() {
            PIECES_IF_VAST
        } else {
            PIECES
        };
        let mut test = Vec::new();
        let mut trail = Trail::new();
        let mut piece = Piece::new();
        loop {
            for edge in self.table.run(trail.state, best.inputs.iter().copied()) {
                self.mutants.take(&mut trail, edge);
            }
            test.extend(&best.inputs);
            if test.len() > max_length {
                return test;
            }
            let mut best_rate = -1.0;
            for _ in 0..pieces {
                self.draw(&trail, &mut piece);
                let rate = self.rate(&trail, &piece);
                if rate > best_rate {
                    best_rate = rate;
                    std::mem::swap(&mut best, &mut piece);
                }
            }
            if best.resets && !test.is_empty() {
                self.opening = best;
                return test;
            }
        }
    }

    /// The weight of the mutants that `piece` kills, for its cost.
    fn rate(&self, trail: &Trail, piece: &Piece) -> f32 {
        let mut trail = if piece.resets { Trail::new() } else { *trail };
        let edges = self.table.run(trail.state, piece.inputs.iter().copied());
        let killed: f32 = edges
            .map(|edge| self.mutants.rehearse(&mut trail, edge))
            .sum();
        let cost = piece.inputs.len() + usize::from(piece.resets);
        killed / (cost as f32 + PIECE_COST)
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.random::<f32>() < probability
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    fn any_input(&mut self) -> Symbol {
        Symbol::from_index(self.below(self.table.input_count()))
    }

    fn draw(&mut self, trail: &Trail, piece: &mut Piece) {
        piece.resets = false;
        piece.inputs.clear();
        piece.state = trail.state;
        let hops = trail.len() == 0 || self.chance(HOP);
        let mut lot = self.rng.random::<f32>();
        let is_drawn = |&(_, share): &(Way, f32)| {
            lot -= share;
            lot < 0.0
        };
        let way = WAYS
            .into_iter()
            .find(is_drawn)
            .map_or(Way::Walk, |way| way.0);
        if hops && !matches!(way, Way::Transfer | Way::Mutant) {
            let entry = self.entries.draw(&mut self.rng);
            self.enter(entry, piece);
        }
        match way {
            Way::Transfer => self.aim_at_transfer(trail.last().filter(|_| !hops), piece),
            Way::Mutant => self.aim(trail, hops, piece),
            Way::Walk => self.walk(WALK_GOES_ON, piece),
            Way::Witness if !self.lessons.is_empty() => {
                self.walk(SHORT_WALK_GOES_ON, piece);
                self.repeat_witness(piece);
            }
            Way::Witness | Way::Identifier => {
                self.walk(SHORT_WALK_GOES_ON, piece);
                self.identify(piece);
            }
        }
        if piece.inputs.is_empty() {
            piece.push(self.table, self.any_input());
        }
    }

    /// Goes for the heaviest of some mutants. Unless it `hops`, their entries are in `trail`.
    fn aim(&mut self, trail: &Trail, hops: bool, piece: &mut Piece) {
        let table = self.table;
        let mut best = None;
        let mut best_weight = 0.0;
        for _ in 0..MUTANTS_DRAWN {
            let entry = if hops {
                self.entries.draw(&mut self.rng)
            } else {
                trail.recent(self.below(trail.len().min(RECENT_ENTRIES)))
            };
            let start = if hops {
                table.target(entry)
            } else {
                trail.state
            };
            let reveal = if self.rng.random::<bool>() {
                self.edge_near(start)
            } else {
                self.reveals.draw(&mut self.rng)
            };
            let weight = self.mutants.weight(entry, reveal);
            let distance = self.mutants.distances.between(start, table.source(reveal));
            if weight > best_weight && distance != UNREACHABLE {
                best_weight = weight;
                best = Some((entry, reveal));
            }
        }
        let Some((entry, reveal)) = best else {
            return;
        };
        if hops {
            self.enter(entry, piece);
        }
        self.go_through(reveal, piece);
    }

    /// Goes for the heaviest of some transfers. They start with `last`, if it is given.
    fn aim_at_transfer(&mut self, last: Option<Edge>, piece: &mut Piece) {
        let mut best = None;
        let mut best_weight = 0.0;
        for _ in 0..TRANSFERS_DRAWN {
            let first = last.unwrap_or_else(|| self.entries.draw(&mut self.rng));
            let input = self.any_input();
            if let Some((weight, double)) = self.mutants.transfers.heaviest(first, input)
                && weight > best_weight
            {
                best_weight = weight;
                best = Some((first, input, double));
            }
        }
        let Some((first, input, double)) = best else {
            return;
        };
        if last.is_none() {
            self.enter(first, piece);
        }
        piece.push(self.table, input);
        let first = self.any_input().index();
        let states = [piece.state, double];
        self.separation
            .append(self.table, states, first, &mut piece.inputs);
    }

    fn edge_near(&mut self, mut state: StateId) -> Edge {
        while self.chance(SHORT_WALK_GOES_ON) {
            state = self.table.target(self.walking_edge(state));
        }
        self.table.edge(state, self.any_input())
    }

    fn walking_edge(&mut self, state: StateId) -> Edge {
        loop {
            let edge = self.table.edge(state, self.any_input());
            if self.chance(self.mutants.prior.walk[edge.index()]) {
                return edge;
            }
        }
    }

    /// Takes `edge`, after a reset if that is the shorter way to it.
    fn enter(&mut self, edge: Edge, piece: &mut Piece) {
        let distances = self.mutants.distances.to(self.table.source(edge));
        if distances[piece.state.index()] > distances[INITIAL.index()] + 1 {
            piece.resets = true;
            piece.state = INITIAL;
        }
        self.go_through(edge, piece);
    }

    /// Takes a random shortest path to `edge`, which must be in reach, with a few loops; then `edge`.
    fn go_through(&mut self, edge: Edge, piece: &mut Piece) {
        let table = self.table;
        let destination = table.source(edge);
        loop {
            let row = table.row(piece.state);
            let first = self.any_input();
            if row[first.index()].0 == piece.state && self.chance(LOOP_ON_THE_WAY) {
                piece.push(table, first);
                continue;
            }
            match self
                .mutants
                .distances
                .step(table, piece.state, destination, first)
            {
                Some(input) => piece.push(table, input),
                None => return piece.push(table, table.input(edge)),
            }
        }
    }

    /// Takes random steps, each time with the chance `persistence`.
    fn walk(&mut self, persistence: f32, piece: &mut Piece) {
        while self.chance(persistence) {
            let edge = self.walking_edge(piece.state);
            piece.push(self.table, self.table.input(edge));
        }
    }

    /// Appends inputs that revealed a state before. Recent ones are likelier.
    fn repeat_witness(&mut self, piece: &mut Piece) {
        let count = self.lessons.len();
        let lesson = self.below(count).max(self.below(count));
        piece.inputs.extend(&self.lessons[lesson].witness);
    }

    /// Appends inputs that tell the present state from one that resembles it.
    fn identify(&mut self, piece: &mut Piece) {
        let state_count = self.table.state_count();
        let others = [(); 3].map(|()| StateId::from_index(self.below(state_count)));
        let likeness = |&other: &StateId| self.separation.distance(piece.state, other);
        let other = others.into_iter().max_by_key(likeness).unwrap_or(INITIAL);
        let first = self.any_input().index();
        let states = [piece.state, other];
        self.separation
            .append(self.table, states, first, &mut piece.inputs);
    }
}
