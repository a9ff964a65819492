//! A recurrent network, and the automaton that is extracted from it.

mod kernels;
mod network;
mod recipes;
mod trainer;

use std::fmt::Display;

use gi_core::internal::threads;
use gi_core::{Budget, Dfa, Learned, Learner, MooreMachine, Sample, Stop};

pub(crate) use self::trainer::{MAX_STATES, Trainer};
use crate::LearnError;
use crate::labelled::classes::Classes;
use crate::labelled::examples::{Class, Examples};
use crate::labelled::fitting;
use crate::labelled::support::Support;
use crate::labelled::table::{Repairer, Table};

/// Some five seconds of one core.
const DEFAULT_STEPS: u64 = 1_000_000_000;
/// It stops after this many rounds without a shorter description: while its automaton gets some
/// label wrong, and once it gets none wrong.
const PATIENCE: usize = 6;
const PATIENCE_WHEN_CONSISTENT: usize = 1;

/// Trains second-order recurrent networks on the labels, and extracts a DFA from the best. It suits
/// long strings that share no prefixes, and languages with a small memory that changes all along a
/// string: quotes, comments, locks, counters. [`Search`](crate::Search) includes it.
///
/// The state of a network is a distribution over 8 to 64 states, and each symbol has a stochastic
/// matrix that multiplies it. After training by gradient descent, each row is rounded to its largest
/// entry, and that automaton is repaired by local search for the shortest description. Networks of
/// several sizes are tried, two at a time; one of each pair also learns to predict the next symbol
/// of the positive strings.
///
/// **Guarantees.** The model is a minimal DFA. It may disagree with labels, which the report lists;
/// so it also takes noisy and contradictory samples. The same sample and seed give the same bytes on
/// any number of threads, with or without vector instructions, unless a time limit cuts the run.
///
/// **Costs.** A network of n states takes O(n²) for each symbol that it reads, and reads up to
/// 100,000 strings. Strings of more than 2,048 symbols are not trained on, and beyond the 255 most
/// frequent symbols the rest act as one. It refuses more than 4,096 symbols or 256 classes. The
/// default budget is 10⁹ steps of a few nanoseconds each; a time limit replaces that.
///
/// **Source.** Section 2.2.4 of Dupont and Miclet's report, which cites Giles and others (1990) for
/// second-order networks. The stochastic state and the repair are ours.
///
/// ```
/// use gi_algos::{Learner, Recurrent, Sample};
///
/// // Is the light on, after some switching on (1) and off (0) and waiting (.)?
/// let spell = |number: u32| String::from_iter((0..7).map(|place| ['.', '0', '1'][(number / 3u32.pow(place) % 3) as usize]));
/// let (on, off): (Vec<_>, Vec<_>) = (0..2187).step_by(7).map(spell).partition(|word| word.trim_end_matches('.').ends_with('1'));
/// let dfa = Recurrent::new().learn(&Sample::from_strs(on, off)?)?.model;
/// assert_eq!(dfa.state_count(), 2);
/// assert!(dfa.accepts_str("0.1........................"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recurrent {
    states: Option<usize>,
    seed: u64,
    budget: Budget,
}

/// What a [`Recurrent`] learner did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecurrentReport {
    /// The rows of the sample whose labels the model disagrees with, by index.
    pub mislabelled: Vec<usize>,
    /// How far the sample vouches for the model.
    pub support: Support,
    /// How many networks it trained.
    pub networks: u64,
}

impl Recurrent {
    /// The learner, which tries networks of several sizes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives every network room for this many states, from 1 to 64. Networks have 8, 16, 32 or 64.
    #[must_use]
    pub fn states(mut self, states: impl Into<Option<usize>>) -> Self {
        self.states = states.into();
        self
    }

    /// Sets the seed of the first weights and of the order of training.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. When it runs out, the result is the best model of the finished networks.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The same learner, for strings in any number of classes.
    pub fn classes(self) -> Classes<Self> {
        Classes(self)
    }

    fn run(&self, examples: &Examples<'_>) -> Result<Learned<Table, RecurrentReport>, LearnError> {
        let is_in_range = self
            .states
            .is_none_or(|states| (1..=MAX_STATES).contains(&states));
        LearnError::require(is_in_range, "a network has from 1 to 64 states")?;
        examples.check_size()?;
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let mut trainer = Trainer::new(examples, self.seed, &meter);
        let mut best = Repairer::new(examples, &meter)
            .label(Table::constant(examples.symbol_count(), Class::default()));
        let outcome = threads::enter(|| {
            let mut idle = 0;
            for round in 0.. {
                let patience = if best.mistakes.is_empty() {
                    PATIENCE_WHEN_CONSISTENT
                } else {
                    PATIENCE
                };
                if idle >= patience {
                    break;
                }
                let fit = trainer.round(round, self.states)?;
                idle += 1;
                if fit.bits < best.bits {
                    meter.report("states", fit.table.state_count() as u64, None);
                    best = fit;
                    idle = 0;
                }
            }
            Ok(())
        });
        let support = Support::of(best.bits, examples.label_bits());
        let report = RecurrentReport {
            mislabelled: Vec::new(),
            support,
            networks: trainer.networks,
        };
        Ok(Learned {
            model: best.table,
            report,
            stop: Stop::of(outcome),
        })
    }
}

impl Learner<Sample> for Recurrent {
    type Model = Dfa;
    type Report = RecurrentReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, RecurrentReport>, LearnError> {
        let fit = |examples: &Examples<'_>| self.run(examples);
        fitting::acceptor(sample, fit, |report| &mut report.mislabelled)
    }
}

impl<L: Display + Clone> Learner<Sample<L>> for Classes<Recurrent> {
    type Model = MooreMachine;
    type Report = RecurrentReport;
    type Error = LearnError;

    fn learn(
        &self,
        sample: &Sample<L>,
    ) -> Result<Learned<MooreMachine, RecurrentReport>, LearnError> {
        let fit = |examples: &Examples<'_>, _: &_| self.0.run(examples);
        fitting::classifier(sample, fit, |report| &mut report.mislabelled)
    }
}
