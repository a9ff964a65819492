//! What a learner tells the merge engine.

use std::ops::Add;

use gi_core::{StateId, Symbol};

/// What states carry, when two are compatible, and what merging them scores.
///
/// A merge folds a blue state's tree into the rest of the automaton, one pair of states at a time.
/// The rule is asked about each pair: one refusal refuses the merge, and otherwise the scores add
/// up. The order of the pairs is the same on every run, but is not specified. The engine is
/// compiled anew for each rule, so these calls cost nothing in themselves.
///
/// The three constants are promises that let the engine save work. A build with debug assertions
/// checks them as it runs, on a part of the steps, and panics with the name of one that is broken.
/// In other builds a broken promise may give other merges, but the run still ends.
///
/// The [module's page](super) has an example.
pub trait MergeRule: Sync {
    /// What a state carries. Keep it small: every node of the prefix tree has one.
    type State: Copy + PartialEq + Send + Sync;
    /// What a transition carries, such as an output or a count; `()` for nothing.
    type Edge: Copy + Default + PartialEq + Send + Sync;
    /// Evidence for a merge; higher is better, and the default is zero. A merge whose score cannot
    /// be compared, as NaN cannot, is refused.
    type Score: Copy + Default + PartialOrd + Add<Output = Self::Score> + Send + Sync;

    /// Promises that a refused merge stays refused whatever else is merged, so that it need not be
    /// tried again: two states or transitions that conflict still do after absorbing others. That
    /// holds for labels, but not for a statistical test.
    const CONFLICTS_ARE_PERMANENT: bool = false;

    /// Promises that [`merge_states`](Self::merge_states) and [`merge_edges`](Self::merge_edges)
    /// depend on their arguments alone, and that [`admits`](Self::admits) refuses nothing. A score
    /// is then kept until a state that it was computed from changes.
    const VERDICTS_ARE_LOCAL: bool = false;

    /// Promises that the rule refuses no merge, as when
    /// [`run_guided`](super::Hypothesis::run_guided) decides beforehand. Unless a checkpoint is open,
    /// that method's folds then keep no log, which would take several times the memory of the tree
    /// that they fold. Without a log a refusal cannot be undone, so it is overruled.
    const MERGES_ARE_FINAL: bool = false;

    /// The state that results from two, and the evidence that they give; `None` refuses.
    fn merge_states(
        &self,
        kept: Self::State,
        absorbed: Self::State,
    ) -> Option<(Self::State, Self::Score)>;

    /// The same for two transitions on one symbol. By default the kept one stays as it is.
    #[inline]
    fn merge_edges(
        &self,
        kept: Self::Edge,
        _absorbed: Self::Edge,
    ) -> Option<(Self::Edge, Self::Score)> {
        Some((kept, Self::Score::default()))
    }

    /// A test that sees two states whole, with their transitions, before they are merged.
    #[inline]
    fn admits(&self, _kept: &impl StateView<Self>, _absorbed: &impl StateView<Self>) -> bool {
        true
    }

    /// Whether a state is positive or negative for good: merging keeps its label, and refuses the
    /// opposite one. If [conflicts are permanent](Self::CONFLICTS_ARE_PERMANENT), this lets
    /// [`Strategy::FirstFit`](super::Strategy::FirstFit) refuse most merges without a fold.
    #[inline]
    fn label(&self, _state: Self::State) -> Option<bool> {
        None
    }

    /// When a blue state's turn comes: lower ranks first. Equal ranks go by the order in which
    /// their parents turned red, then by symbol.
    ///
    /// A state of rank `None` is folded like any other, but is never blue and is left out of the
    /// result. Merging a ranked state with any other must give a ranked one.
    #[inline]
    fn rank(&self, _state: Self::State) -> Option<u64> {
        Some(0)
    }

    /// What an [`Event`](super::Event) calls a state. By default it is its node in the prefix tree.
    #[inline]
    fn name(&self, node: StateId, _state: Self::State) -> StateId {
        node
    }
}

/// A state with its outgoing transitions, as [`MergeRule::admits`] sees it.
pub trait StateView<R: MergeRule + ?Sized> {
    /// What the state carries.
    fn state(&self) -> R::State;

    /// What its transition on `symbol` carries, if it has one. Takes constant time.
    fn edge(&self, symbol: Symbol) -> Option<R::Edge>;

    /// Its transitions, in no particular order.
    fn edges(&self) -> impl Iterator<Item = (Symbol, R::Edge)>;
}
