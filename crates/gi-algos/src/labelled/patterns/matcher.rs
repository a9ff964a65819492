//! Matches a pattern against one string, a letter at a time.

use super::pattern::{Count, Gap, Pattern};
use crate::labelled::letters::Letter;

/// A pattern as a nondeterministic automaton in a word of bits.
pub struct Matcher {
    /// For each letter: the elements that it matches, and the gaps that let it pass.
    masks: Vec<(u32, u32)>,
    complete: u32,
    is_tied_to_end: bool,
    count: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Bit `i` is set while the first `i` elements have matched and the gap after them lasts.
    active: u32,
    /// The matches so far, as far as the count tells them apart.
    matches: u32,
}

impl Matcher {
    pub const START: State = State {
        active: 1,
        matches: 0,
    };

    /// It will know these `letters` by their places.
    pub fn new(pattern: &Pattern, count: Count, letters: impl Iterator<Item = Letter>) -> Self {
        let masks = letters.map(|letter| {
            let matched = mask(
                pattern
                    .elements
                    .iter()
                    .map(|element| element.contains(letter)),
            );
            let passed = mask(
                pattern
                    .gaps
                    .iter()
                    .map(|&gap| pattern.lets_pass(gap, letter)),
            );
            (matched, passed)
        });
        let is_tied_to_end = pattern.last_gap() != Gap::Anything;
        Self {
            masks: masks.collect(),
            complete: 1 << pattern.elements.len(),
            is_tied_to_end,
            count,
        }
    }

    #[inline]
    pub fn step(&self, state: State, letter: usize) -> State {
        let (matched, passed) = self.masks[letter];
        let active = (state.active & matched) << 1 | state.active & passed;
        if self.is_tied_to_end || active & self.complete == 0 {
            return State { active, ..state };
        }
        let matches = self.count.reduce(state.matches + 1);
        // Once a threshold is reached, nothing else matters.
        let is_settled = self.count == Count::AtLeast(matches);
        State {
            active: if is_settled {
                0
            } else {
                active & !self.complete
            },
            matches,
        }
    }

    pub fn passes(&self, state: State) -> bool {
        self.count
            .holds(state.matches + u32::from(state.active & self.complete != 0))
    }

    pub fn holds(&self, string: &[Letter]) -> bool {
        self.passes(string.iter().fold(Self::START, |state, &letter| {
            self.step(state, letter.into())
        }))
    }
}

fn mask(bits: impl Iterator<Item = bool>) -> u32 {
    bits.zip(0..)
        .map(|(bit, place)| u32::from(bit) << place)
        .sum()
}
