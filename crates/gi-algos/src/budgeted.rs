//! Giving any learner a budget.

use gi_core::Budget;

use crate::identify::GoldEnumeration;
use crate::labelled::{Classes, PrefixClosed};
use crate::labelled::{
    Edsm, Patterns, Recurrent, Rpni, Rpni2, RpniSuppression, Search, Trakhtenbrot,
};
use crate::lattice_search::{Brig, Gig, LatticeSearch, Rig, SemiIncremental};
use crate::machines::{Mealy, Moore};
use crate::positive::{
    Ecgi, KReversible, KTails, KTestable, Mggi, Morphism, StrictlyPiecewise, TierLocal,
};
use crate::stochastic::{Alergia, BaumWelch, BestFit};

/// A learner that generic code can give a [`Budget`]. Every [`Learner`](crate::Learner) here is one.
///
/// ```
/// use gi_algos::{Budget, Budgeted, Edsm, Learner, Rpni, Sample, Stop};
///
/// fn hurry(learner: impl Learner<Sample> + Budgeted, sample: &Sample) -> Stop {
///     learner.with_budget(Budget::steps(0)).learn(sample).unwrap().stop
/// }
///
/// let sample = Sample::from_strs(["a", "aaa"], ["aa"])?;
/// assert_eq!([hurry(Rpni::new(), &sample), hurry(Edsm::new(), &sample)], [Stop::StepLimit; 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Budgeted: Sized {
    /// The same learner with `budget`, as its own `budget` method gives it.
    #[must_use]
    fn with_budget(self, budget: Budget) -> Self;
}

macro_rules! budgeted {
    ($($learner:ty $(where $parameter:ident: $bound:path)?),* $(,)?) => {$(
        impl$(<$parameter: $bound>)? Budgeted for $learner {
            fn with_budget(self, budget: Budget) -> Self {
                self.budget(budget)
            }
        }
    )*};
}

budgeted! {
    Alergia, BaumWelch, BestFit, Brig, Ecgi, Edsm, Gig, GoldEnumeration, KReversible, KTails,
    KTestable, Mealy, Moore,
    Patterns, Recurrent, Rig, Rpni, Rpni2, RpniSuppression, Search, StrictlyPiecewise, TierLocal,
    Trakhtenbrot, Mggi<M> where M: Morphism, SemiIncremental<S> where S: LatticeSearch,
}

#[cfg(feature = "exact")]
budgeted!(crate::labelled::Exact);
#[cfg(feature = "regex")]
budgeted!(crate::ShortRegex);

impl<L: Budgeted> Budgeted for Classes<L> {
    fn with_budget(self, budget: Budget) -> Self {
        Self(self.0.with_budget(budget))
    }
}

impl<L: Budgeted> Budgeted for PrefixClosed<L> {
    fn with_budget(self, budget: Budget) -> Self {
        Self::new(self.learner.with_budget(budget))
    }
}
