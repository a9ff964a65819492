//! The library's side of `overhead.py`: the same job as a Rust program does it.
//!
//! Its arguments are a learner, `strings` or `tokens`, a number of runs, and a sample of
//! one-character symbols. It prints the least seconds for the whole job, from words in memory to a
//! model; the least for learning alone; and the model's states.

use std::error::Error;
use std::time::{Duration, Instant};

use gi_algos::any::AnyLearner;
use gi_algos::{Learner, Sample, SampleBuilder, Symbol};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [algorithm, form, runs, path, ..] = &arguments[..] else {
        println!("overhead.py runs this program");
        return Ok(());
    };
    let learner: AnyLearner = algorithm.parse()?;
    let data = learner.open(path)?;
    let read = data.strings();
    let spell = |word: &[Symbol]| read.alphabet().spell(word);
    let positives = Vec::from_iter(read.positives().map(spell));
    let negatives = Vec::from_iter(read.negatives().map(spell));
    let tokens = |word: &[Symbol]| Vec::from_iter(word.iter().map(|&at| &read.alphabet()[at]));
    let token_lists = [
        (Vec::from_iter(read.positives().map(tokens)), true),
        (Vec::from_iter(read.negatives().map(tokens)), false),
    ];

    let mut whole = Duration::MAX;
    let mut learning = Duration::MAX;
    let mut states = 0;
    for _ in 0..runs.parse::<u32>()? {
        let start = Instant::now();
        let sample = if form == "strings" {
            Sample::from_strs(&positives, &negatives)?
        } else {
            let mut builder = SampleBuilder::new();
            for (words, label) in &token_lists {
                for word in words {
                    builder.push(word, *label)?;
                }
            }
            builder.build()
        };
        let built = Instant::now();
        states = learner.learn(&sample)?.model.state_count();
        learning = learning.min(built.elapsed());
        drop(sample);
        whole = whole.min(start.elapsed());
    }
    println!(
        "{} {} {states}",
        whole.as_secs_f64(),
        learning.as_secs_f64()
    );
    Ok(())
}
