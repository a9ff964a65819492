//! What can be worked out about a rule before any database is seen.

use std::ops::Range;
use std::sync::OnceLock;

use gi_core::internal::DisjointSets;

use super::{Arg, Args, Goal, Kind, Network, Rule, Var};
use crate::store::{Pred, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Independent parts are solved apart.
    Split,
    /// One part, for callers that want whole substitutions.
    Whole,
    /// One part, in which the variables below this number have distinct values.
    Injective(usize),
}

/// Goals that share no free variable with the others.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub goals: Range<usize>,
    /// The same goals for the bit-matrix solver, if it can take them.
    pub network: Option<Network>,
}

/// Object identity.
#[derive(Clone, Debug)]
pub(crate) struct Injection {
    /// The variables that it concerns are numbered below this.
    pub vars: usize,
    /// The constants that they must avoid, in increasing order.
    pub constants: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub head: Args,
    /// Part after part.
    pub goals: Vec<Goal>,
    pub parts: Vec<Part>,
    /// Whether each variable has a value in a solution. The others are existential, or unused.
    pub assigned: Vec<bool>,
    pub injection: Option<Injection>,
    occurrences: OnceLock<Vec<Vec<u32>>>,
}

impl Plan {
    pub(crate) fn new(rule: &Rule, shape: Shape) -> Self {
        let mut given = vec![false; rule.vars];
        rule.head
            .iter()
            .filter_map(|arg| arg.var())
            .for_each(|var| given[var.index()] = true);
        let mut goals = rule.body.clone();
        let (unbound, assigned) = rule.unbound_variables(given.clone());
        goals.extend(
            unbound
                .into_iter()
                .map(|var| Goal::new(Kind::Fact(Pred::CONSTANTS), [Arg::Var(var)])),
        );
        let injection = match shape {
            Shape::Injective(vars) => Some(Injection {
                vars,
                constants: rule.constants(),
            }),
            _ => None,
        };
        let ranges = match shape {
            Shape::Split => split(
                &mut goals,
                |var| assigned[var.index()] && !given[var.index()],
                rule.vars,
            ),
            _ => std::iter::once(0..goals.len()).collect(),
        };
        let part = |range: Range<usize>| {
            let network = Network::new(&goals[range.clone()], &rule.head, injection.is_some());
            Part {
                goals: range,
                network,
            }
        };
        let parts = ranges.into_iter().map(part).collect();
        Self {
            head: rule.head.clone(),
            goals,
            parts,
            assigned,
            injection,
            occurrences: OnceLock::new(),
        }
    }

    /// For each variable, the goals that it occurs in, each once.
    pub(crate) fn occurrences(&self) -> &[Vec<u32>] {
        self.occurrences
            .get_or_init(|| occurrences(&self.goals, self.assigned.len()))
    }
}

fn occurrences(goals: &[Goal], vars: usize) -> Vec<Vec<u32>> {
    let mut lists = vec![Vec::new(); vars];
    for (index, goal) in (0..).zip(goals) {
        for var in goal.vars() {
            if lists[var.index()].last() != Some(&index) {
                lists[var.index()].push(index);
            }
        }
    }
    lists
}

impl Rule {
    fn constants(&self) -> Vec<Value> {
        let constant = |arg| {
            if let Arg::Const(value) = arg {
                Some(value)
            } else {
                None
            }
        };
        let mut constants: Vec<_> = self.args().filter_map(constant).collect();
        constants.sort_unstable();
        constants
    }

    /// The variables that a filter needs and nothing binds, given the ones in `bound`; and which
    /// variables have values once these have.
    pub(crate) fn unbound_variables(&self, mut bound: Vec<bool>) -> (Vec<Var>, Vec<bool>) {
        let is_fact = |goal: &&Goal| matches!(goal.kind, Kind::Fact(_));
        self.body
            .iter()
            .filter(is_fact)
            .flat_map(Goal::vars)
            .for_each(|var| bound[var.index()] = true);
        let needed = self
            .body
            .iter()
            .filter(|goal| !matches!(goal.kind, Kind::Fact(_) | Kind::Absent(_)));
        let mut missing: Vec<Var> = needed
            .flat_map(Goal::vars)
            .filter(|var| !bound[var.index()])
            .collect();
        let mut unbound = Vec::new();
        if missing.is_empty() {
            return (unbound, bound);
        }
        // The outermost of nested terms has the highest number, and gives the others their values.
        missing.sort_unstable();
        let occurrences = occurrences(&self.body, self.vars);
        let mut pending: Vec<u32> = (0..self.body.len() as u32).collect();
        loop {
            while let Some(index) = pending.pop() {
                let goal = &self.body[index as usize];
                let known = |arg: &Arg| arg.var().is_none_or(|var| bound[var.index()]);
                let binds = match goal.kind {
                    Kind::EQUAL => goal.args.iter().any(known),
                    Kind::Unpack(_) => known(&goal.args[0]),
                    _ => false,
                };
                if !binds {
                    continue;
                }
                for var in goal.vars() {
                    if !std::mem::replace(&mut bound[var.index()], true) {
                        pending.extend(&occurrences[var.index()]);
                    }
                }
            }
            let Some(var) = std::iter::from_fn(|| missing.pop()).find(|var| !bound[var.index()])
            else {
                return (unbound, bound);
            };
            bound[var.index()] = true;
            pending.extend(&occurrences[var.index()]);
            unbound.push(var);
        }
    }
}

/// Reorders `goals` into connected components, smallest first, and returns their ranges.
fn split(goals: &mut [Goal], is_free: impl Fn(Var) -> bool, vars: usize) -> Vec<Range<usize>> {
    // One more slot gathers the goals that have no free variable.
    let mut sets = DisjointSets::new(vars + 1);
    let anchor = |goal: &Goal| {
        goal.vars()
            .find(|&var| is_free(var))
            .map_or(vars, Var::index)
    };
    for goal in &*goals {
        let first = sets.find_mut(anchor(goal));
        for var in goal.vars().filter(|&var| is_free(var)) {
            let other = sets.find_mut(var.index());
            sets.union(first, other);
        }
    }
    if let Some(first) = goals.first().map(|goal| sets.find_mut(anchor(goal)))
        && goals
            .iter()
            .all(|goal| sets.find_mut(anchor(goal)) == first)
    {
        return std::iter::once(0..goals.len()).collect();
    }
    let roots: Vec<usize> = (0..=vars).map(|var| sets.find_mut(var)).collect();
    let mut sizes = vec![0; vars + 1];
    goals
        .iter()
        .for_each(|goal| sizes[roots[anchor(goal)]] += 1);
    goals.sort_by_key(|goal| (sizes[roots[anchor(goal)]], roots[anchor(goal)]));
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable();
    let ends = sizes.iter().scan(0, |end, size| {
        *end += size;
        Some(*end - size..*end)
    });
    ends.collect()
}
