//! A beam over sets of merges, which finds other openings than a beam over decisions does.
//!
//! That beam must decide the heaviest blue state, however little is known of it. This one compares
//! all states near the root with each other, and makes the likeliest merges first, wherever they are.

mod odds;
mod quotient;
#[cfg(test)]
mod tests;
mod window;

use gi_core::internal::threads;
use gi_core::{Meter, Stop};
use hashbrown::HashSet;

use self::odds::{Merge, PairOdds};
use self::quotient::Quotient;
use self::window::{MAX_STATES, Suffixes, Window};
use super::evidence::BIT;
use super::labels::LabelEvidence;
use super::space::Decision;
use super::training::Training;
use crate::labelled::search::settings::*;

/// A set of merges that agrees with the labels.
struct Candidate {
    quotient: Quotient,
    /// The same, unfolded, and the likeliest merges of those states.
    window: Quotient,
    merges: Vec<Merge>,
    /// Its log odds against chance, plus a share of what further merges can be expected to add.
    rank: f64,
}

pub struct PairBeam<'a> {
    suffixes: Suffixes<'a>,
    root: Quotient,
    width: usize,
    /// The prior: transitions lead uniformly among about this many states.
    states: f64,
    /// The bits that two negative labels bring when they meet, and two positive ones.
    agreement: [f64; 2],
    leaf_words: u32,
}

impl<'a> PairBeam<'a> {
    /// Whether the beam is of use on this sample, and fits in memory. One conflict rules a merge out.
    pub fn suits(training: &Training<'_>) -> bool {
        let examples = training.examples;
        examples.noise_rate == 0.0
            && (2..=FEW_SYMBOLS).contains(&training.symbol_count())
            && examples.length <= MAX_PAIRED_LENGTH
    }

    pub fn new(training: &'a Training<'a>, states: f64, width: usize) -> Self {
        let evidence = LabelEvidence::<false>::new(training);
        let words = training.examples.words.len() as f64;
        Self {
            suffixes: Suffixes::new(training),
            root: Quotient::new(training.symbol_count()),
            width,
            states,
            agreement: evidence.agreement.map(|evidence| evidence as f64 / BIT),
            leaf_words: (LEAF_SHARE * words.sqrt()) as u32,
        }
    }

    /// The leader once it has taken `depth` decisions, or once no candidate has a likely merge left.
    pub fn open(&self, depth: usize, meter: &Meter) -> Result<Vec<Decision>, Stop> {
        let mut decisions = Vec::new();
        let mut layer = self.weigh_all(std::slice::from_ref(&self.root), meter)?;
        while let Some(leader) = layer.iter().max_by(|a, b| a.rank.total_cmp(&b.rank)) {
            decisions = leader.quotient.decisions();
            if decisions.len() >= depth {
                break;
            }
            layer = self.next_layer(&layer, meter)?;
        }
        Ok(decisions)
    }

    fn next_layer(&self, layer: &[Candidate], meter: &Meter) -> Result<Vec<Candidate>, Stop> {
        let mut moves = Vec::new();
        for parent in layer {
            let promise = |merge: &Merge| parent.rank + MERGE_WEIGHT * f64::from(merge.odds.log2());
            let merges = parent.merges.iter();
            moves.extend(merges.map(|merge| (promise(merge), parent, merge.states)));
        }
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut seen = HashSet::new();
        let mut children = moves
            .into_iter()
            .map(|(_, parent, states)| parent.window.merged(states))
            .filter(|child| child.state_count() <= MAX_STATES / 2 && seen.insert(child.clone()));
        let mut next = Vec::new();
        // A merge may still lead to a conflict, and then another takes its place.
        loop {
            let wave: Vec<_> = children.by_ref().take(self.width - next.len()).collect();
            if wave.is_empty() {
                return Ok(next);
            }
            next.extend(self.weigh_all(&wave, meter)?);
        }
    }

    /// Those of `quotients` that agree with the labels.
    fn weigh_all(&self, quotients: &[Quotient], meter: &Meter) -> Result<Vec<Candidate>, Stop> {
        let scratch = || {
            let odds = PairOdds::new(self.states, self.agreement);
            (Window::new(&self.suffixes), odds)
        };
        let weighed = threads::try_map_with(quotients.len(), scratch, |(window, odds), index| {
            meter.check()?;
            let candidate = self.weigh(&quotients[index], window, odds);
            Ok((candidate, window.steps()))
        })?;
        meter.spend(weighed.iter().map(|result| result.1).sum())?;
        Ok(weighed.into_iter().filter_map(|result| result.0).collect())
    }

    fn weigh(
        &self,
        quotient: &Quotient,
        window: &mut Window<'_>,
        odds: &mut PairOdds,
    ) -> Option<Candidate> {
        window.unfold(quotient, self.leaf_words);
        let [negatives, positives] = odds.compare(window)?.map(f64::from);
        let evidence = negatives * self.agreement[0] + positives * self.agreement[1];
        let cost = quotient.merge_count() as f64 * self.states.log2();
        let (outlook, merges) = odds.outlook(window, self.width.min(MAX_MERGES_TRIED));
        Some(Candidate {
            quotient: quotient.clone(),
            window: window.states.clone(),
            merges,
            rank: evidence - cost + OUTLOOK_WEIGHT * outlook,
        })
    }
}
