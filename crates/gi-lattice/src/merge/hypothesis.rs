//! A partly merged automaton with its red and blue states.

use std::fmt;

use fixedbitset::FixedBitSet;
use gi_core::{Alphabet, Dfa, PrefixTree, StateId, Symbol, Transition};

use super::store::{Store, Touch, unwatched};
use super::{Blue, MergeRule};

const ROOT: StateId = StateId::new(0);

/// A moment that [`Hypothesis::rollback`] can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    depth: usize,
    serial: u64,
}

/// What a [`Checkpoint`] returns to.
#[derive(Clone, Copy)]
struct OpenCheckpoint {
    serial: u64,
    log_length: usize,
    red_count: usize,
}

/// A prefix tree in the course of merging. States keep their numbers from the [`PrefixTree`].
///
/// [`run`](Self::run) finishes it by a ready-made strategy. The other methods are the steps, for a
/// strategy of your own:
///
/// ```
/// use gi_core::Sample;
/// use gi_lattice::merge::{AcceptorRule, AgreeingLabels, Hypothesis};
///
/// let sample = Sample::from_strs(["", "aa", "aaaa"], ["a"])?;
/// let mut hypothesis = Hypothesis::from_sample(&AgreeingLabels, &sample)?;
/// while let Some(&blue) = hypothesis.blues().last() {
///     let reds = hypothesis.reds().to_vec();
///     if !reds.iter().any(|&red| hypothesis.merge(red, blue).is_some()) {
///         hypothesis.promote(blue);
///     }
/// }
/// assert_eq!(hypothesis.to_merged(|label| AgreeingLabels.is_accepting(label)).dfa.state_count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Hypothesis<'r, R: MergeRule> {
    pub(super) rule: &'r R,
    pub(super) store: Store<R>,
    pub(super) reds: Vec<StateId>,
    pub(super) is_red: FixedBitSet,
    alphabet: Alphabet,
    /// The checkpoints still open, oldest first.
    checkpoints: Vec<OpenCheckpoint>,
    next_serial: u64,
}

/// The automaton that a [`Hypothesis`] stands for, with what its states and transitions carry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged<State, Edge> {
    /// The automaton, numbered breadth-first and not trimmed.
    pub dfa: Dfa,
    /// What each state carries.
    pub states: Vec<State>,
    /// What each transition carries, in the order of [`Dfa::transitions`].
    pub edges: Vec<Edge>,
}

impl<'r, R: MergeRule> Hypothesis<'r, R> {
    /// The tree itself, with its root red. `state` is called for each node in order, and `edge` for
    /// each node but the root, about the transition that leads to it.
    pub fn new(
        rule: &'r R,
        tree: &PrefixTree,
        state: impl FnMut(StateId) -> R::State,
        edge: impl FnMut(StateId) -> R::Edge,
    ) -> Self {
        let mut is_red = FixedBitSet::with_capacity(tree.node_count());
        is_red.insert(ROOT.index());
        Self {
            rule,
            store: Store::new(tree, state, edge),
            reds: vec![ROOT],
            is_red,
            alphabet: tree.alphabet().clone(),
            checkpoints: Vec::new(),
            next_serial: 0,
        }
    }

    /// The number of nodes in the tree that it started from.
    pub fn tree_size(&self) -> usize {
        self.is_red.len()
    }

    pub(super) fn symbol_count(&self) -> usize {
        self.alphabet.len()
    }

    /// How many pairs of states its folds have visited: a measure of work that is the same on
    /// every run.
    pub fn work(&self) -> u64 {
        self.store.steps
    }

    /// The red states, in the order in which they turned red.
    pub fn reds(&self) -> &[StateId] {
        &self.reds
    }

    /// Whether `state` is red.
    #[inline]
    pub fn is_red(&self, state: StateId) -> bool {
        self.is_red.contains(state.index())
    }

    /// The blue states, by parent in the order of [`reds`](Self::reds), then by symbol.
    pub fn blues(&self) -> Vec<Blue> {
        let children = self.reds.iter().flat_map(|&red| self.fringe_of(red));
        children
            .filter(|blue| self.rule.rank(self.store.state(blue.state)).is_some())
            .collect()
    }

    /// The blue state that `parent` leads to on `symbol`, if there is one.
    #[inline]
    pub fn blue(&self, parent: StateId, symbol: Symbol) -> Option<Blue> {
        if !self.is_red(parent) {
            return None;
        }
        let (state, _) = self.store.edge(parent, symbol)?;
        let is_blue = !self.is_red(state) && self.rule.rank(self.store.state(state)).is_some();
        is_blue.then_some(Blue {
            state,
            parent,
            symbol,
        })
    }

    /// The children of a red state that are not red, ranked or not.
    pub(super) fn fringe_of(&self, parent: StateId) -> impl Iterator<Item = Blue> {
        let mut edges = Vec::new();
        self.store.edges_into(parent, &mut edges);
        edges
            .into_iter()
            .map(move |(symbol, state, _)| Blue {
                state,
                parent,
                symbol,
            })
            .filter(|blue| !self.is_red(blue.state))
    }

    /// What `state` carries; for one that has been absorbed, what it carried then.
    pub fn state(&self, state: StateId) -> Option<R::State> {
        (state.index() < self.tree_size()).then(|| self.store.state(state))
    }

    /// The target of a transition, and what the transition carries.
    #[inline]
    pub fn edge(&self, state: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        if state.index() < self.tree_size() {
            self.store.edge(state, symbol)
        } else {
            None
        }
    }

    /// Replaces the contents of `edges` by the transitions of `state`, in alphabet order: the
    /// symbol, the target and what the transition carries.
    pub fn edges_into(&self, state: StateId, edges: &mut Vec<(Symbol, StateId, R::Edge)>) {
        if state.index() < self.tree_size() {
            self.store.edges_into(state, edges)
        } else {
            edges.clear()
        }
    }

    fn is_blue(&self, blue: Blue) -> bool {
        self.is_red(blue.parent)
            && !self.is_red(blue.state)
            && self
                .store
                .edge(blue.parent, blue.symbol)
                .is_some_and(|(target, _)| target == blue.state)
    }

    /// What [`merge`](Self::merge) would return, without merging.
    pub fn score(&mut self, red: StateId, blue: Blue) -> Option<R::Score> {
        if !self.is_red(red) || !self.is_blue(blue) || !self.store.might_merge(self.rule, red, blue)
        {
            return None;
        }
        self.store.score(self.rule, red, blue, unwatched)
    }

    /// Merges `blue` into `red`, in time linear in the blue tree at most, and returns the score.
    /// Returns `None`, with nothing changed, if the rule refuses or a state has not that colour.
    pub fn merge(&mut self, red: StateId, blue: Blue) -> Option<R::Score> {
        if !self.is_red(red) || !self.is_blue(blue) {
            return None;
        }
        self.merge_watched(red, blue, false, unwatched)
    }

    /// [`merge`](Self::merge), as judged by another rule for the same states and transitions, such
    /// as one that keeps notes about this one merge. That rule is asked about a pair of states, then
    /// about their transitions, and only later about the pairs that those lead to.
    pub fn merge_by<J>(&mut self, rule: &J, red: StateId, blue: Blue) -> Option<J::Score>
    where
        J: MergeRule<State = R::State, Edge = R::Edge>,
    {
        if !self.is_red(red) || !self.is_blue(blue) {
            return None;
        }
        let score = self.store.merge(rule, red, blue, unwatched);
        if self.checkpoints.is_empty() {
            self.store.clear_log();
        }
        score
    }

    /// Merges, telling `touch` what is read and written. A merge that `is_final` is never refused.
    pub(super) fn merge_watched(
        &mut self,
        red: StateId,
        blue: Blue,
        is_final: bool,
        touch: impl FnMut(Touch),
    ) -> Option<R::Score> {
        let score = if R::MERGES_ARE_FINAL && is_final && self.checkpoints.is_empty() {
            self.store.merge_for_good(self.rule, red, blue, touch)
        } else {
            self.store.merge(self.rule, red, blue, touch)
        };
        if self.checkpoints.is_empty() {
            self.store.clear_log();
        }
        score
    }

    /// Turns `blue` red, and returns whether it was blue.
    pub fn promote(&mut self, blue: Blue) -> bool {
        let is_blue = self.is_blue(blue);
        if is_blue {
            self.is_red.insert(blue.state.index());
            self.reds.push(blue.state);
        }
        is_blue
    }

    /// The present moment. While a checkpoint is open, every change is logged.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.next_serial += 1;
        self.checkpoints.push(OpenCheckpoint {
            serial: self.next_serial,
            log_length: self.store.log_length(),
            red_count: self.reds.len(),
        });
        Checkpoint {
            depth: self.checkpoints.len() - 1,
            serial: self.next_serial,
        }
    }

    /// Undoes every step since `checkpoint`, and closes it and all later ones. Returns whether it
    /// was open; if not, nothing changes.
    pub fn rollback(&mut self, checkpoint: Checkpoint) -> bool {
        let open = self
            .checkpoints
            .get(checkpoint.depth)
            .filter(|open| open.serial == checkpoint.serial);
        let Some(&OpenCheckpoint {
            log_length,
            red_count,
            ..
        }) = open
        else {
            return false;
        };
        self.checkpoints.truncate(checkpoint.depth);
        self.store.rollback(log_length);
        self.reds
            .drain(red_count..)
            .for_each(|red| self.is_red.remove(red.index()));
        true
    }

    /// The automaton as it stands, with the trees that are not merged yet.
    pub fn to_merged(&self, is_accepting: impl Fn(R::State) -> bool) -> Merged<R::State, R::Edge> {
        // Zero stands for "not numbered", so that only the pages that are used get touched.
        let mut numbers = vec![0; self.tree_size()];
        numbers[ROOT.index()] = 1;
        let mut order = vec![ROOT];
        let mut transitions = Vec::new();
        let mut edges = Vec::new();
        let mut row = Vec::new();
        let mut from = ROOT;
        while let Some(&node) = order.get(from.index()) {
            self.store.edges_into(node, &mut row);
            for &(symbol, target, edge) in row
                .iter()
                .filter(|edge| self.rule.rank(self.store.state(edge.1)).is_some())
            {
                if numbers[target.index()] == 0 {
                    order.push(target);
                    numbers[target.index()] = order.len() as u32;
                }
                transitions.push(Transition::new(
                    from,
                    symbol,
                    StateId::new(numbers[target.index()] - 1),
                ));
                edges.push(edge);
            }
            from = StateId::new(from.number() + 1);
        }
        let states: Vec<R::State> = order.iter().map(|&node| self.store.state(node)).collect();
        let accepting =
            StateId::range(states.len()).filter(|state| is_accepting(states[state.index()]));
        let dfa = Dfa::new(
            self.alphabet.clone(),
            states.len(),
            ROOT,
            accepting,
            transitions,
        )
        .expect("folding keeps the automaton deterministic, and no larger than its tree");
        Merged { dfa, states, edges }
    }
}

impl<R: MergeRule> Clone for Hypothesis<'_, R> {
    fn clone(&self) -> Self {
        Self {
            store: self.store.clone(),
            reds: self.reds.clone(),
            is_red: self.is_red.clone(),
            alphabet: self.alphabet.clone(),
            checkpoints: self.checkpoints.clone(),
            ..*self
        }
    }
}

impl<R: MergeRule> fmt::Debug for Hypothesis<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hypothesis")
            .field("tree_size", &self.tree_size())
            .field("reds", &self.reds)
            .finish_non_exhaustive()
    }
}
