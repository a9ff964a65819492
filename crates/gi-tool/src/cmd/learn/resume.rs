//! `gi learn --state`: RPNI2 across several runs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gi_algos::{Budget, LearnError, Learned, Rpni2, Sample};
use serde_json::json;

use super::algorithm::{Algorithm, Outcome};
use crate::{UsageError, input, output};

#[derive(Debug, clap::Args)]
pub struct Resume {
    /// rpni2: go on from the examples saved in this file, if it exists, and save them all there
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

impl Resume {
    /// The file of the state, if one was named, once it is known to be usable.
    pub fn file(
        &self,
        algorithm: Algorithm,
        sample: &Path,
        model: Option<&Path>,
    ) -> Result<Option<&Path>> {
        let Some(state) = self.state.as_deref() else {
            return Ok(None);
        };
        if algorithm != Algorithm::Rpni2 {
            return Err(UsageError("--state needs --algorithm rpni2".into()).into());
        }
        let is_model = |model| std::path::absolute(model).ok() == std::path::absolute(state).ok();
        if input::is_dash(state) || model.is_some_and(is_model) {
            return Err(UsageError("--state needs a file of its own".into()).into());
        }
        output::check_destination(model, &[state])?;
        output::check_destination(Some(state), &[sample])?;
        Ok(Some(state))
    }
}

/// Adds `sample` to the state saved at `path`, if there is one, and saves the new state there.
pub fn learn(path: &Path, sample: &Sample, budget: Budget) -> Result<Outcome> {
    let meter = budget.start();
    let saved = if path.exists() {
        Rpni2::from_json_within(&input::read_text(path)?, budget)
            .with_context(|| input::name(path))?
    } else {
        Rpni2::new()
    };
    let mut learner = saved.budget(meter.remaining());
    let stop = match learner.extend(sample) {
        Err(error @ LearnError::Contradiction(_)) if sample.check_consistent().is_ok() => {
            return Err(error).with_context(|| format!("it contradicts {}", input::name(path)));
        }
        other => other?,
    };
    output::write_text(Some(path), learner.to_json())?;
    Ok(Learned {
        model: learner.model().clone().into(),
        report: json!({"examples": learner.len()}),
        stop,
    })
}
