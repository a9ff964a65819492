//! The labels of a file. They get their meaning together, once all have been seen.

use hashbrown::HashMap;

use super::vocabulary::{Spelled, folded, spelled};
use super::{Labels, SampleDoubt, SampleFile, SampleFormat, SampleReader, SampleWarning};
use crate::format::{ParseError, ParseErrorKind};
use crate::interner::Interner;
use crate::{Place, Sample, Symbol};

/// Labels outside the vocabulary are mistakes if they are on fewer rows than one in this many.
const ROWS_PER_CLASS_LABEL: usize = 20;
/// With more distinct labels than this, and nearly one a row, the column holds something else.
const MAX_UNREPEATED_CLASSES: usize = 8;
/// How many labels a message lists.
const SHOWN_LABELS: usize = 6;

/// One spelling of a label.
struct Name {
    text: String,
    spelled: Option<Spelled>,
    first_line: usize,
}

/// A label, or none, for each row.
#[derive(Default)]
pub struct LabelColumn {
    numbers: Interner,
    names: Vec<Name>,
    pub rows: Vec<Option<Symbol>>,
}

impl LabelColumn {
    /// The number of the spelling `text`, which stands on `line`.
    #[inline]
    pub fn number(&mut self, text: &str, line: usize) -> Symbol {
        let number = self.numbers.intern(text);
        if number.index() == self.names.len() {
            self.names.push(Name {
                text: text.to_owned(),
                spelled: spelled(text),
                first_line: line,
            });
        }
        number
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, label: Option<&str>, line: usize) {
        let number = label.map(|text| self.number(text, line));
        self.rows.push(number);
    }

    /// Whether two spellings say the same.
    #[cfg(feature = "csv")]
    pub fn agree(&self, first: Symbol, second: Symbol) -> bool {
        let [a, b] = [first, second].map(|number| &self.names[number.index()]);
        first == second
            || (a.spelled.is_some() && a.spelled == b.spelled)
            || folded(&a.text) == folded(&b.text)
    }

    /// Whether each spelling marks an anomaly.
    #[cfg(feature = "csv")]
    pub fn negatives(&self, reader: &SampleReader) -> Vec<bool> {
        let is_negative = |name: &Name| match &reader.positive {
            _ if matches!(name.spelled, Some(Spelled::Missing | Spelled::Unknown)) => false,
            Some(positive) => {
                let is_alike = name.spelled.is_some() && name.spelled == spelled(positive);
                !(reader.is_positive(&name.text) || (is_alike && self.in_vocabulary()))
            }
            None => matches!(name.spelled, Some(Spelled::Negative | Spelled::MinusOne)),
        };
        self.names.iter().map(is_negative).collect()
    }

    /// Labels the rows of `sample`, which are as many as were pushed.
    pub fn apply(
        self,
        sample: Sample,
        format: SampleFormat,
        reader: &SampleReader,
    ) -> Result<SampleFile, ParseError> {
        if self.names.is_empty() || reader.labels == Labels::Ignored {
            if reader.positive.is_some() && reader.alphabet.is_none() {
                let cause = "a label was named as positive, but no labels were read";
                return Err(ParseErrorKind::Invalid(cause.into()).at(None));
            }
            return Ok(SampleFile::new(
                sample.map_labels(|_| Some(true)),
                format,
                false,
            ));
        }
        let mut verdicts = self.verdicts(format);
        let mut classes = None;
        if let Some(positive) = &reader.positive {
            self.single_out(positive, &mut verdicts, reader)?;
        } else if self.are_classes(reader.labels)? {
            let names = self.class_names();
            let class = |row: &Option<Symbol>| {
                let at = (*row)?.index();
                verdicts[at].map(|_| names[at].to_owned())
            };
            classes = Some(self.rows.iter().map(class).collect());
            verdicts
                .iter_mut()
                .flatten()
                .for_each(|verdict| *verdict = true);
        }
        let mut rows = self.rows.iter();
        let sample = sample.map_labels(|_| verdicts[(*rows.next()?)?.index()]);
        let warnings = Vec::from_iter(self.missing(&sample));
        Ok(SampleFile {
            classes,
            warnings,
            ..SampleFile::new(sample, format, true)
        })
    }

    fn in_vocabulary(&self) -> bool {
        self.names.iter().all(|name| name.spelled.is_some())
    }

    /// Whether each spelling is positive, negative or no label. A class counts as positive.
    fn verdicts(&self, format: SampleFormat) -> Vec<Option<bool>> {
        let in_vocabulary = self.in_vocabulary();
        // Beside `0`, and in Abbadingo's format, `-1` is no label. Else it is the other half of `1`.
        let is_signed = in_vocabulary
            && format != SampleFormat::Abbadingo
            && self
                .names
                .iter()
                .all(|name| name.spelled != Some(Spelled::Negative));
        let verdict = |name: &Name| match name.spelled {
            Some(Spelled::Positive) | None => Some(true),
            Some(Spelled::Negative) => Some(false),
            Some(Spelled::MinusOne) => is_signed.then_some(false),
            Some(Spelled::Missing) => (!in_vocabulary).then_some(true),
            Some(Spelled::Unknown) => None,
        };
        self.names.iter().map(verdict).collect()
    }

    /// Makes the label `positive` positive, and the other labels negative.
    fn single_out(
        &self,
        positive: &str,
        verdicts: &mut [Option<bool>],
        reader: &SampleReader,
    ) -> Result<(), ParseError> {
        let meaning = spelled(positive).filter(|_| self.in_vocabulary());
        let wanted = positive.trim().to_lowercase();
        for (name, verdict) in self.names.iter().zip(verdicts.iter_mut()) {
            if name.text.to_lowercase() == wanted || (meaning.is_some() && name.spelled == meaning)
            {
                *verdict = Some(true);
            } else {
                *verdict = verdict
                    .filter(|_| name.spelled != Some(Spelled::Missing))
                    .and(Some(false));
            }
        }
        // A model may be run on a file of one class, but otherwise this is a slip.
        if verdicts.contains(&Some(true)) || (reader.alphabet.is_some() && self.names.len() == 1) {
            return Ok(());
        }
        let shown = self.names.iter().take(SHOWN_LABELS);
        let shown = Vec::from_iter(shown.map(|name| format!("{:.40?}", name.text))).join(", ");
        let cause = format!("no row has the label {positive:?}; the labels include {shown}");
        Err(ParseErrorKind::Invalid(cause).at(None))
    }

    /// Whether the labels are classes. It is an error if they are, and may not be.
    fn are_classes(&self, labels: Labels) -> Result<bool, ParseError> {
        let Some(odd) = self.names.iter().find(|name| name.spelled.is_none()) else {
            return Ok(labels == Labels::Classes);
        };
        let all = self.rows.iter().flatten();
        let named = all
            .clone()
            .filter(|number| self.names[number.index()].spelled.is_none());
        let [all, named] = [all.count(), named.count()];
        let is_clear = !odd.text.starts_with('"')
            && (named == all || (named >= 2 && ROWS_PER_CLASS_LABEL * named >= all));
        let has_blank = |name: &Name| name.text.contains(' ');
        let is_unrepeated = 4 * self.names.len() > 3 * all
            && (self.names.len() > MAX_UNREPEATED_CLASSES || self.names.iter().all(has_blank));
        match labels {
            Labels::Classes => Ok(true),
            _ if is_unrepeated => Err(SampleDoubt::Columns.into()),
            Labels::BooleanOrClasses if is_clear => Ok(true),
            Labels::BooleanOrOneClass if self.names.len() == 1 => Ok(true),
            _ => Err(ParseErrorKind::unknown_label(&odd.text).at(odd.first_line)),
        }
    }

    /// For each spelling, the least one of the same class.
    fn class_names(&self) -> Vec<&str> {
        let in_vocabulary = self.in_vocabulary();
        let key = |name: &Name| match name.spelled {
            Some(meaning) if in_vocabulary => Ok(meaning as u8),
            _ => Err(folded(&name.text)),
        };
        let mut least: HashMap<_, &str> = HashMap::new();
        for name in &self.names {
            let known = least.entry(key(name)).or_insert(&name.text);
            *known = name.text.as_str().min(known);
        }
        self.names.iter().map(|name| least[&key(name)]).collect()
    }

    fn missing(&self, sample: &Sample) -> Option<SampleWarning> {
        let first = self.rows.iter().position(Option::is_none)?;
        let (Place::Line(first_line) | Place::Row(first_line)) = sample.row(first)?.place;
        Some(SampleWarning::MissingLabels {
            count: self.rows.iter().filter(|row| row.is_none()).count(),
            first_line,
        })
    }
}
