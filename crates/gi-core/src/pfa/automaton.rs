//! The probabilistic automaton: its parts and how it is built.

use std::fmt;

use super::moves::LazyMoves;
use super::smoothing::{Smoother, Smoothing};
use super::weighted::{Support, Weighted};
use super::{Calibration, PfaError};
use crate::display::Legible;
use crate::{Alphabet, Dfa, Nfa, Sample, StateId, Transition};

/// The largest weight. Sums of such weights stay finite.
const MAX_WEIGHT: f64 = 1e100;

/// A probabilistic finite automaton, deterministic or not: a distribution over strings.
///
/// Each transition has a weight, and so has stopping in a state. A state's weights are taken
/// relative to their sum, so they may be counts or probabilities. [`Smoothing`] gives some
/// probability to what has no weight, symbols from outside the alphabet included.
///
/// | To get | Call |
/// |---|---|
/// | The probability of a string | [`probability`](Self::probability), [`log2_probability`](Self::log2_probability) |
/// | The fit to a sample | [`perplexity`](Self::perplexity) |
/// | What comes next | [`next_symbol`](Self::next_symbol) |
/// | Random strings | [`generate`](Self::generate) |
/// | How strange a trace is, and where | [`anomaly_scores`](Self::anomaly_scores), [`explain`](Self::explain) |
///
/// A symbol costs one look-up in a deterministic automaton. Otherwise all paths are summed, and a
/// symbol costs up to one visit of each transition.
///
/// ```
/// use gi_core::{Alphabet, Pfa, Smoothing, StateId, Symbol, Transition};
///
/// let state = StateId::new(0);
/// let tick = Symbol::new(0);
/// let ticks = [(Transition::new(state, tick, state), 30.0)];
/// let pfa = Pfa::new(Alphabet::new(["tick"]), 1, state, [(state, 10.0)], ticks)?;
/// assert!((pfa.probability(["tick"]) - 0.75 * 0.25).abs() < 1e-12);
/// assert_eq!(pfa.probability(["tock"]), 0.0);
/// assert!(pfa.with_smoothing(Smoothing::BACKOFF)?.probability(["tock"]) > 0.0);
/// # Ok::<(), gi_core::PfaError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pfa {
    pub(super) weighted: Weighted,
    smoothing: Smoothing,
    pub(super) smoother: Smoother,
    pub(super) move_table: LazyMoves,
    calibration: Option<Box<Calibration>>,
}

impl Pfa {
    /// The automaton with the states `0..state_count`, without smoothing. Parts may come in any
    /// order. The weights of a repeated part add up, and a part of weight 0 is left out.
    pub fn new(
        alphabet: Alphabet,
        state_count: usize,
        initial: StateId,
        stops: impl IntoIterator<Item = (StateId, f64)>,
        transitions: impl IntoIterator<Item = (Transition, f64)>,
    ) -> Result<Self, PfaError> {
        let stops = summed(stops)?;
        let transitions = summed(transitions)?;
        let accepting = stops.iter().map(|stop| stop.0);
        let nfa = Nfa::new(
            alphabet,
            state_count,
            [initial],
            accepting,
            transitions.iter().map(|part| part.0),
        )?;
        let mut stop_weights = vec![0.0; state_count];
        stops
            .into_iter()
            .for_each(|(state, weight)| stop_weights[state.index()] = weight);
        let support = Dfa::try_from(nfa.clone())
            .map_or(Support::Nondeterministic(nfa), Support::Deterministic);
        let weights = transitions.into_iter().map(|part| part.1).collect();
        Ok(Self::unsmoothed(Weighted::new(
            support,
            weights,
            stop_weights,
        )))
    }

    fn unsmoothed(weighted: Weighted) -> Self {
        Self {
            weighted,
            smoothing: Smoothing::None,
            smoother: Smoother::None,
            move_table: LazyMoves::default(),
            calibration: None,
        }
    }

    /// The states of `dfa`, weighted by how often the positive rows of `sample` take each
    /// transition and stop in each state: the maximum-likelihood estimate. Rows that `dfa` rejects
    /// are passed over, and transitions that no row takes are left out.
    pub fn from_counts(dfa: &Dfa, sample: &Sample) -> Self {
        let transitions: Vec<Transition> = dfa.transitions().collect();
        let translation = sample.alphabet().translation_to(dfa.alphabet());
        let mut counts = vec![0.0; transitions.len()];
        let mut stops = vec![0.0; dfa.state_count()];
        let mut path = Vec::new();
        for row in sample.rows().filter(|row| row.label == Some(&true)) {
            path.clear();
            let end = row
                .word
                .iter()
                .try_fold(dfa.initial_state(), |state, symbol| {
                    let index = dfa.transition_index(state, translation[symbol.index()]?)?;
                    path.push(index);
                    Some(transitions[index].to)
                });
            if let Some(end) = end.filter(|&end| dfa.is_accepting(end)) {
                stops[end.index()] += f64::from(row.count);
                path.iter()
                    .for_each(|&index| counts[index] += f64::from(row.count));
            }
        }
        let alphabet = dfa.alphabet().clone();
        let stops = dfa.states().zip(stops);
        Self::new(
            alphabet,
            dfa.state_count(),
            dfa.initial_state(),
            stops,
            transitions.into_iter().zip(counts),
        )
        .expect("a DFA's parts fit together, and counts are valid weights")
    }

    /// The same weights with another smoothing, and so without a calibration.
    pub fn with_smoothing(mut self, smoothing: Smoothing) -> Result<Self, PfaError> {
        self.smoother = Smoother::new(&self.weighted, smoothing)?;
        self.smoothing = smoothing;
        self.move_table = LazyMoves::default();
        Ok(self.with_calibration(None))
    }

    /// The same distribution, with what normal traces score under it.
    #[must_use]
    pub fn with_calibration(mut self, calibration: impl Into<Option<Calibration>>) -> Self {
        self.calibration = calibration.into().map(Box::new);
        self
    }

    /// What normal traces score under it, if that was measured.
    pub fn calibration(&self) -> Option<&Calibration> {
        self.calibration.as_deref()
    }

    /// How it treats what has no weight.
    pub fn smoothing(&self) -> Smoothing {
        self.smoothing
    }

    /// Its states and transitions. This accepts the strings that are possible without smoothing.
    pub fn as_nfa(&self) -> &Nfa {
        self.weighted.as_nfa()
    }

    /// [`as_nfa`](Self::as_nfa), if that is deterministic.
    pub fn as_dfa(&self) -> Option<&Dfa> {
        self.weighted.as_dfa()
    }

    /// The symbols that it knows.
    pub fn alphabet(&self) -> &Alphabet {
        self.as_nfa().alphabet()
    }

    /// The number of states; at least 1.
    pub fn state_count(&self) -> usize {
        self.weighted.totals.len()
    }

    /// The initial state.
    pub fn initial_state(&self) -> StateId {
        self.weighted.initial_state()
    }

    /// The transitions with their weights, in the order of [`Nfa::transitions`].
    pub fn transitions(&self) -> impl Iterator<Item = (Transition, f64)> + Clone {
        self.weighted.transitions()
    }

    /// The weight of stopping in `state`.
    pub fn stop_weight(&self, state: StateId) -> f64 {
        self.weighted.stop_weight(state)
    }

    /// The sum of the weights of `state`; for counts, how often it was visited.
    pub fn total_weight(&self, state: StateId) -> f64 {
        self.weighted.total_weight(state)
    }

    pub(super) fn edge_weights(&self, state: StateId) -> &[f64] {
        self.weighted.edge_weights(state)
    }

    /// If it is deterministic, the same automaton numbered as [`Dfa::renumber`] does.
    pub(crate) fn renumber(&self) -> Option<Self> {
        let (dfa, old) = self.as_dfa()?.renumber_tracked();
        let weights = old
            .transitions
            .iter()
            .map(|&index| self.weighted.weights[index])
            .collect();
        let stop_weights = old
            .states
            .iter()
            .map(|&index| self.weighted.stop_weights[index])
            .collect();
        let renumbered = Self::unsmoothed(Weighted::new(
            Support::Deterministic(dfa),
            weights,
            stop_weights,
        ))
        .with_smoothing(self.smoothing)
        .expect("renumbering states keeps a smoothing valid");
        Some(renumbered.with_calibration(self.calibration().cloned()))
    }
}

/// The distinct parts in order, each with the sum of its weights, less those without weight.
fn summed<T: Ord + Copy>(
    parts: impl IntoIterator<Item = (T, f64)>,
) -> Result<Vec<(T, f64)>, PfaError> {
    let check = |parts: &[(T, f64)]| match parts
        .iter()
        .find(|part| !(0.0..=MAX_WEIGHT).contains(&part.1))
    {
        Some(&(_, weight)) => Err(PfaError::Weight(weight)),
        None => Ok(()),
    };
    let mut parts: Vec<(T, f64)> = parts.into_iter().filter(|part| part.1 != 0.0).collect();
    check(&parts)?;
    parts.sort_by_key(|part| part.0);
    parts.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        if is_repeat {
            kept.1 += later.1;
        }
        is_repeat
    });
    check(&parts).map(|()| parts)
}

/// One line a state, marked `>` if it is initial, with the weight of each transition and of stopping.
impl fmt::Display for Pfa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nfa = self.as_nfa();
        let width = (self.state_count() - 1).to_string().len();
        for state in nfa.states() {
            let edges = nfa.edges(state).iter().zip(self.edge_weights(state));
            let moves = edges.map(|(&(symbol, to), weight)| {
                format!(" {} -> {to} ({weight})", Legible(&nfa.alphabet()[symbol]))
            });
            let stop = nfa
                .is_accepting(state)
                .then(|| format!(" end ({})", self.stop_weight(state)));
            let initial = if state == self.initial_state() {
                '>'
            } else {
                ' '
            };
            let accepting = if stop.is_some() { '*' } else { ' ' };
            writeln!(
                f,
                "{initial}{accepting} {state:width$}:{}",
                Vec::from_iter(moves.chain(stop)).join(",")
            )?;
        }
        Ok(())
    }
}
