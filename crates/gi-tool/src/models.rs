//! Reading and writing models.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::ValueEnum;
use gi_core::format::{Drawing, ParseErrorKind, RegexReader, RegexWriter};
use gi_core::{Grammar, Model, Sample, Smoothing};

use crate::output::{self, count};
use crate::{UsageError, input};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ModelFormat {
    /// The saved model
    Json,
    /// Graphviz DOT, as AALpy and LearnLib load it
    #[value(alias = "gv")]
    Dot,
    /// A drawing
    Svg,
    /// AT&T text, for OpenFst, HFST and foma
    Att,
    /// The symbol table that OpenFst needs beside the AT&T text
    Syms,
    /// An anchored regular expression
    #[value(alias = "re")]
    Regex,
    /// A right-linear grammar
    Grammar,
    /// One line a state, for a person to read
    #[value(alias = "txt")]
    Text,
}

impl ModelFormat {
    fn of_extension(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }
}

/// How models are read.
#[derive(Debug, Default, clap::Args)]
pub struct ModelInput {
    /// The model's format: json, dot, att, regex or grammar [default: told from the file]
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        hide_possible_values = true
    )]
    from: Option<ModelFormat>,
    /// The characters that . and [^a] range over, if the model is a regular expression
    #[arg(long, value_name = "CHARACTERS")]
    alphabet: Option<String>,
}

impl ModelInput {
    pub fn read(&self, path: &Path) -> Result<Model> {
        Ok(self.read_telling_regex(path)?.0)
    }

    /// The model, and whether it was a regular expression.
    pub fn read_telling_regex(&self, path: &Path) -> Result<(Model, bool)> {
        let text = input::read_text(path)?;
        let format = self.from.or(ModelFormat::of_extension(path));
        let is_regex = format == Some(ModelFormat::Regex)
            || (self.from.is_none() && text.trim_start().starts_with('^'));
        let model = match format {
            _ if is_regex => {
                let reader = self
                    .alphabet
                    .iter()
                    .fold(RegexReader::new(), |reader, text| {
                        reader.alphabet(text.chars())
                    });
                reader.read_line(&text).map(Model::from)
            }
            Some(ModelFormat::Att) => Model::from_att(&text),
            Some(ModelFormat::Grammar) => Model::from_grammar(&text),
            Some(ModelFormat::Svg | ModelFormat::Syms | ModelFormat::Text)
                if self.from.is_some() =>
            {
                return Err(
                    UsageError("--from takes json, dot, att, regex or grammar".into()).into(),
                );
            }
            _ => Model::parse(&text),
        };
        let model = model.map_err(|error| {
            let hint = if error.kind == ParseErrorKind::WideClass {
                ": name its characters with --alphabet"
            } else {
                ""
            };
            anyhow!("{}: {error}{hint}", input::name(path))
        })?;
        Ok((model, is_regex))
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

/// How messages call a kind of model.
pub fn describe(model: &Model) -> &'static str {
    match model {
        Model::Pfa(_) => "a probabilistic automaton",
        Model::Mealy(_) => "a Mealy machine",
        Model::Moore(_) => "a Moore machine",
        _ => "an acceptor",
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
    /// The most states that a drawing shows; rarer ones are folded away [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    draw_states: Option<u8>,
    /// The longest regular expression to write [default: 65536]
    #[arg(long, value_name = "BYTES")]
    max_length: Option<usize>,
}

impl ModelOutput {
    /// The file, unless the model goes to standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !input::is_dash(path))
    }

    /// The format that was asked for, if any. A file without an extension gets JSON.
    pub fn format(&self) -> Result<Option<ModelFormat>, UsageError> {
        let by_extension = |path: &Path| {
            match path.extension() {
            None => Ok(ModelFormat::Json),
            Some(extension) => ModelFormat::of_extension(path).ok_or_else(|| {
                UsageError(format!(
                    "no model format has the extension .{}: use .json, .dot, .svg, .att, .regex or .grammar, or add --to",
                    extension.display()
                ))
            }),
        }
        };
        self.to
            .map(Ok)
            .or(self.output.as_deref().map(by_extension))
            .transpose()
    }

    /// Writes `model`. A drawing shows how often the rows of `traffic` take each transition.
    pub fn write(
        &self,
        model: &Model,
        format: ModelFormat,
        traffic: Option<&Sample>,
    ) -> Result<()> {
        output::write_text(self.file(), self.render(model, format, traffic)?)
    }

    /// As [`write`](Self::write), for a model that is nowhere else: if the format cannot hold it, it
    /// is saved as JSON beside the file.
    pub fn write_learned(&self, model: &Model, format: ModelFormat, sample: &Sample) -> Result<()> {
        let traffic = (format == ModelFormat::Svg).then(|| sample.only_positives());
        let text = self
            .render(model, format, traffic.as_deref())
            .or_else(|error| {
                let spare = self
                    .file()
                    .map(|file| PathBuf::from(format!("{}.json", file.display())));
                let Some(spare) = spare.filter(|spare| !spare.exists()) else {
                    return Err(error);
                };
                output::write_text(Some(&spare), model.to_json())?;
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
    ) -> Result<String> {
        match (model, format) {
            (Model::Mealy(_) | Model::Moore(_), ModelFormat::Regex | ModelFormat::Grammar) => {
                bail!(
                    "{} has outputs, which a regular expression or a grammar cannot hold",
                    describe(model)
                )
            }
            (Model::Pfa(_), ModelFormat::Regex | ModelFormat::Grammar) => {
                output::note(
                    "probabilities are left out: this describes the strings that are possible without smoothing",
                );
            }
            (Model::Pfa(pfa), ModelFormat::Att) if pfa.smoothing() != Smoothing::None => {
                output::note("the smoothing is left out: AT&T text has no place for it");
            }
            _ => {}
        }
        Ok(match format {
            ModelFormat::Json => model.to_json(),
            ModelFormat::Dot => model.to_dot(),
            ModelFormat::Svg => self.draw(model, traffic)?,
            ModelFormat::Att => model.to_att()?,
            ModelFormat::Syms => model.att_symbols(),
            ModelFormat::Regex => {
                let writer = self
                    .max_length
                    .into_iter()
                    .fold(RegexWriter::new(), RegexWriter::max_length);
                writer
                    .write(&*model.to_dfa()?)
                    .context("cannot write the language")?
                    + "\n"
            }
            ModelFormat::Grammar => Grammar::from_nfa(model.as_nfa()).to_string(),
            ModelFormat::Text => model.to_string(),
        })
    }

    fn draw(&self, model: &Model, traffic: Option<&Sample>) -> Result<String> {
        let drawing = traffic
            .into_iter()
            .fold(Drawing::new(model), Drawing::counts);
        let drawing = self
            .draw_states
            .map(usize::from)
            .into_iter()
            .fold(drawing, Drawing::max_states);
        let folded = drawing.folded_states();
        if folded > 0 {
            let all = count(model.state_count(), "state");
            output::note(format_args!(
                "the drawing folds {folded} of {all} away; --draw-states shows more, and .json or .dot keeps all"
            ));
        }
        Ok(drawing.to_svg()?)
    }
}
