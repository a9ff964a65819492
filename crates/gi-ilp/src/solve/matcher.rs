//! Matching one query against one example.

use std::ops::ControlFlow;

use gi_core::{Budget, Stop};

use super::{Count, Gauge, Solver, Verdict};
use crate::query::{Plan, Query};
use crate::store::{Database, Value, Vocabulary};
use crate::syntax::Substitution;

/// What a query is matched against: a `&Database`, or one with values for the query's head, made
/// by [`Database::at`].
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub(super) database: &'a Database,
    pub(super) head: Option<&'a [Value]>,
}

impl<'a> Subject<'a> {
    #[inline]
    pub(super) fn prepare(self, query: &'a Query) -> Option<(&'a Plan, &'a [Value])> {
        query.prepare(self.database, self.head)
    }
}

impl<'a> From<&'a Database> for Subject<'a> {
    fn from(database: &'a Database) -> Self {
        Self {
            database,
            head: None,
        }
    }
}

impl<'a> From<&Subject<'a>> for Subject<'a> {
    fn from(subject: &Subject<'a>) -> Self {
        *subject
    }
}

impl Database {
    /// These facts as background knowledge, with the arguments of a query's head bound to `head`.
    ///
    /// ```
    /// use gi_ilp::{Database, Matcher, Query, Term, Verdict, Vocabulary};
    ///
    /// let mut vocabulary = Vocabulary::new();
    /// let facts = Database::new(&mut vocabulary, &"age(ann,34). age(bob,9).".parse()?);
    /// let adult = Query::new(&mut vocabulary, &"adult(X) :- age(X,A), A >= 18.".parse()?);
    /// let [ann, bob] = ["ann", "bob"].map(|name| vocabulary.intern(&Term::atom(name)));
    ///
    /// let mut matcher = Matcher::new(&vocabulary);
    /// assert_eq!(matcher.decide(&adult, facts.at(&[ann])), Verdict::Yes);
    /// assert_eq!(matcher.decide(&adult, facts.at(&[bob])), Verdict::No);
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn at<'a>(&'a self, head: &'a [Value]) -> Subject<'a> {
        Subject {
            database: self,
            head: Some(head),
        }
    }
}

/// Decides θ-subsumption, as a constraint satisfaction problem.
///
/// It is exact: [`Verdict::No`] is a proof. The problem is NP-complete, so a test can take time
/// exponential in the query's variables; a [`Budget`] bounds it. A matcher keeps its working memory
/// from test to test, so use one for many.
///
/// Parts of a query whose literals are unary or binary run on bit matrices when the database has at
/// most 256 constants, with forward checking in vector registers, and arc consistency and restarts
/// once a search grows long. Anything else runs on column indexes, with backjumping.
///
/// ```
/// use gi_ilp::{Count, Database, Matcher, Query, Verdict, Vocabulary};
///
/// let mut vocabulary = Vocabulary::new();
/// let example = Database::new(&mut vocabulary, &"bond(a,b). bond(b,c). bond(b,d).".parse()?);
/// let path = Query::new(&mut vocabulary, &"h :- bond(X,Y), bond(Y,Z).".parse()?);
///
/// let mut matcher = Matcher::new(&vocabulary);
/// assert_eq!(matcher.decide(&path, &example), Verdict::Yes);
/// assert_eq!(matcher.count(&path, &example), Count::Exactly(2));
/// let witness = matcher.find(&path, &example).ok().flatten();
/// assert_eq!(witness.map(|found| found.to_string()).as_deref(), Some("{X = a, Y = b, Z = c}"));
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Debug)]
pub struct Matcher<'v> {
    pub(crate) solver: Solver<'v>,
}

impl<'v> Matcher<'v> {
    /// A matcher without limits, for queries and databases of `vocabulary`.
    pub fn new(vocabulary: &'v Vocabulary) -> Self {
        Self::with_budget(vocabulary, &Budget::unlimited())
    }

    /// A matcher whose clock starts now and runs over all its tests. The budget's step limit applies
    /// to each test anew. A step is one value or fact tried.
    pub fn with_budget(vocabulary: &'v Vocabulary, budget: &Budget) -> Self {
        Self {
            solver: Solver::new(vocabulary, Gauge::start(budget)),
        }
    }

    /// Whether some substitution matches `query` to `subject`.
    #[inline]
    pub fn decide<'a>(&mut self, query: &'a Query, subject: impl Into<Subject<'a>>) -> Verdict {
        let subject = subject.into();
        match subject.prepare(query) {
            Some((plan, head)) => self.solver.exists(plan, subject.database, head).into(),
            None => self.solver.gauge.begin().map(|()| false).into(),
        }
    }

    /// One such substitution, `None` if there is none, or the reason that the search ended first.
    pub fn find<'a>(
        &mut self,
        query: &'a Query,
        subject: impl Into<Subject<'a>>,
    ) -> Result<Option<Substitution>, Stop> {
        let subject = subject.into();
        let found = self.decide(query, subject).known()?;
        Ok(found.then(|| {
            query.substitution(
                self.solver.vocabulary,
                subject.database,
                self.solver.witness(),
            )
        }))
    }

    /// The number of substitutions. Independent parts of the query are counted apart and
    /// multiplied, so the number can be far larger than the work.
    pub fn count<'a>(&mut self, query: &'a Query, subject: impl Into<Subject<'a>>) -> Count {
        let subject = subject.into();
        match subject.prepare(query) {
            Some((plan, head)) => self.solver.count(plan, subject.database, head),
            None => Count::new(0, self.solver.gauge.begin().is_ok()),
        }
    }

    /// Calls `visit` with each substitution, once, until it breaks. Returns why the search ended.
    pub fn for_each<'a>(
        &mut self,
        query: &'a Query,
        subject: impl Into<Subject<'a>>,
        mut visit: impl FnMut(Substitution) -> ControlFlow<()>,
    ) -> Stop {
        let subject = subject.into();
        let vocabulary = self.solver.vocabulary;
        let Some((plan, head)) = subject.prepare(query) else {
            return Stop::of(self.solver.gauge.begin());
        };
        let mut name =
            |values: &[Value]| visit(query.substitution(vocabulary, subject.database, values));
        Stop::of(
            self.solver
                .for_each(plan, subject.database, head, &mut name),
        )
    }

    /// What the latest test cost, in steps.
    pub fn steps(&self) -> u64 {
        self.solver.gauge.steps()
    }
}
