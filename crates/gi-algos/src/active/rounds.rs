//! The loop of learning by queries: identify the transitions, test the hypothesis, and mend it.

use gi_core::internal::random;
use gi_core::{Meter, Symbol};

use super::basis::Basis;
use super::counterexample::{find_fault, known_fault};
use super::explorer::{Round, Settings};
use super::lsharp::Identifier;
use super::session::Session;
use super::stopping::Stakes;
use super::table::Table;
use super::teacher::{Halt, Query, Teacher};
use super::testing::{Lesson, Tester, wp_tests};
use super::tree::Node;

/// What a test costs towards the confidence even if the tree has its answers, so that testing ends.
const LEAST_TEST_COST: u64 = 1;

#[derive(Debug)]
pub struct Rounds<'a> {
    settings: &'a Settings,
    meter: &'a Meter,
    pub basis: Basis,
    /// The last hypothesis that agreed with all answers, and the node of each of its states.
    pub hypothesis: Option<(Table, Vec<Node>)>,
    pub rounds: Vec<Round>,
    pub confidence: f64,
    lessons: Vec<Lesson>,
}

impl<'a> Rounds<'a> {
    pub fn new(settings: &'a Settings, meter: &'a Meter, input_count: usize) -> Self {
        Self {
            settings,
            meter,
            basis: Basis::new(input_count),
            hypothesis: None,
            rounds: Vec::new(),
            confidence: 0.0,
            lessons: Vec::new(),
        }
    }

    /// Learns until a hypothesis passes its tests.
    pub fn run<E>(&mut self, session: &mut Session<'_, E>) -> Result<(), Halt> {
        loop {
            match self.attempt(session) {
                // The tree keeps the answers, so starting again costs few queries.
                Err(Halt::Revised) => self.basis = Basis::new(session.seen.inputs.len()),
                outcome => return outcome,
            }
        }
    }

    fn attempt<E>(&mut self, session: &mut Session<'_, E>) -> Result<(), Halt> {
        let mut identifier = Identifier::new(self.settings.max_states);
        session.ask(&[Query::default()])?;
        loop {
            identifier.identify(&mut self.basis, session)?;
            let Some(table) = self.basis.table(session.tree()) else {
                continue;
            };
            let before = session.tally.effort();
            let refutation = match table.refutation(session.tree()) {
                Some(node) => Some(node),
                None => {
                    self.hold(&table, session);
                    self.test(&table, session)?
                }
            };
            let Some(node) = refutation else {
                return session.leave_log();
            };
            let wait = session.tally.effort() - before;
            self.confidence = 0.0;
            // An output that a test took on trust must be settled before it counts against anything.
            session.ask(&[Query::new(session.tree().word(node))])?;
            let fault = match known_fault(&self.basis, &table, session.tree()) {
                Some(fault) => fault,
                None => find_fault(&self.basis, &table, session, node)?,
            };
            self.basis.update(session.tree(), fault.edge);
            self.lessons.push(Lesson {
                entry: self.basis.word(session.tree(), fault.edge),
                witness: fault.witness,
                wait,
            });
        }
    }

    fn hold<E>(&mut self, table: &Table, session: &Session<'_, E>) {
        let is_same = |held: &(Table, _)| held.0 == *table;
        if !self.hypothesis.as_ref().is_some_and(is_same) {
            self.rounds.push(Round {
                states: table.state_count(),
                cost: session.tally.cost(),
            });
        }
        self.meter
            .report("states", table.state_count() as u64, None);
        self.hypothesis = Some((table.clone(), self.basis.states().to_vec()));
    }

    /// A node whose output is not the hypothesis's, unless it passes all its tests.
    fn test<E>(
        &mut self,
        table: &Table,
        session: &mut Session<'_, E>,
    ) -> Result<Option<Node>, Halt> {
        let stakes = Stakes::new(session.tree().len() - session.given, table);
        let rng = random::stream(self.settings.seed, self.rounds.len() as u64);
        let mut tester = Tester::new(table, session.tree(), &self.lessons, rng);
        let mut passed = 0;
        self.confidence = 0.0;
        while self.confidence < self.settings.confidence {
            session.check()?;
            let size = session.tree().len();
            let tests =
                Vec::from_iter((0..session.width()).map(|_| tester.next_test(session.tree())));
            if let Some(node) = first_failure(table, session, &tests)? {
                return Ok(Some(node));
            }
            passed += (session.tree().len() - size) as u64 + LEAST_TEST_COST;
            self.confidence = stakes.confidence(passed);
        }
        let Some(extra_states) = self.settings.extra_states else {
            return Ok(None);
        };
        let suite = wp_tests(table, extra_states).map_err(|limit| session.fail(limit))?;
        for tests in suite.chunks(session.width()) {
            if let Some(node) = first_failure(table, session, tests)? {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }
}

fn first_failure(
    table: &Table,
    teacher: &mut dyn Teacher,
    tests: &[Vec<Symbol>],
) -> Result<Option<Node>, Halt> {
    let query = |test: &Vec<Symbol>| Query {
        is_test: true,
        ..table.query(test.iter().copied())
    };
    let queries = Vec::from_iter(tests.iter().map(query));
    teacher.ask(&queries)?;
    let failures = queries
        .iter()
        .filter_map(|query| query.surprise(teacher.tree()));
    Ok(failures.min_by_key(|&node| teacher.tree().depth(node)))
}
