//! Drawings of models that a person can read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use hashbrown::HashSet;

use super::usage::{Usage, count_paths};
use super::{Diagram, DrawError, NodeStyle};
use crate::display::Legible;
use crate::display::class::beside_classes;
use crate::display::moves::{Label, Move, alphabet_legend, moves};
use crate::{Model, Sample, StateId, Transition};

const DEFAULT_STATES: usize = 30;
/// The arrows that each state allows, on average: it bounds clutter, and the time that layout takes.
const ARROWS_PER_STATE: usize = 5;
/// The most states that can be asked for.
const MAX_STATES: usize = 60;
const MAX_LABEL_LINES: usize = 6;
/// Short names share a line up to this many characters.
const LINE_CHARS: usize = 24;
const LEGEND_LINE_CHARS: usize = 48;

/// A picture of a [`Model`], laid out here: no Graphviz is needed.
///
/// One arrow stands for all the transitions between two states, and its width follows their count.
/// Many symbols on one arrow are shown as a [class](super::SymbolClass), except in a Mealy machine.
/// A large model shows the states that its busiest transitions reach, or without counts the nearest
/// ones, and the rest are folded into one node.
///
/// ```
/// use gi_core::format::Drawing;
/// use gi_core::{Dfa, Model, Sample};
///
/// let sample = Sample::from_strs(["ab", "ab", "rare"], [])?;
/// let model = Model::from(Dfa::prefix_tree(&sample));
/// let drawing = Drawing::new(&model).counts(&sample).max_states(3);
/// assert_eq!(drawing.folded_states(), 4);
/// assert!(drawing.to_svg()?.contains("a (2)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing {
    model: Model,
    counts: Option<Usage>,
    max_states: usize,
    /// Transitions are hidden if their count is below this share of the highest.
    least_share: f64,
}

impl Drawing {
    /// A drawing of up to 30 states. A probabilistic automaton's weights are its counts.
    pub fn new(model: &Model) -> Self {
        let model = model.canonical().into_owned();
        let counts = match &model {
            Model::Pfa(pfa) => Some(Usage {
                transitions: pfa.transitions().map(|(_, weight)| weight).collect(),
                stops: pfa
                    .as_nfa()
                    .states()
                    .map(|state| pfa.stop_weight(state))
                    .collect(),
            }),
            _ => None,
        };
        Self {
            model,
            counts,
            max_states: DEFAULT_STATES,
            least_share: 0.0,
        }
    }

    /// Shows how often the rows of `sample` take each transition. A row counts along one path that
    /// accepts it, and not at all if there is none.
    #[must_use]
    pub fn counts<L>(mut self, sample: &Sample<L>) -> Self {
        self.counts = Some(count_paths(self.model.as_nfa(), sample));
        self
    }

    /// Sets the most states to show, from 1 to 60. Fewer are shown if they would have more than
    /// five arrows for each state allowed.
    #[must_use]
    pub fn max_states(mut self, states: usize) -> Self {
        self.max_states = states.clamp(1, MAX_STATES);
        self
    }

    /// Hides the transitions that are taken less than `share` times as often as the busiest one, and
    /// folds away the states that only they reach. It needs counts.
    #[must_use]
    pub fn hide_rare(mut self, share: f64) -> Self {
        self.least_share = share;
        self
    }

    /// How many transitions are hidden for being rare.
    pub fn hidden_transitions(&self) -> usize {
        let least = self.least_count();
        let all = 0..self.model.as_nfa().transition_count();
        all.filter(|&index| self.count(index) < least).count()
    }

    fn least_count(&self) -> f64 {
        let counts = self.counts.iter().flat_map(|counts| &counts.transitions);
        self.least_share * counts.copied().fold(0.0, f64::max)
    }

    /// The transitions out of `from` that have a count of `least` or more, with their indices.
    fn transitions(&self, from: StateId, least: f64) -> impl Iterator<Item = (usize, Transition)> {
        let nfa = self.model.as_nfa();
        let edges = nfa.transition_range(from).zip(nfa.edges(from));
        let all = edges.map(move |(index, &(symbol, to))| (index, Transition { from, symbol, to }));
        all.filter(move |&(index, _)| self.count(index) >= least)
    }

    /// How many states are folded away.
    pub fn folded_states(&self) -> usize {
        self.model.state_count() - self.shown_states().len()
    }

    fn count(&self, transition: usize) -> f64 {
        self.counts
            .as_ref()
            .map_or(0.0, |counts| counts.transitions[transition])
    }

    /// Grows a tree from the initial states, along the busiest transition out of it.
    fn shown_states(&self) -> Vec<StateId> {
        let nfa = self.model.as_nfa();
        // The bits of floats that are not negative are in their order.
        let mut queue: BinaryHeap<_> = nfa
            .initial_states()
            .iter()
            .map(|&state| (u64::MAX, Reverse(state)))
            .collect();
        let mut shown = Vec::new();
        let mut arrows = 0;
        let least = self.least_count();
        let mut unreached = nfa.states().filter(|_| least == 0.0);
        let mut targets: Vec<HashSet<StateId>> = Vec::new();
        while let Some(state) = queue
            .pop()
            .map(|entry| entry.1.0)
            .or_else(|| unreached.next())
        {
            if shown.contains(&state) {
                continue;
            }
            targets.push(
                self.transitions(state, least)
                    .map(|(_, edge)| edge.to)
                    .collect(),
            );
            shown.push(state);
            let arrows_from = |targets: &HashSet<StateId>| {
                let inside = shown
                    .iter()
                    .filter(|state| targets.contains(*state))
                    .count();
                inside + usize::from(inside < targets.len())
            };
            arrows = arrows.max(targets.iter().map(arrows_from).sum());
            if shown.len() > self.max_states || arrows > ARROWS_PER_STATE * self.max_states {
                shown.pop();
                break;
            }
            queue.extend(
                self.transitions(state, least)
                    .map(|(index, edge)| (self.count(index).to_bits(), Reverse(edge.to))),
            );
        }
        shown.sort_unstable();
        shown
    }

    /// Lays the drawing out, in a few seconds at most.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        let nfa = self.model.as_nfa();
        let shown = self.shown_states();
        let mut diagram = Diagram::new();
        for &state in &shown {
            let is_marked = nfa.is_accepting(state) && !self.model.has_outputs();
            let style = if is_marked {
                NodeStyle::Marked
            } else {
                NodeStyle::Plain
            };
            diagram.node(&self.state_label(state), style);
        }
        let folded = nfa.state_count() - shown.len();
        let least = self.least_count();
        let mut edges = shown.iter().flat_map(|&from| self.transitions(from, least));
        // Where only hidden transitions lead to the rest, its node would stand alone.
        if folded > 0 && (least == 0.0 || edges.any(|(_, edge)| !shown.contains(&edge.to))) {
            diagram.node(
                &format!("{folded} more\nstate{}", if folded == 1 { "" } else { "s" }),
                NodeStyle::Faint,
            );
        }
        let node = |state| StateId::from_index(shown.binary_search(&state).unwrap_or(shown.len()));
        for &state in nfa
            .initial_states()
            .iter()
            .filter(|state| shown.contains(state))
        {
            let nowhere = diagram.node("", NodeStyle::Invisible);
            diagram.arrow(nowhere, node(state), "");
        }
        let mut arrows: BTreeMap<_, Vec<(usize, Transition)>> = BTreeMap::new();
        for &from in &shown {
            for (index, edge) in self.transitions(from, least) {
                arrows
                    .entry((node(from), node(edge.to)))
                    .or_default()
                    .push((index, edge));
            }
        }
        let total = |transitions: &[(usize, Transition)]| {
            transitions
                .iter()
                .map(|part| self.count(part.0))
                .sum::<f64>()
        };
        let busiest = arrows
            .values()
            .map(|transitions| total(transitions))
            .fold(0.0, f64::max);
        let moves_from = |&from: &StateId| {
            let edges = self.transitions(from, least);
            moves(
                nfa.alphabet(),
                edges.map(|(_, edge)| (edge.symbol, node(edge.to))),
            )
        };
        let mut needs_alphabet = false;
        // Both are in order of source and target.
        for (((from, to), mut transitions), group) in
            arrows.into_iter().zip(shown.iter().flat_map(moves_from))
        {
            transitions.sort_by(|a, b| self.count(b.0).total_cmp(&self.count(a.0)));
            let share = (busiest > 0.0).then(|| total(&transitions) / busiest);
            let class = self.class_label(&group, total(&transitions));
            needs_alphabet |= class.is_some() && matches!(group.label, Label::Rest(_));
            diagram.weighted_arrow(
                from,
                to,
                &class.unwrap_or_else(|| self.arrow_label(&transitions)),
                share,
            );
        }
        if needs_alphabet {
            let mut lines = wrap(&alphabet_legend(nfa.alphabet()), LEGEND_LINE_CHARS);
            if lines.len() > MAX_LABEL_LINES {
                lines.truncate(MAX_LABEL_LINES);
                lines.push(format!("… {} in all]", nfa.alphabet().len()));
            }
            diagram.node(&lines.join("\n"), NodeStyle::Note);
        }
        let hidden = self.hidden_transitions();
        if hidden > 0 {
            diagram.node(
                &format!("rare transitions\nhidden: {hidden}"),
                NodeStyle::Note,
            );
        }
        diagram.to_svg()
    }

    fn state_label(&self, state: StateId) -> String {
        match (&self.model, &self.counts) {
            (Model::Moore(machine), _) => machine
                .output_name(state)
                .map_or(state.to_string(), |output| {
                    format!("{state}\n{}", Legible(output))
                }),
            (Model::Mealy(_), _) => state.to_string(),
            (_, Some(Usage { stops, .. })) if stops[state.index()] > 0.0 => {
                format!("{state}\nend ({})", number(stops[state.index()]))
            }
            _ => state.to_string(),
        }
    }

    /// The symbols of an arrow as one class, unless that is too long or hides what a list would show:
    /// outputs, or the counts of a few symbols.
    fn class_label(&self, group: &Move, total: f64) -> Option<String> {
        let (Label::Listed(class) | Label::Rest(class)) = &group.label else {
            return None;
        };
        let count = match (&self.model, &self.counts) {
            (Model::Mealy(_), _) => return None,
            (_, Some(_)) if group.symbols.len() <= MAX_LABEL_LINES => return None,
            (_, Some(_)) => format!(" ({})", number(total)),
            (_, None) => String::new(),
        };
        let lines = wrap(&format!("{class}{count}"), LINE_CHARS);
        (lines.len() <= MAX_LABEL_LINES).then(|| lines.join("\n"))
    }

    /// A line for each output with the inputs that get it, and short lists run together.
    fn arrow_label(&self, transitions: &[(usize, Transition)]) -> String {
        let output = |edge: Transition| match &self.model {
            Model::Mealy(machine) => machine
                .step(edge.from, edge.symbol)
                .map(|step| &machine.output_alphabet()[step.1]),
            _ => None,
        };
        let mut lines: Vec<(String, Option<&str>)> = Vec::new();
        let mut left_out = 0;
        for &(index, edge) in transitions {
            let count = self
                .counts
                .as_ref()
                .map(|_| format!(" ({})", number(self.count(index))));
            let item = format!(
                "{}{}",
                beside_classes(&self.model.alphabet()[edge.symbol]),
                count.unwrap_or_default()
            );
            let has_room = |line: &(String, _)| {
                line.1 == output(edge) && line.0.len() + item.len() + 2 <= LINE_CHARS
            };
            match lines.iter().position(has_room) {
                Some(line) => lines[line].0.extend([", ", &item]),
                None if lines.len() < MAX_LABEL_LINES => lines.push((item, output(edge))),
                None => left_out += 1,
            }
        }
        let lines = lines.into_iter().map(|(inputs, output)| match output {
            Some(output) => format!("{inputs} / {}", Legible(output)),
            None => inputs,
        });
        Vec::from_iter(lines.chain((left_out > 0).then(|| format!("and {left_out} more"))))
            .join("\n")
    }
}

/// Breaks `text` at blanks into lines of up to `width` characters, where its words allow.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn number(weight: f64) -> String {
    if weight.fract() == 0.0 {
        weight.to_string()
    } else {
        format!("{weight:.3}")
    }
}

impl Model {
    /// The default [`Drawing`] of the model.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        Drawing::new(self).to_svg()
    }
}
