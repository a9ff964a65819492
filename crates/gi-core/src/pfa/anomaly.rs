//! How strange a trace is, and where.

use std::fmt::Display;

use super::Pfa;
use super::forward::Forward;
use crate::{Sample, StateId, Symbol};

/// The surprisal, in bits, of an event that is impossible. No score is higher.
pub const MAX_SURPRISAL: f64 = 1024.0;

/// A usual threshold for [`Explanation::first_surprise`], in bits: about one chance in a thousand.
pub const SURPRISING: f64 = 10.0;

/// A trace's way through a [`Pfa`], event by event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// For each symbol, and last for the end of the trace, -log₂ of its probability given those
    /// before it; at most [`MAX_SURPRISAL`].
    pub surprisals: Vec<f64>,
    /// The state in which each of those events came; the likeliest, if there are several. It is
    /// `None` after an impossible event.
    pub path: Vec<Option<StateId>>,
}

impl Explanation {
    /// The trace's anomaly score: the surprisal of its strangest event.
    pub fn score(&self) -> f64 {
        self.surprisals.iter().copied().fold(0.0, f64::max)
    }

    /// The position, from 0, of the first event whose surprisal is `threshold` or more. The
    /// trace's length stands for its end.
    pub fn first_surprise(&self, threshold: f64) -> Option<usize> {
        self.surprisals
            .iter()
            .position(|&surprisal| surprisal >= threshold)
    }
}

/// Symbols match by name.
impl Pfa {
    /// For each row of `sample`, labelled or not, the surprisal in bits of its strangest event, the
    /// end included. Higher is stranger, and every score is finite. Unlike a trace's probability,
    /// it does not count length against a trace.
    pub fn anomaly_scores<L>(&self, sample: &Sample<L>) -> Vec<f64> {
        self.map_rows(sample, |position, word| {
            let least = word
                .iter()
                .map(|&symbol| position.read(symbol))
                .fold(1.0, f64::min);
            surprisal(least.min(position.end()))
        })
    }

    /// The state and the surprisal of each event of the trace whose symbols have these names.
    ///
    /// ```
    /// use gi_core::{Dfa, Pfa, Sample, Smoothing};
    ///
    /// let normal = Sample::from_strs(["abc"; 1000], [])?;
    /// let pfa = Pfa::from_counts(&Dfa::prefix_tree(&normal), &normal).with_smoothing(Smoothing::BACKOFF)?;
    /// assert_eq!(pfa.explain("abc".chars()).first_surprise(10.0), None);
    /// assert_eq!(pfa.explain("abxc".chars()).first_surprise(10.0), Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, trace: impl IntoIterator<Item: Display>) -> Explanation {
        explain(
            &mut Forward::new(self),
            &Vec::from_iter(self.alphabet().look_up(trace)),
        )
    }
}

fn explain(position: &mut Forward<'_>, trace: &[Option<Symbol>]) -> Explanation {
    let mut surprisals = Vec::new();
    let mut path = vec![position.state()];
    for &symbol in trace {
        surprisals.push(surprisal(position.read(symbol)));
        path.push(position.state());
    }
    surprisals.push(surprisal(position.end()));
    Explanation { surprisals, path }
}

fn surprisal(probability: f64) -> f64 {
    (0.0 - probability.log2()).clamp(0.0, MAX_SURPRISAL)
}
