//! Reading a sample from text, in whichever format.

use super::SampleFormat::{Abbadingo, Chars, Pautomac, Stamina, Tokens};
use super::{
    SampleFile, SampleReader, accents, detect, rows, split, strings, whole_lines, wrapping,
};
use crate::format::{ParseError, ParseErrorKind};

impl SampleReader {
    /// Reads `text`.
    pub fn read(&self, text: &str) -> Result<SampleFile, ParseError> {
        #[cfg(feature = "logs")]
        if self.needs_stream(text) {
            let stream = self.open(text.as_bytes());
            return stream.map_err(super::table::unreadable)?.read();
        }
        self.finish(self.read_rows(text)?)
    }

    pub(super) fn read_rows(&self, text: &str) -> Result<SampleFile, ParseError> {
        wrapping::check(text, self)?;
        if let Some(format @ (Abbadingo | Stamina | Pautomac)) = self.format {
            return rows::read(text, format, self);
        }
        if self.whole_lines && whole_lines::applies(text, self) {
            return whole_lines::read(text, self);
        }
        if self.format.is_none()
            && (!self.whole_lines || whole_lines::has_fields(text))
            && !self.columns.are_named()
            && let Some(file) = detect::read_fields(text, &detect::survey(text), self)?
        {
            return Ok(file);
        }
        #[cfg(feature = "csv")]
        if let Some(file) = self.read_if_table(text)? {
            return Ok(file);
        }
        match self.format {
            _ if self.messages.pattern.is_some()
                || self.format.is_some_and(|format| !format.is_written()) =>
            {
                let cause = "reading such a log needs the feature logs";
                Err(ParseErrorKind::Invalid(cause.into()).at(None))
            }
            _ if self.wants_table() => Err(ParseErrorKind::Invalid(
                "reading a table needs the feature csv".into(),
            )
            .at(None)),
            Some(format @ (Chars | Tokens)) => {
                let split = split::choose(std::iter::empty(), self)?;
                strings::read(strings::of_lines(text), split, format, self)
            }
            _ => detect::read_lines(text, self),
        }
    }

    /// What is done to the rows of every format.
    pub(super) fn finish(&self, mut file: SampleFile) -> Result<SampleFile, ParseError> {
        file.sample = accents::symbols(file.sample, self.known());
        file.outputs = file
            .outputs
            .map(|outputs| accents::symbols(outputs, self.known()));
        file.settings = self.settings(file.is_log);
        match self.windows {
            Some(windows) if file.window_starts.is_none() => file
                .into_windows(windows)
                .map_err(|limit| ParseErrorKind::from(limit).at(None)),
            _ => Ok(file),
        }
    }
}
