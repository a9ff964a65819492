//! The options and details of the searches in a lattice.

use gi_core::{Learner, Model, Nfa, Sample};

use super::job::{Found, Job, found_as};
use crate::any::error::Error;
use crate::any::options::SetIfGiven;
use crate::any::report::Details;
use crate::{Brig, Gig, LatticeReport, LatticeSearch, LearnError, Rig, SemiIncremental};

pub fn rig(job: &Job<'_>, sample: &Sample) -> Found {
    run(job, Rig::new().budget(job.budget()), sample)
}

pub fn brig(job: &Job<'_>, sample: &Sample) -> Found {
    let options = job.options;
    let brig = Brig::new()
        .deterministic(!options.nondeterministic)
        .set(Brig::width, options.population)
        .set(Brig::proportion, options.proportion);
    run(job, brig.seed(job.seed).budget(job.budget()), sample)
}

pub fn gig(job: &Job<'_>, sample: &Sample) -> Found {
    let options = job.options;
    let gig = Gig::new()
        .deterministic(!options.nondeterministic)
        .set(Gig::population, options.population)
        .set(Gig::evaluations, options.evaluations)
        .set(Gig::crossover_rate, options.crossover_rate)
        .set(Gig::mutation_rate, options.mutation_rate)
        .set(Gig::descent_rate, options.descent_rate);
    run(job, gig.seed(job.seed).budget(job.budget()), sample)
}

fn run<S>(job: &Job<'_>, search: S, sample: &Sample) -> Found
where
    S: LatticeSearch + Learner<Sample, Model = Nfa, Report = LatticeReport, Error = LearnError>,
{
    if job.options.is_semi_incremental() {
        let learned = SemiIncremental::new(search)
            .set(SemiIncremental::batch, job.options.batch)
            .set(SemiIncremental::passes, job.options.passes)
            .learn(sample)?;
        return found_as(learned, Model::acceptor, |report| {
            Details::SemiIncremental {
                passes: report.passes,
                searches: report.searches,
                lattice_states: report.largest_lattice,
            }
        });
    }
    let learned = match search.learn(sample) {
        Err(LearnError::TooLarge(limit)) => return Err(Error::LatticeTooLarge(limit)),
        other => other?,
    };
    found_as(learned, Model::acceptor, |report| Details::Lattice {
        candidates: report.candidates.len(),
        lattice_states: report.lattice.state_count(),
    })
}
