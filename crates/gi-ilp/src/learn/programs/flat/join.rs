//! Joining parts into clauses, by a beam search on their bit sets.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::parts::{Cover, Part};
use crate::learn::programs::body::Body;
use crate::learn::programs::language::Language;

const WIDTH: usize = 5;
const MAX_PARTS: usize = 8;

/// A clause: some parts, by their positions.
#[derive(Clone, Debug)]
pub(super) struct Join {
    pub parts: SmallVec<[usize; 4]>,
    pub cover: Cover,
    /// Its literals, with the head.
    pub size: usize,
    variables: usize,
}

/// A way to extend a clause of the beam.
#[derive(Clone, Copy, Debug)]
struct Step {
    from: usize,
    part: usize,
    positives: usize,
    negatives: usize,
    size: usize,
}

impl Step {
    /// Coverage times precision. The size counts as negatives, to favour the shorter of near equals.
    fn promise(&self) -> f64 {
        let positives = self.positives as f64;
        positives * positives / (self.positives + self.negatives + self.size) as f64
    }
}

#[derive(Debug)]
pub(super) struct Joiner<'a> {
    pub language: &'a Language<'a>,
    pub parts: &'a [Part],
    pub root: &'a Part,
    pub steps: u64,
}

impl Joiner<'_> {
    pub(super) fn bodies(&self, join: &Join) -> Vec<&Body> {
        join.parts.iter().map(|&at| &self.parts[at].body).collect()
    }

    /// Clauses that cover `seed`, no negative, and many of the `wanted` positives; and the most
    /// promising clause on the way to them.
    pub(super) fn consistent(
        &mut self,
        seed: usize,
        wanted: &FixedBitSet,
    ) -> (Vec<Join>, Option<Join>) {
        let usable = (0..self.parts.len()).filter(|&at| self.parts[at].cover.positives[seed]);
        let usable: Vec<_> = usable.collect();
        let mut found: Vec<Join> = Vec::new();
        let mut nearest: Option<(f64, Join)> = None;
        let mut beam = vec![self.empty()];
        // The most positives for each literal, and in all, of a clause that has been found.
        let mut best_rate = 0.0;
        let mut most = 0;
        for _ in 0..MAX_PARTS {
            let steps = self.extensions(&beam, &usable, wanted);
            let (mut done, mut open): (Vec<_>, Vec<_>) =
                steps.into_iter().partition(|step| step.negatives == 0);
            let rate = |step: &Step| step.positives as f64 / step.size as f64;
            done.sort_by(|left, right| rate(right).total_cmp(&rate(left)));
            for step in &done {
                if rate(step) > best_rate || step.positives > most {
                    let join = self.without_idle_parts(self.take(&beam, step));
                    if self.language.admits(&self.bodies(&join), 0) {
                        best_rate = rate(step).max(best_rate);
                        most = step.positives.max(most);
                        found.push(join);
                    }
                }
            }
            open.retain(|step| {
                step.positives > most || step.positives as f64 / (step.size + 1) as f64 > best_rate
            });
            let Some(promise) = open.iter().map(Step::promise).max_by(f64::total_cmp) else {
                break;
            };
            beam = self.best(&beam, open);
            if nearest.as_ref().is_none_or(|(best, _)| promise > *best) {
                nearest = Some((promise, beam[0].clone()));
            }
        }
        (found, nearest.map(|(_, join)| join))
    }

    fn empty(&self) -> Join {
        Join {
            parts: SmallVec::new(),
            cover: self.root.cover.clone(),
            size: 1,
            variables: self.language.head.len(),
        }
    }

    /// Each way to add a part that is within the limits, keeps a wanted positive and loses a negative.
    fn extensions(&mut self, beam: &[Join], usable: &[usize], wanted: &FixedBitSet) -> Vec<Step> {
        let head = self.language.head.len();
        let max_variables = self.language.task.bias.max_variables.unwrap_or(usize::MAX);
        let min_positives = self.language.task.bias.min_positives.max(1);
        let mut steps = Vec::new();
        for (from, join) in beam.iter().enumerate() {
            let kept = &join.cover.positives & wanted;
            let before = join.cover.negatives.count_ones(..);
            for &at in usable {
                let part = &self.parts[at];
                if join.variables + part.body.kinds.len() - head > max_variables.max(head)
                    || join.size - 1 + part.body.len() > self.language.max_literals()
                {
                    continue;
                }
                let step = Step {
                    from,
                    part: at,
                    positives: kept.intersection_count(&part.cover.positives),
                    negatives: join
                        .cover
                        .negatives
                        .intersection_count(&part.cover.negatives),
                    size: join.size + part.body.len(),
                };
                if step.positives >= min_positives && step.negatives < before {
                    steps.push(step);
                }
            }
        }
        let bits = wanted.len() + self.root.cover.negatives.len();
        self.steps += (beam.len() * usable.len() * (4 + bits / 128)) as u64;
        steps
    }

    /// The best few of `steps` that cover different examples.
    fn best(&self, beam: &[Join], steps: Vec<Step>) -> Vec<Join> {
        const SHORTLIST: usize = 8 * WIDTH;
        let mut ranked: Vec<_> = steps
            .iter()
            .enumerate()
            .map(|(at, step)| (-step.promise(), at))
            .collect();
        let order = |left: &(f64, usize), right: &(f64, usize)| {
            left.0.total_cmp(&right.0).then(left.1.cmp(&right.1))
        };
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable_by(SHORTLIST, order);
            ranked.truncate(SHORTLIST);
        }
        ranked.sort_by(order);
        let mut next: Vec<Join> = Vec::new();
        for (_, at) in ranked {
            let join = self.take(beam, &steps[at]);
            if next.iter().all(|other| other.cover != join.cover) {
                next.push(join);
            }
            if next.len() == WIDTH {
                break;
            }
        }
        next
    }

    fn take(&self, beam: &[Join], step: &Step) -> Join {
        self.with(beam[step.from].clone(), step.part)
    }

    fn with(&self, mut join: Join, at: usize) -> Join {
        let part = &self.parts[at];
        join.parts.push(at);
        join.cover.intersect_with(&part.cover);
        join.size += part.body.len();
        join.variables += part.body.kinds.len() - self.language.head.len();
        join
    }

    /// A consistent clause without the parts that later ones have made needless.
    fn without_idle_parts(&self, mut join: Join) -> Join {
        for idle in join.parts.clone() {
            let others = join.parts.iter().filter(|&&at| at != idle);
            let shorter = others.fold(self.empty(), |join, &at| self.with(join, at));
            if shorter.cover.negatives.is_clear() {
                join = shorter;
            }
        }
        join
    }
}
