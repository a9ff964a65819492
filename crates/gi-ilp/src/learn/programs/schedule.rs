//! Which of the searches run on a task, and with what share of the steps.

use std::sync::Arc;

use gi_core::{Meter, Stop};

use super::body::{Mask, first};
use super::found::Found;
use super::invention::{self, Shape};
use super::language::Language;
use super::oracle::Oracle;
use super::predicate::Source;
use super::{flat, functions, recursive};

/// The steps for a recursive function from complete examples. It takes few, or it is not there.
const FUNCTION_STEPS: u64 = 20_000_000;
/// The steps for a first look at programs without recursion, whose size then bounds the recursive ones.
const GLANCE_STEPS: u64 = 300_000;
/// The first round has one in so many of the steps. Neither kind of program then waits long for the other.
const FIRST_ROUND: u64 = 16;
/// Where recursion is allowed, programs without it get one in so many of a round's steps.
const FLAT_PART: u64 = 5;
/// The smallest program that uses an invented predicate twice.
const SMALLEST_INVENTIVE: usize = 7;

type Search = fn(&mut Oracle<'_>, u64, &mut Found) -> Result<(), Stop>;

/// Looks for programs for about `steps`, and fails only if the meter stops it.
pub(super) fn search(
    language: &Language<'_>,
    meter: &Arc<Meter>,
    steps: u64,
    found: &mut Found,
) -> Result<(), Stop> {
    let shapes = [Shape::Union, Shape::Composition];
    let shapes = shapes.into_iter().filter(|_| language.task.bias.invention);
    let inventive: Vec<_> = shapes
        .filter_map(|shape| invention::extended(language, shape))
        .collect();
    let share = steps / (1 + inventive.len() as u64);
    let mut schedule = Schedule { meter, found };
    schedule.run_all(language, share)?;
    for language in &inventive {
        if schedule.found.bound() > SMALLEST_INVENTIVE {
            schedule.run_all(language, share)?;
        }
    }
    Ok(())
}

struct Schedule<'a> {
    meter: &'a Arc<Meter>,
    found: &'a mut Found,
}

impl Schedule<'_> {
    /// Returns whether the search used all its steps.
    fn run(&mut self, search: Search, language: &Language<'_>, steps: u64) -> Result<bool, Stop> {
        let start = self.meter.spent();
        let mut oracle = Oracle::new(language, self.meter);
        search(&mut oracle, steps, self.found)?;
        oracle.pay()?;
        Ok(self.meter.spent() - start >= steps)
    }

    fn run_all(&mut self, language: &Language<'_>, steps: u64) -> Result<(), Stop> {
        if !language.is_recursive() {
            self.run(flat::search, language, steps)?;
            return Ok(());
        }
        let directions = directions(language);
        let is_function = |own: &&Language<'_>| {
            own.outputs.count_ones() == 1 && !own.builds() && own.is_function()
        };
        if let Some(language) = directions.iter().find(is_function) {
            self.run(
                functions::search,
                language,
                FUNCTION_STEPS.min(steps / FLAT_PART),
            )?;
            if self.found.is_recursive() {
                return Ok(());
            }
        }
        self.run(
            flat::search,
            language,
            GLANCE_STEPS.min(steps / FIRST_ROUND),
        )?;
        let mut unfinished: Vec<_> = directions.iter().collect();
        for round in [steps / FIRST_ROUND, steps - steps / FIRST_ROUND] {
            let flat_steps = round / FLAT_PART;
            let share = (round - flat_steps) / unfinished.len().max(1) as u64;
            for language in std::mem::take(&mut unfinished) {
                if self.run(recursive::search, language, share)? {
                    unfinished.push(language);
                }
                if self.found.is_recursive() {
                    break;
                }
            }
            self.run(flat::search, language, flat_steps)?;
            if self.found.is_recursive() && !self.found.is_ambiguous() {
                break;
            }
        }
        Ok(())
    }
}

/// The language with the target's outputs as they are declared. If they are not, the last argument
/// may be one. That is the likelier where the background builds terms.
fn directions<'t>(language: &Language<'t>) -> Vec<Language<'t>> {
    let arity = language.head.len();
    let mut calls = language
        .predicates
        .iter()
        .filter(|own| own.source == Source::Target);
    let declared = calls.find(|own| own.inputs != 0 && own.arity() == arity);
    let outputs: Vec<Mask> = match declared {
        Some(call) => vec![first(arity) & !call.inputs],
        None if language.outputs != 0 => vec![language.outputs],
        None if arity < 2 => vec![0],
        None if language.builds() => vec![1 << (arity - 1), 0],
        None => vec![0, 1 << (arity - 1)],
    };
    outputs
        .into_iter()
        .map(|outputs| language.directed(outputs))
        .collect()
}
