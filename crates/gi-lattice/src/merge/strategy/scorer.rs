//! Scoring many merges at once, on several threads when that pays.

use std::sync::atomic::AtomicUsize;

use gi_core::{Meter, StateId, Stop};

use super::batch::{Accepted, Batch, Success, Trial};
#[cfg(feature = "parallel")]
use super::team::Team;
use crate::merge::{Blue, Hypothesis, MergeRule};

pub struct Scorer<R: MergeRule> {
    #[cfg(feature = "parallel")]
    team: Team<R>,
    accepted: Accepted<R::Score>,
}

impl<R: MergeRule> Scorer<R> {
    /// Runs `work` with a scorer for `hypothesis`.
    pub fn with<T: Send>(tree_size: usize, work: impl FnOnce(Self) -> T + Send) -> T {
        #[cfg(feature = "parallel")]
        return Team::with(tree_size, |team| {
            work(Self {
                team,
                accepted: Vec::new(),
            })
        });
        #[cfg(not(feature = "parallel"))]
        {
            let _ = tree_size;
            work(Self {
                accepted: Vec::new(),
            })
        }
    }

    /// Notes a merge that was made, for the copies.
    pub fn record(&mut self, _red: StateId, _blue: Blue) {
        #[cfg(feature = "parallel")]
        self.team.record(_red, _blue);
    }

    /// The accepted merges, in order.
    pub fn score(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        merges: &[Trial],
        meter: &Meter,
    ) -> Result<&[Success<R::Score>], Stop> {
        self.accepted.clear();
        let batch = Batch {
            rule: hypothesis.rule,
            merges,
            next: AtomicUsize::new(0),
            meter,
        };
        #[cfg(feature = "parallel")]
        self.team
            .score(&batch, &mut hypothesis.store, &mut self.accepted)?;
        #[cfg(not(feature = "parallel"))]
        batch.work(
            &mut hypothesis.store,
            merges.len().max(1),
            &mut self.accepted,
        )?;
        Ok(&self.accepted)
    }
}
