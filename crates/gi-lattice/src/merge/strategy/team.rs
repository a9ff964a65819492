//! Scoring a batch on several threads.
//!
//! A fold writes to the automaton, so each thread has a copy of its own, and replays on it the
//! merges that were made since it last worked.

use gi_core::internal::threads;
use gi_core::{StateId, Stop};

use super::batch::{Accepted, Batch};
use crate::merge::store::{Store, unwatched};
use crate::merge::{Blue, MergeRule};

/// Smaller trees are done before a thread would have started.
const MIN_TREE_SIZE: usize = 1 << 12;
/// The least work, in pairs of states, that is worth waking a thread for.
const MIN_WORK_PER_THREAD: u64 = 1 << 11;
/// Copies may hold this many nodes in all, or one copy whatever its size.
const MAX_COPIED_NODES: usize = 1 << 24;
/// A batch is dealt in this many shares a thread, so that the threads finish together.
const SHARES_PER_THREAD: usize = 32;

struct Helper<R: MergeRule> {
    store: Store<R>,
    replayed: usize,
    accepted: Accepted<R::Score>,
    outcome: Result<(), Stop>,
}

pub struct Team<R: MergeRule> {
    helpers: Vec<Helper<R>>,
    max_helpers: usize,
    history: Vec<(StateId, Blue)>,
    /// Pairs of states that a fold of the last batch visited, on average.
    work_per_merge: u64,
}

impl<R: MergeRule> Team<R> {
    pub fn with<T: Send>(tree_size: usize, work: impl FnOnce(Self) -> T + Send) -> T {
        let threads = if tree_size < MIN_TREE_SIZE {
            1
        } else {
            threads::count()
        };
        let max_helpers = (threads - 1).min((MAX_COPIED_NODES / tree_size).max(1));
        let team = Self {
            helpers: Vec::new(),
            max_helpers,
            history: Vec::new(),
            work_per_merge: 1,
        };

        if max_helpers == 0 {
            work(team)
        } else {
            threads::enter(|| work(team))
        }
    }

    pub fn record(&mut self, red: StateId, blue: Blue) {
        if !self.helpers.is_empty() {
            self.history.push((red, blue));
        }
    }

    pub fn score(
        &mut self,
        batch: &Batch<'_, R>,
        store: &mut Store<R>,
        accepted: &mut Accepted<R::Score>,
    ) -> Result<(), Stop> {
        let size = batch.merges.len().max(1);
        let threads =
            (self.work_per_merge.saturating_mul(size as u64) / MIN_WORK_PER_THREAD) as usize;
        let count = threads.min(size).saturating_sub(1).min(self.max_helpers);
        while self.helpers.len() < count {
            let replayed = self.history.len();
            self.helpers.push(Helper {
                store: store.clone(),
                replayed,
                accepted: Vec::new(),
                outcome: Ok(()),
            });
        }
        let helpers = &mut self.helpers[..count];
        let history = &self.history;
        let work_done = |store: &Store<R>, helpers: &[Helper<R>]| {
            store.steps + helpers.iter().map(|helper| helper.store.steps).sum::<u64>()
        };
        let before = work_done(store, helpers);
        if count == 0 {
            batch.work(store, size, accepted)?;
        } else {
            let share = size.div_ceil(SHARES_PER_THREAD * (count + 1));
            rayon::in_place_scope(|scope| {
                for helper in helpers.iter_mut() {
                    scope.spawn(move |_| helper.work(batch, history, share));
                }
                batch.work(store, share, accepted)
            })?;
            for helper in helpers.iter_mut() {
                helper.outcome?;
                accepted.append(&mut helper.accepted);
            }
            accepted.sort_by_key(|success| success.position);
        }
        self.work_per_merge = (work_done(store, helpers) - before).div_ceil(size as u64);
        Ok(())
    }
}

impl<R: MergeRule> Helper<R> {
    fn work(&mut self, batch: &Batch<'_, R>, history: &[(StateId, Blue)], share: usize) {
        for &(red, blue) in &history[self.replayed..] {
            self.store.merge(batch.rule, red, blue, unwatched);
            self.store.clear_log();
        }
        self.replayed = history.len();
        self.outcome = batch.work(&mut self.store, share, &mut self.accepted);
    }
}
