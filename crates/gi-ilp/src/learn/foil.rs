//! Quinlan's FOIL.

use gi_core::{Budget, Learned, Learner, Stop};

use super::classes::by_class;
use super::cover::{Found, Keep, Scope, cover};
use super::hypothesis::Hypothesis;
use super::learner::{TheoryLearner, runaway_steps};
use super::mdl::Counts;
use super::refine::{Refinements, Refiner, Statistic};
use super::space::{Id, Space};
use super::{LearnError, TheoryReport};
use crate::syntax::Clause;
use crate::task::Task;
use crate::theory::Theory;

/// A literal with this share of the best gain is a checkpoint; and one with this share of the
/// greatest possible gain is preferred to determinate literals.
const NEAR_BEST: f64 = 0.8;
const MAX_ALTERNATIVES: usize = 5;
const MAX_CHECKPOINTS: usize = 20;
/// Gain rewards any literal that multiplies substitutions, so FOIL gets fewer variables than other searches.
pub(super) const OPEN_VARIABLES: usize = 4;
/// Literals without gain that may follow one another.
const MAX_WEAK: usize = 3;
/// A clause may always have this many bits, or a handful of examples would allow no literal at all.
const FREE_BITS: f64 = 24.0;

/// FOIL (Quinlan, 1990), with the refinements of its version 6.
///
/// It grows a clause by the literal with the greatest information gain on substitutions, or by all
/// determinate literals at once. It stops when the clause covers no negative, or would take more
/// bits than the examples that it covers. From a dead end it backs up to a runner-up, at most 20
/// times. A clause that is precise enough is then pruned literal by literal.
///
/// It is greedy, and guarantees nothing. A clause costs its length times one pass over its
/// substitutions, and a step is about 10 ns of work. Unlike the original, it never opens with
/// `p(X,X)` or repeats a new variable in a literal, and it takes its variable limit from the bias.
/// Without a limit of the caller's, it stops after 70 billion steps, or two million for each
/// example if that is more.
///
/// ```
/// use gi_ilp::{Foil, Learner, Task};
///
/// let task = Task::parse("", "d(1,2). d(2,1).", "d(1,1). d(2,2).")?;
/// assert_eq!(Foil::new().learn(&task)?.model.to_string(), "d(A,B) :- A \\= B.\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Foil {
    start: Option<Clause>,
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Foil {
    /// The learner with no starting clause and the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grows every clause from `clause`, not from the empty body. Its head must be the target with
    /// distinct variables, and its literals must fit the modes. Pruning may still drop some.
    #[must_use]
    pub fn start(self, clause: Clause) -> Self {
        Self {
            start: Some(clause),
            ..self
        }
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }
}

impl Learner<Task> for Foil {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Foil {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(runaway_steps(task));
        by_class(task, budget, |task, budget| {
            let mut space = Space::new(task, &budget)?;
            space.open_variables = OPEN_VARIABLES;
            let start = match &self.start {
                Some(clause) => space.read(clause)?,
                None => Hypothesis::most_general(&space.language),
            };
            space.learn(|space, best| {
                cover(
                    space,
                    space.noise(),
                    Keep::All,
                    &mut |scope, found| grow(scope, &start, found),
                    best,
                )
            })
        })
    }
}

/// A clause that is being grown.
#[derive(Clone, Debug)]
struct Branch {
    hypothesis: Hypothesis,
    ids: Vec<Id>,
    /// The literals without gain at its end.
    weak: usize,
    /// Its literal's share of the best gain, for choosing where to back up to.
    gain_share: f64,
}

pub(super) fn grow(
    scope: &Scope<'_>,
    start: &Hypothesis,
    best: &mut Option<Found>,
) -> Result<(), Stop> {
    let space = scope.space;
    let mut refiner = scope.space.refiner();
    let mut checkpoints = vec![Branch {
        hypothesis: start.clone(),
        ids: scope.ids.clone(),
        weak: 0,
        gain_share: 1.0,
    }];
    for _ in 0..=MAX_CHECKPOINTS {
        let Some(mut branch) = checkpoints.pop() else {
            break;
        };
        loop {
            let refinements = space.refine(
                &branch.hypothesis,
                &branch.ids,
                Statistic::Bindings,
                &mut refiner,
            )?;
            space.meter.spend(refinements.work)?;
            let covered = space.count(&refinements.covered);
            let next = if covered.negatives > 0 {
                step(scope, &branch, &refinements, &mut checkpoints, best)
            } else {
                None
            };
            let Some(next) = next else {
                scope.offer(best, branch.hypothesis, covered);
                break;
            };
            branch = next;
        }
        if best.is_some() {
            break;
        }
        checkpoints.sort_by(|a, b| a.gain_share.total_cmp(&b.gain_share));
        checkpoints.drain(..checkpoints.len().saturating_sub(MAX_CHECKPOINTS));
    }
    Ok(())
}

/// What adding one literal would gain.
#[derive(Clone, Copy, Debug)]
struct Gain {
    bits: f64,
    child: usize,
    new_variables: usize,
}

/// The children with a positive substitution, by falling gain; and the greatest gain that one could have.
fn gains(space: &Space<'_>, Refinements { catalog, tally, .. }: &Refinements) -> (Vec<Gain>, f64) {
    let information = |child: usize| {
        ((tally.bindings(child) + 1.0) / (tally.positive.bindings[child] + 1.0)).log2()
    };
    let before = information(catalog.len);
    let alive = catalog.children().filter(|child| {
        tally.positive.bindings[child.index] > 0.0
            && tally.bindings(child.index) <= space.max_bindings()
    });
    let gain = |index: usize| tally.positive.extended[index] * (before - information(index));
    let mut gains: Vec<_> = alive
        .map(|child| Gain {
            bits: gain(child.index),
            child: child.index,
            new_variables: child.new_variables,
        })
        .collect();
    gains.sort_by(|a, b| {
        b.bits
            .total_cmp(&a.bits)
            .then(a.new_variables.cmp(&b.new_variables))
    });
    (gains, tally.positive.bindings[catalog.len] * before)
}

/// Chooses the next literal, and notes runners-up and finished clauses on the way.
fn step(
    scope: &Scope<'_>,
    branch: &Branch,
    refinements: &Refinements,
    checkpoints: &mut Vec<Branch>,
    best: &mut Option<Found>,
) -> Option<Branch> {
    /// Rounding can leave a little gain where there is none.
    const NO_GAIN: f64 = 1e-6;
    let space = scope.space;
    let Refinements {
        catalog,
        tally,
        covered,
        ..
    } = refinements;
    let (gains, possible) = gains(space, refinements);
    let affordable = |hypothesis: &Hypothesis, covered: Counts| {
        let examples = scope.all.total();
        let allowance = (examples as f64).log2() + space.code.choose(examples, covered.positives);
        space.task.bias.noise == Some(0.0)
            || space.language.bits(hypothesis) <= allowance.max(FREE_BITS)
    };
    let child = |index: usize| {
        let hypothesis = branch
            .hypothesis
            .with(&space.language, catalog.goal(space, index));
        (affordable(&hypothesis, tally.covered(index)) && scope.admits(&hypothesis))
            .then_some(hypothesis)
    };
    let follow = |hypothesis, weak, gain_share| Branch {
        hypothesis,
        ids: covered.clone(),
        weak,
        gain_share,
    };

    // A clause that could end here is saved, in case going on does worse.
    let pure = gains
        .iter()
        .map(|gain| gain.child)
        .filter(|&index| tally.covered(index).negatives == 0);
    if let Some(index) = pure
        .rev()
        .max_by_key(|&index| tally.covered(index).positives)
        && let Some(hypothesis) = child(index)
    {
        scope.offer(best, hypothesis, tally.covered(index));
    }

    let mut gainful = gains
        .iter()
        .take_while(|gain| gain.bits > NO_GAIN)
        .filter_map(|gain| Some((gain.bits, child(gain.child)?)));
    let leader = gainful.next();
    if branch.weak < MAX_WEAK
        && leader
            .as_ref()
            .is_none_or(|(gain, _)| *gain < NEAR_BEST * possible)
        && let Some(longer) = space
            .with_determinate(&branch.hypothesis, refinements, true, scope.may_recurse)
            .filter(|longer| scope.admits(longer))
    {
        return Some(follow(longer, branch.weak + 1, 1.0));
    }
    if let Some((top, hypothesis)) = leader {
        let runners_up = gainful
            .take_while(|(gain, _)| *gain >= NEAR_BEST * top)
            .take(MAX_ALTERNATIVES);
        checkpoints.extend(runners_up.map(|(gain, other)| follow(other, 0, gain / top)));
        return Some(follow(hypothesis, 0, 1.0));
    }
    // With no gain to be had, a new variable may open some. The literal that keeps most positives is best.
    let mut openers: Vec<_> = gains
        .iter()
        .filter(|gain| gain.new_variables > 0 && branch.weak < MAX_WEAK)
        .map(|gain| gain.child)
        .collect();
    openers.sort_by_key(|&index| std::cmp::Reverse(tally.covered(index).positives));
    let mut openers = openers.into_iter().filter_map(child);
    let first = openers.next()?;
    checkpoints.extend(
        openers
            .take(MAX_ALTERNATIVES)
            .map(|other| follow(other, branch.weak + 1, 0.0)),
    );
    Some(follow(first, branch.weak + 1, 1.0))
}

/// For the study of FOIL's gain: follows it from each of `starts`, but takes at each step the best
/// clause that `is_right` accepts, until no negative is covered. Returns, for each start and step,
/// whether that was also the best of all.
pub(crate) fn gain_choices(
    task: &Task,
    starts: &[Clause],
    is_right: &dyn Fn(&Clause) -> bool,
    budget: &Budget,
) -> Result<Vec<Vec<bool>>, LearnError> {
    let mut space = Space::new(task, budget)?;
    let starts: Vec<_> = starts
        .iter()
        .map(|start| space.read(start))
        .collect::<Result<_, _>>()?;
    let follow = |mut hypothesis: Hypothesis, refiner: &mut Refiner<'_>| {
        let mut choices = Vec::new();
        loop {
            let refinements = space.refine(
                &hypothesis,
                &space.everything(),
                Statistic::Bindings,
                refiner,
            )?;
            let children = gains(&space, &refinements)
                .0
                .into_iter()
                .map(|gain| refinements.catalog.goal(&space, gain.child));
            let mut children = children
                .filter(|goal| goal.kind.pred().is_some_and(|pred| !hypothesis.calls(pred)))
                .map(|goal| hypothesis.with(&space.language, goal))
                .enumerate();
            match children
                .find(|(_, child)| is_right(&space.write(child)))
                .filter(|_| space.count(&refinements.covered).negatives > 0)
            {
                Some((rank, child)) => {
                    choices.push(rank == 0);
                    hypothesis = child;
                }
                None => return Ok(choices),
            }
        }
    };
    let mut refiner = space.refiner();
    starts
        .into_iter()
        .map(|start| {
            follow(start, &mut refiner).map_err(|stop: Stop| LearnError::Task(stop.into()))
        })
        .collect()
}
