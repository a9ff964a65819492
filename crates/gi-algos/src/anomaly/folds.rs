//! Dealing traces into folds, so that a fold is to the others what new traces are to all.

use std::borrow::Cow;

use gi_core::internal::random;
use gi_core::{Place, Sample};
use rand::seq::SliceRandom;

/// How many runs of windows a fold takes from different parts of a log.
const RUNS_PER_FOLD: usize = 8;
/// A run has at least so many windows for each event of one, so that few overlap the next run.
const RUN_PER_EVENT: usize = 20;

/// Copies of a trace are dealt one by one, since new traces repeat old ones too, and the order of the
/// rows plays no part. Windows overlap, so they are dealt in long runs.
pub struct Folds<'a> {
    rows: Cow<'a, Sample>,
    /// The turn of each row's first copy.
    turns: Vec<u64>,
    count: u64,
    /// The length of the windows, if the rows are such.
    window: Option<usize>,
}

/// The length of the rows, if they are windows: neighbours from one line of a file, all equally long.
pub fn window_length(sample: &Sample) -> Option<usize> {
    let pairs = sample.rows().zip(sample.rows().skip(1));
    let mut pairs = pairs.filter(|(a, b)| a.place == b.place && matches!(a.place, Place::Line(_)));
    let length = pairs.clone().next()?.0.word.len();
    pairs
        .all(|(a, b)| a.word.len() == length && b.word.len() == length)
        .then_some(length)
}

impl<'a> Folds<'a> {
    /// Deals the rows of `sample`, all of which have a label.
    pub fn new(sample: &'a Sample, count: usize, seed: u64) -> Self {
        let window = window_length(sample);
        let (rows, turns) = match window {
            Some(length) => {
                let share = (sample.len() / count).max(1);
                let run = (share / RUNS_PER_FOLD).max(share.min(RUN_PER_EVENT * length.max(1)));
                let turns = (0..sample.len()).map(|index| (index / run) as u64);
                (Cow::Borrowed(sample), turns.collect())
            }
            None => {
                let distinct = sample.distinct();
                let turns = shuffled_turns(&distinct, seed);
                (Cow::Owned(distinct), turns)
            }
        };
        Self {
            rows,
            turns,
            count: count as u64,
            window,
        }
    }

    /// The rows outside `fold`, and those in it.
    pub fn split(&self, fold: usize) -> (Sample, Sample) {
        let dealt_before = |turn: u64| (turn + self.count - 1 - fold as u64) / self.count;
        let held_out = |index: usize, copies: u32| {
            let turn = self.turns[index];
            match self.window {
                Some(_) => copies * u32::from(turn % self.count == fold as u64),
                None => (dealt_before(turn + u64::from(copies)) - dealt_before(turn)) as u32,
            }
        };
        let rest = self
            .rows
            .recount(|index, row| row.count - held_out(index, row.count));
        let fold = self.rows.recount(|index, row| held_out(index, row.count));
        (rest.shrink_alphabet(), fold)
    }
}

fn shuffled_turns(sample: &Sample, seed: u64) -> Vec<u64> {
    let mut rows = Vec::from_iter(sample.rows().enumerate());
    rows.sort_unstable_by_key(|(_, row)| (row.word, row.label));
    rows.shuffle(&mut random::stream(seed, 0));
    rows.sort_by_key(|(_, row)| row.label);
    let mut turns = vec![0; rows.len()];
    let mut turn = 0;
    for (index, row) in rows {
        turns[index] = turn;
        turn += u64::from(row.count);
    }
    turns
}
