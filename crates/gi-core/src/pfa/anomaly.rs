//! How strange a trace is, and where.

use std::fmt::{self, Display};

use super::forward::Forward;
use super::{AnomalyScore, Pfa, Surprise};
use crate::{Sample, StateId, Symbol};

/// The surprisal, in bits, of an event that is impossible. No score is higher.
pub const MAX_SURPRISAL: f64 = 1024.0;

/// A usual threshold for [`Explanation::first_surprise`], in bits: about one chance in a thousand.
pub const SURPRISING: f64 = 10.0;

/// The usual peak of a model that was never calibrated, in bits: about one chance in a million.
const ASSUMED_PEAK: f64 = 20.0;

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
    usual_peak: f64,
}

impl Explanation {
    /// The trace's default anomaly score.
    pub fn score(&self) -> f64 {
        self.score_by(AnomalyScore::default())
    }

    /// The trace's anomaly score of this kind.
    pub fn score_by(&self, score: AnomalyScore) -> f64 {
        Surprise::from_iter(self.surprisals.iter().copied()).score(score, self.usual_peak)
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
    /// The default [`AnomalyScore`] of each row of `sample`, labelled or not. Higher is stranger, and
    /// every score is finite. Unlike a trace's probability, it does not count length against a trace.
    pub fn anomaly_scores<L>(&self, sample: &Sample<L>) -> Vec<f64> {
        self.anomaly_scores_by(sample, AnomalyScore::default())
    }

    /// As [`anomaly_scores`](Self::anomaly_scores), with a score of this kind.
    pub fn anomaly_scores_by<L>(&self, sample: &Sample<L>, score: AnomalyScore) -> Vec<f64> {
        self.map_rows(sample, |position, word| {
            surprise(position, word).score(score, self.usual_peak())
        })
    }

    /// What the scores of each row of `sample` are made from.
    pub fn surprises<L>(&self, sample: &Sample<L>) -> Vec<Surprise> {
        self.map_rows(sample, surprise)
    }

    /// The surprisal that the strangest event of a normal trace rarely passes: that of its
    /// [`calibration`](Self::calibration), or else 20 bits.
    pub fn usual_peak(&self) -> f64 {
        self.calibration()
            .map_or(ASSUMED_PEAK, |calibration| calibration.usual_peak)
    }

    /// The score above which a trace raises an alarm, if the model is calibrated.
    pub fn threshold(&self, score: AnomalyScore) -> Option<f64> {
        self.calibration()?.thresholds.get(&score).copied()
    }

    /// The start of a trace that is to be read one event at a time.
    pub fn walk(&self) -> Walk<'_> {
        Walk(Forward::new(self))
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
        let mut walk = self.walk();
        let mut surprisals = Vec::new();
        let mut path = vec![walk.0.state()];
        for symbol in self.alphabet().look_up(trace) {
            surprisals.push(walk.read(symbol));
            path.push(walk.0.state());
        }
        surprisals.push(walk.end());
        Explanation {
            surprisals,
            path,
            usual_peak: self.usual_peak(),
        }
    }
}

/// A place in a trace; see [`Pfa::walk`]. It takes constant memory in a deterministic automaton, and
/// otherwise 16 bytes a state.
#[derive(Clone)]
pub struct Walk<'a>(Forward<'a>);

impl Walk<'_> {
    /// Reads an event, which is `None` if the model does not know it, and returns its surprisal.
    #[inline]
    pub fn read(&mut self, symbol: Option<Symbol>) -> f64 {
        surprisal(self.0.read(symbol))
    }

    /// The surprisal of the trace ending here.
    pub fn end(&self) -> f64 {
        surprisal(self.0.end())
    }

    /// Whether it keeps one state, and not a probability for each.
    pub fn has_one_path(&self) -> bool {
        self.0.has_one_path()
    }
}

impl fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Walk").field(&self.0.state()).finish()
    }
}

fn surprise(position: &mut Forward<'_>, word: &[Option<Symbol>]) -> Surprise {
    let mut surprise: Surprise = word
        .iter()
        .map(|&symbol| surprisal(position.read(symbol)))
        .collect();
    surprise.add(surprisal(position.end()));
    surprise
}

fn surprisal(probability: f64) -> f64 {
    (0.0 - probability.log2()).clamp(0.0, MAX_SURPRISAL)
}
