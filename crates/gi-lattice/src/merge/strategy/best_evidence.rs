//! [`Strategy::BestEvidence`](super::Strategy::BestEvidence), without scoring every pair at every
//! step.
//!
//! A promotion changes no score, so only new pairs are scored after one. After a merge, a pair is
//! scored again unless its conflict is permanent, or it is *watched*: registered with every state
//! that its fold read, and none of those was written. Registering costs a few folds, so a pair is
//! watched only once it has kept its score through a few merges.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use gi_core::{Meter, Stop};

use super::batch::Trial;
use super::driver::{Driver, Event, check_now_and_then};
use super::fringe::{BlueId, Fringe, Turn};
use super::scorer::Scorer;
use super::watch::Watchers;
use crate::merge::{Hypothesis, MergeRule};

/// Merges that a score must outlast to be watched. It doubles each time watching has not paid.
const INITIAL_PATIENCE: u8 = 3;
/// A fold waits one merge more for each this many pairs of states.
const WORK_PER_PATIENCE: u64 = 4;
const MAX_EXTRA_PATIENCE: u64 = 64;
/// Watching has paid if it spared this many folds.
const BREAK_EVEN: u32 = 8;

/// New pairs are listed this many at a time. On a large alphabet, all would take more memory than the tree.
const MAX_BATCH: usize = 1 << 16;

/// The watchers are forgotten once they have this many entries for each node and each pair, or in all.
const ENTRIES_PER_NODE: usize = 4;
const ENTRIES_PER_PAIR: usize = 16;
const MAX_ENTRIES: usize = 1 << 28;

/// A red state that a blue one might merge into.
struct Pair<Score> {
    /// The red state's position among the reds.
    age: u32,
    score: Option<Score>,
    /// The number of merges when it came to be watched.
    watched_since: Option<u32>,
    patience: u8,
    steady_for: u8,
}

#[derive(Clone, Copy)]
struct PairId(BlueId, u32);

/// What a blue state would do. The greatest is the next step.
#[derive(Clone, Copy, PartialEq)]
struct Choice<Score> {
    /// The best score and the oldest red state with it; `None` is a promotion.
    merge: Option<(Score, Reverse<u32>)>,
    turn: Turn,
    id: BlueId,
}

impl<Score: PartialOrd + Copy> Ord for Choice<Score> {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |choice: &Self| {
            (
                choice.merge.is_none(),
                choice.merge.map(|merge| merge.0),
                Reverse(choice.turn),
            )
        };
        key(self)
            .partial_cmp(&key(other))
            .unwrap_or(Ordering::Equal)
    }
}

impl<Score: PartialOrd + Copy> PartialOrd for Choice<Score> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Score: PartialEq> Eq for Choice<Score> {}

#[derive(Default)]
struct Candidate<Score> {
    /// Pairs that met a permanent conflict at their first try are not kept.
    pairs: Vec<Pair<Score>>,
    reds_tried: u32,
    best: Option<(Score, Reverse<u32>)>,
    /// Whether the score of its best pair has fallen, so that another may be the best.
    best_is_stale: bool,
    /// Its entry in the agenda.
    choice: Option<Choice<Score>>,
}

impl<Score: PartialOrd + Copy> Candidate<Score> {
    fn note(&mut self, age: u32, score: Option<Score>) {
        let merge = score.map(|score| (score, Reverse(age)));
        if merge >= self.best {
            self.best = merge;
        } else if self.best.is_some_and(|best| best.1 == Reverse(age)) {
            self.best_is_stale = true;
        }
    }
}

struct Search<R: MergeRule> {
    fringe: Fringe,
    scorer: Scorer<R>,
    candidates: Vec<Candidate<R::Score>>,
    agenda: BTreeSet<Choice<R::Score>>,
    watchers: Watchers<PairId>,
    /// Pairs to score again now, and pairs to score again after the next merge.
    stale: Vec<PairId>,
    unwatched: Vec<PairId>,
    /// Blue states whose choice may have changed.
    changed: Vec<BlueId>,
    pair_count: usize,
    merge_count: u32,
}

pub(super) fn run<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    driver: &mut Driver<'_, impl FnMut(Event<R::Score>) + Send>,
) -> Result<(), Stop> {
    Scorer::with(hypothesis.tree_size(), |scorer| {
        let mut search = Search {
            fringe: Fringe::new(hypothesis),
            scorer,
            candidates: Vec::new(),
            agenda: BTreeSet::new(),
            watchers: Watchers::new(hypothesis.tree_size()),
            stale: Vec::new(),
            unwatched: Vec::new(),
            changed: Vec::new(),
            pair_count: 0,
            merge_count: 0,
        };
        loop {
            driver.report.attempts += search.rescore(hypothesis, driver.meter)?;
            search.update_agenda();
            let Some(choice) = search.agenda.pop_last() else {
                return Ok(());
            };
            driver.meter.spend(1)?;
            if driver.is_audited() {
                search.audit(hypothesis, choice.id);
            }
            let event = search.step(hypothesis, choice);
            driver.record(hypothesis, event);
        }
    })
}

impl<R: MergeRule> Search<R> {
    /// Panics unless the scores that were kept for a blue state are those of folding it anew.
    fn audit(&self, hypothesis: &mut Hypothesis<'_, R>, id: BlueId) {
        let blue = self.fringe.blue(id);
        let mut kept = vec![None; hypothesis.reds.len()];
        for pair in &self.candidates[id.index()].pairs {
            kept[pair.age as usize] = pair.score;
        }
        for (&red, kept) in hypothesis.reds.iter().zip(kept) {
            let fresh = hypothesis.store.score_uncounted(hypothesis.rule, red, blue);
            assert!(
                !(R::CONFLICTS_ARE_PERMANENT && kept.is_none() && fresh.is_some()),
                "the rule promises CONFLICTS_ARE_PERMANENT, but a refused merge became possible"
            );
            assert!(
                !R::VERDICTS_ARE_LOCAL || kept == fresh,
                "the rule promises VERDICTS_ARE_LOCAL, but a score changed while its states did not"
            );
        }
    }

    /// Scores the stale pairs and the new ones, and returns how many they were.
    fn rescore(&mut self, hypothesis: &mut Hypothesis<'_, R>, meter: &Meter) -> Result<u64, Stop> {
        self.changed.append(&mut self.fringe.news);
        let red_count = hypothesis.reds.len() as u32;
        let mut stale = std::mem::take(&mut self.stale);
        let mut trials: Vec<(BlueId, u32)> =
            stale.iter().map(|&id| (id.0, self.pair(id).age)).collect();
        let mut count = 0;
        for at in 0..self.changed.len() {
            let id = self.changed[at];
            self.candidates.resize_with(
                self.candidates.len().max(id.index() + 1),
                Candidate::default,
            );
            let tried = std::mem::replace(&mut self.candidates[id.index()].reds_tried, red_count);
            trials.extend((tried..red_count).map(|age| (id, age)));
            if trials.len() >= MAX_BATCH {
                self.score(hypothesis, &trials, &std::mem::take(&mut stale), meter)?;
                count += trials.drain(..).len();
            }
        }
        self.score(hypothesis, &trials, &stale, meter)?;
        Ok((count + trials.len()) as u64)
    }

    /// Scores pairs of a blue state and a red one's age, of which the first are the `stale` ones.
    fn score(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        trials: &[(BlueId, u32)],
        stale: &[PairId],
        meter: &Meter,
    ) -> Result<(), Stop> {
        let trial = |(position, &(id, age)): (usize, &(BlueId, u32))| Trial {
            red: hypothesis.reds[age as usize],
            blue: self.fringe.blue(id),
            is_first: position >= stale.len(),
        };
        let merges: Vec<Trial> = trials.iter().enumerate().map(trial).collect();
        let mut accepted = self
            .scorer
            .score(hypothesis, &merges, meter)?
            .iter()
            .peekable();
        let mut steady = Vec::new();
        for (position, &(id, age)) in trials.iter().enumerate() {
            let success = accepted.next_if(|success| success.position == position);
            let score = success.map(|success| success.score);
            let is_open = score.is_some() || !R::CONFLICTS_ARE_PERMANENT;
            let candidate = &mut self.candidates[id.index()];
            match stale.get(position) {
                Some(&pair_id) => {
                    let pair = &mut candidate.pairs[pair_id.1 as usize];
                    let is_same = std::mem::replace(&mut pair.score, score) == score;
                    pair.steady_for = if is_same {
                        pair.steady_for.saturating_add(1)
                    } else {
                        0
                    };
                    // The more a fold reads, the sooner something will be written there.
                    let extra = success
                        .map_or(0, |success| success.work / WORK_PER_PATIENCE)
                        .min(MAX_EXTRA_PATIENCE) as u8;
                    if R::VERDICTS_ARE_LOCAL
                        && pair.steady_for >= pair.patience.saturating_add(extra)
                    {
                        steady.push(pair_id);
                    } else if is_open {
                        self.unwatched.push(pair_id);
                    }
                    if !is_same {
                        candidate.note(age, score);
                        self.changed.push(id);
                    }
                }
                None if is_open => {
                    self.unwatched
                        .push(PairId(id, candidate.pairs.len() as u32));
                    candidate.pairs.push(Pair {
                        age,
                        score,
                        watched_since: None,
                        patience: INITIAL_PATIENCE,
                        steady_for: 0,
                    });
                    candidate.note(age, score);
                    self.pair_count += 1;
                }
                None => {}
            }
        }
        self.watch(hypothesis, steady, meter)
    }

    fn pair(&self, PairId(id, position): PairId) -> &Pair<R::Score> {
        &self.candidates[id.index()].pairs[position as usize]
    }

    fn watch(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        pairs: Vec<PairId>,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let capacity = (ENTRIES_PER_NODE * hypothesis.tree_size()
            + ENTRIES_PER_PAIR * self.pair_count)
            .min(MAX_ENTRIES);
        let Hypothesis {
            rule,
            store,
            reds,
            is_red,
            ..
        } = hypothesis;
        let mut last_check = store.steps;
        for id in pairs {
            if self.watchers.len() > capacity {
                self.unwatch_all();
            }
            let pair = &mut self.candidates[id.0.index()].pairs[id.1 as usize];
            pair.watched_since = Some(self.merge_count);
            store.score(
                rule,
                reds[pair.age as usize],
                self.fringe.blue(id.0),
                |read| {
                    self.watchers.watch(read, |state| is_red[state.index()], id);
                },
            );
            check_now_and_then(meter, store.steps, &mut last_check)?;
        }
        Ok(())
    }

    /// Frees the watchers' memory, most of which is by now about pairs that are gone.
    fn unwatch_all(&mut self) {
        self.watchers.clear();
        for choice in self
            .candidates
            .iter()
            .filter_map(|candidate| candidate.choice)
            .collect::<Vec<_>>()
        {
            for (position, pair) in (0..).zip(&mut self.candidates[choice.id.index()].pairs) {
                if pair.unwatch(self.merge_count) {
                    self.unwatched.push(PairId(choice.id, position));
                }
            }
        }
    }

    fn update_agenda(&mut self) {
        for id in self.changed.drain(..) {
            let candidate = &mut self.candidates[id.index()];
            if std::mem::take(&mut candidate.best_is_stale) {
                let merges = candidate
                    .pairs
                    .iter()
                    .map(|pair| Some((pair.score?, Reverse(pair.age))));
                candidate.best =
                    merges.fold(None, |best, merge| if merge > best { merge } else { best });
            }
            let choice = self.fringe.turn(id).map(|turn| Choice {
                merge: candidate.best,
                turn,
                id,
            });
            if choice != candidate.choice {
                if let Some(old) = std::mem::replace(&mut candidate.choice, choice) {
                    self.agenda.remove(&old);
                }
                self.agenda.extend(choice);
            }
        }
    }

    fn step(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        choice: Choice<R::Score>,
    ) -> Event<R::Score> {
        let blue = self.fringe.blue(choice.id);
        self.pair_count -= std::mem::take(&mut self.candidates[choice.id.index()])
            .pairs
            .len();
        if let Some((_, Reverse(age))) = choice.merge
            && let red = hypothesis.reds[age as usize]
            && let Some(score) = self.fringe.merge(hypothesis, red, choice.id)
        {
            self.scorer.record(red, blue);
            self.merge_count += 1;
            self.collect_stale_pairs();
            return Event::Merged {
                red,
                blue: blue.state,
                score,
            };
        }
        self.fringe.promote(hypothesis, choice.id);
        self.changed
            .extend(self.agenda.iter().map(|choice| choice.id));
        Event::Promoted { state: blue.state }
    }

    fn collect_stale_pairs(&mut self) {
        self.stale.extend(
            self.unwatched
                .drain(..)
                .filter(|id| self.fringe.turn(id.0).is_some()),
        );
        for &write in &self.fringe.writes {
            self.watchers.wake(write, |id| {
                let pair = self.candidates[id.0.index()].pairs.get_mut(id.1 as usize);
                if pair.is_some_and(|pair| pair.unwatch(self.merge_count)) {
                    self.stale.push(id);
                }
            });
        }
    }
}

impl<Score> Pair<Score> {
    /// Returns whether it was watched.
    fn unwatch(&mut self, merge_count: u32) -> bool {
        let Some(since) = self.watched_since.take() else {
            return false;
        };
        if merge_count - since < BREAK_EVEN {
            self.patience = self.patience.saturating_mul(2);
        }
        self.steady_for = 0;
        true
    }
}
