//! Applying a list of rules to tables, and judging it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io};

use gi_core::Budget;

use super::evaluate::Evaluator;
use super::list::{Class, RuleList};
use crate::tables::cell;
use crate::tables::column::Column;
use crate::tables::error::TableError;
use crate::tables::link::Link;
use crate::tables::table::{Table, Tables, qualified};

/// What names a row of a table that has no key.
pub(super) const ROW_ID: &str = "rowid";
/// The heading of the predicted classes. It is not the target's name, which the SQL never has.
pub(super) const PREDICTED: &str = "predicted";

/// The class that a [`RuleList`] gives each row of its table.
#[derive(Clone, Debug)]
pub struct Predictions<'a> {
    list: &'a RuleList,
    table: &'a Table,
    key: Vec<&'a Column>,
    /// For each row, the position of the first rule that holds.
    rules: Vec<usize>,
}

impl RuleList {
    /// Classifies every row. The tables need only the columns that the rules name, and not the
    /// target. A step of the budget is one condition on one row.
    pub fn predict<'a>(
        &'a self,
        tables: &'a Tables,
        budget: &Budget,
    ) -> Result<Predictions<'a>, TableError> {
        self.predict_along(tables, &[], budget)
    }

    /// As [`predict`](Self::predict), with some keys that are followed already.
    pub(in crate::tables) fn predict_along<'a>(
        &'a self,
        tables: &'a Tables,
        links: &[Link],
        budget: &Budget,
    ) -> Result<Predictions<'a>, TableError> {
        // A CSV file is named for its part of the data, as `train.csv` and `test.csv` are.
        let table = match &tables.tables[..] {
            [only] => only,
            _ => tables.table(&self.table)?,
        };
        let meter = budget.start();
        let mut evaluator = Evaluator::new(tables, links, &meter);
        let mut rules = vec![self.rules.len(); table.rows];
        for (position, rule) in self.rules.iter().enumerate().rev() {
            let holds = evaluator.holds(table, &rule.conditions)?;
            for (first, _) in rules.iter_mut().zip(holds).filter(|row| row.1) {
                *first = position;
            }
        }
        Ok(Predictions {
            list: self,
            table,
            key: table.columns_named(&self.key)?,
            rules,
        })
    }

    /// Whether `target`, as `TABLE.COLUMN`, is the column that the rules predict in `tables`, which
    /// need not have it.
    pub fn predicts(&self, target: &str, tables: &Tables) -> bool {
        let column = std::slice::from_ref(&self.column);
        let mut names = vec![self.target()];
        if let [only] = &tables.tables[..] {
            names.extend([qualified(&only.name, column), self.column.to_string()]);
        }
        names.iter().any(|name| name.eq_ignore_ascii_case(target))
    }

    /// Compares the predictions with the target, on the rows that have one.
    pub fn score(&self, tables: &Tables, budget: &Budget) -> Result<Scores, TableError> {
        let scores = self.predict(tables, budget)?.scores(|_| true)?;
        if scores.total() == 0 {
            return Err(TableError::Target {
                target: self.target(),
                cause: "has no values to score against".into(),
            });
        }
        Ok(scores)
    }

    fn class_of(&self, rule: usize) -> &Class {
        self.rules
            .get(rule)
            .map_or(&self.default, |rule| &rule.class)
    }
}

impl<'a> Predictions<'a> {
    /// The class of each row, in the table's order.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = &'a str> {
        let list = self.list;
        self.rules
            .iter()
            .map(move |&rule| list.class_of(rule).text.as_str())
    }

    /// For each row, the position of the rule that gives its class, from 0.
    pub fn rules(&self) -> &[usize] {
        &self.rules
    }

    /// The names of the columns that identify a row; `rowid` if the table has no key.
    pub fn key_names(&self) -> Vec<&'a str> {
        if self.key.is_empty() {
            return vec![ROW_ID];
        }
        self.key.iter().map(|column| column.name.as_str()).collect()
    }

    /// The key of each row. Without one, it is SQLite's `rowid`, or the row's number from 1.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Vec<Cow<'a, str>>> {
        (0..self.rules.len()).map(|row| {
            if self.key.is_empty() {
                let number = self
                    .table
                    .row_ids
                    .get(row)
                    .copied()
                    .unwrap_or(row as i64 + 1);
                return vec![number.to_string().into()];
            }
            self.key
                .iter()
                .map(|column| column.text(row).unwrap_or_default().into())
                .collect()
        })
    }

    /// Writes a header, and each row's key and class. With `explain`, the number of its rule follows, from 1.
    pub fn write_csv(&self, out: impl io::Write, explain: bool) -> io::Result<()> {
        // The crate's own conversion would hide a broken pipe.
        let unwrapped = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::Writer::from_writer(out);
        let header = self
            .key_names()
            .into_iter()
            .chain([PREDICTED])
            .chain(explain.then_some("rule"));
        writer.write_record(header).map_err(unwrapped)?;
        for ((mut cells, class), rule) in self.keys().zip(self.classes()).zip(&self.rules) {
            cells.push(class.into());
            cells.extend(explain.then(|| (rule + 1).to_string().into()));
            writer
                .write_record(cells.iter().map(|cell| cell.as_bytes()))
                .map_err(unwrapped)?;
        }
        writer.flush()
    }

    /// The scores on the rows that have a class and that `is_scored`.
    pub(in crate::tables) fn scores(
        &self,
        is_scored: impl Fn(usize) -> bool,
    ) -> Result<Scores, TableError> {
        let target = self.table.column(&self.list.column)?;
        let is_known = target.knows();
        let mut counts = BTreeMap::new();
        for (row, &rule) in self.rules.iter().enumerate().filter(|row| is_scored(row.0)) {
            if let Some(actual) = target.text(row).filter(|text| is_known(text)) {
                *counts.entry((cell::category(actual), rule)).or_insert(0) += 1;
            }
        }
        let mut scores = Scores::default();
        for ((actual, rule), count) in counts {
            let predicted = self.list.class_of(rule);
            // A data frame writes 1 as 1.0 in a column that has missing values.
            let is_respelled = predicted.is_number
                && cell::is_plain_number(actual)
                && cell::number(actual) == cell::number(&predicted.text);
            let predicted = if is_respelled {
                actual
            } else {
                &predicted.text
            };
            scores.add(actual, predicted, count);
        }
        Ok(scores)
    }
}

/// How many rows of each class were given each class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    counts: BTreeMap<(String, String), u64>,
}

impl Scores {
    pub(in crate::tables) fn add(&mut self, actual: &str, predicted: &str, count: u64) {
        *self
            .counts
            .entry((actual.to_owned(), predicted.to_owned()))
            .or_insert(0) += count;
    }

    /// Each class and prediction that occur together, and how often.
    pub fn counts(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        self.counts
            .iter()
            .map(|((actual, predicted), &count)| (actual.as_str(), predicted.as_str(), count))
    }

    /// The number of rows.
    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    /// The number of rows that were given their own class.
    pub fn right(&self) -> u64 {
        self.counts()
            .filter(|cell| cell.0 == cell.1)
            .map(|cell| cell.2)
            .sum()
    }

    /// The share of rows that were given their own class, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        (self.total() > 0).then(|| self.right() as f64 / self.total() as f64)
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.accuracy() {
            Some(accuracy) => writeln!(f, "accuracy  {accuracy:.4}")?,
            None => writeln!(f, "accuracy  undefined")?,
        }
        writeln!(f, "\n{:>10} class -> predicted", "rows")?;
        self.counts().try_for_each(|(actual, predicted, count)| {
            writeln!(
                f,
                "{count:10} {} -> {}",
                actual.escape_debug(),
                predicted.escape_debug()
            )
        })
    }
}
