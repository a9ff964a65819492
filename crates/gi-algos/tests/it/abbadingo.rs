//! The Abbadingo generator.

use std::collections::HashSet;

use gi_algos::generate::{Abbadingo, GenerateError};

#[test]
fn problems_follow_the_competitions_recipe() {
    let problem = Abbadingo::new(32, 600).seed(3).generate().unwrap();
    let target = &problem.target;
    assert!(target.is_complete() && target.state_count() <= 40);
    assert!(target.minimize().complete().unwrap().is_isomorphic(target));
    let mut reached = HashSet::from([target.initial_state()]);
    for depth in 0..8 {
        assert!(reached.len() < target.state_count(), "the depth is {depth}");
        reached.extend(
            reached
                .clone()
                .into_iter()
                .flat_map(|state| target.edges(state))
                .map(|edge| edge.1),
        );
    }
    assert_eq!(reached.len(), target.state_count());

    let words: HashSet<_> = problem
        .train
        .rows()
        .chain(problem.test.rows())
        .map(|row| row.word)
        .collect();
    assert_eq!((problem.train.len(), words.len()), (600, 2400));
    let longest = words.iter().filter(|word| word.len() == 13).count();
    assert!(words.iter().all(|word| word.len() <= 13) && (1100..1300).contains(&longest));
    assert!(target.is_consistent_with(&problem.train) && target.is_consistent_with(&problem.test));
}

#[test]
fn the_seed_decides_the_problem() {
    let draw = |seed| Abbadingo::new(8, 50).seed(seed).generate().unwrap();
    assert!(draw(1) == draw(1) && draw(1) != draw(2));
}

#[test]
fn every_small_size_has_a_problem() {
    (2..20).for_each(|states| {
        assert_eq!(
            Abbadingo::new(states, 20).generate().unwrap().train.len(),
            20
        )
    });
}

#[test]
fn a_structurally_complete_sample_ends_in_every_accepting_state() {
    for seed in 0..10 {
        let problem = Abbadingo::new(8, 30)
            .structurally_complete(true)
            .seed(seed)
            .generate()
            .unwrap();
        let ends = problem.target.end_states(&problem.train);
        assert!(
            problem
                .target
                .accepting_states()
                .all(|state| ends.contains(&Some(state)))
        );
    }
}

#[test]
fn impossible_problems_are_refused() {
    assert!(matches!(
        Abbadingo::new(1, 1).generate(),
        Err(GenerateError::OutOfRange { min: 2, .. })
    ));
    assert!(matches!(
        Abbadingo::new(4, 256).generate(),
        Err(GenerateError::OutOfRange { max: 255, .. })
    ));
    assert!(matches!(
        Abbadingo::new(16, 2).structurally_complete(true).generate(),
        Err(GenerateError::NotFound(_))
    ));
}
