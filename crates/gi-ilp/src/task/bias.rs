//! Which clauses may be learned.

use std::str::FromStr;

use super::comparisons::with_comparisons;
use super::restriction::Restriction;
use crate::syntax::{Clause, Literal, Name, ParseError, Parser, Term};

/// What may stand in one argument of a literal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ModeArg {
    /// `+type`: a variable that the clause has already.
    Input(Name),
    /// `-type`: such a variable, or a new one.
    Output(Name),
    /// `#type`: a constant from the data.
    Constant(Name),
    /// This term.
    Fixed(Term),
}

impl ModeArg {
    /// What `+type`, `-type` or `#type` says.
    pub(super) fn marked(term: &Term) -> Option<Self> {
        match term.as_call()? {
            ("+", [kind]) => Some(Self::Input(kind.to_string().into())),
            ("-", [kind]) => Some(Self::Output(kind.to_string().into())),
            ("#", [kind]) => Some(Self::Constant(kind.to_string().into())),
            _ => None,
        }
    }

    /// The type, unless the argument is fixed.
    pub fn kind(&self) -> Option<&Name> {
        match self {
            Self::Input(kind) | Self::Output(kind) | Self::Constant(kind) => Some(kind),
            Self::Fixed(_) => None,
        }
    }
}

/// One way to use a predicate in a body, as in Progol's and Aleph's `modeb`.
///
/// Built-in tests have modes too: `+charge >= #charge` asks for a threshold, and `+part \= +part`
/// for an inequality. `gteq` and `lteq` mean `>=` and `=<`.
///
/// ```
/// use gi_ilp::{Mode, ModeArg};
///
/// let mode: Mode = "atom(+drug,-atom,#element)".parse()?;
/// assert_eq!(mode.args[2], ModeArg::Constant("element".into()));
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mode {
    /// The predicate's name.
    pub predicate: Name,
    /// Its arguments.
    pub args: Vec<ModeArg>,
    /// Whether the literal is negated.
    pub negated: bool,
    /// The most facts for the same inputs that a bottom clause takes.
    pub recall: Option<usize>,
}

impl Mode {
    /// A positive mode with no limit on recall.
    pub fn new(predicate: impl Into<Name>, args: impl IntoIterator<Item = ModeArg>) -> Self {
        Self {
            predicate: predicate.into(),
            args: args.into_iter().collect(),
            negated: false,
            recall: None,
        }
    }

    /// `None` if an argument is a structure with modes inside it.
    pub(super) fn from_term(term: Term) -> Option<Self> {
        let literal = with_comparisons(Literal::from_term(term).ok()?);
        let args = literal.args.iter().map(|arg| {
            let is_fixed = arg.is_ground() && !has_marks(arg);
            ModeArg::marked(arg).or_else(|| is_fixed.then(|| ModeArg::Fixed(arg.clone())))
        });
        Some(Self {
            negated: literal.negated,
            ..Self::new(literal.predicate.clone(), args.collect::<Option<Vec<_>>>()?)
        })
    }
}

fn has_marks(term: &Term) -> bool {
    ModeArg::marked(term).is_some() || term.children().any(has_marks)
}

impl FromStr for Mode {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let cause = "each argument of a mode is +type, -type, #type or a ground term";
        Self::from_term(text.parse()?).ok_or_else(|| Parser::new(text).statement_error(cause))
    }
}

/// The language of a [`Task`](crate::Task), and its limits. Every learner honours all of it.
///
/// With no modes, they are inferred from the facts. Columns that share a constant have one type.
/// A type is an *object* if it is the first argument of a relation with several, or an argument of
/// the target; otherwise it is an *attribute*. Attributes may appear as constants, numbers that name
/// no object are compared with thresholds, and variables of one type may be unequal.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bias {
    /// The types of the target's arguments, where `modes` are given.
    pub head: Vec<Name>,
    /// The positions of the target's arguments that are outputs: a body binds them before it reads them.
    pub outputs: Vec<usize>,
    /// The positions of the target's arguments that are constants in every clause, such as a class.
    pub constants: Vec<usize>,
    /// The literals that a body may have.
    pub modes: Vec<Mode>,
    /// If not empty, the only predicates, by name and arity, that inferred modes are made for.
    pub predicates: Vec<(Name, usize)>,
    /// Also allow the negation of every mode.
    pub negation: bool,
    /// Also allow `X \= Y` within every type that the modes declare.
    pub inequality: bool,
    /// Also allow the target in a body. A mode for the target does the same.
    pub recursion: bool,
    /// Also allow helper predicates that the learner invents.
    pub invention: bool,
    /// Further conditions on each clause, which [`admits`](Self::admits) checks.
    pub restrictions: Vec<Restriction>,
    /// The most variables in a clause. By default, six beyond those of the head and those that
    /// have one value for each example (four for FOIL), or more if the arities call for it.
    pub max_variables: Option<usize>,
    /// The most literals in a body. By default 64.
    pub max_literals: Option<usize>,
    /// The most clauses in a theory.
    pub max_clauses: Option<usize>,
    /// The share of the examples that a clause covers which may be negative. By default
    /// [`Portfolio`](crate::Portfolio) finds it, and other learners allow 0.2. With 0, the data is fitted exactly if it
    /// can be, whatever that takes.
    pub noise: Option<f64>,
    /// The most negative examples that one clause may cover.
    pub max_negatives: Option<usize>,
    /// The fewest new positive examples that a clause must cover.
    pub min_positives: usize,
    /// Bound each search by a seed example's [bottom clause](crate::Task::bottom_clause) of this
    /// depth, as Progol does.
    pub bottom_depth: Option<usize>,
}

impl Bias {
    /// Whether `clause` meets the [`restrictions`](Self::restrictions) at this `place` in its program,
    /// which is 0 unless the program is recursive.
    ///
    /// ```
    /// use gi_ilp::{Bias, Restriction};
    ///
    /// let mut bias = Bias::default();
    /// bias.restrictions.push(Restriction::UsesArgument(1));
    /// assert!(bias.admits(&"f(A,B) :- p(A,B).".parse()?, 0));
    /// assert!(!bias.admits(&"f(A,B) :- p(A,C).".parse()?, 0));
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn admits(&self, clause: &Clause, place: usize) -> bool {
        let head = &clause.head.args;
        let of = |predicate: &Name| {
            let body = clause.body.iter();
            Vec::from_iter(body.filter(|literal| literal.predicate == *predicate))
        };
        self.restrictions.iter().all(|rule| match rule {
            Restriction::UsesArgument(at) => match head.get(*at) {
                Some(variable @ Term::Var(_)) => {
                    let mut body = clause.body.iter();
                    body.any(|literal| literal.args.contains(variable))
                }
                _ => true,
            },
            Restriction::Variables { kind, least, most } => {
                (*least..=*most).contains(&self.variables_of(kind, clause))
            }
            Restriction::Literals { predicate, most } => of(predicate).len() <= *most,
            Restriction::NoLiteral {
                clause: at,
                predicate,
                arity,
            } => {
                let fits = |literal: &Literal| {
                    predicate.iter().all(|name| *name == literal.predicate)
                        && arity.is_none_or(|arity| arity == literal.args.len())
                };
                at.is_some_and(|at| at != place) || !clause.body.iter().any(fits)
            }
            Restriction::NoArguments { predicate, args } => of(predicate).iter().all(|literal| {
                let in_head = |arg| head.iter().position(|other| other == arg);
                literal.args.iter().map(in_head).ne(args.iter().copied())
            }),
        })
    }

    /// How many variables stand where the head, or every mode of a literal, has the type `kind`.
    fn variables_of(&self, kind: &Name, clause: &Clause) -> usize {
        let in_head = clause.head.args.iter().zip(&self.head);
        let in_head = in_head.filter(|(_, own)| *own == kind);
        let mut variables: Vec<&Term> = in_head.map(|(arg, _)| arg).collect();
        for literal in &clause.body {
            let is_own = |mode: &&Mode| {
                mode.predicate == literal.predicate && mode.args.len() == literal.args.len()
            };
            let modes: Vec<_> = self.modes.iter().filter(is_own).collect();
            for (at, arg) in literal.args.iter().enumerate() {
                if !modes.is_empty() && modes.iter().all(|mode| mode.args[at].kind() == Some(kind))
                {
                    variables.push(arg);
                }
            }
        }
        variables.retain(|arg| matches!(arg, Term::Var(_)));
        variables.sort();
        variables.dedup();
        variables.len()
    }
}
