//! The default learner: an anytime search, by every method, for the automaton with the shortest
//! description.

mod best;
mod greedy;
mod merging;
mod report;
mod revision;
mod schedule;
mod settings;

use std::fmt::Display;

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, MooreMachine, Sample};

use self::best::Automaton;
use self::greedy::{Labels, Merged};
use self::merging::Training;
use self::report::explains;
pub use self::report::{Doubt, Method, Remedy, SearchReport, Support};
use self::settings::DEFAULT_STEPS;
use crate::Classes;
use crate::labelled::classes::{Numbered, rejected_classes, rejected_labels};
use crate::labelled::examples::Examples;

/// How many of a sample's labels may be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "any",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Noise {
    /// None: the model must agree with every label.
    #[default]
    None,
    /// Up to this many. A row counts as often as it was observed.
    Errors(u64),
    /// Up to this share of them, from 0 to 1, rounded to the nearest number.
    Share(f64),
}

impl Noise {
    pub(crate) fn allowance(self, labels: u64) -> u64 {
        match self {
            Self::None => 0,
            Self::Errors(errors) => errors,
            Self::Share(share) => (share * labels as f64).round() as u64,
        }
    }
}

/// Searches, by several methods, for the DFA with the shortest description. It needs no tuning and
/// is not told the size of the target. It takes short strings far sparser than [`Edsm`](crate::Edsm)
/// needs, and long strings over wide alphabets, on which merging alone is at chance.
///
/// | Method | Finds its evidence in |
/// |---|---|
/// | Merging: EDSM, then beam searches over merges | Strings that share prefixes and suffixes |
/// | [`Patterns`](crate::Patterns) | Factors, subsequences, tiers, ends, counts and checksums |
/// | [`Recurrent`](crate::Recurrent) | A small memory that changes all along a string |
///
/// The methods take turns, and the one that does best gets most of the budget. What they give is
/// repaired by local search, grown by a network that starts from it, and corrected by a second
/// model of its mistakes. One description length judges every candidate; it knows classes of symbols
/// that act alike, and usual moves. If EDSM's answer has clear evidence for every merge, or there
/// are more than 4,096 symbols or 256 classes, or the strings average more than 2,048 symbols, that
/// answer stands at once. [`classes`](Self::classes) learns strings in more than two classes.
///
/// **Guarantees.** The model disagrees with no more labels than the [`Noise`] allows, which is none
/// by default, whenever the run stops. Other strings that break its rule become exceptions, and are
/// [reported](SearchReport::memorised). It has no more states than EDSM's answer, unless the sample
/// vouches for it or looks like random walks. The same sample and seed give the same model, whatever
/// the order of the rows and the number of threads, unless a time limit cuts the run.
///
/// **Costs.** Memory is linear in the sample for each thread, plus at most a few hundred megabytes.
/// It stops by itself when no method makes progress, the sooner the better the model is. The default
/// budget is 2·10⁹ steps, up to ten seconds of one core; a time limit replaces that.
///
/// **Source.** Ours. Merging follows the red-blue framework of Lang, Pearlmutter and Price (1998).
///
/// ```
/// use gi_algos::{Learner, Noise, Sample, Search};
///
/// // Strings of even length, but for one wrong label.
/// let of_lengths = |lengths: &[usize]| Vec::from_iter(lengths.iter().map(|&n| "a".repeat(n)));
/// let sample = Sample::from_strs(of_lengths(&[0, 2, 4, 5, 6, 8]), of_lengths(&[1, 3, 7, 9]))?;
/// let found = Search::new().noise(Noise::Errors(1)).learn(&sample)?;
/// assert_eq!((found.model.state_count(), found.report.mislabelled), (2, vec![3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    noise: Noise,
    seed: u64,
    is_only_merging: bool,
    budget: Budget,
}

impl Search {
    /// The learner, with its default budget and no allowance for noise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the model disagree with a few labels, where that makes it simpler. They are then
    /// [reported](SearchReport::mislabelled), not memorised. A string may then have both labels, if
    /// the allowance covers the rarer one.
    #[must_use]
    pub fn noise(mut self, noise: Noise) -> Self {
        self.noise = noise;
        self
    }

    /// Sets the seed of its networks.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Leaves out the methods that may buy accuracy with more states.
    #[cfg(feature = "exact")]
    pub(crate) fn only_merging(mut self) -> Self {
        self.is_only_merging = true;
        self
    }

    /// The same learner, for strings in any number of classes.
    pub fn classes(self) -> Classes<Self> {
        Classes(self)
    }

    /// Sets the budget. When it runs out, the result is the best model so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for Search {
    type Model = Dfa;
    type Report = SearchReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, SearchReport>, Contradiction> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let labelled = sample.labelled();
        let examples = Examples::binary(&labelled, self.noise)?;
        let training = Training::new(&labelled, &examples);
        let (found, stop) = schedule::run(&examples, Labels::Binary(&training), self, &meter);
        let model = match &found.automaton {
            Automaton::Merged(merged) => merged.dfa.clone(),
            Automaton::Table(table) => table.to_dfa(examples.alphabet()),
        };
        let report = SearchReport::new(
            &found,
            &examples,
            sample,
            rejected_labels(&model, sample),
            meter.spent(),
            stop,
        );
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}

impl<L: Display + Clone> Learner<Sample<L>> for Classes<Search> {
    type Model = MooreMachine;
    type Report = SearchReport;
    type Error = Contradiction;

    fn learn(
        &self,
        sample: &Sample<L>,
    ) -> Result<Learned<MooreMachine, SearchReport>, Contradiction> {
        let Self(search) = self;
        let meter = search.budget.clone().or_steps(DEFAULT_STEPS).start();
        let numbered = Numbered::new(sample);
        let examples = numbered.examples(search.noise)?;
        let (found, stop) =
            schedule::run(&examples, Labels::Classes(&numbered.names), search, &meter);
        let model = match &found.automaton {
            Automaton::Merged(Merged { dfa, outputs }) => {
                let inputs = dfa.alphabet().clone();
                MooreMachine::new(
                    inputs,
                    numbered.names.clone(),
                    outputs.clone(),
                    dfa.initial_state(),
                    dfa.transitions(),
                )
                .expect("these are the parts of a machine")
            }
            Automaton::Table(table) => table.to_moore(examples.alphabet(), &numbered.names),
        };
        let report = SearchReport::new(
            &found,
            &examples,
            sample,
            rejected_classes(&model, sample),
            meter.spent(),
            stop,
        );
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}
