//! Sweeps that survive interruption and can be split between processes.
//!
//! Each finished trial is a small file in a folder named after the settings. So processes never
//! share a file, and results of different settings never mix. A file that was cut short is not
//! JSON, and its trial is measured again.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{fs, thread};

use gi_core::internal::{random, threads};
use gi_core::{Budget, Stop};
use hashbrown::{HashMap, HashSet};
use rand::seq::index;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{MAX_POINTS, MapError};
use super::points::Point;
use super::results::{Draws, Outcome, Swept, Trial};
use crate::experiments::point_seed;
use crate::generate::{GenerateError, Problem, RandomModel, Restatement};
use crate::learn::LearnError;
use crate::save::{create_folder, write_file};
use crate::task::TaskError;

/// One of several equal shares of a sweep's trials. It parses from text such as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

/// Numbers or text that name no [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected I/N with I from 1 to N, such as 2/8")]
pub struct InvalidShard;

impl Shard {
    /// All the trials.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `number` of `count`, counting from 1.
    pub fn new(number: usize, count: usize) -> Result<Self, InvalidShard> {
        if !(1..=count).contains(&number) {
            return Err(InvalidShard);
        }
        Ok(Self {
            index: number - 1,
            count,
        })
    }
}

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, InvalidShard> {
        let (number, count) = text.split_once('/').ok_or(InvalidShard)?;
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) => Self::new(number, count),
            _ => Err(InvalidShard),
        }
    }
}

/// Where and how to measure. [`transition`](Self::transition), [`competence`](Self::competence) and
/// [`reliability`](Self::reliability) run it, on all threads.
#[derive(Clone, Debug)]
pub struct Sweep {
    variables: usize,
    tuples: usize,
    points: Vec<RandomModel>,
    pub(super) draws: Option<u32>,
    pub(super) restatement: Restatement,
    seed: u64,
    shard: Shard,
    folder: Option<PathBuf>,
    budget: Budget,
}

impl Sweep {
    /// A sweep of `points`, for concepts of n `variables` and relations of N `tuples`.
    pub fn new(
        variables: usize,
        tuples: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Result<Self, MapError> {
        let points: Vec<_> = points.into_iter().take(MAX_POINTS + 1).collect();
        if points.len() > MAX_POINTS {
            return Err(MapError::TooManyPoints);
        }
        let model =
            |point: Point| RandomModel::new(variables, point.literals, tuples, point.constants);
        Ok(Self {
            variables,
            tuples,
            points: points.into_iter().map(model).collect::<Result<_, _>>()?,
            draws: None,
            restatement: Restatement::default(),
            seed: 0,
            shard: Shard::WHOLE,
            folder: None,
            budget: Budget::unlimited(),
        })
    }

    /// Keeps `count` of the points, drawn uniformly with `seed`, or all if there are no more.
    #[must_use]
    pub fn sample(mut self, count: usize, seed: u64) -> Self {
        let all = self.points.len();
        let mut kept = index::sample(&mut random::stream(seed, 0), all, count.min(all)).into_vec();
        kept.sort_unstable();
        self.points = kept.into_iter().map(|at| self.points[at]).collect();
        self
    }

    /// Sets the random draws at each point. The default is 1,000 tests, or one problem.
    #[must_use]
    pub fn draws(mut self, draws: u32) -> Self {
        self.draws = Some(draws);
        self
    }

    /// Sets the seed, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets how the problems of [`competence`](Self::competence) are stated to the learner.
    #[must_use]
    pub fn restated(mut self, restatement: Restatement) -> Self {
        self.restatement = restatement;
        self
    }

    /// Measures only this share of the trials.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// Keeps each finished trial under `folder`, and takes those that are there already. That
    /// resumes a sweep, and joins its shards.
    #[must_use]
    pub fn keep_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Sets the budget. Its time is for the whole sweep, and each trial gets its step limit. A trial
    /// that it cuts short is left unfinished.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// As [`run`](Self::run), with a problem generated for each trial.
    pub(super) fn run_on_problems<T: Serialize + DeserializeOwned + Send>(
        &self,
        settings: &str,
        measure: impl Fn(RandomModel, &Problem, Budget) -> Result<T, LearnError> + Sync,
    ) -> Result<Swept<T>, MapError> {
        self.run(Draws::Problems, settings, |trial, budget| {
            let meter = budget.start();
            let generator = trial.model.problem().seed(trial.seed);
            let outcome = match generator.budget(meter.remaining()).generate() {
                Err(GenerateError::Stopped(stop)) => return Err(stop),
                Err(error) => Outcome::Failed {
                    error: error.to_string(),
                },
                Ok(problem) => match measure(trial.model, &problem, meter.remaining()) {
                    Err(LearnError::Task(TaskError::Stopped(stop))) => return Err(stop),
                    Err(error) => Outcome::Failed {
                        error: error.to_string(),
                    },
                    Ok(result) => Outcome::Measured(result),
                },
            };
            // A learner that the end of the sweep cut short would look worse than it is.
            meter.check()?;
            Ok(outcome)
        })
    }

    /// Measures this shard's missing trials. `settings` names all that a result depends on, beyond
    /// the model and the seed.
    pub(super) fn run<T: Serialize + DeserializeOwned + Send>(
        &self,
        draws: Draws,
        settings: &str,
        measure: impl Fn(Trial, &Budget) -> Result<Outcome<T>, Stop> + Sync,
    ) -> Result<Swept<T>, MapError> {
        let trials = self.trials(draws)?;
        let folder = self.create_folder(settings)?;
        let path = |trial: Trial| {
            let Point {
                literals,
                constants,
            } = trial.model.into();
            Some(
                folder
                    .as_ref()?
                    .join(format!("m{literals}-L{constants}-{}.json", trial.draw)),
            )
        };
        let load = |trial| serde_json::from_slice::<Outcome<T>>(&fs::read(path(trial)?).ok()?).ok();
        let missing: Vec<_> = (self.shard.index..trials.len())
            .step_by(self.shard.count)
            .filter(|&at| load(trials[at]).is_none())
            .collect();

        let meter = self.budget.start();
        let done = AtomicUsize::new(0);
        let attempts = map_in_turn(&missing, |at| {
            let attempt = meter
                .check()
                .and_then(|()| measure(trials[at], &meter.remaining()));
            if let Ok(outcome) = &attempt {
                if let Some(path) = path(trials[at]) {
                    write_file(&path, draws.record(trials[at], outcome)?)?;
                }
                let done = done.fetch_add(1, Relaxed) + 1;
                meter.report("points", done as u64, Some(missing.len() as u64));
            }
            Ok(attempt)
        })?;

        let mut measured = HashMap::new();
        let mut stop = Stop::Finished;
        for (at, attempt) in attempts {
            match attempt {
                Ok(outcome) => _ = measured.insert(at, outcome),
                Err(reason) => stop = reason,
            }
        }
        // Other shards may have finished more in the meantime, so the files are read again.
        let finished = trials.iter().enumerate().filter_map(|(at, &trial)| {
            let outcome = measured.remove(&at).or_else(|| load(trial))?;
            Some((trial, outcome))
        });
        Ok(Swept {
            points: self.points.clone(),
            finished: finished.collect(),
            total: trials.len(),
            stop,
        })
    }

    fn trials(&self, draws: Draws) -> Result<Vec<Trial>, MapError> {
        let per_point = match draws {
            Draws::Tests => 1,
            Draws::Problems => self.draws.unwrap_or(1),
        };
        if self.points.len().saturating_mul(per_point as usize) > MAX_POINTS {
            return Err(MapError::TooManyProblems);
        }
        let at_point = |&model: &RandomModel| {
            let first_seed = point_seed(self.seed, model);
            (0..per_point).map(move |draw| Trial {
                model,
                draw,
                seed: first_seed.wrapping_add(draw.into()),
            })
        };
        Ok(self.points.iter().flat_map(at_point).collect())
    }

    fn create_folder(&self, settings: &str) -> Result<Option<PathBuf>, MapError> {
        let Some(root) = &self.folder else {
            return Ok(None);
        };
        let mut name = format!(
            "{settings}-n{}-N{}-seed{}",
            self.variables, self.tuples, self.seed
        );
        if let Some(steps) = self.budget.step_limit() {
            name += &format!("-steps{steps}");
        }
        let folder = root.join(name);
        create_folder(&folder)?;
        Ok(Some(folder))
    }
}

/// Each of `items` with the result of `work` on it, in any order. Trials differ a thousandfold in
/// cost, so a thread takes the next item when it is free, not a fixed share.
fn map_in_turn<T: Send>(
    items: &[usize],
    work: impl Fn(usize) -> Result<T, MapError> + Sync,
) -> Result<Vec<(usize, T)>, MapError> {
    let next = AtomicUsize::new(0);
    let working = Mutex::new(HashSet::new());
    let take_turns = |(): &mut (), _| {
        let mut results = Vec::new();
        // A thread that waits inside a trial must not start others, or that trial's clock runs out.
        let id = thread::current().id();
        if !working
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(id)
        {
            return Ok(results);
        }
        while let Some(&item) = items.get(next.fetch_add(1, Relaxed)) {
            let result = work(item).inspect_err(|_| next.store(items.len(), Relaxed))?;
            results.push((item, result));
        }
        Ok::<_, MapError>(results)
    };
    let by_thread = threads::try_map_with(threads::count(), || (), take_turns)?;
    Ok(by_thread.into_iter().flatten().collect())
}
