//! The smallest consistent DFA, with proof.

mod branching;
mod clique;
mod instance;
mod sat;

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, Meter, Sample, Stop};

use self::branching::Branching;
use self::instance::{Instance, Verdict};
use self::sat::Formula;
use crate::labelled::search::Search;

/// About half a minute of one core.
const DEFAULT_STEPS: u64 = 6_000_000_000;
/// What the upper bound may take.
const SEARCH_STEPS: u64 = 300_000_000;
/// The steps that branching takes before the SAT solver has a turn.
const BRANCHING_TURN: u64 = 200_000_000;
const SAT_TURN: u64 = BRANCHING_TURN / 4;

/// How [`Exact`] decides whether so many states are enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prover {
    /// The two take turns, and the first to decide ends the run for that size.
    #[default]
    Both,
    /// A SAT solver colours the prefix tree, with states forced into breadth-first order so that
    /// each automaton has one encoding. Past four million clauses, branching stands in for it.
    Sat,
    /// Every merge and promotion is tried in turn, the most constrained blue state first. On
    /// random targets it is the quicker by far, so it has four fifths of the steps.
    Branching,
}

/// Finds a smallest DFA that is consistent with a sample, and proves that none is smaller.
///
/// [`Search`] gives an upper bound, and a set of prefixes that no two can share a state gives a
/// lower one. Each size between them is then refuted or realised, from the bottom up, by a
/// [`Prover`]. Sizes are those of trimmed automata, as everywhere in this library: a missing
/// transition rejects, and needs no state to do it.
///
/// **Guarantees.** The model is consistent with the sample whenever the run stops, and no
/// consistent DFA has fewer states than the report's lower bound. The number of threads does not
/// matter, unless a time limit cuts the run.
///
/// **Costs.** The problem is NP-hard, and time grows exponentially with the number of states. The
/// default budget is 6·10⁹ steps of a few nanoseconds each; a time limit replaces that.
///
/// **Source.** The encoding and the clique are Heule and Verwer's (2010), the breadth-first order
/// Ulyantsev, Zakirzyanov and Shalyto's (2015), and branching follows Lang's Exbar (1999).
///
/// ```
/// use gi_algos::{Exact, Learner, Sample};
///
/// let sample = Sample::from_strs(["a", "baaa"], ["b", "aa", "ba"])?;
/// let found = Exact::new().enumerate(100).learn(&sample)?;
/// assert!(found.report.proved_minimal);
/// assert_eq!((found.model.state_count(), found.report.lower_bound), (4, 4));
/// assert!(found.report.all_minimal.iter().all(|dfa| dfa.is_consistent_with(&sample)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Exact {
    prover: Prover,
    enumerate: usize,
    budget: Budget,
}

/// What an [`Exact`] run established.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExactReport {
    /// Whether the model is a smallest one. If not, it is the best found, and the smallest has
    /// between `lower_bound` states and as many as the model.
    pub proved_minimal: bool,
    /// No consistent DFA has fewer states.
    pub lower_bound: usize,
    /// The smallest automata that [`Exact::enumerate`] asked for.
    pub all_minimal: Vec<Dfa>,
    /// Whether `all_minimal` is all of them.
    pub enumerated_all: bool,
}

impl Exact {
    /// The learner, with its default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the prover. It changes the time, and which of several smallest automata is found.
    #[must_use]
    pub fn prover(mut self, prover: Prover) -> Self {
        self.prover = prover;
        self
    }

    /// Also lists the smallest automata, up to `limit` of them. Those listed have only the
    /// transitions and accepting states that the positive strings use; every other smallest one is
    /// one of them with more.
    #[must_use]
    pub fn enumerate(mut self, limit: usize) -> Self {
        self.enumerate = limit;
        self
    }

    /// Sets the budget. When it runs out, the result is the best model so far, with its bounds.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    fn prove(
        &self,
        instance: &Instance,
        model: &mut Dfa,
        report: &mut ExactReport,
        meter: &Meter,
    ) -> Result<(), Stop> {
        clique::raise(
            instance,
            &mut report.lower_bound,
            model.state_count(),
            meter,
        )?;
        while report.lower_bound < model.state_count() {
            meter.report(
                "states ruled out",
                report.lower_bound as u64 - 1,
                Some(model.state_count() as u64 - 1),
            );
            match self.decide(instance, report.lower_bound, meter)? {
                Some(smaller) => *model = smaller,
                None => report.lower_bound += 1,
            }
        }
        if self.enumerate > 0 {
            let mut branching = Branching::new(instance, report.lower_bound);
            // One more than is wanted tells whether there are more.
            while let Verdict::Found(dfa) = branching.advance(u64::MAX, meter)? {
                if report.all_minimal.len() == self.enumerate {
                    return Ok(());
                }
                report.all_minimal.push(dfa);
            }
            report.enumerated_all = true;
        }
        Ok(())
    }

    /// A consistent DFA of `states` states, given that none has fewer.
    fn decide(
        &self,
        instance: &Instance,
        states: usize,
        meter: &Meter,
    ) -> Result<Option<Dfa>, Stop> {
        let can_encode = self.prover != Prover::Branching && Formula::fits(instance, states);
        let mut branching =
            (self.prover != Prover::Sat || !can_encode).then(|| Branching::new(instance, states));
        let mut formula = None;
        loop {
            let mut verdict = match &mut branching {
                Some(branching) => branching.advance(BRANCHING_TURN, meter)?,
                None => Verdict::Undecided,
            };
            if can_encode && matches!(verdict, Verdict::Undecided) {
                let formula = match &mut formula {
                    Some(formula) => formula,
                    none => none.insert(Formula::new(instance, states, meter)?),
                };
                verdict = formula.advance(SAT_TURN)?;
            }
            match verdict {
                Verdict::Found(dfa) => return Ok(Some(dfa)),
                Verdict::Refuted => return Ok(None),
                Verdict::Undecided => {}
            }
        }
    }
}

impl Learner<Sample> for Exact {
    type Model = Dfa;
    type Report = ExactReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, ExactReport>, Contradiction> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let sample = &*sample.labelled();
        let instance = Instance::new(sample)?;
        let steps = meter
            .remaining()
            .step_limit()
            .map_or(SEARCH_STEPS, |steps| SEARCH_STEPS.min(steps / 2));
        let found = Search::new()
            .only_merging()
            .budget(meter.remaining().with_steps(steps))
            .learn(sample)?;
        let mut model = found.model;
        let mut report = ExactReport {
            proved_minimal: false,
            lower_bound: if clique::needs_two_states(sample) {
                2
            } else {
                1
            },
            all_minimal: Vec::new(),
            enumerated_all: false,
        };
        let outcome = meter
            .spend(found.report.steps)
            .and_then(|()| self.prove(&instance, &mut model, &mut report, &meter));
        report.proved_minimal = report.lower_bound == model.state_count();
        Ok(Learned {
            model,
            report,
            stop: Stop::of(outcome),
        })
    }
}

#[cfg(test)]
mod tests {
    use gi_core::strategies::{sample, seeded};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(100))]

        // The search usually finds the smallest automaton first, which leaves a prover only refuting.
        #[test]
        fn each_prover_finds_the_same_size_by_itself(sample in prop_oneof![sample(2, 24, 6), sample(3, 24, 4), sample(6, 30, 3)]) {
            let instance = Instance::new(&sample).unwrap();
            let meter = Budget::unlimited().start();
            let [by_sat, by_branching] = [Prover::Sat, Prover::Branching]
                .map(|prover| (1..).find_map(|states| Exact::new().prover(prover).decide(&instance, states, &meter).unwrap()).unwrap());
            prop_assert_eq!(by_sat.state_count(), by_branching.state_count());
            prop_assert!(by_sat.is_consistent_with(&sample) && by_branching.is_consistent_with(&sample));
        }
    }
}
