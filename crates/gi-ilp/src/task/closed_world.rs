//! Negative examples by the closed-world assumption.

use gi_core::internal::random;
use hashbrown::HashSet;
use rand::seq::IndexedRandom;

use super::{Example, Signature, Task};
use crate::store::{Tuple, Value};
use crate::syntax::Name;

pub(super) const MAX_NEGATIVES: usize = 50_000;
/// Atoms drawn for each one wanted, since some are known or drawn twice.
const DRAWS_PER_ATOM: usize = 4;

impl Task {
    /// Adds as negatives the other atoms that the target's argument types allow: all of them, or a
    /// fixed sample of 50,000. It has no effect on examples that have facts of their own.
    #[must_use]
    pub fn with_closed_world(mut self) -> Self {
        let negatives = other_atoms(&self.argument_domains(), &self.examples, MAX_NEGATIVES);
        let given = self.background.relation(self.target);
        let is_open = |example: &Example| given.is_none_or(|rows| !rows.contains(&example.head));
        self.examples.extend(negatives.into_iter().filter(is_open));
        self.filled = Default::default();
        self
    }

    /// For each argument of the target, the constants of its type.
    pub(crate) fn argument_domains(&self) -> Vec<Vec<Value>> {
        if self.has_interpretations() {
            return vec![Vec::new()];
        }
        let signature = Signature::of(self);
        let domain = |kind: &Name| {
            let mut values = Vec::new();
            for mode in &signature.modes {
                let pred = self
                    .vocabulary
                    .find_predicate(&mode.predicate, mode.args.len());
                let rows = pred.and_then(|pred| self.background.relation(pred));
                for column in
                    (0..mode.args.len()).filter(|&column| mode.args[column].kind() == Some(kind))
                {
                    values.extend(
                        rows.iter()
                            .flat_map(|rows| rows.rows())
                            .map(|row| row[column]),
                    );
                }
            }
            for column in
                (0..signature.head.len()).filter(|&column| signature.head[column] == *kind)
            {
                values.extend(self.examples.iter().map(|example| example.head[column]));
            }
            values.sort_unstable();
            values.dedup();
            values
        };
        signature.head.iter().map(domain).collect()
    }
}

/// The atoms over `domains` that are not among `known`, as negatives: all of them, or a fixed
/// sample of `limit`.
pub(crate) fn other_atoms(domains: &[Vec<Value>], known: &[Example], limit: usize) -> Vec<Example> {
    let mut taken: HashSet<Tuple> = known.iter().map(|example| example.head.clone()).collect();
    let total = domains
        .iter()
        .fold(1usize, |total, domain| total.saturating_mul(domain.len()));
    let atoms: Box<dyn Iterator<Item = Tuple>> = if total <= limit + known.len() {
        Box::new((0..total).map(|mut index| {
            let digit = |domain: &Vec<Value>| {
                let value = domain[index % domain.len()];
                index /= domain.len();
                value
            };
            domains.iter().map(digit).collect()
        }))
    } else {
        let mut rng = random::stream(0, 0);
        Box::new((0..DRAWS_PER_ATOM * limit).map(move |_| {
            domains
                .iter()
                .filter_map(|domain| domain.choose(&mut rng))
                .copied()
                .collect()
        }))
    };
    let fresh = atoms.filter(|atom| taken.insert(atom.clone())).take(limit);
    fresh
        .map(|head| Example {
            head,
            facts: None,
            positive: false,
        })
        .collect()
}
