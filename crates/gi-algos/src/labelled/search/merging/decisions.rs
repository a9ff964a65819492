//! Between the decisions of a beam, and automata.

use std::collections::BinaryHeap;

use gi_core::{Dfa, StateId, Symbol};

use super::space::{Decision, Slot, Space};
use super::training::Training;
use crate::labelled::table::Table;

/// How often a slot is tried: it may be empty until other merges have brought words to it.
const TRIES: usize = 3;

/// The automaton of some decisions. A state accepts if more positive words end there than negative.
pub fn dfa_of(decisions: &[Decision], training: &Training<'_>) -> Option<Dfa> {
    let states = decisions
        .iter()
        .map(|decision| decision.to.index())
        .max()
        .unwrap_or(0)
        + 1;
    let transitions = decisions.iter().copied().map(Decision::transition);
    let build = |accepting: Vec<StateId>| {
        Dfa::new(
            training.sample.alphabet().clone(),
            states,
            StateId::new(0),
            accepting,
            transitions.clone(),
        )
        .ok()
    };
    let ends = build(Vec::new())?.end_states(training.sample);
    let mut votes = vec![0i64; states];
    for (end, label) in training
        .words()
        .filter_map(|(word, label)| ends[word.row].zip(label))
    {
        votes[end.index()] += if label { 1 } else { -1 };
    }
    Some(
        build(
            StateId::range(states)
                .filter(|state| votes[state.index()] > 0)
                .collect(),
        )?
        .minimize(),
    )
}

/// The table of some decisions, in which every other transition leads to a new state.
pub fn table_of(decisions: &[Decision], symbols: usize) -> Table {
    Table::of_transitions(
        symbols,
        StateId::new(0),
        decisions.iter().copied().map(Decision::transition),
    )
}

/// Passes on some of the merges among `decisions`, those that `keeps` picks, with just the promotions
/// that they need. `take` says whether it could take a decision.
pub fn thin_out(
    decisions: &[Decision],
    mut keeps: impl FnMut() -> bool,
    mut take: impl FnMut(Decision) -> bool,
) {
    let mut parents = vec![StateId::new(0)];
    let mut is_needed = vec![true];
    let mut candidates = Vec::new();
    for &decision in decisions {
        let is_promotion = decision.to.index() == parents.len();
        if is_promotion {
            parents.push(decision.slot.from);
            is_needed.push(false);
        } else if keeps() {
            for mut state in [decision.slot.from, decision.to] {
                while !std::mem::replace(&mut is_needed[state.index()], true) {
                    state = parents[state.index()];
                }
            }
        } else {
            continue;
        }
        candidates.push((decision, is_promotion));
    }

    let mut ages = vec![None; parents.len()];
    ages[0] = Some(StateId::new(0));
    let mut reds = 1;
    for (Decision { slot, to: old }, is_promotion) in candidates {
        let fresh = (is_promotion && is_needed[old.index()]).then_some(StateId::new(reds));
        let Some((from, to)) = ages[slot.from.index()].zip(fresh.or(ages[old.index()])) else {
            continue;
        };
        if take(Decision {
            slot: Slot { from, ..slot },
            to,
        }) && is_promotion
        {
            ages[old.index()] = fresh;
            reds += 1;
        }
    }
}

/// Applies to `space` as many of the transitions as it takes, those that most words use first,
/// leaving out the lightest `released` share. Returns the decisions.
pub fn replay(
    table: &Table,
    training: &Training<'_>,
    released: f64,
    space: &mut impl Space,
) -> Vec<Decision> {
    let mut states = vec![table.initial(); training.examples.tree.node_count()];
    let mut weights = vec![0u64; table.entries.len()];
    let below = training.labelled_below();
    for step in training.examples.tree.transitions() {
        let entry = table.entry(states[step.from.index()], step.symbol.index());
        states[step.to.index()] = table.entries[entry];
        weights[entry] += u64::from(below[step.to.index()]);
    }
    let mut sorted: Vec<u64> = weights
        .iter()
        .copied()
        .filter(|&weight| weight > 0)
        .collect();
    sorted.sort_unstable();
    let lightest = sorted
        .get((released * sorted.len() as f64) as usize)
        .copied()
        .unwrap_or(u64::MAX);
    let slots_of = |state: u32, from: StateId| {
        let weigh =
            move |symbol: Symbol| (table.entry(state, symbol.index()), Slot { from, symbol });
        Symbol::range(table.symbols)
            .map(weigh)
            .map(|(entry, slot)| (weights[entry], entry, slot))
            .filter(|slot| slot.0 >= lightest)
    };

    let mut ages = vec![None; table.state_count()];
    ages[table.entries[0] as usize] = Some(StateId::new(0));
    let mut waiting: BinaryHeap<_> = slots_of(table.entries[0], StateId::new(0)).collect();
    let mut decisions = Vec::new();
    for _ in 0..TRIES {
        let mut refused = Vec::new();
        while let Some(next @ (_, entry, slot)) = waiting.pop() {
            let target = table.entries[entry];
            let fresh = StateId::from_index(space.red_count());
            let decision = Decision {
                slot,
                to: ages[target as usize].unwrap_or(fresh),
            };
            if space.apply(decision).is_none() {
                refused.push(next);
                continue;
            }
            decisions.push(decision);
            if ages[target as usize].replace(decision.to).is_none() {
                waiting.extend(slots_of(target, fresh));
            }
        }
        waiting.extend(refused);
    }
    decisions
}
