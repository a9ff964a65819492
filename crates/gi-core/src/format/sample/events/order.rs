//! Putting the events of each trace in order of time.

use super::time::{Kind, Nanoseconds, Stamp};
use crate::format::{ParseError, ParseErrorKind};

/// The time of each event.
#[derive(Default)]
pub struct Times {
    /// What all the times must be like, and the first of them.
    first: Option<(Kind, String)>,
    /// Read with the day before the month, where a date leaves that open.
    day_first: Vec<Nanoseconds>,
    /// Read the other way. It stays empty until some date makes a difference.
    month_first: Vec<Nanoseconds>,
    is_not_day_first: bool,
    is_not_month_first: bool,
    lines: Vec<u32>,
}

impl Times {
    pub fn push(&mut self, text: &str, line: u32) -> Result<(), ParseErrorKind> {
        let found = Some(text).filter(|text| !text.is_empty());
        let stamp = Stamp::parse(text).ok_or_else(|| ParseErrorKind::unreadable_time(found))?;
        let (kind, first) = self
            .first
            .get_or_insert_with(|| (stamp.kind, text.to_owned()));
        if *kind != stamp.kind {
            let cause = format!("the time {text:?} cannot be compared with the first, {first:?}");
            return Err(ParseErrorKind::Time(cause));
        }
        self.is_not_day_first |= stamp.day_first.is_none();
        self.is_not_month_first |= stamp.month_first.is_none();
        if self.is_not_day_first && self.is_not_month_first {
            let cause = format!(
                "the date {text:?} has its day and month the other way round than an earlier one"
            );
            return Err(ParseErrorKind::Time(cause));
        }
        if stamp.day_first != stamp.month_first || !self.month_first.is_empty() {
            let known = self.month_first.len();
            self.month_first.extend_from_slice(&self.day_first[known..]);
            self.month_first.push(stamp.month_first.unwrap_or_default());
        }
        self.day_first.push(stamp.day_first.unwrap_or_default());
        self.lines.push(line);
        Ok(())
    }

    /// Sorts each trace in `order`, which lists events by number. Ties keep the order of arrival.
    pub fn sort(
        self,
        mut order: &mut [u32],
        lengths: impl Iterator<Item = u32>,
    ) -> Result<(), ParseError> {
        let Some((kind, _)) = self.first else {
            return Ok(());
        };
        let times = if self.is_not_day_first {
            &self.month_first
        } else {
            &self.day_first
        };
        let is_open =
            !self.month_first.is_empty() && !self.is_not_day_first && !self.is_not_month_first;
        let doubt = |cause: &str, event: u32| {
            ParseErrorKind::Time(cause.to_owned()).at(self.lines[event as usize] as usize)
        };
        for length in lengths {
            let (trace, rest) = order.split_at_mut(length as usize);
            order = rest;
            let time = |event: u32| times[event as usize];
            if let Some(period) = kind.period()
                && let Some(pair) = trace
                    .windows(2)
                    .find(|pair| time(pair[0]) - time(pair[1]) > period / 2)
            {
                let cause = "this time is either much earlier than the one before it in its trace, or in the next day or year; give whole dates";
                return Err(doubt(cause, pair[1]));
            }
            trace.sort_by_key(|&event| time(event));
            let other = |event: u32| (self.month_first[event as usize], event);
            if is_open
                && let Some(pair) = trace
                    .windows(2)
                    .find(|pair| other(pair[0]) > other(pair[1]))
            {
                let cause = "the order of this event depends on whether its date has the day or the month first; write dates as 2024-12-31";
                return Err(doubt(cause, pair[1]));
            }
        }
        Ok(())
    }
}
