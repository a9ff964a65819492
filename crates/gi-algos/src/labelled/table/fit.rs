//! How well a table fits the words.

use super::automaton::Table;
use crate::labelled::examples::{Class, Examples};

/// A table, with what it costs to write down.
#[derive(Clone, Debug)]
pub struct Fit {
    pub table: Table,
    /// Its shortest known description, which may be that of the rules that it came from.
    pub model_bits: f64,
    /// That, and the description of the labels given its verdicts.
    pub bits: f64,
    /// The words that it gets wrong, by index.
    pub mistakes: Vec<usize>,
}

impl Fit {
    /// Measures `table`, whose own description takes `model_bits`.
    pub fn new(table: Table, model_bits: f64, examples: &Examples<'_>) -> Self {
        let mut agreement = VerdictCounts::new(examples.class_count());
        let mut mistakes = Vec::new();
        for (index, word) in examples.words.iter().enumerate() {
            let verdict = table.verdict(word.symbols);
            agreement.add(verdict, word.class, 1);
            if verdict != word.class {
                mistakes.push(index);
            }
        }
        let label_bits = agreement
            .bits(examples)
            .min(examples.mistake_bits(mistakes.len()) + examples.exception_bits(mistakes.len()));
        Self {
            table,
            model_bits,
            bits: model_bits + label_bits,
            mistakes,
        }
    }
}

/// How often the verdicts of a model are the words' labels.
pub struct VerdictCounts {
    /// By verdict: how many words it is wrong for, and how many right.
    by_verdict: Vec<[u32; 2]>,
    /// By label: how many of its words get another verdict.
    missed: Vec<u32>,
}

impl VerdictCounts {
    pub fn new(classes: usize) -> Self {
        Self {
            by_verdict: vec![[0; 2]; classes],
            missed: vec![0; classes],
        }
    }

    pub fn add(&mut self, verdict: Class, label: Class, words: u32) {
        self.by_verdict[verdict.index()][usize::from(verdict == label)] += words;
        if verdict != label {
            self.missed[label.index()] += words;
        }
    }

    /// The chance of an outcome that came `count` times in `all`.
    fn chance(count: u32, all: u32) -> f64 {
        (f64::from(count) + 0.5) / (f64::from(all) + 1.0)
    }

    /// The bits for the labels, given the verdicts.
    pub fn bits(&self, examples: &Examples<'_>) -> f64 {
        let other_class = (self.missed.len() as f64 - 1.0).log2();
        let of_verdict = |&[wrong, right]: &[u32; 2]| {
            let bits = |count| -f64::from(count) * Self::chance(count, wrong + right).log2();
            bits(wrong) + bits(right) + f64::from(wrong) * other_class
        };
        let mistakes: u32 = self.missed.iter().sum();
        self.by_verdict.iter().map(of_verdict).sum::<f64>()
            + examples.exception_bits(mistakes as usize)
    }

    /// For each class, the bits that getting one more of its words right would save.
    pub fn worth(&self) -> Vec<f64> {
        const LEAST_WORTH: f64 = 0.1;
        let all: u32 = self.by_verdict.iter().flatten().sum();
        let of_class = |(&[wrong, right], &missed): (&[u32; 2], &u32)| {
            let odds =
                Self::chance(right, wrong + right) / Self::chance(missed, all - wrong - right);
            odds.log2().max(LEAST_WORTH)
        };
        self.by_verdict
            .iter()
            .zip(&self.missed)
            .map(of_class)
            .collect()
    }
}
