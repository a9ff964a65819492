//! RPNI with suppression of finals.

use gi_core::{
    Budget, Dfa, Learned, Learner, Meter, PrefixTree, Sample, StateId, Stop, Transition,
};

use crate::LearnError;

const ROOT: StateId = StateId::new(0);
/// Some ten seconds of work.
const DEFAULT_STEPS: u64 = 1_000_000_000;
const VISITS_BETWEEN_CHECKS: u32 = 1 << 14;

/// RPNI with suppression of finals: where [`Rpni`](crate::Rpni) folds the subtree of a merged state
/// into the automaton, this drops it.
///
/// **Guarantees.** The result is a DFA that rejects every negative string. **It can reject positive
/// strings too**, and the report lists them. The order of the rows does not matter. It identifies
/// regular languages in the limit, but can need more than a characteristic sample.
///
/// **Costs.** Memory is linear in the sample. Each transition of the result is tried against each
/// state, and a try reads only the negatives that reach one of the two, but is quadratic in their
/// length at worst. A step of the budget is a merge, a promotion, or a symbol read in a try; unless
/// time or steps are limited, the limit is a billion.
///
/// **Source.** Section 3.2 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{Learner, RpniSuppression, Sample};
///
/// let sample = Sample::from_strs(["", "a", "bb", "bba", "baab", "baaaba"], ["b"])?;
/// let learned = RpniSuppression::new().learn(&sample)?;
/// assert_eq!(learned.report.lost_rows, [4]);
/// assert!(!learned.model.accepts_str("baab"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RpniSuppression {
    budget: Budget,
}

/// What [`RpniSuppression`] has to say about a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SuppressionReport {
    /// The indexes of the positive rows that the result rejects.
    pub lost_rows: Vec<usize>,
}

impl RpniSuppression {
    /// The learner, with its default limit on steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the automaton as it stands.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

/// Nothing is folded, so the automaton is always the tree with some transitions redirected.
struct RedirectedTree<'a> {
    tree: &'a Dfa,
    negatives: PrefixTree,
    is_negative: Vec<bool>,
    accepts: Vec<bool>,
    /// Where the transition that led to each state leads now.
    target: Vec<StateId>,
    is_red: Vec<bool>,
    /// For each red or blue state, the prefixes of negatives that lead to it.
    prefixes_at: Vec<Vec<StateId>>,
    /// Prefixes of negatives, each in a state, and whether that is inside the blue subtree.
    pending: Vec<(StateId, StateId, bool)>,
    visits: u32,
    meter: &'a Meter,
}

impl<'a> RedirectedTree<'a> {
    fn new(tree: &'a Dfa, sample: &Sample, meter: &'a Meter) -> Self {
        let negatives = PrefixTree::new(sample, |row| row.label == Some(&false));
        let mut is_negative = vec![false; negatives.node_count()];
        for (node, _) in negatives.row_ends() {
            is_negative[node.index()] = true;
        }
        Self {
            tree,
            negatives,
            is_negative,
            accepts: tree
                .states()
                .map(|state| tree.is_accepting(state))
                .collect(),
            target: tree.states().collect(),
            is_red: vec![false; tree.state_count()],
            prefixes_at: vec![Vec::new(); tree.state_count()],
            pending: Vec::new(),
            visits: 0,
            meter,
        }
    }

    fn settle_all(&mut self) -> Result<(), Stop> {
        let mut reds = vec![ROOT];
        self.is_red[ROOT.index()] = true;
        self.propagate(vec![ROOT], ROOT);
        // Reds turn up in standard order, so their children do too.
        let mut done = 0;
        while let Some(&parent) = reds.get(done) {
            done += 1;
            for &(_, blue) in self.tree.edges(parent) {
                self.meter.spend(1)?;
                let mut destination = blue;
                for &red in &reds {
                    if self.is_compatible(red, blue)? {
                        destination = red;
                        break;
                    }
                }
                if destination == blue {
                    reds.push(blue);
                }
                self.target[blue.index()] = destination;
                self.is_red[destination.index()] = true;
                self.accepts[destination.index()] |= self.accepts[blue.index()];
                let prefixes = std::mem::take(&mut self.prefixes_at[blue.index()]);
                self.propagate(prefixes, destination);
                self.meter.report("states", reds.len() as u64, None);
            }
        }
        Ok(())
    }

    /// Puts prefixes in `state`, and takes their continuations as far as a blue state.
    fn propagate(&mut self, prefixes: Vec<StateId>, state: StateId) {
        let mut moving: Vec<_> = prefixes.into_iter().map(|prefix| (prefix, state)).collect();
        while let Some((prefix, state)) = moving.pop() {
            self.prefixes_at[state.index()].push(prefix);
            if !self.is_red[state.index()] {
                continue;
            }
            for (symbol, longer) in self.negatives.children(prefix) {
                moving.extend(
                    self.tree
                        .target(state, symbol)
                        .map(|child| (longer, self.target[child.index()])),
                );
            }
        }
    }

    /// Whether the nondeterministic automaton in which `blue` and `red` are one rejects the negatives.
    fn is_compatible(&mut self, red: StateId, blue: StateId) -> Result<bool, Stop> {
        let entering = self.prefixes_at[blue.index()]
            .iter()
            .map(|&prefix| (prefix, blue, false));
        let leaving = self.prefixes_at[red.index()]
            .iter()
            .map(|&prefix| (prefix, blue, true));
        for start in entering.chain(leaving) {
            self.pending.clear();
            self.pending.push(start);
            while let Some((prefix, mut state, in_subtree)) = self.pending.pop() {
                self.visits += 1;
                if self.visits == VISITS_BETWEEN_CHECKS {
                    self.visits = 0;
                    self.meter.spend(VISITS_BETWEEN_CHECKS.into())?;
                }
                if !in_subtree && (state == blue || state == red) {
                    self.pending.push((prefix, blue, true));
                    state = red;
                }
                if self.is_negative[prefix.index()] && self.accepts[state.index()] {
                    return Ok(false);
                }
                for (symbol, longer) in self.negatives.children(prefix) {
                    let child = self.tree.target(state, symbol);
                    self.pending.extend(
                        child.map(|child| (longer, self.target[child.index()], in_subtree)),
                    );
                }
            }
        }
        Ok(true)
    }
}

impl Learner<Sample> for RpniSuppression {
    type Model = Dfa;
    type Report = SuppressionReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, SuppressionReport>, LearnError> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let labelled = sample.labelled();
        sample.check_consistent()?;
        let tree = Dfa::prefix_tree(&labelled);
        let mut run = RedirectedTree::new(&tree, &labelled, &meter);
        let stop = Stop::of(run.settle_all());
        let accepting = tree.states().filter(|state| run.accepts[state.index()]);
        let transitions = tree.transitions().map(|edge| Transition {
            to: run.target[edge.to.index()],
            ..edge
        });
        let model = Dfa::new(
            tree.alphabet().clone(),
            tree.state_count(),
            ROOT,
            accepting,
            transitions,
        )?
        .trim();
        let verdicts = sample.rows().zip(model.classify(sample)).enumerate();
        let lost = verdicts.filter(|(_, (row, accepted))| row.label == Some(&true) && !accepted);
        let report = SuppressionReport {
            lost_rows: lost.map(|(index, _)| index).collect(),
        };
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}
