//! Quinlan's FOIL.

use gi_core::{Budget, Learned, Learner, Stop};

use super::cover::{Found, Keep, Scope, cover};
use super::hypothesis::Hypothesis;
use super::mdl::Counts;
use super::refine::{Refinements, Refiner, Statistic};
use super::space::{Id, Space};
use super::{LearnError, TheoryReport};
use crate::syntax::Clause;
use crate::task::Task;
use crate::theory::Theory;

/// A literal with this share of the best gain is a checkpoint; and one with this share of the
/// greatest possible gain is preferred to determinate literals.
const NEARLY: f64 = 0.8;
const MAX_ALTERNATIVES: usize = 5;
const MAX_CHECKPOINTS: usize = 20;
/// Gain rewards any literal that multiplies substitutions, so FOIL gets fewer variables than other searches.
const OPEN_VARIABLES: usize = 4;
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
///
/// ```
/// use gi_ilp::{Foil, Learner, Task};
///
/// let task = Task::parse("", "d(1,2). d(2,1).", "d(1,1). d(2,2).")?;
/// assert_eq!(Foil::new().learn(&task)?.model.to_string(), "d(A,B) :- A \\= B.\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Foil {
    start: Option<Clause>,
    budget: Budget,
}

impl Foil {
    /// The learner with no starting clause and no budget.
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
        let mut space = Space::new(task, &self.budget)?;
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
    }
}

/// A clause on its way down.
#[derive(Clone, Debug)]
struct Path {
    hypothesis: Hypothesis,
    ids: Vec<Id>,
    weak: usize,
    /// Its literal's share of the best gain, for choosing where to back up to.
    promise: f64,
}

pub(super) fn grow(
    scope: &Scope<'_>,
    start: &Hypothesis,
    best: &mut Option<Found>,
) -> Result<(), Stop> {
    let (space, mut refiner) = (scope.space, scope.space.refiner());
    let mut checkpoints = vec![Path {
        hypothesis: start.clone(),
        ids: scope.ids.clone(),
        weak: 0,
        promise: 1.0,
    }];
    for _ in 0..=MAX_CHECKPOINTS {
        let Some(mut path) = checkpoints.pop() else {
            break;
        };
        loop {
            let refinements = space.refine(
                &path.hypothesis,
                &path.ids,
                Statistic::Bindings,
                &mut refiner,
            )?;
            space.meter.spend(refinements.work)?;
            let covered = space.count(&refinements.covered);
            let next = if covered.negatives > 0 {
                step(scope, &path, &refinements, &mut checkpoints, best)
            } else {
                None
            };
            let Some(next) = next else {
                scope.offer(best, path.hypothesis, covered);
                break;
            };
            path = next;
        }
        if best.is_some() {
            break;
        }
        checkpoints.sort_by(|a, b| a.promise.total_cmp(&b.promise));
        checkpoints.drain(..checkpoints.len().saturating_sub(MAX_CHECKPOINTS));
    }
    Ok(())
}

/// The children with a positive substitution, by falling gain; and the greatest gain that one could have.
fn gains(
    space: &Space<'_>,
    Refinements { catalog, tally, .. }: &Refinements,
) -> (Vec<(f64, usize, usize)>, f64) {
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
        .map(|child| (gain(child.index), child.index, child.new_variables))
        .collect();
    gains.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));
    (gains, tally.positive.bindings[catalog.len] * before)
}

/// Chooses the next literal, and notes runners-up and finished clauses on the way.
fn step(
    scope: &Scope<'_>,
    path: &Path,
    refinements: &Refinements,
    checkpoints: &mut Vec<Path>,
    best: &mut Option<Found>,
) -> Option<Path> {
    /// Rounding can leave a little gain where there is none.
    const NO_GAIN: f64 = 1e-6;
    let (
        space,
        Refinements {
            catalog,
            tally,
            covered,
            ..
        },
    ) = (scope.space, refinements);
    let (gains, possible) = gains(space, refinements);
    let affordable = |hypothesis: &Hypothesis, covered: Counts| {
        let examples = scope.all.total();
        let allowance = (examples as f64).log2() + space.code.choose(examples, covered.positives);
        space.task.bias.noise == Some(0.0)
            || space.language.bits(hypothesis) <= allowance.max(FREE_BITS)
    };
    let child = |index: usize| {
        let hypothesis = path
            .hypothesis
            .with(&space.language, catalog.goal(space, index));
        (affordable(&hypothesis, tally.covered(index)) && scope.admits(&hypothesis))
            .then_some(hypothesis)
    };
    let follow = |hypothesis, weak, promise| Path {
        hypothesis,
        ids: covered.clone(),
        weak,
        promise,
    };

    // A clause that could end here is saved, in case going on does worse.
    let pure = gains
        .iter()
        .map(|gain| gain.1)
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
        .take_while(|gain| gain.0 > NO_GAIN)
        .filter_map(|&(gain, index, _)| Some((gain, child(index)?)));
    let leader = gainful.next();
    if path.weak < MAX_WEAK
        && leader
            .as_ref()
            .is_none_or(|(gain, _)| *gain < NEARLY * possible)
        && let Some(longer) = space
            .with_determinate(&path.hypothesis, refinements, true, scope.may_recurse)
            .filter(|longer| scope.admits(longer))
    {
        return Some(follow(longer, path.weak + 1, 1.0));
    }
    if let Some((top, hypothesis)) = leader {
        let runners_up = gainful
            .take_while(|(gain, _)| *gain >= NEARLY * top)
            .take(MAX_ALTERNATIVES);
        checkpoints.extend(runners_up.map(|(gain, other)| follow(other, 0, gain / top)));
        return Some(follow(hypothesis, 0, 1.0));
    }
    // With no gain to be had, a new variable may open some. The literal that keeps most positives is best.
    let mut openers: Vec<_> = gains
        .iter()
        .filter(|gain| gain.2 > 0 && path.weak < MAX_WEAK)
        .map(|gain| gain.1)
        .collect();
    openers.sort_by_key(|&index| std::cmp::Reverse(tally.covered(index).positives));
    let mut openers = openers.into_iter().filter_map(child);
    let first = openers.next()?;
    checkpoints.extend(
        openers
            .take(MAX_ALTERNATIVES)
            .map(|other| follow(other, path.weak + 1, 0.0)),
    );
    Some(follow(first, path.weak + 1, 1.0))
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
                .map(|gain| refinements.catalog.goal(&space, gain.1));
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
