//! The learners by name.

use std::fmt;
use std::str::FromStr;

use crate::learn::{anytime_steps, runaway_steps};
use crate::task::Task;

/// The name of a learner. [`AnyLearner`](crate::AnyLearner) is a learner with its options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Algorithm {
    /// [`Foil`](crate::Foil).
    Foil,
    /// [`Beam`](crate::Beam).
    Beam,
    /// [`Genetic`](crate::Genetic).
    Genetic,
    /// [`Contrast`](crate::Contrast).
    Contrast,
    /// [`Programs`](crate::Programs).
    Programs,
    /// [`Portfolio`](crate::Portfolio), which does best across generated and real tasks.
    #[default]
    Portfolio,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 6] = [
        Self::Foil,
        Self::Beam,
        Self::Genetic,
        Self::Contrast,
        Self::Programs,
        Self::Portfolio,
    ];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Foil => "foil",
            Self::Beam => "beam",
            Self::Genetic => "genetic",
            Self::Contrast => "contrast",
            Self::Programs => "programs",
            Self::Portfolio => "portfolio",
        }
    }

    /// The step limit that it sets itself on `task` when its budget limits neither time nor steps.
    /// Every algorithm has one at present.
    pub fn default_steps(self, task: &Task) -> Option<u64> {
        Some(match self {
            Self::Contrast | Self::Programs | Self::Portfolio => anytime_steps(task),
            Self::Foil | Self::Beam | Self::Genetic => runaway_steps(task),
        })
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is no [`Algorithm`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown algorithm `{0}`: expected foil, beam, genetic, contrast, programs or portfolio")]
pub struct UnknownAlgorithm(String);

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        Self::ALL
            .into_iter()
            .find(|algorithm| algorithm.name() == name)
            .ok_or_else(|| UnknownAlgorithm(name.into()))
    }
}
