//! A clause under construction.

use smallvec::SmallVec;

use super::language::{Language, Type};
use crate::query::{Arg, Goal, Kind, Rule, Var};
use crate::store::Pred;
use crate::syntax::Builtin;

/// Passes of the fingerprint over the body. All but the last refine the colours of the variables.
const FINGERPRINT_PASSES: usize = 3;

/// A rule whose head has distinct variables, and whose goals each fit a mode where they stand.
#[derive(Clone, Debug)]
pub(super) struct Hypothesis {
    pub rule: Rule,
    /// Each variable's type; `None` for one that is existential under a negation, and for an output
    /// of the head that is not bound yet.
    pub types: Vec<Option<Type>>,
    /// The goals that are there only to bind a variable to its one value, in increasing order. They
    /// cost nothing until another goal uses that variable.
    pub determinate: Vec<usize>,
}

impl Hypothesis {
    /// The clause with an empty body.
    pub(super) fn most_general(language: &Language) -> Self {
        let vars = language.head.len();
        let head = (0..vars).map(|var| Arg::Var(Var::new(var))).collect();
        let kinds = language.head.iter().enumerate();
        let given = kinds.map(|(var, &kind)| language.is_given(Var::new(var)).then_some(kind));
        Self {
            rule: Rule {
                head,
                body: Vec::new(),
                vars,
            },
            types: given.collect(),
            determinate: Vec::new(),
        }
    }

    /// The hypothesis of those of `goals` that the modes allow, in an order that they allow, with
    /// the variables after the head's numbered afresh.
    pub(super) fn assemble(language: &Language, goals: impl IntoIterator<Item = Goal>) -> Self {
        let mut pending: Vec<Goal> = goals.into_iter().collect();
        let mut built = Self::most_general(language);
        let vars = pending
            .iter()
            .flat_map(Goal::vars)
            .map(|var| var.index() + 1)
            .max()
            .unwrap_or(0)
            .max(built.rule.vars);
        let mut types = built.types.clone();
        types.resize(vars, None);
        let mut numbers: Vec<Option<Var>> = (0..vars)
            .map(|var| (var < built.rule.vars).then(|| Var::new(var)))
            .collect();
        loop {
            // A negation must wait for every variable that some other goal will bind.
            let waits = |goal: &Goal, types: &[Option<Type>]| {
                let will_bind = |var| {
                    pending.iter().any(|other| {
                        matches!(other.kind, Kind::Fact(_)) && other.args.contains(&Arg::Var(var))
                    })
                };
                matches!(goal.kind, Kind::Absent(_))
                    && goal
                        .vars()
                        .any(|var| types[var.index()].is_none() && will_bind(var))
            };
            let Some(next) = pending
                .iter()
                .position(|goal| !waits(goal, &types) && language.place(goal, &mut types))
            else {
                let head = language.head.len();
                built.types[..head].copy_from_slice(&types[..head]);
                return built;
            };
            let mut goal = pending.remove(next);
            let locals: SmallVec<[Var; 4]> = goal
                .vars()
                .filter(|var| types[var.index()].is_none())
                .collect();
            for arg in &mut goal.args {
                if let Arg::Var(var) = arg {
                    *var = *numbers[var.index()].get_or_insert_with(|| {
                        built.types.push(types[var.index()]);
                        Var::new(built.types.len() - 1)
                    });
                }
            }
            locals.iter().for_each(|var| numbers[var.index()] = None);
            built.rule.vars = built.types.len();
            if !built.rule.body.contains(&goal) {
                built.rule.body.push(goal);
            }
        }
    }

    /// This hypothesis with one more goal, whose new variables are numbered after the others.
    pub(super) fn with(&self, language: &Language, goal: Goal) -> Self {
        if let (Kind::EQUAL, &[Arg::Var(a), Arg::Var(b)]) = (goal.kind, &goal.args[..])
            && self.determinate.is_empty()
            && a.max(b).index() >= self.rule.head.len()
        {
            return self.merging(language, a.min(b), a.max(b));
        }
        let mut child = self.clone();
        child.rule.vars = goal
            .vars()
            .map(|var| var.index() + 1)
            .fold(child.rule.vars, usize::max);
        child.types.resize(child.rule.vars, None);
        language.place(&goal, &mut child.types);
        child.rule.body.push(goal);
        child
    }

    /// This hypothesis with `kept` in place of `lost`.
    pub(super) fn merging(&self, language: &Language, kept: Var, lost: Var) -> Self {
        let rename = |arg: &Arg| {
            if *arg == Arg::Var(lost) {
                Arg::Var(kept)
            } else {
                *arg
            }
        };
        Self::assemble(
            language,
            self.rule
                .body
                .iter()
                .map(|goal| Goal::new(goal.kind, goal.args.iter().map(rename))),
        )
    }

    /// This hypothesis without one goal, nor those that then lack an input.
    pub(super) fn without(&self, language: &Language, dropped: usize) -> Self {
        let goals = self
            .rule
            .body
            .iter()
            .enumerate()
            .filter(|(at, _)| *at != dropped);
        Self::assemble(language, goals.map(|(_, goal)| goal.clone()))
    }

    /// This hypothesis without the determinate goals that nothing uses.
    pub(super) fn trimmed(&self, language: &Language) -> Self {
        if self.determinate.is_empty() {
            return self.clone();
        }
        let firsts = self.introducers();
        let mut used = vec![false; self.rule.vars];
        let mut kept = Vec::new();
        for (at, goal) in self.rule.body.iter().enumerate().rev() {
            if !self.determinate.contains(&at)
                || goal
                    .vars()
                    .any(|var| firsts[var.index()] == Some(at) && used[var.index()])
            {
                goal.vars().for_each(|var| used[var.index()] = true);
                kept.push(goal.clone());
            }
        }
        Self::assemble(language, kept.into_iter().rev())
    }

    /// The goal in which each variable first occurs; `None` for the head's.
    fn introducers(&self) -> SmallVec<[Option<usize>; 16]> {
        let mut firsts = smallvec::smallvec![None; self.rule.vars];
        for (at, goal) in self.rule.body.iter().enumerate().rev() {
            goal.vars()
                .filter(|var| var.index() >= self.rule.head.len())
                .for_each(|var| firsts[var.index()] = Some(at));
        }
        firsts
    }

    /// The variables that have values, with their types.
    pub(super) fn variables(&self) -> impl Iterator<Item = (Var, Type)> + Clone {
        self.types
            .iter()
            .enumerate()
            .filter_map(|(var, kind)| Some((Var::new(var), (*kind)?)))
    }

    /// The outputs of the head that the body has yet to bind, with their types.
    pub(super) fn unbound_outputs(&self, language: &Language) -> impl Iterator<Item = (Var, Type)> {
        let head = language.head.iter().zip(&self.types).enumerate();
        let unbound = head.filter(|(_, (_, own))| own.is_none());
        unbound.map(|(var, (&kind, _))| (Var::new(var), kind))
    }

    /// The outputs of the head that the body binds, a bit each.
    pub(super) fn bound_outputs(&self, language: &Language) -> u64 {
        let head = self.variables().take(language.head.len());
        head.fold(0, |bound, (var, _)| bound | language.output_bit(var))
    }

    /// How many variables can take several values for one example.
    pub(super) fn open_variables(&self) -> usize {
        let firsts = self.introducers();
        self.variables()
            .filter(|(var, _)| {
                firsts[var.index()].is_some_and(|at| !self.determinate.contains(&at))
            })
            .count()
    }

    /// The number of goals that are not determinate.
    pub(super) fn len(&self) -> usize {
        self.rule.body.len() - self.determinate.len()
    }

    /// Whether the body connects all the variables of the head.
    pub(super) fn links_head(&self) -> bool {
        let mut reached: Vec<bool> = (0..self.rule.vars).map(|var| var == 0).collect();
        // A goal may reach only goals before it, so it takes up to a pass for each.
        for _ in 0..self.rule.body.len() {
            for goal in &self.rule.body {
                if goal.kind != Kind::DIFFER && goal.vars().any(|var| reached[var.index()]) {
                    goal.vars().for_each(|var| reached[var.index()] = true);
                }
            }
        }
        reached[..self.rule.head.len()].iter().all(|&linked| linked)
    }

    pub(super) fn calls(&self, pred: Pred) -> bool {
        self.rule
            .body
            .iter()
            .any(|goal| goal.kind.pred() == Some(pred))
    }

    /// A hash that is the same for any order of the goals and any names of the body's variables.
    /// Variables are told apart by two rounds of colour refinement.
    pub(super) fn fingerprint(&self) -> u64 {
        let mix = |state: u64, word: u64| {
            (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ state >> 29
        };
        let head = self.rule.head.len();
        let mut colours: SmallVec<[u64; 16]> = (0..self.rule.vars)
            .map(|var| var.min(head) as u64 + 1)
            .collect();
        let mut whole = 0u64;
        for _ in 0..FINGERPRINT_PASSES {
            let mut next = colours.clone();
            whole = 0;
            for goal in &self.rule.body {
                let colour = |arg: &Arg| match arg {
                    Arg::Var(var) => colours[var.index()],
                    Arg::Const(value) => !u64::from(value.0),
                };
                let hash = goal
                    .args
                    .iter()
                    .map(colour)
                    .fold(mix(1, kind_number(goal.kind)), mix);
                whole = whole.wrapping_add(mix(hash, 0));
                for (position, var) in (1..)
                    .zip(&goal.args)
                    .filter_map(|(position, arg)| Some((position, arg.var()?)))
                {
                    next[var.index()] = next[var.index()].wrapping_add(mix(hash, position));
                }
            }
            colours = next;
        }
        whole
    }
}

fn kind_number(kind: Kind) -> u64 {
    let builtin = |builtin| match builtin {
        Builtin::Equal => 0,
        Builtin::Differ => 1,
        Builtin::Number => 2,
        Builtin::Compare(comparison) => 3 + comparison as u64,
    };
    match kind {
        Kind::Fact(pred) => 5 * u64::from(pred.0),
        Kind::Absent(pred) => 5 * u64::from(pred.0) + 1,
        Kind::Holds(test) => 5 * builtin(test) + 2,
        Kind::Fails(test) => 5 * builtin(test) + 3,
        Kind::Unpack(_) => 4,
    }
}
