//! What a theory's clauses call.

use std::collections::BTreeSet;

use super::{Indicator, Theory, indicator};
use crate::prolog::{self, Definition, Fault, Program};
use crate::store::{Pred, Vocabulary};
use crate::syntax::{Literal, Term};
use crate::task::{Calls, Task};

impl Theory {
    /// The predicates, by name and arity, that the theory calls and that neither it, `task` nor the
    /// library of Prolog predicates defines. They are false, which is often a sign of a misspelling.
    pub fn undefined_predicates(&self, task: &Task) -> Vec<Indicator> {
        let mut vocabulary = Vocabulary::clone(&task.vocabulary);
        let mut program = Program::clone(&task.program);
        program.link(&mut vocabulary);
        self.undefined_in(&program, &mut vocabulary)
    }

    pub(super) fn undefined_in(
        &self,
        program: &Program,
        vocabulary: &mut Vocabulary,
    ) -> Vec<Indicator> {
        let defined = self.defined();
        let is_undefined = |called: &Indicator| {
            let pred = vocabulary.predicate(&called.0, called.1);
            program.definition(pred) == Definition::Missing
                && matches!(prolog::missing(pred, vocabulary), Fault::Unknown(_))
                && !defined.contains(called)
        };
        self.called().into_iter().filter(is_undefined).collect()
    }

    pub(super) fn defined(&self) -> BTreeSet<Indicator> {
        self.clauses
            .iter()
            .map(|clause| indicator(&clause.head))
            .collect()
    }

    fn graph(&self) -> (Calls, Vocabulary) {
        let mut vocabulary = Vocabulary::new();
        let mut calls = Calls::default();
        for clause in &self.clauses {
            let caller = vocabulary.predicate_of(&clause.head);
            let body: Vec<Term> = clause.body.iter().map(Literal::to_term).collect();
            calls.add(&mut vocabulary, caller, &body);
        }
        (calls, vocabulary)
    }

    pub(super) fn called(&self) -> BTreeSet<Indicator> {
        let (calls, vocabulary) = self.graph();
        named(calls.called(), &vocabulary)
    }

    /// The predicates that are run with tables. Without them Prolog can loop on a recursion that has
    /// a finite answer.
    pub(super) fn tabled(&self) -> BTreeSet<Indicator> {
        self.declared_tables.clone().unwrap_or_else(|| {
            let (calls, vocabulary) = self.graph();
            named(calls.recursive(), &vocabulary)
        })
    }

    /// A tabled predicate that depends on its own negation, and so has no agreed meaning.
    pub(super) fn negating_itself(&self) -> Option<Indicator> {
        let tabled = self.tabled();
        let (calls, mut vocabulary) = self.graph();
        let mut heads = self.clauses.iter().filter_map(|clause| {
            let own = Some(indicator(&clause.head)).filter(|own| tabled.contains(own))?;
            let head = vocabulary.predicate_of(&clause.head);
            let negated = clause.body.iter().filter(|goal| goal.negated);
            let below = calls.below(negated.map(|goal| vocabulary.predicate_of(goal)));
            below.contains(&head).then_some(own)
        });
        heads.next()
    }
}

fn named(preds: impl IntoIterator<Item = Pred>, vocabulary: &Vocabulary) -> BTreeSet<Indicator> {
    let signature = |pred| vocabulary.signature(pred).clone();
    preds.into_iter().map(signature).collect()
}
