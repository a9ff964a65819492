//! Rates and cross-validation.

use std::convert::Infallible;
use std::time::Duration;

use gi_core::{
    Budget, Confusion, CrossValidation, CrossValidationError, Dfa, Learned, Sample, Stop,
};

fn memorise(train: &Sample, _: Budget) -> Result<Learned<Dfa>, Infallible> {
    Ok(Learned {
        model: Dfa::prefix_tree(train),
        report: (),
        stop: Stop::Finished,
    })
}

fn repeats() -> Sample {
    Sample::from_strs(["a", "b", "c", "a", "b", "c"], ["d", "e", "f"]).unwrap()
}

#[test]
fn bcr_is_the_harmonic_mean_of_both_rates() {
    let confusion = Confusion {
        true_positives: 1,
        false_negatives: 3,
        false_positives: 0,
        true_negatives: 4,
    };
    assert_eq!(
        (confusion.accuracy(), confusion.bcr()),
        (Some(0.625), Some(0.4))
    );
    assert_eq!(
        Confusion {
            true_negatives: 0,
            ..confusion
        }
        .bcr(),
        None
    );
}

#[test]
fn a_learner_that_memorises_gains_nothing_from_repeats() {
    let one_of_each = Confusion {
        false_negatives: 2,
        true_negatives: 1,
        ..Confusion::default()
    };
    let folds = CrossValidation::new(3)
        .run(&repeats(), memorise)
        .unwrap()
        .folds;
    assert_eq!(
        Vec::from_iter(folds.iter().map(|fold| fold.held_out)),
        [one_of_each; 3]
    );
}

#[test]
fn what_is_in_no_given_fold_is_always_trained_on() {
    let validated =
        CrossValidation::with_folds(vec![vec![0, 6], vec![1, 4]]).run(&repeats(), memorise);
    let expected = Confusion {
        true_positives: 1,
        false_negatives: 2,
        true_negatives: 1,
        false_positives: 0,
    };
    assert_eq!(validated.unwrap().total(), expected);
}

#[test]
fn impossible_folds_are_refused() {
    use CrossValidationError::{Folds, Position};
    for (validation, error) in [
        (
            CrossValidation::new(7),
            Folds {
                folds: 7,
                examples: 6,
            },
        ),
        (
            CrossValidation::new(0),
            Folds {
                folds: 0,
                examples: 6,
            },
        ),
        (
            CrossValidation::with_folds(vec![vec![0], vec![]]),
            Folds {
                folds: 2,
                examples: 6,
            },
        ),
        (
            CrossValidation::with_folds(vec![vec![0, 1], vec![1]]),
            Position(1),
        ),
        (
            CrossValidation::with_folds(vec![vec![0], vec![9]]),
            Position(9),
        ),
    ] {
        assert_eq!(validation.run(&repeats(), memorise), Err(error));
    }
}

#[test]
fn the_first_fold_does_not_get_all_the_time() {
    let hour = Duration::from_secs(3600);
    let words = Vec::from_iter((0..1000).map(|number| number.to_string()));
    let sample = Sample::from_strs(&words, []).unwrap();
    let refuse = |_: &Sample, share: Budget| Err::<Learned<Dfa>, _>(share.time_limit());
    let outcome = CrossValidation::new(1000)
        .budget(Budget::time(hour))
        .run(&sample, refuse);
    assert!(
        matches!(outcome, Err(CrossValidationError::Learner(Some(share))) if share <= hour / 2)
    );
}
