//! Examples over a background in Prolog, and learning from them.

use std::path::PathBuf;
use std::sync::Arc;

use gi_ilp::{
    Algorithm, AnyLearner, BiasOverrides, Clause, Literal, TaskBuilder, TaskError, TaskPart, Tasks,
    Term,
};
use pyo3::prelude::*;
use serde_json::json;

use crate::failure::Failure;
use crate::options;
use crate::theory::Theory;
use crate::worker::{Job, Limits};

/// The examples of one or more predicates, over one background.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Clone, Debug)]
pub struct Task {
    pub tasks: Arc<Tasks>,
    pub part: TaskPart,
}

impl Task {
    fn new(tasks: Tasks, part: TaskPart, job: &Job) -> Self {
        tasks.warnings().iter().for_each(|text| job.warn(text));
        Self {
            tasks: Arc::new(tasks),
            part,
        }
    }

    /// The task of `background`, and of the examples that `add` gives.
    fn build(
        py: Python<'_>,
        background: String,
        add: impl FnOnce(&mut TaskBuilder) -> Result<(), Failure> + Send + 'static,
    ) -> PyResult<Self> {
        Limits::default().run(py, move |job| {
            let mut builder = gi_ilp::Task::builder();
            builder.budget(job.budget.clone());
            let parsed = builder.parse_background(&background);
            parsed.map_err(within("background"))?;
            add(&mut builder)?;
            Ok(Self::new(builder.build_all()?, TaskPart::Training, job))
        })
    }
}

fn within(argument: &str) -> impl Fn(TaskError) -> Failure {
    move |error| Failure::from(error).at(argument)
}

#[pymethods]
impl Task {
    /// The training part, or with `to_score` the held-out part if there is one.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, to_score: bool) -> PyResult<Self> {
        Limits::default().run(py, move |job| {
            let (tasks, part) = if to_score {
                Tasks::read_for_scoring(&path, &job.budget)?
            } else {
                (Tasks::read(&path, &job.budget)?, TaskPart::Training)
            };
            Ok(Self::new(tasks, part, job))
        })
    }

    #[staticmethod]
    fn parse(
        py: Python<'_>,
        background: String,
        positives: String,
        negatives: String,
    ) -> PyResult<Self> {
        Self::build(py, background, move |builder| {
            let parsed = builder.parse_examples(&positives, true);
            parsed.map_err(within("positives"))?;
            let parsed = builder.parse_examples(&negatives, false);
            parsed.map(drop).map_err(within("negatives"))
        })
    }

    /// A background to ask `theory` about. A task knows its target from an example, so each head of
    /// the theory gives one, whose arguments do not matter.
    #[staticmethod]
    fn for_theory(py: Python<'_>, background: String, theory: &Theory) -> PyResult<Self> {
        let theory = Arc::clone(&theory.0);
        Self::build(py, background, move |builder| {
            for head in theory.clauses().iter().map(Clause::head) {
                let arguments = head.args.iter().map(|_| Term::atom("$example"));
                let atom = Literal::new(head.predicate.clone(), arguments);
                builder.example(&Clause::new(atom, []).map_err(Failure::value)?, true);
            }
            Ok(())
        })
    }

    fn sources(&self) -> Vec<PathBuf> {
        self.tasks.sources().to_vec()
    }

    /// The theory, its text with each clause's counts, and the report.
    fn learn(
        &self,
        py: Python<'_>,
        algorithm: Option<&str>,
        bias: &str,
        seed: u64,
        limits: Limits,
    ) -> PyResult<(Theory, String, String)> {
        let algorithm: Algorithm = options::choice(algorithm)?.unwrap_or_default();
        let bias: BiasOverrides = options::from_json(bias)?;
        let tasks = Arc::clone(&self.tasks);
        limits.run(py, move |job| {
            let tasks = Tasks::clone(&tasks).map(|task| bias.apply(task));
            let learner = AnyLearner::from(algorithm).seed(seed);
            let report = learner.run_all(&tasks, &job.budget);
            let report = report.map_err(Failure::value)?;
            let known = tasks.warnings();
            let later = report.warnings.iter().filter(|own| !known.contains(own));
            later
                .chain(&report.doubts())
                .for_each(|text| job.warn(text));
            let program = report.program().to_string();
            let fields = json!(report).to_string();
            Ok((Theory(Arc::new(report.theory)), program, fields))
        })
    }
}
