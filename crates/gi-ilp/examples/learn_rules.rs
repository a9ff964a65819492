//! Learns a theory with any learner, saves it, loads it again and scores it.
//!
//! `cargo run -p gi-ilp --example learn_rules -- examples/ilp/parcels beam theory.pl`

use gi_ilp::{AnyLearner, Budget, Task, Theory};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [task_path, learner, theory_path] = &args[..] else {
        return Err("usage: learn TASK LEARNER THEORY.pl".into());
    };

    let learner: AnyLearner = learner.parse()?;
    let report = learner.run(&Task::open(task_path)?)?;
    print!("{}", report.theory);
    report.theory.save(theory_path)?;

    let budget = Budget::unlimited();
    let (task, part) = Task::read_for_scoring(task_path, &budget)?;
    let confusion = Theory::open(theory_path)?.score(&task, &budget)?;
    println!(
        "{} errors on {} {part} examples",
        confusion.errors(),
        confusion.total()
    );
    Ok(())
}
