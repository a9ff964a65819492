//! Probability for what was never seen.

use super::PfaError;
use super::backoff::LazyBackoff;
use crate::{Nfa, StateId};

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
    Edits(Edits),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Edits {
    pub insertion: f64,
    pub deletion: f64,
    pub substitution: f64,
    /// The states, each before its successors.
    pub order: Vec<StateId>,
}

impl Smoother {
    pub fn new(nfa: &Nfa, smoothing: Smoothing) -> Result<Self, PfaError> {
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
                if !((0.0..1.0).contains(&insertion)
                    && deletion >= 0.0
                    && substitution >= 0.0
                    && deletion + substitution <= 1.0)
                {
                    return Err(PfaError::Smoothing(
                        "the rates of the error rules are not probabilities",
                    ));
                }
                let order = topological_order(nfa).ok_or(PfaError::Smoothing(
                    "error rules need an automaton without cycles",
                ))?;
                Ok(Self::Edits(Edits {
                    insertion,
                    deletion,
                    substitution,
                    order,
                }))
            }
        }
    }
}

fn topological_order(nfa: &Nfa) -> Option<Vec<StateId>> {
    let mut incoming = vec![0u32; nfa.state_count()];
    nfa.transitions()
        .for_each(|transition| incoming[transition.to.index()] += 1);
    let mut order: Vec<StateId> = nfa
        .states()
        .filter(|state| incoming[state.index()] == 0)
        .collect();
    let mut done = 0;
    while let Some(&state) = order.get(done) {
        for &(_, to) in nfa.edges(state) {
            incoming[to.index()] -= 1;
            if incoming[to.index()] == 0 {
                order.push(to);
            }
        }
        done += 1;
    }
    (order.len() == nfa.state_count()).then_some(order)
}
