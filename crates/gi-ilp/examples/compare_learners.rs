//! Cross-validates several learners on one generated problem, each with the same budget.
//!
//! `cargo run --release -p gi-ilp --example compare_learners`

use gi_ilp::generate::RandomModel;
use gi_ilp::{Beam, Budget, Contrast, CrossValidation, Foil, TheoryLearner};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 4 variables, 7 literals, 100 tuples a relation, 28 constants: close to the phase transition.
    let task = RandomModel::new(4, 7, 100, 28)?
        .problem()
        .generate()?
        .train_task();
    let learners: [(&str, &dyn TheoryLearner); 3] = [
        ("foil", &Foil::new()),
        ("beam of 5", &Beam::new().width(5)),
        ("contrast", &Contrast::new()),
    ];
    let validation = CrossValidation::new(3).budget(Budget::steps(50_000_000));
    for (name, learner) in learners {
        let total = learner.cross_validate(&task, &validation)?.total();
        println!(
            "{name}: {} errors on {} examples",
            total.errors(),
            total.total()
        );
    }
    Ok(())
}
