//! Input/output traces as text, with a step written `input/output`.

use super::SampleFormat;
use super::write::to_log;
use crate::format::{ParseError, ParseErrorKind, WriteError};
use crate::{Place, Sample, SampleBuilder, Traces};

/// The input and the output of `input/output`. The first slash that leaves an input parts them.
pub(super) fn split_step(step: &str) -> Option<(&str, &str)> {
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
        Ok(Self::from_samples(
            inputs.shrink_alphabet().map_symbols(input),
            outputs,
        ))
    }

    /// The traces as a file in the tokens or the CSV format, each as many times as its count.
    pub fn to_text(&self, format: SampleFormat) -> Result<String, WriteError> {
        match format {
            SampleFormat::Tokens => self.to_tokens(),
            SampleFormat::Csv if self.inputs().symbol_count() == self.outputs().symbol_count() => {
                to_log(self.inputs(), Some(self.outputs()))
            }
            _ => Err(WriteError::Unsupported {
                format: format.name(),
                what: "these traces",
            }),
        }
    }

    fn to_tokens(&self) -> Result<String, WriteError> {
        let inputs = self.input_alphabet();
        let outputs = self.output_alphabet();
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
