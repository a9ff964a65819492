//! Operations on automata, against brute force and regex-automata.

use std::collections::BTreeSet;

use gi_core::strategies::{dfa, letters, nfa, partition, sample, seeded};
use gi_core::{
    Alphabet, Dfa, Nfa, Partition, PartitionError, Sample, StateId, Symbol, Transition, UnionFind,
};
use proptest::prelude::*;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::{Anchored, Input};

/// Every string over `abc` up to a length, in standard order.
fn strings(max_length: usize) -> Vec<String> {
    let longer = |level: &Vec<String>| {
        Some(
            level
                .iter()
                .flat_map(|word| ['a', 'b', 'c'].map(|c| format!("{word}{c}")))
                .collect(),
        )
    };
    std::iter::successors(Some(vec![String::new()]), longer)
        .take(max_length + 1)
        .flatten()
        .collect()
}

fn has_path(nfa: &Nfa, text: &str) -> bool {
    let step = |states: BTreeSet<StateId>, character: char| {
        let reads = |edge: &Transition| {
            states.contains(&edge.from) && nfa.alphabet()[edge.symbol] == character.to_string()
        };
        nfa.transitions()
            .filter(reads)
            .map(|edge| edge.to)
            .collect()
    };
    text.chars()
        .fold(nfa.initial_states().iter().copied().collect(), step)
        .iter()
        .any(|&state| nfa.is_accepting(state))
}

fn permuted(nfa: &Nfa, names: &[usize]) -> Nfa {
    let rename = |state: StateId| StateId::from_index(names[state.index()]);
    let transitions = nfa
        .transitions()
        .map(|old| Transition::new(rename(old.from), old.symbol, rename(old.to)));
    let initial = nfa.initial_states().iter().copied().map(rename);
    Nfa::new(
        nfa.alphabet().clone(),
        names.len(),
        initial,
        nfa.accepting_states().map(rename),
        transitions,
    )
    .unwrap()
}

fn permutations(size: usize) -> Vec<Vec<usize>> {
    let insert = |shorter: Vec<usize>| {
        (0..size).map(move |at| [&shorter[..at], &[size - 1], &shorter[at..]].concat())
    };
    if size == 0 {
        vec![vec![]]
    } else {
        permutations(size - 1)
            .into_iter()
            .flat_map(insert)
            .collect()
    }
}

fn pattern() -> impl Strategy<Value = String> {
    prop::sample::select(vec!["a", "b", "c", ""])
        .prop_map(String::from)
        .prop_recursive(4, 16, 2, |inner| {
            prop_oneof![
                (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}{b}")),
                (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
                inner.prop_map(|a| format!("(?:{a})*")),
            ]
        })
}

fn compile(pattern: &str) -> dense::DFA<Vec<u32>> {
    let config = dense::Config::new().start_kind(StartKind::Anchored);
    dense::Builder::new()
        .configure(config)
        .build(&format!("(?:{pattern})$"))
        .unwrap()
}

fn matches(regex: &impl Automaton, text: &str) -> bool {
    regex
        .try_search_fwd(&Input::new(text).anchored(Anchored::Yes))
        .unwrap()
        .is_some()
}

fn import(regex: &impl Automaton) -> Dfa {
    let mut states = vec![
        regex
            .start_state_forward(&Input::new("").anchored(Anchored::Yes))
            .unwrap(),
    ];
    let mut transitions = Vec::new();
    while let Some(&state) = states.get(transitions.len() / 3) {
        for (symbol, byte) in Symbol::range(3).zip(*b"abc") {
            let next = regex.next_state(state, byte);
            if !states.contains(&next) {
                states.push(next);
            }
            let number = |wanted| {
                StateId::from_index(states.iter().position(|&known| known == wanted).unwrap())
            };
            transitions.push(Transition::new(number(state), symbol, number(next)));
        }
    }
    let accepting = StateId::range(states.len())
        .filter(|id| regex.is_match_state(regex.next_eoi_state(states[id.index()])));
    Dfa::new(
        letters(3),
        states.len(),
        StateId::new(0),
        accepting,
        transitions,
    )
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn nfa_operations_keep_the_language(nfa in nfa(5, 2)) {
        let dfa = nfa.determinize().unwrap();
        let trimmed = nfa.trim();
        let reversed = nfa.reverse();
        for text in strings(4) {
            let backwards: String = text.chars().rev().collect();
            let verdicts = [nfa.accepts_str(&text), dfa.accepts_str(&text), trimmed.accepts_str(&text), reversed.accepts_str(&backwards)];
            prop_assert_eq!(verdicts, [has_path(&nfa, &text); 4]);
        }
        prop_assert!(trimmed.state_count() == 1 || trimmed.reverse().reachable_states().len() == trimmed.state_count());
        prop_assert_eq!(trimmed.reachable_states().len(), trimmed.state_count());
    }

    #[test]
    fn minimizing_agrees_with_double_reversal(dfa in dfa(14, 2)) {
        let brzozowski = dfa.reverse().determinize().unwrap().reverse().determinize().unwrap().trim();
        prop_assert_eq!(dfa.minimize(), brzozowski);
    }

    #[test]
    fn boolean_operations_agree_with_regex_automata(left in pattern(), right in pattern()) {
        let left = compile(&left);
        let right = compile(&right);
        // Trimming and a smaller alphabet leave transitions missing.
        let a = import(&left).minimize();
        let b = import(&right).trim().with_alphabet(&Alphabet::new(["b", "c"]));
        let results = [a.union(&b), a.intersection(&b), a.difference(&b), a.symmetric_difference(&b), a.complement(), a.complete()];
        let results = results.map(Result::unwrap);
        prop_assert!(results[5].is_complete());
        for text in strings(4) {
            let x = matches(&left, &text);
            let y = matches(&right, &text) && !text.contains('a');
            prop_assert_eq!(results.each_ref().map(|dfa| dfa.accepts_str(&text)), [x || y, x && y, x && !y, x != y, !x, x]);
        }
    }

    #[test]
    fn counter_examples_are_the_first_in_standard_order(a in dfa(5, 2), b in dfa(4, 3)) {
        let first = |dfa: Dfa| dfa.words().next().map(|word| dfa.alphabet().decode(&word));
        prop_assert_eq!(a.distinguishing_word(&b), first(a.symmetric_difference(&b).unwrap()));
        prop_assert_eq!(a.word_outside(&b).unwrap(), first(a.difference(&b).unwrap()));
        let both = a.union(&b).unwrap();
        prop_assert!(a.is_subset(&both).unwrap() && both.is_equivalent(&b.union(&a).unwrap().minimize()));
    }

    #[test]
    fn words_come_in_standard_order(dfa in dfa(5, 3)) {
        let listed = dfa.words().take_while(|word| word.len() <= 5).map(|word| dfa.alphabet().spell(&word));
        prop_assert!(listed.eq(strings(5).into_iter().filter(|text| dfa.accepts_str(text))));
    }

    #[test]
    fn isomorphism_agrees_with_trying_every_numbering(a in nfa(3, 1), b in nfa(3, 1)) {
        let exists = permutations(a.state_count()).iter().any(|names| permuted(&a, names) == b);
        prop_assert_eq!(a.is_isomorphic(&b), exists);
    }

    #[test]
    fn renumbering_is_an_isomorphism(nfa in nfa(5, 2), dfa in dfa(5, 2)) {
        for names in permutations(nfa.state_count()).iter().step_by(7) {
            prop_assert!(nfa.is_isomorphic(&permuted(&nfa, names)));
        }
        prop_assert!(dfa.is_isomorphic(&dfa.renumber()));
        prop_assert_eq!(dfa.is_isomorphic(&dfa.trim()), dfa.renumber() == dfa.trim());
    }

    #[test]
    fn a_quotient_only_adds_words((nfa, partition) in nfa(5, 2).prop_flat_map(|nfa| (Just(nfa.clone()), partition(nfa.state_count())))) {
        let quotient = nfa.quotient(&partition).unwrap();
        prop_assert_eq!(quotient.state_count(), partition.block_count());
        prop_assert!(nfa.determinize().unwrap().is_subset(&quotient.determinize().unwrap()).unwrap());
        prop_assert_eq!(Partition::from_blocks(partition.blocks()), Ok(partition));
    }

    #[test]
    fn batches_agree_with_single_words(dfa in dfa(6, 3), nfa in nfa(3, 2), sample in sample(3, 70, 12)) {
        let dfa = dfa.with_alphabet(&Alphabet::new(["b", "c", "d"]));
        let texts: Vec<String> = sample.rows().map(|row| sample.alphabet().spell(row.word)).collect();
        prop_assert_eq!(dfa.classify(&sample), Vec::from_iter(texts.iter().map(|text| dfa.accepts_str(text))));
        prop_assert_eq!(nfa.classify(&sample), Vec::from_iter(texts.iter().map(|text| nfa.accepts_str(text))));
    }

    #[test]
    fn rollback_forgets_later_unions(unions in prop::collection::vec((0..9u32, 0..9u32), 0..12), kept in 0..12usize) {
        let mut sets = UnionFind::new(9);
        let mut colours = Vec::from_iter(0..9);
        for &(a, b) in unions.iter().take(kept) {
            let from = colours[a as usize];
            let to = colours[b as usize];
            prop_assert_eq!(sets.union(StateId::new(a), StateId::new(b)).is_some(), from != to);
            colours.iter_mut().filter(|colour| **colour == from).for_each(|colour| *colour = to);
        }
        let checkpoint = sets.checkpoint();
        unions.iter().skip(kept).for_each(|&(a, b)| _ = sets.union(StateId::new(a), StateId::new(b)));
        sets.rollback(checkpoint);
        prop_assert_eq!(sets.to_partition(), Partition::from_keys(colours));
    }
}

#[test]
fn cycles_that_colours_cannot_tell_apart_are_not_isomorphic() {
    let cycles = |next: [u32; 6]| {
        let transitions = StateId::range(6)
            .zip(next)
            .map(|(from, to)| Transition::new(from, Symbol::new(0), StateId::new(to)));
        Nfa::new(letters(1), 6, [], [], transitions).unwrap()
    };
    assert!(!cycles([1, 2, 3, 4, 5, 0]).is_isomorphic(&cycles([1, 2, 0, 4, 5, 3])));
    assert!(cycles([1, 0, 3, 4, 5, 2]).is_isomorphic(&cycles([1, 2, 3, 0, 5, 4])));
}

#[test]
fn blocks_must_hold_each_state_once() {
    let of = |blocks: [&[u32]; 2]| {
        Partition::from_blocks(blocks.map(|block| block.iter().copied().map(StateId::new)))
    };
    assert_eq!(
        of([&[0, 1], &[1]]),
        Err(PartitionError::Repeated(StateId::new(1)))
    );
    assert_eq!(
        of([&[0], &[u32::MAX]]),
        Err(PartitionError::Missing(StateId::new(1)))
    );
    assert!(
        Dfa::empty(letters(1))
            .quotient(&Partition::discrete(2))
            .is_err()
    );
}

#[test]
fn results_past_a_limit_are_refused() {
    let twelfth_is_a = import(&compile("[ab]{11}a[ab]*"));
    let error = twelfth_is_a.reverse().determinize_within(1000).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the deterministic automaton exceeds the limit of 1000 states"
    );
    let wide = Dfa::new(Alphabet::new(0..10_000), 10_000, StateId::new(0), [], []).unwrap();
    assert_eq!(wide.complement().unwrap_err().unit, "transitions");
}

#[test]
fn a_long_chain_needs_no_stack() {
    let text = "ab".repeat(100_000);
    let chain = Dfa::prefix_tree(&Sample::from_strs([&text], []).unwrap());
    assert_eq!(chain.minimize(), chain);
    assert_eq!(
        chain.words().map(|word| word.len()).collect::<Vec<_>>(),
        [text.len()]
    );
    assert_eq!(
        chain
            .distinguishing_word(&Dfa::empty(letters(1)))
            .map(|word| word.concat()),
        Some(text)
    );
}

#[test]
fn isomorphism_takes_a_budget() {
    use gi_core::{Budget, Stop};

    let nfa = Nfa::maximal_canonical(&Sample::from_strs(["ab", "ac"], []).unwrap());
    assert_eq!(
        nfa.is_isomorphic_within(&nfa, &Budget::steps(100)),
        Ok(true)
    );
    assert_eq!(
        nfa.is_isomorphic_within(&nfa, &Budget::steps(1)),
        Err(Stop::StepLimit)
    );
}
