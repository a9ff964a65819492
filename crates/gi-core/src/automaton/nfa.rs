//! The nondeterministic automaton, whose storage the deterministic one shares.

use std::fmt::Display;

use fixedbitset::FixedBitSet;

use super::{AutomatonError, Transition};
use crate::{Alphabet, LimitError, StateId, Symbol};

const MAX_INDEX: usize = u32::MAX as usize - 1;

/// A nondeterministic finite automaton: any number of initial states, and no empty moves.
///
/// Memory is linear in its states and transitions, whatever the alphabet. `==` compares state
/// numbers too; see also [`is_isomorphic`](Self::is_isomorphic).
///
/// ```
/// use gi_core::{Nfa, Sample};
///
/// let branches = Nfa::maximal_canonical(&Sample::from_strs(["a", "ab"], [])?);
/// assert!(branches.accepts_str("ab") && !branches.is_deterministic());
/// # Ok::<(), gi_core::SampleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Nfa {
    pub(super) alphabet: Alphabet,
    /// Sorted and distinct.
    pub(super) initial: Vec<StateId>,
    pub(super) accepting: FixedBitSet,
    /// The edges of state `i` are `edges[offsets[i]..offsets[i + 1]]`, sorted and distinct.
    pub(super) offsets: Vec<u32>,
    pub(super) edges: Vec<(Symbol, StateId)>,
}

impl Nfa {
    /// The automaton with the states `0..state_count`. Parts may come in any order, and repeat.
    pub fn new(
        alphabet: Alphabet,
        state_count: usize,
        initial: impl IntoIterator<Item = StateId>,
        accepting: impl IntoIterator<Item = StateId>,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Result<Self, AutomatonError> {
        let initial = Vec::from_iter(initial);
        let accepting = Vec::from_iter(accepting);
        let transitions = Vec::from_iter(transitions);
        LimitError::check(
            "the automaton",
            state_count.max(transitions.len()),
            MAX_INDEX,
            "states or transitions",
        )?;
        let ends = transitions
            .iter()
            .flat_map(|transition| [&transition.from, &transition.to]);
        if let Some(&state) = initial
            .iter()
            .chain(&accepting)
            .chain(ends)
            .find(|state| state.index() >= state_count)
        {
            return Err(AutomatonError::StateOutOfRange { state, state_count });
        }
        if let Some(transition) = transitions
            .iter()
            .find(|transition| transition.symbol.index() >= alphabet.len())
        {
            return Err(AutomatonError::UnknownSymbol(transition.symbol));
        }
        Ok(Self::assemble(
            alphabet,
            state_count,
            initial,
            accepting,
            transitions,
        ))
    }

    /// [`new`](Self::new) for parts that are known to be in range.
    pub(crate) fn assemble(
        alphabet: Alphabet,
        state_count: usize,
        initial: impl IntoIterator<Item = StateId>,
        accepting: impl IntoIterator<Item = StateId>,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Self {
        let (offsets, edges) = by_source(state_count, Vec::from_iter(transitions));
        let mut initial = Vec::from_iter(initial);
        initial.sort_unstable();
        initial.dedup();
        let mut accepting_set = FixedBitSet::with_capacity(state_count);
        accepting_set.extend(accepting.into_iter().map(StateId::index));
        Self {
            alphabet,
            initial,
            accepting: accepting_set,
            offsets,
            edges,
        }
    }

    /// The symbols that it knows. A word with any other is rejected.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of transitions.
    pub fn transition_count(&self) -> usize {
        self.edges.len()
    }

    /// The states, in order.
    pub fn states(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
        StateId::range(self.state_count())
    }

    /// The initial states, in order.
    pub fn initial_states(&self) -> &[StateId] {
        &self.initial
    }

    /// The accepting states, in order.
    pub fn accepting_states(&self) -> impl Iterator<Item = StateId> {
        self.accepting.ones().map(StateId::from_index)
    }

    /// Whether `state` accepts.
    #[inline]
    pub fn is_accepting(&self, state: StateId) -> bool {
        self.accepting.contains(state.index())
    }

    /// The transitions, by source, then symbol, then target.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.states().flat_map(|from| {
            self.edges(from)
                .iter()
                .map(move |&(symbol, to)| Transition { from, symbol, to })
        })
    }

    /// The symbol and target of each transition out of `state`, sorted.
    #[inline]
    pub fn edges(&self, state: StateId) -> &[(Symbol, StateId)] {
        match self.offsets.get(state.index()..) {
            Some(&[start, end, ..]) => &self.edges[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The states that `state` moves to on `symbol`, in order.
    pub fn targets(&self, state: StateId, symbol: Symbol) -> impl Iterator<Item = StateId> + Clone {
        let edges = self.edges(state);
        let first = edges.partition_point(|edge| edge.0 < symbol);
        edges[first..]
            .iter()
            .take_while(move |edge| edge.0 == symbol)
            .map(|edge| edge.1)
    }

    /// Whether it has one initial state, and at most one transition for each state and symbol.
    pub fn is_deterministic(&self) -> bool {
        self.initial.len() == 1 && self.first_choice().is_none()
    }

    /// The first state with two transitions on one symbol.
    pub(super) fn first_choice(&self) -> Option<(StateId, Symbol)> {
        self.states().find_map(|state| {
            self.edges(state)
                .windows(2)
                .find(|pair| pair[0].0 == pair[1].0)
                .map(|pair| (state, pair[0].0))
        })
    }

    /// Whether it accepts the word whose symbols have these names.
    pub fn accepts(&self, word: impl IntoIterator<Item: Display>) -> bool {
        self.alphabet
            .encode(word)
            .is_some_and(|word| self.accepts_symbols(&word))
    }

    /// Whether it accepts the word whose symbols are the characters of `text`.
    pub fn accepts_str(&self, text: &str) -> bool {
        self.accepts(text.chars())
    }

    /// Whether it accepts a word over its own alphabet.
    pub fn accepts_symbols(&self, word: &[Symbol]) -> bool {
        let mut current = self.initial.clone();
        let mut next = Vec::new();
        for &symbol in word {
            next.extend(
                current
                    .drain(..)
                    .flat_map(|state| self.targets(state, symbol)),
            );
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut current, &mut next);
        }
        current.into_iter().any(|state| self.is_accepting(state))
    }
}

/// The offsets and edges of an [`Nfa`], by a counting sort.
fn by_source(
    state_count: usize,
    transitions: Vec<Transition>,
) -> (Vec<u32>, Vec<(Symbol, StateId)>) {
    let mut offsets = vec![0; state_count + 1];
    transitions
        .iter()
        .for_each(|transition| offsets[transition.from.index()] += 1);
    let mut total = 0;
    for offset in &mut offsets {
        let degree = std::mem::replace(offset, total);
        total += degree;
    }
    if transitions.is_sorted_by(|a, b| a < b) {
        return (
            offsets,
            transitions
                .iter()
                .map(|transition| (transition.symbol, transition.to))
                .collect(),
        );
    }
    // Filling a state's row moves its offset to the row's end.
    let mut edges = vec![Default::default(); transitions.len()];
    for Transition { from, symbol, to } in transitions {
        edges[offsets[from.index()] as usize] = (symbol, to);
        offsets[from.index()] += 1;
    }
    let mut start = 0;
    let mut kept = 0;
    for offset in &mut offsets {
        let first = kept;
        let end = std::mem::replace(offset, kept as u32) as usize;
        edges[start..end].sort_unstable();
        for at in start..end {
            if kept == first || edges[kept - 1] != edges[at] {
                edges[kept] = edges[at];
                kept += 1;
            }
        }
        start = end;
    }
    edges.truncate(kept);
    edges.shrink_to_fit();
    (offsets, edges)
}
