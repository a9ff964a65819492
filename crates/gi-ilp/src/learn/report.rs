//! The end of every run: the theory written out, measured, and its shortfall explained.

use std::fmt;

use gi_core::{Budget, Confusion, Learned, Stop};

use super::cover::{Clauses, Found, Scope};
use super::frontier::{Criterion, Frontier};
use super::recursion;
use super::space::{Id, Space};
use crate::task::TaskError;
use crate::theory::Theory;

/// Steps allowed for each test when a learned clause is reduced.
const REDUCTION_STEPS: u64 = 100_000;
/// The most examples for which an inseparable pair is looked for, unless nothing was learned.
const EXPLAINED_UP_TO: usize = 100;

/// Why learning could not start, or its result not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// The bias's noise is no share.
    #[error("the noise allowance is a share from 0 to 1, not {0}")]
    Noise(f64),
    /// The starting clause is not in the language.
    #[error(
        "cannot start from `{0}`: its head must be the target with distinct variables, and its literals must fit the modes"
    )]
    Start(String),
    /// A theory could not be evaluated.
    #[error(transparent)]
    Task(#[from] TaskError),
}

/// What a relational learner says about its run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TheoryReport {
    /// How the theory does on the examples that it was learned from, with recursion run in full.
    pub training: Confusion,
    /// The positions of the positive examples that it does not derive.
    pub uncovered: Vec<usize>,
    /// Why there are such examples, or no clause at all.
    pub shortfall: Option<Shortfall>,
    /// The bits that the theory saves on describing the labels, beyond its own cost. Near or below 0,
    /// on all but a handful of examples, it may be chance.
    pub bits_saved: f64,
    /// The steps taken.
    pub steps: u64,
}

/// Why a theory leaves positive examples out. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortfall {
    /// There is no positive example.
    NoPositives,
    /// There is no negative example, and no other atom to measure a clause's generality on.
    NoNegatives,
    /// The budget ran out.
    Budget(Stop),
    /// The theory has as many clauses as the bias allows.
    ClauseLimit(usize),
    /// No clause was found that covers the first of these examples and not the second.
    Inseparable {
        /// The positive example.
        positive: String,
        /// The negative example.
        negative: String,
    },
    /// No further clause is both precise enough and worth its length.
    NoGoodClause,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPositives => f.write_str("there is no positive example"),
            Self::NoNegatives => f.write_str("there is no negative example, so any clause would do"),
            Self::Budget(stop) => write!(f, "the search stopped because {stop}"),
            Self::ClauseLimit(limit) => write!(f, "the limit on clauses is {limit}"),
            Self::Inseparable { positive, negative } => {
                write!(f, "no allowed literal separates {positive} from {negative}")
            }
            Self::NoGoodClause => f.write_str(
                "no further clause was found that is precise enough and covers enough to be more than chance",
            ),
        }
    }
}

impl Space<'_> {
    /// Runs `search`, which keeps its best theory so far in its second argument, and reports.
    pub(super) fn learn(
        mut self,
        search: impl FnOnce(&Space<'_>, &mut Clauses) -> Result<(), Stop>,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let (mut best, all) = (Clauses::default(), self.count(&self.everything()));
        let mut outcome = if all.positives > 0 && all.negatives > 0 {
            self.run(search, &mut best)
        } else {
            Ok(())
        };
        outcome = outcome.and_then(|()| {
            best.hypotheses
                .iter_mut()
                .try_for_each(|hypothesis| self.centre_thresholds(hypothesis))
        });
        let reduce = |hypothesis| {
            self.write(hypothesis)
                .reduce(&Budget::steps(REDUCTION_STEPS))
                .0
        };
        let model = Theory::for_task(self.task, best.hypotheses.iter().map(reduce).collect());
        let derived = model.classify(self.task, &Budget::unlimited())?;
        let outcomes = || self.task.labels().zip(derived.iter().copied());
        let uncovered: Vec<usize> = outcomes()
            .enumerate()
            .filter(|(_, outcome)| *outcome == (true, false))
            .map(|(at, _)| at)
            .collect();

        let shortfall = match (uncovered.first(), outcome) {
            _ if all.positives == 0 => Some(Shortfall::NoPositives),
            (None, _) => None,
            _ if all.negatives == 0 => Some(Shortfall::NoNegatives),
            (_, Err(stop)) => Some(Shortfall::Budget(stop)),
            _ if self.task.bias.max_clauses == Some(best.hypotheses.len()) => {
                Some(Shortfall::ClauseLimit(best.hypotheses.len()))
            }
            (Some(&positive), _) => {
                let worth_asking =
                    best.hypotheses.is_empty() || self.examples.len() <= EXPLAINED_UP_TO;
                Some(
                    worth_asking
                        .then(|| self.inseparable(positive as Id))
                        .flatten()
                        .unwrap_or(Shortfall::NoGoodClause),
                )
            }
        };
        let report = TheoryReport {
            training: outcomes().collect(),
            uncovered,
            shortfall,
            bits_saved: best.quality,
            steps: self.meter.spent(),
        };
        Ok(Learned {
            model,
            report,
            stop: Stop::of(outcome),
        })
    }

    /// Runs `search`, and where recursion is allowed, the search for whole recursive theories.
    fn run(
        &self,
        search: impl FnOnce(&Space<'_>, &mut Clauses) -> Result<(), Stop>,
        best: &mut Clauses,
    ) -> Result<(), Stop> {
        self.meter.check()?;
        if !self.allows_recursion() {
            return search(self, best);
        }
        if self.code.unlabelled {
            // Positives alone are too sparse to look calls up in, so whole theories go first.
            return recursion::search(self, best).and_then(|()| search(self, best));
        }
        search(self, best)?;
        // An exact theory of one or two clauses leaves nothing to wish for; a longer one may be an unrolled recursion.
        let unrolled = best.hypotheses.len() > 2
            && !best
                .hypotheses
                .iter()
                .any(|hypothesis| hypothesis.calls(self.task.target));
        if unrolled || !best.is_exact(self) {
            recursion::search(self, best)
        } else {
            Ok(())
        }
    }

    /// A negative that a search on the two examples alone cannot tell from `positive`.
    fn inseparable(&self, positive: Id) -> Option<Shortfall> {
        const SEARCHES: usize = 20;
        let (root, mut suspects) = (self.root().ok()?, self.of_class(&self.everything(), false));
        for _ in 0..SEARCHES {
            let negative = *suspects.first()?;
            let (scope, mut found) = (
                Scope::new(self, vec![positive, negative], 0.0),
                None::<Found>,
            );
            let mut frontier = Frontier::new(&scope, root.clone(), Criterion::Gain, 16.0, 1);
            for _ in 0..6 {
                if found.is_none() {
                    frontier.advance(&mut found).ok()?;
                }
            }
            match found {
                Some(found) => {
                    suspects = self
                        .covered(&found.hypothesis, &suspects, &mut self.solver())
                        .ok()?
                }
                None if self.task.bias.min_positives > 1 => return None,
                None => {
                    return Some(Shortfall::Inseparable {
                        positive: self.describe(positive),
                        negative: self.describe(negative),
                    });
                }
            }
        }
        None
    }

    fn describe(&self, id: Id) -> String {
        let example = self.example(id);
        match self.vocabulary.literal(self.task.target, &example.head) {
            Some(atom) if example.facts.is_none() => atom.to_string(),
            _ => {
                let number = self.examples[..=id as usize]
                    .iter()
                    .filter(|other| other.positive == example.positive)
                    .count();
                format!(
                    "{} example {number}",
                    if example.positive {
                        "positive"
                    } else {
                        "negative"
                    }
                )
            }
        }
    }
}
