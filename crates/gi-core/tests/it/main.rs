//! gi-core through its public API.

mod classes;
mod dialects;
mod engines;
mod evaluate;
mod evidence;
mod exchange;
mod log_formats;
mod logs;
mod models;
mod operations;
mod probabilities;
mod sample_files;
mod samples;
mod tables;
mod typed;
mod word_lists;
