//! Arc consistency over column indexes.
//!
//! Backtracking can take exponential time to learn that a long chain has no match. This learns it
//! in a few passes over the relations.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use gi_core::Stop;

use super::Gauge;
use super::binding::Binding;
use super::instance::Instance;
use crate::query::Kind;
use crate::store::Value;

/// The most memory that the sets may take. Past it, the remaining variables go unrestricted.
const MAX_BITS: usize = 1 << 31;

/// For each variable, the values that every literal supports, where that is known. `None` if some
/// literal cannot be matched at all.
pub(super) fn supported_values(
    instance: Instance<'_>,
    goals: Range<usize>,
    mut binding: Binding,
    gauge: &mut Gauge,
) -> Result<Option<Vec<Option<FixedBitSet>>>, Stop> {
    let mut supported: Vec<Option<FixedBitSet>> = vec![None; binding.values.len()];
    let mut queued = FixedBitSet::with_capacity(goals.end);
    queued.insert_range(goals.clone());
    let mut queue: VecDeque<usize> = goals.collect();
    let mut key = Vec::new();
    let mut bits = 0;
    while let Some(index) = queue.pop_front() {
        queued.remove(index);
        let goal = &instance.plan.goals[index];
        let Kind::Fact(pred) = goal.kind else {
            continue;
        };
        let Some(relation) = instance.database.relation(pred) else {
            return Ok(None);
        };
        binding.key(&goal.args, &mut key);
        let rows = relation.candidates(&key);
        gauge.spend(rows.len() as u64)?;

        let open = |(column, arg): (usize, &crate::query::Arg)| {
            Some((column, arg.var()?)).filter(|_| key[column] == Value::UNBOUND)
        };
        let open: Vec<_> = goal.args.iter().enumerate().filter_map(open).collect();
        let mut seen = vec![FixedBitSet::new(); open.len()];
        let mut matched = false;
        for row in relation.rows_in(rows) {
            let allowed = open.iter().all(|&(column, var)| {
                supported[var.index()]
                    .as_ref()
                    .is_none_or(|values| values.contains(row[column].0 as usize))
            });
            if allowed && binding.fits(&goal.args, row) {
                matched = true;
                for (seen, &(column, _)) in seen.iter_mut().zip(&open) {
                    let value = row[column].0 as usize;
                    if value >= seen.len() {
                        seen.grow((value + 1).next_power_of_two());
                    }
                    seen.insert(value);
                }
            }
        }
        if !matched {
            return Ok(None);
        }
        for (seen, (_, var)) in seen.into_iter().zip(open) {
            let narrower = match &supported[var.index()] {
                Some(old) => seen.count_ones(..) < old.count_ones(..),
                None => {
                    bits += seen.len();
                    bits <= MAX_BITS
                }
            };
            if narrower {
                supported[var.index()] = Some(seen);
                let neighbours = instance.plan.occurrences()[var.index()]
                    .iter()
                    .map(|&other| other as usize);
                queue.extend(neighbours.filter(|&other| other != index && !queued.put(other)));
            }
        }
    }
    Ok(Some(supported))
}
