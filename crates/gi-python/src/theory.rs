//! Applying Prolog clauses to examples.

use std::sync::Arc;

use gi_ilp::{Prediction, Predictions, Predictor, ScoreReport, TaskError, TaskPart};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::facts;
use crate::failure::Failure;
use crate::task::Task;
use crate::worker::{Job, Limits};

/// Prolog clauses.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Debug)]
pub struct Theory(pub Arc<gi_ilp::Theory>);

fn told(predicted: Result<Predictions, TaskError>, job: &Job) -> Result<Predictions, Failure> {
    let predicted = predicted?;
    predicted.warnings.iter().for_each(|text| job.warn(text));
    Ok(predicted)
}

fn to_json(prediction: &Prediction) -> Value {
    let mut fields = json!(prediction);
    fields["class"] = prediction.class.iter().map(facts::to_json).collect();
    fields
}

fn have_one_predicate(predictions: &[Prediction]) -> bool {
    predictions.windows(2).all(|pair| {
        let [first, second] = [&pair[0].example, &pair[1].example];
        first.predicate == second.predicate && first.args.len() == second.args.len()
    })
}

#[pymethods]
impl Theory {
    #[new]
    fn new(text: &str) -> Result<Self, Failure> {
        Ok(Self(Arc::new(text.parse().map_err(Failure::value)?)))
    }

    fn clauses(&self) -> Vec<String> {
        self.0.clauses().iter().map(ToString::to_string).collect()
    }

    /// What it says of each of `examples`, in their order, as JSON.
    fn predict(
        &self,
        py: Python<'_>,
        task: &Task,
        examples: String,
        explain: bool,
    ) -> PyResult<String> {
        let theory = Arc::clone(&self.0);
        let tasks = Arc::clone(&task.tasks);
        Limits::default().run(py, move |job| {
            let predictor = Predictor::for_all(&theory, &tasks)
                .explain(explain)
                .budget(job.budget.clone());
            let predicted = told(predictor.predict_new(&examples), job)?.examples;
            // The library answers one predicate after another, which would change the order.
            if !have_one_predicate(&predicted) {
                return Err(Failure::value("ask about one predicate at a time"));
            }
            Ok(Value::from_iter(predicted.iter().map(to_json)).to_string())
        })
    }

    /// The scores on texts of examples, each with its label, or else on the task's own.
    fn score(
        &self,
        py: Python<'_>,
        task: &Task,
        examples: Option<Vec<(String, bool)>>,
    ) -> PyResult<String> {
        let theory = Arc::clone(&self.0);
        let Task { tasks, part } = task.clone();
        Limits::default().run(py, move |job| {
            let predictor = Predictor::for_all(&theory, &tasks)
                .classes(false)
                .budget(job.budget.clone());
            let Some(examples) = examples else {
                let confusion = told(predictor.predict(), job)?.confusion();
                return Ok(json!(ScoreReport { part, confusion }).to_string());
            };
            let mut verdicts = Vec::new();
            for (text, label) in examples {
                let predicted = told(predictor.predict_new(&text), job)?.examples;
                verdicts.extend(predicted.iter().map(|one| (label, one.holds)));
            }
            let report = ScoreReport {
                part: TaskPart::HeldOut,
                confusion: verdicts.into_iter().collect(),
            };
            Ok(json!(report).to_string())
        })
    }
}
