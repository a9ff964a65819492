//! Rules that are planted in a library's loans, and must be found again.

use std::fmt::Write;

use gi_ilp::gi_core::internal::random;
use gi_ilp::tables::{Problem, RuleLearner, RuleList, Tables};
use gi_ilp::{Budget, Learner, Stop};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Database, predict, swipl};

const TARGET: &str = "members.label";
const MEMBERS: usize = 500;
const BOOKS: usize = 60;
const TABLES: [&str; 4] = ["branches", "books", "members", "loans"];
const SCHEMA: &str = "
    CREATE TABLE branches(id INTEGER PRIMARY KEY, town TEXT);
    CREATE TABLE books(id INTEGER PRIMARY KEY, genre TEXT, pages INT);
    CREATE TABLE members(id INTEGER PRIMARY KEY, branch_id INT REFERENCES branches, age INT, label TEXT);
    CREATE TABLE loans(member_id INT REFERENCES members, book_id INT REFERENCES books, taken TEXT, fine REAL);
    CREATE INDEX by_member ON loans(member_id);
    INSERT INTO branches VALUES (0,'Ayr'), (1,'Ayr'), (2,'Ely'), (3,'Ely'), (4,'Rye'), (5,'Rye');";
const LOANS: &str = "FROM loans JOIN books ON books.id = book_id WHERE member_id = members.id";

/// `label` is an expression on `members`.
fn library(seed: u64, members: usize, label: &str) -> Database {
    let mut rng = random::stream(seed, 0);
    let mut books = Vec::new();
    let mut people = Vec::new();
    let mut loans = Vec::new();
    for id in 0..BOOKS {
        let genre = ["crime", "verse", "travel", "o'er"]
            .choose(&mut rng)
            .unwrap();
        books.push(format!(
            "({id},'{}',{})",
            genre.replace('\'', "''"),
            50 * rng.random_range(1..12)
        ));
    }
    for id in 0..members {
        let age = if rng.random_bool(0.1) {
            "NULL".into()
        } else {
            rng.random_range(10..80).to_string()
        };
        people.push(format!("({id},{},{age},NULL)", rng.random_range(0..6)));
        for _ in 0..rng.random_range(0..8) {
            let taken = format!(
                "2024-{:02}-{:02}",
                rng.random_range(1..13),
                rng.random_range(1..29)
            );
            loans.push(format!(
                "({id},{},'{taken}',{}.5)",
                rng.random_range(0..BOOKS),
                rng.random_range(0..9)
            ));
        }
    }
    let mut script = SCHEMA.to_owned();
    for (table, rows) in [("books", books), ("members", people), ("loans", loans)] {
        write!(script, "INSERT INTO {table} VALUES {};", rows.join(",")).unwrap();
    }
    Database::new(&format!("{script} UPDATE members SET label = {label}"))
}

fn as_csv(database: &Database) -> Tables {
    let texts = TABLES.map(|table| {
        let rows = database.query(&format!("SELECT * FROM {table}"));
        String::from_iter(rows.iter().map(|row| row.join(",") + "\n"))
    });
    Tables::from_csv(TABLES.into_iter().zip(texts.iter().map(String::as_str))).unwrap()
}

fn learn(tables: &Tables, target: &str) -> RuleList {
    RuleLearner::new()
        .learn(&Problem::new(tables, target).unwrap())
        .unwrap()
        .model
}

/// Learns from CSV and from SQLite, with every `noise`-th label wrong, and runs the SQL on other rows.
#[track_caller]
fn assert_recovered(label: &str, noise: usize) {
    let training = library(
        1,
        MEMBERS,
        &format!("IIF(id % {noise} = 1, IIF({label} = 'no', 'yes', 'no'), {label})"),
    );
    let rules = learn(&training.read(TARGET).unwrap(), TARGET);
    assert_eq!(learn(&as_csv(&training), TARGET).to_sql(), rules.to_sql());
    let unseen = library(2, MEMBERS, label);
    let tables = unseen.read(TARGET).unwrap();
    let accuracy = rules
        .score(&tables, &Budget::unlimited())
        .unwrap()
        .accuracy();
    assert!(accuracy >= Some(0.99), "{accuracy:?}\n{rules}");
    unseen
        .connection
        .execute_batch("ALTER TABLE members DROP COLUMN label")
        .unwrap();
    assert_eq!(unseen.run(&rules), predict(&rules, &tables));
}

const NO_NOISE: usize = 1;

#[test]
fn a_join_a_threshold_and_a_filtered_count() {
    let town = "(SELECT town FROM branches WHERE id = branch_id)";
    let count = format!("(SELECT COUNT(*) {LOANS} AND pages > 250)");
    assert_recovered(
        &format!("IIF({town} <> 'Ely' AND age >= 30 AND {count} >= 2, 'yes', 'no')"),
        NO_NOISE,
    );
}

#[test]
fn a_disjunction_with_a_date_under_noise() {
    let exists = format!("EXISTS(SELECT 1 {LOANS} AND genre = 'o''er' AND taken >= '2024-07-01')");
    assert_recovered(&format!("IIF(age < 25 OR {exists}, 'yes', 'no')"), 20);
}

#[test]
fn three_classes_with_a_filtered_sum_and_a_minimum() {
    let sum = format!("(SELECT TOTAL(fine) {LOANS} AND genre <> 'verse')");
    let least = format!("(SELECT MIN(pages) {LOANS})");
    assert_recovered(
        &format!("CASE WHEN {sum} > 20 THEN 'owes' WHEN {least} >= 200 THEN 'reads' ELSE 'no' END"),
        NO_NOISE,
    );
}

#[test]
fn a_threshold_is_fitted_to_rows_beyond_the_sample() {
    let rows = (0..20_000)
        .map(|row| row * 7919 % 20_000)
        .map(|x| format!("{x}.5,{}\n", u8::from(x > 12_344)));
    let tables = Tables::from_csv([(
        "t",
        &*String::from_iter(["x,y\n".into()].into_iter().chain(rows)),
    )])
    .unwrap();
    let learned = RuleLearner::new()
        .learn(&Problem::new(&tables, "t.y").unwrap())
        .unwrap();
    assert_eq!(learned.report.accuracy(), Some(1.0), "{}", learned.model);
    assert_eq!(learned.model.rule_count(), 1);
}

#[test]
fn six_rows_are_enough_for_a_plain_rule() {
    let text = format!("colour,y\n{}", "red,1\nblue,0\n".repeat(3));
    assert_eq!(
        learn(&Tables::from_csv([("t", &*text)]).unwrap(), "t.y").rule_count(),
        1
    );
}

#[test]
fn swi_prolog_agrees_with_predict() {
    let first = format!("(SELECT MIN(taken) {LOANS})");
    let sum = format!("(SELECT TOTAL(fine) {LOANS} AND pages > 100)");
    let database = library(
        5,
        200,
        &format!(
            "CASE WHEN {first} >= '2024-04-01' THEN 'a' WHEN {sum} > 15 THEN 'b' ELSE 'c' END"
        ),
    );
    let tables = database.read(TARGET).unwrap();
    let rules = learn(&tables, TARGET);
    let mut program = rules.to_string();
    assert!(
        program.contains("min_member") && program.contains("sum("),
        "{program}"
    );
    for column in [
        "loans.member_id",
        "loans.book_id",
        "loans.taken",
        "loans.fine",
        "books.pages",
    ] {
        let (table, _) = column.split_once('.').unwrap();
        for row in &database.query(&format!("SELECT rowid, quote({column}) FROM {table}"))[1..] {
            writeln!(program, "'{column}'({},{}).", row[0], row[1]).unwrap();
        }
    }
    std::fs::write(database.folder.path().join("rules.pl"), program).unwrap();
    let goal = "forall(between(0,199,Row), ('members.label'(Row,Class), write(Class)))";
    if let Some(printed) = swipl(database.folder.path(), ["-g", goal, "rules.pl"]) {
        let predictions = rules.predict(&tables, &Budget::unlimited()).unwrap();
        assert_eq!(printed, String::from_iter(predictions.classes()));
    }
}

/// Each row's label is a coin that its twin, its parent row and a copy in another table all share.
#[test]
fn the_target_is_not_read_through_any_path() {
    let mut rng = random::stream(0, 0);
    let mut script = String::from(
        "CREATE TABLE pairs(id INTEGER PRIMARY KEY);
         CREATE TABLE t(id INTEGER PRIMARY KEY, twin INT REFERENCES t, own INT REFERENCES t,
                        pair INT REFERENCES pairs, y TEXT, shadow TEXT AS (y || '!'));
         CREATE TABLE copy(t_id INTEGER PRIMARY KEY REFERENCES t, y TEXT);
         CREATE VIEW seen AS SELECT id AS t_id, y AS z FROM t;",
    );
    for pair in 0..100 {
        let y = rng.random_bool(0.5);
        write!(script, "INSERT INTO pairs VALUES ({pair});").unwrap();
        for id in [2 * pair, 2 * pair + 1] {
            write!(script, "INSERT INTO t VALUES ({id},{},{id},{pair},'{y}'); INSERT INTO copy VALUES ({id},'{y}');", id ^ 1).unwrap();
        }
    }
    let rules = learn(&Database::new(&script).read("t.y").unwrap(), "t.y");
    assert_eq!(rules.rule_count(), 0, "{rules}");
}

#[test]
fn limits_hold_and_folds_score_every_row_once() {
    let tables = library(3, 120, "IIF(age < 25 OR age > 60, 'yes', 'no')")
        .read(TARGET)
        .unwrap();
    let problem = Problem::new(&tables, TARGET).unwrap();
    let stopped = RuleLearner::new()
        .budget(Budget::steps(0))
        .learn(&problem)
        .unwrap();
    assert_eq!(
        (stopped.stop, stopped.model.rule_count()),
        (Stop::StepLimit, 0)
    );
    let short = RuleLearner::new()
        .max_rules(1)
        .max_conditions(1)
        .learn(&problem)
        .unwrap();
    assert_eq!(short.model.rule_count(), 1);
    assert!(short.report.accuracy() < Some(0.95));
    let total = RuleLearner::new()
        .cross_validate(&problem, 3)
        .unwrap()
        .total();
    assert_eq!(total.total(), 120);
    assert!(total.accuracy() > Some(0.9), "{total}");
    assert!(RuleLearner::new().cross_validate(&problem, 121).is_err());
}

#[test]
fn threads_do_not_change_the_rules() {
    let label = format!("IIF((SELECT COUNT(*) {LOANS} AND fine > 3) + id % 3 > 3, 'yes', 'no')");
    let tables = library(4, 200, &label).read(TARGET).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| learn(&tables, TARGET))
    });
    assert!(one.rule_count() > 0);
    assert_eq!(one, three);
}
