//! Merging states by their short futures.

use std::convert::Infallible;

use gi_core::{Budget, Dfa, Learned, Learner, Meter, Nfa, Partition, Sample, StateId, Stop};
use hashbrown::HashMap;

/// States classified between two looks at the clock.
const STATES_PER_CHECK: usize = 1 << 16;

/// k-tails: merge the states of the positive prefix tree that have the same futures of up to k
/// symbols. A larger k merges less.
///
/// By default a state's futures are all the ways that a trace goes on from it, and whether it ends
/// there, as tools that mine logs have it. With [`accepted_tails`](Self::accepted_tails) they are
/// only the ways that end, as in the original; all states far from an end then become one.
///
/// **Guarantees.** The result accepts every positive row, and with k at least the longest row's
/// length, nothing else. Raising k never adds a word. It is a quotient of the prefix tree, and may
/// be nondeterministic. Negative rows, and the order of the rows, play no part.
///
/// **Costs.** Time is k passes over the prefix tree, and memory is linear in it. A step of the
/// budget is one pass. When the budget runs out, the result is that of the passes so far: a smaller k.
///
/// **Source.** Biermann and Feldman, "On the synthesis of finite-state machines from samples of
/// their behavior" (1972).
///
/// ```
/// use gi_algos::{KTails, Learner, Sample};
///
/// let nfa = KTails::new().k(1).learn(&Sample::from_strs(["orrrc"], [])?)?.model;
/// assert!(nfa.accepts_str("orrrrrrc") && !nfa.accepts_str("rc"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KTails {
    k: Option<usize>,
    accepted_tails: bool,
    budget: Budget,
}

/// The class of the states that neither accept nor have a future.
const NO_TAILS: u32 = 0;

/// The classes of states without transitions: `NO_TAILS`, and that of the accepting ones.
const LEAF_CLASSES: u32 = 2;

impl KTails {
    /// The k that is used unless another is set.
    pub const DEFAULT_K: usize = 2;

    /// The learner with k = 2, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many symbols ahead two states must agree; `None` is the default.
    #[must_use]
    pub fn k(mut self, k: impl Into<Option<usize>>) -> Self {
        self.k = k.into();
        self
    }

    /// Compares only the futures that end a positive row, as Biermann and Feldman do.
    #[must_use]
    pub fn accepted_tails(mut self, only_accepted: bool) -> Self {
        self.accepted_tails = only_accepted;
        self
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// From each state's class by its futures of some length, its class by those one symbol longer.
    fn refine(&self, tree: &Dfa, classes: &[u32], meter: &Meter) -> Result<Vec<u32>, Stop> {
        meter.spend(1)?;
        // A class is a list of transitions, numbered one link at a time after the two empty lists.
        let mut lists = HashMap::new();
        let class = |state: StateId| {
            if state.index().is_multiple_of(STATES_PER_CHECK) {
                meter.check()?;
            }
            let tails = tree
                .edges(state)
                .iter()
                .map(|&(symbol, child)| (symbol, classes[child.index()]));
            let tails = tails.filter(|&(_, class)| !self.accepted_tails || class != NO_TAILS);
            Ok(
                tails.fold(u32::from(tree.is_accepting(state)), |list, tail| {
                    let fresh = lists.len() as u32 + LEAF_CLASSES;
                    *lists.entry((list, tail)).or_insert(fresh)
                }),
            )
        };
        tree.states().map(class).collect()
    }
}

impl Learner<Sample> for KTails {
    type Model = Nfa;
    type Report = ();
    type Error = Infallible;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa>, Infallible> {
        let meter = self.budget.start();
        let k = self.k.unwrap_or(Self::DEFAULT_K);
        let tree = Dfa::prefix_tree(&sample.only_positives());
        if meter.check().is_ok() && sample.positives().all(|word| word.len() <= k) {
            return Ok(Learned {
                model: tree.minimize().into(),
                report: (),
                stop: Stop::Finished,
            });
        }
        let mut classes: Vec<u32> = tree
            .states()
            .map(|state| tree.is_accepting(state).into())
            .collect();
        let outcome = (0..k).try_for_each(|_| {
            classes = self.refine(&tree, &classes, &meter)?;
            Ok(())
        });
        let model = tree
            .quotient(&Partition::from_keys(classes))
            .expect("every state has a class");
        Ok(Learned {
            model,
            report: (),
            stop: Stop::of(outcome),
        })
    }
}
