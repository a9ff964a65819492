//! Random strings.

use rand::RngExt;

use super::Pfa;
use crate::Symbol;

/// The most steps that drawing one string may take.
const MAX_STEPS: usize = 1 << 24;

impl Pfa {
    /// Random strings, drawn by the weights alone: smoothing plays no part, so
    /// [`as_nfa`](Self::as_nfa) accepts every one. The same seed gives the same strings.
    ///
    /// The iterator is endless, unless drawing a string takes 2²⁴ steps, as when no state can stop.
    ///
    /// ```
    /// use gi_core::{Dfa, Pfa, Sample};
    ///
    /// let sample = Sample::from_strs(["ab", "ab", "b"], [])?;
    /// let pfa = Pfa::from_counts(&Dfa::prefix_tree(&sample), &sample);
    /// let twos = pfa.generate(7).take(3000).filter(|word| word.len() == 2).count();
    /// assert!((1900..2100).contains(&twos));
    /// # Ok::<(), gi_core::SampleError>(())
    /// ```
    #[doc(alias = "sample")]
    pub fn generate(&self, seed: u64) -> impl Iterator<Item = Vec<Symbol>> {
        let nfa = self.as_nfa();
        let running_sums = nfa.states().flat_map(|state| {
            self.edge_weights(state).iter().scan(0.0, |sum, weight| {
                *sum += weight;
                Some(*sum)
            })
        });
        let running_sums: Vec<f64> = running_sums.collect();
        let mut rng = crate::internal::random::stream(seed, 0);
        let draw = move || {
            let mut state = self.initial_state();
            let mut word = Vec::new();
            for _ in 0..MAX_STEPS {
                let point = rng.random::<f64>() * self.weighted.totals[state.index()];
                let choice =
                    running_sums[nfa.transition_range(state)].partition_point(|&sum| sum <= point);
                match nfa.edges(state).get(choice) {
                    Some(&(symbol, to)) => {
                        word.push(symbol);
                        state = to;
                    }
                    None if nfa.is_accepting(state) => return Some(word),
                    None => (state, word) = (self.initial_state(), Vec::new()),
                }
            }
            None
        };
        std::iter::from_fn(draw).fuse()
    }
}
