//! Rates and cross-validation.

use gi_algos::evaluate::{Confusion, CrossValidation, CrossValidationError};
use gi_algos::{Budget, Learner, Rpni, Sample};

#[test]
fn bcr_is_the_harmonic_mean_of_both_rates() {
    let confusion =
        Confusion { true_positives: 1, false_negatives: 3, false_positives: 0, true_negatives: 4 };
    assert_eq!((confusion.accuracy(), confusion.bcr()), (Some(0.625), Some(0.4)));
    assert_eq!(Confusion { true_negatives: 0, ..confusion }.bcr(), None);
}

#[test]
fn a_learner_that_memorises_gains_nothing_from_repeats() {
    let sample = Sample::from_strs(["a", "b", "c", "a", "b", "c"], ["d", "e", "f"]).unwrap();
    let memorise = |train: &Sample| Rpni::new().budget(Budget::steps(0)).learn(train);
    let one_of_each = Confusion { false_negatives: 2, true_negatives: 1, ..Confusion::default() };
    assert_eq!(CrossValidation::new(3).run(&sample, memorise).unwrap().folds, [one_of_each; 3]);
    assert_eq!(
        CrossValidation::new(7).run(&sample, memorise),
        Err(CrossValidationError::Folds { folds: 7, strings: 6 })
    );
}
