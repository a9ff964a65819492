//! The Moore machine.

use std::fmt::{self, Display};

use super::skeleton::{check_outputs, merge_equivalent, skeleton};
use crate::automaton::write_listing;
use crate::display::Legible;
use crate::{Alphabet, AutomatonError, Dfa, Sample, StateId, Symbol, Transition};

/// A deterministic machine with an output in each state: a classifier of strings into any number
/// of classes. An output is unknown in a state that has none, and after a missing transition.
///
/// ```
/// use gi_core::{Alphabet, MooreMachine, StateId, Symbol, Transition};
///
/// let [dark, lit] = [0, 1].map(StateId::new);
/// let press = Symbol::new(0);
/// let inputs = Alphabet::new(["press"]);
/// let outputs = Alphabet::new(["off", "on"]);
/// let shown = outputs.symbols().map(Some);
/// let lamp = MooreMachine::new(inputs, outputs, shown, dark, [Transition::new(dark, press, lit)])?;
/// assert_eq!(lamp.output_after(["press"]), Some("on"));
/// assert_eq!(lamp.run(["press", "press"]), [Some("off"), Some("on"), None]);
/// # Ok::<(), gi_core::AutomatonError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MooreMachine {
    dfa: Dfa,
    output_alphabet: Alphabet,
    outputs: Vec<Option<Symbol>>,
}

impl MooreMachine {
    /// The machine with a state for each of `state_outputs`. Transitions may come in any order,
    /// and repeat.
    pub fn new(
        inputs: Alphabet,
        outputs: Alphabet,
        state_outputs: impl IntoIterator<Item = Option<Symbol>>,
        initial: StateId,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Result<Self, AutomatonError> {
        let state_outputs = Vec::from_iter(state_outputs);
        check_outputs(&outputs, state_outputs.iter().flatten().copied())?;
        let dfa = skeleton(inputs, state_outputs.len(), initial, transitions)?;
        Ok(Self {
            dfa,
            output_alphabet: outputs,
            outputs: state_outputs,
        })
    }

    /// Its states and transitions. This accepts the inputs that meet no missing transition.
    pub fn as_dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// The symbols that it reads.
    pub fn input_alphabet(&self) -> &Alphabet {
        self.dfa.alphabet()
    }

    /// The symbols that it writes: its classes.
    pub fn output_alphabet(&self) -> &Alphabet {
        &self.output_alphabet
    }

    /// The number of states; at least 1.
    pub fn state_count(&self) -> usize {
        self.dfa.state_count()
    }

    /// The initial state.
    pub fn initial_state(&self) -> StateId {
        self.dfa.initial_state()
    }

    /// The output of `state`.
    pub fn output(&self, state: StateId) -> Option<Symbol> {
        *self.outputs.get(state.index())?
    }

    /// The name of the output of `state`.
    pub fn output_name(&self, state: StateId) -> Option<&str> {
        self.output(state)
            .map(|output| &self.output_alphabet[output])
    }

    /// The output after the inputs with these names: the string's class.
    pub fn output_after(&self, inputs: impl IntoIterator<Item: Display>) -> Option<&str> {
        self.output_name(self.path(self.input_alphabet().look_up(inputs)).last()??)
    }

    /// The initial output, then the output after each of the inputs with these names.
    pub fn run(&self, inputs: impl IntoIterator<Item: Display>) -> Vec<Option<&str>> {
        self.path(self.input_alphabet().look_up(inputs))
            .map(|state| self.output_name(state?))
            .collect()
    }

    /// For each row of `sample`, the output at its end. Symbols match by name.
    pub fn classify<L>(&self, sample: &Sample<L>) -> Vec<Option<Symbol>> {
        self.dfa
            .end_states(sample)
            .into_iter()
            .map(|state| self.output(state?))
            .collect()
    }

    /// For each row of `sample`, the initial output, then the output after each of its inputs.
    pub fn predict<L>(&self, sample: &Sample<L>) -> impl Iterator<Item = Vec<Option<Symbol>>> {
        let translation = sample.alphabet().translation_to(self.input_alphabet());
        sample.rows().map(move |row| {
            let path = self.path(row.word.iter().map(|input| translation[input.index()]));
            path.map(|state| self.output(state?)).collect()
        })
    }

    fn path(
        &self,
        inputs: impl Iterator<Item = Option<Symbol>>,
    ) -> impl Iterator<Item = Option<StateId>> {
        let mut state = Some(self.initial_state());
        std::iter::once(state).chain(inputs.map(move |input| {
            state = self.dfa.target(state.take()?, input?);
            state
        }))
    }

    /// A shortest input sequence after which the outputs differ, or only one is known. Symbols
    /// match by name.
    pub fn distinguishing_word(&self, other: &Self) -> Option<Vec<String>> {
        self.dfa.shortest_word_to(&other.dfa, |[ours, theirs]| {
            ours.and_then(|state| self.output_name(state))
                != theirs.and_then(|state| other.output_name(state))
        })
    }

    /// Whether both give the same outputs, and lack the same.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.distinguishing_word(other).is_none()
    }

    /// The smallest machine that can read the same inputs and gives the same outputs, numbered
    /// breadth-first. Takes O(m log m) for m transitions.
    #[doc(alias = "minimise")]
    #[must_use]
    pub fn minimize(&self) -> Self {
        let old = self.renumber();
        let (dfa, kept) = merge_equivalent(&old.dfa, |state| old.output(state));
        let outputs = kept.into_iter().map(|state| old.output(state)).collect();
        Self {
            dfa,
            output_alphabet: old.output_alphabet,
            outputs,
        }
    }

    /// The same machine numbered as [`Dfa::renumber`] does.
    #[must_use]
    pub fn renumber(&self) -> Self {
        let (dfa, old) = self.dfa.renumber_tracked();
        let outputs = old
            .states
            .into_iter()
            .map(|index| self.outputs[index])
            .collect();
        Self {
            dfa,
            output_alphabet: self.output_alphabet.clone(),
            outputs,
        }
    }
}

/// One line a state, marked `>` if it is initial, with its output in brackets and its transitions.
/// Four or more symbols with one target are shown as a [class](crate::format::SymbolClass).
impl Display for MooreMachine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = (self.state_count() - 1).to_string().len();
        write_listing(f, self.dfa.as_nfa(), |f, state| {
            let initial = if state == self.initial_state() {
                '>'
            } else {
                ' '
            };
            let output = self
                .output_name(state)
                .map(|name| Legible(name).to_string())
                .unwrap_or_default();
            write!(f, "{initial} {state:width$} [{output}]")
        })
    }
}
