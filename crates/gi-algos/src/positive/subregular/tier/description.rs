//! The description length of the positive strings under a tier.
//!
//! Without a grammar, each position codes whether the string ends, by how many strings end there,
//! and then its symbol, by its frequency. A grammar shares the probability of what it forbids among
//! the rest. Since ends go by position, a tier gains nothing from strings merely being long.

use gi_core::Meter;

use super::contexts::{Contexts, Tier};
use crate::positive::subregular::positives::{Halt, Words};

pub struct Description<'a> {
    pub words: &'a Words<'a>,
    /// Their summed length.
    pub size: usize,
    pub k: usize,
    pub meter: &'a Meter,
    /// Each symbol's share of the sample.
    pub frequencies: Vec<f64>,
    /// For each position, the bits that say that a string goes on.
    going_on: Vec<f64>,
}

/// How a context was used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The symbols read in it, on the tier or off it.
    pub symbols: f64,
    /// The bits spent in it on saying that a string goes on.
    pub going_on: f64,
}

impl<'a> Description<'a> {
    pub fn new(symbols: usize, words: &'a Words<'a>, k: usize, meter: &'a Meter) -> Self {
        let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
        let mut counts = vec![0.0; symbols];
        let mut reaching = vec![0.0f64; longest + 1];
        for word in words {
            for symbol in word.iter() {
                counts[symbol.index()] += 1.0;
            }
            for count in reaching[..=word.len()].iter_mut() {
                *count += 1.0;
            }
        }
        let total: f64 = counts.iter().sum();
        let frequencies = counts.iter().map(|count| count / total).collect();
        let going_on = reaching
            .windows(2)
            .map(|pair| (pair[0] / pair[1]).log2())
            .collect();
        Self {
            words,
            size: total as usize,
            k,
            meter,
            frequencies,
            going_on,
        }
    }

    pub fn contexts(&self, tier: &Tier) -> Result<(Contexts, Vec<Usage>), Halt> {
        let mut usages = Vec::new();
        let contexts = Contexts::new(self.words, tier, self.k, self.meter, |context, position| {
            if context >= usages.len() {
                usages.resize(context + 1, Usage::default());
            }
            usages[context].symbols += 1.0;
            usages[context].going_on += self.going_on[position];
        })?;
        usages.resize(contexts.0.len(), Usage::default());
        Ok((contexts, usages))
    }

    /// The bits of the grammar, less those that it saves. A grammar past the limits costs infinity.
    pub fn bits(&self, tier: &Tier) -> Result<f64, Halt> {
        let (Contexts(contexts), usages) = match self.contexts(tier) {
            Err(Halt::Failed(_)) => return Ok(f64::INFINITY),
            other => other?,
        };
        let erased: f64 = self
            .frequencies
            .iter()
            .zip(tier)
            .filter(|&(_, &is_on)| !is_on)
            .map(|(frequency, _)| frequency)
            .sum();
        let mut saved = 0.0;
        for (context, usage) in contexts
            .iter()
            .zip(usages)
            .filter(|(_, usage)| usage.symbols > 0.0)
        {
            let allowed: f64 = context
                .next
                .iter()
                .map(|edge| self.frequencies[edge.0.index()])
                .sum();
            saved -= usage.symbols * (erased + allowed).log2();
            if !context.is_final {
                saved += usage.going_on;
            }
        }
        let size = tier.iter().filter(|&&is_on| is_on).count();
        let factors = contexts.iter().map(|context| context.next.len()).sum();
        let finals = contexts.iter().filter(|context| context.is_final).count();
        let grammar = subset_bits(tier.len(), size)
            + subset_bits(contexts.len() * size, factors)
            + subset_bits(contexts.len(), finals);
        Ok(grammar - saved)
    }
}

/// The bits that give the size of a subset of `all` things, and then its members.
fn subset_bits(all: usize, chosen: usize) -> f64 {
    let members: f64 = (0..chosen.min(all - chosen))
        .map(|at| ((all - at) as f64 / (at + 1) as f64).log2())
        .sum();
    (all as f64 + 1.0).log2() + members
}
