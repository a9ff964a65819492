//! Lower bounds, above all from prefixes of which no two can share a state.

use std::cmp::Reverse;

use gi_core::{Meter, Sample, StateId, Stop};

use super::instance::Instance;

/// Nodes with few labels below them seldom conflict, so only this many with the most are looked at.
const CANDIDATES: usize = 2000;
const ATTEMPTS: usize = 8;
const STEPS_PER_PAIR: u64 = 4;
/// Comparing nodes on a long string takes its length, and the provers put those steps to better use.
const MAX_STEPS: u64 = 100_000_000;

/// Whether some suffix is positive after one node and negative after the other.
fn conflict(instance: &Instance, a: StateId, b: StateId, steps: &mut u64) -> bool {
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        *steps += STEPS_PER_PAIR;
        if instance
            .label(a)
            .zip(instance.label(b))
            .is_some_and(|(a, b)| a != b)
        {
            return true;
        }
        let children = instance.tree.children(a);
        pending.extend(
            children.filter_map(|(symbol, child)| Some((child, instance.tree.child(b, symbol)?))),
        );
    }
    false
}

/// Whether one state is too few: it would accept every string of the symbols that positives use.
pub fn needs_two_states(sample: &Sample) -> bool {
    let mut is_used = vec![false; sample.alphabet().len()];
    for symbol in sample.positives().flatten() {
        is_used[symbol.index()] = true;
    }
    sample.positives().next().is_some()
        && sample
            .negatives()
            .any(|word| word.iter().all(|symbol| is_used[symbol.index()]))
}

/// Raises `bound` to the size of the largest clique that a few greedy attempts find. It cannot
/// pass `ceiling`, the size of a consistent automaton.
pub fn raise(
    instance: &Instance,
    bound: &mut usize,
    ceiling: usize,
    meter: &Meter,
) -> Result<(), Stop> {
    let mut nodes: Vec<StateId> = instance
        .tree
        .nodes()
        .filter(|node| instance.needs_state[node.index()])
        .collect();
    nodes.sort_by_key(|node| Reverse(instance.weights[node.index()]));
    nodes.truncate(CANDIDATES);
    let until = meter.spent().saturating_add(MAX_STEPS);
    for &first in nodes.iter().take(ATTEMPTS) {
        let mut clique = vec![first];
        for &node in nodes.iter().filter(|&&node| node != first) {
            if *bound == ceiling || meter.spent() > until {
                return Ok(());
            }
            let mut steps = 0;
            if clique
                .iter()
                .all(|&member| conflict(instance, node, member, &mut steps))
            {
                clique.push(node);
                *bound = clique.len().max(*bound);
            }
            meter.spend(steps)?;
        }
    }
    Ok(())
}
