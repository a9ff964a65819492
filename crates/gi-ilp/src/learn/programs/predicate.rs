//! One way to call a predicate in a body.

use std::sync::{Arc, OnceLock};

use super::body::{Body, Kind, Mask};
use super::index::Index;
use crate::store::{Pred, Tuple, Value};
use crate::syntax::Name;

/// Where a predicate's answers come from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    Stored(Pred),
    Computed(Pred),
    Equal,
    /// The target. A look-up answers with the positive examples.
    Target,
    /// Clauses whose heads are the first variables.
    Invented(Vec<Body>),
}

/// One mode of a predicate, with its constants filled in. Its arguments are the remaining places.
#[derive(Clone, Debug)]
pub(super) struct Predicate {
    pub name: Name,
    /// Each place's constant, or [`Value::UNBOUND`].
    pub template: Tuple,
    pub kinds: Vec<Kind>,
    /// The arguments that must be bound.
    pub inputs: Mask,
    pub negated: bool,
    pub source: Source,
    /// For each set of bound arguments, an index of the stored tuples.
    pub indexes: Arc<[OnceLock<Index>]>,
}

impl Predicate {
    pub(super) fn new(name: Name, kinds: Vec<Kind>, inputs: Mask, source: Source) -> Self {
        Self {
            name,
            template: kinds.iter().map(|_| Value::UNBOUND).collect(),
            indexes: (0..1 << kinds.len()).map(|_| OnceLock::new()).collect(),
            kinds,
            inputs,
            negated: false,
            source,
        }
    }

    pub(super) fn arity(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn is_equation(&self) -> bool {
        self.source == Source::Equal && !self.negated
    }

    /// The template with `args` in its open places.
    pub(super) fn fill(&self, args: &[Value]) -> Tuple {
        let mut args = args.iter().copied();
        let place = |&value| match value {
            Value::UNBOUND => args.next().unwrap_or(value),
            constant => constant,
        };
        self.template.iter().map(place).collect()
    }

    /// The values in the open places, if `tuple` has the template's constants.
    pub(super) fn open_places(&self, tuple: &[Value]) -> Option<Tuple> {
        let places = || self.template.iter().zip(tuple);
        let fits = places().all(|(&own, &value)| own == Value::UNBOUND || own == value);
        let open = places().filter(|(own, _)| **own == Value::UNBOUND);
        fits.then(|| open.map(|(_, &value)| value).collect())
    }
}
