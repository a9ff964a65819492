//! The default search on everyday languages, with long strings and wide alphabets.

mod design;
mod draw;
pub mod gru;
mod held_out;
mod kind;
mod language;
mod measure;
pub mod mlregtest;

use anyhow::Result;

use self::kind::Kind;
use self::measure::{accuracy, median_and_longest, parse, search, search_on_one_thread};
use crate::bench::{Bench, duration, header, row};

const HALVES: [(&str, &[Kind]); 2] = [("design", design::KINDS), ("held-out", held_out::KINDS)];
/// The accuracy at which a problem counts as solved.
const SOLVED: f64 = 0.99;

/// The kinds of one half that were asked for, by their own name or by that of the half.
fn wanted(bench: &Bench, half: &str, kinds: &'static [Kind]) -> Vec<&'static Kind> {
    kinds
        .iter()
        .filter(|kind| bench.wants(&format!("{half} {}", kind.name)))
        .collect()
}

/// Writes the problems into `--keep`, and learns nothing.
pub fn write_files(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.keep() else {
        return Ok(());
    };
    std::fs::create_dir_all(folder)?;
    header(&["Half", "Kind", "Symbols", "Target's states"]);
    for (half, kinds) in HALVES {
        for kind in wanted(bench, half, kinds) {
            let problem = kind.problem(bench.seed)?;
            std::fs::write(
                folder.join(format!("{}_Train.txt", kind.name)),
                problem.train,
            )?;
            std::fs::write(folder.join(format!("{}_Test.txt", kind.name)), problem.test)?;
            row(&[
                &half,
                &kind.name,
                &problem.language.symbols.len(),
                &problem.language.minimal_states()?,
            ]);
        }
    }
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    for (half, kinds) in HALVES {
        let kinds = wanted(bench, half, kinds);
        if !kinds.is_empty() {
            println!("### The {half} half\n");
            run_half(bench, &kinds)?;
        }
    }
    Ok(())
}

fn run_half(bench: &Bench, kinds: &[&Kind]) -> Result<()> {
    header(&[
        "Kind",
        "Symbols",
        "Lengths",
        "Strings",
        "Target's states",
        "Accuracy",
        "States",
        "All cores",
        "1 thread",
    ]);
    let mut solved = 0;
    let mut parallel_times = Vec::new();
    let mut serial_times = Vec::new();
    for kind in kinds {
        let problem = kind.problem(bench.seed)?;
        let train = parse(&problem.train)?;
        let (dfa, parallel) = search(&train)?;
        let (_, serial) = search_on_one_thread(&train)?;
        let score = accuracy(&dfa, &parse(&problem.test)?);
        row(&[
            &kind.name,
            &problem.language.symbols.len(),
            &format!("{} to {}", kind.lengths.start(), kind.lengths.end()),
            &kind.strings,
            &problem.language.minimal_states()?,
            &format!("{score:.4}"),
            &dfa.state_count(),
            &duration(parallel),
            &duration(serial),
        ]);
        solved += usize::from(score >= SOLVED);
        parallel_times.push(parallel);
        serial_times.push(serial);
    }
    println!(
        "\n{solved} of {} reach {:.0}%.",
        kinds.len(),
        100.0 * SOLVED
    );
    println!("On all cores, {}.", median_and_longest(parallel_times));
    println!("On one thread, {}.\n", median_and_longest(serial_times));
    Ok(())
}
