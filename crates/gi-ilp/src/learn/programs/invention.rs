//! Predicates that a program may invent: the union of two background predicates, as `parent` is of
//! `mother` and `father`, and the composition of two binary ones.

use super::body::{Atom, Body, Kind, Symbol};
use super::language::Language;
use super::predicate::{Predicate, Source};

/// The most predicates that are added to a language.
const MAX_INVENTED: usize = 100;

/// The shapes of definition, in the order in which they are tried.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Union,
    Composition,
}

/// `language` with a predicate for each definition of this `shape`, if there is any.
pub(super) fn extended<'t>(language: &Language<'t>, shape: Shape) -> Option<Language<'t>> {
    let is_plain = |(_, own): &(Symbol, &Predicate)| {
        matches!(own.source, Source::Stored(_) | Source::Computed(_)) && !own.negated
    };
    let plain: Vec<_> = language.symbols().filter(is_plain).collect();
    let pairs = plain
        .iter()
        .flat_map(|&left| plain.iter().map(move |&right| (left, right)));
    let definitions = pairs.filter_map(|(left, right)| match shape {
        Shape::Union => union(left, right),
        Shape::Composition => composition(left, right),
    });
    let mut definitions: Vec<_> = definitions.collect();
    // Unary unions are the most numerous and the least often used twice.
    definitions.sort_by_key(|definition| definition.arity() == 1);
    let mut extended = language.clone();
    for (number, mut definition) in definitions.into_iter().take(MAX_INVENTED).enumerate() {
        definition.name = format!("$invented{number}").into();
        extended.predicates.push(definition);
    }
    (extended.predicates.len() > language.predicates.len()).then_some(extended)
}

type Known<'a> = (Symbol, &'a Predicate);

fn body(atoms: &[Atom], kinds: &[Kind]) -> Body {
    Body {
        atoms: atoms.into(),
        kinds: kinds.into(),
        bound: 0,
    }
}

fn union((left, first): Known<'_>, (right, second): Known<'_>) -> Option<Predicate> {
    if left >= right || first.kinds != second.kinds {
        return None;
    }
    let args: Vec<_> = (0..first.arity() as u8).collect();
    let bodies = [left, right].map(|symbol| body(&[Atom::new(symbol, &args)], &first.kinds));
    let source = Source::Invented(bodies.into());
    let inputs = first.inputs | second.inputs;
    Some(Predicate::new(
        "".into(),
        first.kinds.clone(),
        inputs,
        source,
    ))
}

fn composition((left, first): Known<'_>, (right, second): Known<'_>) -> Option<Predicate> {
    let (&[from, middle], &[joint, to]) = (&first.kinds[..], &second.kinds[..]) else {
        return None;
    };
    if middle != joint || first.inputs > 1 || second.inputs > 1 {
        return None;
    }
    let atoms = [Atom::new(left, &[0, 2]), Atom::new(right, &[2, 1])];
    let source = Source::Invented(vec![body(&atoms, &[from, to, middle])]);
    Some(Predicate::new(
        "".into(),
        vec![from, to],
        first.inputs,
        source,
    ))
}
