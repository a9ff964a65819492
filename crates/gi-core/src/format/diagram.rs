//! Drawings as SVG, laid out here: no Graphviz is needed.

use std::collections::BTreeMap;

use graphlay::svg::{
    self, HeuristicMeasurer, NodeContent, Ring, SketchOptions, Stroke, TextMeasurer, TextRun,
};
use graphlay::{Edge, GraphBuilder, LayoutOptions, LoopSide, Node, NodeId, Shape, Size};

use super::Legible;
use crate::{LimitError, Model, StateId};

/// Past this, layout is slow and nobody can read the result.
const MAX_ARROWS: usize = 600;
const MAX_LABEL_CHARS: usize = 120;
const INK: &str = "#1f2937";
const FONT_SIZE: f64 = 13.0;

/// Why nothing was drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The drawing has more than 600 nodes or arrows.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// The graph could not be laid out, as when an arrow names a node that was never added.
    #[error("cannot lay the drawing out: {0}")]
    Layout(String),
}

/// How a node of a [`Diagram`] looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeStyle {
    /// A ring.
    Plain,
    /// A filled double ring, as of an accepting state.
    Marked,
    /// Nothing: the tail of an arrow that comes from nowhere.
    Invisible,
}

/// Labelled nodes and arrows, to be drawn from left to right. Labels may be any text.
///
/// ```
/// use gi_core::format::{Diagram, NodeStyle};
///
/// let mut diagram = Diagram::new();
/// let (idle, busy) = (diagram.node("idle", NodeStyle::Marked), diagram.node("busy", NodeStyle::Plain));
/// diagram.arrow(idle, busy, "<job>");
/// assert!(diagram.to_svg()?.contains("&lt;job&gt;"));
/// # Ok::<(), gi_core::format::DrawError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    nodes: Vec<(String, NodeStyle)>,
    arrows: Vec<(StateId, StateId, String)>,
}

impl Diagram {
    /// An empty diagram.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node. Nodes are numbered from 0 as they are added.
    pub fn node(&mut self, label: &str, style: NodeStyle) -> StateId {
        self.nodes.push((drawable(label), style));
        StateId::from_index(self.nodes.len() - 1)
    }

    /// Adds an arrow; its label may be empty.
    pub fn arrow(&mut self, from: StateId, to: StateId, label: &str) {
        self.arrows.push((from, to, drawable(label)));
    }

    /// Lays the diagram out and draws it.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        check_size(self.nodes.len().max(self.arrows.len()))?;
        let graph = self.graph();
        let mut options = LayoutOptions::layered_default();
        options.self_loops.side = LoopSide::CrossNegative;
        let layout =
            graphlay::layout(&graph, &options).map_err(|error| DrawError::Layout(error.to_string()))?;
        let sketch = SketchOptions { background: Some("#ffffff".into()), ..SketchOptions::default() };
        let mut scene = svg::sketch_scene(&graph, &layout, &sketch);
        for (node, (label, style)) in scene.nodes.iter_mut().zip(&self.nodes) {
            node.content = vec![NodeContent::Text(text(label))];
            let (fill, outline) = match style {
                NodeStyle::Plain => ("#ffffff", INK),
                NodeStyle::Marked => ("#dbeafe", INK),
                NodeStyle::Invisible => ("none", "none"),
            };
            (node.fill, node.stroke) = (Some(fill.into()), Some(Stroke::new(outline, 1.5)));
            if *style == NodeStyle::Marked {
                node.content.push(NodeContent::Rings {
                    rings: vec![Ring { color: INK.into(), width: 1.2, inset: 4.0 }],
                });
            }
        }
        for ((edge, route), (_, _, label)) in scene.edges.iter_mut().zip(&layout.edges).zip(&self.arrows) {
            edge.stroke = Stroke::new(INK, 1.3);
            if !label.is_empty() {
                edge.labels.push(svg::EdgeLabel::new(text(label), route.label_anchor).chip());
            }
        }
        Ok(svg::render(&scene, &svg::Theme::default(), &HeuristicMeasurer::new()))
    }

    fn graph(&self) -> graphlay::Graph {
        let font = svg::FontSpec { size: FONT_SIZE, ..svg::FontSpec::default() };
        let width = |label: &str| HeuristicMeasurer::new().measure(label, &font).width;
        let mut builder = GraphBuilder::new();
        for (label, style) in &self.nodes {
            let size = match style {
                NodeStyle::Invisible => Size::new(2.0, 2.0),
                _ => Size::new((width(label) * 1.15 + 20.0).max(44.0), 44.0),
            };
            builder.add_node(Node { size, shape: Shape::Ellipse, ..Node::default() });
        }
        for (from, to, label) in &self.arrows {
            let label_size = (!label.is_empty()).then(|| Size::new(width(label) + 10.0, FONT_SIZE + 5.0));
            builder.add_edge(Edge { label_size, ..Edge::new(NodeId(from.number()), NodeId(to.number())) });
        }
        builder.build()
    }
}

fn check_size(count: usize) -> Result<(), LimitError> {
    LimitError::check("the drawing", count, MAX_ARROWS, "nodes or arrows")
}

fn text(label: &str) -> TextRun {
    TextRun::new(label).size(FONT_SIZE).color(INK)
}

/// `label` cut to a readable length, without the characters that XML cannot hold.
fn drawable(label: &str) -> String {
    let replace =
        |c: char| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { '\u{fffd}' } else { c };
    let ellipsis = label.chars().nth(MAX_LABEL_CHARS).map(|_| '…');
    label.chars().take(MAX_LABEL_CHARS).map(replace).chain(ellipsis).collect()
}

impl Model {
    /// A drawing of the model, with one arrow for all the transitions between two states.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        check_size(self.state_count())?;
        let model = self.canonical();
        let nfa = model.as_nfa();
        let mut diagram = Diagram::new();
        for state in nfa.states() {
            diagram.node(
                &state.to_string(),
                if nfa.is_accepting(state) { NodeStyle::Marked } else { NodeStyle::Plain },
            );
        }
        for &state in nfa.initial_states() {
            let nowhere = diagram.node("", NodeStyle::Invisible);
            diagram.arrow(nowhere, state, "");
        }
        let mut arrows: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for transition in nfa.transitions() {
            let name = Legible(&nfa.alphabet()[transition.symbol]).to_string();
            arrows.entry((transition.from, transition.to)).or_default().push(name);
        }
        arrows.into_iter().for_each(|((from, to), names)| diagram.arrow(from, to, &names.join(", ")));
        diagram.to_svg()
    }
}
