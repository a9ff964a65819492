//! The anytime search.

use gi_algos::generate::{Abbadingo, Problem, Stamina};
use gi_algos::{Budget, Dfa, Edsm, Learner, Noise, Sample, Search, Stop};
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

fn score(dfa: &Dfa, problem: &Problem) -> f64 {
    dfa.score(&problem.test).bcr().unwrap()
}

/// Of a few problems that EDSM fails on, the search must solve most.
fn assert_beats_edsm(generate: impl Fn(u64) -> Problem) {
    let is_too_sparse =
        |problem: &Problem| score(&Edsm::new().learn(&problem.train).unwrap().model, problem) < 0.9;
    let problems: Vec<Problem> = (0..40)
        .map(generate)
        .filter(is_too_sparse)
        .take(3)
        .collect();
    let is_solved = |problem: &&Problem| {
        let found = Search::new()
            .budget(Budget::steps(60_000_000))
            .learn(&problem.train)
            .unwrap();
        assert!(found.model.is_consistent_with(&problem.train));
        score(&found.model, problem) > 0.95 && found.report.explains_sample()
    };
    assert!(problems.iter().filter(is_solved).count() >= 2);
}

#[test]
fn it_solves_sparse_uniform_samples() {
    assert_beats_edsm(|seed| Abbadingo::new(32, 700).seed(seed).generate().unwrap());
}

#[test]
fn it_solves_them_over_three_symbols_too() {
    // A symbol that no string uses is enough to leave the rows of bits for the merge engine.
    assert_beats_edsm(|seed| {
        let mut problem = Abbadingo::new(16, 260).seed(seed).generate().unwrap();
        let mut wider = Sample::new(gi_algos::Alphabet::new(0..3));
        problem
            .train
            .rows()
            .for_each(|row| wider.push(row.word, row.label.copied()).unwrap());
        problem.train = wider;
        problem
    });
}

#[test]
fn it_solves_random_walks_over_many_symbols() {
    assert_beats_edsm(|seed| {
        Stamina::new(30, 1200)
            .states(20)
            .test_size(400)
            .seed(seed)
            .generate()
            .unwrap()
    });
}

#[test]
fn an_easy_sample_costs_no_more_than_edsm() {
    let sample = Abbadingo::new(16, 3000).generate().unwrap().train;
    let (found, greedy) = (
        Search::new().learn(&sample).unwrap(),
        Edsm::new().learn(&sample).unwrap(),
    );
    assert_eq!((found.model, found.stop), (greedy.model, Stop::Finished));
    assert_eq!(
        found.report.steps as usize,
        greedy.report.merges + greedy.report.promotions
    );
}

#[test]
fn threads_and_row_order_change_nothing_even_at_a_step_limit() {
    let sample = Abbadingo::new(32, 350).generate().unwrap().train;
    let mut reversed = Sample::new(sample.alphabet().clone());
    sample
        .rows()
        .rev()
        .for_each(|row| reversed.push(row.word, row.label.copied()).unwrap());
    let on = |threads, sample| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Search::new()
                .budget(Budget::steps(20_000_000))
                .learn(sample)
        })
        .unwrap()
    };
    assert_eq!(on(1, &sample), on(3, &reversed));
}

#[test]
fn flipped_labels_are_reported_not_memorised() {
    let problem = Abbadingo::new(16, 1000).generate().unwrap();
    let mut index = 0..;
    let noisy = problem
        .train
        .clone()
        .map_labels(|label| label.map(|label| label ^ (index.next().unwrap() % 50 == 7)));
    let found = Search::new()
        .noise(Noise::Share(0.03))
        .learn(&noisy)
        .unwrap();
    assert_eq!(
        found.report.mislabelled,
        Vec::from_iter((7..1000).step_by(50))
    );
    assert!(score(&found.model, &problem) > 0.99);
}

#[test]
fn the_allowance_decides_whether_a_contradiction_is_an_error() {
    let sample = Sample::from_strs(["a", "a", "a"], ["a", "a", "b"]).unwrap();
    assert!(
        Search::new()
            .noise(Noise::Errors(1))
            .learn(&sample)
            .is_err()
    );
    assert_eq!(
        Search::new()
            .noise(Noise::Errors(2))
            .learn(&sample)
            .unwrap()
            .report
            .mislabelled,
        [3, 4]
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn it_keeps_its_allowance_and_only_improves_on_edsm(
        sample in prop_oneof![sample(1, 8, 12), sample(2, 30, 7), sample(7, 20, 4)],
        errors in 0..3u64,
        steps in prop_oneof![100..100_000u64, Just(2_000_000)],
    ) {
        let run = |steps| Search::new().noise(Noise::Errors(errors)).budget(Budget::steps(steps)).learn(&sample).unwrap();
        let (short, long) = (run(steps / 2), run(steps));
        prop_assert_eq!(long.model.score(&sample).errors(), long.report.mislabelled.len() as u64);
        prop_assert!(long.report.mislabelled.len() as u64 <= errors && long.report.model_bits <= short.report.model_bits);
        prop_assert_eq!(long.report.greedy_states, Edsm::new().learn(&sample).unwrap().model.state_count());
    }
}
