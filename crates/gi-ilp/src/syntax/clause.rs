//! Literals, clauses and interpretations.

use super::{Builtin, Name, Term};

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

    /// Any goal of Prolog as a literal, which may be one that [`Clause::new`] refuses.
    pub(crate) fn of_any_goal(goal: Term) -> Self {
        let goal = with_binary_commas(goal);
        Self::from_term(goal.clone()).unwrap_or_else(|_| Self::new("call", [goal]))
    }

    /// Whether it is control, arithmetic or inspection of terms, as opposed to a relation or a test.
    pub(crate) fn is_procedural(&self) -> bool {
        matches!(self.check(), Err(ClauseError::Control(_)))
    }

    pub(crate) fn to_term(&self) -> Term {
        let atom = Term::compound(self.predicate.clone(), self.args.iter().cloned());
        if self.negated {
            Term::compound("\\+", [atom])
        } else {
            atom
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

    /// Whether Prolog, going from left to right, binds each filter's variables before it meets the
    /// filter. Then the body's order makes no difference to the answers. Unless `head_is_bound`, the
    /// body must bind the head's variables too.
    pub(crate) fn is_safe(&self, head_is_bound: bool) -> bool {
        let variables = |terms: &[Term]| {
            let mut names = Vec::new();
            for term in terms {
                term.each_variable(&mut |name| names.push(name.clone()));
            }
            names
        };
        let head = variables(&self.head.args);
        let mut bound = hashbrown::HashSet::new();
        if head_is_bound {
            bound.extend(head.iter().cloned());
        }
        let mut bound_at_last = head;
        let mut existential = Vec::new();
        for literal in &self.body {
            let mut open = variables(&literal.args);
            open.retain(|name| !bound.contains(name));
            let is_known = |side: &[Term]| variables(side).iter().all(|name| bound.contains(name));
            match (&*literal.predicate, literal.builtin(), literal.negated) {
                (_, None, true) => existential.extend(open),
                (_, None, false) => bound.extend(open),
                ("=", _, false) if literal.args.chunks(1).any(is_known) => bound.extend(open),
                ("dif", _, false) => bound_at_last.extend(open),
                _ if open.is_empty() => {}
                _ => return false,
            }
        }
        bound_at_last.iter().all(|name| bound.contains(name))
            && !existential.iter().any(|name| bound.contains(name))
    }

    pub(crate) fn literals(&self) -> impl Iterator<Item = &Literal> {
        std::iter::once(&self.head).chain(&self.body)
    }

    pub(crate) fn from_term(term: Term) -> Result<Self, ClauseError> {
        let (head, goals) = head_and_goals(term);
        let body: Result<Vec<_>, _> = goals.into_iter().map(Literal::from_term).collect();
        Self::new(Literal::from_term(head)?, body?)
    }

    /// A clause for Prolog to run, whose body need not be a conjunction of literals.
    pub(crate) fn of_any_goals(term: Term) -> Result<Self, ClauseError> {
        let (head, goals) = head_and_goals(term);
        let mut clause = Self::new(Literal::from_term(head)?, [])?;
        clause
            .body
            .extend(goals.into_iter().map(Literal::of_any_goal));
        Ok(clause)
    }
}

fn head_and_goals(clause: Term) -> (Term, Vec<Term>) {
    let mut goals = Vec::new();
    match clause {
        Term::Compound(name, mut args) if &*name == ":-" && args.len() == 2 => {
            flatten_into(args.remove(1), &mut goals);
            (args.remove(0), goals)
        }
        fact => (fact, goals),
    }
}

fn flatten_into(goal: Term, body: &mut Vec<Term>) {
    match goal {
        Term::Compound(name, goals) if &*name == "," => {
            body.reserve(goals.len());
            goals.into_iter().for_each(|goal| flatten_into(goal, body));
        }
        Term::Atom(name) if &*name == "true" => {}
        goal => body.push(goal),
    }
}

/// The parser leaves a conjunction flat outside brackets, and only pairs can be printed.
fn with_binary_commas(goal: Term) -> Term {
    match goal {
        Term::Compound(name, goals) if matches!(&*name, "," | ";" | "->" | "*->") => {
            let goals = goals.into_iter().map(with_binary_commas).collect();
            match &*name {
                "," => Term::conjunction(goals),
                _ => Term::Compound(name, goals),
            }
        }
        other => other,
    }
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
