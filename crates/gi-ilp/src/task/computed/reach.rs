//! The values that a clause's variables can take, by type.

use std::collections::{BTreeMap, BTreeSet};

use super::{Access, Plan};
use crate::store::{Database, Tuple, Value};
use crate::syntax::Name;
use crate::task::{Example, ModeArg};

/// The most literals between an example's head and a value that counts as near it.
const HOPS: usize = 3;
/// The most values of one type that are near one example.
const MAX_NEAR: usize = 200;
/// The facts that are looked at for all examples together, and the least for one.
const LOOKS: usize = 20_000_000;
const LEAST_LOOKS: usize = 200;

/// The values of each type, anywhere in some facts.
pub(super) type Values = BTreeMap<Name, BTreeSet<Value>>;

/// For each type, the values near one example, each after its distance, nearest first.
type Near = BTreeMap<Name, Vec<(usize, Value)>>;

#[derive(Debug, Default)]
pub(super) struct Reach {
    pub values: Values,
    /// For each example. It is found when it is first needed.
    near: Vec<Near>,
}

impl Reach {
    pub(super) fn new(plan: &Plan, facts: &Database, examples: &[Example]) -> Self {
        let mut values = Values::new();
        for (column, kind) in plan.head.iter().enumerate() {
            let own = examples.iter().map(|example| example.head[column]);
            values.entry(kind.clone()).or_default().extend(own);
        }
        for access in plan.stored.iter().chain(&plan.computed) {
            let Some(rows) = facts.relation(access.pred) else {
                continue;
            };
            for (column, arg) in access.args.iter().enumerate() {
                if let ModeArg::Output(kind) = arg {
                    let own = rows.rows().map(|row| row[column]);
                    values.entry(kind.clone()).or_default().extend(own);
                }
            }
        }
        Self {
            values,
            near: Vec::new(),
        }
    }

    pub(super) fn of_kind(&self, kind: &Name) -> Vec<Value> {
        self.values
            .get(kind)
            .into_iter()
            .flatten()
            .copied()
            .collect()
    }

    /// Every tuple of values of `kinds`, unless there are more than `limit`.
    pub(super) fn everywhere(&self, kinds: &[&Name], limit: usize) -> Option<Vec<Tuple>> {
        let count = |kind: &&Name| self.values.get(*kind).map_or(0, BTreeSet::len);
        (kinds.iter().map(count).fold(1, usize::saturating_mul) <= limit)
            .then(|| product(kinds.iter().map(|kind| self.of_kind(kind))))
    }

    /// The tuples whose values are near one example, as far out as `limit` allows.
    pub(super) fn nearby(
        &mut self,
        kinds: &[&Name],
        limit: usize,
        find: impl FnOnce() -> Vec<Near>,
    ) -> Option<Vec<Tuple>> {
        if self.near.is_empty() {
            self.near = find();
        }
        let count = |hops| {
            let own = |near| {
                let sizes = kinds.iter().map(|kind| within(near, kind, hops).len());
                sizes.fold(1, usize::saturating_mul)
            };
            self.near.iter().map(own).fold(0, usize::saturating_add)
        };
        let hops = (0..=HOPS).rev().find(|&hops| count(hops) <= limit)?;
        if count(hops) == 0 && count(HOPS) > 0 {
            return None;
        }
        let own = |near| {
            let values = |kind: &&Name| within(near, kind, hops).iter().map(|own| own.1).collect();
            product(kinds.iter().map(values))
        };
        let mut tuples: Vec<_> = self.near.iter().flat_map(own).collect();
        tuples.sort_unstable();
        tuples.dedup();
        Some(tuples)
    }
}

fn within<'a>(near: &'a Near, kind: &Name, hops: usize) -> &'a [(usize, Value)] {
    let values = near.get(kind).map_or(&[][..], Vec::as_slice);
    &values[..values.partition_point(|own| own.0 <= hops)]
}

pub(super) fn product(domains: impl Iterator<Item = Vec<Value>>) -> Vec<Tuple> {
    let domains: Vec<_> = domains.collect();
    if domains.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    domains.iter().fold(vec![Tuple::new()], |tuples, domain| {
        let longer = |tuple: &Tuple| {
            let with = |&value| tuple.iter().copied().chain([value]).collect();
            domain.iter().map(with).collect::<Vec<Tuple>>()
        };
        tuples.iter().flat_map(longer).collect()
    })
}

/// What is near each example, through the modes.
pub(super) fn near(plan: &Plan, facts: &Database, examples: &[Example]) -> Vec<Near> {
    let looks = LEAST_LOOKS.max(LOOKS / examples.len().max(1));
    let around = |example: &Example| {
        let mut walk = Walk {
            near: Near::new(),
            found: Vec::new(),
            looks,
        };
        for (kind, &value) in plan.head.iter().zip(&example.head) {
            walk.add(kind, value, 0);
        }
        for hop in 1..=HOPS {
            for (kind, value) in std::mem::take(&mut walk.found) {
                for access in plan.stored.iter().chain(&plan.computed) {
                    walk.follow(access, facts, (&kind, value), hop);
                }
            }
        }
        walk.near
    };
    examples.iter().map(around).collect()
}

struct Walk {
    near: Near,
    /// The values of the latest hop.
    found: Vec<(Name, Value)>,
    looks: usize,
}

impl Walk {
    fn add(&mut self, kind: &Name, value: Value, hop: usize) {
        let known = self.near.entry(kind.clone()).or_default();
        if known.len() < MAX_NEAR && !known.iter().any(|own| own.1 == value) {
            known.push((hop, value));
            self.found.push((kind.clone(), value));
        }
    }

    fn follow(&mut self, access: &Access, facts: &Database, from: (&Name, Value), hop: usize) {
        let has_outputs = access
            .args
            .iter()
            .any(|arg| matches!(arg, ModeArg::Output(_)));
        let Some(relation) = facts.relation(access.pred).filter(|_| has_outputs) else {
            return;
        };
        let has_inputs = access
            .args
            .iter()
            .any(|arg| matches!(arg, ModeArg::Input(_)));
        for (column, arg) in access.args.iter().enumerate() {
            match arg {
                ModeArg::Input(kind) if kind == from.0 => {}
                ModeArg::Output(kind) if kind == from.0 && !has_inputs => {}
                _ => continue,
            }
            let mut key = Tuple::from_elem(Value::UNBOUND, access.args.len());
            key[column] = from.1;
            for row in relation.rows_in(relation.candidates(&key)).take(self.looks) {
                self.looks -= 1;
                let is_ready = |(arg, value): (&ModeArg, &Value)| match arg {
                    ModeArg::Input(kind) => within(&self.near, kind, hop - 1)
                        .iter()
                        .any(|own| own.1 == *value),
                    _ => true,
                };
                if access.args.iter().zip(row).all(is_ready) {
                    for (arg, &value) in access.args.iter().zip(row) {
                        if let ModeArg::Output(kind) = arg {
                            self.add(kind, value, hop);
                        }
                    }
                }
            }
        }
    }
}
