//! JSON Lines as a table. The headings are the keys of the first lines, and a nested key is `outer.inner`.

use std::borrow::Cow;
use std::fmt;
use std::io::BufRead;

use csv::StringRecord;
use hashbrown::HashMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::lines;
use crate::format::sample::table::{Layout, Visit};
use crate::format::{ParseError, ParseErrorKind};

/// An object below so many others is one value.
const MAX_DEPTH: usize = 8;
/// So is an object whose heading is longer than this, since each of its keys would repeat that.
const MAX_PATH_BYTES: usize = 1 << 10;
/// Keys past so many are likelier data than names of fields.
const MAX_HEADINGS: usize = 1 << 10;
/// The heading of a line that is a list alone.
const LIST_HEADING: &str = "events";

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Tells `visit` the heading and the JSON of each value in an object.
struct Fields<'v, 'a> {
    /// The keys of the objects around it, each with a dot.
    path: &'v mut String,
    depth: usize,
    visit: &'v mut dyn FnMut(&str, &'a str),
}

impl<'a> Visitor<'a> for Fields<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let outer = self.path.len();
        while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
            self.path.push_str(&key);
            let has_room = self.depth < MAX_DEPTH && self.path.len() <= MAX_PATH_BYTES;
            if value.get().starts_with('{') && has_room {
                self.path.push('.');
                let inner = Fields {
                    path: self.path,
                    depth: self.depth + 1,
                    visit: self.visit,
                };
                value
                    .deserialize_map(inner)
                    .map_err(serde::de::Error::custom)?;
            } else {
                (self.visit)(self.path, value.get());
            }
            self.path.truncate(outer);
        }
        Ok(())
    }
}

fn for_each_field<'a>(
    line: &'a str,
    path: &mut String,
    visit: &mut dyn FnMut(&str, &'a str),
) -> serde_json::Result<()> {
    if line.trim_start().starts_with('[') {
        let list: &RawValue = serde_json::from_str(line)?;
        visit(LIST_HEADING, list.get());
        return Ok(());
    }
    path.clear();
    let mut parser = serde_json::Deserializer::from_str(line);
    parser.deserialize_map(Fields {
        path,
        depth: 0,
        visit,
    })?;
    parser.end()
}

/// A value as a cell: a string without its quotes, `null` as nothing, and the rest as it is written.
fn cell(value: &str) -> serde_json::Result<Cow<'_, str>> {
    match value {
        "null" => Ok(Cow::Borrowed("")),
        _ if value.starts_with('"') => serde_json::from_str(value).map(|Text(text)| text),
        _ => Ok(Cow::Borrowed(value)),
    }
}

/// The items of a list of strings or numbers.
pub fn items(list: &str) -> Option<Vec<Cow<'_, str>>> {
    let values: Vec<&RawValue> = serde_json::from_str(list).ok()?;
    let item = |value: &&'_ RawValue| !value.get().starts_with(['{', '[']);
    if !values.iter().all(item) {
        return None;
    }
    values.iter().map(|value| cell(value.get()).ok()).collect()
}

fn broken(error: &serde_json::Error, line: usize) -> ParseError {
    let message = error.to_string();
    let cause = match message.rsplit_once(" at line ") {
        _ if error.is_eof() => "it is cut short",
        Some((cause, _)) => cause,
        None => &message,
    };
    let column = error.column().max(1);
    ParseErrorKind::Invalid(format!("not a JSON record, at column {column}: {cause}")).at(line)
}

/// The keys in `start` as headings, above its values. Fails if it opens with a broken line.
pub fn layout(start: &str) -> Result<Layout, ParseError> {
    let mut headings: Vec<String> = Vec::new();
    let mut body = Vec::new();
    let numbered = (1..).zip(start.lines());
    for (number, line) in numbered.filter(|(_, line)| !line.trim().is_empty()) {
        let mut cells = Vec::new();
        let parsed = for_each_field(line, &mut String::new(), &mut |heading, value| {
            let known = headings.iter().position(|known| known == heading);
            let column = known.unwrap_or(headings.len());
            if column < MAX_HEADINGS {
                headings.extend(known.is_none().then(|| heading.to_owned()));
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = cell(value).unwrap_or_default().into_owned();
            }
        });
        match parsed {
            Ok(()) => body.push(cells),
            Err(error) if body.is_empty() => return Err(broken(&error, number)),
            Err(_) => break,
        }
    }
    Ok(Layout::of_fields(headings, body.into_iter()))
}

/// Calls `visit` with each line as a record under `headings`, in which only the `wanted` cells are filled.
pub fn for_each(
    text: &mut dyn BufRead,
    headings: &[String],
    wanted: impl Fn(usize) -> bool,
    visit: Visit<'_>,
) -> Result<(), ParseError> {
    let numbered = headings.iter().map(String::as_str).zip(0..);
    let columns: HashMap<&str, usize> = numbered.filter(|&(_, column)| wanted(column)).collect();
    let mut cells = vec![String::new(); columns.values().max().map_or(0, |last| last + 1)];
    let mut path = String::new();
    let mut record = StringRecord::new();
    lines::for_each(text, |line, number| {
        let mut decoded = Ok(());
        let parsed = for_each_field(line, &mut path, &mut |heading, value| {
            if let Some(&column) = columns.get(heading) {
                match cell(value) {
                    Ok(text) => text.as_ref().clone_into(&mut cells[column]),
                    Err(error) => decoded = Err(error),
                }
            }
        });
        parsed
            .and(decoded)
            .map_err(|error| broken(&error, number))?;
        record.clear();
        for cell in &mut cells {
            record.push_field(cell);
            cell.clear();
        }
        visit(&record, number)
    })
}
