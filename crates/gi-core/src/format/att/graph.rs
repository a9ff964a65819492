//! From the lines of a file to the kind of model that they describe.

use super::label::{is_operator, unescape};
use super::line::Line;
use crate::automaton::EmptyMoveNfa;
use crate::format::{ParseError, ParseErrorKind};
use crate::interner::Interner;
use crate::{MealyMachine, Model, Pfa, StateId, Symbol, Transition};

/// How far from 1 a state's probabilities may add up to. OpenFst prints few digits.
const ROUNDING: f64 = 1e-4;

/// What a file describes, with provisional symbols.
#[derive(Default)]
pub struct Graph {
    states: Vec<u64>,
    initial: StateId,
    inputs: Interner,
    outputs: Interner,
    arcs: Vec<WeightedArc>,
    stops: Vec<(StateId, f64)>,
}

struct WeightedArc {
    from: StateId,
    to: StateId,
    input: Option<Symbol>,
    output: Option<Symbol>,
    weight: f64,
}

impl Graph {
    /// Each arc has `labels` labels, and those for which `is_epsilon` holds read nothing.
    pub fn new(
        lines: &[Line<'_>],
        labels: usize,
        is_epsilon: impl Fn(&str) -> bool,
    ) -> Result<Self, ParseError> {
        let mut states: Vec<u64> = lines
            .iter()
            .flat_map(|line| line.to.into_iter().chain([line.from]))
            .collect();
        states.sort_unstable();
        states.dedup();
        let state = |number| StateId::from_index(states.partition_point(|&known| known < number));
        let mut graph = Self {
            initial: lines
                .first()
                .map(|line| state(line.from))
                .unwrap_or_default(),
            ..Self::default()
        };
        for line in lines {
            if line.to.is_some() && line.rest.len() > labels + 1 {
                return Err(ParseErrorKind::unexpected(
                    "as many labels as on other arcs",
                    line.rest.last().copied(),
                )
                .at(line.number));
            }
            if let Some(operator) = line.labels(labels).find(|label| is_operator(label)) {
                let expected = "a symbol (wildcards and flag diacritics are not read)";
                return Err(ParseErrorKind::unexpected(expected, Some(operator)).at(line.number));
            }
            let from = state(line.from);
            let weight = line.weight(labels)?;
            let symbol = |names: &mut Interner, label| {
                (!is_epsilon(label)).then(|| names.intern(&unescape(label)))
            };
            match line.to.map(state) {
                _ if weight == f64::INFINITY => {}
                None => graph.stops.push((from, weight)),
                Some(to) => {
                    let input = symbol(&mut graph.inputs, line.rest[0]);
                    let output = symbol(&mut graph.outputs, line.rest[labels - 1]);
                    graph.arcs.push(WeightedArc {
                        from,
                        to,
                        input,
                        output,
                        weight,
                    });
                }
            }
        }
        Ok(Self { states, ..graph })
    }

    pub fn clear_weights(&mut self) {
        self.arcs.iter_mut().for_each(|arc| arc.weight = 0.0);
        self.stops.iter_mut().for_each(|stop| stop.1 = 0.0);
    }

    fn has_weights(&self) -> bool {
        self.arcs.iter().any(|arc| arc.weight != 0.0) || self.stops.iter().any(|stop| stop.1 != 0.0)
    }

    fn is_stochastic(&self) -> bool {
        let weights = self
            .arcs
            .iter()
            .map(|arc| (arc.from, arc.weight))
            .chain(self.stops.iter().copied());
        let mut sums = vec![0.0; self.states.len()];
        weights
            .clone()
            .for_each(|(state, weight)| sums[state.index()] += (-weight).exp());
        self.has_weights()
            && self.arcs.iter().all(|arc| arc.input.is_some())
            && weights
                .clone()
                .all(|(state, _)| (sums[state.index()] - 1.0).abs() < ROUNDING)
    }

    /// Starts after an empty move that is certain and does nothing but name the initial state.
    fn skip_opening_move(&mut self) {
        let initial = self.initial;
        let touches = |arc: &WeightedArc| arc.from == initial || arc.to == initial;
        if let [first, others @ ..] = &self.arcs[..]
            && (first.from, first.input, first.weight) == (initial, None, 0.0)
            && !others.iter().any(touches)
            && self.stops.iter().all(|stop| stop.0 != initial)
        {
            self.initial = self.arcs.remove(0).to;
        }
    }

    pub fn into_model(mut self, is_transducer: bool) -> Result<Model, ParseErrorKind> {
        if self.has_weights() {
            self.skip_opening_move();
        }
        let is_stochastic = self.is_stochastic();
        if self.has_weights() && (is_transducer || !is_stochastic) {
            return Err(ParseErrorKind::OtherWeights);
        }
        let state_count = self.states.len();
        let (alphabet, inputs) = self.inputs.finish();
        let transition = |arc: &WeightedArc| {
            Some(Transition::new(
                arc.from,
                inputs[arc.input?.index()],
                arc.to,
            ))
        };
        if is_transducer {
            let (output_alphabet, outputs) = self.outputs.finish();
            let steps = self
                .arcs
                .iter()
                .map(|arc| Some((transition(arc)?, outputs[arc.output?.index()])));
            let steps = steps
                .collect::<Option<Vec<_>>>()
                .filter(|_| [0, state_count].contains(&self.stops.len()));
            let cause = "the transducer is no Mealy machine: it has an epsilon label, or only some states are final";
            let steps = steps.ok_or_else(|| ParseErrorKind::Invalid(cause.into()))?;
            Ok(
                MealyMachine::new(alphabet, output_alphabet, state_count, self.initial, steps)?
                    .into(),
            )
        } else if is_stochastic {
            let stops = self
                .stops
                .iter()
                .map(|&(state, weight)| (state, (-weight).exp()));
            let transitions = self
                .arcs
                .iter()
                .filter_map(|arc| Some((transition(arc)?, (-arc.weight).exp())));
            Ok(Pfa::new(alphabet, state_count, self.initial, stops, transitions)?.into())
        } else {
            let accepting = self.stops.iter().map(|stop| stop.0).collect();
            let mut nfa = EmptyMoveNfa {
                state_count,
                initial: vec![self.initial],
                accepting,
                ..Default::default()
            };
            self.arcs.iter().for_each(|arc| {
                nfa.add_move(arc.from, transition(arc).map(|read| read.symbol), arc.to)
            });
            Ok(Model::acceptor(nfa.into_nfa(alphabet)?))
        }
    }
}
