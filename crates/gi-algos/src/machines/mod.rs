//! Learning machines with outputs.

mod apartness;
mod mealy;
mod merging;
mod moore;
mod noisy;
mod output_tree;
mod tolerance;
mod vouching;

pub use mealy::Mealy;
pub use moore::Moore;
pub(crate) use moore::merge as merge_outputs;
pub use noisy::{NoisyMealy, NoisyMealyReport, Suspect};
pub use output_tree::OutputConflict;
pub use vouching::Vouching;
