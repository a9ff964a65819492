//! Rules that predict a column of some tables.

use std::path::PathBuf;
use std::sync::Arc;

use gi_ilp::Learner;
use gi_ilp::tables::{self, Corrections, KeyUse, Problem, RuleLearner};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::failure::Failure;
use crate::options;
use crate::worker::Limits;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Given {
    seed: u64,
    keys: Vec<String>,
    not_keys: Vec<String>,
    ignore: Vec<String>,
    r#use: Vec<String>,
    max_rules: Option<usize>,
    max_conditions: Option<usize>,
}

/// Tables in memory.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Debug)]
pub struct Tables(Arc<tables::Tables>);

#[pymethods]
impl Tables {
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, target: String) -> PyResult<Self> {
        Limits::default().run(py, move |job| {
            let tables = tables::Tables::read(path, &target, &job.budget)?;
            Ok(Self(Arc::new(tables)))
        })
    }

    /// Tables from their names and their texts in CSV.
    #[staticmethod]
    fn parse(py: Python<'_>, texts: Vec<(String, String)>) -> PyResult<Self> {
        Limits::default().run(py, move |_| {
            let texts = texts.iter().map(|(name, text)| (&**name, &**text));
            Ok(Self(Arc::new(tables::Tables::from_csv(texts)?)))
        })
    }

    #[staticmethod]
    fn files(path: PathBuf) -> Vec<PathBuf> {
        tables::Tables::files(path)
    }

    /// The rules, and the report.
    fn learn(
        &self,
        py: Python<'_>,
        target: String,
        options: &str,
        limits: Limits,
    ) -> PyResult<(RuleList, String)> {
        let given: Given = options::from_json(options)?;
        let mut learner = RuleLearner::new().seed(given.seed);
        if let Some(count) = given.max_rules {
            learner = learner.max_rules(count);
        }
        if let Some(count) = given.max_conditions {
            learner = learner.max_conditions(count);
        }
        let corrections = Corrections {
            keys: given.keys,
            not_keys: given.not_keys,
            ignored: given.ignore,
            used: given.r#use,
        };
        let tables = Arc::clone(&self.0);
        limits.run(py, move |job| {
            let problem = Problem::with_corrections(&tables, &target, &corrections)?;
            for warning in problem.foreign_keys().iter().filter_map(KeyUse::warning) {
                job.warn(warning);
            }
            let learned = learner.budget(job.budget.clone()).learn(&problem)?;
            if learned.stop.is_finished() && learned.model.rule_count() == 0 {
                job.warn("nothing was learned: no rule does better than chance would explain");
            }
            let mut report = json!(problem);
            report["rules"] = learned.model.rule_count().into();
            report["training"] = json!(learned.report);
            report["stop"] = learned.stop.name().into();
            Ok((RuleList(Arc::new(learned.model)), report.to_string()))
        })
    }
}

/// Rules in order, with a default.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Debug)]
pub struct RuleList(Arc<tables::RuleList>);

#[pymethods]
impl RuleList {
    #[new]
    fn new(text: &str) -> Result<Self, Failure> {
        Ok(Self(Arc::new(text.parse().map_err(Failure::value)?)))
    }

    fn target(&self) -> String {
        self.0.target()
    }

    fn rule_count(&self) -> usize {
        self.0.rule_count()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn sql(&self) -> String {
        self.0.to_sql()
    }

    /// The class of each row, and the position of the rule that gives it.
    fn predict(&self, py: Python<'_>, tables: &Tables) -> PyResult<(Vec<String>, Vec<usize>)> {
        let rules = Arc::clone(&self.0);
        let tables = Arc::clone(&tables.0);
        Limits::default().run(py, move |job| {
            let predicted = rules.predict(&tables, &job.budget)?;
            let classes = predicted.classes().map(str::to_owned).collect();
            Ok((classes, predicted.rules().to_vec()))
        })
    }

    fn score(&self, py: Python<'_>, tables: &Tables) -> PyResult<String> {
        let rules = Arc::clone(&self.0);
        let tables = Arc::clone(&tables.0);
        Limits::default().run(py, move |job| {
            Ok(json!(rules.score(&tables, &job.budget)?).to_string())
        })
    }
}
