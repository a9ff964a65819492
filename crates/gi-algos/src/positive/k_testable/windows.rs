//! The states of k-TSSI: the contents of a sliding window, found in constant time for any width.

use std::hash::BuildHasher;

use gi_core::{StateId, Symbol};
use hashbrown::{DefaultHashBuilder, HashTable};

/// The base of the rolling hash; any large odd number would do.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    start: u32,
    end: u32,
    rolling_hash: u64,
}

/// Numbers the distinct contents of a window. State 0 is the empty one.
#[derive(Clone, Debug)]
pub struct WindowIndex {
    width: usize,
    /// The weight in the hash of the symbol that leaves a full window.
    leaving_weight: u64,
    /// The windows, which overlap where they came one after another.
    text: Vec<Symbol>,
    /// Where in its word the last window of `text` ended.
    last_end: Option<usize>,
    windows: Vec<Window>,
    index: HashTable<StateId>,
    hasher: DefaultHashBuilder,
}

fn roll(hash: u64, symbol: Symbol) -> u64 {
    hash.wrapping_mul(BASE)
        .wrapping_add(u64::from(symbol.number()) + 1)
}

impl WindowIndex {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            leaving_weight: BASE.wrapping_pow(u32::try_from(width).unwrap_or(u32::MAX)),
            text: Vec::new(),
            last_end: None,
            windows: vec![Window::default()],
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.windows.len()
    }

    pub fn stored_symbols(&self) -> usize {
        self.text.len()
    }

    pub fn contents(&self, state: StateId) -> &[Symbol] {
        let Window { start, end, .. } = self.windows[state.index()];
        &self.text[start as usize..end as usize]
    }

    pub fn find(&self, contents: &[Symbol]) -> Option<StateId> {
        self.find_hashed(contents, contents.iter().copied().fold(0, roll))
    }

    fn find_hashed(&self, contents: &[Symbol], rolling_hash: u64) -> Option<StateId> {
        let is_same = |&state: &StateId| {
            self.windows[state.index()].rolling_hash == rolling_hash
                && self.contents(state) == contents
        };
        let found = self
            .index
            .find(self.hasher.hash_one(rolling_hash), is_same)
            .copied();
        found.or(contents.is_empty().then_some(StateId::new(0)))
    }

    /// Says that the next calls to [`advance`](Self::advance) are for another word.
    pub fn start_word(&mut self) {
        self.last_end = None;
    }

    /// The state after `prefix`, given the one before its last symbol.
    pub fn advance(&mut self, before: StateId, prefix: &[Symbol]) -> StateId {
        let start = prefix.len().saturating_sub(self.width);
        let leaving = start.checked_sub(1).map_or(0, |at| roll(0, prefix[at]));
        let rolling_hash = roll(
            self.windows[before.index()].rolling_hash,
            prefix[prefix.len() - 1],
        )
        .wrapping_sub(leaving.wrapping_mul(self.leaving_weight));
        if let Some(state) = self.find_hashed(&prefix[start..], rolling_hash) {
            return state;
        }
        let stored = self.last_end.replace(prefix.len()).unwrap_or(0);
        self.text.extend_from_slice(&prefix[stored.max(start)..]);
        let state = StateId::from_index(self.windows.len());
        let end = self.text.len() as u32;
        self.windows.push(Window {
            start: end - (prefix.len() - start) as u32,
            end,
            rolling_hash,
        });
        let hash = |state: &StateId| {
            self.hasher
                .hash_one(self.windows[state.index()].rolling_hash)
        };
        self.index.insert_unique(hash(&state), state, hash);
        state
    }
}
