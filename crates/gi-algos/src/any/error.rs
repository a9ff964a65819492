//! Why a call fails.

use std::path::{Path, PathBuf};

use gi_core::format::{ParseError, WriteError};
use gi_core::text::TextError;
use gi_core::{Contradiction, LimitError, Model, PfaError};

use super::algorithm::Algorithm;
use super::options::OptionName;
use crate::{LearnError, OutputConflict, ResumeError};

/// How messages call a kind of model: `an acceptor`, `a Mealy machine`.
pub fn describe(model: &Model) -> &'static str {
    match model {
        Model::Pfa(_) => "a probabilistic automaton",
        Model::Mealy(_) => "a Mealy machine",
        Model::Moore(_) => "a Moore machine",
        _ => "an acceptor",
    }
}

/// Why a call in this module failed. A message includes that of its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is set that the learner would ignore.
    #[error("{} is not an option of {algorithm}", option.name())]
    MisplacedOption {
        /// The first such option.
        option: OptionName,
        /// The learner.
        algorithm: Algorithm,
    },
    /// The learner does not take this kind of data.
    #[error("{algorithm} does not learn from {data}")]
    WrongData {
        /// The learner.
        algorithm: Algorithm,
        /// The kind of data, in words.
        data: &'static str,
    },
    /// The sample has no labelled row.
    #[error("there is no labelled string to learn from")]
    NothingToLearn,
    /// This learner of machines was given a file without outputs.
    #[error("there are no outputs: {0} needs steps written input/output")]
    NoOutputsToLearn(Algorithm),
    /// The learner refused its options or its data.
    #[error(transparent)]
    Learn(#[from] LearnError),
    /// Two traces answer the same inputs differently.
    #[error(transparent)]
    OutputConflict(#[from] OutputConflict),
    /// The lattice of the whole sample is too large to search.
    #[error("{0}; a semi-incremental search takes smaller ones")]
    LatticeTooLarge(LimitError),
    /// The learner failed on the prefixes of the sample.
    #[error("with every prefix of a positive string taken as positive, {0}")]
    OnPrefixes(Box<Error>),
    /// A prefix-closed language and probabilities were both asked for.
    #[error("a prefix-closed language does not go with probabilities")]
    PrefixClosedProbabilities,
    /// The saved state of RPNI2 cannot be read.
    #[error(transparent)]
    Resume(#[from] ResumeError),
    /// The sample is consistent, but contradicts the saved state of RPNI2.
    #[error("it contradicts the saved state: {0}")]
    ContradictsState(Contradiction),
    /// The data cannot be split into that many folds.
    #[error("{0}")]
    Folds(String),
    /// No row has a label that the model could be scored against.
    #[error("there is no labelled string to score against")]
    NoLabelsToScore,
    /// A probabilistic automaton is scored on positive rows, and there is none.
    #[error("there is no positive string to score against")]
    NoPositivesToScore,
    /// A Mealy machine is scored on traces.
    #[error("there are no outputs to score against: write each step as input/output")]
    NoOutputsToScore,
    /// Probabilities were asked of this kind of model.
    #[error("{0} has no probabilities")]
    NoProbabilities(&'static str),
    /// Alarms were asked of a model that is not calibrated.
    #[error("the model has no threshold for alarms")]
    NoThreshold,
    /// Models of these two kinds were compared.
    #[error("{0} and {1} do not answer the same question")]
    Incomparable(&'static str, &'static str),
    /// The language of the first (0) or second (1) model is too large to compare.
    #[error("{1}")]
    LanguageTooLarge(usize, LimitError),
    /// Two distributions agree as far as they could be compared.
    #[error("found no difference, but cannot rule one out: {0}")]
    Undecided(LimitError),
    /// A probabilistic automaton was to be minimised.
    #[error("minimising a probabilistic automaton would lose its counts")]
    MinimizingProbabilities,
    /// This kind of model was to be made a complete DFA.
    #[error("{0} cannot be made a complete DFA")]
    NotAnAcceptor(&'static str),
    /// No format has this name or extension.
    #[error("no model format is called {0:?}")]
    UnknownFormat(String),
    /// The format of this name is written but not read.
    #[error("a model cannot be read from the format {0}")]
    WriteOnlyFormat(&'static str),
    /// This kind of model was to be written as a language.
    #[error("{0} has outputs, which a regular expression or a grammar cannot hold")]
    OutputsInLanguage(&'static str),
    /// The regular expression would be too long.
    #[error("cannot write the language: {0}")]
    RegexTooLong(LimitError),
    /// The format cannot hold the model.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The model cannot be drawn.
    #[cfg(feature = "svg")]
    #[error(transparent)]
    Draw(#[from] gi_core::format::DrawError),
    /// A file cannot be read as text, or cannot be written.
    #[error(transparent)]
    Text(#[from] TextError),
    /// The text is not a sample, or not a model.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// A result would be too large.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// The fault is in this file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// The fault.
        error: Box<Error>,
    },
}

impl From<Contradiction> for Error {
    fn from(error: Contradiction) -> Self {
        Self::Learn(error.into())
    }
}

impl From<PfaError> for Error {
    fn from(error: PfaError) -> Self {
        Self::Learn(error.into())
    }
}

/// Runs `work`, and names `path` in its error.
pub(super) fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    work().map_err(|error| Error::InFile {
        path: path.to_owned(),
        error: Box::new(error),
    })
}
