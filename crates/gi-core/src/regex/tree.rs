//! A regular expression as a tree, apart from any dialect.

use std::ops::RangeInclusive;

/// A regular expression over characters, which matches strings whole.
///
/// It simplifies itself as it is built. With the feature `regex` it displays as the portable text of
/// `format::RegexWriter`, which also writes it in other dialects.
///
/// ```
/// use gi_core::Regex;
///
/// let number = Regex::class('0'..='9').repeat(1, Some(3));
/// let rest = Regex::sequence([Regex::text("."), number.clone()]).repeat(3, Some(3));
/// let address = Regex::sequence([number, rest]);
/// assert_eq!(address.to_string(), r"^[0-9]{1,3}(\.[0-9]{1,3}){3}$");
/// assert!(address.to_nfa()?.determinize()?.accepts_str("10.0.0.255"));
/// # Ok::<(), gi_core::LimitError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regex(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Sorted ranges that do not touch. Without any, it matches nothing.
    Class(Vec<RangeInclusive<char>>),
    /// No part is a sequence. Without parts, it is the empty string.
    Sequence(Vec<Regex>),
    /// Two or more, of which none is a choice or the empty string.
    Choice(Vec<Regex>),
    /// The body, the least count and the greatest.
    Repeat(Box<Regex>, usize, Option<usize>),
}

impl Regex {
    /// Exactly `text`.
    pub fn text(text: &str) -> Self {
        Self::sequence(text.chars().map(|character| Self::class([character])))
    }

    /// Any one of `characters`.
    pub fn class(characters: impl IntoIterator<Item = char>) -> Self {
        let mut characters = Vec::from_iter(characters);
        characters.sort_unstable();
        characters.dedup();
        let runs = characters.chunk_by(|&a, &b| u32::from(a) + 1 == u32::from(b));
        Self(Kind::Class(
            runs.map(|run| run[0]..=run[run.len() - 1]).collect(),
        ))
    }

    /// Each of `parts` in turn.
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Vec::new();
        for part in parts {
            match part.0 {
                Kind::Sequence(inner) => inner.into_iter().for_each(|part| push(&mut joined, part)),
                _ => push(&mut joined, part),
            }
        }
        match joined.len() {
            1 => joined.remove(0),
            _ => Self(Kind::Sequence(joined)),
        }
    }

    /// Any one of `alternatives`.
    pub fn choice(alternatives: impl IntoIterator<Item = Self>) -> Self {
        let mut characters = Vec::new();
        let mut longer = Vec::new();
        let mut is_optional = false;
        let flattened = alternatives.into_iter().flat_map(|whole| match whole.0 {
            Kind::Choice(inner) => inner,
            _ => vec![whole],
        });
        for alternative in flattened {
            match alternative.0 {
                Kind::Class(ranges) => characters.extend(ranges.into_iter().flatten()),
                _ if alternative.parts().is_empty() => is_optional = true,
                _ => longer.push(alternative),
            }
        }
        longer.dedup();
        if !characters.is_empty() {
            longer.insert(0, Self::class(characters));
        }
        let required = match &longer[..] {
            [] if is_optional => return Self::text(""),
            [] => Self::class([]),
            [_] => longer.remove(0),
            _ => factored(longer),
        };
        required.repeat(usize::from(!is_optional), Some(1))
    }

    /// From `min` to `max` of it in a row, or any number from `min` on.
    #[must_use]
    pub fn repeat(self, min: usize, max: Option<usize>) -> Self {
        match self.0 {
            _ if max.is_some_and(|max| max < min) => Self::class([]),
            _ if max == Some(0) || self.parts().is_empty() => Self::text(""),
            _ if (min, max) == (1, Some(1)) => self,
            // With an inner minimum above 1, the counts that are possible can have gaps.
            Kind::Repeat(body, least @ (0 | 1), most) => {
                let product = max.zip(most).map(|(max, most)| max.saturating_mul(most));
                Self(Kind::Repeat(body, min * least, product))
            }
            _ => Self(Kind::Repeat(Box::new(self), min, max)),
        }
    }

    /// It, or the empty string.
    #[must_use]
    pub fn optional(self) -> Self {
        self.repeat(0, Some(1))
    }

    /// What it is a sequence of.
    fn parts(&self) -> &[Self] {
        match &self.0 {
            Kind::Sequence(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The choice among two or more `alternatives`, after the parts that all start with.
fn factored(alternatives: Vec<Regex>) -> Regex {
    let first = alternatives[0].parts();
    let common = |other: &Regex| {
        let pairs = first.iter().zip(other.parts());
        pairs.take_while(|(a, b)| a == b).count()
    };
    let shared = alternatives.iter().map(common).min().unwrap_or(0);
    // Words read best whole, unless one merely goes on from the other.
    let is_word = |whole: &Regex| {
        whole.parts().iter().all(|part| matches!(&part.0, Kind::Class(ranges) if matches!(&ranges[..], [only] if only.start() == only.end())))
    };
    let goes_on = alternatives.len() == 2
        && alternatives
            .iter()
            .any(|whole| whole.parts().len() == shared);
    if shared == 0 || (alternatives.iter().all(is_word) && !goes_on) {
        return Regex(Kind::Choice(alternatives));
    }
    let rest = |whole: &Regex| Regex::sequence(whole.parts()[shared..].iter().cloned());
    let rests = Vec::from_iter(alternatives.iter().map(rest));
    Regex::sequence(
        first[..shared]
            .iter()
            .cloned()
            .chain([Regex::choice(rests)]),
    )
}

/// Appends `part`, and lets a repeat take in the copies of its body that stand beside it.
fn push(parts: &mut Vec<Regex>, part: Regex) {
    /// A repeat looks no further than this for a copy that follows it.
    const LONGEST_BODY: usize = 16;

    if let Kind::Repeat(body, min, max) = &part.0 {
        let widened = |least: usize, most: Option<usize>| {
            let most = max.zip(most).map(|(max, most)| max.saturating_add(most));
            Regex(Kind::Repeat(body.clone(), min.saturating_add(least), most))
        };
        let copy = body.parts();
        let mut copies = 0;
        while parts.ends_with(copy) {
            parts.truncate(parts.len() - copy.len());
            copies += 1;
        }
        if let Some(Regex(Kind::Repeat(other, least, most))) = parts.last()
            && other == body
        {
            let most = most.map(|most| most.saturating_add(copies));
            let merged = widened(least.saturating_add(copies), most);
            parts.pop();
            return parts.push(merged);
        }
        parts.push(widened(copies, Some(copies)));
    } else {
        parts.push(part);
    }
    for at in parts.len().saturating_sub(LONGEST_BODY + 1)..parts.len() {
        let (before, after) = parts.split_at_mut(at + 1);
        if let Kind::Repeat(body, min, max) = &mut before[at].0
            && body.parts() == after
        {
            *min = min.saturating_add(1);
            *max = max.map(|max| max.saturating_add(1));
            return parts.truncate(at + 1);
        }
    }
}
