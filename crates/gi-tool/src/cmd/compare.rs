//! `gi compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gi_core::Dfa;
use gi_core::format::Legible;
use serde_json::json;

use crate::run::Run;
use crate::{input, models, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model in JSON or DOT
    first: PathBuf,
    /// Another
    second: PathBuf,
    /// Write the answer here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn read_dfa(path: &Path) -> Result<Dfa> {
    Ok(models::read(path)?.to_dfa().with_context(|| input::name(path))?.into_owned())
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.first, &self.second], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let (first, second) = (read_dfa(&self.first)?, read_dfa(&self.second)?);
        let Some(word) = first.distinguishing_word(&second) else {
            return if run.json {
                output::write_json(output, &json!({"equivalent": true}))
            } else {
                output::write_text(output, "equivalent\n")
            };
        };
        let [accepter, rejecter] =
            if first.accepts(&word) { inputs } else { [inputs[1], inputs[0]] }.map(input::name);
        if run.json {
            return output::write_json(
                output,
                &json!({"equivalent": false, "word": word, "accepted_by": accepter}),
            );
        }
        let names: Vec<String> = word.iter().map(|name| Legible(name).to_string()).collect();
        let spelling = if word.is_empty() { "the empty string".to_owned() } else { names.join(" ") };
        output::write_text(
            output,
            format_args!("different: {accepter} accepts, and {rejecter} rejects: {spelling}\n"),
        )
    }
}
