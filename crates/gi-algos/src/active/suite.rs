//! Test suites: made from a model, and run against a system.

use gi_core::internal::random;
use gi_core::{
    Budget, LimitError, Model, Place, SampleError, StateId, Stop, Symbol, Trace, Traces,
};

use super::error::{ExploreError, Transcript};
use super::explorer::{ErrorOf, InputOf, MAX_INPUTS, MAX_STATES, name_inputs};
use super::instances::Instances;
use super::observations::Observations;
use super::session::Session;
use super::simulation::{NO_OUTPUT, Simulation};
use super::system::MachineKind;
use super::table::{INITIAL, Table};
use super::teacher::{Halt, Query, Teacher, is_surprise};
use super::testing::{MAX_SUITE, Tester, wp_tests};
use super::tree::{Node, Outputs, Tree};
use crate::vocabulary::Vocabulary;

/// Sequences of inputs, each with the outputs that a system must give.
///
/// Any [`Traces`] make one. A suite from a model expects what its [`Simulation`] answers, and a test
/// ends where the model has no output.
///
/// ```
/// use gi_algos::active::{Simulation, TestSuite};
/// use gi_algos::generate::tomita;
/// use gi_algos::{Budget, Model};
///
/// let [_, _, _, specification, _, _, other] = tomita();
/// let suite = TestSuite::wp(&Model::from(specification.clone()), 1)?;
/// let inputs = suite.inputs();
/// let run = |dfa| suite.run(&inputs, &mut Simulation::from(dfa), &Budget::unlimited());
/// assert!(run(&specification)?.failures.is_empty());
/// assert!(!run(&other)?.failures.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestSuite {
    traces: Traces,
}

/// Why no suite could be made from a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// There is nothing to send.
    #[error("the model has no inputs")]
    NoInputs,
    /// The model or the suite is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The tests do not fit in [`Traces`].
    #[error(transparent)]
    Traces(#[from] SampleError),
}

/// What came of running a [`TestSuite`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SuiteReport {
    /// The tests that were run.
    pub tests: usize,
    /// The inputs plus resets that were sent.
    pub cost: u64,
    /// The tests that failed, in order.
    pub failures: Vec<TestFailure>,
    /// Whether all were run.
    pub stop: Stop,
}

/// A test that a system failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestFailure {
    /// Where the test came from.
    pub place: Place,
    /// The test up to its first wrong output.
    pub run: Transcript,
    /// That output.
    pub found: String,
    /// The output that was due.
    pub expected: String,
}

/// A model as a complete, minimal table.
struct Specification {
    table: Table,
    inputs: Vec<String>,
    outputs: Vec<String>,
    initial_output: Option<String>,
    /// The output that stands for none.
    unspecified: Option<Symbol>,
}

impl Specification {
    fn new(model: &Model) -> Result<Self, SuiteError> {
        let minimal = match model {
            Model::Mealy(machine) => Model::from(machine.minimize()),
            Model::Moore(machine) => machine.minimize().into(),
            acceptor => acceptor.to_dfa()?.minimize().into(),
        };
        LimitError::check("the model", minimal.state_count(), MAX_STATES, "states")?;
        let simulation = Simulation::new(&minimal)?;
        let graph = simulation.graph();
        if graph.alphabet().is_empty() {
            return Err(SuiteError::NoInputs);
        }
        LimitError::check("the model", graph.alphabet().len(), MAX_INPUTS, "inputs")?;
        let size = graph.state_count().saturating_mul(graph.alphabet().len());
        LimitError::check("the complete model", size, MAX_SUITE, "transitions")?;

        // States are numbered as they are reached. The last place is for the sink.
        let place = |state: Option<StateId>| state.map_or(graph.state_count(), StateId::index);
        let mut numbers = vec![None; graph.state_count() + 1];
        let mut reached = vec![Some(graph.initial_state())];
        numbers[place(reached[0])] = Some(INITIAL);
        let mut steps = Vec::new();
        let mut names = Vocabulary::default();
        while let Some(&state) = reached.get(steps.len() / graph.alphabet().len()) {
            for input in graph.alphabet().symbols() {
                let (target, output) = simulation.take(state.zip(Some(input)));
                let number = *numbers[place(target)].get_or_insert_with(|| {
                    reached.push(target);
                    StateId::from_index(reached.len() - 1)
                });
                steps.push((number, names.intern([output])[0]));
            }
        }
        let has_state_outputs = simulation.kind() != MachineKind::Mealy;
        let initial_output = Some(simulation.output(reached[0]))
            .filter(|&output| has_state_outputs && output != NO_OUTPUT);
        let outputs = Symbol::range(names.len()).map(|output| names.name(output).to_owned());
        let is_own_output = match &minimal {
            Model::Mealy(machine) => machine.output_alphabet().symbol(NO_OUTPUT).is_some(),
            Model::Moore(machine) => machine.output_alphabet().symbol(NO_OUTPUT).is_some(),
            _ => false,
        };
        Ok(Self {
            table: Table::new(graph.alphabet().len(), steps),
            inputs: simulation.inputs(),
            outputs: outputs.collect(),
            initial_output: initial_output.map(str::to_owned),
            unspecified: names.symbol(NO_OUTPUT).filter(|_| !is_own_output),
        })
    }

    /// The suite of these tests, less those that begin another.
    fn suite(&self, tests: Vec<Vec<Symbol>>) -> Result<TestSuite, SuiteError> {
        let table = &self.table;
        let mut tree = Tree::new(Outputs::OnTransitions);
        for test in tests {
            let edges = table.run(INITIAL, test);
            let specified = edges.take_while(|&edge| Some(table.output(edge)) != self.unspecified);
            specified.fold(Node::ROOT, |node, edge| {
                tree.extend(node, table.input(edge))
            });
        }
        let step = |edge| {
            let input = &self.inputs[table.input(edge).index()];
            (input, &self.outputs[table.output(edge).index()])
        };
        let trace = |leaf| {
            let steps = table.run(INITIAL, tree.word(leaf)).map(step);
            (self.initial_output.as_ref(), steps)
        };
        Ok(Traces::with_initial_outputs(tree.leaves().map(trace))?.into())
    }
}

impl From<Traces> for TestSuite {
    fn from(traces: Traces) -> Self {
        Self { traces }
    }
}

impl TestSuite {
    /// A complete suite, by the Wp method of Fujiwara and others (1991).
    ///
    /// A deterministic system that passes it is equivalent to `model`, or has more than `extra_states`
    /// states beyond those of the minimal complete model. That holds for acceptors, and for machines
    /// that lack no transition or output. For n states and k inputs it has O(n²k^(`extra_states` + 1))
    /// tests, and it is refused past 50 million inputs.
    pub fn wp(model: &Model, extra_states: usize) -> Result<Self, SuiteError> {
        let specification = Specification::new(model)?;
        specification.suite(wp_tests(&specification.table, extra_states)?)
    }

    /// A suite of about `cost` inputs plus resets, chosen to find as many likely faults as it can.
    /// These are the tests that an [`Explorer`](super::Explorer) sends.
    pub fn by_mutants(model: &Model, cost: usize, seed: u64) -> Result<Self, SuiteError> {
        LimitError::check("the test suite", cost, MAX_SUITE, "inputs")?;
        let specification = Specification::new(model)?;
        let nothing = Tree::new(Outputs::OnTransitions);
        let mut tester = Tester::new(&specification.table, &nothing, &[], random::stream(seed, 0));
        let mut tests = Vec::new();
        let mut spent = 0;
        while spent < cost {
            let test = tester.next_test(&nothing);
            spent += test.len() + 1;
            tests.push(test);
        }
        specification.suite(tests)
    }

    /// The tests, with their outputs.
    pub fn traces(&self) -> &Traces {
        &self.traces
    }

    /// The names of the inputs that it uses.
    pub fn inputs(&self) -> Vec<String> {
        let names = self.traces.input_alphabet().names();
        names.map(str::to_owned).collect()
    }

    /// Runs each test up to its first wrong output. `inputs` must have a value for each name in
    /// [`inputs`](Self::inputs). A step of the budget is one input or reset.
    pub fn run<'a, S: Instances<'a>>(
        &self,
        inputs: &'a [InputOf<'a, S>],
        system: S,
        budget: &Budget,
    ) -> Result<SuiteReport, ExploreError<ErrorOf<'a, S>>> {
        let (alphabet, inputs) = name_inputs(inputs)?;
        if let Some(name) = self.traces.input_alphabet().missing_from(&alphabet).next() {
            return Err(ExploreError::UnknownInput(name.to_owned()));
        }
        let mut runner = system.runner(inputs);
        if runner.count() == 0 {
            return Err(ExploreError::NoInstances);
        }
        let translation = self.traces.input_alphabet().translation_to(&alphabet);
        let has_initial = self
            .traces
            .iter()
            .any(|trace| trace.initial_output.is_some());
        let outputs = if has_initial {
            Outputs::InStates
        } else {
            Outputs::OnTransitions
        };
        let mut seen = Observations::new(alphabet, outputs);
        // The suite's outputs come first, and so keep their numbers.
        seen.outputs.intern(self.traces.output_alphabet().names());
        let meter = budget.start();
        let mut session = Session::new(seen, &mut *runner, &meter);
        let query = |trace: &Trace<'_>| {
            let inputs = trace
                .inputs
                .iter()
                .filter_map(|input| translation[input.index()]);
            Query {
                steps: inputs
                    .zip(trace.outputs.iter().copied().map(Some))
                    .collect(),
                is_test: true,
            }
        };
        let traces = Vec::from_iter(self.traces.iter());
        let mut tests = 0;
        let mut stop = Stop::Finished;
        while tests < traces.len() && stop.is_finished() {
            let batch = &traces[tests..traces.len().min(tests + session.width())];
            match session.ask(&Vec::from_iter(batch.iter().map(query))) {
                Ok(()) => tests += batch.len(),
                Err(Halt::Stopped(cause)) => stop = cause,
                Err(_) => session.error.take().map_or(Ok(()), Err)?,
            }
            meter.report("tests", tests as u64, Some(traces.len() as u64));
        }
        let judge = |trace: &Trace<'_>| failure(&session.seen, trace, &query(trace));
        Ok(SuiteReport {
            tests,
            cost: session.tally.cost(),
            failures: traces[..tests].iter().filter_map(judge).collect(),
            stop,
        })
    }
}

fn failure(seen: &Observations, trace: &Trace<'_>, query: &Query) -> Option<TestFailure> {
    let tree = &seen.tree;
    let (node, expected) = if is_surprise(trace.initial_output, tree.output(Node::ROOT)) {
        (Node::ROOT, trace.initial_output?)
    } else {
        let node = query.surprise(tree)?;
        (node, trace.outputs[tree.depth(node) - 1])
    };
    Some(TestFailure {
        place: trace.place,
        run: seen.transcript(node),
        found: seen.outputs.name(tree.output(node)?).to_owned(),
        expected: seen.outputs.name(expected).to_owned(),
    })
}
