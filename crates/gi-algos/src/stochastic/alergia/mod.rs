//! Learning a probabilistic automaton by statistical tests.
//!
//! A pair of states is tested read-only, and only as deep as counts can fail the test. The red state
//! that passes is then named to the merge engine through `run_guided`, so each node is folded once,
//! without a log.

mod counts;
mod selector;
mod shortlist;

use gi_core::{
    Budget, Learned, Learner, LimitError, Pfa, PrefixTree, Sample, Smoothing, StateId, Stop,
};
use gi_lattice::merge::{Hypothesis, MergeReport};

use self::counts::{AddCounts, Counts};
use self::selector::RedSelector;
use crate::LearnError;
use crate::memory::check_prefix_tree;

/// Some seconds of tests.
const DEFAULT_STEPS: u64 = 100_000_000;
const DEFAULT_SIGNIFICANCE: f64 = 0.05;
/// The peak memory for each node of the prefix tree, with some to spare.
const BYTES_PER_NODE: usize = 72;

/// ALERGIA: learn a probabilistic DFA from positive strings, by merging the states of their prefix
/// tree whose futures a Hoeffding test cannot tell apart.
///
/// The busiest blue state goes first. Of the red states that pass the test, it joins the one that
/// best predicts its next three events, where the original takes the first; one that predicts
/// the next event far worse than chance is refused. A descendant with a share s of the blue state's visits is
/// tested at s times the significance, so that the many tests in a large log do not split states
/// by chance.
///
/// **Guarantees.** Every positive row is possible without smoothing, and the weights are the counts
/// of those rows. With the default smoothing every string has a positive probability. Negative and
/// unlabelled rows, and the order of the rows, play no part.
///
/// **Costs.** Memory is linear in the prefix tree: about 50 bytes a node. Time is one fold of the
/// tree, and a test of each pair of a red and a blue state, which ends where counts are too small
/// to fail it. From 1,000 symbols on, a rare blue state is tested only against the oldest and newest red
/// states, and some that share a symbol with it. A step of the budget is one such pair, and unless time or steps are limited, the
/// limit is 100 million. When the budget runs out, each blue state that is left, and those are the
/// rarest, joins a red one that the same symbol leads to, untested.
///
/// **Source.** Carrasco and Oncina, "Learning stochastic regular grammars by means of a state
/// merging method" (1994).
///
/// ```
/// use gi_algos::{Alergia, Learner, Sample};
///
/// let sessions = ["oc", "orc", "oc", "orrc", "oc", "orc", "oc", "orrrc"].repeat(100);
/// let pfa = Alergia::new().learn(&Sample::from_strs(sessions, [])?)?.model;
/// let scores = pfa.anomaly_scores(&Sample::from_strs(["orrc", "orr"], [])?);
/// assert!(scores[1] > 3.0 * scores[0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Alergia {
    significance: f64,
    smoothing: Smoothing,
    budget: Budget,
}

impl Default for Alergia {
    fn default() -> Self {
        Self {
            significance: DEFAULT_SIGNIFICANCE,
            smoothing: Smoothing::BACKOFF,
            budget: Budget::unlimited(),
        }
    }
}

impl Alergia {
    /// The learner with a significance of 0.05 and [`Smoothing::BACKOFF`], and its default limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets α, the most that a test may risk keeping equal states apart. Lower gives fewer states.
    #[doc(alias = "alpha")]
    #[must_use]
    pub fn significance(mut self, alpha: f64) -> Self {
        self.significance = alpha;
        self
    }

    /// Sets the result's smoothing.
    #[must_use]
    pub fn smoothing(mut self, smoothing: Smoothing) -> Self {
        self.smoothing = smoothing;
        self
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

/// The prefix tree of `sample`, with its counts.
fn counted_tree(sample: &Sample) -> Hypothesis<'static, AddCounts> {
    let tree = PrefixTree::new(sample, |_| true);
    let mut counts = vec![Counts::default(); tree.node_count()];
    for (node, row) in tree.row_ends() {
        counts[node.index()].stops += sample.row(row).map_or(0, |row| row.count);
    }
    for node in tree.nodes().rev() {
        let onward: u32 = tree
            .children(node)
            .map(|(_, child)| counts[child.index()].visits)
            .sum();
        counts[node.index()].visits = counts[node.index()].stops + onward;
    }
    Hypothesis::new(
        &AddCounts,
        &tree,
        |node| counts[node.index()],
        |child| counts[child.index()].visits,
    )
}

impl Learner<Sample> for Alergia {
    type Model = Pfa;
    type Report = MergeReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Pfa, MergeReport>, LearnError> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let is_probability = self.significance > 0.0 && self.significance <= 1.0;
        LearnError::require(
            is_probability,
            "the significance must be above 0 and at most 1",
        )?;
        let sample = sample.only_positives();
        if sample.is_empty() {
            return Err(LearnError::NoPositives);
        }
        let events = sample
            .rows()
            .map(|row| (row.word.len() + 1).saturating_mul(row.count as usize));
        LimitError::check(
            "the sample",
            events.fold(0, usize::saturating_add),
            u32::MAX as usize,
            "events",
        )?;
        check_prefix_tree(sample.positives(), BYTES_PER_NODE)?;

        let mut hypothesis = counted_tree(&sample);
        let mut selector = RedSelector::new(&sample, self.significance, &meter);
        let mut stop = Stop::Finished;
        // For each symbol, a red state that it leads to: where blue states go once the budget is spent.
        let mut entered_by = vec![None::<StateId>; sample.alphabet().len()];
        // The selector spends the budget, so that the engine always folds the whole tree.
        let (mut report, _) =
            hypothesis.run_guided(&Budget::unlimited().start(), |hypothesis, blue| {
                let entered = &mut entered_by[blue.symbol.index()];
                let mut red = *entered;
                if stop.is_finished() {
                    match selector.best_red(hypothesis, blue.state, blue.symbol) {
                        Ok(best) => red = best,
                        Err(reason) => stop = reason,
                    }
                }
                entered.get_or_insert(red.unwrap_or(blue.state));
                red
            });

        let merged = hypothesis.to_merged(|counts| counts.stops > 0);
        drop(hypothesis);
        let stops = merged
            .dfa
            .states()
            .zip(merged.states.iter().map(|counts| counts.stops.into()));
        let transitions = merged
            .dfa
            .transitions()
            .zip(merged.edges.iter().map(|&count| count.into()));
        let pfa = Pfa::new(
            sample.alphabet().clone(),
            merged.states.len(),
            merged.dfa.initial_state(),
            stops,
            transitions,
        )?;
        report.attempts = selector.tests;
        Ok(Learned {
            model: pfa.with_smoothing(self.smoothing)?,
            report,
            stop,
        })
    }
}
