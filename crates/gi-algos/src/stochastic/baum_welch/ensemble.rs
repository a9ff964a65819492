//! Several automata as one `Pfa`, whose distribution is their mean.

use gi_core::internal::threads;
use gi_core::{
    Alphabet, Budget, Learned, Pfa, PfaError, Sample, Smoothing, StateId, Stop, Transition,
};

use super::corpus::Corpus;
use super::counts::Counts;
use super::training::{Allowance, SETTLE, check, train};
use crate::LearnError;

/// The automata that [`BaumWelch`](crate::BaumWelch) found, whose mean is its model.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub(super) alphabet: Alphabet,
    pub(super) members: Vec<Counts>,
}

impl Ensemble {
    /// The states of each automaton, the best first.
    pub fn member_states(&self) -> Vec<usize> {
        self.members.iter().map(Counts::states).collect()
    }

    /// Estimates the same states' probabilities from the positive rows of another sample, in a few
    /// passes and with no search. Symbols match by name.
    pub fn refit(&self, sample: &Sample, budget: Budget) -> Result<Learned<Pfa, ()>, LearnError> {
        let meter = budget.start();
        let sample = sample.only_positives();
        check(&sample)?;
        let corpus = Corpus::new(&sample);
        let alphabet = sample.alphabet();
        let translation = self.alphabet.translation_to(alphabet);
        let limit = budget.step_limit().unwrap_or(u64::MAX) / self.members.len() as u64;
        let refit = |(): &mut (), index: usize| {
            let counts = self.members[index].translated(&translation, alphabet.len());
            let mut allowance = Allowance::new(&meter, limit);
            let trained = train(&counts, &corpus, SETTLE, &mut allowance);
            (trained.counts, allowance.check())
        };
        let results = threads::map_with(self.members.len(), || (), refit);
        let stop = Stop::of(results.iter().try_for_each(|result| result.1));
        let members = Vec::from_iter(results.into_iter().map(|result| result.0));
        Ok(Learned {
            model: average(&members, alphabet)?,
            report: (),
            stop,
        })
    }
}

/// The members lie side by side. A new initial state does what each does first, unless there is one
/// member and it always starts in one state.
pub fn average(members: &[Counts], alphabet: &Alphabet) -> Result<Pfa, PfaError> {
    let only_start = match members {
        [member] => only_start(member),
        _ => None,
    };
    let initial = StateId::from_index(only_start.unwrap_or(0));
    let mut states = usize::from(only_start.is_none());
    let mut stops = Vec::new();
    let mut transitions = Vec::new();
    for member in members {
        let id = |state: usize| StateId::from_index(states + state);
        let visits = member.visits();
        // A state's count, and the part of it that the new initial state takes over.
        let weights = |state: usize, count: f32| {
            let first = f64::from(member.starts[state]) * f64::from(count / visits[state]);
            let first = (only_start.is_none() && count > 0.0).then_some((initial, first));
            first.into_iter().chain([(id(state), f64::from(count))])
        };
        for (state, &count) in member.stops.iter().enumerate() {
            stops.extend(weights(state, count));
        }
        for step in &member.moves {
            let transition = |from| Transition::new(from, step.symbol, id(step.to));
            let weights = weights(step.from, step.count);
            transitions.extend(weights.map(|(from, weight)| (transition(from), rounded(weight))));
        }
        states += member.states();
    }
    let stops = stops
        .into_iter()
        .map(|(state, weight)| (state, rounded(weight)));
    Pfa::new(alphabet.clone(), states, initial, stops, transitions)?
        .with_smoothing(Smoothing::BACKOFF)
}

fn only_start(member: &Counts) -> Option<usize> {
    let mut starts = (0..member.states()).filter(|&state| member.starts[state] > 0.0);
    starts.next().filter(|_| starts.next().is_none())
}

/// Further digits of a count mean nothing, and would double the size of a saved model.
fn rounded(count: f64) -> f64 {
    const PARTS: f64 = 100.0;
    (count * PARTS).round() / PARTS
}
