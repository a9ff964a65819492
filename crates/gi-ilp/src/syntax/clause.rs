//! Literals, clauses, interpretations and substitutions.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Name, Term};

/// An arithmetic comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Same,
    Different,
}

impl Comparison {
    pub(crate) fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            Self::Same => ordering.is_eq(),
            Self::Different => ordering.is_ne(),
        }
    }
}

/// A predicate that is evaluated, not looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Builtin {
    Equal,
    Differ,
    Compare(Comparison),
    Number,
}

impl Builtin {
    /// The first spelling of each is the one that is written.
    const BINARY: [(&str, Self); 11] = [
        ("=", Self::Equal),
        ("==", Self::Equal),
        ("\\=", Self::Differ),
        ("\\==", Self::Differ),
        ("dif", Self::Differ),
        ("<", Self::Compare(Comparison::Less)),
        ("=<", Self::Compare(Comparison::AtMost)),
        (">", Self::Compare(Comparison::Greater)),
        (">=", Self::Compare(Comparison::AtLeast)),
        ("=:=", Self::Compare(Comparison::Same)),
        ("=\\=", Self::Compare(Comparison::Different)),
    ];

    pub(crate) fn named(name: &str, arity: usize) -> Option<Self> {
        match (name.as_bytes(), arity) {
            (b"number", 1) => Some(Self::Number),
            (b"dif" | [b'=' | b'\\' | b'<' | b'>', ..], 2) => Self::BINARY
                .iter()
                .find(|(spelling, _)| *spelling == name)
                .map(|&(_, builtin)| builtin),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        Self::BINARY
            .iter()
            .find(|(_, builtin)| *builtin == self)
            .map_or("number", |(name, _)| name)
    }
}

/// A predicate applied to terms, perhaps negated.
///
/// In a clause's body these predicates are *filters*, which are evaluated and not looked up:
/// `=`, `==`, `\=`, `\==`, `dif`, `<`, `=<`, `>`, `>=`, `=:=`, `=\=` and `number`. So is any
/// negated literal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    /// The predicate's name.
    pub predicate: Name,
    /// Its arguments.
    pub args: Vec<Term>,
    /// Whether the literal stands under `\+`, negation as failure.
    pub negated: bool,
}

impl Literal {
    /// A positive literal.
    pub fn new(predicate: impl Into<Name>, args: impl IntoIterator<Item = Term>) -> Self {
        Self {
            predicate: predicate.into(),
            args: args.into_iter().collect(),
            negated: false,
        }
    }

    /// The literal with the opposite sign.
    #[must_use]
    pub fn negate(self) -> Self {
        Self {
            negated: !self.negated,
            ..self
        }
    }

    /// Whether the literal has no variables.
    pub fn is_ground(&self) -> bool {
        self.args.iter().all(Term::is_ground)
    }

    /// Whether the literal is negated or a built-in test.
    pub fn is_filter(&self) -> bool {
        self.negated || self.builtin().is_some()
    }

    pub(crate) fn builtin(&self) -> Option<Builtin> {
        Builtin::named(&self.predicate, self.args.len())
    }

    pub(crate) fn each_variable<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        self.args.iter().for_each(|arg| arg.each_variable(visit));
    }

    pub(crate) fn map_variables(&self, replace: &mut impl FnMut(&Name) -> Term) -> Self {
        let args = self
            .args
            .iter()
            .map(|arg| arg.map_variables(replace))
            .collect();
        Self {
            predicate: self.predicate.clone(),
            args,
            negated: self.negated,
        }
    }

    pub(crate) fn from_term(term: Term) -> Result<Self, ClauseError> {
        match term {
            Term::Atom(predicate) => Ok(Self::new(predicate, [])),
            Term::Compound(name, mut args)
                if args.len() == 1 && matches!(&*name, "\\+" | "not") =>
            {
                match Self::from_term(args.remove(0))? {
                    inner if inner.negated => Err(ClauseError::Control("a double negation".into())),
                    inner => Ok(inner.negate()),
                }
            }
            Term::Compound(predicate, args) => Ok(Self {
                predicate,
                args,
                negated: false,
            }),
            other => Err(ClauseError::NotALiteral(other.to_string())),
        }
    }

    pub(crate) fn is_supported(&self) -> bool {
        self.check().is_ok()
    }

    /// Refuses what would need a Prolog interpreter.
    fn check(&self) -> Result<(), ClauseError> {
        let control = match (&*self.predicate, self.args.len()) {
            (";" | "|", 2) => Some("a disjunction"),
            ("->" | "*->", 2) => Some("an if-then-else"),
            ("!", 0) => Some("a cut"),
            (",", _) => Some("a negated conjunction"),
            ("is", 2) => Some("arithmetic with `is`"),
            ("=.." | "@<" | "@>" | "@=<" | "@>=" | "=@=" | "\\=@=", 2) => {
                Some("inspection of terms")
            }
            (":-" | "-->", _) => Some("a directive or a nested rule"),
            _ => None,
        };
        if let Some(what) = control {
            return Err(ClauseError::Control(what.into()));
        }
        let allowed: fn(&Term) -> bool = match self.builtin() {
            Some(Builtin::Compare(_)) => {
                |arg| matches!(arg, Term::Var(_) | Term::Int(_) | Term::Float(_))
            }
            None | Some(Builtin::Equal) if !self.negated => return Ok(()),
            _ => |arg| matches!(arg, Term::Var(_)) || arg.is_ground(),
        };
        if self.args.iter().all(allowed) {
            Ok(())
        } else {
            Err(ClauseError::Filter(self.to_string()))
        }
    }
}

/// Why some literals do not make a [`Clause`] or an [`Interpretation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClauseError {
    /// A variable, number or list stands where a literal should.
    #[error("`{0}` is not a literal")]
    NotALiteral(String),
    /// The head is negated or built in.
    #[error("`{0}` cannot be the head of a clause")]
    Head(String),
    /// The body is more than a conjunction of literals.
    #[error("{0} is not supported: a body is a conjunction of literals")]
    Control(String),
    /// A filter has an argument that it cannot evaluate.
    #[error(
        "`{0}` is not supported: comparisons take variables and numbers, other filters variables and ground terms"
    )]
    Filter(String),
    /// A fact has a variable, a body or a negation.
    #[error("`{0}` is not a ground fact")]
    NotAFact(String),
}

/// A head and a conjunction of literals. It parses from, and displays as, Prolog text.
///
/// ```
/// use gi_ilp::{Clause, Literal, Term};
///
/// let bond = |a, b| Literal::new("bond", [Term::var(a), Term::var(b)]);
/// let built = Clause::new(Literal::new("h", []), [bond("X", "Y"), bond("Y", "Z")])?;
/// assert_eq!(built.to_string(), "h :- bond(X,Y), bond(Y,Z).");
/// assert_eq!(built, "h :- bond(X, Y), bond(Y, Z).".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clause {
    pub(crate) head: Literal,
    pub(crate) body: Vec<Literal>,
}

impl Clause {
    /// A clause, if its head is an ordinary literal and its filters can be evaluated.
    pub fn new(
        head: Literal,
        body: impl IntoIterator<Item = Literal>,
    ) -> Result<Self, ClauseError> {
        if head.is_filter() || !head.is_supported() {
            return Err(ClauseError::Head(head.to_string()));
        }
        let body: Vec<_> = body.into_iter().collect();
        body.iter().try_for_each(Literal::check)?;
        Ok(Self { head, body })
    }

    /// The head.
    pub fn head(&self) -> &Literal {
        &self.head
    }

    /// The literals of the body, in the order given.
    pub fn body(&self) -> &[Literal] {
        &self.body
    }

    /// The distinct variables, in order of first appearance.
    pub fn variables(&self) -> Vec<&Name> {
        let mut seen = hashbrown::HashSet::new();
        let mut variables = Vec::new();
        for literal in self.literals() {
            literal.each_variable(&mut |name| {
                if seen.insert(name) {
                    variables.push(name);
                }
            });
        }
        variables
    }

    /// Whether the clause has no variables.
    pub fn is_ground(&self) -> bool {
        self.literals().all(Literal::is_ground)
    }

    pub(crate) fn literals(&self) -> impl Iterator<Item = &Literal> {
        std::iter::once(&self.head).chain(&self.body)
    }

    pub(crate) fn from_term(term: Term) -> Result<Self, ClauseError> {
        let (head, goals) = match term {
            Term::Compound(name, mut args) if &*name == ":-" && args.len() == 2 => {
                (args.remove(0), args)
            }
            fact => (fact, Vec::new()),
        };
        let mut body = Vec::new();
        goals
            .into_iter()
            .try_for_each(|goal| flatten_into(goal, &mut body))?;
        Self::new(Literal::from_term(head)?, body)
    }
}

fn flatten_into(goal: Term, body: &mut Vec<Literal>) -> Result<(), ClauseError> {
    match goal {
        Term::Compound(name, goals) if &*name == "," => {
            body.reserve(goals.len());
            goals
                .into_iter()
                .try_for_each(|goal| flatten_into(goal, body))?;
        }
        Term::Atom(name) if &*name == "true" => {}
        goal => body.push(Literal::from_term(goal)?),
    }
    Ok(())
}

/// A set of ground facts: one example, or a body of background knowledge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interpretation {
    pub(crate) facts: Vec<Literal>,
}

impl Interpretation {
    /// An interpretation, if every literal is ground and none is a filter.
    pub fn new(facts: impl IntoIterator<Item = Literal>) -> Result<Self, ClauseError> {
        let facts: Vec<_> = facts.into_iter().collect();
        match facts
            .iter()
            .find(|fact| fact.is_filter() || !fact.is_ground())
        {
            Some(fact) => Err(ClauseError::NotAFact(fact.to_string())),
            None => Ok(Self { facts }),
        }
    }

    /// The facts, in the order given.
    pub fn facts(&self) -> &[Literal] {
        &self.facts
    }
}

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
