//! Saving a model.

use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::calibration::SavedCalibration;
use super::layout::{Layout, TABLE_FIELD};
use super::{FORMAT, SavedSmoothing, VERSION, VERSION_FOR_LOGS};
use crate::format::LogSettings;
use crate::{Alphabet, Model, StateId, Transition};

/// About what a row of the table takes, so that the text is seldom moved as it grows.
const BYTES_PER_TRANSITION: usize = 32;

impl Model {
    /// The model as a saved file. A deterministic one is numbered breadth-first in alphabet order,
    /// so that equal models are equal bytes.
    pub fn to_json(&self) -> String {
        self.to_json_with(None)
    }

    /// As [`to_json`](Self::to_json), with the [`settings`](crate::format::SampleFile::settings) of
    /// the log that it learned from.
    pub fn to_json_with(&self, log: Option<&LogSettings>) -> String {
        let mut bytes = Vec::with_capacity(BYTES_PER_TRANSITION * self.as_nfa().transition_count());
        let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, Layout::default());
        Fields(&self.canonical(), log)
            .serialize(&mut serializer)
            .expect("names and numbers can be written to memory");
        bytes.push(b'\n');
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }
}

/// A model as the fields of its file.
struct Fields<'a>(&'a Model, Option<&'a LogSettings>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nfa = self.0.as_nfa();
        let names = quoted(nfa.alphabet())?;
        let calibration = match self.0 {
            Model::Pfa(pfa) => pfa.calibration().map(SavedCalibration::from),
            _ => None,
        };
        let is_for_logs = calibration.is_some() || self.1.is_some();
        let version = if is_for_logs {
            VERSION_FOR_LOGS
        } else {
            VERSION
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", FORMAT)?;
        map.serialize_entry("version", &version)?;
        map.serialize_entry("kind", self.0.kind())?;
        #[cfg(feature = "regex")]
        if let Model::Regex(acceptor) = self.0 {
            map.serialize_entry("regex", &acceptor.regex().to_string())?;
        }
        map.serialize_entry("alphabet", &names)?;
        map.serialize_entry("states", &nfa.state_count())?;
        match nfa.initial_states() {
            [only] => map.serialize_entry("initial", &only.number())?,
            several => map.serialize_entry(
                "initial",
                &List(|| several.iter().copied().map(StateId::number)),
            )?,
        }
        map.serialize_entry(
            "accepting",
            &List(|| nfa.accepting_states().map(StateId::number)),
        )?;
        let row =
            |Transition { from, symbol, to }| (from.number(), &names[symbol.index()], to.number());
        map.serialize_entry(TABLE_FIELD, &List(|| nfa.transitions().map(row)))?;
        serialize_own_fields(self.0, &mut map)?;
        // These come quoted, so that the layout takes none of their strings for the table's name.
        if let Some(calibration) = calibration {
            let calibration = to_raw_value(&calibration).map_err(S::Error::custom)?;
            map.serialize_entry("calibration", &calibration)?;
        }
        if let Some(log) = self.1 {
            map.serialize_entry("log", &to_raw_value(log).map_err(S::Error::custom)?)?;
        }
        map.end()
    }
}

/// The fields that only this kind of model has.
fn serialize_own_fields<M: SerializeMap>(model: &Model, map: &mut M) -> Result<(), M::Error> {
    match model {
        Model::Dfa(_) | Model::Nfa(_) | Model::Regex(_) => Ok(()),
        Model::Mealy(machine) => {
            let names = quoted(machine.output_alphabet())?;
            let outputs = || {
                machine
                    .transitions()
                    .map(|(_, output)| &names[output.index()])
            };
            map.serialize_entry("output_alphabet", &names)?;
            map.serialize_entry("outputs", &List(outputs))
        }
        Model::Moore(machine) => {
            let names = quoted(machine.output_alphabet())?;
            let name = |state| machine.output(state).map(|output| &names[output.index()]);
            map.serialize_entry("output_alphabet", &names)?;
            map.serialize_entry("outputs", &List(|| machine.as_dfa().states().map(name)))
        }
        Model::Pfa(pfa) => {
            let weights = || pfa.transitions().map(|(_, weight)| weight);
            let stop_weights = || {
                pfa.as_nfa()
                    .accepting_states()
                    .map(|state| pfa.stop_weight(state))
            };
            // A `Value` has its keys in alphabetical order, as the file does.
            let smoothing =
                SavedSmoothing::serialize(&pfa.smoothing(), serde_json::value::Serializer)
                    .map_err(M::Error::custom)?;
            map.serialize_entry("weights", &List(weights))?;
            map.serialize_entry("stop_weights", &List(stop_weights))?;
            map.serialize_entry("smoothing", &smoothing)
        }
    }
}

/// Each name in JSON, escaped once however often it is written.
fn quoted<E: Error>(alphabet: &Alphabet) -> Result<Vec<Box<RawValue>>, E> {
    alphabet
        .names()
        .map(|name| to_raw_value(name).map_err(E::custom))
        .collect()
}

/// A list whose items are made as they are written.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A plain loop: `collect_seq` folds, which is slower over the transitions of each state.
        let mut list = serializer.serialize_seq(None)?;
        for item in self.0() {
            list.serialize_element(&item)?;
        }
        list.end()
    }
}
