//! What `gi learn`, `gi score` and `gi convert` do, for any learner:
//!
//! `cargo run --example learn -- edsm train.txt test.txt model.json model.dot`

use std::time::Duration;

use gi_algos::any::{self, AnyLearner};
use gi_algos::{Budget, Learner};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [name, train, test, saved, converted] = &arguments[..] else {
        return Err("usage: learn LEARNER TRAIN TEST MODEL CONVERTED".into());
    };
    let learner = name.parse::<AnyLearner>()?;
    let learner = learner.budget(Budget::time(Duration::from_secs(10)));

    let learned = learner.learn(&learner.open(train)?)?;
    println!("{}", serde_json::to_string_pretty(&learned.report)?);
    any::save(&learned.model, saved)?;

    let model = any::load(saved)?;
    print!("{}", any::score(&model, &any::open_for(&model, test)?)?);
    for notice in any::save(&model, converted)? {
        eprintln!("{notice}");
    }
    Ok(())
}
