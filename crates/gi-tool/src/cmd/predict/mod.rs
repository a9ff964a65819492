//! `gi predict`.

mod alarms;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_algos::any::{self, Explained, Prediction, Probabilities};
use gi_core::SURPRISING;
use gi_core::format::Legible;
use serde_json::{Value, json};

use crate::models::ModelInput;
use crate::run::Run;
use crate::samples::SampleArgs;
use crate::scores::ScoreArgs;
use crate::wording::reword;
use crate::{UsageError, input, output};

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
    /// Probabilistic models: only the traces above the model's threshold, with their ids and causes
    #[arg(long, group = "answer")]
    alarms: bool,
    /// With --alarms, a threshold in place of the model's; with --explain, the least surprisal of a surprising event [default: 10]
    #[arg(long, value_name = "BITS")]
    threshold: Option<f64>,
    #[command(flatten)]
    anomalies: ScoreArgs,
    /// Probabilistic models: each row's probability, as its logarithm to base 2
    #[arg(long, group = "answer")]
    log_probability: bool,
    /// Probabilistic models: the likeliest event after each row, and its probability
    #[arg(long, group = "answer")]
    next: bool,
    /// Follow each prediction with a tab and its trace's id, or else its row's line
    #[arg(long, conflicts_with = "explain")]
    ids: bool,
    /// Write the predictions here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    stream: alarms::StreamArgs,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        if self.threshold.is_some() && !(self.alarms || self.explain) {
            return Err(UsageError("--threshold needs --alarms or --explain".into()).into());
        }
        let inputs = [&*self.model, &self.sample.path];
        input::check_one_dash(&inputs)?;
        output::check_destination(self.output.as_deref(), &inputs)?;
        let saved = self.input.read_file(&self.model)?;
        let model = &saved.model;
        let score = self.anomalies.score;
        let probabilities =
            Probabilities::of(model).map(|all| all.score(score.unwrap_or_default()));
        let needs_probabilities =
            self.explain || self.log_probability || self.next || self.alarms || score.is_some();
        if needs_probabilities && probabilities.is_err() {
            bail!(
                "{} is {}, which has no probabilities; alergia learns some, and so does --stochastic",
                input::name(&self.model),
                any::describe(model)
            );
        }
        let reader = any::reader_like(&saved);
        if self.alarms {
            let monitor = probabilities?.monitor(self.threshold).map_err(reword);
            let monitor = monitor.with_context(|| input::name(&self.model))?;
            return self.raise_alarms(&monitor, reader, run);
        }
        let rows = self.sample.read_for(model, reader)?;
        let sample = rows.data.strings();
        let mut predictions = if self.explain {
            probabilities?.explanations(&sample, &rows.ids, self.threshold.unwrap_or(SURPRISING))
        } else if self.next {
            probabilities?.next_events(&sample)
        } else if self.log_probability {
            probabilities?.logarithms(&sample)
        } else if let Ok(probabilities) = probabilities {
            probabilities.scores(&sample)
        } else {
            any::predict(model, &sample)
        };
        let mut ids = self.ids.then(|| any::trace_ids(&sample, &rows.ids));
        if run.json {
            let mut report = json!({});
            report["predictions"] = predictions
                .map(serde_json::to_value)
                .collect::<Result<Value, _>>()?;
            if let Some(ids) = ids {
                report["ids"] = ids.collect();
            }
            return output::write_json(self.output.as_deref(), &report);
        }
        let mut line = Vec::new();
        output::write(self.output.as_deref(), |out| {
            predictions.try_for_each(|prediction| {
                line.clear();
                write_prediction(&mut line, prediction)?;
                if let Some(id) = ids.as_mut().and_then(Iterator::next) {
                    line.push(b'\t');
                    write_output(&mut line, Some(&id))?;
                }
                line.push(b'\n');
                out.write_all(&line)
            })
        })
    }
}

fn write_prediction(line: &mut Vec<u8>, prediction: Prediction<'_>) -> io::Result<()> {
    match prediction {
        Prediction::Verdict(accepted) => line.write_all(if accepted { b"1" } else { b"0" }),
        Prediction::Number(number) => write!(line, "{number:.6}"),
        Prediction::Class(class) => write_output(line, class),
        Prediction::Outputs(outputs) => {
            for (position, output) in outputs.into_iter().enumerate() {
                if position > 0 {
                    line.push(b' ');
                }
                write_output(line, output)?;
            }
            Ok(())
        }
        Prediction::Next(None) => write!(line, "{UNKNOWN}"),
        Prediction::Next(Some(next)) => {
            write!(
                line,
                "{}\t{:.6}",
                Legible(next.symbol.unwrap_or(END)),
                next.probability
            )
        }
        Prediction::Explained(explained) => write_explanation(line, &explained),
    }
}

/// A name is quoted only if it would break its line, vanish, or pass for an unknown output.
fn write_output(line: &mut Vec<u8>, output: Option<&str>) -> io::Result<()> {
    match output {
        Some(name) if name.is_empty() || name == UNKNOWN || name.contains(char::is_control) => {
            write!(line, "{name:?}")
        }
        _ => line.write_all(output.unwrap_or(UNKNOWN).as_bytes()),
    }
}

/// The score, the trace, its first surprise, and each event as `state>event:score`.
fn write_explanation(line: &mut Vec<u8>, explained: &Explained<'_>) -> io::Result<()> {
    let event = |position: usize| Legible(explained.events.get(position).unwrap_or(&END));
    write!(
        line,
        "{:.6}\t{}\t",
        explained.score,
        Legible(&explained.trace)
    )?;
    match explained.first_surprise {
        Some(position) => write!(line, "{position}:{}\t", event(position))?,
        None => write!(line, "-\t")?,
    }
    for (position, (state, score)) in explained
        .path
        .iter()
        .zip(&explained.event_scores)
        .enumerate()
    {
        if position > 0 {
            line.push(b' ');
        }
        match state {
            Some(state) => write!(line, "{state}")?,
            None => write!(line, "{UNKNOWN}")?,
        }
        write!(line, ">{}:{score:.1}", event(position))?;
    }
    Ok(())
}
