//! From an algorithm's name to its learner.

mod calibrate;
#[cfg(feature = "regex")]
mod expression;
mod job;
mod labelled;
mod lattice;
mod machines;
mod memory;
mod positive;
mod stochastic;

use gi_core::{Learned, Learner, Model, Sample, Traces};

pub use self::job::Job;
use self::job::{Found, found};
use super::algorithm::{Algorithm, Input};
use super::data::DataRef;
use super::error::Error;
use super::notice::Notice;
use super::report::Details;
use crate::labelled::prefix_closed;
use crate::{Edsm, Moore, Patterns, PrefixClosedError, Recurrent, Rpni, Rpni2, Search};

impl Job<'_> {
    pub fn run(&self, algorithm: Algorithm, data: DataRef<'_>) -> Found {
        memory::check(algorithm, data)?;
        match data {
            DataRef::Labelled(sample) if self.options.prefix_closed => {
                self.on_prefixes(algorithm, sample)
            }
            DataRef::Labelled(sample) => self.calibrated(algorithm, sample),
            DataRef::Classes(sample) => self.on_classes(algorithm, sample),
            DataRef::Traces(traces) => self.on_traces(algorithm, traces),
        }
    }

    fn on_labels(&self, algorithm: Algorithm, sample: &Sample) -> Found {
        let is_positive_only = matches!(algorithm.input(), Input::Positives | Input::Logs);
        let needs_negatives = matches!(algorithm.input(), Input::Labels | Input::LabelsOrClasses)
            && algorithm != Algorithm::Pta;
        match sample.negatives().next() {
            Some(_) if is_positive_only => self.tell(Notice::IgnoredNegatives(algorithm)),
            None if needs_negatives => self.tell(Notice::NoNegatives(algorithm)),
            _ => {}
        }
        let budget = self.budget();
        match algorithm {
            Algorithm::Search => labelled::search(self, self.search().learn(sample)?, sample),
            Algorithm::Patterns => labelled::patterns(self, self.patterns().learn(sample)?, sample),
            Algorithm::Recurrent => {
                labelled::recurrent(self, self.recurrent().learn(sample)?, sample)
            }
            #[cfg(feature = "exact")]
            Algorithm::Exact => labelled::exact(self, sample),
            Algorithm::Edsm => found(Edsm::new().budget(budget).learn(sample)?, Details::from),
            Algorithm::Rpni => found(Rpni::new().budget(budget).learn(sample)?, Details::from),
            Algorithm::RpniSuppression => labelled::rpni_suppression(self, sample),
            Algorithm::Rpni2 => found(Rpni2::new().budget(budget).learn(sample)?, |state| {
                Details::Incremental {
                    examples: state.len(),
                }
            }),
            Algorithm::Trakhtenbrot => labelled::trakhtenbrot(self, sample),
            Algorithm::Rig => lattice::rig(self, sample),
            Algorithm::Brig => lattice::brig(self, sample),
            Algorithm::Gig => lattice::gig(self, sample),
            #[cfg(feature = "regex")]
            Algorithm::Regex => expression::short_regex(self, sample),
            Algorithm::KTestable => positive::k_testable(self, sample),
            Algorithm::KReversible => positive::k_reversible(self, sample),
            Algorithm::StrictlyPiecewise => positive::strictly_piecewise(self, sample),
            Algorithm::TierLocal => positive::tier_local(self, sample),
            Algorithm::Mggi => positive::mggi(self, sample),
            Algorithm::Ecgi => positive::ecgi(self, sample),
            Algorithm::KTails => positive::k_tails(self, sample),
            Algorithm::Alergia => positive::alergia(self, sample),
            Algorithm::BaumWelch => stochastic::baum_welch(self, sample),
            Algorithm::BestFit => stochastic::best_fit(self, sample),
            Algorithm::Pta => positive::prefix_tree(sample),
            Algorithm::Mealy | Algorithm::Moore => Err(Error::WrongData {
                algorithm,
                data: "positive and negative labels",
            }),
        }
    }

    fn on_classes(&self, algorithm: Algorithm, sample: &Sample<String>) -> Found {
        match algorithm {
            Algorithm::Search => {
                labelled::search(self, self.search().classes().learn(sample)?, sample)
            }
            Algorithm::Patterns => {
                labelled::patterns(self, self.patterns().classes().learn(sample)?, sample)
            }
            Algorithm::Recurrent => {
                labelled::recurrent(self, self.recurrent().classes().learn(sample)?, sample)
            }
            Algorithm::Moore => found(
                Moore::new().budget(self.budget()).learn(sample)?,
                Details::from,
            ),
            _ => Err(Error::WrongData {
                algorithm,
                data: "classes",
            }),
        }
    }

    fn on_traces(&self, algorithm: Algorithm, traces: &Traces) -> Found {
        let budget = self.budget();
        match algorithm {
            Algorithm::Mealy => machines::mealy(self, traces),
            Algorithm::Moore => found(Moore::new().budget(budget).learn(traces)?, Details::from),
            _ => Err(Error::WrongData {
                algorithm,
                data: "input/output traces",
            }),
        }
    }

    fn on_prefixes(&self, algorithm: Algorithm, sample: &Sample) -> Found {
        let learn_dfa = |prefixes: &Sample| {
            let Learned {
                model,
                report,
                stop,
            } = self
                .on_labels(algorithm, prefixes)
                .map_err(|error| Error::OnPrefixes(Box::new(error)))?;
            if matches!(model, Model::Pfa(_)) {
                return Err(Error::PrefixClosedProbabilities);
            }
            let model = model.to_dfa()?.into_owned();
            Ok(Learned {
                model,
                report,
                stop,
            })
        };
        match prefix_closed::learn(sample, learn_dfa) {
            Ok(learned) => found(learned, |details| details),
            Err(PrefixClosedError::TooLarge(limit)) => Err(limit.into()),
            Err(PrefixClosedError::Learner(error)) => Err(error),
        }
    }

    fn search(&self) -> Search {
        Search::new()
            .noise(self.options.noise)
            .seed(self.seed)
            .budget(self.budget())
    }

    fn patterns(&self) -> Patterns {
        Patterns::new().budget(self.budget())
    }

    fn recurrent(&self) -> Recurrent {
        Recurrent::new().seed(self.seed).budget(self.budget())
    }
}
