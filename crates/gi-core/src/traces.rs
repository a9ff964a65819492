//! Input/output traces.

use std::fmt::Display;

use crate::format::{ParseError, ParseErrorKind, SampleFormat, WriteError};
use crate::{Alphabet, Place, Sample, SampleBuilder, SampleError, Symbol};

/// Runs of a reactive system: sequences of inputs, each with the output that it got. Every trace
/// starts in the initial state, and its prefixes need not be listed.
///
/// ```
/// use gi_core::Traces;
///
/// let built = Traces::new([vec![("coin", "beep"), ("push", "tea")], vec![("push", "nothing")]])?;
/// assert_eq!(built, Traces::from_strs(["coin/beep push/tea", "push/nothing"])?);
/// assert_eq!((built.len(), built.input_alphabet().len(), built.output_alphabet().len()), (2, 2, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traces {
    inputs: Sample,
    /// Row by row, an output for each input, after the initial output if there is one.
    outputs: Sample,
}

/// One of some [`Traces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace<'a> {
    /// The inputs.
    pub inputs: &'a [Symbol],
    /// The output after each input.
    pub outputs: &'a [Symbol],
    /// The output before any input, which only a Moore machine has.
    pub initial_output: Option<Symbol>,
    /// How many times it was observed; at least 1.
    pub count: u32,
    /// Where it came from.
    pub place: Place,
}

/// The input and the output of `input/output`. The first slash that leaves an input parts them.
pub(crate) fn split_step(step: &str) -> Option<(&str, &str)> {
    let slash = step
        .char_indices()
        .skip(1)
        .find(|&(_, character)| character == '/')?
        .0;
    Some((&step[..slash], &step[slash + 1..]))
}

/// The output of `/output`, which may open a trace.
fn initial_output(step: &str) -> Option<&str> {
    step.strip_prefix('/')
        .filter(|_| split_step(step).is_none())
}

impl Traces {
    /// Traces of `(input, output)` steps, of any types that can be displayed.
    pub fn new<I: Display, O: Display>(
        traces: impl IntoIterator<Item: IntoIterator<Item = (I, O)>>,
    ) -> Result<Self, SampleError> {
        let (mut inputs, mut outputs) = (SampleBuilder::new(), SampleBuilder::new());
        for trace in traces {
            let (asked, answered): (Vec<I>, Vec<O>) = trace.into_iter().unzip();
            inputs.push(asked, true)?;
            outputs.push(answered, true)?;
        }
        Ok(Self {
            inputs: inputs.build(),
            outputs: outputs.build(),
        })
    }

    /// Traces that are each written as blank-separated steps; see [`from_steps`](Self::from_steps).
    pub fn from_strs(traces: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, ParseError> {
        let mut steps = SampleBuilder::new();
        for (number, trace) in (1..).zip(traces) {
            let pushed = steps.push_line(trace.as_ref().split_whitespace(), Some(true), 0);
            pushed.map_err(|limit| ParseErrorKind::from(limit).at(number))?;
        }
        Self::from_steps(steps.build())
    }

    /// The rows of a sample whose symbols are steps, `input/output`; labels play no part. A step
    /// is parted at its first slash after the first character. A row may open with `/output`, the
    /// initial output of a Moore machine.
    pub fn from_steps(steps: Sample) -> Result<Self, ParseError> {
        let names = steps.alphabet().clone();
        let is_step: Vec<bool> = names
            .names()
            .map(|name| split_step(name).is_some())
            .collect();
        let has_other_symbols = is_step.contains(&false);
        for row in steps.rows().filter(|_| has_other_symbols) {
            let opens = row
                .word
                .first()
                .is_some_and(|&first| initial_output(&names[first]).is_some());
            if let Some(&odd) = row.word[usize::from(opens)..]
                .iter()
                .find(|symbol| !is_step[symbol.index()])
            {
                let (Place::Line(line) | Place::Row(line)) = row.place;
                return Err(ParseErrorKind::unexpected(
                    "a step written input/output",
                    Some(&names[odd]),
                )
                .at(line));
            }
        }
        let mut inputs = steps.map_labels(|_| Some(true));
        let output = |name: &str| {
            split_step(name)
                .map(|step| step.1)
                .or(initial_output(name))
                .unwrap_or("")
                .to_owned()
        };
        let outputs = inputs.clone().shrink_alphabet().map_symbols(output);
        if has_other_symbols {
            inputs.drop_first_symbols(|symbol| !is_step[symbol.index()]);
        }
        let input = |name: &str| split_step(name).map_or("", |step| step.0).to_owned();
        Ok(Self {
            inputs: inputs.shrink_alphabet().map_symbols(input),
            outputs,
        })
    }

    /// Traces from two samples with rows of the same lengths.
    pub(crate) fn from_parallel(inputs: Sample, outputs: Sample) -> Self {
        Self {
            inputs: inputs.map_labels(|_| Some(true)),
            outputs,
        }
    }

    /// The inputs of each trace, as a positive row.
    pub fn inputs(&self) -> &Sample {
        &self.inputs
    }

    /// [`inputs`](Self::inputs), without a copy.
    pub fn into_inputs(self) -> Sample {
        self.inputs
    }

    /// The inputs that occur.
    pub fn input_alphabet(&self) -> &Alphabet {
        self.inputs.alphabet()
    }

    /// The outputs that occur.
    pub fn output_alphabet(&self) -> &Alphabet {
        self.outputs.alphabet()
    }

    /// The number of traces.
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Whether there is no trace.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// The trace at `index`.
    pub fn get(&self, index: usize) -> Option<Trace<'_>> {
        let (row, outputs) = (self.inputs.row(index)?, self.outputs.row(index)?.word);
        let (initial, outputs) = outputs.split_at(outputs.len() - row.word.len());
        Some(Trace {
            inputs: row.word,
            outputs,
            initial_output: initial.first().copied(),
            count: row.count,
            place: row.place,
        })
    }

    /// The traces, in order.
    pub fn iter(&self) -> impl Iterator<Item = Trace<'_>> + Clone {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// The traces as a file in the tokens or the CSV format, each as many times as its count.
    pub fn to_text(&self, format: SampleFormat) -> Result<String, WriteError> {
        match format {
            SampleFormat::Tokens => self.to_tokens(),
            SampleFormat::Csv if self.inputs.symbol_count() == self.outputs.symbol_count() => {
                self.inputs.to_log(Some(&self.outputs))
            }
            _ => Err(WriteError::Unsupported {
                format: format.name(),
                what: "these traces",
            }),
        }
    }

    fn to_tokens(&self) -> Result<String, WriteError> {
        let (inputs, outputs) = (self.input_alphabet(), self.output_alphabet());
        let is_unfit_input = |name: &&str| name.is_empty() || split_step(name).is_some();
        let names = inputs.names().chain(outputs.names());
        let unfit = inputs.names().find(is_unfit_input).or(names
            .clone()
            .find(|name| name.contains(char::is_whitespace)));
        if let Some(name) = unfit {
            return Err(WriteError::Symbol {
                format: SampleFormat::Tokens,
                symbol: name.to_owned(),
            });
        }
        let mut text = String::new();
        for trace in self.iter() {
            let opening = trace
                .initial_output
                .map(|output| ["/", &outputs[output]].concat());
            let steps = trace
                .inputs
                .iter()
                .zip(trace.outputs)
                .map(|(&i, &o)| [&inputs[i], "/", &outputs[o]].concat());
            text += &(Vec::from_iter(opening.into_iter().chain(steps)).join(" ") + "\n")
                .repeat(trace.count as usize);
        }
        Ok(text)
    }
}
