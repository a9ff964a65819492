//! Sweeps that survive interruption and can be split between processes.
//!
//! Each finished trial is a small file, written atomically into a folder named after the settings.
//! So processes never share a file, and results of different settings never mix.

use std::fs;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail};
use gi_core::{Budget, Stop};
use gi_ilp::generate::RandomModel;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Args, MAX_POINTS};
use crate::output;
use crate::run::Run;

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self {
                index: index - 1,
                count,
            }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}

/// One measurement at one point.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub model: RandomModel,
    pub draw: u32,
    pub seed: u64,
}

/// The trials that are finished, by this run or an earlier one, with their results.
pub struct Sweep<'a> {
    args: &'a Args,
    pub finished: Vec<(Trial, Value)>,
    total: usize,
    stop: Stop,
}

impl<'a> Sweep<'a> {
    /// Measures this shard's missing trials. `settings` names all that a result depends on, beyond
    /// the model and the seed.
    pub fn run(
        (args, run): (&'a Args, &Run),
        points: &[RandomModel],
        draws: u32,
        settings: &str,
        measure: impl Fn(Trial, &Budget) -> Result<Value, Stop> + Sync,
    ) -> Result<Self> {
        if points.len().saturating_mul(draws as usize) > MAX_POINTS {
            bail!("a sweep has at most {MAX_POINTS} problems");
        }
        let name = format!(
            "{settings}-n{}-N{}-seed{}",
            args.shape.variables, args.shape.tuples, run.seed
        );
        let folder = args.output.join("points").join(name);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let path = |trial: &Trial| {
            folder.join(format!(
                "m{}-L{}-{}.json",
                trial.model.literals(),
                trial.model.constants(),
                trial.draw
            ))
        };
        let load =
            |trial: &Trial| serde_json::from_slice::<Value>(&fs::read(path(trial)).ok()?).ok();

        let trial = |model, draw: u32| Trial {
            model,
            draw,
            seed: gi_ilp::experiments::point_seed(run.seed, model).wrapping_add(draw.into()),
        };
        let trials: Vec<_> = points
            .iter()
            .flat_map(|&model| (0..draws).map(move |draw| trial(model, draw)))
            .collect();
        let share = trials
            .iter()
            .skip(args.shard.index)
            .step_by(args.shard.count);
        let missing: Vec<_> = share.filter(|trial| load(trial).is_none()).collect();

        let stop = run.compute(|budget| {
            let (meter, done) = (budget.start(), AtomicU64::new(0));
            missing.iter().par_bridge().try_for_each(|&&trial| {
                if let Ok(result) = meter
                    .check()
                    .and_then(|()| measure(trial, &meter.remaining()))
                {
                    output::write_text(Some(&path(&trial)), result)?;
                    meter.report(
                        "points",
                        done.fetch_add(1, Relaxed) + 1,
                        Some(missing.len() as u64),
                    );
                }
                anyhow::Ok(())
            })?;
            anyhow::Ok(if done.into_inner() == missing.len() as u64 {
                Stop::Finished
            } else {
                Stop::of(meter.check())
            })
        })?;
        let finished = trials
            .iter()
            .filter_map(|trial| Some((*trial, load(trial)?)))
            .collect();
        Ok(Self {
            args,
            finished,
            total: trials.len(),
            stop,
        })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.args.output.join(name)
    }

    /// Writes `m`, `L` and then `columns` for each of `rows`.
    pub fn write_csv<'r>(
        &self,
        name: &str,
        columns: &[&str],
        rows: impl IntoIterator<Item = &'r (Trial, Value)>,
    ) -> Result<()> {
        output::write(Some(&self.file(name)), |out| {
            writeln!(out, "m,L,{}", columns.join(","))?;
            for (trial, result) in rows {
                write!(
                    out,
                    "{},{}",
                    trial.model.literals(),
                    trial.model.constants()
                )?;
                for column in columns {
                    match &result[column] {
                        Value::Null => write!(out, ",")?,
                        Value::String(text) if text.contains([',', '"']) => {
                            write!(out, ",\"{}\"", text.replace('"', "\"\""))?
                        }
                        Value::String(text) => write!(out, ",{text}")?,
                        other => write!(out, ",{other}")?,
                    }
                }
                writeln!(out)?;
            }
            Ok(())
        })
    }

    pub fn write_svg(&self, name: &str, svg: String) -> Result<()> {
        output::write_text(Some(&self.file(name)), svg)
    }

    /// Says how far the sweep has come.
    pub fn report(&self, run: &Run) -> Result<()> {
        let (done, total) = (self.finished.len(), self.total);
        if run.json {
            let report = json!({"finished": done, "total": total, "stop": self.stop.name()});
            return output::write_json(None, &report);
        }
        output::note(format_args!(
            "wrote {done} of {total} points to {}",
            self.args.output.display()
        ));
        if !self.stop.is_finished() {
            output::note(format_args!(
                "stopped because {}; the same command resumes the sweep",
                self.stop
            ));
        }
        Ok(())
    }
}

/// A numeric field of a result.
pub fn number(result: &Value, field: &str) -> f64 {
    result[field].as_f64().unwrap_or_default()
}
