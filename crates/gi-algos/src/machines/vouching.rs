//! How far traces determine a Mealy machine.

use gi_core::{MealyMachine, StateId, Symbol, Traces};

/// What some traces leave open about a Mealy machine that was learned from them.
///
/// Nothing can show that a system has no state which the traces never revealed.
///
/// ```
/// use gi_algos::{Learner, Mealy, Traces, Vouching};
///
/// let vouching = |trace| -> Result<_, Box<dyn std::error::Error>> {
///     let traces = Traces::from_strs([trace])?;
///     Ok(Vouching::new(&Mealy::new().learn(&traces)?.model, &traces))
/// };
/// // Nothing shows where the second press leads, until there is a third.
/// assert_eq!(vouching("press/on press/off")?.unconfirmed, 1);
/// assert!(vouching("press/on press/off press/on")?.is_whole());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Vouching {
    /// The machine's transitions.
    pub transitions: usize,
    /// Those that could lead to another of its states, as far as the traces show.
    pub unconfirmed: usize,
    /// The pairs of a state and an input that it has no transition for.
    pub missing: usize,
}

/// The rest of a trace, in the machine's own symbols.
type Rest<'a> = &'a [(Symbol, Symbol)];

impl Vouching {
    /// Tries each other target for each transition, until the traces refute it.
    pub fn new(machine: &MealyMachine, traces: &Traces) -> Self {
        let inputs = traces
            .input_alphabet()
            .translation_to(machine.input_alphabet());
        let outputs = traces
            .output_alphabet()
            .translation_to(machine.output_alphabet());
        let translated = Vec::from_iter(traces.iter().map(|trace| {
            let steps = trace.inputs.iter().zip(trace.outputs);
            let known = |(input, output): (&Symbol, &Symbol)| {
                Some((
                    inputs[input.index()]?,
                    outputs[output.index()].unwrap_or(UNKNOWN),
                ))
            };
            Vec::from_iter(steps.map_while(known))
        }));
        let transitions = Vec::from_iter(machine.transitions().map(|step| step.0));
        let mut rests: Vec<Vec<Rest<'_>>> = vec![Vec::new(); transitions.len()];
        for steps in &translated {
            let mut state = machine.initial_state();
            for (at, &(input, _)) in steps.iter().enumerate() {
                let Some(place) = machine.as_dfa().transition_index(state, input) else {
                    break;
                };
                rests[place].push(&steps[at + 1..]);
                state = transitions[place].to;
            }
        }
        let mut unconfirmed = 0;
        for (transition, rests) in transitions.iter().zip(&mut rests) {
            let others =
                StateId::range(machine.state_count()).filter(|&other| other != transition.to);
            let mut is_refuted = |other| {
                let refutes = |rest: &Rest<'_>| refutes(machine, [transition.to, other], rest);
                // What refuted one state is likely to refute the next.
                let found = rests.iter().position(refutes);
                found
                    .inspect(|&found| rests[..=found].rotate_right(1))
                    .is_some()
            };
            unconfirmed += usize::from(!others.into_iter().all(&mut is_refuted));
        }
        let pairs = machine
            .state_count()
            .saturating_mul(machine.input_alphabet().len());
        Self {
            transitions: transitions.len(),
            unconfirmed,
            missing: pairs - transitions.len(),
        }
    }

    /// Whether the machine has every transition, and each is confirmed.
    pub fn is_whole(&self) -> bool {
        self.unconfirmed == 0 && self.missing == 0
    }
}

/// An output that the machine never gives.
const UNKNOWN: Symbol = Symbol::new(u32::MAX);

/// Whether `rest` has an output that is right from the first state, and wrong from the second.
fn refutes(machine: &MealyMachine, [mut ours, mut other]: [StateId; 2], rest: Rest<'_>) -> bool {
    for &(input, output) in rest {
        let steps = machine.step(ours, input).zip(machine.step(other, input));
        let Some((our_step, other_step)) = steps.filter(|_| ours != other) else {
            return false;
        };
        if our_step.1 == output && other_step.1 != output {
            return true;
        }
        ours = our_step.0;
        other = other_step.0;
    }
    false
}
