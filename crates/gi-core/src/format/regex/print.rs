//! Writing an expression down, with `+`, `?` and `{n}` where they are shorter.

use std::fmt;

use super::characters::{self, Binding};
use super::dialect::RegexDialect;
use crate::regex::{Kind, Regex};

/// The greatest count that GNU grep takes.
const MAX_COUNT: usize = 32_767;
/// Parts that come again and again are counted if there are at most this many.
const MAX_PERIOD: usize = 12;
/// Plain text is easier to read than a count, unless the count saves more bytes than this.
const LEAST_SAVING: usize = 1;

impl Regex {
    /// Its text in `dialect`, anchored at both ends.
    pub fn to_text(&self, dialect: RegexDialect) -> String {
        let body = Printer(dialect).print(self, Binding::Sequence);
        format!("^{body}{}", dialect.end_anchor())
    }

    /// Whether one text serves every engine. It does not if there is a control character other than
    /// a tab, or a range of over 128 characters beyond ASCII. Then `grep -E` needs its own dialect,
    /// and JavaScript the flag `u`.
    pub fn is_portable(&self) -> bool {
        match &self.0 {
            Kind::Class(ranges) => ranges.iter().all(characters::is_portable),
            Kind::Sequence(parts) | Kind::Choice(parts) => parts.iter().all(Self::is_portable),
            Kind::Repeat(body, ..) => body.is_portable(),
        }
    }
}

impl fmt::Display for Regex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_text(RegexDialect::Portable))
    }
}

#[derive(Clone, Copy)]
struct Printer(RegexDialect);

impl Printer {
    /// `regex`, in a group unless it binds as tightly as is `needed`.
    fn print(self, regex: &Regex, needed: Binding) -> String {
        self.group(&self.bare(regex), needed)
    }

    fn bare(self, regex: &Regex) -> (String, Binding) {
        match &regex.0 {
            Kind::Class(ranges) => characters::class(ranges, self.0),
            Kind::Sequence(parts) => (self.sequence(parts), Binding::Sequence),
            Kind::Choice(alternatives) => {
                let texts = alternatives.iter().map(|part| self.bare(part).0);
                (Vec::from_iter(texts).join("|"), Binding::Choice)
            }
            Kind::Repeat(body, min, max) => {
                let atom = self.print(body, Binding::Atom);
                (repeat(&atom, *min, *max), Binding::Sequence)
            }
        }
    }

    fn group(self, (text, binding): &(String, Binding), needed: Binding) -> String {
        if *binding >= needed {
            text.clone()
        } else if self.0.is_for_grep() {
            format!("({text})")
        } else {
            format!("(?:{text})")
        }
    }

    fn sequence(self, parts: &[Regex]) -> String {
        let bare = Vec::from_iter(parts.iter().map(|part| self.bare(part)));
        let texts = Vec::from_iter(bare.iter().map(|part| self.group(part, Binding::Sequence)));
        let mut text = String::new();
        let mut at = 0;
        while at < parts.len() {
            let counted = |period: usize| {
                let body = texts.get(at..at + period)?;
                let copies = texts[at..].chunks(period).take_while(|&next| next == body);
                let count = Some(copies.count()).filter(|&count| count > 1)?;
                let once = body.concat();
                let atom = match period {
                    1 => self.group(&bare[at], Binding::Atom),
                    _ => self.group(&(once.clone(), Binding::Sequence), Binding::Atom),
                };
                let counted = repeat(&atom, count, Some(count));
                let saving = (once.len() * count).saturating_sub(counted.len());
                let is_worthwhile = saving > LEAST_SAVING && (period == 1 || count > 2);
                is_worthwhile.then_some((saving, period * count, counted))
            };
            let best = (1..=MAX_PERIOD).filter_map(counted).max();
            let (_, taken, written) = best.unwrap_or_else(|| (0, 1, texts[at].clone()));
            text += &written;
            at += taken;
        }
        text
    }
}

fn repeat(atom: &str, min: usize, max: Option<usize>) -> String {
    if max.unwrap_or(min) > MAX_COUNT {
        let taken = min.min(MAX_COUNT);
        let rest = repeat(atom, min - taken, max.map(|max| max - MAX_COUNT));
        return repeat(atom, taken, Some(MAX_COUNT)) + &rest;
    }
    match (min, max) {
        (0, None) => format!("{atom}*"),
        (1, None) => format!("{atom}+"),
        (_, None) => format!("{atom}{{{min},}}"),
        (0, Some(1)) => format!("{atom}?"),
        (1, Some(2)) if atom.len() == 1 => format!("{atom}{atom}?"),
        (_, Some(max)) if min == max => format!("{atom}{{{min}}}"),
        (_, Some(max)) => format!("{atom}{{{min},{max}}}"),
    }
}
