//! A model that stands in for a system.

use std::borrow::Cow;
use std::convert::Infallible;

use gi_core::{Alphabet, Dfa, LimitError, MealyMachine, Model, MooreMachine, StateId, Symbol};

use super::system::{MachineKind, System};

/// The output of a [`Simulation`] where its model has none.
pub const NO_OUTPUT: &str = "?";

#[derive(Clone, Debug)]
enum Machine<'m> {
    Mealy(&'m MealyMachine),
    Moore(&'m MooreMachine),
    Dfa(Cow<'m, Dfa>),
}

/// A model that plays the part of a [`System`]. Its inputs are the names of the model's symbols.
///
/// An acceptor answers `true` or `false`, for the inputs so far. A machine answers [`NO_OUTPUT`] from
/// its first missing transition on.
#[derive(Clone, Debug)]
pub struct Simulation<'m> {
    machine: Machine<'m>,
    state: Option<StateId>,
}

impl<'m> Simulation<'m> {
    /// A simulation of any model. It fails if a nondeterministic one has too large a DFA.
    pub fn new(model: &'m Model) -> Result<Self, LimitError> {
        Ok(match model {
            Model::Mealy(machine) => machine.into(),
            Model::Moore(machine) => machine.into(),
            acceptor => Self::of(Machine::Dfa(acceptor.to_dfa()?)),
        })
    }

    fn of(machine: Machine<'m>) -> Self {
        let state = None;
        Self { machine, state }
    }

    /// The kind of model that describes it best.
    pub fn kind(&self) -> MachineKind {
        match self.machine {
            Machine::Mealy(_) => MachineKind::Mealy,
            Machine::Moore(_) => MachineKind::Moore,
            Machine::Dfa(_) => MachineKind::Dfa,
        }
    }

    /// All its inputs.
    pub fn inputs(&self) -> Vec<String> {
        self.alphabet().names().map(str::to_owned).collect()
    }

    pub(super) fn alphabet(&self) -> &Alphabet {
        self.graph().alphabet()
    }

    pub(super) fn graph(&self) -> &Dfa {
        match &self.machine {
            Machine::Mealy(machine) => machine.as_dfa(),
            Machine::Moore(machine) => machine.as_dfa(),
            Machine::Dfa(dfa) => dfa,
        }
    }

    /// The output of a state, or of having left the model.
    pub(super) fn output(&self, state: Option<StateId>) -> &'m str {
        match (&self.machine, state) {
            (Machine::Moore(machine), Some(state)) => {
                machine.output_name(state).unwrap_or(NO_OUTPUT)
            }
            (Machine::Dfa(dfa), Some(state)) if dfa.is_accepting(state) => "true",
            (Machine::Dfa(_), _) => "false",
            _ => NO_OUTPUT,
        }
    }

    /// The target and the output of a transition, which may be missing.
    pub(super) fn take(&self, from: Option<(StateId, Symbol)>) -> (Option<StateId>, &'m str) {
        if let (Machine::Mealy(machine), Some((state, input))) = (&self.machine, from)
            && let Some((target, output)) = machine.step(state, input)
        {
            return (Some(target), &machine.output_alphabet()[output]);
        }
        let target = from.and_then(|(state, input)| self.graph().target(state, input));
        (target, self.output(target))
    }
}

impl<'m> From<&'m MealyMachine> for Simulation<'m> {
    fn from(machine: &'m MealyMachine) -> Self {
        Self::of(Machine::Mealy(machine))
    }
}

impl<'m> From<&'m MooreMachine> for Simulation<'m> {
    fn from(machine: &'m MooreMachine) -> Self {
        Self::of(Machine::Moore(machine))
    }
}

impl<'m> From<&'m Dfa> for Simulation<'m> {
    fn from(dfa: &'m Dfa) -> Self {
        Self::of(Machine::Dfa(Cow::Borrowed(dfa)))
    }
}

impl<'m> System for Simulation<'m> {
    type Input = String;
    type Output = &'m str;
    type Error = Infallible;

    fn reset(&mut self) -> Result<(), Infallible> {
        self.state = Some(self.graph().initial_state());
        Ok(())
    }

    fn step(&mut self, input: &String) -> Result<&'m str, Infallible> {
        let (target, output) = self.take(self.state.zip(self.alphabet().symbol(input)));
        self.state = target;
        Ok(output)
    }

    fn initial_output(&mut self) -> Result<Option<&'m str>, Infallible> {
        Ok((self.kind() != MachineKind::Mealy).then(|| self.output(self.state)))
    }
}
