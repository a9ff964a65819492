//! Filters as ordinary literals, for comparing clauses as they are written.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::{Clause, Literal, Term};

/// The body, with each filter turned into an ordinary literal that matches only its like.
pub(crate) fn as_plain_literals(clause: &Clause) -> Cow<'_, [Literal]> {
    if !clause.body.iter().any(Literal::is_filter) {
        return Cow::Borrowed(&clause.body);
    }
    let mut shared = HashSet::new();
    for literal in clause
        .literals()
        .filter(|literal| !literal.negated || literal.builtin().is_some())
    {
        literal.each_variable(&mut |name| _ = shared.insert(name));
    }
    let plain = |literal: &Literal| {
        if !literal.is_filter() {
            return literal.clone();
        }
        // `\+ p(X,_)` does not follow from `\+ p(X,a)`, so existential variables must not be bound.
        let mut existential = HashMap::new();
        let fixed = literal.map_variables(&mut |name| {
            if shared.contains(name) {
                return Term::Var(name.clone());
            }
            let next = existential.len() as i64;
            Term::compound(
                "\0any",
                [Term::Int(*existential.entry(name.clone()).or_insert(next))],
            )
        });
        let name = literal
            .builtin()
            .map_or(&*literal.predicate, |builtin| builtin.name());
        Literal::new(
            format!("\0{}{name}", if literal.negated { '-' } else { '+' }),
            fixed.args,
        )
    };
    clause.body.iter().map(plain).collect()
}
