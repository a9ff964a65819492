//! Many queries against many examples, on all threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gi_core::Budget;
use gi_core::internal::threads;

use super::join::Joiner;
use super::{Gauge, Matcher, Solver, Subject, Verdict};
use crate::query::Query;
use crate::store::Vocabulary;

/// Pairs go to threads in about this many blocks, each of at most so many pairs.
const BLOCKS: usize = 256;
const MAX_BLOCK: usize = 1024;

/// Applies `test` to every query and example, and returns the results query by query.
///
/// With the `parallel` feature the work is spread over threads, which does not change the results. The
/// budget's clock runs over the whole batch, and its step limit applies to each test.
pub fn each_pair<'a, E: Sync, T: Send>(
    vocabulary: &Vocabulary,
    queries: &'a [Query],
    examples: &'a [E],
    budget: &Budget,
    test: impl Fn(&mut Matcher<'_>, &'a Query, Subject<'a>) -> T + Sync,
) -> Vec<T>
where
    &'a E: Into<Subject<'a>>,
{
    each_pair_with(
        vocabulary,
        queries,
        examples,
        budget,
        || (),
        |(), matcher, query, example| test(matcher, query, example),
    )
}

/// [`each_pair`] with scratch space from `init`, which must not affect the results.
fn each_pair_with<'a, E: Sync, S, T: Send>(
    vocabulary: &Vocabulary,
    queries: &'a [Query],
    examples: &'a [E],
    budget: &Budget,
    init: impl Fn() -> S + Sync,
    test: impl Fn(&mut S, &mut Matcher<'_>, &'a Query, Subject<'a>) -> T + Sync,
) -> Vec<T>
where
    &'a E: Into<Subject<'a>>,
{
    let gauge = Gauge::start(budget);
    let total = queries.len() * examples.len();
    let done = AtomicU64::new(0);
    let block = (total / BLOCKS).clamp(1, MAX_BLOCK);
    let init = || {
        let solver = Solver::new(vocabulary, gauge.clone());
        (init(), Matcher { solver })
    };
    let blocks = threads::map_with(total.div_ceil(block), init, |(scratch, matcher), index| {
        let pairs = index * block..total.min((index + 1) * block);
        let test = |pair| {
            test(
                scratch,
                matcher,
                &queries[pair / examples.len()],
                Into::into(&examples[pair % examples.len()]),
            )
        };
        let results: Vec<T> = pairs.map(test).collect();
        let done = done.fetch_add(results.len() as u64, Relaxed) + results.len() as u64;
        gauge.meter().report("tests", done, Some(total as u64));
        results
    });
    blocks.into_iter().flatten().collect()
}

/// Which queries cover which examples.
///
/// ```
/// use gi_ilp::{Budget, Coverage, Database, Query, Verdict, Vocabulary};
///
/// let mut vocabulary = Vocabulary::new();
/// let examples = Database::parse_all(&mut vocabulary, "h :- p(a,a).\nh :- p(a,b).")?;
/// let queries = [Query::new(&mut vocabulary, &"h :- p(X,X).".parse()?)];
///
/// let coverage = Coverage::compute(&vocabulary, &queries, &examples, &Budget::unlimited());
/// assert_eq!(coverage.row(0), Some(&[Verdict::Yes, Verdict::No][..]));
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    queries: usize,
    examples: usize,
    verdicts: Vec<Verdict>,
}

impl Coverage {
    /// Decides every pair, as [`each_pair`] does. The examples are [`Database`](crate::Database)s
    /// or [`Subject`]s. Without a step limit, and on a processor with AVX-512, it is often several
    /// times faster than a [`Matcher`] on examples of up to 64 constants.
    pub fn compute<'a, E: Sync>(
        vocabulary: &Vocabulary,
        queries: &'a [Query],
        examples: &'a [E],
        budget: &Budget,
    ) -> Self
    where
        &'a E: Into<Subject<'a>>,
    {
        let verdicts = each_pair_with(
            vocabulary,
            queries,
            examples,
            budget,
            // A step limit is on the matcher's steps, which are the same on every processor.
            || Joiner::new().filter(|_| budget.step_limit().is_none()),
            |joiner, matcher, query, example| match joiner {
                Some(joiner) => joiner.decide(matcher, query, example),
                None => matcher.decide(query, example),
            },
        );
        Self {
            queries: queries.len(),
            examples: examples.len(),
            verdicts,
        }
    }

    /// One query's verdicts, example by example.
    pub fn row(&self, query: usize) -> Option<&[Verdict]> {
        (query < self.queries).then(|| &self.verdicts[query * self.examples..][..self.examples])
    }

    /// Every query's verdicts.
    pub fn rows(&self) -> impl Iterator<Item = &[Verdict]> {
        (0..self.queries).filter_map(|query| self.row(query))
    }
}
