//! The learners by name, with their options.

use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;
use gi_algos::{
    Budget, Dfa, Edsm, Learned, Learner, MergeReport, Model, Patterns, Recurrent, Rpni, Sample,
    Stop,
};
use serde_json::{Value, json};

use super::classic::{self, ClassicArgs, checked};
use super::searching::{self, SearchingArgs};
use super::subregular::{self, SubregularArgs};
use super::traces::TraceArgs;
use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Algorithm {
    /// The simplest automaton that merging, patterns and networks find; the default for two classes or more
    Search,
    /// Rules over factors, subsequences, tiers, ends and counts, printed for you to read
    Patterns,
    /// An automaton extracted from a recurrent network
    Recurrent,
    /// The smallest DFA, with proof; for small targets
    Exact,
    /// Merge the states with most evidence first
    Edsm,
    /// Merge states in standard order; identifies in the limit
    Rpni,
    /// RPNI that drops subtrees instead of folding them; can lose positive strings
    RpniSuppression,
    /// Incremental RPNI; --state keeps its examples between runs
    Rpni2,
    /// The smallest DFA, if every string up to some length is labelled
    Trakhtenbrot,
    /// The smallest DFA in the border set; for tiny samples
    Rig,
    /// Randomised beam search in the lattice
    Brig,
    /// Genetic search in the lattice
    Gig,
    /// Positives only: allow the runs of k symbols that were seen [default k: 3, or more if needed]
    KTestable,
    /// Positives only: the smallest k-reversible language [default k: 1]
    KReversible,
    /// Positives only: allow the subsequences of up to k symbols that were seen [default k: 2]
    StrictlyPiecewise,
    /// Positives only: find the symbols that matter, and allow their runs of k that were seen [default k: 2]
    TierLocal,
    /// Positives only: allow the pairs of renamed symbols that were seen
    Mggi,
    /// Positives only: grow an automaton without cycles by error-correcting alignment
    Ecgi,
    /// Positives only: merge the states with the same futures of k symbols [default k: 2]
    KTails,
    /// Positives only: a probabilistic automaton, which scores anomalies
    Alergia,
    /// A Mealy machine, from traces whose steps are input/output
    Mealy,
    /// A Moore machine, from such traces or from strings in any number of classes
    Moore,
    /// Accept exactly the positive strings
    Pta,
}

impl Algorithm {
    /// Whether it learns an acceptor from two labels, and a Moore machine from more.
    pub fn takes_classes(self) -> bool {
        matches!(self, Self::Search | Self::Patterns | Self::Recurrent)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value()
            .map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

#[derive(Debug, clap::Args)]
pub struct LearnerArgs {
    /// The learner [default: the best one for the sample]
    #[arg(short, long, value_name = "NAME", ignore_case = true)]
    pub(super) algorithm: Option<Algorithm>,
    /// How many symbols of context the learner looks at [default: the learner's own]
    #[arg(short, value_name = "N")]
    k: Option<usize>,
    #[command(flatten)]
    searching: SearchingArgs,
    #[command(flatten)]
    classic: ClassicArgs,
    #[command(flatten)]
    subregular: SubregularArgs,
    #[command(flatten)]
    pub(super) traces: TraceArgs,
}

/// A model of any kind, with the learner's own fields for the JSON report.
pub type Outcome = Learned<Model, Value>;

impl LearnerArgs {
    /// The learner that was named, or else the best one for `sample`.
    pub fn algorithm_for(&self, sample: &Sample) -> Algorithm {
        self.algorithm.unwrap_or(
            if sample.negatives().next().is_some() && !self.classic.stochastic {
                Algorithm::Search
            } else {
                Algorithm::KTestable
            },
        )
    }

    /// Objects to an option that `algorithm` would ignore.
    pub fn check(&self, algorithm: Algorithm) -> Result<()> {
        use Algorithm::{KReversible, KTails, KTestable, Mggi, StrictlyPiecewise, TierLocal};
        if self.k.is_some()
            && !matches!(
                algorithm,
                KTestable | KReversible | KTails | Mggi | StrictlyPiecewise | TierLocal
            )
        {
            output::warn(format_args!("{algorithm} takes no -k, which is ignored"));
        }
        self.classic.check(algorithm)?;
        self.subregular.check(algorithm)?;
        self.searching.check(algorithm)?;
        Ok(self.traces.check(algorithm)?)
    }

    pub fn learn(
        &self,
        algorithm: Algorithm,
        sample: &Sample,
        seed: u64,
        budget: Budget,
    ) -> Result<Outcome> {
        self.traces.around(sample, |sample| {
            self.dispatch(algorithm, sample, seed, budget)
        })
    }

    /// Learns a machine whose outputs are the classes of the strings.
    pub fn learn_classes(
        &self,
        algorithm: Algorithm,
        sample: &Sample<String>,
        seed: u64,
        budget: Budget,
    ) -> Result<Outcome> {
        Ok(match algorithm {
            Algorithm::Patterns => searching::rules(
                checked(Patterns::new().budget(budget).classes().learn(sample))?,
                sample,
            ),
            Algorithm::Recurrent => searching::extracted(
                checked(
                    Recurrent::new()
                        .seed(seed)
                        .budget(budget)
                        .classes()
                        .learn(sample),
                )?,
                sample,
            ),
            _ => self.searching.found(
                self.searching
                    .learner(seed, budget)
                    .classes()
                    .learn(sample)?,
                sample,
            ),
        })
    }

    fn dispatch(
        &self,
        algorithm: Algorithm,
        sample: &Sample,
        seed: u64,
        budget: Budget,
    ) -> Result<Outcome> {
        Ok(match algorithm {
            Algorithm::Search => self.searching.search(sample, seed, budget)?,
            Algorithm::Patterns => searching::rules(
                checked(Patterns::new().budget(budget).learn(sample))?,
                sample,
            ),
            Algorithm::Recurrent => searching::extracted(
                checked(Recurrent::new().seed(seed).budget(budget).learn(sample))?,
                sample,
            ),
            Algorithm::Exact => self.searching.exact(sample, budget)?,
            Algorithm::Edsm => outcome(Edsm::new().budget(budget).learn(sample)?, merge_fields),
            Algorithm::Rpni => outcome(Rpni::new().budget(budget).learn(sample)?, merge_fields),
            Algorithm::RpniSuppression => classic::rpni_suppression(sample, budget)?,
            Algorithm::Rpni2 => classic::rpni2(sample, budget)?,
            Algorithm::Trakhtenbrot => classic::trakhtenbrot(sample, budget)?,
            Algorithm::Rig => self.classic.rig(sample, budget)?,
            Algorithm::Brig => self.classic.brig(seed, sample, budget)?,
            Algorithm::Gig => self.classic.gig(seed, sample, budget)?,
            Algorithm::KTestable => self.classic.k_testable(self.k, sample, budget)?,
            Algorithm::KReversible => classic::k_reversible(self.k, sample, budget)?,
            Algorithm::StrictlyPiecewise => subregular::strictly_piecewise(self.k, sample, budget)?,
            Algorithm::TierLocal => self.subregular.tier_local(self.k, sample, budget)?,
            Algorithm::Mggi => self.classic.mggi(self.k, sample, budget)?,
            Algorithm::Ecgi => self.classic.ecgi(sample, budget)?,
            Algorithm::KTails => self.traces.k_tails(self.k, sample, budget),
            Algorithm::Alergia => self.traces.alergia(sample, budget)?,
            Algorithm::Mealy | Algorithm::Moore => {
                bail!("{algorithm} predicts outputs, not positive and negative labels")
            }
            Algorithm::Pta => Learned {
                model: Dfa::prefix_tree(&sample.labelled()).into(),
                report: json!({}),
                stop: Stop::Finished,
            },
        })
    }
}

pub fn outcome<R>(
    learned: Learned<impl Into<Model>, R>,
    fields: impl FnOnce(R) -> Value,
) -> Outcome {
    Learned {
        model: learned.model.into(),
        report: fields(learned.report),
        stop: learned.stop,
    }
}

pub fn merge_fields(report: MergeReport) -> Value {
    json!({"tree_states": report.tree_size, "merges": report.merges, "attempts": report.attempts})
}
