//! Learning from membership and equivalence queries.

use gi_core::{Alphabet, Budget, Dfa, Learned, Stop, Symbol};

use super::basis::Basis;
use super::counterexample::find_fault;
use super::hypothesis::to_dfa;
use super::membership::Membership;
use super::oracle::{EquivalenceOracle, MembershipOracle};
use super::table::{Edge, Table};
use super::teacher::{Halt, Teacher};
use super::tree::{Node, Pairs};

/// L*: fill a table of prefixes and suffixes by asking which strings are in the language, offer the
/// automaton that it describes, and refine it with each counter-example.
///
/// **Guarantees.** With truthful oracles for a regular language, a finished run gives its canonical
/// automaton. No membership query is asked twice.
///
/// **Costs.** For a complete minimal DFA of n states over k symbols: at most n equivalence queries,
/// and O(kn² + n log m) membership queries if counter-examples have up to m symbols. A step of the
/// budget is one query. A language that is not regular needs a budget, or the run never ends.
///
/// **Source.** Angluin (1987), for the protocol of section 1.3.6 of Dupont and Miclet (1998). Each
/// counter-example gives one suffix, found by Rivest and Schapire's binary search.
///
/// ```
/// use gi_algos::identify::{LStar, Presentation};
/// use gi_algos::{Alphabet, Dfa};
///
/// let alphabet = Alphabet::new(["a", "b"]);
/// let is_member = |word: &[&str]| word.iter().filter(|&&symbol| symbol == "a").count() % 3 == 0;
/// // With no automaton to compare with, try the first thousand strings.
/// let test = |hypothesis: &Dfa| {
///     let wrong = |(word, accepted): &(Vec<String>, bool)| {
///         is_member(&Vec::from_iter(word.iter().map(String::as_str))) != *accepted
///     };
///     Presentation::complete(hypothesis).take(1000).find(wrong).map(|(word, _)| word)
/// };
/// assert_eq!(LStar::new().learn(&alphabet, is_member, test)?.model.state_count(), 3);
/// # Ok::<(), gi_algos::identify::LStarError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LStar {
    budget: Budget,
}

/// The questions that [`LStar`] asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LStarReport {
    /// The number of strings asked about.
    pub membership_queries: usize,
    /// The number of automata offered.
    pub equivalence_queries: usize,
}

/// An oracle's answer cannot be right. Each holds the counter-example.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LStarError {
    /// It has a symbol from outside the alphabet.
    #[error("the counter-example {0:?} has a symbol that is not in the alphabet")]
    UnknownSymbol(Vec<String>),
    /// The membership oracle agrees with the hypothesis about it.
    #[error("the oracles disagree: the hypothesis is right about the counter-example {0:?}")]
    NotACounterexample(Vec<String>),
}

impl LStar {
    /// The learner, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the last automaton that was built.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Learns the language over `alphabet` that the oracles know.
    pub fn learn(
        &self,
        alphabet: &Alphabet,
        membership: impl MembershipOracle,
        mut equivalence: impl EquivalenceOracle,
    ) -> Result<Learned<Dfa, LStarReport>, LStarError> {
        let meter = self.budget.start();
        let mut observed = ObservationTable {
            teacher: Membership::new(alphabet, membership, &meter),
            basis: Basis::new(alphabet.len()),
            suffixes: vec![Vec::new()],
            filled: Vec::new(),
        };
        let mut model = Dfa::empty(alphabet.clone());
        let mut equivalence_queries = 0;
        let mut counterexample = None;
        let stop = loop {
            let table = match observed.refine(counterexample) {
                Ok(table) => table,
                Err(Halt::Stopped(stop)) => break stop,
                Err(_) => break Stop::Cancelled,
            };
            model = observed.automaton(alphabet, &table);
            meter.report("states", observed.basis.state_count() as u64, None);
            if let Err(stop) = meter.spend(1) {
                break stop;
            }
            equivalence_queries += 1;
            let Some(names) = equivalence.counterexample(&model) else {
                break Stop::Finished;
            };
            let Some(word) = alphabet.encode(&names) else {
                return Err(LStarError::UnknownSymbol(names));
            };
            match observed.teacher.answer(Node::ROOT, &word) {
                Ok(node) if observed.teacher.accepts(node) == model.accepts_symbols(&word) => {
                    return Err(LStarError::NotACounterexample(names));
                }
                Ok(node) => counterexample = Some(node),
                Err(stop) => break stop,
            }
        };
        let report = LStarReport {
            membership_queries: observed.teacher.query_count,
            equivalence_queries,
        };
        Ok(Learned {
            model: model.trim(),
            report,
            stop,
        })
    }
}

/// L*'s table, held in the observation tree: the rows are the basis and its frontier, and each is asked
/// with every suffix.
struct ObservationTable<'a, M> {
    teacher: Membership<'a, M>,
    basis: Basis,
    suffixes: Vec<Vec<Symbol>>,
    /// For each transition, how many suffixes its row has been asked with.
    filled: Vec<usize>,
}

impl<M: MembershipOracle> ObservationTable<'_, M> {
    /// The next hypothesis, which is right about `counterexample`. One can be good for several states.
    fn refine(&mut self, counterexample: Option<Node>) -> Result<Table, Halt> {
        loop {
            let table = self.close()?;
            let tree = self.teacher.tree();
            let is_wrong = |&node: &Node| table.query(tree.word(node)).surprise(tree).is_some();
            let Some(node) = counterexample.filter(is_wrong) else {
                return Ok(table);
            };
            let node = table.query(tree.word(node)).end(tree);
            let fault = find_fault(&self.basis, &table, &mut self.teacher, node)?;
            self.suffixes.push(fault.witness);
        }
    }

    /// Asks `row` with the suffixes from the `first`th on.
    fn fill(&mut self, row: Node, first: usize) -> Result<(), Stop> {
        let mut suffixes = self.suffixes[first..].iter();
        suffixes.try_for_each(|suffix| self.teacher.answer(row, suffix).map(drop))
    }

    /// Fills the table, and returns the transitions whose targets are in question.
    fn fill_rows(&mut self) -> Result<Vec<Edge>, Stop> {
        self.fill(Node::ROOT, 0)?;
        self.filled.resize(self.basis.edges().count(), 0);
        let mut open = Vec::new();
        for edge in self.basis.edges() {
            let filled = std::mem::replace(&mut self.filled[edge.index()], self.suffixes.len());
            if filled < self.suffixes.len() || !self.basis.is_identified(edge) {
                let (state, input) = self.basis.origin(edge);
                let row = self.teacher.answer(self.basis.node(state), &[input])?;
                self.fill(row, filled)?;
                open.push(edge);
            }
        }
        Ok(open)
    }

    /// Makes a state of each row that is like no state's.
    fn close(&mut self) -> Result<Table, Stop> {
        loop {
            let open = self.fill_rows()?;
            let tree = self.teacher.tree();
            if open.is_empty()
                && let Some(table) = self.basis.table(tree)
            {
                return Ok(table);
            }
            for edge in open {
                self.teacher.check()?;
                self.basis.update(tree, edge);
                match (self.basis.candidates(edge), self.basis.frontier(edge)) {
                    ([], Some(row)) => self.basis.promote(edge, row),
                    (&[first, second, ..], _) => {
                        // The tree tells these states apart, but no suffix does yet.
                        let [first, second] = [first, second].map(|state| self.basis.node(state));
                        let witness = tree.witness(first, second, &mut Pairs::new());
                        self.suffixes
                            .extend(witness.filter(|new| !self.suffixes.contains(new)));
                    }
                    _ => {}
                }
            }
        }
    }

    /// The complete automaton.
    fn automaton(&self, alphabet: &Alphabet, table: &Table) -> Dfa {
        let states = self.basis.states().iter();
        let accepting = Vec::from_iter(states.map(|&node| self.teacher.accepts(node)));
        to_dfa(
            alphabet,
            &accepting,
            table.edges().map(|edge| table.transition(edge)),
        )
    }
}
