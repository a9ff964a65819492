//! `gi ilp generate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_ilp::generate::{Layout, RandomModel, Restatement};
use serde_json::json;

use crate::output;
use crate::run::Run;

// The parameters that stay fixed across the (m, L) plane.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Shape {
    /// Variables of the concept
    #[arg(short = 'n', long, value_name = "n", default_value_t = 4)]
    pub variables: usize,
    /// Tuples in each relation of an example
    #[arg(short = 'N', long, value_name = "N", default_value_t = 100)]
    pub tuples: usize,
}

// How a problem is stated to the learner.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Statement {
    /// Where an example's facts stand: in its clause, or in one background as p(Scene,X,Y), or as
    /// has(Scene,X) and p(X,Y)
    #[arg(long, value_name = "NAME", default_value = "clauses", value_parser = layouts())]
    layout: Layout,
    /// Add facts that say nothing of the class
    #[arg(long)]
    strays: bool,
}

impl Statement {
    pub fn restatement(self) -> Restatement {
        Restatement::new(self.layout).strays(self.strays)
    }
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::ALL.map(Layout::name)).map(|name| {
        let mut layouts = Layout::ALL.into_iter();
        layouts
            .find(|layout| layout.name() == name)
            .unwrap_or_default()
    })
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
    #[command(flatten)]
    statement: Statement,
    /// Examples of each class, for training and again for testing
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    examples: usize,
    /// The folder for target.pl, train.pos, train.neg, test.pos, test.neg and any bk.pl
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
    let problem = problem.restated(args.statement.restatement());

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
