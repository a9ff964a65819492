//! From a DOT graph to an automaton.

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::START_NODE;
use super::kinds::{Drawn, Step};
use super::labels;
use super::parser::{self, Edge, Graph, Node};
use crate::format::{ParseError, ParseErrorKind};
use crate::{Model, StateId};

/// How much an edge's label may hold.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// As [`Model::to_dot`] writes it: any text is a symbol.
    Own,
    /// As AALpy and LearnLib write it: one symbol, or an empty move.
    Tool,
    /// As people draw it: a list of those.
    Drawing,
}

impl Model {
    /// Reads a model drawn in DOT. With accepting states it is a DFA if it is deterministic, and an
    /// NFA if not. Without, it is a Moore machine if every state reads `name|output`, and a Mealy
    /// machine if every edge reads `input/output`. Any other graph is refused, and so is one that
    /// mixes these kinds, unless its name is `dfa` or `nfa`.
    ///
    /// A state accepts if it has `shape=doublecircle` or `peripheries=2`. It is initial if an edge
    /// comes to it from a start marker: a node named `__start...`, or one with no incoming edge
    /// that is invisible or has only unlabelled edges. With a `__start` node, the convention of
    /// AALpy and LearnLib, each label is one symbol. Without, as in drawings made by hand, `a, b`
    /// stands for two. `ε` and `λ` are empty moves, except in what [`to_dot`](Self::to_dot) wrote.
    pub fn from_dot(text: &str) -> Result<Self, ParseError> {
        let graph = parser::parse(text)?;
        let is_marker = start_markers(&graph);
        if !is_marker.contains(&true) {
            let cause =
                format!("no initial state: add an edge to it from a node named {START_NODE}0");
            return Err(ParseErrorKind::Invalid(cause).at(None));
        }
        check_strict(&graph)?;
        check_not_flexfringe(&graph)?;
        let dialect = Dialect::of(&graph);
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
            is_own: dialect == Dialect::Own,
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
            } else if !edge.is_invisible {
                for label in symbols(edge, dialect).map_err(|kind| kind.at(edge.line))? {
                    drawn.steps.push(Step {
                        from,
                        to,
                        label,
                        xlabel,
                        line: edge.line,
                    });
                }
            }
        }
        drawn.into_model()
    }
}

impl Dialect {
    fn of(graph: &Graph<'_>) -> Self {
        let is_marker = |node: &Node<'_>| node.name.starts_with(START_NODE);
        let is_as_written = |node: &Node<'_>| {
            let Some(label) = &node.attributes.label else {
                return false;
            };
            let number = node.name.strip_prefix('s').map(str::parse::<u32>);
            let is_state = matches!(number, Some(Ok(_))) && label.text.starts_with(&*node.name);
            node.attributes.shape.is_some() && (is_state || is_marker(node))
        };
        let is_kind = matches!(&*graph.name, "dfa" | "nfa" | "pfa" | "mealy" | "moore");
        if !graph.nodes.iter().any(is_marker) {
            Self::Drawing
        } else if is_kind && graph.nodes.iter().all(is_as_written) {
            Self::Own
        } else {
            Self::Tool
        }
    }
}

/// Graphviz draws only one of the parallel edges of a strict graph, though its writer listed all.
fn check_strict(graph: &Graph<'_>) -> Result<(), ParseError> {
    let mut labels = HashMap::new();
    for edge in graph.edges.iter().filter(|_| graph.is_strict) {
        let earlier = labels.insert((edge.from, edge.to), &edge.label);
        if earlier.is_some_and(|earlier| *earlier != edge.label) {
            let cause = "in a strict graph this edge replaces an earlier one between the same states: remove one of them, or the word strict";
            return Err(ParseErrorKind::Invalid(cause.into()).at(edge.line));
        }
    }
    Ok(())
}

/// FlexFringe's labels mix symbols with counts, in a form that depends on its settings.
fn check_not_flexfringe(graph: &Graph<'_>) -> Result<(), ParseError> {
    let marks_root = |edge: &Edge<'_>| {
        graph.nodes[edge.from].name == "I"
            && edge.label.is_none()
            && graph.nodes[edge.to].attributes.shape.as_deref() == Some("box")
    };
    if graph.name == "DFA" && graph.edges.iter().any(marks_root) {
        let cause = "this is a drawing by FlexFringe, with counts in its labels, which is a kind that is not read";
        return Err(ParseErrorKind::Invalid(cause.into()).at(None));
    }
    Ok(())
}

fn is_invisible(node: &Node<'_>) -> bool {
    matches!(
        node.attributes.shape.as_deref(),
        Some("none" | "point" | "plain" | "plaintext")
    ) || node.attributes.is_invisible()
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
            .as_ref()
            .is_some_and(|label| !label.text.trim().is_empty());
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
    dialect: Dialect,
) -> Result<SmallVec<[&'a str; 1]>, ParseErrorKind> {
    let missing = || ParseErrorKind::unexpected("a symbol as the edge's label", None);
    let label = edge.label.as_ref().ok_or_else(missing)?;
    let text = &*label.text;
    if label.is_markup {
        return Err(ParseErrorKind::unexpected(
            "a label without HTML tags",
            Some(text),
        ));
    }
    match dialect {
        Dialect::Own => Ok(smallvec![text]),
        Dialect::Tool if text.is_empty() => Err(missing()),
        Dialect::Tool if !text.contains(['\\', '\n']) => Ok(smallvec![text]),
        Dialect::Tool => match labels::items(text, false) {
            line if line.len() == 1 => Ok(line),
            _ => Err(ParseErrorKind::unexpected(
                "a label of one line",
                Some(text),
            )),
        },
        Dialect::Drawing => Some(labels::items(text, true))
            .filter(|items| !items.is_empty())
            .ok_or_else(missing),
    }
}
