//! The allowance for wrong labels.

/// How many of a sample's labels may be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "any",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Noise {
    /// None: the model must agree with every label.
    #[default]
    None,
    /// Up to this many. A row counts as often as it was observed.
    Errors(u64),
    /// Up to this share of them, from 0 to 1, rounded to the nearest number.
    Share(f64),
}

impl Noise {
    /// For a learner that gives a string its most frequent label, however the labels conflict.
    pub(crate) const ANY: Self = Self::Share(1.0);

    pub(crate) fn allowance(self, labels: u64) -> u64 {
        match self {
            Self::None => 0,
            Self::Errors(errors) => errors,
            Self::Share(share) => (share * labels as f64).round() as u64,
        }
    }
}
