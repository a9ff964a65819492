//! Reading a sample from text, in whichever format.

use super::rows::{self, Padding, Style};
use super::{Labels, SampleFile, SampleFormat, SampleReader, detect, dialect, quotes};
use crate::format::ParseError;
use crate::format::lines::uncommented_lines;

impl SampleReader {
    /// Reads `text`.
    pub fn read(&self, text: &str) -> Result<SampleFile, ParseError> {
        #[cfg(feature = "csv")]
        if self.format.map_or_else(
            || self.looks_like_log(text),
            |format| format == SampleFormat::Csv,
        ) {
            return self.read_log(text.as_bytes());
        }
        let plain = quotes::dropped(text);
        let text = plain.as_deref().unwrap_or(text);
        let mut file = match self.labels {
            Labels::Boolean => self.read_rows(text, false)?,
            Labels::Classes => self.read_rows(text, true)?,
            Labels::Ignored => self
                .read_rows(text, false)
                .or_else(|_| self.read_rows(text, true))?
                .without_labels(),
            Labels::BooleanOrClasses => self.read_rows(text, false).or_else(|error| match self
                .read_rows(text, true)
            {
                Ok(file) if file.classes.is_some() && file.has_clear_classes() => Ok(file),
                Err(later) if later.line > error.line => Err(later),
                _ => Err(error),
            })?,
        };
        if file.format == SampleFormat::Abbadingo {
            let declares_attributes = uncommented_lines(text)
                .next()
                .is_some_and(|(_, header)| header.contains(':'));
            file = dialect::strip(
                file,
                declares_attributes,
                self.alphabet.as_ref(),
                self.steps,
            );
        }
        self.cut(file)
    }

    fn read_rows(&self, text: &str, has_classes: bool) -> Result<SampleFile, ParseError> {
        match self.format {
            Some(format) => rows::read(
                text,
                format,
                Style {
                    padding: Padding::IsText,
                    has_classes,
                },
            ),
            None => detect::read(
                text,
                self,
                Style {
                    padding: Padding::IsDropped,
                    has_classes,
                },
            ),
        }
    }
}
