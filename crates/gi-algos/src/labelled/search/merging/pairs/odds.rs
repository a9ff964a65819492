//! For every two states of a window, the odds that they are one state of the target.
//!
//! The labels below two states also agree if only their successors are one. Those are the pair's
//! *rivals*, and its likelihood ratio is taken against them.

use super::window::Window;
use crate::labelled::search::settings::MIN_MERGE_ODDS;

/// Likelihood ratios are cut off here, so that a product of two is finite.
const MAX_RATIO: f32 = 1e18;
/// Pairs further below a pair than this add nothing to it.
const MAX_DEPTH: u32 = 32;
/// The rivals of a pair that has not been visited.
const UNKNOWN: f32 = -1.0;
const LANES: usize = 8;

#[derive(Clone, Copy)]
pub struct Merge {
    pub states: [u16; 2],
    pub odds: f32,
}

pub struct PairOdds {
    /// The odds of a merge before any label is seen.
    prior: f32,
    /// What it multiplies a ratio by when two labels meet.
    factors: [[f32; 2]; 2],
    /// By [`index`], how much likelier the labels are if two states are one.
    ratios: Vec<f32>,
    /// The states that are not leaves, and each state's place among them.
    inner: Vec<u16>,
    places: Vec<Option<u16>>,
    /// By the [`index`] of two places, the summed odds of all ways to merge their successors instead.
    rivals: Vec<f32>,
}

/// The place of two different states in a triangular matrix.
#[inline]
fn index([a, b]: [u16; 2]) -> usize {
    pair_count(a.max(b).into()) + usize::from(a.min(b))
}

#[inline]
fn pair_count(states: usize) -> usize {
    states * states.saturating_sub(1) / 2
}

impl PairOdds {
    /// For a target of so many `states`. Two negative labels, or two positive, are worth `agreement` bits.
    pub fn new(states: f64, agreement: [f64; 2]) -> Self {
        let [negative, positive] = agreement.map(|bits| bits.exp2() as f32);
        Self {
            prior: states.recip() as f32,
            factors: [[negative, 0.0], [0.0, positive]],
            ratios: Vec::new(),
            inner: Vec::new(),
            places: Vec::new(),
            rivals: Vec::new(),
        }
    }

    /// Compares the states of `window`, and returns what [`Window::compare`] does.
    pub fn compare(&mut self, window: &mut Window<'_>) -> Option<[u32; 2]> {
        self.ratios.clear();
        self.ratios
            .resize(pair_count(window.states.state_count()), 1.0);
        let ratios = &mut self.ratios[..];
        let factors = self.factors;
        let repeats = window.compare(|states, [ours, theirs]| {
            let ratio = &mut ratios[index(states)];
            *ratio = capped(*ratio * factors[usize::from(ours)][usize::from(theirs)]);
        })?;
        self.complete_all(window);
        Some(repeats)
    }

    /// Gives each pair without a leaf the ratios of the pairs below it, over its rivals.
    fn complete_all(&mut self, window: &Window<'_>) {
        self.inner.clear();
        self.places.clear();
        for (state, &is_leaf) in (0..).zip(&window.is_leaf) {
            self.places
                .push((!is_leaf).then_some(self.inner.len() as u16));
            self.inner.extend((!is_leaf).then_some(state));
        }
        self.rivals.clear();
        self.rivals.resize(pair_count(self.inner.len()), UNKNOWN);
        for later in (1..self.inner.len()).rev() {
            for earlier in (0..later).rev() {
                self.complete(window, [self.inner[later], self.inner[earlier]], 0);
            }
        }
        let mut rivals = self.rivals.iter();
        for (place, &later) in self.inner.iter().enumerate() {
            let row = &mut self.ratios[pair_count(later.into())..];
            for (&earlier, rivals) in self.inner[..place].iter().zip(&mut rivals) {
                row[usize::from(earlier)] /= rivals;
            }
        }
    }

    /// The ratio and the rivals of a pair.
    #[inline(always)]
    fn complete(&mut self, window: &Window<'_>, states: [u16; 2], depth: u32) -> [f32; 2] {
        let ratio = self.ratios[index(states)];
        let [Some(a), Some(b)] = states.map(|state| self.places[usize::from(state)]) else {
            return [ratio, 1.0];
        };
        match self.rivals[index([a, b])] {
            UNKNOWN => self.descend(window, states, index([a, b]), depth),
            rivals => [ratio, rivals],
        }
    }

    /// Multiplies in the pairs below one that has no leaf.
    fn descend(
        &mut self,
        window: &Window<'_>,
        states: [u16; 2],
        place: usize,
        depth: u32,
    ) -> [f32; 2] {
        let mut ratio = self.ratios[index(states)];
        let mut rivals = 1.0;
        // A cycle that comes back to this pair finds it so.
        self.rivals[place] = rivals;
        let [ours, theirs] = states.map(|state| window.states.row(state.into()));
        for (ours, theirs) in ours.iter().zip(theirs) {
            let successors = ours.zip(*theirs);
            let Some((ours, theirs)) = successors.filter(|(a, b)| a != b && depth < MAX_DEPTH)
            else {
                continue;
            };
            let [below, their_rivals] = self.complete(window, [ours, theirs], depth + 1);
            ratio = capped(ratio * below);
            rivals = capped(rivals * (their_rivals + self.prior * below));
        }
        self.ratios[index(states)] = ratio;
        self.rivals[place] = rivals;
        [ratio, rivals]
    }

    /// The bits that further merges can be expected to bring, and up to `limit` of the likeliest.
    pub fn outlook(&self, window: &Window<'_>, limit: usize) -> (f64, Vec<Merge>) {
        let mut bits = 0.0;
        let mut merges = Vec::new();
        for later in 1..window.states.state_count() as u16 {
            let row = &self.ratios[index([later, 0])..][..later.into()];
            let (sum, most) = sum_and_max(row);
            if self.prior * most > MIN_MERGE_ODDS {
                let all = (0..).zip(row).map(|(earlier, ratio)| Merge {
                    odds: self.prior * ratio,
                    states: [later, earlier],
                });
                merges.extend(all.filter(|merge| merge.odds > MIN_MERGE_ODDS));
            }
            // Against what no labels at all would give, or a larger window would always win.
            let blind = 1.0 + self.prior * f32::from(later);
            bits += f64::from(((1.0 + self.prior * sum) / blind).log2());
        }
        if merges.len() > limit {
            merges.select_nth_unstable_by(limit, |a, b| b.odds.total_cmp(&a.odds));
            merges = merges[..limit].to_vec();
        }
        (bits, merges)
    }
}

/// In lanes, so that it compiles to vector instructions.
fn sum_and_max(ratios: &[f32]) -> (f32, f32) {
    let (chunks, rest) = ratios.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    let mut maxima = [0.0; LANES];
    for chunk in chunks {
        for ((sum, max), &ratio) in sums.iter_mut().zip(&mut maxima).zip(chunk) {
            *sum += ratio;
            *max = if ratio > *max { ratio } else { *max };
        }
    }
    let max = maxima.iter().chain(rest).copied().fold(0.0, f32::max);
    (sums.iter().chain(rest).sum(), max)
}

#[inline]
fn capped(ratio: f32) -> f32 {
    if ratio < MAX_RATIO { ratio } else { MAX_RATIO }
}
