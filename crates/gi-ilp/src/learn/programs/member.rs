//! The search for programs as the first member of the portfolio.

use std::sync::Arc;

use gi_core::{Budget, Learned, Stop};

use super::{Outcome, report, search};
use crate::learn::TheoryReport;
use crate::learn::mdl::{Code, Counts};
use crate::task::{ModeArg, Task};
use crate::theory::Theory;

/// Its share of the budget where recursion or invention is allowed, and where neither is.
const RECURSIVE_SHARE: f64 = 0.55;
const FLAT_SHARE: f64 = 0.2;
/// A program that takes no more bits than this, or than this share of the labels', has no room for
/// exceptions. The other members are then not asked.
const FEW_BITS: f64 = 48.0;
const SMALL_SHARE: f64 = 0.125;
/// Fitting every example is seldom chance, so it counts for these bits and half of the labels', up to
/// a limit. An exact fit to noisy labels costs far more.
const LEAST_CREDIT: f64 = 24.0;
const MOST_CREDIT: f64 = 72.0;

/// Looks for an exact program with a share of the budget, or of the `planned` steps if it limits none.
/// Unless that settles the task, `others` get the rest, and the better theory is returned.
pub(in crate::learn) fn before(
    task: &Task,
    budget: Budget,
    planned: u64,
    others: impl FnOnce(Budget) -> Outcome,
) -> Outcome {
    let Some(share) = share(task) else {
        return others(budget);
    };
    let whole = budget.start();
    let steps = (share * budget.step_limit().unwrap_or(planned) as f64) as u64;
    let mut own = budget.clone().with_steps(steps);
    if let Some(time) = budget.time_limit() {
        own = own.with_time(time.mul_f64(share));
    }
    let meter = Arc::new(own.start());
    let (program, _) = search(task, &meter, steps);
    let spent = meter.spent();
    let stop = Stop::of(whole.spend(spent).and_then(|()| whole.check()));
    let learned = program
        .as_ref()
        .map(|program| report(task, Some(program), stop, spent));
    let exact = learned.transpose()?.filter(is_exact);

    let labels = label_bits(task);
    let is_recursive = program.is_some_and(|program| program.is_recursive);
    let settles = |own: &Learned<Theory, TheoryReport>| match task.negative_count() {
        0 => true,
        _ => is_recursive || labels - own.report.bits_saved <= FEW_BITS.max(SMALL_SHARE * labels),
    };
    let exact = match exact {
        Some(own) if settles(&own) || !stop.is_finished() => return Ok(own),
        exact => exact,
    };
    let rival = others(rest_of(budget, &whole.remaining()))?;
    let steps = spent + rival.report.steps;
    let stop = rival.stop;
    let own = exact.filter(|own| beats(task, own, &rival, labels));
    let mut best = own.unwrap_or(rival);
    best.report.steps = steps;
    best.stop = stop;
    Ok(best)
}

/// `None` if the task asks for what the search cannot do, and the other members can.
fn share(task: &Task) -> Option<f64> {
    let bias = &task.bias;
    let is_valid = bias.noise.is_none_or(|noise| (0.0..=1.0).contains(&noise));
    if !is_valid || task.has_interpretations() || bias.bottom_depth.is_some() {
        return None;
    }
    // Over facts and without negatives the smallest program is the most general one. The other members
    // also weigh how much a theory derives.
    if task.negative_count() == 0 && task.computed.is_empty() {
        return None;
    }
    let mut modes = bias.modes.iter();
    let calls_target = modes.any(|mode| (&mode.predicate, mode.args.len()) == task.target());
    if calls_target || bias.recursion || bias.invention {
        return Some(RECURSIVE_SHARE);
    }
    let is_noisy = bias.noise.is_some_and(|noise| noise > 0.0) || bias.max_negatives > Some(0);
    let mut args = bias.modes.iter().flat_map(|mode| &mode.args);
    let needs_constants =
        bias.modes.is_empty() || args.any(|arg| matches!(arg, ModeArg::Constant(_)));
    (!is_noisy && !needs_constants).then_some(FLAT_SHARE)
}

/// `budget` with the limits of `left`. It keeps its way to report progress.
fn rest_of(mut budget: Budget, left: &Budget) -> Budget {
    if let Some(steps) = left.step_limit() {
        budget = budget.with_steps(steps);
    }
    if let Some(time) = left.time_limit() {
        budget = budget.with_time(time);
    }
    budget
}

fn label_bits(task: &Task) -> f64 {
    let all = Counts {
        positives: task.positive_count(),
        negatives: task.negative_count(),
    };
    Code::new(all.total(), false).labels(all, Counts::default())
}

fn is_exact(learned: &Learned<Theory, TheoryReport>) -> bool {
    learned.report.training.errors() == 0
}

fn beats(
    task: &Task,
    own: &Learned<Theory, TheoryReport>,
    rival: &Learned<Theory, TheoryReport>,
    labels: f64,
) -> bool {
    let size =
        |theory: &Theory| -> usize { theory.clauses().iter().map(|own| 1 + own.body.len()).sum() };
    let lead = own.report.bits_saved - rival.report.bits_saved;
    match is_exact(rival) {
        true => size(&own.model) < size(&rival.model),
        false if task.bias.noise == Some(0.0) => true,
        false => lead + (LEAST_CREDIT + labels / 2.0).min(MOST_CREDIT) >= 0.0,
    }
}
