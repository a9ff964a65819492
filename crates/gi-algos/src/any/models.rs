//! Loading and saving models, in every format.

use std::path::Path;
use std::str::FromStr;

use gi_core::format::{AttReader, LogSettings, ModelFile};
use gi_core::text::{self, TextError};
use gi_core::{Grammar, LimitError, Model, Sample, Smoothing};

use super::error::{Error, describe, in_file};
use super::notice::Notice;
use super::options::SetIfGiven;

macro_rules! formats {
    ($($(#[$condition:meta])? $variant:ident([$($name:literal),+], $summary:literal))*) => {
        /// A way to write a model down. It parses from any of its names, in any case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ModelFormat {
            $($(#[$condition])? #[doc = $summary] $variant,)*
        }

        impl ModelFormat {
            /// Every format.
            pub const ALL: &[Self] = &[$($(#[$condition])? Self::$variant,)*];

            /// Its names, which are also its extensions. The usual one is first.
            pub fn names(self) -> &'static [&'static str] {
                match self {
                    $($(#[$condition])? Self::$variant => &[$($name),+],)*
                }
            }

            /// What it is, in a line.
            pub fn summary(self) -> &'static str {
                match self {
                    $($(#[$condition])? Self::$variant => $summary,)*
                }
            }
        }
    };
}

// A new format needs a row here. The compiler then asks for its arms in `read` and `write` below.
formats! {
    Json(["json"], "The saved model")
    Dot(["dot", "gv"], "Graphviz DOT, as AALpy loads it")
    #[cfg(feature = "svg")]
    Svg(["svg"], "A drawing")
    Att(["att"], "AT&T text, for OpenFst, HFST and foma")
    Syms(["syms"], "The symbol table that OpenFst needs beside the AT&T text")
    #[cfg(feature = "regex")]
    Regex(["regex", "re"], "An anchored regular expression")
    Grammar(["grammar"], "A right-linear grammar")
    Text(["text", "txt"], "One line a state, for a person to read")
}

impl ModelFormat {
    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The format that the extension of `path` names. A file without one is JSON.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        path.extension().map_or(Ok(Self::Json), |extension| {
            extension.to_string_lossy().parse()
        })
    }
}

impl FromStr for ModelFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = Self::ALL.iter().copied();
        all.find(|format| {
            format
                .names()
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        })
        .ok_or_else(|| Error::UnknownFormat(name.to_owned()))
    }
}

/// How a model is read. By default its format is told from the file.
#[derive(Clone, Debug, Default)]
pub struct ModelReader {
    /// The format.
    pub format: Option<ModelFormat>,
    /// The characters that `.` and `[^a]` range over, in a regular expression.
    pub alphabet: Option<String>,
    /// The label that reads nothing, in AT&T text.
    pub epsilon: Option<String>,
    /// Read AT&T text without its weights, which must otherwise be probabilities.
    pub ignore_weights: bool,
}

impl ModelReader {
    /// The format that is set, or that the start of `text` or the extension of its `path` shows.
    /// With `None`, it is one of those that [`Model::parse`] tells apart.
    pub fn format_of(&self, text: &str, path: Option<&Path>) -> Option<ModelFormat> {
        let by_extension = || path?.extension()?.to_str()?.parse().ok();
        match text.trim_start().chars().next() {
            _ if self.format.is_some() => self.format,
            #[cfg(feature = "regex")]
            Some('^') => Some(ModelFormat::Regex),
            _ => by_extension(),
        }
    }

    /// As [`read`](Self::read), with the settings of the model's log if it has some.
    pub fn read_file(&self, text: &str, path: Option<&Path>) -> Result<ModelFile, Error> {
        let may_be_saved = matches!(self.format_of(text, path), None | Some(ModelFormat::Json));
        if may_be_saved && text.trim_start().starts_with('{') {
            return Ok(ModelFile::from_json(text)?);
        }
        Ok(ModelFile::new(self.read(text, path)?, None))
    }

    /// Reads `text`, which may come from a file at `path`.
    pub fn read(&self, text: &str, path: Option<&Path>) -> Result<Model, Error> {
        let read_att = || {
            let reader = AttReader::new().set(AttReader::epsilon, self.epsilon.as_deref());
            Ok(reader.ignore_weights(self.ignore_weights).read(text)?)
        };
        let by_content = || {
            if AttReader::recognises(text) {
                read_att()
            } else {
                Ok(Model::parse(text)?)
            }
        };
        // A file that is merely named like a format that is never read may hold another.
        let write_only = || match self.format {
            Some(format) => Err(Error::WriteOnlyFormat(format.name())),
            None => by_content(),
        };
        match self.format_of(text, path) {
            None | Some(ModelFormat::Json | ModelFormat::Dot) => by_content(),
            Some(ModelFormat::Att) => read_att(),
            Some(ModelFormat::Grammar) => Ok(Model::from_grammar(text)?),
            #[cfg(feature = "regex")]
            Some(ModelFormat::Regex) => {
                use gi_core::format::RegexReader;
                let characters = self.alphabet.as_deref().map(str::chars);
                let reader = RegexReader::new().set(RegexReader::alphabet, characters);
                Ok(reader.read_acceptor(text)?.into())
            }
            #[cfg(feature = "svg")]
            Some(ModelFormat::Svg) => write_only(),
            Some(ModelFormat::Syms | ModelFormat::Text) => write_only(),
        }
    }
}

/// How a model is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModelWriter<'a> {
    /// The most states that a drawing shows; rarer ones are folded away.
    pub draw_states: Option<usize>,
    /// A drawing hides the transitions that are taken less than this share as often as the busiest.
    pub hide_rare: Option<f64>,
    /// A saved model says that its log is read with these settings.
    pub log: Option<&'a LogSettings>,
    /// A drawing shows how often these rows take each transition.
    pub counts: Option<&'a Sample>,
    /// The longest regular expression to write, in bytes.
    pub max_length: Option<usize>,
    /// The engine that a regular expression is written for. By default it suits all.
    #[cfg(feature = "regex")]
    pub dialect: Option<gi_core::format::RegexDialect>,
}

impl ModelWriter<'_> {
    /// The text of `model` in `format`. The `listener` is told what the format leaves out.
    pub fn write(
        &self,
        model: &Model,
        format: ModelFormat,
        mut listener: impl FnMut(Notice),
    ) -> Result<String, Error> {
        check_memory(model, format)?;
        Ok(match format {
            ModelFormat::Json => model.to_json_with(self.log),
            ModelFormat::Dot => model.to_dot(),
            #[cfg(feature = "svg")]
            ModelFormat::Svg => {
                use gi_core::format::Drawing;
                let drawing = Drawing::new(model)
                    .set(Drawing::counts, self.counts)
                    .set(Drawing::hide_rare, self.hide_rare)
                    .set(Drawing::max_states, self.draw_states);
                if self.hide_rare.is_some()
                    && self.counts.is_none()
                    && !matches!(model, Model::Pfa(_))
                {
                    listener(Notice::NothingRare);
                }
                let folded = drawing.folded_states();
                if folded > 0 {
                    listener(Notice::FoldedStates {
                        folded,
                        states: model.state_count(),
                    });
                }
                drawing.to_svg()?
            }
            ModelFormat::Att => {
                if matches!(model, Model::Pfa(pfa) if pfa.smoothing() != Smoothing::None) {
                    listener(Notice::SmoothingLeftOut);
                }
                model.to_att()?
            }
            ModelFormat::Syms => model.att_symbols(),
            #[cfg(feature = "regex")]
            ModelFormat::Regex => self.regex(model, listener)? + "\n",
            ModelFormat::Grammar => {
                check_language(model, listener)?;
                Grammar::from_nfa(model.as_nfa()).to_string()
            }
            ModelFormat::Text => model.to_string(),
        })
    }

    #[cfg(feature = "regex")]
    fn regex(&self, model: &Model, mut listener: impl FnMut(Notice)) -> Result<String, Error> {
        use gi_core::format::RegexWriter;
        check_language(model, &mut listener)?;
        let writer = RegexWriter::new()
            .set(RegexWriter::max_length, self.max_length)
            .set(RegexWriter::dialect, self.dialect);
        let regex = match model {
            Model::Regex(acceptor) => Ok(acceptor.regex().clone()),
            _ => writer.regex_of(&*model.to_dfa()?),
        };
        let regex = regex.map_err(Error::RegexTooLong)?;
        if self.dialect.is_none() && !regex.is_portable() {
            listener(Notice::NotPortable);
        }
        writer.write_regex(&regex).map_err(Error::RegexTooLong)
    }
}

/// Fails if `format` has a line for each transition of `model`, and those would not fit in memory.
fn check_memory(model: &Model, format: ModelFormat) -> Result<(), LimitError> {
    // A line without its symbol, and the transition's renumbered copy. Only JSON's text is sized ahead.
    let line = match format {
        ModelFormat::Json => 40,
        ModelFormat::Dot | ModelFormat::Att | ModelFormat::Grammar | ModelFormat::Text => 80,
        _ => return Ok(()),
    };
    let alphabet = model.alphabet();
    let name = alphabet.names().map(str::len).sum::<usize>() / alphabet.len().max(1);
    let lines = model.as_nfa().transition_count();
    let bytes = lines.saturating_mul(line + name);
    LimitError::check_memory("the model's text", bytes)
}

/// For the formats that hold only a language.
fn check_language(model: &Model, mut listener: impl FnMut(Notice)) -> Result<(), Error> {
    if model.has_outputs() {
        return Err(Error::OutputsInLanguage(describe(model)));
    }
    if matches!(model, Model::Pfa(_)) {
        listener(Notice::ProbabilitiesLeftOut);
    }
    Ok(())
}

/// Reads the model at `path`, in whatever format it is.
pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
    load_file(path).map(|file| file.model)
}

/// As [`load`], with the settings of the model's log, for [`open_like`](super::open_like).
pub fn load_file(path: impl AsRef<Path>) -> Result<ModelFile, Error> {
    let path = path.as_ref();
    in_file(path, || {
        ModelReader::default().read_file(&text::read_file(path)?, Some(path))
    })
}

/// Writes `model` in the format that the extension of `path` names, and returns what that leaves out.
/// The file is replaced whole or not at all.
pub fn save(model: &Model, path: impl AsRef<Path>) -> Result<Vec<Notice>, Error> {
    let path = path.as_ref();
    in_file(path, || {
        let mut notices = Vec::new();
        let format = ModelFormat::of_path(path)?;
        let text = ModelWriter::default().write(model, format, |notice| notices.push(notice))?;
        gi_core::internal::replacement::replace(path, text).map_err(TextError::from)?;
        Ok(notices)
    })
}
