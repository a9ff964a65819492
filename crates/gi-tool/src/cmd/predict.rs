//! `gi predict`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::run::Run;
use crate::samples::SampleArgs;
use crate::{input, models, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model in JSON or DOT
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    /// Write the predictions here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.model, &self.sample.path], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let model = models::read(&self.model)?;
        let verdicts = model.classify(&self.sample.read_for(&model)?.sample);
        if run.json {
            return output::write_json(
                output,
                &json!({"predictions": Vec::from_iter(verdicts.into_iter().map(u8::from))}),
            );
        }
        output::write_text(
            output,
            verdicts.iter().map(|&accepted| if accepted { "1\n" } else { "0\n" }).collect::<String>(),
        )
    }
}
