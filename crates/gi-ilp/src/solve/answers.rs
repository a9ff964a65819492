//! Verdicts with their counts and witnesses.

use std::fmt;

use super::matcher::{Matcher, Subject};
use super::outcome::{Count, Verdict};
use crate::query::Query;
use crate::syntax::Substitution;

/// What to find out about each pair, besides the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// The number of substitutions.
    pub count: bool,
    /// One substitution.
    pub witness: bool,
}

/// What is known about one clause and one example. It displays as its count and its witness, or as
/// the verdict's [symbol](Verdict::symbol) if it has neither.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the clause subsumes the example.
    pub verdict: Verdict,
    /// The steps that the verdict took.
    pub steps: u64,
    /// The number of substitutions, if it was asked for.
    pub count: Option<Count>,
    /// A substitution, if it was asked for and one was found.
    pub witness: Option<Substitution>,
}

impl Answer {
    pub(super) fn find<'a>(
        matcher: &mut Matcher<'_>,
        query: &'a Query,
        example: Subject<'a>,
        details: Details,
    ) -> Self {
        let (verdict, witness) = match matcher.find(query, example) {
            Ok(Some(witness)) => (Verdict::Yes, details.witness.then_some(witness)),
            Ok(None) => (Verdict::No, None),
            Err(stop) => (Verdict::Unknown(stop), None),
        };
        let steps = matcher.steps();
        let count = details.count.then(|| match verdict {
            Verdict::No => Count::Exactly(0),
            Verdict::Unknown(_) => Count::AtLeast(0),
            Verdict::Yes => match matcher.count(query, example) {
                Count::AtLeast(count) => Count::AtLeast(count.max(1)),
                exact => exact,
            },
        });
        Self {
            verdict,
            steps,
            count,
            witness,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.count, &self.witness) {
            (Some(count), Some(witness)) => write!(f, "{count} {witness}"),
            (Some(count), None) => write!(f, "{count}"),
            (None, Some(witness)) => write!(f, "{witness}"),
            (None, None) => write!(f, "{}", self.verdict.symbol()),
        }
    }
}

/// The result of [`MatchBatch::answer`](crate::MatchBatch::answer). With the `serde` feature it
/// serialises as the report of `gi ilp subsume --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answers {
    pub(super) details: Details,
    pub(super) clauses: usize,
    pub(super) examples: usize,
    pub(super) answers: Vec<Answer>,
}

impl Answers {
    /// For each clause, its answers example by example.
    pub fn rows(&self) -> impl Iterator<Item = &[Answer]> {
        (0..self.clauses).map(|clause| &self.answers[clause * self.examples..][..self.examples])
    }

    /// What was asked for.
    pub fn details(&self) -> Details {
        self.details
    }
}

#[cfg(feature = "serde")]
mod serialize {
    use std::collections::BTreeMap;

    use serde::ser::{SerializeMap, SerializeStruct};
    use serde::{Serialize, Serializer};

    use super::{Answer, Answers, Count, Details};

    struct Cell<'a>(&'a Answer, Details);

    impl Serialize for Cell<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self(answer, details) = self;
            let mut fields = serializer.serialize_map(None)?;
            if let Some(count) = answer.count {
                // JSON readers keep 64 bits at best.
                match u64::try_from(count.lower_bound()) {
                    Ok(small) => fields.serialize_entry("count", &small)?,
                    Err(_) => fields.serialize_entry("count", &count.lower_bound().to_string())?,
                }
                fields.serialize_entry("count_is_exact", &matches!(count, Count::Exactly(_)))?;
            }
            fields.serialize_entry("steps", &answer.steps)?;
            fields.serialize_entry("subsumes", &answer.verdict.known().ok())?;
            if details.witness {
                let bindings: Option<BTreeMap<_, _>> = answer.witness.as_ref().map(|witness| {
                    witness
                        .named()
                        .map(|(name, term)| (name.to_string(), term.to_string()))
                        .collect()
                });
                fields.serialize_entry("witness", &bindings)?;
            }
            fields.end()
        }
    }

    impl Serialize for Answers {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let rows: Vec<Vec<_>> = self
                .rows()
                .map(|row| {
                    row.iter()
                        .map(|answer| Cell(answer, self.details))
                        .collect()
                })
                .collect();
            let mut fields = serializer.serialize_struct("Answers", 1)?;
            fields.serialize_field("results", &rows)?;
            fields.end()
        }
    }
}
