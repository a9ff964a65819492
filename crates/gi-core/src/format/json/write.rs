//! Saving a model.

use std::fmt::{self, Display};

use serde_json::Value;

use super::{FORMAT, SavedSmoothing, VERSION};
use crate::format::append::append;
use crate::internal::render;
use crate::{Alphabet, Model, Transition};

impl Model {
    /// The model as a saved file. A deterministic one is numbered breadth-first in alphabet order,
    /// so that equal models are equal bytes.
    pub fn to_json(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let names = quoted(nfa.alphabet());
        let initial = match nfa.initial_states() {
            [only] => only.to_string(),
            several => list(several),
        };
        let mut text = format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"kind\": \"{}\",\n  \"alphabet\": {},\n  \
             \"states\": {},\n  \"initial\": {initial},\n  \"accepting\": [",
            model.kind(),
            list(&names),
            nfa.state_count(),
        );
        let mut separator = "";
        for state in nfa.accepting_states() {
            append!(&mut text, std::mem::replace(&mut separator, ", "), state);
        }
        text += "],\n  \"transitions\": [";
        let mut opener = "\n    [";
        for Transition { from, symbol, to } in nfa.transitions() {
            append!(
                &mut text,
                opener,
                from,
                ", ",
                names[symbol.index()],
                ", ",
                to,
                "]"
            );
            opener = ",\n    [";
        }
        text += if nfa.transition_count() == 0 {
            "]"
        } else {
            "\n  ]"
        };
        for (field, value) in model.own_fields() {
            text += &format!(",\n  \"{field}\": {value}");
        }
        text + "\n}\n"
    }

    /// The fields that only this kind has, in JSON.
    fn own_fields(&self) -> Vec<(&'static str, String)> {
        match self {
            Self::Dfa(_) | Self::Nfa(_) => Vec::new(),
            Self::Mealy(machine) => {
                let names = quoted(machine.output_alphabet());
                let outputs = machine
                    .transitions()
                    .map(|(_, output)| &names[output.index()]);
                vec![
                    ("output_alphabet", list(&names)),
                    ("outputs", list(outputs)),
                ]
            }
            Self::Moore(machine) => {
                let names = quoted(machine.output_alphabet());
                let name = |state| {
                    machine
                        .output(state)
                        .map_or("null", |output| &names[output.index()])
                };
                vec![
                    ("output_alphabet", list(&names)),
                    ("outputs", list(machine.as_dfa().states().map(name))),
                ]
            }
            Self::Pfa(pfa) => {
                let smoothing =
                    SavedSmoothing::serialize(&pfa.smoothing(), serde_json::value::Serializer);
                vec![
                    (
                        "weights",
                        list(pfa.transitions().map(|(_, weight)| Weight(weight))),
                    ),
                    (
                        "stop_weights",
                        list(
                            pfa.as_nfa()
                                .accepting_states()
                                .map(|state| Weight(pfa.stop_weight(state))),
                        ),
                    ),
                    ("smoothing", smoothing.unwrap_or_default().to_string()),
                ]
            }
        }
    }
}

/// Displays as its number does. Most are counts, and integers are several times quicker to write.
struct Weight(f64);

impl Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.0 as u32;
        if f64::from(count) == self.0 {
            count.fmt(f)
        } else {
            self.0.fmt(f)
        }
    }
}

fn quoted(alphabet: &Alphabet) -> Vec<String> {
    alphabet
        .names()
        .map(|name| Value::from(name).to_string())
        .collect()
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    let (mut text, mut buffer, mut separator) = ("[".to_owned(), String::new(), "");
    for item in items {
        append!(
            &mut text,
            std::mem::replace(&mut separator, ", "),
            render(&mut buffer, item)
        );
    }
    text + "]"
}
