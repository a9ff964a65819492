//! `gi compare`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gi_algos::any::{Comparison, Difference, Error};
use gi_core::format::Legible;
use serde_json::json;

use crate::models::ModelInput;
use crate::run::Run;
use crate::wording;
use crate::{input, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    first: PathBuf,
    /// Another
    second: PathBuf,
    #[command(flatten)]
    input: ModelInput,
    /// Write the answer here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn spell(word: &[String]) -> String {
    let names: Vec<String> = word.iter().map(|name| Legible(name).to_string()).collect();
    if word.is_empty() {
        "the empty string".to_owned()
    } else {
        names.join(" ")
    }
}

/// A name that can be printed, or else what stands for its absence.
fn name_or(name: Option<&str>, absent: &str) -> String {
    name.map_or(absent.to_owned(), |name| Legible(name).to_string())
}

fn describe(difference: &Difference, names: &[String; 2]) -> String {
    let [first, second] = names;
    match difference {
        Difference::Verdicts { word, accepted_by } => {
            format!(
                "{} accepts, and {} rejects: {}",
                names[*accepted_by],
                names[1 - accepted_by],
                spell(word)
            )
        }
        Difference::Outputs { word, outputs } => {
            let [ours, theirs] = outputs
                .each_ref()
                .map(|output| name_or(output.as_deref(), "no output"));
            format!(
                "{first} gives {ours}, and {second} gives {theirs}, after: {}",
                spell(word)
            )
        }
        Difference::Probabilities {
            word,
            next,
            probabilities: [ours, theirs],
        } => {
            let event = name_or(next.as_deref(), "the end");
            format!(
                "{first} gives {event} the probability {ours}, and {second} {theirs}, after: {}",
                spell(word)
            )
        }
    }
}

impl Args {
    fn difference(&self, names: &[String; 2]) -> Result<Option<Difference>> {
        let first = self.input.read(&self.first)?;
        let second = self.input.read(&self.second)?;
        let result = Comparison::default().run(&first, &second, |notice| wording::tell(&notice));
        result.map_err(|error| match error {
            Error::Incomparable(first, second) => anyhow!(
                "{} is {first} and {} is {second}, so they do not answer the same question",
                names[0],
                names[1]
            ),
            Error::LanguageTooLarge(which, limit) => anyhow!("{}: {limit}", names[which]),
            other => other.into(),
        })
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let inputs = [&*self.first, &self.second];
        let output = self.output.as_deref();
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let names = inputs.map(input::name);
        match (self.difference(&names)?, run.json) {
            (None, true) => output::write_json(output, &json!({"equivalent": true})),
            (None, false) => output::write_text(output, "equivalent\n"),
            (Some(difference), true) => {
                let mut report = serde_json::to_value(&difference)?;
                report["equivalent"] = json!(false);
                if let Difference::Verdicts { accepted_by, .. } = difference {
                    report["accepted_by"] = json!(names[accepted_by]);
                }
                output::write_json(output, &report)
            }
            (Some(difference), false) => output::write_text(
                output,
                format_args!("different: {}\n", describe(&difference, &names)),
            ),
        }
    }
}
