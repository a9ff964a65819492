//! gi-core through its public API.

mod models;
mod operations;
mod probabilities;
mod sample_files;
mod samples;
