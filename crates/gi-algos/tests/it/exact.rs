//! The exact learner, against trying every automaton.

use std::collections::HashSet;

use gi_algos::generate::Abbadingo;
use gi_algos::{Budget, Dfa, Exact, Learner, Prover, Sample, StateId, Stop};
use gi_core::Transition;
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

/// Every consistent DFA of so many states, cut down to what the positive strings use.
fn brute_force(sample: &Sample, states: usize) -> HashSet<Dfa> {
    let (symbols, choices) = (sample.alphabet().len(), states + 1);
    let consistent = |table: usize| {
        let target = |from: StateId, symbol: gi_algos::Symbol| {
            let choice =
                table / choices.pow((from.index() * symbols + symbol.index()) as u32) % choices;
            (choice < states).then(|| StateId::from_index(choice))
        };
        let mut used = Vec::new();
        let mut walk = |from, &symbol: &_| {
            target(from, symbol).inspect(|&to| used.push(Transition { from, symbol, to }))
        };
        let accepting: Vec<StateId> = sample
            .positives()
            .map(|word| word.iter().try_fold(StateId::new(0), &mut walk))
            .collect::<Option<_>>()?;
        let dfa = Dfa::new(
            sample.alphabet().clone(),
            states,
            StateId::new(0),
            accepting,
            used,
        )
        .unwrap();
        (!sample.negatives().any(|word| dfa.accepts_symbols(word))).then(|| dfa.trim())
    };
    (0..choices.pow((states * symbols) as u32))
        .filter_map(consistent)
        .collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_finds_what_brute_force_finds(sample in prop_oneof![sample(1, 6, 9), sample(2, 12, 5)]) {
        let reach = if sample.alphabet().len() == 1 { 5 } else { 3 };
        let smallest = (1..=reach).map(|states| brute_force(&sample, states)).find(|found| !found.is_empty());
        for prover in [Prover::Sat, Prover::Branching] {
            let found = Exact::new().prover(prover).enumerate(usize::MAX).learn(&sample).unwrap();
            prop_assert!(found.report.proved_minimal && found.report.enumerated_all);
            match &smallest {
                None => prop_assert!(found.model.state_count() > reach),
                Some(smallest) => {
                    prop_assert_eq!(smallest.iter().next().unwrap().state_count(), found.model.state_count());
                    prop_assert_eq!(found.report.all_minimal.len(), smallest.len());
                    prop_assert_eq!(&HashSet::from_iter(found.report.all_minimal), smallest);
                }
            }
            prop_assert!(found.model.is_consistent_with(&sample));
        }
    }
}

#[test]
fn a_run_that_is_cut_short_gives_true_bounds() {
    let sample = Abbadingo::new(64, 26).generate().unwrap().train;
    let smallest = Exact::new().learn(&sample).unwrap().model.state_count();
    let cut = Exact::new()
        .budget(Budget::steps(20_000))
        .learn(&sample)
        .unwrap();
    assert_eq!(
        (cut.stop, cut.report.proved_minimal),
        (Stop::StepLimit, false)
    );
    assert!((cut.report.lower_bound..=cut.model.state_count()).contains(&smallest));
}

#[test]
fn enumeration_stops_at_its_limit() {
    let sample = Sample::from_strs(["abab"], ["a"]).unwrap();
    let report = Exact::new().enumerate(1).learn(&sample).unwrap().report;
    assert_eq!(
        (report.all_minimal.len(), report.enumerated_all),
        (1, false)
    );
}
