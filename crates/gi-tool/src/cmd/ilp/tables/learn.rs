//! Learning rules from tables, and cross-validating that.

use std::path::Path;

use anyhow::{Result, bail};
use gi_ilp::tables::{Corrections, Fold, Problem, Role, RuleLearner, Tables};
use gi_ilp::{BiasOverrides, Learner};
use serde_json::json;

use super::{Options, is_sql, read};
use crate::cmd::cv::warn_of_stops;
use crate::cmd::ilp::task;
use crate::run::Run;
use crate::wording::THAT_JSON_LISTS;
use crate::{UsageError, output};

/// How many classes, or unused columns, a line of the summary lists.
const LISTED: usize = 20;

impl Options {
    fn target(&self) -> Result<&str, UsageError> {
        let missing = || UsageError("name the column to predict with --target TABLE.COLUMN".into());
        self.target.as_deref().ok_or_else(missing)
    }

    /// The problem, which is summarised on standard error.
    fn problem<'a>(&self, tables: &'a Tables) -> Result<Problem<'a>> {
        let corrections = Corrections {
            keys: self.keys.clone(),
            not_keys: self.not_keys.clone(),
            ignored: self.ignored.clone(),
            used: self.used.clone(),
        };
        let problem = Problem::with_corrections(tables, self.target()?, &corrections)?;
        summarise(tables, &problem);
        Ok(problem)
    }
}

fn learner(args: &task::Args, run: &Run) -> Result<RuleLearner> {
    let Some(mut bias) = args.default_learner_bias() else {
        bail!(UsageError(
            "tables have one learner, so --algorithm and its options are for tasks in Prolog"
                .into()
        ));
    };
    let mut learner = RuleLearner::new().seed(run.seed);
    if let Some(count) = bias.max_clauses.take() {
        learner = learner.max_rules(count);
    }
    if let Some(count) = bias.max_literals.take() {
        learner = learner.max_conditions(count);
    }
    if bias != BiasOverrides::default() {
        bail!(UsageError("of the bias options, tables take --max-clauses and --max-literals; noise needs no setting".into()));
    }
    Ok(learner)
}

pub fn learn(
    options: &Options,
    args: &task::Args,
    destination: Option<&Path>,
    run: &Run,
) -> Result<()> {
    let learner = learner(args, run)?;
    let tables = read(&args.task, options.target()?, destination, run)?;
    let problem = options.problem(&tables)?;
    let learned = run.compute(|budget| learner.budget(args.limit(budget)).learn(&problem))?;
    let rules = &learned.model;
    output::note(format_args!(
        "{} and a default, right on {} of {} rows",
        output::count(rules.rule_count(), "rule"),
        learned.report.right(),
        learned.report.total()
    ));
    if !learned.stop.is_finished() {
        output::note(format_args!("stopped because {}", learned.stop));
    } else if rules.rule_count() == 0 {
        output::warn("nothing was learned: no rule does better than chance would explain");
    }
    if destination.is_some_and(is_sql) {
        output::write_text(destination, rules.to_sql())?;
    } else if destination.is_some() || !run.json {
        output::write_text(destination, rules)?;
    }
    if run.json {
        let mut report = json!(problem);
        report["rules"] = rules.rule_count().into();
        report["theory"] = rules.to_string().into();
        report["sql"] = rules.to_sql().into();
        report["training"] = json!(learned.report);
        report["stop"] = learned.stop.name().into();
        output::write_json(None, &report)?;
    }
    Ok(())
}

pub fn cross_validate(
    options: &Options,
    args: &task::Args,
    folds: &str,
    destination: Option<&Path>,
    run: &Run,
) -> Result<()> {
    let learner = learner(args, run)?;
    let count = folds
        .parse()
        .map_err(|_| UsageError("for tables, --folds takes a number".into()))?;
    let tables = read(&args.task, options.target()?, destination, run)?;
    let problem = options.problem(&tables)?;
    let validation = run.compute(|budget| {
        learner
            .budget(args.limit(budget))
            .cross_validate(&problem, count)
    })?;
    let stop = warn_of_stops(
        &Vec::from_iter(validation.folds.iter().map(|fold| fold.stop)),
        validation.stop,
    );
    if run.json {
        let fold = |fold: &Fold| json!({ "theory": fold.rules.to_string(), "held_out": fold.held_out, "stop": fold.stop.name() });
        let mut report = json!(problem);
        report["folds"] = validation.folds.iter().map(fold).collect();
        report["total"] = json!(validation.total());
        report["stop"] = stop.name().into();
        return output::write_json(destination, &report);
    }
    output::write(destination, |out| {
        for (number, fold) in (1..).zip(&validation.folds) {
            let rules = output::count(fold.rules.rule_count(), "rule");
            writeln!(
                out,
                "fold {number}: {} of {} right, {rules}",
                fold.held_out.right(),
                fold.held_out.total()
            )?;
        }
        write!(out, "\n{}", validation.total())
    })
}

/// Names come from the user's files, so their control characters are escaped.
fn printable(line: &str) -> String {
    let escaped = |next: char| {
        if next.is_control() {
            next.escape_default().to_string()
        } else {
            next.to_string()
        }
    };
    line.chars().map(escaped).collect()
}

fn note_list(heading: &str, items: impl IntoIterator<Item = String>, most: usize) {
    let mut items = Vec::from_iter(items);
    if items.len() > most {
        let rest = items.split_off(most).len();
        items.push(format!("and {rest} more{THAT_JSON_LISTS}"));
    }
    if !items.is_empty() {
        output::note(printable(&format!("{heading}: {}", items.join(", "))));
    }
}

fn summarise(tables: &Tables, problem: &Problem) {
    let sized = |(name, rows): (&str, usize)| format!("{name} ({rows})");
    note_list("tables", tables.sizes().map(sized), LISTED);
    note_list(
        &format!("classes of {}", problem.target()),
        problem.classes().into_iter().map(sized),
        LISTED,
    );
    if problem.unlabelled_count() > 0 {
        output::note(format_args!(
            "without a class: {}",
            output::count(problem.unlabelled_count(), "row")
        ));
    }
    note_list("primary keys", problem.primary_keys(), usize::MAX);
    let keys = problem.foreign_keys();
    for used in &keys {
        let origin = used.origin.name();
        output::note(printable(&format!("foreign key, {origin}: {}", used.key)));
        if let Some(warning) = used.warning() {
            output::warn(printable(&warning));
        }
    }
    let is_linked = |table: &str| {
        keys.iter().any(|used| {
            [&used.key.child, &used.key.parent]
                .iter()
                .any(|own| own.as_str() == table)
        })
    };
    if tables.sizes().len() > 1 {
        let alone = tables.sizes().filter(|table| !is_linked(table.0));
        note_list(
            "joined to no other table (see --key)",
            alone.map(|table| table.0.to_owned()),
            LISTED,
        );
    }
    let unused = problem
        .roles()
        .into_iter()
        .filter(|(_, role)| matches!(role, Role::Id | Role::Text | Role::Ignored));
    note_list(
        "not used",
        unused.map(|(column, role)| format!("{column} ({})", role.name())),
        LISTED,
    );
}
