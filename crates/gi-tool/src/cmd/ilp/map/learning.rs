//! Table 1 and Figures 2 to 4: the maps that learn from a generated problem at each point.

use std::time::Duration;

use anyhow::Result;
use gi_core::{Budget, Stop};
use gi_ilp::experiments::{self, SUCCESS, generalisations};
use gi_ilp::generate::{GenerateError, Problem, RandomModel};
use gi_ilp::{LearnError, TaskError};
use serde_json::{Value, json};

use super::plot::{Field, Mark, Plane, Scale};
use super::sweep::{Sweep, Trial, number};
use super::{Args, Figure};
use crate::output;
use crate::run::Run;

/// Measures the trial's problem. One that cannot be made or learned from is recorded as an error.
fn with_problem(
    trial: Trial,
    budget: &Budget,
    measure: impl FnOnce(&Problem, Budget) -> Result<Value, LearnError>,
) -> Result<Value, Stop> {
    let meter = budget.start();
    let result = match trial
        .model
        .problem()
        .seed(trial.seed)
        .budget(meter.remaining())
        .generate()
    {
        Err(GenerateError::Stopped(stop)) => return Err(stop),
        Err(error) => Err(error.to_string()),
        Ok(problem) => match measure(&problem, meter.remaining()) {
            Err(LearnError::Task(TaskError::Stopped(stop))) => return Err(stop),
            result => result.map_err(|error| error.to_string()),
        },
    };
    // A learner that the sweep's own end cut short has not had its fair time.
    meter.check()?;
    let mut result = result.unwrap_or_else(|error| json!({"error": error}));
    (result["draw"], result["seed"], result["critical_m"]) = (
        trial.draw.into(),
        trial.seed.into(),
        trial.model.critical_literals().into(),
    );
    Ok(result)
}

fn measured<'a>(sweep: &'a Sweep<'_>) -> Vec<&'a (Trial, Value)> {
    let (good, bad): (Vec<_>, Vec<_>) = sweep
        .finished
        .iter()
        .partition(|(_, result)| result["error"].is_null());
    if let Some((trial, result)) = bad.first() {
        let (m, l) = (trial.model.literals(), trial.model.constants());
        output::warn(format_args!(
            "{} left blank, such as m = {m}, L = {l}: {}",
            output::count(bad.len(), "point"),
            result["error"]
        ));
    }
    good
}

fn row(
    args: &Args,
    problem: &Problem,
    model: RandomModel,
    budget: Budget,
) -> Result<Value, LearnError> {
    // The sweep's time limit must not replace the learner's own budget, or results would depend on it.
    let budget = match (args.problem_time_limit, budget.time_limit()) {
        (Some(limit), left) => budget.with_time(left.map_or(limit, |left| left.min(limit))),
        (None, Some(_)) => args
            .algorithm
            .default_steps(&problem.train_task())
            .into_iter()
            .fold(budget, Budget::with_steps),
        (None, None) => budget,
    };
    let row = experiments::competence(problem, args.algorithm, args.max_variables, budget)?;
    let at_transition = generalisations(&problem.target).and_then(|counts| {
        counts
            .get(model.critical_literals().ceil() as usize)
            .copied()
    });
    Ok(json!({
        "clauses": row.theory.clauses().len(),
        "mean_literals": row.mean_literals(),
        "lengths": row.theory.clauses().iter().map(|clause| clause.body().len()).collect::<Vec<_>>(),
        "train_accuracy": row.train_accuracy,
        "test_accuracy": row.test_accuracy,
        "seconds": Duration::from_millis(row.time.as_millis() as u64).as_secs_f64(),
        "equivalent": row.equivalent,
        "success": row.test_accuracy >= SUCCESS,
        "category": row.category.name(),
        "critical_generalisations": at_transition.unwrap_or(0) as f64,
    }))
}

/// The competence and attractor maps, which come from the same runs.
pub fn competence(args: &Args, run: &Run, points: &[RandomModel]) -> Result<()> {
    let variables = args
        .max_variables
        .map_or(String::new(), |limit| format!("-vars{limit}"));
    let seconds = args
        .problem_time_limit
        .map_or(String::new(), |limit| format!("-{}s", limit.as_secs_f64()));
    let settings = format!("{}{variables}{seconds}", args.algorithm);
    let measure = |trial: Trial, budget: &Budget| {
        with_problem(trial, budget, |problem, budget| {
            row(args, problem, trial.model, budget)
        })
    };
    let sweep = Sweep::run(
        (args, run),
        points,
        args.draws.unwrap_or(1),
        &settings,
        measure,
    )?;
    let rows = measured(&sweep);
    if args.figure == Figure::Attractor {
        attractor(args, &sweep, points, &rows)?;
        return sweep.report(run);
    }
    let share = |name: &str| {
        Field::mean(
            rows.iter()
                .map(|(trial, result)| (trial.model, f64::from(result[name] == true))),
        )
    };
    let count = |name: &str| {
        rows.iter()
            .filter(|(_, result)| result[name] == true)
            .count()
    };
    let mut plane = Plane::new(
        &format!(
            "{}: {} of {} problems at 80% accuracy or more",
            args.algorithm,
            count("success"),
            rows.len()
        ),
        points,
    );
    let (success, equivalent) = (share("success"), share("equivalent"));
    let mark = |point| {
        [(Mark::Exact, &equivalent), (Mark::Success, &success)]
            .into_iter()
            .find(|(_, field)| field.at(point) >= 0.5)
            .map_or(Mark::Failure, |found| found.0)
    };
    plane.marks(success.points().map(|point| (point, mark(point))));
    plane.predicted_transition();
    let columns = [
        "draw",
        "seed",
        "clauses",
        "mean_literals",
        "train_accuracy",
        "test_accuracy",
        "seconds",
        "equivalent",
        "success",
        "category",
        "critical_m",
        "critical_generalisations",
        "error",
    ];
    sweep.write_csv("competence.csv", &columns, &sweep.finished)?;
    sweep.write_svg("competence.svg", plane.finish())?;
    output::note(format_args!(
        "{} of {} succeeded, and {} found the target",
        count("success"),
        rows.len(),
        count("equivalent")
    ));
    sweep.report(run)
}

fn attractor(
    args: &Args,
    sweep: &Sweep<'_>,
    points: &[RandomModel],
    rows: &[&(Trial, Value)],
) -> Result<()> {
    let mut clauses = Vec::new();
    for (trial, result) in rows {
        for length in result["lengths"].as_array().into_iter().flatten() {
            clauses.push((
                *trial,
                json!({"draw": trial.draw, "literals": length, "critical_m": result["critical_m"]}),
            ));
        }
    }
    let place = |(trial, clause): &(Trial, Value)| {
        (number(clause, "literals") as usize, trial.model.constants())
    };
    let mut plane = Plane::new(
        &format!(
            "{}: learned clauses, by their number of literals",
            args.algorithm
        ),
        points,
    );
    plane.include(clauses.iter().map(|clause| place(clause).0));
    plane.heat(&Field::count(clauses.iter().map(place)), Scale::Linear);
    plane.predicted_transition();
    sweep.write_csv(
        "attractor.csv",
        &["draw", "literals", "critical_m"],
        &clauses,
    )?;
    sweep.write_svg("attractor.svg", plane.finish())
}

pub fn reliability(args: &Args, run: &Run, points: &[RandomModel]) -> Result<()> {
    let measure = |problem: &Problem, budget: Budget| {
        let reliability = experiments::reliability(problem, &budget)?;
        let path = |path: &Vec<bool>| {
            path.iter()
                .map(|&right| if right { 'r' } else { 'w' })
                .collect::<String>()
        };
        Ok(json!({
            "mean_needed": reliability.mean_needed(),
            "least_needed": reliability.needed().min(),
            "most_needed": reliability.needed().max(),
            "paths": reliability.paths.iter().map(path).collect::<Vec<_>>().join(" "),
        }))
    };
    let sweep = Sweep::run(
        (args, run),
        points,
        args.draws.unwrap_or(1),
        "reliability",
        |trial, budget| with_problem(trial, budget, measure),
    )?;
    let mut plane = Plane::new("Right literals needed before gain can be trusted", points);
    plane.heat(
        &Field::mean(
            measured(&sweep)
                .iter()
                .map(|(trial, result)| (trial.model, number(result, "mean_needed"))),
        ),
        Scale::Linear,
    );
    plane.predicted_transition();
    sweep.write_csv(
        "reliability.csv",
        &[
            "draw",
            "seed",
            "mean_needed",
            "least_needed",
            "most_needed",
            "critical_m",
            "paths",
            "error",
        ],
        &sweep.finished,
    )?;
    sweep.write_svg("reliability.svg", plane.finish())?;
    sweep.report(run)
}
