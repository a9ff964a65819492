//! The options of the learners in Dupont and Miclet's report, and how each is run.

use std::sync::Once;

use anyhow::Result;
use clap::ValueEnum;
use gi_algos::{
    Brig, Budget, Ecgi, Gig, KReversible, KTestable, LatticeReport, LatticeSearch, LearnError,
    Learned, Learner, Mggi, Model, Nfa, Renaming, Rig, Rpni2, RpniSuppression, Sample,
    SemiIncremental, Trakhtenbrot,
};
use gi_core::{Place, Row, Smoothing};
use serde_json::{Value, json};

use super::algorithm::{Algorithm, Outcome, outcome};
use crate::UsageError;
use crate::output::{self, count};

/// How many lost strings a warning names.
const LISTED_ROWS: usize = 10;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Morphism {
    /// None: the same as k-testable with k = 2
    Identity,
    /// A symbol's place in a run of equal symbols
    Run,
    /// Its position in the string, modulo -k if that is given
    Position,
    /// Which of -k equal parts of the string it is in [default k: 4]
    Interval,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options of k-testable, mggi, ecgi, rig, brig and gig")]
pub struct ClassicArgs {
    /// k-testable, ecgi: learn probabilities too
    #[arg(long)]
    pub stochastic: bool,
    /// mggi: the index that tells a symbol's occurrences apart [default: run]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    morphism: Option<Morphism>,
    /// rig, brig, gig: add the positive strings a few at a time, to keep the lattices small
    #[arg(long)]
    semi_incremental: bool,
    /// Strings to add before each semi-incremental search [default: 1]
    #[arg(long, value_name = "N", requires = "semi_incremental")]
    batch: Option<usize>,
    /// The most semi-incremental passes; 1 never reconsiders a merge [default: 8]
    #[arg(long, value_name = "N", requires = "semi_incremental")]
    passes: Option<usize>,
    /// brig, gig: search among NFAs too
    #[arg(long)]
    nondeterministic: bool,
    /// brig, gig: how many automata to keep at a time [default: 32 and 50]
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// brig: the share of derivatives to try [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    proportion: Option<f64>,
    /// gig: how many individuals to breed [default: 10000]
    #[arg(long, value_name = "N")]
    evaluations: Option<usize>,
    /// gig: the probability that two parents are crossed [default: 0.2]
    #[arg(long, value_name = "P")]
    crossover_rate: Option<f64>,
    /// gig: the probability that a child mutates [default: 0.8]
    #[arg(long, value_name = "P")]
    mutation_rate: Option<f64>,
    /// gig: the probability that a mutation merges two blocks [default: 0.6]
    #[arg(long, value_name = "P")]
    descent_rate: Option<f64>,
}

/// `learner` with a setting, if one was given.
fn set<L, T>(learner: L, setter: fn(L, T) -> L, value: Option<T>) -> L {
    match value {
        Some(value) => setter(learner, value),
        None => learner,
    }
}

/// A parameter out of its range is bad usage, not bad input.
pub fn checked<T>(result: Result<T, LearnError>) -> Result<T> {
    result.map_err(|error| match error {
        LearnError::Parameter(message) => UsageError(message.into()).into(),
        LearnError::Smoothing(error) => UsageError(error.to_string()).into(),
        other => other.into(),
    })
}

/// Warns once, however many folds are learned.
pub fn ignore_negatives(algorithm: Algorithm, sample: &Sample) {
    static WARNED: Once = Once::new();
    if sample.negatives().next().is_some() {
        WARNED.call_once(|| {
            output::warn(format_args!(
                "{algorithm} learns from positive strings only, and ignores the negative ones"
            ))
        });
    }
}

/// An automaton is saved as a DFA if it is one.
fn acceptor<R>(learned: Learned<Nfa, R>, fields: impl FnOnce(R) -> Value) -> Outcome {
    let Learned {
        model,
        report,
        stop,
    } = learned;
    let model = Model::acceptor(model);
    Learned {
        model,
        report: fields(report),
        stop,
    }
}

impl ClassicArgs {
    /// Refuses an option that `algorithm` would ignore.
    pub fn check(&self, algorithm: Algorithm) -> Result<(), UsageError> {
        use Algorithm::{Brig, Ecgi, Gig, KTestable, Mggi, Rig};
        let options: [(&str, bool, &[Algorithm]); 10] = [
            ("stochastic", self.stochastic, &[KTestable, Ecgi]),
            ("morphism", self.morphism.is_some(), &[Mggi]),
            ("semi-incremental", self.semi_incremental, &[Rig, Brig, Gig]),
            ("nondeterministic", self.nondeterministic, &[Brig, Gig]),
            ("population", self.population.is_some(), &[Brig, Gig]),
            ("proportion", self.proportion.is_some(), &[Brig]),
            ("evaluations", self.evaluations.is_some(), &[Gig]),
            ("crossover-rate", self.crossover_rate.is_some(), &[Gig]),
            ("mutation-rate", self.mutation_rate.is_some(), &[Gig]),
            ("descent-rate", self.descent_rate.is_some(), &[Gig]),
        ];
        let Some((name, _, takers)) = options
            .iter()
            .find(|(_, is_given, takers)| *is_given && !takers.contains(&algorithm))
        else {
            return Ok(());
        };
        let takers = Vec::from_iter(takers.iter().map(Algorithm::to_string)).join(", ");
        Err(UsageError(format!(
            "--{name} is not an option of {algorithm}, but of {takers}"
        )))
    }

    pub fn k_testable(&self, k: Option<usize>, sample: &Sample, budget: Budget) -> Result<Outcome> {
        ignore_negatives(Algorithm::KTestable, sample);
        let Learned {
            model,
            report,
            stop,
        } = checked(KTestable::new().k(k).budget(budget).learn(sample))?;
        let model = if self.stochastic {
            report.to_pfa().with_smoothing(Smoothing::BACKOFF)?.into()
        } else {
            model.into()
        };
        Ok(Learned {
            model,
            report: json!({"k": report.k()}),
            stop,
        })
    }

    pub fn mggi(&self, k: Option<usize>, sample: &Sample, budget: Budget) -> Result<Outcome> {
        ignore_negatives(Algorithm::Mggi, sample);
        let renaming = match self.morphism.unwrap_or(Morphism::Run) {
            Morphism::Identity => Renaming::Identity,
            Morphism::Run => Renaming::Run,
            Morphism::Position => k.map_or(Renaming::Position, Renaming::PositionModulo),
            Morphism::Interval => Renaming::Interval(k.unwrap_or(4)),
        };
        Ok(acceptor(
            Mggi::new()
                .morphism(renaming)
                .budget(budget)
                .learn(sample)?,
            |()| json!({}),
        ))
    }

    pub fn ecgi(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        ignore_negatives(Algorithm::Ecgi, sample);
        let learned = Ecgi::new().budget(budget).learn(sample)?;
        if !self.stochastic {
            return Ok(acceptor(learned, |_| json!({})));
        }
        let model = learned
            .report
            .to_pfa()
            .with_smoothing(learned.report.error_rates())?
            .into();
        Ok(Learned {
            model,
            report: json!({}),
            stop: learned.stop,
        })
    }

    pub fn rig(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        self.search(Rig::new().budget(budget), sample)
    }

    pub fn brig(&self, seed: u64, sample: &Sample, budget: Budget) -> Result<Outcome> {
        let brig = Brig::new()
            .deterministic(!self.nondeterministic)
            .seed(seed)
            .budget(budget);
        self.search(
            set(
                set(brig, Brig::width, self.population),
                Brig::proportion,
                self.proportion,
            ),
            sample,
        )
    }

    pub fn gig(&self, seed: u64, sample: &Sample, budget: Budget) -> Result<Outcome> {
        let gig = Gig::new()
            .deterministic(!self.nondeterministic)
            .seed(seed)
            .budget(budget);
        let gig = set(
            set(gig, Gig::population, self.population),
            Gig::evaluations,
            self.evaluations,
        );
        let gig = set(
            set(gig, Gig::crossover_rate, self.crossover_rate),
            Gig::mutation_rate,
            self.mutation_rate,
        );
        self.search(set(gig, Gig::descent_rate, self.descent_rate), sample)
    }

    fn search<S>(&self, search: S, sample: &Sample) -> Result<Outcome>
    where
        S: LatticeSearch + Learner<Sample, Model = Nfa, Report = LatticeReport, Error = LearnError>,
    {
        if self.semi_incremental {
            let learner = set(
                SemiIncremental::new(search),
                SemiIncremental::batch,
                self.batch,
            );
            let learned =
                checked(set(learner, SemiIncremental::passes, self.passes).learn(sample))?;
            return Ok(acceptor(
                learned,
                |report| json!({"passes": report.passes, "searches": report.searches, "lattice_states": report.largest_lattice}),
            ));
        }
        let learned = match search.learn(sample) {
            Err(LearnError::TooLarge(limit)) => {
                anyhow::bail!("{limit}; --semi-incremental searches smaller ones")
            }
            other => checked(other)?,
        };
        Ok(acceptor(
            learned,
            |report| json!({"candidates": report.candidates.len(), "lattice_states": report.lattice.state_count()}),
        ))
    }
}

pub fn k_reversible(k: Option<usize>, sample: &Sample, budget: Budget) -> Result<Outcome> {
    ignore_negatives(Algorithm::KReversible, sample);
    let learned = KReversible::new().k(k).budget(budget).learn(sample)?;
    Ok(outcome(
        learned,
        |partition| json!({"tree_states": partition.state_count(), "blocks": partition.block_count()}),
    ))
}

pub fn rpni2(sample: &Sample, budget: Budget) -> Result<Outcome> {
    Ok(outcome(
        Rpni2::new().budget(budget).learn(sample)?,
        |state| json!({"examples": state.len()}),
    ))
}

pub fn rpni_suppression(sample: &Sample, budget: Budget) -> Result<Outcome> {
    let learned = RpniSuppression::new().budget(budget).learn(sample)?;
    let lost = Vec::from_iter(
        learned
            .report
            .lost_rows
            .iter()
            .filter_map(|&index| sample.row(index)),
    );
    if !lost.is_empty() {
        let name = |row: &Row<'_>| {
            format!(
                "{:?} ({})",
                sample.alphabet().spell_start(row.word),
                row.place
            )
        };
        let listed = Vec::from_iter(lost.iter().take(LISTED_ROWS).map(name)).join(", ");
        let more = if lost.len() > LISTED_ROWS {
            ", and more that --json lists"
        } else {
            ""
        };
        output::warn(format_args!(
            "the model rejects {}: {listed}{more}",
            count(lost.len(), "positive string")
        ));
    }
    let entry = |row: &Row<'_>| {
        let (Place::Line(line) | Place::Row(line)) = row.place;
        json!({"line": line, "word": sample.alphabet().decode(row.word)})
    };
    Ok(outcome(
        learned,
        |_| json!({"lost_positives": Vec::from_iter(lost.iter().map(entry))}),
    ))
}

pub fn trakhtenbrot(sample: &Sample, budget: Budget) -> Result<Outcome> {
    let learned = Trakhtenbrot::new().budget(budget).learn(sample)?;
    if !learned.report.is_complete {
        output::warn(
            "the sample does not label every string up to its longest, so a smaller model may exist",
        );
    }
    Ok(outcome(
        learned,
        |report| json!({"complete_sample": report.is_complete}),
    ))
}
