//! The fields of a line.

use smallvec::SmallVec;

use crate::format::{ParseError, ParseErrorKind};

/// A line of the file: an arc, or with no target the final weight of a state.
pub struct Line<'a> {
    pub number: usize,
    pub from: u64,
    pub to: Option<u64>,
    /// The fields after the states.
    pub rest: SmallVec<[&'a str; 3]>,
    /// Every tool parts its fields with tabs, and people often do not.
    pub has_tabs: bool,
}

/// Any blanks part fields, except in foma's arcs, whose labels may be blanks or have some.
fn fields(text: &str) -> SmallVec<[&str; 6]> {
    let tabbed = text.split('\t').filter(|field| !field.is_empty());
    let tabbed: SmallVec<[&str; 6]> = tabbed
        .map(|field| match field.trim() {
            "" => field,
            trimmed => trimmed,
        })
        .collect();
    let is_number = |field: &str| field.parse::<u64>().is_ok();
    match tabbed[..] {
        [from, to, " "] | [from, to, _, _, ..] if is_number(from) && is_number(to) => tabbed,
        _ => text.split_whitespace().collect(),
    }
}

impl<'a> Line<'a> {
    pub fn parse(number: usize, text: &'a str) -> Result<Self, ParseError> {
        let fields = fields(text);
        let state = |field: &str| {
            field
                .parse()
                .map_err(|_| ParseErrorKind::unexpected("a state's number", Some(field)).at(number))
        };
        if let Some(&extra) = fields.get(5) {
            return Err(ParseErrorKind::unexpected("at most five fields", Some(extra)).at(number));
        }
        let (states, rest) = fields.split_at(if fields.len() > 2 { 2 } else { 1 });
        Ok(Self {
            number,
            from: state(states[0])?,
            to: states.get(1).map(|field| state(field)).transpose()?,
            rest: SmallVec::from_slice(rest),
            has_tabs: text.contains('\t'),
        })
    }

    /// Its labels, in a file whose arcs have `count` of them.
    pub fn labels(&self, count: usize) -> impl Iterator<Item = &'a str> + Clone {
        let count = if self.to.is_some() { count } else { 0 };
        self.rest.iter().copied().take(count)
    }

    /// Minus the logarithm of its probability, which follows the `labels` of an arc.
    pub fn weight(&self, labels: usize) -> Result<f64, ParseError> {
        let field = self
            .rest
            .get(if self.to.is_some() { labels } else { 0 })
            .copied();
        let weight = field.map_or(Some(0.0), |field| {
            field.parse().ok().filter(|weight: &f64| !weight.is_nan())
        });
        weight.ok_or_else(|| ParseErrorKind::unexpected("a weight", field).at(self.number))
    }
}
