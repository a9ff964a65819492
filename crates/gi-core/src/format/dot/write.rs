//! From a model to DOT.

use super::escape::{escape, escape_part};
use super::{CALIBRATION, START_NODE};
use crate::format::append::append;
use crate::{Model, Pfa, Smoothing, Transition};

/// Ends a quoted attribute, and starts the one that holds a weight.
const XLABEL: &str = "\", xlabel=\"";

impl Model {
    /// The model in DOT, in the dialect that Graphviz and AALpy load: one statement a line
    /// and one edge a symbol. A Mealy machine's edges read `input/output`, a Moore machine's
    /// states `name|output`, and a probabilistic automaton's weights are `xlabel`s. DOT has no
    /// place for symbols that no transition uses.
    pub fn to_dot(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let mut text = format!("digraph {} {{\nrankdir=LR;\n", model.kind());
        model.append_states(&mut text);
        model.append_edges(&mut text);
        let comment = match self {
            Self::Pfa(pfa) => comment(pfa),
            _ => String::new(),
        };
        for number in 0..nfa.initial_states().len().max(1) {
            text += &format!("{START_NODE}{number} [label=\"\", shape=\"none\"{comment}];\n");
        }
        for (number, state) in nfa.initial_states().iter().enumerate() {
            text += &format!("{START_NODE}{number} -> s{state};\n");
        }
        text + "}\n"
    }

    fn append_states(&self, text: &mut String) {
        for state in self.as_nfa().states() {
            let is_accepting = self.as_nfa().is_accepting(state) && !self.has_outputs();
            append!(text, "s", state, " [label=\"s", state);
            if let Self::Moore(machine) = self {
                let output = machine
                    .output_name(state)
                    .map(|name| escape_part(name, None))
                    .unwrap_or_default();
                append!(text, "|", output, "\", shape=\"box\", style=\"rounded");
            } else {
                let shape = if is_accepting {
                    "doublecircle"
                } else {
                    "circle"
                };
                append!(text, "\", shape=\"", shape);
            }
            if is_accepting && let Self::Pfa(pfa) = self {
                append!(text, XLABEL, pfa.stop_weight(state).to_string());
            }
            append!(text, "\"];\n");
        }
    }

    fn append_edges(&self, text: &mut String) {
        let is_mealy = matches!(self, Self::Mealy(_));
        let label = |name| {
            if is_mealy {
                escape_part(name, Some('/'))
            } else {
                escape(name)
            }
        };
        let labels = Vec::from_iter(self.alphabet().names().map(label));
        let mut edge = |Transition { from, symbol, to }, joint: &str, more: &str| {
            append!(
                text,
                "s",
                from,
                " -> s",
                to,
                " [label=\"",
                labels[symbol.index()],
                joint,
                more,
                "\"];\n"
            );
        };
        match self {
            Self::Mealy(machine) => {
                let outputs = Vec::from_iter(
                    machine
                        .output_alphabet()
                        .names()
                        .map(|name| escape_part(name, None)),
                );
                machine
                    .transitions()
                    .for_each(|(step, output)| edge(step, "/", &outputs[output.index()]));
            }
            Self::Pfa(pfa) => pfa
                .transitions()
                .for_each(|(step, weight)| edge(step, XLABEL, &weight.to_string())),
            _ => self
                .as_nfa()
                .transitions()
                .for_each(|step| edge(step, "", "")),
        }
    }
}

/// The attribute that holds what `pfa` has besides its weights, if anything.
fn comment(pfa: &Pfa) -> String {
    let mut words = match pfa.smoothing() {
        Smoothing::None if pfa.calibration().is_none() => return String::new(),
        Smoothing::None => "none".to_owned(),
        Smoothing::Backoff { strength } => format!("backoff {strength}"),
        Smoothing::Edits {
            insertion,
            deletion,
            substitution,
        } => format!("edits {insertion} {deletion} {substitution}"),
    };
    if let Some(calibration) = pfa.calibration() {
        words += &format!(
            " {CALIBRATION} {} {} {}",
            calibration.usual_peak, calibration.false_alarms, calibration.traces
        );
        for (score, level) in &calibration.thresholds {
            words += &format!(" {score} {level}");
        }
    }
    format!(", comment=\"{words}\"")
}
