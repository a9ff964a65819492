//! The search for the tier with the shortest description.
//!
//! A factor is unseen only once *all* the symbols that block it are on the tier, so adding one symbol
//! at a time finds nothing. But what is unseen on a tier is also unseen in the whole strings. Each
//! such factor proposes a small tier on which it stays unseen, and the best are then improved.

use std::collections::BTreeSet;
use std::ops::Range;

use gi_core::internal::threads;
use gi_core::{LimitError, Meter, Symbol};

use super::contexts::Contexts;
use super::description::Description;
use super::grammar::Token;
use crate::positive::subregular::positives::{Halt, Words};

const MAX_SYMBOLS: usize = 1024;
/// Each proposal takes a pass over the sample. A small sample lacks many factors by chance, so it needs
/// more proposals, and can afford them: there are as many as read this many symbols, within bounds.
const PROPOSAL_STEPS: usize = 1 << 28;
const MIN_PROPOSALS: usize = 512;
const MAX_PROPOSALS: usize = 1 << 14;
/// Past the least number of proposals, chance must have given a factor at least this often.
const MIN_EXPECTED: f64 = 0.25;
/// How many of the best tiers are improved.
const STARTS: usize = 4;
/// A change must save this many bits, so that rounding cannot make one.
const MIN_GAIN: f64 = 1e-6;

pub fn best_tier(
    symbols: usize,
    words: &Words<'_>,
    k: usize,
    meter: &Meter,
) -> Result<Vec<bool>, Halt> {
    LimitError::check("the search for a tier", symbols, MAX_SYMBOLS, "symbols")?;
    let description = Description::new(symbols, words, k, meter);
    let mut tiers = BTreeSet::from([vec![false; symbols], vec![true; symbols]]);
    let mut factors = most_expected_unseen(&description)?;
    for tier in threads::map(&mut factors, |factor| blocking_tier(&description, factor)) {
        tiers.insert(tier?);
    }
    let judge = |tier: &mut Vec<bool>| Ok((description.bits(tier)?, std::mem::take(tier)));
    let starts = threads::map(&mut Vec::from_iter(tiers), judge);
    let mut starts = starts.into_iter().collect::<Result<Vec<_>, Halt>>()?;
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best = (f64::INFINITY, vec![false; symbols]);
    starts.truncate(STARTS);
    for improved in threads::map(&mut starts, |(bits, tier)| {
        improve(&description, *bits, tier.clone())
    }) {
        let improved = improved?;
        if improved.0 < best.0 {
            best = improved;
        }
    }
    Ok(best.1)
}

/// The factors that no whole string has, although chance would have given them most often.
fn most_expected_unseen(description: &Description<'_>) -> Result<Vec<Vec<Token>>, Halt> {
    let frequencies = &description.frequencies;
    let (Contexts(contexts), usages) = description.contexts(&vec![true; frequencies.len()])?;
    let proposals = (PROPOSAL_STEPS / description.size.max(1)).clamp(MIN_PROPOSALS, MAX_PROPOSALS);
    let mut unseen = Vec::new();
    let keep_best = |unseen: &mut Vec<(f64, usize, Token)>| {
        unseen.sort_by(|a, b| b.0.total_cmp(&a.0));
        let expected = unseen.partition_point(|factor| factor.0 >= MIN_EXPECTED);
        unseen.truncate(expected.clamp(MIN_PROPOSALS, proposals));
    };
    for (index, (context, usage)) in contexts.iter().zip(usages).enumerate() {
        description.meter.spend(frequencies.len() as u64)?;
        for (symbol, frequency) in Symbol::range(frequencies.len()).zip(frequencies) {
            if context
                .next
                .binary_search_by_key(&symbol, |edge| edge.0)
                .is_err()
            {
                unseen.push((usage.symbols * frequency, index, Token::Symbol(symbol)));
            }
        }
        if !context.is_final {
            unseen.push((usage.going_on * std::f64::consts::LN_2, index, Token::End));
        }
        if unseen.len() > 2 * proposals {
            keep_best(&mut unseen);
        }
    }
    keep_best(&mut unseen);
    Ok(unseen
        .into_iter()
        .map(|(_, index, last)| Token::factor(&contexts[index], last, description.k))
        .collect())
}

/// A small tier on which `factor` is unseen: its own symbols, and a greedy hitting set of the
/// stretches in which it would otherwise occur.
fn blocking_tier(description: &Description<'_>, factor: &[Token]) -> Result<Vec<bool>, Halt> {
    let symbols = Symbol::range(description.frequencies.len());
    let mut tier = Vec::from_iter(symbols.map(|symbol| factor.contains(&Token::Symbol(symbol))));
    // The symbols off the tier in each stretch, which are parts of `blockers`.
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut blockers: Vec<Symbol> = Vec::new();
    let mut last_stretch = vec![usize::MAX; tier.len()];
    let mut projection = Vec::new();
    description.meter.spend(description.size as u64)?;
    for word in description.words {
        let kept = word
            .iter()
            .enumerate()
            .filter(|(_, symbol)| tier[symbol.index()]);
        projection.clear();
        projection.push((0, Token::Start));
        projection.extend(kept.map(|(position, &symbol)| (position, Token::Symbol(symbol))));
        projection.push((word.len(), Token::End));
        for run in projection
            .windows(factor.len())
            .filter(|run| run.iter().map(|item| &item.1).eq(factor))
        {
            let start = blockers.len();
            for &symbol in &word[run[0].0..run[run.len() - 1].0] {
                let last = std::mem::replace(&mut last_stretch[symbol.index()], stretches.len());
                if last != stretches.len() && !tier[symbol.index()] {
                    blockers.push(symbol);
                }
            }
            stretches.push(start..blockers.len());
        }
    }
    loop {
        let mut hits = vec![0usize; tier.len()];
        for symbol in stretches
            .iter()
            .flat_map(|stretch| &blockers[stretch.clone()])
        {
            hits[symbol.index()] += 1;
        }
        description.meter.spend(hits.iter().sum::<usize>() as u64)?;
        let best = (0..tier.len())
            .filter(|&index| hits[index] > 0)
            .max_by_key(|&index| hits[index]);
        let Some(blocker) = best else { return Ok(tier) };
        tier[blocker] = true;
        stretches
            .retain(|stretch| !blockers[stretch.clone()].contains(&Symbol::from_index(blocker)));
    }
}

/// Moves one symbol at a time onto the tier or off it, for as long as that saves bits.
fn improve(
    description: &Description<'_>,
    mut bits: f64,
    mut tier: Vec<bool>,
) -> Result<(f64, Vec<bool>), Halt> {
    let mut failures = 0;
    for index in (0..tier.len()).cycle() {
        tier[index] = !tier[index];
        let changed = description.bits(&tier)?;
        if changed < bits - MIN_GAIN {
            bits = changed;
            failures = 0;
        } else {
            tier[index] = !tier[index];
            failures += 1;
        }
        if failures == tier.len() {
            break;
        }
    }
    Ok((bits, tier))
}
