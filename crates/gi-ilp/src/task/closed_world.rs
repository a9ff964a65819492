//! Negative examples by the closed-world assumption.

use gi_core::internal::random;
use hashbrown::HashSet;
use rand::seq::IndexedRandom;

use super::Example;
use crate::store::{Tuple, Value};

pub(super) const MAX_NEGATIVES: usize = 50_000;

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
        Box::new((0..4 * limit).map(move |_| {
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
