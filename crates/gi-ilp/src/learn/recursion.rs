//! Recursive theories from sparse examples.
//!
//! The covering loop judges a recursive clause by looking its calls up among the positive examples.
//! With few examples they are not there, and only whole theories can be judged. Small ones are
//! therefore tried in order of size.

use gi_core::Stop;
use hashbrown::HashSet;

use super::cover::{Clauses, Scope};
use super::hypothesis::Hypothesis;
use super::refine::relation_goals;
use super::space::Space;
use crate::query::{Arg, Goal, Kind};

const MAX_BODY: usize = 3;
const MAX_CLAUSES: usize = 4;
/// The most partial clauses of one length that are built.
const MAX_POOL: usize = 20_000;
/// What preparing a theory takes, in examples evaluated.
const THEORY_EFFORT: usize = 300;
/// The most examples, summed over theories, that are evaluated.
const MAX_EFFORT: usize = 8_000_000;
const STEPS_PER_EFFORT: u64 = 8;

/// Offers `best` the smallest recursive theories that cover every positive.
pub(super) fn search(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let mut search = TheorySearch {
        space,
        pool: pool(space)?,
        chosen: Vec::new(),
        effort: 0,
        complete: false,
    };
    let clauses = space
        .task
        .bias
        .max_clauses
        .unwrap_or(MAX_CLAUSES)
        .min(MAX_CLAUSES);
    for size in 2..=MAX_BODY * clauses {
        search.extend(0, size, clauses, best)?;
        if search.complete || search.effort > MAX_EFFORT {
            break;
        }
    }
    Ok(())
}

/// Short clauses that could be part of a theory, shortest first.
fn pool(space: &Space<'_>) -> Result<Vec<Hypothesis>, Stop> {
    let language = &space.language;
    let target = space.task.target;
    let mut level = vec![Hypothesis::most_general(language)];
    let mut seen = HashSet::new();
    let mut pool = Vec::new();
    let negatives = space.of_class(&space.everything(), false);
    for _ in 0..MAX_BODY.min(space.max_literals()) {
        let mut next = Vec::new();
        for parent in &level {
            space.meter.check()?;
            let is_new = |goal: &Goal| {
                matches!(goal.kind, Kind::Fact(_))
                    && !parent.rule.body.contains(goal)
                    && (goal.kind, &goal.args) != (Kind::Fact(target), &parent.rule.head)
            };
            let children = relation_goals(space, parent)
                .into_iter()
                .filter(is_new)
                .map(|goal| parent.with(language, goal));
            next.extend(
                children
                    .filter(|child| seen.insert(child.fingerprint()))
                    .take(MAX_POOL - next.len()),
            );
        }
        for hypothesis in next
            .iter()
            .filter(|hypothesis| is_closed(hypothesis) && space.within_limits(hypothesis))
        {
            // Even with every positive known, a clause must not derive a negative.
            if space.code.unlabelled || space.coverage(hypothesis, &negatives)?.negatives == 0 {
                pool.push(hypothesis.clone());
            }
        }
        level = next;
    }
    Ok(pool)
}

/// Whether the body links the head's variables, and no variable stands alone in a binary literal.
fn is_closed(hypothesis: &Hypothesis) -> bool {
    let rule = &hypothesis.rule;
    let occurrences = |arg: Arg| rule.args().filter(|&other| other == arg).count();
    let narrow = rule
        .body
        .iter()
        .filter(|goal| goal.args.len() <= 2)
        .flat_map(|goal| goal.vars().map(Arg::Var));
    hypothesis.links_head()
        && rule
            .head
            .iter()
            .copied()
            .chain(narrow)
            .all(|arg| occurrences(arg) > 1)
}

struct TheorySearch<'a> {
    space: &'a Space<'a>,
    pool: Vec<Hypothesis>,
    chosen: Vec<Hypothesis>,
    effort: usize,
    complete: bool,
}

impl TheorySearch<'_> {
    /// Tries every way to add at most `clauses` clauses from `first` on, with `size` literals in all.
    fn extend(
        &mut self,
        first: usize,
        size: usize,
        clauses: usize,
        best: &mut Clauses,
    ) -> Result<(), Stop> {
        if size == 0 {
            return self.evaluate(best);
        }
        for at in first..self.pool.len() {
            let len = self.pool[at].len();
            self.effort += 1;
            if len > size || size > clauses * MAX_BODY || self.effort > MAX_EFFORT {
                break;
            }
            self.chosen.push(self.pool[at].clone());
            self.extend(at + 1, size - len, clauses - 1, best)?;
            self.chosen.pop();
        }
        Ok(())
    }

    fn evaluate(&mut self, best: &mut Clauses) -> Result<(), Stop> {
        let space = self.space;
        let is_recursive = |hypothesis: &Hypothesis| hypothesis.calls(space.task.target);
        if self.chosen.iter().all(is_recursive) || !self.chosen.iter().any(is_recursive) {
            return Ok(());
        }
        let effort = THEORY_EFFORT + space.examples.len() + space.task.background.len();
        self.effort += effort;
        space.meter.spend(STEPS_PER_EFFORT * effort as u64)?;
        let Some(derived) = space.derived(&self.chosen, &space.gauge())? else {
            return Ok(());
        };
        let covered = space.count(&derived);
        let scope = Scope::new(
            space,
            space.everything(),
            if space.code.unlabelled { 1.0 } else { 0.0 },
        );
        if covered.positives == scope.all.positives && scope.accepts(covered) {
            let mut clauses = self.chosen.clone();
            clauses.sort_by_key(is_recursive);
            self.complete = true;
            best.keep_better(space, Clauses::with_coverage(space, &derived, clauses));
        }
        Ok(())
    }
}
