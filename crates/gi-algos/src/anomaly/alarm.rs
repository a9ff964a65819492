//! A trace that is too strange, and why.

use std::fmt;

use gi_core::format::Legible;
use gi_core::{Alphabet, Pfa, Surprise, Symbol, Walk};

/// A trace, or a window of one, whose score is above the threshold.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Alarm {
    /// Its score. A trace that is still open has that of its events so far.
    pub score: f64,
    /// The trace's id, or else its line.
    pub trace: String,
    /// Where the window starts in the trace, from 0.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "Option::is_none"))]
    pub window: Option<usize>,
    /// Its strangest event.
    pub cause: Cause,
}

/// The strangest event of a trace. It displays as a phrase.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cause {
    /// Its position in the trace, from 0.
    pub position: usize,
    /// Its name, or `None` for the end of the trace.
    pub event: Option<String>,
    /// Whether the model has never seen it.
    pub is_unknown: bool,
    /// The event before it, unless that is unknown or there is none.
    pub after: Option<String>,
    /// Its surprisal.
    pub bits: f64,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.event {
            Some(event) if self.is_unknown => write!(f, "unknown event {}", Legible(event))?,
            Some(event) => write!(f, "unexpected {}", Legible(event))?,
            None => f.write_str("early end")?,
        }
        if let Some(after) = self.after.as_ref().filter(|_| !self.is_unknown) {
            write!(f, " after {}", Legible(after))?;
        }
        write!(f, " (position {}, {:.1} bits)", self.position, self.bits)
    }
}

/// An event as a model sees it.
#[derive(Clone, Debug)]
pub(super) enum Named {
    Known(Symbol),
    Unknown(Box<str>),
}

impl Named {
    pub fn new(name: &str, alphabet: &Alphabet) -> Self {
        alphabet
            .symbol(name)
            .map_or_else(|| Self::Unknown(name.into()), Self::Known)
    }

    fn symbol(&self) -> Option<Symbol> {
        match *self {
            Self::Known(symbol) => Some(symbol),
            Self::Unknown(_) => None,
        }
    }
}

/// A trace as far as it has been read: enough for its score and its cause.
#[derive(Clone, Debug)]
pub(super) struct Reading<'a> {
    pub walk: Walk<'a>,
    pub surprise: Surprise,
    last: Option<Symbol>,
    /// The strangest event so far, its position, and the event before it.
    worst: Option<(Named, usize, Option<Symbol>)>,
}

impl<'a> Reading<'a> {
    pub fn new(pfa: &'a Pfa) -> Self {
        Self {
            walk: pfa.walk(),
            surprise: Surprise::default(),
            last: None,
            worst: None,
        }
    }

    pub fn read(&mut self, event: Named) {
        let symbol = event.symbol();
        let bits = self.walk.read(symbol);
        if self.worst.is_none() || bits > self.surprise.peak() {
            self.worst = Some((event, self.surprise.events(), self.last));
        }
        self.surprise.add(bits);
        self.last = symbol;
    }

    /// Its surprise if it ends here.
    pub fn ended(&self) -> Surprise {
        let mut surprise = self.surprise;
        surprise.add(self.walk.end());
        surprise
    }

    /// The strangest event, of a part that begins at `start` in its trace.
    pub fn cause(&self, alphabet: &Alphabet, start: usize, has_ended: bool) -> Cause {
        let name = |symbol: Symbol| alphabet[symbol].to_owned();
        match &self.worst {
            Some((event, position, before))
                if !has_ended || self.surprise.peak() >= self.walk.end() =>
            {
                Cause {
                    position: start + position,
                    event: Some(match event {
                        Named::Known(symbol) => name(*symbol),
                        Named::Unknown(name) => name.to_string(),
                    }),
                    is_unknown: event.symbol().is_none(),
                    after: before.map(name),
                    bits: self.surprise.peak(),
                }
            }
            _ => Cause {
                position: start + self.surprise.events(),
                event: None,
                is_unknown: false,
                after: self.last.map(name),
                bits: self.walk.end(),
            },
        }
    }
}
