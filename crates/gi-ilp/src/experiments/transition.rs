//! Figure 1: how often a random concept covers a random example, and what it costs to find out.

use std::ops::ControlFlow;

use gi_core::internal::{random, threads};
use gi_core::{Budget, Stop};

use crate::generate::{Draft, RandomModel, concept_plan};
use crate::solve::{Gauge, PlainMatcher};

/// One point of Figure 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The share of draws in which the concept covered the example: P_cov.
    pub coverage: f64,
    /// The mean number of partial substitutions that the [`PlainMatcher`] built.
    pub cost: f64,
}

/// Tests `draws` random concepts, each against a random example of its own. A step limit applies to
/// each test, and any limit that is reached ends the measurement.
///
/// ```
/// use gi_ilp::{Budget, experiments::transition, generate::RandomModel};
///
/// let at = |m| transition(RandomModel::new(4, m, 100, 16).unwrap(), 50, 0, &Budget::unlimited()).unwrap();
/// let (before, on, beyond) = (at(5), at(12), at(25));
/// assert!(before.coverage > 0.9 && beyond.coverage < 0.1);
/// assert!(on.cost > before.cost && on.cost > beyond.cost);
/// ```
pub fn transition(
    model: RandomModel,
    draws: u32,
    seed: u64,
    budget: &Budget,
) -> Result<Transition, Stop> {
    const BLOCK: u32 = 32;
    const BLOCKS_AT_ONCE: usize = 4096;
    let vocabulary = model.vocabulary();
    let gauge = Gauge::start(budget);
    let matcher = || PlainMatcher::with_gauge(&vocabulary, gauge.clone());
    let measure = |matcher: &mut PlainMatcher<'_>, block: usize| {
        let mut rng = random::stream(seed, block as u64);
        let mut covered = 0;
        let mut steps = 0;
        for _ in 0..BLOCK.min(draws - block as u32 * BLOCK) {
            gauge.meter().check()?;
            let plan = concept_plan(&model.draw_pairs(&mut rng));
            let example = Draft::draw(model, &mut rng).database();
            covered += u64::from(
                matcher.backtrack(&plan, &example, &[], &mut |_| ControlFlow::Break(()))?,
            );
            steps += matcher.steps();
        }
        Ok::<_, Stop>([covered, steps])
    };
    let blocks = draws.div_ceil(BLOCK) as usize;
    let mut total_covered = 0;
    let mut total_steps = 0;
    for first in (0..blocks).step_by(BLOCKS_AT_ONCE) {
        let count = BLOCKS_AT_ONCE.min(blocks - first);
        for [covered, steps] in
            threads::try_map_with(count, matcher, |matcher, at| measure(matcher, first + at))?
        {
            total_covered += covered;
            total_steps += steps;
        }
    }
    let mean = |total: u64| total as f64 / f64::from(draws.max(1));
    Ok(Transition {
        coverage: mean(total_covered),
        cost: mean(total_steps),
    })
}
