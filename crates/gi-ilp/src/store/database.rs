//! Facts, indexed for matching.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::matrices::Numbering;
use super::{BitIndex, Pred, Relation, Tuple, Value, Vocabulary};
use crate::syntax::{Clause, Interpretation, Literal, as_plain_literals};

/// Indexed facts that a [`Query`](crate::Query) is matched against: one example, or the
/// background knowledge that many share.
///
/// Memory is linear in the facts. Each index is built when a query first needs it: bit matrices
/// for unary and binary relations over at most 256 constants, and otherwise one index a column.
#[derive(Clone, Debug, Default)]
pub struct Database {
    /// The head of the clause that the facts came from, if they came from one.
    pub(crate) head: Option<(Pred, Tuple)>,
    /// Whether filters are matched as written, not evaluated.
    pub(crate) symbolic: bool,
    /// An example's own facts, where these are more: with the background, or with what rules derive.
    pub(crate) own: Option<Arc<Database>>,
    /// In increasing order, beside `relations`.
    predicates: Vec<Pred>,
    relations: Vec<Arc<Relation>>,
    bits: OnceLock<Option<BitIndex>>,
    constants: OnceLock<Relation>,
}

impl Database {
    /// Indexes an interpretation. It has no head, so a query's head plays no part in matching it.
    pub fn new(vocabulary: &mut Vocabulary, interpretation: &Interpretation) -> Self {
        Self::of_literals(vocabulary, interpretation.facts())
    }

    /// Indexes an example written as a clause: a query's head must match its head, and the
    /// query's body its body.
    ///
    /// A ground clause without filters is a complete description, in which a query's filters are
    /// evaluated. Any other clause is [frozen](Self::freeze).
    pub fn from_clause(vocabulary: &mut Vocabulary, clause: &Clause) -> Self {
        if clause.is_ground() && !clause.body.iter().any(Literal::is_filter) {
            Self::of_literals(vocabulary, &clause.body).with_head(vocabulary, &clause.head)
        } else {
            Self::freeze(vocabulary, clause)
        }
    }

    /// Indexes a clause for purely syntactic θ-subsumption: its variables become constants, and a
    /// query's filters match only filters that are written in it.
    pub fn freeze(vocabulary: &mut Vocabulary, clause: &Clause) -> Self {
        let facts = Self::of_literals(vocabulary, &as_plain_literals(clause));
        Self {
            symbolic: true,
            ..facts.with_head(vocabulary, &clause.head)
        }
    }

    /// The number of distinct facts.
    pub fn len(&self) -> usize {
        self.relations.iter().map(|relation| relation.len()).sum()
    }

    /// Whether there are no facts.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The facts by name, given the vocabulary that the database was made with.
    pub fn to_interpretation(&self, vocabulary: &Vocabulary) -> Interpretation {
        let facts = self.relations().flat_map(|(pred, rows)| {
            rows.rows()
                .filter_map(move |row| vocabulary.literal(pred, row))
        });
        Interpretation {
            facts: facts.collect(),
        }
    }

    /// The example as a clause, if it has a head.
    pub fn to_clause(&self, vocabulary: &Vocabulary) -> Option<Clause> {
        let (pred, values) = self.head.as_ref()?;
        Some(Clause {
            head: vocabulary.literal(*pred, values)?,
            body: self.to_interpretation(vocabulary).facts,
        })
    }

    fn of_literals(vocabulary: &mut Vocabulary, facts: &[Literal]) -> Self {
        let mut builder = DatabaseBuilder::default();
        facts
            .iter()
            .for_each(|fact| builder.add_literal(vocabulary, fact));
        builder.finish()
    }

    fn with_head(self, vocabulary: &mut Vocabulary, head: &Literal) -> Self {
        Self {
            head: Some((
                vocabulary.predicate_of(head),
                vocabulary.intern_all(&head.args),
            )),
            ..self
        }
    }

    /// A database of relations whose predicates are distinct.
    pub(crate) fn of_relations(relations: impl IntoIterator<Item = (Pred, Relation)>) -> Self {
        let mut relations: Vec<_> = relations
            .into_iter()
            .map(|(pred, rows)| (pred, Arc::new(rows)))
            .collect();
        relations.sort_unstable_by_key(|(pred, _)| *pred);
        let (predicates, relations) = relations.into_iter().unzip();
        Self {
            predicates,
            relations,
            ..Self::default()
        }
    }

    /// Replaces, adds or removes a relation.
    pub(crate) fn set_relation(&mut self, pred: Pred, relation: Option<Relation>) {
        let at = self.predicates.binary_search(&pred).inspect(|&at| {
            self.predicates.remove(at);
            self.relations.remove(at);
        });
        if let (Ok(at) | Err(at), Some(relation)) = (at, relation) {
            self.predicates.insert(at, pred);
            self.relations.insert(at, Arc::new(relation));
        }
        (self.bits, self.constants) = Default::default();
    }

    /// Adds the facts of `other`, sharing the relations that only it has.
    pub(crate) fn absorb(&mut self, other: &Self) {
        for (&pred, rows) in other.predicates.iter().zip(&other.relations) {
            match self.predicates.binary_search(&pred) {
                Ok(at) => {
                    self.relations[at] = Arc::new(Relation::new(
                        rows.arity(),
                        [self.relations[at].values(), rows.values()].concat(),
                    ))
                }
                Err(at) => {
                    self.predicates.insert(at, pred);
                    self.relations.insert(at, Arc::clone(rows));
                }
            }
        }
        (self.bits, self.constants) = Default::default();
    }

    /// Replaces the contents of `positions` by the [`position`](Self::position) of each of `wanted`,
    /// which lie within `range`. Returns whether all have one.
    #[inline]
    pub(crate) fn positions(
        &self,
        mut wanted: impl Iterator<Item = Pred>,
        range: &RangeInclusive<Pred>,
        positions: &mut Vec<usize>,
    ) -> bool {
        positions.clear();
        if let Some((first, last)) = self.predicates.first().zip(self.predicates.last())
            && (last.0 - first.0) as usize + 1 == self.predicates.len()
            && first <= range.start()
            && range.end() <= last
        {
            positions.extend(wanted.map(|pred| (pred.0 - first.0) as usize));
            return true;
        }
        wanted.all(|pred| self.position(pred).map(|at| positions.push(at)).is_some())
    }

    /// Where `pred` stands among the relations.
    #[inline]
    pub(crate) fn position(&self, pred: Pred) -> Option<usize> {
        // Examples tend to share their predicates, which are then numbered without gaps.
        let guess = pred.0.wrapping_sub(self.predicates.first()?.0) as usize;
        if self.predicates.get(guess) == Some(&pred) {
            Some(guess)
        } else {
            self.predicates.binary_search(&pred).ok()
        }
    }

    #[inline]
    pub(crate) fn relation(&self, pred: Pred) -> Option<&Relation> {
        match self.position(pred) {
            Some(at) => Some(&self.relations[at]),
            None => (pred == Pred::CONSTANTS).then(|| self.constants()),
        }
    }

    pub(crate) fn relations(&self) -> impl Iterator<Item = (Pred, &Relation)> {
        self.predicates
            .iter()
            .copied()
            .zip(self.relations.iter().map(|relation| &**relation))
    }

    /// Every argument of a fact, as a unary relation.
    pub(crate) fn constants(&self) -> &Relation {
        self.constants.get_or_init(|| {
            let mut values: Vec<_> = self
                .relations
                .iter()
                .flat_map(|rows| rows.values())
                .copied()
                .collect();
            values.sort_unstable();
            values.dedup();
            values.shrink_to_fit();
            Relation::new(1, values)
        })
    }

    #[inline]
    pub(crate) fn bits(&self) -> Option<&BitIndex> {
        self.bits
            .get_or_init(|| BitIndex::new(&self.relations, Numbering::BusiestLast))
            .as_ref()
    }

    /// An index of its own, whose first solution does not favour constants in many facts.
    pub(crate) fn unbiased_bits(&self) -> Option<BitIndex> {
        BitIndex::new(&self.relations, Numbering::AsMet)
    }
}

/// Collects facts in any order.
#[derive(Clone, Debug, Default)]
pub(crate) struct DatabaseBuilder {
    /// Each predicate's arity and tuples.
    tables: HashMap<Pred, (usize, Vec<Value>)>,
}

impl DatabaseBuilder {
    /// Where the tuples of `pred` go, end to end. For no arguments, asking makes it true.
    pub(crate) fn table(&mut self, pred: Pred, arity: usize) -> &mut Vec<Value> {
        &mut self
            .tables
            .entry(pred)
            .or_insert_with(|| (arity, Vec::new()))
            .1
    }

    pub(crate) fn add_literal(&mut self, vocabulary: &mut Vocabulary, fact: &Literal) {
        let table = self.table(vocabulary.predicate_of(fact), fact.args.len());
        table.extend(fact.args.iter().map(|arg| vocabulary.intern(arg)));
    }

    /// The facts of `pred`, in the order given.
    pub(crate) fn rows(&self, pred: Pred) -> impl ExactSizeIterator<Item = &[Value]> {
        let (count, arity, values) = match self.tables.get(&pred) {
            Some((arity, values)) => (
                values.len().checked_div(*arity).unwrap_or(1),
                *arity,
                &values[..],
            ),
            None => (0, 0, &[][..]),
        };
        (0..count).map(move |row| &values[row * arity..][..arity])
    }

    /// The predicates that have a table, in no particular order.
    pub(crate) fn predicates(&self) -> impl Iterator<Item = Pred> {
        self.tables.keys().copied()
    }

    /// Takes out the facts of `pred`.
    pub(crate) fn take(&mut self, pred: Pred) -> Vec<Tuple> {
        let rows = self.rows(pred).map(Tuple::from_slice).collect();
        self.tables.remove(&pred);
        rows
    }

    pub(crate) fn finish(self) -> Database {
        let tables = self.tables.into_iter();
        Database::of_relations(
            tables.map(|(pred, (arity, values))| (pred, Relation::new(arity, values))),
        )
    }
}
