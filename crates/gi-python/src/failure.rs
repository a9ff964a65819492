//! The libraries' errors, as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use gi_algos::any;
use gi_core::format::{ParseError, ParseErrorKind};
use gi_core::text::TextError;
use gi_ilp::TaskError;
use gi_ilp::tables::TableError;
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// An exception that any thread can make, without the interpreter.
#[derive(Debug)]
pub enum Failure {
    Value(String),
    Type(String),
    Os(io::Error, Option<PathBuf>),
}

impl Failure {
    pub fn value(cause: impl Display) -> Self {
        Self::Value(cause.to_string())
    }

    /// Says where the fault is.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Value(message) => Self::Value(format!("{place}: {message}")),
            Self::Type(message) => Self::Type(format!("{place}: {message}")),
            Self::Os(..) => self,
        }
    }

    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Os(error, None) => Self::Os(error, Some(path.to_owned())),
            _ => self.at(path.display()),
        }
    }

    /// For an error in reading a sample: names the options that may help.
    pub fn of_sample(error: any::Error) -> Self {
        let any::Error::Parse(ParseError { kind, .. }) = &error else {
            return error.into();
        };
        let options = match kind {
            ParseErrorKind::Doubt(_) => "format=, pattern=, or the names of columns",
            ParseErrorKind::MissingColumn(_) => {
                "string_column= and label_column=, or id_column= and symbol_column="
            }
            ParseErrorKind::UnknownLabel(_) => "positive=, or no_labels=True",
            ParseErrorKind::Time(_) => "time_column=, or file_order=True",
            ParseErrorKind::MixedLabels { .. } => "window=, or no_labels=True",
            ParseErrorKind::Unmatched(_) => "skip_unmatched=True",
            _ => return error.into(),
        };
        Self::Value(format!("{error} (gilearn.Sample takes {options})"))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Value(message) => PyValueError::new_err(message),
            Failure::Type(message) => PyTypeError::new_err(message),
            Failure::Os(error, None) => error.into(),
            Failure::Os(error, Some(path)) => match error.raw_os_error() {
                // From a number, `OSError` picks its subclass.
                Some(number) if cfg!(unix) => {
                    let message = error.to_string();
                    let cause = message.split(" (os error").next().unwrap_or_default();
                    PyOSError::new_err((number, cause.to_owned(), path.into_os_string()))
                }
                _ => io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
            },
        }
    }
}

impl From<TextError> for Failure {
    fn from(error: TextError) -> Self {
        match error {
            TextError::Io(error) => Self::Os(error, None),
            _ => Self::value(error),
        }
    }
}

impl From<any::Error> for Failure {
    fn from(error: any::Error) -> Self {
        use any::Error;
        match error {
            Error::InFile { path, error } => Self::from(*error).in_file(&path),
            Error::Text(error) => error.into(),
            Error::NoProbabilities(_) | Error::NotAnAcceptor(_) | Error::Incomparable(..) => {
                Self::Type(error.to_string())
            }
            Error::NoThreshold => Self::Value(format!("{error}; give threshold=")),
            Error::OutputConflict(_) => Self::Value(format!(
                "{error}; if some outputs may be wrong, mealy takes noise="
            )),
            _ => Self::value(error),
        }
    }
}

impl From<TaskError> for Failure {
    fn from(error: TaskError) -> Self {
        match error {
            TaskError::InFile { path, cause } => match (*cause, path.metadata()) {
                (TaskError::NotATask, Err(missing)) => Self::Os(missing, Some(path)),
                (cause, _) => Self::from(cause).in_file(&path),
            },
            TaskError::Text(error) => error.into(),
            _ => Self::value(error),
        }
    }
}

impl From<TableError> for Failure {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Read(path, cause) => Self::from(cause).in_file(&path),
            _ => Self::value(error),
        }
    }
}
