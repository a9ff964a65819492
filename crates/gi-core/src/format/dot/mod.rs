//! Graphviz DOT, both ways.

mod escape;
mod kinds;
mod labels;
mod lexer;
mod parser;
mod read;
mod write;

/// The invisible node whose edge marks an initial state, as AALpy and LearnLib name it.
const START_NODE: &str = "__start";
/// In a start node's comment, this word is followed by the fields of a calibration.
const CALIBRATION: &str = "calibration";
