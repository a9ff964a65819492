//! Inference of k-reversible languages.

use gi_core::{Budget, Dfa, Learned, Learner, Meter, Partition, Sample, Stop, Symbol, Transition};
use gi_lattice::Fold;

use crate::{Factors, InferenceError};

const STATES_BETWEEN_CHECKS: usize = 1 << 14;

/// k-RI: merge two states that the same k symbols lead to, if both accept or if both lead to one
/// state on one symbol. It learns from positive rows alone, and ignores the others.
///
/// The report is the partition of the states of [`Dfa::prefix_tree`] that the merges make.
///
/// **Guarantees.** The result is the canonical automaton of the smallest k-reversible language that
/// has the sample, so those languages are identified in the limit. The order of the rows does not
/// matter, and a larger k gives a smaller language.
///
/// **Costs.** O(n log n) time and linear memory for n symbols, whatever k and the alphabet. A step
/// of the budget is one state of the prefix tree.
///
/// **Source.** Angluin (1982), as in section 2.1.2 of Dupont and Miclet (1998), where it is cubic.
///
/// ```
/// use gi_algos::{KReversible, Learner, Sample};
///
/// let sample = Sample::from_strs(["ab", "bb", "aab", "abb"], [])?;
/// let learned = KReversible::new().k(1).learn(&sample)?;
/// assert!(learned.model.accepts_str("aaabbb") && !learned.model.accepts_str("ba"));
/// assert_eq!(learned.report.to_string(), "{0}{1,3}{2,4,5,6,7}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KReversible {
    k: usize,
    minimize: bool,
    budget: Budget,
}

impl Default for KReversible {
    fn default() -> Self {
        Self { k: 1, minimize: true, budget: Budget::unlimited() }
    }
}

impl KReversible {
    /// The learner for k = 1, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets k, which may be 0.
    #[must_use]
    pub fn k(mut self, k: usize) -> Self {
        self.k = k;
        self
    }

    /// With `false`, the result is the quotient as the merges leave it, which has the same language.
    #[must_use]
    pub fn minimize(mut self, minimize: bool) -> Self {
        self.minimize = minimize;
        self
    }

    /// Sets the budget. When it runs out, the result is the prefix tree.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

/// Every merge joins states with the same last k symbols, so each block keeps one such *context*.
/// With transitions labelled by context and symbol, the three conditions of the report then say
/// just this: the graph is deterministic both ways, and each context has one accepting block.
fn merge(tree: &Dfa, contexts: &Dfa, meter: &Meter) -> Result<Partition, Stop> {
    let mut fold = Fold::new(tree.state_count());
    let mut context_of = vec![contexts.initial_state(); tree.state_count()];
    let mut accepting = vec![None; contexts.state_count()];
    for from in tree.states() {
        if from.index() % STATES_BETWEEN_CHECKS == 0 {
            meter.spend(STATES_BETWEEN_CHECKS.min(tree.state_count() - from.index()) as u64)?;
        }
        let context = context_of[from.index()];
        if tree.is_accepting(from) {
            fold.merge(*accepting[context.index()].get_or_insert(from), from);
        }
        for &(symbol, to) in tree.edges(from) {
            if let Some((label, next)) =
                contexts.transition_index(context, symbol).zip(contexts.target(context, symbol))
            {
                context_of[to.index()] = next;
                fold.add(Transition::new(from, Symbol::from_index(2 * label), to));
                fold.add(Transition::new(to, Symbol::from_index(2 * label + 1), from));
            }
        }
    }
    fold.finish_within(meter)
}

impl Learner<Sample> for KReversible {
    type Model = Dfa;
    type Report = Partition;
    type Error = InferenceError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Partition>, InferenceError> {
        let meter = self.budget.start();
        let sample = sample.filter(|_, row| row.label == Some(&true)).shrink_alphabet();
        let tree = Dfa::prefix_tree(&sample);
        let mut contexts = Factors::new(self.k.saturating_add(1))?;
        let merged = match contexts.extend(&sample, &meter.remaining().with_steps(u64::MAX))? {
            Stop::Finished => merge(&tree, &contexts.to_dfa(), &meter),
            stop => Err(stop),
        };
        let partition = match merged {
            Ok(partition) => partition,
            Err(stop) => {
                return Ok(Learned { report: Partition::discrete(tree.state_count()), model: tree, stop });
            }
        };
        let quotient = Dfa::try_from(tree.quotient(&partition)?)?;
        let model = if self.minimize { quotient.minimize() } else { quotient.renumber() };
        Ok(Learned { model, report: partition, stop: Stop::Finished })
    }
}
