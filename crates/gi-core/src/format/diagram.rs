//! Drawings as SVG, laid out here: no Graphviz is needed.
//!
//! The layout is `graphlay`'s. It promises the same bytes on every platform, returns an error for a
//! graph that it cannot lay out, forbids `unsafe`, and takes the sizes of nodes and fractional
//! widths of strokes from us. The older `layout-rs` (0.1.3) also draws in pure Rust, but its layout
//! returns no `Result` and checks its input with assertions, and its strokes have whole widths,
//! too coarse to show an arrow's share. `graphlay` is young and its API still changes, so only this
//! file names it, and none of its types is in our API.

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
const PAPER: &str = "#ffffff";
const MARKED_FILL: &str = "#dbeafe";
const FAINT_FILL: &str = "#f3f4f6";

// Lengths are in pixels.
const LAYER_GAP: f64 = 30.0;
const NODE_GAP: f64 = 24.0;
const ARROW_GAP: f64 = 16.0;
const OUTLINE_WIDTH: f64 = 1.5;
const INNER_RING_WIDTH: f64 = 1.2;
const INNER_RING_INSET: f64 = 4.0;
const ARROW_WIDTH: f64 = 1.3;
/// An arrow with a share is from this wide to [`ARROW_WIDTH_RANGE`] wider.
const MIN_ARROW_WIDTH: f64 = 0.6;
const ARROW_WIDTH_RANGE: f64 = 2.4;
const MIN_DIAMETER: f64 = 44.0;
/// Fonts differ between viewers, so text gets room to spare.
const TEXT_SLACK: f64 = 1.1;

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
/// let idle = diagram.node("idle", NodeStyle::Marked);
/// let busy = diagram.node("busy", NodeStyle::Plain);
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
        options.spacing.layer_gap = LAYER_GAP;
        options.spacing.node_gap = NODE_GAP;
        options.spacing.dummy_gap = ARROW_GAP;
        if self.arrows.len() > MANY_ARROWS {
            options.effort = Effort::Fast;
        }
        let layout = graphlay::layout(&graph, &options)
            .map_err(|error| DrawError::Layout(error.to_string()))?;
        let sketch = SketchOptions {
            background: Some(PAPER.into()),
            ..SketchOptions::default()
        };
        let mut scene = svg::sketch_scene(&graph, &layout, &sketch);
        for (node, (label, style)) in scene.nodes.iter_mut().zip(self.boxes()) {
            node.content = lines(label).map(NodeContent::Text).collect();
            let (fill, outline) = match style {
                Some(NodeStyle::Plain) => (PAPER, INK),
                Some(NodeStyle::Marked) => (MARKED_FILL, INK),
                Some(NodeStyle::Faint) => (FAINT_FILL, FAINT_INK),
                Some(NodeStyle::Invisible) => ("none", "none"),
                None | Some(NodeStyle::Note) => (FAINT_FILL, "none"),
            };
            node.fill = Some(fill.into());
            node.stroke = Some(Stroke::new(outline, OUTLINE_WIDTH));
            if style == Some(NodeStyle::Marked) {
                node.content.push(NodeContent::Rings {
                    rings: vec![Ring {
                        color: INK.into(),
                        width: INNER_RING_WIDTH,
                        inset: INNER_RING_INSET,
                    }],
                });
            }
        }
        for (edge, (arrow, [_, end])) in scene.edges.iter_mut().zip(self.segments()) {
            edge.stroke = Stroke::new(
                INK,
                arrow.share.map_or(ARROW_WIDTH, |share| {
                    MIN_ARROW_WIDTH + ARROW_WIDTH_RANGE * share.sqrt()
                }),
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
        let mut segments = Vec::new();
        let mut label = self.nodes.len() as u32;
        for arrow in &self.arrows {
            let from = arrow.from.number();
            let to = arrow.to.number();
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
            let width = label
                .lines()
                .map(|line| TEXT_SLACK * HeuristicMeasurer::new().measure(line, &font).width)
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
                    // An ellipse must be larger than the box of text inside it.
                    let size = Size::new(
                        (width * 1.15 + 20.0).max(MIN_DIAMETER),
                        (height * 1.3 + 18.0).max(MIN_DIAMETER),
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
