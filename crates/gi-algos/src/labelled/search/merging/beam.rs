//! Beam search over decisions, ranked by posterior probability.
//!
//! A candidate is only a decision and a link to its parent. Each layer is kept in the order of a
//! walk round that tree of candidates, so a worker gets from one to the next by undoing and applying
//! a few decisions on a space of its own.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gi_core::internal::threads;
use gi_core::{Meter, StateId, Stop};

use super::evidence::{BIT, Evidence};
use super::space::{Decision, Slot, Space};

/// A promotion stays this likely, even past the states that the prior expects.
const MIN_PROMOTION_CHANCE: f64 = 0.1;
/// Layers narrower than this are not worth a second thread.
const MIN_SHARE: usize = 2;

/// How likely a transition is to lead to a new state.
#[derive(Clone, Copy, Debug)]
pub enum Prior {
    /// Transitions lead uniformly among about this many states.
    States(f64),
    /// As often as they have so far.
    Adaptive,
}

impl Prior {
    /// The log probabilities of a promotion, and of a merge into one given red state.
    fn log_odds(self, reds: usize, decisions: usize) -> (f64, f64) {
        let reds = reds as f64;
        let new = match self {
            Self::States(states) => (1.0 - reds / states).max(MIN_PROMOTION_CHANCE),
            Self::Adaptive => reds / (decisions as f64 + 2.0),
        };
        (new.log2(), ((1.0 - new) / reds).log2())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub width: usize,
    pub prior: Prior,
    /// How many blue states are weighed, the heaviest first. The heaviest is decided; the others
    /// add what their own decisions can be expected to bring, which tells a right automaton from a
    /// lucky one long before its score does.
    pub lookahead: usize,
    /// Candidates this many bits below the best of their layer are dropped.
    pub margin: f64,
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
    estimates: Vec<Option<Evidence>>,
}

/// A beam search in progress. It can be paused to look at its best candidate.
pub struct RunningBeam<S> {
    beam: Beam,
    start: Vec<Decision>,
    layers: Vec<Vec<Candidate>>,
    workers: Vec<Worker<S>>,
    /// The score, layer and position of the best complete candidate.
    complete: Option<(f64, usize, usize)>,
}

impl Beam {
    /// Starts from `space`, which has applied the decisions `start`.
    pub fn start<S: Space>(self, space: S, start: Vec<Decision>) -> RunningBeam<S> {
        let worker = Worker {
            space,
            path: Vec::new(),
            blues: Vec::new(),
            estimates: Vec::new(),
        };
        RunningBeam {
            beam: self,
            start,
            layers: Vec::new(),
            workers: vec![worker],
            complete: None,
        }
    }
}

impl<S: Space> RunningBeam<S> {
    /// Goes on until it has taken `depth` decisions in all, or no candidate has any left.
    pub fn advance_to(&mut self, depth: usize, meter: &Meter) -> Result<(), Stop> {
        while self.start.len() + self.layers.len() < depth
            && self.layers.last().is_none_or(|last| !last.is_empty())
        {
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
        let count = threads::count().min(size / MIN_SHARE).max(1);
        while self.workers.len() < count {
            let Worker { space, path, .. } = &self.workers[0];
            self.workers.push(Worker {
                space: space.clone(),
                path: path.clone(),
                blues: Vec::new(),
                estimates: Vec::new(),
            });
        }
        let next = AtomicUsize::new(0);
        let share = size.div_ceil(if count == 1 { 1 } else { 4 * count });
        let layer = Layer {
            beam: &self.beam,
            layers: &self.layers,
            decided: self.start.len(),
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
    /// The decisions that were taken before the first layer.
    decided: usize,
    meter: &'a Meter,
}

impl<S: Space> Worker<S> {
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
            let reds = self.space.red_count();
            let (promotion, merge) = layer
                .beam
                .prior
                .log_odds(reds, layer.decided + self.path.len());
            score += self.space.apply(decision)? as f64 / BIT
                + if decision.to.index() == reds {
                    promotion
                } else {
                    merge
                };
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
        let slots: Vec<Slot> = self.blues.iter().map(|blue| blue.1).collect();
        let Some(&slot) = slots.first() else {
            return found.complete.push((score, position));
        };

        self.estimates.clear();
        self.space.estimate(&slots, &mut self.estimates);
        let reds = self.space.red_count();
        let (promotion, merge) = layer
            .beam
            .prior
            .log_odds(reds, layer.decided + self.path.len());
        let (options, others) = self.estimates.split_at_mut(reds);
        let outlook: f64 = others
            .chunks_exact(reds)
            .map(|row| log_sum(promotion, merge, row))
            .sum();

        // The best child must be real, or a layer could die out with nothing to show.
        let mut ceiling = None;
        while !S::ESTIMATES_ARE_EXACT && ceiling.is_none() {
            let Some((red, best @ Some(_))) = options
                .iter_mut()
                .enumerate()
                .max_by_key(|option| *option.1)
            else {
                break;
            };
            *best = self
                .space
                .apply(Decision {
                    slot,
                    to: StateId::from_index(red),
                })
                .inspect(|_| self.space.undo());
            ceiling = *best;
        }
        let merges = options
            .iter()
            .map(|option| Some(merge + option.min(&ceiling.or(*option)).to_owned()? as f64 / BIT));
        let gains = || merges.clone().chain([Some(promotion)]);
        let floor = gains().flatten().fold(f64::MIN, f64::max) - layer.beam.margin;
        for (to, gain) in StateId::range(reds + 1).zip(gains()) {
            if let Some(gain) = gain.filter(|&gain| gain >= floor) {
                let rank = (score + gain + outlook) as f32;
                found.children.push(Candidate {
                    parent: position as u32,
                    decision: Decision { slot, to },
                    rank,
                });
            }
        }
    }
}

/// The log of the summed posterior odds of everything that one blue state could do.
fn log_sum(promotion: f64, merge: f64, estimates: &[Option<Evidence>]) -> f64 {
    /// 2^(−i/8): an eighth of a bit is precise enough.
    static HALVINGS: std::sync::LazyLock<[f32; 256]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|i| (i as f32 / -8.0).exp2()));
    let Some(best) = estimates.iter().copied().max().flatten() else {
        return promotion;
    };
    let halvings = &*HALVINGS;
    let share = |estimate: &Option<Evidence>| {
        halvings[estimate.map_or(255, |evidence| {
            ((best - evidence) / (BIT as Evidence / 8)).min(255)
        }) as usize]
    };
    let merges =
        merge + best as f64 / BIT + f64::from(estimates.iter().map(share).sum::<f32>().log2());
    merges.max(promotion) + (1.0 + (-(merges - promotion).abs()).exp2()).log2()
}
