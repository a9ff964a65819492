//! What a user should be told, as values.

use std::fmt;

use gi_core::format::Legible;
use gi_core::{Place, Sample, Traces};
use serde::{Serialize, Serializer};

use super::algorithm::Algorithm;
use crate::{Doubt, Support, Suspect, Vouching};

/// A row of the sample, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedRow {
    /// Where it came from.
    #[serde(serialize_with = "as_text")]
    pub place: Place,
    /// Its symbols, spelled out.
    pub string: String,
}

fn as_text<S: Serializer>(place: &Place, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(place)
}

impl NamedRow {
    pub(super) fn all<L>(sample: &Sample<L>, indices: &[usize]) -> Vec<Self> {
        let rows = indices.iter().filter_map(|&index| sample.row(index));
        rows.map(|row| Self {
            place: row.place,
            string: sample.alphabet().spell(row.word),
        })
        .collect()
    }
}

/// Its place, and the start of its string.
impl fmt::Display for NamedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:.80}", self.place, self.string)
    }
}

/// A step of a trace whose output is probably wrong. It displays as a line for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuspectStep {
    /// Where its trace came from.
    #[serde(serialize_with = "as_text")]
    pub place: Place,
    /// Its place in the trace, from 1.
    pub step: usize,
    /// Its input.
    pub input: String,
    /// Its output.
    pub found: String,
    /// The model's output.
    pub expected: String,
}

impl SuspectStep {
    pub(super) fn new(suspect: &Suspect, traces: &Traces) -> Option<Self> {
        let trace = traces.get(suspect.trace)?;
        Some(Self {
            place: trace.place,
            step: suspect.step + 1,
            input: traces.input_alphabet()[trace.inputs[suspect.step]].to_owned(),
            found: traces.output_alphabet()[trace.outputs[suspect.step]].to_owned(),
            expected: traces.output_alphabet()[suspect.expected].to_owned(),
        })
    }
}

impl fmt::Display for SuspectStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [input, found, expected] =
            [&self.input, &self.found, &self.expected].map(|name| Legible(name));
        write!(
            f,
            "{}, step {}: {input}/{found}, not {input}/{expected}",
            self.place, self.step
        )
    }
}

/// A note or a warning. It displays as a sentence for a person.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "about", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Notice {
    /// No learner was named, and the symbols look like steps `input/output`.
    LooksLikeSteps,
    /// No learner was named, and the symbols were read as steps `input/output`.
    ReadAsSteps,
    /// This learner has no k.
    IgnoredK(Algorithm),
    /// This learner ignores the sample's negative strings.
    IgnoredNegatives(Algorithm),
    /// This learner needs negative strings, and the sample has none.
    NoNegatives(Algorithm),
    /// This symbol of the given tier is in no positive string.
    UnseenTierSymbol(String),
    /// The model disagrees with the labels of some rows.
    Mislabelled {
        /// How many.
        count: usize,
        /// The first few. The report has them all.
        first: Vec<NamedRow>,
    },
    /// The model rejects some positive rows.
    LostPositives {
        /// How many.
        count: usize,
        /// The starts of the first few. The report has them all.
        first: Vec<NamedRow>,
    },
    /// The model does not give some outputs of the traces.
    SuspectOutputs {
        /// How many.
        count: usize,
        /// The first few. The report has them all.
        first: Vec<SuspectStep>,
    },
    /// The traces leave parts of a Mealy machine open.
    Unvouched(Vouching),
    /// The expression leaves out some positive rows, which are unlike the rest.
    Outliers {
        /// How many.
        count: usize,
        /// The first few. The report has them all.
        first: Vec<NamedRow>,
    },
    /// No one text of this expression suits every engine, and no dialect was named.
    NotPortable,
    /// The search does not trust its model.
    Doubt(Doubt),
    /// The one method that was run found nothing better than a guess.
    Guess,
    /// The sample does not label every string up to its longest.
    IncompleteSample,
    /// No consistent DFA is smaller.
    ProvedMinimal,
    /// The proof was cut short.
    BestFound {
        /// No consistent DFA has fewer states.
        lower_bound: usize,
        /// The model's states.
        states: usize,
    },
    /// The smallest automata were listed.
    Enumerated {
        /// How many.
        count: usize,
        /// Whether there is no other.
        is_all: bool,
    },
    /// A probabilistic automaton could not be calibrated.
    NoThreshold,
    /// Rare transitions were to be hidden, in a drawing without counts.
    NothingRare,
    /// A probabilistic automaton was written as a language.
    ProbabilitiesLeftOut,
    /// A probabilistic automaton was written without its smoothing.
    SmoothingLeftOut,
    /// A drawing does not show every state.
    FoldedStates {
        /// How many it leaves out.
        folded: usize,
        /// The model's states.
        states: usize,
    },
    /// A probabilistic automaton was compared with an acceptor.
    ComparedLanguages,
    /// The data have symbols that the model lacks.
    UnknownSymbols {
        /// How many.
        count: usize,
        /// The first few.
        first: Vec<String>,
    },
}

impl Notice {
    /// Whether the result may not be what was wanted. The other notices only inform.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::IgnoredK(_)
                | Self::IgnoredNegatives(_)
                | Self::NoNegatives(_)
                | Self::UnseenTierSymbol(_)
                | Self::Mislabelled { .. }
                | Self::LostPositives { .. }
                | Self::SuspectOutputs { .. }
                | Self::Unvouched(_)
                | Self::Outliers { .. }
                | Self::NotPortable
                | Self::Doubt(_)
                | Self::Guess
                | Self::NothingRare
                | Self::IncompleteSample
                | Self::UnknownSymbols { .. }
        )
    }
}

/// A number with its noun: `1 state`, `2 states`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LooksLikeSteps => {
                f.write_str("if the symbols are steps input/output, the learner for them is mealy")
            }
            Self::ReadAsSteps => write!(
                f,
                "the symbols are read as steps input/output; {} keeps them whole",
                Algorithm::KTestable
            ),
            Self::IgnoredK(algorithm) => write!(f, "{algorithm} takes no k, which is ignored"),
            Self::IgnoredNegatives(algorithm) => write!(
                f,
                "{algorithm} learns from positive strings only, and ignores the negative ones"
            ),
            Self::NoNegatives(algorithm) => write!(
                f,
                "there is no negative string, so nothing keeps {algorithm} from accepting everything; {} and {} learn from positive strings alone",
                Algorithm::KTestable,
                Algorithm::Alergia
            ),
            Self::UnseenTierSymbol(name) => {
                write!(f, "{name:?} is not a symbol of any positive string")
            }
            Self::Mislabelled { count: rows, .. } => {
                write!(f, "the model disagrees with the labels of {}", count(*rows, "row"))
            }
            Self::LostPositives { count: rows, first } => {
                let name = |row: &NamedRow| format!("{:?} ({})", row.string, row.place);
                let listed = Vec::from_iter(first.iter().map(name)).join(", ");
                let more = if *rows > first.len() { ", and more" } else { "" };
                write!(f, "the model rejects {}: {listed}{more}", count(*rows, "positive string"))
            }
            Self::SuspectOutputs { count: outputs, .. } => {
                write!(f, "the model disagrees with {}", count(*outputs, "output"))
            }
            Self::Unvouched(vouching) => write!(
                f,
                "the traces do not vouch for the whole model: {} of its {} could lead elsewhere, and {} more never occur",
                vouching.unconfirmed,
                count(vouching.transitions, "transition"),
                vouching.missing
            ),
            Self::Outliers { count: rows, .. } => {
                write!(f, "the expression leaves out {}", count(*rows, "outlier"))
            }
            Self::NotPortable => f.write_str(
                "the expression has control characters or long ranges beyond ASCII, so grep -E needs its own dialect",
            ),
            Self::Doubt(doubt) => match doubt.support {
                Support::Guess => f.write_str(
                    "nothing explains this sample, so on other strings the model is no better than a guess",
                ),
                Support::Partial => f.write_str(
                    "the sample vouches for only a part of the model, which may often be wrong on other strings",
                ),
                Support::Explained => write!(
                    f,
                    "the model's rule has {}, which it memorises",
                    count(doubt.exceptions, "exception")
                ),
            },
            Self::Guess => f.write_str("the model is no better than a guess"),
            Self::IncompleteSample => f.write_str(
                "the sample does not label every string up to its longest, so a smaller model may exist",
            ),
            Self::ProvedMinimal => f.write_str("proved minimal"),
            Self::BestFound { lower_bound, states } => {
                write!(f, "best found: the smallest has from {lower_bound} to {states} states")
            }
            Self::Enumerated { count: found, is_all } => {
                let bound = if *is_all { "exactly" } else { "at least" };
                write!(f, "{bound} {} of that size", count(*found, "DFA"))
            }
            Self::NoThreshold => f.write_str(
                "the model has no threshold for alarms, which takes two traces or more, and time to learn again",
            ),
            Self::NothingRare => f.write_str("without counts no transition is rare, so none is hidden"),
            Self::ProbabilitiesLeftOut => f.write_str(
                "probabilities are left out: this describes the strings that are possible without smoothing",
            ),
            Self::SmoothingLeftOut => {
                f.write_str("the smoothing and any thresholds are left out: AT&T text has no place for them")
            }
            Self::FoldedStates { folded, states } => {
                write!(f, "the drawing folds {folded} of {} away", count(*states, "state"))
            }
            Self::UnknownSymbols { count: symbols, first } => {
                let listed = Vec::from_iter(first.iter().map(|name| Legible(name).to_string())).join(", ");
                let more = if *symbols > first.len() { ", …" } else { "" };
                write!(f, "the model does not know {}: {listed}{more}", count(*symbols, "symbol"))
            }
            Self::ComparedLanguages => f.write_str(
                "only one has probabilities: comparing the strings that are possible without smoothing",
            ),
        }
    }
}
