//! Raw lines, which one regular expression cuts into cells.

use std::io::BufRead;

use csv::StringRecord;
use regex::Regex;

use super::lines;
use crate::format::sample::table::{Layout, Visit};
use crate::format::{Messages, ParseError, ParseErrorKind};

pub fn compile(pattern: &str) -> Result<Regex, ParseError> {
    Regex::new(pattern).map_err(|error| ParseErrorKind::Pattern(error.to_string()).at(None))
}

pub struct RawLines {
    pattern: Regex,
    skips_unmatched: bool,
}

impl RawLines {
    pub fn new(messages: &Messages) -> Result<Self, ParseError> {
        let Some(pattern) = &messages.pattern else {
            let cause = "raw lines need a pattern with named groups";
            return Err(ParseErrorKind::Pattern(cause.into()).at(None));
        };
        Ok(Self {
            pattern: compile(pattern)?,
            skips_unmatched: messages.skip_unmatched,
        })
    }

    pub fn fits(&self, line: &str) -> bool {
        self.pattern.is_match(line)
    }

    /// The named groups as headings, above the cells of the lines in `start`.
    pub fn layout(&self, start: &str) -> Layout {
        let names = || self.pattern.capture_names().flatten();
        let cells = |line| {
            let captures = self.pattern.captures(line)?;
            let cell = |name| captures.name(name).map_or("", |cell| cell.as_str().trim());
            Some(names().map(cell).map(str::to_owned).collect())
        };
        Layout::of_fields(
            names().map(str::to_owned).collect(),
            lines::filled(start).filter_map(cells),
        )
    }

    /// Calls `visit` with the cells of each line, and returns how many lines were passed over.
    pub fn for_each(&self, text: &mut dyn BufRead, visit: Visit<'_>) -> Result<usize, ParseError> {
        let names = self.pattern.capture_names().enumerate();
        let groups = Vec::from_iter(names.filter_map(|(group, name)| name.and(Some(group))));
        let mut locations = self.pattern.capture_locations();
        let mut record = StringRecord::new();
        let mut skipped = 0;
        lines::for_each(text, |line, number| {
            if self.pattern.captures_read(&mut locations, line).is_none() {
                if !self.skips_unmatched {
                    return Err(ParseErrorKind::unmatched(line).at(number));
                }
                skipped += 1;
                return Ok(());
            }
            record.clear();
            for &group in &groups {
                let (start, end) = locations.get(group).unwrap_or_default();
                record.push_field(&line[start..end]);
            }
            visit(&record, number)
        })?;
        Ok(skipped)
    }
}
