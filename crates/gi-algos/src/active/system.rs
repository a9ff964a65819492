//! What is asked.

use std::collections::BTreeSet;
use std::fmt::Display;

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

/// A kind of model of a [`System`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MachineKind {
    /// An output for each transition.
    #[default]
    Mealy,
    /// An output for each state.
    Moore,
    /// A verdict for each state.
    Dfa,
}

/// The names in a list of inputs, one a line. Blanks around them, empty lines and repeats do not count.
pub fn parse_inputs(text: &str) -> Vec<String> {
    let names = text.split(['\n', '\r']).map(str::trim);
    let names = BTreeSet::from_iter(names.filter(|name| !name.is_empty()));
    names.into_iter().map(str::to_owned).collect()
}
