//! What a learner says about its run.

use std::fmt;

use gi_core::{Budget, Confusion, Stop};

use crate::task::{Task, TaskError};
use crate::theory::Theory;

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

impl TheoryReport {
    /// How `theory` does on `task`, and nothing about the run.
    pub(crate) fn measure(task: &Task, theory: &Theory) -> Result<Self, TaskError> {
        let derived = theory.classify(task, &Budget::unlimited())?;
        let outcomes = || task.labels().zip(derived.iter().copied());
        let missed = outcomes()
            .enumerate()
            .filter(|(_, outcome)| *outcome == (true, false));
        Ok(Self {
            training: outcomes().collect(),
            uncovered: missed.map(|(at, _)| at).collect(),
            shortfall: None,
            bits_saved: 0.0,
            steps: 0,
        })
    }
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
    /// This recursive clause fits the examples, but derives one positive only from another.
    NoBaseCase(String),
    /// The search for a program that fits every example found none.
    NoExactProgram,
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
            Self::NoBaseCase(clause) => write!(
                f,
                "`{clause}` fits the examples, but derives one positive only from another, and no base case was found"
            ),
            Self::NoExactProgram => f.write_str("no program was found that fits every example"),
            Self::NoGoodClause => f.write_str(
                "no further clause was found that is precise enough and covers enough to be more than chance",
            ),
        }
    }
}
