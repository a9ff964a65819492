//! What is to be learned: a column of some tables, with their keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use gi_core::Budget;

use super::cell;
use super::column::{Column, NULL};
use super::error::TableError;
use super::link::follow;
use super::rules::{Class, RuleList, Scores};
use super::schema::{Corrections, Origin, Role, Schema};
use super::table::{ForeignKey, Table, Tables, qualified};
use crate::syntax::Name;

/// The most classes that a target may have.
pub const MAX_CLASSES: usize = 256;

/// Tables, the column to predict, and the keys and roles that follow from them.
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub(super) tables: &'a Tables,
    pub(super) schema: Arc<Schema>,
    /// The position of the target's table.
    pub(super) home: usize,
    pub(super) target: Name,
    pub(super) classes: Vec<Class>,
    /// For each row, the position of its class, or [`NULL`] if it is not to be trained on.
    pub(super) labels: Vec<u32>,
}

/// A foreign key that rules may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyUse<'a> {
    /// The key.
    pub key: &'a ForeignKey,
    /// Where it comes from.
    pub origin: Origin,
    /// How many rows refer to a row that is not there. They join with nothing.
    pub dangling: usize,
}

impl KeyUse<'_> {
    /// A warning for a person, if some rows join with nothing.
    pub fn warning(&self) -> Option<String> {
        let Self { key, dangling, .. } = self;
        let plural = if *dangling == 1 { "" } else { "s" };
        (*dangling > 0).then(|| {
            format!(
                "the key {key} is broken in {dangling} row{plural}, which will join with nothing"
            )
        })
    }
}

impl<'a> Problem<'a> {
    /// The problem of predicting `target`, which is written `TABLE.COLUMN`.
    pub fn new(tables: &'a Tables, target: &str) -> Result<Self, TableError> {
        Self::with_corrections(tables, target, &Corrections::default())
    }

    /// As [`new`](Self::new), with other keys or roles than those that are found.
    pub fn with_corrections(
        tables: &'a Tables,
        target: &str,
        corrections: &Corrections,
    ) -> Result<Self, TableError> {
        let (table, names) = tables.resolve(target)?;
        let refuse = |cause: String| {
            Err(TableError::Target {
                target: qualified(&table.name, &names),
                cause,
            })
        };
        let [name] = &names[..] else {
            return refuse("must be one column".into());
        };
        let (classes, labels) = classes(table.column(name)?);
        if classes.len() < 2 {
            return refuse(format!(
                "needs two classes or more, but has {}",
                classes.len()
            ));
        }
        if classes.len() > MAX_CLASSES {
            return refuse(format!(
                "has {} distinct values, and the limit is {MAX_CLASSES} classes",
                classes.len()
            ));
        }
        let home = tables.position(&table.name)?;
        let schema = Schema::new(tables, home, name, corrections)?;
        if table.is_view && schema.primary_keys[home].is_empty() {
            return refuse(
                "is in a view whose rows have no key that could be found; name one".into(),
            );
        }
        Ok(Self {
            tables,
            schema: Arc::new(schema),
            home,
            target: name.clone(),
            classes,
            labels,
        })
    }

    pub(super) fn table(&self) -> &'a Table {
        &self.tables.tables[self.home]
    }

    /// The scores of `rules` on the rows that have a class and that `is_scored`.
    pub(super) fn score(
        &self,
        rules: &RuleList,
        is_scored: impl Fn(usize) -> bool,
    ) -> Result<Scores, TableError> {
        rules
            .predict_along(self.tables, &self.schema.links, &Budget::unlimited())?
            .scores(is_scored)
    }

    /// The target as `TABLE.COLUMN`, in the tables' own spelling.
    pub fn target(&self) -> String {
        qualified(&self.table().name, std::slice::from_ref(&self.target))
    }

    /// Each class, and its number of rows.
    pub fn classes(&self) -> Vec<(&str, usize)> {
        let mut counts = Vec::from_iter(self.classes.iter().map(|class| (class.text.as_str(), 0)));
        for &label in self.labels.iter().filter(|&&label| label != NULL) {
            counts[label as usize].1 += 1;
        }
        counts
    }

    /// How many rows have no class. They are not trained on.
    pub fn unlabelled_count(&self) -> usize {
        self.labels.iter().filter(|&&label| label == NULL).count()
    }

    /// The primary key of each table that has one, as `TABLE.COLUMN` or `TABLE.FIRST,SECOND`.
    pub fn primary_keys(&self) -> Vec<String> {
        let keys = self.tables.tables.iter().zip(&self.schema.primary_keys);
        let keys = keys.filter(|(_, key)| !key.is_empty());
        keys.map(|(table, key)| qualified(&table.name, key))
            .collect()
    }

    /// The foreign keys.
    pub fn foreign_keys(&self) -> Vec<KeyUse<'_>> {
        let links = self.schema.links.iter().zip(&self.schema.origins);
        links
            .map(|(link, &origin)| KeyUse {
                key: &link.key,
                origin,
                dangling: link.dangling,
            })
            .collect()
    }

    /// Each column as `TABLE.COLUMN`, with its role.
    pub fn roles(&self) -> Vec<(String, Role)> {
        let tables = self.tables.tables.iter().zip(&self.schema.roles);
        let columns = tables.flat_map(|(table, roles)| {
            let name = |column: &Column| qualified(&table.name, std::slice::from_ref(&column.name));
            table.columns.iter().map(name).zip(roles.iter().copied())
        });
        columns.collect()
    }
}

/// The classes in the order of their names, and the class of each row.
fn classes(column: &Column) -> (Vec<Class>, Vec<u32>) {
    let are_numbers = !column.declared.has_text && column.has_only_numbers();
    let is_known = column.knows();
    let known = column.texts().filter(|text| is_known(text));
    let mut positions = BTreeMap::from_iter(known.map(|text| (cell::category(text), 0)));
    (0..)
        .zip(positions.values_mut())
        .for_each(|(at, position)| *position = at);
    let of_code = column
        .texts()
        .map(|text| positions.get(cell::category(text)).copied().unwrap_or(NULL));
    let labels = follow(&column.codes, &Vec::from_iter(of_code));
    (
        positions
            .keys()
            .map(|text| Class::new(text, are_numbers))
            .collect(),
        labels,
    )
}
