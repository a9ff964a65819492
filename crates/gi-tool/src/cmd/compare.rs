//! `gi compare`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_core::format::Legible;
use gi_core::{Dfa, Model, Pfa, PfaDifference};
use serde_json::{Value, json};

use crate::models::{ModelInput, describe};
use crate::run::Run;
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

/// How two models differ, for a person and as fields of the report.
struct Difference {
    text: String,
    report: Value,
}

fn spell(word: &[String]) -> String {
    let names: Vec<String> = word.iter().map(|name| Legible(name).to_string()).collect();
    if word.is_empty() {
        "the empty string".to_owned()
    } else {
        names.join(" ")
    }
}

fn of_languages([first, second]: [Dfa; 2], names: &[String; 2]) -> Option<Difference> {
    let word = first.distinguishing_word(&second)?;
    let accepter = usize::from(!first.accepts(&word));
    Some(Difference {
        text: format!(
            "{} accepts, and {} rejects: {}",
            names[accepter],
            names[1 - accepter],
            spell(&word)
        ),
        report: json!({"word": word, "accepted_by": names[accepter]}),
    })
}

fn of_outputs(word: &[String], outputs: [Option<&str>; 2], names: &[String; 2]) -> Difference {
    let [ours, theirs] = outputs
        .map(|output| output.map_or("no output".to_owned(), |name| Legible(name).to_string()));
    Difference {
        text: format!(
            "{} gives {ours}, and {} gives {theirs}, after: {}",
            names[0],
            names[1],
            spell(word)
        ),
        report: json!({"word": word, "outputs": outputs}),
    }
}

fn of_distributions(first: &Pfa, second: &Pfa, names: &[String; 2]) -> Result<Option<Difference>> {
    let difference = first
        .difference(second)
        .context("found no difference, but cannot rule one out")?;
    Ok(difference.map(|PfaDifference { prefix, next, probabilities: [ours, theirs], .. }| {
        let event = next.as_deref().map_or("the end".to_owned(), |name| Legible(name).to_string());
        let [first, second] = names;
        Difference {
            text: format!(
                "{first} gives {event} the probability {ours}, and {second} {theirs}, after: {}",
                spell(&prefix)
            ),
            report: json!({"word": prefix, "next": next, "probabilities": [ours, theirs]}),
        }
    }))
}

impl Args {
    fn difference(&self) -> Result<Option<Difference>> {
        let names = [&self.first, &self.second].map(|path| input::name(path));
        let (first, first_is_regex) = self.input.read_telling_regex(&self.first)?;
        let (second, second_is_regex) = self.input.read_telling_regex(&self.second)?;
        Ok(match (&first, &second) {
            (Model::Mealy(a), Model::Mealy(b)) => a.distinguishing_word(b).map(|word| {
                of_outputs(
                    &word,
                    [a, b].map(|machine| machine.run(&word).pop().flatten()),
                    &names,
                )
            }),
            (Model::Moore(a), Model::Moore(b)) => a.distinguishing_word(b).map(|word| {
                of_outputs(
                    &word,
                    [a, b].map(|machine| machine.output_after(&word)),
                    &names,
                )
            }),
            (Model::Pfa(a), Model::Pfa(b)) => of_distributions(a, b, &names)?,
            _ if first.has_outputs() || second.has_outputs() => bail!(
                "{} is {} and {} is {}, so they do not answer the same question",
                names[0],
                describe(&first),
                names[1],
                describe(&second)
            ),
            _ => {
                if matches!(first, Model::Pfa(_)) || matches!(second, Model::Pfa(_)) {
                    output::note(
                        "only one has probabilities: comparing the strings that are possible without smoothing",
                    );
                }
                // An expression matches text, so words of longer symbols are spelled out for it.
                let language = |model: &Model, name: &String| {
                    let spell_out =
                        (first_is_regex || second_is_regex) && !model.alphabet().is_single_chars();
                    let dfa = model.to_dfa().and_then(|dfa| {
                        if spell_out {
                            dfa.spelled()
                        } else {
                            Ok(dfa.into_owned())
                        }
                    });
                    dfa.with_context(|| name.clone())
                };
                of_languages(
                    [language(&first, &names[0])?, language(&second, &names[1])?],
                    &names,
                )
            }
        })
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.first, &self.second], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        match (self.difference()?, run.json) {
            (None, true) => output::write_json(output, &json!({"equivalent": true})),
            (None, false) => output::write_text(output, "equivalent\n"),
            (Some(Difference { mut report, .. }), true) => {
                report["equivalent"] = json!(false);
                output::write_json(output, &report)
            }
            (Some(Difference { text, .. }), false) => {
                output::write_text(output, format_args!("different: {text}\n"))
            }
        }
    }
}
