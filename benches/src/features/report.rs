//! The lattice, and the learners of Dupont and Miclet's report.

use anyhow::Result;
use gi_algos::generate::tomita;
use gi_algos::gi_core::format::SampleFormat;
use gi_algos::gi_lattice::{Kernel, Lattice, structural_completeness};
use gi_algos::identify::{
    GoldEnumeration, Identification, LStar, Presentation, geometric_weights, wharton_distance,
};
use gi_algos::{
    Alphabet, Brig, Budget, Dfa, Ecgi, Gig, KReversible, KTestable, Learner, Mggi, Model, Rig,
    Rpni, Rpni2, RpniSuppression, Sample, SemiIncremental, Symbol, Trakhtenbrot,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Table;
use super::inputs::{PLAIN, Shape, random_dfa};
use crate::bench::Bench;

pub fn saved(bench: &Bench, sample: Sample) -> Result<Sample> {
    bench.write("sample.txt", sample.to_text(SampleFormat::Abbadingo)?)?;
    Ok(sample)
}

/// Uniformly random strings with these lengths and labels. No string has both labels.
pub fn random_strings(
    seed: u64,
    symbols: usize,
    rows: impl IntoIterator<Item = (usize, bool)>,
) -> Result<Sample> {
    let (mut rng, mut sample) = (
        ChaCha8Rng::seed_from_u64(seed),
        Sample::new(Alphabet::new(0..symbols)),
    );
    for (length, label) in rows {
        let word: Vec<Symbol> = (0..length)
            .map(|_| Symbol::from_index(rng.random_range(0..symbols)))
            .collect();
        if label || !sample.positives().any(|positive| positive == word) {
            sample.push(&word, label)?;
        }
    }
    Ok(sample)
}

/// The first strings in standard order, labelled by `target`.
fn first_strings(bench: &Bench, target: &Dfa, count: usize) -> Result<Sample> {
    let mut sample = Sample::new(target.alphabet().clone());
    let words = Dfa::universal(target.alphabet().clone()).words();
    words
        .take(count)
        .try_for_each(|word| sample.push(&word, target.accepts_symbols(&word)))?;
    saved(bench, sample)
}

fn target(bench: &Bench, states: usize) -> Result<Dfa> {
    let dfa = random_dfa(states, 2, 2, &mut ChaCha8Rng::seed_from_u64(bench.seed))?;
    bench.write("model.json", Model::from(dfa.clone()).to_json())?;
    Ok(dfa)
}

impl Table<'_> {
    /// A row for `learner`, which the command runs with `-a` and `options`.
    pub fn add_learner(
        &self,
        (options, input): (&str, &str),
        learner: impl Learner<Sample>,
        draw: impl Fn(&Bench, usize) -> Result<Sample>,
    ) -> Result<()> {
        let command = format!("learn sample.txt -o learned.json -a {options}");
        self.add(
            &format!("{options}, {input}"),
            Some(&command),
            draw,
            |sample| Ok(learner.learn(sample)?),
        )
    }
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    learners(table)?;
    // A lattice of 12 states has about ten times the elements of one of 11.
    let tiny = |bench: &Bench, scale| {
        let positives = [4, 3, 3 + usize::from(scale > 1)].map(|length| (length, true));
        saved(
            bench,
            random_strings(
                bench.seed,
                2,
                positives
                    .into_iter()
                    .chain((1..7).map(|length| (length, false))),
            )?,
        )
    };
    table.add_learner(("rig", "11 and 12 states"), Rig::new(), tiny)?;
    table.add(
        "border, 11 and 12 states",
        Some("border sample.txt --lattice mca --json"),
        tiny,
        |sample| Ok(Lattice::mca(sample).border(sample, &Budget::unlimited())?),
    )?;
    let problem = |bench: &_, scale| {
        PLAIN
            .draw(bench, scale)
            .map(|(dfa, sample)| (dfa.minimize(), sample))
    };
    table.add(
        "structural completeness, 10,000 strings",
        None,
        problem,
        |(dfa, sample)| {
            Ok(structural_completeness(
                dfa.as_nfa(),
                sample,
                &Budget::unlimited(),
            )?)
        },
    )?;
    table.add(
        "lattice membership, 10,000 strings",
        None,
        problem,
        |(dfa, sample)| Ok(Lattice::pta(sample).partition_of(dfa.as_nfa(), &Budget::unlimited())),
    )?;
    let dfa = |bench: &_, scale| target(bench, 50 * scale);
    table.add(
        "characteristic sample, 50 states",
        Some("generate characteristic model.json"),
        dfa,
        |dfa| Ok(Kernel::new(dfa).characteristic_sample(&Budget::unlimited())?),
    )?;
    table.add("l-star, 50 states", None, dfa, |dfa| {
        Ok(LStar::new().learn(dfa.alphabet(), dfa, dfa)?)
    })?;
    table.add("wharton distance, 50 states", None, dfa, |dfa| {
        Ok(wharton_distance(dfa, &tomita()[6], geometric_weights(0.9))?)
    })?;
    let stream = |bench: &_, scale| Ok((target(bench, 16)?, 100 * scale));
    table.add(
        "convergence of rpni, 100 examples",
        None,
        stream,
        |(dfa, horizon)| {
            Ok(Identification::new(dfa)
                .horizon(*horizon)
                .run(&Rpni::new(), Presentation::complete(dfa))?)
        },
    )?;
    let complete = |bench: &_, scale| first_strings(bench, &tomita()[6], 100 * scale);
    table.add("gold enumeration, 100 strings", None, complete, |sample| {
        Ok(GoldEnumeration::new().learn(sample)?)
    })
}

fn learners(table: &Table<'_>) -> Result<()> {
    let positives = |rows: usize, length| {
        move |bench: &Bench, scale| {
            saved(
                bench,
                random_strings(bench.seed, 4, vec![(length, true); rows * scale])?,
            )
        }
    };
    table.add_learner(
        ("k-testable", "10,000 strings of 30"),
        KTestable::new(),
        positives(10_000, 30),
    )?;
    table.add_learner(
        ("k-reversible", "10,000 strings of 30"),
        KReversible::new(),
        positives(10_000, 30),
    )?;
    table.add_learner(
        ("k-reversible -k 8", "10,000 strings of 30"),
        KReversible::new().k(8),
        positives(10_000, 30),
    )?;
    table.add_learner(
        ("mggi", "10,000 strings of 30"),
        Mggi::new(),
        positives(10_000, 30),
    )?;
    table.add_learner(
        ("ecgi", "100 strings of 100"),
        Ecgi::new(),
        positives(100, 100),
    )?;

    let labelled = |shape: Shape| move |bench: &_, scale| Ok(shape.draw(bench, scale)?.1);
    table.add_learner(("rpni2", "10,000 strings"), Rpni2::new(), labelled(PLAIN))?;
    table.add_learner(
        ("rpni-suppression", "10,000 strings"),
        RpniSuppression::new(),
        labelled(PLAIN),
    )?;
    let complete = |bench: &_, scale| first_strings(bench, &target(bench, 64)?, 16_383 * scale);
    table.add_learner(
        ("trakhtenbrot", "16,383 strings"),
        Trakhtenbrot::new(),
        complete,
    )?;
    let few = |bench: &_, scale| first_strings(bench, &tomita()[6], 30 * scale);
    table.add_learner(("brig", "30 strings"), Brig::new(), few)?;
    table.add_learner(("gig", "30 strings"), Gig::new(), few)?;
    table.add_learner(
        ("brig --semi-incremental", "30 strings"),
        SemiIncremental::new(Brig::new()),
        few,
    )?;
    table.add_learner(
        ("gig --semi-incremental", "30 strings"),
        SemiIncremental::new(Gig::new()),
        few,
    )
}
