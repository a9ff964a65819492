//! Why a task could not be made.

use std::path::PathBuf;

use gi_core::Stop;

use crate::datalog::{MAX_DERIVED_FACTS, Underivable};
use crate::store::Vocabulary;
use crate::syntax::ParseError;

/// Why a task could not be read, built or evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TaskError {
    /// Prolog text is malformed.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// A file could not be read as text.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Text(#[from] gi_core::text::TextError),
    /// A line of a FOIL file is malformed.
    #[error("line {line}: {cause}")]
    Format {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// Something is wrong in this file.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        cause: Box<TaskError>,
    },
    /// The path names no task.
    #[error(
        "not a task: expected a folder with train.pos or exs.pl, Aleph's STEM.b and STEM.f, a .pl file with modes and examples, or a FOIL .d file"
    )]
    NotATask,
    /// Files include each other too deeply.
    #[error("files include each other deeper than the limit of {0}")]
    IncludesTooDeep(usize),
    /// There is no example, so the target is unknown.
    #[error("there are no examples")]
    NoExamples,
    /// The examples are of several predicates, which takes [`Tasks`](crate::Tasks).
    #[error("the examples are of both {0} and {1}, but a task has one target")]
    TwoTargets(String, String),
    /// An example has a variable or a filter.
    #[error(
        "example {number} of its class, `{head}`, is not ground: it has a variable or a filter"
    )]
    NotGround {
        /// Its place among the examples of its class, from 1.
        number: usize,
        /// Its head.
        head: String,
    },
    /// A fold's example is not the task's.
    #[error("`{0}` is not an example of the task with that label")]
    UnknownExample(String),
    /// The folds cannot be used.
    #[error("{0}")]
    Folds(String),
    /// A theory cannot be evaluated on this task.
    #[error("the theory cannot be evaluated: {0}")]
    Theory(String),
    /// Rules derive too much.
    #[error("the rules derive more than the limit of {MAX_DERIVED_FACTS} facts")]
    TooManyFacts,
    /// The budget ran out.
    #[error("evaluation stopped because {0}")]
    Stopped(Stop),
}

impl TaskError {
    pub(crate) fn underivable(cause: Underivable, vocabulary: &Vocabulary) -> Self {
        let about = |pred, what| Self::Theory(format!("{} {what}", vocabulary.indicator(pred)));
        match cause {
            Underivable::TooManyFacts => Self::TooManyFacts,
            Underivable::BuildsTerms(pred) => about(pred, "is called, and builds new terms"),
            Underivable::NegatesItself(pred) => about(pred, "depends on its own negation"),
            Underivable::Stopped(stop) => Self::Stopped(stop),
        }
    }
}

impl From<Stop> for TaskError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
