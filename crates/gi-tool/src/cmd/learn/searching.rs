//! The options of `search` and `exact`, and how each is run.

use anyhow::Result;
use gi_algos::{Budget, Exact, Learner, Model, Noise, Sample, Search};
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
        self.noise.map(Noise::Share).or(self.max_errors.map(Noise::Errors)).unwrap_or_default()
    }

    /// Refuses the options that `algorithm` would pass over.
    pub fn check(&self, algorithm: Algorithm) -> Result<(), UsageError> {
        if self.noise() != Noise::None && algorithm != Algorithm::Search {
            return Err(UsageError(format!(
                "--noise and --max-errors are options of search, not of {algorithm}"
            )));
        }
        if self.enumerate.is_some() && algorithm != Algorithm::Exact {
            return Err(UsageError(format!("--enumerate is an option of exact, not of {algorithm}")));
        }
        Ok(())
    }

    pub fn search(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        let found = Search::new().noise(self.noise()).budget(budget).learn(sample)?;
        let wrong: Vec<_> = found.report.mislabelled.iter().filter_map(|&index| sample.row(index)).collect();
        let spell = |word| sample.alphabet().spell(word);
        if !wrong.is_empty() {
            output::warn(format_args!(
                "the model disagrees with the labels of {}",
                count(wrong.len(), "row")
            ));
            wrong
                .iter()
                .take(LISTED_ROWS)
                .for_each(|row| output::note(format_args!("  {}: {:.80}", row.place, spell(row.word))));
            if wrong.len() > LISTED_ROWS {
                output::note("  … (--json lists them all)");
            }
        }
        if !found.stop.is_finished() && !found.report.explains_sample() {
            output::warn(
                "the model is too large for the sample to vouch for it; more strings, a longer --time-limit \
                 or --noise may give a better one",
            );
        }
        let describe = |row: &gi_core::Row<'_>| json!({"place": row.place.to_string(), "string": sample.alphabet().spell(row.word)});
        Ok(outcome(found, |report| {
            json!({
                "mislabelled": Vec::from_iter(wrong.iter().map(describe)),
                "explains_sample": report.explains_sample(),
                "greedy_states": report.greedy_states,
                "steps": report.steps,
            })
        }))
    }

    pub fn exact(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        let found = Exact::new().enumerate(self.enumerate.unwrap_or(0)).budget(budget).learn(sample)?;
        let (report, states) = (&found.report, found.model.state_count());
        let mut fields = json!({"proved_minimal": report.proved_minimal, "lower_bound": report.lower_bound});
        if report.proved_minimal {
            output::note("proved minimal");
        } else {
            output::note(format_args!(
                "best found: the smallest has from {} to {states} states",
                report.lower_bound
            ));
        }
        if self.enumerate.is_some() {
            let bound = if report.enumerated_all { "exactly" } else { "at least" };
            output::note(format_args!("{bound} {} of that size", count(report.all_minimal.len(), "DFA")));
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
