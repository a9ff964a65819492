//! Loading a saved model.

use std::borrow::Cow;

use hashbrown::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::calibration::SavedCalibration;
use super::{FORMAT, SavedSmoothing, VERSION, VERSION_FOR_LOGS};
use crate::format::lines::count_line_ends;
use crate::format::{LogSettings, ModelFile, ParseError, ParseErrorKind};
use crate::{
    Alphabet, AutomatonError, Dfa, MAX_STATES, MealyMachine, Model, MooreMachine, Nfa, Pfa,
    Smoothing, StateId, Symbol, Transition,
};

/// What every version has. A later version's other fields may be anything.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

/// Values stay raw until they are checked, so that an error can name their line. Transitions are most
/// of a file, so theirs is looked for only when one is wrong.
#[derive(Deserialize)]
struct Saved<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    version: Option<&'a RawValue>,
    kind: &'a RawValue,
    #[cfg(feature = "regex")]
    regex: Option<&'a RawValue>,
    alphabet: Vec<String>,
    states: &'a RawValue,
    initial: &'a RawValue,
    accepting: Vec<&'a RawValue>,
    transitions: Vec<SavedTransition<'a>>,
    output_alphabet: Option<Vec<String>>,
    outputs: Option<Vec<&'a RawValue>>,
    weights: Option<Vec<f64>>,
    stop_weights: Option<Vec<f64>>,
    #[serde(default, with = "SavedSmoothing")]
    smoothing: Smoothing,
    calibration: Option<SavedCalibration>,
    log: Option<LogSettings>,
}

type SavedTransition<'a> = (u32, Name<'a>, u32);

#[derive(Deserialize)]
struct RawTransitions<'a> {
    #[serde(borrow)]
    transitions: Vec<&'a RawValue>,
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
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            let cause = if error.is_eof() {
                "the file is cut short"
            } else {
                cause
            };
            ParseErrorKind::Invalid(format!("not a saved model: {cause}")).at(error.line())
        })
    }

    fn error(self, value: &RawValue, kind: impl Into<ParseErrorKind>) -> ParseError {
        let offset = value.get().as_ptr().addr() - self.0.as_ptr().addr();
        kind.into().at(1 + count_line_ends(&self.0[..offset]))
    }

    fn unexpected(self, value: &RawValue, expected: &'static str) -> ParseError {
        self.error(
            value,
            ParseErrorKind::unexpected(expected, Some(value.get().trim_matches('"'))),
        )
    }

    fn value<T: Deserialize<'a>>(
        self,
        value: &'a RawValue,
        expected: &'static str,
    ) -> Result<T, ParseError> {
        serde_json::from_str(value.get()).map_err(|_| self.unexpected(value, expected))
    }

    fn raw_transitions(self) -> Vec<&'a RawValue> {
        self.parse()
            .map(|raw: RawTransitions<'_>| raw.transitions)
            .unwrap_or_default()
    }

    fn transition_error(self, index: usize, kind: ParseErrorKind) -> ParseError {
        match self.raw_transitions().get(index) {
            Some(value) => self.error(value, kind),
            None => kind.at(None),
        }
    }

    fn saved(self) -> Result<Saved<'a>, ParseError> {
        let saved: Saved<'a> = self.parse().or_else(|error| {
            // Another version, or a transition of another shape, says more than serde's message.
            self.check_envelope(self.parse()?)?;
            for value in self.raw_transitions() {
                self.value::<SavedTransition<'_>>(
                    value,
                    "a transition [state, \"symbol\", state]",
                )?;
            }
            Err(error)
        })?;
        self.check_envelope(Envelope {
            format: saved.format,
            version: saved.version,
        })?;
        Ok(saved)
    }

    fn check_envelope(self, envelope: Envelope<'a>) -> Result<(), ParseError> {
        let Envelope {
            format: Some(format),
            version: Some(version),
        } = envelope
        else {
            return Err(ParseErrorKind::Invalid(
                "not a saved model: it lacks \"format\" or \"version\"".into(),
            )
            .at(None));
        };
        if self.value::<String>(format, "the format gi-model")? != FORMAT {
            return Err(self.unexpected(format, "the format gi-model"));
        }
        match self.value(version, "a version number")? {
            VERSION | VERSION_FOR_LOGS => Ok(()),
            other => Err(self.error(version, ParseErrorKind::UnsupportedVersion(other))),
        }
    }

    fn parts(self, saved: &Saved<'a>) -> Result<Parts, ParseError> {
        let alphabet = Alphabet::new(&saved.alphabet);
        let state_count: usize = self.value(saved.states, "a number of states")?;
        // Memory must follow from the file's size, not from a number in it.
        if state_count > MAX_STATES.max(self.0.len()) {
            return Err(
                self.unexpected(saved.states, "no more states than the file could describe")
            );
        }
        let in_range = |number| match StateId::new(number) {
            state if state.index() < state_count => Ok(state),
            state => Err(ParseErrorKind::from(AutomatonError::StateOutOfRange {
                state,
                state_count,
            })),
        };
        let states = |values: &[&'a RawValue]| -> Result<Vec<StateId>, ParseError> {
            let state = |&value| {
                in_range(self.value(value, "a state's number")?)
                    .map_err(|kind| self.error(value, kind))
            };
            values.iter().map(state).collect()
        };
        let symbols: HashMap<&str, Symbol> = alphabet.names().zip(alphabet.symbols()).collect();
        let transition = |(from, Name(name), to): &SavedTransition<'_>| {
            let unknown = || ParseErrorKind::unexpected("a symbol of the alphabet", Some(name));
            Ok(Transition::new(
                in_range(*from)?,
                *symbols.get(&**name).ok_or_else(unknown)?,
                in_range(*to)?,
            ))
        };
        let mut transitions = Vec::with_capacity(saved.transitions.len());
        for (index, given) in saved.transitions.iter().enumerate() {
            transitions.push(transition(given).map_err(|kind| self.transition_error(index, kind))?);
        }
        drop(symbols);
        let initial =
            serde_json::from_str(saved.initial.get()).unwrap_or_else(|_| vec![saved.initial]);
        let initial = states(&initial)?;
        let accepting = states(&saved.accepting)?;
        Ok(Parts {
            alphabet,
            state_count,
            initial,
            accepting,
            transitions,
        })
    }

    fn automaton(self, saved: &Saved<'a>) -> Result<Nfa, ParseError> {
        let Parts {
            alphabet,
            state_count,
            initial,
            accepting,
            transitions,
        } = self.parts(saved)?;
        Nfa::new(alphabet, state_count, initial, accepting, transitions)
            .map_err(|error| ParseErrorKind::from(error).at(None))
    }

    fn only_initial(self, saved: &Saved<'a>, initial: &[StateId]) -> Result<StateId, ParseError> {
        match *initial {
            [only] => Ok(only),
            _ => Err(self.unexpected(saved.initial, "one initial state")),
        }
    }

    fn output(self, alphabet: &Alphabet, value: &'a RawValue) -> Result<Symbol, ParseError> {
        let expected = "a symbol of the output alphabet";
        let Name(name) = self.value(value, expected)?;
        alphabet
            .symbol(&name)
            .ok_or_else(|| self.unexpected(value, expected))
    }

    fn mealy(self, saved: &Saved<'a>) -> Result<MealyMachine, ParseError> {
        let parts = self.parts(saved)?;
        let outputs = Alphabet::new(saved.output_alphabet.iter().flatten());
        let transitions = paired(parts.transitions, &saved.outputs, "outputs", "transition")?
            .map(|(transition, value)| Ok((transition, self.output(&outputs, value)?)))
            .collect::<Result<Vec<_>, ParseError>>()?;
        MealyMachine::new(
            parts.alphabet,
            outputs,
            parts.state_count,
            self.only_initial(saved, &parts.initial)?,
            transitions,
        )
        .map_err(|error| self.blame(saved, error))
    }

    fn moore(self, saved: &Saved<'a>) -> Result<MooreMachine, ParseError> {
        let parts = self.parts(saved)?;
        let outputs = Alphabet::new(saved.output_alphabet.iter().flatten());
        let shown = paired(
            vec![(); parts.state_count],
            &saved.outputs,
            "outputs",
            "state",
        )?
        .map(|((), value)| {
            (value.get() != "null")
                .then(|| self.output(&outputs, value))
                .transpose()
        })
        .collect::<Result<Vec<_>, ParseError>>()?;
        MooreMachine::new(
            parts.alphabet,
            outputs,
            shown,
            self.only_initial(saved, &parts.initial)?,
            parts.transitions,
        )
        .map_err(|error| self.blame(saved, error))
    }

    fn probabilistic(self, saved: &Saved<'a>) -> Result<Pfa, ParseError> {
        let Parts {
            alphabet,
            state_count,
            initial,
            accepting,
            transitions,
        } = self.parts(saved)?;
        let initial = self.only_initial(saved, &initial)?;
        let stops = paired(
            accepting,
            &saved.stop_weights,
            "stop_weights",
            "accepting state",
        )?;
        let transitions = paired(transitions, &saved.weights, "weights", "transition")?;
        Pfa::new(alphabet, state_count, initial, stops, transitions)
            .and_then(|pfa| pfa.with_smoothing(saved.smoothing))
            .map(|pfa| pfa.with_calibration(saved.calibration.as_ref().map(Into::into)))
            .map_err(|error| ParseErrorKind::from(error).at(None))
    }

    fn deterministic(self, saved: &Saved<'a>) -> Result<Dfa, ParseError> {
        Dfa::try_from(self.automaton(saved)?).map_err(|error| self.blame(saved, error))
    }

    /// An acceptor with its expression. The automaton is the model, so an expression that no longer
    /// gives it, as after an edit to either, is dropped.
    #[cfg(feature = "regex")]
    fn with_regex(self, saved: &Saved<'a>) -> Result<Model, ParseError> {
        let plain = Model::acceptor(self.automaton(saved)?);
        let pattern = saved
            .regex
            .and_then(|value| self.value::<String>(value, "text").ok());
        let acceptor = pattern.and_then(|pattern| {
            let regex = crate::format::RegexReader::new().parse(&pattern).ok()?;
            crate::RegexAcceptor::for_automaton(regex, plain.as_nfa())
        });
        Ok(acceptor.map_or(plain, Model::Regex))
    }

    /// `error`, at the line of the transition or the initial state that breaks determinism.
    fn blame(self, saved: &Saved<'a>, error: AutomatonError) -> ParseError {
        let is_culprit = |(from, Name(name), _): &SavedTransition<'_>| match &error {
            AutomatonError::Nondeterministic { state, symbol } => {
                *from == state.number() && name == symbol
            }
            _ => false,
        };
        match saved.transitions.iter().rposition(is_culprit) {
            Some(index) => self.transition_error(index, error.into()),
            None => self.error(saved.initial, error),
        }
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
        Some(values) if values.len() == parts.len() => {
            Ok(parts.into_iter().zip(values.iter().cloned()))
        }
        _ => Err(ParseErrorKind::Invalid(format!(
            "\"{field}\" must be a list with an entry for each {part}"
        ))
        .at(None)),
    }
}

impl Model {
    /// Reads a saved model. Fields that it does not know are passed over.
    pub fn from_json(text: &str) -> Result<Self, ParseError> {
        ModelFile::from_json(text).map(|file| file.model)
    }

    fn from_saved<'a>(source: Source<'a>, saved: &Saved<'a>) -> Result<Self, ParseError> {
        match source
            .value::<String>(saved.kind, "a kind of model")?
            .as_str()
        {
            #[cfg(feature = "regex")]
            "dfa" | "nfa" if saved.regex.is_some() => source.with_regex(saved),
            "dfa" => source.deterministic(saved).map(Self::Dfa),
            "nfa" => source.automaton(saved).map(Self::Nfa),
            "pfa" => source.probabilistic(saved).map(Self::Pfa),
            "mealy" => source.mealy(saved).map(Self::Mealy),
            "moore" => source.moore(saved).map(Self::Moore),
            _ => Err(source.unexpected(saved.kind, "the kind dfa, nfa, pfa, mealy or moore")),
        }
    }
}

impl ModelFile {
    /// As [`Model::from_json`], with the settings of its log.
    pub fn from_json(text: &str) -> Result<Self, ParseError> {
        let source = Source(text);
        let saved = source.saved()?;
        Ok(Self::new(Model::from_saved(source, &saved)?, saved.log))
    }
}
