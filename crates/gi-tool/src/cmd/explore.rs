//! `gi explore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use gi_algos::active::{
    ExploreError, ExploreReport, Explorer, MachineKind, Simulation, parse_inputs,
};
use gi_algos::any::{Data, ModelFormat};
use gi_core::{Learned, Model, Traces};

use crate::models::ModelOutput;
use crate::output::{self, count};
use crate::run::{self, Run};
use crate::systems::SystemArgs;
use crate::{input, samples};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    /// An output for each transition
    Mealy,
    /// An output for each state; the answer to a reset is the first
    Moore,
    /// As moore, with answers such as 1 and 0
    Dfa,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The inputs to try, one a line [default with --simulate: the model's]
    #[arg(long, value_name = "FILE", required_unless_present = "simulate")]
    inputs: Option<PathBuf>,
    /// The kind of model to learn [default: mealy, or that of the simulated model]
    #[arg(long, value_name = "KIND")]
    machine: Option<Kind>,
    /// Keep every answer in this CSV file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Take these earlier traces of the system as answers
    #[arg(long, value_name = "FILE")]
    traces: Option<PathBuf>,
    /// Stop testing at this estimated chance of being right [default: 0.95]
    #[arg(long, value_name = "SHARE", value_parser = run::share)]
    confidence: Option<f64>,
    /// Also prove the model right, unless the system has more than N states beyond it
    #[arg(long, value_name = "N")]
    extra_states: Option<usize>,
    /// Fail if the system has more states than this [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=20_000))]
    max_states: Option<u16>,
    #[command(flatten)]
    output: ModelOutput,
    #[command(flatten)]
    system: SystemArgs,
}

type Outcome = Learned<Model, ExploreReport>;

impl Args {
    fn check_files(&self) -> Result<()> {
        let mut files = self.system.files();
        files.extend(self.inputs.iter().chain(&self.traces).cloned());
        let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
        input::check_one_dash(&files)?;
        output::check_destination(self.output.file(), &files)?;
        let Some(log) = &self.log else {
            return Ok(());
        };
        output::check_update("--log", log, &files, self.output.file())
    }

    fn explorer(&self, run: &Run) -> Result<Explorer> {
        let mut explorer = Explorer::new().seed(run.seed);
        if let Some(confidence) = self.confidence {
            explorer = explorer.confidence(confidence);
        }
        if let Some(count) = self.extra_states {
            explorer = explorer.extra_states(count);
        }
        if let Some(count) = self.max_states {
            explorer = explorer.max_states(count.into());
        }
        if let Some(path) = &self.traces {
            explorer = explorer.traces(samples::read_traces(path)?);
        }
        if let Some(path) = &self.log {
            explorer = explorer.log(path);
        }
        Ok(explorer)
    }

    fn kind(&self) -> Option<MachineKind> {
        self.machine.map(|kind| match kind {
            Kind::Mealy => MachineKind::Mealy,
            Kind::Moore => MachineKind::Moore,
            Kind::Dfa => MachineKind::Dfa,
        })
    }

    fn read_inputs(&self) -> Result<Option<Vec<String>>> {
        let text = self.inputs.as_deref().map(input::read_text).transpose()?;
        Ok(text.as_deref().map(parse_inputs))
    }

    fn simulate(&self, model: &Model, explorer: Explorer, run: &Run) -> Result<Outcome> {
        let simulation = Simulation::new(model)?;
        let inputs = self.read_inputs()?.unwrap_or_else(|| simulation.inputs());
        if let Some(unknown) = inputs
            .iter()
            .find(|name| model.alphabet().symbol(name).is_none())
        {
            return Err(anyhow!("the simulated model has no input {unknown:?}"));
        }
        let kind = self.kind().unwrap_or(simulation.kind());
        let mut instances = vec![simulation; self.system.instances()];
        run.compute(|budget| {
            let explorer = explorer.budget(self.system.limit(budget));
            explorer.model(kind, &inputs, &mut instances[..])
        })
        .map_err(reword)
    }

    fn ask(&self, inputs: &[String], explorer: Explorer, run: &Run) -> Result<Outcome> {
        run.compute(|budget| {
            let mut programs = self.system.start(&budget)?;
            let explorer = explorer.budget(self.system.limit(budget));
            let kind = self.kind().unwrap_or_default();
            explorer
                .model(kind, inputs, &mut programs[..])
                .map_err(reword)
        })
    }

    /// Asks a program. Its answers are dear, so without a log they are kept in one until `finish` is done.
    fn ask_and_keep(
        &self,
        explorer: Explorer,
        run: &Run,
        finish: impl FnOnce(Outcome) -> Result<()>,
    ) -> Result<()> {
        let inputs = self.read_inputs()?.unwrap_or_default();
        if self.log.is_some() {
            return finish(self.ask(&inputs, explorer, run)?);
        }
        let mut builder = tempfile::Builder::new();
        let spare = builder.prefix("gi-explore-").suffix(".csv").tempfile();
        let spare = spare.context("cannot make a temporary log; name one with --log")?;
        let spare = spare.into_temp_path();
        let learned = self.ask(&inputs, explorer.log(&*spare), run);
        let is_finished = learned
            .as_ref()
            .is_ok_and(|learned| learned.stop.is_finished());
        let result = learned.and_then(finish);
        if (result.is_err() || !is_finished) && has_answers(&spare) {
            let kept = spare.keep()?;
            output::note(format_args!(
                "to go on from the answers so far, add --log {}",
                kept.display()
            ));
        }
        result
    }

    fn finish(&self, learned: Outcome, format: ModelFormat, run: &Run) -> Result<()> {
        announce(&learned);
        // The log may be new, and the model's file a link to it.
        input::protect(&self.log)?;
        let model = self.output.shape(learned.model)?;
        let mut report = serde_json::to_value(&learned.report)?;
        report["states"] = model.state_count().into();
        report["stop"] = learned.stop.name().into();
        if run.json && self.output.file().is_none() {
            report["model"] = serde_json::from_str(&model.to_json())?;
        } else {
            let no_data = Data::from(Traces::default());
            self.output.write_learned(&model, format, &no_data, None)?;
        }
        if run.json {
            output::write_json(None, &report)?;
        }
        Ok(())
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let format = self.output.format()?.unwrap_or(ModelFormat::Text);
        self.check_files()?;
        let explorer = self.explorer(run)?;
        let finish = |learned| self.finish(learned, format, run);
        match self.system.model()? {
            Some(model) => finish(self.simulate(&model, explorer, run)?),
            None => self.ask_and_keep(explorer, run, finish),
        }
    }
}

/// Whether a log has a line after its header.
fn has_answers(log: &Path) -> bool {
    use std::io::{BufRead, BufReader};
    std::fs::File::open(log).is_ok_and(|file| BufReader::new(file).lines().nth(1).is_some())
}

fn reword<E: std::error::Error + Send + Sync + 'static>(error: ExploreError<E>) -> anyhow::Error {
    match error {
        ExploreError::TooManyStates(_) => anyhow!("{error}; otherwise raise --max-states"),
        other => other.into(),
    }
}

fn announce(learned: &Outcome) {
    let report = &learned.report;
    let mut line = format!(
        "{}, after {} and {}",
        count(learned.model.state_count(), "state"),
        count(report.inputs as usize, "input"),
        count(report.resets as usize, "reset")
    );
    if report.replayed > 0 {
        line += &format!(", and {} more from the log", report.replayed);
    }
    if !learned.stop.is_finished() {
        line += &format!("; stopped early because {}", learned.stop);
    }
    output::note(line);
    let percent = (report.confidence * 1000.0).floor() / 10.0;
    output::note(format_args!(
        "estimated chance that the model is right: {percent}%"
    ));
    if let Some(extra) = report.extra_states {
        let bound = count(extra, "more state");
        output::note(format_args!(
            "it is right if the system has at most {bound}"
        ));
    }
    if report.disagreements > 0 {
        let answers = count(report.disagreements as usize, "answer");
        output::note(format_args!(
            "{answers} differed from earlier ones, and a vote decided"
        ));
    }
}
