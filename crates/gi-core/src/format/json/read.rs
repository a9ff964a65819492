//! Loading a saved model.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{FORMAT, SavedSmoothing, VERSION};
use crate::format::{ParseError, ParseErrorKind, without_mark};
use crate::{
    Alphabet, AutomatonError, Dfa, MAX_STATES, MealyMachine, Model, MooreMachine, Nfa, Pfa, Smoothing,
    StateId, Symbol, Transition,
};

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
    output_alphabet: Option<Vec<String>>,
    outputs: Option<Vec<&'a RawValue>>,
    weights: Option<Vec<f64>>,
    stop_weights: Option<Vec<f64>>,
    #[serde(default, with = "SavedSmoothing")]
    smoothing: Smoothing,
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

    fn only_initial(self, saved: &Saved<'a>, initial: &[StateId]) -> Result<StateId, ParseError> {
        match *initial {
            [only] => Ok(only),
            _ => Err(self.unexpected(saved.initial, "one initial state")),
        }
    }

    fn output(self, alphabet: &Alphabet, value: &'a RawValue) -> Result<Symbol, ParseError> {
        let expected = "a symbol of the output alphabet";
        let Name(name) = self.value(value, expected)?;
        alphabet.symbol(&name).ok_or_else(|| self.unexpected(value, expected))
    }

    fn mealy(self, saved: &Saved<'a>) -> Result<MealyMachine, ParseError> {
        let Parts { alphabet, state_count, initial, transitions, .. } = self.parts(saved)?;
        let outputs = Alphabet::new(saved.output_alphabet.iter().flatten());
        let transitions = paired(transitions, &saved.outputs, "outputs", "transition")?
            .map(|(transition, value)| Ok((transition, self.output(&outputs, value)?)))
            .collect::<Result<Vec<_>, ParseError>>()?;
        MealyMachine::new(alphabet, outputs, state_count, self.only_initial(saved, &initial)?, transitions)
            .map_err(|error| self.blame(saved, error))
    }

    fn moore(self, saved: &Saved<'a>) -> Result<MooreMachine, ParseError> {
        let Parts { alphabet, state_count, initial, transitions, .. } = self.parts(saved)?;
        let outputs = Alphabet::new(saved.output_alphabet.iter().flatten());
        let shown = paired(vec![(); state_count], &saved.outputs, "outputs", "state")?
            .map(|((), value)| (value.get() != "null").then(|| self.output(&outputs, value)).transpose())
            .collect::<Result<Vec<_>, ParseError>>()?;
        MooreMachine::new(alphabet, outputs, shown, self.only_initial(saved, &initial)?, transitions)
            .map_err(|error| self.blame(saved, error))
    }

    fn probabilistic(self, saved: &Saved<'a>) -> Result<Pfa, ParseError> {
        let Parts { alphabet, state_count, initial, accepting, transitions } = self.parts(saved)?;
        let initial = self.only_initial(saved, &initial)?;
        let stops = paired(accepting, &saved.stop_weights, "stop_weights", "accepting state")?;
        let transitions = paired(transitions, &saved.weights, "weights", "transition")?;
        Pfa::new(alphabet, state_count, initial, stops, transitions)
            .and_then(|pfa| pfa.with_smoothing(saved.smoothing))
            .map_err(|error| ParseErrorKind::from(error).at(None))
    }

    fn deterministic(self, saved: &Saved<'a>) -> Result<Dfa, ParseError> {
        Dfa::try_from(self.automaton(saved)?).map_err(|error| self.blame(saved, error))
    }

    /// `error`, at the line of the transition or the initial state that breaks determinism.
    fn blame(self, saved: &Saved<'a>, error: AutomatonError) -> ParseError {
        let is_culprit =
            |value: &&&RawValue| match (&error, serde_json::from_str::<(u32, Name<'_>, u32)>(value.get())) {
                (AutomatonError::Nondeterministic { state, symbol }, Ok((from, Name(name), _))) => {
                    from == state.number() && name == *symbol
                }
                _ => false,
            };
        let culprit = saved.transitions.iter().rfind(is_culprit).unwrap_or(&saved.initial);
        self.error(culprit, error)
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
            "mealy" => source.mealy(&saved).map(Self::Mealy),
            "moore" => source.moore(&saved).map(Self::Moore),
            _ => Err(source.unexpected(saved.kind, "the kind dfa, nfa, pfa, mealy or moore")),
        }
    }
}
