//! `gi convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gi_core::Model;

use crate::models::{self, ModelFormat, ModelOutput};
use crate::run::Run;
use crate::{UsageError, input};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model in JSON or DOT
    model: PathBuf,
    /// Make it the smallest DFA for its language
    #[arg(long, alias = "minimise")]
    minimize: bool,
    #[command(flatten)]
    output: ModelOutput,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let format = self.output.format()?.or(run.json.then_some(ModelFormat::Json));
        let format =
            format.ok_or_else(|| UsageError("name a format with --to, or a file with --output".into()))?;
        let mut model = models::read(&self.model)?;
        if self.minimize {
            model = Model::from(model.to_dfa().with_context(|| input::name(&self.model))?.minimize());
        }
        self.output.write(&model, format)
    }
}
