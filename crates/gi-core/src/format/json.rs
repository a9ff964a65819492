//! The saved model, format version 1.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{ParseError, ParseErrorKind, without_mark};
use crate::{Alphabet, AutomatonError, Dfa, MAX_STATES, Model, Nfa, Pfa, Smoothing, StateId, Transition};

const FORMAT: &str = "gi-model";
const VERSION: u64 = 1;

/// What every version has. It is read first, since a later version's other fields may be anything.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

/// Values stay raw until they are checked, so that an error can name their line.
#[derive(Deserialize)]
struct Saved<'a> {
    #[serde(borrow)]
    kind: &'a RawValue,
    alphabet: Vec<String>,
    states: &'a RawValue,
    initial: &'a RawValue,
    accepting: Vec<&'a RawValue>,
    transitions: Vec<&'a RawValue>,
    weights: Option<Vec<f64>>,
    stop_weights: Option<Vec<f64>>,
    #[serde(default, with = "SavedSmoothing")]
    smoothing: Smoothing,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Smoothing", tag = "method", rename_all = "lowercase")]
enum SavedSmoothing {
    None,
    Backoff { strength: f64 },
    Edits { insertion: f64, deletion: f64, substitution: f64 },
}

/// The fields that every kind has, in the file's order, and within range.
struct Parts {
    alphabet: Alphabet,
    state_count: usize,
    initial: Vec<StateId>,
    accepting: Vec<StateId>,
    transitions: Vec<Transition>,
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// The whole text, against which raw values are located.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn parse<T: Deserialize<'a>>(self) -> Result<T, ParseError> {
        serde_json::from_str(self.0).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = if error.is_eof() { "the file is cut short" } else { cause };
            ParseErrorKind::Invalid(format!("not a saved model: {cause}")).at(error.line())
        })
    }

    fn error(self, value: &RawValue, kind: impl Into<ParseErrorKind>) -> ParseError {
        let offset = value.get().as_ptr().addr() - self.0.as_ptr().addr();
        kind.into().at(1 + self.0[..offset].matches('\n').count())
    }

    fn unexpected(self, value: &RawValue, expected: &'static str) -> ParseError {
        self.error(value, ParseErrorKind::unexpected(expected, Some(value.get().trim_matches('"'))))
    }

    fn value<T: Deserialize<'a>>(self, value: &'a RawValue, expected: &'static str) -> Result<T, ParseError> {
        serde_json::from_str(value.get()).map_err(|_| self.unexpected(value, expected))
    }

    fn check_envelope(self) -> Result<(), ParseError> {
        let Envelope { format: Some(format), version: Some(version) } = self.parse()? else {
            return Err(ParseErrorKind::Invalid(
                "not a saved model: it lacks \"format\" or \"version\"".into(),
            )
            .at(None));
        };
        if self.value::<String>(format, "the format gi-model")? != FORMAT {
            return Err(self.unexpected(format, "the format gi-model"));
        }
        match self.value(version, "a version number")? {
            VERSION => Ok(()),
            other => Err(self.error(version, ParseErrorKind::UnsupportedVersion(other))),
        }
    }

    fn parts(self, saved: &Saved<'a>) -> Result<Parts, ParseError> {
        let alphabet = Alphabet::new(&saved.alphabet);
        let state_count: usize = self.value(saved.states, "a number of states")?;
        // Memory must follow from the file's size, not from a number in it.
        if state_count > MAX_STATES.max(self.0.len()) {
            return Err(self.unexpected(saved.states, "no more states than the file could describe"));
        }
        let in_range = |value, number| match StateId::new(number) {
            state if state.index() < state_count => Ok(state),
            state => Err(self.error(value, AutomatonError::StateOutOfRange { state, state_count })),
        };
        let states = |values: &[&'a RawValue]| -> Result<Vec<StateId>, ParseError> {
            values.iter().map(|&value| in_range(value, self.value(value, "a state's number")?)).collect()
        };
        let transition = |&value: &&'a RawValue| {
            let (from, Name(name), to) = self.value(value, "a transition [state, \"symbol\", state]")?;
            let unknown =
                || self.error(value, ParseErrorKind::unexpected("a symbol of the alphabet", Some(&name)));
            Ok(Transition::new(
                in_range(value, from)?,
                alphabet.symbol(&name).ok_or_else(unknown)?,
                in_range(value, to)?,
            ))
        };
        let transitions = saved.transitions.iter().map(transition).collect::<Result<Vec<_>, ParseError>>()?;
        let initial = serde_json::from_str(saved.initial.get()).unwrap_or_else(|_| vec![saved.initial]);
        let (initial, accepting) = (states(&initial)?, states(&saved.accepting)?);
        Ok(Parts { alphabet, state_count, initial, accepting, transitions })
    }

    fn automaton(self, saved: &Saved<'a>) -> Result<Nfa, ParseError> {
        let Parts { alphabet, state_count, initial, accepting, transitions } = self.parts(saved)?;
        Nfa::new(alphabet, state_count, initial, accepting, transitions)
            .map_err(|error| ParseErrorKind::from(error).at(None))
    }

    fn probabilistic(self, saved: &Saved<'a>) -> Result<Pfa, ParseError> {
        let Parts { alphabet, state_count, initial, accepting, transitions } = self.parts(saved)?;
        let [initial] = initial[..] else { return Err(self.unexpected(saved.initial, "one initial state")) };
        let stops = paired(accepting, &saved.stop_weights, "stop_weights", "accepting state")?;
        let transitions = paired(transitions, &saved.weights, "weights", "transition")?;
        Pfa::new(alphabet, state_count, initial, stops, transitions)
            .and_then(|pfa| pfa.with_smoothing(saved.smoothing))
            .map_err(|error| ParseErrorKind::Invalid(error.to_string()).at(None))
    }

    fn deterministic(self, saved: &Saved<'a>) -> Result<Dfa, ParseError> {
        Dfa::try_from(self.automaton(saved)?).map_err(|error| {
            let is_culprit = |value: &&&RawValue| match (
                &error,
                serde_json::from_str::<(u32, Name<'_>, u32)>(value.get()),
            ) {
                (AutomatonError::Nondeterministic { state, symbol }, Ok((from, Name(name), _))) => {
                    from == state.number() && name == *symbol
                }
                _ => false,
            };
            let culprit = saved.transitions.iter().rfind(is_culprit).unwrap_or(&saved.initial);
            self.error(culprit, error)
        })
    }
}

/// Each part with its entry in the list `field`, which must have one for each.
fn paired<P, V: Clone>(
    parts: Vec<P>,
    values: &Option<Vec<V>>,
    field: &str,
    part: &str,
) -> Result<impl Iterator<Item = (P, V)>, ParseError> {
    match values {
        Some(values) if values.len() == parts.len() => Ok(parts.into_iter().zip(values.iter().cloned())),
        _ => {
            Err(ParseErrorKind::Invalid(format!("\"{field}\" must be a list with an entry for each {part}"))
                .at(None))
        }
    }
}

impl Model {
    /// Reads a saved model. Fields that it does not know are passed over.
    pub fn from_json(text: &str) -> Result<Self, ParseError> {
        let source = Source(without_mark(text));
        source.check_envelope()?;
        let saved: Saved<'_> = source.parse()?;
        match source.value::<String>(saved.kind, "a kind of model")?.as_str() {
            "dfa" => source.deterministic(&saved).map(Self::Dfa),
            "nfa" => source.automaton(&saved).map(Self::Nfa),
            "pfa" => source.probabilistic(&saved).map(Self::Pfa),
            _ => Err(source.unexpected(saved.kind, "the kind dfa, nfa or pfa")),
        }
    }

    /// The model as a saved file. A deterministic one is numbered breadth-first in alphabet order,
    /// so that equal models are equal bytes.
    pub fn to_json(&self) -> String {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let names: Vec<String> =
            nfa.alphabet().names().map(|name| serde_json::Value::from(name).to_string()).collect();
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
