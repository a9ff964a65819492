//! Learning and testing running systems.

use std::convert::Infallible;

use gi_algos::active::{ExploreError, Explorer, Simulation, System, TestSuite};
use gi_algos::generate::{random_traces, tomita};
use gi_algos::identify::LStar;
use gi_algos::{
    Alphabet, Budget, Dfa, Learner, Mealy, MealyMachine, Model, MooreMachine, Noise, StateId, Stop,
    Symbol, Traces, Vouching,
};
use gi_core::Transition;
use gi_core::internal::random;
use gi_core::strategies::{dfa, letters, seeded};
use proptest::prelude::*;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// A machine over two outputs, from the target and the output of each state and input.
fn machine(inputs: usize, steps: &[(usize, u32)]) -> MealyMachine {
    let states = steps.len() / inputs;
    let transitions = steps.iter().enumerate().map(|(at, &(to, output))| {
        let from = StateId::from_index(at / inputs);
        let to = StateId::from_index(to % states);
        let transition = Transition::new(from, Symbol::from_index(at % inputs), to);
        (transition, Symbol::new(output))
    });
    let initial = StateId::new(0);
    MealyMachine::new(letters(inputs), letters(2), states, initial, transitions).unwrap()
}

/// Steps of which most give one output, so that states are hard to tell apart.
fn steps(count: usize) -> impl Strategy<Value = Vec<(usize, u32)>> {
    let output = prop::bool::weighted(0.2).prop_map(u32::from);
    prop::collection::vec((0..60usize, output), count)
}

fn random_machine(states: usize, inputs: usize, seed: u64) -> MealyMachine {
    let mut rng = random::stream(seed, 0);
    let step = |_| (rng.random_range(0..states), rng.random_range(0..2));
    machine(inputs, &Vec::from_iter((0..states * inputs).map(step)))
}

#[derive(Debug, thiserror::Error)]
#[error("unplugged")]
struct Unplugged;

/// A simulation that counts what it is sent, may give wrong outputs, and may fail.
#[derive(Clone)]
struct Device<'m> {
    simulation: Simulation<'m>,
    noise: f64,
    rng: ChaCha8Rng,
    cost: u64,
    life: u64,
}

impl<'m> Device<'m> {
    fn new(machine: &'m MealyMachine) -> Self {
        Self {
            simulation: machine.into(),
            noise: 0.0,
            rng: random::stream(0, 1),
            cost: 0,
            life: u64::MAX,
        }
    }

    fn pay(&mut self) -> Result<(), Unplugged> {
        self.cost += 1;
        (self.cost <= self.life).then_some(()).ok_or(Unplugged)
    }
}

impl<'m> System for Device<'m> {
    type Input = String;
    type Output = &'m str;
    type Error = Unplugged;

    fn reset(&mut self) -> Result<(), Unplugged> {
        let Ok(()) = self.simulation.reset();
        self.pay()
    }

    fn step(&mut self, input: &String) -> Result<&'m str, Unplugged> {
        self.pay()?;
        let Ok(output) = self.simulation.step(input);
        let wrong = if output == "a" { "b" } else { "a" };
        Ok(if self.rng.random_bool(self.noise) {
            wrong
        } else {
            output
        })
    }
}

fn inputs(machine: &MealyMachine) -> Vec<String> {
    Simulation::from(machine).inputs()
}

fn failures(suite: &TestSuite, mut system: Simulation<'_>) -> usize {
    let inputs = system.inputs();
    let report = suite.run(&inputs, &mut system, &Budget::unlimited());
    report.unwrap().failures.len()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_bound_on_the_states_makes_the_model_exact(steps in steps(10), seed in 0..9u64) {
        let target = machine(2, &steps);
        let mut device = Device::new(&target);
        let explorer = Explorer::new().seed(seed).confidence(0.0).extra_states(4);
        let learned = explorer.mealy(&inputs(&target), &mut device).unwrap();
        prop_assert!(learned.model.is_equivalent(&target));
        prop_assert_eq!(learned.model.state_count(), target.minimize().state_count());
        prop_assert_eq!(learned.report.cost, device.cost);
        prop_assert!(learned.report.rounds.is_sorted_by(|a, b| a.states < b.states && a.cost <= b.cost));
    }

    #[test]
    fn acceptors_and_moore_machines_are_learned(target in dfa(6, 2)) {
        let mut simulation = Simulation::from(&target);
        let inputs = simulation.inputs();
        let learned = Explorer::new().dfa(&inputs, &mut simulation).unwrap().model;
        prop_assert!(learned.is_equivalent(&target));
        let by_l_star = LStar::new().learn(target.alphabet(), &target, &target).unwrap().model;
        prop_assert!(by_l_star.is_equivalent(&target));

        let graph = target.complete().unwrap();
        let outputs = graph.states().map(|state| Some(Symbol::new(state.number() % 3)));
        let moore = MooreMachine::new(letters(2), letters(3), outputs, graph.initial_state(), graph.transitions()).unwrap();
        let learned = Explorer::new().moore(&inputs, &mut Simulation::from(&moore)).unwrap().model;
        prop_assert!(learned.is_equivalent(&moore));
    }

    #[test]
    fn a_wp_suite_fails_just_the_machines_that_differ(steps in steps(8), slot in 0..8usize, other in 0..4usize, change in 0..2usize) {
        let specification = machine(2, &steps);
        // One transition leads to a fifth state, a copy of its target that may differ in one transition.
        let mut mutated = Vec::from_iter(steps.iter().map(|&(to, output)| (to % 4, output)));
        let copied = std::mem::replace(&mut mutated[slot].0, 4);
        mutated.extend_from_within(2 * copied..2 * copied + 2);
        mutated[8 + change].0 = other;
        let mutant = machine(2, &mutated);
        let extra_states = 5 - specification.minimize().state_count();
        let suite = TestSuite::wp(&specification.clone().into(), extra_states).unwrap();
        prop_assert_eq!(failures(&suite, (&specification).into()), 0);
        prop_assert_eq!(failures(&suite, (&mutant).into()) == 0, mutant.is_equivalent(&specification));
    }

    #[test]
    fn a_budget_is_never_overspent(steps in steps(18), limit in 0..300u64) {
        let target = machine(3, &steps);
        let mut device = Device::new(&target);
        let learned = Explorer::new().budget(Budget::steps(limit)).mealy(&inputs(&target), &mut device).unwrap();
        prop_assert_eq!(learned.stop, Stop::StepLimit);
        prop_assert!(device.cost <= limit && learned.report.confidence < 0.95);
        prop_assert!(learned.model.state_count() <= target.minimize().state_count());
    }

    #[test]
    fn a_transition_is_unconfirmed_if_another_target_fits_the_traces(steps in steps(10), seed in 0..9u64) {
        let target = machine(2, &steps);
        let traces = random_traces(&target, 4, 6, seed).unwrap();
        // Only one use of the transition at a time is led elsewhere.
        let is_refuted = |edge: Transition, other: StateId| traces.iter().any(|trace| {
            let word = target.input_alphabet().encode(traces.input_alphabet().decode(trace.inputs)).unwrap();
            let run = |mut state, word: &[Symbol]| Vec::from_iter(word.iter().map(|&input| {
                let from = state;
                let output;
                (state, output) = target.step(state, input).unwrap();
                (Transition::new(from, input, state), output)
            }));
            let outputs = |state, word| Vec::from_iter(run(state, word).iter().map(|step| step.1));
            let mut taken = run(target.initial_state(), &word).into_iter().enumerate();
            taken.any(|(at, step)| step.0 == edge && outputs(other, &word[at + 1..]) != outputs(edge.to, &word[at + 1..]))
        });
        let is_open = |edge: Transition| StateId::range(5).any(|other| other != edge.to && !is_refuted(edge, other));
        let expected = target.transitions().filter(|step| is_open(step.0)).count();
        prop_assert_eq!(Vouching::new(&target, &traces).unconfirmed, expected);
    }
}

#[test]
fn the_defaults_learn_tomitas_languages() {
    for target in &tomita() {
        let mut simulation = Simulation::from(target);
        let learned = Explorer::new().dfa(&simulation.inputs(), &mut simulation);
        assert!(learned.unwrap().model.is_equivalent(target));
    }
}

#[test]
fn l_star_learns_over_an_empty_alphabet() {
    let target = Dfa::universal(Alphabet::new([""; 0]));
    let learned = LStar::new().learn(target.alphabet(), &target, &target);
    assert!(learned.unwrap().model.is_equivalent(&target));
}

#[test]
fn instances_share_the_work_and_repeat_it() {
    let target = random_machine(8, 3, 1);
    let run = || {
        let mut devices = vec![Device::new(&target); 3];
        let explorer = Explorer::new().confidence(0.5);
        let learned = explorer.mealy(&inputs(&target), &mut devices[..]).unwrap();
        assert!(learned.model.is_equivalent(&target));
        assert!(
            devices
                .iter()
                .all(|device| 6 * device.cost > learned.report.cost)
        );
        learned.report
    };
    assert_eq!(run(), run());
}

#[test]
fn wrong_outputs_are_outvoted() {
    for seed in 0..3 {
        let target = random_machine(8, 3, seed);
        let mut device = Device::new(&target);
        device.noise = 0.02;
        let learned = Explorer::new()
            .mealy(&inputs(&target), &mut device)
            .unwrap();
        assert!(learned.model.is_equivalent(&target));
        assert!(learned.report.disagreements > 0);
    }
}

#[test]
fn a_system_that_tosses_coins_is_refused_with_both_runs() {
    let target = random_machine(3, 2, 0);
    let mut device = Device::new(&target);
    device.noise = 0.5;
    let Err(ExploreError::Nondeterministic { runs, .. }) =
        Explorer::new().mealy(&inputs(&target), &mut device)
    else {
        panic!("no vote can settle this");
    };
    assert_eq!(runs[0].inputs, runs[1].inputs);
    assert_ne!(runs[0].outputs.last(), runs[1].outputs.last());
}

#[test]
fn a_counter_in_the_outputs_meets_the_limit_on_states() {
    struct Counter(u32);
    impl System for Counter {
        type Input = char;
        type Output = u32;
        type Error = Infallible;

        fn reset(&mut self) -> Result<(), Infallible> {
            self.0 = 0;
            Ok(())
        }

        fn step(&mut self, _: &char) -> Result<u32, Infallible> {
            self.0 += 1;
            Ok(self.0)
        }
    }
    let explorer = Explorer::new().max_states(20);
    let mut counter = Counter(0);
    let mut error = |inputs| explorer.mealy(inputs, &mut counter).unwrap_err();
    assert!(matches!(
        error(&['a', 'b']),
        ExploreError::TooManyStates(20)
    ));
    assert!(matches!(error(&['a', 'a']), ExploreError::InputName(_)));
    assert!(matches!(error(&[]), ExploreError::NoInputs));
}

#[test]
fn old_traces_are_not_asked_again() {
    let target = random_machine(10, 3, 2);
    let suite = TestSuite::wp(&target.clone().into(), 1).unwrap();
    let cost = |explorer: Explorer| {
        let learned = explorer
            .confidence(0.0)
            .mealy(&inputs(&target), &mut Device::new(&target));
        learned.unwrap().report.cost
    };
    assert!(5 * cost(Explorer::new().traces(suite.traces().clone())) < cost(Explorer::new()));
}

#[cfg(feature = "csv")]
#[test]
fn a_broken_run_goes_on_from_its_log_as_if_nothing_had_happened() {
    let target = random_machine(12, 3, 3);
    let inputs = inputs(&target);
    let whole = Explorer::new()
        .mealy(&inputs, &mut Device::new(&target))
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.csv");
    let explorer = Explorer::new().log(&log);

    let mut dying = Device::new(&target);
    dying.life = whole.report.cost / 2;
    let error = explorer.mealy(&inputs, &mut dying).unwrap_err();
    assert!(matches!(error, ExploreError::System { .. }));
    // A kill can cut the last row short.
    let text = std::fs::read_to_string(&log).unwrap();
    std::fs::write(&log, &text[..text.len() - 3]).unwrap();

    let resumed = explorer.mealy(&inputs, &mut Device::new(&target)).unwrap();
    assert!(resumed.model.is_equivalent(&target));
    assert!(resumed.report.cost < whole.report.cost * 6 / 10);
    let again = explorer.mealy(&inputs, &mut Device::new(&target)).unwrap();
    assert_eq!((again.model, again.report.cost), (resumed.model, 0));

    std::fs::write(&log, "my notes\n").unwrap();
    assert!(explorer.mealy(&inputs, &mut Device::new(&target)).is_err());
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "my notes\n");
}

#[test]
fn a_suite_ends_where_its_model_is_silent() {
    let traces = Traces::from_strs(["a/x b/y a/x b/y", "a/x a/z"]).unwrap();
    let partial = Model::from(Mealy::new().learn(&traces).unwrap().model);
    for suite in [
        TestSuite::wp(&partial, 1),
        TestSuite::by_mutants(&partial, 200, 0),
    ] {
        let suite = suite.unwrap();
        assert!(suite.traces().output_alphabet().symbol("?").is_none());
        assert_eq!(failures(&suite, Simulation::new(&partial).unwrap()), 0);
    }
    assert!(TestSuite::wp(&partial, 99).is_err());
}

#[test]
fn wrong_outputs_in_traces_are_named() {
    let target = random_machine(6, 3, 4);
    let clean = random_traces(&target, 400, 12, 0).unwrap();
    let is_wrong = |trace: usize, step: usize| (trace * 12 + step) % 101 == 7;
    let noisy = Traces::new(clean.iter().enumerate().map(|(index, trace)| {
        let inputs = clean.input_alphabet().decode(trace.inputs);
        let outputs = trace.outputs.iter().enumerate();
        let flip = move |(step, output): (usize, &Symbol)| {
            ["a", "b"][output.index() ^ usize::from(is_wrong(index, step))]
        };
        inputs.into_iter().zip(outputs.map(flip))
    }));
    let Ok(learned) = Mealy::new()
        .noise(Noise::Share(0.05))
        .learn(&noisy.unwrap());
    assert!(learned.model.is_equivalent(&target));
    let suspects = &learned.report.suspects;
    assert!(
        suspects
            .iter()
            .all(|suspect| is_wrong(suspect.trace, suspect.step))
    );
    assert_eq!(suspects.len(), 48);
}

#[test]
fn a_generous_allowance_hides_no_state_of_clean_traces() {
    let lines = [
        "push/alarm coin/unlock push/lock coin/unlock coin/keep coin/refund push/turn",
        "coin/unlock push/lock push/alarm coin/unlock coin/keep push/turn coin/keep",
        "coin/unlock coin/keep coin/refund coin/refund push/turn push/lock push/alarm",
        "push/alarm push/alarm coin/unlock coin/keep push/turn push/lock coin/unlock",
    ];
    let traces = Traces::from_strs(lines).unwrap();
    let learned = Mealy::new()
        .noise(Noise::Share(0.3))
        .learn(&traces)
        .unwrap();
    assert_eq!(
        (learned.model.state_count(), learned.report.suspects),
        (3, vec![])
    );
}
