//! The options of all learners.

use serde::{Deserialize, Serialize};

use crate::Noise;

/// The options of any learner. One that is left unset has the learner's own default, and one that
/// the learner would ignore is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// How many symbols of context the learner looks at. A learner that has no k only warns of it.
    pub k: Option<usize>,
    /// Learners of acceptors: learn as [`PrefixClosed`](crate::PrefixClosed) does.
    pub prefix_closed: bool,
    /// `search`: how many labels may be wrong.
    pub noise: Noise,
    /// `exact`: list up to this many of the smallest automata in the report.
    pub enumerate: Option<usize>,
    /// `regex`: match every positive string, however odd.
    pub keep_outliers: bool,
    /// `k-testable`, `ecgi`: learn probabilities too. With no learner named, it asks for `best-fit`.
    pub stochastic: bool,
    /// `mggi`: the index that tells a symbol's occurrences apart.
    pub morphism: Option<MorphismKind>,
    /// `tier-local`: the symbols of the tier. If there are none, it is found from the sample.
    pub tier: Vec<String>,
    /// `k-tails`: compare only the futures that end a trace.
    pub accepted_tails: bool,
    /// `alergia`: the significance of its tests.
    pub alpha: Option<f64>,
    /// `alergia`: how much probability goes to what was never seen; 0 gives none.
    pub smoothing: Option<f64>,
    /// Learners of probabilities: the share of normal traces that may be above the model's threshold.
    pub false_alarms: Option<f64>,
    /// Learn once, and give a probabilistic model no threshold. Other learners have none anyway.
    pub no_threshold: bool,
    /// `rig`, `brig`, `gig`: search as [`SemiIncremental`](crate::SemiIncremental) does.
    pub semi_incremental: bool,
    /// The strings to add before each semi-incremental search. It implies `semi_incremental`.
    pub batch: Option<usize>,
    /// The most semi-incremental passes. It implies `semi_incremental`.
    pub passes: Option<usize>,
    /// `brig`, `gig`: search among NFAs too.
    pub nondeterministic: bool,
    /// `brig`, `gig`: how many automata to keep at a time.
    pub population: Option<usize>,
    /// `brig`: the share of derivatives to try.
    pub proportion: Option<f64>,
    /// `gig`: how many individuals to breed.
    pub evaluations: Option<usize>,
    /// `gig`: the probability that two parents are crossed.
    pub crossover_rate: Option<f64>,
    /// `gig`: the probability that a child mutates.
    pub mutation_rate: Option<f64>,
    /// `gig`: the probability that a mutation merges two blocks.
    pub descent_rate: Option<f64>,
}

/// A [`Renaming`](crate::Renaming), whose number is the option `k`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MorphismKind {
    /// No index.
    Identity,
    /// A symbol's place in a run of equal symbols.
    #[default]
    Run,
    /// Its position in the string, modulo k if that is given.
    Position,
    /// Which of k equal parts of the string it is in; 4 by default.
    Interval,
}

macro_rules! option_names {
    ($options:ident; $($variant:ident($name:literal, $is_set:expr),)*) => {
        /// A field of [`Options`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum OptionName {
            $(#[doc = concat!("[`Options::", $name, "`]")] $variant,)*
        }

        impl OptionName {
            /// The field's name.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl Options {
            /// The options that are set.
            pub(super) fn given(&self) -> impl Iterator<Item = OptionName> {
                let $options = self;
                [$($is_set.then_some(OptionName::$variant),)*].into_iter().flatten()
            }
        }
    };
}

option_names! {
    options;
    K("k", options.k.is_some()),
    Stochastic("stochastic", options.stochastic),
    Morphism("morphism", options.morphism.is_some()),
    SemiIncremental("semi_incremental", options.is_semi_incremental()),
    Nondeterministic("nondeterministic", options.nondeterministic),
    Population("population", options.population.is_some()),
    Proportion("proportion", options.proportion.is_some()),
    Evaluations("evaluations", options.evaluations.is_some()),
    CrossoverRate("crossover_rate", options.crossover_rate.is_some()),
    MutationRate("mutation_rate", options.mutation_rate.is_some()),
    DescentRate("descent_rate", options.descent_rate.is_some()),
    Tier("tier", !options.tier.is_empty()),
    Noise("noise", options.noise != Noise::None),
    Enumerate("enumerate", options.enumerate.is_some()),
    KeepOutliers("keep_outliers", options.keep_outliers),
    PrefixClosed("prefix_closed", options.prefix_closed),
    AcceptedTails("accepted_tails", options.accepted_tails),
    Alpha("alpha", options.alpha.is_some()),
    FalseAlarms("false_alarms", options.false_alarms.is_some()),
    Smoothing("smoothing", options.smoothing.is_some()),
}

impl Options {
    pub(super) fn is_semi_incremental(&self) -> bool {
        self.semi_incremental || self.batch.is_some() || self.passes.is_some()
    }
}

/// Optional settings for any value with setters that take and return it.
pub(super) trait SetIfGiven: Sized {
    fn set<T>(self, setter: fn(Self, T) -> Self, value: Option<T>) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<T> SetIfGiven for T {}
