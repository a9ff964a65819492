//! Regular expressions for real formats, beside grex.
//!
//! Each folder in `formats` of the data holds `NAME.txt`, with distinct strings of a format, and
//! `NAME.regex`, with its usual expression. The peer `grex` gets `{train}`. It may print several
//! expressions, one a line, and the one that does best on the test counts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gi_algos::{Learner, Sample, ShortRegex};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex_automata::meta::Regex;

use crate::bench::{Bench, cell, header, row};

const DRAWS: usize = 3;
const EXAMPLES: usize = 25;
/// The formats whose names start so are also learned from more examples.
const RICH_FORMATS: [&str; 2] = ["email", "url"];
const MORE_EXAMPLES: usize = 200;
/// The most unseen strings and near misses in a test, and the edits that may be tried to find those.
const TESTS: usize = 500;
const EDITS: usize = 20_000;

/// The share of unseen strings that match, the share of near misses that do not, the length, and the
/// length as a multiple of the usual one.
type Score = [f64; 4];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(root) = bench.data("formats") else {
        return Ok(());
    };
    let peer = bench.peer_words("grex", &[("train", "train.txt")]);
    header(&["Format", "gi", "grex"]);
    for folder in entries(&root)? {
        let mut scores = [Vec::new(), Vec::new()];
        let mut files = entries(&folder)?;
        files.retain(|file| file.extension() == Some("txt".as_ref()) && bench.wants(&stem(file)));
        for file in files {
            let name = stem(&file);
            let measured = measure(bench, &file, EXAMPLES, peer.as_deref())?;
            print(&name, &measured);
            for (all, own) in scores.iter_mut().zip(measured) {
                all.extend(own);
            }
            if RICH_FORMATS.iter().any(|rich| name.starts_with(rich)) {
                let measured = measure(bench, &file, MORE_EXAMPLES, None)?;
                print(&format!("{name}, from {MORE_EXAMPLES}"), &measured);
            }
        }
        print(&format!("All of {}", stem(&folder)), &scores);
    }
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

fn print(name: &str, scores: &[Vec<Score>; 2]) {
    let [ours, theirs] = scores.each_ref().map(|scores| {
        let mean =
            |at: usize| scores.iter().map(|score| score[at]).sum::<f64>() / scores.len() as f64;
        let [matched, refused, length, ratio] = [0, 1, 2, 3].map(mean);
        let is_good = |score: &&Score| score[0] >= 0.98 && score[1] >= 0.95 && score[3] <= 2.0;
        let good = scores.iter().filter(is_good).count();
        let text = format!(
            "{matched:.3} / {refused:.3} / {length:.0} ({ratio:.1}x), {good} of {} good",
            scores.len()
        );
        cell((!scores.is_empty()).then_some(text))
    });
    row(&[&name, &ours, &theirs]);
}

/// The scores of gi and of the peer, for each draw of `examples` strings.
fn measure(
    bench: &Bench,
    file: &Path,
    examples: usize,
    peer: Option<&[String]>,
) -> Result<[Vec<Score>; 2]> {
    let text = fs::read_to_string(file)?;
    let mut strings = Vec::from_iter(text.lines());
    let usual = fs::read_to_string(file.with_extension("regex"))?;
    let usual = usual.trim_end();
    let mut random = ChaCha8Rng::seed_from_u64(bench.seed);
    let misses = near_misses(&strings, &Regex::new(usual)?, &mut random);
    let mut scores = [Vec::new(), Vec::new()];
    for _ in 0..DRAWS {
        strings.shuffle(&mut random);
        let (train, rest) = strings.split_at(examples.min(strings.len() / 2));
        let unseen = &rest[..rest.len().min(TESTS)];
        let score = |pattern: &str| -> Option<Score> {
            // ASCII classes, where the pattern allows, are far quicker to compile.
            let regex = Regex::new(&format!("(?-u){pattern}"))
                .ok()
                .or_else(|| Regex::new(pattern).ok())?;
            let matched = unseen
                .iter()
                .filter(|string| regex.is_match(**string))
                .count();
            let refused = misses
                .iter()
                .filter(|string| !regex.is_match(string.as_str()))
                .count();
            let length = pattern.chars().count() as f64;
            Some([
                matched as f64 / unseen.len() as f64,
                refused as f64 / misses.len() as f64,
                length,
                length / usual.chars().count() as f64,
            ])
        };
        let learned = ShortRegex::new().learn(&Sample::from_strs(train, &[][..])?)?;
        scores[0].push(score(&learned.model.regex().to_string()).context("an invalid expression")?);
        if let Some([program, arguments @ ..]) = peer {
            bench.write("train.txt", train.join("\n"))?;
            let output = Command::new(program)
                .args(arguments)
                .current_dir(bench.scratch())
                .output()?;
            let printed = String::from_utf8(output.stdout)?;
            let candidates = printed.lines().filter_map(score);
            scores[1].extend(candidates.max_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1]))));
        }
    }
    Ok(scores)
}

/// Strings after one edit, which the `usual` expression refuses. A new character is one of the
/// format's own or any of printable ASCII, with equal chances.
fn near_misses(strings: &[&str], usual: &Regex, random: &mut ChaCha8Rng) -> Vec<String> {
    let edit = |_| {
        let mut text = Vec::from_iter(strings.choose(random)?.chars());
        let at = random.random_range(0..text.len().max(1));
        let own = *Vec::from_iter(strings.choose(random)?.chars()).choose(random)?;
        let new = if random.random_bool(0.5) {
            own
        } else {
            random.random_range(' '..='~')
        };
        match random.random_range(0..4) {
            0 => text.insert(at, new),
            1 => *text.get_mut(at)? = new,
            2 => text.get_mut(at..at + 2)?.reverse(),
            _ => drop(text.drain(at..text.len().min(at + 1))),
        }
        Some(String::from_iter(text))
    };
    let edited = (0..EDITS).filter_map(edit);
    edited
        .filter(|text| !usual.is_match(text.as_str()))
        .take(TESTS)
        .collect()
}
