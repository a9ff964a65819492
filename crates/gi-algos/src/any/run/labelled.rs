//! The details and notices of the learners from labelled strings.

use gi_core::{Learned, Learner, Model, Place, Row, Sample};

use super::job::{Found, Job, found};
use crate::any::notice::{NamedRow, Notice};
use crate::any::report::{Details, LostRow, Summary};
use crate::{
    PatternsReport, RecurrentReport, RpniSuppression, SearchReport, Support, Trakhtenbrot,
};

/// How many wrong labels a notice names.
const NAMED_MISLABELLED: usize = 20;
/// How many lost strings a notice names.
const NAMED_LOST: usize = 10;

/// Names the rows whose labels a model disagrees with, and warns of them.
fn mislabelled<L>(job: &Job<'_>, sample: &Sample<L>, indices: &[usize]) -> Vec<NamedRow> {
    let rows = NamedRow::all(sample, indices);
    if !rows.is_empty() {
        job.tell(Notice::Mislabelled {
            count: rows.len(),
            first: rows.iter().take(NAMED_MISLABELLED).cloned().collect(),
        });
    }
    rows
}

fn warn_of_guess(job: &Job<'_>, support: Support) {
    if support == Support::Guess {
        job.tell(Notice::Guess);
    }
}

pub fn search<L>(
    job: &Job<'_>,
    learned: Learned<impl Into<Model>, SearchReport>,
    sample: &Sample<L>,
) -> Found {
    found(learned, |report| {
        let mislabelled = mislabelled(job, sample, &report.mislabelled);
        if let Some(doubt) = report.doubt() {
            job.tell(Notice::Doubt(doubt.clone()));
        }
        Details::Search {
            mislabelled,
            memorised: NamedRow::all(sample, &report.memorised),
            method: report.method,
            support: report.support(),
            explains_sample: report.explains_sample(),
            greedy_states: report.greedy_states,
            steps: report.steps,
        }
    })
}

pub fn patterns<L>(
    job: &Job<'_>,
    learned: Learned<impl Into<Model>, PatternsReport>,
    sample: &Sample<L>,
) -> Found {
    found(learned, |report| {
        warn_of_guess(job, report.support);
        Details::Patterns {
            mislabelled: mislabelled(job, sample, &report.mislabelled),
            support: report.support,
            rules: report.rules.as_slice().to_vec(),
            summary: Summary {
                text: report.rules.to_string().trim_end().to_owned(),
                is_partial: false,
            },
        }
    })
}

pub fn recurrent<L>(
    job: &Job<'_>,
    learned: Learned<impl Into<Model>, RecurrentReport>,
    sample: &Sample<L>,
) -> Found {
    found(learned, |report| {
        warn_of_guess(job, report.support);
        Details::Recurrent {
            mislabelled: mislabelled(job, sample, &report.mislabelled),
            support: report.support,
            networks: report.networks,
        }
    })
}

#[cfg(feature = "exact")]
pub fn exact(job: &Job<'_>, sample: &Sample) -> Found {
    use crate::Exact;
    use crate::any::options::SetIfGiven;
    use crate::any::report::Enumeration;

    let learner = Exact::new().set(Exact::enumerate, job.options.enumerate);
    let learned = learner.budget(job.budget()).learn(sample)?;
    let states = learned.model.state_count();
    found(learned, |report| {
        let lower_bound = report.lower_bound;
        job.tell(if report.proved_minimal {
            Notice::ProvedMinimal
        } else {
            Notice::BestFound {
                lower_bound,
                states,
            }
        });
        let mut enumeration = None;
        if job.options.enumerate.is_some() {
            job.tell(Notice::Enumerated {
                count: report.all_minimal.len(),
                is_all: report.enumerated_all,
            });
            enumeration = Some(Enumeration {
                all_minimal: report.all_minimal.into_iter().map(Model::from).collect(),
                enumerated_all: report.enumerated_all,
            });
        }
        Details::Exact {
            proved_minimal: report.proved_minimal,
            lower_bound,
            enumeration,
        }
    })
}

pub fn rpni_suppression(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = RpniSuppression::new().budget(job.budget()).learn(sample)?;
    let alphabet = sample.alphabet();
    let start = |row: Row<'_>| NamedRow {
        place: row.place,
        string: alphabet.spell_start(row.word),
    };
    let whole = |row: Row<'_>| {
        let (Place::Line(line) | Place::Row(line)) = row.place;
        let word = row
            .word
            .iter()
            .map(|&symbol| alphabet[symbol].to_owned())
            .collect();
        LostRow { line, word }
    };
    found(learned, |report| {
        let lost = report
            .lost_rows
            .iter()
            .filter_map(|&index| sample.row(index));
        if !report.lost_rows.is_empty() {
            job.tell(Notice::LostPositives {
                count: report.lost_rows.len(),
                first: lost.clone().take(NAMED_LOST).map(start).collect(),
            });
        }
        Details::Suppression {
            lost_positives: lost.map(whole).collect(),
        }
    })
}

pub fn trakhtenbrot(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = Trakhtenbrot::new().budget(job.budget()).learn(sample)?;
    if !learned.report.is_complete {
        job.tell(Notice::IncompleteSample);
    }
    found(learned, |report| Details::Trakhtenbrot {
        complete_sample: report.is_complete,
    })
}
