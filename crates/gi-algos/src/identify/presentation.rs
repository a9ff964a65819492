//! Endless streams of examples (definitions 1.23 to 1.25).

use std::fmt;

use gi_core::internal::random;
use gi_core::{Alphabet, Dfa, LimitError, Pfa, Symbol};
use rand::seq::SliceRandom;

/// The names of a string's symbols, and whether it is in the language.
pub type Example = (Vec<String>, bool);

/// An endless stream of a language's examples, in which each turns up sooner or later. It ends only
/// if there is no example at all.
///
/// ```
/// use gi_algos::identify::Presentation;
/// use gi_algos::{Dfa, Sample};
///
/// let target = Dfa::prefix_tree(&Sample::from_strs(["a", "ba"], [])?);
/// let positives = Presentation::positive(&target).map(|(word, _)| word.concat());
/// assert!(positives.take(3).eq(["a", "ba", "a"]));
/// let labels = Presentation::complete(&target).map(|(_, label)| label);
/// assert!(labels.take(3).eq([false, true, false]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Presentation<'a>(Box<dyn Iterator<Item = Example> + 'a>);

impl<'a> Presentation<'a> {
    fn new(
        alphabet: &Alphabet,
        words: impl Iterator<Item = Vec<Symbol>> + 'a,
        label: impl Fn(&[Symbol]) -> bool + 'a,
    ) -> Self {
        let alphabet = alphabet.clone();
        Self(Box::new(
            words.map(move |word| (alphabet.decode(&word), label(&word))),
        ))
    }

    /// The strings of the language in standard order; those of a finite one over and over.
    pub fn positive(target: &Dfa) -> Self {
        Self::new(target.alphabet(), target.words().cycle(), |_| true)
    }

    /// Likewise for the other strings over its alphabet. Fails as [`Dfa::complement`] does.
    pub fn negative(target: &Dfa) -> Result<Self, LimitError> {
        Ok(Self::new(
            target.alphabet(),
            target.complement()?.words().cycle(),
            |_| false,
        ))
    }

    /// Every string over its alphabet in standard order, with its label.
    pub fn complete(target: &'a Dfa) -> Self {
        let words = Dfa::universal(target.alphabet().clone()).words().cycle();
        Self::new(target.alphabet(), words, |word| {
            target.accepts_symbols(word)
        })
    }

    /// Positive strings drawn independently, each with its probability (section 1.3.7).
    pub fn stochastic(source: &'a Pfa, seed: u64) -> Self {
        Self::new(source.alphabet(), source.generate(seed), |_| true)
    }

    /// The same examples, with each run of `window` of them in a random order. Every example still
    /// turns up, which a shuffle of the whole stream could not promise.
    #[must_use]
    pub fn shuffled(mut self, window: usize, seed: u64) -> Self {
        let mut rng = random::stream(seed, 0);
        let runs = std::iter::from_fn(move || {
            let mut run: Vec<Example> = self.by_ref().take(window.max(1)).collect();
            run.shuffle(&mut rng);
            (!run.is_empty()).then_some(run)
        });
        Self(Box::new(runs.flatten()))
    }
}

impl Iterator for Presentation<'_> {
    type Item = Example;

    fn next(&mut self) -> Option<Example> {
        self.0.next()
    }
}

impl fmt::Debug for Presentation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presentation").finish_non_exhaustive()
    }
}
