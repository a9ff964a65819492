//! Telling JSON Lines and XES from their first lines.

use super::{json, lines};
use crate::format::sample::table::{Layout, whole_lines};
use crate::format::sample::vocabulary::is_label;
use crate::format::sample::{detect, doubt};
use crate::format::{SampleDoubt, SampleFormat, SampleReader};

impl SampleReader {
    /// Whether `start` is a table of several columns, with a header.
    pub(super) fn finds_header(&self, start: &str) -> bool {
        let layout = Layout::find(whole_lines(start.as_bytes()), self);
        layout.skipped > 0 && layout.width > 1
    }

    /// The format of a file that opens with `start`, if that is raw lines, JSON Lines or XES.
    pub(in crate::format::sample) fn log_format(&self, start: &str) -> Option<SampleFormat> {
        use SampleFormat::{Jsonl, Raw, Xes};
        match self.format {
            _ if self.messages.pattern.is_some() => return Some(Raw),
            Some(Jsonl | Raw | Xes) => return self.format,
            Some(_) => return None,
            None if self.whole_lines && !self.columns.are_named() => return None,
            None => {}
        }
        let mut lines = lines::filled(start);
        let first = lines.next()?;
        let (mark, rest) = first.split_at_checked(1)?;
        // JSON and XML are languages too, which a model may have been learned for.
        if !matches!(mark, "{" | "[" | "<")
            || self.has_symbol(mark)
            || detect::are_labelled_strings(&detect::survey(start), is_label)
        {
            return None;
        }
        match mark {
            "{" => rest.trim_start().starts_with('"').then_some(Jsonl),
            "[" => {
                // One list alone is likelier a list of strings than a trace.
                let has_more = lines.next().is_some() || self.known().is_some();
                let is_json = doubt::check_markup(start).is_err() && json::items(first).is_some();
                (has_more && is_json).then_some(Jsonl)
            }
            _ => {
                let is_xml = doubt::check_markup(start) == Err(SampleDoubt::Xml);
                (is_xml || first == "<log>").then_some(Xes)
            }
        }
    }
}
