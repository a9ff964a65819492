//! How far two languages are apart (section 1.3.4).

use gi_core::{Dfa, LimitError};

/// Geometric weights end where those that are left add up to less than this.
const NEGLIGIBLE: f64 = 1e-18;
/// The largest ratio of geometric weights. It keeps their number to some forty thousand.
const MAX_RATIO: f64 = 0.999;

/// The number of strings that just one of two automata accepts, or `None` if there are infinitely
/// many. The count stops at `u128::MAX`. Fails as [`Dfa::symmetric_difference`] does.
pub fn anomalies(a: &Dfa, b: &Dfa) -> Result<Option<u128>, LimitError> {
    let difference = a.symmetric_difference(b)?.trim();
    let mut unseen_arrivals = vec![0usize; difference.state_count()];
    for transition in difference.transitions() {
        unseen_arrivals[transition.to.index()] += 1;
    }
    let start = difference.initial_state();
    let mut paths = vec![0u128; difference.state_count()];
    paths[start.index()] = 1;
    let mut ready = Vec::new();
    if unseen_arrivals[start.index()] == 0 {
        ready.push(start);
    }
    while let Some(state) = ready.pop() {
        for &(_, to) in difference.edges(state) {
            paths[to.index()] = paths[to.index()].saturating_add(paths[state.index()]);
            unseen_arrivals[to.index()] -= 1;
            if unseen_arrivals[to.index()] == 0 {
                ready.push(to);
            }
        }
    }
    // A state is never ready if a cycle leads to it.
    let total = difference
        .accepting_states()
        .map(|state| paths[state.index()])
        .fold(0, u128::saturating_add);
    Ok(unseen_arrivals
        .iter()
        .all(|&count| count == 0)
        .then_some(total))
}

/// Wharton's distance: the summed weights of the strings that just one of two automata accepts.
///
/// The `n`th of `length_weights`, which must be finitely many, is shared equally among the strings
/// of `n` symbols over both alphabets. If they add up to 1, as [`geometric_weights`] do, the distance
/// is from 0 to 1. Each takes one pass over the product of the automata, and it fails as
/// [`Dfa::symmetric_difference`] does.
///
/// ```
/// use gi_algos::identify::{geometric_weights, wharton_distance};
/// use gi_algos::{Dfa, Sample};
///
/// let [a, b] = [["", "a"], ["", "b"]].map(|words| Dfa::prefix_tree(&Sample::from_strs(words, []).unwrap()));
/// assert_eq!(wharton_distance(&a, &b, geometric_weights(0.5))?, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn wharton_distance(
    a: &Dfa,
    b: &Dfa,
    length_weights: impl IntoIterator<Item = f64>,
) -> Result<f64, LimitError> {
    let symbols = a.alphabet().union(b.alphabet()).len() as f64;
    let difference = a.symmetric_difference(b)?.trim();
    // The share of the strings of the current length that lead to each state.
    let mut shares = vec![0.0; difference.state_count()];
    shares[difference.initial_state().index()] = 1.0;
    let mut distance = 0.0;
    for weight in length_weights {
        distance += weight
            * difference
                .accepting_states()
                .map(|state| shares[state.index()])
                .sum::<f64>();
        let mut next = vec![0.0; shares.len()];
        for edge in difference.transitions() {
            next[edge.to.index()] += shares[edge.from.index()] / symbols;
        }
        shares = next;
    }
    Ok(distance)
}

/// The weights (1 − r)·rⁿ, for as long as they matter. The `ratio` r is taken to be from 0 to 0.999.
pub fn geometric_weights(ratio: f64) -> impl Iterator<Item = f64> + Clone {
    let ratio = ratio.clamp(0.0, MAX_RATIO);
    let tails = std::iter::successors(Some(1.0), move |tail| Some(tail * ratio));
    tails
        .take_while(|&tail| tail >= NEGLIGIBLE)
        .map(move |tail| tail * (1.0 - ratio))
}
