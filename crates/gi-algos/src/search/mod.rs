//! Anytime search for a small DFA, on samples too sparse for greedy merging.

mod beam;
mod evidence;
mod polish;
mod schedule;
mod space;
mod table;
mod training;
mod walks;

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, Sample};

use self::training::Training;

/// Some ten seconds of one core.
const DEFAULT_STEPS: u64 = 2_000_000_000;

/// How many of a sample's labels may be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    fn allowance(self, labels: u64) -> u64 {
        match self {
            Self::None => 0,
            Self::Errors(errors) => errors,
            Self::Share(share) => (share * labels as f64).round() as u64,
        }
    }
}

/// Searches for the DFA with the shortest description. It needs no tuning, is not told the size of
/// the target, and solves samples several times sparser than [`Edsm`](crate::Edsm) does.
///
/// It starts from EDSM's answer, and returns it at once if every merge had clear evidence, or if
/// there are more than 4,096 symbols or the strings average more than 2,048.
/// Otherwise it runs beam searches of growing width over merges, ranking each partial automaton by
/// its posterior probability together with that of its possible next merges. The best are repaired
/// by local search on their transitions, which undoes wrong early merges. The evidence comes from
/// the sample: labels are weighed by how rare their class is, and if the positive strings look like
/// random walks, states are also compared by the symbols that follow them.
///
/// **Guarantees.** The model disagrees with no more labels than the [`Noise`] allows, which is none
/// by default, whenever the run stops. Its description is no longer than that of EDSM's, and it has
/// no more states, unless the sample looks like random walks: there, few transitions count for more
/// than few states. Nothing is random, and neither the order of the rows nor the number of threads
/// matters, unless a time limit cuts the run.
///
/// **Costs.** Memory is linear in the sample for each thread, plus at most a few hundred megabytes
/// for the widest beams. It stops by itself when the model explains the sample and wider beams have
/// found no better one. Otherwise it uses its budget, which by default is 2·10⁹ steps of a few
/// nanoseconds each; a time limit replaces that.
///
/// **Source.** Ours, on the red-blue framework of Lang, Pearlmutter and Price (1998).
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
    budget: Budget,
}

/// What a [`Search`] did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchReport {
    /// The rows of the sample whose labels the model disagrees with, by index.
    pub mislabelled: Vec<usize>,
    /// The number of states in EDSM's answer, where the search started.
    pub greedy_states: usize,
    /// The bits that it takes to write the model down, with the labels that it gets wrong.
    pub model_bits: f64,
    /// The bits that it takes to write the labels down without a model.
    pub label_bits: f64,
    /// The steps that it spent.
    pub steps: u64,
}

impl SearchReport {
    /// Whether the model is much shorter than the labels that it predicts. Only then does the
    /// sample itself vouch that the model will be right about other strings.
    pub fn explains_sample(&self) -> bool {
        training::explains(self.model_bits, self.label_bits)
    }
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
        let training = Training::new(&labelled, self.noise)?;
        let (best, stop) = schedule::run(&training, &meter);
        let rows = sample.rows().zip(best.dfa.classify(sample)).enumerate();
        let wrong = rows.filter(|(_, (row, accepted))| row.label.is_some_and(|label| label != accepted));
        let report = SearchReport {
            mislabelled: wrong.map(|(index, _)| index).collect(),
            greedy_states: best.greedy_states,
            model_bits: best.bits,
            label_bits: training.label_bits(),
            steps: meter.spent(),
        };
        Ok(Learned { model: best.dfa, report, stop })
    }
}
