//! Mealy learning and ALERGIA as whole processes, beside the peers `flexfringe` and `aalpy`.
//!
//! A peer's command gets `{algorithm}`, which is `mealy` or `alergia`, and `{sample}`, a file in the
//! Abbadingo format whose symbols are `input/output` or events. A second command, `NAME-model`,
//! then prints the states and transitions that it learned as AT&T text, with every state final.
//! Outputs, counts and smoothing are put on them here, the same way for everyone.

use anyhow::Result;
use gi_algos::evaluate::Agreement;
use gi_algos::generate::random_traces;
use gi_algos::gi_core::Transition;
use gi_algos::gi_core::format::SampleFormat;
use gi_algos::{Dfa, MealyMachine, Model, Pfa, Smoothing, Traces};

use crate::bench::{Bench, cell, header, ratio, row};
use crate::traces::{draw, random_machine, random_source};

/// States, symbols and traces.
const SIZES: [(u32, u32, usize); 2] = [(20, 5, 2000), (50, 10, 10_000)];

/// `dfa` with the outputs that `traces` show on its transitions.
fn with_outputs(dfa: &Dfa, traces: &Traces) -> Result<MealyMachine> {
    let (dfa, mut steps) = (dfa.with_alphabet(traces.input_alphabet()), Vec::new());
    for trace in traces.iter() {
        trace.inputs.iter().zip(trace.outputs).try_fold(
            dfa.initial_state(),
            |from, (&input, &output)| {
                let to = dfa.target(from, input)?;
                steps.push((Transition::new(from, input, to), output));
                Some(to)
            },
        );
    }
    Ok(MealyMachine::new(
        dfa.alphabet().clone(),
        traces.output_alphabet().clone(),
        dfa.state_count(),
        dfa.initial_state(),
        steps,
    )?)
}

fn compare(
    bench: &Bench,
    name: &str,
    algorithm: &str,
    rows: &str,
    quality: impl Fn(&Dfa) -> Result<String>,
) -> Result<()> {
    let body: String = rows
        .lines()
        .map(|line| format!("1 {} {line}\n", line.split_whitespace().count()))
        .collect();
    bench.write("train.dat", format!("{} 50\n{body}", rows.lines().count()))?;
    let describe = |text: &str| -> Result<String> {
        let dfa = Model::parse(text)?.to_dfa()?.into_owned();
        Ok(format!("{} states, {}", dfa.state_count(), quality(&dfa)?))
    };
    // The peers find no threshold for alarms.
    let options = if algorithm == "alergia" {
        "--no-threshold"
    } else {
        ""
    };
    let ours = bench.gi(&format!(
        "learn train.dat -a {algorithm} {options} --threads 1 --to json"
    ))?;
    let mut cells = vec![format!("{ours}; {}", describe(&ours.stdout)?)];
    for peer in ["flexfringe", "aalpy"] {
        let values = [("algorithm", algorithm), ("sample", "train.dat")];
        let (cost, model) = (
            bench.peer(peer, &values)?,
            bench.peer(&format!("{peer}-model"), &values)?,
        );
        let model = model.map(|model| describe(&model.stdout)).transpose()?;
        cells.push(cell(cost.map(|cost| {
            format!(
                "**{}**: {cost}; {}",
                ratio(cost.seconds, ours.seconds),
                cell(model)
            )
        })));
    }
    row(&[&name, &cells[0], &cells[1], &cells[2]]);
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Learner: states / symbols / traces",
        "gi",
        "FlexFringe",
        "AALpy",
    ]);
    for algorithm in ["mealy", "alergia"] {
        for (states, symbols, count) in SIZES {
            let name = format!("{algorithm}: {states} / {symbols} / {count}");
            if !bench.wants(&name) {
                continue;
            }
            if algorithm == "mealy" {
                let target = random_machine(states, symbols, bench.seed)?;
                let (train, test) = (
                    random_traces(&target, count, 20, bench.seed)?,
                    random_traces(&target, 2000, 20, !bench.seed)?,
                );
                compare(
                    bench,
                    &name,
                    algorithm,
                    &train.to_text(SampleFormat::Tokens)?,
                    |dfa| {
                        let accuracy =
                            Agreement::of_mealy(&with_outputs(dfa, &train)?, &test).step_accuracy();
                        Ok(format!(
                            "{:.2}% right",
                            100.0 * accuracy.unwrap_or_default()
                        ))
                    },
                )?;
            } else {
                let source = random_source(states, symbols, bench.seed)?;
                let (train, test) = (
                    draw(&source, count, bench.seed)?,
                    draw(&source, 5000, !bench.seed)?,
                );
                let rows: String = train
                    .rows()
                    .map(|row| train.alphabet().spell(row.word) + "\n")
                    .collect();
                compare(bench, &name, algorithm, &rows, |dfa| {
                    let pfa = Pfa::from_counts(dfa, &train).with_smoothing(Smoothing::BACKOFF)?;
                    Ok(format!(
                        "perplexity {:.3}",
                        pfa.perplexity(&test).unwrap_or(f64::NAN)
                    ))
                })?;
            }
        }
    }
    Ok(())
}
