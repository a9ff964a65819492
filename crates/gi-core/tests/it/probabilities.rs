//! Probabilistic automata, against sums over every path.

use gi_core::strategies::{self, seeded};
use gi_core::{
    Dfa, MAX_SURPRISAL, Model, Nfa, Pfa, PfaError, Sample, Smoothing, StateId, Symbol, Transition,
};
use proptest::prelude::*;

const EDITS: Smoothing = Smoothing::Edits {
    insertion: 0.1,
    deletion: 0.2,
    substitution: 0.15,
};

/// A transition is likelier to write any other symbol than its own.
const GARBLING: Smoothing = Smoothing::Edits {
    insertion: 0.1,
    deletion: 0.1,
    substitution: 0.8,
};

/// Weights that differ, on the transitions that `keep` picks. Every state can stop.
fn weighted(nfa: &Nfa, keep: impl Fn(&Transition) -> bool) -> Pfa {
    let stops = nfa
        .states()
        .map(|state| (state, 0.1 + f64::from(state.number())));
    let transitions = nfa
        .transitions()
        .filter(keep)
        .zip((1..).map(|step| f64::from(step) / 3.0));
    Pfa::new(
        nfa.alphabet().clone(),
        nfa.state_count(),
        nfa.initial_states()[0],
        stops,
        transitions,
    )
    .unwrap()
}

fn smoothed_pfa() -> impl Strategy<Value = Pfa> {
    let nfa = prop_oneof![
        strategies::nfa(4, 2),
        strategies::dfa(4, 2).prop_map(Nfa::from)
    ];
    (
        nfa,
        prop::sample::select(&[Smoothing::None, Smoothing::BACKOFF, EDITS, GARBLING]),
    )
        .prop_map(|(nfa, smoothing)| {
            let has_edits = matches!(smoothing, Smoothing::Edits { .. });
            weighted(&nfa, |edge| !has_edits || edge.from < edge.to)
                .with_smoothing(smoothing)
                .unwrap()
        })
}

fn sum_over_paths(
    pfa: &Pfa,
    state: StateId,
    word: &[Symbol],
    [insertion, deletion, substitution]: [f64; 3],
) -> f64 {
    let rest = |state, word| sum_over_paths(pfa, state, word, [insertion, deletion, substitution]);
    let scale = (1.0 - insertion) / pfa.total_weight(state);
    let known = pfa.alphabet().len() as f64;
    let mut sum = match word {
        [] => scale * pfa.stop_weight(state),
        [_, tail @ ..] => insertion / (known + 1.0) * rest(state, tail),
    };
    for (edge, weight) in pfa.transitions().filter(|(edge, _)| edge.from == state) {
        if deletion > 0.0 {
            sum += scale * weight * deletion * rest(edge.to, word);
        }
        if let [first, tail @ ..] = word {
            let writes = if *first == edge.symbol {
                1.0 - deletion - substitution
            } else {
                substitution / known
            };
            sum += scale * weight * writes * rest(edge.to, tail);
        }
    }
    sum
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn probabilities_are_sums_over_paths(pfa in smoothed_pfa(), word in strategies::word(2, 4)) {
        prop_assume!(pfa.smoothing() != Smoothing::BACKOFF);
        let rates = match pfa.smoothing() {
            Smoothing::Edits { insertion, deletion, substitution } => [insertion, deletion, substitution],
            _ => [0.0; 3],
        };
        let expected = sum_over_paths(&pfa, pfa.initial_state(), &word, rates);
        prop_assert!((pfa.probability(pfa.alphabet().decode(&word)) - expected).abs() < 1e-12);
    }

    #[test]
    fn what_comes_next_adds_up_to_one(pfa in smoothed_pfa(), word in strategies::word(3, 4)) {
        let mut names = strategies::letters(3).decode(&word);
        let Some(next) = pfa.next_symbol(&names) else {
            prop_assert_eq!(pfa.smoothing(), Smoothing::None);
            return Ok(());
        };
        prop_assert!((next.symbols.iter().sum::<f64>() + next.end + next.unknown - 1.0).abs() < 1e-9);
        names.push("b".into());
        let surprisal = pfa.explain(&names).surprisals[word.len()];
        prop_assert!((surprisal - (-next.symbols[1].log2()).min(MAX_SURPRISAL)).abs() < 1e-9);
    }

    #[test]
    fn saving_changes_no_score(pfa in smoothed_pfa(), sample in strategies::sample(3, 6, 5)) {
        let text = Model::from(pfa.clone()).to_json();
        let Model::Pfa(loaded) = Model::parse(&text).unwrap() else { panic!("another kind") };
        prop_assert_eq!(loaded.log2_probabilities(&sample), pfa.log2_probabilities(&sample));
        prop_assert_eq!(Model::from(loaded).to_json(), text);
    }

    #[test]
    fn the_likeliest_next_event_is_that_of_the_whole_distribution(pfa in smoothed_pfa(), sample in strategies::sample(3, 6, 5)) {
        let expected = sample.rows().map(|row| {
            let next = pfa.next_symbol(sample.alphabet().decode(row.word))?;
            let symbol = next.likeliest();
            Some((symbol, symbol.map_or(next.end, |symbol| next.symbols[symbol.index()])))
        });
        prop_assert_eq!(pfa.likeliest_next(&sample), Vec::from_iter(expected));
    }

    #[test]
    fn a_score_is_that_of_the_explanation(pfa in smoothed_pfa(), sample in strategies::sample(3, 6, 5)) {
        let explained = sample.rows().map(|row| pfa.explain(sample.alphabet().decode(row.word)).score());
        prop_assert_eq!(pfa.anomaly_scores(&sample), Vec::from_iter(explained));
    }
}

#[test]
fn perplexity_is_per_event_and_survives_long_strings() {
    let sample = Sample::from_strs(["ab".repeat(50_000)], ["zz".into()]).unwrap();
    let pfa = Pfa::from_counts(&Dfa::universal(sample.alphabet().clone()), &sample);
    assert!((pfa.perplexity(&sample).unwrap() - 2.0).abs() < 1e-3);
}

#[test]
fn bad_weights_and_rates_are_refused() {
    let state = StateId::new(0);
    let with_weight = |weight| Pfa::new(strategies::letters(1), 1, state, [(state, weight)], []);
    assert!(
        [-1.0, f64::NAN, f64::INFINITY]
            .into_iter()
            .all(|weight| with_weight(weight).is_err())
    );
    let cyclic = weighted(Dfa::universal(strategies::letters(1)).as_nfa(), |_| true);
    assert_eq!(
        cyclic.with_smoothing(EDITS),
        Err(PfaError::Smoothing(
            "error rules need an automaton without cycles"
        ))
    );
}
