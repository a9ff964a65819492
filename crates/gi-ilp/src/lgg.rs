//! Plotkin's least general generalisation.

use hashbrown::{HashMap, HashSet};

use crate::syntax::{Clause, Literal, Name, Term};

/// The most literals that [`Clause::lgg`] builds.
pub const MAX_LGG_LITERALS: usize = 1_000_000;

/// Why two clauses were not generalised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LggError {
    /// No clause with a head subsumes both.
    #[error("the heads are of different predicates")]
    DifferentHeads,
    /// The result would have this many literals, which is more than [`MAX_LGG_LITERALS`].
    #[error(
        "the generalisation would have {0} literals, more than the limit of {MAX_LGG_LITERALS}"
    )]
    TooLarge(usize),
}

impl Clause {
    /// The least general clause that θ-subsumes both (Plotkin, 1970). Variables are named `A`, `B`,
    /// and so on.
    ///
    /// It has a literal for each pair with the same predicate, so it can be as long as the product
    /// of the two; [`reduce`](Self::reduce) shortens it. A filter is kept only if the generalised
    /// head and ordinary literals bind all its variables.
    ///
    /// ```
    /// use gi_ilp::Clause;
    ///
    /// let ann: Clause = "mother(ann) :- child(ann,bob), sex(ann,f).".parse()?;
    /// let eve: Clause = "mother(eve) :- child(eve,sue), sex(eve,f).".parse()?;
    /// assert_eq!(ann.lgg(&eve)?.to_string(), "mother(A) :- child(A,B), sex(A,f).");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lgg(&self, other: &Clause) -> Result<Clause, LggError> {
        fn kind(literal: &Literal) -> (&Name, usize, bool) {
            (&literal.predicate, literal.args.len(), literal.negated)
        }
        if kind(&self.head) != kind(&other.head) {
            return Err(LggError::DifferentHeads);
        }
        let mut partners: HashMap<_, Vec<&Literal>> = HashMap::new();
        // Each pair of literals has a generalisation of its own, so only these can repeat.
        let ours = distinct(&self.body);
        for literal in distinct(&other.body) {
            partners.entry(kind(literal)).or_default().push(literal);
        }
        let partners = |literal| partners.get(&kind(literal)).map_or(&[][..], Vec::as_slice);
        let size = ours.iter().map(|&literal| partners(literal).len()).sum();
        if size > MAX_LGG_LITERALS {
            return Err(LggError::TooLarge(size));
        }

        let mut pairs = Pairs::default();
        let head = pairs.literal(&self.head, &other.head);
        let mut body = Vec::with_capacity(size);
        for filters in [false, true] {
            let bound = pairs.variables.len();
            for &left in ours.iter().filter(|literal| literal.is_filter() == filters) {
                for right in partners(left) {
                    let literal = pairs.literal(left, right);
                    let mut safe = !filters || literal.is_supported();
                    if filters {
                        literal.each_variable(&mut |name| safe &= pairs.numbers[name] < bound);
                    }
                    if safe {
                        body.push(literal);
                    }
                }
            }
        }
        Ok(Clause { head, body })
    }
}

fn distinct(literals: &[Literal]) -> Vec<&Literal> {
    let mut seen = HashSet::new();
    literals
        .iter()
        .filter(|&literal| seen.insert(literal))
        .collect()
}

/// The variable for each pair of terms that differ.
#[derive(Default)]
struct Pairs<'a> {
    variables: HashMap<(Rest<'a>, Rest<'a>), Name>,
    numbers: HashMap<Name, usize>,
}

/// A term, or what is left of a list after some of its items.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rest<'a> {
    Term(&'a Term),
    List(&'a [Term], Option<&'a Term>),
}

impl<'a> Rest<'a> {
    fn of(term: &'a Term) -> Self {
        match term {
            Term::List(items, tail) => Self::list(items, tail.as_deref()),
            term => Self::Term(term),
        }
    }

    fn list(items: &'a [Term], tail: Option<&'a Term>) -> Self {
        match (items, tail) {
            ([], Some(tail)) => Self::of(tail),
            _ => Self::List(items, tail),
        }
    }
}

impl<'a> Pairs<'a> {
    fn literal(&mut self, left: &'a Literal, right: &'a Literal) -> Literal {
        Literal {
            predicate: left.predicate.clone(),
            args: self.terms(&left.args, &right.args),
            negated: left.negated,
        }
    }

    fn terms(&mut self, left: &'a [Term], right: &'a [Term]) -> Vec<Term> {
        left.iter()
            .zip(right)
            .map(|(left, right)| self.term(Rest::of(left), Rest::of(right)))
            .collect()
    }

    fn term(&mut self, left: Rest<'a>, right: Rest<'a>) -> Term {
        match (left, right) {
            (Rest::Term(Term::Compound(f, left)), Rest::Term(Term::Compound(g, right)))
                if f == g && left.len() == right.len() =>
            {
                Term::Compound(f.clone(), self.terms(left, right))
            }
            (Rest::Term(left), Rest::Term(right)) if left == right && left.is_ground() => {
                left.clone()
            }
            (Rest::List([], _), Rest::List([], _)) => Term::list([]),
            (Rest::List(left @ [_, ..], left_tail), Rest::List(right @ [_, ..], right_tail)) => {
                let items = self.terms(left, right);
                let tail = self.term(
                    Rest::list(&left[items.len()..], left_tail),
                    Rest::list(&right[items.len()..], right_tail),
                );
                Term::list_with_tail(items, tail)
            }
            pair => {
                let name = self.variables.entry(pair).or_insert_with(|| {
                    let name = Name::of_variable(self.numbers.len());
                    self.numbers.insert(name.clone(), self.numbers.len());
                    name
                });
                Term::Var(name.clone())
            }
        }
    }
}
