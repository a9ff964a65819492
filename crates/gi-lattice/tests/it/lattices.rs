//! Acceptances, structural completeness and the lattice: sections 1.2, 1.5 and 1.7.

use std::collections::BTreeSet;

use gi_core::strategies::{dfa, nfa, partition, sample, seeded, word};
use gi_core::{Budget, Dfa, Nfa, Partition, Sample, StateId, Symbol, Transition};
use gi_lattice::{
    Lattice, LatticeError, acceptances, ambiguous_word, bell, extend_by_branches, extend_by_suffix,
    stirling, structural_completeness,
};
use proptest::prelude::*;

/// A sample whose MCA has at most `states` states.
pub fn small_sample(states: usize) -> impl Strategy<Value = Sample> {
    sample(2, 10, 4).prop_map(move |sample| {
        let mut size = 1;
        sample.filter(|_, row| {
            let added = if row.label == Some(&true) {
                row.word.len()
            } else {
                0
            };
            (size + added <= states).then(|| size += added).is_some()
        })
    })
}

fn with_partitions(
    make: fn(&Sample) -> Lattice,
) -> impl Strategy<Value = (Sample, Lattice, [Partition; 2])> {
    small_sample(10).prop_flat_map(move |sample| {
        let lattice = make(&sample);
        let count = lattice.state_count();
        (
            Just(sample),
            Just(lattice),
            [partition(count), partition(count)],
        )
    })
}

pub fn locate(lattice: &Lattice, nfa: &Nfa) -> Option<Partition> {
    lattice.partition_of(nfa, &Budget::unlimited()).unwrap()
}

fn is_complete(nfa: &Nfa, sample: &Sample) -> bool {
    structural_completeness(nfa, sample, &Budget::unlimited())
        .unwrap()
        .is_complete()
}

fn naive_acceptances(nfa: &Nfa, word: &[Symbol]) -> Vec<Vec<StateId>> {
    let mut paths = Vec::from_iter(nfa.initial_states().iter().map(|&state| vec![state]));
    for (at, &symbol) in word.iter().enumerate() {
        paths = paths
            .iter()
            .flat_map(|path| {
                nfa.targets(path[at], symbol)
                    .map(|to| [&path[..], &[to]].concat())
            })
            .collect();
    }
    paths.retain(|path| nfa.is_accepting(path[word.len()]));
    paths
}

fn language(lattice: &Lattice, partition: &Partition) -> Dfa {
    lattice.quotient(partition).unwrap().determinize().unwrap()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn acceptances_and_ambiguity(nfa in nfa(4, 2), word in word(2, 6)) {
        prop_assert_eq!(Vec::from_iter(acceptances(&nfa, &word)), naive_acceptances(&nfa, &word));
        let is_ambiguous = |word: &Vec<Symbol>| acceptances(&nfa, word).nth(1).is_some();
        let shortest = Dfa::universal(nfa.alphabet().clone()).words().take(255).find(is_ambiguous);
        let found = ambiguous_word(&nfa).unwrap();
        prop_assert!(found.iter().all(is_ambiguous));
        prop_assert_eq!(found.map(|word| word.len()).filter(|&length| length < 8), shortest.map(|word| word.len()));
    }

    #[test]
    fn completeness_needs_one_acceptance_a_string(nfa in nfa(3, 2), words in sample(2, 12, 4)) {
        let sample = words.filter(|_, row| nfa.accepts_symbols(row.word)).map_labels(|_| Some(true));
        let mut choices = BTreeSet::from([(BTreeSet::new(), BTreeSet::new())]);
        for word in sample.positives() {
            let paths = naive_acceptances(&nfa, word);
            let add = |((mut used, mut ends), path): ((BTreeSet<_>, BTreeSet<_>), &Vec<StateId>)| {
                used.extend(word.iter().zip(path.windows(2)).map(|(&symbol, ends)| Transition::new(ends[0], symbol, ends[1])));
                ends.insert(path[word.len()]);
                (used, ends)
            };
            choices = choices.iter().flat_map(|choice| paths.iter().map(|path| (choice.clone(), path))).map(add).collect();
        }
        let found = structural_completeness(&nfa, &sample, &Budget::unlimited()).unwrap();
        prop_assert_eq!(found.is_complete(), choices.contains(&(nfa.transitions().collect(), nfa.accepting_states().collect())));
        let lacks = |(used, ends): &(BTreeSet<Transition>, BTreeSet<StateId>)| {
            !found.unused_transitions.iter().any(|edge| used.contains(edge)) && !found.unused_accepting_states.iter().any(|end| ends.contains(end))
        };
        prop_assert!(choices.iter().any(lacks));
    }

    /// Theorems 1.1, 1.2 and 1.3, and property 1.4.
    #[test]
    fn the_lattice_is_the_automata_that_the_sample_is_complete_for((sample, mca, [a, _]) in with_partitions(Lattice::mca), other in small_sample(8)) {
        let quotient = mca.quotient(&a).unwrap();
        prop_assert!(is_complete(&quotient, &sample));
        prop_assert!(mca.quotient(&locate(&mca, &quotient.trim()).unwrap()).unwrap().is_isomorphic(&quotient));
        prop_assert_eq!(locate(&Lattice::mca(&other), &quotient).is_some(), is_complete(&quotient, &other));
        let pta = Lattice::pta(&sample);
        let canonical = language(&mca, &a).minimize();
        prop_assert_eq!(locate(&pta, canonical.as_nfa()).is_some(), is_complete(canonical.as_nfa(), &sample));
        let of_tree = Partition::from_keys(&a.as_slice()[..pta.state_count()]);
        prop_assert!(locate(&mca, &pta.quotient(&of_tree).unwrap()).is_some());
    }

    #[test]
    fn membership_holds_in_the_lattice_of_any_automaton(base in nfa(5, 2), keys in partition(5), other in nfa(2, 2)) {
        let lattice = Lattice::new(base);
        let element = lattice.quotient(&Partition::from_keys(&keys.as_slice()[..lattice.state_count()])).unwrap();
        for nfa in [element, other] {
            let is_it = |partition: &Partition| lattice.quotient(partition).unwrap().is_isomorphic(&nfa);
            prop_assert_eq!(locate(&lattice, &nfa).map(|found| is_it(&found)), lattice.partitions().any(|p| is_it(&p)).then_some(true));
        }
    }

    /// Property 1.1 too.
    #[test]
    fn order_meet_and_join((_, lattice, [a, b]) in with_partitions(Lattice::mca)) {
        let meet = a.meet(&b).unwrap();
        let join = a.join(&b).unwrap();
        prop_assert!([&a, &b].iter().all(|p| meet.refines(p) && p.refines(&join)));
        prop_assert!(lattice.derivatives(&meet).unwrap().all(|p| !(p.refines(&a) && p.refines(&b))));
        let mut expected = a.clone();
        for block in b.blocks() {
            block.iter().for_each(|&s| expected = expected.merge_blocks(expected.block_of(block[0]).unwrap(), expected.block_of(s).unwrap()));
        }
        prop_assert_eq!(&join, &expected);
        prop_assert!(language(&lattice, &a).is_subset(&language(&lattice, &join)).unwrap());
        let depth = lattice.depth(&a).unwrap();
        prop_assert!(lattice.derivatives(&a).unwrap().all(|p| a.refines(&p) && !p.refines(&a) && lattice.depth(&p) == Ok(depth + 1)));
    }

    #[test]
    fn the_deterministic_elements(base in nfa(6, 2), keys in partition(6)) {
        let lattice = Lattice::new(base);
        let expected = Vec::from_iter(lattice.partitions().filter(|p| lattice.is_deterministic(p).unwrap()));
        let mut found = Vec::from_iter(lattice.deterministic_partitions());
        found.sort();
        prop_assert_eq!(&found, &expected);
        let start = Partition::from_keys(&keys.as_slice()[..lattice.state_count()]);
        let merged = lattice.deterministic_merge(&start).unwrap();
        prop_assert!(expected.contains(&merged) && expected.iter().all(|p| start.refines(p) == merged.refines(p)));
    }

    /// Theorem 1.4, corollary 1.1 and property 3.6.
    #[test]
    fn chains_and_fissions_stay_deterministic((_, pta, [a, b]) in with_partitions(Lattice::pta), state in 0..10usize) {
        let [a, b] = [a.meet(&b).unwrap(), b].map(|p| pta.deterministic_merge(&p).unwrap());
        prop_assert!(pta.is_deterministic(&a.meet(&b).unwrap()).unwrap());
        let chain = Vec::from_iter(pta.deterministic_chain(&a).unwrap());
        prop_assert_eq!((&chain[0], &chain[chain.len() - 1]), (&pta.bottom(), &a));
        prop_assert!(chain.iter().all(|p| pta.is_deterministic(p).unwrap()));
        prop_assert!(chain.windows(2).all(|pair| pta.derivatives(&pair[0]).unwrap().any(|p| p == pair[1])));
        let state = StateId::from_index(state % pta.state_count());
        let split = pta.deterministic_fission(&a, state).unwrap().partition;
        prop_assert!(split.refines(&a) && pta.is_deterministic(&split).unwrap() && split.blocks().contains(&vec![state]));
    }

    /// Properties 3.2 and 3.3.
    #[test]
    fn extensions_accept_the_new_string((sample, pta, [a, _]) in with_partitions(Lattice::pta), word in word(2, 5), any in dfa(4, 2)) {
        let names = sample.alphabet().decode(&word);
        let mut longer = sample.clone();
        longer.push(&word, true).unwrap();
        let current = Dfa::try_from(pta.quotient(&pta.deterministic_merge(&a).unwrap()).unwrap()).unwrap();
        prop_assert!(locate(&Lattice::pta(&longer), extend_by_suffix(&current, &names).unwrap().as_nfa()).is_some());
        prop_assert_eq!(locate(&Lattice::pta(&longer), pta.base()).is_some(), pta.base().accepts_symbols(&word));
        let only = Dfa::prefix_tree(&longer.filter(|index, _| index == sample.len()));
        let union = extend_by_branches(any.as_nfa(), [&names]).unwrap().determinize().unwrap();
        prop_assert!(union.is_equivalent(&any.union(&only).unwrap()));
    }
}

#[test]
fn enumeration_agrees_with_the_counts() {
    for states in 1..9 {
        let all = Vec::from_iter(
            Lattice::pta(&Sample::from_strs(["a".repeat(states - 1)], []).unwrap()).partitions(),
        );
        assert!(all.is_sorted_by(|a, b| a < b));
        assert_eq!(bell(states), Ok(all.len().into()));
        for blocks in 0..10 {
            assert_eq!(
                stirling(states, blocks),
                Ok(all
                    .iter()
                    .filter(|p| p.block_count() == blocks)
                    .count()
                    .into())
            );
        }
    }
    assert_eq!(bell(2000).unwrap().to_string().len(), 4350);
    assert!(bell(2001).is_err());
}

/// Properties 1.5 and 1.6, on the report's own samples.
#[test]
fn some_languages_need_an_nfa_or_the_mca() {
    let has =
        |lattice: &Lattice, target: &Dfa, p: &Partition| language(lattice, p).is_equivalent(target);
    let mca = Lattice::mca(&Sample::from_strs(["baa"], []).unwrap());
    let target = language(&mca, &Partition::from_keys([0, 1, 1, 0]));
    assert!(
        !mca.deterministic_partitions()
            .any(|p| has(&mca, &target, &p))
    );

    let sample = Sample::from_strs(["ba", "baa"], []).unwrap();
    let target = language(
        &Lattice::mca(&sample),
        &Partition::from_keys([0, 1, 2, 3, 4, 3]),
    );
    let pta = Lattice::pta(&sample);
    assert!(target.accepts_str("baaaa") && !pta.partitions().any(|p| has(&pta, &target, &p)));
}

#[test]
fn a_join_of_dfas_can_be_nondeterministic() {
    let pta = Lattice::pta(&Sample::from_strs(["aba"], []).unwrap());
    let a = Partition::from_keys([0, 0, 1, 2]);
    let b = Partition::from_keys([0, 1, 1, 2]);
    let join = a.join(&b).unwrap();
    assert_eq!(
        [&a, &b, &join].map(|p| pta.is_deterministic(p).unwrap()),
        [true, true, false]
    );
    assert_eq!(pta.deterministic_join(&a, &b), Ok(pta.top()));
    assert_eq!(
        pta.deterministic_chain(&join).err(),
        Some(LatticeError::Nondeterministic)
    );
    let mca = Lattice::mca(&Sample::from_strs(["a", "ab"], []).unwrap());
    assert_eq!(
        mca.deterministic_fission(&mca.top(), StateId::new(1)),
        Err(LatticeError::NotPrefixTree)
    );
}

#[test]
fn many_acceptances_do_not_make_the_search_exponential() {
    // Either loop reads the string in 2¹⁰⁰ ways, but no acceptance enters both.
    let sample = Sample::from_strs([format!("b{}", "a".repeat(100))], []).unwrap();
    let loops = [1, 3].into_iter().flat_map(|p| {
        [
            (0, 1, p),
            (p, 0, p),
            (p, 0, p + 1),
            (p + 1, 0, p),
            (p + 1, 0, p + 1),
        ]
    });
    let transitions = loops.map(|(from, symbol, to)| {
        Transition::new(StateId::new(from), Symbol::new(symbol), StateId::new(to))
    });
    let nfa = Nfa::new(
        sample.alphabet().clone(),
        5,
        [StateId::new(0)],
        [1, 3].map(StateId::new),
        transitions,
    )
    .unwrap();
    let lacking = structural_completeness(&nfa, &sample, &Budget::steps(100_000)).unwrap();
    assert!(lacking.unused_transitions.len() >= 5 && lacking.unused_accepting_states.len() == 1);
}
