//! `gi learn --state`: RPNI2 across several runs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gi_algos::any::{self, Algorithm, Error, Outcome};
use gi_algos::{Budget, Rpni2, Sample};
use gi_core::format::SampleReader;

use crate::wording::{reword, tell};
use crate::{UsageError, input, output};

#[derive(Debug, clap::Args)]
pub struct Resume {
    /// rpni2: go on from the examples saved in this file, if it exists, and save them all there
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

impl Resume {
    /// The file of the state, if one was named.
    pub fn file(&self) -> Option<&Path> {
        self.state.as_deref()
    }

    /// Makes `reader` take symbols as the saved state has them. A state that cannot be read is
    /// reported later, after any misuse of the option.
    pub fn adapt(&self, reader: SampleReader) -> SampleReader {
        let saved = self
            .file()
            .filter(|path| path.is_file())
            .and_then(|path| input::read_text(path).ok());
        match saved.and_then(|text| Rpni2::saved_alphabet(&text).ok()) {
            Some(alphabet) => reader.for_alphabet(&alphabet),
            None => reader,
        }
    }
}

/// Fails if the file of the state is of no use to `algorithm`, or is another of the command's files.
pub fn check(
    state: &Path,
    algorithm: Algorithm,
    sample: &Path,
    model: Option<&Path>,
) -> Result<()> {
    if algorithm != Algorithm::Rpni2 {
        return Err(UsageError("--state needs --algorithm rpni2".into()).into());
    }
    output::check_update("--state", state, &[sample], model)
}

/// Adds `sample` to the state saved at `path`, if there is one, and saves the new state there.
pub fn learn(path: &Path, sample: &Sample, budget: Budget) -> Result<Outcome> {
    let saved = path.exists().then(|| input::read_text(path)).transpose()?;
    let (learned, state) = match any::resume(saved.as_deref(), sample, budget) {
        Err(Error::Resume(error)) => return Err(error).with_context(|| input::name(path)),
        Err(Error::ContradictsState(error)) => {
            bail!("it contradicts {}: {error}", input::name(path))
        }
        other => other.map_err(reword)?,
    };
    output::update(path, state)?;
    learned.report.notices.iter().for_each(tell);
    Ok(learned)
}
