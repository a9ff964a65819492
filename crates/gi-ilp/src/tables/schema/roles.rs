//! What rules may do with each column.

use super::{Origin, infer, names};
use crate::syntax::Name;
use crate::tables::cell::{self, Scale};
use crate::tables::column::Column;
use crate::tables::link::Link;
use crate::tables::table::Table;

/// The share of a column's values that must be numbers, or dates. The rest count as missing.
const LEAST_READABLE: f64 = 0.9;
/// In a category, this share of the rows has a value that another row has too.
const LEAST_REPEATED: f64 = 0.25;
/// Values with more words than this, on average, are free text even if they repeat.
const MAX_MEAN_WORDS: f64 = 5.0;
/// A table of up to this many rows that others refer to is a list of categories.
const MAX_LOOKUP_ROWS: usize = 50;
/// A foreign key of up to this many codes, such as `JFK`, is a category too.
const MAX_CODES: usize = 128;

/// What rules may do with a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It is to be predicted, and is never read.
    Target,
    /// It is compared with constants.
    Category,
    /// It is compared with thresholds, and summed.
    Number,
    /// It is compared with thresholds.
    Date,
    /// It is a key, and serves only for joins.
    Key,
    /// It looks like an id, but refers to no table that was found, and is not used.
    Id,
    /// It is free text, or binary, and is not used.
    Text,
    /// It is empty, was left out, or may be a copy of the target.
    Ignored,
}

impl Role {
    /// A stable name for reports, such as `category`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Category => "category",
            Self::Number => "number",
            Self::Date => "date",
            Self::Key => "key",
            Self::Id => "id",
            Self::Text => "text",
            Self::Ignored => "ignored",
        }
    }

    /// Whether rules may test the column.
    pub fn is_tested(self) -> bool {
        matches!(self, Self::Category | Self::Number | Self::Date)
    }
}

/// The role that the values alone give: a number, a date, a category, text, or none if it is empty.
pub(super) fn by_values(column: &Column) -> Role {
    let known = column
        .texts()
        .zip(column.frequencies())
        .filter(|(text, _)| !cell::is_missing(text));
    let known = Vec::from_iter(known);
    let rows = |test: &dyn Fn(&str, u32) -> bool| -> f64 {
        known
            .iter()
            .filter(|&&(text, count)| test(text, count))
            .map(|&(_, count)| f64::from(count))
            .sum()
    };
    let all = rows(&|_, _| true);
    let is_padded = |text: &str| !cell::is_plain_number(text) && cell::number(text).is_some();
    if all == 0.0 {
        Role::Ignored
    } else if column.declared.has_blobs {
        Role::Text
    } else if rows(&|text, _| cell::is_plain_number(text)) >= LEAST_READABLE * all
        && !known.iter().any(|value| is_padded(value.0))
    {
        Role::Number
    } else if rows(&|text, _| !Scale::Date.read(text).is_nan()) >= LEAST_READABLE * all {
        Role::Date
    } else if rows(&|_, count| count > 1) >= LEAST_REPEATED * all && is_short(column) {
        Role::Category
    } else {
        Role::Text
    }
}

fn is_short(column: &Column) -> bool {
    let words: usize = column
        .texts()
        .map(|text| text.split_whitespace().count())
        .sum();
    words as f64 <= MAX_MEAN_WORDS * column.texts().len() as f64
}

/// The role of each column of the table at `position`.
pub(super) fn of_table(
    table: &Table,
    position: usize,
    key: &[Name],
    links: &[Link],
    origins: &[Origin],
) -> Vec<Role> {
    let role = |column: &Column| {
        let is_in = |names: &[Name]| names.contains(&column.name);
        let is_all = |names: &[Name]| names.len() == 1 && is_in(names);
        let own_keys = || {
            links
                .iter()
                .filter(|link| link.child == position)
                .map(|link| &link.key.columns)
        };
        let is_referred_to = links
            .iter()
            .any(|link| link.parent == position && is_all(&link.key.parent_columns));
        let may_be_data = links.iter().zip(origins).any(|(link, &origin)| {
            let key = &link.key;
            origin == Origin::Inferred
                && link.child == position
                && is_all(&key.columns)
                && infer::may_be_chance(column, &key.parent)
        });
        let is_id = names::is_id(&column.name);
        if column.declared.is_generated {
            return Role::Ignored;
        }
        if is_id {
            let is_key = is_in(key) || is_referred_to || own_keys().any(|names| is_in(names));
            return if is_key { Role::Key } else { Role::Id };
        }
        match by_values(column) {
            Role::Date => Role::Date,
            _ if is_all(key) || is_referred_to => Role::Key,
            Role::Category if column.texts().len() <= MAX_CODES => Role::Category,
            Role::Number if may_be_data => Role::Number,
            _ if own_keys().any(|names| is_all(names)) => Role::Key,
            Role::Number if infer::is_row_number(column) => Role::Id,
            Role::Number if column.is_unique() && names::may_be_id(&column.name) => Role::Id,
            role => role,
        }
    };
    let mut roles = Vec::from_iter(table.columns.iter().map(role));
    // The name of a genre is unique in its own table, but a category to the tracks that refer to it.
    let is_shared = links
        .iter()
        .any(|link| link.parent == position && link.matched >= 2 * link.parents_used().max(1));
    let is_only_names = roles.iter().filter(|&&role| role != Role::Key).count() == 1;
    if is_shared && (table.rows <= MAX_LOOKUP_ROWS || is_only_names) {
        let mut texts = roles
            .iter_mut()
            .zip(&table.columns)
            .filter(|(role, _)| **role == Role::Text);
        if let Some((role, _)) =
            texts.find(|(_, column)| is_short(column) && !column.declared.has_blobs)
        {
            *role = Role::Category;
        }
    }
    roles
}
