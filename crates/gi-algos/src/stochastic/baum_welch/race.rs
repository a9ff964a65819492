//! Giving up a search that will not catch up with another learner's model.

use gi_core::{Alphabet, Pfa};

use super::counts::Counts;
use super::ensemble::average;

/// The last courses and the mean of several automata may still make up a shortfall of this share.
const WITHIN_REACH: f64 = 0.05;
/// No search gives up in the first of so many parts of its default steps.
const PARTS: u64 = 16;

/// By what share a model's bits on held-out strings are above those of its rival.
pub type Shortfall<'a> = &'a (dyn Fn(Pfa) -> f64 + Sync);

pub struct Race<'a> {
    shortfall: Shortfall<'a>,
    alphabet: &'a Alphabet,
    least_steps: u64,
    /// The shortfall of the last automaton that was judged.
    behind: f64,
    pub is_lost: bool,
}

impl<'a> Race<'a> {
    pub fn new(shortfall: Shortfall<'a>, alphabet: &'a Alphabet, default_steps: u64) -> Self {
        Self {
            shortfall,
            alphabet,
            least_steps: default_steps / PARTS,
            behind: f64::INFINITY,
            is_lost: false,
        }
    }

    /// Whether `counts` would stay out of reach if every round that is left gained as much as the last.
    /// A search that has once been within reach goes on to its end.
    pub fn judge(&mut self, counts: &Counts, spent: u64, rounds_left: u64) -> bool {
        if self.behind <= WITHIN_REACH {
            return false;
        }
        let model = average(std::slice::from_ref(counts), self.alphabet);
        let behind = model.map_or(0.0, self.shortfall);
        let gain = (std::mem::replace(&mut self.behind, behind) - behind).max(0.0);
        let at_best = behind - gain * rounds_left as f64;
        self.is_lost = spent >= self.least_steps && at_best > WITHIN_REACH;
        self.is_lost
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// The round, from 0, in which a search of ten with these shortfalls gives up.
    fn last_round(shortfalls: [f64; 4], default_steps: u64) -> Option<u64> {
        let asked = AtomicUsize::new(0);
        let shortfall = |_| shortfalls[asked.fetch_add(1, Relaxed)];
        let alphabet = Alphabet::new(["a"]);
        let mut race = Race::new(&shortfall, &alphabet, default_steps);
        (0..4).find(|&round| race.judge(&Counts::uniform(1), round + 1, 9 - round))
    }

    #[test]
    fn a_search_gives_up_only_when_its_gains_are_too_small() {
        assert_eq!(last_round([0.5, 0.4, 0.39, 0.38], 0), Some(2));
        assert_eq!(last_round([0.5, 0.5, 0.5, 0.5], 4 * PARTS), Some(3));
        assert_eq!(last_round([0.5, 0.4, 0.3, 0.2], 0), None);
        assert_eq!(last_round([0.5, 0.04, 0.5, 0.5], 0), None);
    }
}
