//! A figure, as a table and as a picture.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::error::MapError;
use super::plot::Field;
use super::results::{Draws, Outcome, Swept, Trial};
use crate::save::{SaveError, create_folder, write_file};

/// One figure of the paper.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// `coverage`, `cost`, `competence`, `attractor` or `reliability`.
    pub name: &'static str,
    /// The table, whose first columns are `m` and `L`.
    pub csv: String,
    /// The picture.
    pub svg: String,
}

impl Map {
    /// The name and the text of `NAME.csv` and `NAME.svg`.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (format!("{}.csv", self.name), &self.csv),
            (format!("{}.svg", self.name), &self.svg),
        ]
    }

    /// Writes the [`files`](Self::files) into `folder`.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), SaveError> {
        create_folder(folder.as_ref())?;
        self.files()
            .iter()
            .try_for_each(|(name, text)| write_file(&folder.as_ref().join(name), text))
    }
}

impl<T> Swept<T> {
    /// The mean of `value` over the results at each point.
    pub(super) fn field(&self, value: impl Fn(&T) -> f64) -> Field {
        Field::mean(
            self.measured()
                .map(|(trial, result)| (trial.model.into(), value(result))),
        )
    }
}

/// `m`, `L` and then `columns` for each of `rows`.
pub(super) fn table<T: Serialize>(
    draws: Draws,
    columns: &[&str],
    rows: &[(Trial, Outcome<T>)],
) -> Result<String, MapError> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(["m", "L"].iter().chain(columns))?;
    for (trial, outcome) in rows {
        let record = draws.record(*trial, outcome)?;
        let point =
            [trial.model.literals(), trial.model.constants()].map(|number| number.to_string());
        let cells = columns.iter().map(|column| match &record[column] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        writer.write_record(point.into_iter().chain(cells))?;
    }
    writer.flush().map_err(csv::Error::from)?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
