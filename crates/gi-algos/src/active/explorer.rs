//! The learner of running systems.

use std::fmt::Display;
#[cfg(feature = "csv")]
use std::path::PathBuf;

use gi_core::format::verdict_of;
use gi_core::{
    Alphabet, Budget, Dfa, Learned, LimitError, MealyMachine, Model, MooreMachine, StateId, Stop,
    Traces,
};

use super::error::ExploreError;
use super::hypothesis::{Hypothesis, to_dfa};
use super::instances::Instances;
use super::observations::Observations;
use super::rounds::Rounds;
use super::session::Session;
use super::system::{MachineKind, System};
use super::teacher::Halt;
use super::tree::Outputs;

const DEFAULT_CONFIDENCE: f64 = 0.95;
/// Full confidence would take for ever.
const MAX_CONFIDENCE: f64 = 0.999_999;
const DEFAULT_MAX_STATES: usize = 2_000;
/// The tester holds the distances between all states, which then take 800 MB.
pub const MAX_STATES: usize = 20_000;
/// The tester holds a number for each pair of inputs.
pub const MAX_INPUTS: usize = 5_000;

/// The inputs of the system that `S` has instances of.
pub type InputOf<'a, S> = <<S as Instances<'a>>::System as System>::Input;
/// The error of the system that `S` has instances of.
pub type ErrorOf<'a, S> = <<S as Instances<'a>>::System as System>::Error;
/// A model of a system with its report, or the reason why there is none.
pub type Explored<M, E> = Result<Learned<M, ExploreReport>, ExploreError<E>>;

/// Learns a running [`System`] by asking it: L# builds a hypothesis, and tests look for its faults.
///
/// **Guarantees.** Any two states of the model were seen to differ, so it is never larger than the
/// system. A finished run's model gives every answer that the system gave, but for those that were
/// outvoted. No test can prove a black box right: [`confidence`](Self::confidence) is an estimate,
/// and [`extra_states`](Self::extra_states) a proof under a bound on the system's size. What is known
/// is not asked again, unless the system has contradicted itself. The same system, seed and number of
/// instances give the same queries.
///
/// **Costs.** The measure is the inputs plus resets that are sent, and each is a step of the budget.
/// For n states and k inputs, L# needs O(kn² + n log m) queries if tests have up to m inputs, and
/// usually a small multiple of kn. Tests cost more than that where states are hard to find. Memory is
/// about 50 bytes for each input sent, and O(n²) for the tester.
///
/// **Source.** L# is by Vaandrager, Garhewal, Rot and Wißmann (2022). Choosing tests by the mutants
/// that they kill follows Aichernig and Tappler (2019).
///
/// ```
/// use gi_algos::active::{Explorer, Simulation};
/// use gi_algos::generate::tomita;
///
/// // A model stands in for the system here. See `System` for one of your own.
/// let target = &tomita()[2];
/// let inputs = ["0", "1"].map(String::from);
/// let learned = Explorer::new().dfa(&inputs, &mut Simulation::from(target))?;
/// assert!(learned.model.is_equivalent(target));
/// assert!(learned.report.confidence >= 0.95);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Explorer {
    settings: Settings,
    budget: Budget,
    traces: Traces,
    #[cfg(feature = "csv")]
    log: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub confidence: f64,
    pub extra_states: Option<usize>,
    pub max_states: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            confidence: DEFAULT_CONFIDENCE,
            extra_states: None,
            max_states: DEFAULT_MAX_STATES,
        }
    }
}

/// What an [`Explorer`] asked, and how sure it is.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ExploreReport {
    /// The inputs plus resets that were sent.
    pub cost: u64,
    /// The inputs that were sent.
    pub inputs: u64,
    /// The resets.
    pub resets: u64,
    /// The inputs and resets of an earlier run that its log answered in turn.
    pub replayed: u64,
    /// The answers that differed from earlier ones to the same inputs.
    pub disagreements: u64,
    /// Each hypothesis that agreed with all answers so far.
    pub rounds: Vec<Round>,
    /// The estimated chance that the model is right.
    pub confidence: f64,
    /// The model is right unless the system has more than this many states beyond the model's.
    pub extra_states: Option<usize>,
}

/// One hypothesis of an [`Explorer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Round {
    /// Its states. Those of a DFA include any that only rejects.
    pub states: usize,
    /// The inputs plus resets that had been sent when it was first held.
    pub cost: u64,
}

impl Explorer {
    /// The learner, which stops by itself at a confidence of 95%.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of the tests.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets the estimated chance of being right at which testing stops, from 0 to 1.
    ///
    /// The estimate is 1 - 1/(1 + x)², where x is the cost of the tests that the hypothesis has passed
    /// over the cost of reaching it. A system can hide a state behind any long password, which no such
    /// rule foresees.
    #[must_use]
    pub fn confidence(mut self, confidence: f64) -> Self {
        self.settings.confidence = confidence.min(MAX_CONFIDENCE);
        self
    }

    /// Also makes the model pass a Wp suite, which proves it right unless the system has more than
    /// `count` states beyond the model's. Each such state multiplies the suite by the number of inputs.
    #[must_use]
    pub fn extra_states(mut self, count: usize) -> Self {
        self.settings.extra_states = Some(count);
        self
    }

    /// Sets the number of states past which the run fails: 2,000 by default, and at most 20,000.
    /// A system whose outputs hold a counter or the time has no end of states.
    #[must_use]
    pub fn max_states(mut self, count: usize) -> Self {
        self.settings.max_states = count.min(MAX_STATES);
        self
    }

    /// Sets the budget. When it runs out, the result is the last hypothesis; before the first, it is
    /// the transitions that are known.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Takes earlier traces of the system as answers. Each counts as far as its inputs are among those
    /// that are asked.
    #[must_use]
    pub fn traces(mut self, traces: Traces) -> Self {
        self.traces = traces;
        self
    }

    /// Appends every answer to a CSV file, and first takes those that it holds. So a run that was
    /// killed goes on where it was, and loses at most the queries that were under way.
    #[cfg(feature = "csv")]
    #[must_use]
    pub fn log(mut self, path: impl Into<PathBuf>) -> Self {
        self.log = Some(path.into());
        self
    }

    /// Learns a Mealy machine over `inputs`.
    pub fn mealy<'a, S: Instances<'a>>(
        &self,
        inputs: &'a [InputOf<'a, S>],
        system: S,
    ) -> Explored<MealyMachine, ErrorOf<'a, S>> {
        let learned = self.explore(Outputs::OnTransitions, inputs, system)?;
        Ok(convert(learned, Hypothesis::into_mealy))
    }

    /// Learns a Moore machine. The system must have an [`initial_output`](System::initial_output).
    pub fn moore<'a, S: Instances<'a>>(
        &self,
        inputs: &'a [InputOf<'a, S>],
        system: S,
    ) -> Explored<MooreMachine, ErrorOf<'a, S>> {
        let learned = self.explore(Outputs::InStates, inputs, system)?;
        Ok(convert(learned, Hypothesis::into_moore))
    }

    /// Learns a DFA from a system whose outputs, the initial one too, say whether the inputs so far are
    /// accepted: a `bool`, or any label that a sample can have, such as `1` and `0`.
    pub fn dfa<'a, S: Instances<'a>>(
        &self,
        inputs: &'a [InputOf<'a, S>],
        system: S,
    ) -> Explored<Dfa, ErrorOf<'a, S>> {
        let learned = self.moore(inputs, system)?;
        let machine = &learned.model;
        let accepts = |state| match machine.output_name(state) {
            Some(name) => verdict_of(name).ok_or_else(|| ExploreError::NoVerdict(name.to_owned())),
            None => Ok(false),
        };
        let states = StateId::range(machine.state_count());
        let accepting: Vec<bool> = states.map(accepts).collect::<Result<_, _>>()?;
        let dfa = to_dfa(
            machine.input_alphabet(),
            &accepting,
            machine.as_dfa().transitions(),
        );
        Ok(convert(learned, |_| dfa.trim()))
    }

    /// Learns a model of a kind that is chosen at run time.
    pub fn model<'a, S: Instances<'a>>(
        &self,
        kind: MachineKind,
        inputs: &'a [InputOf<'a, S>],
        system: S,
    ) -> Explored<Model, ErrorOf<'a, S>> {
        Ok(match kind {
            MachineKind::Mealy => convert(self.mealy(inputs, system)?, Model::from),
            MachineKind::Moore => convert(self.moore(inputs, system)?, Model::from),
            MachineKind::Dfa => convert(self.dfa(inputs, system)?, Model::from),
        })
    }

    fn explore<'a, S: Instances<'a>>(
        &self,
        outputs: Outputs,
        inputs: &'a [InputOf<'a, S>],
        system: S,
    ) -> Explored<Hypothesis, ErrorOf<'a, S>> {
        let (alphabet, inputs) = name_inputs(inputs)?;
        let mut runner = system.runner(inputs);
        if runner.count() == 0 {
            return Err(ExploreError::NoInstances);
        }
        let meter = self.budget.start();
        let mut rounds = Rounds::new(&self.settings, &meter, alphabet.len());
        let mut seen = Observations::new(alphabet, outputs);
        seen.add_traces(&self.traces);
        let mut session = Session::new(seen, &mut *runner, &meter);
        #[cfg(feature = "csv")]
        if let Some(path) = &self.log {
            let (log, recording) = super::log::Log::open(path)?;
            session.keep_log(Box::new(log), recording);
        }
        let outcome = rounds.run(&mut session);
        if let Some(error) = session.error {
            return Err(error);
        }
        let stop = match outcome {
            Err(Halt::Stopped(stop)) => stop,
            Err(Halt::TooManyStates) => {
                return Err(ExploreError::TooManyStates(self.settings.max_states));
            }
            _ => Stop::Finished,
        };
        let model = match &rounds.hypothesis {
            Some((table, nodes)) => Hypothesis::complete(table, nodes, &session.seen),
            None => Hypothesis::partial(&rounds.basis, &session.seen),
        };
        let report = ExploreReport {
            cost: session.tally.cost(),
            inputs: session.tally.inputs,
            resets: session.tally.resets,
            replayed: session.tally.replayed,
            disagreements: session.seen.votes.disagreements(),
            rounds: rounds.rounds,
            confidence: rounds.confidence,
            extra_states: self.settings.extra_states.filter(|_| stop.is_finished()),
        };
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}

/// The alphabet of the inputs' names, and the inputs in its order.
pub fn name_inputs<I: Display, E>(inputs: &[I]) -> Result<(Alphabet, Vec<&I>), ExploreError<E>> {
    if inputs.is_empty() {
        return Err(ExploreError::NoInputs);
    }
    LimitError::check("the list of inputs", inputs.len(), MAX_INPUTS, "inputs")?;
    let mut named = Vec::from_iter(inputs.iter().map(|input| (input.to_string(), input)));
    named.sort_by(|a, b| a.0.cmp(&b.0));
    for alike in named.chunk_by(|a, b| a.0 == b.0) {
        if alike.len() > 1 || alike[0].0.is_empty() {
            return Err(ExploreError::InputName(alike[0].0.clone()));
        }
    }
    let alphabet = Alphabet::new(named.iter().map(|input| &input.0));
    Ok((alphabet, named.into_iter().map(|input| input.1).collect()))
}

fn convert<M, N, R>(learned: Learned<M, R>, change: impl FnOnce(M) -> N) -> Learned<N, R> {
    Learned {
        model: change(learned.model),
        report: learned.report,
        stop: learned.stop,
    }
}
