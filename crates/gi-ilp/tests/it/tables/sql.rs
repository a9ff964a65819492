//! Random rules on random tables, with odd names and values: the SQL must agree with `predict`.

use gi_ilp::Term;
use gi_ilp::gi_core::internal::random;
use gi_ilp::strategies::seeded;
use gi_ilp::tables::RuleList;
use proptest::prelude::*;
use rand::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Database, predict, swipl};

const NAMES: [&str; 12] = [
    "order",
    "a b",
    "x\"y",
    "it's",
    "é",
    "select",
    "t0",
    "a.b",
    "1st",
    "-- c",
    "predicted",
    "[z];",
];
const TYPES: [&str; 6] = [
    "",
    "TEXT",
    "INTEGER",
    "REAL",
    "NUMERIC",
    "TEXT COLLATE NOCASE",
];
const TEXTS: [&str; 16] = [
    "a",
    "A",
    "o'k",
    "x\"y",
    "é",
    "1",
    "2.5",
    "007",
    "%",
    "'); DROP TABLE t; --",
    "two\nlines",
    "\\",
    "dynamic",
    "-",
    "NA",
    "[]",
];
const DATES: [&str; 4] = [
    "2020-01-01",
    "2020-02-29 12:00:00",
    "2021-06-15",
    "2021-06-15 08:30:00.250",
];
/// As SQL literals.
const OTHER_CELLS: [&str; 20] = [
    "NULL",
    "''",
    "'?'",
    "' a '",
    "0",
    "1",
    "2",
    "3",
    "-4",
    "0.1",
    "0.2",
    "2.5",
    "1.0",
    "'3'",
    "' 2 '",
    "'1e1'",
    "'12abc'",
    "'2021-06-15T10:30+02:00'",
    "'2021-13-01'",
    "'now'",
];
const NUMBERS: [&str; 7] = ["0", "1", "2", "3", "0.3", "2.5", "-1"];
const NUMBER_OPERATORS: [&str; 6] = ["<", "=<", "=:=", "=\\=", ">=", ">"];
const DATE_OPERATORS: [&str; 6] = ["@<", "@=<", "==", "\\==", "@>=", "@>"];
/// Each key, as the positions of its child and its parent.
const KEYS: [(usize, usize); 4] = [(0, 0), (0, 1), (2, 0), (2, 1)];
const ROWS: usize = 8;

/// Three tables. Each has `id`, a column `to0` and `to1` for the keys, and the same data columns.
struct Draw<R> {
    rng: R,
    tables: Vec<&'static str>,
    columns: Vec<&'static str>,
    variables: usize,
}

fn quoted(text: &str, quote: char) -> String {
    format!(
        "{quote}{}{quote}",
        text.replace(quote, &format!("{quote}{quote}"))
    )
}

impl<R: Rng> Draw<R> {
    fn new(mut rng: R) -> Self {
        let mut names = NAMES;
        names.shuffle(&mut rng);
        Self {
            rng,
            tables: names[..3].to_vec(),
            columns: names[3..6].to_vec(),
            variables: 0,
        }
    }

    fn pick(&mut self, items: &[&'static str]) -> &'static str {
        items.choose(&mut self.rng).unwrap()
    }

    fn cell(&mut self) -> String {
        match self.rng.random_range(0..5) {
            0 => quoted(self.pick(&TEXTS), '\''),
            1 => quoted(self.pick(&DATES), '\''),
            _ => self.pick(&OTHER_CELLS).into(),
        }
    }

    fn script(&mut self) -> String {
        let mut script = String::new();
        for table in self.tables.clone() {
            let table = quoted(table, '"');
            let columns = self.columns.clone().into_iter();
            let columns = Vec::from_iter(
                columns.map(|name| format!("{} {}", quoted(name, '"'), self.pick(&TYPES))),
            );
            let key_type = self.pick(&["INTEGER", "TEXT", ""]);
            script += &format!(
                "CREATE TABLE {table}(id INTEGER PRIMARY KEY, to0 {key_type}, to1 INT, {});",
                columns.join(",")
            );
            for id in 0..ROWS {
                let keys =
                    [(); 2].map(|()| self.pick(&["NULL", "0", "1", "1", "2", "3", "5", "99"]));
                let cells = [(); 3].map(|()| self.cell());
                script += &format!(
                    "INSERT INTO {table} VALUES({id},{},{});",
                    keys.join(","),
                    cells.join(",")
                );
            }
        }
        script
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("V{}", self.variables)
    }

    fn goal(&self, table: usize, column: &str, row: &str, value: &str) -> String {
        format!(
            "{}({row},{value})",
            Term::atom(format!("{}.{column}", self.tables[table]))
        )
    }

    fn read(&mut self, table: usize, row: &str, value: &str) -> String {
        let column = self.pick(&self.columns.clone());
        self.goal(table, column, row, value)
    }

    fn text(&mut self) -> String {
        Term::atom(self.pick(&TEXTS)).to_string()
    }

    fn bound(&mut self, may_be_date: bool) -> String {
        if may_be_date && self.rng.random_bool(0.3) {
            return format!("{} '{}'", self.pick(&DATE_OPERATORS), self.pick(&DATES));
        }
        format!("{} {}", self.pick(&NUMBER_OPERATORS), self.pick(&NUMBERS))
    }

    /// The goals that follow a key from `row` and test what they reach, and that table and row.
    fn join(
        &mut self,
        table: usize,
        row: &str,
        to_parent: bool,
        depth: usize,
    ) -> Option<(String, usize, String)> {
        let keys = Vec::from_iter(
            KEYS.into_iter()
                .filter(|key| table == if to_parent { key.0 } else { key.1 }),
        );
        let &(child, parent) = keys.choose(&mut self.rng)?;
        let next = self.variable();
        let (reached, from, to) = if to_parent {
            (parent, row, &*next)
        } else {
            (child, &*next, row)
        };
        let mut goals = self.goal(child, &format!("to{parent}"), from, to);
        for _ in 0..self.rng.random_range(0..3) {
            goals += &format!(", {}", self.condition(reached, &next, depth + 1));
        }
        Some((goals, reached, next))
    }

    fn related(&mut self, table: usize, row: &str, depth: usize) -> Option<String> {
        let kind = self.rng.random_range(0..7);
        let (goals, reached, next) = self.join(table, row, kind < 2, depth)?;
        let result = self.variable();
        Some(match kind {
            0..3 => goals,
            3 => format!("\\+ ({goals})"),
            4 => format!(
                "aggregate_all(count, ({goals}), {result}), {result} {}",
                self.bound(false)
            ),
            _ => {
                let function = self.pick(&["sum", "min", "max"]);
                let value = self.variable();
                let read = self.read(reached, &next, &value);
                format!(
                    "aggregate_all({function}({value}), ({goals}, {read}), {result}), {result} {}",
                    self.bound(function != "sum")
                )
            }
        })
    }

    fn condition(&mut self, table: usize, row: &str, depth: usize) -> String {
        if depth < 3
            && self.rng.random_bool(0.6 / (1 + depth) as f64)
            && let Some(goals) = self.related(table, row, depth)
        {
            return goals;
        }
        let value = self.variable();
        let read = self.read(table, row, &value);
        match self.rng.random_range(0..7) {
            0 => self.read(table, row, "_"),
            1 => format!(
                "{read}, memberchk({value},[{},{},{}])",
                self.text(),
                self.text(),
                self.text()
            ),
            2 => format!("{read}, {value} \\= {}", self.text()),
            3 => {
                let other = self.variable();
                let operator = self.pick(&[NUMBER_OPERATORS, DATE_OPERATORS].concat());
                format!(
                    "{read}, {}, {value} {operator} {other}",
                    self.read(table, row, &other)
                )
            }
            _ => format!("{read}, {value} {}", self.bound(true)),
        }
    }

    fn rules(&mut self) -> String {
        let table = |at: usize| Term::atom(self.tables[at]);
        let mut text = format!("target({},label,[id]).\n", table(0));
        for (child, parent) in KEYS {
            text += &format!(
                "foreign_key({},[to{parent}],{},[id]).\n",
                table(child),
                table(parent)
            );
        }
        for _ in 0..3 {
            let conditions = Vec::from_iter(
                (0..self.rng.random_range(1..3)).map(|_| self.condition(0, "Row", 0)),
            );
            let class = self.text();
            text += &format!(
                "{} :- {}.\n",
                self.goal(0, "label", "Row", &class),
                conditions.join(", ")
            );
        }
        text + &self.goal(0, "label", "_", "0") + ".\n"
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The tables have no column `label`, so neither side can read the target.
    #[test]
    fn sql_and_printed_rules_agree_with_predict(seed: u64) {
        let mut draw = Draw::new(random::stream(seed, 0));
        let script = draw.script();
        let text = draw.rules();
        let rules: RuleList = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        let database = Database::new(&script);
        let predicted = predict(&rules, &database.read(&rules.target()).unwrap());
        prop_assert_eq!(database.run(&rules), predicted, "{}\n{}\n{}", script, rules, rules.to_sql());
        prop_assert_eq!(rules.to_string().parse::<RuleList>().unwrap(), rules);
    }
}

#[test]
fn swi_prolog_loads_printed_rules_without_a_word() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut arguments = Vec::new();
    for seed in 0..40 {
        let rules: RuleList = Draw::new(random::stream(seed, 0)).rules().parse().unwrap();
        std::fs::write(folder.path().join(format!("{seed}.pl")), rules.to_string()).unwrap();
        arguments.extend([
            "-g".to_owned(),
            format!("load_files(m{seed}:'{seed}.pl',[])"),
        ]);
    }
    swipl(folder.path(), arguments);
}

#[test]
fn rules_that_read_the_target_are_refused() {
    let text = "target(t,y,[id]).\nforeign_key(t,[boss],t,[id]).\n\
        't.y'(T,a) :- 't.boss'(T,B), 't.y'(B,a).\n't.y'(_,b).";
    let error = text.parse::<RuleList>().unwrap_err().to_string();
    assert!(
        error.contains("line 3") && error.contains("'t.y'(B,a)"),
        "{error}"
    );
}
