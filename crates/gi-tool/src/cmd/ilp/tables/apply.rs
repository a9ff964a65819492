//! Scoring saved rules on tables, and predicting with them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use gi_ilp::tables::{RuleList, Tables};
use serde_json::json;

use super::{Options, is_sql, read};
use crate::run::Run;
use crate::{input, output};

/// The rules name their target and their keys, so the options are only checked against them.
fn open(
    options: &Options,
    theory: &Path,
    data: &Path,
    destination: Option<&Path>,
    run: &Run,
) -> Result<(RuleList, Tables)> {
    let name = input::name(theory);
    if is_sql(theory) {
        bail!(
            "{name}: SQL is for SQLite to run; give the rules that `gi ilp learn -o FILE.pl` writes"
        );
    }
    let rules: RuleList = input::read_text(theory)?.parse().context(name.clone())?;
    let tables = read(data, &rules.target(), destination, run)?;
    if let Some(target) = options
        .target
        .as_ref()
        .filter(|target| !rules.predicts(target, &tables))
    {
        bail!("{name} predicts {}, not {target}", rules.target());
    }
    Ok((rules, tables))
}

pub fn score(
    options: &Options,
    theory: &Path,
    data: &Path,
    destination: Option<&Path>,
    run: &Run,
) -> Result<()> {
    let (rules, tables) = open(options, theory, data, destination, run)?;
    let scores = run.compute(|budget| rules.score(&tables, &budget))?;
    if run.json {
        return output::write_json(destination, &json!(scores));
    }
    output::write_text(destination, scores)
}

pub fn predict(
    options: &Options,
    theory: &Path,
    data: &Path,
    explain: bool,
    destination: Option<&Path>,
    run: &Run,
) -> Result<()> {
    let (rules, tables) = open(options, theory, data, destination, run)?;
    let predictions = run.compute(|budget| rules.predict(&tables, &budget))?;
    if !run.json {
        return output::write(destination, |out| predictions.write_csv(out, explain));
    }
    // A row at a time, since a tree of a million rows would take far more memory than the tables.
    output::write(destination, |out| {
        let key = json!(predictions.key_names());
        write!(
            out,
            "{{\n  \"target\": {},\n  \"key\": {key},\n  \"predictions\": [",
            json!(rules.target())
        )?;
        let rows = predictions
            .keys()
            .zip(predictions.classes())
            .zip(predictions.rules());
        for (position, ((key, class), rule)) in rows.enumerate() {
            let comma = if position > 0 { "," } else { "" };
            write!(
                out,
                "{comma}\n    {}",
                json!({ "key": key, "predicted": class, "rule": rule + 1 })
            )?;
        }
        writeln!(out, "\n  ]\n}}")
    })
}
