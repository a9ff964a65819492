//! The tuples of one predicate, with an index for each column that is asked for.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Value, Word};

/// Distinct tuples in lexicographic order.
#[derive(Clone, Debug)]
pub(crate) struct Relation {
    arity: usize,
    len: usize,
    values: Vec<Value>,
    columns: Box<[OnceLock<Column>]>,
}

/// Some rows: positions in the order of one column.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    column: u32,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Splits off the first row.
    pub(crate) fn pop(&mut self) -> Option<Self> {
        (self.start < self.end).then(|| {
            self.start += 1;
            Self {
                column: self.column,
                start: self.start - 1,
                end: self.start,
            }
        })
    }
}

impl Relation {
    /// A relation of the tuples laid end to end in `values`. With no arguments, it is true.
    pub(crate) fn new(arity: usize, mut values: Vec<Value>) -> Self {
        if arity > 0 && !values.chunks_exact(arity).is_sorted_by(|a, b| a < b) {
            values = sorted_and_distinct(arity, &values);
        }
        let len = values.len().checked_div(arity).unwrap_or(1);
        Self {
            arity,
            len,
            values,
            columns: (0..arity).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(crate) fn arity(&self) -> usize {
        self.arity
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// All tuples, end to end.
    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[Value] {
        &self.values[index * self.arity..][..self.arity]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.len).map(|index| self.row(index))
    }

    #[inline]
    pub(crate) fn rows_in(&self, span: Span) -> impl Iterator<Item = &[Value]> {
        let order = (span.column > 0).then(|| &self.column(span.column as usize).order);
        (span.start..span.end)
            .map(move |at| self.row(order.map_or(at, |order| order[at as usize]) as usize))
    }

    /// Rows that include all those that agree with `key`, whose open columns are [`Value::UNBOUND`].
    /// With one known column, or all of them, there are no others among them.
    #[inline]
    pub(crate) fn candidates(&self, key: &[Value]) -> Span {
        let mut best = Span {
            column: 0,
            start: 0,
            end: self.len as u32,
        };
        let complete = !key.contains(&Value::UNBOUND);
        for (column, &value) in key.iter().enumerate().take(self.arity) {
            if value == Value::UNBOUND {
                continue;
            }
            let Range { start, end } = self.column(column).find(value);
            if complete {
                let found = self.search(start as usize..end as usize, key);
                return found.map_or(Span::default(), |at| Span {
                    column: 0,
                    start: at,
                    end: at + 1,
                });
            }
            if ((end - start) as usize) < best.len() {
                best = Span {
                    column: column as u32,
                    start,
                    end,
                };
            }
        }
        best
    }

    /// Whether `tuple` is a row. It needs no index.
    pub(crate) fn contains(&self, tuple: &[Value]) -> bool {
        self.search(0..self.len, tuple).is_some()
    }

    #[inline]
    fn search(&self, Range { mut start, end }: Range<usize>, tuple: &[Value]) -> Option<u32> {
        let mut len = end - start;
        while len > 1 {
            let half = len / 2;
            start += if self.row(start + half) <= tuple {
                half
            } else {
                0
            };
            len -= half;
        }
        (len == 1 && self.row(start) == tuple).then_some(start as u32)
    }

    #[inline]
    fn column(&self, column: usize) -> &Column {
        self.columns[column].get_or_init(|| Column::new(self, column))
    }
}

fn sorted_and_distinct(arity: usize, values: &[Value]) -> Vec<Value> {
    if let (2, (pairs, _)) = (arity, values.as_chunks()) {
        if let Some(sorted) = sorted_through_bits(pairs) {
            return sorted;
        }
        // Pairs are the common case, and sort several times faster as integers.
        let mut keys: Vec<u64> = pairs
            .iter()
            .map(|[a, b]| u64::from(a.0) << 32 | u64::from(b.0))
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let pairs: Vec<_> = keys
            .into_iter()
            .map(|key| [Value((key >> 32) as u32), Value(key as u32)])
            .collect();
        return pairs.into_flattened();
    }
    let mut rows: Vec<_> = values.chunks_exact(arity).collect();
    rows.sort_unstable();
    rows.dedup();
    rows.concat()
}

/// Sorts pairs by marking them in a bit matrix, if their values are close enough for a word a row.
fn sorted_through_bits(pairs: &[[Value; 2]]) -> Option<Vec<Value>> {
    const SIDE: usize = u64::BITS as usize;
    let values = pairs.as_flattened();
    let least = values
        .iter()
        .fold(u32::MAX, |least, value| least.min(value.0));
    let offsets = values.iter().fold(0, |all, value| all | (value.0 - least));
    if offsets as usize >= SIDE {
        return None;
    }
    let mut rows = [0u64; SIDE];
    for [a, b] in pairs {
        rows[(a.0 - least) as usize] |= 1 << (b.0 - least);
    }
    let mut sorted = Vec::with_capacity(pairs.len());
    for (row, a) in rows[..=offsets as usize].iter().zip(0..) {
        sorted.extend(
            row.members()
                .map(|b| [Value(least + a), Value(least + b as u32)]),
        );
    }
    Some(sorted.into_flattened())
}

/// The rows of a relation, grouped by their value in one column.
#[derive(Clone, Debug)]
struct Column {
    /// Row numbers by value. The first column needs none, since rows are sorted.
    order: Vec<u32>,
    /// Where each key's rows start in that order.
    starts: Vec<u32>,
    keys: Keys,
}

#[derive(Clone, Debug)]
enum Keys {
    /// Every value from this one on is a key, which makes a look-up a subtraction.
    From(u32),
    Sorted(Vec<Value>),
}

impl Keys {
    #[inline]
    fn position(&self, value: Value) -> Option<usize> {
        match self {
            Self::From(least) => value.0.checked_sub(*least).map(|offset| offset as usize),
            Self::Sorted(keys) => keys.binary_search(&value).ok(),
        }
    }
}

impl Column {
    /// How many keys a row may pay for, so that memory stays linear in the rows.
    const KEYS_PER_ROW: usize = 4;
    const FREE_KEYS: usize = 16;

    fn new(relation: &Relation, column: usize) -> Self {
        let cells = || relation.rows().map(|row| row[column]);
        let least = cells().min().map_or(0, |value| value.0);
        let range = cells()
            .max()
            .map_or(0, |value| (value.0 - least) as usize + 1);
        let (keys, key_count) = if range <= Self::KEYS_PER_ROW * relation.len + Self::FREE_KEYS {
            (Keys::From(least), range)
        } else {
            let mut keys: Vec<_> = cells().collect();
            keys.sort_unstable();
            keys.dedup();
            let count = keys.len();
            (Keys::Sorted(keys), count)
        };
        let slots = || cells().filter_map(|value| keys.position(value));
        let mut starts = vec![0; key_count + 1];
        slots().for_each(|slot| starts[slot + 1] += 1);
        (0..key_count).for_each(|slot| starts[slot + 1] += starts[slot]);
        let mut order = Vec::new();
        if column > 0 {
            let mut next = starts.clone();
            order.resize(relation.len, 0);
            for (row, slot) in slots().enumerate() {
                order[next[slot] as usize] = row as u32;
                next[slot] += 1;
            }
        }
        Self {
            order,
            starts,
            keys,
        }
    }

    #[inline]
    fn find(&self, value: Value) -> Range<u32> {
        match self
            .keys
            .position(value)
            .and_then(|slot| self.starts.get(slot..slot + 2))
        {
            Some(&[start, end]) => start..end,
            _ => 0..0,
        }
    }
}
