//! Beam search over decisions, ranked by posterior probability.
//!
//! A candidate is only a decision and a link to its parent. Each layer is kept in the order of a
//! walk round that tree of candidates, so a worker gets from one to the next by undoing and applying
//! a few decisions on a space of its own.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gi_core::internal::threads;
use gi_core::{Meter, StateId, Stop};

use super::evidence::{BIT, Evidence};
use super::space::{Decision, Estimates, Slot, Space};

/// A promotion stays this likely, even past the states that the prior expects.
const MIN_PROMOTION_CHANCE: f64 = 0.1;
/// With so many times those states the search has gone wrong, and a promotion is the last resort.
pub const OVERRUN: f64 = 1.5;
const LAST_RESORT: f64 = 1e-6;
/// Layers narrower than this are not worth a second thread.
const MIN_SHARE: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub width: usize,
    /// The prior: transitions lead uniformly among about this many states.
    pub states: f64,
    /// How many blue states are weighed, the heaviest first. The heaviest is decided; the others
    /// add what their own decisions can be expected to bring, which tells a right automaton from a
    /// lucky one long before its score does.
    pub lookahead: usize,
    /// A lighter one is decided first if its best merge is this many bits likelier than all else
    /// that it could do. What that merge brings together makes the other decisions easier.
    pub clear_lead: Option<f64>,
    /// Candidates this many bits below the best of their layer are dropped.
    pub margin: f64,
    /// Whether threads share each layer. That does not pay for narrow beams that run side by side.
    pub is_shared: bool,
}

/// The log probabilities of a promotion, and of a merge into one given red state.
#[derive(Clone, Copy)]
struct Prior {
    promotion: f64,
    merge: f64,
}

impl Prior {
    fn new(beam: &Beam, reds: usize) -> Self {
        let reds = reds as f64;
        let least = if reds > OVERRUN * beam.states {
            LAST_RESORT
        } else {
            MIN_PROMOTION_CHANCE
        };
        let new = (1.0 - reds / beam.states).max(least);
        Self {
            promotion: new.log2(),
            merge: ((1.0 - new) / reds).log2(),
        }
    }

    /// The log of the summed posterior odds of a blue state's promotion and of these merges.
    fn log_sum(self, merges: impl Iterator<Item = Evidence> + Clone) -> f64 {
        /// 2^(−i/8): an eighth of a bit is precise enough.
        static HALVINGS: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|i| (i as f32 / -8.0).exp2()));
        let promotion = ((self.promotion - self.merge) * BIT) as Evidence;
        let best = merges.clone().fold(promotion, Evidence::max);
        let halvings = &*HALVINGS;
        let share = |evidence: Evidence| {
            let eighths = (best - evidence) as u64 / (BIT as u64 / 8);
            halvings[eighths.min(255) as usize]
        };
        let sum = share(promotion) + merges.map(share).sum::<f32>();
        self.merge + best as f64 / BIT + f64::from(sum.log2())
    }

    /// The bits by which the best of a blue state's merges leads all else that it could do.
    fn lead(self, merges: &[(StateId, Evidence)]) -> Option<f64> {
        let best = merges.iter().max_by_key(|merge| merge.1)?;
        let others = merges.iter().filter(|merge| merge.0 != best.0);
        Some(self.merge + best.1 as f64 / BIT - self.log_sum(others.map(|merge| merge.1)))
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    parent: u32,
    decision: Decision,
    rank: f32,
}

/// Best first, and total, so that no result depends on how the work was shared.
fn by_rank(a: &Candidate, b: &Candidate) -> Ordering {
    b.rank
        .total_cmp(&a.rank)
        .then_with(|| (a.parent, a.decision).cmp(&(b.parent, b.decision)))
}

fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, by_rank);
        candidates.truncate(count);
    }
}

/// What expanding some of a layer gave.
#[derive(Default)]
struct Yield {
    children: Vec<Candidate>,
    /// The score and position of each candidate that has nothing left to decide.
    complete: Vec<(f64, usize)>,
    steps: u64,
}

struct Worker<S> {
    space: S,
    /// The candidate of each layer that `space` has applied, with its score.
    path: Vec<(u32, f64)>,
    blues: Vec<(u32, Slot)>,
    slots: Vec<Slot>,
    estimates: Estimates,
    options: Vec<(StateId, Evidence)>,
}

/// A beam search in progress. It can be paused to look at its best candidate.
pub struct RunningBeam<S> {
    beam: Beam,
    start: Vec<Decision>,
    /// The score of the decisions that were imposed.
    start_score: f64,
    layers: Vec<Vec<Candidate>>,
    workers: Vec<Worker<S>>,
    /// The score, layer and position of the best complete candidate.
    complete: Option<(f64, usize, usize)>,
}

impl Beam {
    /// Takes a decision in `space`, and returns what that adds to the log posterior.
    fn apply(&self, space: &mut impl Space, decision: Decision) -> Option<f64> {
        let reds = space.red_count();
        let prior = Prior::new(self, reds);
        let odds = if decision.to.index() == reds {
            prior.promotion
        } else {
            prior.merge
        };
        Some(odds + space.apply(decision)? as f64 / BIT)
    }

    /// Starts from `space`, which has applied the decisions `start`.
    pub fn start<S: Space>(self, space: S, start: Vec<Decision>) -> RunningBeam<S> {
        RunningBeam {
            beam: self,
            start,
            start_score: 0.0,
            layers: Vec::new(),
            workers: vec![Worker::new(space, Vec::new())],
            complete: None,
        }
    }
}

impl<S: Space> RunningBeam<S> {
    /// Takes a decision for all candidates, and says whether it could. The search must not have begun.
    pub fn impose(&mut self, decision: Decision) -> bool {
        debug_assert!(self.layers.is_empty());
        let Some(gain) = self.beam.apply(&mut self.workers[0].space, decision) else {
            return false;
        };
        self.start.push(decision);
        self.start_score += gain;
        true
    }

    /// How many decisions it has taken.
    pub fn depth(&self) -> usize {
        self.start.len() + self.layers.len()
    }

    /// Goes on until it has taken `depth` decisions in all, or no candidate has any left.
    pub fn advance_to(&mut self, depth: usize, meter: &Meter) -> Result<(), Stop> {
        while self.depth() < depth && self.layers.last().is_none_or(|last| !last.is_empty()) {
            self.add_layer(meter)?;
        }
        Ok(())
    }

    /// Narrows the search from here on.
    pub fn restrict(&mut self, width: usize, lookahead: usize) {
        self.beam = Beam {
            width,
            lookahead,
            ..self.beam
        };
    }

    /// The decisions of the best complete candidate.
    pub fn complete(&self) -> Option<Vec<Decision>> {
        self.complete
            .map(|(_, depth, position)| self.decisions(depth, position))
    }

    /// The log odds of the best candidate in the last layer, against labels that are drawn by chance.
    pub fn leading_odds(&self) -> f64 {
        let ranks = self
            .layers
            .last()
            .into_iter()
            .flatten()
            .map(|candidate| candidate.rank);
        ranks.fold(f32::NEG_INFINITY, f32::max) as f64 + self.start_score
    }

    /// The decisions of the best candidate in the last layer.
    pub fn leader(&self) -> Option<Vec<Decision>> {
        let best = self
            .layers
            .last()?
            .iter()
            .enumerate()
            .min_by(|a, b| by_rank(a.1, b.1))?;
        Some(self.decisions(self.layers.len(), best.0))
    }

    fn decisions(&self, depth: usize, mut position: usize) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for layer in self.layers[..depth].iter().rev() {
            decisions.push(layer[position].decision);
            position = layer[position].parent as usize;
        }
        self.start
            .iter()
            .copied()
            .chain(decisions.into_iter().rev())
            .collect()
    }

    fn add_layer(&mut self, meter: &Meter) -> Result<(), Stop> {
        let size = self.layers.last().map_or(1, Vec::len);
        let threads = if self.beam.is_shared {
            threads::count()
        } else {
            1
        };
        let count = threads.min(size / MIN_SHARE).max(1);
        while self.workers.len() < count {
            let Worker { space, path, .. } = &self.workers[0];
            self.workers.push(Worker::new(space.clone(), path.clone()));
        }
        let next = AtomicUsize::new(0);
        let share = size.div_ceil(if count == 1 { 1 } else { 4 * count });
        let layer = Layer {
            beam: &self.beam,
            layers: &self.layers,
            meter,
        };
        let yields = threads::map(&mut self.workers[..count], |worker| {
            let starts = std::iter::repeat_with(|| next.fetch_add(share, Relaxed))
                .take_while(|&start| start < size);
            worker.expand_all(&layer, starts.map(|start| start..size.min(start + share)))
        });
        let mut all = Yield::default();
        for found in yields {
            let found = found?;
            all.children.extend(found.children);
            all.complete.extend(found.complete);
            all.steps += found.steps;
        }
        all.complete.sort_by_key(|complete| complete.1);
        for (score, position) in all.complete {
            if self.complete.is_none_or(|best| score > best.0) {
                self.complete = Some((score, self.layers.len(), position));
            }
        }
        keep_best(&mut all.children, self.beam.width);
        let floor = all
            .children
            .iter()
            .fold(f32::MIN, |best, child| best.max(child.rank))
            - self.beam.margin as f32;
        all.children.retain(|child| child.rank >= floor);
        all.children
            .sort_unstable_by_key(|child| (child.parent, child.decision));
        all.children.shrink_to_fit();
        self.layers.push(all.children);
        meter.spend(all.steps)
    }
}

/// What the workers share while they expand the last layer.
struct Layer<'a> {
    beam: &'a Beam,
    layers: &'a [Vec<Candidate>],
    meter: &'a Meter,
}

impl<S: Space> Worker<S> {
    fn new(space: S, path: Vec<(u32, f64)>) -> Self {
        Self {
            space,
            path,
            blues: Vec::new(),
            slots: Vec::new(),
            estimates: Estimates::default(),
            options: Vec::new(),
        }
    }

    fn expand_all(
        &mut self,
        layer: &Layer<'_>,
        shares: impl Iterator<Item = Range<usize>>,
    ) -> Result<Yield, Stop> {
        let mut found = Yield::default();
        for position in shares.flatten() {
            layer.meter.check()?;
            if let Some(score) = self.move_to(layer, position) {
                // Moving depends on how the layer was shared, so it is not counted.
                let before = self.space.work();
                self.expand(layer, position, score, &mut found);
                found.steps += self.space.work() - before;
            }
            if found.children.len() > 4 * layer.beam.width {
                keep_best(&mut found.children, layer.beam.width);
            }
        }
        Ok(found)
    }

    /// Makes `space` the candidate at `position` and returns its score, unless that is refused.
    fn move_to(&mut self, layer: &Layer<'_>, position: usize) -> Option<f64> {
        let mut missing = Vec::new();
        let mut position = position as u32;
        for (depth, candidates) in layer.layers.iter().enumerate().rev() {
            if self
                .path
                .get(depth)
                .is_some_and(|applied| applied.0 == position)
            {
                break;
            }
            missing.push(position);
            position = candidates[position as usize].parent;
        }
        for _ in self.path.drain(layer.layers.len() - missing.len()..) {
            self.space.undo();
        }
        let mut score = self.path.last().map_or(0.0, |applied| applied.1);
        for position in missing.into_iter().rev() {
            let decision = layer.layers[self.path.len()][position as usize].decision;
            score += layer.beam.apply(&mut self.space, decision)?;
            self.path.push((position, score));
        }
        Some(score)
    }

    fn expand(&mut self, layer: &Layer<'_>, position: usize, score: f64, found: &mut Yield) {
        self.blues.clear();
        self.space.blues(&mut self.blues);
        found.steps += 100 + 4 * self.blues.len() as u64;
        let heaviest_first = |&(weight, slot): &(u32, Slot)| (Reverse(weight), slot);
        if self.blues.len() > layer.beam.lookahead {
            self.blues
                .select_nth_unstable_by_key(layer.beam.lookahead, heaviest_first);
            self.blues.truncate(layer.beam.lookahead);
        }
        self.blues.sort_unstable_by_key(heaviest_first);
        self.slots.clear();
        self.slots.extend(self.blues.iter().map(|blue| blue.1));
        if self.slots.is_empty() {
            return found.complete.push((score, position));
        }

        self.estimates.clear();
        self.space.estimate(&self.slots, &mut self.estimates);
        let reds = self.space.red_count();
        let prior = Prior::new(layer.beam, reds);
        let rows = (0..self.slots.len()).map(|index| (index, self.estimates.row(index)));
        let clearest = layer.beam.clear_lead.and_then(|least| {
            let leads = rows
                .clone()
                .filter_map(|(index, row)| Some((index, prior.lead(row)?)));
            leads
                .filter(|lead| lead.1 > least)
                .max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let chosen = clearest.map_or(0, |clearest| clearest.0);
        let outlook: f64 = rows
            .filter(|row| row.0 != chosen)
            .map(|(_, row)| prior.log_sum(row.iter().map(|merge| merge.1)))
            .sum();

        let slot = self.slots[chosen];
        self.options.clear();
        self.options.extend(self.estimates.row(chosen));
        if !S::ESTIMATES_ARE_EXACT {
            self.confirm_best(slot);
        }
        let merges = self
            .options
            .iter()
            .map(|&(to, evidence)| (to, prior.merge + evidence as f64 / BIT));
        let gains = merges.chain([(StateId::from_index(reds), prior.promotion)]);
        let floor = gains.clone().fold(f64::MIN, |best, gain| best.max(gain.1)) - layer.beam.margin;
        found.children.extend(
            gains
                .filter(|gain| gain.1 >= floor)
                .map(|(to, gain)| Candidate {
                    parent: position as u32,
                    decision: Decision { slot, to },
                    rank: (score + gain + outlook) as f32,
                }),
        );
    }

    /// Tries the best options until one is not refused, and ranks none above that. Otherwise a
    /// layer could die out with nothing to show.
    fn confirm_best(&mut self, slot: Slot) {
        while let Some(best) = (0..self.options.len()).max_by_key(|&index| self.options[index].1) {
            let to = self.options[best].0;
            let Some(evidence) = self.space.apply(Decision { slot, to }) else {
                self.options.swap_remove(best);
                continue;
            };
            self.space.undo();
            self.options[best].1 = evidence;
            for option in &mut self.options {
                option.1 = option.1.min(evidence);
            }
            return;
        }
    }
}
