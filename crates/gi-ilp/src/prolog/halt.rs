//! Why a call ends before it has given all its answers.

use gi_core::Stop;

use crate::store::{Pred, Vocabulary};
use crate::syntax::Term;

/// An error that Prolog raises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// An argument that must be bound is not.
    Instantiation,
    /// An argument is not of this type.
    Type(&'static str),
    /// Arithmetic has no result, for this reason.
    Evaluation(&'static str),
    /// The predicate has no definition.
    Unknown(Pred),
    /// The program threw this term.
    Thrown(Box<Term>),
    /// The predicate would reach outside the program. It cannot be caught.
    Refused(Pred),
    /// SWI-Prolog would go on, but this evaluator cannot. It cannot be caught.
    Unsupported(Box<str>),
}

/// Why a call ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Error(Fault),
    /// An answer left a variable in an argument.
    NotGround,
    /// The call took all its steps.
    Steps,
    /// The call took all its memory.
    Memory,
    /// The time is up, or the run was cancelled.
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::StepLimit => Self::Steps,
            other => Self::Stopped(other),
        }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Error(fault)
    }
}

impl Halt {
    /// The cause, as a clause of a sentence.
    pub(crate) fn describe(&self, vocabulary: &Vocabulary) -> String {
        match self {
            Self::Error(Fault::Instantiation) => "an argument is not bound enough".into(),
            Self::Error(Fault::Type("evaluable")) => "arithmetic meets a non-number".into(),
            Self::Error(Fault::Type(kind)) => format!("an argument is not of type {kind}"),
            Self::Error(Fault::Evaluation(cause)) => format!("arithmetic fails with {cause}"),
            Self::Error(Fault::Unknown(pred)) => {
                format!("{} is not defined", vocabulary.indicator(*pred))
            }
            Self::Error(Fault::Thrown(ball)) => format!("`{ball}` is thrown and not caught"),
            Self::Error(Fault::Refused(pred)) => format!(
                "{} is refused, because a program may not reach files or processes",
                vocabulary.indicator(*pred)
            ),
            Self::Error(Fault::Unsupported(what)) => format!("{what} is not supported"),
            Self::NotGround => "an answer has a variable".into(),
            Self::Steps => Stop::StepLimit.to_string(),
            Self::Memory => "the memory limit was reached".into(),
            Self::Stopped(stop) => stop.to_string(),
        }
    }
}
