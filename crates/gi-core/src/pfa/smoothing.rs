//! Probability for what was never seen.

use super::PfaError;
use super::backoff::LazyBackoff;
use super::edits::Edits;
use super::weighted::Weighted;

/// How a [`Pfa`](crate::Pfa) gives probability to what has no weight. Under each, the probabilities of the next
/// symbols and of the end add up to 1. All unknown symbols together count as one more symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Smoothing {
    /// It has probability 0.
    #[default]
    None,
    /// Witten-Bell interpolation, for weights that are counts. A state with k kinds of outcome
    /// gets `strength` × k more observations, so the new is less surprising where little was seen.
    /// They are spread as in all the states that are mostly entered by the same symbol, and that
    /// pool is smoothed in turn by the frequencies in the whole automaton.
    ///
    /// A symbol without a transition leads where it most often does, and an unknown one changes
    /// nothing, so that the rest of a trace is still judged.
    Backoff {
        /// From 1e-9 to 1e9.
        strength: f64,
    },
    /// Error rules, for an automaton without cycles: its strings pass through a noisy channel.
    /// Inserted and substituted symbols are uniform.
    Edits {
        /// The probability of a spurious symbol before each step, and before stopping; below 1.
        insertion: f64,
        /// The probability that a transition writes nothing.
        deletion: f64,
        /// The probability that a transition writes another symbol; with `deletion`, at most 1.
        substitution: f64,
    },
}

impl Smoothing {
    /// [`Backoff`](Self::Backoff) at the usual strength.
    pub const BACKOFF: Self = Self::Backoff { strength: 1.0 };
}

/// What a smoothing works out once.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Smoother {
    None,
    Backoff(LazyBackoff),
    Edits(Box<Edits>),
}

impl Smoother {
    pub fn new(weighted: &Weighted, smoothing: Smoothing) -> Result<Self, PfaError> {
        match smoothing {
            Smoothing::None => Ok(Self::None),
            Smoothing::Backoff { strength } if (1e-9..=1e9).contains(&strength) => {
                Ok(Self::Backoff(LazyBackoff::new(strength)))
            }
            Smoothing::Backoff { .. } => Err(PfaError::Smoothing(
                "the smoothing's strength must be from 1e-9 to 1e9",
            )),
            Smoothing::Edits {
                insertion,
                deletion,
                substitution,
            } => {
                let edits = Edits::new(weighted, insertion, deletion, substitution)?;
                Ok(Self::Edits(Box::new(edits)))
            }
        }
    }
}
