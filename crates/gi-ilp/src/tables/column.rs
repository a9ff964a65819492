//! A column: its distinct texts, and for each row a code that names one.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::cell::{self, Scale};
use crate::syntax::Name;

/// The code of SQL's `NULL` and of an empty cell, and the row that a key without a match refers to.
pub(super) const NULL: u32 = u32::MAX;

/// Texts in one allocation.
#[derive(Clone, Debug, Default)]
struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    fn get(&self, code: u32) -> Option<&str> {
        let end = *self.ends.get(code as usize)?;
        let start = code
            .checked_sub(1)
            .map_or(0, |last| self.ends[last as usize]);
        Some(&self.joined[start..end])
    }
}

/// What a source says about a column, beyond its values.
#[derive(Clone, Debug, Default)]
pub(super) struct Declaration {
    /// Whether SQLite turns texts into numbers when it compares them with this column.
    pub is_numeric: bool,
    pub ignores_case: bool,
    /// Whether it is computed from other columns, among which the target may be.
    pub is_generated: bool,
    /// Whether some value was stored as text, though it may read as a number.
    pub has_text: bool,
    pub has_blobs: bool,
    /// Why its values cannot be used, if they have two readings.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: Name,
    pub declared: Declaration,
    /// For each row, the code of its text, or [`NULL`].
    pub codes: Vec<u32>,
    texts: Texts,
    /// The value of each text, on each scale that was asked for.
    scaled: [OnceLock<Vec<f64>>; 2],
}

impl Column {
    /// The distinct texts, in the order of their codes.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.texts.ends.len() as u32).map(|code| self.texts.get(code).unwrap_or_default())
    }

    /// The distinct texts that do not stand for a missing value.
    pub fn known_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.texts().filter(|text| !cell::is_missing(text))
    }

    /// Tells the texts that are values. Among codes such as `EU` and `SA`, `NA` is one.
    pub fn knows(&self) -> impl Fn(&str) -> bool + use<> {
        let is_code =
            |text: &str| text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_codes = self.known_texts().nth(1).is_some() && self.known_texts().all(is_code);
        move |text| !cell::is_missing(text) || (has_codes && text == "NA")
    }

    pub fn text(&self, row: usize) -> Option<&str> {
        self.texts.get(self.codes[row])
    }

    pub fn text_of_code(&self, code: u32) -> Option<&str> {
        self.texts.get(code)
    }

    /// The value of each text, by its code.
    pub fn on_scale(&self, scale: Scale) -> &[f64] {
        self.scaled[scale as usize]
            .get_or_init(|| self.texts().map(|text| scale.read(text)).collect())
    }

    /// The value of each row, or NaN.
    pub fn values(&self, scale: Scale) -> impl Iterator<Item = f64> {
        let values = self.on_scale(scale);
        self.codes.iter().map(|&code| value_at(values, code))
    }

    /// How many rows have each text.
    pub fn frequencies(&self) -> Vec<u32> {
        let mut counts = vec![0; self.texts().len()];
        for &code in self.codes.iter().filter(|&&code| code != NULL) {
            counts[code as usize] += 1;
        }
        counts
    }

    /// Whether every row has a text of its own.
    pub fn is_unique(&self) -> bool {
        self.texts().len() == self.codes.len()
    }

    pub fn has_only_numbers(&self) -> bool {
        self.known_texts().all(cell::is_plain_number)
    }

    /// The column with each text as `respell` makes it.
    pub fn respelled(&self, respell: impl Fn(&str) -> Option<String>) -> Self {
        let mut builder = ColumnBuilder::new(self.name.clone());
        let mut new_code = |text| builder.code(respell(text).as_deref().unwrap_or(text));
        let new_codes = Vec::from_iter(self.texts().map(&mut new_code));
        let codes = self.codes.iter().map(|&code| new_codes.get(code as usize));
        builder.column.codes = codes.map(|code| code.copied().unwrap_or(NULL)).collect();
        builder.finish()
    }
}

/// `values[index]`, or NaN for [`NULL`].
#[inline]
pub(super) fn value_at(values: &[f64], index: u32) -> f64 {
    values.get(index as usize).copied().unwrap_or(f64::NAN)
}

#[derive(Debug)]
pub(super) struct ColumnBuilder {
    pub column: Column,
    /// Each code with half of its text's hash, so that growing the table reads no text.
    index: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl ColumnBuilder {
    pub fn new(name: Name) -> Self {
        Self {
            column: Column {
                name,
                declared: Declaration::default(),
                codes: Vec::new(),
                texts: Texts::default(),
                scaled: Default::default(),
            },
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    pub fn push(&mut self, text: Option<&str>) {
        let code = text.map_or(NULL, |text| self.code(text));
        self.column.codes.push(code);
    }

    fn code(&mut self, text: &str) -> u32 {
        let widen = |half: u32| u64::from(half) << 32 | u64::from(half);
        let half = self.hasher.hash_one(text) as u32;
        let texts = &mut self.column.texts;
        let is_same = |&(code, other): &(u32, u32)| other == half && texts.get(code) == Some(text);
        if let Some(&(code, _)) = self.index.find(widen(half), is_same) {
            return code;
        }
        let code = texts.ends.len() as u32;
        texts.joined.push_str(text);
        texts.ends.push(texts.joined.len());
        self.index
            .insert_unique(widen(half), (code, half), |entry| widen(entry.1));
        code
    }

    pub fn finish(self) -> Column {
        self.column
    }
}
