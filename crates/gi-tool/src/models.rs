//! Reading and writing models.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gi_algos::any::{self, Data, Error, ModelFormat, ModelReader, ModelWriter, describe};
use gi_core::format::{LogSettings, ModelFile, ParseErrorKind, RegexDialect};
use gi_core::{Model, Sample};

use crate::{UsageError, input, output, wording};

fn format_parser() -> impl TypedValueParser<Value = ModelFormat> {
    let value = |format: &ModelFormat| {
        PossibleValue::new(format.name())
            .aliases(&format.names()[1..])
            .help(format.summary())
    };
    PossibleValuesParser::new(ModelFormat::ALL.iter().map(value))
        .try_map(|name| name.parse::<ModelFormat>())
}

// How models are read.
#[derive(Debug, Default, clap::Args)]
pub struct ModelInput {
    /// The model's format: json, dot, att, regex or grammar [default: told from the file]
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        value_parser = format_parser(),
        hide_possible_values = true
    )]
    from: Option<ModelFormat>,
    /// The characters that . and [^a] range over, if the model is a regular expression
    #[arg(long, value_name = "CHARACTERS")]
    alphabet: Option<String>,
    /// The label that reads nothing, if the model is AT&T text [default: told from the file]
    #[arg(long, value_name = "LABEL")]
    epsilon: Option<String>,
    /// Read AT&T text without its weights
    #[arg(long)]
    ignore_weights: bool,
}

impl ModelInput {
    pub fn read(&self, path: &Path) -> Result<Model> {
        Ok(self.read_file(path)?.model)
    }

    /// The model, with the settings of its log.
    pub fn read_file(&self, path: &Path) -> Result<ModelFile> {
        let text = input::read_text(path)?;
        let reader = ModelReader {
            format: self.from,
            alphabet: self.alphabet.clone(),
            epsilon: self.epsilon.clone(),
            ignore_weights: self.ignore_weights,
        };
        reader
            .read_file(&text, Some(path))
            .map_err(|error| match error {
                Error::Parse(error) if error.kind == ParseErrorKind::WideClass => {
                    anyhow!(
                        "{}: {error}: name its characters with --alphabet",
                        input::name(path)
                    )
                }
                Error::Parse(error) if error.kind == ParseErrorKind::AmbiguousZero => {
                    anyhow!(
                        "{}: {error}: add --epsilon @0@ if it is a symbol, or --epsilon 0 if not",
                        input::name(path)
                    )
                }
                Error::Parse(error) if error.kind == ParseErrorKind::OtherWeights => {
                    anyhow!(
                        "{}: {error}: --ignore-weights reads the model without them",
                        input::name(path)
                    )
                }
                Error::Parse(error) => anyhow!("{}: {error}", input::name(path)),
                other => wording::reword(other),
            })
    }
}

/// Reads a model whose meaning is a language, in whatever format it is.
pub fn read(path: &Path) -> Result<Model> {
    let model = ModelInput::default().read(path)?;
    if model.has_outputs() {
        bail!(
            "{} is {}, not an acceptor",
            input::name(path),
            describe(&model)
        );
    }
    Ok(model)
}

// Where a model goes, and in what format.
#[derive(Debug, clap::Args)]
pub struct ModelOutput {
    /// Write the model here, in the format that the extension names
    #[arg(short, long = "output", value_name = "FILE")]
    output: Option<PathBuf>,
    /// The model's format [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format_parser())]
    to: Option<ModelFormat>,
    /// Make it a complete DFA: missing transitions lead to a rejecting sink
    #[arg(long)]
    complete: bool,
    /// The most states that a drawing shows; rarer ones are folded away [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    draw_states: Option<u8>,
    /// In a drawing, hide the transitions that are taken less than this share as often as the busiest
    #[arg(long, value_name = "SHARE", value_parser = crate::run::share)]
    hide_rare: Option<f64>,
    /// The longest regular expression to write [default: 65536]
    #[arg(long, value_name = "BYTES")]
    max_length: Option<usize>,
    /// The engine that a regular expression is for: rust, pcre, python, javascript or grep [default: portable, which suits all]
    #[arg(long, value_name = "ENGINE")]
    dialect: Option<RegexDialect>,
}

impl ModelOutput {
    /// The file, unless the model goes to standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !input::is_dash(path))
    }

    /// The format that was asked for, if any. A file without an extension gets JSON.
    pub fn format(&self) -> Result<Option<ModelFormat>, UsageError> {
        let (None, Some(path)) = (self.to, &self.output) else {
            return Ok(self.to);
        };
        let format = ModelFormat::of_path(path).map_err(|_| {
            let extension = path.extension().unwrap_or_default().display();
            UsageError(format!(
                "no model format has the extension .{extension}: use .json, .dot, .svg, .att, .regex or .grammar, or add --to"
            ))
        })?;
        Ok(Some(format))
    }

    /// `model` in the shape that was asked for.
    pub fn shape(&self, model: Model) -> Result<Model> {
        if self.complete {
            Ok(any::complete(&model)?)
        } else {
            Ok(model)
        }
    }

    /// Writes `model`. A drawing shows how often the rows of `traffic` take each transition.
    pub fn write(
        &self,
        model: &Model,
        format: ModelFormat,
        traffic: Option<&Sample>,
        log: Option<&LogSettings>,
    ) -> Result<()> {
        output::write_text(self.file(), self.render(model, format, traffic, log)?)
    }

    /// As [`write`](Self::write), for a model that is nowhere else: if the format cannot hold it, it
    /// is saved as JSON beside the file.
    pub fn write_learned(
        &self,
        model: &Model,
        format: ModelFormat,
        data: &Data,
        log: Option<&LogSettings>,
    ) -> Result<()> {
        let strings = (format == ModelFormat::Svg).then(|| data.strings());
        let traffic = strings.as_deref().map(Sample::only_positives);
        let text = self
            .render(model, format, traffic.as_deref(), log)
            .or_else(|error| {
                let spare = self
                    .file()
                    .map(|file| PathBuf::from(format!("{}.json", file.display())));
                let Some(spare) = spare.filter(|spare| !spare.exists()) else {
                    return Err(error);
                };
                output::write_text(
                    Some(&spare),
                    self.render(model, ModelFormat::Json, None, log)?,
                )?;
                bail!(
                    "{error:#}; the model was saved as {} instead",
                    spare.display()
                )
            })?;
        output::write_text(self.file(), text)
    }

    fn render(
        &self,
        model: &Model,
        format: ModelFormat,
        traffic: Option<&Sample>,
        log: Option<&LogSettings>,
    ) -> Result<String> {
        let writer = ModelWriter {
            draw_states: self.draw_states.map(usize::from),
            hide_rare: self.hide_rare,
            log,
            counts: traffic,
            max_length: self.max_length,
            dialect: self.dialect,
        };
        Ok(writer.write(model, format, |notice| wording::tell(&notice))?)
    }
}
