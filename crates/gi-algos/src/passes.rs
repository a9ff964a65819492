//! One symbol of the forward and backward passes, for the recurrent network and for Baum-Welch.
//!
//! It is plain Rust over arrays, to be inlined into [`kernels`](crate::simd::kernels). It uses only
//! operations that IEEE 754 rounds exactly, in a fixed order and never fused, so every processor
//! gives the same bits.

/// A number for each state. `N` is a multiple of 8.
pub type Vector<const N: usize> = [f32; N];

/// Changes each number, given the one at its place in `others`.
#[inline(always)]
pub fn update(numbers: &mut [f32], others: &[f32], combine: impl Fn(f32, f32) -> f32) {
    for (number, &other) in numbers.iter_mut().zip(others) {
        *number = combine(*number, other);
    }
}

#[inline(always)]
pub fn add_times<const N: usize>(sum: &mut Vector<N>, factor: f32, other: &Vector<N>) {
    for state in 0..N {
        sum[state] += factor * other[state];
    }
}

#[inline(always)]
pub fn dot<const N: usize>(ours: &Vector<N>, theirs: &Vector<N>) -> f32 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    for (ours, theirs) in ours.chunks_exact(LANES).zip(theirs.chunks_exact(LANES)) {
        for lane in 0..LANES {
            sums[lane] += ours[lane] * theirs[lane];
        }
    }
    sums.iter().sum()
}

/// The sum of the `rows` that are `among` those given, each times its factor.
#[inline(always)]
fn combine<const N: usize>(
    rows: &[Vector<N>; N],
    factors: &Vector<N>,
    mut among: impl Iterator<Item = usize>,
) -> Vector<N> {
    // Two sums, so that their additions overlap.
    let [mut even, mut odd] = [[0.0; N]; 2];
    while let Some(row) = among.next() {
        add_times(&mut even, factors[row], &rows[row]);
        let Some(row) = among.next() else { break };
        add_times(&mut odd, factors[row], &rows[row]);
    }
    update(&mut even, &odd, |even, odd| even + odd);
    even
}

/// The chance of each move on one symbol.
#[derive(Clone)]
#[repr(align(64))]
pub struct Matrix<const N: usize> {
    pub by_target: [Vector<N>; N],
    by_source: [Vector<N>; N],
    /// The gradient of the log likelihood, by target.
    pub gradient: [Vector<N>; N],
}

impl<const N: usize> Matrix<N> {
    pub const ZERO: Self = Self {
        by_target: [[0.0; N]; N],
        by_source: [[0.0; N]; N],
        gradient: [[0.0; N]; N],
    };

    /// Makes it ready for passes, with no gradient yet, once `by_target` is set for the first `states`.
    pub fn prepare(&mut self, states: usize) {
        for (to, chances) in self.by_target.iter().enumerate().take(states) {
            for (row, &chance) in self.by_source[..states].iter_mut().zip(chances) {
                row[to] = chance;
            }
        }
        self.gradient[..states].fill([0.0; N]);
    }

    /// The forward vector after the symbol, by the moves from `sources`.
    #[inline(always)]
    pub fn forward(&self, before: &Vector<N>, sources: impl Iterator<Item = usize>) -> Vector<N> {
        combine(&self.by_source, before, sources)
    }

    /// The backward vector before the symbol, by the moves to `targets`.
    #[inline(always)]
    pub fn backward(&self, after: &Vector<N>, targets: impl Iterator<Item = usize>) -> Vector<N> {
        combine(&self.by_target, after, targets)
    }

    /// Adds to the gradient of the moves to `targets`, given the forward vector before the symbol and
    /// the backward one after it.
    #[inline(always)]
    pub fn observe(
        &mut self,
        before: Vector<N>,
        after: &Vector<N>,
        targets: impl Iterator<Item = usize>,
    ) {
        for to in targets {
            add_times(&mut self.gradient[to], after[to], &before);
        }
    }
}

// The same steps for all states, with the same bits. Given a whole range, the methods above compile
// to gathers under AVX-512, and take five to ten times as long.
impl<const N: usize> Matrix<N> {
    /// [`forward`](Self::forward) from every state.
    #[inline(always)]
    pub fn forward_all(&self, before: &Vector<N>) -> Vector<N> {
        let [mut even, mut odd] = [[0.0; N]; 2];
        for pair in 0..N / 2 {
            add_times(&mut even, before[2 * pair], &self.by_source[2 * pair]);
            add_times(
                &mut odd,
                before[2 * pair + 1],
                &self.by_source[2 * pair + 1],
            );
        }
        update(&mut even, &odd, |even, odd| even + odd);
        even
    }

    /// [`observe`](Self::observe) and [`backward`](Self::backward), to every state.
    #[inline(always)]
    pub fn observe_all(&mut self, before: Vector<N>, after: &Vector<N>) -> Vector<N> {
        let [mut even, mut odd] = [[0.0; N]; 2];
        for pair in 0..N / 2 {
            let [first, second] = [2 * pair, 2 * pair + 1];
            add_times(&mut even, after[first], &self.by_target[first]);
            add_times(&mut odd, after[second], &self.by_target[second]);
            add_times(&mut self.gradient[first], after[first], &before);
            add_times(&mut self.gradient[second], after[second], &before);
        }
        update(&mut even, &odd, |even, odd| even + odd);
        even
    }
}

#[cfg(test)]
mod tests {
    use gi_core::strategies::seeded;
    use proptest::array::uniform8;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(16))]

        #[test]
        fn the_steps_for_all_states_give_the_same_bits(
            chances in uniform8(uniform8(0f32..1.0)),
            before in uniform8(0f32..1.0),
            after in uniform8(0f32..1.0),
        ) {
            let mut matrix = Matrix { by_target: chances, ..Matrix::ZERO };
            matrix.prepare(8);
            let mut dense = matrix.clone();
            prop_assert_eq!(dense.forward_all(&before), matrix.forward(&before, 0..8));
            prop_assert_eq!(dense.observe_all(before, &after), matrix.backward(&after, 0..8));
            matrix.observe(before, &after, 0..8);
            prop_assert_eq!(dense.gradient, matrix.gradient);
        }
    }
}
