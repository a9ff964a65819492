//! Learning from membership and equivalence queries.

use gi_core::{Alphabet, Budget, Dfa, Learned, Meter, StateId, Stop, Symbol, Transition};
use hashbrown::HashMap;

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
        let mut table = ObservationTable {
            teacher: Teacher {
                alphabet,
                membership,
                answers: HashMap::new(),
                meter: &meter,
            },
            suffixes: vec![Vec::new()],
            rows: vec![Row::default()],
            states: vec![0],
        };
        let mut hypothesis = Dfa::empty(alphabet.clone());
        let mut equivalence_queries = 0;
        let mut counterexample: Option<Vec<Symbol>> = None;
        let stop = loop {
            let refined = counterexample
                .as_ref()
                .map_or(Ok(()), |word| table.add_suffix(&hypothesis, word));
            hypothesis = match refined.and_then(|()| table.close()) {
                Ok(closed) => closed,
                Err(stop) => break stop,
            };
            meter.report("states", hypothesis.state_count() as u64, None);
            let is_wrong = |table: &mut ObservationTable<'_, _>, word: &[Symbol]| {
                table
                    .teacher
                    .ask(word, &[])
                    .map(|is_member| is_member != hypothesis.accepts_symbols(word))
            };
            // One counter-example can be good for several states.
            if counterexample
                .as_ref()
                .is_some_and(|word| is_wrong(&mut table, word) == Ok(true))
            {
                continue;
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
            match is_wrong(&mut table, &word) {
                Ok(true) => counterexample = Some(word),
                Ok(false) => return Err(LStarError::NotACounterexample(names)),
                Err(stop) => break stop,
            }
        };
        let report = LStarReport {
            membership_queries: table.teacher.answers.len(),
            equivalence_queries,
        };
        Ok(Learned {
            model: hypothesis.trim(),
            report,
            stop,
        })
    }
}

/// The membership oracle, with its answers so far.
struct Teacher<'a, M> {
    alphabet: &'a Alphabet,
    membership: M,
    answers: HashMap<Vec<Symbol>, bool>,
    meter: &'a Meter,
}

impl<M: MembershipOracle> Teacher<'_, M> {
    fn ask(&mut self, prefix: &[Symbol], suffix: &[Symbol]) -> Result<bool, Stop> {
        let word = [prefix, suffix].concat();
        if let Some(&answer) = self.answers.get(&word) {
            return Ok(answer);
        }
        self.meter.spend(1)?;
        let answer = self.membership.is_member(&Vec::from_iter(
            word.iter().map(|&symbol| &self.alphabet[symbol]),
        ));
        self.answers.insert(word, answer);
        Ok(answer)
    }
}

/// A prefix, and the answer for it with each suffix.
#[derive(Default)]
struct Row {
    prefix: Vec<Symbol>,
    answers: Vec<bool>,
}

/// The observation table. The states' rows all differ, so it is always consistent.
struct ObservationTable<'a, M> {
    teacher: Teacher<'a, M>,
    suffixes: Vec<Vec<Symbol>>,
    /// The empty prefix, and then for each state a row for each symbol.
    rows: Vec<Row>,
    /// The row of each state.
    states: Vec<usize>,
}

impl<M: MembershipOracle> ObservationTable<'_, M> {
    fn fill(&mut self, row: usize) -> Result<Vec<bool>, Stop> {
        let Row { prefix, answers } = &mut self.rows[row];
        for suffix in &self.suffixes[answers.len()..] {
            answers.push(self.teacher.ask(prefix, suffix)?);
        }
        Ok(answers.clone())
    }

    /// Makes a state of each row that is like no state's, and returns the complete automaton.
    fn close(&mut self) -> Result<Dfa, Stop> {
        let alphabet = self.teacher.alphabet;
        let mut state_of = HashMap::new();
        for state in StateId::range(self.states.len()) {
            state_of.insert(self.fill(self.states[state.index()])?, state);
        }
        let mut transitions = Vec::new();
        let mut from = StateId::new(0);
        while let Some(&parent) = self.states.get(from.index()) {
            for symbol in alphabet.symbols() {
                let row = transitions.len() + 1;
                if row == self.rows.len() {
                    let prefix = [&self.rows[parent].prefix[..], &[symbol]].concat();
                    self.rows.push(Row {
                        prefix,
                        answers: Vec::new(),
                    });
                }
                let to = *state_of.entry(self.fill(row)?).or_insert_with(|| {
                    self.states.push(row);
                    StateId::from_index(self.states.len() - 1)
                });
                transitions.push(Transition { from, symbol, to });
            }
            from = StateId::new(from.number() + 1);
        }
        let accepting = StateId::range(self.states.len())
            .filter(|state| self.rows[self.states[state.index()]].answers[0]);
        Ok(Dfa::new(
            alphabet.clone(),
            self.states.len(),
            StateId::new(0),
            accepting,
            transitions,
        )
        .expect("a closed table has one target for each state and symbol"))
    }

    /// Replacing more and more of a counter-example by its state's prefix changes the answer at some
    /// symbol. The rest of the word then tells that transition's row from its target's.
    fn add_suffix(&mut self, hypothesis: &Dfa, word: &[Symbol]) -> Result<(), Stop> {
        let truth = self.teacher.ask(word, &[])?;
        let mut same = 0;
        let mut changed = word.len();
        while same + 1 < changed {
            let middle = same.midpoint(changed);
            let state = hypothesis
                .walk(hypothesis.initial_state(), &word[..middle])
                .unwrap_or_default();
            let answer = self.teacher.ask(
                &self.rows[self.states[state.index()]].prefix,
                &word[middle..],
            )?;
            *(if answer == truth {
                &mut same
            } else {
                &mut changed
            }) = middle;
        }
        self.suffixes.push(word[changed..].to_vec());
        Ok(())
    }
}
