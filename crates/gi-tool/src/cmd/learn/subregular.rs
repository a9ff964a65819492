//! The options of `strictly-piecewise` and `tier-local`, and how each is run.

use anyhow::Result;
use gi_algos::{Budget, ForbiddenFactor, Learner, Sample, StrictlyPiecewise, TierLocal};
use gi_core::format::{Legible, SymbolClass};
use serde_json::json;

use super::algorithm::{Algorithm, Outcome, outcome};
use super::classic::{checked, ignore_negatives};
use crate::{UsageError, output};

/// How many forbidden patterns the summary names.
const NOTED: usize = 20;
/// How many the JSON report lists.
const REPORTED: usize = 10_000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options of tier-local")]
pub struct SubregularArgs {
    /// A symbol of the tier; repeat it for each [default: the tier is found from the sample]
    #[arg(long, value_name = "SYMBOL")]
    tier: Vec<String>,
}

impl SubregularArgs {
    pub fn check(&self, algorithm: Algorithm) -> Result<(), UsageError> {
        if self.tier.is_empty() || algorithm == Algorithm::TierLocal {
            return Ok(());
        }
        Err(UsageError(format!(
            "--tier is not an option of {algorithm}, but of {}",
            Algorithm::TierLocal
        )))
    }

    pub fn tier_local(&self, k: Option<usize>, sample: &Sample, budget: Budget) -> Result<Outcome> {
        ignore_negatives(Algorithm::TierLocal, sample);
        let mut learner = TierLocal::new().k(k).budget(budget);
        if !self.tier.is_empty() {
            learner = learner.tier(&self.tier);
        }
        let learned = checked(learner.learn(sample))?;
        let alphabet = learned.model.alphabet().clone();
        for name in self
            .tier
            .iter()
            .filter(|name| alphabet.symbol(name).is_none())
        {
            output::warn(format_args!(
                "--tier {name:?} is not a symbol of any positive string"
            ));
        }
        Ok(outcome(learned, |grammar| {
            let Some(grammar) = grammar else {
                return json!({});
            };
            let tier = SymbolClass::new(&alphabet, grammar.tier().iter().copied());
            let rules = in_words(grammar.forbidden().map(|factor| factor.to_string()));
            let entry = |factor: ForbiddenFactor| json!({"at_start": factor.at_start, "symbols": factor.symbols, "at_end": factor.at_end});
            let mut factors = grammar.forbidden();
            let listed = Vec::from_iter(factors.by_ref().take(REPORTED).map(entry));
            json!({
                "k": grammar.k(),
                "summary": format!("tier: {tier}\n{rules}"),
                "tier": alphabet.decode(grammar.tier()),
                "forbidden": listed,
                "more_forbidden": factors.next().is_some(),
            })
        }))
    }
}

pub fn strictly_piecewise(k: Option<usize>, sample: &Sample, budget: Budget) -> Result<Outcome> {
    ignore_negatives(Algorithm::StrictlyPiecewise, sample);
    let learned = checked(StrictlyPiecewise::new().k(k).budget(budget).learn(sample))?;
    Ok(outcome(learned, |forbidden| {
        let Some(forbidden) = forbidden else {
            return json!({});
        };
        let spell = |word: Vec<String>| {
            Vec::from_iter(word.iter().map(|name| Legible(name).to_string())).join(" ... ")
        };
        json!({
            "k": forbidden.k(),
            "summary": in_words(forbidden.iter().map(spell)),
            "forbidden": Vec::from_iter(forbidden.iter().take(REPORTED)),
            "more_forbidden": forbidden.iter().len() > REPORTED,
        })
    }))
}

fn in_words(mut patterns: impl Iterator<Item = String>) -> String {
    let listed = Vec::from_iter(patterns.by_ref().take(NOTED));
    if listed.is_empty() {
        "nothing is forbidden, so the model accepts every string of the symbols seen".into()
    } else {
        let more = if patterns.next().is_some() {
            ", and more that --json lists"
        } else {
            ""
        };
        format!("forbidden: {}{more}", listed.join(", "))
    }
}
