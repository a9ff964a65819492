//! Counting children when every example is a few binary relations over a few constants.
//!
//! The parent's substitutions are summed into a table for each pair of variables. Each pair of
//! constants knows the relations that hold of it, so one vector addition counts for 32 relations.

use gi_core::Stop;
use smallvec::SmallVec;

use super::catalog::{Block, Catalog};
use super::marginals::multiply;
use super::{Refinements, Refiner, Statistic, Tally};
use crate::learn::hypothesis::Hypothesis;
use crate::learn::pair_index::{LANES, PairIndex};
use crate::learn::space::{Id, STEPS_PER_TEST, Space};
use crate::query::{Kind, Network, Var};

/// How many updates of a marginal, products with a group of relations, and children's tallies take one step.
const UPDATES_PER_STEP: u64 = 4;
const PRODUCTS_PER_STEP: usize = 2;
const TALLIES_PER_STEP: usize = 12;

impl PairIndex {
    pub(super) fn refine(
        &self,
        space: &Space<'_>,
        parent: &Hypothesis,
        network: &Network,
        ids: &[Id],
        statistic: Statistic,
        refiner: &mut Refiner<'_>,
    ) -> Result<Refinements, Stop> {
        let vars: SmallVec<[Var; 8]> = network
            .graph
            .slots
            .iter()
            .filter_map(|slot| slot.var())
            .collect();
        let mut catalog = Catalog::new(parent);
        let relations = space.language.schemas.len();
        let may_add_variable = space.room(parent) > 0;
        for first in (0..relations).step_by(LANES) {
            let mut both_ways = |a, b, new_variables| {
                for pattern in [[a, b], [b, a]] {
                    catalog.push(
                        Block::Relations { first, pattern },
                        new_variables,
                        LANES.min(relations - first),
                        LANES,
                    );
                }
            };
            slot_pairs(vars.len()).for_each(|(a, b)| both_ways(Some(vars[a]), Some(vars[b]), 0));
            if may_add_variable {
                vars.iter().for_each(|&var| both_ways(Some(var), None, 1));
            }
        }
        let lanes_end = catalog.len;
        let blocks = catalog.entries.len();
        catalog.push_tests(space, parent, |_, _| Vec::new());
        // Each test, as its pair of slots and whether it asks for equality.
        let mut tests = Vec::new();
        for entry in &catalog.entries[blocks..] {
            let Block::Test { kind, left, rights } = &entry.block else {
                continue;
            };
            for right in rights.iter().filter_map(|right| right.var()) {
                let pair = slot_pairs(vars.len()).position(|(a, b)| {
                    [[vars[a], vars[b]], [vars[b], vars[a]]].contains(&[*left, right])
                });
                tests.push((pair.unwrap_or(0), *kind == Kind::EQUAL));
            }
        }

        let Refiner { solver, marginals } = refiner;
        let mut tally = Tally::new(catalog.len + 1, statistic);
        let mut covered = Vec::with_capacity(ids.len());
        let mut work = 0;
        let mut counts = vec![0.0; catalog.len + 1];
        let mut extended = vec![
            0.0;
            if statistic == Statistic::Bindings {
                counts.len()
            } else {
                0
            }
        ];
        for &id in ids {
            let facts = space.facts(id);
            let Some(bits) = facts.bits() else { continue };
            marginals.reset(vars.len(), bits.constants.len());
            solver.gauge.begin()?;
            solver
                .dense
                .search(network, (facts, bits), &[], &mut solver.gauge, marginals)?;
            work += STEPS_PER_TEST;
            if marginals.total == 0.0 {
                continue;
            }
            let groups = &self.groups[id as usize];
            for (at, group) in groups.iter().enumerate() {
                let range = at * lanes_end / groups.len()..(at + 1) * lanes_end / groups.len();
                multiply(
                    marginals,
                    group,
                    &mut counts[range.clone()],
                    extended.get_mut(range),
                );
            }
            for (count, &(pair, equal)) in counts[lanes_end..].iter_mut().zip(&tests) {
                *count = if equal {
                    marginals.diagonals[pair]
                } else {
                    marginals.total - marginals.diagonals[pair]
                };
            }
            counts[catalog.len] = marginals.total;
            if let Some(rest) = extended.get_mut(lanes_end..) {
                rest.copy_from_slice(&counts[lanes_end..]);
            }
            tally.add(space.example(id).positive, 0, &counts, &extended);
            covered.push(id);
            work += marginals.work / UPDATES_PER_STEP
                + (marginals.used.iter().sum::<usize>() * groups.len() / PRODUCTS_PER_STEP
                    + catalog.len / TALLIES_PER_STEP) as u64;
        }
        Ok(Refinements {
            catalog,
            tally,
            covered,
            work,
        })
    }
}

fn slot_pairs(slots: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..slots).flat_map(move |a| (a + 1..slots).map(move |b| (a, b)))
}
