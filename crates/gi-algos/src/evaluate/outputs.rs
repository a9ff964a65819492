//! How well a machine with outputs predicts them.

use std::collections::BTreeMap;
use std::fmt::Display;

use gi_core::{Alphabet, MealyMachine, MooreMachine, Sample, Symbol, Traces};

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// A machine's outputs against those of some traces. An output that it does not know is wrong.
///
/// ```
/// use gi_algos::{Learner, Mealy, Traces, evaluate::Agreement};
///
/// let machine = Mealy::new().learn(&Traces::from_strs(["a/x a/x"])?)?.model;
/// let agreement = Agreement::of_mealy(&machine, &Traces::from_strs(["a/x a/x", "a/x a/y"])?);
/// assert_eq!((agreement.step_accuracy(), agreement.trace_accuracy()), (Some(0.75), Some(0.5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreement {
    /// The traces.
    pub traces: u64,
    /// Those in which every output is right.
    pub right_traces: u64,
    /// The outputs in all traces.
    pub steps: u64,
    /// Those that are right.
    pub right_steps: u64,
    /// Those that the machine does not know.
    pub unknown_steps: u64,
}

impl Agreement {
    /// How a Mealy machine does on `traces`.
    pub fn of_mealy(machine: &MealyMachine, traces: &Traces) -> Self {
        Self::of(
            machine.output_alphabet(),
            machine.predict(traces.inputs()),
            traces,
        )
    }

    /// How a Moore machine does on `traces`, their initial outputs included.
    pub fn of_moore(machine: &MooreMachine, traces: &Traces) -> Self {
        Self::of(
            machine.output_alphabet(),
            machine.predict(traces.inputs()),
            traces,
        )
    }

    fn of(
        alphabet: &Alphabet,
        predictions: impl Iterator<Item = Vec<Option<Symbol>>>,
        traces: &Traces,
    ) -> Self {
        let translation = traces.output_alphabet().translation_to(alphabet);
        let mut agreement = Self::default();
        for (trace, predicted) in traces.iter().zip(predictions) {
            let count = u64::from(trace.count);
            let mut is_right = true;
            // They line up at the end, since either may lack an initial output.
            for (actual, predicted) in trace
                .initial_output
                .iter()
                .chain(trace.outputs)
                .rev()
                .zip(predicted.iter().rev())
            {
                let agrees = predicted.is_some() && *predicted == translation[actual.index()];
                is_right &= agrees;
                agreement.steps += count;
                if agrees {
                    agreement.right_steps += count;
                }
                if predicted.is_none() {
                    agreement.unknown_steps += count;
                }
            }
            agreement.traces += count;
            if is_right {
                agreement.right_traces += count;
            }
        }
        agreement
    }

    /// The share of outputs that are right.
    pub fn step_accuracy(&self) -> Option<f64> {
        share(self.right_steps, self.steps)
    }

    /// The share of traces in which every output is right.
    pub fn trace_accuracy(&self) -> Option<f64> {
        share(self.right_traces, self.traces)
    }
}

/// The confusion matrix of a Moore machine as a classifier.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClassConfusion {
    /// For each class and each prediction, if there was one, the number of strings.
    pub counts: BTreeMap<(String, Option<String>), u64>,
}

impl ClassConfusion {
    /// How `machine` does on the labelled rows of `sample`. Classes match by name.
    pub fn of<L: Display>(machine: &MooreMachine, sample: &Sample<L>) -> Self {
        let mut counts = BTreeMap::new();
        for (row, predicted) in sample.rows().zip(machine.classify(sample)) {
            let Some(class) = row.label else { continue };
            let predicted = predicted.map(|output| machine.output_alphabet()[output].to_owned());
            *counts.entry((class.to_string(), predicted)).or_default() += u64::from(row.count);
        }
        Self { counts }
    }

    /// The number of strings.
    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    /// The share of strings that are given their class.
    pub fn accuracy(&self) -> Option<f64> {
        let right = self
            .counts
            .iter()
            .filter(|((class, predicted), _)| predicted.as_ref() == Some(class));
        share(right.map(|(_, count)| count).sum(), self.total())
    }
}
