//! The AT&T text format, as OpenFst, HFST and foma write it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::append::append;
use super::lines::uncommented_lines;
use super::{ParseError, ParseErrorKind, WriteError};
use crate::automaton::EmptyMoveNfa;
use crate::interner::Interner;
use crate::{Alphabet, MealyMachine, Model, Pfa, StateId, Symbol, Transition};

const EPSILON: [&str; 6] = ["0", "<eps>", "<epsilon>", "@0@", "@_EPSILON_SYMBOL_@", "ε"];
/// How far from 1 a state's probabilities may add up to. OpenFst prints few digits.
const ROUNDING: f64 = 1e-4;

/// A label for `name`. What would be misread is written `\u{hex}`, so the symbol `0` is `\u{30}`.
fn escape(name: &str) -> String {
    let escaped = name.char_indices().map(|(at, character)| {
        let is_reserved = (at == 0 && EPSILON.contains(&name)) || name[at..].starts_with("\\u{");
        if is_reserved || character.is_whitespace() || character.is_control() {
            character.escape_unicode().to_string()
        } else {
            character.to_string()
        }
    });
    if name.is_empty() {
        "\\u{}".to_owned()
    } else {
        escaped.collect()
    }
}

fn unescape(label: &str) -> Cow<'_, str> {
    let Some((plain, escapes)) = label.split_once("\\u{") else {
        return Cow::Borrowed(label);
    };
    let mut name = plain.to_owned();
    for part in escapes.split("\\u{") {
        let character = |digits| {
            u32::from_str_radix(digits, 16)
                .ok()
                .and_then(char::from_u32)
        };
        match part
            .split_once('}')
            .filter(|(digits, _)| digits.is_empty() || character(digits).is_some())
        {
            Some((digits, rest)) => name.extend(character(digits).into_iter().chain(rest.chars())),
            None => name.extend(["\\u{", part]),
        }
    }
    Cow::Owned(name)
}

/// A line of the file: an arc, or with no target the final weight of a state.
struct Line<'a> {
    number: usize,
    from: u64,
    to: Option<u64>,
    /// The fields after the states.
    rest: SmallVec<[&'a str; 3]>,
}

impl<'a> Line<'a> {
    fn parse(number: usize, text: &'a str) -> Result<Self, ParseError> {
        let fields: SmallVec<[&str; 6]> = text.split_whitespace().collect();
        let state = |field: &str| {
            field
                .parse()
                .map_err(|_| ParseErrorKind::unexpected("a state's number", Some(field)).at(number))
        };
        if let Some(&extra) = fields.get(5) {
            return Err(ParseErrorKind::unexpected("at most five fields", Some(extra)).at(number));
        }
        let (states, rest) = fields.split_at(if fields.len() > 2 { 2 } else { 1 });
        Ok(Self {
            number,
            from: state(states[0])?,
            to: states.get(1).map(|field| state(field)).transpose()?,
            rest: SmallVec::from_slice(rest),
        })
    }

    /// Minus the logarithm of its probability, which follows the `labels` of an arc.
    fn weight(&self, labels: usize) -> Result<f64, ParseError> {
        let field = self
            .rest
            .get(if self.to.is_some() { labels } else { 0 })
            .copied();
        let weight = field.map_or(Some(0.0), |field| {
            field.parse().ok().filter(|weight: &f64| !weight.is_nan())
        });
        weight.ok_or_else(|| ParseErrorKind::unexpected("a weight", field).at(self.number))
    }
}

/// Whether the field after an arc's label is a weight, and not an output. Whole numbers on every
/// arc are outputs, as OpenFst takes them by default.
fn has_one_label<'a>(mut arcs: impl Iterator<Item = &'a [&'a str]> + Clone) -> bool {
    let is_weight = |rest: &[&str]| rest.len() == 2 && rest[1].parse::<f64>().is_ok();
    arcs.clone().any(|rest| rest.len() == 1)
        || (arcs.clone().all(is_weight)
            && arcs.any(|rest| rest[0] != rest[1] && rest[1].parse::<u64>().is_err()))
}

/// Whether arcs with two labels are an acceptor's, as tools that know only transducers write them.
/// Those never write a weight as `0`, which is how ours marks a machine that echoes its input.
fn repeats_labels<'a>(mut arcs: impl Iterator<Item = &'a [&'a str]>) -> bool {
    arcs.all(|rest| rest.first() == rest.get(1) && rest.get(2) != Some(&"0"))
}

/// What a file describes, with provisional symbols.
#[derive(Default)]
struct Graph {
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
    fn new(lines: &[Line<'_>], labels: usize) -> Result<Self, ParseError> {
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
            let from = state(line.from);
            let weight = line.weight(labels)?;
            let symbol = |names: &mut Interner, label| {
                (!EPSILON.contains(&label)).then(|| names.intern(&unescape(label)))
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
        weights.clone().any(|(_, weight)| weight != 0.0)
            && self.arcs.iter().all(|arc| arc.input.is_some())
            && weights
                .clone()
                .all(|(state, _)| (sums[state.index()] - 1.0).abs() < ROUNDING)
    }

    fn into_model(self, is_transducer: bool) -> Result<Model, ParseErrorKind> {
        let is_stochastic = self.is_stochastic();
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

impl Model {
    /// Reads AT&T text: arcs `from to label`, and final states alone on a line. The first field is
    /// the initial state, the label `0` or `<eps>` reads nothing, and the weight `Infinity` cancels
    /// its line.
    ///
    /// Arcs with an output make a Mealy machine. Weights make a probabilistic automaton if they are
    /// minus the natural logarithms of probabilities that add up to 1; others are dropped.
    ///
    /// ```
    /// use gi_core::Model;
    ///
    /// let model = Model::from_att("5 1 a\n1 2 0\n2\n5 Infinity\n")?;
    /// assert!(model.as_nfa().accepts_str("a") && !model.as_nfa().accepts_str(""));
    /// assert_eq!(model.to_att()?, "0\t1\ta\n1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_att(text: &str) -> Result<Self, ParseError> {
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
        Graph::new(&lines, labels)?
            .into_model(labels == 2 && !repeats_labels(arcs))
            .map_err(|kind| kind.at(None))
    }

    /// The model as AT&T text, with the names of symbols as labels. Blanks in a name, and a name
    /// such as `0` that means epsilon, are written `\u{hex}`. A probabilistic automaton gets weights,
    /// and loses its smoothing. The format has no place for a Moore machine's outputs.
    pub fn to_att(&self) -> Result<String, WriteError> {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let labels = escaped_names(model.alphabet());
        // `{:?}` keeps the point, which tells a weight from an output.
        let cost = |weight: f64, total: f64| format!("\t{:?}", total.ln() - weight.ln());
        let suffixes: Vec<String> = match &*model {
            Self::Moore(_) => {
                return Err(WriteError::Unsupported {
                    format: "att",
                    what: "the outputs of a Moore machine's states",
                });
            }
            Self::Pfa(pfa) => pfa
                .transitions()
                .map(|(edge, weight)| cost(weight, pfa.total_weight(edge.from)))
                .collect(),
            Self::Mealy(machine) => mealy_suffixes(machine, &labels),
            _ => Vec::new(),
        };
        let mut text = match nfa.initial_states() {
            [only] if only.index() == 0 => String::new(),
            [] => format!("{}\tInfinity\n", nfa.state_count()),
            several => several
                .iter()
                .map(|state| format!("{}\t{state}\t{}\n", nfa.state_count(), EPSILON[0]))
                .collect(),
        };
        let mut suffixes = suffixes.iter();
        for state in nfa.states() {
            for &(symbol, to) in nfa.edges(state) {
                let suffix = suffixes.next().map_or("", |suffix| suffix);
                append!(
                    &mut text,
                    state,
                    "\t",
                    to,
                    "\t",
                    labels[symbol.index()],
                    suffix,
                    "\n"
                );
            }
            match (&*model, nfa.is_accepting(state)) {
                (Self::Pfa(pfa), true) => {
                    append!(
                        &mut text,
                        state,
                        cost(pfa.stop_weight(state), pfa.total_weight(state)),
                        "\n"
                    )
                }
                (_, true) => append!(&mut text, state, "\n"),
                (_, false) if nfa.edges(state).is_empty() => {
                    append!(&mut text, state, "\tInfinity\n")
                }
                (_, false) => {}
            }
        }
        Ok(text)
    }

    /// The table that OpenFst's `--isymbols` and `--osymbols` need to compile [`to_att`](Self::to_att).
    pub fn att_symbols(&self) -> String {
        let alphabet = match self {
            Self::Mealy(machine) => machine.input_alphabet().union(machine.output_alphabet()),
            _ => self.alphabet().clone(),
        };
        let labels = [EPSILON[0].to_owned()]
            .into_iter()
            .chain(escaped_names(&alphabet));
        labels
            .enumerate()
            .map(|(number, label)| format!("{label}\t{number}\n"))
            .collect()
    }
}

fn escaped_names(alphabet: &Alphabet) -> Vec<String> {
    alphabet.names().map(escape).collect()
}

/// The output of each arc, and a weight where four fields would be read as an acceptor's.
fn mealy_suffixes(machine: &MealyMachine, inputs: &[String]) -> Vec<String> {
    let outputs = escaped_names(machine.output_alphabet());
    let steps = machine
        .transitions()
        .map(|(edge, output)| [&*inputs[edge.symbol.index()], &outputs[output.index()]]);
    let steps = Vec::from_iter(steps);
    let arcs = steps.iter().map(|step| &step[..]);
    let weight = if has_one_label(arcs.clone()) || repeats_labels(arcs) {
        "\t0"
    } else {
        ""
    };
    steps
        .iter()
        .map(|[_, output]| format!("\t{output}{weight}"))
        .collect()
}
