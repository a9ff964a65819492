//! The learner, which keeps its examples and its run between calls.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use gi_core::{
    Alphabet, Budget, Contradiction, Dfa, Learned, Learner, Place, Sample, StateId, Stop, Symbol,
    Transition,
};
use hashbrown::HashMap;

use super::examples::{ExampleId, ExampleStore, Prefix};
use super::history::History;
use super::tree::{POSITIVE, ROOT};
use crate::LearnError;
use crate::vocabulary::check_capacity;

/// A symbol can take this many nodes of the tree, whose numbers have 32 bits.
const NODES_PER_SYMBOL: usize = 8;

/// RPNI2: RPNI for examples that arrive one at a time, in any order, over an alphabet that grows.
///
/// Unlike the other learners, it is a state that changes: [`push`](Self::push) an example, then
/// look at the [`model`](Self::model). As a [`Learner`] it gives the model that it would have after
/// a whole sample, and reports that state, to go on from.
///
/// **Guarantees.** After each example the model equals that of [`Rpni`](crate::Rpni) on all the
/// examples so far. So it is consistent with them, does not depend on their order, and is the
/// target once they include a characteristic sample. If the budget cuts an update short, the model
/// is still consistent, and the next update finishes the work.
///
/// **Costs.** An example that changes nothing takes time linear in its length. Otherwise RPNI's
/// merges are undone back to the first that the example affects, and resumed from there. Memory is
/// linear in the examples, times log₂ of the alphabet at worst. A step of the budget is one merge or
/// promotion. It holds up to 2²⁷ symbols.
///
/// **Source.** Dupont (1996), and section 3.4 of Dupont and Miclet (1998). As printed there it can
/// accept a negative or miss the target, so this undoes merges by another rule. The report's own
/// operations are [`extend_by_suffix`](gi_lattice::extend_by_suffix),
/// [`acceptance_prefix`](gi_lattice::Lattice::acceptance_prefix) and
/// [`deterministic_fission`](gi_lattice::Lattice::deterministic_fission).
///
/// ```
/// let mut learner = gi_algos::Rpni2::new();
/// learner.push(["tick", "tick"], true)?;
/// assert!(learner.model().accepts(["tick"]));
/// learner.push(["tick"], false)?;
/// assert!(learner.model().accepts(["tick"; 4]) && !learner.model().accepts(["tick"; 3]));
///
/// let resumed = gi_algos::Rpni2::from_json(&learner.to_json())?;
/// assert_eq!(resumed.model(), learner.model());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Rpni2 {
    examples: ExampleStore,
    history: History,
    budget: Budget,
    /// The alphabet in order, with the symbol there of each number in the vocabulary.
    alphabet: OnceLock<(Alphabet, Vec<Symbol>)>,
    model: OnceLock<Dfa>,
}

impl Rpni2 {
    /// No examples yet, and the empty language.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget of each update.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Adds an example, given by the names of its symbols, and updates the model. A repeat adds
    /// nothing. Fails, with nothing changed, if the string came before with the other label.
    pub fn push(
        &mut self,
        word: impl IntoIterator<Item: Display>,
        is_positive: bool,
    ) -> Result<Stop, LearnError> {
        let known_symbols = self.examples.vocabulary.len();
        let word = self.examples.vocabulary.intern(word);
        self.check_room(word.len() + 1)
            .inspect_err(|_| self.examples.vocabulary.truncate(known_symbols))?;
        self.check_label(&word, is_positive, Place::Row(self.len() + 1))?;
        self.admit(&word, is_positive);
        Ok(self.update(known_symbols))
    }

    /// Adds the labelled rows of `sample`, and updates the model once. Fails, with nothing changed,
    /// if a string has both labels.
    pub fn extend(&mut self, sample: &Sample) -> Result<Stop, LearnError> {
        let sample = sample.labelled();
        let known_symbols = self.examples.vocabulary.len();
        self.check_room(sample.symbol_count() + sample.len())?;
        sample.check_consistent()?;
        let symbols = self.examples.vocabulary.intern(sample.alphabet().names());
        let translate =
            |word: &[Symbol]| Vec::from_iter(word.iter().map(|symbol| symbols[symbol.index()]));
        if !self.is_empty() {
            let check = |row: gi_core::Row<'_>| {
                self.check_label(&translate(row.word), row.label == Some(&true), row.place)
            };
            sample
                .rows()
                .try_for_each(check)
                .inspect_err(|_| self.examples.vocabulary.truncate(known_symbols))?;
        }
        for row in sample.rows() {
            self.admit(&translate(row.word), row.label == Some(&true));
        }
        Ok(self.update(known_symbols))
    }

    fn check_room(&self, more: usize) -> Result<(), LearnError> {
        let size = self.examples.symbol_count() + self.len() + more;
        Ok(check_capacity(size, NODES_PER_SYMBOL)?)
    }

    /// An earlier example is named by its row among the distinct ones.
    fn check_label(
        &self,
        word: &[Symbol],
        is_positive: bool,
        place: Place,
    ) -> Result<(), Contradiction> {
        let Some(first) = self
            .examples
            .find(word)
            .filter(|&id| self.examples.is_positive(id) != is_positive)
        else {
            return Ok(());
        };
        let (alphabet, symbols) = self.examples.vocabulary.sorted();
        let word = Vec::from_iter(word.iter().map(|symbol| symbols[symbol.index()]));
        Err(Contradiction::new(
            &alphabet,
            &word,
            Place::Row(first as usize + 1),
            place,
        ))
    }

    fn admit(&mut self, word: &[Symbol], is_positive: bool) {
        if self.examples.find(word).is_none() {
            self.examples.push(word, is_positive);
            if self.history.admit_next(&self.examples) {
                self.model.take();
            }
        }
    }

    fn update(&mut self, known_symbols: usize) -> Stop {
        if self.examples.vocabulary.len() > known_symbols {
            self.alphabet.take();
            self.model.take();
        }
        if self.history.is_finished {
            return Stop::Finished;
        }
        self.model.take();
        Stop::of(self.history.finish(&self.examples, &self.budget.start()))
    }

    /// The number of distinct examples.
    pub fn len(&self) -> usize {
        self.examples.count() as usize
    }

    /// Whether there is no example yet.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The distinct examples in order of arrival: the names of their symbols, and their labels.
    pub fn examples(&self) -> impl ExactSizeIterator<Item = (Vec<&str>, bool)> {
        (0..self.examples.count()).map(|id: ExampleId| {
            let names = self
                .examples
                .word(id)
                .iter()
                .map(|&symbol| self.examples.vocabulary.name(symbol));
            (names.collect(), self.examples.is_positive(id))
        })
    }

    /// How many merges and promotions it has made, counting those that it made again.
    pub fn steps(&self) -> u64 {
        self.history.decisions_made
    }

    /// The automaton, numbered breadth-first. It is written out only if it may have changed.
    pub fn model(&self) -> &Dfa {
        self.model.get_or_init(|| {
            let (alphabet, symbols) = self
                .alphabet
                .get_or_init(|| self.examples.vocabulary.sorted());
            let tree = &self.history.tree;
            let mut order = vec![ROOT];
            let mut numbers = HashMap::new();
            numbers.insert(ROOT, StateId::new(0));
            let mut transitions = Vec::new();
            let mut row = Vec::new();
            let mut from = StateId::new(0);
            while let Some(&node) = order.get(from.index()) {
                tree.transitions_into(node, &mut row);
                row.retain(|&(_, target)| {
                    target == ROOT || tree.node(target).least != Prefix::NONE
                });
                row.sort_unstable_by_key(|(symbol, _)| symbols[symbol.index()]);
                for (symbol, target) in row.drain(..) {
                    let to = *numbers.entry(target).or_insert_with(|| {
                        order.push(target);
                        StateId::from_index(order.len() - 1)
                    });
                    transitions.push(Transition::new(from, symbols[symbol.index()], to));
                }
                from = StateId::new(from.number() + 1);
            }
            let accepting = StateId::range(order.len())
                .filter(|state| tree.node(order[state.index()]).label == POSITIVE);
            Dfa::new(
                alphabet.clone(),
                order.len(),
                StateId::new(0),
                accepting,
                transitions,
            )
            .expect("folding keeps the automaton deterministic, and no larger than its tree")
        })
    }
}

impl fmt::Debug for Rpni2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rpni2")
            .field("examples", &self.len())
            .field("model", self.model())
            .finish_non_exhaustive()
    }
}

impl Learner<Sample> for Rpni2 {
    type Model = Dfa;
    type Report = Self;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Self>, LearnError> {
        let mut report = self.clone();
        let stop = report.extend(sample)?;
        Ok(Learned {
            model: report.model().clone(),
            report,
            stop,
        })
    }
}
