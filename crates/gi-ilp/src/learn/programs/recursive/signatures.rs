//! Choosing a few base cases that cover the sampled positives together.

use fixedbitset::FixedBitSet;

use super::bases::{Bases, members};
use crate::learn::programs::oracle::Oracle;
use crate::learn::programs::set_cover;

/// The positives that a base case covers, a bit for each.
pub(super) type Signature = u64;

/// The distinct signatures that cover something, in order.
pub(super) fn classes(signatures: &[Signature]) -> Vec<Signature> {
    let mut classes: Vec<_> = signatures
        .iter()
        .copied()
        .filter(|&class| class != 0)
        .collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

/// Whether `count` of the `classes` cover `wanted`.
pub(super) fn covers(
    classes: &[Signature],
    wanted: Signature,
    count: usize,
    oracle: &mut Oracle<'_>,
) -> bool {
    oracle.steps += 1 + classes.len() as u64 / 8;
    let lowest = wanted & wanted.wrapping_neg();
    match count {
        _ if wanted == 0 => true,
        0 => false,
        1 => classes.iter().any(|class| wanted & !class == 0),
        _ => {
            let mut useful = classes.iter().filter(|&class| class & lowest != 0);
            useful.any(|class| covers(classes, wanted & !class, count - 1, oracle))
        }
    }
}

/// The smallest choice of at most `count` of the `consistent` base cases that covers `all`.
pub(super) fn cheapest(
    mut consistent: Vec<usize>,
    signatures: &[Signature],
    all: Signature,
    (bases, count): (&Bases, usize),
    oracle: &mut Oracle<'_>,
) -> Option<Vec<usize>> {
    consistent.sort_by_key(|&base| (signatures[base], bases.bodies[base].len()));
    consistent.dedup_by_key(|base| signatures[*base]);
    let classes: Vec<_> = consistent.iter().map(|&base| signatures[base]).collect();
    if !covers(&classes, all, count, oracle) {
        return None;
    }
    let sets: Vec<FixedBitSet> = classes
        .iter()
        .map(|&class| members(&[class]).collect())
        .collect();
    let sizes = consistent.iter().map(|&base| 1 + bases.bodies[base].len());
    let candidates: Vec<_> = sets.iter().zip(sizes).collect();
    let chosen = set_cover::cheapest(&candidates, count, &mut oracle.steps)?;
    Some(chosen.into_iter().map(|at| consistent[at]).collect())
}
