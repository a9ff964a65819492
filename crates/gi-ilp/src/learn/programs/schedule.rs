//! Which of the searches run on a task, and with what share of the steps.

use std::sync::Arc;

use gi_core::{Meter, Stop};

use super::body::{Mask, first};
use super::invention::{self, Shape};
use super::language::{Language, Source};
use super::oracle::Oracle;
use super::program::Found;
use super::{flat, functions, recursive};
use crate::task::Task;

/// The steps for a recursive function from complete examples. It takes few, or it is not there.
const FUNCTION_STEPS: u64 = 20_000_000;
/// The steps for a first look at programs without recursion, whose size then bounds the recursive ones.
const GLANCE_STEPS: u64 = 300_000;
/// The smallest program that has a base case and a step, or an invented predicate used twice.
const SMALLEST_RECURSIVE: usize = 4;
const SMALLEST_INVENTIVE: usize = 7;

type Search = fn(&mut Oracle<'_>, u64, &mut Found) -> Result<(), Stop>;

/// Looks for programs for about `steps`, and fails only if the meter stops it.
pub(crate) fn search(task: &Task, meter: &Arc<Meter>, steps: u64, found: &mut Found) -> Result<(), Stop> {
    let Some(language) = Language::new(task).filter(|_| task.positive_count() > 0) else {
        return Ok(());
    };
    let end = meter.spent().saturating_add(steps);
    let run = |search: Search, language: &Language<'_>, share: u64, found: &mut Found| {
        let mut oracle = Oracle::new(language, meter);
        search(&mut oracle, share.min(end.saturating_sub(meter.spent())), found)?;
        oracle.pay()
    };
    let inventive = [Shape::Union, Shape::Composition].into_iter().filter(|_| task.bias.invention);
    let inventive: Vec<_> = inventive.filter_map(|shape| invention::extended(&language, shape)).collect();
    let share = steps / (1 + inventive.len() as u64);
    for (at, language) in [&language].into_iter().chain(&inventive).enumerate() {
        if at > 0 && found.bound() <= SMALLEST_INVENTIVE {
            break;
        }
        if language.is_recursive() {
            let directions = directions(language);
            let as_function = directions.iter().find(|own| own.outputs.count_ones() == 1);
            if let Some(language) = as_function.filter(|own| !own.computes() && own.is_function()) {
                run(functions::search, language, FUNCTION_STEPS.min(share / 4), found)?;
                if found.exact.is_some() {
                    return Ok(());
                }
            }
            if language.has_negatives {
                run(flat::search, language, GLANCE_STEPS, found)?;
            }
            let mut bound = found.bound();
            for language in &directions {
                // A second guess at the directions is only for when the first finds nothing.
                if bound > SMALLEST_RECURSIVE && bound == found.bound() {
                    run(recursive::search, language, share * 3 / 4 / directions.len() as u64, found)?;
                }
                bound = bound.max(found.bound());
            }
            if found.exact.is_some() {
                continue;
            }
        }
        if language.has_negatives {
            run(flat::search, language, share, found)?;
        }
    }
    Ok(())
}

/// The language with the target's outputs as they are declared. If they are not, it has none, or else
/// the last argument is one.
fn directions<'t>(language: &Language<'t>) -> Vec<Language<'t>> {
    let arity = language.head.len();
    let mut calls = language.predicates.iter().filter(|own| own.source == Source::Target);
    let declared = calls.find(|own| own.inputs != 0 && own.arity() == arity);
    let outputs: Vec<Mask> = match declared {
        Some(call) => vec![first(arity) & !call.inputs],
        None if language.outputs != 0 => vec![language.outputs],
        None if arity > 1 => vec![0, 1 << (arity - 1)],
        None => vec![0],
    };
    outputs.into_iter().map(|outputs| language.directed(outputs)).collect()
}
