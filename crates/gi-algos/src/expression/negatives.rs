//! An expression that matches the examples and none of the negatives.

use gi_core::Meter;
use gi_core::Regex;

use super::column::{Text, character_count};
use super::layout::Layout;
use super::render::{Fit, any_of, render};
use super::search::search;

/// Only so many fields are tightened, since each trial writes the whole expression.
const MAX_FIELDS: usize = 64;
/// Added to the characters that a tighter fit costs, so that one that costs none is still ranked.
const FIT_LENGTH: f64 = 4.0;

/// The usual expression for `layout`, with its fields tightened as far as the negatives demand. If
/// that is not enough, each half of the sorted `examples` gets an expression of its own.
pub fn excluding(
    layout: &Layout<'_>,
    examples: &[Text<'_>],
    negatives: &[Text<'_>],
    meter: &Meter,
) -> Regex {
    if let Some(regex) = tightened(layout, examples, negatives, meter) {
        return regex;
    }
    if examples.len() <= 2 || meter.spend(0).is_err() {
        return any_of(examples);
    }
    // Halves that differ early are the likeliest to be formats of their own.
    let shared = |at: usize| {
        let pairs = examples[at - 1].iter().zip(examples[at]);
        pairs.take_while(|(a, b)| a == b).count()
    };
    let margin = examples.len().div_ceil(8);
    let middle = (margin..=examples.len() - margin)
        .min_by_key(|&at| (shared(at), at.abs_diff(examples.len() / 2)))
        .unwrap_or(1);
    let halves = <[_; 2]>::from(examples.split_at(middle));
    Regex::choice(halves.map(|half| excluding(&search(half, meter).layout, half, negatives, meter)))
}

/// Tightens first the field that shuts out most negatives for the length that it adds.
fn tightened(
    layout: &Layout<'_>,
    examples: &[Text<'_>],
    negatives: &[Text<'_>],
    meter: &Meter,
) -> Option<Regex> {
    let mut fits = Vec::new();
    let mut regex = render(layout, examples, &mut fits);
    let mut wrong = negatives.to_vec();
    loop {
        wrong.retain(|negative| regex.matches(negative));
        if wrong.is_empty() {
            return Some(regex);
        }
        let length = regex.to_string().len();
        let mut best: Option<(f64, Vec<Fit>, Regex)> = None;
        for tier in Fit::TIERS {
            let fields = 0..fits.len().min(MAX_FIELDS);
            let trials = fields.flat_map(|field| tier.iter().map(move |&fit| (field, fit)));
            for (field, fit) in trials.filter(|&(field, fit)| fit > fits[field]) {
                let work = character_count(examples) + character_count(&wrong);
                meter.spend(work as u64).ok()?;
                let mut trial = fits.clone();
                trial[field] = fit;
                let tighter = render(layout, examples, &mut trial);
                let shut_out = wrong.iter().filter(|text| !tighter.matches(text)).count();
                let added = tighter.to_string().len().saturating_sub(length);
                let merit = shut_out as f64 / (added as f64 + FIT_LENGTH);
                if merit > best.as_ref().map_or(0.0, |best| best.0) {
                    best = Some((merit, trial, tighter));
                }
            }
            if best.is_some() {
                break;
            }
        }
        (_, fits, regex) = best?;
        // A tighter fit is not always a subset of the looser one.
        wrong = negatives.to_vec();
    }
}
