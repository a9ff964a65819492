//! Writing a sample down.

use super::SampleFormat;
use super::dialect::has_data;

#[cfg(feature = "csv")]
pub(super) use super::table::write::to_log;
use crate::Sample;
use crate::format::WriteError;

impl Sample {
    /// The sample as the text of a file, each row as many times as its count.
    pub fn to_text(&self, format: SampleFormat) -> Result<String, WriteError> {
        if !format.is_written() {
            return Err(WriteError::Unsupported {
                format: format.name(),
                what: "a sample that gi writes",
            });
        }
        if format == SampleFormat::Csv {
            return to_log(self, None);
        }
        let has_data = self.alphabet().names().all(has_data);
        let fits = |name: &str| match format {
            SampleFormat::Abbadingo if has_data => false,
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
}

#[cfg(not(feature = "csv"))]
pub(super) fn to_log(_events: &Sample, _outputs: Option<&Sample>) -> Result<String, WriteError> {
    Err(WriteError::Unsupported {
        format: "csv",
        what: "anything without the feature csv",
    })
}
