//! Learners of probabilistic automata.

mod alergia;

pub use alergia::Alergia;
