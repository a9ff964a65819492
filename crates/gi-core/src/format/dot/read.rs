//! From a DOT graph to an automaton.

use smallvec::{SmallVec, smallvec};

use super::START_NODE;
use super::kinds::{Drawn, Step};
use super::parser::{self, Edge, Graph, Node};
use crate::format::{ParseError, ParseErrorKind};
use crate::{Model, StateId};

impl Model {
    /// Reads a model drawn in DOT. Without accepting states, it is a Moore machine if every state
    /// reads `name|output`, and a Mealy machine if every edge reads `input/output`. Otherwise it is
    /// a DFA if it is deterministic, and an NFA if not.
    ///
    /// A state accepts if it has `shape=doublecircle` or `peripheries=2`. It is initial if an edge
    /// comes to it from a start marker: a node named `__start...`, or one with no incoming edge
    /// that is invisible or has only unlabelled edges. With a `__start` node, the convention of
    /// AALpy and LearnLib, each label is one symbol. Without, as in drawings made by hand, `a, b`
    /// stands for two.
    pub fn from_dot(text: &str) -> Result<Self, ParseError> {
        let graph = parser::parse(text)?;
        let is_marker = start_markers(&graph);
        if !is_marker.contains(&true) {
            let cause =
                format!("no initial state: add an edge to it from a node named {START_NODE}0");
            return Err(ParseErrorKind::Invalid(cause).at(None));
        }
        let one_symbol_a_label = graph
            .nodes
            .iter()
            .any(|node| node.name.starts_with(START_NODE));
        let states: Vec<usize> = (0..graph.nodes.len())
            .filter(|&node| !is_marker[node])
            .collect();
        let mut state_of = vec![StateId::default(); graph.nodes.len()];
        StateId::range(states.len()).for_each(|state| state_of[states[state.index()]] = state);

        let marker = graph
            .nodes
            .iter()
            .zip(&is_marker)
            .find(|(_, is_marker)| **is_marker);
        let mut drawn = Drawn {
            name: &graph.name,
            states: states.iter().map(|&node| &graph.nodes[node]).collect(),
            initial: Vec::new(),
            steps: Vec::new(),
            comment: marker
                .and_then(|(node, _)| node.attributes.comment.as_deref())
                .unwrap_or_default(),
        };
        for edge in &graph.edges {
            let from = state_of[edge.from];
            let to = state_of[edge.to];
            let xlabel = edge.xlabel.as_deref();
            if is_marker[edge.to] {
                return Err(
                    ParseErrorKind::Invalid("an edge leads into the start marker".into())
                        .at(edge.line),
                );
            } else if is_marker[edge.from] {
                drawn.initial.push(to);
            } else {
                for label in symbols(edge, one_symbol_a_label)? {
                    drawn.steps.push(Step {
                        from,
                        to,
                        label,
                        xlabel,
                    });
                }
            }
        }
        drawn.into_model().map_err(|kind| kind.at(None))
    }
}

fn is_invisible(node: &Node<'_>) -> bool {
    matches!(
        node.attributes.shape.as_deref(),
        Some("none" | "point" | "plain" | "plaintext")
    ) || node
        .attributes
        .style
        .as_deref()
        .is_some_and(|style| style.contains("invis"))
}

/// For each node, whether it only marks an initial state.
fn start_markers(graph: &Graph<'_>) -> Vec<bool> {
    let named: Vec<bool> = graph
        .nodes
        .iter()
        .map(|node| node.name.starts_with(START_NODE))
        .collect();
    if named.contains(&true) {
        return named;
    }
    let mut is_source = vec![false; graph.nodes.len()];
    let mut has_label = is_source.clone();
    for edge in &graph.edges {
        is_source[edge.from] = true;
        has_label[edge.from] |= edge
            .label
            .as_deref()
            .is_some_and(|label| !label.trim().is_empty());
    }
    graph
        .edges
        .iter()
        .for_each(|edge| is_source[edge.to] = false);
    let mut markers: Vec<bool> = graph
        .nodes
        .iter()
        .zip(&is_source)
        .map(|(node, &source)| source && is_invisible(node))
        .collect();
    // Only one visible node can pass for a marker: another is a state whose labels were forgotten.
    if !markers.contains(&true)
        && let Some(node) = (0..markers.len()).find(|&node| is_source[node] && !has_label[node])
    {
        markers[node] = true;
    }
    markers
}

/// The symbols that an edge between states reads.
fn symbols<'a>(
    edge: &'a Edge<'_>,
    one_symbol_a_label: bool,
) -> Result<SmallVec<[&'a str; 1]>, ParseError> {
    let missing =
        |found| ParseErrorKind::unexpected("a symbol as the edge's label", found).at(edge.line);
    let label = edge.label.as_deref().ok_or_else(|| missing(None))?;
    if one_symbol_a_label {
        return Ok(smallvec![label]);
    }
    let mut depth = 0isize;
    let mut is_escaped = false;
    let separates = |character| {
        let is_line_break = is_escaped && character == 'n';
        is_escaped = character == '\\' && !is_escaped;
        depth += isize::from(matches!(character, '(' | '[' | '{'))
            - isize::from(matches!(character, ')' | ']' | '}'));
        (is_line_break || matches!(character, ',' | '\n')) && depth <= 0
    };
    // A part that ends at `\n` still has that escape's backslash.
    let without_break =
        |part: &'a str| &part[..part.len() - (part.len() - part.trim_end_matches('\\').len()) % 2];
    let mut names: SmallVec<[&str; 1]> = label
        .split(separates)
        .map(without_break)
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect();
    if label.trim() == "," {
        names.push(",");
    }
    if names.is_empty()
        || names
            .iter()
            .any(|name| matches!(*name, "ε" | "λ" | "&epsilon;" | "<eps>"))
    {
        return Err(ParseErrorKind::Invalid(
            "the edge is an empty move, and those are not supported".into(),
        )
        .at(edge.line));
    }
    Ok(names)
}
