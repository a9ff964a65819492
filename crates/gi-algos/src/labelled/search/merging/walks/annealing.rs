//! Simulated annealing on the bits for an automaton and its walks.
//!
//! A beam decides each transition once, on the few words that have reached it by then. This takes
//! such decisions back: it redirects transitions, and splits and merges states.

use gi_core::{Dfa, Meter, Stop, Symbol};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::labelling::Labelling;
use super::likelihood::WalkModel;
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::search::merging::training::Training;
use crate::labelled::search::settings::MAX_TABLE_SIZE;

/// Where every run ends. Its penalty is about what it takes to mend a mistake.
const COLD: Heat = Heat {
    temperature: 0.6,
    penalty: 16.0,
};
/// A change to another state is given up once it has added more transitions than this.
const MAX_ADDED_TRANSITIONS: usize = 6;
/// So many states are drawn to find one that may be like a transition's target.
const DRAWS: usize = 8;
const STEPS_PER_CHANGE: u64 = 80;
/// The clock is read, and the temperature lowered, so many times in a run.
const STAGES: u32 = 64;

/// How readily an automaton gives way to a worse one.
#[derive(Clone, Copy, Debug)]
pub struct Heat {
    /// At 1, automata come by their posterior probability.
    pub temperature: f64,
    /// The bits that accepting a negative word costs.
    pub penalty: f64,
}

impl Heat {
    /// For a beam's fresh result, which needs only mending.
    pub const GENTLE: Self = Self {
        temperature: 1.0,
        penalty: 16.0,
    };
    /// For an automaton that has been annealed before, and must leave its optimum.
    pub const STRONG: Self = Self {
        temperature: 2.0,
        penalty: 4.0,
    };

    /// The heat so far along the way to [`COLD`].
    fn cooled(self, share: f64) -> Self {
        let between = |first: f64, last: f64| first * (last / first).powf(share);
        Self {
            temperature: between(self.temperature, COLD.temperature),
            penalty: between(self.penalty, COLD.penalty),
        }
    }
}

/// Which transitions into a state are redirected.
#[derive(Clone, Copy, PartialEq)]
enum Which {
    One,
    Half,
    All,
}

/// The changes, each as often as it is listed: which transitions, and whether to a new state.
const CHANGES: [(Which, bool); 8] = [
    (Which::One, false),
    (Which::One, false),
    (Which::One, false),
    (Which::One, false),
    (Which::Half, false),
    (Which::All, false),
    (Which::One, true),
    (Which::Half, true),
];

struct Chain<'a> {
    labelling: Labelling<'a>,
    negatives: Vec<&'a [Symbol]>,
    bits: f64,
    accepted_negatives: usize,
    /// The states and transitions that are in use, and those of the next change.
    states: Vec<u32>,
    entries: Vec<u32>,
    chosen: Vec<u32>,
}

/// The best automaton that about so many `steps` lead to from `dfa`, if one is better. It may
/// accept a few negative words.
pub fn anneal(
    dfa: &Dfa,
    model: &WalkModel,
    training: &Training<'_>,
    heat: Heat,
    steps: u64,
    rng: &mut impl Rng,
    meter: &Meter,
) -> Result<Option<Dfa>, Stop> {
    let capacity = 2 * dfa.state_count() + 1;
    let is_small = capacity.saturating_mul(training.symbol_count()) <= MAX_TABLE_SIZE;
    let Some(mut labelling) = is_small
        .then(|| Labelling::new(dfa, capacity, model, training))
        .flatten()
    else {
        return Ok(None);
    };
    let negatives = training.words().filter(|word| word.1 == Some(false));
    let mut chain = Chain {
        bits: labelling.bits(),
        labelling,
        negatives: negatives.map(|word| word.0.symbols).collect(),
        accepted_negatives: 0,
        states: Vec::new(),
        entries: Vec::new(),
        chosen: Vec::new(),
    };
    chain.take_stock();
    let mut best = None;
    let mut best_bits = chain.bits;
    for stage in 1..=STAGES {
        let heat = heat.cooled(f64::from(stage) / f64::from(STAGES));
        meter.spend(std::mem::take(&mut chain.labelling.steps))?;
        while chain.labelling.steps < steps / u64::from(STAGES) {
            if !chain.try_change(heat, rng) {
                continue;
            }
            let bits = chain.bits + COLD.penalty * chain.accepted_negatives as f64;
            if bits < best_bits - MIN_GAIN {
                best_bits = bits;
                best = chain.labelling.to_dfa(training.sample.alphabet());
            }
        }
    }
    Ok(best)
}

impl Chain<'_> {
    fn take_stock(&mut self) {
        let labelling = &mut self.labelling;
        self.states.clear();
        self.states.extend(labelling.states(true));
        self.entries.clear();
        self.entries.extend(
            self.states
                .iter()
                .flat_map(|&state| labelling.entries_of(state)),
        );
        labelling.steps += 2 * self.entries.len() as u64;
    }

    /// Fills `chosen` with transitions into one state, and returns another state for them.
    fn propose(&mut self, which: Which, is_split: bool, rng: &mut impl Rng) -> Option<u32> {
        let labelling = &self.labelling;
        let entry = *self.entries.choose(rng)?;
        let old = labelling.target(entry);
        let to = if is_split {
            labelling.states(false).next()?
        } else {
            let mut drawn = std::iter::repeat_with(|| self.states.choose(rng).copied())
                .take(DRAWS)
                .flatten();
            drawn.find(|&state| state != old && labelling.may_be_alike(old, state))?
        };
        self.chosen.clear();
        self.chosen.push(entry);
        if which != Which::One {
            let others = self
                .entries
                .iter()
                .filter(|&&other| other != entry && labelling.target(other) == old);
            self.chosen
                .extend(others.filter(|_| which == Which::All || rng.random()));
        }
        Some(to)
    }

    /// One step of the Metropolis algorithm. Says whether the automaton has changed.
    fn try_change(&mut self, heat: Heat, rng: &mut impl Rng) -> bool {
        self.labelling.steps += STEPS_PER_CHANGE;
        let (which, is_split) = CHANGES[rng.random_range(0..CHANGES.len())];
        let Some(to) = self.propose(which, is_split, rng) else {
            return false;
        };
        let max_added = if is_split {
            usize::MAX
        } else {
            MAX_ADDED_TRANSITIONS
        };
        if self.labelling.redirect(&self.chosen, to, max_added) {
            let bits = self.labelling.bits();
            let slack = -heat.temperature * (1.0 - rng.random::<f64>()).log2();
            let affordable =
                self.accepted_negatives as f64 + (self.bits - bits + slack) / heat.penalty;
            // The negative words are the dear part, so they are run only for a change that may stand.
            let accepted = self
                .negatives
                .iter()
                .filter(|word| self.labelling.accepts(word));
            let count = accepted.take((affordable + 1.0) as usize).count();
            if count as f64 <= affordable {
                self.bits = bits;
                self.accepted_negatives = count;
                self.take_stock();
                return true;
            }
        }
        self.labelling.undo();
        false
    }
}
