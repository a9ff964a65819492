//! A Python object as a system to explore.
//!
//! The learner calls the object all the time, so it stays on the caller's thread, which the object may
//! be tied to, and keeps the interpreter. Other threads run whenever the object does.

use std::fmt;
use std::path::PathBuf;

use gi_algos::active::{ExploreError, Explorer, LogError, MachineKind, System};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::failure::Failure;
use crate::model::Model;
use crate::options;
use crate::reader::{Content, Rows};
use crate::worker::Limits;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Given {
    machine: String,
    seed: u64,
    confidence: Option<f64>,
    extra_states: Option<usize>,
    max_states: Option<usize>,
}

impl Given {
    fn kind(&self) -> Result<MachineKind, Failure> {
        match self.machine.as_str() {
            "mealy" => Ok(MachineKind::Mealy),
            "moore" => Ok(MachineKind::Moore),
            "dfa" => Ok(MachineKind::Dfa),
            other => Err(Failure::Value(format!(
                "machine is 'mealy', 'moore' or 'dfa', not {other:?}"
            ))),
        }
    }

    fn explorer(&self) -> Explorer {
        let mut explorer = Explorer::new().seed(self.seed);
        if let Some(confidence) = self.confidence {
            explorer = explorer.confidence(confidence);
        }
        if let Some(count) = self.extra_states {
            explorer = explorer.extra_states(count);
        }
        if let Some(count) = self.max_states {
            explorer = explorer.max_states(count);
        }
        explorer
    }
}

struct Input {
    name: String,
    position: usize,
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A `gilearn._explore.Adapter`, which takes the positions of inputs and gives the names of outputs.
struct Adapter<'py> {
    object: Bound<'py, PyAny>,
    /// Kept here, since the learner drops an error that comes as its time runs out.
    raised: Option<PyErr>,
}

impl<'py> Adapter<'py> {
    fn ask<T>(&mut self, call: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>) -> PyResult<T> {
        let py = self.object.py();
        call(&self.object).inspect_err(|error| self.raised = Some(error.clone_ref(py)))
    }
}

impl System for Adapter<'_> {
    type Input = Input;
    type Output = String;
    type Error = PyErr;

    fn reset(&mut self) -> PyResult<()> {
        self.ask(|object| object.call_method0("reset").map(drop))
    }

    fn step(&mut self, input: &Input) -> PyResult<String> {
        self.ask(|object| {
            let step = pyo3::intern!(object.py(), "step");
            object.call_method1(step, (input.position,))?.extract()
        })
    }

    fn initial_output(&mut self) -> PyResult<Option<String>> {
        self.ask(|object| object.call_method0("initial_output")?.extract())
    }
}

fn exception(py: Python<'_>, error: ExploreError<PyErr>) -> PyErr {
    let failure = match error {
        ExploreError::System { run, source } => {
            // Python 3.10 has no notes.
            let note = format!("gilearn.explore had sent: {run}");
            _ = source.value(py).call_method1("add_note", (note,));
            return source;
        }
        ExploreError::Log(LogError::Io { path, source }) => Failure::Os(source, Some(path)),
        ExploreError::TooManyStates(_) => {
            Failure::Value(format!("{error}; otherwise raise max_states"))
        }
        ExploreError::NoInitialOutput => {
            Failure::Value(format!("{error}; let reset() return the first output"))
        }
        _ => Failure::value(error),
    };
    failure.into()
}

/// The model of `system`, and its report.
#[pyfunction]
pub fn explore(
    system: Bound<'_, PyAny>,
    inputs: Vec<String>,
    options: &str,
    log: Option<PathBuf>,
    traces: Option<&mut Rows>,
    limits: Limits,
) -> PyResult<(Model, String)> {
    let given: Given = options::from_json(options)?;
    let mut explorer = given.explorer().budget(limits.budget());
    if let Some(path) = log {
        explorer = explorer.log(path);
    }
    if let Some(rows) = traces {
        explorer = explorer.traces(match rows.take()? {
            Content::File(file) => file.into_traces().map_err(Failure::value)?,
            Content::Traces(traces) => *traces,
        });
    }
    let inputs = inputs.into_iter().enumerate();
    let inputs = Vec::from_iter(inputs.map(|(position, name)| Input { name, position }));
    let py = system.py();
    let mut adapter = Adapter {
        object: system,
        raised: None,
    };
    let learned = explorer.model(given.kind()?, &inputs, &mut adapter);
    let learned = learned.map_err(|error| exception(py, error))?;
    if let Some(error) = adapter.raised {
        return Err(error);
    }
    let mut report = json!(learned.report);
    report["states"] = learned.model.state_count().into();
    report["stop"] = learned.stop.name().into();
    Ok((Model::new(learned.model), report.to_string()))
}
