//! Samples from files, from text and from lists.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use gi_algos::any::{SampleOptions, Source};
use gi_core::format::{Columns, Messages, ParseErrorKind, SampleFile, SampleReader, WordList};
use gi_core::{Traces, Windows};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use serde::Deserialize;

use crate::failure::Failure;
use crate::options;
use crate::symbols::{Symbols, for_each_item};
use crate::worker::Limits;

/// How many rows are converted between two looks for Ctrl-C.
const ROWS_PER_CHECK: usize = 1 << 12;

#[derive(Debug)]
pub enum Content {
    File(Box<SampleFile>),
    Traces(Box<Traces>),
}

/// A sample that has been read. The call that it is given to uses it up, which spares a copy.
#[pyclass(module = "gilearn._native")]
#[derive(Debug)]
pub struct Rows(Option<Content>);

impl Rows {
    pub fn take(&mut self) -> Result<Content, Failure> {
        let content = self.0.take();
        content.ok_or_else(|| Failure::value("these rows have been used"))
    }
}

impl From<SampleFile> for Rows {
    fn from(file: SampleFile) -> Self {
        Self(Some(Content::File(Box::new(file))))
    }
}

/// The options of a `gilearn.Sample`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Given {
    format: Option<String>,
    no_labels: bool,
    positive: Option<String>,
    file_order: bool,
    window: Option<NonZeroUsize>,
    stride: Option<NonZeroUsize>,
    columns: Columns,
    messages: Messages,
}

/// Reads samples for one learner or model.
#[pyclass(frozen, module = "gilearn._native")]
#[derive(Clone, Debug)]
pub struct Reader {
    reader: SampleReader,
    options: SampleOptions,
}

impl Reader {
    pub fn new(reader: SampleReader, options: &str) -> Result<Self, Failure> {
        let given: Given = options::from_json(options)?;
        let windows = given.window.map(|size| Windows {
            size,
            stride: given.stride.unwrap_or(NonZeroUsize::MIN),
        });
        let options = SampleOptions {
            format: options::choice(given.format.as_deref())?,
            no_labels: given.no_labels,
            positive: given.positive,
            file_order: given.file_order,
            windows,
            columns: given.columns,
            messages: given.messages,
        };
        Ok(Self { reader, options })
    }

    /// Cuts lists too into these windows, unless others were asked for.
    pub fn or_windows(mut self, windows: Option<Windows>) -> Self {
        self.options.windows = self.options.windows.or(windows);
        self
    }

    fn read(&self, source: Source<'_>) -> Result<SampleFile, Failure> {
        let file = self.options.read(self.reader.clone(), source, || {});
        file.map_err(Failure::of_sample)
    }
}

#[pymethods]
impl Reader {
    fn file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Rows> {
        let reader = self.clone();
        Limits::ONE_THREAD.run(py, move |job| {
            let file = reader.read(Source::File(&path));
            let file = file.map_err(|failure| failure.in_file(&path))?;
            for warning in &file.warnings {
                job.warn(format_args!("{}: {warning}", path.display()));
            }
            Ok(file.into())
        })
    }

    fn bytes(&self, py: Python<'_>, bytes: &[u8]) -> PyResult<Rows> {
        let reader = self.clone();
        let bytes = bytes.to_vec();
        Limits::ONE_THREAD.run(py, move |job| {
            let file = reader.read(Source::Stream(&mut &bytes[..]))?;
            file.warnings.iter().for_each(|warning| job.warn(warning));
            Ok(file.into())
        })
    }

    /// The columns of a table that starts with these bytes, as JSON; `null` if its rows are events.
    fn string_columns(&self, start: &[u8]) -> Result<String, Failure> {
        let stream = self.options.open_live(self.reader.clone(), start)?;
        let columns = stream.string_columns();
        let columns = columns.map_err(|error| match error.kind {
            // Doubts are worded for files.
            ParseErrorKind::Doubt(_) => Failure::value(
                "nothing tells what the columns hold (gilearn.Sample takes string_column= and label_column=)",
            ),
            _ => Failure::of_sample(error.into()),
        })?;
        serde_json::to_string(&columns).map_err(Failure::value)
    }

    /// Each group has a name for messages, its words, and one label or a label for each word.
    fn words<'py>(
        &self,
        groups: Vec<(String, Bound<'py, PyList>, Labels)>,
        classes: Option<Vec<String>>,
        names: Bound<'py, PyAny>,
    ) -> PyResult<Rows> {
        let reader = self.reader.clone().format(self.options.format);
        let mut words = Words::new(&reader.windows(self.options.windows), names);
        for (name, group, labels) in &groups {
            for_each_row(name, group, |index, word| {
                words.push(word, labels.of(index))
            })?;
        }
        if words.has_text && self.options.format.is_none() && words.symbols.has_long_names() {
            let cause = "some words are strings and others are lists of tokens; write a word of one token as ['token']";
            return Err(PyTypeError::new_err(cause));
        }
        Ok(words.finish(classes)?.into())
    }

    /// Traces of `(input, output)` steps. One may open with `(None, output)`, its initial output.
    #[staticmethod]
    fn traces<'py>(
        traces: &Bound<'py, PyList>,
        inputs: Bound<'py, PyAny>,
        outputs: Bound<'py, PyAny>,
    ) -> PyResult<Rows> {
        let mut inputs = Symbols::new(inputs);
        let mut outputs = Symbols::new(outputs);
        let mut numbered = Vec::with_capacity(traces.len());
        for_each_row("traces", traces, |_, trace| {
            let mut initial = None;
            let mut steps = Vec::new();
            for_each_item(trace, |step| {
                let [input, output] = pair(step)?;
                let output = outputs.number(&output)?;
                if input.is_none() && initial.is_none() && steps.is_empty() {
                    initial = Some(output);
                } else {
                    steps.push((inputs.number(&input)?, output));
                }
                Ok(())
            })?;
            numbered.push((initial, steps));
            Ok(())
        })?;
        let name = |&(input, output): &(usize, usize)| (inputs.name(input), outputs.name(output));
        let named = numbered.iter().map(|(initial, steps)| {
            let initial = initial.map(|output| outputs.name(output));
            (initial, steps.iter().map(name))
        });
        let traces = Traces::with_initial_outputs(named).map_err(Failure::value)?;
        Ok(Rows(Some(Content::Traces(Box::new(traces)))))
    }
}

#[derive(Debug, FromPyObject)]
enum Labels {
    All(bool),
    Each(Vec<bool>),
}

impl Labels {
    fn of(&self, index: usize) -> bool {
        match self {
            Self::All(label) => *label,
            Self::Each(labels) => labels.get(index) == Some(&true),
        }
    }
}

/// Python's words on their way into a sample.
#[derive(Debug)]
pub struct Words<'py> {
    list: WordList,
    symbols: Symbols<'py>,
    /// The tokens of the word at hand.
    numbers: Vec<usize>,
    /// Whether some word was a string, and not the empty one.
    has_text: bool,
}

impl<'py> Words<'py> {
    pub fn new(reader: &SampleReader, names: Bound<'py, PyAny>) -> Self {
        Self {
            list: reader.words(),
            symbols: Symbols::new(names),
            numbers: Vec::new(),
            has_text: false,
        }
    }

    #[inline]
    pub fn push(&mut self, word: &Bound<'py, PyAny>, label: bool) -> PyResult<()> {
        let pushed = if let Ok(text) = word.cast::<PyString>() {
            let text = text.to_str()?;
            self.has_text |= !text.is_empty();
            self.list.push_text(text, label)
        } else {
            self.numbers.clear();
            for_each_item(word, |token| {
                self.numbers.push(self.symbols.number(token)?);
                Ok(())
            })?;
            let names = self.numbers.iter().map(|&number| self.symbols.name(number));
            self.list.push_tokens(names, label)
        };
        pushed.map_err(|error| Failure::value(error).into())
    }

    pub fn finish(self, classes: Option<Vec<String>>) -> Result<SampleFile, Failure> {
        self.list.finish(classes).map_err(Failure::value)
    }
}

/// Calls `visit` with each row, and names the row in a complaint about it.
#[inline]
fn for_each_row<'py>(
    name: &str,
    rows: &Bound<'py, PyList>,
    mut visit: impl FnMut(usize, &Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    let py = rows.py();
    rows.iter().enumerate().try_for_each(|(index, row)| {
        if index % ROWS_PER_CHECK == 0 {
            py.check_signals()?;
        }
        visit(index, &row).map_err(|error| {
            let message = format!("{name}[{index}]: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else if error.is_instance_of::<PyValueError>(py) {
                PyValueError::new_err(message)
            } else {
                error
            }
        })
    })
}

fn pair<'py>(step: &Bound<'py, PyAny>) -> PyResult<[Bound<'py, PyAny>; 2]> {
    match step.extract() {
        Ok(pair) if !step.is_instance_of::<PyString>() => Ok(pair),
        _ => Err(PyTypeError::new_err(format!(
            "a step is a pair (input, output), not {}",
            step.repr()?
        ))),
    }
}
