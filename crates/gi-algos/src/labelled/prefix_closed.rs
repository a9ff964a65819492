//! Learning a prefix-closed language with any DFA learner.

use gi_core::{Dfa, Learned, Learner, LimitError, Sample};

/// Makes a DFA learner learn a prefix-closed language, as the legal runs of a system are: every
/// prefix of a positive row is positive too, and a rejected string stays rejected however it goes on.
///
/// **Guarantees.** Every state of the result accepts, unless its language is empty. If the inner
/// learner is consistent with its sample, so is this. A negative row that is a prefix of a positive
/// one is then a contradiction, which names both rows.
///
/// **Costs.** Those of the inner learner on [`Sample::with_prefixes`], whose memory is linear.
/// So is the time of the learners that start from a prefix tree. One that reads each row takes time
/// quadratic in the length of a trace.
///
/// ```
/// use gi_algos::{Edsm, Learner, PrefixClosed, Sample};
///
/// let sample = Sample::from_strs(["ococ"], ["c", "oo"])?;
/// let dfa = PrefixClosed::new(Edsm::new()).learn(&sample)?.model;
/// assert!(dfa.accepts_str("ococo") && !dfa.accepts_str("occ"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PrefixClosed<L> {
    pub(crate) learner: L,
}

/// Why [`PrefixClosed`] learned nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrefixClosedError<E> {
    /// The prefixes are too many.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// The inner learner failed.
    #[error("with every prefix of a positive string taken as positive, {0}")]
    Learner(E),
}

impl<L> PrefixClosed<L> {
    /// Wraps `learner`.
    pub fn new(learner: L) -> Self {
        Self { learner }
    }
}

impl<L: Learner<Sample, Model = Dfa>> Learner<Sample> for PrefixClosed<L> {
    type Model = Dfa;
    type Report = L::Report;
    type Error = PrefixClosedError<L::Error>;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, L::Report>, Self::Error> {
        learn(sample, |prefixes| self.learner.learn(prefixes))
    }
}

/// Calls `learn_dfa` on all the prefixes, and keeps the prefix-closed part of its result.
pub(crate) fn learn<R, E>(
    sample: &Sample,
    learn_dfa: impl FnOnce(&Sample) -> Result<Learned<Dfa, R>, E>,
) -> Result<Learned<Dfa, R>, PrefixClosedError<E>> {
    let learned = learn_dfa(&sample.with_prefixes()?).map_err(PrefixClosedError::Learner)?;
    Ok(Learned {
        model: learned.model.prefix_closed_part(),
        ..learned
    })
}
