//! [`proptest`](mod@proptest) strategies for terms, clauses and examples.
//!
//! Names are few, so that what is drawn often matches: predicates are `p` and `q`, heads `h`,
//! variables `X0`, `X1`, ..., and constants 0, 1, ...
//!
//! ```
//! use gi_ilp::{Budget, strategies};
//! use proptest::prelude::*;
//!
//! proptest!(strategies::seeded(32), |(clause in strategies::clause(3, 2, 5))| {
//!     let (reduced, _) = clause.reduce(&Budget::unlimited());
//!     prop_assert!(reduced.is_equivalent(&clause, &Budget::unlimited()).is_yes());
//! });
//! ```

use std::ops::RangeInclusive;

#[doc(inline)]
pub use gi_core::strategies::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Clause, Interpretation, Literal, Term};

/// One of `count` variables, at least one.
pub fn variable(count: usize) -> impl Strategy<Value = Term> + Clone {
    (0..count.max(1)).prop_map(|index| Term::var(format!("X{index}")))
}

/// One of `count` integers, at least one.
pub fn constant(count: usize) -> impl Strategy<Value = Term> + Clone {
    (0..count.max(1)).prop_map(|index| Term::Int(index as i64))
}

/// Mostly `leaf`, and now and then a compound term or a list of leaves.
pub fn nested(leaf: impl Strategy<Value = Term> + Clone + 'static) -> BoxedStrategy<Term> {
    prop_oneof![
        10 => leaf.clone(),
        1 => leaf.clone().prop_map(|arg| Term::compound("f", [arg])),
        1 => (leaf.clone(), leaf.clone()).prop_map(|(a, b)| Term::compound("g", [a, Term::compound("f", [b])])),
        1 => vec(leaf, 0..3).prop_map(Term::list),
    ]
    .boxed()
}

/// A literal of `p` or `q`, whose arguments `term` draws.
pub fn literal(
    term: impl Strategy<Value = Term>,
    arity: RangeInclusive<usize>,
) -> impl Strategy<Value = Literal> {
    let (least, most) = arity.into_inner();
    (
        prop::sample::select(&["p", "q"][..]),
        vec(term, least..=most.max(least)),
    )
        .prop_map(|(name, args)| Literal::new(name, args))
}

/// A clause for `h`, from strategies for the head's arguments and for the body.
pub fn clause_of(
    head: impl Strategy<Value = Vec<Term>>,
    body: impl Strategy<Value = Vec<Literal>>,
) -> impl Strategy<Value = Clause> {
    (head, body).prop_filter_map("not a clause", |(head, body)| {
        Clause::new(Literal::new("h", head), body).ok()
    })
}

/// A clause for `h/1` with up to `max_literals` literals, of one to three arguments that are mostly variables.
pub fn clause(
    variables: usize,
    constants: usize,
    max_literals: usize,
) -> impl Strategy<Value = Clause> {
    let term = nested(prop_oneof![4 => variable(variables), 1 => constant(constants)]);
    clause_of(
        vec(term.clone(), 1),
        vec(literal(term, 1..=3), 0..=max_literals),
    )
}

/// Up to `max_facts` facts of the shapes that [`clause`] has.
pub fn interpretation(constants: usize, max_facts: usize) -> impl Strategy<Value = Interpretation> {
    vec(literal(nested(constant(constants)), 1..=3), 0..=max_facts)
        .prop_filter_map("not facts", |facts| Interpretation::new(facts).ok())
}
