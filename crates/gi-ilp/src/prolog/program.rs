//! The user's predicates, above the library's.

use std::sync::Arc;

use super::code::Code;
use super::natives::{self, Native};
use super::procedure::Procedure;
use crate::store::{Pred, Value, Vocabulary};
use crate::syntax::{Parser, Term};

const LIBRARY: [&str; 3] = [
    include_str!("library/system.pl"),
    include_str!("library/lists.pl"),
    include_str!("library/constraints.pl"),
];

/// How a predicate is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    /// Not at all, so that calling it is an error.
    Missing,
    /// By ground facts alone, or by a declaration.
    Facts,
    Rules,
    Library,
}

#[derive(Clone, Debug)]
pub(super) enum Callee {
    Clauses(Arc<Procedure>),
    Native(Native),
}

/// Clauses, in the order given. A clone shares the predicates that it leaves unchanged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// By predicate.
    user: Vec<Option<Callee>>,
    library: Arc<[Option<Callee>]>,
}

impl Program {
    /// Adds the built-in and library predicates, unless they are there. A machine needs them.
    pub(crate) fn link(&mut self, vocabulary: &mut Vocabulary) {
        if !self.library.is_empty() {
            return;
        }
        let mut library = Self::default();
        for (name, arity, native) in natives::all() {
            *library.slot(vocabulary.predicate(name, arity)) = Some(Callee::Native(native));
        }
        for text in LIBRARY {
            let mut parser = Parser::new(text);
            while let Some(term) = parser.statement().expect("the library is valid Prolog") {
                let (head, body) = match term.as_call() {
                    Some((":-", [head, body @ ..])) => (head, body),
                    _ => (&term, &[][..]),
                };
                let (name, args) = head.as_call().expect("the library's heads are callable");
                library.add_code(vocabulary, name, args, body, true);
            }
        }
        self.library = library.user.into();
    }

    fn slot(&mut self, pred: Pred) -> &mut Option<Callee> {
        let at = pred.0 as usize;
        if self.user.len() <= at {
            self.user.resize(at + 1, None);
        }
        &mut self.user[at]
    }

    fn change(&mut self, pred: Pred, arity: usize, change: impl FnOnce(&mut Procedure)) {
        let empty = || Callee::Clauses(Arc::new(Procedure::new(arity)));
        if let Callee::Clauses(procedure) = self.slot(pred).get_or_insert_with(empty) {
            change(Arc::make_mut(procedure));
        }
    }

    /// Makes a predicate exist, so that without clauses it fails.
    pub(crate) fn declare(&mut self, pred: Pred, arity: usize) {
        if self.user(pred).is_none() {
            self.change(pred, arity, |_| {});
        }
    }

    /// Has a predicate's answers kept in tables, so that its recursion ends if they are finite.
    pub(crate) fn table(&mut self, pred: Pred, arity: usize) {
        self.change(pred, arity, |procedure| procedure.tabled = true);
    }

    pub(crate) fn is_tabled(&self, pred: Pred) -> bool {
        matches!(self.user(pred), Some(Callee::Clauses(procedure)) if procedure.tabled)
    }

    /// Takes away a predicate's clauses, and leaves it declared.
    pub(crate) fn clear(&mut self, pred: Pred, arity: usize) {
        *self.slot(pred) = None;
        self.declare(pred, arity);
    }

    pub(crate) fn add_facts<'a>(
        &mut self,
        pred: Pred,
        arity: usize,
        rows: impl Iterator<Item = &'a [Value]>,
    ) {
        self.change(pred, arity, |procedure| {
            rows.for_each(|row| procedure.add_fact(row))
        });
    }

    /// Adds the clause `name(head) :- body`.
    pub(crate) fn add_rule(
        &mut self,
        vocabulary: &mut Vocabulary,
        name: &str,
        head: &[Term],
        body: &[Term],
    ) {
        self.add_code(vocabulary, name, head, body, false);
    }

    fn add_code(
        &mut self,
        vocabulary: &mut Vocabulary,
        name: &str,
        head: &[Term],
        body: &[Term],
        in_library: bool,
    ) {
        let pred = vocabulary.predicate(name, head.len());
        let code = Code {
            in_library,
            ..Code::new(vocabulary, head, body)
        };
        self.change(pred, head.len(), |procedure| {
            procedure.add_rule(vocabulary, head, code);
        });
    }

    #[inline]
    fn user(&self, pred: Pred) -> Option<&Callee> {
        self.user.get(pred.0 as usize)?.as_ref()
    }

    #[inline]
    pub(super) fn callee(&self, pred: Pred, from_library: bool) -> Option<&Callee> {
        let own = self.user(pred).filter(|_| !from_library);
        own.or_else(|| self.library.get(pred.0 as usize)?.as_ref())
    }

    pub(crate) fn definition(&self, pred: Pred) -> Definition {
        match (self.user(pred), self.callee(pred, true)) {
            (Some(Callee::Clauses(own)), _) if own.has_rules() => Definition::Rules,
            (Some(_), _) => Definition::Facts,
            (None, Some(_)) => Definition::Library,
            (None, None) => Definition::Missing,
        }
    }
}

/// Whether SWI-Prolog refuses clauses for this predicate. Any other may be redefined.
pub(crate) fn is_protected(name: &str, arity: usize) -> bool {
    let names = match arity {
        0 => "! true fail false repeat halt nl flush_output",
        1 => {
            "\\+ call once throw var nonvar atom atomic number integer float compound callable \
             ground acyclic_term write writeq write_canonical read nl close halt asserta assertz \
             retract retractall abolish dynamic current_predicate put_char get_char"
        }
        2 => {
            ", ; -> *-> = \\= == \\== < > =< >= =:= =\\= @< @> @=< @>= =.. is call length sort \
             keysort copy_term term_variables subsumes_term unify_with_occurs_check atom_length \
             atom_chars atom_codes char_code number_chars number_codes phrase clause write read"
        }
        3 => "call catch findall bagof setof functor arg compare atom_concat phrase op open",
        4 => "call open",
        5 => "call sub_atom",
        6..=8 => "call",
        _ => "",
    };
    names.split_ascii_whitespace().any(|known| known == name)
}
