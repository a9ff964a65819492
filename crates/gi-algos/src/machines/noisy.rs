//! Learning a Mealy machine from traces in which some outputs are wrong.

use std::convert::Infallible;

use gi_core::{
    Budget, Dfa, Learned, Learner, MealyMachine, Meter, PrefixTree, StateId, Stop, Symbol, Traces,
};
use gi_lattice::merge::{Hypothesis, MergeReport};

use super::apartness::merge_by_apartness;
use super::mealy::Mealy;
use super::merging::{DEFAULT_STEPS, state_cost};
use super::tolerance::{Tally, Tolerance};
use crate::Noise;

/// The learner runs again if the share of wrong outputs is under this part of what was allowed.
const OVERESTIMATE: f64 = 0.5;
/// It then allows this many times that share.
const MARGIN: f64 = 1.25;
/// The chances with which noise alone may make a merge fail. Thin traces need the higher ones.
const RISKS: [f64; 3] = [1e-5, 1e-3, 3e-2];
/// The learner without noise may grow to so many states, however few a generous allowance has left.
const MIN_EXACT_STATES: usize = 32;

type Attempt = Learned<MealyMachine, NoisyMealyReport>;

/// Learns a Mealy machine from traces in which some outputs are wrong. [`Mealy::noise`] makes one.
///
/// It merges states whose outputs differ no more than the noise explains, and each transition gets
/// the output that it most often had.
///
/// **Guarantees.** The result reads every trace, and the report has every output that it does not give.
/// The noise is the rate that the tests of a merge allow for, not a bound on those. A state shows only
/// if it was seen to differ several times. Of the machines from a few strictnesses of the test, and the
/// one that [`Mealy`] finds, the result is the one that describes the traces in the fewest bits.
///
/// **Costs** are those of [`Mealy`], about five times over.
///
/// **Source.** A red-blue merging of states under a binomial test, as in ALERGIA (Carrasco and Oncina,
/// 1994).
///
/// ```
/// use gi_algos::{Learner, Mealy, Noise, Traces};
///
/// let mut lines = vec!["press/on press/off press/on press/off"; 20];
/// lines[7] = "press/on press/off press/off press/off";
/// let learned = Mealy::new().noise(Noise::Share(0.02)).learn(&Traces::from_strs(lines)?)?;
/// assert_eq!(learned.model.state_count(), 2);
/// assert_eq!((learned.report.suspects[0].trace, learned.report.suspects[0].step), (7, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NoisyMealy {
    pub(super) noise: Noise,
    pub(super) budget: Budget,
}

/// What [`NoisyMealy`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoisyMealyReport {
    /// The merges that gave the machine.
    pub merges: MergeReport,
    /// The outputs that it does not give, in order.
    pub suspects: Vec<Suspect>,
}

/// An output in the traces that is probably wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// The index of its trace.
    pub trace: usize,
    /// Its index in that trace.
    pub step: usize,
    /// The machine's output there, in the traces' alphabet of outputs.
    pub expected: Symbol,
}

impl Learner<Traces> for NoisyMealy {
    type Model = MealyMachine;
    type Report = NoisyMealyReport;
    type Error = Infallible;

    fn learn(
        &self,
        traces: &Traces,
    ) -> Result<Learned<MealyMachine, NoisyMealyReport>, Infallible> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let lengths = traces
            .iter()
            .map(|trace| trace.inputs.len() as u64 * u64::from(trace.count));
        let outputs = lengths.sum::<u64>().max(1);
        let share = |errors: u64| errors.max(1) as f64 / outputs as f64;
        let allowed = share(self.noise.allowance(outputs));
        let tree = PrefixTree::new(traces.inputs(), |_| true);
        let errors = |attempt: &Attempt| -> u64 {
            let suspects = attempt.report.suspects.iter();
            let traces = suspects.filter_map(|suspect| traces.get(suspect.trace));
            traces.map(|trace| u64::from(trace.count)).sum()
        };
        let bits = |attempt: &Attempt| description_length(&attempt.model, errors(attempt), outputs);
        let shorter = |best: Attempt, other: Attempt| {
            let is_better = other.stop.is_finished() && bits(&other) < bits(&best);
            if is_better { other } else { best }
        };
        let attempt =
            |noise, risk| merge(traces, &tree, &Tolerance::new(noise, risk, outputs), &meter);

        let mut best = attempt(allowed, RISKS[0]);
        if !best.stop.is_finished() {
            return Ok(best);
        }
        // A loose allowance hides the states that differ little.
        let found = share(errors(&best));
        let is_loose = found < OVERESTIMATE * allowed;
        let noise = if is_loose { MARGIN * found } else { allowed };
        for &risk in &RISKS[usize::from(!is_loose)..] {
            best = shorter(best, attempt(noise, risk));
        }

        let inputs = traces.input_alphabet().len();
        let cost = |states| state_cost(inputs, states) + inputs as u64 + 1;
        let most_states = MIN_EXACT_STATES.max(2 * best.model.state_count());
        let limit = (1..=most_states).map(cost).sum();
        if let Ok(exact) = Mealy::new()
            .budget(meter.remaining().with_steps(limit))
            .learn(traces)
        {
            let report = NoisyMealyReport {
                merges: exact.report,
                suspects: Vec::new(),
            };
            let Learned { model, stop, .. } = exact;
            best = shorter(
                best,
                Learned {
                    model,
                    report,
                    stop,
                },
            );
        }
        best.stop = Stop::of(meter.check());
        Ok(best)
    }
}

/// The bits for a machine, and for correcting `errors` of its `outputs`.
fn description_length(machine: &MealyMachine, errors: u64, outputs: u64) -> f64 {
    let output_bits = (machine.output_alphabet().len().max(1) as f64).log2();
    let target_bits = (machine.state_count() as f64).log2();
    let place_bits = (std::f64::consts::E * outputs as f64 / errors.max(1) as f64).log2();
    let transitions = machine.transitions().count() as f64;
    transitions * (target_bits + output_bits) + errors as f64 * (place_bits + output_bits)
}

fn merge(traces: &Traces, tree: &PrefixTree, tolerance: &Tolerance, meter: &Meter) -> Attempt {
    let mut tallies = vec![Tally::default(); tree.node_count()];
    for trace in traces.iter() {
        let mut node = StateId::new(0);
        for (&input, &output) in trace.inputs.iter().zip(trace.outputs) {
            node = tree.child(node, input).expect("the tree has every trace");
            tallies[node.index()] = tallies[node.index()].pooled(Tally::of(output, trace.count));
        }
    }
    let tally = |node: StateId| tallies[node.index()].settled();
    let mut hypothesis = Hypothesis::new(tolerance, tree, |_| (), tally);
    let mut merges = MergeReport::default();
    merges.tree_size = tree.node_count();
    let input_count = traces.input_alphabet().len();
    let cost = |states| state_cost(input_count, states);
    let merit = |agreement| tolerance.merit(agreement);
    let outcome = merge_by_apartness(&mut hypothesis, &mut merges, meter, cost, merit);
    let (model, suspects) = with_usual_outputs(&hypothesis.to_merged(|_| true).dfa, traces);
    Learned {
        model,
        report: NoisyMealyReport { merges, suspects },
        stop: Stop::of(outcome),
    }
}

/// The machine whose transitions give their most frequent outputs, and the outputs that it misses.
fn with_usual_outputs(dfa: &Dfa, traces: &Traces) -> (MealyMachine, Vec<Suspect>) {
    let transitions = Vec::from_iter(dfa.transitions());
    let place_of = |state: &mut StateId, input: &Symbol| {
        let place = dfa.transition_index(*state, *input);
        place.inspect(|&place| *state = transitions[place].to)
    };
    let mut counts: Vec<Vec<(Symbol, u64)>> = vec![Vec::new(); transitions.len()];
    for trace in traces.iter() {
        let places = trace.inputs.iter().scan(dfa.initial_state(), place_of);
        for (place, &output) in places.zip(trace.outputs) {
            match counts[place].iter_mut().find(|count| count.0 == output) {
                Some(count) => count.1 += u64::from(trace.count),
                None => counts[place].push((output, trace.count.into())),
            }
        }
    }
    let most_frequent = |counts: &Vec<(Symbol, u64)>| {
        let best = counts.iter().max_by_key(|count| (count.1, count.0));
        best.map_or_else(Symbol::default, |count| count.0)
    };
    let outputs = Vec::from_iter(counts.iter().map(most_frequent));
    let mut suspects = Vec::new();
    for (index, trace) in traces.iter().enumerate() {
        let places = trace.inputs.iter().scan(dfa.initial_state(), place_of);
        let steps = places.zip(trace.outputs).enumerate();
        let wrong = steps.filter(|&(_, (place, &output))| outputs[place] != output);
        suspects.extend(wrong.map(|(step, (place, _))| Suspect {
            trace: index,
            step,
            expected: outputs[place],
        }));
    }
    let machine = MealyMachine::new(
        traces.input_alphabet().clone(),
        traces.output_alphabet().clone(),
        dfa.state_count(),
        dfa.initial_state(),
        transitions.iter().copied().zip(outputs),
    );
    (
        machine.expect("the merged automaton is deterministic"),
        suspects,
    )
}
