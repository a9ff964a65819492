//! The rule that never merges a positive state with a negative one.

use super::{AcceptorRule, MergeRule, Prefix};

/// What a sample says of a state: positive, negative or nothing. One byte, merged without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(u8);

impl Label {
    const POSITIVE: u8 = 1;
    const NEGATIVE: u8 = 2;

    /// `Some(true)` is positive, and `Some(false)` negative.
    #[inline]
    pub fn new(label: Option<bool>) -> Self {
        Self(label.map_or(0, |positive| {
            if positive {
                Self::POSITIVE
            } else {
                Self::NEGATIVE
            }
        }))
    }

    /// The label as [`new`](Self::new) takes it.
    #[inline]
    pub fn get(self) -> Option<bool> {
        (self.0 != 0).then_some(self.0 == Self::POSITIVE)
    }

    /// The label of two merged states, unless one is positive and the other negative.
    #[inline]
    pub fn merge(self, other: Self) -> Option<Self> {
        Some(Self(self.0 | other.0)).filter(|merged| merged.0 != Self::POSITIVE | Self::NEGATIVE)
    }

    /// The label that both have, if they have the same.
    #[inline]
    #[must_use]
    pub fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// EDSM's rule: labels must not conflict, and each pair of equal labels is one unit of evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AgreeingLabels;

impl MergeRule for AgreeingLabels {
    type State = Label;
    type Edge = ();
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;
    const VERDICTS_ARE_LOCAL: bool = true;

    #[inline]
    fn merge_states(&self, kept: Label, absorbed: Label) -> Option<(Label, u32)> {
        Some((
            kept.merge(absorbed)?,
            u32::from(kept.shared_with(absorbed).get().is_some()),
        ))
    }

    #[inline]
    fn label(&self, state: Label) -> Option<bool> {
        state.get()
    }
}

impl AcceptorRule for AgreeingLabels {
    fn state(&self, prefix: Prefix) -> Label {
        Label::new(prefix.label)
    }

    fn is_accepting(&self, state: Label) -> bool {
        state.get() == Some(true)
    }
}
