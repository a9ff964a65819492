//! Answers to calls, kept by the hash of the call.

use hashbrown::HashMap;

use super::body::{Mask, hash_of};
use crate::store::{Tuple, Value};

/// Some tuples of one arity, end to end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Answers<'a> {
    pub values: &'a [Value],
    pub count: usize,
}

impl<'a> Answers<'a> {
    #[inline]
    pub(super) fn iter(self, arity: usize) -> impl Iterator<Item = &'a [Value]> {
        (0..self.count).map(move |at| &self.values[at * arity..][..arity])
    }
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// Where each call's answers start in `values`, and how many there are.
    spans: HashMap<u64, (usize, usize)>,
    values: Vec<Value>,
}

impl Index {
    /// An index of `tuples` for calls that bind the arguments in `bound`. Each tuple comes with the
    /// seed of its calls' hashes.
    pub(super) fn of(tuples: impl Iterator<Item = (u64, Tuple)>, bound: Mask) -> Self {
        let key = |(seed, tuple): (u64, Tuple)| {
            let known = |(at, &value): (usize, &Value)| match bound >> at & 1 {
                1 => value,
                _ => Value::UNBOUND,
            };
            let call: Tuple = tuple.iter().enumerate().map(known).collect();
            (hash_of(seed, &call), tuple)
        };
        let mut keyed: Vec<_> = tuples.map(key).collect();
        keyed.sort_by_key(|(key, _)| *key);
        keyed.dedup();
        let mut index = Self::default();
        for group in keyed.chunk_by(|left, right| left.0 == right.0) {
            index.insert(group[0].0, group.iter().map(|(_, tuple)| &tuple[..]));
        }
        index
    }

    pub(super) fn insert<'a>(&mut self, key: u64, tuples: impl Iterator<Item = &'a [Value]>) {
        let start = self.values.len();
        let mut count = 0;
        for tuple in tuples {
            self.values.extend_from_slice(tuple);
            count += 1;
        }
        self.spans.insert(key, (start, count));
    }

    #[inline]
    pub(super) fn contains(&self, key: u64) -> bool {
        self.spans.contains_key(&key)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Answers<'_> {
        let answers = |&(start, count): &(usize, usize)| Answers {
            values: &self.values[start..],
            count,
        };
        self.spans.get(&key).map(answers).unwrap_or_default()
    }
}
