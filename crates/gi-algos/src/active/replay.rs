//! Resuming from a log.
//!
//! A run with the same settings asks the same queries in the same order, so the log answers them one
//! by one, and the run ends as it would have without the break. Once a query is not the log's next,
//! all that is left of the log is taken as old traces.

use gi_core::Symbol;

use super::instances::{Answer, Job, Outcome};
use super::observations::Observations;
use super::recording::{Recording, Run};
use super::tree::Outputs;

#[derive(Debug, Default)]
pub struct Replay {
    recording: Recording,
    /// For each run, how many of its steps have been replayed, once it has begun.
    played: Vec<Option<usize>>,
}

impl Replay {
    pub fn new(recording: Recording) -> Self {
        Self {
            played: vec![None; recording.runs.len()],
            recording,
        }
    }

    pub fn run_count(&self) -> usize {
        self.played.len()
    }

    /// What the log says of `job`, as the next part of a run: less than all, if the run broke off.
    pub fn answer<E>(&self, seen: &Observations, run: usize, job: &Job) -> Option<Outcome<E>> {
        let name = |symbol: Symbol| self.recording.names.name(symbol);
        let answer = |symbol: Symbol| Answer::New(name(symbol).to_owned());
        let logged = self.recording.runs.get(run)?;
        let steps = logged.steps[self.played[run].unwrap_or(0)..].iter();
        let mut initial = None;
        if job.resets && seen.tree.outputs() == Outputs::InStates {
            initial = Some(answer(logged.initial_output?));
        }
        let mut answers = Vec::new();
        for (&(input, expected), &(logged_input, output)) in job.steps.iter().zip(steps) {
            if name(logged_input) != &seen.inputs[input] {
                return None;
            }
            answers.push(answer(output));
            if expected.is_some_and(|expected| seen.outputs.name(expected) != name(output)) {
                break;
            }
        }
        let is_news = initial.is_some() || !answers.is_empty();
        is_news.then_some(Outcome {
            initial,
            answers,
            interruption: None,
        })
    }

    pub fn advance(&mut self, run: usize, steps: usize) {
        *self.played[run].get_or_insert(0) += steps;
    }

    /// Adds the runs that were not replayed whole, and says whether there were any.
    pub fn add_rest(self, seen: &mut Observations) -> bool {
        let name = |symbol: Symbol| self.recording.names.name(symbol);
        let is_left = |&(run, played): &(&Run, &Option<usize>)| *played != Some(run.steps.len());
        let mut any = false;
        for (run, _) in self.recording.runs.iter().zip(&self.played).filter(is_left) {
            let steps = run.steps.iter().map(|step| (name(step.0), name(step.1)));
            seen.add_run(run.initial_output.map(name), steps);
            any = true;
        }
        any
    }
}
