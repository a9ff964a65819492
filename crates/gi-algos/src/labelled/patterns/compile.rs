//! The automaton of a tree of tests.

use super::matcher::Matcher;
use super::pattern::Test;
use super::tree::{TestId, Tree};
use crate::labelled::examples::Class;
use crate::labelled::letters::{Letter, each_letter};
use crate::labelled::table::{MAX_ENTRIES, Table};

/// The most states in the automaton of some rules, or of a part of them.
pub const MAX_RULE_STATES: usize = 1 << 13;

/// The letters of each class.
pub type Columns = Vec<Vec<Letter>>;

/// Builds tables over the classes of letters that some tests tell apart.
pub struct Compiler<'a> {
    tests: &'a [Test],
    pub columns: Columns,
    max_states: usize,
    pub steps: u64,
}

impl<'a> Compiler<'a> {
    /// For trees that use no more of `tests` than `tree` does.
    pub fn new(tests: &'a [Test], tree: &Tree, letters: usize, symbols: usize) -> Self {
        let used = tree.tests();
        let mut columns = Columns::new();
        for letter in each_letter(letters) {
            let is_alike = |column: &&mut Vec<Letter>| {
                used.iter()
                    .all(|test| tests[test.0].confuses(column[0], letter))
            };
            match columns.iter_mut().find(is_alike) {
                Some(column) => column.push(letter),
                None => columns.push(vec![letter]),
            }
        }
        Self {
            tests,
            columns,
            max_states: MAX_RULE_STATES.min(MAX_ENTRIES / symbols.max(1)),
            steps: 0,
        }
    }

    /// The minimal table of `tree` over the classes of letters, unless it is too large.
    pub fn compile(&mut self, tree: &Tree) -> Option<Table> {
        let (test, sides) = match tree {
            Tree::Leaf(class) => return Some(Table::constant(self.columns.len(), *class)),
            Tree::Split(test, sides) => (self.of_test(*test)?, sides),
        };
        let failing = self.compile(&sides[0])?;
        let passing = self.compile(&sides[1])?;
        let product = test.branch(
            [
                Some((Class::new(0), &failing)),
                Some((Class::new(1), &passing)),
            ],
            self.max_states,
        );
        self.minimize(product)
    }

    fn minimize(&mut self, table: Option<Table>) -> Option<Table> {
        /// What a transition costs to find and to minimise, and what a table costs besides.
        const STEPS_PER_ENTRY: u64 = 16;
        const STEPS_PER_TABLE: u64 = 600;
        let states = table.as_ref().map_or(self.max_states, Table::state_count);
        self.steps += STEPS_PER_TABLE + STEPS_PER_ENTRY * (states * self.columns.len()) as u64;
        table.map(|table| table.minimize())
    }

    /// The table whose verdict is 1 where a test passes, and 0 elsewhere.
    fn of_test(&mut self, test: TestId) -> Option<Table> {
        let letter = |column: usize| self.columns[column][0];
        let class = |passes: bool| Class::new(passes.into());
        let columns = self.columns.len();
        let table = match &self.tests[test.0] {
            Test::Checksum(checksum) => {
                let step = |sums, column| checksum.step(sums, letter(column));
                Table::explore(columns, self.max_states, checksum.start(), step, |sums| {
                    class(checksum.passes(sums))
                })
            }
            Test::Matches(pattern, count) => {
                let matcher =
                    Matcher::new(pattern, *count, self.columns.iter().map(|column| column[0]));
                let step = |state, column| matcher.step(state, column);
                Table::explore(columns, self.max_states, Matcher::START, step, |state| {
                    class(matcher.passes(state))
                })
            }
        };
        self.minimize(table)
    }
}
