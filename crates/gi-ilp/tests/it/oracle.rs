//! Matching straight from the definition, with no code from the engine.

use std::collections::{BTreeMap, BTreeSet};

use gi_ilp::{Clause, Literal, Name, Substitution, Term};

type Theta = BTreeMap<Name, Term>;

fn unify(pattern: &Term, term: &Term, theta: &mut Theta) -> bool {
    match (pattern, term) {
        (Term::Var(name), _) => theta.entry(name.clone()).or_insert_with(|| term.clone()) == term,
        (Term::Compound(f, patterns), Term::Compound(g, terms)) => {
            f == g && unify_all(patterns, terms, theta)
        }
        (Term::List(patterns, None), Term::List(terms, None)) => unify_all(patterns, terms, theta),
        (Term::List(patterns, Some(tail)), Term::List(terms, None))
            if patterns.len() <= terms.len() =>
        {
            let (front, back) = terms.split_at(patterns.len());
            unify_all(patterns, front, theta) && unify(tail, &Term::list(back.to_vec()), theta)
        }
        _ => pattern == term,
    }
}

fn unify_all(patterns: &[Term], terms: &[Term], theta: &mut Theta) -> bool {
    patterns.len() == terms.len()
        && patterns
            .iter()
            .zip(terms)
            .all(|(pattern, term)| unify(pattern, term, theta))
}

fn extensions(literal: &Literal, facts: &[Literal], theta: &Theta) -> Vec<Theta> {
    let extend = |fact: &Literal| {
        let mut theta = theta.clone();
        (literal.predicate == fact.predicate && unify_all(&literal.args, &fact.args, &mut theta))
            .then_some(theta)
    };
    facts.iter().filter_map(extend).collect()
}

/// Every substitution that maps the head and the ordinary literals of `general` into `specific`.
pub fn substitutions(general: &Clause, specific: &Clause) -> BTreeSet<Substitution> {
    let mut thetas = extensions(
        general.head(),
        std::slice::from_ref(specific.head()),
        &Theta::new(),
    );
    for literal in general.body().iter().filter(|literal| !literal.is_filter()) {
        thetas = thetas
            .iter()
            .flat_map(|theta| extensions(literal, specific.body(), theta))
            .collect();
        thetas.sort();
        thetas.dedup();
    }
    thetas.into_iter().map(Substitution::from_iter).collect()
}
