//! A DFA learner made of a rule and a strategy.

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, PrefixTree, Sample, StateId};

use super::{Event, Hypothesis, MergeReport, MergeRule, Strategy};

/// What a sample says about one of its prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prefix {
    /// Its node in the [`PrefixTree`] of the labelled rows, which is its place in standard order.
    pub node: StateId,
    /// The number of its symbols.
    pub length: usize,
    /// Its label, if it is a row of the sample.
    pub label: Option<bool>,
    /// How many times it was observed as a whole row.
    pub count: u64,
    /// Its state in [`Dfa::prefix_tree`], if some positive row starts with it.
    pub positive_node: Option<StateId>,
}

/// A [`MergeRule`] that learns a DFA from positive and negative strings.
pub trait AcceptorRule: MergeRule<Edge = ()> {
    /// What the state of a prefix carries at the start.
    fn state(&self, prefix: Prefix) -> Self::State;

    /// Whether a state accepts at the end.
    fn is_accepting(&self, state: Self::State) -> bool;
}

impl<'r, R: AcceptorRule> Hypothesis<'r, R> {
    /// The tree of the labelled rows of `sample`, which must not contradict each other.
    pub fn from_sample(rule: &'r R, sample: &Sample) -> Result<Self, Contradiction> {
        let sample = sample.labelled();
        let tree = PrefixTree::new(&sample, |_| true);
        let labels = tree.labels(&sample)?;
        let mut leads_to_positive: Vec<bool> =
            labels.iter().map(|&label| label == Some(true)).collect();
        tree.transitions().rev().for_each(|step| {
            leads_to_positive[step.from.index()] |= leads_to_positive[step.to.index()]
        });
        leads_to_positive[0] = true;
        let mut positive_prefixes = 0;
        let counts = counts_of_ends(&tree, &sample);
        let mut labelled_prefixes = 0;
        // Nodes come level by level, and a level starts with the first child of the one before.
        let mut length = 0;
        let mut level_start = StateId::new(0);
        let state = |node: StateId| {
            if tree
                .parent(node)
                .is_some_and(|(parent, _)| parent >= level_start)
            {
                length += 1;
                level_start = node;
            }
            // Which nodes have labels cannot be predicted, so nothing here branches on it.
            let label = labels[node.index()];
            let count = counts[labelled_prefixes] * u64::from(label.is_some());
            labelled_prefixes += usize::from(label.is_some());
            let is_positive_prefix = leads_to_positive[node.index()];
            let positive_node = is_positive_prefix.then_some(StateId::new(positive_prefixes));
            positive_prefixes += u32::from(is_positive_prefix);
            rule.state(Prefix {
                node,
                length,
                label,
                count,
                positive_node,
            })
        };
        Ok(Self::new(rule, &tree, state, |_| ()))
    }

    /// The automaton as it stands, trimmed.
    pub fn to_dfa(&self) -> Dfa {
        self.to_merged(|state| self.rule.is_accepting(state))
            .dfa
            .trim()
    }
}

/// How many observations end in each node where any do, in order, and a 0 after the last.
fn counts_of_ends(tree: &PrefixTree, sample: &Sample) -> Vec<u64> {
    let mut counts = vec![0; sample.len() + 1];
    let mut at = 0;
    let mut previous = None;
    for (node, row) in tree.row_ends() {
        at += usize::from(previous.replace(node).is_some_and(|before| before != node));
        counts[at] += sample.row(row).map_or(0, |row| u64::from(row.count));
    }
    counts
}

/// Learns a DFA with a rule of your own; the [module's page](super) has an example.
///
/// The result is the trimmed quotient of the sample's prefix tree by the merges that the rule let
/// through, so a rule that refuses everything gives the tree of the positive rows. A step of the
/// budget is one merge or promotion. Costs are those of the [`Strategy`].
#[derive(Clone, Debug)]
pub struct Merger<R> {
    rule: R,
    strategy: Strategy,
    budget: Budget,
}

impl<R: AcceptorRule> Merger<R> {
    /// A learner without limits.
    pub fn new(rule: R, strategy: Strategy) -> Self {
        Self {
            rule,
            strategy,
            budget: Budget::unlimited(),
        }
    }

    /// Sets the budget. When it runs out, the result is the automaton as it stands.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// [`learn`](Learner::learn), telling `observer` of each step.
    pub fn learn_observed(
        &self,
        sample: &Sample,
        observer: impl FnMut(Event<R::Score>) + Send,
    ) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        let meter = self.budget.start();
        let mut hypothesis = Hypothesis::from_sample(&self.rule, sample)?;
        let (report, stop) = hypothesis.run(self.strategy, &meter, observer);
        Ok(Learned {
            model: hypothesis.to_dfa(),
            report,
            stop,
        })
    }
}

impl<R: AcceptorRule> Learner<Sample> for Merger<R> {
    type Model = Dfa;
    type Report = MergeReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        self.learn_observed(sample, |_| {})
    }
}
