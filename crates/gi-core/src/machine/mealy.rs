//! The Mealy machine.

use std::fmt::{self, Display};

use super::skeleton::{check_outputs, merge_equivalent, skeleton};
use crate::display::Legible;
use crate::{Alphabet, AutomatonError, Dfa, Sample, StateId, Symbol, Transition};

/// A deterministic machine that answers each input with an output. Transitions may be missing:
/// from there on, its answers are unknown.
///
/// ```
/// use gi_core::{Alphabet, MealyMachine, StateId, Symbol, Transition};
///
/// let [dark, lit] = [0, 1].map(StateId::new);
/// let press = Symbol::new(0);
/// let inputs = Alphabet::new(["press"]);
/// let outputs = Alphabet::new(["off", "on"]);
/// let [off, on] = [0, 1].map(Symbol::new);
/// let transitions = [(Transition::new(dark, press, lit), on), (Transition::new(lit, press, dark), off)];
/// let lamp = MealyMachine::new(inputs, outputs, 2, dark, transitions)?;
/// assert_eq!(lamp.run(["press", "press", "kick"]), [Some("on"), Some("off"), None]);
/// # Ok::<(), gi_core::AutomatonError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MealyMachine {
    dfa: Dfa,
    output_alphabet: Alphabet,
    /// In the order of the transitions.
    outputs: Vec<Symbol>,
}

impl MealyMachine {
    /// The machine with the states `0..state_count`. Transitions, each with its output, may come
    /// in any order, and repeat.
    pub fn new(
        inputs: Alphabet,
        outputs: Alphabet,
        state_count: usize,
        initial: StateId,
        transitions: impl IntoIterator<Item = (Transition, Symbol)>,
    ) -> Result<Self, AutomatonError> {
        let mut transitions = Vec::from_iter(transitions);
        transitions.sort_unstable();
        transitions.dedup();
        check_outputs(&outputs, transitions.iter().map(|step| step.1))?;
        let dfa = skeleton(
            inputs,
            state_count,
            initial,
            transitions.iter().map(|step| step.0),
        )?;
        if let Some(pair) = transitions.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let Transition {
                from: state,
                symbol,
                ..
            } = pair[0].0;
            return Err(AutomatonError::Nondeterministic {
                state,
                symbol: dfa.alphabet()[symbol].to_owned(),
            });
        }
        Ok(Self {
            dfa,
            output_alphabet: outputs,
            outputs: transitions.into_iter().map(|step| step.1).collect(),
        })
    }

    /// Its states and transitions. This accepts the inputs that it has an answer to.
    pub fn as_dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// The symbols that it reads.
    pub fn input_alphabet(&self) -> &Alphabet {
        self.dfa.alphabet()
    }

    /// The symbols that it writes.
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

    /// The transitions with their outputs, by source, then input.
    pub fn transitions(&self) -> impl Iterator<Item = (Transition, Symbol)> + Clone {
        self.dfa.transitions().zip(self.outputs.iter().copied())
    }

    /// The state that `state` moves to on `input`, and the output.
    #[inline]
    pub fn step(&self, state: StateId, input: Symbol) -> Option<(StateId, Symbol)> {
        let index = self.dfa.transition_index(state, input)?;
        Some((self.dfa.as_nfa().target_at(index), self.outputs[index]))
    }

    /// The answer to each of the inputs with these names.
    pub fn run(&self, inputs: impl IntoIterator<Item: Display>) -> Vec<Option<&str>> {
        self.answers(self.input_alphabet().look_up(inputs))
            .map(|output| Some(&self.output_alphabet[output?]))
            .collect()
    }

    /// For each row of `sample`, the answer to each of its inputs. Symbols match by name.
    pub fn predict<L>(&self, sample: &Sample<L>) -> impl Iterator<Item = Vec<Option<Symbol>>> {
        let translation = sample.alphabet().translation_to(self.input_alphabet());
        sample.rows().map(move |row| {
            self.answers(row.word.iter().map(|input| translation[input.index()]))
                .collect()
        })
    }

    fn answers(
        &self,
        inputs: impl Iterator<Item = Option<Symbol>>,
    ) -> impl Iterator<Item = Option<Symbol>> {
        let mut state = Some(self.initial_state());
        inputs.map(move |input| {
            let (next, output) = self.step(state.take()?, input?)?;
            state = Some(next);
            Some(output)
        })
    }

    /// The input and the output of each transition out of `state`, by name.
    fn row(&self, state: StateId) -> impl Iterator<Item = (&str, &str)> {
        let outputs = &self.outputs[self.dfa.as_nfa().transition_range(state)];
        let steps = self.dfa.edges(state).iter().zip(outputs);
        steps.map(|(edge, &output)| {
            (
                &self.input_alphabet()[edge.0],
                &self.output_alphabet[output],
            )
        })
    }

    /// A shortest input sequence whose last input the two answer differently, or that only one has
    /// an answer to. Symbols match by name.
    pub fn distinguishing_word(&self, other: &Self) -> Option<Vec<String>> {
        let mut last_input = None;
        let mut word = self.dfa.shortest_word_to(&other.dfa, |[ours, theirs]| {
            let mut ours = ours.into_iter().flat_map(|state| self.row(state));
            let mut theirs = theirs.into_iter().flat_map(|state| other.row(state));
            let mut steps = std::iter::repeat_with(|| [ours.next(), theirs.next()]);
            let differing = steps.find(|[a, b]| a != b || a.is_none());
            last_input = differing
                .into_iter()
                .flatten()
                .flatten()
                .map(|step| step.0)
                .min();
            last_input.is_some()
        })?;
        word.extend(last_input.map(str::to_owned));
        Some(word)
    }

    /// Whether both give the same answers, and lack the same.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.distinguishing_word(other).is_none()
    }

    /// The smallest equivalent machine, numbered breadth-first. Takes O(m log m) for m transitions.
    #[doc(alias = "minimise")]
    #[must_use]
    pub fn minimize(&self) -> Self {
        let old = self.renumber();
        let outputs = |state| &old.outputs[old.dfa.as_nfa().transition_range(state)];
        let (dfa, kept) = merge_equivalent(&old.dfa, outputs);
        let outputs = kept.into_iter().flat_map(outputs).copied().collect();
        Self {
            dfa,
            output_alphabet: self.output_alphabet.clone(),
            outputs,
        }
    }

    /// The same machine numbered as [`Dfa::renumber`] does.
    #[must_use]
    pub fn renumber(&self) -> Self {
        let (dfa, old) = self.dfa.renumber_tracked();
        let outputs = old
            .transitions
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

/// One line a state, marked `>` if it is initial, with `input/output -> target` for each transition.
impl Display for MealyMachine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = (self.state_count() - 1).to_string().len();
        for state in self.dfa.states() {
            let steps = self.row(state).zip(self.dfa.edges(state));
            let steps = steps.map(|((input, output), edge)| {
                format!(" {}/{} -> {}", Legible(input), Legible(output), edge.1)
            });
            let initial = if state == self.initial_state() {
                '>'
            } else {
                ' '
            };
            writeln!(
                f,
                "{initial} {state:width$}:{}",
                Vec::from_iter(steps).join(",")
            )?;
        }
        Ok(())
    }
}
