//! The `gi` command, run as a user runs it.

mod alarms;
mod automata;
mod explore;
mod expressions;
mod ilp_learn;
mod ilp_subsume;
mod ilp_tables;
mod limits;
mod manual;
mod other_tools;
mod outputs;
mod report;
mod samples;
mod saved;
mod searching;
mod shell;
mod traces;
mod workspace;
