//! Reading and writing models.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use gi_core::Model;

use crate::{UsageError, input, output};

/// Reads a model in any format that can be read.
pub fn read(path: &Path) -> Result<Model> {
    Model::parse(&input::read_text(path)?).with_context(|| input::name(path))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ModelFormat {
    /// The saved model
    Json,
    /// Graphviz DOT, as AALpy and LearnLib load it
    #[value(alias = "gv")]
    Dot,
    /// A drawing
    Svg,
    /// One line a state, for a person to read
    #[value(alias = "txt")]
    Text,
}

impl ModelFormat {
    pub fn render(self, model: &Model) -> Result<String> {
        Ok(match self {
            Self::Json => model.to_json(),
            Self::Dot => model.to_dot(),
            Self::Svg => model.to_svg()?,
            Self::Text => model.to_string(),
        })
    }
}

/// Where a model goes, and in what format.
#[derive(Debug, clap::Args)]
pub struct ModelOutput {
    /// Write the model here, in the format that the extension names
    #[arg(short, long = "output", value_name = "FILE")]
    output: Option<PathBuf>,
    /// The model's format [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<ModelFormat>,
}

impl ModelOutput {
    /// The file, unless the model goes to standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !input::is_dash(path))
    }

    /// The format that was asked for, if any. A file without an extension gets JSON.
    pub fn format(&self) -> Result<Option<ModelFormat>, UsageError> {
        let by_extension = |path: &Path| match path.extension().map(|extension| extension.to_string_lossy()) {
            None => Ok(ModelFormat::Json),
            Some(extension) => ModelFormat::from_str(&extension, true).map_err(|_| {
                UsageError(format!(
                    "no model format has the extension .{extension}: use .json, .dot or .svg, or add --to"
                ))
            }),
        };
        self.to.map(Ok).or(self.output.as_deref().map(by_extension)).transpose()
    }

    pub fn write(&self, model: &Model, format: ModelFormat) -> Result<()> {
        output::write_text(self.file(), format.render(model)?)
    }
}
