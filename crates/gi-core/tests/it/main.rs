//! gi-core through its public API.

mod models;
mod operations;
mod sample_files;
mod samples;
