//! The `gi` command, run as a user runs it.

mod automata;
mod ilp_subsume;
mod manual;
mod shell;
mod workspace;
