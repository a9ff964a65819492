//! Clauses without nesting, quotes or operators, read without building their terms.
//!
//! Whatever returns `None` has met something else, and leaves the clause to the parser.

use super::{Pred, Value, Vocabulary};
use crate::syntax::{Builtin, Scanner};

const RECENT: usize = 1024;

/// What short words were lately found to mean, by a hash of their bytes.
pub(crate) struct Recent<T>([(u64, T); RECENT]);

impl<T: Copy> Recent<T> {
    pub(crate) fn new(filler: T) -> Self {
        Self([(0, filler); RECENT])
    }

    /// The meaning of `key`, which is not 0.
    #[inline(always)]
    fn get(&mut self, key: u64, find: impl FnOnce() -> Option<T>) -> Option<T> {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT.ilog2());
        let slot = &mut self.0[hash as usize];
        if slot.0 != key {
            *slot = (key, find()?);
        }
        Some(slot.1)
    }

    /// The meaning of the argument that comes next, which `read` steps over and gives.
    #[inline(always)]
    pub(crate) fn argument<'a>(
        &mut self,
        scanner: &mut Scanner<'a>,
        read: impl FnOnce(&mut Scanner<'a>) -> Option<T>,
    ) -> Option<T> {
        let mut ahead = *scanner;
        match scanner.short_word() {
            Some((key, len)) if ends_argument(scanner.peek(len)) => {
                scanner.skip(len);
                self.get(key, || read(&mut ahead))
            }
            _ => read(&mut ahead).inspect(|_| *scanner = ahead),
        }
    }
}

fn ends_argument(byte: u8) -> bool {
    matches!(byte, b',' | b')')
}

/// The name of a literal, which means nothing until its arity is known.
#[derive(Clone, Copy)]
pub(crate) struct PredicateName<'a> {
    start: Scanner<'a>,
    /// Its bytes, if they are few.
    key: Option<u64>,
}

impl<'a> PredicateName<'a> {
    /// Reads a literal and the layout around it, leaving each of its arguments to `argument`.
    #[inline(always)]
    pub(crate) fn of_literal(
        scanner: &mut Scanner<'a>,
        mut argument: impl FnMut(&mut Scanner<'a>) -> Option<()>,
    ) -> Option<Self> {
        scanner.skip_layout();
        let start = *scanner;
        if !start.peek(0).is_ascii_lowercase() {
            return None;
        }
        let word = start.short_word();
        match word {
            Some((_, len)) => scanner.skip(len),
            None => _ = scanner.word(),
        }
        if scanner.eat(b'(') {
            loop {
                scanner.skip_layout();
                argument(scanner)?;
                if !scanner.eat(b',') {
                    break;
                }
            }
            scanner.eat(b')').then_some(())?;
        }
        scanner.skip_layout();
        let key = word.map(|(key, _)| key);
        Some(Self { start, key })
    }
}

/// Interns the symbols of flat clauses.
pub(crate) struct FlatSymbols<'v> {
    pub vocabulary: &'v mut Vocabulary,
    constants: Recent<Value>,
    predicates: Recent<Pred>,
}

impl<'v> FlatSymbols<'v> {
    pub(crate) fn new(vocabulary: &'v mut Vocabulary) -> Self {
        Self {
            vocabulary,
            constants: Recent::new(Value::UNBOUND),
            predicates: Recent::new(Pred::CONSTANTS),
        }
    }

    /// The predicate, unless it has a meaning of its own.
    #[inline(always)]
    pub(crate) fn predicate(&mut self, name: PredicateName<'_>, arity: usize) -> Option<Pred> {
        let mut find = || intern_predicate(self.vocabulary, name.start, arity);
        match name.key.zip(u8::try_from(arity).ok()) {
            Some((key, arity)) => self
                .predicates
                .get(key << u8::BITS | u64::from(arity), find),
            None => find(),
        }
    }

    /// Reads an argument that is a name or a number.
    #[inline(always)]
    pub(crate) fn constant(&mut self, scanner: &mut Scanner<'_>) -> Option<Value> {
        self.constants
            .argument(scanner, |scanner| intern_constant(self.vocabulary, scanner))
    }
}

#[inline(never)]
fn intern_predicate(
    vocabulary: &mut Vocabulary,
    mut start: Scanner<'_>,
    arity: usize,
) -> Option<Pred> {
    let name = start.word();
    let is_special = matches!(name, "true" | "not" | "is") || Builtin::named(name, arity).is_some();
    (!is_special).then(|| vocabulary.predicate(name, arity))
}

#[inline(never)]
fn intern_constant(vocabulary: &mut Vocabulary, scanner: &mut Scanner<'_>) -> Option<Value> {
    let constant = match [scanner.peek(0), scanner.peek(1)] {
        [b'a'..=b'z', _] => {
            let name = scanner.word();
            return ends_argument(scanner.peek(0)).then(|| vocabulary.atom(name));
        }
        [b'0'..=b'9', _] | [b'-', b'0'..=b'9'] => scanner.number().ok()?,
        _ => return None,
    };
    ends_argument(scanner.peek(0)).then(|| vocabulary.intern(&constant))
}

/// Reads what follows a head, leaving each literal of the body to `literal`.
#[inline(always)]
pub(crate) fn flat_body<'a>(
    scanner: &mut Scanner<'a>,
    mut literal: impl FnMut(&mut Scanner<'a>) -> Option<()>,
) -> Option<()> {
    if scanner.symbols() != ":-" {
        return None;
    }
    // A copy of its own stays in registers.
    let mut ahead = *scanner;
    loop {
        literal(&mut ahead)?;
        if !ahead.eat(b',') {
            *scanner = ahead;
            return (scanner.at_full_stop() && scanner.eat(b'.')).then_some(());
        }
    }
}
