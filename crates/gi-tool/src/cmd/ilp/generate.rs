//! `gi ilp generate`.

use std::path::PathBuf;

use anyhow::Result;
use gi_ilp::generate::RandomModel;
use serde_json::json;

use crate::output;
use crate::run::Run;

/// The parameters that stay fixed across the (m, L) plane.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Shape {
    /// Variables of the concept
    #[arg(short = 'n', long, value_name = "n", default_value_t = 4)]
    pub variables: usize,
    /// Tuples in each relation of an example
    #[arg(short = 'N', long, value_name = "N", default_value_t = 100)]
    pub tuples: usize,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Literals of the concept
    #[arg(short = 'm', long, value_name = "m")]
    literals: usize,
    /// Constants of an example
    #[arg(short = 'L', long, value_name = "L")]
    constants: usize,
    #[command(flatten)]
    shape: Shape,
    /// Examples of each class, for training and again for testing
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    examples: usize,
    /// The folder for target.pl, train.pos, train.neg, test.pos and test.neg
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace those files if the folder has them already
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    let model = RandomModel::new(
        args.shape.variables,
        args.literals,
        args.shape.tuples,
        args.constants,
    )?;
    let generator = model
        .problem()
        .examples_per_class(args.examples)
        .seed(run.seed);
    let problem = run.compute(|budget| generator.budget(budget).generate())?;

    output::write_folder(&args.output, &problem.files(), args.force)?;

    let expected = model.expected_models();
    let critical = model.critical_literals();
    if run.json {
        let report = json!({"target": problem.target.to_string(), "expected_models": expected, "critical_literals": critical});
        return output::write_json(None, &report);
    }
    output::note(format_args!(
        "wrote {}: a random example has {expected:.2e} models on average; the transition is at m = {critical:.1}",
        args.output.display()
    ));
    Ok(())
}
