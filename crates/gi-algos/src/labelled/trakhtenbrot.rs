//! Trakhtenbrot and Barzdin's algorithm.

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, Sample};
use gi_lattice::merge::{AgreeingLabels, MergeReport, Merger, Strategy};
use hashbrown::HashSet;

/// Trakhtenbrot-Barzdin: take the tree of all the strings, negative ones too, breadth-first, and
/// merge each state into the first earlier one whose subtree agrees with its own.
///
/// **Guarantees.** On a *complete* sample, which labels every string up to some length, the result
/// is a smallest consistent DFA, not counting the rejecting sink, which is left out. That is the
/// target if the length is 2n − 1 for a target of n states. On any other sample the labels of a
/// merged subtree are folded in, as Lang does, and the result is consistent but need not be
/// smallest; the report tells which case it was. The order of the rows does not matter.
///
/// **Costs.** O(mn²) for a tree of m nodes, and linear memory. A step of the budget is one merge or
/// promotion.
///
/// **Source.** Trakhtenbrot and Barzdin (1973) and Lang (1992), as in section 1.4 of Dupont and
/// Miclet (1998).
///
/// ```
/// use gi_algos::{Learner, Sample, Trakhtenbrot};
///
/// let sample = Sample::from_strs(["", "aaa"], ["a", "aa", "aaaa", "aaaaa"])?;
/// let learned = Trakhtenbrot::new().learn(&sample)?;
/// assert_eq!((learned.model.state_count(), learned.report.is_complete), (3, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trakhtenbrot {
    budget: Budget,
}

/// What [`Trakhtenbrot`] has to say about a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrakhtenbrotReport {
    /// Whether the sample labels every string that is no longer than its longest.
    pub is_complete: bool,
    /// The work of merging.
    pub merging: MergeReport,
}

impl Trakhtenbrot {
    /// The learner, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the automaton as it stands.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

fn is_complete(sample: &Sample) -> bool {
    let longest = sample.rows().map(|row| row.word.len()).max().unwrap_or(0);
    let add_level = |count: usize, _| count.checked_mul(sample.alphabet().len())?.checked_add(1);
    let needed = (0..longest)
        .try_fold(1, add_level)
        .filter(|&needed| needed <= sample.len());
    needed.is_some_and(|needed| {
        sample
            .rows()
            .map(|row| row.word)
            .collect::<HashSet<_>>()
            .len()
            == needed
    })
}

/// A state that no positive string visits can be the rejecting sink. Merging misses that, since it
/// takes the last rows of such a subtree for any earlier state that agrees with them.
fn without_rejecting_states(dfa: &Dfa, sample: &Sample) -> Dfa {
    let translation = sample.alphabet().translation_to(dfa.alphabet());
    let mut is_visited = vec![false; dfa.state_count()];
    is_visited[dfa.initial_state().index()] = true;
    for word in sample.positives() {
        word.iter().try_fold(dfa.initial_state(), |state, symbol| {
            let next = dfa.target(state, translation[symbol.index()]?)?;
            is_visited[next.index()] = true;
            Some(next)
        });
    }
    let kept = dfa.transitions().filter(|step| is_visited[step.to.index()]);
    Dfa::new(
        dfa.alphabet().clone(),
        dfa.state_count(),
        dfa.initial_state(),
        dfa.accepting_states(),
        kept,
    )
    .expect("a part of a DFA is a DFA")
    .trim()
}

impl Learner<Sample> for Trakhtenbrot {
    type Model = Dfa;
    type Report = TrakhtenbrotReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, TrakhtenbrotReport>, Contradiction> {
        let merger = Merger::new(AgreeingLabels, Strategy::FirstFit).budget(self.budget.clone());
        let Learned {
            model,
            report: merging,
            stop,
        } = merger.learn(sample)?;
        Ok(Learned {
            model: without_rejecting_states(&model, sample),
            report: TrakhtenbrotReport {
                is_complete: is_complete(&sample.labelled()),
                merging,
            },
            stop,
        })
    }
}
