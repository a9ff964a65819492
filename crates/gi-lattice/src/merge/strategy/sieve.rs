//! Ruling out most merges with a bitwise and.
//!
//! Two states cannot merge if some suffix leads one to a positive state and the other to a negative
//! one. The *signature* of a state has a bit for each of the first suffixes in standard order.
//! Merging only adds labels, so an old signature is still true, only weaker.
//!
//! How long a signature must be depends on how sparse the labels are. So one is taken, or taken
//! again, only when the refusals that it let through have cost as much as that would.

use gi_core::StateId;

use crate::merge::{Hypothesis, MergeRule};

const WORD_BITS: usize = u64::BITS as usize;
const MAX_WORDS: usize = 64;
/// How many times longer a blue state's signature gets when it is taken again.
const GROWTH: usize = 8;
/// The waste, in pairs of states, that pays for one word of a signature. A red state has more
/// suffixes to walk, and its old signature is often nearly as good.
const BLUE_PRICE: u64 = 32;
const RED_PRICE: u64 = 128;
/// What a refusal costs beyond the pairs that it visits, in pairs.
const REFUSAL_OVERHEAD: u64 = 16;

#[derive(Default)]
struct Signature {
    /// The positive and the negative suffixes.
    words: Vec<[u64; 2]>,
    /// What the refusals that it let through have cost, in pairs.
    waste: u64,
}

impl Signature {
    /// Adds `cost` to its waste, and returns whether that has reached `price`.
    fn charge(&mut self, cost: u64, price: u64) -> bool {
        self.waste += cost;
        self.waste >= price
    }

    /// Takes that of `state` again, at least so many `words` long.
    fn take<R: MergeRule>(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        state: StateId,
        words: usize,
    ) {
        self.waste = 0;
        self.words.resize(self.words.len().max(words), [0; 2]);
        let words = &mut self.words[..words];
        let symbols = hypothesis.symbol_count();
        let Hypothesis { rule, store, .. } = hypothesis;
        store.each_suffix(state, symbols, words.len() * WORD_BITS, |suffix, end| {
            let label = rule.label(end);
            let [positive, negative] = &mut words[suffix / WORD_BITS];
            *positive |= u64::from(label == Some(true)) << (suffix % WORD_BITS);
            *negative |= u64::from(label == Some(false)) << (suffix % WORD_BITS);
        });
    }
}

/// Tells of red states that the current blue one cannot merge into. Red states go by their age.
pub struct Sieve {
    is_useful: bool,
    blue: Signature,
    reds: Vec<Signature>,
}

impl Sieve {
    pub fn new<R: MergeRule>(hypothesis: &Hypothesis<'_, R>) -> Self {
        let has_label = |node| {
            hypothesis
                .rule
                .label(hypothesis.store.state(node))
                .is_some()
        };
        Self {
            is_useful: R::CONFLICTS_ARE_PERMANENT
                && StateId::range(hypothesis.tree_size()).any(has_label),
            blue: Signature::default(),
            reds: hypothesis
                .reds
                .iter()
                .map(|_| Signature::default())
                .collect(),
        }
    }

    /// Whether the merge is certain to be refused.
    #[inline]
    pub fn rules_out(&self, age: usize) -> bool {
        let mut pairs = self.blue.words.iter().zip(&self.reds[age].words);
        pairs.any(|(blue, red)| blue[0] & red[1] | blue[1] & red[0] != 0)
    }

    /// Notes that a merge which it did not rule out was refused after visiting so many `pairs`.
    pub fn note_miss<R: MergeRule>(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        age: usize,
        blue: StateId,
        pairs: u64,
    ) {
        if !self.is_useful {
            return;
        }
        let cost = pairs + REFUSAL_OVERHEAD;
        let words = self.blue.words.len();
        if words > 0 && self.reds[age].charge(cost, words as u64 * RED_PRICE) {
            self.reds[age].take(hypothesis, hypothesis.reds[age], words);
        }
        let longer = (GROWTH * words).max(1);
        if longer <= MAX_WORDS && self.blue.charge(cost, longer as u64 * BLUE_PRICE) {
            self.blue.take(hypothesis, blue, longer);
        }
    }

    /// Ends the turn of a blue state that was merged.
    pub fn note_merge(&mut self) {
        self.blue = Signature::default();
    }

    /// Ends the turn of a blue state that turned red.
    pub fn note_promotion(&mut self) {
        self.reds.push(std::mem::take(&mut self.blue));
    }
}
