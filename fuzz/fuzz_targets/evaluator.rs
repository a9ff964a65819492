//! A background, a theory and examples, separated by `@@`. Running them must end within the budget,
//! and asking for proofs must change no verdict.
#![no_main]

use gi_ilp::{Budget, Predictor, Task, Theory};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [background, theory, examples] = text.split("@@").collect::<Vec<_>>()[..] else {
        return;
    };
    let budget = Budget::steps(20_000);
    let mut builder = Task::builder();
    builder.budget(budget.clone());
    if builder.parse_background(background).is_err()
        || builder.parse_examples(examples, true).is_err()
    {
        return;
    }
    let (Ok(task), Ok(theory)) = (builder.build(), theory.parse::<Theory>()) else {
        return;
    };
    let predictor = Predictor::new(&theory, &task)
        .explain(true)
        .budget(budget.clone());
    let _ = predictor.predict_new(examples);
    if let (Ok(verdicts), Ok(predicted)) = (theory.classify(&task, &budget), predictor.predict()) {
        assert!(predicted.examples.iter().map(|one| one.holds).eq(verdicts));
    }
});
