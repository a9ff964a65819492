//! The passes over a corpus. They follow only the states that are likely enough to matter, so their
//! cost falls as an automaton nears determinism.

use gi_core::Symbol;

use super::corpus::{Corpus, Piece};
use crate::passes::{Matrix, Vector, add_times, dot, update};

/// The forward pass drops a state with less than this share of the mass.
const MIN_SHARE: f32 = 1e-4;
/// The backward pass drops a state that is expected to be visited less often than this at a node.
const MIN_VISITS: f32 = 3e-4;
/// When merges are judged, the rest of a string counts as impossible from a state that makes it this
/// much less likely than it is, and no state makes it likelier than by the inverse of [`MIN_SHARE`].
const MIN_ODDS: f32 = 1e-3;
/// What a node costs besides the rows that it reads, in rows.
const ROWS_PER_NODE: u64 = 12;
/// What the logarithms of a row cost, in rows.
const ROWS_PER_LOGARITHM: u64 = 5;

/// The probabilities of an automaton, with the gradient of the log likelihood.
pub struct Tables<const N: usize> {
    pub matrices: Vec<Matrix<N>>,
    pub starts: Vector<N>,
    pub stops: Vector<N>,
    /// Where a piece from the middle of a string begins.
    pub anywhere: Vector<N>,
    pub start_gradient: Vector<N>,
    pub stop_gradient: Vector<N>,
}

/// A set of up to 128 states, which yields them in order.
#[derive(Clone, Copy)]
struct States(u128);

impl States {
    #[inline(always)]
    fn above<const N: usize>(vector: &Vector<N>, least: f32) -> Self {
        const WORD: usize = u32::BITS as usize;
        let mut set = 0;
        for (index, numbers) in vector.chunks(WORD).enumerate() {
            let mut word = 0u32;
            for (bit, &number) in numbers.iter().enumerate() {
                word |= u32::from(number > least) << bit;
            }
            set |= u128::from(word) << (index * WORD);
        }
        Self(set)
    }

    #[inline(always)]
    fn size(self) -> u64 {
        self.0.count_ones().into()
    }
}

impl Iterator for States {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

/// A prefix, as the forward pass left it.
#[repr(align(64))]
struct Node<const N: usize> {
    /// The chance of each state, given the prefix.
    forward: Vector<N>,
    /// Times `forward`, the visits by the strings that have been read since.
    backward: Vector<N>,
    likely: States,
    /// One over the chance of the last symbol.
    scale: f32,
    log_chance: f64,
}

impl<const N: usize> Node<N> {
    #[inline(always)]
    fn new(forward: Vector<N>, log_chance: f64) -> Self {
        // Else the narrow sums below make the compiler split the wide ones that gave `forward`.
        let mut forward = std::hint::black_box(forward);
        let chance = sum(&forward);
        let scale = chance.recip();
        for mass in &mut forward {
            let share = *mass * scale;
            *mass = if share > MIN_SHARE { share } else { 0.0 };
        }
        Self {
            likely: States::above(&forward, 0.0),
            forward,
            backward: [0.0; N],
            scale,
            log_chance: log_chance + f64::from(ln(chance)),
        }
    }
}

/// Adds the halves of the vector to each other, which takes few instructions in a row.
#[inline(always)]
fn sum<const N: usize>(vector: &Vector<N>) -> f32 {
    let mut sums = [0.0; 16];
    for numbers in vector.chunks_exact(sums.len()) {
        update(&mut sums, numbers, |sum, number| sum + number);
    }
    for half in [8, 4, 2, 1] {
        let (low, high) = sums.split_at_mut(half);
        update(low, high, |low, high| low + high);
    }
    sums[0]
}

/// The natural logarithm of a positive number, to five digits, in arithmetic that vectorises.
#[inline(always)]
fn ln(number: f32) -> f32 {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let bits = number.to_bits() as i32;
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let near_one = f32::from_bits((bits - (exponent << MANTISSA_BITS)) as u32);
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let square = ratio * ratio;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0));
    exponent as f32 * std::f32::consts::LN_2 + ratio * series
}

impl<const N: usize> Tables<N> {
    /// Extends `path`, which has a node for each of the shortest prefixes of `piece`, to its end.
    /// Returns the cost in rows.
    #[inline(always)]
    fn extend(&self, path: &mut Vec<Node<N>>, piece: &Piece<'_>) -> u64 {
        if path.is_empty() {
            let first = if piece.starts {
                self.starts
            } else {
                self.anywhere
            };
            path.push(Node::new(first, 0.0));
        }
        let mut rows = ROWS_PER_NODE;
        for symbol in &piece.symbols[path.len() - 1..] {
            let last = &path[path.len() - 1];
            rows += ROWS_PER_NODE + last.likely.size();
            let forward = self.matrices[symbol.index()].forward(&last.forward, last.likely);
            path.push(Node::new(forward, last.log_chance));
        }
        rows
    }

    /// The chance that `piece` goes no further, in each state.
    #[inline(always)]
    fn ending(&self, piece: &Piece<'_>) -> Vector<N> {
        if piece.ends { self.stops } else { [1.0; N] }
    }

    /// Takes the last node off `path`, where `symbol` led to it, and hands its visits to its parent.
    /// Returns the cost in rows.
    #[inline(always)]
    fn retract(&mut self, path: &mut Vec<Node<N>>, symbol: Symbol) -> u64 {
        let [.., parent, node] = &mut path[..] else {
            return 0;
        };
        let mut visits = node.forward;
        update(&mut visits, &node.backward, |forward, backward| {
            forward * backward
        });
        let targets = States::above(&visits, MIN_VISITS);
        let mut after = [0.0; N];
        add_times(&mut after, node.scale, &node.backward);
        let matrix = &mut self.matrices[symbol.index()];
        matrix.observe(parent.forward, &after, targets);
        let before = matrix.backward(&after, targets);
        update(&mut parent.backward, &before, |sum, more| sum + more);
        path.truncate(path.len() - 1);
        2 * targets.size()
    }
}

crate::simd::kernels! {
    /// Adds to the gradients of `tables`. Returns the log likelihood, and the cost in rows.
    pub fn expect<const N: usize>(tables: &mut Tables<N>, corpus: &Corpus<'_>) -> (f64, u64) {
        let mut path: Vec<Node<N>> = Vec::new();
        let mut log_likelihood = 0.0;
        let mut rows = 0;
        for (index, piece) in corpus.pieces.iter().enumerate() {
            rows += tables.extend(&mut path, piece);
            let last = &mut path[piece.symbols.len()];
            let ending = tables.ending(piece);
            let chance = dot(&last.forward, &ending);
            let weight = piece.count as f32 / chance;
            log_likelihood += piece.count as f64 * (last.log_chance + f64::from(ln(chance)));
            add_times(&mut last.backward, weight, &ending);
            if piece.ends {
                add_times(&mut tables.stop_gradient, weight, &last.forward);
            }
            let shared = corpus.pieces.get(index + 1).and_then(|next| next.shared);
            for &symbol in piece.symbols[shared.unwrap_or(0)..].iter().rev() {
                rows += tables.retract(&mut path, symbol);
            }
            if shared.is_none() {
                if piece.starts {
                    for state in path[0].likely {
                        tables.start_gradient[state] += path[0].backward[state];
                    }
                }
                path.clear();
            }
        }
        (log_likelihood, rows)
    }

    /// Estimates what each merge of two states would add to the log likelihood, by making it at one
    /// place in one string at a time. `shares[i][j]` is the part of state i in the merged state. The
    /// estimate for a pair is the sum of its two entries in `gains`. Returns the cost in rows.
    pub fn judge_merges<const N: usize>(
        tables: &Tables<N>,
        corpus: &Corpus<'_>,
        shares: &[Vector<N>],
        gains: &mut [Vector<N>],
    ) -> u64 {
        let mut path: Vec<Node<N>> = Vec::new();
        let mut rows = 0;
        for piece in &corpus.pieces {
            path.truncate(piece.shared.map_or(0, |shared| shared + 1));
            rows += tables.extend(&mut path, piece);
            let mut backward = tables.ending(piece);
            for (depth, node) in path.iter().enumerate().rev() {
                let forward = node.forward;
                let scale = dot(&forward, &backward).max(f32::MIN_POSITIVE).recip();
                let mut weights = [piece.count as f32; N];
                for state in 0..N {
                    backward[state] = (backward[state] * scale).min(MIN_SHARE.recip());
                    // A pair of likely states is met twice.
                    weights[state] *= if forward[state] > 0.0 { 0.5 } else { 1.0 };
                }
                for ours in node.likely {
                    let shares = &shares[ours];
                    let mut sums = gains[ours];
                    for theirs in 0..N {
                        let moved = forward[ours] - shares[theirs] * (forward[ours] + forward[theirs]);
                        let ratio = 1.0 + moved * (backward[theirs] - backward[ours]);
                        sums[theirs] += weights[theirs] * ln(ratio.max(MIN_SHARE));
                    }
                    gains[ours] = sums;
                }
                let targets = States::above(&backward, MIN_ODDS);
                rows += ROWS_PER_NODE + ROWS_PER_LOGARITHM * node.likely.size() + targets.size();
                if let Some(symbol) = piece.symbols[..depth].last() {
                    backward = tables.matrices[symbol.index()].backward(&backward, targets);
                }
            }
        }
        rows
    }
}
