//! The conversions between constants and character codes, on which the library builds the rest.

use super::halt::{Fault, Halt};
use super::heap::{Cell, Heap, check_size, expected};
use super::natives::Test;
use crate::store::Entry;
use crate::syntax::Term;

/// The most terms that a vocabulary may grow to by making names.
const MAX_TERMS: usize = 1 << 23;
/// The longest name that may be made, in bytes. Names are interned, and so never freed.
const MAX_NAME_BYTES: usize = 1 << 12;

pub(super) const TESTS: &[(&str, usize, Test)] = &[
    ("$codes", 2, |heap, args| {
        let text = text(heap, args[0])?;
        let codes: Vec<_> = text
            .chars()
            .map(|c| Cell::Int(u32::from(c).into()))
            .collect();
        let list = heap.list(&codes);
        heap.unify(args[1], list)
    }),
    ("$atom", 2, |heap, args| {
        make(heap, args, |text| Entry::Atom(text.into()))
    }),
    ("$string", 2, |heap, args| {
        make(heap, args, |text| Entry::Str(text.into()))
    }),
    ("upcase_atom", 2, |heap, args| {
        make(heap, args, |text| Entry::Atom(text.to_uppercase().into()))
    }),
    ("downcase_atom", 2, |heap, args| {
        make(heap, args, |text| Entry::Atom(text.to_lowercase().into()))
    }),
    ("$number", 2, |heap, args| {
        let text = text(heap, args[0])?;
        let digits = text.strip_prefix('+').unwrap_or(&text);
        let is_bare = digits.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && digits.ends_with(|c: char| c.is_ascii_alphanumeric());
        match digits.parse() {
            Ok(Term::Int(number)) if is_bare => heap.unify(args[1], Cell::Int(number)),
            Ok(Term::Float(number)) if is_bare => heap.unify(args[1], Cell::Float(number)),
            _ => Ok(false),
        }
    }),
];

fn make(heap: &mut Heap, args: &[Cell], entry: fn(String) -> Entry) -> Result<bool, Halt> {
    let text = text(heap, args[0])?;
    if text.len() > MAX_NAME_BYTES || heap.vocabulary.len() > MAX_TERMS {
        return Err(Halt::Memory);
    }
    let value = heap.intern_entry(entry(text));
    heap.unify(args[1], Cell::Ground(value))
}

/// The text of a constant, or of a list of characters or their codes.
fn text(heap: &mut Heap, cell: Cell) -> Result<String, Halt> {
    let text = match (cell, heap.entry(cell)) {
        (Cell::Int(number), _) => number.to_string(),
        (Cell::Float(number), _) => Term::Float(number).to_string(),
        (_, Some(Entry::Atom(name) | Entry::Str(name))) => name.to_string(),
        _ => {
            let items = heap.items(cell)?;
            let characters = items.into_iter().map(|item| character(heap, item));
            characters.collect::<Result<_, _>>()?
        }
    };
    check_size(text.len())?;
    heap.gauge.spend(text.len() as u64)?;
    Ok(text)
}

fn character(heap: &Heap, cell: Cell) -> Result<char, Halt> {
    let character = match (cell, heap.entry(cell)) {
        (Cell::Int(code), _) => u32::try_from(code).ok().and_then(char::from_u32),
        (_, Some(Entry::Atom(name))) => name.parse().ok(),
        _ => return Err(expected("character", cell)),
    };
    character.ok_or(Fault::Type("character").into())
}
