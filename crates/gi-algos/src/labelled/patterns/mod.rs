//! Rules over factors, subsequences, tiers, ends and counts.

mod beam;
mod checksum;
mod compile;
mod edits;
mod induction;
mod judge;
mod matcher;
mod pattern;
mod planes;
mod rules;
#[cfg(test)]
mod tests;
mod tighten;
mod tree;

use std::fmt::Display;

use gi_core::internal::threads;
use gi_core::{Alphabet, Budget, Dfa, Learned, Learner, MooreMachine, Sample, Stop};

pub use self::compile::MAX_RULE_STATES;
pub(crate) use self::induction::Induction;
pub use self::rules::{Rule, Rules};
use crate::LearnError;
use crate::labelled::classes::Classes;
use crate::labelled::examples::Examples;
use crate::labelled::fitting;
use crate::labelled::support::Support;
use crate::labelled::table::Table;

/// Some five seconds of one core.
const DEFAULT_STEPS: u64 = 1_000_000_000;

/// Learns a short list of [`Rules`] that a person can read, and gives their DFA. It suits long
/// strings and wide alphabets, where what matters is that something occurs, how often, or in what
/// order. [`Search`](crate::Search) includes it.
///
/// A *pattern* is a row of symbols or sets of symbols. Each comes right after the one before,
/// anywhere after it, or next on a *tier*, which is the string less the symbols outside a set. It may
/// be tied to either end. A test compares the number of matches with a threshold, or takes it modulo
/// a small number, or is a checksum. Beam searches find tests, and a decision tree over them is
/// chosen for the shortest description. Last, each rule is made as strict as the strings show it to
/// be: "has `aaa`" becomes "has `aaaa`" if no string that it accepts has only three.
///
/// **Guarantees.** The model is the minimal DFA of the rules. It has at most [`MAX_RULE_STATES`]
/// states and 2²² transitions: rules that would need more are passed over. It may disagree with
/// labels, which the report lists; so it also takes noisy and contradictory samples. Neither the
/// order of the rows nor the number of threads matters, unless a time limit cuts the run.
///
/// **Costs.** A pattern is matched against 512 strings at once, in a few instructions for each
/// position. A beam sees up to 1,024 strings of each class, none of more than 2,048 symbols, and
/// beyond the 255 most frequent symbols the rest act as one. It refuses more than 4,096 symbols or
/// 256 classes. The default budget is 10⁹ steps of a few nanoseconds each; a time limit replaces that.
///
/// **Source.** Ours. The patterns are those of the subregular classes that MLRegTest (van der Poel
/// and others, 2024) is built from.
///
/// ```
/// use gi_algos::{Learner, Patterns, Sample};
///
/// let numbers = (1..600u64).map(|number| (number * 2_654_435_761 % 1_000_000_007).to_string());
/// let (good, bad): (Vec<_>, Vec<_>) = numbers.partition(|number| !number.contains("13"));
/// let found = Patterns::new().learn(&Sample::from_strs(good, bad)?)?;
/// assert_eq!(found.report.rules.as_slice()[0].conditions, ["has <1 3>"]);
/// assert!(found.model.accepts_str("3141592653") && !found.model.accepts_str("2013"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    budget: Budget,
}

/// What a [`Patterns`] learner found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PatternsReport {
    /// The rules that the model follows.
    pub rules: Rules,
    /// The rows of the sample whose labels they disagree with, by index.
    pub mislabelled: Vec<usize>,
    /// How far the sample vouches for them.
    pub support: Support,
}

impl Patterns {
    /// The learner, with its default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the best rules so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The same learner, for strings in any number of classes.
    pub fn classes(self) -> Classes<Self> {
        Classes(self)
    }

    fn run(
        &self,
        examples: &Examples<'_>,
        classes: Option<&Alphabet>,
    ) -> Result<Learned<Table, PatternsReport>, LearnError> {
        examples.check_size()?;
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let mut induction = Induction::new(examples, &meter);
        let outcome = threads::enter(|| {
            while induction.advance()? {
                meter.report("tests", induction.best.tree.tests().len() as u64, None);
            }
            induction.tighten()
        });
        let fit = induction.fit();
        let support = Support::of(fit.bits, examples.label_bits());
        let report = PatternsReport {
            rules: Rules::new(&induction, classes),
            mislabelled: Vec::new(),
            support,
        };
        Ok(Learned {
            model: fit.table,
            report,
            stop: Stop::of(outcome),
        })
    }
}

impl Learner<Sample> for Patterns {
    type Model = Dfa;
    type Report = PatternsReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, PatternsReport>, LearnError> {
        let fit = |examples: &Examples<'_>| self.run(examples, None);
        fitting::acceptor(sample, fit, |report| &mut report.mislabelled)
    }
}

impl<L: Display + Clone> Learner<Sample<L>> for Classes<Patterns> {
    type Model = MooreMachine;
    type Report = PatternsReport;
    type Error = LearnError;

    fn learn(
        &self,
        sample: &Sample<L>,
    ) -> Result<Learned<MooreMachine, PatternsReport>, LearnError> {
        let fit = |examples: &Examples<'_>, names: &Alphabet| self.0.run(examples, Some(names));
        fitting::classifier(sample, fit, |report| &mut report.mislabelled)
    }
}
