//! The library as its users see it.

mod default_learner;
mod front_door;
mod generality;
mod generators;
mod learners;
mod maps;
mod oracle;
mod popper_bias;
mod programs;
mod prolog;
mod restatements;
mod subsumption;
mod syntax;
mod tables;
mod tasks;

use gi_ilp::Clause;

fn clause(text: &str) -> Clause {
    text.parse().unwrap()
}
