//! Drawing the strings of one class.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::language::Language;

/// The most edits that turn a positive string into a negative one.
const MAX_EDITS: usize = 3;

/// How the strings of a problem are drawn. Their lengths are uniform over a range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drawing {
    /// All strings of one length and class are equally likely.
    Uniform,
    /// A positive string is a random walk, which picks a next state and then a symbol that leads
    /// there. A negative string is a positive one after one to three edits.
    Natural,
}

/// A source of the strings of one class, as indexes of symbols.
pub struct Source<'a> {
    language: &'a Language,
    drawing: Drawing,
    lengths: RangeInclusive<usize>,
    label: bool,
    /// For each length and state, the number of paths that end in the class that is walked. Each
    /// length has its own scale, since the counts overflow and only their ratios matter.
    paths: Vec<Vec<f64>>,
}

impl<'a> Source<'a> {
    pub fn new(
        language: &'a Language,
        drawing: Drawing,
        lengths: RangeInclusive<usize>,
        label: bool,
    ) -> Self {
        let walked = label || drawing == Drawing::Natural;
        let ends = language
            .accepting
            .iter()
            .map(|&accepts| f64::from(accepts == walked));
        let mut paths: Vec<Vec<f64>> = vec![ends.collect()];
        for length in 0..*lengths.end() {
            let count = |row: &Vec<usize>| row.iter().map(|&target| paths[length][target]).sum();
            let counts: Vec<f64> = language.targets.iter().map(count).collect();
            let scale = counts.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            paths.push(counts.iter().map(|count| count / scale).collect());
        }
        Self {
            language,
            drawing,
            lengths,
            label,
            paths,
        }
    }

    /// One attempt. It fails if the class has no string of the drawn length, or if the edits leave
    /// the string in the language or take its length out of range.
    pub fn draw(&self, rng: &mut ChaCha8Rng) -> Option<Vec<usize>> {
        let length = rng.random_range(self.lengths.clone());
        let mut word = self.walk(length, rng)?;
        if self.drawing == Drawing::Natural && !self.label {
            for _ in 0..rng.random_range(1..=MAX_EDITS) {
                self.edit(&mut word, rng);
            }
        }
        (self.language.accepts(&word) == self.label && self.lengths.contains(&word.len()))
            .then_some(word)
    }

    fn walk(&self, length: usize, rng: &mut ChaCha8Rng) -> Option<Vec<usize>> {
        let mut state = 0;
        let mut word = Vec::with_capacity(length);
        for paths in self.paths[..length].iter().rev() {
            let row = &self.language.targets[state];
            let mut fan_in = vec![0.0; paths.len()];
            row.iter().for_each(|&target| fan_in[target] += 1.0);
            let weight = |&(_, target): &(usize, usize)| match self.drawing {
                Drawing::Uniform => paths[target],
                Drawing::Natural => f64::from(paths[target] > 0.0) / fan_in[target],
            };
            let moves: Vec<(usize, usize)> = row.iter().copied().enumerate().collect();
            let &(symbol, target) = moves.choose_weighted(rng, weight).ok()?;
            word.push(symbol);
            state = target;
        }
        Some(word)
    }

    /// Inserts, deletes or replaces one symbol.
    fn edit(&self, word: &mut Vec<usize>, rng: &mut ChaCha8Rng) {
        let symbol = rng.random_range(0..self.language.symbols.len());
        let operation = if word.is_empty() {
            0
        } else {
            rng.random_range(0..3)
        };
        let place = rng.random_range(0..word.len() + usize::from(operation == 0));
        match operation {
            0 => word.insert(place, symbol),
            1 => drop(word.remove(place)),
            _ => word[place] = symbol,
        }
    }
}
