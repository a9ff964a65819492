//! Right-linear grammars.

use crate::automaton::EmptyMoveNfa;
use crate::{Alphabet, AutomatonError, LimitError, Nfa, StateId, Symbol};

/// A rule of a [`Grammar`]: `A -> a B`, `A -> a`, `A -> B` or `A -> ε`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Production {
    /// The nonterminal that it rewrites.
    pub head: StateId,
    /// The terminal that it writes, if any.
    pub terminal: Option<Symbol>,
    /// The nonterminal that follows, unless the derivation ends.
    pub next: Option<StateId>,
}

/// A right-linear grammar. Nonterminals are numbered from 0, which is the start symbol.
///
/// ```
/// use gi_core::{Dfa, Grammar, Sample};
///
/// let dfa = Dfa::prefix_tree(&Sample::from_strs(["a", "ab"], [])?);
/// let grammar = Grammar::from_nfa(dfa.as_nfa());
/// assert_eq!(grammar.to_string(), "S -> a N1\nN1 -> ε | b\n");
/// assert!(grammar.to_nfa()?.determinize()?.is_equivalent(&dfa));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grammar {
    alphabet: Alphabet,
    nonterminal_count: usize,
    productions: Vec<Production>,
}

impl Grammar {
    /// The start symbol.
    pub const START: StateId = StateId::new(0);

    /// The grammar with the nonterminals `0..nonterminal_count`. Rules may come in any order, and
    /// repeat.
    pub fn new(
        alphabet: Alphabet,
        nonterminal_count: usize,
        productions: impl IntoIterator<Item = Production>,
    ) -> Result<Self, AutomatonError> {
        let productions = Vec::from_iter(productions);
        LimitError::check(
            "the grammar",
            nonterminal_count,
            u32::MAX as usize - 2,
            "nonterminals",
        )?;
        let named = productions
            .iter()
            .flat_map(|rule| rule.next.into_iter().chain([rule.head]));
        if let Some(state) = named
            .chain([Self::START])
            .find(|state| state.index() >= nonterminal_count)
        {
            return Err(AutomatonError::StateOutOfRange {
                state,
                state_count: nonterminal_count,
            });
        }
        match productions
            .iter()
            .filter_map(|rule| rule.terminal)
            .find(|symbol| symbol.index() >= alphabet.len())
        {
            Some(symbol) => Err(AutomatonError::UnknownSymbol(symbol)),
            None => Ok(Self::assemble(alphabet, nonterminal_count, productions)),
        }
    }

    pub(crate) fn assemble(
        alphabet: Alphabet,
        nonterminal_count: usize,
        mut productions: Vec<Production>,
    ) -> Self {
        productions.sort_unstable();
        productions.dedup();
        Self {
            alphabet,
            nonterminal_count,
            productions,
        }
    }

    /// A grammar for the language of `nfa`, with a nonterminal for each useful state that has a
    /// transition.
    pub fn from_nfa(nfa: &Nfa) -> Self {
        let nfa = nfa.trim();
        let has_own_start = nfa.initial_states().len() > 1;
        let mut heads = vec![None; nfa.state_count()];
        let mut count = usize::from(has_own_start);
        for state in nfa.states().filter(|&state| needs_nonterminal(&nfa, state)) {
            heads[state.index()] = Some(StateId::from_index(count));
            count += 1;
        }
        let starts = nfa
            .initial_states()
            .iter()
            .filter(|_| has_own_start)
            .map(|&state| (state, Self::START));
        let own = nfa
            .states()
            .filter_map(|state| Some((state, heads[state.index()]?)));
        let mut productions = Vec::new();
        for (state, head) in starts.chain(own) {
            productions.extend(nfa.is_accepting(state).then_some(Production {
                head,
                terminal: None,
                next: None,
            }));
            for &(symbol, to) in nfa.edges(state) {
                productions.push(Production {
                    head,
                    terminal: Some(symbol),
                    next: heads[to.index()],
                });
            }
        }
        Self::assemble(nfa.alphabet().clone(), count, productions)
    }

    /// The terminals.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of nonterminals; at least 1.
    pub fn nonterminal_count(&self) -> usize {
        self.nonterminal_count
    }

    /// The rules, by head, then terminal.
    pub fn productions(&self) -> &[Production] {
        &self.productions
    }

    /// An automaton for its language. Rules `A -> B` can square its size, so this fails past
    /// [`MAX_TRANSITIONS`](crate::MAX_TRANSITIONS).
    pub fn to_nfa(&self) -> Result<Nfa, LimitError> {
        let mut nfa = EmptyMoveNfa {
            state_count: self.nonterminal_count,
            initial: vec![Self::START],
            ..Default::default()
        };
        let mut end = None;
        for &Production {
            head,
            terminal,
            next,
        } in &self.productions
        {
            if terminal.is_none() && next.is_none() {
                nfa.accepting.push(head);
            } else {
                let to = next.unwrap_or_else(|| *end.get_or_insert_with(|| nfa.add_state()));
                nfa.add_move(head, terminal, to);
            }
        }
        nfa.accepting.extend(end);
        nfa.into_nfa(self.alphabet.clone())
    }
}

/// A state where every word ends needs no nonterminal, unless it is initial.
fn needs_nonterminal(nfa: &Nfa, state: StateId) -> bool {
    !nfa.edges(state).is_empty() || nfa.initial_states() == [state]
}
