//! Which red states a blue one is tested against.
//!
//! Over a wide alphabet both the red states and the blue ones grow with the sample, and most pairs
//! have no symbol in common. Such a red state fits only by being little visited, as new ones are.

use gi_core::{StateId, Symbol};

/// With fewer symbols or fewer red states, or for a busier blue state, all red states are tested.
const MIN_SYMBOLS: usize = 1000;
const MIN_REDS: usize = 128;
const MAX_VISITS: u32 = 16;
/// How many red states are taken from the oldest, from the newest, and from those of each symbol.
const TAKEN: usize = 16;

pub struct Shortlist {
    /// For each symbol, the red states that lately took in a blue one that it leads to, and those that
    /// took in one that it leaves. It is empty if the alphabet is narrow.
    neighbours: Vec<[Vec<StateId>; 2]>,
}

impl Shortlist {
    pub fn new(symbols: usize) -> Self {
        let listed = if symbols < MIN_SYMBOLS { 0 } else { symbols };
        Self {
            neighbours: vec![Default::default(); listed],
        }
    }

    fn is_used(&self) -> bool {
        !self.neighbours.is_empty()
    }

    /// The red states to try for a blue one with these symbols, or `None` for all.
    pub fn candidates(
        &self,
        reds: &[StateId],
        visits: u32,
        entering: Symbol,
        leaving: &[Symbol],
    ) -> Option<Vec<StateId>> {
        if !self.is_used() || reds.len() < MIN_REDS || visits > MAX_VISITS {
            return None;
        }
        let mut candidates = [&reds[..TAKEN], &reds[reds.len() - TAKEN..]].concat();
        candidates.extend(&self.neighbours[entering.index()][0]);
        for symbol in leaving {
            candidates.extend(&self.neighbours[symbol.index()][1]);
        }
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }

    /// Notes that a blue state with these symbols joined `red`, or became it.
    pub fn record(&mut self, red: StateId, entering: Symbol, leaving: &[Symbol]) {
        if !self.is_used() {
            return;
        }
        let sides = leaving.iter().map(|&symbol| (symbol, 1));
        for (symbol, side) in sides.chain([(entering, 0)]) {
            let recent = &mut self.neighbours[symbol.index()][side];
            recent.retain(|&other| other != red);
            if recent.len() == TAKEN {
                recent.remove(0);
            }
            recent.push(red);
        }
    }
}
