//! Finding the few strings that do not belong to the format of the rest.

use std::collections::BTreeSet;

use gi_core::Meter;

use super::column::{Text, character_count, is_digit, is_separator, tally};
use super::render::render;
use super::search::{Solution, search, weight};

/// One string in this many may be an outlier.
pub const STRINGS_PER_OUTLIER: usize = 10;
/// What a character of an outlier takes to spell out.
const CHARACTER_BITS: f64 = 6.5;
/// What leaving a string out costs besides. In a small sample, one string stands for many more.
const OUTLIER_BITS: f64 = 30.0;
/// Strings that share an outline and make up one in this many are a format of their own.
const STRINGS_PER_FORMAT: usize = 25;
/// If there are more kinds of suspect than this, they are tried together.
const MAX_TRIALS: usize = 2;

/// The layout of the sorted `examples` less at most `allowed` outliers, and the examples that it is for.
///
/// A string is a suspect if its outline is rare where most strings share a few. It is left out if
/// spelling it out takes fewer bits than making room for it in the expression. If the layout `will_tighten`,
/// its fields must hold the values of all the examples that are kept.
pub fn search_without<'a>(
    examples: &[Text<'a>],
    allowed: usize,
    will_tighten: bool,
    meter: &Meter,
) -> (Solution<'a>, Vec<Text<'a>>) {
    let suspects = suspects(examples, allowed);
    let without = |left_out: &[Text<'a>]| {
        let examples = examples.iter().copied();
        Vec::from_iter(examples.filter(|example| !left_out.contains(example)))
    };
    let mut kept = without(&suspects);
    let mut best = search(&kept, meter);
    if suspects.is_empty() {
        return (best, kept);
    }
    let regex = render(&best.layout, &kept, &mut Vec::new());
    let mut left_out = suspects;
    left_out.retain(|suspect| !regex.matches(suspect));
    if left_out.is_empty() && !will_tighten {
        return (best, examples.to_vec());
    }
    if kept.len() + left_out.len() < examples.len() {
        kept = without(&left_out);
        best = search(&kept, meter);
    }
    left_out.sort_by_key(|suspect| outline(suspect));
    let mut trials = Vec::from_iter(
        (left_out.chunk_by(|a, b| outline(a) == outline(b))).map(|alike| alike.to_vec()),
    );
    if trials.len() > MAX_TRIALS {
        trials = vec![left_out.clone()];
    }
    for trial in trials {
        let others = left_out.iter().copied();
        let others = Vec::from_iter(others.filter(|other| !trial.contains(other)));
        let more = without(&others);
        let with_them = search(&more, meter);
        // The examples of both have one total weight, so the bits of an ordinary string cancel out.
        let own_bits =
            CHARACTER_BITS * character_count(&trial) as f64 + OUTLIER_BITS * trial.len() as f64;
        let spelled = weight(more.len()) * own_bits;
        let scale = weight(more.len()) / weight(kept.len());
        if with_them.bits < best.bits * scale + spelled {
            (best, kept, left_out) = (with_them, more, others);
        }
    }
    (best, kept)
}

/// A string with each number cut down to a 0, and each word to an a.
fn outline(text: Text<'_>) -> Vec<char> {
    let token = |&character: &char| match character {
        _ if is_separator(character) => character,
        _ if is_digit(character) => '0',
        _ => 'a',
    };
    let mut outline = Vec::from_iter(text.iter().map(token));
    outline.dedup();
    outline
}

fn separators(text: Text<'_>) -> Vec<char> {
    let characters = text.iter().copied();
    characters.filter(|&next| is_separator(next)).collect()
}

fn suspects<'a>(examples: &[Text<'a>], allowed: usize) -> Vec<Text<'a>> {
    let mut suspects = BTreeSet::new();
    let mut consider = |found: Vec<Text<'a>>| {
        let joined = BTreeSet::from_iter(suspects.iter().copied().chain(found));
        if joined.len() <= allowed {
            suspects = joined;
        }
    };
    consider(rare_by(examples, outline));
    consider(rare_by(examples, separators));
    consider(rare_by(examples, |text| text.len()));
    consider(rare_by(examples, |text| {
        outline(&text[..text.len().min(1)])
    }));
    let kinds = |text: &Text<'_>| BTreeSet::from_iter(outline(text));
    for (kind, count) in tally(examples.iter().flat_map(kinds)) {
        if count + allowed >= examples.len() && count < examples.len() {
            consider(rare_by(examples, |text| outline(text).contains(&kind)));
        }
    }
    suspects.into_iter().collect()
}

/// The examples whose `feature` has a rare value.
fn rare_by<'a, K: Ord>(examples: &[Text<'a>], feature: impl Fn(Text<'_>) -> K) -> Vec<Text<'a>> {
    let mut keyed = Vec::from_iter(examples.iter().map(|&text| (feature(text), text)));
    keyed.sort_unstable();
    let most = (examples.len() / STRINGS_PER_FORMAT).max(1);
    let groups = keyed.chunk_by(|a, b| a.0 == b.0);
    let rare = groups.filter(|group| group.len() <= most);
    rare.flatten().map(|entry| entry.1).collect()
}
