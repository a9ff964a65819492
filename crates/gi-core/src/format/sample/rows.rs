//! The formats whose rows are fields between blanks: Abbadingo, StaMinA and PAutomaC.

use super::label::LabelColumn;
use super::{SampleFile, SampleFormat, SampleReader, SampleWarning, dialect};
use crate::SampleBuilder;
use crate::format::lines::uncommented_lines;
use crate::format::{ParseError, ParseErrorKind};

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
        // FlexFringe declares attributes after a number, as `5:d/size` or `5:12`.
        let declared = field.split_once(':').filter(|(count, _)| !count.is_empty());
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
    pub label: Option<&'a str>,
    pub length: Option<usize>,
    pub symbols: Fields<'a>,
}

impl<'a> FieldRow<'a> {
    #[inline(always)]
    pub fn parse(line: &'a str, format: SampleFormat) -> Result<Self, ParseErrorKind> {
        let mut symbols = fields(line);
        let label = if format == SampleFormat::Pautomac {
            None
        } else {
            symbols.next()
        };
        if format == SampleFormat::Stamina {
            // Signs are compared without a branch on which it is: that cannot be predicted.
            if !label.is_some_and(|sign| sign.len() == 1 && b"+-?".contains(&sign.as_bytes()[0])) {
                return Err(ParseErrorKind::unexpected("a sign (+, - or ?)", label));
            }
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

pub fn read(
    text: &str,
    format: SampleFormat,
    reader: &SampleReader,
) -> Result<SampleFile, ParseError> {
    let mut lines = uncommented_lines(text);
    let mut declared = None;
    let mut declares_attributes = false;
    if format != SampleFormat::Stamina {
        let (number, line) = lines.next().unzip();
        let missing = || {
            ParseErrorKind::unexpected("a header with the numbers of rows and symbols", line)
                .at(number)
        };
        declared = Some(line.and_then(header).ok_or_else(missing)?);
        declares_attributes = line.is_some_and(|line| line.contains(':'));
    }
    let mut builder = SampleBuilder::new();
    let mut labels = LabelColumn::default();
    for (number, line) in lines {
        let row = FieldRow::parse(line, format).map_err(|kind| kind.at(number))?;
        labels.push(row.label, number);
        let found = builder
            .push_fields(row.symbols.0, row.symbols, None, number)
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
    let file = SampleFile {
        warnings,
        ..labels.apply(sample, format, reader)?
    };
    Ok(match format {
        SampleFormat::Abbadingo => {
            dialect::strip(file, declares_attributes, reader.known(), reader.steps)
        }
        _ => file,
    })
}
