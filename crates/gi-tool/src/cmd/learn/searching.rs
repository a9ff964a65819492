//! The options of `search` and `exact`, and what they, `patterns` and `recurrent` report.

use anyhow::Result;
use gi_algos::{
    Budget, Doubt, Exact, Learned, Learner, Model, Noise, PatternsReport, RecurrentReport, Remedy,
    Sample, Search, SearchReport, Support,
};
use serde_json::{Value, json};

use super::algorithm::{Algorithm, Outcome, outcome};
use crate::output::{self, count};
use crate::{UsageError, run};

/// How many wrong labels a warning names.
const LISTED_ROWS: usize = 20;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options of search and exact")]
pub struct SearchingArgs {
    /// search: let up to this share of the labels be wrong, from 0 to 0.5
    #[arg(long, value_name = "SHARE", value_parser = up_to_half, conflicts_with = "max_errors")]
    noise: Option<f64>,
    /// search: let up to this many labels be wrong
    #[arg(long, value_name = "N")]
    max_errors: Option<u64>,
    /// exact: list up to N of the smallest automata in the JSON report
    #[arg(long, value_name = "N")]
    enumerate: Option<usize>,
}

fn up_to_half(text: &str) -> Result<f64, &'static str> {
    run::share(text)
        .ok()
        .filter(|&share| share <= 0.5)
        .ok_or("expected a share from 0 to 0.5, such as 0.02 or 2%")
}

impl SearchingArgs {
    fn noise(&self) -> Noise {
        self.noise
            .map(Noise::Share)
            .or(self.max_errors.map(Noise::Errors))
            .unwrap_or_default()
    }

    /// Refuses the options that `algorithm` would pass over.
    pub fn check(&self, algorithm: Algorithm) -> Result<(), UsageError> {
        if self.noise() != Noise::None && algorithm != Algorithm::Search {
            return Err(UsageError(format!(
                "--noise and --max-errors are options of search, not of {algorithm}"
            )));
        }
        if self.enumerate.is_some() && algorithm != Algorithm::Exact {
            return Err(UsageError(format!(
                "--enumerate is an option of exact, not of {algorithm}"
            )));
        }
        Ok(())
    }

    pub fn learner(&self, seed: u64, budget: Budget) -> Search {
        Search::new().noise(self.noise()).seed(seed).budget(budget)
    }

    pub fn search(&self, sample: &Sample, seed: u64, budget: Budget) -> Result<Outcome> {
        Ok(self.found(self.learner(seed, budget).learn(sample)?, sample))
    }

    pub fn found<L>(
        &self,
        found: Learned<impl Into<Model>, SearchReport>,
        sample: &Sample<L>,
    ) -> Outcome {
        let report = &found.report;
        let mislabelled = warn_of_labels(&report.mislabelled, sample);
        if let Some(doubt) = report.doubt() {
            output::warn(describe(doubt));
        }
        let memorised = places(&report.memorised, sample);
        outcome(found, |report| {
            json!({
                "mislabelled": mislabelled,
                "memorised": memorised,
                "method": report.method.name(),
                "support": report.support().name(),
                "explains_sample": report.explains_sample(),
                "greedy_states": report.greedy_states,
                "steps": report.steps,
            })
        })
    }

    pub fn exact(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        let found = Exact::new()
            .enumerate(self.enumerate.unwrap_or(0))
            .budget(budget)
            .learn(sample)?;
        let (report, states) = (&found.report, found.model.state_count());
        let mut fields =
            json!({"proved_minimal": report.proved_minimal, "lower_bound": report.lower_bound});
        if report.proved_minimal {
            output::note("proved minimal");
        } else {
            output::note(format_args!(
                "best found: the smallest has from {} to {states} states",
                report.lower_bound
            ));
        }
        if self.enumerate.is_some() {
            let bound = if report.enumerated_all {
                "exactly"
            } else {
                "at least"
            };
            output::note(format_args!(
                "{bound} {} of that size",
                count(report.all_minimal.len(), "DFA")
            ));
            let saved = report
                .all_minimal
                .iter()
                .map(|dfa| serde_json::from_str::<Value>(&Model::from(dfa.clone()).to_json()));
            fields["all_minimal"] = saved.collect::<Result<Value, _>>()?;
            fields["enumerated_all"] = json!(report.enumerated_all);
        }
        Ok(outcome(found, |_| fields))
    }
}

pub fn rules<L>(found: Learned<impl Into<Model>, PatternsReport>, sample: &Sample<L>) -> Outcome {
    outcome(found, |report| {
        warn_of_support(report.support);
        let rules = report.rules.as_slice().iter().map(|rule| {
            json!({"verdict": rule.verdict, "conditions": rule.conditions, "strings": rule.strings, "mistakes": rule.mistakes})
        });
        json!({
            "mislabelled": warn_of_labels(&report.mislabelled, sample),
            "support": report.support.name(),
            "rules": Vec::from_iter(rules),
            "summary": report.rules.to_string().trim_end(),
        })
    })
}

pub fn extracted<L>(
    found: Learned<impl Into<Model>, RecurrentReport>,
    sample: &Sample<L>,
) -> Outcome {
    outcome(found, |report| {
        warn_of_support(report.support);
        json!({
            "mislabelled": warn_of_labels(&report.mislabelled, sample),
            "support": report.support.name(),
            "networks": report.networks,
        })
    })
}

fn warn_of_support(support: Support) {
    if support == Support::Guess {
        output::warn(
            "the model is no better than a guess; without --algorithm, other methods are tried too",
        );
    }
}

fn describe(doubt: &Doubt) -> String {
    let problem = match doubt.support {
        Support::Guess => {
            "nothing explains this sample, so on other strings the model is no better than a guess".into()
        }
        Support::Partial => {
            "the sample vouches for only a part of the model, which may often be wrong on other strings"
                .into()
        }
        _ => format!(
            "the model's rule has {}, which it memorises; --json lists them",
            count(doubt.exceptions, "exception")
        ),
    };
    let remedies = doubt.remedies.iter().map(|remedy| match remedy {
        Remedy::MoreStrings => "more strings",
        Remedy::ShorterStrings => "shorter strings",
        Remedy::MoreTime => "a longer --time-limit",
        _ => "--noise, if some labels may be wrong",
    });
    format!(
        "{problem}\n  what can help: {}",
        Vec::from_iter(remedies).join("; ")
    )
}

/// Names the first of the rows whose labels a model disagrees with, and returns them all.
fn warn_of_labels<L>(rows: &[usize], sample: &Sample<L>) -> Vec<Value> {
    if !rows.is_empty() {
        output::warn(format_args!(
            "the model disagrees with the labels of {}",
            count(rows.len(), "row")
        ));
    }
    for row in rows
        .iter()
        .take(LISTED_ROWS)
        .filter_map(|&index| sample.row(index))
    {
        output::note(format_args!(
            "  {}: {:.80}",
            row.place,
            sample.alphabet().spell(row.word)
        ));
    }
    if rows.len() > LISTED_ROWS {
        output::note("  … (--json lists them all)");
    }
    places(rows, sample)
}

fn places<L>(rows: &[usize], sample: &Sample<L>) -> Vec<Value> {
    let rows = rows.iter().filter_map(|&index| sample.row(index));
    rows.map(
        |row| json!({"place": row.place.to_string(), "string": sample.alphabet().spell(row.word)}),
    )
    .collect()
}
