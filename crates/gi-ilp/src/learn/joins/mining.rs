//! Finding features: a beam search over connected bodies that can be widened without starting again.
//!
//! Bodies wait in a queue for their numbers of literals and variables, so one that has just brought
//! a variable competes only with its like. Each queue gets an equal share of a round's steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use gi_core::Stop;
use hashbrown::HashSet;

use super::evidence::Evidence;
use super::pool::{Body, Pool, SetId, Size};
use super::root::reuses_little;
use crate::learn::example_set::ExampleSet;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::mdl::THEORY_WEIGHT;
use crate::learn::space::{Id, Space};
use crate::query::{Goal, Kind, Var};

/// The most literals of a feature, beyond those of the root.
const MAX_LITERALS: u16 = 7;
/// The most literals that a body may have aside, before one joins them to the rest.
const MAX_ASIDE: u8 = 2;
/// A literal with more variables than this has too many ways to reuse old ones for all to be tried.
const MAX_NARROW: usize = 5;
/// One body may take one in this many of a round's steps.
const DEAREST_ONE_IN: u64 = 8;
/// Mining ends when the pool's sets take this many words, or this many bodies have been queued.
const MAX_POOL_WORDS: usize = 1 << 23;
const MAX_QUEUED: usize = 1_000_000;
/// The steps to keep one child, beyond one for each word of its set.
const STEPS_PER_CHILD: u64 = 20;
/// The steps to work out the size of a child.
const STEPS_PER_SIZE: u64 = 40;

/// A body that has not been refined yet.
#[derive(Debug)]
struct Waiting {
    body: Body,
    size: Size,
    set: SetId,
    /// Its last literals that share no variable with those before. Modes often leave no other way to
    /// a second object: `part(A,B), at(B,X), part(A,C)` comes before `at(C,X)`.
    aside: u8,
    /// What refining it is likely to take.
    steps: u64,
}

#[derive(Debug, Default)]
pub(super) struct Miner {
    started: bool,
    /// By numbers of literals and of variables.
    queues: BTreeMap<(u16, u16), Vec<Waiting>>,
    queued: usize,
    refined: HashSet<u64>,
}

impl Miner {
    /// Whether there is nothing left to find, or no room for it.
    pub(super) fn is_done(&self, pool: &Pool) -> bool {
        self.started && self.queues.values().all(Vec::is_empty) || self.is_full(pool)
    }

    /// How many bodies have been refined.
    pub(super) fn progress(&self) -> usize {
        self.refined.len()
    }

    fn is_full(&self, pool: &Pool) -> bool {
        pool.sets.len() > MAX_POOL_WORDS || self.queued > MAX_QUEUED
    }

    /// Spends about `steps` on the bodies that do best on any of the `contexts`.
    pub(super) fn mine(
        &mut self,
        space: &Space<'_>,
        pool: &mut Pool,
        evidence: &Evidence,
        contexts: &[ExampleSet],
        steps: u64,
    ) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.started, true) {
            self.refine(space, pool, None)?;
        }
        let end = space.meter.spent().saturating_add(steps);
        let depth = usize::from(MAX_LITERALS).min(space.max_literals()) as u16;
        for literals in 1..depth {
            let left = end.saturating_sub(space.meter.spent());
            let level_end = space.meter.spent() + left / u64::from(depth - literals);
            let level = self.queues.range((literals, 0)..(literals + 1, 0));
            let keys: Vec<_> = level.map(|(key, _)| *key).collect();
            for (done, key) in keys.iter().enumerate() {
                let share =
                    level_end.saturating_sub(space.meter.spent()) / (keys.len() - done) as u64;
                let queue = self.queues.remove(key).unwrap_or_default();
                let order = ranking(pool, evidence, contexts, &queue);
                space
                    .meter
                    .spend((queue.len() * contexts.len()) as u64 * ranking_steps(pool))?;
                let rest = self.serve(space, pool, queue, &order, share, steps / DEAREST_ONE_IN)?;
                if !rest.is_empty() {
                    self.queues.insert(*key, rest);
                }
            }
        }
        Ok(())
    }

    /// Refines bodies of `queue` in this `order` for about `steps`, and returns the others. Those that
    /// would take more than `dearest` wait for a longer round.
    fn serve(
        &mut self,
        space: &Space<'_>,
        pool: &mut Pool,
        queue: Vec<Waiting>,
        order: &[usize],
        steps: u64,
        dearest: u64,
    ) -> Result<Vec<Waiting>, Stop> {
        let end = space.meter.spent() + steps;
        let mut queue: Vec<_> = queue.into_iter().map(Some).collect();
        for &at in order {
            if space.meter.spent() >= end || self.is_full(pool) {
                break;
            }
            if let Some(waiting) = queue[at].take_if(|waiting| waiting.steps <= dearest) {
                self.refine(space, pool, Some(&waiting))?;
            }
        }
        Ok(queue.into_iter().flatten().collect())
    }

    /// Adds the children of `waiting`, or of the root, to the pool and to the queues.
    fn refine(
        &mut self,
        space: &Space<'_>,
        pool: &mut Pool,
        waiting: Option<&Waiting>,
    ) -> Result<(), Stop> {
        let parent = Parent::new(space, pool, waiting);
        if !self.refined.insert(parent.hypothesis.fingerprint()) {
            return space.meter.spend(2 * STEPS_PER_SIZE);
        }
        let wanted = |goal: &Goal| parent.aside_after(space, goal).is_some();
        let children = space.coverages(&parent.hypothesis, &parent.ids, &pool.layout, wanted)?;
        let words = pool.layout.words;
        let mut work = children.work;
        let own_bindings = children.bindings.last().copied().unwrap_or(0.0);
        for block in children.catalog.blocks() {
            // The children of a block differ in their bits only where they differ in variables.
            let mut size = None;
            for child in block {
                let set = &children.sets[child * words..][..words];
                let bindings = children.bindings[child];
                let covered = pool.layout.count(set);
                if covered.positives < space.task.bias.min_positives.max(1) {
                    continue;
                }
                work += STEPS_PER_CHILD + words as u64;
                let goal = children.catalog.goal(space, child);
                let Some(aside) = parent.aside_after(space, &goal) else {
                    continue;
                };
                let needs = pool.needs_of(&goal);
                let uses_more = needs.arguments & !parent.size.arguments != 0;
                if !uses_more && bindings == own_bindings && parent.is_implied(&goal) {
                    continue;
                }
                let size = *size.get_or_insert_with(|| {
                    work += STEPS_PER_SIZE;
                    parent.size_after(space, &goal)
                });
                let size = size.plus(needs);
                if !pool.allows(space, size) {
                    continue;
                }
                let set = pool.intern(set, size.arguments);
                let body = Body {
                    first: Arc::clone(&parent.goals),
                    last: goal,
                };
                if aside == 0 {
                    pool.add(set, size, &body);
                }
                let outputs = space.language.outputs;
                let is_open = size.variables > 0 || size.arguments & outputs != 0;
                let may_grow = size.literals < MAX_LITERALS
                    && usize::from(size.literals) < space.max_literals();
                let may_gain = covered.negatives > 0 || size.arguments != pool.required;
                if is_open && may_grow && may_gain && bindings <= space.max_bindings() {
                    let steps = (children.work as f64 * bindings / own_bindings) as u64;
                    let queue = self
                        .queues
                        .entry((size.literals, size.variables))
                        .or_default();
                    queue.push(Waiting {
                        body,
                        size,
                        set,
                        aside,
                        steps,
                    });
                    self.queued += 1;
                }
            }
        }
        space.meter.spend(work)
    }
}

/// A body that is being refined.
struct Parent {
    /// The root and the body.
    hypothesis: Hypothesis,
    goals: Arc<[Goal]>,
    size: Size,
    ids: Vec<Id>,
    aside: u8,
    /// The first variable that is not the root's, and the first of the literals aside.
    first_own: usize,
    first_aside: usize,
}

impl Parent {
    fn new(space: &Space<'_>, pool: &Pool, waiting: Option<&Waiting>) -> Self {
        let goals: Arc<[Goal]> = waiting
            .iter()
            .flat_map(|waiting| waiting.body.goals())
            .cloned()
            .collect();
        let aside = waiting.map_or(0, |waiting| waiting.aside);
        let mut hypothesis = pool.root.clone();
        let mut first_aside = hypothesis.rule.vars;
        for (at, goal) in goals.iter().enumerate() {
            hypothesis = hypothesis.with(&space.language, goal.clone());
            if at + usize::from(aside) < goals.len() {
                first_aside = hypothesis.rule.vars;
            }
        }
        Self {
            hypothesis,
            goals,
            size: waiting.map_or_else(Size::default, |waiting| waiting.size),
            ids: waiting.map_or_else(
                || space.everything(),
                |waiting| pool.layout.members(pool.set(waiting.set)),
            ),
            aside,
            first_own: pool.root.rule.vars,
            first_aside,
        }
    }

    fn brings_variables(&self, goal: &Goal) -> bool {
        matches!(goal.kind, Kind::Fact(_))
            && goal
                .vars()
                .any(|var| var.index() >= self.hypothesis.rule.vars)
    }

    /// How many literals are aside once `goal` is added. `None` if it is not to be added.
    fn aside_after(&self, space: &Space<'_>, goal: &Goal) -> Option<u8> {
        let is_own = |var: Var| var.index() >= self.first_own;
        // A literal that reuses a variable says the same as a new one and an equality.
        let merges = goal.kind == Kind::EQUAL
            && goal.vars().count() == 2
            && goal.vars().any(is_own)
            && goal
                .vars()
                .all(|var| self.hypothesis.types[var.index()].is_some());
        let is_old = |var: Var| var.index() < self.hypothesis.rule.vars;
        let is_wide = goal.vars().count() > MAX_NARROW;
        if merges
            || is_wide && !reuses_little(space, goal, is_old, 0)
            || goal.kind.pred() == Some(space.task.target)
        {
            return None;
        }
        let is_output =
            |var: Var| !is_own(var) && self.size.arguments & space.language.output_bit(var) != 0;
        let in_main = goal
            .vars()
            .any(|var| is_own(var) && var.index() < self.first_aside || is_output(var));
        let in_aside = goal
            .vars()
            .any(|var| (self.first_aside..self.hypothesis.rule.vars).contains(&var.index()));
        let goes_on = in_aside == (self.aside > 0);
        if self.goals.is_empty() || in_main && goes_on {
            Some(0)
        } else {
            (!in_main && goes_on && self.aside < MAX_ASIDE && self.brings_variables(goal))
                .then_some(self.aside + 1)
        }
    }

    /// Whether `goal`, which leaves the number of substitutions as it is, tells nothing new.
    fn is_implied(&self, goal: &Goal) -> bool {
        let is_new = |var: Var| var.index() >= self.hypothesis.rule.vars;
        let repeats = |old: &Goal| {
            let mut args = old.args.iter().zip(&goal.args);
            old.kind == goal.kind
                && args.all(|(old, own)| {
                    old == own || old.var().is_some() && own.var().is_some_and(is_new)
                })
        };
        !self.brings_variables(goal) || self.hypothesis.rule.body.iter().any(repeats)
    }

    /// The size with `goal`, but for what it [needs](Pool::needs_of).
    fn size_after(&self, space: &Space<'_>, goal: &Goal) -> Size {
        let child = self.hypothesis.with(&space.language, goal.clone());
        Size {
            own_bits: space.language.bits(&child) as f32,
            literals: self.size.literals + 1,
            variables: (child.rule.vars - self.first_own) as u16,
            ..self.size
        }
    }
}

/// The steps to rank one body in one context.
fn ranking_steps(pool: &Pool) -> u64 {
    const SORTING_STEPS: u64 = 6;
    const WORDS_PER_STEP: u64 = 4;
    SORTING_STEPS + pool.layout.words as u64 / WORDS_PER_STEP
}

/// Positions in `queue`: each context's best, then each one's second best, and so on. They repeat.
fn ranking(
    pool: &Pool,
    evidence: &Evidence,
    contexts: &[ExampleSet],
    queue: &[Waiting],
) -> Vec<usize> {
    let ranked = |context: &ExampleSet| {
        let all = pool.layout.count(context);
        let merit = |waiting: &Waiting| {
            let covered = pool.layout.count_both(pool.set(waiting.set), context);
            evidence.of_split(all, covered) - THEORY_WEIGHT * waiting.size.bits()
        };
        let mut merits: Vec<_> = queue.iter().map(merit).zip(0..).collect();
        merits.sort_unstable_by(|a: &(f64, usize), b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        merits
    };
    let rankings: Vec<_> = contexts.iter().map(ranked).collect();
    (0..queue.len())
        .flat_map(|rank| rankings.iter().map(move |ranking| ranking[rank].1))
        .collect()
}
