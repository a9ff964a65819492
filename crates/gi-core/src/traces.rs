//! Input/output traces.

use std::fmt::Display;

use crate::{Alphabet, Place, Sample, SampleBuilder, SampleError, Symbol};

/// Runs of a reactive system: sequences of inputs, each with the output that it got. Every trace
/// starts in the initial state, and its prefixes need not be listed.
///
/// ```
/// use gi_core::Traces;
///
/// let built = Traces::new([vec![("coin", "beep"), ("push", "tea")], vec![("push", "nothing")]])?;
/// assert_eq!(built, Traces::from_strs(["coin/beep push/tea", "push/nothing"])?);
/// assert_eq!((built.len(), built.input_alphabet().len(), built.output_alphabet().len()), (2, 2, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traces {
    inputs: Sample,
    /// Row by row, an output for each input, after the initial output if there is one.
    outputs: Sample,
}

/// One of some [`Traces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace<'a> {
    /// The inputs.
    pub inputs: &'a [Symbol],
    /// The output after each input.
    pub outputs: &'a [Symbol],
    /// The output before any input, which only a Moore machine has.
    pub initial_output: Option<Symbol>,
    /// How many times it was observed; at least 1.
    pub count: u32,
    /// Where it came from.
    pub place: Place,
}

impl Traces {
    /// Traces of `(input, output)` steps, of any types that can be displayed.
    pub fn new<I: Display, O: Display>(
        traces: impl IntoIterator<Item: IntoIterator<Item = (I, O)>>,
    ) -> Result<Self, SampleError> {
        Self::with_initial_outputs(traces.into_iter().map(|steps| (None, steps)))
    }

    /// As [`new`](Self::new), for a Moore machine: each trace comes with the output before any input.
    pub fn with_initial_outputs<I: Display, O: Display>(
        traces: impl IntoIterator<Item = (Option<O>, impl IntoIterator<Item = (I, O)>)>,
    ) -> Result<Self, SampleError> {
        let mut inputs = SampleBuilder::new();
        let mut outputs = SampleBuilder::new();
        for (initial, steps) in traces {
            let (asked, answered): (Vec<I>, Vec<O>) = steps.into_iter().unzip();
            inputs.push(asked, true)?;
            outputs.push(initial.into_iter().chain(answered), true)?;
        }
        Ok(Self::from_samples(inputs.build(), outputs.build()))
    }

    /// Traces from positive rows of inputs, and rows with an output for each, after any initial one.
    pub(crate) fn from_samples(inputs: Sample, outputs: Sample) -> Self {
        Self { inputs, outputs }
    }

    /// The outputs of each trace, after its initial one if it has one.
    pub(crate) fn outputs(&self) -> &Sample {
        &self.outputs
    }

    /// The inputs of each trace, as a positive row.
    pub fn inputs(&self) -> &Sample {
        &self.inputs
    }

    /// [`inputs`](Self::inputs), without a copy.
    pub fn into_inputs(self) -> Sample {
        self.inputs
    }

    /// The inputs that occur.
    pub fn input_alphabet(&self) -> &Alphabet {
        self.inputs.alphabet()
    }

    /// The outputs that occur.
    pub fn output_alphabet(&self) -> &Alphabet {
        self.outputs.alphabet()
    }

    /// The number of traces.
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Whether there is no trace.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// The trace at `index`.
    pub fn get(&self, index: usize) -> Option<Trace<'_>> {
        let row = self.inputs.row(index)?;
        let outputs = self.outputs.row(index)?.word;
        let (initial, outputs) = outputs.split_at(outputs.len() - row.word.len());
        Some(Trace {
            inputs: row.word,
            outputs,
            initial_output: initial.first().copied(),
            count: row.count,
            place: row.place,
        })
    }

    /// The traces, in order.
    pub fn iter(&self) -> impl Iterator<Item = Trace<'_>> + Clone {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}
