//! Small integers for terms and predicates.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use smallvec::SmallVec;

use crate::syntax::{Float, Literal, MAX_NESTING, Name, Term};

/// A term that a [`Vocabulary`] has interned. Equal terms have equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) u32);

impl Value {
    /// What a variable holds before it is bound.
    pub(crate) const UNBOUND: Self = Self(u32::MAX);
}

pub(crate) type Tuple = SmallVec<[Value; 4]>;

/// An interned name and arity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pred(pub(crate) u32);

impl Pred {
    /// The unary relation of all of a database's constants.
    pub(crate) const CONSTANTS: Self = Self(u32::MAX);
    /// A unary relation that only adds to those constants.
    pub(crate) const MENTIONED: Self = Self(u32::MAX - 1);
}

/// Evaluation can build terms of any depth. Below this one, they are shown as `...`.
const MAX_SHOWN_DEPTH: usize = 2 * MAX_NESTING;

/// What builds a compound value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Functor {
    Named(Pred),
    /// A list's first item and the rest.
    Cons,
}

/// What a value stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// A variable of a clause that is being subsumed, which acts as a constant.
    Frozen(Name),
    Atom(Name),
    Int(i64),
    Float(Float),
    Str(Name),
    Nil,
    Compound(Functor, Tuple),
}

/// The symbols that [`Query`](crate::Query)s and [`Database`](crate::Database)s share.
///
/// Matching compares small integers, so a query and a database must come from the same
/// vocabulary, in either order; otherwise their symbols mean different things. A vocabulary only
/// grows, and a clone can stand in for the original.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    entries: Vec<Entry>,
    /// Most terms are atoms, which have a map of their own to be found by `&str`.
    atoms: HashMap<Name, Value>,
    /// Positions in `entries`, by the hash of what is there.
    others: HashTable<Value>,
    hasher: DefaultHashBuilder,
    signatures: Vec<(Name, usize)>,
    predicates: HashMap<Name, SmallVec<[(usize, Pred); 1]>>,
}

impl Vocabulary {
    /// An empty vocabulary.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value of `term`. A variable is taken as a constant that equals only itself.
    pub fn intern(&mut self, term: &Term) -> Value {
        let entry = match term {
            Term::Atom(name) => return self.atom(name),
            Term::Var(name) => Entry::Frozen(name.clone()),
            Term::Int(number) => Entry::Int(*number),
            Term::Float(number) => Entry::Float(*number),
            Term::Str(text) => Entry::Str(text.clone()),
            Term::Compound(name, args) if args.is_empty() => return self.atom(name),
            Term::Compound(name, args) => Entry::Compound(
                Functor::Named(self.predicate(name, args.len())),
                self.intern_all(args),
            ),
            Term::List(items, tail) => {
                let end = match tail {
                    Some(tail) => self.intern(tail),
                    None => self.entry(Entry::Nil),
                };
                return items.iter().rfold(end, |rest, item| {
                    let first = self.intern(item);
                    self.entry(Entry::Compound(
                        Functor::Cons,
                        Tuple::from_slice(&[first, rest]),
                    ))
                });
            }
        };
        self.entry(entry)
    }

    /// The term that `value` stands for, or `None` if it is not of this vocabulary.
    pub fn term(&self, value: Value) -> Option<Term> {
        self.term_within(value, MAX_SHOWN_DEPTH)
    }

    fn term_within(&self, value: Value, depth: usize) -> Option<Term> {
        let Some(depth) = depth.checked_sub(1) else {
            return Some(Term::atom("..."));
        };
        Some(match self.entries.get(value.0 as usize)? {
            Entry::Frozen(name) => Term::Var(name.clone()),
            Entry::Atom(name) => Term::Atom(name.clone()),
            Entry::Int(number) => Term::Int(*number),
            Entry::Float(number) => Term::Float(*number),
            Entry::Str(text) => Term::Str(text.clone()),
            Entry::Nil => Term::list([]),
            Entry::Compound(Functor::Named(functor), args) => {
                let args = args.iter().filter_map(|&arg| self.term_within(arg, depth));
                Term::compound(self.signature(*functor).0.clone(), args)
            }
            Entry::Compound(Functor::Cons, _) => {
                let mut items = Vec::new();
                let mut rest = value;
                while let Some(&[first, next]) = self.parts(rest, Functor::Cons) {
                    items.push(self.term_within(first, depth)?);
                    rest = next;
                }
                Term::list_with_tail(items, self.term_within(rest, depth)?)
            }
        })
    }

    pub(crate) fn intern_all(&mut self, terms: &[Term]) -> Tuple {
        terms.iter().map(|term| self.intern(term)).collect()
    }

    #[inline]
    pub(crate) fn atom(&mut self, name: &str) -> Value {
        if let Some(&value) = self.atoms.get(name) {
            return value;
        }
        let value = Value(self.entries.len() as u32);
        self.entries.push(Entry::Atom(name.into()));
        self.atoms.insert(name.into(), value);
        value
    }

    /// The number of values.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// What a value of this vocabulary stands for.
    #[inline]
    pub(crate) fn entry_of(&self, value: Value) -> &Entry {
        &self.entries[value.0 as usize]
    }

    pub(crate) fn find(&self, entry: &Entry) -> Option<Value> {
        if let Entry::Atom(name) = entry {
            return self.atoms.get(name).copied();
        }
        self.others
            .find(self.hasher.hash_one(entry), |value| {
                self.entries[value.0 as usize] == *entry
            })
            .copied()
    }

    pub(crate) fn entry(&mut self, entry: Entry) -> Value {
        if let Entry::Atom(name) = &entry {
            return self.atom(name);
        }
        self.find(&entry).unwrap_or_else(|| {
            let value = Value(self.entries.len() as u32);
            self.entries.push(entry);
            let hash = |value: &Value| self.hasher.hash_one(&self.entries[value.0 as usize]);
            *self.others.insert_unique(hash(&value), value, hash).get()
        })
    }

    pub(crate) fn predicate(&mut self, name: &str, arity: usize) -> Pred {
        self.find_predicate(name, arity).unwrap_or_else(|| {
            let pred = Pred(self.signatures.len() as u32);
            self.signatures.push((name.into(), arity));
            self.predicates
                .entry(name.into())
                .or_default()
                .push((arity, pred));
            pred
        })
    }

    pub(crate) fn predicate_of(&mut self, literal: &Literal) -> Pred {
        self.predicate(&literal.predicate, literal.args.len())
    }

    pub(crate) fn find_predicate(&self, name: &str, arity: usize) -> Option<Pred> {
        self.predicates
            .get(name)?
            .iter()
            .find(|known| known.0 == arity)
            .map(|known| known.1)
    }

    /// The name and arity of a predicate of this vocabulary.
    pub(crate) fn signature(&self, pred: Pred) -> &(Name, usize) {
        &self.signatures[pred.0 as usize]
    }

    /// `name/arity`, for a predicate of this vocabulary.
    pub(crate) fn indicator(&self, pred: Pred) -> String {
        let (name, arity) = self.signature(pred);
        format!("{}/{arity}", Term::Atom(name.clone()))
    }

    /// The fact `pred(values)`, if `pred` is of this vocabulary.
    pub(crate) fn literal(&self, pred: Pred, values: &[Value]) -> Option<Literal> {
        let (name, _) = self.signatures.get(pred.0 as usize)?;
        Some(Literal::new(
            name.clone(),
            values.iter().filter_map(|&value| self.term(value)),
        ))
    }

    /// The term `pred(args)`.
    pub(crate) fn goal(&mut self, pred: Pred, args: &[Value]) -> Value {
        self.entry(match args {
            [] => Entry::Atom(self.signature(pred).0.clone()),
            _ => Entry::Compound(Functor::Named(pred), args.into()),
        })
    }

    /// The arguments of `value`, if `functor` built it.
    pub(crate) fn parts(&self, value: Value, functor: Functor) -> Option<&[Value]> {
        match self.entries.get(value.0 as usize)? {
            Entry::Compound(own, parts) if *own == functor => Some(parts),
            _ => None,
        }
    }

    /// The value `functor(parts)`, if it has been interned.
    pub(crate) fn find_compound(&self, functor: Functor, parts: Tuple) -> Option<Value> {
        self.find(&Entry::Compound(functor, parts))
    }

    pub(crate) fn number(&self, value: Value) -> Option<f64> {
        match self.entries.get(value.0 as usize)? {
            Entry::Int(number) => Some(*number as f64),
            Entry::Float(number) => Some(number.get()),
            _ => None,
        }
    }

    /// The order of two numbers; `None` if either is something else.
    pub(crate) fn compare(&self, left: Value, right: Value) -> Option<Ordering> {
        match (
            self.entries.get(left.0 as usize)?,
            self.entries.get(right.0 as usize)?,
        ) {
            (Entry::Int(left), Entry::Int(right)) => Some(left.cmp(right)),
            _ => self.number(left)?.partial_cmp(&self.number(right)?),
        }
    }
}
