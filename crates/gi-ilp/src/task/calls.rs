//! Which predicates call which.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use crate::store::{Pred, Vocabulary};
use crate::syntax::Term;

/// Calls `visit` on the name and arity of each goal of `body`, control constructs aside. Goals that
/// are built at run time are missed.
pub(super) fn each_goal(body: &Term, visit: &mut impl FnMut(&str, usize)) {
    each_call(body, 0, visit);
}

fn each_call(goal: &Term, extra: usize, visit: &mut impl FnMut(&str, usize)) {
    let Some((name, args)) = goal.as_call() else {
        return;
    };
    visit(name, args.len() + extra);
    let (inner, extra) = match (name, args) {
        ("," | ";" | "->" | "*->" | "\\+" | "not" | "once" | "ignore" | "forall", _) => (args, 0),
        (":" | "^" | ">>", [_, _])
        | ("findall" | "bagof" | "setof" | "aggregate_all" | "aggregate", [_, _, ..]) => {
            (&args[1..2], 0)
        }
        ("catch", [_, _, _]) => (&args[..1], 0),
        ("call" | "maplist" | "foldl", [_, rest @ ..]) => (&args[..1], rest.len()),
        ("include" | "exclude" | "partition", [_, _, _, ..]) => (&args[..1], 1),
        _ => return,
    };
    inner.iter().for_each(|goal| each_call(goal, extra, visit));
}

/// The call graph of some rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calls {
    callees: BTreeMap<Pred, Vec<Pred>>,
    callers: BTreeMap<Pred, Vec<Pred>>,
}

impl Calls {
    pub(crate) fn add(&mut self, vocabulary: &mut Vocabulary, caller: Pred, body: &[Term]) {
        for goal in body {
            each_goal(goal, &mut |name, arity| {
                // Commas and cuts are no predicates, and need not be defined.
                if !matches!(name, "," | ";" | "->" | "*->" | ":" | ">>") {
                    let callee = vocabulary.predicate(name, arity);
                    self.callees.entry(caller).or_default().push(callee);
                    self.callers.entry(callee).or_default().push(caller);
                }
            });
        }
    }

    pub(super) fn callees(&self, pred: Pred) -> &[Pred] {
        self.callees.get(&pred).map_or(&[], Vec::as_slice)
    }

    /// The predicates that some rule calls.
    pub(crate) fn called(&self) -> impl Iterator<Item = Pred> {
        self.callers.keys().copied()
    }

    /// `roots`, and all that they may call.
    pub(crate) fn below(&self, roots: impl IntoIterator<Item = Pred>) -> HashSet<Pred> {
        closure(&self.callees, roots)
    }

    /// `leaves`, and all that may call them.
    pub(super) fn above(&self, leaves: impl IntoIterator<Item = Pred>) -> HashSet<Pred> {
        closure(&self.callers, leaves)
    }

    /// The predicates on a cycle of calls, or between two cycles.
    pub(crate) fn recursive(&self) -> Vec<Pred> {
        let endless = |forward: &BTreeMap<Pred, Vec<Pred>>, back: &BTreeMap<Pred, Vec<Pred>>| {
            let mut open: BTreeMap<_, _> = forward
                .iter()
                .map(|(&pred, next)| (pred, next.len()))
                .collect();
            let mut ends: Vec<_> = back
                .keys()
                .filter(|pred| !open.contains_key(pred))
                .copied()
                .collect();
            while let Some(end) = ends.pop() {
                open.remove(&end);
                for &pred in back.get(&end).into_iter().flatten() {
                    if *open
                        .entry(pred)
                        .and_modify(|count| *count -= 1)
                        .or_default()
                        == 0
                    {
                        ends.push(pred);
                    }
                }
            }
            open
        };
        let called = endless(&self.callers, &self.callees);
        let calling = endless(&self.callees, &self.callers).into_keys();
        calling.filter(|pred| called.contains_key(pred)).collect()
    }
}

fn closure(
    edges: &BTreeMap<Pred, Vec<Pred>>,
    start: impl IntoIterator<Item = Pred>,
) -> HashSet<Pred> {
    let mut reached = HashSet::new();
    let mut stack = Vec::from_iter(start);
    while let Some(pred) = stack.pop() {
        if reached.insert(pred) {
            stack.extend(edges.get(&pred).into_iter().flatten());
        }
    }
    reached
}
