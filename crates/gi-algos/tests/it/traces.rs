//! The learners for traces and logs.

use std::collections::BTreeSet;
use std::time::Duration;

use gi_algos::evaluate::Agreement;
use gi_algos::generate::{characteristic_traces, random_traces};
use gi_algos::{
    Alergia, Budget, Dfa, Edsm, KTails, Learner, Mealy, MealyMachine, Moore, Pfa, PrefixClosed,
    Sample, SampleBuilder, StateId, Stop, Symbol, Traces,
};
use gi_core::strategies::{dfa, letters, sample, seeded};
use gi_core::{Partition, Transition};
use proptest::prelude::*;

fn complete_machine() -> impl Strategy<Value = MealyMachine> {
    (dfa(8, 3), prop::collection::vec(0..2u32, 27)).prop_map(|(dfa, outputs)| {
        let dfa = dfa.complete().unwrap();
        let steps = dfa.transitions().zip(outputs.into_iter().map(Symbol::new));
        MealyMachine::new(
            letters(3),
            letters(2),
            dfa.state_count(),
            dfa.initial_state(),
            steps,
        )
        .unwrap()
    })
}

fn tails(tree: &Dfa, state: StateId, k: usize) -> BTreeSet<(Vec<Symbol>, bool)> {
    let longer = tree
        .edges(state)
        .iter()
        .filter(|_| k > 0)
        .flat_map(|&(symbol, child)| {
            tails(tree, child, k - 1)
                .into_iter()
                .map(move |(tail, ends)| ([vec![symbol], tail].concat(), ends))
        });
    longer
        .chain([(Vec::new(), tree.is_accepting(state))])
        .collect()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn characteristic_traces_give_the_machine(machine in complete_machine()) {
        let learned = Mealy::new().learn(&characteristic_traces(&machine).unwrap()).unwrap().model;
        prop_assert!(learned.is_equivalent(&machine));
        prop_assert_eq!(learned.state_count(), machine.minimize().state_count());
    }

    #[test]
    fn machines_replay_their_traces_wherever_the_run_is_cut(machine in complete_machine(), steps in 0..400u64) {
        let (traces, budget) = (random_traces(&machine, 6, 8, steps).unwrap(), Budget::steps(steps));
        let mealy = Mealy::new().budget(budget.clone()).learn(&traces).unwrap().model;
        prop_assert_eq!(Agreement::of_mealy(&mealy, &traces).trace_accuracy(), Some(1.0));
        let moore = Moore::new().budget(budget).learn(&traces).unwrap().model;
        prop_assert_eq!(Agreement::of_moore(&moore, &traces).trace_accuracy(), Some(1.0));
    }

    #[test]
    fn k_tails_merges_the_states_with_equal_tails(sample in sample(2, 10, 6), k in 0..4usize, only_accepted: bool) {
        let tree = Dfa::prefix_tree(&sample);
        let key = |state| Vec::from_iter(tails(&tree, state, k).into_iter().filter(|tail| tail.1 || !only_accepted));
        let expected = tree.quotient(&Partition::from_keys(tree.states().map(key))).unwrap();
        let learned = KTails::new().k(k).accepted_tails(only_accepted).learn(&sample).unwrap().model;
        prop_assert!(learned.determinize().unwrap().is_equivalent(&expected.determinize().unwrap()));
    }

    #[test]
    fn the_weights_of_alergia_are_the_counts(sample in sample(6, 40, 6), steps in 0..200u64) {
        prop_assume!(sample.count_of(&true) > 0);
        let pfa = Alergia::new().significance(1.0).budget(Budget::steps(steps)).learn(&sample).unwrap().model;
        prop_assert!(pfa.as_nfa().is_consistent_with(&sample.only_positives()));
        prop_assert_eq!(Pfa::from_counts(pfa.as_dfa().unwrap(), &sample).with_smoothing(pfa.smoothing()).unwrap(), pfa);
    }
}

#[test]
fn alergia_finds_the_source() {
    let edge = |from, symbol, to, weight| {
        (
            Transition::new(StateId::new(from), Symbol::new(symbol), StateId::new(to)),
            weight,
        )
    };
    let edges = [
        edge(0, 0, 1, 8.0),
        edge(0, 1, 0, 2.0),
        edge(1, 0, 2, 1.0),
        edge(1, 1, 0, 5.0),
        edge(2, 1, 1, 4.0),
    ];
    let stops = [(StateId::new(1), 2.0), (StateId::new(2), 1.0)];
    let source = Pfa::new(letters(2), 3, StateId::new(0), stops, edges).unwrap();
    let mut sample = Sample::new(letters(2));
    source
        .generate(1)
        .take(5000)
        .for_each(|word| sample.push(&word, true).unwrap());
    let learned = Alergia::new().learn(&sample).unwrap().model;
    assert_eq!(learned.as_dfa(), source.as_dfa());
    let unseen = learned.explain(["a", "z"]);
    assert!((30.0..100.0).contains(&unseen.score()) && unseen.first_surprise(10.0) == Some(1));
    assert_eq!(
        Alergia::new()
            .budget(Budget::time(Duration::ZERO))
            .learn(&sample)
            .unwrap()
            .stop,
        Stop::TimeLimit
    );
}

#[test]
fn conflicting_outputs_name_both_traces() {
    let traces = Traces::from_strs(["b/x", "a/x b/y a/x", "a/x b/z"]).unwrap();
    let message = Mealy::new().learn(&traces).unwrap_err().to_string();
    assert_eq!(
        message,
        "row 2 and row 3 give different outputs, \"y\" and \"z\", after the inputs \"a b\""
    );
}

#[test]
fn a_prefix_of_a_positive_string_cannot_be_negative() {
    let error = PrefixClosed::new(Edsm::new())
        .learn(&Sample::from_strs(["abc"], ["ab"]).unwrap())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("the string \"ab\" different labels"),
        "{error}"
    );
}

#[test]
fn long_traces_and_large_alphabets() {
    let work = || {
        let long = Traces::new([(0..1_000_000).map(|step| ('a', step % 3 / 2))]).unwrap();
        let wide = Traces::new((0..50_000).map(|i| [(i, 0), (-1, 1)])).unwrap();
        for traces in [long, wide] {
            assert!(Mealy::new().learn(&traces).unwrap().model.state_count() <= 3);
            assert!(Moore::new().learn(&traces).unwrap().model.state_count() <= 3);
            assert!(
                Alergia::new()
                    .learn(traces.inputs())
                    .unwrap()
                    .model
                    .state_count()
                    <= 3
            );
        }
        let mut classes = SampleBuilder::<u32>::new();
        (0..50_000).for_each(|i| classes.push([i], i % 3).unwrap());
        assert_eq!(
            Moore::new()
                .learn(&classes.build())
                .unwrap()
                .model
                .state_count(),
            3
        );
    };
    std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}
