//! The description length of an automaton.
//!
//! An automaton over many symbols is mostly repetition, so it is charged for its exceptions. Symbols
//! that act alike in every state form a class, whose moves are written once. A move is cheap if it
//! is missing, stays where it is, or is the usual one for its state or for its symbol. The plain
//! list of transitions is used where that is shorter.

use gi_core::Dfa;

use super::automaton::Table;
use crate::labelled::bits::{adaptive_bits, log_choose, log_gamma, number_bits};

/// A target is written down as the usual one if it serves this many moves.
const MIN_USUAL_MOVES: u32 = 3;
/// The partition of the symbols is coded by a Chinese restaurant process, with the best of these
/// concentrations.
const CONCENTRATIONS: [f64; 4] = [1.0, 4.0, 16.0, 64.0];

/// A transition: its source, its symbol and its target.
type Move = (u32, usize, u32);

/// The bits for `dfa`, each of whose states has one of so many verdicts.
pub fn dfa_bits(dfa: &Dfa, classes: usize) -> f64 {
    let moves = dfa
        .transitions()
        .map(|step| (step.from.number(), step.symbol.index(), step.to.number()));
    automaton_bits(dfa.state_count(), dfa.alphabet().len(), classes, moves)
}

impl Table {
    /// The bits for the table, each of whose states has one of so many verdicts.
    pub fn bits(&self, classes: usize) -> f64 {
        automaton_bits(self.state_count(), self.symbols, classes, self.moves())
    }

    /// For each symbol, the first that acts like it in every state.
    pub fn first_alike(&self) -> Vec<usize> {
        first_alike(self.symbols, self.moves())
    }

    fn moves(&self) -> impl Iterator<Item = Move> + Clone {
        let states = 0..self.state_count() as u32;
        states.flat_map(|from| {
            self.row(from)
                .iter()
                .enumerate()
                .map(move |(symbol, &to)| (from, symbol, to))
        })
    }
}

/// `moves` come by source.
fn automaton_bits(
    states: usize,
    symbols: usize,
    classes: usize,
    moves: impl Iterator<Item = Move> + Clone,
) -> f64 {
    let mut class_sizes = vec![0; symbols];
    for first in first_alike(symbols, moves.clone()) {
        class_sizes[first] += 1;
    }
    let mut all_moves = 0;
    let mut class_moves = Vec::new();
    moves.for_each(|step| {
        all_moves += 1;
        if class_sizes[step.1] > 0 {
            class_moves.push(step);
        }
    });
    let columns = class_sizes.iter().filter(|&&size| size > 0).count();
    let plain_by_class = plain_bits(states, columns, class_moves.len());
    let by_class =
        partition_bits(&class_sizes) + plain_by_class.min(usual_bits(states, columns, class_moves));
    let transitions = plain_bits(states, symbols, all_moves).min(by_class);
    // Every numbering of the states describes the same automaton.
    let numberings = log_gamma(states as f64);
    number_bits(states) + states as f64 * (classes as f64).log2() + transitions - numberings
}

/// Compares the symbols by a 64-bit hash of their moves.
fn first_alike(symbols: usize, moves: impl Iterator<Item = Move>) -> Vec<usize> {
    const ODD_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hashes: Vec<(u64, usize)> = (0..symbols).map(|symbol| (0, symbol)).collect();
    moves.for_each(|(from, symbol, to)| {
        let hash = &mut hashes[symbol].0;
        let step = (u64::from(from) + 1) << 32 | u64::from(to);
        *hash = (hash.rotate_left(23) ^ step).wrapping_mul(ODD_MULTIPLIER);
    });
    hashes.sort_unstable();
    let mut firsts = vec![0; symbols];
    for class in hashes.chunk_by(|a, b| a.0 == b.0) {
        for &(_, symbol) in class {
            firsts[symbol] = class[0].1;
        }
    }
    firsts
}

fn partition_bits(class_sizes: &[u32]) -> f64 {
    let symbols = class_sizes.len() as f64;
    let classes = class_sizes.iter().filter(|&&size| size > 0).count() as f64;
    let orders: f64 = class_sizes
        .iter()
        .filter(|&&size| size > 2)
        .map(|&size| log_gamma(size.into()))
        .sum();
    let with =
        |weight: f64| log_gamma(weight + symbols) - log_gamma(weight) - classes * weight.log2();
    let choice = (CONCENTRATIONS.len() as f64).log2();
    choice
        + CONCENTRATIONS
            .into_iter()
            .map(with)
            .fold(f64::INFINITY, f64::min)
        - orders
}

/// Which moves exist, and where each leads.
fn plain_bits(states: usize, columns: usize, moves: usize) -> f64 {
    log_choose(states as f64 * columns as f64, moves as f64) + moves as f64 * (states as f64).log2()
}

/// The kind of each move, the usual targets, and the targets of the exceptions.
fn usual_bits(states: usize, columns: usize, mut moves: Vec<Move>) -> f64 {
    let existing = moves.len();
    moves.retain(|&(from, _, to)| from != to);
    let staying = (existing - moves.len()) as u32;
    let mut votes = vec![0; states];
    let (usual_states, usual_for_state) =
        take_usual(&mut moves, |step| step.0 as usize, &mut votes);
    moves.sort_by_key(|step| step.1);
    let (usual_symbols, usual_for_symbol) = take_usual(&mut moves, |step| step.1, &mut votes);
    let kinds = adaptive_bits(&[
        staying,
        usual_for_state,
        usual_for_symbol,
        moves.len() as u32,
    ]);
    let which_exist = log_choose(states as f64 * columns as f64, existing as f64);
    let which_are_usual = adaptive_bits(&[usual_states, states as u32 - usual_states])
        + adaptive_bits(&[usual_symbols, columns as u32 - usual_symbols]);
    let targets = f64::from(usual_states + usual_symbols) + moves.len() as f64;
    which_exist + which_are_usual + kinds + targets * (states as f64).log2()
}

/// Removes from each run of moves with one `key` those that go to its usual target. Returns how
/// many runs have one, and how many moves were removed. `votes` is all zero, before and after.
fn take_usual(
    moves: &mut Vec<Move>,
    key: impl Fn(&Move) -> usize,
    votes: &mut [u32],
) -> (u32, u32) {
    let mut runs = 0;
    let mut exceptions = Vec::with_capacity(moves.len());
    for run in moves.chunk_by(|a, b| key(a) == key(b)) {
        let mut best = (0, 0);
        for &(_, _, to) in run {
            votes[to as usize] += 1;
            best = best.max((votes[to as usize], to));
        }
        for &(_, _, to) in run {
            votes[to as usize] = 0;
        }
        let usual = (best.0 >= MIN_USUAL_MOVES).then_some(best.1);
        runs += u32::from(usual.is_some());
        exceptions.extend(run.iter().filter(|step| Some(step.2) != usual));
    }
    let removed = moves.len() - exceptions.len();
    *moves = exceptions;
    (runs, removed as u32)
}
