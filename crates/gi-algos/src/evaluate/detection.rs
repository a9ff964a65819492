//! How well anomaly scores part normal traces from anomalous ones.

use gi_core::Sample;

/// Anomaly scores against labels: a positive row is normal, and a negative one an anomaly.
///
/// ```
/// use gi_algos::{Sample, evaluate::Detection};
///
/// let sample = Sample::from_strs(["a", "b"], ["c", "d"])?;
/// let detection = Detection::of(&[1.0, 5.0, 4.0, 9.0], &sample).unwrap();
/// assert_eq!((detection.threshold(0.0), detection.detected(5.0), detection.auc()), (5.0, 0.5, 0.75));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    normal: CumulativeScores,
    anomalous: CumulativeScores,
}

/// Scores in rising order, each with the number of traces up to and including its own. Never empty.
#[derive(Clone, Debug, PartialEq)]
struct CumulativeScores(Vec<(f64, u64)>);

impl CumulativeScores {
    fn new(rows: impl Iterator<Item = (f64, bool, u32)>, label: bool) -> Option<Self> {
        let rows = rows.filter(|row| row.1 == label);
        let mut scores: Vec<(f64, u64)> = rows
            .map(|(score, _, count)| (score, count.into()))
            .collect();
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        for at in 1..scores.len() {
            scores[at].1 += scores[at - 1].1;
        }
        (!scores.is_empty()).then_some(Self(scores))
    }

    /// The share of traces whose scores are not `low`, which holds up to some score.
    fn share_past(&self, low: impl Fn(f64) -> bool) -> f64 {
        let up_to = |end: usize| end.checked_sub(1).map_or(0, |last| self.0[last].1);
        let total = up_to(self.0.len());
        (total - up_to(self.0.partition_point(|entry| low(entry.0)))) as f64 / total as f64
    }
}

impl Detection {
    /// From a score for each row of `sample`; `None` unless it has rows of both labels.
    pub fn of(scores: &[f64], sample: &Sample) -> Option<Self> {
        let rows = sample.rows().zip(scores);
        Self::of_rows(rows.filter_map(|(row, &score)| Some((score, *row.label?, row.count))))
    }

    /// From the score, label and count of each row.
    pub(crate) fn of_rows(rows: impl Iterator<Item = (f64, bool, u32)> + Clone) -> Option<Self> {
        Some(Self {
            normal: CumulativeScores::new(rows.clone(), true)?,
            anomalous: CumulativeScores::new(rows, false)?,
        })
    }

    /// The least score that at most this share of the normal traces are above.
    pub fn threshold(&self, false_alarms: f64) -> f64 {
        let scores = &self.normal.0;
        let too_low = scores.partition_point(|entry| self.false_alarms(entry.0) > false_alarms);
        scores[too_low.min(scores.len() - 1)].0
    }

    /// The share of normal traces that score above `threshold`.
    pub fn false_alarms(&self, threshold: f64) -> f64 {
        self.normal.share_past(|score| score <= threshold)
    }

    /// The share of anomalies that score above `threshold`.
    pub fn detected(&self, threshold: f64) -> f64 {
        self.anomalous.share_past(|score| score <= threshold)
    }

    /// The area under the ROC curve: the chance that an anomaly scores above a normal trace, with
    /// ties counted as half.
    pub fn auc(&self) -> f64 {
        let mut area = 0.0;
        let mut before = 0;
        for &(normal, up_to) in &self.normal.0 {
            let beaten_by =
                (self.detected(normal) + self.anomalous.share_past(|score| score < normal)) / 2.0;
            area += beaten_by * (up_to - before) as f64;
            before = up_to;
        }
        area / before as f64
    }
}
