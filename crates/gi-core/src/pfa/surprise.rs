//! The surprisals of a trace's events, and the scores that are made of them.

use std::fmt;
use std::str::FromStr;

/// The share of a peak's excess that [`AnomalyScore::Balanced`] counts. With all of it, one rare
/// event in a normal trace outweighs a trace that is wrong throughout.
const PEAK_WEIGHT: f64 = 0.25;

/// How the surprisals of a trace's events, its end included, make one score in bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AnomalyScore {
    /// The mean, plus a quarter of what the strangest event has above the model's
    /// [usual peak](crate::Pfa::usual_peak). The mean finds a trace that is odd throughout, and the
    /// rest one fault in a long trace.
    #[default]
    Balanced,
    /// The mean.
    Mean,
    /// That of the strangest event.
    Max,
    /// The root mean square.
    Rms,
    /// The sum, which is minus the logarithm of the trace's probability.
    Total,
}

impl AnomalyScore {
    /// Every score.
    pub const ALL: &[Self] = &[
        Self::Balanced,
        Self::Mean,
        Self::Max,
        Self::Rms,
        Self::Total,
    ];

    /// Its name in lower case, which [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Mean => "mean",
            Self::Max => "max",
            Self::Rms => "rms",
            Self::Total => "total",
        }
    }
}

impl fmt::Display for AnomalyScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// No [`AnomalyScore`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no anomaly score is called {0:?}")]
pub struct UnknownScore(String);

impl FromStr for AnomalyScore {
    type Err = UnknownScore;

    fn from_str(name: &str) -> Result<Self, UnknownScore> {
        let mut all = Self::ALL.iter().copied();
        all.find(|score| score.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownScore(name.to_owned()))
    }
}

/// What every [`AnomalyScore`] needs to know of a trace. Collect it from surprisals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surprise {
    events: usize,
    total: f64,
    squares: f64,
    peak: f64,
}

impl Surprise {
    /// Counts one more event, which had this surprisal.
    #[inline]
    pub fn add(&mut self, bits: f64) {
        self.events += 1;
        self.total += bits;
        self.squares += bits * bits;
        self.peak = self.peak.max(bits);
    }

    /// How many events were counted.
    pub fn events(&self) -> usize {
        self.events
    }

    /// The highest surprisal.
    pub fn peak(&self) -> f64 {
        self.peak
    }

    /// The same trace with every surprisal multiplied by `factor`.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            events: self.events,
            total: self.total * factor,
            squares: self.squares * factor * factor,
            peak: self.peak * factor,
        }
    }

    /// The trace's score, under a model with this [usual peak](crate::Pfa::usual_peak).
    pub fn score(&self, score: AnomalyScore, usual_peak: f64) -> f64 {
        let events = self.events.max(1) as f64;
        match score {
            AnomalyScore::Balanced => self.total / events + self.excess(usual_peak),
            AnomalyScore::Mean => self.total / events,
            AnomalyScore::Max => self.peak,
            AnomalyScore::Rms => (self.squares / events).sqrt(),
            AnomalyScore::Total => self.total,
        }
    }

    /// What the [`score`](Self::score) will be at least, however the trace goes on.
    pub fn least_score(&self, score: AnomalyScore, usual_peak: f64) -> f64 {
        match score {
            AnomalyScore::Balanced => self.excess(usual_peak),
            AnomalyScore::Mean | AnomalyScore::Rms => 0.0,
            AnomalyScore::Max | AnomalyScore::Total => self.score(score, usual_peak),
        }
    }

    fn excess(&self, usual_peak: f64) -> f64 {
        PEAK_WEIGHT * (self.peak - usual_peak).max(0.0)
    }
}

impl FromIterator<f64> for Surprise {
    fn from_iter<I: IntoIterator<Item = f64>>(surprisals: I) -> Self {
        let mut surprise = Self::default();
        surprisals.into_iter().for_each(|bits| surprise.add(bits));
        surprise
    }
}
