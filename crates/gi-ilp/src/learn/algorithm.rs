//! The learners by name.

use std::fmt;
use std::str::FromStr;

use gi_core::{Budget, Learned, Learner};

use super::{Beam, Contrast, Foil, Genetic, LearnError, TheoryReport};
use crate::task::Task;
use crate::theory::Theory;

/// A learner with its default settings, for choosing one at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// [`Foil`].
    Foil,
    /// [`Beam`].
    Beam,
    /// [`Genetic`].
    Genetic,
    /// [`Contrast`], which does best across generated and real tasks.
    #[default]
    Contrast,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 4] = [Self::Foil, Self::Beam, Self::Genetic, Self::Contrast];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Foil => "foil",
            Self::Beam => "beam",
            Self::Genetic => "genetic",
            Self::Contrast => "contrast",
        }
    }

    /// The step limit that it sets itself on `task` when its budget limits neither time nor steps.
    pub fn default_steps(self, task: &Task) -> Option<u64> {
        (self == Self::Contrast).then(|| super::contrast::default_steps(task))
    }

    /// Learns from `task`. Only [`Genetic`] uses the seed.
    pub fn learn(
        self,
        task: &Task,
        seed: u64,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        match self {
            Self::Foil => Foil::new().budget(budget).learn(task),
            Self::Beam => Beam::new().budget(budget).learn(task),
            Self::Genetic => Genetic::new().seed(seed).budget(budget).learn(task),
            Self::Contrast => Contrast::new().budget(budget).learn(task),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is no [`Algorithm`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown algorithm `{0}`: expected foil, beam, genetic or contrast")]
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
