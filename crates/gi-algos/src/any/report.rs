//! What any learner has to say about a run.

use gi_core::{AnomalyScore, Learned, Model, Stop};
use serde::{Serialize, Serializer};

use super::algorithm::Algorithm;
use super::notice::{NamedRow, Notice, SuspectStep};
use crate::{ForbiddenFactor, MergeReport, Method, Rule, Support, Trial, Vouching};

/// A model of any kind, with its report.
pub type Outcome = Learned<Model, Report>;

/// What a run of any learner did. It serialises as one object, with the fields of its details.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The learner that ran.
    pub algorithm: Algorithm,
    /// The model's states.
    pub states: usize,
    /// Why the run ended.
    #[serde(serialize_with = "stop_name")]
    pub stop: Stop,
    /// The threshold for alarms, of a probabilistic model.
    #[serde(flatten)]
    pub threshold: Option<Threshold>,
    /// The learner's own findings.
    #[serde(flatten)]
    pub details: Details,
    /// What a user should be told, in order.
    pub notices: Vec<Notice>,
}

/// The threshold of the default anomaly score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Threshold {
    /// The score above which a trace raises an alarm.
    pub threshold: f64,
    /// The share of normal traces to expect above it: the one asked for, unless the traces are too few.
    pub false_alarms: f64,
    /// The held-out traces that it was found from.
    pub held_out: u64,
}

impl Threshold {
    fn of(model: &Model) -> Option<Self> {
        let Model::Pfa(pfa) = model else {
            return None;
        };
        let calibration = pfa.calibration()?;
        Some(Self {
            threshold: pfa.threshold(AnomalyScore::default())?,
            false_alarms: calibration
                .false_alarms
                .max(1.0 / (calibration.traces + 1) as f64),
            held_out: calibration.traces,
        })
    }
}

pub(super) fn stop_name<S: Serializer>(stop: &Stop, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(stop.name())
}

impl Report {
    pub(super) fn attach(
        algorithm: Algorithm,
        learned: Learned<Model, Details>,
        notices: Vec<Notice>,
    ) -> Outcome {
        let report = Self {
            algorithm,
            states: learned.model.state_count(),
            stop: learned.stop,
            threshold: Threshold::of(&learned.model),
            details: learned.report,
            notices,
        };
        Learned {
            model: learned.model,
            report,
            stop: learned.stop,
        }
    }
}

/// A model's rules in words. It serialises as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Summary {
    /// One or more lines.
    pub text: String,
    /// Whether the details list more than the text does, which then ends in "and more".
    #[serde(skip)]
    pub is_partial: bool,
}

/// A positive row that a model rejects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LostRow {
    /// Its line in the file, or its row, from 1.
    pub line: usize,
    /// Its symbols.
    pub word: Vec<String>,
}

/// The smallest automata that agree with a sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Enumeration {
    /// Those that were found. Each serialises as a saved model.
    #[serde(serialize_with = "saved_models")]
    pub all_minimal: Vec<Model>,
    /// Whether there is no other.
    pub enumerated_all: bool,
}

fn saved_models<S: Serializer>(models: &[Model], serializer: S) -> Result<S::Ok, S::Error> {
    let saved = models
        .iter()
        .map(|model| serde_json::from_str(&model.to_json()));
    saved
        .collect::<Result<Vec<serde_json::Value>, _>>()
        .map_err(serde::ser::Error::custom)?
        .serialize(serializer)
}

/// A learner's own findings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Details {
    /// The learner has nothing to add.
    None,
    /// From `edsm`, `rpni`, `alergia` and `moore`.
    #[non_exhaustive]
    Merges {
        /// The states of the prefix tree.
        tree_states: usize,
        /// The merges that were made.
        merges: u64,
        /// The merges that were tried.
        attempts: u64,
    },
    /// From `mealy`.
    #[non_exhaustive]
    Mealy {
        /// The states of the prefix tree.
        tree_states: usize,
        /// The merges that were made.
        merges: u64,
        /// The merges that were tried.
        attempts: u64,
        /// What the traces leave open, unless the run was cut short.
        vouching: Option<Vouching>,
        /// The outputs that the model does not give.
        suspects: Vec<SuspectStep>,
    },
    /// From `search`.
    #[non_exhaustive]
    Search {
        /// The rows whose labels the model disagrees with.
        mislabelled: Vec<NamedRow>,
        /// The strings that the model treats as exceptions to its rule.
        memorised: Vec<NamedRow>,
        /// The method that found the model.
        method: Method,
        /// How far the sample vouches for it.
        support: Support,
        /// Whether it is much shorter than the labels.
        explains_sample: bool,
        /// The states of EDSM's answer.
        greedy_states: usize,
        /// The steps that were spent.
        steps: u64,
    },
    /// From `patterns`.
    #[non_exhaustive]
    Patterns {
        /// The rows whose labels the model disagrees with.
        mislabelled: Vec<NamedRow>,
        /// How far the sample vouches for the model.
        support: Support,
        /// Its rules.
        rules: Vec<Rule>,
        /// The same in words.
        summary: Summary,
    },
    /// From `recurrent`.
    #[non_exhaustive]
    Recurrent {
        /// The rows whose labels the model disagrees with.
        mislabelled: Vec<NamedRow>,
        /// How far the sample vouches for the model.
        support: Support,
        /// The networks that were trained.
        networks: u64,
    },
    /// From `exact`.
    #[non_exhaustive]
    Exact {
        /// Whether no consistent DFA is smaller.
        proved_minimal: bool,
        /// No consistent DFA has fewer states.
        lower_bound: usize,
        /// The automata of that size, if they were asked for.
        #[serde(flatten)]
        enumeration: Option<Enumeration>,
    },
    /// From `rpni-suppression`.
    #[non_exhaustive]
    Suppression {
        /// The positive rows that the model rejects.
        lost_positives: Vec<LostRow>,
    },
    /// From `rpni2`.
    #[non_exhaustive]
    Incremental {
        /// The distinct examples that it holds.
        examples: usize,
    },
    /// From `trakhtenbrot`.
    #[non_exhaustive]
    Trakhtenbrot {
        /// Whether the sample labels every string up to its longest.
        complete_sample: bool,
    },
    /// From `rig`, `brig` and `gig`.
    #[non_exhaustive]
    Lattice {
        /// The elements that the model was chosen from.
        candidates: usize,
        /// The states of the lattice's base.
        lattice_states: usize,
    },
    /// From the same, when they are semi-incremental.
    #[non_exhaustive]
    SemiIncremental {
        /// The passes through the positive strings.
        passes: usize,
        /// The lattices that were searched.
        searches: usize,
        /// The most states in the base of one.
        lattice_states: usize,
    },
    /// From `regex`.
    #[non_exhaustive]
    Regex {
        /// The expression, in the portable dialect.
        regex: String,
        /// The positive rows that it does not match.
        outliers: Vec<NamedRow>,
    },
    /// From `k-testable` and `k-tails`.
    #[non_exhaustive]
    Context {
        /// The k that was used.
        k: usize,
    },
    /// From `baum-welch`.
    #[non_exhaustive]
    Ensemble {
        /// The states of each automaton that the model averages.
        members: Vec<usize>,
    },
    /// From `best-fit`.
    #[non_exhaustive]
    BestFit {
        /// The candidate that won, unless there were too few strings to hold some out.
        chosen: Option<Trial>,
        /// Every candidate that was tried.
        trials: Vec<Trial>,
        /// The choice in words.
        summary: Summary,
    },
    /// From `k-reversible`.
    #[non_exhaustive]
    Reversible {
        /// The states of the prefix tree.
        tree_states: usize,
        /// The blocks that the merges make of them.
        blocks: usize,
    },
    /// From `strictly-piecewise`, unless it was cut short.
    #[non_exhaustive]
    Piecewise {
        /// The k that was used.
        k: usize,
        /// The forbidden subsequences, up to 10,000.
        forbidden: Vec<Vec<String>>,
        /// Whether there are more.
        more_forbidden: bool,
        /// The first few in words.
        summary: Summary,
    },
    /// From `tier-local`, unless it was cut short.
    #[non_exhaustive]
    Tier {
        /// The k that was used.
        k: usize,
        /// The symbols of the tier.
        tier: Vec<String>,
        /// The runs that are forbidden on it, up to 10,000.
        forbidden: Vec<ForbiddenFactor>,
        /// Whether there are more.
        more_forbidden: bool,
        /// The tier and the first few in words.
        summary: Summary,
    },
}

impl Details {
    /// The model's rules in words, or how it was chosen, from a learner that can tell.
    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Self::Patterns { summary, .. }
            | Self::BestFit { summary, .. }
            | Self::Piecewise { summary, .. }
            | Self::Tier { summary, .. } => Some(summary),
            _ => None,
        }
    }
}

impl From<MergeReport> for Details {
    fn from(report: MergeReport) -> Self {
        Self::Merges {
            tree_states: report.tree_size,
            merges: report.merges as u64,
            attempts: report.attempts,
        }
    }
}
