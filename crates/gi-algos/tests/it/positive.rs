//! The learners from positive strings, against their definitions.

use std::collections::{BTreeMap, BTreeSet};

use gi_algos::gi_core::{Partition, Transition};
use gi_algos::{
    Dfa, Ecgi, EcgiModel, Factors, KReversible, KTestable, Learner, Mggi, Nfa, Renaming, Sample,
    Segment, StateId, Symbol,
};
use gi_core::strategies::{dfa, letters, sample, seeded, word};
use proptest::prelude::*;

fn positives(symbols: usize, rows: usize, length: usize) -> impl Strategy<Value = Sample> {
    sample(symbols, rows, length)
        .prop_map(|sample| sample.map_labels(|_| Some(true)).shrink_alphabet())
}

fn all_words(sample: &Sample, length: usize) -> impl Iterator<Item = Vec<Symbol>> {
    Dfa::universal(sample.alphabet().clone())
        .words()
        .take_while(move |word| word.len() <= length)
}

/// Two states that meet condition C1, C2a or C2b, found by trying every pair.
fn irreversible_pair(nfa: &Nfa, k: usize) -> Option<(StateId, StateId)> {
    let mut leaders = vec![BTreeSet::from([vec![]]); nfa.state_count()];
    for _ in 0..k {
        let shorter = std::mem::replace(&mut leaders, vec![BTreeSet::new(); nfa.state_count()]);
        for Transition { from, symbol, to } in nfa.transitions() {
            leaders[to.index()].extend(
                shorter[from.index()]
                    .iter()
                    .map(|word| [word, &[symbol][..]].concat()),
            );
        }
    }
    let must_merge = |&(p, q): &(StateId, StateId)| {
        let are_rivals =
            |edge: Transition| edge.to == p && nfa.edges(edge.from).contains(&(edge.symbol, q));
        let meet = nfa.is_accepting(p) && nfa.is_accepting(q)
            || nfa.edges(p).iter().any(|edge| nfa.edges(q).contains(edge));
        nfa.transitions().any(are_rivals)
            || meet && !leaders[p.index()].is_disjoint(&leaders[q.index()])
    };
    nfa.states()
        .flat_map(|q| StateId::range(q.index()).map(move |p| (p, q)))
        .find(must_merge)
}

/// Definition 2.6, on the canonical automaton.
fn is_reversible(dfa: &Dfa, k: usize) -> bool {
    let dfa = dfa.minimize();
    let from = |state| {
        Dfa::new(
            dfa.alphabet().clone(),
            dfa.state_count(),
            state,
            dfa.accepting_states(),
            dfa.transitions(),
        )
        .unwrap()
    };
    let words = Dfa::universal(dfa.alphabet().clone())
        .words()
        .take_while(|word| word.len() <= k);
    words.filter(|word| word.len() == k).all(|word| {
        let ends = BTreeSet::from_iter(dfa.states().filter_map(|state| dfa.walk(state, &word)));
        let share_a_tail = |p, q| {
            from(p)
                .intersection(&from(q))
                .unwrap()
                .words()
                .next()
                .is_some()
        };
        ends.iter()
            .all(|&p| ends.range(..p).all(|&q| !share_a_tail(p, q)))
    })
}

/// ECGI as it is defined, with a state's symbol and targets in one list.
#[derive(Default)]
struct NaiveEcgi {
    states: Vec<(Symbol, BTreeSet<usize>, bool)>,
}

/// The next state, whether a symbol is read, and whether the rule is a match.
type Rule = (usize, bool, bool);

impl NaiveEcgi {
    fn best(
        &self,
        state: usize,
        rest: &[Symbol],
        known: &mut BTreeMap<(usize, usize), (usize, Option<Rule>)>,
    ) -> (usize, Option<Rule>) {
        let (_, targets, accepts) = &self.states[state];
        if let Some(&answer) = known
            .get(&(state, rest.len()))
            .or((*accepts && rest.is_empty()).then_some(&(0, None)))
        {
            return answer;
        }
        let reading = |is_match| {
            let fits = move |to: &&usize| {
                rest.first()
                    .is_some_and(|&symbol| (self.states[**to].0 == symbol) == is_match)
            };
            targets
                .iter()
                .filter(fits)
                .map(move |&to| (to, true, is_match))
        };
        let rules = reading(true)
            .chain(reading(false))
            .chain(targets.iter().map(|&to| (to, false, false)));
        let rules = rules.chain(rest.first().map(|_| (state, true, false)));
        let cost = |rule: Rule| {
            (
                usize::from(!rule.2) + self.best(rule.0, &rest[usize::from(rule.1)..], known).0,
                Some(rule),
            )
        };
        let answer = rules
            .map(cost)
            .min_by_key(|answer| answer.0)
            .unwrap_or((usize::MAX / 2, None));
        *known.entry((state, rest.len())).or_insert(answer)
    }

    fn push(&mut self, word: &[Symbol]) {
        self.states
            .resize(self.states.len().max(1), Default::default());
        let (mut known, mut state, mut read, mut matches) = (BTreeMap::new(), 0, 0, Vec::new());
        while let Some((to, reads, is_match)) = self.best(state, &word[read..], &mut known).1 {
            matches.extend(reads.then_some(is_match.then_some(to)));
            (state, read) = (to, read + usize::from(reads));
        }
        state = 0;
        for (&symbol, matched) in word.iter().zip(matches) {
            let to = matched.unwrap_or(self.states.len());
            self.states
                .extend(matched.is_none().then(|| (symbol, BTreeSet::new(), false)));
            self.states[std::mem::replace(&mut state, to)].1.insert(to);
        }
        self.states[state].2 = true;
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn k_testable_is_its_segments(sample in positives(3, 8, 7), k in 1..5usize) {
        let learned = KTestable::new().k(k).learn(&sample).unwrap();
        let (seen, names) = (&learned.report, |word: &[Symbol]| sample.alphabet().spell(word));
        let tally = |parts: &dyn Fn(&[Symbol]) -> Vec<&[Symbol]>| {
            let mut counts = BTreeMap::new();
            sample.positives().flat_map(parts).for_each(|part| *counts.entry(names(part)).or_insert(0) += 1);
            counts
        };
        let short = tally(&|word| Vec::from_iter((word.len() + 1 < k).then_some(word)));
        let initial = tally(&|word| Vec::from_iter(word.get(..k - 1)));
        let last = tally(&|word| Vec::from_iter(word.len().checked_sub(k - 1).map(|start| &word[start..])));
        let factors = tally(&|word| word.windows(k).collect());
        let listed = |segments: Vec<Segment<'_>>| BTreeMap::from_iter(segments.iter().map(|s| (s.symbols.concat(), s.count)));
        let found = [seen.short_strings(), seen.initial_segments(), seen.final_segments(), seen.factors()].map(listed);
        prop_assert_eq!(found.each_ref(), [&short, &initial, &last, &factors]);
        for word in all_words(&sample, 5) {
            let expected = word.len().checked_sub(k - 1).map_or(short.contains_key(&names(&word)), |start| {
                initial.contains_key(&names(&word[..k - 1]))
                    && last.contains_key(&names(&word[start..]))
                    && word.windows(k).all(|factor| factors.contains_key(&names(factor)))
            });
            prop_assert_eq!([learned.model.accepts_symbols(&word), seen.accepts(names(&word).chars())], [expected; 2]);
        }
    }

    #[test]
    fn k_testable_is_incremental_and_gives_n_grams(sample in positives(9, 12, 6), k in 1..4usize) {
        let mut seen = Factors::new(k).unwrap();
        sample.positives().for_each(|word| seen.push(sample.alphabet().decode(word)).unwrap());
        prop_assert_eq!(seen.to_dfa(), KTestable::new().k(k).learn(&sample).unwrap().model);
        for word in sample.positives().map(|word| sample.alphabet().decode(word)) {
            let next = |at| seen.ngram_probability(&word[..at], word.get(at).map(String::as_str)).unwrap();
            let product: f64 = (0..=word.len()).map(next).product();
            prop_assert!((product / seen.to_pfa().probability(&word) - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn k_reversible_makes_the_merges_of_the_report(sample in positives(12, 14, 3), deep in positives(2, 6, 6), k in 0..4usize) {
        for sample in [sample, deep] {
            let tree = Dfa::prefix_tree(&sample);
            let mut partition = Partition::discrete(tree.state_count());
            while let Some((p, q)) = irreversible_pair(&tree.quotient(&partition).unwrap(), k) {
                partition = partition.merge_blocks(p, q);
            }
            let learned = KReversible::new().k(k).learn(&sample).unwrap();
            prop_assert_eq!(learned.model, tree.quotient(&partition).unwrap().determinize().unwrap().minimize());
            prop_assert_eq!(learned.report, partition);
        }
    }

    #[test]
    fn k_reversible_gives_the_smallest_reversible_language(target in dfa(4, 2), k in 0..3usize, count in 1..12usize) {
        prop_assert_eq!(is_reversible(&target, k), irreversible_pair(target.minimize().as_nfa(), k).is_none());
        let mut sample = Sample::new(target.alphabet().clone());
        target.words().take(count).for_each(|word| sample.push(&word, true).unwrap());
        let learned = KReversible::new().k(k).learn(&sample).unwrap().model;
        prop_assert!(is_reversible(&learned, k));
        prop_assert!(!is_reversible(&target, k) || learned.is_subset(&target).unwrap());
    }

    #[test]
    fn testable_languages_are_reversible(sample in positives(2, 6, 6), k in 0..4usize) {
        for order in 1..=k + 1 {
            prop_assert!(is_reversible(&KTestable::new().k(order).learn(&sample).unwrap().model, k));
        }
    }

    #[test]
    fn finer_renamings_give_smaller_languages(sample in positives(3, 6, 6)) {
        let language = |renaming| Mggi::new().morphism(renaming).learn(&sample).unwrap().model.determinize().unwrap();
        let local = KTestable::new().k(2).learn(&sample).unwrap().model;
        prop_assert!(language(Renaming::Identity).is_equivalent(&local));
        for renaming in [Renaming::Run, Renaming::Position, Renaming::PositionModulo(2), Renaming::Interval(3)] {
            prop_assert!(language(renaming).is_consistent_with(&sample) && language(renaming).is_subset(&local).unwrap());
        }
        prop_assert!(language(Renaming::Position).is_subset(&language(Renaming::PositionModulo(2))).unwrap());
    }

    /// Property 2.1 too: the naive version has one symbol a state, and would not end on a cycle.
    #[test]
    fn ecgi_follows_its_definition(sample in positives(3, 10, 9), probe in word(4, 8)) {
        prop_assume!(!sample.is_empty());
        let (learned, mut naive) = (Ecgi::new().learn(&sample).unwrap(), NaiveEcgi::default());
        sample.positives().for_each(|word| naive.push(word));
        let states = StateId::range(naive.states.len()).zip(&naive.states);
        let transitions = states.clone().flat_map(|(from, state)| state.1.iter().map(move |&to| (from, to)));
        let transitions = transitions.map(|(from, to)| Transition::new(from, naive.states[to].0, StateId::from_index(to)));
        let accepting = states.filter(|(_, state)| state.2).map(|(id, _)| id);
        let expected = Nfa::new(sample.alphabet().clone(), naive.states.len(), [StateId::new(0)], accepting, transitions);
        prop_assert_eq!(&learned.model, &expected.unwrap());

        let names = letters(4).decode(&probe);
        let correction = learned.report.parse(&names).unwrap().unwrap();
        let probe = Vec::from_iter(names.iter().map(|name| sample.alphabet().symbol(name).unwrap_or(Symbol::new(9))));
        prop_assert_eq!(correction.errors(), naive.best(0, &probe, &mut BTreeMap::new()).0);
        prop_assert!(learned.model.accepts(correction.corrected()));

        let (language, pfa) = (learned.model.determinize().unwrap(), learned.report.to_pfa());
        prop_assert!(learned.report.to_grammar().to_nfa().unwrap().determinize().unwrap().is_equivalent(&language));
        let total: f64 = language.words().map(|word| pfa.probability(sample.alphabet().decode(&word))).sum();
        prop_assert!((total - 1.0).abs() < 1e-9);
        prop_assert!(pfa.with_smoothing(learned.report.error_rates()).unwrap().probability(&names) > 0.0);
    }
}

#[test]
fn a_wide_window_takes_linear_work() {
    let sample = Sample::from_strs(["ab".repeat(100_000)], []).unwrap();
    assert_eq!(
        KTestable::new()
            .k(150_000)
            .learn(&sample)
            .unwrap()
            .model
            .state_count(),
        150_001
    );
    assert_eq!(
        KTestable::new()
            .k(usize::MAX)
            .learn(&sample)
            .unwrap()
            .model
            .state_count(),
        200_001
    );
    assert!(KTestable::new().k(0).learn(&sample).is_err());
}

#[test]
fn the_default_k_never_accepts_everything() {
    let sample = Sample::from_strs((0..20).map(|length| "a".repeat(length)), []).unwrap();
    let learned = KTestable::new().learn(&sample).unwrap();
    assert_eq!(
        (
            learned.report.k(),
            learned.model.accepts_str(&"a".repeat(20))
        ),
        (24, false)
    );
}

#[test]
fn ecgi_counts_more_errors_than_sixteen_bits_hold() {
    let mut model = EcgiModel::new();
    assert_eq!(model.parse(["a"]), Ok(None));
    model.push(vec!["a"; 40_000]).unwrap();
    assert_eq!(model.parse(["a", "b"]).unwrap().unwrap().errors(), 39_999);
    assert!(
        model
            .push(vec!["b"; 40_000])
            .unwrap_err()
            .to_string()
            .contains("exceeds the limit")
    );
}
