//! EDSM on problems large enough for threads. gi-lattice checks its caches.

use gi_algos::generate::Abbadingo;
use gi_algos::{Edsm, Learned, Learner, SampleBuilder};

#[test]
fn it_recovers_a_target_from_a_dense_sample() {
    let problem = Abbadingo::new(64, 6000).generate().unwrap();
    let dfa = Edsm::new().learn(&problem.train).unwrap().model;
    assert!(dfa.is_consistent_with(&problem.train));
    assert!(dfa.score(&problem.test).accuracy() > Some(0.99));
}

#[test]
fn threads_do_not_change_a_step() {
    let sample = Abbadingo::new(64, 2000).generate().unwrap().train;
    let on = |threads| {
        let mut events = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        (
            pool.install(|| Edsm::new().learn_observed(&sample, |event| events.push(event))),
            events,
        )
    };
    assert_eq!(on(1), on(4));
}

#[test]
fn more_blue_states_than_a_batch_holds_are_all_scored() {
    let mut builder = SampleBuilder::new();
    builder.push([""; 0], false).unwrap();
    (0..70_000).for_each(|i| builder.push([format!("x{i}")], i % 2 == 0).unwrap());
    let sample = builder.build();
    let Learned { model, report, .. } = Edsm::new().learn(&sample).unwrap();
    assert!(model.is_consistent_with(&sample));
    assert_eq!(
        (model.state_count(), report.promotions, report.merges),
        (2, 1, 69_999)
    );
}
