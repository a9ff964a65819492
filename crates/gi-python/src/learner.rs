//! The learners of automata.

use gi_algos::Learner as _;
use gi_algos::any::{Algorithm, AnyLearner, Data, class_count};
use gi_core::format::{LogSettings, ModelFile};
use pyo3::prelude::*;
use serde_json::json;

use crate::failure::Failure;
use crate::model::Model;
use crate::options;
use crate::reader::{Content, Reader, Rows};
use crate::worker::{Job, Limits};

/// The name and the summary of each learner.
#[pyfunction]
pub fn algorithms() -> Vec<(&'static str, &'static str)> {
    let describe = |algorithm: &Algorithm| (algorithm.name(), algorithm.summary());
    Algorithm::ALL.iter().map(describe).collect()
}

/// A learner with its options.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Debug)]
pub struct Learner(AnyLearner);

/// `learner`, with the budget of `job` and its ear for notices.
fn within(learner: AnyLearner, job: &Job) -> AnyLearner {
    let listener = job.clone();
    let learner = learner.budget(job.budget.clone());
    learner.on_notice(move |notice| listener.tell(notice))
}

fn prepare(learner: &AnyLearner, rows: Content) -> Result<(Data, Option<LogSettings>), Failure> {
    Ok(match rows {
        Content::File(file) => {
            let log = file.settings.clone();
            // A learner that takes no classes must refuse them, and not see every word as positive.
            if class_count(&file) > 1 {
                (Data::Classes(file.into_classes()), log)
            } else {
                (learner.prepare(*file)?, log)
            }
        }
        Content::Traces(traces) => (Data::Traces(*traces), None),
    })
}

#[pymethods]
impl Learner {
    #[new]
    fn new(algorithm: Option<&str>, options: &str, seed: u64) -> Result<Self, Failure> {
        let algorithm = options::choice::<Algorithm>(algorithm)?;
        let learner = AnyLearner::new()
            .algorithm(algorithm)
            .options(options::from_json(options)?)
            .imply_probabilities();
        Ok(Self(learner.seed(seed)))
    }

    fn reader(&self, options: &str) -> Result<Reader, Failure> {
        Reader::new(self.0.reader(), options)
    }

    /// The model, and its report.
    fn learn(&self, py: Python<'_>, rows: &mut Rows, limits: Limits) -> PyResult<(Model, String)> {
        let learner = self.0.clone();
        let rows = rows.take()?;
        limits.run(py, move |job| {
            let learner = within(learner, job);
            let (data, log) = prepare(&learner, rows)?;
            let learned = learner.learn(&data)?;
            let model = ModelFile::new(learned.model, log);
            Ok((model.into(), json!(learned.report).to_string()))
        })
    }

    fn cross_validate(
        &self,
        py: Python<'_>,
        rows: &mut Rows,
        folds: usize,
        limits: Limits,
    ) -> PyResult<String> {
        let learner = self.0.clone();
        let rows = rows.take()?;
        limits.run(py, move |job| {
            let learner = within(learner, job);
            let (data, _) = prepare(&learner, rows)?;
            let validation = learner.cross_validate(&data, folds)?;
            let mut stops = validation.fold_stops.iter().chain([&validation.stop]);
            let mut report = json!(validation);
            if let Some(stop) = stops.find(|stop| !stop.is_finished()) {
                job.warn(format_args!("some folds stopped early because {stop}"));
                report["stop"] = stop.name().into();
            }
            Ok(report.to_string())
        })
    }
}
