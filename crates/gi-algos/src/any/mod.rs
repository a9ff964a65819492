//! Any learner, any data and any model, chosen at run time. The `gi` command is a shell over this
//! module.
//!
//! ```
//! use gi_algos::any::{self, AnyLearner, ModelFormat, ModelWriter};
//! use gi_algos::Learner;
//!
//! let learner: AnyLearner = "edsm".parse()?;
//! // `learner.open(path)` does this for a file.
//! let data = learner.prepare(learner.reader().read("+ open close\n- open\n- close\n")?)?;
//! let learned = learner.learn(&data)?;
//! assert_eq!(serde_json::to_value(&learned.report)?["algorithm"], "edsm");
//! assert_eq!(any::score(&learned.model, &data)?.rates()[0], ("accuracy", Some(1.0)));
//!
//! let dot = ModelWriter::default().write(&learned.model, ModelFormat::Dot, |_| {})?;
//! assert!(dot.starts_with("digraph"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Call | With options |
//! |---|---|---|
//! | Open a sample | [`AnyLearner::open`], [`open_for`] | [`SampleOptions`] |
//! | Learn, and get a [`Report`] | [`AnyLearner`], [`resume`] | [`Algorithm`], [`Options`] |
//! | Judge a learner | [`AnyLearner::cross_validate`] | |
//! | Judge a model | [`score`] | [`score_at`], [`score_by`] |
//! | Run a model | [`predict`] | [`Probabilities`] |
//! | Raise alarms | [`Probabilities::monitor`], on [`load_file`] and [`open_like`] | [`anomaly`](crate::anomaly) |
//! | Load or save one | [`load`], [`save`] | [`ModelReader`], [`ModelWriter`] |
//! | Compare two, or shrink one | [`compare`], [`minimize`] | [`Comparison`] |
//!
//! Nothing here prints. What a user should be told is a [`Notice`].

mod algorithm;
mod compare;
mod data;
mod distribution;
mod error;
mod learner;
mod models;
mod notice;
mod options;
mod predict;
mod report;
mod resume;
mod run;
mod samples;
mod scores;
mod steps;
mod validate;

pub use crate::anomaly::DEFAULT_FALSE_ALARMS;
pub use algorithm::{Algorithm, UnknownAlgorithm};
pub use compare::{Comparison, Difference, compare, complete, minimize};
pub use data::Data;
pub use error::{Error, describe};
pub use learner::AnyLearner;
pub use models::{ModelFormat, ModelReader, ModelWriter, load, load_file, save};
#[doc(hidden)]
pub use notice::count;
pub use notice::{NamedRow, Notice};
pub use options::{MorphismKind, OptionName, Options};
pub use predict::{
    Explained, NextEvent, Prediction, Predictions, Probabilities, predict, trace_ids,
};
pub use report::{Details, Enumeration, LostRow, Outcome, Report, Summary, Threshold};
pub use resume::resume;
pub use samples::{
    SampleOptions, Source, class_count, is_named_csv, open_for, open_like, reader_like,
    reader_to_predict, reader_to_score,
};
pub use scores::{Alarms, SavedThreshold, Scores, score, score_at, score_by};
pub use validate::Validation;
