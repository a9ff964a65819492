//! The `gi` command, run as a user runs it.

mod automata;
mod manual;
mod shell;
mod workspace;
