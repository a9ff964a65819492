//! Pictures of the (m, L) plane, as small SVG files. All their text is our own.

use std::collections::BTreeMap;

use super::points::Point;
use crate::generate::RandomModel;

const LEFT: f64 = 46.0;
const TOP: f64 = 34.0;
const WIDTH: f64 = 390.0;
const HEIGHT: f64 = 360.0;
const RIGHT: f64 = LEFT + WIDTH;
const BOTTOM: f64 = TOP + HEIGHT;
/// Shades in a heat map. Cells of one shade share a path, which keeps files small.
const SHADES: usize = 24;
/// A colour bar that goes past this has whole numbers as labels.
const WHOLE_LABELS_ABOVE: f64 = 20.0;
/// About the most points of the predicted transition.
const CURVE_POINTS: usize = 100;
/// An axis has a tick at every value, or at multiples of [`TICK_UNIT`] if that would be more than this many.
const MAX_TICKS: usize = 8;
const TICK_UNIT: usize = 5;
/// The mean width of a character in the legend.
const CHARACTER_WIDTH: f64 = 6.2;
/// From pale yellow to dark blue, readable in grey and by the colour-blind.
const RAMP: [[f64; 3]; 4] = [
    [255.0, 252.0, 222.0],
    [160.0, 218.0, 184.0],
    [62.0, 166.0, 196.0],
    [44.0, 84.0, 164.0],
];

/// A number for each of some points (m, L).
pub(super) struct Field(BTreeMap<Point, f64>);

impl Field {
    /// How often each point occurs.
    pub(super) fn count(points: impl IntoIterator<Item = Point>) -> Self {
        let mut counts = BTreeMap::new();
        points
            .into_iter()
            .for_each(|point| *counts.entry(point).or_default() += 1.0);
        Self(counts)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.0.keys().copied()
    }

    /// The number at `point`, or 0 if it has none.
    pub(super) fn at(&self, point: Point) -> f64 {
        self.0.get(&point).copied().unwrap_or_default()
    }

    /// The mean of the values at each point.
    pub(super) fn mean(values: impl IntoIterator<Item = (Point, f64)>) -> Self {
        let mut sums: BTreeMap<_, (f64, f64)> = BTreeMap::new();
        for (point, value) in values {
            let (sum, count) = sums.entry(point).or_default();
            *sum += value;
            *count += 1.0;
        }
        Self(
            sums.into_iter()
                .map(|(point, (sum, count))| (point, sum / count))
                .collect(),
        )
    }
}

/// What became of the problem at a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Exact,
    Success,
    Failure,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    /// From 0 to 1.
    Share,
    /// From the least value to the greatest.
    Linear,
}

/// A picture under construction, with m across and L upwards.
pub(super) struct Plane {
    svg: String,
    title: String,
    model: Option<RandomModel>,
    literals: [usize; 2],
    constants: [usize; 2],
    legend: Vec<(String, String)>,
}

impl Plane {
    /// A picture just large enough for `points`.
    pub(super) fn new(title: &str, points: &[RandomModel]) -> Self {
        let span = |of: fn(RandomModel) -> usize| {
            let values = || points.iter().copied().map(of);
            [values().min().unwrap_or(0), values().max().unwrap_or(0)]
        };
        let literals = span(RandomModel::literals);
        let constants = span(RandomModel::constants);
        Self {
            svg: String::new(),
            title: title.into(),
            model: points.first().copied(),
            literals,
            constants,
            legend: Vec::new(),
        }
    }

    /// Widens the picture to take these values of m. Call it before drawing.
    pub(super) fn include(&mut self, literals: impl Iterator<Item = usize>) {
        self.literals = literals.fold(self.literals, |[low, high], m| [low.min(m), high.max(m)]);
    }

    /// Draws a symbol at each point.
    pub(super) fn marks(&mut self, marks: impl Iterator<Item = (Point, Mark)>) {
        let marks: Vec<_> = marks.collect();
        for (kind, shape, style, label) in [
            (
                Mark::Exact,
                "h0",
                "stroke=\"#2c54a4\" stroke-width=\"8\"",
                "target",
            ),
            (
                Mark::Success,
                "m-4 0h8m-4-4v8",
                "stroke=\"#2a9d8f\" stroke-width=\"1.8\"",
                "other success",
            ),
            (
                Mark::Failure,
                "m-3-3l6 6m0-6l-6 6",
                "stroke=\"#e07b00\" stroke-width=\"1.8\"",
                "failure",
            ),
        ] {
            let points = marks
                .iter()
                .filter(|mark| mark.1 == kind)
                .map(|(point, _)| self.at((point.literals as f64, point.constants as f64)));
            let path: String = points.map(|point| format!("M{point}{shape}")).collect();
            self.stroke(
                &path,
                &format!("{style} stroke-linecap=\"round\""),
                &format!("M11 0{shape}"),
                label,
            );
        }
    }

    fn x(&self, literals: f64) -> f64 {
        let [low, high] = self.literals.map(|bound| bound as f64);
        LEFT + (literals - low + 0.5) / (high - low + 1.0) * WIDTH
    }

    fn y(&self, constants: f64) -> f64 {
        let [low, high] = self.constants.map(|bound| bound as f64);
        BOTTOM - (constants - low + 0.5) / (high - low + 1.0) * HEIGHT
    }

    fn at(&self, (literals, constants): (f64, f64)) -> String {
        format!("{} {}", round(self.x(literals)), round(self.y(constants)))
    }

    fn stroke(&mut self, path: &str, style: &str, sample: &str, label: &str) {
        self.svg +=
            &format!("<path d=\"{path}\" fill=\"none\" {style} clip-path=\"url(#plane)\"/>\n");
        self.legend.push((
            format!("<path d=\"{sample}\" fill=\"none\" {style}/>"),
            label.into(),
        ));
    }

    /// Colours a cell for each point, and draws the colour bar.
    pub(super) fn heat(&mut self, field: &Field, scale: Scale) {
        let values = || field.0.values().copied();
        let (low, high) = match scale {
            Scale::Share => (0.0, 1.0),
            Scale::Linear => (
                values().fold(f64::INFINITY, f64::min),
                values().fold(0.0, f64::max),
            ),
        };
        let width = round(self.x(1.0) - self.x(0.0));
        let height = round(self.y(0.0) - self.y(1.0));
        let mut paths = vec![String::new(); SHADES];
        for (
            &Point {
                literals,
                constants,
            },
            &value,
        ) in &field.0
        {
            let share = (value - low) / (high - low);
            let corner = self.at((literals as f64 - 0.5, constants as f64 + 0.5));
            paths[((share * SHADES as f64) as usize).min(SHADES - 1)] +=
                &format!("M{corner}h{width}v{height}h-{width}z");
        }
        let step = HEIGHT / SHADES as f64;
        for (shade, path) in paths.iter().enumerate() {
            let bar = format!(
                "M{} {}h12v-{step}h-12z",
                RIGHT + 10.0,
                BOTTOM - step * shade as f64
            );
            let colour = colour(shade);
            self.svg += &format!(
                "<path d=\"{path}{bar}\" fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\".4\"/>\n"
            );
        }
        for share in [0.0, 0.5, 1.0].into_iter().filter(|_| !field.0.is_empty()) {
            let value = low + share * (high - low);
            let label = if high > WHOLE_LABELS_ABOVE {
                value.round()
            } else {
                round(value)
            };
            self.svg += &text(
                RIGHT + 26.0,
                BOTTOM - share * (HEIGHT - 8.0),
                "start",
                label,
            );
        }
    }

    /// Draws where the field crosses each level, by marching squares.
    pub(super) fn contours(&mut self, field: &Field, levels: [f64; 2], label: &str) {
        let mut path = String::new();
        for (
            level,
            &Point {
                literals: m,
                constants: l,
            },
        ) in levels
            .into_iter()
            .flat_map(|level| field.0.keys().map(move |point| (level, point)))
        {
            let corners = [(m, l), (m + 1, l), (m + 1, l + 1), (m, l + 1), (m, l)];
            let crossing = |side: &[(usize, usize)]| {
                let value = |(literals, constants)| {
                    field.0.get(&Point {
                        literals,
                        constants,
                    })
                };
                let from = *value(side[0])?;
                let to = *value(side[1])?;
                let between = |a: usize, b: usize| {
                    a as f64 + (level - from) / (to - from) * (b as f64 - a as f64)
                };
                ((from < level) != (to < level)).then(|| {
                    self.at((between(side[0].0, side[1].0), between(side[0].1, side[1].1)))
                })
            };
            for ends in corners
                .windows(2)
                .filter_map(crossing)
                .collect::<Vec<_>>()
                .chunks_exact(2)
            {
                path += &format!("M{}L{}", ends[0], ends[1]);
            }
        }
        self.stroke(
            &path,
            "stroke=\"#111\" stroke-width=\"1.2\" stroke-linecap=\"round\"",
            "M0 0h16",
            label,
        );
    }

    /// Draws the line on which one model is expected.
    pub(super) fn predicted_transition(&mut self) {
        let Some(model) = self.model else { return };
        let [low, high] = self.constants;
        let critical = |constants| {
            let model = RandomModel::new(
                model.variables(),
                model.literals(),
                model.tuples(),
                constants,
            )
            .ok()?;
            Some((model.critical_literals(), constants as f64))
                .filter(|(literals, _)| literals.is_finite())
        };
        let rows = (low.saturating_sub(1)..=high + 1).step_by(1 + (high - low) / CURVE_POINTS);
        let points: Vec<_> = rows
            .filter_map(critical)
            .map(|point| self.at(point))
            .collect();
        let style = "stroke=\"#d7301f\" stroke-width=\"1.8\" stroke-dasharray=\"6 4\"";
        self.stroke(
            &format!("M{}", points.join("L")),
            style,
            "M0 0h16",
            "predicted transition",
        );
    }

    pub(super) fn finish(mut self) -> String {
        let ticks = |[low, high]: [usize; 2]| {
            let step = if high - low < MAX_TICKS {
                1
            } else {
                TICK_UNIT * (high - low).div_ceil(TICK_UNIT * MAX_TICKS)
            };
            (low.next_multiple_of(step)..=high).step_by(step)
        };
        for tick in ticks(self.literals) {
            self.svg += &text(self.x(tick as f64), BOTTOM + 15.0, "middle", tick);
        }
        for tick in ticks(self.constants) {
            self.svg += &text(LEFT - 5.0, self.y(tick as f64) + 4.0, "end", tick);
        }
        let mut x = LEFT;
        for (sample, label) in &self.legend {
            self.svg += &format!(
                "<g transform=\"translate({x} {})\">{sample}</g>",
                BOTTOM + 48.0
            );
            self.svg += &text(x + 21.0, BOTTOM + 52.0, "start", label);
            x += 30.0 + CHARACTER_WIDTH * label.len() as f64;
        }
        let frame = format!("x=\"{LEFT}\" y=\"{TOP}\" width=\"{WIDTH}\" height=\"{HEIGHT}\"");
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"500\" height=\"460\" viewBox=\"0 0 500 460\" \
             font-family=\"sans-serif\" font-size=\"12\">\n<clipPath id=\"plane\"><rect {frame}/></clipPath>\n\
             <rect width=\"500\" height=\"460\" fill=\"#fff\"/>\n{}<rect {frame} fill=\"none\" stroke=\"#555\"/>\n\
             <g font-size=\"14\">{}</g>{}<g transform=\"rotate(-90)\">{}</g></svg>\n",
            self.svg,
            text(LEFT + WIDTH / 2.0, 22.0, "middle", &self.title),
            text(LEFT + WIDTH / 2.0, BOTTOM + 31.0, "middle", "m, literals"),
            text(-(TOP + HEIGHT / 2.0), 16.0, "middle", "L, constants"),
        )
    }
}

fn round(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn text(x: f64, y: f64, anchor: &str, content: impl std::fmt::Display) -> String {
    format!(
        "<text x=\"{}\" y=\"{}\" text-anchor=\"{anchor}\">{content}</text>\n",
        round(x),
        round(y)
    )
}

fn colour(shade: usize) -> String {
    let position = shade as f64 / (SHADES - 1) as f64 * (RAMP.len() - 1) as f64;
    let below = (position as usize).min(RAMP.len() - 2);
    let mix = |channel: usize| {
        RAMP[below][channel]
            + (position - below as f64) * (RAMP[below + 1][channel] - RAMP[below][channel])
    };
    format!(
        "#{:02x}{:02x}{:02x}",
        mix(0) as u8,
        mix(1) as u8,
        mix(2) as u8
    )
}
