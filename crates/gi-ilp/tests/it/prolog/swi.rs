//! Our answers against SWI-Prolog's. The tests are skipped without it, unless `GI_REQUIRE_TOOLS` is set.

use std::fmt::Write;
use std::process::{Command, Stdio};

use gi_ilp::gi_core::internal::random;
use gi_ilp::{Predictor, Task, Term, Theory};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::marks;

const CASES: u64 = 450;

/// The lines that `main/0` of `program` writes.
fn swipl(program: &str) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cases.pl");
    // Some versions move unifications into the head wrongly.
    let flags = ":- set_prolog_flag(optimise_unify,false). :- style_check(-singleton).\n";
    std::fs::write(&file, [flags, program].concat()).unwrap();
    let mut command = Command::new("swipl");
    command
        .args(["-q", "-g", "main", "-t", "halt"])
        .arg(file)
        .stdin(Stdio::null());
    let Ok(output) = command.output() else {
        assert!(
            std::env::var_os("GI_REQUIRE_TOOLS").is_none(),
            "swipl is absent"
        );
        eprintln!("skipped, since swipl is absent");
        return None;
    };
    Some(
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(String::from)
            .collect(),
    )
}

#[test]
fn built_in_and_library_predicates_give_the_same_answers() {
    let goals: Vec<_> = include_str!("goals.pl").lines().skip(1).collect();
    let mut program = String::from(
        ":- use_module(library(clpfd)).\nall(N,L) :- catch(findall(R,goal(N,R),L),_,L = error).\n",
    );
    let mut questions = String::new();
    for (number, goal) in goals.iter().enumerate() {
        writeln!(program, "goal({number},R) :- {goal}.").unwrap();
        writeln!(questions, "t({number},_).").unwrap();
    }
    let main = format!(
        "main :- forall((between(1,{},M), N is M-1, all(N,L)), (write_canonical(L), nl)).",
        goals.len()
    );
    let Some(expected) = swipl(&[&*program, &main].concat()) else {
        return;
    };
    let task = Task::parse(&program, "t(0,0).", "").unwrap();
    let theory = "t(N,L) :- all(N,L).".parse().unwrap();
    let predicted = Predictor::new(&theory, &task)
        .predict_new(&questions)
        .unwrap();
    assert_eq!(expected.len(), goals.len());
    for ((goal, ours), theirs) in goals.iter().zip(predicted.examples).zip(expected) {
        assert_eq!(ours.class, [theirs.parse::<Term>().unwrap()], "{goal}");
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Relations and tests in any order, some of which are Datalog.
    Flat,
    /// Tabled recursion. Its order of answers is open, so no goal can raise an error or cut.
    Recursive,
    Procedural,
}

/// Draws text in which `@` stands for the number of the case.
struct Writer<R> {
    rng: R,
    style: Style,
}

impl<R: Rng> Writer<R> {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices.choose(&mut self.rng).unwrap().to_string()
    }

    fn pair(&mut self) -> [String; 2] {
        [(); 2].map(|()| self.pick(&["X", "X", "X", "Y", "Y", "Y", "Z", "Z", "1"]))
    }

    /// `negatable` predicates do not depend on the clause's own.
    fn goal(&mut self, callable: &[&str], negatable: &[&str], depth: usize) -> String {
        let [a, b] = self.pair();
        let kinds = match self.style {
            Style::Recursive => 10,
            Style::Flat => 12,
            Style::Procedural if depth == 0 => 16,
            Style::Procedural => 21,
        };
        let kind = self.rng.random_range(0..kinds);
        let mut inner = || self.goal(callable, negatable, depth - 1);
        match kind {
            7 => format!("\\+ {}@({a},{b})", self.pick(negatable)),
            8 | 9 => format!("{a} {} {b}", self.pick(&["=", "\\=", "\\=="])),
            10 | 11 => format!("{a} {} {b}", self.pick(&["<", ">=", "=:=", "=="])),
            12 => "!".into(),
            13 => format!("{a} is {b} {} 2", self.pick(&["+", "-", "//", "mod"])),
            14 => format!("member({a},[2,a,0])"),
            15 => format!("succ({a},{b})"),
            16 => format!("({} ; {}, {})", inner(), inner(), inner()),
            17 => format!("({} -> {} ; {})", inner(), inner(), inner()),
            18 => format!("({} *-> {} ; {})", inner(), inner(), inner()),
            19 => format!("\\+ ({}, {})", inner(), inner()),
            20 => format!("aggregate_all(count,({}),{a})", inner()),
            _ => format!("{}@({a},{b})", self.pick(callable)),
        }
    }

    fn rules(&mut self, name: &str, below: &[&str], recursive: &[&str]) -> String {
        let mut callable = below.to_vec();
        if self.style == Style::Recursive {
            callable.extend(recursive);
        }
        let mut text = String::new();
        for _ in 0..self.rng.random_range(1..4) {
            let head = self.pick(&["X,Y", "X,Y", "X,Y", "X,Y", "X,X", "X,2"]);
            let mut goals = Vec::new();
            if self.rng.random_bool(0.7) {
                let first = self.pick(&callable);
                goals.push(format!("{first}@({})", self.pick(&["X,Y", "Y,X", "X,Z"])));
            }
            for _ in 0..self.rng.random_range(1..3) {
                goals.push(self.goal(&callable, below, 2));
            }
            writeln!(text, "{name}@({head}) :- {}.", goals.join(", ")).unwrap();
        }
        text
    }

    fn background(&mut self) -> String {
        let mut text = String::new();
        for name in ["e", "f"] {
            for _ in 0..self.rng.random_range(3..9) {
                let [a, b] = [(); 2].map(|()| self.rng.random_range(0..4));
                writeln!(text, "{name}@({a},{b}).").unwrap();
            }
        }
        if self.style == Style::Recursive {
            text += ":- table p@/2, q@/2.\n";
        }
        text + &self.rules("p", &["e", "f"], &["p", "q"])
            + &self.rules("q", &["e", "f"], &["p", "q"])
    }

    fn theory(&mut self) -> String {
        if self.rng.random_bool(0.5) {
            return self.rules("t", &["e", "f", "p", "q"], &["t"]);
        }
        let invented = self.rules("h", &["e", "p", "q"], &["h", "t"]);
        let below: &[_] = match self.style {
            Style::Recursive => &["f", "q"],
            _ => &["f", "q", "h"],
        };
        invented + &self.rules("t", below, &["h", "t"])
    }
}

/// SWI-Prolog 9.0.4 can take the two `Y` of a last call `e(Y,Y)` for different variables.
fn without_last_call(line: &str) -> String {
    match line.strip_suffix('.') {
        Some(rule) if rule.contains(" :- ") => format!("{rule}, done.\n"),
        _ => format!("{line}\n"),
    }
}

#[test]
fn random_programs_and_theories_have_the_same_verdicts() {
    let mut program = String::from(
        "mark(G) :- catch((G -> M = 1 ; M = 0), _, M = e), write(M).
        marks(T) :- forall((between(0,3,X), between(0,3,Y)), mark(call(T,X,Y))), nl.
        done.
        main :- forall(case(T), marks(T)).\n",
    );
    let mut cases = Vec::new();
    for case in 0..CASES {
        let style = [Style::Flat, Style::Recursive, Style::Procedural][case as usize % 3];
        let mut writer = Writer {
            rng: random::stream(15, case),
            style,
        };
        let background = writer.background().replace('@', &case.to_string());
        let theory: Theory = writer
            .theory()
            .replace('@', &case.to_string())
            .parse()
            .unwrap();
        let examples: String = (0..16)
            .map(|at| format!("t{case}({},{}). ", at / 4, at % 4))
            .collect();
        let task = Task::parse(&background, &examples, "").unwrap();
        let predicted = Predictor::new(&theory, &task)
            .explain(true)
            .predict()
            .unwrap();
        // The theory as it is printed, which is what users load.
        let text = format!("{background}{theory}");
        for one in &predicted.examples {
            let is_proved = one
                .proof
                .as_ref()
                .is_some_and(|proof| !proof.clauses.is_empty());
            assert_eq!(is_proved, one.holds, "{} in\n{text}", one.example);
        }
        program.extend(text.lines().map(without_last_call));
        cases.push((marks(&predicted), text));
    }
    program.extend((0..CASES).map(|case| format!("case(t{case}).\n")));
    let Some(expected) = swipl(&program) else {
        return;
    };
    assert_eq!(expected.len(), cases.len());
    for mark in ['0', '1', 'e'] {
        assert!(
            expected.concat().matches(mark).count() > CASES as usize / 2,
            "few are {mark}"
        );
    }
    for ((ours, text), theirs) in cases.iter().zip(&expected) {
        assert_eq!(ours, theirs, "\n{text}");
    }
}
