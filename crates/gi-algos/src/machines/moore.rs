//! Learning a Moore machine.

use std::fmt::Display;

use gi_core::{
    Alphabet, Budget, Contradiction, Learned, Learner, Meter, MooreMachine, PrefixTree, Sample,
    StateId, Symbol, Traces,
};
use gi_lattice::merge::{Hypothesis, MergeReport, MergeRule};

use super::merging::{DEFAULT_STEPS, merge_each_way};
use super::output_tree::{OutputConflict, output_tree};
use crate::labelled::classes::Numbered;

/// Learns a Moore machine, from [`Traces`] with an output after each input, or from a [`Sample`]
/// whose labels are classes of any type that can be displayed.
///
/// **Guarantees.** The result gives every output and every class in the data, even when the budget
/// cuts the run short. A state that the data says nothing of has no output. The order of the rows
/// and the number of threads do not matter.
///
/// **Costs** and **source** are those of [`Mealy`](crate::Mealy), and so are its steps and their
/// default limit.
///
/// ```
/// use gi_algos::{Learner, Moore, SampleBuilder, Traces};
///
/// let mut classes = SampleBuilder::<&str>::new();
/// for (word, class) in [("", "idle"), ("a", "on"), ("aa", "on")] {
///     classes.push(word.chars(), class)?;
/// }
/// let machine = Moore::new().learn(&classes.build())?.model;
/// assert_eq!((machine.state_count(), machine.output_after(["a"; 9])), (2, Some("on")));
///
/// let from_traces = Moore::new().learn(&Traces::from_strs(["/idle a/on a/on"])?)?.model;
/// assert_eq!(from_traces, machine);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Moore {
    budget: Budget,
}

/// Known outputs must agree, and each pair that does is one unit of evidence.
struct AgreeingOutputs;

impl MergeRule for AgreeingOutputs {
    type State = Option<Symbol>;
    type Edge = ();
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;
    const VERDICTS_ARE_LOCAL: bool = true;

    #[inline]
    fn merge_states(&self, kept: Self::State, absorbed: Self::State) -> Option<(Self::State, u32)> {
        match (kept, absorbed) {
            (Some(_), Some(_)) => (kept == absorbed).then_some((kept, 1)),
            _ => Some((kept.or(absorbed), 0)),
        }
    }
}

impl Moore {
    /// The learner, with its default limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the machine as it stands.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    fn start(&self) -> Meter {
        self.budget.clone().or_steps(DEFAULT_STEPS).start()
    }
}

/// The machine of a prefix tree with these outputs at its nodes.
pub(crate) fn merge(
    tree: &PrefixTree,
    outputs: &[Option<Symbol>],
    names: Alphabet,
    meter: &Meter,
) -> Learned<MooreMachine, MergeReport> {
    let start = || {
        Hypothesis::new(
            &AgreeingOutputs,
            tree,
            |node: StateId| outputs[node.index()],
            |_| (),
        )
    };
    let Learned {
        model: merged,
        report,
        stop,
    } = merge_each_way(start, tree.alphabet().len(), meter);
    let dfa = merged.dfa;
    let model = MooreMachine::new(
        dfa.alphabet().clone(),
        names,
        merged.states,
        dfa.initial_state(),
        dfa.transitions(),
    )
    .expect("the merged automaton is deterministic, and its outputs are those of the data");
    Learned {
        model,
        report,
        stop,
    }
}

impl Learner<Traces> for Moore {
    type Model = MooreMachine;
    type Report = MergeReport;
    type Error = OutputConflict;

    fn learn(&self, traces: &Traces) -> Result<Learned<MooreMachine, MergeReport>, OutputConflict> {
        let meter = self.start();
        let (tree, outputs) = output_tree(traces, 0)?;
        Ok(merge(
            &tree,
            &outputs,
            traces.output_alphabet().clone(),
            &meter,
        ))
    }
}

impl<L: Display + Clone> Learner<Sample<L>> for Moore {
    type Model = MooreMachine;
    type Report = MergeReport;
    type Error = Contradiction;

    fn learn(
        &self,
        sample: &Sample<L>,
    ) -> Result<Learned<MooreMachine, MergeReport>, Contradiction> {
        let meter = self.start();
        let Numbered { names, sample } = Numbered::new(sample);
        let tree = PrefixTree::new(&sample, |_| true);
        Ok(merge(&tree, &tree.labels(&sample)?, names, &meter))
    }
}
