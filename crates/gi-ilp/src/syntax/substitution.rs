//! Terms for variables.

use std::collections::BTreeMap;

use super::{Literal, Name, Term};

/// Terms for variables. It displays as `{X = a, Y = f(b)}`, in the order of the names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Substitution(BTreeMap<Name, Term>);

impl Substitution {
    /// The term for `variable`, if it has one.
    pub fn get(&self, variable: &str) -> Option<&Term> {
        self.0.get(variable)
    }

    /// The variables and their terms, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Term)> {
        self.0.iter()
    }

    /// The variables other than `_`, and their terms.
    pub fn named(&self) -> impl Iterator<Item = (&Name, &Term)> {
        self.iter().filter(|(name, _)| !name.is_anonymous())
    }

    /// `literal` with each variable that has a term replaced by it.
    pub fn apply(&self, literal: &Literal) -> Literal {
        literal.map_variables(&mut |name| {
            self.get(name)
                .cloned()
                .unwrap_or_else(|| Term::Var(name.clone()))
        })
    }
}

impl FromIterator<(Name, Term)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Name, Term)>>(bindings: I) -> Self {
        Self(bindings.into_iter().collect())
    }
}
