//! The goals that every feature may take for granted: those with one answer in every example.

use std::ops::ControlFlow;

use gi_core::Stop;
use hashbrown::HashSet;

use crate::learn::example_set::Layout;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Slot, Type};
use crate::learn::space::{Space, work_of};
use crate::query::{Arg, Goal, Kind, Plan, Shape, Var};
use crate::store::Value;

/// How far the goals may be from the head.
const DEPTH: usize = 2;
/// The most goals, each of which has a bit in a word, and the most variables.
const MAX_GOALS: usize = u64::BITS as usize;
const MAX_VARIABLES: usize = 96;
/// A level after the first is taken only if it leaves at most this many variables of each type.
/// Every pair of them is a literal to try.
const MAX_OF_A_TYPE: usize = 12;

/// The empty body with the determinate goals that bring some new column of values.
pub(super) fn root(space: &Space<'_>, layout: &Layout) -> Result<Hypothesis, Stop> {
    let language = &space.language;
    let everything = space.everything();
    let mut root = Hypothesis::most_general(language);
    let mut known: HashSet<_> = columns(space, &root, 0)?.into_iter().collect();
    for depth in 0..DEPTH {
        let parent = root.clone();
        let is_new = |var: Var| var.index() >= parent.rule.vars;
        let wanted = |goal: &Goal| {
            matches!(goal.kind, Kind::Fact(pred) if pred != space.task.target)
                && goal.vars().any(is_new)
                && goal.vars().all(|var| language.output_bit(var) == 0)
                && reuses_little(space, goal, |var| !is_new(var), 0)
        };
        let children = space.coverages(&parent, &everything, layout, wanted)?;
        space.meter.spend(children.work)?;
        for (child, set) in children.sets.chunks_exact(layout.words).enumerate() {
            let all = everything.len();
            if layout.count(set).total() < all || children.bindings[child] > all as f64 {
                continue;
            }
            let goal = children.catalog.goal(space, child);
            let own = columns(
                space,
                &parent.with(language, goal.clone()),
                parent.rule.vars,
            )?;
            let fits =
                root.rule.body.len() < MAX_GOALS && root.rule.vars + own.len() <= MAX_VARIABLES;
            if fits && own.iter().any(|column| !known.contains(column)) {
                known.extend(own);
                root = root.with(
                    language,
                    shifted(&goal, parent.rule.vars, root.rule.vars - parent.rule.vars),
                );
                root.determinate.push(root.rule.body.len() - 1);
            }
        }
        let of_type = |kind| root.variables().filter(|&(_, own)| own == kind).count();
        if depth > 0
            && root
                .variables()
                .any(|(_, kind)| of_type(kind) > MAX_OF_A_TYPE)
        {
            return Ok(parent);
        }
    }
    Ok(root)
}

/// Whether `goal` has at most `extra` variables that are `old` beyond those that a mode of it needs.
pub(super) fn reuses_little(
    space: &Space<'_>,
    goal: &Goal,
    old: impl Fn(Var) -> bool,
    extra: usize,
) -> bool {
    let schemas = space
        .language
        .schemas
        .iter()
        .filter(|schema| goal.kind.pred() == Some(schema.pred));
    let inputs = schemas.map(|schema| {
        schema
            .slots
            .iter()
            .filter(|slot| matches!(slot, Slot::Input(_)))
            .count()
    });
    let head = space.language.head.len();
    let reused = goal
        .vars()
        .filter(|&var| old(var) && var.index() >= head)
        .count();
    reused <= inputs.max().unwrap_or(0).max(1) + extra
}

/// The type of a variable, and its value in each example.
type Column = (Option<Type>, Vec<Value>);

/// The columns of the variables from `first` on.
fn columns(space: &Space<'_>, hypothesis: &Hypothesis, first: usize) -> Result<Vec<Column>, Stop> {
    let plan = Plan::new(&hypothesis.rule, Shape::Whole);
    let mut solver = space.solver();
    let mut columns: Vec<_> = hypothesis.types[first..]
        .iter()
        .map(|&kind| (kind, Vec::new()))
        .collect();
    for id in space.everything() {
        space.for_each_binding(&plan, id, &mut solver, |values| {
            for ((_, column), &value) in columns.iter_mut().zip(&values[first..]) {
                column.push(value);
            }
            ControlFlow::Break(())
        })?;
    }
    space.meter.spend(work_of(&solver, space.examples.len()))?;
    Ok(columns)
}

/// `goal` with the variables from `first` on moved up by `shift`.
pub(super) fn shifted(goal: &Goal, first: usize, shift: usize) -> Goal {
    let moved = |arg: &Arg| match *arg {
        Arg::Var(var) if var.index() >= first => Arg::Var(Var::new(var.index() + shift)),
        other => other,
    };
    Goal::new(goal.kind, goal.args.iter().map(moved))
}
