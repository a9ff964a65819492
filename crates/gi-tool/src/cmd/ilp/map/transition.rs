//! Figure 1: coverage and cost.

use anyhow::Result;
use gi_ilp::experiments::transition;
use gi_ilp::generate::RandomModel;
use serde_json::json;

use super::plot::{Field, Plane, Scale};
use super::sweep::{Sweep, number};
use super::{Args, Figure};
use crate::run::Run;

pub fn run(args: &Args, run: &Run, points: &[RandomModel]) -> Result<()> {
    let draws = args.draws.unwrap_or(1000);
    let sweep = Sweep::run(
        (args, run),
        points,
        1,
        &format!("transition-draws{draws}"),
        |trial, budget| {
            let point = transition(trial.model, draws, trial.seed, budget)?;
            Ok(json!({
                "coverage": point.coverage,
                "cost": point.cost,
                "draws": draws,
                "expected_models": trial.model.expected_models(),
                "critical_m": trial.model.critical_literals(),
            }))
        },
    )?;
    let field = |name| {
        Field::mean(
            sweep
                .finished
                .iter()
                .map(|(trial, result)| (trial.model, number(result, name))),
        )
    };
    let (name, title, scale) = match args.figure {
        Figure::Cost => (
            "cost",
            "Partial substitutions tried by plain backtracking",
            Scale::Linear,
        ),
        _ => (
            "coverage",
            "Probability that a concept covers an example",
            Scale::Share,
        ),
    };
    let mut plane = Plane::new(title, points);
    plane.heat(&field(name), scale);
    plane.contours(&field("coverage"), [0.1, 0.9], "coverage 0.1 and 0.9");
    plane.predicted_transition();
    sweep.write_csv(
        &format!("{name}.csv"),
        &[name, "draws", "expected_models", "critical_m"],
        &sweep.finished,
    )?;
    sweep.write_svg(&format!("{name}.svg"), plane.finish())?;
    sweep.report(run)
}
