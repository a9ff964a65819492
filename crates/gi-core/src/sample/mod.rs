//! Labelled strings.

mod builder;
mod contradiction;
mod prefix_tree;
mod reshape;
mod rows;

pub use builder::SampleBuilder;
pub use contradiction::Contradiction;
pub use prefix_tree::PrefixTree;
pub use reshape::Windows;
pub use rows::{Place, Row, Sample, SampleError};
