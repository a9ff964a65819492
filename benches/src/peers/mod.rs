//! Suites that time gi and a peer side by side.

pub mod classifying;
pub mod formats;
pub mod merging;
pub mod relational;
pub mod sparse;
pub mod subsumption;
pub mod traces;
