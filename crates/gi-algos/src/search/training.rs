//! The sample as the search sees it, and what a model of it costs to write down.

use std::f64::consts::LOG2_E;

use gi_core::{Contradiction, Dfa, PrefixTree, Sample, StateId};

use super::Noise;

/// Whether a model of this length could not have fitted the labels by chance.
pub fn explains(model_bits: f64, label_bits: f64) -> bool {
    model_bits < 0.8 * label_bits - 10.0
}

/// A distinct string of the sample.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub end: StateId,
    /// A row of the sample that spells it.
    pub row: usize,
    /// How often it was observed as negative, and as positive.
    pub counts: [u64; 2],
    /// The more frequent label; `None` while the word is set aside as noise.
    pub label: Option<bool>,
}

/// The observations that every model gets wrong: the rarer label of each word.
fn forced_errors(words: &[Word]) -> u64 {
    words.iter().map(|word| word.counts[0].min(word.counts[1])).sum()
}

#[derive(Clone, Debug)]
pub struct Training<'a> {
    pub sample: &'a Sample,
    pub tree: std::sync::Arc<PrefixTree>,
    /// In the order of their ends.
    pub words: Vec<Word>,
    /// How many observations a model may disagree with.
    pub allowance: u64,
}

impl<'a> Training<'a> {
    /// `sample` has no unlabelled row.
    pub fn new(sample: &'a Sample, noise: Noise) -> Result<Self, Contradiction> {
        let tree = PrefixTree::new(sample, |_| true);
        let mut words: Vec<Word> = Vec::new();
        for (end, index) in tree.row_ends() {
            let Some((count, &label)) = sample.row(index).and_then(|row| Some((row.count, row.label?)))
            else {
                continue;
            };
            if words.last().is_none_or(|word| word.end != end) {
                words.push(Word { end, row: index, counts: [0; 2], label: None });
            }
            if let Some(word) = words.last_mut() {
                word.counts[usize::from(label)] += u64::from(count);
                word.label = Some(word.counts[1] > word.counts[0]);
            }
        }
        let allowance = noise.allowance(words.iter().flat_map(|word| word.counts).sum());
        if forced_errors(&words) > allowance {
            sample.check_consistent()?;
        }
        Ok(Self { sample, tree: tree.into(), words, allowance })
    }

    pub fn symbol_count(&self) -> usize {
        self.sample.alphabet().len()
    }

    /// The label of each node of the tree.
    pub fn labels(&self) -> Vec<Option<bool>> {
        let mut labels = vec![None; self.tree.node_count()];
        self.words.iter().for_each(|word| labels[word.end.index()] = word.label);
        labels
    }

    /// For each node, the sum of `weight` over the words that start with its prefix.
    pub fn sum_below(&self, weight: impl Fn(&Word) -> u32) -> Vec<u32> {
        let mut sums = vec![0u32; self.tree.node_count()];
        self.words.iter().for_each(|word| sums[word.end.index()] = weight(word));
        for step in self.tree.transitions().rev() {
            sums[step.from.index()] = sums[step.from.index()].saturating_add(sums[step.to.index()]);
        }
        sums
    }

    /// For each node, how many labelled words start with its prefix.
    pub fn labelled_below(&self) -> Vec<u32> {
        self.sum_below(|word| word.label.is_some().into())
    }

    /// How many words are negative, and how many positive.
    fn class_sizes(&self) -> [f64; 2] {
        [false, true].map(|class| self.words.iter().filter(|word| word.label == Some(class)).count() as f64)
    }

    /// What a negative label, and a positive one, costs to write down without a model.
    pub fn class_bits(&self) -> [f64; 2] {
        let [negatives, positives] = self.class_sizes();
        [negatives, positives].map(|size| ((negatives + positives + 1.0) / (size + 0.5)).log2())
    }

    pub fn label_bits(&self) -> f64 {
        self.class_sizes().iter().zip(self.class_bits()).map(|(size, bits)| size * bits).sum()
    }

    /// The share of labels that may be wrong, kept below one half.
    pub fn noise_rate(&self) -> f64 {
        (self.allowance as f64 / self.words.iter().flat_map(|word| word.counts).sum::<u64>().max(1) as f64)
            .min(0.2)
    }

    /// Sets aside the words that are `wrong`, as far as the allowance goes, the rarest first.
    pub fn without(&self, mut wrong: Vec<usize>) -> Self {
        let margin = |word: &Word| word.counts[0].abs_diff(word.counts[1]);
        let mut spare = self.allowance - forced_errors(&self.words);
        let mut rest = self.clone();
        wrong.sort_by_key(|&index| margin(&self.words[index]));
        for index in wrong {
            let Some(left) = spare.checked_sub(margin(&self.words[index])) else { break };
            (spare, rest.words[index].label) = (left, None);
        }
        rest
    }

    /// The length of `dfa` with a list of its mistakes, unless those exceed the allowance.
    pub fn bits_of(&self, dfa: &Dfa) -> Option<f64> {
        let verdicts = dfa.classify(self.sample);
        let mistakes = self.words.iter().map(|word| word.counts[usize::from(!verdicts[word.row])]);
        let wrong_words = mistakes.clone().filter(|&count| count > 0).count();
        let bits = model_bits(dfa) + log_choose(self.words.len() as f64, wrong_words as f64);
        (mistakes.sum::<u64>() <= self.allowance).then_some(bits)
    }
}

/// The bits that say which states accept, which transitions exist and where they lead, less those
/// that only number the states.
pub fn model_bits(dfa: &Dfa) -> f64 {
    let (states, transitions) = (dfa.state_count() as f64, dfa.transition_count() as f64);
    let slots = states * dfa.alphabet().len() as f64;
    states + log_choose(slots, transitions) + transitions * states.log2() - log_gamma(states)
}

fn log_choose(all: f64, chosen: f64) -> f64 {
    log_gamma(all + 1.0) - log_gamma(chosen + 1.0) - log_gamma(all - chosen + 1.0)
}

/// log₂ Γ(x) for a positive x, to eight digits or so: Stirling's series, once x is large enough.
pub fn log_gamma(x: f64) -> f64 {
    if x < 8.0 {
        return log_gamma(x + 1.0) - x.log2();
    }
    let series = 1.0 / (12.0 * x) - 1.0 / (360.0 * x * x * x);
    (x - 0.5) * x.log2() + (series - x) * LOG2_E + 0.5 * std::f64::consts::TAU.log2()
}

#[cfg(test)]
mod tests {
    #[test]
    fn log_gamma_gives_factorials() {
        for (x, gamma) in [(0.5, std::f64::consts::PI.sqrt()), (1.0, 1.0), (5.0, 24.0), (13.0, 479_001_600.0)]
        {
            assert!((super::log_gamma(x) - f64::log2(gamma)).abs() < 1e-6);
        }
    }
}
