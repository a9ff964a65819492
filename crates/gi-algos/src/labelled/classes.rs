//! Learning strings in any number of classes.

use std::fmt::Display;

use gi_core::{Alphabet, Contradiction, Sample, Symbol};

use crate::labelled::examples::{Class, Examples};
use crate::labelled::noise::Noise;

/// A learner for a [`Sample`] whose labels are classes of any type that can be displayed. Its model
/// is a [`MooreMachine`](crate::MooreMachine) whose output after a string is that string's class.
///
/// [`Search::classes`](crate::Search::classes), [`Patterns::classes`](crate::Patterns::classes) and
/// [`Recurrent::classes`](crate::Recurrent::classes) make one, with the guarantees and costs of
/// that learner.
///
/// ```
/// use gi_algos::{Learner, SampleBuilder, Search};
///
/// let mut sample = SampleBuilder::<usize>::new();
/// for length in 0..40 {
///     sample.push("a".repeat(length).chars(), length % 3)?;
/// }
/// let machine = Search::new().classes().learn(&sample.build())?.model;
/// assert_eq!((machine.state_count(), machine.output_after(["a"; 101])), (3, Some("2")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Classes<L>(pub(crate) L);

/// The labelled rows of a sample, with their classes by number.
pub(crate) struct Numbered {
    pub names: Alphabet,
    pub sample: Sample<Symbol>,
}

impl Numbered {
    pub fn new<L: Display + Clone>(sample: &Sample<L>) -> Self {
        let names = Alphabet::new(sample.rows().filter_map(|row| row.label));
        let sample = sample
            .labelled()
            .into_owned()
            .map_labels(|class| names.symbol(&class?.to_string()));
        Self { names, sample }
    }

    pub fn examples(&self, noise: Noise) -> Result<Examples<'_>, Contradiction> {
        Examples::new(
            &self.sample,
            self.names.len(),
            |name| Class::new(name.index()),
            noise,
        )
    }
}

/// The rows of `sample` whose labels `dfa` disagrees with.
pub(crate) fn rejected_labels(dfa: &gi_core::Dfa, sample: &Sample) -> Vec<usize> {
    let rows = sample.rows().zip(dfa.classify(sample)).enumerate();
    rows.filter(|(_, (row, accepted))| row.label.is_some_and(|label| label != accepted))
        .map(|row| row.0)
        .collect()
}

/// The rows of `sample` whose classes `machine` disagrees with.
pub(crate) fn rejected_classes<L: Display>(
    machine: &gi_core::MooreMachine,
    sample: &Sample<L>,
) -> Vec<usize> {
    let name = |class: &L| machine.output_alphabet().symbol(&class.to_string());
    let rows = sample.rows().zip(machine.classify(sample)).enumerate();
    rows.filter(|(_, (row, output))| row.label.is_some_and(|class| name(class) != *output))
        .map(|row| row.0)
        .collect()
}
