//! The rows of each sample format.

use super::label::{class, spelled_label};
use super::{SampleFile, SampleFormat, SampleWarning};
use crate::SampleBuilder;
use crate::format::lines::{lines, uncommented_lines};
use crate::format::{ParseError, ParseErrorKind};

/// What blanks around a string of characters are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Padding {
    IsText,
    IsDropped,
}

/// What a format leaves open.
#[derive(Clone, Copy)]
pub struct Style {
    pub padding: Padding,
    /// Whether a label may be any name.
    pub has_classes: bool,
}

/// The blank-separated fields of a line.
pub fn fields(line: &str) -> Fields<'_> {
    Fields(line)
}

/// Splits as `split_whitespace` does, but knows that most fields are one or two ASCII characters.
#[derive(Clone)]
pub struct Fields<'a>(&'a str);

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        if let [b'!'..=b'~', b' ', ..] = self.0.as_bytes() {
            let field = &self.0[..1];
            self.0 = &self.0[2..];
            return Some(field);
        }
        if let [b'!'..=b'~', b'!'..=b'~', b' ', ..] = self.0.as_bytes() {
            let field = &self.0[..2];
            self.0 = &self.0[3..];
            return Some(field);
        }
        let start = self.0.trim_start();
        let (field, rest) = start.split_once(char::is_whitespace).unwrap_or((start, ""));
        self.0 = rest;
        Some(field).filter(|field| !field.is_empty())
    }
}

/// The two numbers of a header line.
pub fn header(line: &str) -> Option<[u64; 2]> {
    // A count too large to hold is only a wrong count.
    let number = |field: &str| {
        // FlexFringe declares attributes after a number, as `5:d/size`.
        let declared = field.split_once(':').filter(|(count, kinds)| {
            !count.is_empty() && (kinds.contains('/') || kinds.len() == 1)
        });
        let field = declared.map_or(field, |parts| parts.0);
        field
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            .then(|| field.parse().unwrap_or(u64::MAX))
    };
    let mut fields = fields(line);
    let numbers = [number(fields.next()?)?, number(fields.next()?)?];
    fields.next().is_none().then_some(numbers)
}

/// A row of Abbadingo, StaMinA or PAutomaC.
pub struct FieldRow<'a> {
    pub label: Option<bool>,
    pub length: Option<usize>,
    pub symbols: Fields<'a>,
}

impl<'a> FieldRow<'a> {
    pub fn parse(line: &'a str, format: SampleFormat) -> Result<Self, ParseErrorKind> {
        Self::parse_with_classes(line, format, false)
    }

    #[inline(always)]
    fn parse_with_classes(
        line: &'a str,
        format: SampleFormat,
        has_classes: bool,
    ) -> Result<Self, ParseErrorKind> {
        let mut symbols = fields(line);
        let mut label = |[yes, no]: [u8; 2], none: &str, expected| match symbols.next() {
            // Signs are compared as bytes, without a branch on which it is: that cannot be predicted.
            Some(field) if field.len() == 1 && [yes, no].contains(&field.as_bytes()[0]) => {
                Ok(Some(field.as_bytes()[0] == yes))
            }
            Some(field) if field == none => Ok(None),
            found => Err(ParseErrorKind::unexpected(expected, found)),
        };
        let label = match format {
            SampleFormat::Abbadingo if has_classes => symbols.next().and_then(class).map(|_| true),
            SampleFormat::Abbadingo => label(*b"10", "-1", "a label (1, 0 or -1)")?,
            SampleFormat::Stamina => label(*b"+-", "?", "a sign (+, - or ?)")?,
            _ => Some(true),
        };
        if format == SampleFormat::Stamina {
            return Ok(Self {
                label,
                length: None,
                symbols,
            });
        }
        let field = symbols.next();
        // In FlexFringe's dialect, a trace's own attributes follow its length.
        let length = |field: &str| {
            field
                .parse()
                .ok()
                .or_else(|| field.split_once([':', '/'])?.0.parse().ok())
        };
        match field.and_then(length) {
            None => Err(ParseErrorKind::unexpected("the string's length", field)),
            length => Ok(Self {
                label,
                length,
                symbols,
            }),
        }
    }

    /// The number of symbols in `line`, if it is a whole row of `format`.
    pub fn fit(line: &'a str, format: SampleFormat) -> Option<usize> {
        let row = Self::parse(line, format).ok()?;
        Some(row.symbols.count())
            .filter(|&found| row.length.is_none_or(|declared| declared == found))
    }
}

/// Parts a chars or tokens row at its last tab. Empty cells after the label are dropped.
pub fn string_and_label(line: &str) -> (&str, Option<&str>) {
    let row = line.trim_end();
    match memchr::memrchr(b'\t', row.as_bytes()) {
        Some(tab) => (&row[..tab], Some(row[tab..].trim_start())),
        None => (line.trim_end_matches('\t'), None),
    }
}

pub fn read(text: &str, format: SampleFormat, style: Style) -> Result<SampleFile, ParseError> {
    match format {
        SampleFormat::Chars | SampleFormat::Tokens => read_strings(text, format, style),
        SampleFormat::Csv => {
            Err(ParseErrorKind::Invalid("reading CSV needs the feature csv".into()).at(None))
        }
        _ => read_fields(
            text,
            format,
            style.has_classes && format == SampleFormat::Abbadingo,
        ),
    }
}

fn read_fields(
    text: &str,
    format: SampleFormat,
    has_classes: bool,
) -> Result<SampleFile, ParseError> {
    let mut lines = uncommented_lines(text);
    let mut declared = None;
    if format != SampleFormat::Stamina {
        let (number, line) = lines.next().unzip();
        let missing = || {
            ParseErrorKind::unexpected("a header with the numbers of rows and symbols", line)
                .at(number)
        };
        declared = Some(line.and_then(header).ok_or_else(missing)?);
    }
    let mut builder = SampleBuilder::new();
    let mut classes = has_classes.then(Vec::new);
    for (number, line) in lines {
        let row = FieldRow::parse_with_classes(line, format, has_classes)
            .map_err(|kind| kind.at(number))?;
        if let Some(classes) = &mut classes {
            classes.push(fields(line).next().and_then(class));
        }
        let found = builder
            .push_fields(row.symbols.0, row.symbols, row.label, number)
            .map_err(|limit| ParseErrorKind::from(limit).at(number))?;
        if let Some(declared) = row.length.filter(|&declared| declared != found) {
            return Err(ParseErrorKind::WrongLength { declared, found }.at(number));
        }
    }
    let sample = builder.build();
    let mut warnings = Vec::new();
    if let Some([rows, symbols]) = declared {
        if rows != sample.len() as u64 {
            warnings.push(SampleWarning::RowCount {
                declared: rows,
                found: sample.len(),
            });
        }
        if symbols < sample.alphabet().len() as u64 {
            warnings.push(SampleWarning::AlphabetSize {
                declared: symbols,
                found: sample.alphabet().len(),
            });
        }
    }
    Ok(SampleFile {
        classes,
        warnings,
        ..SampleFile::new(sample, format, format != SampleFormat::Pautomac)
    })
}

fn read_strings(
    text: &str,
    format: SampleFormat,
    Style {
        padding,
        has_classes,
    }: Style,
) -> Result<SampleFile, ParseError> {
    let mut builder = SampleBuilder::new();
    let mut classes = has_classes.then(Vec::new);
    let mut bare_rows = 0;
    let mut first_bare_line = None;
    for (number, line) in lines(text) {
        let (string, spelling) = string_and_label(line);
        if let Some(classes) = &mut classes {
            classes.push(spelling.and_then(class));
        }
        let label = match spelling {
            // With more tabs, the last field is likelier a symbol than a class.
            Some(spelling) if has_classes && !string.trim().contains('\t') => {
                class(spelling).map(|_| true)
            }
            Some(spelling) => spelled_label(spelling).ok_or_else(|| {
                ParseErrorKind::unexpected(
                    "a label after the tab (1, 0, +, -, true, false or ?)",
                    Some(spelling),
                )
                .at(number)
            })?,
            None => {
                bare_rows += 1;
                first_bare_line.get_or_insert(number);
                None
            }
        };
        let pushed = if format == SampleFormat::Tokens {
            builder
                .push_fields(string, fields(string), label, number)
                .map(drop)
        } else {
            let string = if padding == Padding::IsDropped {
                string.trim()
            } else {
                string
            };
            builder.push_chars(string, label, number)
        };
        pushed.map_err(|limit| ParseErrorKind::from(limit).at(number))?;
    }
    let mut sample = builder.build();
    let has_labels = bare_rows < sample.len();
    let mut warnings = Vec::new();
    if has_labels {
        warnings.extend(
            first_bare_line.map(|first_line| SampleWarning::MissingLabels {
                count: bare_rows,
                first_line,
            }),
        );
    } else {
        sample = sample.map_labels(|_| Some(true));
    }
    Ok(SampleFile {
        classes: classes.filter(|_| has_labels),
        warnings,
        ..SampleFile::new(sample, format, has_labels)
    })
}
