//! A well-founded order on a target's inputs, under which each recursive call must descend.

use hashbrown::HashMap;

use crate::learn::programs::body::Kind;
use crate::learn::programs::language::Language;
use crate::learn::programs::predicate::Source;
use crate::store::{Relation, Value};

/// Inputs are compared one after another, each by its rank.
#[derive(Clone, Debug)]
pub(super) struct Order {
    inputs: Vec<(usize, HashMap<Value, f64>)>,
}

impl Order {
    /// The orders that are worth a try: one with each input first.
    pub(super) fn all(language: &Language<'_>) -> Vec<Self> {
        let ranks = |at: usize| (at, ranks(language, at));
        let mut inputs: Vec<_> = language.input_positions().map(ranks).collect();
        let mut orders = Vec::new();
        for _ in 0..inputs.len() {
            let inputs_now = inputs.clone();
            orders.push(Self { inputs: inputs_now });
            inputs.rotate_left(1);
        }
        orders
    }

    pub(super) fn descends(&self, head: &[Value], call: &[Value]) -> bool {
        let compare = |(at, ranks): &(usize, HashMap<Value, f64>)| {
            let rank = |value| ranks.get(value).copied().unwrap_or(0.0);
            rank(&call[*at]).total_cmp(&rank(&head[*at]))
        };
        let mut comparisons = self.inputs.iter().map(compare);
        comparisons
            .find(|order| order.is_ne())
            .is_some_and(|order| order.is_lt())
    }
}

/// The ranks of the positives' values at one position. A number's is its magnitude. Any other's is how
/// often the background can take it apart, as `components` does a list.
fn ranks(language: &Language<'_>, at: usize) -> HashMap<Value, f64> {
    let task = language.task;
    let positives = task.examples.iter().filter(|example| example.positive);
    let values = positives.map(|example| example.head[at]);
    let magnitude = |value| Some((value, task.vocabulary.number(value)?.abs()));
    if let Some(numbers) = values.map(magnitude).collect() {
        return numbers;
    }
    let mut best = HashMap::new();
    for predicate in &language.predicates {
        let Source::Stored(pred) = predicate.source else {
            continue;
        };
        let Some(relation) = task
            .background
            .relation(pred)
            .filter(|rows| rows.arity() == predicate.arity())
        else {
            continue;
        };
        let is_own = |(_, kind): &(usize, &Kind)| **kind == language.head[at];
        let columns = || {
            predicate
                .kinds
                .iter()
                .enumerate()
                .filter(is_own)
                .map(|(column, _)| column)
        };
        for (from, to) in columns().flat_map(|from| columns().map(move |to| (from, to))) {
            best = heights(relation, from, to)
                .filter(|heights| heights.len() > best.len())
                .unwrap_or(best);
        }
    }
    best
}

/// How many steps lead on from each value, if column `to` is a function of `from` with no cycle.
fn heights(relation: &Relation, from: usize, to: usize) -> Option<HashMap<Value, f64>> {
    let mut next = HashMap::new();
    for row in relation.rows() {
        if *next.entry(row[from]).or_insert(row[to]) != row[to] {
            return None;
        }
    }
    let mut heights: HashMap<Value, f64> = HashMap::new();
    for row in relation.rows() {
        let mut path = Vec::new();
        let mut value = row[from];
        while let Some(&smaller) = next.get(&value).filter(|_| !heights.contains_key(&value)) {
            if path.len() == next.len() {
                return None;
            }
            path.push(value);
            value = smaller;
        }
        let mut height = heights.get(&value).copied().unwrap_or(0.0);
        for value in path.into_iter().rev() {
            height += 1.0;
            heights.insert(value, height);
        }
    }
    Some(heights)
}
