//! Learning machines with outputs.

mod mealy;
mod merging;
mod moore;
mod output_tree;

pub use mealy::Mealy;
pub use moore::Moore;
pub(crate) use moore::merge as merge_outputs;
pub use output_tree::OutputConflict;
