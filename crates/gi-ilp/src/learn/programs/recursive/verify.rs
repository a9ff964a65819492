//! Running a program that fits the sample on all the examples.

use gi_core::Stop;

use super::bases::Bases;
use super::judge::{Case, Judge};
use super::signatures::Signature;
use super::table::{Ending, Limits};
use crate::learn::programs::body::Body;
use crate::learn::programs::oracle::Oracle;
use crate::store::{Tuple, Value};

/// The steps for one example, where the background builds terms and where it does not.
const BUILDING_STEPS: u64 = 1_000_000;
const FACT_STEPS: u64 = 10_000_000;
/// How much deeper than a draft a finished program may go.
const EXTRA_DEPTH: usize = 10_000;
/// The most calls and answers that are kept from one example for the next.
const MAX_TABLE: usize = 1_000_000;
/// The most unwanted answers that one program adds to the negatives, and one positive.
const MAX_EXTRAS: usize = 8;
const EXTRAS_EACH: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Exact,
    /// It is exact, but gives further outputs where the examples have one. They are negatives now.
    Ambiguous,
    /// It is wrong, raises an error or does not end. A mistake is now in the sample, if there is room.
    Failed,
}

impl Judge {
    /// Runs a program on every example, and then on the positives' inputs alone.
    pub(super) fn verify(
        &mut self,
        oracle: &mut Oracle<'_>,
        clauses: &[Body],
    ) -> Result<Outcome, Stop> {
        self.table.reset(&[1]);
        for example in &oracle.language.task.examples {
            match self.run(oracle, clauses, &example.head)? {
                Some(Ending::Complete) => {}
                // It may be a function that lacks a test, and has very many answers for that.
                Some(Ending::TooLong) => {
                    return self.add_extras(oracle, clauses).map(|_| Outcome::Failed);
                }
                Some(Ending::TooDeep) | None => return Ok(Outcome::Failed),
            }
            if self.table.answers(&example.head).next().is_some() != example.positive {
                self.add(oracle, &example.head, example.positive);
                return Ok(Outcome::Failed);
            }
        }
        self.add_extras(oracle, clauses)
    }

    /// How a query ends, or `None` if it raises an error.
    fn run(
        &mut self,
        oracle: &mut Oracle<'_>,
        clauses: &[Body],
        query: &[Value],
    ) -> Result<Option<Ending>, Stop> {
        let limits = Limits {
            depth: self.depth.map_or(usize::MAX, |depth| depth + EXTRA_DEPTH),
            steps: self.depth.map_or(FACT_STEPS, |_| BUILDING_STEPS),
            pieces: None,
        };
        if self.table.len() > MAX_TABLE {
            self.table.reset(&[1]);
        }
        let ending = self
            .table
            .solve(oracle, (clauses, &mut Bases::default()), query, limits)
            .ok();
        if ending != Some(Ending::Complete) {
            self.table.reset(&[1]);
        }
        oracle.pay().map(|()| ending)
    }

    fn add(&mut self, oracle: &mut Oracle<'_>, head: &[Value], positive: bool) {
        let (class, room) = match positive {
            true => (&mut self.positives, Signature::BITS as usize),
            false => (&mut self.negatives, usize::MAX),
        };
        if class.len() < room && class.iter().all(|case| case.head[..] != *head) {
            class.push(Case::new(oracle, head));
        }
    }

    /// Asks for the outputs of the positives. Where the examples show a function, others are negatives.
    fn add_extras(&mut self, oracle: &mut Oracle<'_>, clauses: &[Body]) -> Result<Outcome, Stop> {
        let mut extras: Vec<Tuple> = Vec::new();
        let mut outcome = Outcome::Exact;
        for at in 0..self.positives.len() {
            if extras.len() >= MAX_EXTRAS {
                break;
            }
            let head = self.positives[at].head.clone();
            let question = oracle.language.question(&head);
            if self.run(oracle, clauses, &question)? != Some(Ending::Complete) {
                outcome = Outcome::Failed;
                break;
            }
            let answers = self.table.answers(&question).map(|(answer, _)| answer);
            let others = answers.filter(|&answer| self.is_function && *answer != head);
            extras.extend(others.take(EXTRAS_EACH).cloned());
        }
        for extra in &extras {
            self.add(oracle, extra, false);
        }
        Ok(match outcome {
            Outcome::Exact if !extras.is_empty() => Outcome::Ambiguous,
            outcome => outcome,
        })
    }
}
