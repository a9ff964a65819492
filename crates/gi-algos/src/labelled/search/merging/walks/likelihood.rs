//! The marginal likelihood of what the words do in a state.

use std::sync::OnceLock;

use gi_core::{Dfa, StateId, Symbol};

use super::branching::{Branching, log_add, log_rising};
use crate::labelled::bits::{adaptive_bits, log_gamma};
use crate::labelled::examples::{Class, Examples};
use crate::labelled::search::merging::training::Training;

/// A prefix can end only one distinct word, however many pass through it, and a sample that was
/// picked from a larger one may lack even that. So it counts as at most this many chances to stop.
const MAX_CHANCES_TO_STOP: u32 = 3;
/// The beta prior on an accepting state's chance to stop: the weights of stopping and of going on.
const STOP_WEIGHT: f64 = 1.5;
const GO_WEIGHT: f64 = 7.0;
/// The log chance that a state accepts, and that it does not.
const LOG_HALF: f32 = -1.0;
/// The log chance that a word is rejected where no positive word goes: about 0.7, since it may
/// also have left the automaton on the way.
const LOG_REJECTION: f32 = -0.5;
/// Counts up to this are looked up, not computed.
const TABLE_SIZE: usize = 1 << 12;

/// What the words do in a state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// The positive words that go on, and the bit `s % 64` for each symbol `s` that they take.
    pub moves: u32,
    pub symbols: u64,
    /// The chances that they had to stop, and how many did.
    pub chances: u32,
    pub stops: u32,
    /// Whether a negative word ends here.
    pub rejects: bool,
}

impl Tally {
    /// The tally of each node of the prefix tree.
    pub fn of_nodes(training: &Training<'_>) -> Vec<Self> {
        let through = training.positives_below();
        let of_node = |(&through, label): (&u32, Option<bool>)| {
            let stops = u32::from(label == Some(true));
            Self {
                moves: through - stops,
                symbols: 0,
                chances: through.min(MAX_CHANCES_TO_STOP),
                stops,
                rejects: label == Some(false),
            }
        };
        let mut tallies: Vec<Self> = through.iter().zip(training.labels()).map(of_node).collect();
        for step in training.examples.tree.transitions() {
            if through[step.to.index()] > 0 {
                tallies[step.from.index()].symbols |= Self::bit(step.symbol);
            }
        }
        tallies
    }

    /// The positive words that come here.
    #[inline]
    pub fn visits(self) -> u32 {
        self.moves.saturating_add(self.stops)
    }

    pub fn bit(symbol: Symbol) -> u64 {
        1 << (symbol.number() % u64::BITS)
    }

    /// The words of both states.
    #[inline]
    pub fn pool(self, other: Self) -> Self {
        Self {
            moves: self.moves.saturating_add(other.moves),
            symbols: self.symbols | other.symbols,
            chances: self.chances.saturating_add(other.chances),
            stops: self.stops + other.stops,
            rejects: self.rejects | other.rejects,
        }
    }

    #[inline]
    pub fn is_contradictory(self) -> bool {
        self.rejects && self.stops > 0
    }
}

/// The first values of a function of a count.
struct Memo(Vec<f32>);

impl Memo {
    fn new(size: usize, function: impl Fn(u32) -> f64) -> Self {
        Self(
            (0..size as u32)
                .map(|count| function(count) as f32)
                .collect(),
        )
    }

    #[inline]
    fn get(&self, count: u32, function: impl FnOnce(u32) -> f64) -> f64 {
        self.0
            .get(count as usize)
            .map_or_else(|| function(count), |&value| value.into())
    }
}

/// Log likelihoods, in bits.
pub struct WalkModel {
    branching: Branching,
    size: usize,
    /// By the number of symbols that were seen.
    of_state: [OnceLock<Memo>; u64::BITS as usize + 1],
    of_symbol: Memo,
    stopping: Memo,
    going: Memo,
    either: Memo,
    never_stopping: Memo,
}

fn never_stopping(chances: u32) -> f64 {
    log_add(
        0.0,
        log_rising(GO_WEIGHT, chances) - log_rising(STOP_WEIGHT + GO_WEIGHT, chances),
    )
}

impl WalkModel {
    pub fn new(branching: Branching, examples: &Examples<'_>) -> Self {
        let size = TABLE_SIZE.min(examples.length + 1);
        let rising = |base| Memo::new(size, |count| log_rising(base, count));
        Self {
            size,
            of_state: std::array::from_fn(|_| OnceLock::new()),
            of_symbol: rising(branching.weight),
            stopping: rising(STOP_WEIGHT),
            going: rising(GO_WEIGHT),
            either: rising(STOP_WEIGHT + GO_WEIGHT),
            never_stopping: Memo::new(size, never_stopping),
            branching,
        }
    }

    /// The likelihood of a state's tally, less [`of_symbol`](Self::of_symbol) for each transition.
    #[inline]
    pub fn of_state(&self, tally: Tally) -> f64 {
        if tally.chances == 0 {
            return if tally.rejects {
                LOG_REJECTION.into()
            } else {
                0.0
            };
        }
        let seen = tally.symbols.count_ones() as usize;
        let exact = |moves| self.branching.of_state(moves, seen);
        let moving = self.of_state[seen]
            .get_or_init(|| Memo::new(self.size, exact))
            .get(tally.moves, exact);
        let ending = if tally.stops > 0 {
            let rising =
                |memo: &Memo, base, count| memo.get(count, |count| log_rising(base, count));
            rising(&self.stopping, STOP_WEIGHT, tally.stops)
                + rising(&self.going, GO_WEIGHT, tally.chances - tally.stops)
                - rising(&self.either, STOP_WEIGHT + GO_WEIGHT, tally.chances)
        } else if tally.rejects {
            0.0
        } else {
            self.never_stopping.get(tally.chances, never_stopping)
        };
        moving + f64::from(LOG_HALF) + ending
    }

    #[inline]
    pub fn of_symbol(&self, moves: u32) -> f64 {
        self.of_symbol
            .get(moves, |moves| self.branching.of_symbol(moves))
    }

    /// The bits for `dfa` and for the positive words as walks through it. What is left of a word
    /// that leaves it is spelled out.
    pub fn bits(&self, dfa: &Dfa, training: &Training<'_>) -> f64 {
        let tree = &training.examples.tree;
        let nodes = Tally::of_nodes(training);
        let mut states = vec![None; tree.node_count()];
        states[0] = Some(dfa.initial_state());
        let mut moves = vec![0; dfa.transition_count()];
        let mut strays = 0;
        for step in tree.transitions() {
            let through = nodes[step.to.index()].visits();
            let from = states[step.from.index()];
            states[step.to.index()] = from.and_then(|from| dfa.target(from, step.symbol));
            match from.and_then(|from| dfa.transition_index(from, step.symbol)) {
                Some(index) => moves[index] += through,
                None => strays += u64::from(through),
            }
        }
        let mut tallies = vec![Tally::default(); dfa.state_count()];
        for (state, &node) in states.iter().zip(&nodes) {
            if let Some(state) = state {
                tallies[state.index()] = tallies[state.index()].pool(Tally {
                    rejects: false,
                    ..node
                });
            }
        }
        let of_states = tallies.into_iter().map(|tally| self.of_state(tally));
        let of_symbols = moves.into_iter().map(|moves| self.of_symbol(moves));
        let loops = dfa
            .transitions()
            .filter(|step| step.from == step.to)
            .count();
        let spelling = strays as f64 * (training.symbol_count() as f64 + 1.0).log2();
        target_bits(dfa.state_count(), dfa.transition_count(), loops) + spelling
            - of_states.chain(of_symbols).sum::<f64>()
    }
}

/// The bits for where the transitions of an automaton lead, of which so many are loops.
pub fn target_bits(states: usize, transitions: usize, loops: usize) -> f64 {
    let others = transitions - loops;
    // Every numbering of the states describes the same automaton.
    let numberings = log_gamma(states as f64);
    adaptive_bits(&[loops as u32, others as u32]) + others as f64 * (states as f64).log2()
        - numberings
}

/// The bits that `dfa` saves on the positive words, as walks through it, against drawing their
/// symbols independently.
pub fn bits_saved(dfa: &Dfa, examples: &Examples<'_>) -> f64 {
    let stop = examples.symbol_count();
    let mut symbols = vec![0; stop + 1];
    let mut moves = vec![0; dfa.transition_count()];
    let mut ends = vec![0; dfa.state_count()];
    let positives = examples
        .words
        .iter()
        .filter(|word| word.class == Class::POSITIVE);
    for word in positives.filter(|word| dfa.accepts_symbols(word.symbols)) {
        let mut state = dfa.initial_state();
        for &symbol in word.symbols {
            symbols[symbol.index()] += 1;
            dfa.transition_index(state, symbol)
                .inspect(|&index| moves[index] += 1);
            state = dfa.target(state, symbol).unwrap_or(state);
        }
        symbols[stop] += 1;
        ends[state.index()] += 1;
    }
    let mut moves = moves.into_iter();
    let of_state = |state: StateId| {
        let stopping = dfa.is_accepting(state).then_some(ends[state.index()]);
        adaptive_bits(
            &moves
                .by_ref()
                .take(dfa.edges(state).len())
                .chain(stopping)
                .collect::<Vec<u32>>(),
        )
    };
    adaptive_bits(&symbols) - dfa.states().map(of_state).sum::<f64>()
}
