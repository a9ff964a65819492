//! Baum-Welch, and the choice among probabilistic learners.

use gi_algos::generate::{GenerateError, random_strings};
use gi_algos::{
    Alergia, Alphabet, BaumWelch, BestFit, Budget, Candidate, LearnError, Learner, Pfa, Sample,
    StateId, Stop, Symbol,
};
use gi_core::Transition;

/// Moves are a source, a symbol, a target and a weight. Every state stops with weight 1.
fn source(states: usize, moves: &[(u32, u32, u32, f64)]) -> Pfa {
    let transitions = moves.iter().map(|&(from, symbol, to, weight)| {
        let [from, to] = [from, to].map(StateId::new);
        (Transition::new(from, Symbol::new(symbol), to), weight)
    });
    let stops = StateId::range(states).map(|state| (state, 1.0));
    let alphabet = Alphabet::new(["a", "b", "c"]);
    Pfa::new(alphabet, states, StateId::new(0), stops, transitions).unwrap()
}

/// One of two dice is picked unseen and thrown from then on. No finite DFA has this distribution.
fn dice() -> Pfa {
    let first = [(1, 0, 1, 12.0), (1, 1, 1, 4.0), (1, 2, 1, 8.0)];
    let second = [(2, 0, 2, 4.0), (2, 1, 2, 12.0), (2, 2, 2, 8.0)];
    source(
        3,
        &[&[(0, 2, 1, 9.0), (0, 2, 2, 9.0)][..], &first, &second].concat(),
    )
}

/// What comes next depends on the parity of `a`, which no n-gram knows.
fn parity() -> Pfa {
    let even = [(0, 0, 1, 2.0), (0, 1, 0, 6.0), (0, 2, 0, 1.0)];
    let odd = [(1, 0, 0, 2.0), (1, 1, 1, 1.0), (1, 2, 1, 6.0)];
    source(2, &[even, odd].concat())
}

/// By what share the model's perplexity on new strings is above the source's.
fn excess(model: &Pfa, source: &Pfa) -> f64 {
    let test = random_strings(source, 2000, 99).unwrap();
    model.perplexity(&test).unwrap() / source.perplexity(&test).unwrap() - 1.0
}

#[test]
fn a_hidden_state_is_found_and_chosen() {
    let sample = random_strings(&dice(), 400, 0).unwrap();
    let learner = BestFit::new().budget(Budget::steps(10_000_000));
    let learned = learner.learn(&sample).unwrap();
    assert_eq!(
        learned.report.chosen.unwrap().candidate,
        Candidate::BaumWelch
    );
    let hidden = excess(&learned.model, &dice());
    let merged = excess(&Alergia::new().learn(&sample).unwrap().model, &dice());
    assert!(
        hidden < 0.005 && merged > 3.0 * hidden,
        "{hidden}, {merged}"
    );
}

#[test]
fn a_small_deterministic_model_is_kept_where_it_predicts_as_well() {
    let sample = random_strings(&parity(), 1000, 0).unwrap();
    let learner = BestFit::new().budget(Budget::steps(4_000_000));
    let model = learner.learn(&sample).unwrap().model;
    assert!(
        model.as_dfa().is_some() && model.state_count() <= 4,
        "{model}"
    );
    assert!(excess(&model, &parity()) < 0.01);
}

#[cfg(feature = "parallel")]
#[test]
fn threads_and_the_order_of_rows_change_nothing() {
    let sample = random_strings(&dice(), 30, 1).unwrap();
    let mut reversed = Sample::new(sample.alphabet().clone());
    for row in sample.rows().rev() {
        reversed.push(row.word, true).unwrap();
    }
    let [first, second] = [(1, sample), (3, reversed)].map(|(threads, sample)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let learner = BaumWelch::new().budget(Budget::steps(1_000_000));
        pool.build()
            .unwrap()
            .install(|| learner.learn(&sample).unwrap().model)
    });
    assert_eq!(first, second);
}

#[test]
fn tiny_samples_and_spent_budgets_still_give_a_distribution() {
    let budgets = [
        Budget::steps(0),
        Budget::time(std::time::Duration::ZERO),
        Budget::steps(200_000),
    ];
    for words in [&[""][..], &["", ""], &["ab"], &["ab", "ba", "", "abc"]] {
        let sample = Sample::from_strs(words.iter().copied(), ["z"]).unwrap();
        for budget in budgets.clone() {
            let hidden = BaumWelch::new()
                .budget(budget.clone())
                .learn(&sample)
                .unwrap();
            let chosen = BestFit::new()
                .budget(budget.clone())
                .learn(&sample)
                .unwrap();
            assert!(budget.step_limit() != Some(0) || hidden.stop == Stop::StepLimit);
            for model in [hidden.model, chosen.model] {
                let next = model.next_symbol("ab".chars()).unwrap();
                let total = next.symbols.iter().sum::<f64>() + next.end + next.unknown;
                assert!((total - 1.0).abs() < 1e-9, "{words:?}");
                assert!(model.perplexity(&sample).unwrap() < 6.0, "{words:?}");
            }
        }
    }
    let none = Sample::from_strs([], ["a"]).unwrap();
    assert_eq!(
        BaumWelch::new().learn(&none).err(),
        Some(LearnError::NoPositives)
    );
    assert_eq!(
        BestFit::new().learn(&none).err(),
        Some(LearnError::NoPositives)
    );
}

#[test]
fn too_many_strings_are_refused_before_any_is_drawn() {
    let error = random_strings(&dice(), 100_000_000, 0).unwrap_err();
    assert!(matches!(error, GenerateError::OutOfRange { .. }));
}
