//! From a model to DOT.

use super::START_NODE;
use super::escape::{escape, escape_part};
use crate::{Model, Smoothing, StateId, Transition};

impl Model {
    /// The model in DOT, in the dialect that Graphviz, AALpy and LearnLib all load: one statement
    /// a line and one edge a symbol. A Mealy machine's edges read `input/output`, a Moore machine's
    /// states `name|output`, and a probabilistic automaton's weights are `xlabel`s. DOT has no
    /// place for symbols that no transition uses.
    pub fn to_dot(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let mut text = format!("digraph {} {{\nrankdir=LR;\n", model.kind());
        for state in nfa.states() {
            text += &format!("s{state} [{}];\n", model.state_attributes(state));
        }
        for (Transition { from, to, .. }, attributes) in nfa.transitions().zip(model.edge_attributes()) {
            text += &format!("s{from} -> s{to} [{attributes}];\n");
        }
        let smoothing = match if let Self::Pfa(pfa) = self { pfa.smoothing() } else { Smoothing::None } {
            Smoothing::None => String::new(),
            Smoothing::Backoff { strength } => format!(", comment=\"backoff {strength}\""),
            Smoothing::Edits { insertion, deletion, substitution } => {
                format!(", comment=\"edits {insertion} {deletion} {substitution}\"")
            }
        };
        for number in 0..nfa.initial_states().len().max(1) {
            text += &format!("{START_NODE}{number} [label=\"\", shape=\"none\"{smoothing}];\n");
        }
        for (number, state) in nfa.initial_states().iter().enumerate() {
            text += &format!("{START_NODE}{number} -> s{state};\n");
        }
        text + "}\n"
    }

    fn state_attributes(&self, state: StateId) -> String {
        let is_accepting = self.as_nfa().is_accepting(state) && !self.has_outputs();
        let plain =
            format!("label=\"s{state}\", shape=\"{}\"", if is_accepting { "doublecircle" } else { "circle" });
        match self {
            Self::Moore(machine) => {
                let output =
                    machine.output_name(state).map(|name| escape_part(name, None)).unwrap_or_default();
                format!("label=\"s{state}|{output}\", shape=\"box\", style=\"rounded\"")
            }
            Self::Pfa(pfa) if is_accepting => format!("{plain}, xlabel=\"{}\"", pfa.stop_weight(state)),
            _ => plain,
        }
    }

    fn edge_attributes(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let names = self.alphabet().names();
        if let Self::Mealy(machine) = self {
            let inputs: Vec<String> = names.map(|name| escape_part(name, Some('/'))).collect();
            let outputs: Vec<String> =
                machine.output_alphabet().names().map(|name| escape_part(name, None)).collect();
            let label = move |(edge, output): (Transition, crate::Symbol)| {
                format!("label=\"{}/{}\"", inputs[edge.symbol.index()], outputs[output.index()])
            };
            return Box::new(machine.transitions().map(label));
        }
        let labels: Vec<String> = names.map(|name| format!("label=\"{}\"", escape(name))).collect();
        match self {
            Self::Pfa(pfa) => {
                Box::new(pfa.transitions().map(move |(edge, weight)| {
                    format!("{}, xlabel=\"{weight}\"", labels[edge.symbol.index()])
                }))
            }
            _ => Box::new(self.as_nfa().transitions().map(move |edge| labels[edge.symbol.index()].clone())),
        }
    }
}
