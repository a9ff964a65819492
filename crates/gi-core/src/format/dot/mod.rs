//! Graphviz DOT, both ways.

mod escape;
mod lexer;
mod parser;
mod read;

use crate::{Model, Transition};

/// The invisible node whose edge marks an initial state, as AALpy and LearnLib name it.
const START_NODE: &str = "__start";

impl Model {
    /// The model in DOT, in the dialect that Graphviz, AALpy and LearnLib all load: one statement
    /// a line and one edge a symbol. DOT has no place for symbols that no transition uses.
    pub fn to_dot(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let labels: Vec<String> = nfa.alphabet().names().map(escape::quote).collect();
        let mut text = format!("digraph {} {{\nrankdir=LR;\n", model.kind());
        for state in nfa.states() {
            let shape = if nfa.is_accepting(state) { "doublecircle" } else { "circle" };
            text += &format!("s{state} [label=\"s{state}\", shape=\"{shape}\"];\n");
        }
        for Transition { from, symbol, to } in nfa.transitions() {
            text += &format!("s{from} -> s{to} [label={}];\n", labels[symbol.index()]);
        }
        for number in 0..nfa.initial_states().len().max(1) {
            text += &format!("{START_NODE}{number} [label=\"\", shape=\"none\"];\n");
        }
        for (number, state) in nfa.initial_states().iter().enumerate() {
            text += &format!("{START_NODE}{number} -> s{state};\n");
        }
        text + "}\n"
    }
}
