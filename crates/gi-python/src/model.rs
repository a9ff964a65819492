//! A model of any kind.

use std::path::PathBuf;
use std::sync::Arc;

use gi_algos::any::{
    self, Comparison, Data, ModelFormat, ModelReader, ModelWriter, Prediction, Probabilities,
};
use gi_core::format::{Labels, ModelFile};
use gi_core::{AnomalyScore, SURPRISING, StateId};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::failure::Failure;
use crate::options;
use crate::reader::{Content, Reader, Rows, Words};
use crate::worker::{Job, Limits};

/// A model, with the settings of its log.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Debug)]
pub struct Model(Arc<ModelFile>);

impl From<ModelFile> for Model {
    fn from(file: ModelFile) -> Self {
        Self(Arc::new(file))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Reading {
    format: Option<String>,
    alphabet: Option<String>,
    epsilon: Option<String>,
    ignore_weights: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Writing {
    max_states: Option<usize>,
    hide_rare: Option<f64>,
    max_length: Option<usize>,
    dialect: Option<String>,
}

impl Model {
    pub fn new(model: impl Into<gi_core::Model>) -> Self {
        ModelFile::new(model, None).into()
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&ModelFile, &Job) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let saved = Arc::clone(&self.0);
        Limits::ONE_THREAD.run(py, move |job| work(&saved, job))
    }

    /// Runs `work` on the model, the data of `rows` and their ids.
    fn run_on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        rows: &mut Rows,
        work: impl FnOnce(&gi_core::Model, &Data, &[String]) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let rows = rows.take()?;
        self.run(py, move |saved, job| {
            let (data, ids) = data_for(&saved.model, rows, job)?;
            work(&saved.model, &data, &ids)
        })
    }
}

fn data_for(
    model: &gi_core::Model,
    rows: Content,
    job: &Job,
) -> Result<(Data, Vec<String>), Failure> {
    let (data, ids) = match rows {
        Content::File(mut file) => {
            let ids = file.ids.take().unwrap_or_default();
            (Data::for_model(model, *file)?, ids)
        }
        Content::Traces(traces) => (Data::Traces(*traces), Vec::new()),
    };
    if let Some(notice) = data.unknown_symbols(model) {
        job.tell(&notice);
    }
    Ok((data, ids))
}

fn anomaly_score(name: &str) -> Result<AnomalyScore, Failure> {
    name.parse().map_err(Failure::value)
}

fn numbers(predictions: any::Predictions<'_>) -> Vec<f64> {
    let number = |prediction| match prediction {
        Prediction::Number(number) => Some(number),
        _ => None,
    };
    predictions.filter_map(number).collect()
}

fn to_json(predictions: any::Predictions<'_>) -> Result<String, Failure> {
    serde_json::to_string(&Vec::from_iter(predictions)).map_err(Failure::value)
}

#[pymethods]
impl Model {
    /// Reads `text`, which may come from the file at `path`.
    #[staticmethod]
    fn parse(py: Python<'_>, text: String, path: Option<PathBuf>, options: &str) -> PyResult<Self> {
        let given: Reading = options::from_json(options)?;
        let reader = ModelReader {
            format: options::choice(given.format.as_deref())?,
            alphabet: given.alphabet,
            epsilon: given.epsilon,
            ignore_weights: given.ignore_weights,
        };
        Limits::ONE_THREAD.run(py, move |_| {
            match (reader.read_file(&text, path.as_deref()), &path) {
                (Err(error), Some(path)) => Err(Failure::from(error).in_file(path)),
                (file, _) => Ok(file?.into()),
            }
        })
    }

    /// The format that the extension of `path` names.
    #[staticmethod]
    fn format_of(path: PathBuf) -> Result<&'static str, Failure> {
        let format = ModelFormat::of_path(&path).map_err(|error| {
            let known = Vec::from_iter(ModelFormat::ALL.iter().map(|format| format.name()));
            Failure::Value(format!("{error}; the extensions are {}", known.join(", ")))
        })?;
        Ok(format.name())
    }

    fn write(
        &self,
        py: Python<'_>,
        format: &str,
        options: &str,
        counts: Option<&mut Rows>,
    ) -> PyResult<String> {
        let format: ModelFormat = format.parse().map_err(Failure::value)?;
        let given: Writing = options::from_json(options)?;
        let counts = counts.map(Rows::take).transpose()?;
        self.run(py, move |saved, job| {
            let counts = counts.map(|rows| data_for(&saved.model, rows, job));
            let counts = counts.transpose()?;
            let counts = counts.as_ref().map(|(data, _)| data.strings());
            let writer = ModelWriter {
                draw_states: given.max_states,
                hide_rare: given.hide_rare,
                log: saved.log.as_ref(),
                counts: counts.as_deref(),
                max_length: given.max_length,
                dialect: options::choice(given.dialect.as_deref())?,
            };
            Ok(writer.write(&saved.model, format, |notice| job.tell(&notice))?)
        })
    }

    fn kind(&self) -> &'static str {
        self.0.model.kind()
    }

    fn state_count(&self) -> usize {
        self.0.model.state_count()
    }

    fn alphabet(&self) -> Vec<&str> {
        self.0.model.alphabet().names().collect()
    }

    fn initial_states(&self) -> Vec<u32> {
        let states = self.0.model.as_nfa().initial_states().iter();
        states.copied().map(StateId::number).collect()
    }

    fn accepting_states(&self) -> Vec<u32> {
        let states = self.0.model.as_nfa().accepting_states();
        states.map(StateId::number).collect()
    }

    fn transitions(&self) -> Vec<(u32, &str, u32)> {
        let nfa = self.0.model.as_nfa();
        let names = nfa.alphabet();
        nfa.transitions()
            .map(|step| (step.from.number(), &names[step.symbol], step.to.number()))
            .collect()
    }

    /// The output of each transition of a Mealy machine, or of each state of a Moore machine.
    fn outputs(&self) -> Vec<Option<&str>> {
        match &self.0.model {
            gi_core::Model::Mealy(machine) => {
                let name = |(_, output)| machine.output_alphabet().name(output);
                machine.transitions().map(name).collect()
            }
            gi_core::Model::Moore(machine) => {
                let states = machine.as_dfa().states();
                states.map(|state| machine.output_name(state)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn threshold(&self) -> Option<f64> {
        let monitor = Probabilities::of(&self.0.model).and_then(|all| all.monitor(None));
        monitor.ok().map(|monitor| monitor.threshold())
    }

    fn reader_to_predict(&self, options: &str) -> Result<Reader, Failure> {
        Reader::new(any::reader_like(&self.0), options)
    }

    fn reader_to_score(&self, options: &str) -> Result<Reader, Failure> {
        let reader = any::reader_to_score(&self.0.model);
        Reader::new(reader.like(self.0.log.clone()), options)
    }

    /// It cuts lists too into the model's windows, which its threshold is for.
    fn reader_to_monitor(&self, options: &str) -> Result<Reader, Failure> {
        let reader = any::reader_like(&self.0).labels(Labels::Ignored);
        let windows = self.0.log.as_ref().and_then(|log| log.windows);
        Ok(Reader::new(reader, options)?.or_windows(windows))
    }

    /// One word is not worth a thread.
    fn accepts<'py>(&self, word: &Bound<'py, PyAny>, names: Bound<'py, PyAny>) -> PyResult<bool> {
        let model = &self.0.model;
        let mut words = Words::new(&any::reader_to_predict(model), names);
        words.push(word, true)?;
        let data = Data::for_model(model, words.finish(None)?).map_err(Failure::from)?;
        let sample = data.strings();
        let symbols = sample.positives().flatten();
        let names = symbols.map(|&symbol| &sample.alphabet()[symbol]);
        Ok(model.as_nfa().accepts(names))
    }

    fn verdicts(&self, py: Python<'_>, rows: &mut Rows) -> PyResult<Vec<bool>> {
        self.run_on(py, rows, |model, data, _| {
            Ok(model.classify(&data.strings()))
        })
    }

    /// The outputs of a machine, as JSON.
    fn predict(&self, py: Python<'_>, rows: &mut Rows) -> PyResult<String> {
        self.run_on(py, rows, |model, data, _| {
            to_json(any::predict(model, &data.strings()))
        })
    }

    fn ids(&self, py: Python<'_>, rows: &mut Rows) -> PyResult<Vec<String>> {
        self.run_on(py, rows, |_, data, ids| {
            Ok(any::trace_ids(&data.strings(), ids).collect())
        })
    }

    fn anomaly_scores(&self, py: Python<'_>, rows: &mut Rows, score: &str) -> PyResult<Vec<f64>> {
        let score = anomaly_score(score)?;
        self.run_on(py, rows, move |model, data, _| {
            let probabilities = Probabilities::of(model)?.score(score);
            Ok(numbers(probabilities.scores(&data.strings())))
        })
    }

    fn logarithms(&self, py: Python<'_>, rows: &mut Rows) -> PyResult<Vec<f64>> {
        self.run_on(py, rows, |model, data, _| {
            Ok(numbers(
                Probabilities::of(model)?.logarithms(&data.strings()),
            ))
        })
    }

    fn next_events(&self, py: Python<'_>, rows: &mut Rows) -> PyResult<String> {
        self.run_on(py, rows, |model, data, _| {
            to_json(Probabilities::of(model)?.next_events(&data.strings()))
        })
    }

    fn explain(&self, py: Python<'_>, rows: &mut Rows, score: &str) -> PyResult<String> {
        let score = anomaly_score(score)?;
        self.run_on(py, rows, move |model, data, ids| {
            let probabilities = Probabilities::of(model)?.score(score);
            to_json(probabilities.explanations(&data.strings(), ids, SURPRISING))
        })
    }

    fn alarms(
        &self,
        py: Python<'_>,
        rows: &mut Rows,
        score: &str,
        threshold: Option<f64>,
    ) -> PyResult<String> {
        let score = anomaly_score(score)?;
        let Content::File(file) = rows.take()? else {
            return Err(Failure::Type("alarms are for words, not for traces".into()).into());
        };
        self.run(py, move |saved, _| {
            let probabilities = Probabilities::of(&saved.model)?.score(score);
            let alarms = probabilities.monitor(threshold)?.alarms(&file);
            let with_reason = |alarm: &gi_algos::anomaly::Alarm| {
                let mut fields = json!(alarm);
                fields["reason"] = alarm.cause.to_string().into();
                fields
            };
            Ok(json!(Vec::from_iter(alarms.iter().map(with_reason))).to_string())
        })
    }

    fn score(
        &self,
        py: Python<'_>,
        rows: &mut Rows,
        score: &str,
        false_alarms: Option<f64>,
    ) -> PyResult<String> {
        let score = anomaly_score(score)?;
        let false_alarms = false_alarms.unwrap_or(any::DEFAULT_FALSE_ALARMS);
        self.run_on(py, rows, move |model, data, _| {
            let scores = any::score_by(model, data, false_alarms, score)?;
            Ok(scores.to_json().to_string())
        })
    }

    /// Where two models differ, as JSON; `null` if nowhere.
    fn difference(&self, py: Python<'_>, other: &Self) -> PyResult<String> {
        let other = Arc::clone(&other.0);
        self.run(py, move |saved, job| {
            let tell = |notice| job.tell(&notice);
            let difference = Comparison::default().run(&saved.model, &other.model, tell)?;
            Ok(json!(difference).to_string())
        })
    }

    fn minimize(&self, py: Python<'_>) -> PyResult<Self> {
        self.run(py, |saved, _| {
            Ok(ModelFile::new(any::minimize(&saved.model)?, saved.log.clone()).into())
        })
    }

    fn complete(&self, py: Python<'_>) -> PyResult<Self> {
        self.run(py, |saved, _| {
            Ok(ModelFile::new(any::complete(&saved.model)?, saved.log.clone()).into())
        })
    }
}
