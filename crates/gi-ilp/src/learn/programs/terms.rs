//! How large values are, and what they are made of.

use hashbrown::HashSet;

use crate::store::{Entry, Functor, Tuple, Value, Vocabulary};

/// A list of `n` items has about `n² / 2` segments, so only lists up to this length get them.
const MAX_SEGMENTED: usize = 200;

/// The size of a term.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub symbols: u32,
    /// Its largest integer, which a recursion may count down from.
    pub magnitude: u32,
}

impl Size {
    /// Whether it has fewer symbols than `other`, or both are numbers and it is nearer to 0.
    pub(super) fn is_below(self, other: Self) -> bool {
        self.symbols < other.symbols || self.symbols == 1 && self.magnitude < other.magnitude
    }
}

/// The sizes of the values of a growing vocabulary.
#[derive(Debug, Default)]
pub(super) struct Sizes(Vec<Size>);

impl Sizes {
    pub(super) fn of(&mut self, vocabulary: &Vocabulary, value: Value) -> Size {
        // A term is interned after its parts.
        for next in self.0.len() as u32..=value.0 {
            let mut size = Size {
                symbols: 1,
                magnitude: 0,
            };
            match vocabulary.entry_of(Value(next)) {
                Entry::Int(number) => {
                    size.magnitude = number.unsigned_abs().try_into().unwrap_or(u32::MAX);
                }
                Entry::Compound(_, parts) => {
                    for part in parts.iter().map(|part| self.0[part.0 as usize]) {
                        size.symbols = size.symbols.saturating_add(part.symbols);
                        size.magnitude = size.magnitude.max(part.magnitude);
                    }
                }
                _ => {}
            }
            self.0.push(size);
        }
        self.0[value.0 as usize]
    }
}

/// What a recursion may build on its way to `outputs`: their subterms and, of lists, each segment.
pub(super) fn pieces(vocabulary: &mut Vocabulary, outputs: &[Value]) -> HashSet<Value> {
    let mut pieces = HashSet::new();
    let mut open = outputs.to_vec();
    while let Some(value) = open.pop() {
        if let Entry::Compound(_, parts) = vocabulary.entry_of(value)
            && pieces.insert(value)
        {
            open.extend(parts);
        }
    }
    let nil = vocabulary.entry(Entry::Nil);
    for &output in outputs {
        let cell = |list| vocabulary.parts(list, Functor::Cons);
        let cells = std::iter::successors(cell(output), |parts| cell(parts[1]));
        let items: Vec<_> = cells.take(MAX_SEGMENTED).map(|parts| parts[0]).collect();
        for end in 1..items.len() {
            let mut segment = nil;
            for &item in items[..end].iter().rev() {
                let parts = Tuple::from_slice(&[item, segment]);
                segment = vocabulary.entry(Entry::Compound(Functor::Cons, parts));
                pieces.insert(segment);
            }
        }
    }
    pieces
}
