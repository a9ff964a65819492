//! Running the default search once, and summing up the runs.

use std::time::Instant;

use anyhow::Result;
use gi_algos::{Dfa, Learner, Sample, Search};
use gi_core::format::{SampleFormat, SampleReader};

use crate::bench::duration;

/// Reads lines of a string, a tab and a label.
pub fn parse(text: &str) -> Result<Sample> {
    Ok(SampleReader::new()
        .format(SampleFormat::Chars)
        .read(text)?
        .sample)
}

/// The model, and the seconds that it took.
pub fn search(train: &Sample) -> Result<(Dfa, f64)> {
    let started = Instant::now();
    let dfa = Search::new().learn(train)?.model;
    Ok((dfa, started.elapsed().as_secs_f64()))
}

pub fn search_on_one_thread(train: &Sample) -> Result<(Dfa, f64)> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()?
        .install(|| search(train))
}

pub fn accuracy(dfa: &Dfa, test: &Sample) -> f64 {
    dfa.score(test).accuracy().unwrap_or(0.0)
}

/// Sums up one or more times, in words.
pub fn median_and_longest(mut seconds: Vec<f64>) -> String {
    seconds.sort_by(f64::total_cmp);
    let last = seconds.len() - 1;
    let median = seconds[last / 2].midpoint(seconds[last.div_ceil(2)]);
    format!(
        "the median time is {} and the longest is {}",
        duration(median),
        duration(seconds[last])
    )
}
