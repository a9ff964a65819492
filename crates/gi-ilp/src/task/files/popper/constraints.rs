//! Popper's constraints on hypotheses, as [`Restriction`]s.

use super::asp::{Condition, Statement};
use super::ground::{Bindings, Model, bound, name};
use crate::syntax::{Name, Term};
use crate::task::Restriction;
use crate::task::directives::whole_number;

/// The predicates by which Popper describes a hypothesis.
const OF_HYPOTHESES: [&str; 14] = [
    "body_literal",
    "body_size",
    "body_var",
    "clause",
    "clause_var",
    "head_literal",
    "head_var",
    "invented",
    "recursive",
    "recursive_clause",
    "size",
    "var_member",
    "var_pos",
    "var_type",
];

pub(super) fn is_about_hypotheses(condition: &Condition) -> bool {
    match condition {
        Condition::Holds(atom) | Condition::Fails(atom) => {
            name(atom).is_some_and(|name| OF_HYPOTHESES.contains(&name))
        }
        Condition::Compare(..) => false,
        Condition::Count { .. } => true,
    }
}

/// What `constraint` asks for, or `None` if it has no form that is known here.
pub(super) fn restrictions(constraint: &Statement, model: &Model) -> Option<Vec<Restriction>> {
    let (open, fixed): (Vec<_>, Vec<_>) = constraint
        .body
        .iter()
        .cloned()
        .partition(is_about_hypotheses);
    let [condition] = without(&open, "clause")[..] else {
        return None;
    };
    // A condition with no facts, or on a variable of the hypothesis, is one that we do not follow.
    let solutions = model.solutions(&fixed);
    if solutions.is_empty() {
        return None;
    }
    let restriction = |bindings| restriction(condition, bindings);
    solutions.iter().map(restriction).collect()
}

/// The conditions other than `implied`, when that has only variables.
fn without<'a>(conditions: &'a [Condition], implied: &str) -> Vec<&'a Condition> {
    let is_implied = |condition: &Condition| {
        matches!(condition, Condition::Holds(atom)
            if name(atom) == Some(implied) && atom.children().all(is_variable))
    };
    let kept = conditions.iter().filter(|condition| !is_implied(condition));
    kept.collect()
}

fn is_variable(term: &Term) -> bool {
    matches!(term, Term::Var(_))
}

fn restriction(condition: &Condition, bindings: &Bindings) -> Option<Restriction> {
    let resolved = |term: &Term| {
        term.map_variables(&mut |name| {
            let value = bound(name, bindings).cloned();
            value.unwrap_or_else(|| Term::Var(name.clone()))
        })
    };
    match condition {
        Condition::Holds(atom) => match resolved(atom).as_call()? {
            ("body_literal", [clause, predicate, arity, Term::Var(_)]) => {
                Some(Restriction::NoLiteral {
                    clause: unless_variable(clause, whole_number)?,
                    predicate: unless_variable(predicate, atom_name)?,
                    arity: unless_variable(arity, whole_number)?,
                })
            }
            _ => None,
        },
        Condition::Fails(atom) => match resolved(atom).as_call()? {
            ("body_var", [Term::Var(_), variable]) => {
                whole_number(variable).map(Restriction::UsesArgument)
            }
            _ => None,
        },
        Condition::Count {
            counted,
            conditions,
            test,
            bound,
        } => {
            let [Condition::Holds(atom)] = without(conditions, "clause_var")[..] else {
                return None;
            };
            let bound = whole_number(&resolved(bound))?;
            // The constraint names the counts that are forbidden.
            let allowed = |count: &usize| !test(count.cmp(&bound));
            let least = [0, bound, bound + 1].into_iter().find(allowed)?;
            let most = [usize::MAX, bound, bound.saturating_sub(1)];
            let most = most.into_iter().find(allowed)?;
            if least < bound && bound < most && !allowed(&bound) {
                return None;
            }
            match (resolved(atom).as_call()?, &counted[..]) {
                (("var_type", [Term::Var(_), variable, kind]), [counted])
                    if variable == counted =>
                {
                    let kind = atom_name(kind)?;
                    Some(Restriction::Variables { kind, least, most })
                }
                (("body_literal", [Term::Var(_), predicate, _, args]), [counted])
                    if args == counted && least == 0 =>
                {
                    let predicate = atom_name(predicate)?;
                    Some(Restriction::Literals { predicate, most })
                }
                _ => None,
            }
        }
        Condition::Compare(..) => None,
    }
}

fn unless_variable<T>(term: &Term, read: fn(&Term) -> Option<T>) -> Option<Option<T>> {
    if is_variable(term) {
        Some(None)
    } else {
        read(term).map(Some)
    }
}

fn atom_name(term: &Term) -> Option<Name> {
    match term {
        Term::Atom(name) => Some(name.clone()),
        _ => None,
    }
}
