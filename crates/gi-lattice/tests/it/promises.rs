//! Rules that keep and break their promises. A debug build panics at a broken one; any other must
//! still come to an end.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use gi_core::{Budget, Dfa, Sample, Stop};
use gi_lattice::merge::Strategy::{self, BestEvidence, FirstFit};
use gi_lattice::merge::{AcceptorRule, Hypothesis, Label, MergeRule, Prefix, StateView};

const NOTHING: u8 = 0;
const FINAL: u8 = 1;
const PERMANENT: u8 = 2;
const LOCAL: u8 = 3;

/// What a rule does, whatever it promises.
enum Conduct {
    TakesAll,
    KeepsLabelsApart,
    AdmitsNothing,
    /// Refuses the first pair that it is asked about, and no other.
    RefusesOnce(AtomicU32),
}

struct Rule<const PROMISE: u8>(Conduct);

impl<const PROMISE: u8> MergeRule for Rule<PROMISE> {
    type State = Label;
    type Edge = ();
    type Score = u32;

    const MERGES_ARE_FINAL: bool = PROMISE == FINAL;
    const CONFLICTS_ARE_PERMANENT: bool = PROMISE == PERMANENT;
    const VERDICTS_ARE_LOCAL: bool = PROMISE == LOCAL;

    fn merge_states(&self, kept: Label, absorbed: Label) -> Option<(Label, u32)> {
        match &self.0 {
            Conduct::KeepsLabelsApart => Some((kept.merge(absorbed)?, 1)),
            Conduct::RefusesOnce(calls) if calls.fetch_add(1, Relaxed) == 0 => None,
            _ => Some((kept.merge(absorbed).unwrap_or(kept), 1)),
        }
    }

    fn admits(&self, _: &impl StateView<Self>, _: &impl StateView<Self>) -> bool {
        !matches!(self.0, Conduct::AdmitsNothing)
    }
}

impl<const PROMISE: u8> AcceptorRule for Rule<PROMISE> {
    fn state(&self, prefix: Prefix) -> Label {
        Label::new(prefix.label)
    }

    fn is_accepting(&self, state: Label) -> bool {
        state.get() == Some(true)
    }
}

/// One sample for each way to store nodes.
fn samples() -> [Sample; 2] {
    [["ab", "abab", "bba", "aabb"], ["ab", "abab", "cde", "aaec"]]
        .map(|positives| Sample::from_strs(positives, ["a", "aba", "bb", "abb"]).unwrap())
}

/// The result of a strategy, or without one of merging everything into the root.
fn learn<const PROMISE: u8>(conduct: Conduct, sample: &Sample, strategy: Option<Strategy>) -> Dfa {
    let rule = Rule::<PROMISE>(conduct);
    let mut hypothesis = Hypothesis::from_sample(&rule, sample).unwrap();
    let meter = Budget::steps(hypothesis.tree_size() as u64).start();
    let (_, stop) = match strategy {
        Some(strategy) => hypothesis.run(strategy, &meter, |_| {}),
        None => hypothesis.run_guided(&meter, |hypothesis, _| Some(hypothesis.reds()[0])),
    };
    assert_eq!(stop, Stop::Finished);
    hypothesis.to_dfa()
}

#[test]
fn final_merges_suit_every_strategy() {
    for sample in samples() {
        for strategy in [None, Some(FirstFit), Some(BestEvidence)] {
            assert_eq!(
                learn::<FINAL>(Conduct::TakesAll, &sample, strategy),
                learn::<NOTHING>(Conduct::TakesAll, &sample, strategy)
            );
        }
    }
}

#[test]
fn final_merges_can_be_rolled_back() {
    for sample in samples() {
        let rule = Rule::<FINAL>(Conduct::TakesAll);
        let mut hypothesis = Hypothesis::from_sample(&rule, &sample).unwrap();
        let checkpoint = hypothesis.checkpoint();
        hypothesis.run_guided(&Budget::unlimited().start(), |_, blue| Some(blue.parent));
        assert!(hypothesis.rollback(checkpoint));
        assert_eq!(hypothesis.to_dfa(), Dfa::prefix_tree(&sample));
    }
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "MERGES_ARE_FINAL")]
fn a_strategy_undoes_a_refusal_that_was_promised_away() {
    for sample in samples() {
        for strategy in [FirstFit, BestEvidence] {
            assert!(
                learn::<FINAL>(Conduct::KeepsLabelsApart, &sample, Some(strategy))
                    .is_consistent_with(&sample)
            );
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "MERGES_ARE_FINAL")]
fn a_guided_run_overrules_a_refusal_that_was_promised_away() {
    for sample in samples() {
        assert_eq!(
            learn::<FINAL>(Conduct::KeepsLabelsApart, &sample, None),
            learn::<FINAL>(Conduct::TakesAll, &sample, None)
        );
    }
}

/// Runs a rule that changes its mind, which merges some states all the same.
fn assert_merges_after_one_refusal<const PROMISE: u8>(strategy: Strategy) {
    let [sample, _] = samples();
    let dfa = learn::<PROMISE>(
        Conduct::RefusesOnce(AtomicU32::new(0)),
        &sample,
        Some(strategy),
    );
    assert!(dfa.state_count() < Dfa::prefix_tree(&sample).state_count());
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "CONFLICTS_ARE_PERMANENT")]
fn first_fit_notices_a_conflict_that_goes_away() {
    assert_merges_after_one_refusal::<PERMANENT>(FirstFit);
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "CONFLICTS_ARE_PERMANENT")]
fn best_evidence_notices_a_conflict_that_goes_away() {
    assert_merges_after_one_refusal::<PERMANENT>(BestEvidence);
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "VERDICTS_ARE_LOCAL")]
fn local_verdicts_depend_on_their_arguments_alone() {
    assert_merges_after_one_refusal::<LOCAL>(BestEvidence);
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "VERDICTS_ARE_LOCAL")]
fn local_verdicts_do_not_look_at_whole_states() {
    let [sample, _] = samples();
    assert_eq!(
        learn::<LOCAL>(Conduct::AdmitsNothing, &sample, Some(FirstFit)),
        Dfa::prefix_tree(&sample)
    );
}
