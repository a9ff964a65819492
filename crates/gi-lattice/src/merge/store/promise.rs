//! Holding a rule to its promises during a fold.

use std::marker::PhantomData;

use gi_core::Symbol;

use crate::merge::{MergeRule, StateView};

/// Notes that `R` refused a merge, which it may have promised not to.
#[inline]
pub fn note_refusal<R: MergeRule>() {
    if cfg!(debug_assertions) && R::MERGES_ARE_FINAL {
        panic!("the rule promises MERGES_ARE_FINAL, but refused a merge");
    }
}

/// [`MergeRule::admits`], which a rule may have promised not to use.
#[inline(always)]
pub fn admits<R: MergeRule>(
    rule: &R,
    kept: &impl StateView<R>,
    absorbed: &impl StateView<R>,
) -> bool {
    let is_admitted = rule.admits(kept, absorbed);
    debug_assert!(
        is_admitted || !R::VERDICTS_ARE_LOCAL,
        "the rule promises VERDICTS_ARE_LOCAL, but `admits` refused a pair"
    );
    is_admitted
}

/// A rule with its refusals overruled: what was kept stays as it is. A fold without a log needs
/// this, since one that stopped half-way would leave nodes with two parents, and later folds
/// would never end.
pub struct Overruled<'r, R>(pub &'r R);

impl<R: MergeRule> Overruled<'_, R> {
    fn keep<T>(kept: T) -> (T, R::Score) {
        note_refusal::<R>();
        (kept, R::Score::default())
    }
}

impl<R: MergeRule> MergeRule for Overruled<'_, R> {
    type State = R::State;
    type Edge = R::Edge;
    type Score = R::Score;

    #[inline]
    fn merge_states(&self, kept: R::State, absorbed: R::State) -> Option<(R::State, R::Score)> {
        Some(
            self.0
                .merge_states(kept, absorbed)
                .unwrap_or_else(|| Self::keep(kept)),
        )
    }

    #[inline]
    fn merge_edges(&self, kept: R::Edge, absorbed: R::Edge) -> Option<(R::Edge, R::Score)> {
        Some(
            self.0
                .merge_edges(kept, absorbed)
                .unwrap_or_else(|| Self::keep(kept)),
        )
    }

    #[inline]
    fn admits(&self, kept: &impl StateView<Self>, absorbed: &impl StateView<Self>) -> bool {
        if cfg!(debug_assertions)
            && !self.0.admits(
                &InnerView(kept, PhantomData),
                &InnerView(absorbed, PhantomData),
            )
        {
            note_refusal::<R>();
        }
        true
    }
}

/// A state as the rule inside an [`Overruled`] sees it.
struct InnerView<'a, V, Outer>(&'a V, PhantomData<Outer>);

impl<R, V, Outer> StateView<R> for InnerView<'_, V, Outer>
where
    R: MergeRule,
    Outer: MergeRule<State = R::State, Edge = R::Edge>,
    V: StateView<Outer>,
{
    fn state(&self) -> R::State {
        self.0.state()
    }

    fn edge(&self, symbol: Symbol) -> Option<R::Edge> {
        self.0.edge(symbol)
    }

    fn edges(&self) -> impl Iterator<Item = (Symbol, R::Edge)> {
        self.0.edges()
    }
}
