//! Writing a sample down.

use super::SampleFormat;
use super::dialect::is_decorated;
use super::formula::needs_guard;
use crate::Sample;

/// Why a sample or a model cannot be written in some format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The symbol would be read back as something else.
    #[error("the {format} format cannot hold the symbol {symbol:?}")]
    Symbol {
        /// The format.
        format: SampleFormat,
        /// The symbol's name.
        symbol: String,
    },
    /// The format has only positive rows.
    #[error("the {0} format cannot hold negative or unlabelled rows")]
    Label(SampleFormat),
    /// The format has no place for this kind of data.
    #[error("the {format} format cannot hold {what}")]
    Unsupported {
        /// The format's name.
        format: &'static str,
        /// What it cannot hold.
        what: &'static str,
    },
}

impl Sample {
    /// The sample as the text of a file, each row as many times as its count.
    pub fn to_text(&self, format: SampleFormat) -> Result<String, WriteError> {
        if format == SampleFormat::Csv {
            return self.to_log(None);
        }
        let fits = |name: &str| match format {
            SampleFormat::Abbadingo if is_decorated(name) => false,
            SampleFormat::Chars => {
                name.chars().count() == 1 && !name.contains(['\n', '\r', '\0', '\u{feff}'])
            }
            _ => {
                !name.is_empty()
                    && !name.contains(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'))
            }
        };
        if let Some(name) = self.alphabet().names().find(|name| !fits(name)) {
            return Err(WriteError::Symbol {
                format,
                symbol: name.to_owned(),
            });
        }
        let mut text = String::new();
        if matches!(format, SampleFormat::Abbadingo | SampleFormat::Pautomac) {
            let rows: u64 = self.rows().map(|row| u64::from(row.count)).sum();
            text = format!("{rows} {}\n", self.alphabet().len());
        }
        for row in self.rows() {
            let label = |[yes, no, none]: [&str; 3]| {
                row.label
                    .map_or(none, |&label| if label { yes } else { no })
                    .to_owned()
            };
            let (before, after) = match format {
                SampleFormat::Abbadingo => (
                    Some(format!("{} {}", label(["1", "0", "-1"]), row.word.len())),
                    String::new(),
                ),
                SampleFormat::Stamina => (Some(label(["+", "-", "?"])), String::new()),
                SampleFormat::Pautomac if row.label == Some(&true) => {
                    (Some(row.word.len().to_string()), String::new())
                }
                SampleFormat::Pautomac => return Err(WriteError::Label(format)),
                _ => (None, label(["\t1", "\t0", "\t?"])),
            };
            let names = row.word.iter().map(|&symbol| &self.alphabet()[symbol]);
            let fields: Vec<&str> = before.as_deref().into_iter().chain(names).collect();
            let line = fields.join(if format == SampleFormat::Chars {
                ""
            } else {
                " "
            });
            (0..row.count).for_each(|_| text.extend([&line, &after, "\n"]));
        }
        Ok(text)
    }

    /// An event log whose last column has the labels, or else `outputs`, which has the same shape.
    pub(crate) fn to_log(&self, outputs: Option<&Self>) -> Result<String, WriteError> {
        let (events, answers) = (
            cells(self)?,
            outputs.map(cells).transpose()?.unwrap_or_default(),
        );
        let mut text = format!(
            "id,symb,{}\n",
            if outputs.is_some() { "eval" } else { "type" }
        );
        let rows = self
            .rows()
            .enumerate()
            .flat_map(|row| std::iter::repeat_n(row, row.1.count as usize));
        for (id, (index, row)) in rows.enumerate() {
            if row.word.is_empty() {
                return Err(WriteError::Unsupported {
                    format: "csv",
                    what: "the empty string",
                });
            }
            let label = row
                .label
                .map_or("?", |&positive| if positive { "1" } else { "0" });
            let outputs = outputs.and_then(|outputs| outputs.row(index));
            for (position, symbol) in row.word.iter().enumerate() {
                let last =
                    outputs.map_or(label, |outputs| &answers[outputs.word[position].index()]);
                text += &format!("{id},{},{last}\n", events[symbol.index()]);
            }
        }
        Ok(text)
    }
}

/// Each symbol as a quoted cell. The reader trims cells, and takes an empty one for a gap.
fn cells(sample: &Sample) -> Result<Vec<String>, WriteError> {
    let cell = |name: &str| {
        if name.is_empty() || name.trim() != name || name.contains('\0') {
            return Err(WriteError::Symbol {
                format: SampleFormat::Csv,
                symbol: name.to_owned(),
            });
        }
        let guard = if needs_guard(name) { "'" } else { "" };
        Ok(format!("\"{guard}{}\"", name.replace('"', "\"\"")))
    };
    sample.alphabet().names().map(cell).collect()
}
