//! The details and notices of the learner of Mealy machines.

use gi_core::{Learned, Learner, MealyMachine, Traces};

use super::job::{Found, Job, found};
use crate::any::notice::{Notice, SuspectStep};
use crate::any::report::Details;
use crate::{Mealy, MergeReport, Noise, Vouching};

/// How many wrong outputs a notice names.
const NAMED_SUSPECTS: usize = 20;

pub fn mealy(job: &Job<'_>, traces: &Traces) -> Found {
    let learner = Mealy::new().budget(job.budget());
    if job.options.noise == Noise::None {
        return finish(job, learner.learn(traces)?, Vec::new(), traces);
    }
    let Ok(learned) = learner.noise(job.options.noise).learn(traces);
    let suspects = learned.report.suspects.iter();
    let suspects = Vec::from_iter(suspects.filter_map(|suspect| SuspectStep::new(suspect, traces)));
    if !suspects.is_empty() {
        job.tell(Notice::SuspectOutputs {
            count: suspects.len(),
            first: suspects.iter().take(NAMED_SUSPECTS).cloned().collect(),
        });
    }
    let learned = Learned {
        model: learned.model,
        report: learned.report.merges,
        stop: learned.stop,
    };
    finish(job, learned, suspects, traces)
}

fn finish(
    job: &Job<'_>,
    learned: Learned<MealyMachine, MergeReport>,
    suspects: Vec<SuspectStep>,
    traces: &Traces,
) -> Found {
    // A run that was cut short says so, and its machine is mostly a tree.
    let is_finished = learned.stop.is_finished();
    let vouching = is_finished.then(|| Vouching::new(&learned.model, traces));
    if let Some(vouching) = vouching.filter(|vouching| !vouching.is_whole()) {
        job.tell(Notice::Unvouched(vouching));
    }
    found(learned, |report| Details::Mealy {
        tree_states: report.tree_size,
        merges: report.merges as u64,
        attempts: report.attempts,
        vouching,
        suspects,
    })
}
