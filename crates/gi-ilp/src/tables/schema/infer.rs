//! Keys that no schema declares, from names and values.

use super::names::{self, Likeness};
use crate::syntax::Name;
use crate::tables::cell::{self, Scale};
use crate::tables::column::{Column, NULL};
use crate::tables::error::TableError;
use crate::tables::link::{Link, first_repeat};
use crate::tables::table::{ForeignKey, Table, Tables};

/// The most columns in a primary key that is inferred.
const MAX_KEY_COLUMNS: usize = 3;
/// Fewer consecutive integers than this may be data.
const LEAST_ROW_NUMBERS: usize = 10;
/// A column that is named as its table's key, with this share of distinct values, is meant as one.
const NEARLY_UNIQUE: f64 = 0.75;
/// The share of rows that must find a parent, if names suggest the key, and if only values do.
const NAMED_MATCHES: f64 = 0.25;
const UNNAMED_MATCHES: f64 = 0.95;
/// Small integers are in every key. Without a name, they must be this many, and this share of it.
const LEAST_UNNAMED_VALUES: usize = 8;
const LEAST_UNNAMED_COVER: f64 = 0.4;
/// If the column is not even named as an id, they must be this many, and span this share of the key's range.
const LEAST_PLAIN_VALUES: usize = 20;
const LEAST_PLAIN_SPAN: f64 = 0.9;
/// Numbers that are named after a table, but not as an id, must span this share of its key's range.
const LEAST_NAMED_SPAN: f64 = 0.5;

/// Whether the column counts its rows, as the index that a data frame exports.
pub(super) fn is_row_number(column: &Column) -> bool {
    let values = || column.on_scale(Scale::Number).iter().copied();
    column.is_unique()
        && column.codes.len() >= LEAST_ROW_NUMBERS
        && values()
            .next()
            .is_some_and(|first| first == 0.0 || first == 1.0)
        && values()
            .zip(values().skip(1))
            .all(|(last, next)| next == last + 1.0)
}

fn is_own_id(table: &Table, column: &Column) -> bool {
    let is_bare_id = names::is_bare(&column.name) && names::is_id(&column.name);
    is_bare_id
        || (names::may_be_id(&column.name)
            && names::likeness(&column.name, &table.name) == Likeness::Same)
}

fn has_fractions(column: &Column) -> bool {
    column.has_only_numbers()
        && column
            .on_scale(Scale::Number)
            .iter()
            .any(|value| value.fract().abs() > 0.0)
}

/// The columns that identify a row, among those that `is_allowed`; none if there are no such.
pub(super) fn primary_key(
    tables: &Tables,
    table: &Table,
    is_allowed: impl Fn(&Column) -> bool,
) -> Vec<Name> {
    let columns = Vec::from_iter(table.columns.iter().filter(|column| is_allowed(column)));
    let is_named_elsewhere = |column: &Column| {
        let mut others = tables
            .tables
            .iter()
            .filter(|other| other.name != table.name);
        others.any(|other| other.column(&column.name).is_ok())
    };
    let unique = || columns.iter().filter(|column| column.is_unique());
    let first = columns.first().filter(|first| {
        let is_key_like = !first.has_only_numbers()
            || names::may_be_id(&first.name)
            || names::joined_id(&first.name).is_some()
            || is_named_elsewhere(first);
        first.is_unique() && !has_fractions(first) && (is_key_like || is_row_number(first))
    });
    let single = unique()
        .find(|column| is_own_id(table, column))
        .or(first.filter(|first| {
            !is_row_number(first)
                || names::may_be_id(&first.name)
                || names::joined_id(&first.name).is_some()
        }))
        .or_else(|| unique().find(|column| names::is_id(&column.name)))
        .or(first);
    if let Some(column) = single {
        return vec![column.name.clone()];
    }
    let may_be_part = |column: &&&Column| !column.codes.contains(&NULL) && !has_fractions(column);
    let leading = columns
        .iter()
        .take(MAX_KEY_COLUMNS)
        .take_while(may_be_part)
        .count();
    let is_key = |key: &&[&Column]| {
        key.iter()
            .any(|column| names::may_be_id(&column.name) || is_named_elsewhere(column))
            && !is_nearly_key(table, key[0])
            && first_repeat(key).is_none()
    };
    let key = (2..=leading).map(|width| &columns[..width]).find(is_key);
    key.unwrap_or_default()
        .iter()
        .map(|column| column.name.clone())
        .collect()
}

/// Whether the column is meant as the key, whatever its repeated or empty cells.
fn is_nearly_key(table: &Table, column: &Column) -> bool {
    is_own_id(table, column) && column.texts().len() as f64 >= NEARLY_UNIQUE * table.rows as f64
}

/// Whether `key` is a code such as `sku` beside its table's primary key, which `column` repeats.
fn is_second_key(key: &Column, column: &Column) -> bool {
    let is_code = || {
        names::may_be_id(&key.name)
            || key.known_texts().all(|text| {
                cell::number(text).is_none() && cell::date(text).is_none() && !text.contains(' ')
            })
    };
    key.name.eq_ignore_ascii_case(&column.name)
        && key.is_unique()
        && !column.is_unique()
        && !names::is_bare(&key.name)
        && is_code()
}

fn span(column: &Column) -> f64 {
    let values = || column.on_scale(Scale::Number).iter().copied();
    values().fold(f64::NAN, f64::max) - values().fold(f64::NAN, f64::min)
}

/// Whether the values of `column` are spread as references to `key` would be.
fn is_spread_over(column: &Column, key: &Column) -> bool {
    let values = column.texts().len();
    let fills_key = values as f64 >= LEAST_UNNAMED_COVER * key.texts().len() as f64;
    let spans_key = values >= LEAST_PLAIN_VALUES
        && (LEAST_PLAIN_SPAN..=1.0).contains(&(span(column) / span(key)));
    if names::is_id(&column.name) {
        spans_key || (fills_key && values >= LEAST_UNNAMED_VALUES) || values == key.texts().len()
    } else {
        spans_key && fills_key && values < column.codes.len()
    }
}

/// Whether nothing but numbers that happen to fit may have made `column` refer to `parent`.
pub(super) fn may_be_chance(column: &Column, parent: &str) -> bool {
    !names::may_be_id(&column.name)
        && names::joined_id(&column.name).is_none()
        && names::likeness(&column.name, parent) != Likeness::Same
        && !names::suggests_person(&column.name, parent)
        && !names::suggests_own_table(&column.name)
}

/// What speaks for a foreign key, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Values,
    /// The column names a person, and the table lists people.
    Person,
    OwnTable,
    /// The column has the name of the parent's key.
    KeyName,
    TableName(Likeness),
}

/// Finds foreign keys to the primary keys of `tables`.
pub(super) struct Inference<'a> {
    pub tables: &'a Tables,
    pub primary_keys: &'a [Vec<Name>],
    /// Whether values alone may make a key. They do not where a schema declares its keys.
    pub trusts_values: bool,
}

impl Inference<'_> {
    /// The likeliest key that `column` of the table at `child` is, to a table and column that `is_allowed`.
    pub fn single(
        &self,
        child: usize,
        column: &Column,
        is_allowed: impl Fn(&str, &str) -> bool,
    ) -> Result<Option<Link>, TableError> {
        if column.known_texts().next().is_none() || has_fractions(column) {
            return Ok(None);
        }
        let mut candidates = Vec::new();
        for (parent, table) in self.tables.tables.iter().enumerate() {
            let is_key = |key: &&Column| {
                self.primary_keys[parent] == [key.name.clone()]
                    || is_nearly_key(table, key)
                    || (self.trusts_values && is_second_key(key, column))
            };
            for key in table
                .columns
                .iter()
                .filter(is_key)
                .filter(|key| is_allowed(&table.name, &key.name))
            {
                candidates.extend(
                    self.evidence(child, column, parent, key)
                        .map(|evidence| (evidence, table, key)),
                );
            }
        }
        // Of equal candidates the smallest is tried first, since the values fill most of it.
        candidates.sort_by_key(|&(evidence, table, _)| {
            let is_filled = evidence <= Evidence::Person;
            (
                std::cmp::Reverse(evidence),
                if is_filled {
                    table.rows
                } else {
                    usize::MAX - table.rows
                },
            )
        });
        for (evidence, table, key) in candidates {
            let key = ForeignKey {
                child: self.tables.tables[child].name.clone(),
                columns: vec![column.name.clone()],
                parent: table.name.clone(),
                parent_columns: vec![key.name.clone()],
            };
            let least = if evidence > Evidence::OwnTable {
                NAMED_MATCHES
            } else {
                UNNAMED_MATCHES
            };
            match Link::new(self.tables, &key) {
                Ok(link) if matches_enough(&link, least) => return Ok(Some(link)),
                Err(error) if evidence > Evidence::OwnTable => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    fn evidence(
        &self,
        child: usize,
        column: &Column,
        parent: usize,
        key: &Column,
    ) -> Option<Evidence> {
        let [own, other] = [child, parent].map(|at| &self.tables.tables[at]);
        let is_own_key = self.primary_keys[child] == [column.name.clone()];
        if is_own_id(own, column) && (is_own_key || child == parent)
            || (child == parent && is_own_key)
        {
            // Two tables that are both keyed by `id` are one to one only if one is named after the other.
            let is_extension = child != parent
                && names::is_bare(&column.name)
                && own.name.len() > other.name.len()
                && names::folded(&own.name)
                    .starts_with(names::folded(&other.name).trim_end_matches('s'))
                && own.rows == other.rows;
            return is_extension.then_some(Evidence::KeyName);
        }
        // A measure or a flag may be named like a table or a person, as `rating` and `referred` are.
        let may_be_data = column.has_only_numbers()
            && !names::may_be_id(&column.name)
            && names::joined_id(&column.name).is_none();
        if may_be_data && span(column) <= 1.0 && other.rows > 2 {
            return None;
        }
        let likeness = names::likeness(&column.name, &other.name);
        let is_measure = may_be_data
            && (child == parent || !(LEAST_NAMED_SPAN..=1.0).contains(&(span(column) / span(key))));
        // A count such as `orders` is named after a table too.
        let is_count = column.has_only_numbers()
            && other.name.ends_with('s')
            && names::folded(&column.name).ends_with(&names::folded(&other.name));
        if likeness > Likeness::None && !is_count && !is_measure {
            return Some(Evidence::TableName(likeness));
        }
        let has_key_name = (!names::is_bare(&key.name)
            && names::folded(&column.name).ends_with(&names::folded(&key.name)))
            || names::joined_id(&key.name)
                .is_some_and(|word| names::joined_id(&column.name) == Some(word));
        if has_key_name {
            // Of two tables with one key, the larger is the parent, or else the first.
            let is_parent =
                !is_own_key || is_own_id(other, key) || (other.rows, child) > (own.rows, parent);
            return is_parent.then_some(Evidence::KeyName);
        }
        if child == parent && names::suggests_own_table(&column.name) {
            return Some(Evidence::OwnTable);
        }
        if !is_own_key && names::suggests_person(&column.name, &other.name) {
            return Some(Evidence::Person);
        }
        let values = column.texts().len();
        let is_distinctive = if column.has_only_numbers() {
            is_spread_over(column, key) && (child != parent || names::is_id(&column.name))
        } else {
            !key.has_only_numbers() && column.known_texts().all(|text| cell::date(text).is_none())
        };
        let may_fit = values <= 2 * other.rows;
        (self.trusts_values && !is_own_key && is_distinctive && may_fit).then_some(Evidence::Values)
    }

    /// The keys from the table at `child` to composite primary keys whose columns it has by name.
    pub fn composite(&self, child: usize) -> Vec<Link> {
        let own = &self.tables.tables[child];
        let parents = self.tables.tables.iter().zip(self.primary_keys).enumerate();
        let links = parents.filter_map(|(parent, (table, key))| {
            let is_twin =
                *key == self.primary_keys[child] && (table.rows, child) <= (own.rows, parent);
            if key.len() < 2 || is_twin {
                return None;
            }
            let key = ForeignKey {
                child: own.name.clone(),
                columns: own
                    .columns_named(key)
                    .ok()?
                    .iter()
                    .map(|column| column.name.clone())
                    .collect(),
                parent: table.name.clone(),
                parent_columns: key.clone(),
            };
            Link::new(self.tables, &key)
                .ok()
                .filter(|link| parent != child && matches_enough(link, UNNAMED_MATCHES))
        });
        links.collect()
    }
}

fn matches_enough(link: &Link, share: f64) -> bool {
    link.matched > 0 && link.matched as f64 >= share * (link.matched + link.dangling) as f64
}
