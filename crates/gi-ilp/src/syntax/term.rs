//! First-order terms.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use smol_str::{SmolStr, format_smolstr};

/// The text of a predicate, functor, constant or variable. Any text will do, and clones are cheap.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(SmolStr);

/// No Prolog variable starts with this, so anonymous variables never clash with named ones.
const ANONYMOUS: &str = "_#";

impl Name {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A name for the `index`th `_` of a clause.
    pub(crate) fn anonymous(index: usize) -> Self {
        Self(format_smolstr!("{ANONYMOUS}{index}"))
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        self.starts_with(ANONYMOUS)
    }

    /// `A` to `Z`, then `A1` and so on.
    pub(crate) fn of_variable(index: usize) -> Self {
        let letter = char::from(b'A' + (index % 26) as u8);
        Self(if index < 26 {
            format_smolstr!("{letter}")
        } else {
            format_smolstr!("{letter}{}", index / 26)
        })
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    #[inline]
    fn from(text: &str) -> Self {
        // For short names a loop of our own length beats a call to `memcpy`.
        Self(if text.len() <= 8 {
            SmolStr::new_inline(text)
        } else {
            text.into()
        })
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

/// A finite floating-point number. As in Prolog, `1.0` and `1` are different terms.
#[derive(Clone, Copy, Debug)]
pub struct Float(f64);

impl Float {
    /// Wraps `number`, unless it is infinite or not a number.
    pub fn new(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self(number))
    }

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Float {}

impl PartialOrd for Float {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Float {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A first-order term. It parses from, and displays as, Prolog text.
///
/// ```
/// use gi_ilp::Term;
///
/// let built = Term::compound("at", [Term::var("X"), Term::atom("New York"), Term::Int(-3)]);
/// assert_eq!(built.to_string(), "at(X,'New York',-3)");
/// assert_eq!(built, "at(X, 'New York', -3)".parse()?);
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    /// A variable.
    Var(Name),
    /// A symbolic constant.
    Atom(Name),
    /// An integer.
    Int(i64),
    /// A floating-point number.
    Float(Float),
    /// Text in double quotes.
    Str(Name),
    /// A functor and its arguments.
    Compound(Name, Vec<Term>),
    /// The items of a list and, for `[a,b|Tail]`, its tail.
    List(Vec<Term>, Option<Box<Term>>),
}

impl Term {
    /// A variable.
    pub fn var(name: impl Into<Name>) -> Self {
        Self::Var(name.into())
    }

    /// A symbolic constant.
    pub fn atom(name: impl Into<Name>) -> Self {
        Self::Atom(name.into())
    }

    /// A functor applied to `args`, or an atom if there are none.
    pub fn compound(functor: impl Into<Name>, args: impl IntoIterator<Item = Term>) -> Self {
        let args: Vec<_> = args.into_iter().collect();
        if args.is_empty() {
            Self::atom(functor)
        } else {
            Self::Compound(functor.into(), args)
        }
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::List(items.into_iter().collect(), None)
    }

    /// The goals joined by commas, in a balanced tree so that many nest little.
    pub(crate) fn conjunction(mut goals: Vec<Term>) -> Self {
        if goals.len() < 2 {
            return goals.pop().unwrap_or(Self::atom("true"));
        }
        let rest = goals.split_off(goals.len() / 2);
        Self::compound(",", [goals, rest].map(Self::conjunction))
    }

    /// `[items|tail]`, in the one form that equal lists share.
    pub(crate) fn list_with_tail(mut items: Vec<Term>, tail: Term) -> Self {
        match tail {
            _ if items.is_empty() => tail,
            Self::List(more, tail) => {
                items.extend(more);
                Self::List(items, tail)
            }
            tail => Self::List(items, Some(Box::new(tail))),
        }
    }

    /// Whether the term has no variables.
    pub fn is_ground(&self) -> bool {
        !matches!(self, Self::Var(_)) && self.children().all(Self::is_ground)
    }

    /// The term's value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(number.get()),
            _ => None,
        }
    }

    /// The name and arguments of an atom or compound.
    pub(crate) fn as_call(&self) -> Option<(&str, &[Term])> {
        match self {
            Self::Atom(name) => Some((name, &[])),
            Self::Compound(name, args) => Some((name, args)),
            _ => None,
        }
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = &Term> {
        let (items, tail) = match self {
            Self::Compound(_, args) => (&args[..], None),
            Self::List(items, tail) => (&items[..], tail.as_deref()),
            _ => (&[][..], None),
        };
        items.iter().chain(tail)
    }

    /// Calls `visit` on each occurrence of a variable, from left to right.
    pub(crate) fn each_variable<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        match self {
            Self::Var(name) => visit(name),
            _ => self.children().for_each(|child| child.each_variable(visit)),
        }
    }

    /// A copy in which each variable is what `replace` makes of it.
    pub(crate) fn map_variables(&self, replace: &mut impl FnMut(&Name) -> Term) -> Self {
        let mut map_all = |terms: &[Term]| {
            terms
                .iter()
                .map(|term| term.map_variables(replace))
                .collect()
        };
        match self {
            Self::Var(name) => replace(name),
            Self::Compound(functor, args) => Self::Compound(functor.clone(), map_all(args)),
            Self::List(items, None) => Self::List(map_all(items), None),
            Self::List(items, Some(tail)) => {
                Self::list_with_tail(map_all(items), tail.map_variables(replace))
            }
            constant => constant.clone(),
        }
    }
}
