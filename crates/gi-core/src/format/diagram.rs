//! Drawings as SVG, laid out here: no Graphviz is needed.

use graphlay::svg::{
    self, HeuristicMeasurer, MarkerRef, NodeContent, Ring, SketchOptions, Stroke, TextMeasurer,
    TextRun,
};
use graphlay::{Edge, Effort, GraphBuilder, LayoutOptions, Node, NodeId, Shape, Size};

use crate::{LimitError, StateId};

/// Past this, layout is slow and nobody can read the result.
const MAX_ARROWS: usize = 600;
/// Past this, layout makes fewer tries.
const MANY_ARROWS: usize = 60;
const MAX_LINE_CHARS: usize = 80;
const INK: &str = "#1f2937";
const FAINT_INK: &str = "#9ca3af";
const FONT_SIZE: f64 = 13.0;
const LINE_HEIGHT: f64 = 16.0;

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
    /// A grey ring, for what is left out.
    Faint,
    /// Nothing: the tail of an arrow that comes from nowhere.
    Invisible,
    /// A box without an outline, for a legend.
    Note,
}

/// Labelled nodes and arrows, to be drawn from left to right. Labels may be any text, of
/// several lines.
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
    arrows: Vec<Arrow>,
}

#[derive(Clone, Debug)]
struct Arrow {
    from: StateId,
    to: StateId,
    label: String,
    share: Option<f64>,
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
        self.weighted_arrow(from, to, label, None);
    }

    /// Adds an arrow whose width shows a share from 0 to 1.
    pub(super) fn weighted_arrow(
        &mut self,
        from: StateId,
        to: StateId,
        label: &str,
        share: Option<f64>,
    ) {
        self.arrows.push(Arrow {
            from,
            to,
            label: drawable(label),
            share,
        });
    }

    /// Lays the diagram out and draws it.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        check_size(self.nodes.len().max(self.arrows.len()))?;
        if let Some(arrow) = self
            .arrows
            .iter()
            .find(|arrow| arrow.from.max(arrow.to).index() >= self.nodes.len())
        {
            return Err(DrawError::Layout(format!(
                "there is no node {}",
                arrow.from.max(arrow.to).index()
            )));
        }
        let graph = self.graph();
        let mut options = LayoutOptions::layered_default();
        (
            options.spacing.layer_gap,
            options.spacing.node_gap,
            options.spacing.dummy_gap,
        ) = (30.0, 24.0, 16.0);
        if self.arrows.len() > MANY_ARROWS {
            options.effort = Effort::Fast;
        }
        let layout = graphlay::layout(&graph, &options)
            .map_err(|error| DrawError::Layout(error.to_string()))?;
        let sketch = SketchOptions {
            background: Some("#ffffff".into()),
            ..SketchOptions::default()
        };
        let mut scene = svg::sketch_scene(&graph, &layout, &sketch);
        for (node, (label, style)) in scene.nodes.iter_mut().zip(self.boxes()) {
            node.content = lines(label).map(NodeContent::Text).collect();
            let (fill, outline) = match style {
                Some(NodeStyle::Plain) => ("#ffffff", INK),
                Some(NodeStyle::Marked) => ("#dbeafe", INK),
                Some(NodeStyle::Faint) => ("#f3f4f6", FAINT_INK),
                Some(NodeStyle::Invisible) => ("none", "none"),
                None | Some(NodeStyle::Note) => ("#f3f4f6", "none"),
            };
            (node.fill, node.stroke) = (Some(fill.into()), Some(Stroke::new(outline, 1.5)));
            if style == Some(NodeStyle::Marked) {
                node.content.push(NodeContent::Rings {
                    rings: vec![Ring {
                        color: INK.into(),
                        width: 1.2,
                        inset: 4.0,
                    }],
                });
            }
        }
        for (edge, (arrow, [_, end])) in scene.edges.iter_mut().zip(self.segments()) {
            edge.stroke = Stroke::new(
                INK,
                arrow.share.map_or(1.3, |share| 0.6 + 2.4 * share.sqrt()),
            );
            if end != arrow.to.number() {
                edge.marker_end = MarkerRef::None;
            }
        }
        Ok(svg::render(
            &scene,
            &svg::Theme::default(),
            &HeuristicMeasurer::new(),
        ))
    }

    /// The nodes, then without a style the arrows' labels. Laid out as a node that its arrow passes
    /// through, a label neither overlaps another nor drifts away.
    fn boxes(&self) -> impl Iterator<Item = (&str, Option<NodeStyle>)> {
        let labels = self
            .arrows
            .iter()
            .filter(|arrow| !arrow.label.is_empty())
            .map(|arrow| (&*arrow.label, None));
        self.nodes
            .iter()
            .map(|(label, style)| (&**label, Some(*style)))
            .chain(labels)
    }

    /// The pieces of each arrow, from one of the [`boxes`](Self::boxes) to the next.
    fn segments(&self) -> Vec<(&Arrow, [u32; 2])> {
        let (mut segments, mut label) = (Vec::new(), self.nodes.len() as u32);
        for arrow in &self.arrows {
            let (from, to) = (arrow.from.number(), arrow.to.number());
            if arrow.label.is_empty() {
                segments.push((arrow, [from, to]));
            } else {
                segments.extend([(arrow, [from, label]), (arrow, [label, to])]);
                label += 1;
            }
        }
        segments
    }

    fn graph(&self) -> graphlay::Graph {
        let font = svg::FontSpec {
            size: FONT_SIZE,
            ..svg::FontSpec::default()
        };
        let mut builder = GraphBuilder::new();
        for (label, style) in self.boxes() {
            // Fonts differ between viewers, so text gets room to spare.
            let width = label
                .lines()
                .map(|line| 1.1 * HeuristicMeasurer::new().measure(line, &font).width)
                .fold(0.0, f64::max);
            let height = label.lines().count() as f64 * LINE_HEIGHT;
            builder.add_node(match style {
                None | Some(NodeStyle::Note) => Node {
                    size: Size::new(width + 10.0, height + 6.0),
                    ..Node::default()
                },
                Some(NodeStyle::Invisible) => Node {
                    size: Size::new(2.0, 2.0),
                    ..Node::default()
                },
                Some(_) => {
                    let size = Size::new(
                        (width * 1.15 + 20.0).max(44.0),
                        (height * 1.3 + 18.0).max(44.0),
                    );
                    Node {
                        size,
                        shape: Shape::Ellipse,
                        ..Node::default()
                    }
                }
            });
        }
        for (_, [from, to]) in self.segments() {
            builder.add_edge(Edge::new(NodeId(from), NodeId(to)));
        }
        builder.build()
    }
}

fn check_size(count: usize) -> Result<(), LimitError> {
    LimitError::check("the drawing", count, MAX_ARROWS, "nodes or arrows")
}

/// The lines of `label`, centred on their box.
fn lines(label: &str) -> impl Iterator<Item = TextRun> {
    let middle = (label.lines().count() as f64 - 1.0) / 2.0;
    label
        .lines()
        .enumerate()
        .map(move |(number, line)| TextRun {
            dy: (number as f64 - middle) * LINE_HEIGHT,
            ..TextRun::new(line).size(FONT_SIZE).color(INK)
        })
}

/// `label` cut to a readable length, without the characters that XML cannot hold.
fn drawable(label: &str) -> String {
    let replace = |c: char| {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            '\u{fffd}'
        } else {
            c
        }
    };
    let cut = |line: &str| -> String {
        let ellipsis = line.chars().nth(MAX_LINE_CHARS).map(|_| '…');
        line.chars()
            .take(MAX_LINE_CHARS)
            .map(replace)
            .chain(ellipsis)
            .collect()
    };
    Vec::from_iter(label.lines().map(cut)).join("\n")
}
