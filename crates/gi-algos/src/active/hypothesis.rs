//! From a hypothesis to a model.

use gi_core::{Alphabet, Dfa, MealyMachine, MooreMachine, StateId, Symbol, Transition};

use super::basis::Basis;
use super::observations::Observations;
use super::table::{INITIAL, Table};
use super::tree::Node;

/// A machine as a learner left it. A run that was cut short may lack transitions.
#[derive(Debug)]
pub struct Hypothesis {
    inputs: Alphabet,
    outputs: Alphabet,
    state_outputs: Vec<Option<Symbol>>,
    transitions: Vec<(Transition, Symbol)>,
}

impl Hypothesis {
    /// The complete machine, whose states are at `nodes`.
    pub fn complete(table: &Table, nodes: &[Node], seen: &Observations) -> Self {
        let steps = table
            .edges()
            .map(|edge| (table.transition(edge), table.output(edge)));
        Self::new(nodes, steps.collect(), seen)
    }

    /// The states, and the transitions whose targets are known.
    pub fn partial(basis: &Basis, seen: &Observations) -> Self {
        let known = basis
            .edges()
            .filter(|&edge| basis.is_inner(edge) || basis.is_identified(edge));
        let step = |edge| {
            let (from, input) = basis.origin(edge);
            let (to, output) = basis.step(&seen.tree, edge)?;
            Some((Transition::new(from, input, to), output))
        };
        Self::new(basis.states(), known.filter_map(step).collect(), seen)
    }

    fn new(
        nodes: &[Node],
        mut transitions: Vec<(Transition, Symbol)>,
        seen: &Observations,
    ) -> Self {
        let mut state_outputs = Vec::from_iter(nodes.iter().map(|&node| seen.tree.output(node)));
        // Outputs that were outvoted stay out of the alphabet.
        let mut is_used = vec![false; seen.outputs.len()];
        let on_transitions = transitions.iter().map(|step| &step.1);
        for output in on_transitions.chain(state_outputs.iter().flatten()) {
            is_used[output.index()] = true;
        }
        let (outputs, renamed) = seen.outputs.sorted_among(&is_used);
        let on_transitions = transitions.iter_mut().map(|step| &mut step.1);
        for output in on_transitions.chain(state_outputs.iter_mut().flatten()) {
            *output = renamed[output.index()];
        }
        Self {
            inputs: seen.inputs.clone(),
            outputs,
            state_outputs,
            transitions,
        }
    }

    pub fn into_mealy(self) -> MealyMachine {
        let state_count = self.state_outputs.len();
        MealyMachine::new(
            self.inputs,
            self.outputs,
            state_count,
            INITIAL,
            self.transitions,
        )
        .expect("a hypothesis is deterministic")
        .renumber()
    }

    pub fn into_moore(self) -> MooreMachine {
        let transitions = self.transitions.iter().map(|step| step.0);
        MooreMachine::new(
            self.inputs,
            self.outputs,
            self.state_outputs,
            INITIAL,
            transitions,
        )
        .expect("a hypothesis is deterministic")
        .renumber()
    }
}

/// The automaton with these transitions and these accepting states.
pub fn to_dfa(
    alphabet: &Alphabet,
    accepting: &[bool],
    transitions: impl IntoIterator<Item = Transition>,
) -> Dfa {
    let states = StateId::range(accepting.len()).filter(|state| accepting[state.index()]);
    Dfa::new(
        alphabet.clone(),
        accepting.len(),
        INITIAL,
        states,
        transitions,
    )
    .expect("a hypothesis is deterministic")
}
