//! Learning a Mealy machine.

use gi_core::{Budget, Learned, Learner, MealyMachine, StateId, Symbol, Traces};
use gi_lattice::merge::{Hypothesis, MergeReport, MergeRule};

use super::merging::{DEFAULT_STEPS, merge_each_way};
use super::noisy::NoisyMealy;
use super::output_tree::{OutputConflict, output_tree};
use crate::Noise;

/// Learns a Mealy machine from input/output traces, by merging the states of their prefix tree that
/// never answer an input differently.
///
/// It merges by evidence, as EDSM does, in standard order, as RPNI does, and by apartness, as L# does,
/// and keeps the smallest machine. [`Vouching`](crate::Vouching) tells how far the traces determine it.
///
/// **Guarantees.** The result replays every trace, even when the budget cuts the run short. If the
/// traces include a machine's [`characteristic_traces`](crate::generate::characteristic_traces), a
/// finished run gives that machine, minimised. The order of the traces and the number of threads do
/// not matter.
///
/// **Costs.** Memory is linear in the traces. Time is near linear on plenty of them, and at
/// worst that of [`Strategy::BestEvidence`](gi_lattice::merge::Strategy::BestEvidence).
/// A merge is one step of the budget. The nth state costs n steps for each input, counting from 8 to
/// 64 inputs, and one more for every two inputs. Unless time or steps are limited, the limit is four
/// million steps, or up to 1,000 states: traces that need more are most often not those of a
/// deterministic system.
///
/// **Source.** RPNI (Oncina and García, 1992) and EDSM (Lang, Pearlmutter and Price, 1998), with
/// outputs in the place of labels.
///
/// ```
/// use gi_algos::{Learner, Mealy, Traces};
///
/// let traces = Traces::from_strs(["press/on press/off press/on"])?;
/// let lamp = Mealy::new().learn(&traces)?.model;
/// assert_eq!(lamp.state_count(), 2);
/// assert_eq!(lamp.run(["press"; 4])[3], Some("off"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Mealy {
    budget: Budget,
}

/// Outputs must agree, and each pair that does is one unit of evidence.
struct AgreeingOutputs;

impl MergeRule for AgreeingOutputs {
    type State = ();
    type Edge = Symbol;
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;
    const VERDICTS_ARE_LOCAL: bool = true;

    #[inline]
    fn merge_states(&self, (): (), (): ()) -> Option<((), u32)> {
        Some(((), 0))
    }

    #[inline]
    fn merge_edges(&self, kept: Symbol, absorbed: Symbol) -> Option<(Symbol, u32)> {
        (kept == absorbed).then_some((kept, 1))
    }
}

impl Mealy {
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

    /// The learner for traces in which up to so many outputs are wrong.
    pub fn noise(self, noise: Noise) -> NoisyMealy {
        let budget = self.budget;
        NoisyMealy { noise, budget }
    }
}

impl Learner<Traces> for Mealy {
    type Model = MealyMachine;
    type Report = MergeReport;
    type Error = OutputConflict;

    fn learn(&self, traces: &Traces) -> Result<Learned<MealyMachine, MergeReport>, OutputConflict> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let inputs = traces.input_alphabet();
        let (tree, outputs) = output_tree(traces, 1)?;
        let output =
            |child: StateId| outputs[child.index()].expect("every input of a trace has an output");
        let start = || Hypothesis::new(&AgreeingOutputs, &tree, |_| (), output);
        let Learned {
            model: merged,
            report,
            stop,
        } = merge_each_way(start, inputs.len(), &meter);
        let dfa = &merged.dfa;
        let output_alphabet = traces.output_alphabet().clone();
        let transitions = dfa.transitions().zip(merged.edges.iter().copied());
        let model = MealyMachine::new(
            inputs.clone(),
            output_alphabet,
            dfa.state_count(),
            dfa.initial_state(),
            transitions,
        )
        .expect("the merged automaton is deterministic, and its outputs are those of the traces");
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}
