//! The StaMinA generator.

use std::collections::HashSet;

use gi_algos::generate::{GenerateError, Stamina};

#[test]
fn problems_follow_the_competitions_recipe() {
    for symbols in [2, 50] {
        let generator = Stamina::new(symbols, 2000).test_size(500).seed(4);
        let problem = generator.generate().unwrap();
        let target = &problem.target;
        assert!((50..60).contains(&target.state_count()) && target.minimize() == *target);
        assert!(
            target.is_consistent_with(&problem.train) && target.is_consistent_with(&problem.test)
        );
        assert_eq!(
            [problem.train.count_of(&true), problem.test.count_of(&false)],
            [1000, 250]
        );

        let mut words: HashSet<_> = problem.train.rows().map(|row| row.word).collect();
        assert!(words.len() < 2000 && problem.test.rows().all(|row| words.insert(row.word)));
        assert_eq!(generator.generate().as_ref(), Ok(&problem));
    }
}

#[test]
fn impossible_problems_are_refused() {
    assert!(matches!(
        Stamina::new(1, 10).generate(),
        Err(GenerateError::OutOfRange { min: 2, .. })
    ));
}
