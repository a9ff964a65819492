//! Clauses over interned symbols and numbered variables, without nesting.

use smallvec::SmallVec;

use crate::store::{Functor, Pred, Value};
use crate::syntax::Builtin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub(crate) u32);

impl Var {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Arg {
    Var(Var),
    Const(Value),
}

impl Arg {
    #[inline]
    pub(crate) fn var(self) -> Option<Var> {
        match self {
            Self::Var(var) => Some(var),
            Self::Const(_) => None,
        }
    }

    /// The constant, or what `binding` holds for the variable.
    #[inline]
    pub(crate) fn value(self, binding: &[Value]) -> Value {
        match self {
            Self::Var(var) => binding[var.index()],
            Self::Const(value) => value,
        }
    }
}

pub(crate) type Args = SmallVec<[Arg; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// The arguments are a tuple of the relation.
    Fact(Pred),
    /// No tuple of the relation matches. Variables that only such goals have are existential.
    Absent(Pred),
    /// A built-in holds.
    Holds(Builtin),
    /// A built-in does not hold.
    Fails(Builtin),
    /// The first argument is the functor applied to the others.
    Unpack(Functor),
}

impl Kind {
    pub(crate) const EQUAL: Self = Self::Holds(Builtin::Equal);
    pub(crate) const DIFFER: Self = Self::Holds(Builtin::Differ);

    /// The relation that the goal reads.
    pub(crate) fn pred(self) -> Option<Pred> {
        match self {
            Self::Fact(pred) | Self::Absent(pred) => Some(pred),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Goal {
    pub kind: Kind,
    pub args: Args,
}

impl Clone for Goal {
    fn clone(&self) -> Self {
        // The derived form copies a `SmallVec` item by item.
        Self {
            kind: self.kind,
            args: Args::from_slice(&self.args),
        }
    }
}

impl Goal {
    pub(crate) fn new(kind: Kind, args: impl IntoIterator<Item = Arg>) -> Self {
        Self {
            kind,
            args: args.into_iter().collect(),
        }
    }

    #[inline]
    pub(crate) fn vars(&self) -> impl Iterator<Item = Var> + Clone {
        self.args.iter().filter_map(|arg| arg.var())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rule {
    pub head: Args,
    pub body: Vec<Goal>,
    /// Variables are numbered below this.
    pub vars: usize,
}

impl Rule {
    /// The arguments of the head and then of the body.
    pub(crate) fn args(&self) -> impl Iterator<Item = Arg> {
        self.head
            .iter()
            .chain(self.body.iter().flat_map(|goal| &goal.args))
            .copied()
    }
}
