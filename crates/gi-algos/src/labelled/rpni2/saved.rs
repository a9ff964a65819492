//! RPNI2's saved state, format version 1. The model depends only on the examples, so they are all
//! that is saved.

use gi_core::{Alphabet, Budget, SampleBuilder};
use serde::Deserialize;
use serde_json::json;

use super::learner::Rpni2;
use crate::LearnError;

const FORMAT: &str = "gi-rpni2";
const VERSION: u64 = 1;

/// Why some text is not a saved [`Rpni2`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// It is cut short, is not JSON, or has the wrong fields.
    #[error("not a saved state of RPNI2: {0}")]
    Malformed(String),
    /// It was saved by a later version of this library.
    #[error("the saved state has format version {0}, and this version of gi reads only version 1")]
    UnsupportedVersion(u64),
    /// Its examples contradict each other, or are too many.
    #[error(transparent)]
    Examples(#[from] LearnError),
}

/// What every version has. It is read first, since a later version's other fields may be anything.
#[derive(Deserialize)]
struct Envelope {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
struct Saved {
    examples: Vec<(bool, Vec<String>)>,
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ResumeError> {
    serde_json::from_str(text).map_err(|error| {
        ResumeError::Malformed(if error.is_eof() {
            "the file is cut short".into()
        } else {
            error.to_string()
        })
    })
}

fn examples(text: &str) -> Result<Vec<(bool, Vec<String>)>, ResumeError> {
    let Envelope { format, version } = parse(text)?;
    if format != FORMAT {
        return Err(ResumeError::Malformed(format!(
            "its format is {format:?}, not {FORMAT:?}"
        )));
    }
    if version != VERSION {
        return Err(ResumeError::UnsupportedVersion(version));
    }
    Ok(parse::<Saved>(text)?.examples)
}

impl Rpni2 {
    /// The symbols of a saved state, without learning from it. Give them to
    /// [`SampleReader::for_alphabet`](gi_core::format::SampleReader::for_alphabet), so that more
    /// examples are read as the saved ones were.
    pub fn saved_alphabet(text: &str) -> Result<Alphabet, ResumeError> {
        let names = examples(text)?.into_iter().flat_map(|(_, word)| word);
        Ok(Alphabet::new(std::collections::BTreeSet::from_iter(names)))
    }

    /// Its state as JSON, with one example a line. The budget is not saved.
    pub fn to_json(&self) -> String {
        let rows: Vec<String> = self
            .examples()
            .map(|(word, label)| format!("\n    {}", json!([label, word])))
            .collect();
        let rows = rows.join(",");
        format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"examples\": [{rows}\n  ]\n}}\n"
        )
    }

    /// Resumes from [`to_json`](Self::to_json), in the time of one run of RPNI.
    pub fn from_json(text: &str) -> Result<Self, ResumeError> {
        Self::from_json_within(text, Budget::unlimited())
    }

    /// [`from_json`](Self::from_json) with a [`budget`](Self::budget), which holds for resuming too.
    pub fn from_json_within(text: &str, budget: Budget) -> Result<Self, ResumeError> {
        let mut builder = SampleBuilder::new();
        for (label, word) in examples(text)? {
            builder.push(word, label).map_err(LearnError::from)?;
        }
        let mut learner = Self::new().budget(budget);
        learner.extend(&builder.build())?;
        Ok(learner)
    }
}
