//! What is asked: a running system, or a model that stands in for one.

use std::convert::Infallible;
use std::fmt::Display;

use gi_core::{Alphabet, Dfa, MealyMachine, MooreMachine, StateId, Symbol};

/// A system that takes one input at a time, answers each, and can be put back in its initial state.
///
/// Inputs and outputs are of your own types. A model knows them by the text that they display as,
/// so values that differ must display differently.
///
/// ```
/// use std::convert::Infallible;
/// use gi_algos::active::{Explorer, System};
///
/// /// A counter that holds at most three.
/// struct Counter(i32);
///
/// impl System for Counter {
///     type Input = i32;
///     type Output = bool;
///     type Error = Infallible;
///
///     fn reset(&mut self) -> Result<(), Infallible> {
///         self.0 = 0;
///         Ok(())
///     }
///
///     fn step(&mut self, change: &i32) -> Result<bool, Infallible> {
///         let fits = (0..=3).contains(&(self.0 + change));
///         self.0 += if fits { *change } else { 0 };
///         Ok(fits)
///     }
/// }
///
/// assert_eq!(Explorer::new().mealy(&[1, -1], &mut Counter(0))?.model.state_count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait System {
    /// What it takes.
    type Input: Display;
    /// What it answers.
    type Output: Display;
    /// Why it could not answer.
    type Error: std::error::Error + 'static;

    /// Puts it in its initial state.
    fn reset(&mut self) -> Result<(), Self::Error>;

    /// Gives it an input, and returns its answer.
    fn step(&mut self, input: &Self::Input) -> Result<Self::Output, Self::Error>;

    /// What it shows straight after a reset. Only Moore machines and DFAs use it.
    fn initial_output(&mut self) -> Result<Option<Self::Output>, Self::Error> {
        Ok(None)
    }
}

/// The output of a [`Simulation`] where its model has none.
pub const NO_OUTPUT: &str = "?";

/// A model that plays the part of a [`System`]. Its inputs are the names of the model's symbols.
///
/// A DFA answers whether it accepts the inputs so far. A machine answers [`NO_OUTPUT`] from its first
/// missing transition on.
#[derive(Debug)]
pub struct Simulation<'m, M> {
    model: &'m M,
    state: Option<StateId>,
}

impl<'m, M> Simulation<'m, M> {
    /// A simulation that waits for its first reset.
    pub fn new(model: &'m M) -> Self {
        Self { model, state: None }
    }

    /// Takes the current state, with the symbol that `input` names.
    fn leave(&mut self, alphabet: &Alphabet, input: &str) -> Option<(StateId, Symbol)> {
        self.state.take().zip(alphabet.symbol(input))
    }

    fn advance(&mut self, dfa: &Dfa, input: &str) {
        let left = self.leave(dfa.alphabet(), input);
        self.state = left.and_then(|(state, symbol)| dfa.target(state, symbol));
    }
}

impl<'m> System for Simulation<'m, MealyMachine> {
    type Input = String;
    type Output = &'m str;
    type Error = Infallible;

    fn reset(&mut self) -> Result<(), Infallible> {
        self.state = Some(self.model.initial_state());
        Ok(())
    }

    fn step(&mut self, input: &String) -> Result<&'m str, Infallible> {
        let model = self.model;
        let left = self.leave(model.input_alphabet(), input);
        let step = left.and_then(|(state, symbol)| model.step(state, symbol));
        self.state = step.map(|(next, _)| next);
        Ok(step.map_or(NO_OUTPUT, |(_, output)| &model.output_alphabet()[output]))
    }
}

impl<'m> Simulation<'m, MooreMachine> {
    fn output(&self) -> Option<&'m str> {
        self.model.output_name(self.state?)
    }
}

impl<'m> System for Simulation<'m, MooreMachine> {
    type Input = String;
    type Output = &'m str;
    type Error = Infallible;

    fn reset(&mut self) -> Result<(), Infallible> {
        self.state = Some(self.model.initial_state());
        Ok(())
    }

    fn step(&mut self, input: &String) -> Result<&'m str, Infallible> {
        self.advance(self.model.as_dfa(), input);
        Ok(self.output().unwrap_or(NO_OUTPUT))
    }

    fn initial_output(&mut self) -> Result<Option<&'m str>, Infallible> {
        Ok(Some(self.output().unwrap_or(NO_OUTPUT)))
    }
}

impl Simulation<'_, Dfa> {
    fn accepts(&self) -> bool {
        self.state
            .is_some_and(|state| self.model.is_accepting(state))
    }
}

impl System for Simulation<'_, Dfa> {
    type Input = String;
    type Output = bool;
    type Error = Infallible;

    fn reset(&mut self) -> Result<(), Infallible> {
        self.state = Some(self.model.initial_state());
        Ok(())
    }

    fn step(&mut self, input: &String) -> Result<bool, Infallible> {
        self.advance(self.model, input);
        Ok(self.accepts())
    }

    fn initial_output(&mut self) -> Result<Option<bool>, Infallible> {
        Ok(Some(self.accepts()))
    }
}
