//! A kind of language, and the problem that a seed draws from it.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use gi_core::internal::random;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::draw::{Drawing, Source};
use super::language::Language;

const TEST_STRINGS: usize = 2000;
/// A class is taken to have too few strings after this many attempts for each one that is wanted.
const ATTEMPTS_PER_STRING: usize = 1000;

/// A row of the benchmark.
pub struct Kind {
    /// Also the stem of its files.
    pub name: &'static str,
    /// Builds the language. Most kinds have just one, and ignore the generator.
    pub language: fn(&mut ChaCha8Rng) -> Result<Language>,
    pub drawing: Drawing,
    pub lengths: RangeInclusive<usize>,
    /// The size of the training sample.
    pub strings: usize,
}

/// Two samples as text, a string and its label on each line. Each is half positive, and no string
/// occurs twice in the two together.
pub struct Problem {
    pub language: Language,
    pub train: String,
    pub test: String,
}

impl Kind {
    pub fn problem(&self, seed: u64) -> Result<Problem> {
        // The stream follows from the name, so that adding a kind leaves the others as they are.
        let stream = self
            .name
            .bytes()
            .fold(0u64, |hash, byte| hash.rotate_left(7) ^ u64::from(byte));
        let mut rng = random::stream(seed, stream);
        let language = (self.language)(&mut rng)?;
        let mut seen = HashSet::new();
        let train = self.sample(&language, self.strings, &mut seen, &mut rng)?;
        let test = self.sample(&language, TEST_STRINGS, &mut seen, &mut rng)?;
        Ok(Problem {
            language,
            train,
            test,
        })
    }

    fn sample(
        &self,
        language: &Language,
        size: usize,
        seen: &mut HashSet<Vec<usize>>,
        rng: &mut ChaCha8Rng,
    ) -> Result<String> {
        let wanted = size / 2;
        let mut lines = Vec::new();
        for label in [true, false] {
            let source = Source::new(language, self.drawing, self.lengths.clone(), label);
            let attempts = (0..wanted * ATTEMPTS_PER_STRING).filter_map(|_| source.draw(rng));
            let words: Vec<_> = attempts
                .filter(|word| seen.insert(word.clone()))
                .take(wanted)
                .collect();
            ensure!(
                words.len() == wanted,
                "{} has too few strings with the label {label}",
                self.name
            );
            for word in words {
                let string: String = word
                    .iter()
                    .map(|&symbol| language.symbols[symbol])
                    .collect();
                lines.push(format!("{string}\t{}\n", u8::from(label)));
            }
        }
        lines.shuffle(rng);
        Ok(lines.concat())
    }
}
