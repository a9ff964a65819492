//! How far a sample vouches for a model.

/// A model of less than this share of the labels' bits, less the margin, could not have fitted them
/// by chance.
const EXPLAINING: f64 = 0.8;
pub(super) const CHANCE_MARGIN_BITS: f64 = 10.0;

/// How far a sample vouches that a model will be right about other strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "any",
    derive(serde::Serialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Support {
    /// The model is as long as the labels, so it could have fitted any: it is no better than a guess.
    Guess,
    /// It is shorter than the labels but not by much, or it explains only the positive strings. It
    /// may be right in part.
    Partial,
    /// It is much shorter than the labels.
    Explained,
}

impl Support {
    /// A stable name for reports: `guess`, `partial` or `explained`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Guess => "guess",
            Self::Partial => "partial",
            Self::Explained => "explained",
        }
    }

    pub(crate) fn of(model_bits: f64, label_bits: f64) -> Self {
        if explains(model_bits, label_bits) {
            Self::Explained
        } else if model_bits < label_bits - CHANCE_MARGIN_BITS {
            Self::Partial
        } else {
            Self::Guess
        }
    }
}

/// Whether a model of this length could not have fitted the labels by chance.
pub(super) fn explains(model_bits: f64, label_bits: f64) -> bool {
    model_bits < EXPLAINING * label_bits - CHANCE_MARGIN_BITS
}
