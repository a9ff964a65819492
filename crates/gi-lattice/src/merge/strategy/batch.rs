//! Merges that are scored together.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gi_core::{Meter, StateId, Stop};

use super::driver::check_now_and_then;
use crate::merge::store::{Store, unwatched};
use crate::merge::{Blue, MergeRule};

/// A merge to score.
#[derive(Clone, Copy)]
pub struct Trial {
    pub red: StateId,
    pub blue: Blue,
    /// A first try is probably refused, and a later one probably not.
    pub is_first: bool,
}

/// A trial that the rule let through.
#[derive(Clone, Copy)]
pub struct Success<Score> {
    /// Its position in the batch.
    pub position: usize,
    pub score: Score,
    /// The pairs of states that its fold visited.
    pub work: u64,
}

pub type Accepted<Score> = Vec<Success<Score>>;

/// One batch, from which threads take a few merges at a time.
pub struct Batch<'a, R> {
    pub(super) rule: &'a R,
    pub(super) merges: &'a [Trial],
    pub(super) next: AtomicUsize,
    pub(super) meter: &'a Meter,
}

impl<R: MergeRule> Batch<'_, R> {
    pub fn work(
        &self,
        store: &mut Store<R>,
        share: usize,
        accepted: &mut Accepted<R::Score>,
    ) -> Result<(), Stop> {
        let mut last_check = store.steps;
        loop {
            let start = self.next.fetch_add(share, Relaxed);
            if start >= self.merges.len() {
                return Ok(());
            }
            for (position, trial) in self.merges.iter().enumerate().skip(start).take(share) {
                let Trial {
                    red,
                    blue,
                    is_first,
                } = *trial;
                if !is_first || store.might_merge(self.rule, red, blue) {
                    let before = store.steps;
                    let score = store.score(self.rule, red, blue, unwatched);
                    accepted.extend(score.map(|score| Success {
                        position,
                        score,
                        work: store.steps - before,
                    }));
                }
                check_now_and_then(self.meter, store.steps, &mut last_check)?;
            }
        }
    }
}
