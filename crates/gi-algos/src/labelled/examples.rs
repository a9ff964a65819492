//! The distinct strings of a sample, each with one class.

use std::sync::Arc;

use gi_core::{Alphabet, Contradiction, LimitError, PrefixTree, Sample, StateId, Symbol};

use crate::labelled::bits::{entropy_bits, log_choose};
use crate::labelled::noise::Noise;

const MAX_SYMBOLS: usize = 1 << 12;
const MAX_CLASSES: usize = 1 << 8;
/// Longer words are not searched for patterns or trained on, though every model is judged on them.
pub const MAX_LENGTH: usize = 1 << 11;

/// The most that needing exceptions costs. One exception costs half of it.
const EXCEPTION_BITS: f64 = 32.0;

/// A label, by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Class(u32);

impl Class {
    pub const POSITIVE: Self = Self(1);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A distinct string of the sample.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub symbols: &'a [Symbol],
    /// Its node in the prefix tree.
    pub end: StateId,
    /// A row of the sample that spells it.
    pub row: usize,
    /// Its most frequent label.
    pub class: Class,
    /// How often it was observed with that label.
    pub count: u64,
    /// How many more observations a model disagrees with, at most, if it gives another class.
    pub margin: u64,
}

/// The distinct strings of a sample, in their prefix tree.
#[derive(Clone, Debug)]
pub struct Examples<'a> {
    pub tree: Arc<PrefixTree>,
    /// In standard order, so that nothing depends on the order of the rows.
    pub words: Vec<Word<'a>>,
    /// How many words each class has.
    pub class_sizes: Vec<u32>,
    /// The summed length of the words.
    pub length: usize,
    /// The share of the observations that a model may disagree with.
    pub noise_rate: f64,
    /// How many it may disagree with, besides the rarer labels of words that have several.
    pub allowance: u64,
}

impl<'a> Examples<'a> {
    /// The positive and negative strings of `sample`.
    pub fn binary(sample: &'a Sample, noise: Noise) -> Result<Self, Contradiction> {
        Self::new(sample, 2, |&label| Class::new(label.into()), noise)
    }

    /// The same words, none of which a model is allowed to get wrong.
    pub fn without_allowance(self) -> Self {
        Self {
            noise_rate: 0.0,
            allowance: 0,
            ..self
        }
    }

    /// Fails if the labels contradict each other more often than `noise` allows.
    pub fn new<L: PartialEq>(
        sample: &'a Sample<L>,
        class_count: usize,
        class_of: impl Fn(&L) -> Class,
        noise: Noise,
    ) -> Result<Self, Contradiction> {
        let tree = PrefixTree::new(sample, |row| row.label.is_some());
        let ends: Vec<(StateId, usize)> = tree.row_ends().collect();
        let mut words = Vec::with_capacity(ends.len());
        let mut observations = 0;
        let mut votes: Vec<(Class, u64)> = Vec::new();
        for rows in ends.chunk_by(|a, b| a.0 == b.0) {
            votes.clear();
            let mut symbols: &[Symbol] = &[];
            for row in rows.iter().filter_map(|&(_, index)| sample.row(index)) {
                let Some(class) = row.label.map(&class_of) else {
                    continue;
                };
                symbols = row.word;
                observations += u64::from(row.count);
                match votes.iter_mut().find(|vote| vote.0 == class) {
                    Some(vote) => vote.1 += u64::from(row.count),
                    None => votes.push((class, row.count.into())),
                }
            }
            votes.sort_unstable_by_key(|&(class, count)| (std::cmp::Reverse(count), class));
            let Some(&(class, count)) = votes.first() else {
                continue;
            };
            let rarest = votes.get(class_count.max(2) - 1).map_or(0, |vote| vote.1);
            let (end, row) = rows[0];
            words.push(Word {
                symbols,
                end,
                row,
                class,
                count,
                margin: count - rarest,
            });
        }
        let allowed = noise.allowance(observations);
        let forced = observations - words.iter().map(|word| word.count).sum::<u64>();
        if forced > allowed {
            sample.check_consistent()?;
        }
        Ok(Self {
            tree: tree.into(),
            class_sizes: class_sizes(&words, class_count.max(2)),
            length: words.iter().map(|word| word.symbols.len()).sum(),
            words,
            noise_rate: allowed as f64 / observations.max(1) as f64,
            allowance: allowed.saturating_sub(forced),
        })
    }

    /// The words that `keep` picks.
    pub fn filter(&self, keep: impl Fn(&Word<'a>) -> bool) -> Self {
        let words: Vec<Word<'a>> = self.words.iter().copied().filter(keep).collect();
        Self {
            tree: Arc::clone(&self.tree),
            class_sizes: class_sizes(&words, self.class_count()),
            length: words.iter().map(|word| word.symbols.len()).sum(),
            words,
            ..*self
        }
    }

    /// Fails if there are more symbols or classes than a table is worth making for.
    pub fn check_size(&self) -> Result<(), LimitError> {
        LimitError::check("the alphabet", self.symbol_count(), MAX_SYMBOLS, "symbols")?;
        LimitError::check("the sample", self.class_count(), MAX_CLASSES, "classes")
    }

    pub fn alphabet(&self) -> &Alphabet {
        self.tree.alphabet()
    }

    pub fn symbol_count(&self) -> usize {
        self.alphabet().len()
    }

    /// At least 2.
    pub fn class_count(&self) -> usize {
        self.class_sizes.len()
    }

    /// What a label of each class costs to write down without a model.
    pub fn class_bits(&self) -> Vec<f64> {
        let all = self.words.len() as f64 + 1.0;
        self.class_sizes
            .iter()
            .map(|&size| (all / (f64::from(size) + 0.5)).log2())
            .collect()
    }

    /// What all the labels cost without a model.
    pub fn label_bits(&self) -> f64 {
        entropy_bits(&self.class_sizes)
    }

    /// What it costs to correct a model that gets so many words wrong.
    pub fn mistake_bits(&self, mistakes: usize) -> f64 {
        let right_classes = mistakes as f64 * (self.class_count() as f64 - 1.0).log2();
        log_choose(self.words.len() as f64, mistakes as f64) + right_classes
    }

    /// What it costs, besides, that a model needs exceptions at all. Labels are taken to be right
    /// unless noise is allowed, so a rule that fits them all is worth a few more tests or states.
    pub fn exception_bits(&self, mistakes: usize) -> f64 {
        let exceptions = (mistakes as u64).saturating_sub(self.allowance) as f64;
        EXCEPTION_BITS * exceptions / (exceptions + 1.0)
    }

    /// For each node, the sum of `weight` over the words that start with its prefix. It is given
    /// each word's index.
    pub fn sum_below(&self, weight: impl Fn(usize) -> u32) -> Vec<u32> {
        let mut sums = vec![0u32; self.tree.node_count()];
        for (index, word) in self.words.iter().enumerate() {
            sums[word.end.index()] = weight(index);
        }
        for step in self.tree.transitions().rev() {
            sums[step.from.index()] = sums[step.from.index()].saturating_add(sums[step.to.index()]);
        }
        sums
    }

    /// Parts the `wrong` words into those that the allowance covers, the rarest first, and the rest.
    pub fn excuse(&self, mut wrong: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        wrong.sort_by_key(|&index| self.words[index].margin);
        let mut spent = 0;
        let is_covered = |&&index: &&usize| {
            spent += self.words[index].margin;
            spent <= self.allowance
        };
        let covered = wrong.iter().take_while(is_covered).count();
        let rest = wrong.split_off(covered);
        (wrong, rest)
    }
}

fn class_sizes(words: &[Word<'_>], classes: usize) -> Vec<u32> {
    let mut sizes = vec![0; classes];
    for word in words {
        sizes[word.class.index()] += 1;
    }
    sizes
}
