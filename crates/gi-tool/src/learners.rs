//! The arguments that name a learner and set its options.

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gi_algos::Noise;
use gi_algos::any::{Algorithm, AnyLearner, MorphismKind, Options};

use crate::run::{self, Run};
use crate::wording;

#[derive(Debug, clap::Args)]
pub struct LearnerArgs {
    /// The learner [default: the best one for the sample]
    #[arg(short, long, value_name = "NAME", ignore_case = true, value_parser = algorithm_parser())]
    algorithm: Option<Algorithm>,
    /// How many symbols of context the learner looks at [default: the learner's own]
    #[arg(short, value_name = "N")]
    k: Option<usize>,
    #[command(flatten)]
    searching: SearchingArgs,
    /// regex: match every positive string, and leave none out as an outlier
    #[arg(long)]
    keep_outliers: bool,
    #[command(flatten)]
    classic: ClassicArgs,
    #[command(flatten)]
    subregular: SubregularArgs,
    #[command(flatten)]
    traces: TraceArgs,
}

fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    let value = |&algorithm: &Algorithm| {
        let addition = if algorithm == Algorithm::Rpni2 {
            "; --state keeps its examples between runs"
        } else {
            ""
        };
        PossibleValue::new(algorithm.name()).help(format!("{}{addition}", algorithm.summary()))
    };
    PossibleValuesParser::new(Algorithm::ALL.iter().map(value))
        .try_map(|name| name.parse::<Algorithm>())
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options of search, exact and mealy")]
struct SearchingArgs {
    /// search, mealy: let up to this share of the labels or outputs be wrong, from 0 to 0.5
    #[arg(long, value_name = "SHARE", value_parser = up_to_half, conflicts_with = "max_errors")]
    noise: Option<f64>,
    /// search, mealy: let up to this many labels or outputs be wrong
    #[arg(long, value_name = "N")]
    max_errors: Option<u64>,
    /// exact: list up to N of the smallest automata in the JSON report
    #[arg(long, value_name = "N")]
    enumerate: Option<usize>,
}

fn up_to_half(text: &str) -> Result<f64, &'static str> {
    run::share(text)
        .ok()
        .filter(|&share| share <= 0.5)
        .ok_or("expected a share from 0 to 0.5, such as 0.02 or 2%")
}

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
struct ClassicArgs {
    /// Learn probabilities: by best-fit, or by k-testable or ecgi if one is named
    #[arg(long)]
    stochastic: bool,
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

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options of tier-local")]
struct SubregularArgs {
    /// A symbol of the tier; repeat it for each [default: the tier is found from the sample]
    #[arg(long, value_name = "SYMBOL")]
    tier: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for traces and logs")]
struct TraceArgs {
    /// Learners of DFAs: every prefix of a positive string is positive, and a rejected string stays rejected
    #[arg(long)]
    prefix_closed: bool,
    /// k-tails: compare only the futures that end a trace, as Biermann and Feldman do
    #[arg(long)]
    accepted_tails: bool,
    /// alergia: the significance of its tests; lower gives fewer states [default: 0.05]
    #[arg(long, alias = "significance", value_name = "P")]
    alpha: Option<f64>,
    /// alergia: how much probability goes to what was never seen; 0 gives none [default: 1]
    #[arg(long, value_name = "STRENGTH")]
    smoothing: Option<f64>,
    /// Probabilistic models: the share of normal traces that may raise an alarm [default: 1%]
    #[arg(long, value_name = "SHARE", value_parser = run::share)]
    false_alarms: Option<f64>,
    /// Probabilistic models: learn once, without the runs on held-out traces that find a threshold
    #[arg(long, conflicts_with = "false_alarms")]
    no_threshold: bool,
}

impl LearnerArgs {
    /// The learner, which prints its notices as they arise.
    pub fn learner(&self, run: &Run) -> AnyLearner {
        AnyLearner::new()
            .algorithm(self.algorithm)
            .options(self.options())
            .imply_probabilities()
            .seed(run.seed)
            .on_notice(wording::tell)
    }

    fn options(&self) -> Options {
        let Self {
            searching,
            classic,
            subregular,
            traces,
            ..
        } = self;
        let noise = searching
            .noise
            .map(Noise::Share)
            .or(searching.max_errors.map(Noise::Errors));
        let morphism = classic.morphism.map(|morphism| match morphism {
            Morphism::Identity => MorphismKind::Identity,
            Morphism::Run => MorphismKind::Run,
            Morphism::Position => MorphismKind::Position,
            Morphism::Interval => MorphismKind::Interval,
        });
        Options {
            k: self.k,
            noise: noise.unwrap_or(Noise::None),
            enumerate: searching.enumerate,
            keep_outliers: self.keep_outliers,
            morphism,
            stochastic: classic.stochastic,
            semi_incremental: classic.semi_incremental,
            batch: classic.batch,
            passes: classic.passes,
            nondeterministic: classic.nondeterministic,
            population: classic.population,
            proportion: classic.proportion,
            evaluations: classic.evaluations,
            crossover_rate: classic.crossover_rate,
            mutation_rate: classic.mutation_rate,
            descent_rate: classic.descent_rate,
            tier: subregular.tier.clone(),
            prefix_closed: traces.prefix_closed,
            accepted_tails: traces.accepted_tails,
            alpha: traces.alpha,
            smoothing: traces.smoothing,
            false_alarms: traces.false_alarms,
            no_threshold: traces.no_threshold,
        }
    }
}
