//! Machines with outputs. They keep their states and transitions in a [`Dfa`](crate::Dfa) whose states all
//! accept, and their outputs beside it.

mod mealy;
mod moore;
mod skeleton;

pub use mealy::MealyMachine;
pub use moore::MooreMachine;
