//! Exported expressions, run in the real engines.
//!
//! An engine that is absent is skipped, unless `GI_REQUIRE_TOOLS` is set.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use gi_core::format::{RegexDialect, RegexReader, RegexWriter};
use gi_core::{Dfa, Model, Regex, RegexAcceptor, Sample};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What some engine treats specially, inside brackets or outside.
const AWKWARD: &str = "]\\[^-$.*+?(){}|/&~:=,#' \tab09_éя😀";
const CASES: usize = 60;
const STRINGS: usize = 60;

/// Each reads a pattern and its strings on every line, parted by NULs, and prints a digit a string.
const PYTHON: &str = r#"
import re, sys
for line in sys.stdin.buffer.read().decode().split("\n")[:-1]:
    pattern, *strings = line.split("\0")
    print("".join("1" if re.search(pattern, string) else "0" for string in strings))"#;
const NODE: &str = r#"
for (const line of require("fs").readFileSync(0, "utf8").split("\n").slice(0, -1)) {
    const [pattern, ...strings] = line.split("\0");
    console.log(strings.map(string => +RegExp(pattern, process.argv[1]).test(string)).join(""));
}"#;

struct Case {
    regex: Regex,
    strings: Vec<String>,
    /// A digit for each string, by the automaton.
    verdicts: String,
}

fn digits(verdicts: impl Iterator<Item = bool>) -> String {
    verdicts
        .map(|is_match| if is_match { '1' } else { '0' })
        .collect()
}

fn tree(random: &mut ChaCha8Rng, characters: &[char], depth: usize) -> Regex {
    let kind = random.random_range(0..if depth == 0 { 2 } else { 5 });
    let count = random.random_range(1..=3);
    let mut pick = || *characters.choose(random).unwrap();
    match kind {
        0 => Regex::class((0..2 * count - 1).map(|_| pick())),
        1 => {
            let first = pick();
            Regex::class((first..).take(3 * count))
        }
        2 => Regex::sequence((0..=count).map(|_| tree(random, characters, depth - 1))),
        3 => Regex::choice((0..=count).map(|_| tree(random, characters, depth - 1))),
        _ => {
            let max = random.random_bool(0.5).then_some(count);
            tree(random, characters, depth - 1).repeat(count - 1, max)
        }
    }
}

/// Random trees, expressions of random automata, and the empty language.
fn cases() -> Vec<Case> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let awkward = Vec::from_iter(AWKWARD.chars());
    let mut cases = Vec::new();
    while cases.len() < CASES {
        let characters = Vec::from_iter(awkward.sample(&mut random, 5).copied());
        let mut strings = Vec::from_iter(awkward.iter().map(char::to_string));
        while strings.len() < STRINGS {
            let length = random.random_range(0..4);
            strings.push(
                (0..length)
                    .map(|_| characters.choose(&mut random).unwrap())
                    .collect(),
            );
        }
        let regex = match cases.len() {
            0 => Regex::class([]),
            count if count % 3 == 0 => {
                let sample = Sample::from_strs(&strings[STRINGS - 12..], []).unwrap();
                RegexWriter::new()
                    .regex_of(&Dfa::prefix_tree(&sample))
                    .unwrap()
            }
            count => tree(&mut random, &characters, count % 4),
        };
        let nfa = regex.to_nfa().unwrap();
        let verdicts = digits(strings.iter().map(|string| nfa.accepts_str(string)));
        if regex.is_portable() {
            cases.push(Case {
                regex,
                strings,
                verdicts,
            });
        }
    }
    cases
}

/// What `program` prints for `input`, or `None` if it is absent.
fn output(program: &str, arguments: &[&str], input: &str) -> Option<String> {
    let spawned = Command::new(program)
        .args(arguments)
        .env("LC_ALL", "C.UTF-8")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    if spawned
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::NotFound)
    {
        assert!(
            std::env::var_os("GI_REQUIRE_TOOLS").is_none(),
            "{program} is absent"
        );
        return None;
    }
    let mut child = spawned.unwrap();
    let written = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "",
        "{program} {arguments:?}"
    );
    written.unwrap();
    Some(String::from_utf8(output.stdout).unwrap())
}

fn check_script(program: &str, arguments: &[&str], dialect: RegexDialect) {
    let cases = cases();
    let line = |case: &Case| {
        format!(
            "{}\0{}\n",
            case.regex.to_text(dialect),
            case.strings.join("\0")
        )
    };
    let Some(printed) = output(
        program,
        arguments,
        &String::from_iter(cases.iter().map(line)),
    ) else {
        return;
    };
    assert_eq!(printed.lines().count(), cases.len());
    for (case, verdicts) in cases.iter().zip(printed.lines()) {
        assert_eq!(
            verdicts,
            case.verdicts,
            "{program}: {}",
            case.regex.to_text(dialect)
        );
    }
}

fn check_grep(program: &str, flags: &str, dialect: RegexDialect) {
    for case in cases() {
        let pattern = case.regex.to_text(dialect);
        let lines = case.strings.join("\n") + "\n";
        let Some(printed) = output(program, &[flags, "-e", &pattern], &lines) else {
            return;
        };
        let is_printed = |string: &String| printed.lines().any(|line| line == string);
        assert_eq!(
            digits(case.strings.iter().map(is_printed)),
            case.verdicts,
            "{program}: {pattern}"
        );
    }
}

#[test]
fn the_regex_crate_and_the_tree_agree_with_the_automaton() {
    for case in cases() {
        for dialect in [RegexDialect::Portable, RegexDialect::Rust] {
            let engine = regex::Regex::new(&case.regex.to_text(dialect)).unwrap();
            let verdicts = digits(case.strings.iter().map(|string| engine.is_match(string)));
            assert_eq!(verdicts, case.verdicts, "{engine}");
        }
        let matches = |string: &String| case.regex.matches(&Vec::from_iter(string.chars()));
        assert_eq!(
            digits(case.strings.iter().map(matches)),
            case.verdicts,
            "{}",
            case.regex
        );
    }
}

#[test]
fn python_agrees() {
    for dialect in [RegexDialect::Portable, RegexDialect::Python] {
        check_script("python3", &["-c", PYTHON], dialect);
    }
}

#[test]
fn javascript_agrees() {
    check_script("node", &["-e", NODE], RegexDialect::Portable);
    check_script("node", &["-e", NODE, "u"], RegexDialect::Portable);
    check_script("node", &["-e", NODE, "u"], RegexDialect::JavaScript);
}

#[test]
#[cfg(target_os = "linux")]
fn grep_and_pcre_agree() {
    check_grep("grep", "-E", RegexDialect::Portable);
    check_grep("grep", "-E", RegexDialect::Grep);
    check_grep("pcre2grep", "-u", RegexDialect::Portable);
    check_grep("pcre2grep", "-u", RegexDialect::Pcre);
}

#[test]
fn every_dialect_is_read_back_and_a_saved_model_keeps_its_expression() {
    for case in cases() {
        let acceptor = RegexAcceptor::new(case.regex.clone()).unwrap();
        for &dialect in RegexDialect::ALL {
            let text = case.regex.to_text(dialect);
            let read = RegexReader::new().read(&text).unwrap();
            assert!(read.is_equivalent(acceptor.as_dfa().unwrap()), "{text}");
        }
        let saved = Model::from(acceptor.clone()).to_json();
        let Model::Regex(loaded) = Model::from_json(&saved).unwrap() else {
            panic!("the expression was lost: {saved}");
        };
        assert_eq!(loaded.as_nfa(), acceptor.as_nfa());
    }
}

#[test]
fn an_expression_that_was_edited_in_a_saved_model_is_dropped() {
    let acceptor = RegexAcceptor::new(Regex::text("ab")).unwrap();
    let saved = Model::from(acceptor.clone())
        .to_json()
        .replace("^ab$", "^ab+$");
    let expected = Model::from(acceptor.as_dfa().unwrap().clone());
    assert_eq!(Model::from_json(&saved).unwrap(), expected);
}
