//! Giving the columns of a table their roles: as the user named them, by their headings, or by
//! what they hold.

use hashbrown::HashMap;

use super::headings::{
    self, CLASS, COUNT, ID, LABEL, OUTCOME, POSITION, STRING, SYMBOL, TIME, TRACE_LABEL,
};
use super::layout::Layout;
use crate::format::sample::events::{Kind, Stamp};
use crate::format::sample::split::{is_word, most, novelty};
use crate::format::sample::vocabulary::{Spelled, has_both, is_among, is_label, spelled};
use crate::format::{Labels, ParseError, ParseErrorKind, SampleDoubt, SampleFile, SampleReader};

/// How many columns a message lists, and how much of each name.
const SHOWN_COLUMNS: usize = 12;
const SHOWN_CHARS: usize = 40;

/// The positions of each role's columns. A table has either strings or symbols.
#[derive(Default)]
pub struct Roles {
    pub string: Vec<usize>,
    pub symbol: Vec<usize>,
    pub id: Vec<usize>,
    pub label: Vec<usize>,
    pub output: Vec<usize>,
    pub time: Vec<usize>,
    /// Whether the ids were only guessed to group events, and might number them.
    pub has_guessed_id: bool,
}

impl Roles {
    pub fn assign(layout: &Layout, reader: &SampleReader) -> Result<Self, ParseError> {
        let columns = &reader.columns;
        let find = |names: &[String]| named(layout, names);
        let mut roles = Self {
            string: find(&columns.string)?,
            symbol: find(&columns.symbol)?,
            id: find(&columns.id)?,
            label: find(&columns.label)?,
            output: find(&columns.output)?,
            time: find(&columns.time)?,
            has_guessed_id: false,
        };
        if !roles.string.is_empty() && !roles.symbol.is_empty() {
            return Err(missing(
                "a table has strings or events, but columns were named for both",
                layout,
            ));
        }
        if roles.string.is_empty() && roles.symbol.is_empty() {
            roles.symbol = roles.marked(layout, "symb");
            if roles.symbol.is_empty() {
                roles.symbol.extend(roles.headed(layout, SYMBOL));
            }
        }
        if roles.symbol.is_empty() {
            roles.complete_strings(layout, reader)?;
        } else {
            roles.complete_log(layout, reader)?;
        }
        if reader.labels == Labels::Ignored {
            roles.label.clear();
        }
        Ok(roles)
    }

    /// Fails if the ids of the log `file` were guessed, and turn out to number its events.
    pub fn check_grouping(&self, file: &SampleFile) -> Result<(), ParseError> {
        let traces = file.sample.len();
        if self.has_guessed_id && traces > 2 && traces == file.sample.symbol_count() {
            let cause = "no two rows have the same id, so it does not group events into traces";
            return Err(ParseErrorKind::MissingColumn(cause.into()).at(None));
        }
        Ok(())
    }

    pub fn is_free(&self, column: usize) -> bool {
        let roles = [
            &self.string,
            &self.symbol,
            &self.id,
            &self.label,
            &self.output,
            &self.time,
        ];
        !roles.iter().any(|role| role.contains(&column))
    }

    /// The free column with the likeliest of these headings.
    fn headed(&self, layout: &Layout, usual: &[&str]) -> Option<usize> {
        headings::likeliest(&layout.headings, usual, |column| self.is_free(column))
    }

    /// The free columns that are headed `role` or `role:name`.
    fn marked(&self, layout: &Layout, role: &str) -> Vec<usize> {
        let has_role = |&column: &usize| {
            self.is_free(column) && headings::has_role(&layout.headings[column], role)
        };
        (0..layout.headings.len()).filter(has_role).collect()
    }

    fn complete_log(&mut self, layout: &Layout, reader: &SampleReader) -> Result<(), ParseError> {
        let is_marked = |&column: &usize| {
            layout
                .headings
                .get(column)
                .is_some_and(|name| headings::has_role(name, "symb"))
        };
        let is_flexfringe = self.symbol.iter().all(is_marked);
        if self.id.is_empty() {
            let marked = self.marked(layout, "id");
            let usual = self.headed(layout, ID);
            let prefers_marked = usual.is_none() || (is_flexfringe && !marked.is_empty());
            self.id = if prefers_marked {
                marked
            } else {
                Vec::from_iter(usual)
            };
            self.has_guessed_id = !is_flexfringe;
        }
        if self.id.is_empty() && reader.windows.is_none() {
            return Err(missing(
                "no column is headed id, and none was named to group the events by",
                layout,
            ));
        }
        // In any other log, `type` is likelier the kind of an event than the class of its trace.
        if self.label.is_empty()
            && is_flexfringe
            && reader.columns.id.is_empty()
            && reader.columns.symbol.is_empty()
        {
            self.label = self.marked(layout, "type");
        }
        if self.label.is_empty() {
            self.label.extend(self.headed(layout, TRACE_LABEL));
        }
        if self.label.is_empty() && !reader.columns.are_named() {
            self.label
                .extend(headings::likeliest(&layout.headings, OUTCOME, |column| {
                    self.is_free(column) && self.labels_traces(layout, column)
                }));
        }
        if !reader.steps {
            self.output.clear();
        } else if self.output.is_empty() {
            self.output = self.marked(layout, "eval");
            if self.output.is_empty() {
                self.output.extend(self.headed(layout, &["output"]));
            }
        }
        if reader.file_order {
            self.time.clear();
        } else if self.time.is_empty() {
            self.time.extend(
                self.headed(layout, TIME)
                    .or_else(|| self.times_by_content(layout)),
            );
            // A date and a time of day may have a column each.
            let is_clock = |cell: &str| cell.find(':').is_some_and(|colon| colon <= 2);
            if self
                .time
                .iter()
                .any(|&column| most(layout.cells(column), is_clock))
            {
                let date = self.headed(layout, &["date", "day"]);
                self.time.splice(..0, date);
            }
        }
        Ok(())
    }

    /// Whether a column holds labels, and the same one throughout each trace.
    fn labels_traces(&self, layout: &Layout, column: usize) -> bool {
        let mut labels = HashMap::new();
        layout.body.iter().all(|cells| {
            let id = Vec::from_iter(self.id.iter().map(|&id| cells.get(id)));
            let label = cells.get(column).filter(|label| is_label(label));
            label.is_some_and(|label| *labels.entry(id).or_insert(label) == label)
        })
    }

    /// The first free column that holds dates. Numbers could be anything, and need a heading too.
    fn times_by_content(&self, layout: &Layout) -> Option<usize> {
        let holds = |column: usize, test: fn(Kind) -> bool| {
            let is_time = |cell: &String| Stamp::parse(cell).is_some_and(|time| test(time.kind));
            self.is_free(column)
                && layout
                    .body
                    .iter()
                    .all(|cells| cells.get(column).is_some_and(is_time))
        };
        let has_numbers = |column| holds(column, |kind| kind == Kind::Number);
        let has_dates = |column| holds(column, |kind| !matches!(kind, Kind::Number | Kind::Clock));
        let is_stamp = |column: usize| {
            let heading = layout.headings.get(column);
            heading.is_some_and(|heading| headings::plain(heading).contains("timestamp"))
        };
        (0..layout.width)
            .find(|&column| has_dates(column) || (is_stamp(column) && has_numbers(column)))
            .or_else(|| headings::likeliest(&layout.headings, POSITION, has_numbers))
    }

    fn complete_strings(
        &mut self,
        layout: &Layout,
        reader: &SampleReader,
    ) -> Result<(), ParseError> {
        let is_named = !self.string.is_empty();
        if !is_named && !(self.time.is_empty() && self.output.is_empty()) {
            return Err(missing(
                "no column is headed symb, and none was named for the events",
                layout,
            ));
        }
        if !is_named && layout.width == 2 && has_both(layout.headings.iter().map(String::as_str)) {
            return Err(SampleDoubt::Sections.into());
        }
        if !is_named {
            self.string.extend(self.headed(layout, STRING));
        }
        if self.label.is_empty() {
            self.label.extend(self.headed(layout, LABEL));
        }
        if self.id.is_empty() {
            self.id.extend(self.headed(layout, ID));
        }
        let unclear = |cause: &str| match layout.skipped {
            0 => SampleDoubt::Columns.into(),
            _ => missing(cause, layout),
        };
        if self.label.is_empty() {
            self.label
                .extend(self.labels_by_content(layout, reader).map_err(unclear)?);
        }
        if self.label.is_empty() && !reader.columns.are_named() {
            self.label.extend(self.headed(layout, CLASS));
        }
        if self.string.is_empty() {
            self.string = self.spare(layout);
        }
        // Ids that come again group events, so the rows are no strings.
        let repeats = |&column: &usize| novelty(layout.cells(column)) <= 0.75;
        if !is_named && (self.string.len() != 1 || self.id.iter().any(repeats)) {
            return Err(unclear(
                "nothing tells which column has the strings, or the events",
            ));
        }
        let has_classes = |column: usize| most(layout.cells(column), is_word) && repeats(&column);
        let needs_labels = !is_named
            && self.label.is_empty()
            && reader.labels != Labels::Ignored
            && reader.known().is_none();
        if needs_labels && self.spare(layout).into_iter().any(has_classes) {
            return Err(unclear("nothing tells whether a column has labels"));
        }
        Ok(())
    }

    /// The columns that have no role yet, and hold something other than an index.
    fn spare(&self, layout: &Layout) -> Vec<usize> {
        let is_filled = |column| layout.body.is_empty() || layout.cells(column).next().is_some();
        let is_spare = |&column: &usize| {
            self.is_free(column) && is_filled(column) && !(column == 0 && layout.is_index(column))
        };
        (0..layout.width).filter(is_spare).collect()
    }

    /// The one column that holds labels, if there is one.
    fn labels_by_content(
        &self,
        layout: &Layout,
        reader: &SampleReader,
    ) -> Result<Option<usize>, &'static str> {
        let heading = |column: usize| layout.headings.get(column).map_or("", String::as_str);
        let mut found = self.spare(layout);
        if layout.width < 2 {
            return Ok(None);
        }
        found.retain(|&column| {
            layout.has_labels(column, reader)
                && !is_among(heading(column), COUNT)
                && !(reader.columns.are_named() && headings::has_role(heading(column), "type"))
        });
        if found.len() > 1 && found.iter().any(|&column| has_both(layout.cells(column))) {
            found.retain(|&column| has_both(layout.cells(column)));
        }
        let is_reversed = |column: usize| {
            let name = headings::plain(heading(column));
            name.len() > 1 && spelled(name.trim_start_matches("is")) == Some(Spelled::Negative)
        };
        match found[..] {
            [] => Ok(None),
            _ if reader.labels == Labels::Ignored => Ok(found.pop()),
            [column] if is_reversed(column) && reader.positive.is_none() => {
                Err("a column marks the negative rows, so its positive label must be named")
            }
            [column] => Ok(Some(column)),
            _ => Err("several columns could be the labels"),
        }
    }
}

/// The columns that have these headings or, failing that, these numbers from 1.
fn named(layout: &Layout, names: &[String]) -> Result<Vec<usize>, ParseError> {
    let find = |name: &String| {
        let numbered = || {
            name.parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&column| column < layout.width)
        };
        let found = headings::position(&layout.headings, name).or_else(numbered);
        found.ok_or_else(|| missing(&format!("no column is headed {name:?}"), layout))
    };
    names.iter().map(find).collect()
}

fn missing(cause: &str, layout: &Layout) -> ParseError {
    let (intro, cells) = match layout.body.first() {
        Some(first) if layout.skipped == 0 => ("the first row is", first),
        _ => ("the columns are", &layout.headings),
    };
    let shown = cells.iter().take(SHOWN_COLUMNS);
    let shown = Vec::from_iter(
        shown.map(|name| format!("{:?}", name.chars().take(SHOWN_CHARS).collect::<String>())),
    );
    ParseErrorKind::MissingColumn(format!("{cause}; {intro} {}", shown.join(", "))).at(None)
}
