//! The short prefixes and the kernel of a language.

use gi_core::{Dfa, Sample, StateId, Symbol};

/// The part that a state of a prefix tree plays in learning a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is a short prefix: RPNI keeps it as a state.
    Fixed,
    /// It is in the kernel, but is no short prefix: RPNI merges it into a fixed state.
    Variable,
    /// It is outside the kernel: RPNI folds it away.
    Auxiliary,
}

/// A word of the kernel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    /// The element that it lengthens, and the symbol that it adds. The empty word has none.
    pub(super) arrival: Option<(usize, Symbol)>,
    /// Where it leads in the canonical automaton.
    pub(super) state: StateId,
}

/// The words that stand for the states and transitions of a language's canonical automaton, and
/// the samples from which RPNI is sure to learn that language.
///
/// ```
/// use gi_lattice::Kernel;
/// use gi_lattice::gi_core::{Budget, Dfa, Sample};
///
/// let kernel = Kernel::new(&Dfa::prefix_tree(&Sample::from_strs(["aa", "ba"], [])?));
/// let spell = |word: Vec<_>| kernel.automaton().alphabet().spell(&word);
/// assert!(kernel.short_prefixes().map(spell).eq(["", "a", "aa"]));
/// assert!(kernel.words().map(spell).eq(["", "a", "b", "aa"]));
///
/// let sample = kernel.characteristic_sample(&Budget::unlimited())?;
/// assert_eq!(kernel.first_gap(&sample, &Budget::unlimited())?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) dfa: Dfa,
    /// In standard order. None if the language is empty.
    pub(super) elements: Vec<Element>,
    /// For each state, the element that is its short prefix.
    pub(super) short: Vec<usize>,
}

impl Kernel {
    /// The kernel of the language of `dfa`, which need not be minimal.
    pub fn new(dfa: &Dfa) -> Self {
        let dfa = dfa.minimize().trim();
        let mut elements = Vec::new();
        let mut short = Vec::new();
        if dfa.accepting_states().next().is_some() {
            elements.push(Element {
                arrival: None,
                state: dfa.initial_state(),
            });
            short.push(0);
        }
        // States are numbered breadth-first, so each is met first by its short prefix.
        for transition in dfa.transitions() {
            if transition.to.index() == short.len() {
                short.push(elements.len());
            }
            let arrival = Some((short[transition.from.index()], transition.symbol));
            elements.push(Element {
                arrival,
                state: transition.to,
            });
        }
        Self {
            dfa,
            elements,
            short,
        }
    }

    /// A(L): the minimal DFA, trimmed. Words are over its alphabet.
    pub fn automaton(&self) -> &Dfa {
        &self.dfa
    }

    /// Sp(L): the first word in standard order that leads to each state (definition 3.2).
    pub fn short_prefixes(&self) -> impl ExactSizeIterator<Item = Vec<Symbol>> {
        self.short.iter().map(|&element| self.word(element))
    }

    /// N(L), in standard order: the empty word, and the prefixes of the language that add one
    /// symbol to a short prefix (definition 3.3).
    pub fn words(&self) -> impl ExactSizeIterator<Item = Vec<Symbol>> {
        (0..self.elements.len().max(1)).map(|element| self.word(element))
    }

    pub(super) fn word(&self, element: usize) -> Vec<Symbol> {
        let arrival = |element: usize| self.elements.get(element)?.arrival;
        let steps = std::iter::successors(arrival(element), |&(shorter, _)| arrival(shorter));
        let mut word: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
        word.reverse();
        word
    }

    /// The role of each state of [`Dfa::prefix_tree`] for `sample`. Symbols match by name.
    pub fn roles(&self, sample: &Sample) -> Vec<Role> {
        let tree = Dfa::prefix_tree(sample);
        let mut roles = vec![Role::Auxiliary; tree.state_count()];
        for (element, node) in self
            .nodes(sample, |node, symbol| tree.target(node, symbol))
            .into_iter()
            .enumerate()
        {
            let is_short = self.short[self.elements[element].state.index()] == element;
            if let Some(node) = node {
                roles[node.index()] = if is_short {
                    Role::Fixed
                } else {
                    Role::Variable
                };
            }
        }
        roles
    }

    /// The node of each element in a tree over the alphabet of `sample`, if it has one.
    pub(super) fn nodes(
        &self,
        sample: &Sample,
        child: impl Fn(StateId, Symbol) -> Option<StateId>,
    ) -> Vec<Option<StateId>> {
        let translation = self.dfa.alphabet().translation_to(sample.alphabet());
        let mut nodes: Vec<Option<StateId>> = Vec::with_capacity(self.elements.len());
        for element in &self.elements {
            let follow = |(shorter, symbol): (usize, Symbol)| {
                child(nodes[shorter]?, translation[symbol.index()]?)
            };
            nodes.push(element.arrival.map_or(Some(StateId::new(0)), follow));
        }
        nodes
    }
}
