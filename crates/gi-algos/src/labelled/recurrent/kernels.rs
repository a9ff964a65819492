//! The arithmetic of the network.
//!
//! It keeps to the rules of [`passes`](crate::passes), so every processor gives the same bits.
//!
//! A vector has a lane for each state. Logits, chances and gradients are stored as one vector for
//! each *outcome* (a next state, or a class), so that the softmaxes of all states run side by side.

use crate::labelled::letters::Letter;
use crate::passes::{Matrix, Vector, add_times, dot, update};

/// No chance is let fall below e to this power, which keeps subnormal numbers out: they are slow.
const MIN_LOG_CHANCE: f32 = -16.0;
/// How slowly Adam forgets the gradient, and its square.
const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.99;
/// Gradients well below this move nothing.
const EPSILON: f32 = 1e-6;
/// Added to the mean gradient, so that it never decays into subnormal numbers.
const NORMAL: f32 = 1e-20;
/// Every class gets at least this chance, so that one wrong label cannot swamp a batch.
const MIN_CHANCE: f32 = 0.01;
const MIN_SYMBOL_CHANCE: f32 = 1e-3;

/// Changes each vector, given `other`. A loop over vectors would be compiled into gathers, so this
/// is one flat loop, over a copy of `other` for each.
#[inline(always)]
fn update_each<const N: usize>(
    vectors: &mut [Vector<N>],
    other: Vector<N>,
    combine: impl Fn(f32, f32) -> f32,
) {
    for vectors in vectors.chunks_mut(N) {
        update(
            vectors.as_flattened_mut(),
            [other; N].as_flattened(),
            &combine,
        );
    }
}

#[inline(always)]
fn fold<const N: usize>(
    vectors: &[Vector<N>],
    start: f32,
    combine: impl Fn(f32, f32) -> f32,
) -> Vector<N> {
    let mut folded = [start; N];
    for vector in vectors {
        update(&mut folded, vector, &combine);
    }
    folded
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// eˣ for x up to 0, within a few per cent where it is not negligible: (1 + x/256)²⁵⁶.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const SQUARINGS: u32 = 8;
    let mut power = 1.0 + max(x, MIN_LOG_CHANCE) / (1 << SQUARINGS) as f32;
    for _ in 0..SQUARINGS {
        power *= power;
    }
    power
}

/// Makes `matrix` the softmax of the summed logits, with no gradient yet.
pub fn prepare<const N: usize>(matrix: &mut Matrix<N>, shared: &[Vector<N>], own: &[Vector<N>]) {
    matrix.by_target.copy_from_slice(shared);
    add(matrix.by_target.as_flattened_mut(), own.as_flattened());
    softmax(&mut matrix.by_target);
    matrix.prepare(N);
}

/// The chance of each outcome in each state, with the gradient of the log likelihood.
pub struct Outcomes<const N: usize> {
    pub chances: Vec<Vector<N>>,
    pub gradient: Vec<Vector<N>>,
}

impl<const N: usize> Outcomes<N> {
    pub fn new(weights: &Weights<N>) -> Self {
        let mut chances = weights.logits.clone();
        softmax(&mut chances);
        Self {
            gradient: vec![[0.0; N]; chances.len()],
            chances,
        }
    }

    /// Adds to both gradients, its own and that of the `state`, for an outcome. Returns its chance.
    #[inline(always)]
    fn observe(
        &mut self,
        outcome: usize,
        state: &Vector<N>,
        weight: f32,
        floor: f32,
        backward: &mut Vector<N>,
    ) -> f32 {
        let chances = &self.chances[outcome];
        let chance = dot(state, chances);
        let scale = weight / (chance + floor);
        add_times(&mut self.gradient[outcome], scale, state);
        add_times(backward, scale, chances);
        chance
    }
}

/// Logits, with the moments that Adam keeps of their gradient.
#[derive(Clone)]
pub struct Weights<const N: usize> {
    pub logits: Vec<Vector<N>>,
    means: Vec<f32>,
    squares: Vec<f32>,
    /// The weight that the steps so far have in each moment.
    mean_weight: f32,
    square_weight: f32,
}

impl<const N: usize> Weights<N> {
    /// `logit` is given an outcome and a state.
    pub fn new(outcomes: usize, mut logit: impl FnMut(usize, usize) -> f32) -> Self {
        Self {
            logits: (0..outcomes)
                .map(|outcome| std::array::from_fn(|state| logit(outcome, state)))
                .collect(),
            means: vec![0.0; outcomes * N],
            squares: vec![0.0; outcomes * N],
            mean_weight: 0.0,
            square_weight: 0.0,
        }
    }
}

crate::simd::kernels! {
    pub fn add(sums: &mut [f32], more: &[f32]) {
        update(sums, more, |sum, more| sum + more);
    }

    /// Turns logits into chances.
    pub fn softmax<const N: usize>(outcomes: &mut [Vector<N>]) {
        update_each(outcomes, fold(outcomes, f32::MIN, max), |logit, highest| exp(logit - highest));
        let scales = fold(outcomes, 0.0, |total, weight| total + weight).map(f32::recip);
        update_each(outcomes, scales, |weight, scale| weight * scale);
    }

    /// Turns the gradient for some chances into that for their logits.
    pub fn through_softmax<const N: usize>(gradient: &mut [Vector<N>], chances: &[Vector<N>]) {
        let mut mean = [0.0; N];
        for (gradient, chances) in gradient.iter().zip(chances) {
            for state in 0..N {
                mean[state] += gradient[state] * chances[state];
            }
        }
        update_each(gradient, mean, |gradient, mean| gradient - mean);
        update(gradient.as_flattened_mut(), chances.as_flattened(), |gradient, chance| gradient * chance);
    }

    /// The forward and backward passes over a word, from state 0. Adds to the gradients of the
    /// matrices, of the chance of its `class`, and of the chances of its symbols if those are
    /// weighed. Returns the chance of the class. `path` is scratch space.
    pub fn pass<const N: usize>(
        matrices: &mut [Matrix<N>],
        word: &[Letter],
        class: usize,
        classes: &mut Outcomes<N>,
        mut next_symbols: Option<(&mut Outcomes<N>, f32)>,
        path: &mut Vec<Vector<N>>,
    ) -> f32 {
        path.clear();
        let mut state = [0.0; N];
        state[0] = 1.0;
        for symbol in word {
            path.push(state);
            state = matrices[usize::from(*symbol)].forward_all(&state);
        }
        let mut backward = [0.0; N];
        let chance = classes.observe(class, &state, 1.0, MIN_CHANCE, &mut backward);
        for (symbol, &state) in word.iter().zip(path.iter()).rev() {
            backward = matrices[usize::from(*symbol)].observe_all(state, &backward);
            if let Some((outcomes, weight)) = &mut next_symbols {
                outcomes.observe(usize::from(*symbol), &state, *weight, MIN_SYMBOL_CHANCE, &mut backward);
            }
        }
        chance
    }

    /// One step of Adam up the gradient, with decay apart from it.
    pub fn climb<const N: usize>(weights: &mut Weights<N>, gradient: &[Vector<N>], rate: f32, decay: f32) {
        weights.mean_weight = 1.0 - MOMENTUM * (1.0 - weights.mean_weight);
        weights.square_weight = 1.0 - VARIANCE_MOMENTUM * (1.0 - weights.square_weight);
        let kept = 1.0 - rate * decay;
        let scale = rate * weights.square_weight.sqrt() / weights.mean_weight;
        let moments = weights.means.iter_mut().zip(&mut weights.squares);
        let logits = weights.logits.as_flattened_mut().iter_mut();
        for ((logit, &new), (mean, square)) in logits.zip(gradient.as_flattened()).zip(moments) {
            let size = new.abs() + EPSILON;
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * new + NORMAL;
            *square = VARIANCE_MOMENTUM * *square + (1.0 - VARIANCE_MOMENTUM) * size * size;
            *logit = *logit * kept + scale * *mean / square.sqrt();
        }
    }
}

#[cfg(test)]
mod tests {
    use gi_core::internal::random;
    use gi_core::strategies::seeded;
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    const N: usize = 8;

    fn random_weights(outcomes: usize, seed: u64, stream: u64) -> Weights<N> {
        let mut rng = random::stream(seed, stream);
        Weights::new(outcomes, |_, _| 4.0 * rng.random::<f32>())
    }

    /// What training climbs, by its definition, for matrices by target.
    fn objective(
        matrices: &[Vec<Vec<f64>>],
        word: &[Letter],
        classes: &Outcomes<N>,
        next: &Outcomes<N>,
    ) -> f64 {
        let log_chance = |state: &[f64], chances: &Vector<N>, floor: f32| {
            (state
                .iter()
                .zip(chances)
                .map(|(a, &b)| a * f64::from(b))
                .sum::<f64>()
                + f64::from(floor))
            .ln()
        };
        let mut state: Vec<f64> = (0..N).map(|state| f64::from(state == 0)).collect();
        let mut sum = 0.0;
        for letter in word.iter().copied().map(usize::from) {
            sum += 0.5 * log_chance(&state, &next.chances[letter], MIN_SYMBOL_CHANCE);
            state = matrices[letter]
                .iter()
                .map(|into| into.iter().zip(&state).map(|(a, b)| a * b).sum())
                .collect();
        }
        sum + log_chance(&state, &classes.chances[1], MIN_CHANCE)
    }

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn the_passes_give_the_gradient(
            word in prop::collection::vec(0..2 as Letter, 1..8),
            seed: u64,
            (symbol, to, from) in (0..2usize, 0..N, 0..N),
        ) {
            let mut matrices = vec![Matrix::<N>::ZERO; 2];
            for (stream, matrix) in (0..).zip(&mut matrices) {
                prepare(matrix, &random_weights(N, seed, 9).logits, &random_weights(N, seed, stream).logits);
            }
            let mut classes = Outcomes::new(&random_weights(2, seed, 2));
            let mut next = Outcomes::new(&random_weights(2, seed, 3));
            pass(&mut matrices, &word, 1, &mut classes, Some((&mut next, 0.5)), &mut Vec::new());

            let widen = |matrix: &Matrix<N>| matrix.by_target.map(|into| into.map(f64::from).to_vec()).to_vec();
            let mut exact: Vec<Vec<Vec<f64>>> = matrices.iter().map(widen).collect();
            prop_assert!((exact[symbol].iter().map(|into| into[from]).sum::<f64>() - 1.0).abs() < 1e-5);
            let before = objective(&exact, &word, &classes, &next);
            exact[symbol][to][from] += 1e-6;
            let slope = (objective(&exact, &word, &classes, &next) - before) / 1e-6;
            prop_assert!((slope - f64::from(matrices[symbol].gradient[to][from])).abs() < 1e-3 * (1.0 + slope));
        }
    }
}
