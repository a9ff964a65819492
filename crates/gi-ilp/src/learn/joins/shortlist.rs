//! The features that one round of composing works with.

use gi_core::{Meter, Stop};

use super::evidence::Evidence;
use super::pool::{FeatureId, Pool, Size};
use crate::learn::example_set::ExampleSet;
use crate::learn::mdl::THEORY_WEIGHT;

/// The most features that are taken for being short, and the most for telling the classes apart.
const SHORTEST: usize = 800;
const TELLING: usize = 1600;
/// The words of sets that are counted in a step.
const WORDS_PER_STEP: usize = 24;

#[derive(Debug)]
pub(super) struct Shortlist {
    pub features: Vec<(FeatureId, Size)>,
    /// Their examples, one set after another.
    pub sets: Vec<u64>,
}

impl Shortlist {
    /// The shortest features, and those that do best on each of the `contexts`.
    pub(super) fn new(
        pool: &Pool,
        evidence: &Evidence,
        contexts: &[ExampleSet],
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let cost = |id: FeatureId| THEORY_WEIGHT * pool.feature(id).size.bits();
        let mut chosen = best(
            pool.shortest.iter().flatten().map(|&id| (-cost(id), id)),
            SHORTEST,
        );
        let mut counts = Vec::new();
        for context in contexts {
            let all = pool.layout.count(context);
            counts.clear();
            pool.layout.count_each(&pool.sets, context, &mut counts);
            let features = pool.shortest.iter().zip(&counts);
            let merits = features.filter_map(|(id, &covered)| {
                id.map(|id| (evidence.of_split(all, covered) - cost(id), id))
            });
            chosen.extend(best(merits, TELLING / contexts.len()));
            meter.spend(2 * counts.len() as u64 + (pool.sets.len() / WORDS_PER_STEP) as u64)?;
        }
        chosen.sort_unstable();
        chosen.dedup();
        Ok(Self::of(pool, chosen))
    }

    fn of(pool: &Pool, chosen: Vec<FeatureId>) -> Self {
        Self {
            sets: chosen
                .iter()
                .flat_map(|&id| pool.set(pool.feature(id).set))
                .copied()
                .collect(),
            features: chosen
                .into_iter()
                .map(|id| (id, pool.feature(id).size))
                .collect(),
        }
    }

    /// Without the features that were fitted to the labels, and so to any that are held out.
    pub(super) fn unfitted(self, pool: &Pool) -> Self {
        let ids = self.features.iter().map(|&(id, _)| id);
        Self::of(
            pool,
            ids.filter(|&id| !pool.feature(id).is_fitted).collect(),
        )
    }

    /// The steps to count every feature on one set of examples.
    pub(super) fn pass_steps(&self) -> u64 {
        const SETUP_STEPS: usize = 50;
        (SETUP_STEPS + self.features.len() + self.sets.len() / WORDS_PER_STEP) as u64
    }
}

fn best(merits: impl Iterator<Item = (f64, FeatureId)>, count: usize) -> Vec<FeatureId> {
    let mut merits: Vec<_> = merits.collect();
    if merits.len() > count {
        merits.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        merits.truncate(count);
    }
    merits.into_iter().map(|(_, id)| id).collect()
}
