//! The library's side of `overhead.py`: the same job as a Rust program does it.
//!
//! Its arguments are a learner, `strings` or `tokens`, a number of runs, and a sample of binary
//! strings. It prints the least seconds for the whole job, from words in memory to a model; the
//! least for learning alone; and the model's states.

use std::error::Error;
use std::time::{Duration, Instant};

use gi_algos::any::AnyLearner;
use gi_algos::{Learner, Sample, SampleBuilder};
use gi_core::format::SampleReader;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The library's quickest way from strings to a sample.
fn of_strings(words: &[(String, bool)]) -> Result<Sample> {
    let mut list = SampleReader::new().words();
    for (word, label) in words {
        list.push_text(word, *label)?;
    }
    Ok(list.finish(None)?.sample)
}

fn of_tokens(words: &[(Vec<u32>, bool)]) -> Result<Sample> {
    let mut builder = SampleBuilder::new();
    for (word, label) in words {
        builder.push(word, *label)?;
    }
    Ok(builder.build())
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [algorithm, form, runs, path] = &arguments[..] else {
        println!("overhead.py runs this program");
        return Ok(());
    };
    let learner: AnyLearner = algorithm.parse()?;
    let data = learner.open(path)?;
    let read = data.strings();
    let mut strings = Vec::new();
    let mut tokens = Vec::new();
    for row in read.rows() {
        let label = row.label == Some(&true);
        let numbers = row.word.iter().map(|symbol| symbol.number());
        match form.as_str() {
            "strings" => strings.push((read.alphabet().spell(row.word), label)),
            _ => tokens.push((numbers.collect(), label)),
        }
    }

    let mut whole = Duration::MAX;
    let mut learning = Duration::MAX;
    let mut states = 0;
    for _ in 0..runs.parse::<u32>()? {
        let start = Instant::now();
        let sample = match form.as_str() {
            "strings" => of_strings(&strings)?,
            _ => of_tokens(&tokens)?,
        };
        let built = Instant::now();
        states = learner.learn(&sample)?.model.state_count();
        learning = learning.min(built.elapsed());
        drop(sample);
        whole = whole.min(start.elapsed());
    }
    let [whole, learning] = [whole, learning].map(|time| time.as_secs_f64());
    println!("{whole} {learning} {states}");
    Ok(())
}
