//! Saving a model.

use serde_json::Value;

use super::{FORMAT, SavedSmoothing, VERSION};
use crate::{Model, Transition};

impl Model {
    /// The model as a saved file. A deterministic one is numbered breadth-first in alphabet order,
    /// so that equal models are equal bytes.
    pub fn to_json(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let names: Vec<String> = nfa.alphabet().names().map(|name| Value::from(name).to_string()).collect();
        let initial = match nfa.initial_states() {
            [only] => only.to_string(),
            several => list(several),
        };
        let mut text = format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"kind\": \"{}\",\n  \"alphabet\": {},\n  \
             \"states\": {},\n  \"initial\": {initial},\n  \"accepting\": {},\n  \"transitions\": [",
            model.kind(),
            list(&names),
            nfa.state_count(),
            list(nfa.accepting_states()),
        );
        let mut separator = "";
        for Transition { from, symbol, to } in nfa.transitions() {
            text += &format!("{separator}\n    [{from}, {}, {to}]", names[symbol.index()]);
            separator = ",";
        }
        text += if nfa.transition_count() == 0 { "]" } else { "\n  ]" };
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
                let names = machine.output_alphabet();
                vec![
                    ("output_alphabet", list(names.names().map(Value::from))),
                    ("outputs", list(machine.transitions().map(|(_, output)| Value::from(&names[output])))),
                ]
            }
            Self::Moore(machine) => vec![
                ("output_alphabet", list(machine.output_alphabet().names().map(Value::from))),
                (
                    "outputs",
                    list(machine.as_dfa().states().map(|state| Value::from(machine.output_name(state)))),
                ),
            ],
            Self::Pfa(pfa) => {
                let smoothing = SavedSmoothing::serialize(&pfa.smoothing(), serde_json::value::Serializer);
                vec![
                    ("weights", list(pfa.transitions().map(|(_, weight)| weight))),
                    (
                        "stop_weights",
                        list(pfa.as_nfa().accepting_states().map(|state| pfa.stop_weight(state))),
                    ),
                    ("smoothing", smoothing.unwrap_or_default().to_string()),
                ]
            }
        }
    }
}

fn list(items: impl IntoIterator<Item: ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
