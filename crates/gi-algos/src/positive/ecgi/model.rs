//! The automaton that ECGI grows.

use std::fmt::Display;

use gi_core::{Budget, Grammar, Nfa, Pfa, Sample, Smoothing, StateId, Stop, Symbol, Transition};

use super::correction::{Correction, Edit};
use super::graph::{Graph, ROOT, State};
use super::parser::{Move, Parser};
use crate::LearnError;
use crate::positive::counted::CountedAutomaton;
use crate::vocabulary::{Vocabulary, check_capacity};

/// How often each kind of rule was used.
#[derive(Clone, Copy, Debug, Default)]
struct RuleCounts {
    matches: u64,
    substitutions: u64,
    deletions: u64,
    insertions: u64,
    ends: u64,
}

/// The incremental form of [`Ecgi`](super::Ecgi): its automaton so far, with how often each part
/// was used. The alphabet grows as strings arrive.
///
/// Where derivations tie, it prefers from left to right a match, a substitution, a deletion, an
/// insertion, and then the oldest state.
///
/// ```
/// let mut model = gi_algos::EcgiModel::new();
/// model.push("colour".chars())?;
/// model.push("color".chars())?;
/// assert_eq!(model.parse("collor".chars())?.unwrap().errors(), 1);
/// assert_eq!(model.to_pfa().probability("color".chars()), 0.5);
///
/// let noisy = model.to_pfa().with_smoothing(model.error_rates())?;
/// assert!(noisy.probability("collor".chars()) > noisy.probability("rrrrrr".chars()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct EcgiModel {
    vocabulary: Vocabulary,
    graph: Graph,
    rules: RuleCounts,
}

impl EcgiModel {
    /// The empty language.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a string. Fails, with nothing added, if its length times the states passes 2²⁷.
    pub fn push(&mut self, word: impl IntoIterator<Item: Display>) -> Result<(), LearnError> {
        let word = self.vocabulary.intern(word);
        let derivation = Parser::default().derive_unlimited(&self.graph, &word)?;
        self.add(&word, derivation, 1)
    }

    /// Adds the positive rows of `sample` in order, with their counts. Once the budget has run out,
    /// each gets a branch of its own. Steps are as for [`Ecgi`](super::Ecgi).
    pub fn extend(&mut self, sample: &Sample, budget: &Budget) -> Result<Stop, LearnError> {
        let meter = budget.start();
        let mut parser = Parser::default();
        let symbols = self.vocabulary.intern(sample.alphabet().names());
        let mut stop = Stop::of(meter.check());
        for (index, row) in sample
            .rows()
            .enumerate()
            .filter(|(_, row)| row.label == Some(&true))
        {
            let word: Vec<Symbol> = row
                .word
                .iter()
                .map(|symbol| symbols[symbol.index()])
                .collect();
            let mut derivation = None;
            if stop.is_finished() {
                match parser.derive(&self.graph, &word, &meter)? {
                    Ok(found) => derivation = found,
                    Err(reason) => stop = reason,
                }
            }
            self.add(&word, derivation, row.count.into())?;
            meter.report("strings", index as u64 + 1, Some(sample.len() as u64));
        }
        Ok(stop)
    }

    /// Adds the path of a derivation. Adding the error rules themselves would make cycles.
    fn add(
        &mut self,
        word: &[Symbol],
        derivation: Option<Vec<Move>>,
        count: u64,
    ) -> Result<(), LearnError> {
        check_capacity(
            self.graph.states.len().max(self.graph.transition_count) + word.len(),
            1,
        )?;
        if let Some(moves) = &derivation {
            self.count_rules(moves, count);
        }
        let moves = derivation.unwrap_or_else(|| vec![Move::Insertion; word.len()]);
        let mut state = ROOT;
        for (step, &symbol) in moves.iter().filter(|step| step.reads_symbol()).zip(word) {
            let next = match *step {
                Move::Match(target) => target,
                _ => self.graph.add_state_after(state, symbol),
            };
            self.graph.count_transition(state, next, count);
            state = next;
        }
        self.graph.states[state.index()].stops += count;
        Ok(())
    }

    /// The copies of a string after the first only match.
    fn count_rules(&mut self, moves: &[Move], count: u64) {
        let rules = &mut self.rules;
        for step in moves {
            match step {
                Move::Match(_) => rules.matches += 1,
                Move::Substitution(_) => rules.substitutions += 1,
                Move::Deletion(_) => rules.deletions += 1,
                Move::Insertion => rules.insertions += 1,
            }
            if step.reads_symbol() {
                rules.matches += count - 1;
            }
        }
        rules.ends += count;
    }

    /// The error-correcting parse of a string (definition 2.10), or `None` if the language is
    /// empty. Its symbols need not be known. Fails as [`push`](Self::push) does.
    pub fn parse(
        &self,
        word: impl IntoIterator<Item: Display>,
    ) -> Result<Option<Correction>, LearnError> {
        let names: Vec<String> = word.into_iter().map(|name| name.to_string()).collect();
        let unknown = Symbol::from_index(self.vocabulary.len());
        let word: Vec<Symbol> = self
            .vocabulary
            .look_up(&names)
            .iter()
            .map(|symbol| symbol.unwrap_or(unknown))
            .collect();
        let derivation = Parser::default().derive_unlimited(&self.graph, &word)?;
        let mut names = names.into_iter();
        let mut found = || names.next().expect("a derivation reads each symbol once");
        let expected = |state: StateId| {
            self.vocabulary
                .name(self.graph.states[state.index()].symbol)
                .to_owned()
        };
        let edit = |step| match step {
            Move::Match(_) => Edit::Match(found()),
            Move::Substitution(state) => Edit::Substitution {
                expected: expected(state),
                found: found(),
            },
            Move::Deletion(state) => Edit::Deletion(expected(state)),
            Move::Insertion => Edit::Insertion(found()),
        };
        Ok(derivation.map(|moves| Correction {
            edits: moves.into_iter().map(edit).collect(),
        }))
    }

    fn to_counted(&self) -> CountedAutomaton {
        let states = &self.graph.states;
        let transitions =
            StateId::range(states.len())
                .zip(states)
                .flat_map(|(from, State { targets, .. })| {
                    targets.iter().map(move |&(to, count)| {
                        (Transition::new(from, states[to.index()].symbol, to), count)
                    })
                });
        CountedAutomaton::new(
            &self.vocabulary,
            states.iter().map(|state| state.stops).collect(),
            transitions.collect(),
        )
    }

    /// The automaton, with its states in the order in which they were made.
    pub fn to_nfa(&self) -> Nfa {
        self.to_counted().into_nfa()
    }

    /// The regular grammar. It has no cycle, and the rules that lead to one nonterminal all have the
    /// same terminal (property 2.1).
    pub fn to_grammar(&self) -> Grammar {
        Grammar::from_nfa(&self.to_nfa())
    }

    /// The stochastic extension: the automaton weighted by how often the strings used each part.
    pub fn to_pfa(&self) -> Pfa {
        self.to_counted().into_pfa()
    }

    /// How often the derivations used each kind of error rule, with one more of each. As the
    /// smoothing of [`to_pfa`](Self::to_pfa), it gives every string some probability.
    pub fn error_rates(&self) -> Smoothing {
        let RuleCounts {
            matches,
            substitutions,
            deletions,
            insertions,
            ends,
        } = self.rules;
        let transitions = (matches + 1) + (substitutions + 1) + (deletions + 1);
        let share = |count: u64, total: u64| (count + 1) as f64 / total as f64;
        Smoothing::Edits {
            insertion: share(insertions, insertions + 1 + transitions + ends),
            deletion: share(deletions, transitions),
            substitution: share(substitutions, transitions),
        }
    }
}
