//! The evidence for a merge that labels give when they meet.

use gi_core::StateId;
use gi_lattice::merge::{Blue, Hypothesis, Label, MergeRule};

use super::evidence::{BIT, Evidence};
use super::space::tree::{TreeSpace, Weighing};
use super::training::Training;

/// Different states of a random automaton often meet again on the same suffix, so labels agree by
/// chance more often than coins would.
const AGREEMENT_DISCOUNT: f64 = 0.9;
/// A generous allowance for noise is not taken for a rate: at one half, labels would say nothing.
const MAX_NOISE_RATE: f64 = 0.2;
/// Keeps the cost of a conflict finite.
const MIN_NOISE_RATE: f64 = 1e-9;

/// What it is worth when two labels meet. With `NOISY`, a conflict only costs.
#[derive(Clone, Copy, Debug)]
pub struct LabelEvidence<const NOISY: bool> {
    /// For two negative labels, and for two positive ones: the rarer the class, the more.
    pub agreement: [Evidence; 2],
    pub conflict: Evidence,
}

impl<const NOISY: bool> LabelEvidence<NOISY> {
    pub fn new(training: &Training<'_>) -> Self {
        let bits = training.class_bits();
        let rate = if NOISY {
            training.examples.noise_rate.min(MAX_NOISE_RATE)
        } else {
            0.0
        };
        let agreement = bits.map(|bits| {
            ((AGREEMENT_DISCOUNT * bits + (1.0 - 2.0 * rate).log2()).max(0.0) * BIT) as Evidence
        });
        Self {
            agreement,
            conflict: ((4.0 * rate.max(MIN_NOISE_RATE)).log2().min(-1.0) * BIT) as Evidence,
        }
    }

    /// The evidence from so many pairs of negatives, of positives, and of conflicting labels.
    #[inline]
    pub fn of(&self, negatives: u32, positives: u32, conflicts: u32) -> Option<Evidence> {
        let agreeing = Evidence::from(negatives) * self.agreement[0]
            + Evidence::from(positives) * self.agreement[1];
        (NOISY || conflicts == 0).then(|| agreeing + Evidence::from(conflicts) * self.conflict)
    }

    pub fn space(&self, training: &Training<'_>) -> TreeSpace<'_, Self> {
        let labels = training.labels();
        let words = training.labelled_below();
        let state = |node: StateId| Labelled {
            label: Label::new(labels[node.index()]),
            words: words[node.index()],
        };
        TreeSpace::new(
            self,
            Hypothesis::new(self, &training.examples.tree, state, |_| ()),
            (),
            training.symbol_count(),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Labelled {
    label: Label,
    /// The labelled words that pass through.
    words: u32,
}

impl<const NOISY: bool> Weighing for LabelEvidence<NOISY> {
    type Scratch = ();

    const STEPS_PER_PAIR: u64 = 0;

    fn weight(state: Labelled) -> u32 {
        state.words
    }

    fn merge(
        &self,
        (): &(),
        hypothesis: &mut Hypothesis<'_, Self>,
        red: StateId,
        blue: Blue,
    ) -> Option<Evidence> {
        hypothesis.merge(red, blue)
    }

    fn score(
        &self,
        (): &(),
        hypothesis: &mut Hypothesis<'_, Self>,
        red: StateId,
        blue: Blue,
    ) -> Option<Evidence> {
        hypothesis.score(red, blue)
    }
}

impl<const NOISY: bool> MergeRule for LabelEvidence<NOISY> {
    type State = Labelled;
    type Edge = ();
    type Score = Evidence;

    const CONFLICTS_ARE_PERMANENT: bool = !NOISY;

    #[inline]
    fn merge_states(&self, kept: Labelled, absorbed: Labelled) -> Option<(Labelled, Evidence)> {
        let merged = kept.label.merge(absorbed.label);
        let shared = kept.label.shared_with(absorbed.label).get();
        let evidence = self.of(
            (shared == Some(false)).into(),
            (shared == Some(true)).into(),
            merged.is_none().into(),
        )?;
        Some((
            Labelled {
                label: merged.unwrap_or(kept.label),
                words: kept.words.saturating_add(absorbed.words),
            },
            evidence,
        ))
    }

    fn rank(&self, state: Labelled) -> Option<u64> {
        (state.words > 0).then_some(0)
    }
}
