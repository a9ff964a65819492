//! Models from their states and transitions. State 0 is the initial one.

use gi_core::{Alphabet, Dfa, MealyMachine, MooreMachine, StateId, Symbol, Transition};
use pyo3::prelude::*;

use crate::failure::Failure;
use crate::model::Model;

/// A state, the name of a symbol, and the next state.
type Step = (u32, String, u32);

const INITIAL: StateId = StateId::new(0);

/// The alphabet of `names`, and the symbol of each.
fn encode<'a>(names: impl Iterator<Item = &'a String> + Clone) -> (Alphabet, Vec<Symbol>) {
    let alphabet = Alphabet::new(names.clone());
    let symbols = names.filter_map(|name| alphabet.symbol(name)).collect();
    (alphabet, symbols)
}

fn transitions(steps: &[Step]) -> (Alphabet, Vec<Transition>) {
    let (alphabet, symbols) = encode(steps.iter().map(|step| &step.1));
    let transition = |(&(from, _, to), symbol): (&Step, _)| {
        Transition::new(StateId::new(from), symbol, StateId::new(to))
    };
    let transitions = steps.iter().zip(symbols).map(transition).collect();
    (alphabet, transitions)
}

#[pyfunction]
pub fn dfa(steps: Vec<Step>, accepts: Vec<bool>) -> Result<Model, Failure> {
    let (alphabet, transitions) = transitions(&steps);
    let accepting = StateId::range(accepts.len()).filter(|state| accepts[state.index()]);
    let dfa = Dfa::new(alphabet, accepts.len(), INITIAL, accepting, transitions);
    dfa.map(Model::new).map_err(Failure::value)
}

/// There is one of `outputs` for each step.
#[pyfunction]
pub fn mealy(steps: Vec<Step>, outputs: Vec<String>, states: usize) -> Result<Model, Failure> {
    let (inputs, transitions) = transitions(&steps);
    let (outputs, symbols) = encode(outputs.iter());
    let transitions = transitions.into_iter().zip(symbols);
    let machine = MealyMachine::new(inputs, outputs, states, INITIAL, transitions);
    machine.map(Model::new).map_err(Failure::value)
}

/// There is one of `outputs` for each state.
#[pyfunction]
pub fn moore(steps: Vec<Step>, outputs: Vec<String>) -> Result<Model, Failure> {
    let (inputs, transitions) = transitions(&steps);
    let (outputs, symbols) = encode(outputs.iter());
    let symbols = symbols.into_iter().map(Some);
    let machine = MooreMachine::new(inputs, outputs, symbols, INITIAL, transitions);
    machine.map(Model::new).map_err(Failure::value)
}
