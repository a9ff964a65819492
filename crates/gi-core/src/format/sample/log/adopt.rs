//! Reading a file as a model's log was read, as far as the file is like it.

use super::raw::RawLines;
use super::{json, lines, xes};
use crate::format::sample::table::{Layout, headings, whole_lines};
use crate::format::{Columns, LogSettings, SampleFormat, SampleReader};

impl SampleReader {
    /// This reader, with each saved setting that it does not have and that fits `start`.
    pub(super) fn adopt(&self, start: &str) -> Self {
        let mut reader = self.clone();
        let Some(saved) = reader.saved.take() else {
            return reader;
        };
        reader.adopt_pattern(&saved, start);
        reader.adopt_columns(saved.columns, start);
        if reader.messages.masks.is_empty() {
            reader.messages.masks = saved.messages.masks;
        }
        reader.messages.skip_unmatched |= saved.messages.skip_unmatched;
        reader.messages.keep_ids |= saved.messages.keep_ids;
        reader.file_order |= saved.file_order && reader.columns.time.is_empty();
        reader.positive = reader.positive.or(saved.positive);
        reader.windows = reader.windows.or(saved.windows);
        reader
    }

    fn adopt_pattern(&mut self, saved: &LogSettings, start: &str) {
        let Ok(raw) = RawLines::new(&saved.messages) else {
            return;
        };
        let is_other = || self.log_format(start).is_some() || self.finds_header(start);
        let fits = match self.format {
            Some(format) => format == SampleFormat::Raw,
            None => lines::filled(start).any(|line| raw.fits(line)) || !is_other(),
        };
        if fits && self.messages.pattern.is_none() {
            self.messages.pattern.clone_from(&saved.messages.pattern);
        }
    }

    fn adopt_columns(&mut self, saved: Columns, start: &str) {
        let format = self.log_format(start).or(self.format);
        let layout = match format {
            Some(SampleFormat::Xes) => None,
            Some(SampleFormat::Jsonl) => json::layout(start).ok(),
            Some(SampleFormat::Raw) => RawLines::new(&self.messages)
                .ok()
                .map(|raw| raw.layout(start)),
            Some(SampleFormat::Csv) | None => {
                let hopeful = self.clone().columns(saved.clone());
                Some(Layout::find(whole_lines(start.as_bytes()), &hopeful))
            }
            Some(_) => return,
        };
        let has = |name: &String| match &layout {
            Some(layout) => {
                let is_numbered = name
                    .parse()
                    .is_ok_and(|number: usize| number <= layout.width);
                is_numbered || headings::position(&layout.headings, name).is_some()
            }
            None => xes::has_key(start, name),
        };
        let own = &mut self.columns;
        let essential = [(&own.id, &saved.id), (&own.symbol, &saved.symbol)];
        let is_there = |(own, saved): (&Vec<_>, &Vec<_>)| !own.is_empty() || saved.iter().all(has);
        if !own.string.is_empty() || !essential.into_iter().all(is_there) {
            return;
        }
        for (own, saved) in [
            (&mut own.id, saved.id),
            (&mut own.symbol, saved.symbol),
            (&mut own.label, saved.label),
            (&mut own.output, saved.output),
            (&mut own.time, saved.time),
        ] {
            if own.is_empty() && saved.iter().all(has) {
                *own = saved;
            }
        }
    }
}
