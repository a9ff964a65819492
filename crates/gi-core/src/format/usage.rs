//! How often the rows of a sample take each part of an automaton.

use crate::{Nfa, Sample, StateId};

#[derive(Clone, Debug)]
pub struct Usage {
    /// The count of each transition, in order.
    pub transitions: Vec<f64>,
    /// The count of stopping in each state.
    pub stops: Vec<f64>,
}

/// Counts each row along one path that accepts it, if there is one.
pub fn count_paths<L>(nfa: &Nfa, sample: &Sample<L>) -> Usage {
    let translation = sample.alphabet().translation_to(nfa.alphabet());
    let mut counts = vec![0.0; nfa.transition_count()];
    let mut stops = vec![0.0; nfa.state_count()];
    // Each visit has a state, and the visit and the transition that led to it.
    let mut visits: Vec<(StateId, Option<(usize, usize)>)> = Vec::new();
    let mut last_step = vec![0u64; nfa.state_count()];
    let mut step = 0;
    for row in sample.rows() {
        visits.clear();
        visits.extend(nfa.initial_states().iter().map(|&state| (state, None)));
        let mut current = 0..visits.len();
        for symbol in row.word.iter().map(|symbol| translation[symbol.index()]) {
            step += 1;
            for at in current.clone() {
                let edges = nfa.edges(visits[at].0);
                let first = nfa.transition_range(visits[at].0).start;
                let onward = (first..)
                    .zip(edges)
                    .skip(edges.partition_point(|edge| Some(edge.0) < symbol));
                for (index, &(_, to)) in onward.take_while(|(_, edge)| Some(edge.0) == symbol) {
                    if std::mem::replace(&mut last_step[to.index()], step) != step {
                        visits.push((to, Some((at, index))));
                    }
                }
            }
            current = current.end..visits.len();
        }
        if let Some(&(end, arrival)) = visits[current]
            .iter()
            .find(|visit| nfa.is_accepting(visit.0))
        {
            stops[end.index()] += f64::from(row.count);
            let path = std::iter::successors(arrival, |&(before, _)| visits[before].1);
            path.for_each(|(_, index)| counts[index] += f64::from(row.count));
        }
    }
    Usage {
        transitions: counts,
        stops,
    }
}
