//! Words that are in memory already, under the rules of a reader.

use super::accents;
use super::rows::fields;
use crate::SampleBuilder;
use crate::format::{ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader};

/// How a text is cut into symbols.
#[derive(Clone, Copy, Debug)]
enum Cut {
    Characters,
    AtBlanks,
    /// The model's tokens have blanks of their own.
    Unknown,
}

/// Collects words into a [`SampleFile`], with nothing guessed, trimmed or passed over. Accents and
/// windows are treated as in a file.
///
/// ```
/// use gi_core::format::SampleReader;
///
/// let mut words = SampleReader::new().words();
/// words.push_text("cafe\u{301}", true)?;
/// words.push_tokens(["c", "a"].into_iter(), false)?;
/// let file = words.finish(None)?;
/// assert_eq!(Vec::from_iter(file.sample.alphabet().names()), ["a", "c", "f", "é"]);
/// # Ok::<(), gi_core::format::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct WordList {
    reader: SampleReader,
    cut: Cut,
    builder: SampleBuilder,
}

impl SampleReader {
    /// An empty list of words.
    pub fn words(&self) -> WordList {
        let has_blank = |name: &str| name.contains(char::is_whitespace);
        let cut = match (self.format, self.known()) {
            (Some(SampleFormat::Tokens), _) => Cut::AtBlanks,
            (Some(SampleFormat::Chars), _) | (_, None) => Cut::Characters,
            (_, Some(known)) if known.is_single_chars() => Cut::Characters,
            (_, Some(known)) if known.names().any(has_blank) => Cut::Unknown,
            (_, Some(_)) => Cut::AtBlanks,
        };
        WordList {
            reader: self.clone(),
            cut,
            builder: SampleBuilder::new(),
        }
    }
}

impl WordList {
    /// Adds the characters of `text`. In the format `tokens`, or for a model of tokens, it is cut at
    /// its blanks instead, which fails if those tokens have blanks themselves.
    #[inline]
    pub fn push_text(&mut self, text: &str, label: bool) -> Result<(), ParseError> {
        match self.cut {
            Cut::Characters => {
                let text = accents::characters(text, self.reader.known());
                let pushed = self.builder.push_chars(&text, Some(label), 0);
                pushed.map_err(|limit| ParseErrorKind::from(limit).at(None))
            }
            Cut::Unknown if !text.is_empty() => {
                let cause = "the model's symbols have blanks, so a word must be a list of them";
                Err(ParseErrorKind::Invalid(cause.into()).at(None))
            }
            Cut::AtBlanks | Cut::Unknown => self.push_tokens(fields(text), label),
        }
    }

    /// Adds the word whose symbols have these names.
    #[inline]
    pub fn push_tokens<'a>(
        &mut self,
        tokens: impl Iterator<Item = &'a str>,
        label: bool,
    ) -> Result<(), ParseError> {
        match self.builder.push_line(tokens, Some(label), 0) {
            Ok(_) => Ok(()),
            Err(limit) => Err(ParseErrorKind::from(limit).at(None)),
        }
    }

    /// The words as a file would give them. There may be one of `classes` for each, and they are
    /// then all positive. A window has the number of its word, from 1, as its id.
    pub fn finish(self, classes: Option<Vec<String>>) -> Result<SampleFile, ParseError> {
        let mut file = SampleFile::new(self.builder.build(), SampleFormat::Tokens, true);
        let words = file.sample.len();
        if self.reader.windows.is_some() {
            file.ids = Some((1..=words).map(|number| number.to_string()).collect());
        }
        if let Some(classes) = classes {
            if classes.len() != words {
                let cause = format!("there are {words} words, but {} classes", classes.len());
                return Err(ParseErrorKind::Invalid(cause).at(None));
            }
            file.sample = file.sample.map_labels(|_| Some(true));
            file.classes = Some(classes.into_iter().map(Some).collect());
        }
        self.reader.finish(file)
    }
}
