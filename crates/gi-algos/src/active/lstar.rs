//! Learning from membership and equivalence queries.

use gi_core::{Alphabet, Budget, Dfa, Learned, Stop, Symbol};

use super::observation_table::ObservationTable;
use super::oracle::{EquivalenceOracle, MembershipOracle};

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
        let mut table = ObservationTable::new(alphabet, membership, &meter);
        let mut hypothesis = Dfa::empty(alphabet.clone());
        let mut equivalence_queries = 0;
        let mut counterexample: Option<Vec<Symbol>> = None;
        let stop = loop {
            if let Some(word) = &counterexample
                && let Err(stop) = table.add_suffix(&hypothesis, word)
            {
                break stop;
            }
            hypothesis = match table.close() {
                Ok(closed) => closed,
                Err(stop) => break stop,
            };
            meter.report("states", hypothesis.state_count() as u64, None);
            // One counter-example can be good for several states.
            if let Some(word) = &counterexample {
                match table.refutes(&hypothesis, word) {
                    Ok(true) => continue,
                    Ok(false) => {}
                    Err(stop) => break stop,
                }
            }
            if let Err(stop) = meter.spend(1) {
                break stop;
            }
            equivalence_queries += 1;
            let Some(names) = equivalence.counterexample(&hypothesis) else {
                break Stop::Finished;
            };
            let Some(word) = alphabet.encode(&names) else {
                return Err(LStarError::UnknownSymbol(names));
            };
            match table.refutes(&hypothesis, &word) {
                Ok(true) => counterexample = Some(word),
                Ok(false) => return Err(LStarError::NotACounterexample(names)),
                Err(stop) => break stop,
            }
        };
        let report = LStarReport {
            membership_queries: table.query_count(),
            equivalence_queries,
        };
        Ok(Learned {
            model: hypothesis.trim(),
            report,
            stop,
        })
    }
}
