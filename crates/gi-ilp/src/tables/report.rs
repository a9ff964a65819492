//! The stored form of a problem and of its scores, as `gi ilp learn --json` has them.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{KeyUse, Problem, Scores};

#[derive(Serialize)]
struct Key {
    key: String,
    origin: &'static str,
    dangling: usize,
}

#[derive(Serialize)]
struct ProblemFields<'a> {
    target: String,
    tables: BTreeMap<&'a str, usize>,
    classes: BTreeMap<&'a str, usize>,
    primary_keys: Vec<String>,
    foreign_keys: Vec<Key>,
    columns: BTreeMap<String, &'static str>,
}

/// What was found out about the tables: their sizes, classes, keys and the roles of their columns.
impl Serialize for Problem<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key = |used: &KeyUse| Key {
            key: used.key.to_string(),
            origin: used.origin.name(),
            dangling: used.dangling,
        };
        let roles = self.roles().into_iter();
        ProblemFields {
            target: self.target(),
            tables: self.tables.sizes().collect(),
            classes: self.classes().into_iter().collect(),
            primary_keys: self.primary_keys(),
            foreign_keys: self.foreign_keys().iter().map(key).collect(),
            columns: roles.map(|(column, role)| (column, role.name())).collect(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize)]
struct Cell<'a> {
    class: &'a str,
    predicted: &'a str,
    rows: u64,
}

#[derive(Serialize)]
struct ScoreFields<'a> {
    accuracy: Option<f64>,
    rows: u64,
    right: u64,
    confusion: Vec<Cell<'a>>,
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cell = |(class, predicted, rows)| Cell {
            class,
            predicted,
            rows,
        };
        ScoreFields {
            accuracy: self.accuracy(),
            rows: self.total(),
            right: self.right(),
            confusion: self.counts().map(cell).collect(),
        }
        .serialize(serializer)
    }
}
