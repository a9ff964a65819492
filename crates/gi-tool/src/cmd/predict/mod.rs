//! `gi predict`.

mod explain;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gi_core::format::{Labels, Legible};
use gi_core::{Alphabet, Model, Pfa, SURPRISING, Sample, Symbol};
use serde_json::{Value, json};

use crate::models::{ModelInput, describe};
use crate::run::Run;
use crate::samples::SampleArgs;
use crate::{input, output};

/// Stands for an output that a machine does not know.
const UNKNOWN: &str = "?";
/// Stands for the end of a trace, where events are named.
const END: &str = "<end>";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: ModelInput,
    /// Probabilistic models: also each event's state and score, and the first surprising event
    #[arg(long, group = "answer")]
    explain: bool,
    /// With --explain, the least score of a surprising event
    #[arg(long, value_name = "BITS", default_value_t = SURPRISING, requires = "explain")]
    threshold: f64,
    /// Probabilistic models: each row's probability, as its logarithm to base 2
    #[arg(long, group = "answer")]
    log_probability: bool,
    /// Probabilistic models: the likeliest event after each row, and its probability
    #[arg(long, group = "answer")]
    next: bool,
    /// Write the predictions here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Where predictions go, and in what form.
#[derive(Clone, Copy)]
struct Sink<'a> {
    path: Option<&'a Path>,
    json: bool,
}

impl Sink<'_> {
    /// Writes a line for each prediction, or a report that lists them.
    fn write<T>(
        self,
        predictions: impl IntoIterator<Item = T>,
        value: impl Fn(T) -> Value,
        line: impl Fn(T, &mut String),
    ) -> Result<()> {
        let mut predictions = predictions.into_iter();
        if self.json {
            return output::write_json(
                self.path,
                &json!({"predictions": Vec::from_iter(predictions.map(value))}),
            );
        }
        let mut text = String::new();
        output::write(self.path, |out| {
            predictions.try_for_each(|prediction| {
                text.clear();
                line(prediction, &mut text);
                text.push('\n');
                out.write_all(text.as_bytes())
            })
        })
    }

    fn write_numbers(self, numbers: Vec<f64>) -> Result<()> {
        self.write(numbers, Value::from, |number, line| {
            *line += &format!("{number:.6}")
        })
    }
}

/// The outputs of a machine, ready to print.
struct Outputs<'a> {
    alphabet: &'a Alphabet,
    texts: Vec<String>,
}

impl<'a> Outputs<'a> {
    /// A name is quoted only if it would break its line, vanish, or pass for an unknown output.
    fn new(alphabet: &'a Alphabet) -> Self {
        let text = |name: &str| {
            if name.is_empty() || name == UNKNOWN || name.contains(char::is_control) {
                format!("{name:?}")
            } else {
                name.to_owned()
            }
        };
        Self {
            alphabet,
            texts: alphabet.names().map(text).collect(),
        }
    }

    fn text(&self, output: Option<Symbol>) -> &str {
        output.map_or(UNKNOWN, |output| &self.texts[output.index()])
    }

    fn value(&self, output: Option<Symbol>) -> Value {
        output.map(|output| &self.alphabet[output]).into()
    }
}

fn write_next_symbols(pfa: &Pfa, sample: &Sample, sink: Sink<'_>) -> Result<()> {
    let likeliest = sample.rows().map(|row| {
        let next = pfa.next_symbol(row.word.iter().map(|&symbol| &sample.alphabet()[symbol]))?;
        Some(next.likeliest().map_or((None, next.end), |symbol| {
            (Some(&pfa.alphabet()[symbol]), next.symbols[symbol.index()])
        }))
    });
    sink.write(
        likeliest,
        |next| {
            next.map(|(name, probability)| json!({"symbol": name, "probability": probability}))
                .into()
        },
        |next, line| match next {
            Some((name, probability)) => {
                *line += &format!("{}\t{probability:.6}", Legible(name.unwrap_or(END)))
            }
            None => *line += UNKNOWN,
        },
    )
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, sink) = (
            [&*self.model, &self.sample.path],
            Sink {
                path: self.output.as_deref(),
                json: run.json,
            },
        );
        input::check_one_dash(&inputs)?;
        output::check_destination(sink.path, &inputs)?;
        let model = self.input.read(&self.model)?;
        if (self.explain || self.log_probability || self.next) && !matches!(model, Model::Pfa(_)) {
            bail!(
                "{} is {}, which has no probabilities; alergia learns some",
                input::name(&self.model),
                describe(&model)
            );
        }
        let labels = if model.has_outputs() {
            Labels::Ignored
        } else {
            Labels::BooleanOrClasses
        };
        let file = self.sample.read_for(&model, labels)?.file;
        let sample = &file.sample;
        match &model {
            Model::Pfa(pfa) if self.explain => explain::write(pfa, &file, self.threshold, sink),
            Model::Pfa(pfa) if self.next => write_next_symbols(pfa, sample, sink),
            Model::Pfa(pfa) if self.log_probability => {
                sink.write_numbers(pfa.log2_probabilities(sample))
            }
            Model::Pfa(pfa) => sink.write_numbers(pfa.anomaly_scores(sample)),
            Model::Mealy(machine) => {
                let outputs = Outputs::new(machine.output_alphabet());
                sink.write(
                    machine.predict(sample),
                    |answers| {
                        answers
                            .into_iter()
                            .map(|output| outputs.value(output))
                            .collect()
                    },
                    |answers, line| {
                        *line +=
                            &Vec::from_iter(answers.into_iter().map(|output| outputs.text(output)))
                                .join(" ")
                    },
                )
            }
            Model::Moore(machine) => {
                let outputs = Outputs::new(machine.output_alphabet());
                sink.write(
                    machine.classify(sample),
                    |class| outputs.value(class),
                    |class, line| *line += outputs.text(class),
                )
            }
            _ => sink.write(
                model.classify(sample),
                |accepted| u8::from(accepted).into(),
                |accepted, line| line.push(if accepted { '1' } else { '0' }),
            ),
        }
    }
}
