//! Several automata as one `Pfa`, whose distribution is their mean.

use gi_core::{Alphabet, Pfa, PfaError, StateId, Transition};

use super::counts::Counts;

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
    let stops = stops.into_iter().map(|(state, weight)| (state, rounded(weight)));
    Pfa::new(alphabet.clone(), states, initial, stops, transitions)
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
