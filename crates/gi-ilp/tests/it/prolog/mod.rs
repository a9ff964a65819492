//! Backgrounds and theories as Prolog.

mod evaluation;
mod learning;
mod predicting;
mod reading;
mod swi;

use gi_ilp::{Predictions, Predictor, Task, Theory};

fn predict(theory: &str, task: &Task) -> Predictions {
    let theory: Theory = theory.parse().unwrap();
    Predictor::new(&theory, task).predict().unwrap()
}

/// A character an example: `1`, `0`, or `e` where Prolog gives no verdict.
fn marks(predicted: &Predictions) -> String {
    let mark = |one: &gi_ilp::Prediction| match (&one.fault, one.holds) {
        (Some(_), _) => 'e',
        (None, true) => '1',
        (None, false) => '0',
    };
    predicted.examples.iter().map(mark).collect()
}

fn verdicts(background: &str, theory: &str, examples: &str) -> String {
    marks(&predict(
        theory,
        &Task::parse(background, examples, "").unwrap(),
    ))
}
