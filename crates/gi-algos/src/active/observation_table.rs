//! What L* has been told about prefixes and suffixes, and the automaton that this describes.

use gi_core::{Alphabet, Dfa, Meter, StateId, Stop, Symbol, Transition};
use hashbrown::HashMap;

use super::oracle::MembershipOracle;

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
struct PrefixRow {
    prefix: Vec<Symbol>,
    answers: Vec<bool>,
}

/// The observation table. The states' rows all differ, so it is always consistent.
pub struct ObservationTable<'a, M> {
    teacher: Teacher<'a, M>,
    suffixes: Vec<Vec<Symbol>>,
    /// The empty prefix, and then for each state a row for each symbol.
    rows: Vec<PrefixRow>,
    /// The row of each state.
    states: Vec<usize>,
}

impl<'a, M: MembershipOracle> ObservationTable<'a, M> {
    pub fn new(alphabet: &'a Alphabet, membership: M, meter: &'a Meter) -> Self {
        Self {
            teacher: Teacher {
                alphabet,
                membership,
                answers: HashMap::new(),
                meter,
            },
            suffixes: vec![Vec::new()],
            rows: vec![PrefixRow::default()],
            states: vec![0],
        }
    }

    /// The number of strings asked about.
    pub fn query_count(&self) -> usize {
        self.teacher.answers.len()
    }

    /// Whether the oracle and `hypothesis` disagree about `word`.
    pub fn refutes(&mut self, hypothesis: &Dfa, word: &[Symbol]) -> Result<bool, Stop> {
        Ok(self.teacher.ask(word, &[])? != hypothesis.accepts_symbols(word))
    }

    fn fill(&mut self, row: usize) -> Result<Vec<bool>, Stop> {
        let PrefixRow { prefix, answers } = &mut self.rows[row];
        for suffix in &self.suffixes[answers.len()..] {
            answers.push(self.teacher.ask(prefix, suffix)?);
        }
        Ok(answers.clone())
    }

    /// Makes a state of each row that is like no state's, and returns the complete automaton.
    pub fn close(&mut self) -> Result<Dfa, Stop> {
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
                    self.rows.push(PrefixRow {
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
    pub fn add_suffix(&mut self, hypothesis: &Dfa, word: &[Symbol]) -> Result<(), Stop> {
        let truth = self.teacher.ask(word, &[])?;
        let mut same = 0;
        let mut changed = word.len();
        while same + 1 < changed {
            let middle = same.midpoint(changed);
            let state = hypothesis
                .walk(hypothesis.initial_state(), &word[..middle])
                .expect("the automaton of a closed table is complete");
            let answer = self.teacher.ask(
                &self.rows[self.states[state.index()]].prefix,
                &word[middle..],
            )?;
            if answer == truth {
                same = middle;
            } else {
                changed = middle;
            }
        }
        self.suffixes.push(word[changed..].to_vec());
        Ok(())
    }
}
