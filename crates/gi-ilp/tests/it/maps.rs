//! Sweeps of the phase-transition plane.

use std::fs;

use gi_ilp::maps::{MapError, Point, Shard, Sweep, grid, parse_points};
use gi_ilp::{Budget, Stop};

fn sweep() -> Sweep {
    Sweep::new(4, 100, grid(6..=8, 20..=21)).unwrap().draws(10)
}

#[test]
fn shards_and_damaged_files_resume_to_the_whole_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let kept = sweep().keep_in(folder.path());
    let part = kept
        .clone()
        .shard(Shard::new(1, 3).unwrap())
        .transition()
        .unwrap();
    assert_eq!((part.finished.len(), part.total), (2, 6));

    let file = folder
        .path()
        .join("transition-draws10-n4-N100-seed0/m6-L20-0.json");
    fs::write(file, "{\"cost\":1").unwrap();
    assert_eq!(kept.transition().unwrap(), sweep().transition().unwrap());
}

#[test]
fn a_sample_has_distinct_points_that_depend_on_its_seed() {
    let points = |count, seed| {
        let swept = sweep().sample(count, seed).transition().unwrap();
        Vec::from_iter(swept.measured().map(|(trial, _)| Point::from(trial.model)))
    };
    assert_eq!(points(7, 0), Vec::from_iter(grid(6..=8, 20..=21)));
    let drawn = points(3, 0);
    assert!(drawn.len() == 3 && drawn.windows(2).all(|pair| pair[0] != pair[1]));
    assert!((1..4).any(|seed| points(3, seed) != drawn));
}

#[test]
fn a_step_limit_is_given_as_the_reason_for_missing_trials() {
    let swept = sweep().budget(Budget::steps(1)).transition().unwrap();
    assert_eq!((swept.finished.len(), swept.stop), (0, Stop::StepLimit));
}

#[test]
fn points_are_read_as_spreadsheets_save_them() {
    let expected = [Point {
        literals: 8,
        constants: 16,
    }];
    for text in [
        "m,L\n8,16\n8,16",
        "My points\r\n\r\nl;M;share\r\n16;8.0;0,5\r\n;;\r\n",
        "note\tm\tL\nx\t 8\t16\n",
        "note,m,L\n\"a, b\",8,16\n",
    ] {
        assert_eq!(parse_points(text).unwrap(), expected, "{text}");
    }
    for text in ["m,L\n8,16\n\n8,x\n", "m,L\r\n8,16\r\n\r\n8.5,16\r\n"] {
        assert!(matches!(parse_points(text), Err(MapError::NotAPoint(4))));
    }
    assert!(matches!(parse_points("8,16"), Err(MapError::NoHeader)));
    assert!(matches!(parse_points("m,L"), Err(MapError::NoPoints)));
}
