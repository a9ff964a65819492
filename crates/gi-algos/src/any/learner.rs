//! Any learner, as a value.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use gi_core::format::{Labels, SampleFile, SampleReader};
use gi_core::{Budget, Learner, Model, Sample, Traces};
use serde::{Deserialize, Serialize};

use super::algorithm::{Algorithm, Input, UnknownAlgorithm};
use super::data::{Data, DataRef};
use super::error::{Error, in_file};
use super::models::ModelFormat;
use super::notice::Notice;
use super::options::{OptionName, Options};
use super::report::{Outcome, Report};
use super::run::Job;
use super::samples::{SampleOptions, class_count};
use super::steps::evident_traces;
use crate::Budgeted;

/// Any learner with its options. It parses from a learner's name, and all of it but the budget and
/// the listener is serialised. It learns from [`Data`], a [`Sample`] or [`Traces`].
///
/// ```
/// use gi_algos::any::AnyLearner;
/// use gi_algos::{Budget, Learner, Sample};
///
/// let sample = Sample::from_strs(["", "aa", "aaaa"], ["a", "aaa"])?;
/// let learners: [AnyLearner; 3] = [
///     AnyLearner::new(),
///     "rpni".parse()?,
///     serde_json::from_str(r#"{"algorithm": "k-reversible", "options": {"k": 0}}"#)?,
/// ];
/// for learner in learners {
///     assert_eq!(learner.budget(Budget::steps(1_000_000)).learn(&sample)?.report.states, 2);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnyLearner {
    algorithm: Option<Algorithm>,
    pub(super) options: Options,
    pub(super) seed: u64,
    #[serde(skip)]
    pub(super) budget: Budget,
    #[serde(skip)]
    listener: Option<Listener>,
}

#[derive(Clone)]
struct Listener(Arc<dyn Fn(&Notice) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

impl AnyLearner {
    /// The best learner for whatever data it is given.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the learner; `None` leaves the choice to the data.
    #[must_use]
    pub fn algorithm(mut self, algorithm: impl Into<Option<Algorithm>>) -> Self {
        self.algorithm = algorithm.into();
        self
    }

    /// Sets the options.
    #[must_use]
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Says in which format the model will be written; call it after the learner and the options are
    /// set. For a regular expression the learner is then `regex`, unless another is named or an
    /// option of another is set.
    #[must_use]
    pub fn for_format(self, format: ModelFormat) -> Self {
        match format {
            #[cfg(feature = "regex")]
            ModelFormat::Regex
                if self.algorithm.is_none()
                    && (self.options.given()).all(|option| Algorithm::Regex.takes(option)) =>
            {
                self.algorithm(Algorithm::Regex)
            }
            _ => self,
        }
    }

    /// Asks for probabilities if a share of false alarms is set and no learner is named; call it
    /// after the learner and the options are set.
    #[must_use]
    pub fn imply_probabilities(mut self) -> Self {
        self.options.stochastic |= self.algorithm.is_none() && self.options.false_alarms.is_some();
        self
    }

    /// Sets the seed of every random choice, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. When it runs out, the result is the best model so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Calls `listener` with each notice as it arises, which may be long before the report that
    /// lists it, or before an error.
    #[must_use]
    pub fn on_notice(mut self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        self.listener = Some(Listener(Arc::new(listener)));
        self
    }

    /// Opens a sample to learn from. For other [`SampleOptions`] than the default, or to see the
    /// reader's warnings, use [`reader`](Self::reader) and [`prepare`](Self::prepare).
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Data, Error> {
        let path = path.as_ref();
        let file = SampleOptions::default().open(self.reader(), path)?;
        in_file(path, || self.prepare(file))
    }

    /// A reader that takes labels and steps as this learner needs them.
    pub fn reader(&self) -> SampleReader {
        let reader = SampleReader::new();
        match self.algorithm.map(Algorithm::input) {
            None if self.options.stochastic => reader.labels(Labels::BooleanOrOneClass),
            Some(Input::Traces) => reader.steps(true).labels(Labels::Ignored),
            Some(Input::TracesOrClasses) => reader.steps(true).labels(Labels::Classes),
            None | Some(Input::LabelsOrClasses) => reader.labels(Labels::BooleanOrClasses),
            Some(Input::Logs) => reader.labels(Labels::BooleanOrOneClass),
            #[cfg(feature = "regex")]
            Some(Input::Text) => reader.whole_lines(true),
            Some(Input::Labels | Input::Positives) => reader,
        }
    }

    /// The rows of `file`, in the shape that this learner takes.
    pub fn prepare(&self, file: SampleFile) -> Result<Data, Error> {
        if file.sample.rows().all(|row| row.label.is_none()) {
            return Err(Error::NothingToLearn);
        }
        let has_classes = class_count(&file) > 1;
        let Some(algorithm) = self.algorithm else {
            if has_classes {
                return Ok(Data::Classes(file.into_classes()));
            }
            let only_noise = self.options.given().eq([OptionName::Noise]);
            if only_noise && file.has_steps() && !file.has_labels {
                self.tell(&Notice::ReadAsSteps);
                return Ok(Data::Traces(file.into_traces()?));
            }
            // A Mealy machine takes no other option, so one that is given asks for another learner.
            if file.has_steps() && self.options.given().next().is_none() {
                if let Some(traces) = evident_traces(&file) {
                    self.tell(&Notice::ReadAsSteps);
                    return Ok(Data::Traces(traces));
                }
                self.tell(&Notice::LooksLikeSteps);
            }
            return Ok(Data::Labelled(file.sample));
        };
        match algorithm.input() {
            Input::LabelsOrClasses if has_classes => Ok(Data::Classes(file.into_classes())),
            Input::TracesOrClasses if file.has_labels && (has_classes || !file.has_steps()) => {
                Ok(Data::Classes(file.into_classes()))
            }
            Input::Traces | Input::TracesOrClasses => traces_of(file, algorithm).or_else(|error| {
                // A misplaced option suggests that another learner was meant, so it goes first.
                self.check_options(algorithm, &|notice| self.tell(&notice))?;
                Err(error)
            }),
            #[cfg(feature = "regex")]
            Input::Text => Ok(Data::Labelled(file.sample.spelled()?)),
            _ => Ok(Data::Labelled(file.sample)),
        }
    }

    /// The learner that was named, or else the best one for `data`.
    pub fn algorithm_for(&self, data: &Data) -> Algorithm {
        self.choose(data.borrowed())
    }

    /// Refuses the options that would be ignored on `data`, as learning does first.
    pub fn check(&self, data: &Data) -> Result<(), Error> {
        self.check_options(self.algorithm_for(data), &|notice| self.tell(&notice))
    }

    fn choose(&self, data: DataRef<'_>) -> Algorithm {
        self.algorithm.unwrap_or_else(|| match data {
            // A k asks for n-grams.
            DataRef::Labelled(_) if self.options.stochastic && self.options.k.is_none() => {
                Algorithm::BestFit
            }
            DataRef::Labelled(sample)
                if self.options.stochastic || sample.negatives().next().is_none() =>
            {
                Algorithm::KTestable
            }
            DataRef::Labelled(_) | DataRef::Classes(_) => Algorithm::Search,
            DataRef::Traces(_) => Algorithm::Mealy,
        })
    }

    pub(super) fn learns_probabilities(&self, algorithm: Algorithm) -> bool {
        self.options.stochastic || algorithm.takes(OptionName::FalseAlarms)
    }

    pub(super) fn check_options(
        &self,
        algorithm: Algorithm,
        listener: &dyn Fn(Notice),
    ) -> Result<(), Error> {
        let is_heeded = |option| match option {
            OptionName::FalseAlarms => self.learns_probabilities(algorithm),
            _ => algorithm.takes(option),
        };
        for option in self.options.given().filter(|&option| !is_heeded(option)) {
            if option != OptionName::K {
                return Err(Error::MisplacedOption { option, algorithm });
            }
            listener(Notice::IgnoredK(algorithm));
        }
        Ok(())
    }

    pub(super) fn tell(&self, notice: &Notice) {
        if let Some(Listener(listener)) = &self.listener {
            listener(notice);
        }
    }

    pub(super) fn job<'a>(&'a self, budget: &'a Budget, listener: &'a dyn Fn(Notice)) -> Job<'a> {
        Job {
            options: &self.options,
            seed: self.seed,
            budget,
            listener,
        }
    }

    /// Strings in classes give a Moore machine, which has no language to close under prefixes.
    pub(super) fn check_data(&self, data: DataRef<'_>) -> Result<(), Error> {
        if self.options.prefix_closed && matches!(data, DataRef::Classes(_)) {
            return Err(Error::MisplacedOption {
                option: OptionName::PrefixClosed,
                algorithm: Algorithm::Moore,
            });
        }
        Ok(())
    }

    fn learn_from(&self, data: DataRef<'_>) -> Result<Outcome, Error> {
        let notices = RefCell::new(Vec::new());
        let listener = |notice| {
            self.tell(&notice);
            notices.borrow_mut().push(notice);
        };
        let algorithm = self.choose(data);
        self.check_options(algorithm, &listener)?;
        self.check_data(data)?;
        let learned = self.job(&self.budget, &listener).run(algorithm, data)?;
        Ok(Report::attach(algorithm, learned, notices.into_inner()))
    }
}

fn traces_of(file: SampleFile, algorithm: Algorithm) -> Result<Data, Error> {
    let has_slash = file
        .sample
        .alphabet()
        .names()
        .any(|name| name.contains('/'));
    if !has_slash && !file.has_steps() {
        return Err(Error::NoOutputsToLearn(algorithm));
    }
    Ok(Data::Traces(file.into_traces()?))
}

macro_rules! learns_from {
    ($($data:ty => $borrow:expr,)*) => {$(
        impl Learner<$data> for AnyLearner {
            type Model = Model;
            type Report = Report;
            type Error = Error;

            fn learn(&self, data: &$data) -> Result<Outcome, Error> {
                self.learn_from($borrow(data))
            }
        }
    )*};
}

learns_from! {
    Data => Data::borrowed,
    Sample => DataRef::Labelled,
    Sample<String> => DataRef::Classes,
    Traces => DataRef::Traces,
}

impl Budgeted for AnyLearner {
    fn with_budget(self, budget: Budget) -> Self {
        self.budget(budget)
    }
}

impl From<Algorithm> for AnyLearner {
    fn from(algorithm: Algorithm) -> Self {
        Self::new().algorithm(algorithm)
    }
}

impl FromStr for AnyLearner {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        name.parse::<Algorithm>().map(Self::from)
    }
}
