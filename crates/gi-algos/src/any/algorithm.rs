//! The table of learners: their names, and the data and options that each takes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::options::OptionName::{self, *};

/// The data that a learner takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// Positive and negative strings.
    Labels,
    /// Those, or strings in any number of classes.
    LabelsOrClasses,
    /// Lines of text, and perhaps negative ones.
    #[cfg(feature = "regex")]
    Text,
    /// Positive strings. Negative ones are ignored.
    Positives,
    /// The same, from a log whose rows may all have one class.
    Logs,
    /// Input/output traces.
    Traces,
    /// Those, or strings in any number of classes.
    TracesOrClasses,
}

struct Entry {
    name: &'static str,
    summary: &'static str,
    input: Input,
    options: &'static [OptionName],
}

macro_rules! algorithms {
    ($(
        $(#[$condition:meta])?
        $variant:ident($name:literal, $input:ident, [$($option:ident),*], $summary:literal)
    )*) => {
        /// A learner, by name. It parses from that name in any case, and displays as it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {
            $($(#[$condition])? #[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Algorithm {
            /// Every learner.
            pub const ALL: &[Self] = &[$($(#[$condition])? Self::$variant,)*];

            fn entry(self) -> Entry {
                match self {
                    $($(#[$condition])? Self::$variant => Entry {
                        name: $name,
                        summary: $summary,
                        input: Input::$input,
                        options: &[$($option),*],
                    },)*
                }
            }
        }
    };
}

// A new learner needs a row here. The compiler then asks for its arm in `run`.
algorithms! {
    Search("search", LabelsOrClasses, [Noise, PrefixClosed],
        "The simplest automaton that merging, patterns and networks find; the default for two classes or more")
    Patterns("patterns", LabelsOrClasses, [PrefixClosed],
        "Rules over factors, subsequences, tiers, ends and counts, printed for you to read")
    Recurrent("recurrent", LabelsOrClasses, [PrefixClosed],
        "An automaton extracted from a recurrent network")
    #[cfg(feature = "exact")]
    Exact("exact", Labels, [Enumerate, PrefixClosed],
        "The smallest DFA, with proof; for small targets")
    Edsm("edsm", Labels, [PrefixClosed],
        "Merge the states with most evidence first")
    Rpni("rpni", Labels, [PrefixClosed],
        "Merge states in standard order; identifies in the limit")
    RpniSuppression("rpni-suppression", Labels, [PrefixClosed],
        "RPNI that drops subtrees instead of folding them; can lose positive strings")
    Rpni2("rpni2", Labels, [PrefixClosed],
        "Incremental RPNI")
    Trakhtenbrot("trakhtenbrot", Labels, [PrefixClosed],
        "The smallest DFA, if every string up to some length is labelled")
    Rig("rig", Labels, [SemiIncremental, PrefixClosed],
        "The smallest DFA in the border set; for tiny samples")
    Brig("brig", Labels, [SemiIncremental, Nondeterministic, Population, Proportion, PrefixClosed],
        "Randomised beam search in the lattice")
    Gig("gig", Labels,
        [SemiIncremental, Nondeterministic, Population, Evaluations, CrossoverRate, MutationRate,
            DescentRate, PrefixClosed],
        "Genetic search in the lattice")
    #[cfg(feature = "regex")]
    Regex("regex", Text, [KeepOutliers],
        "A short regular expression, from lines of text; negatives are optional; the default when one is to be written")
    KTestable("k-testable", Positives, [K, Stochastic, PrefixClosed],
        "Positives only: allow the runs of k symbols that were seen [default k: 3, or more if needed]")
    KReversible("k-reversible", Positives, [K, PrefixClosed],
        "Positives only: the smallest k-reversible language [default k: 1]")
    StrictlyPiecewise("strictly-piecewise", Positives, [K, PrefixClosed],
        "Positives only: allow the subsequences of up to k symbols that were seen [default k: 2]")
    TierLocal("tier-local", Positives, [K, Tier, PrefixClosed],
        "Positives only: find the symbols that matter, and allow their runs of k that were seen [default k: 2]")
    Mggi("mggi", Positives, [K, Morphism, PrefixClosed],
        "Positives only: allow the pairs of renamed symbols that were seen")
    Ecgi("ecgi", Positives, [Stochastic, PrefixClosed],
        "Positives only: grow an automaton without cycles by error-correcting alignment")
    KTails("k-tails", Logs, [K, AcceptedTails, PrefixClosed],
        "Positives only: merge the states with the same futures of k symbols [default k: 2]")
    Alergia("alergia", Logs, [Alpha, Smoothing, Stochastic, FalseAlarms],
        "Positives only: a probabilistic automaton, which scores anomalies")
    BaumWelch("baum-welch", Logs, [Stochastic, FalseAlarms],
        "Positives only: a probabilistic automaton whose state is hidden; slower, and often more exact")
    BestFit("best-fit", Logs, [Stochastic, FalseAlarms],
        "Positives only: n-grams, alergia or baum-welch, whichever predicts held-out strings best")
    Mealy("mealy", Traces, [Noise],
        "A Mealy machine, from traces whose steps are input/output")
    Moore("moore", TracesOrClasses, [],
        "A Moore machine, from such traces or from strings in any number of classes")
    Pta("pta", Labels, [PrefixClosed],
        "Accept exactly the positive strings")
}

impl Algorithm {
    /// Its name, such as `k-testable`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// What it does, in a line.
    pub fn summary(self) -> &'static str {
        self.entry().summary
    }

    /// Whether it heeds `option`.
    pub fn takes(self, option: OptionName) -> bool {
        self.entry().options.contains(&option)
    }

    /// Whether it can learn from strings in any number of classes.
    pub fn takes_classes(self) -> bool {
        matches!(
            self.input(),
            Input::LabelsOrClasses | Input::TracesOrClasses
        )
    }

    pub(super) fn input(self) -> Input {
        self.entry().input
    }
}

/// No [`Algorithm`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no learner is called {0:?}")]
pub struct UnknownAlgorithm(String);

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        let mut all = Self::ALL.iter().copied();
        all.find(|algorithm| algorithm.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownAlgorithm(name.to_owned()))
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Algorithm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Algorithm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(serde::de::Error::custom)
    }
}
