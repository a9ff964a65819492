//! From AT&T text to a model.

use super::dialect::{has_one_label, is_zero_epsilon, repeats_labels};
use super::graph::Graph;
use super::label::{ZERO, is_epsilon};
use super::line::Line;
use crate::Model;
use crate::format::lines::uncommented_lines;
use crate::format::{ParseError, ParseErrorKind};

/// Reads AT&T text, as [`Model::from_att`] does, with a say in which label reads nothing.
///
/// ```
/// use gi_core::format::AttReader;
///
/// // To foma this is 01*, and to OpenFst 1*.
/// let text = "0\t1\t0\t0\n1\t1\t1\t1\n1\n";
/// assert!(AttReader::new().read(text).is_err());
/// assert!(AttReader::new().epsilon("@0@").read(text)?.model.as_nfa().accepts_str("01"));
/// assert!(AttReader::new().epsilon("0").read(text)?.model.as_nfa().accepts_str("1"));
/// # Ok::<(), gi_core::format::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AttReader {
    epsilon: Option<String>,
}

/// What an [`AttReader`] read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttFile {
    /// The model.
    pub model: Model,
    /// Whether the file has weights that are not probabilities, which the model lacks.
    pub has_other_weights: bool,
}

impl AttReader {
    /// A reader that tells epsilon from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the only label that reads nothing.
    #[must_use]
    pub fn epsilon(mut self, label: impl Into<String>) -> Self {
        self.epsilon = Some(label.into());
        self
    }

    /// Whether `text` starts as AT&T text does, and not as a sample given here by mistake.
    pub fn recognises(text: &str) -> bool {
        let mut lines = uncommented_lines(text).map(|(_, line)| line).peekable();
        let first = lines.next().unwrap_or_default();
        let fields = first.split_whitespace().take(3);
        let are_numbers = Vec::from_iter(fields.map(|field| field.parse::<u64>().is_ok()));
        let is_telling =
            |line: &str| line.split_whitespace().count() > 2 || line.contains("Infinity");
        match are_numbers[..] {
            [true, true, _] => true,
            // Unless a blank is their label, two numbers are likelier the header of a sample.
            [true, true] => first.contains("\t "),
            // Several numbers are likelier strings than final states without an arc.
            [true] | [true, false] => {
                lines.peek().is_none() || is_telling(first) || lines.any(is_telling)
            }
            _ => false,
        }
    }

    /// Reads `text`. Fails with [`ParseErrorKind::AmbiguousZero`] if epsilon was not named, and the
    /// file does not show what its label `0` means.
    pub fn read(&self, text: &str) -> Result<AttFile, ParseError> {
        let lines = uncommented_lines(text).map(|(number, line)| Line::parse(number, line));
        let lines = lines.collect::<Result<Vec<_>, _>>()?;
        if lines.is_empty() {
            return Err(ParseErrorKind::unexpected("an arc or a final state", None).at(None));
        }
        let arcs = lines
            .iter()
            .filter(|line| line.to.is_some())
            .map(|line| &line.rest[..]);
        let labels = if has_one_label(arcs.clone()) { 1 } else { 2 };
        let is_transducer = labels == 2 && !repeats_labels(arcs);
        let graph = if let Some(epsilon) = &self.epsilon {
            Graph::new(&lines, labels, |label| label == epsilon)?
        } else {
            let accepts_nothing = !is_transducer && lines.iter().all(|line| line.to.is_some());
            let zero_is_epsilon = is_zero_epsilon(&lines, labels)
                .or(accepts_nothing.then_some(false))
                .ok_or_else(|| {
                    let has_zero =
                        |line: &&Line<'_>| line.labels(labels).any(|label| label == ZERO);
                    let first = lines.iter().find(has_zero);
                    ParseErrorKind::AmbiguousZero.at(first.map(|line| line.number))
                })?;
            Graph::new(&lines, labels, |label| {
                is_epsilon(label) || (zero_is_epsilon && label == ZERO)
            })?
        };
        let has_weights = graph.has_weights();
        let model = graph
            .into_model(is_transducer)
            .map_err(|kind| kind.at(None))?;
        Ok(AttFile {
            has_other_weights: has_weights && !matches!(model, Model::Pfa(_)),
            model,
        })
    }
}

impl Model {
    /// Reads AT&T text: arcs `from to input output` or `from to label`, and final states alone on a
    /// line. The first field is the initial state, the label `@0@` or `<eps>` reads nothing, and the
    /// weight `Infinity` cancels its line. The tools disagree on the label `0`: where the file does
    /// not settle it, this fails, and an [`AttReader`] can be told.
    ///
    /// Arcs whose outputs differ from their inputs make a Mealy machine. Weights make a
    /// probabilistic automaton if they are minus the natural logarithms of probabilities that add
    /// up to 1; others are dropped.
    ///
    /// ```
    /// use gi_core::Model;
    ///
    /// let model = Model::from_att("5 1 a\n1 2 <eps>\n2\n5 Infinity\n")?;
    /// assert!(model.as_nfa().accepts_str("a") && !model.as_nfa().accepts_str(""));
    /// assert_eq!(model.to_att()?, "0\t1\ta\ta\n1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_att(text: &str) -> Result<Self, ParseError> {
        Ok(AttReader::new().read(text)?.model)
    }
}
