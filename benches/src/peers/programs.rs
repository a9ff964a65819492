//! Exact programs, with default settings and ten seconds a task.
//!
//! Under `--data`, `popper` has a folder for each of Popper's examples, and `foil` has FOIL's `.d`
//! files. The peers `popper` and `foil` get `{task}`. The peer `swipl` gets `{script}`, which prints
//! the number of examples that a theory gets wrong.

use std::path::Path;

use anyhow::Result;

use crate::bench::{Bench, Cost, cell, duration, header, ratio, row};

/// A theory that takes longer does not count.
const SECONDS: f64 = 10.0;
const FOIL_TASKS: [&str; 4] = ["sort", "ackermann", "ncm", "qs44"];
/// What Popper prints when its program gets no example wrong.
const POPPER_EXACT: [&str; 2] = [" FN:0 ", " FP:0 "];

/// An example that raises an error or does not end is wrong, whatever its label.
const JUDGE: &str = "
:- dynamic pos/1, neg/1.
verdict(Atom, Verdict) :-
    catch(call_with_time_limit(10, (call(Atom) -> Verdict = pos ; Verdict = neg)), _, Verdict = none).
wrong :- member(Label, [pos, neg]), call(Label, Atom), verdict(Atom, Verdict), Verdict \\== Label.
judge(Files) :- load_files(Files, []), aggregate_all(count, wrong, Count), nl, print(Count), nl.
";

pub fn run(bench: &Bench) -> Result<()> {
    if let Some(folder) = bench.data("popper") {
        popper(bench, &folder)?;
    }
    if let Some(folder) = bench.data("foil") {
        foil(bench, &folder)?;
    }
    Ok(())
}

fn learn(bench: &Bench, task: &str) -> Result<Cost> {
    bench.gi(&format!("ilp learn {task} --threads 1 -o theory.pl"))
}

/// Copies a task into the scratch folder, so that its path has no blanks.
fn copy(bench: &Bench, from: &Path, name: &str) -> Result<()> {
    bench.write(name, std::fs::read(from)?)
}

fn popper(bench: &Bench, folder: &Path) -> Result<()> {
    header(&[
        "Task",
        "gi, 1 thread",
        "Wrong in SWI-Prolog",
        "Popper",
        "Ratio",
    ]);
    let mut tasks = folder.read_dir()?.collect::<Result<Vec<_>, _>>()?;
    tasks.sort_by_key(|task| task.file_name());
    let goal = ":- judge(['task/bk.pl', 'task/exs.pl', 'theory.pl']), halt.\n";
    bench.write("judge.pl", [JUDGE, goal].concat())?;
    std::fs::create_dir_all(bench.scratch().join("task"))?;
    let mut exact = 0;
    let mut judged = 0;
    let mut speedups = Vec::new();
    for task in tasks {
        let name = task.file_name().to_string_lossy().into_owned();
        if name.starts_with("noisy") || !bench.wants(&name) || !task.path().is_dir() {
            continue;
        }
        for file in ["bk.pl", "exs.pl", "bias.pl"] {
            copy(bench, &task.path().join(file), &format!("task/{file}"))?;
        }
        let ours = learn(bench, "task")?;
        let verdict = bench.peer("swipl", &[("script", "judge.pl")])?;
        let wrong = verdict.and_then(|own| own.stdout.lines().last()?.parse::<usize>().ok());
        let is_exact = wrong == Some(0) && ours.seconds <= SECONDS;
        judged += usize::from(wrong.is_some());
        exact += usize::from(is_exact);

        let theirs = bench.peer("popper", &[("task", "task")])?;
        let solved = |own: &&Cost| POPPER_EXACT.iter().all(|mark| own.stdout.contains(mark));
        let rival = theirs.as_ref().filter(solved).filter(|_| is_exact);
        speedups.extend(rival.map(|own| own.seconds / ours.seconds));
        let time = theirs.as_ref().map(|own| match solved(&own) {
            true => duration(own.seconds),
            false => "not exact".into(),
        });
        let speedup = rival.map_or(String::new(), |own| ratio(own.seconds, ours.seconds));
        row(&[&name, &ours, &cell(wrong), &cell(time), &speedup]);
    }
    speedups.sort_by(f64::total_cmp);
    let median = speedups.get(speedups.len().saturating_sub(1) / 2);
    println!(
        "\nExact: {exact} of {judged} judged. Median ratio on the {} where both are: {}.\n",
        speedups.len(),
        cell(median.map(|&median| ratio(median, 1.0)))
    );
    Ok(())
}

fn foil(bench: &Bench, folder: &Path) -> Result<()> {
    header(&["Task", "gi, 1 thread", "FOIL", "Ratio"]);
    for name in FOIL_TASKS.into_iter().filter(|name| bench.wants(name)) {
        let task = format!("{name}.d");
        copy(bench, &folder.join(&task), &task)?;
        let ours = learn(bench, &task)?;
        let theirs = bench
            .peer("foil", &[("task", &task)])?
            .map(|own| own.seconds);
        let speedup = theirs.map(|theirs| ratio(theirs, ours.seconds));
        row(&[&name, &ours, &cell(theirs.map(duration)), &cell(speedup)]);
    }
    Ok(())
}
