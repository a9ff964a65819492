//! Clauses and examples from text, each matched against each.

use gi_core::Budget;
use hashbrown::HashSet;

use super::answers::{Answer, Answers, Details};
use super::coverage::{Coverage, each_pair};
use crate::query::Query;
use crate::store::{Database, Vocabulary};
use crate::syntax::{Interpretation, Literal, ParseError};

/// How [`MatchBatch::add_examples`] read a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExampleLayout {
    /// Each clause is an example.
    Clauses,
    /// The text is the facts of one example, and heads are ignored.
    Facts,
}

/// Clauses to match against examples, with the vocabulary that they share. A budget's clock runs
/// over the whole batch, and its step limit applies to each test.
///
/// ```
/// use gi_ilp::{Budget, MatchBatch, Verdict};
///
/// let mut batch = MatchBatch::parse("h :- p(X,X).")?;
/// batch.add_examples("h :- p(a,a).\nh :- p(a,b).")?;
/// assert_eq!(batch.decide(&Budget::unlimited()).row(0), Some(&[Verdict::Yes, Verdict::No][..]));
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MatchBatch {
    vocabulary: Vocabulary,
    queries: Vec<Query>,
    examples: Vec<Database>,
}

impl MatchBatch {
    /// The clauses of a Prolog text, with no example yet.
    pub fn parse(clauses: &str) -> Result<Self, ParseError> {
        let mut vocabulary = Vocabulary::new();
        let queries = Query::parse_all(&mut vocabulary, clauses)?;
        Ok(Self {
            vocabulary,
            queries,
            examples: Vec::new(),
        })
    }

    /// Adds each clause of a Prolog text as an example. But if the text has only facts, and one of
    /// them is of a predicate that no clause has in its head, they are together one example.
    pub fn add_examples(&mut self, text: &str) -> Result<ExampleLayout, ParseError> {
        if let Ok(facts) = Interpretation::parse(text)
            && !self.are_all_heads(facts.facts())
        {
            self.examples
                .push(Database::new(&mut self.vocabulary, &facts));
            return Ok(ExampleLayout::Facts);
        }
        self.examples
            .extend(Database::parse_all(&mut self.vocabulary, text)?);
        Ok(ExampleLayout::Clauses)
    }

    fn are_all_heads(&self, facts: &[Literal]) -> bool {
        let heads: HashSet<_> = self.queries.iter().map(Query::head).collect();
        facts.iter().all(|fact| {
            let pred = self
                .vocabulary
                .find_predicate(&fact.predicate, fact.args.len());
            pred.is_some_and(|pred| heads.contains(&pred))
        })
    }

    /// Matches every clause [under object identity](Query::with_object_identity).
    #[must_use]
    pub fn with_object_identity(mut self) -> Self {
        self.queries = self
            .queries
            .into_iter()
            .map(Query::with_object_identity)
            .collect();
        self
    }

    /// The number of clauses.
    pub fn clause_count(&self) -> usize {
        self.queries.len()
    }

    /// The number of examples.
    pub fn example_count(&self) -> usize {
        self.examples.len()
    }

    /// Which clauses subsume which examples.
    pub fn decide(&self, budget: &Budget) -> Coverage {
        Coverage::compute(&self.vocabulary, &self.queries, &self.examples, budget)
    }

    /// As [`decide`](Self::decide), with the cost of each test and the `details` asked for.
    pub fn answer(&self, details: Details, budget: &Budget) -> Answers {
        let answers = each_pair(
            &self.vocabulary,
            &self.queries,
            &self.examples,
            budget,
            |matcher, query, example| Answer::find(matcher, query, example, details),
        );
        Answers {
            details,
            clauses: self.clause_count(),
            examples: self.example_count(),
            answers,
        }
    }
}
