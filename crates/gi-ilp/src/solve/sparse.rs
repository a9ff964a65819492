//! Search over column indexes, for any arity and any number of constants.
//!
//! It binds a literal at a time: the one with the fewest matching facts for the failures that it
//! has caused. It checks forward, and jumps back to the latest choice that a failure depends on.

use std::ops::{ControlFlow, Range};

use fixedbitset::FixedBitSet;
use gi_core::Stop;

use super::Gauge;
use super::binding::Binding;
use super::consistency::supported_values;
use super::instance::Instance;
use crate::query::{Goal, Kind};
use crate::store::{Span, Value};

/// Up to this many candidate rows are checked one by one to learn how many really match.
const EXACT_UP_TO: usize = 64;
/// Arc consistency reads whole relations, so it waits until the search has cost this many times that.
const CONSISTENCY_AFTER: u64 = 16;
/// What arc consistency costs beyond the rows that it reads.
const CONSISTENCY_OVERHEAD: u64 = 64;
/// How many goals are compared, and how many are checked forward, in one step.
const CHOICES_PER_STEP: u64 = 64;
const CHECKS_PER_STEP: u64 = 8;

/// What to do with solutions.
pub(super) enum Want<'a> {
    /// Stop at the first, and leave it in the binding.
    First,
    Each(&'a mut dyn FnMut(&[Value]) -> ControlFlow<()>),
    Count(&'a mut u128),
}

/// Where a goal stands under the current binding.
#[derive(Clone, Copy, Debug)]
enum Status {
    Satisfied,
    /// A filter that lacks values.
    Waiting,
    /// A built-in that determines its open variables.
    Forced,
    /// At most `matches` of these rows match.
    Open {
        rows: Span,
        matches: u32,
    },
}

/// A set of depths. The last bit stands for all the depths from there on.
type Depths = u64;
const DEEPEST: usize = Depths::BITS as usize - 1;

#[derive(Clone, Copy, Debug)]
struct Frame {
    goal: usize,
    untried: Status,
    trail: usize,
    log: usize,
    /// The earlier choices that this one's failures so far depend on.
    conflict: Depths,
}

/// Memory that one test after another reuses.
#[derive(Debug, Default)]
pub(super) struct Sparse {
    status: Vec<Status>,
    failures: Vec<u32>,
    /// The depth at which each variable was bound, as a set.
    bound_at: Vec<Depths>,
    /// Earlier statuses, to restore on the way back.
    log: Vec<(usize, Status)>,
    stack: Vec<Frame>,
    key: Vec<Value>,
    /// What arc consistency leaves each variable, once it has run.
    supported: Vec<Option<FixedBitSet>>,
}

impl Sparse {
    /// Searches `goals`, which share no open variable with the rest. Returns whether it ended early.
    pub(super) fn search(
        &mut self,
        instance: Instance<'_>,
        goals: Range<usize>,
        binding: &mut Binding,
        gauge: &mut Gauge,
        mut want: Want<'_>,
    ) -> Result<bool, Stop> {
        let Some(size) = self.begin(instance, goals.clone(), binding, gauge)? else {
            return Ok(false);
        };
        let mut consistency_at = gauge.steps() + CONSISTENCY_AFTER * size;
        let given = binding.trail.len();
        loop {
            if gauge.steps() > consistency_at {
                consistency_at = u64::MAX;
                let mut root = binding.clone();
                root.undo(given);
                let Some(supported) = supported_values(instance, goals.clone(), root, gauge)?
                else {
                    binding.undo(given);
                    return Ok(false);
                };
                self.supported = supported;
            }
            let counting = matches!(want, Want::Count(_)) && instance.plan.injection.is_none();
            let mut conflict = None;
            if let Some(goal) = self.choose(instance, goals.clone(), binding, counting, gauge)? {
                let untried = self.status[goal];
                let trail = binding.trail.len();
                self.set(goal, Status::Satisfied);
                self.stack.push(Frame {
                    goal,
                    untried,
                    trail,
                    log: self.log.len(),
                    conflict: 0,
                });
            } else {
                match &mut want {
                    Want::First => return Ok(true),
                    Want::Each(visit) => {
                        if visit(&binding.values).is_break() {
                            return Ok(true);
                        }
                    }
                    Want::Count(total) => {
                        **total = total.saturating_add(self.product(
                            instance,
                            goals.clone(),
                            binding,
                            gauge,
                        )?);
                    }
                }
                conflict = Some(Depths::MAX);
            }
            if !self.next_node(instance, binding, conflict, gauge)? {
                binding.undo(given);
                return Ok(false);
            }
        }
    }

    /// Examines every goal. Returns the number of candidate rows, or `None` if a goal fails already.
    fn begin(
        &mut self,
        instance: Instance<'_>,
        goals: Range<usize>,
        binding: &mut Binding,
        gauge: &mut Gauge,
    ) -> Result<Option<u64>, Stop> {
        if self.status.len() < goals.end {
            self.status.resize(goals.end, Status::Waiting);
            self.failures.resize(goals.end, 1);
        }
        if self.bound_at.len() < binding.values.len() {
            self.bound_at.resize(binding.values.len(), 0);
        }
        self.log.clear();
        self.stack.clear();
        self.supported.clear();
        let mut size = CONSISTENCY_OVERHEAD;
        for index in goals {
            let goal = &instance.plan.goals[index];
            goal.vars().for_each(|var| self.bound_at[var.index()] = 0);
            let Some(status) = self.examine(instance, goal, binding, gauge)? else {
                return Ok(None);
            };
            self.status[index] = status;
            self.failures[index] = 1;
            size += if let Status::Open { rows, .. } = status {
                rows.len() as u64
            } else {
                1
            };
        }
        Ok(Some(size))
    }

    fn set(&mut self, goal: usize, status: Status) {
        self.log
            .push((goal, std::mem::replace(&mut self.status[goal], status)));
    }

    /// A goal's status, or `None` if it can no longer hold.
    #[inline]
    fn examine(
        &mut self,
        instance: Instance<'_>,
        goal: &Goal,
        binding: &mut Binding,
        gauge: &mut Gauge,
    ) -> Result<Option<Status>, Stop> {
        let Some(pred) = goal.kind.pred() else {
            let mark = binding.trail.len();
            let holds = binding.apply(instance.vocabulary, goal);
            let status = if binding.trail.len() > mark {
                Status::Forced
            } else {
                Status::Satisfied
            };
            binding.undo(mark);
            return Ok(match holds {
                None => Some(Status::Waiting),
                Some(true) => Some(status),
                Some(false) => None,
            });
        };
        let negated = matches!(goal.kind, Kind::Absent(_));
        if negated && !binding.is_ready(instance.plan, goal) {
            return Ok(Some(Status::Waiting));
        }
        let Some(relation) = instance.database.relation(pred) else {
            return Ok(negated.then_some(Status::Satisfied));
        };
        binding.key(&goal.args, &mut self.key);
        let rows = relation.candidates(&self.key);
        let known = self
            .key
            .iter()
            .filter(|&&value| value != Value::UNBOUND)
            .count();
        if known == self.key.len() {
            return Ok(((rows.len() == 0) == negated).then_some(Status::Satisfied));
        }
        if negated {
            let hit = relation
                .rows_in(rows)
                .position(|row| binding.fits(&goal.args, row));
            gauge.spend(hit.unwrap_or(rows.len()) as u64)?;
            return Ok(hit.is_none().then_some(Status::Satisfied));
        }
        let mut matches = rows.len();
        if known > 1 && matches <= EXACT_UP_TO {
            let agrees = |row: &&[Value]| {
                row.iter().zip(&self.key).fold(true, |all, (a, b)| {
                    all & ((a == b) | (*b == Value::UNBOUND))
                })
            };
            matches = relation.rows_in(rows).filter(agrees).count();
        }
        Ok((matches > 0).then_some(Status::Open {
            rows,
            matches: matches as u32,
        }))
    }

    /// The goal to bind next. When counting, goals that affect no other are left to be multiplied.
    #[inline]
    fn choose(
        &self,
        instance: Instance<'_>,
        goals: Range<usize>,
        binding: &Binding,
        counting: bool,
        gauge: &mut Gauge,
    ) -> Result<Option<usize>, Stop> {
        // A forced move among the goals just changed spares a look at all the others.
        let changed = &self.log[self.stack.last().map_or(0, |frame| frame.log)..];
        let forced = |&goal: &usize| {
            matches!(
                self.status[goal],
                Status::Forced | Status::Open { matches: 1, .. }
            )
        };
        if let Some(goal) = changed.iter().map(|change| change.0).find(forced) {
            return Ok(Some(goal));
        }
        gauge.spend(goals.len() as u64 / CHOICES_PER_STEP)?;
        let occurrences = instance.plan.occurrences();
        let is_alone = |goal: usize| {
            let mut open = instance.plan.goals[goal]
                .vars()
                .filter(|var| binding.values[var.index()] == Value::UNBOUND);
            open.all(|var| occurrences[var.index()].len() == 1)
        };
        let mut best = None;
        let mut least = f32::INFINITY;
        for goal in goals {
            match self.status[goal] {
                Status::Forced => return Ok(Some(goal)),
                Status::Open { matches, .. } => {
                    let ratio = matches as f32 / self.failures[goal] as f32;
                    if ratio < least && !(counting && is_alone(goal)) {
                        best = Some(goal);
                        least = ratio;
                    }
                }
                Status::Satisfied | Status::Waiting => {}
            }
        }
        Ok(best)
    }

    /// The number of ways to satisfy the open goals, which are independent of one another.
    fn product(
        &self,
        instance: Instance<'_>,
        goals: Range<usize>,
        binding: &mut Binding,
        gauge: &mut Gauge,
    ) -> Result<u128, Stop> {
        let mut product = 1u128;
        for index in goals {
            let goal = &instance.plan.goals[index];
            if let Status::Open { rows, .. } = self.status[index]
                && let Some(relation) = goal
                    .kind
                    .pred()
                    .and_then(|pred| instance.database.relation(pred))
            {
                gauge.spend(rows.len() as u64)?;
                let matches = relation
                    .rows_in(rows)
                    .filter(|row| binding.fits(&goal.args, row))
                    .count();
                product = product.saturating_mul(matches as u128);
            }
        }
        Ok(product)
    }

    /// Moves to the next node that passes forward checking, after backing up from `conflict` if
    /// there is one. Returns whether there is such a node.
    fn next_node(
        &mut self,
        instance: Instance<'_>,
        binding: &mut Binding,
        mut conflict: Option<Depths>,
        gauge: &mut Gauge,
    ) -> Result<bool, Stop> {
        while let Some(depth) = self.stack.len().checked_sub(1) {
            let here: Depths = 1 << depth.min(DEEPEST);
            let frame = &mut self.stack[depth];
            if let Some(depths) = conflict {
                if depths & here == 0 {
                    self.stack.pop();
                    continue;
                }
                frame.conflict |= depths;
            }
            binding.undo(frame.trail);
            while self.log.len() > frame.log
                && let Some((goal, status)) = self.log.pop()
            {
                self.status[goal] = status;
            }
            let goal = &instance.plan.goals[frame.goal];
            let mark = frame.trail;
            if !frame.bind_next(instance, binding, gauge)? {
                conflict = Some(frame.conflict | self.depths_of(goal, binding));
                self.stack.pop();
                continue;
            }
            conflict = self.check_forward(instance, binding, mark, here, gauge)?;
            if conflict.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Updates the goals of the variables bound since `mark`. Returns the conflict if one fails.
    #[inline]
    fn check_forward(
        &mut self,
        instance: Instance<'_>,
        binding: &mut Binding,
        mark: usize,
        here: Depths,
        gauge: &mut Gauge,
    ) -> Result<Option<Depths>, Stop> {
        if !binding.is_injective(instance.plan, mark) {
            return Ok(Some(Depths::MAX));
        }
        for var in &binding.trail[mark..] {
            self.bound_at[var.index()] = here;
            if let Some(Some(supported)) = self.supported.get(var.index())
                && !supported.contains(binding.values[var.index()].0 as usize)
            {
                return Ok(Some(here));
            }
        }
        let occurrences = instance.plan.occurrences();
        for at in mark..binding.trail.len() {
            let neighbours = &occurrences[binding.trail[at].index()];
            gauge.spend(neighbours.len() as u64 / CHECKS_PER_STEP)?;
            for &index in neighbours {
                let index = index as usize;
                let goal = &instance.plan.goals[index];
                if matches!(self.status[index], Status::Satisfied) {
                    continue;
                }
                let Some(status) = self.examine(instance, goal, binding, gauge)? else {
                    self.failures[index] = self.failures[index].saturating_add(1);
                    return Ok(Some(self.depths_of(goal, binding)));
                };
                self.set(index, status);
            }
        }
        Ok(None)
    }

    /// The depths at which the goal's variables were bound.
    fn depths_of(&self, goal: &Goal, binding: &Binding) -> Depths {
        let bound = goal
            .vars()
            .filter(|var| binding.values[var.index()] != Value::UNBOUND);
        bound.fold(0, |depths, var| depths | self.bound_at[var.index()])
    }
}

impl Frame {
    /// Binds the goal in its next way, if it has one.
    #[inline]
    fn bind_next(
        &mut self,
        instance: Instance<'_>,
        binding: &mut Binding,
        gauge: &mut Gauge,
    ) -> Result<bool, Stop> {
        let goal = &instance.plan.goals[self.goal];
        match (
            &mut self.untried,
            goal.kind
                .pred()
                .and_then(|pred| instance.database.relation(pred)),
        ) {
            (Status::Open { rows, .. }, Some(relation)) => {
                while let Some(one) = rows.pop() {
                    gauge.spend(1)?;
                    if relation
                        .rows_in(one)
                        .all(|row| binding.unify(&goal.args, row))
                    {
                        return Ok(true);
                    }
                    binding.undo(self.trail);
                }
                Ok(false)
            }
            (Status::Forced, _) => {
                self.untried = Status::Satisfied;
                gauge.spend(1)?;
                Ok(binding.apply(instance.vocabulary, goal) == Some(true))
            }
            _ => Ok(false),
        }
    }
}
