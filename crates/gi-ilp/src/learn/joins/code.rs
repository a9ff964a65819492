//! The bits of a feature: those of the choices that build it, one literal after another.
//!
//! A literal pays only for the choices that there are where it stands. The first of
//! `piece(A,B), red(B)` is nearly free if no other mode takes an `A`.

use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Language, Schema, Slot, Test, Type};
use crate::query::Goal;

/// What saying that another literal follows takes.
const CONTINUING_BITS: f64 = 1.0;
const LEAST_BITS: f64 = 1.5;

/// The choices for one more literal after some body.
#[derive(Debug)]
pub(super) struct Choices<'a> {
    language: &'a Language,
    body: &'a Hypothesis,
    /// The bits to say which mode it has.
    mode_bits: f64,
}

impl<'a> Choices<'a> {
    pub(super) fn after(language: &'a Language, body: &'a Hypothesis) -> Self {
        let has = |kind: Type| body.variables().any(|(_, own)| own == kind);
        let forms = |schema: &Schema| {
            let lacks = |slot: &Slot| matches!(*slot, Slot::Input(kind) if !has(kind));
            let joins =
                |slot: &Slot| matches!(*slot, Slot::Input(kind) | Slot::Output(kind) if has(kind));
            let fits = !schema.slots.iter().any(lacks)
                && (language.head.is_empty() || schema.slots.iter().any(joins));
            usize::from(fits) * (usize::from(schema.positive) + usize::from(schema.negative))
        };
        let fits = |test: &&Test| match test.right {
            Slot::Input(right) if right == test.left => count(body, right) > 1,
            _ => has(test.left),
        };
        let relations: usize = language.schemas.iter().map(forms).sum();
        let modes = relations + language.tests.iter().filter(fits).count();
        Self {
            language,
            body,
            mode_bits: (modes.max(1) as f64).log2(),
        }
    }

    /// What `goal` adds to a feature whose goals start at `first`.
    pub(super) fn bits(&self, goal: &Goal, first: usize) -> f64 {
        let child = self.body.with_goal(self.language, goal.clone());
        let mut bits = CONTINUING_BITS + self.mode_bits + self.language.constant_bits(&child, goal);
        let old = goal
            .vars()
            .filter_map(|var| *self.body.types.get(var.index())?);
        for kind in old {
            bits += (count(self.body, kind) as f64).log2();
        }
        // The same feature can be built in several orders: any goal that no other waits for may come last.
        let body = &child.rule.body;
        let may_be_last = |&at: &usize| {
            let is_old = |var| {
                var < self.language.head.len() || body[..at].iter().any(|goal| has(goal, var))
            };
            let mut own = body[at]
                .vars()
                .map(|var| var.index())
                .filter(|&var| !is_old(var));
            !own.any(|var| body[at + 1..].iter().any(|goal| has(goal, var)))
        };
        let orders = (first..body.len()).filter(may_be_last).count();
        (bits - (orders.max(1) as f64).log2()).max(LEAST_BITS)
    }
}

/// The bits of the body of `clause`.
pub(super) fn bits(language: &Language, clause: &Hypothesis) -> f64 {
    let mut built = Hypothesis::most_general(language);
    let mut bits = 0.0;
    for goal in &clause.rule.body {
        bits += Choices::after(language, &built).bits(goal, 0);
        built = built.with_goal(language, goal.clone());
    }
    bits
}

fn count(body: &Hypothesis, kind: Type) -> usize {
    body.variables().filter(|&(_, own)| own == kind).count()
}

fn has(goal: &Goal, var: usize) -> bool {
    goal.vars().any(|own| own.index() == var)
}
