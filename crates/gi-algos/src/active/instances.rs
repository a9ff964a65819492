//! Running inputs on the instances of a system, one at a time or all at once.

use std::fmt::{Display, Write};

use gi_core::{Meter, Stop, Symbol};

use super::system::System;
use super::teacher::is_surprise;
use crate::vocabulary::Vocabulary;

/// What one instance is to do. It ends at the first output that was not expected.
#[derive(Clone, Debug)]
pub struct Job {
    pub instance: usize,
    /// Whether to reset it first.
    pub resets: bool,
    pub steps: Vec<(Symbol, Option<Symbol>)>,
}

/// An output, as a thread that cannot add to the vocabulary gives it.
#[derive(Clone, Debug)]
pub enum Answer {
    Known(Symbol),
    New(String),
}

/// What came of a job.
#[derive(Debug)]
pub struct Outcome<E> {
    pub initial: Option<Answer>,
    pub answers: Vec<Answer>,
    pub interruption: Option<Interruption<E>>,
}

#[derive(Debug)]
pub enum Interruption<E> {
    Stopped(Stop),
    Failed { source: E, in_reset: bool },
}

/// What the instances share while they run.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub outputs: &'a Vocabulary,
    pub meter: &'a Meter,
    pub reads_initial_output: bool,
}

impl Context<'_> {
    fn answer(self, output: impl Display, text: &mut String) -> Answer {
        text.clear();
        // Writing to a string fails only if `Display` does, and then what was written stands.
        let _ = write!(text, "{output}");
        let known = self.outputs.symbol(text);
        known.map_or_else(|| Answer::New(text.clone()), Answer::Known)
    }

    fn run<S: System>(self, system: &mut S, inputs: &[&S::Input], job: &Job) -> Outcome<S::Error> {
        let mut text = String::new();
        let mut initial = None;
        let mut answers = Vec::with_capacity(job.steps.len());
        // A system may give up because the run is ending.
        let failed = |in_reset| {
            move |source| match self.meter.check() {
                Ok(()) => Interruption::Failed { source, in_reset },
                Err(stop) => Interruption::Stopped(stop),
            }
        };
        let mut attempt = || {
            if job.resets {
                system.reset().map_err(failed(true))?;
            }
            if job.resets && self.reads_initial_output {
                let output = system.initial_output().map_err(failed(true))?;
                initial = output.map(|output| self.answer(output, &mut text));
            }
            for &(input, expected) in &job.steps {
                self.meter.check().map_err(Interruption::Stopped)?;
                let output = system.step(inputs[input.index()]);
                let answer = self.answer(output.map_err(failed(false))?, &mut text);
                let ends = match answer {
                    Answer::Known(output) => is_surprise(expected, Some(output)),
                    Answer::New(_) => expected.is_some(),
                };
                answers.push(answer);
                if ends {
                    break;
                }
            }
            Ok(())
        };
        let interruption = attempt().err();
        Outcome {
            initial,
            answers,
            interruption,
        }
    }
}

pub trait Runner<E> {
    fn count(&self) -> usize;

    /// Runs jobs that are sorted by instance, and have one each.
    fn run(&mut self, jobs: &[Job], context: Context<'_>) -> Vec<Outcome<E>>;
}

/// What is asked: `&mut system`, or `&mut systems[..]` for several instances of one system, which are
/// then asked at the same time, each on a thread.
pub trait Instances<'a>: Sized {
    /// The type of one instance.
    type System: System + 'a;

    /// `inputs` are in the order of their symbols.
    #[doc(hidden)]
    fn runner(
        self,
        inputs: Vec<&'a <Self::System as System>::Input>,
    ) -> Box<dyn Runner<<Self::System as System>::Error> + 'a>;
}

impl<'a, S: System> Instances<'a> for &'a mut S {
    type System = S;

    fn runner(self, inputs: Vec<&'a S::Input>) -> Box<dyn Runner<S::Error> + 'a> {
        let system = self;
        Box::new(Single { system, inputs })
    }
}

impl<'a, S: System<Input: Sync, Error: Send> + Send> Instances<'a> for &'a mut [S] {
    type System = S;

    fn runner(self, inputs: Vec<&'a S::Input>) -> Box<dyn Runner<S::Error> + 'a> {
        let systems = self;
        Box::new(Several { systems, inputs })
    }
}

struct Single<'a, S: System> {
    system: &'a mut S,
    inputs: Vec<&'a S::Input>,
}

impl<S: System> Runner<S::Error> for Single<'_, S> {
    fn count(&self) -> usize {
        1
    }

    fn run(&mut self, jobs: &[Job], context: Context<'_>) -> Vec<Outcome<S::Error>> {
        let run = |job| context.run(self.system, &self.inputs, job);
        jobs.iter().map(run).collect()
    }
}

struct Several<'a, S: System> {
    systems: &'a mut [S],
    inputs: Vec<&'a S::Input>,
}

impl<S: System<Input: Sync, Error: Send> + Send> Runner<S::Error> for Several<'_, S> {
    fn count(&self) -> usize {
        self.systems.len()
    }

    /// Instances mostly wait, so each has a thread of its own, whatever the number of cores.
    fn run(&mut self, jobs: &[Job], context: Context<'_>) -> Vec<Outcome<S::Error>> {
        let inputs = &self.inputs[..];
        let job_of = |instance| jobs.iter().find(|job| job.instance == instance);
        let systems = self.systems.iter_mut().enumerate();
        let mut busy = systems.filter_map(|(instance, system)| Some((system, job_of(instance)?)));
        let first = busy.next();
        std::thread::scope(|scope| {
            let spawn = |(system, job)| scope.spawn(move || context.run(system, inputs, job));
            let threads = Vec::from_iter(busy.map(spawn));
            let ours = first.map(|(system, job)| context.run(system, inputs, job));
            let joined = threads.into_iter().map(|thread| thread.join());
            // A panic is the system's own, and goes on to its caller.
            let theirs = joined
                .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ours.into_iter().chain(theirs).collect()
        })
    }
}
