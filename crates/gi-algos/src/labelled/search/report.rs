//! What the search says about its result.

use gi_core::{Sample, Stop};

use super::best::Found;
use super::method::Method;
use super::settings::{MIN_JUDGED_BITS, SHORT_WORD};
use crate::labelled::examples::Examples;
use crate::labelled::support::Support;

/// What a [`Search`](crate::Search) did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchReport {
    /// The rows of the sample whose labels the model disagrees with, by index.
    pub mislabelled: Vec<usize>,
    /// A row for each string that breaks the model's rule, by index. The model agrees with their
    /// labels, but only by treating them as exceptions.
    pub memorised: Vec<usize>,
    /// The method that found the model, before any repair.
    pub method: Method,
    /// The number of states in EDSM's answer, or in the prefix tree if there was no need to run EDSM.
    pub greedy_states: usize,
    /// The bits that it takes to write the model down, with the labels that its rule gets wrong.
    pub model_bits: f64,
    /// The bits that it takes to write the labels down without a model.
    pub label_bits: f64,
    /// The steps that it spent.
    pub steps: u64,
    support: Support,
    doubt: Option<Doubt>,
}

/// Why a model is not to be trusted as it is, and what can help.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "any", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Doubt {
    /// How far the sample vouches for it.
    pub support: Support,
    /// How many strings break its rule, and are memorised.
    pub exceptions: usize,
    /// Only those that can help with this sample.
    pub remedies: Vec<Remedy>,
}

/// What may lead to a better model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "any",
    derive(serde::Serialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Remedy {
    /// An allowance for [`Noise`](crate::Noise): a short rule fits all but some labels.
    AllowNoise,
    /// More labelled strings.
    MoreStrings,
    /// Shorter strings, whose labels say more about each of their symbols.
    ShorterStrings,
    /// A larger budget: the search was cut short.
    MoreTime,
}

impl Doubt {
    fn new(found: &Found, examples: &Examples<'_>, stop: Stop) -> Option<Self> {
        let support = found.support;
        let exceptions = found.memorised.len();
        let is_explained = support == Support::Explained;
        if exceptions == 0
            && (is_explained || (examples.label_bits() < MIN_JUDGED_BITS && stop.is_finished()))
        {
            return None;
        }
        let remedies = [
            (Remedy::AllowNoise, exceptions > 0 && is_explained),
            (Remedy::MoreStrings, true),
            (
                Remedy::ShorterStrings,
                !is_explained && examples.length > SHORT_WORD * examples.words.len(),
            ),
            (Remedy::MoreTime, !stop.is_finished()),
        ];
        let remedies = remedies
            .into_iter()
            .filter(|remedy| remedy.1)
            .map(|remedy| remedy.0)
            .collect();
        Some(Self {
            support,
            exceptions,
            remedies,
        })
    }
}

impl SearchReport {
    pub(super) fn new<L>(
        found: &Found,
        examples: &Examples<'_>,
        sample: &Sample<L>,
        mislabelled: Vec<usize>,
        steps: u64,
        stop: Stop,
    ) -> Self {
        let labelled: Vec<usize> = sample
            .rows()
            .enumerate()
            .filter(|row| row.1.label.is_some())
            .map(|row| row.0)
            .collect();
        let mut memorised: Vec<usize> = found
            .memorised
            .iter()
            .map(|&word| labelled[examples.words[word].row])
            .collect();
        memorised.sort_unstable();
        Self {
            mislabelled,
            memorised,
            method: found.method,
            greedy_states: found.greedy_states.unwrap_or(examples.tree.node_count()),
            model_bits: found.bits,
            label_bits: examples.label_bits(),
            steps,
            support: found.support,
            doubt: Doubt::new(found, examples, stop),
        }
    }

    /// Whether the model is much shorter than the labels that it predicts. Only then does the
    /// sample itself vouch that the model will be right about other strings.
    pub fn explains_sample(&self) -> bool {
        self.support() == Support::Explained
    }

    /// What a user should be told about the model, if anything. A sample of under 100 strings or so
    /// is too small to vouch even for the right model, so it raises no doubt.
    pub fn doubt(&self) -> Option<&Doubt> {
        self.doubt.as_ref()
    }

    /// How far the sample vouches for the model.
    pub fn support(&self) -> Support {
        self.support
    }
}
