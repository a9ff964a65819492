//! Fitting a sample of any size: learn from a few strings, then add those that come out wrong.

use std::collections::BTreeSet;

use gi_core::{LimitError, Meter, RegexAcceptor, Sample, Symbol};

use super::column::{Text, distinct};
use super::negatives::excluding;
use super::outliers::{STRINGS_PER_OUTLIER, search_without};
use super::render::any_of;

/// The first round learns from at most this many strings, and about this many characters.
const FIRST_STRINGS: usize = 256;
const FIRST_CHARACTERS: usize = 40_000;
/// Each later round adds at most this many of the strings of each label that came out wrong.
const ADDED_STRINGS: usize = 48;
/// After this many rounds, a round adds twice as many as the one before.
const PATIENT_ROUNDS: usize = 6;
/// In a sample that is larger than the first round, one string in this many may be an outlier.
const STRINGS_PER_UNSEEN_OUTLIER: usize = 50;

/// An expression that rejects every negative.
pub struct Fitted {
    pub acceptor: RegexAcceptor,
    /// The rows of the positives that it does not match.
    pub outliers: Vec<usize>,
    /// Whether the expression for the positives alone would have matched a negative.
    pub is_tightened: bool,
}

/// Each symbol of `sample` is a character, and no string has both labels.
pub fn fit(sample: &Sample, allows_outliers: bool, meter: &Meter) -> Result<Fitted, LimitError> {
    let names = sample.alphabet().names();
    let characters = Vec::from_iter(names.map(|name| name.chars().next().unwrap_or_default()));
    let spell = |word: &[Symbol]| Vec::from_iter(word.iter().map(|s| characters[s.index()]));
    let first = draw(sample.positives(), FIRST_STRINGS);
    let mut positives = Vec::from_iter(first.into_iter().map(spell));
    let mut negatives = Vec::new();
    let mut allowed = usize::from(allows_outliers) * positives.len() / STRINGS_PER_OUTLIER;
    let mut added = ADDED_STRINGS;
    let mut round = 0;
    loop {
        let examples = distinct(&texts(&positives));
        let (solution, kept) = search_without(&examples, allowed, !negatives.is_empty(), meter);
        let regex = if kept.is_empty() {
            any_of(&[])
        } else {
            excluding(&solution.layout, &kept, &texts(&negatives), meter)
        };
        let acceptor = RegexAcceptor::new(regex)?;
        let verdicts = acceptor.as_nfa().classify(sample);
        let wrong = |label: bool| {
            let rows = sample.rows().zip(&verdicts).enumerate();
            rows.filter(move |(_, (row, verdict))| row.label == Some(&label) && **verdict != label)
                .map(|(index, (row, _))| (index, row.word))
        };
        let missed = draw(wrong(true).map(|row| row.1), added + allowed);
        let mut missed = Vec::from_iter(missed.into_iter().map(spell));
        missed.retain(|text| examples.binary_search(&text.as_slice()).is_err());
        let admitted = draw(wrong(false).map(|row| row.1), added);
        // Where strings of a rare kind were left out as a group, so are the others of that kind.
        let left_out = examples.len() - kept.len();
        let outliers = Vec::from_iter(wrong(true).map(|row| row.0));
        let is_few = outliers.len() <= sample.positives().count() / STRINGS_PER_UNSEEN_OUTLIER;
        let is_settled = round > 0 && left_out >= ADDED_STRINGS / 2 && is_few;
        if admitted.is_empty() && (missed.is_empty() || is_settled) {
            return Ok(Fitted {
                acceptor,
                outliers,
                is_tightened: !negatives.is_empty(),
            });
        }
        round += 1;
        if round >= PATIENT_ROUNDS || meter.spend(0).is_err() {
            added *= 2;
        }
        allowed = match allows_outliers && is_few {
            true => allowed.max(left_out + missed.len()),
            false => 0,
        };
        positives.extend(missed);
        negatives.extend(admitted.into_iter().map(spell));
    }
}

fn texts(strings: &[Vec<char>]) -> Vec<Text<'_>> {
    strings.iter().map(Vec::as_slice).collect()
}

/// At most `count` of the distinct `words`, as if at random but whatever their order: those with
/// the least hashes.
fn draw<'a>(words: impl Iterator<Item = &'a [Symbol]>, count: usize) -> Vec<&'a [Symbol]> {
    /// A large odd number, whose multiples look random.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    let mix = |hash: u64, symbol: &Symbol| {
        let product = (hash ^ (symbol.index() as u64 + 1)).wrapping_mul(MULTIPLIER);
        product ^ (product >> 29)
    };
    let mut least = BTreeSet::new();
    for word in words {
        let entry = (word.iter().fold(MULTIPLIER, mix), word);
        if least.len() < count {
            least.insert(entry);
        } else if least.last().is_some_and(|last| entry < *last) && least.insert(entry) {
            least.pop_last();
        }
    }
    let mut room = FIRST_CHARACTERS * count.div_ceil(FIRST_STRINGS);
    let fits = |word: &&[Symbol]| {
        let has_room = room > 0;
        room = room.saturating_sub(word.len());
        has_room
    };
    least
        .into_iter()
        .map(|entry| entry.1)
        .take_while(fits)
        .collect()
}
