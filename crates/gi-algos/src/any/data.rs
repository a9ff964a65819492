//! Data of any kind.

use std::borrow::Cow;

use gi_core::format::SampleFile;
use gi_core::{Alphabet, Model, Sample, Traces};

use super::error::Error;
use super::notice::Notice;

/// How many unknown symbols a notice names.
const NAMED_SYMBOLS: usize = 5;

/// What a learner learns from, or a model is run on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Data {
    /// Strings that are positive, negative or unlabelled.
    Labelled(Sample),
    /// Strings in any number of classes.
    Classes(Sample<String>),
    /// Inputs with their outputs.
    Traces(Traces),
}

/// [`Data`] that belongs to the caller.
#[derive(Clone, Copy)]
pub(super) enum DataRef<'a> {
    Labelled(&'a Sample),
    Classes(&'a Sample<String>),
    Traces(&'a Traces),
}

impl Data {
    /// The rows of `file`, in the shape in which `model` is run on them.
    pub fn for_model(model: &Model, file: SampleFile) -> Result<Self, Error> {
        // Inputs such as `GET/index` are no steps if the model knows them whole.
        let is_known = |name: &str| name.contains('/') && model.alphabet().symbol(name).is_some();
        let are_steps = model.has_outputs()
            && file.has_steps()
            && !file.sample.alphabet().names().any(is_known);
        Ok(if are_steps {
            Self::Traces(file.into_traces()?)
        } else if matches!(model, Model::Moore(_)) && file.has_labels {
            Self::Classes(file.into_classes())
        } else if matches!(model, Model::Regex(_)) && !file.sample.alphabet().is_single_chars() {
            Self::Labelled(file.sample.spelled()?)
        } else {
            Self::Labelled(file.sample)
        })
    }

    /// The symbols of its strings, or of its inputs.
    pub fn alphabet(&self) -> &Alphabet {
        match self {
            Self::Labelled(sample) => sample.alphabet(),
            Self::Classes(sample) => sample.alphabet(),
            Self::Traces(traces) => traces.input_alphabet(),
        }
    }

    /// A warning, if it has symbols that `model` lacks.
    pub fn unknown_symbols(&self, model: &Model) -> Option<Notice> {
        let unknown = Vec::from_iter(self.alphabet().missing_from(model.alphabet()));
        let first = unknown.iter().take(NAMED_SYMBOLS);
        (!unknown.is_empty()).then(|| Notice::UnknownSymbols {
            count: unknown.len(),
            first: first.map(|&name| name.to_owned()).collect(),
        })
    }

    /// Its strings, or its inputs. A row with a class is positive.
    pub fn strings(&self) -> Cow<'_, Sample> {
        match self {
            Self::Labelled(sample) => Cow::Borrowed(sample),
            Self::Classes(sample) => {
                Cow::Owned(sample.clone().map_labels(|class| class.map(|_| true)))
            }
            Self::Traces(traces) => Cow::Borrowed(traces.inputs()),
        }
    }

    pub(super) fn borrowed(&self) -> DataRef<'_> {
        match self {
            Self::Labelled(sample) => DataRef::Labelled(sample),
            Self::Classes(sample) => DataRef::Classes(sample),
            Self::Traces(traces) => DataRef::Traces(traces),
        }
    }
}

impl From<Sample> for Data {
    fn from(sample: Sample) -> Self {
        Self::Labelled(sample)
    }
}

impl From<Sample<String>> for Data {
    fn from(sample: Sample<String>) -> Self {
        Self::Classes(sample)
    }
}

impl From<Traces> for Data {
    fn from(traces: Traces) -> Self {
        Self::Traces(traces)
    }
}
