//! The merge engine's caches, layouts and threads, against a search that has none.

use std::collections::BTreeMap;

use gi_core::strategies::{dfa, sample, seeded, word};
use gi_core::{Budget, Dfa, Learner, PrefixTree, Sample, StateId, Stop, Symbol};
use gi_lattice::merge::Strategy::{self as Order, BestEvidence, FirstFit};
use gi_lattice::merge::{
    AcceptorRule, AgreeingLabels, Event, Hypothesis, Label, MergeRule, Merger, Prefix, StateView,
};
use proptest::prelude::*;

/// A partly merged tree as plain maps, copied whole for every trial.
#[derive(Clone)]
struct Naive<S, E> {
    states: Vec<S>,
    edges: Vec<BTreeMap<Symbol, (usize, E)>>,
}

impl<S: Copy, E: Copy> Naive<S, E> {
    fn fold<R: MergeRule<State = S, Edge = E, Score = u32>>(
        &mut self,
        rule: &R,
        kept: usize,
        absorbed: usize,
    ) -> Option<u32> {
        let (state, mut score) = rule.merge_states(self.states[kept], self.states[absorbed])?;
        self.states[kept] = state;
        for (symbol, (theirs, their_edge)) in self.edges[absorbed].clone() {
            if let Some((ours, our_edge)) = self.edges[kept].get(&symbol).copied() {
                let (edge, evidence) = rule.merge_edges(our_edge, their_edge)?;
                self.edges[kept].insert(symbol, (ours, edge));
                score += evidence + self.fold(rule, ours, theirs)?;
            } else {
                self.edges[kept].insert(symbol, (theirs, their_edge));
            }
        }
        Some(score)
    }

    /// The score of each step, `None` for a promotion, rescoring every pair before each.
    fn run<R: MergeRule<State = S, Edge = E, Score = u32>>(
        mut self,
        rule: &R,
        order: Order,
    ) -> Vec<Option<u32>> {
        let mut reds = vec![0];
        let mut steps = Vec::new();
        loop {
            let edges = reds.iter().flat_map(|&red| {
                self.edges[red]
                    .iter()
                    .map(move |(&symbol, edge)| (red, symbol, edge.0))
            });
            let mut blues: Vec<_> = edges.filter(|edge| !reds.contains(&edge.2)).collect();
            let mut per_blue = usize::MAX;
            if order == FirstFit {
                per_blue = 1;
                blues.truncate(1);
            }
            let merges = |&(parent, symbol, blue): &(usize, Symbol, usize)| {
                let attempt = |&red: &usize| {
                    let mut copy = self.clone();
                    copy.edges[parent]
                        .entry(symbol)
                        .and_modify(|edge| edge.0 = red);
                    copy.fold(rule, red, blue).map(|score| (score, copy))
                };
                reds.iter()
                    .filter_map(attempt)
                    .take(per_blue)
                    .collect::<Vec<_>>()
            };
            let options: Vec<_> = blues.iter().map(merges).collect();
            if let Some(position) = options.iter().position(Vec::is_empty) {
                reds.push(blues[position].2);
                steps.push(None);
            } else if let Some((score, merged)) = options
                .into_iter()
                .flatten()
                .rev()
                .max_by_key(|option| option.0)
            {
                self = merged;
                steps.push(Some(score));
            } else {
                return steps;
            }
        }
    }
}

fn step_score(event: Event<u32>) -> Option<Option<u32>> {
    match event {
        Event::Merged { score, .. } => Some(Some(score)),
        Event::Promoted { .. } => Some(None),
        _ => None,
    }
}

fn assert_like_naive<R: MergeRule<Score = u32>>(
    rule: &R,
    tree: &PrefixTree,
    state: impl Fn(StateId) -> R::State,
    edge: impl Fn(StateId) -> R::Edge,
) {
    let children = |node| {
        tree.children(node)
            .map(|(symbol, child)| (symbol, (child.index(), edge(child))))
            .collect()
    };
    let naive = Naive {
        states: tree.nodes().map(&state).collect(),
        edges: tree.nodes().map(children).collect(),
    };
    for order in [FirstFit, BestEvidence] {
        let mut steps = Vec::new();
        Hypothesis::new(rule, tree, &state, &edge).run(
            order,
            &Budget::unlimited().start(),
            |event| steps.extend(step_score(event)),
        );
        assert_eq!(steps, naive.clone().run(rule, order), "{order:?}");
    }
}

/// Transitions carry an optional output; equal outputs are evidence.
struct Outputs<const CACHED: bool>;

impl<const CACHED: bool> MergeRule for Outputs<CACHED> {
    type State = ();
    type Edge = Option<bool>;
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = CACHED;
    const VERDICTS_ARE_LOCAL: bool = true;

    fn merge_states(&self, (): (), (): ()) -> Option<((), u32)> {
        Some(((), 0))
    }

    fn merge_edges(
        &self,
        kept: Option<bool>,
        absorbed: Option<bool>,
    ) -> Option<(Option<bool>, u32)> {
        match kept.zip(absorbed) {
            Some((a, b)) => (a == b).then_some((kept, 1)),
            None => Some((kept.or(absorbed), 0)),
        }
    }
}

/// Merges only states with the same outgoing symbols, or nothing at all.
struct SameSymbols(bool);

impl MergeRule for SameSymbols {
    type State = bool;
    type Edge = ();
    type Score = f64;

    fn merge_states(&self, kept: bool, absorbed: bool) -> Option<(bool, f64)> {
        Some((kept || absorbed, if self.0 { 0.0 } else { f64::NAN }))
    }

    fn admits(&self, kept: &impl StateView<Self>, absorbed: &impl StateView<Self>) -> bool {
        kept.edges().count() == absorbed.edges().count()
            && absorbed
                .edges()
                .all(|(symbol, ())| kept.edge(symbol).is_some())
    }
}

impl AcceptorRule for SameSymbols {
    fn state(&self, prefix: Prefix) -> bool {
        prefix.label == Some(true)
    }

    fn is_accepting(&self, state: bool) -> bool {
        state
    }
}

/// Samples for each memory layout, with enough blue states for scores to be watched.
fn samples() -> impl Strategy<Value = Sample> {
    let labelled_by_dfa = |symbols| {
        (
            dfa(6, symbols),
            prop::collection::vec(word(symbols, 5), 0..40),
        )
            .prop_map(|(target, words)| {
                let mut sample = Sample::new(target.alphabet().clone());
                words
                    .iter()
                    .for_each(|word| sample.push(word, target.accepts_symbols(word)).unwrap());
                sample
            })
    };
    prop_oneof![
        sample(2, 40, 7),
        sample(4, 30, 4),
        sample(12, 45, 3),
        labelled_by_dfa(2),
        labelled_by_dfa(9)
    ]
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn cached_scores_are_those_of_rescoring_everything(sample in samples()) {
        let tree = PrefixTree::new(&sample, |_| true);
        let labels = tree.labels(&sample).unwrap();
        let label = |node: StateId| labels[node.index()];
        assert_like_naive(&AgreeingLabels, &tree, |node| Label::new(label(node)), |_| ());
        assert_like_naive(&Outputs::<true>, &tree, |_| (), label);
        assert_like_naive(&Outputs::<false>, &tree, |_| (), label);
    }

    #[test]
    fn rollback_and_clone_restore_the_hypothesis(sample in samples(), steps in 0..6u64) {
        let mut hypothesis = Hypothesis::from_sample(&AgreeingLabels, &sample).unwrap();
        hypothesis.run(BestEvidence, &Budget::steps(steps).start(), |_| {});
        let mut copy = hypothesis.clone();
        let checkpoint = hypothesis.checkpoint();
        hypothesis.run(FirstFit, &Budget::unlimited().start(), |_| {});
        prop_assert!(hypothesis.rollback(checkpoint) && !hypothesis.rollback(checkpoint));
        prop_assert_eq!((hypothesis.to_dfa(), hypothesis.blues()), (copy.to_dfa(), copy.blues()));
        for resumed in [&mut hypothesis, &mut copy] {
            resumed.run(BestEvidence, &Budget::unlimited().start(), |_| {});
            prop_assert_eq!(resumed.to_dfa(), Merger::new(AgreeingLabels, BestEvidence).learn(&sample).unwrap().model);
        }
    }

    #[test]
    fn a_rule_that_refuses_everything_gives_the_prefix_tree(sample in sample(3, 10, 4)) {
        for order in [FirstFit, BestEvidence] {
            prop_assert_eq!(Merger::new(SameSymbols(false), order).learn(&sample).unwrap().model, Dfa::prefix_tree(&sample));
        }
    }
}

/// [`AgreeingLabels`], but it does not show its labels, so every merge is tried.
struct HiddenLabels;

impl MergeRule for HiddenLabels {
    type State = Label;
    type Edge = ();
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;

    fn merge_states(&self, kept: Label, absorbed: Label) -> Option<(Label, u32)> {
        AgreeingLabels.merge_states(kept, absorbed)
    }
}

/// What first fit does to a sample's tree, and the work that it takes.
fn first_fit(
    rule: &impl MergeRule<State = Label, Edge = (), Score = u32>,
    sample: &Sample,
) -> (Vec<Event<u32>>, u64) {
    let tree = PrefixTree::new(sample, |_| true);
    let labels = tree.labels(sample).unwrap();
    let mut hypothesis =
        Hypothesis::new(rule, &tree, |node| Label::new(labels[node.index()]), |_| ());
    let mut events = Vec::new();
    hypothesis.run(FirstFit, &Budget::unlimited().start(), |event| {
        events.push(event)
    });
    (events, hypothesis.work())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn showing_labels_saves_work_and_changes_no_step(
        sample in prop_oneof![sample(1, 90, 200), sample(2, 900, 16), sample(3, 900, 9), sample(7, 900, 5), sample(26, 900, 3)],
    ) {
        let (events, work) = first_fit(&AgreeingLabels, &sample);
        let (expected, full_work) = first_fit(&HiddenLabels, &sample);
        prop_assert_eq!(&events, &expected);
        prop_assert!(work < full_work || events.len() < 1000);
    }
}

#[test]
fn a_rule_can_look_at_whole_states() {
    for words in [["ab", "bb"], ["abcde", "bbcde"]] {
        let sample = Sample::from_strs(words, []).unwrap();
        let merged = Merger::new(SameSymbols(true), FirstFit)
            .learn(&sample)
            .unwrap()
            .model;
        assert_eq!(merged, Dfa::prefix_tree(&sample).minimize());
    }
}

struct Refusing;

impl MergeRule for Refusing {
    type State = Label;
    type Edge = ();
    type Score = u32;

    fn merge_states(&self, _: Label, _: Label) -> Option<(Label, u32)> {
        None
    }
}

#[test]
fn one_merge_can_be_judged_by_another_rule() {
    let sample = Sample::from_strs(["", "a", "aa"], []).unwrap();
    let mut hypothesis = Hypothesis::from_sample(&AgreeingLabels, &sample).unwrap();
    let blue = hypothesis.blues()[0];
    assert_eq!(hypothesis.merge_by(&Refusing, blue.parent, blue), None);
    assert_eq!(hypothesis.merge_by(&AgreeingLabels, blue.state, blue), None);
    let score = hypothesis.merge_by(&AgreeingLabels, blue.parent, blue);
    assert_eq!((score, hypothesis.blues().len()), (Some(2), 0));
}

#[test]
fn steps_on_states_of_the_wrong_colour_change_nothing() {
    let sample = Sample::from_strs(["aa"], []).unwrap();
    let mut hypothesis = Hypothesis::from_sample(&AgreeingLabels, &sample).unwrap();
    let blue = hypothesis.blues()[0];
    assert_eq!(
        (
            hypothesis.merge(blue.state, blue),
            hypothesis.score(StateId::new(99), blue)
        ),
        (None, None)
    );
    assert_eq!(hypothesis.merge(blue.parent, blue), Some(0));
    assert_eq!(
        (
            hypothesis.merge(blue.parent, blue),
            hypothesis.promote(blue)
        ),
        (None, false)
    );
    assert_eq!(
        hypothesis
            .run(FirstFit, &Budget::steps(0).start(), |_| {})
            .1,
        Stop::Finished
    );
}
