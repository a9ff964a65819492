//! Telling the kind of model that a graph draws, and reading what is particular to each.

use super::escape::unescape;
use super::labels::{
    SPACED_SLASH, has_probability, is_epsilon, is_step, split_steps, state_output,
};
use super::parser::Node;
use crate::automaton::EmptyMoveNfa;
use crate::format::{ParseError, ParseErrorKind};
use crate::interner::Interner;
use crate::{
    Alphabet, MealyMachine, Model, MooreMachine, Pfa, Smoothing, StateId, Symbol, Transition,
};

/// A graph's states and steps, with their text still escaped.
pub struct Drawn<'a> {
    /// The graph's name. Ours is the kind.
    pub name: &'a str,
    /// Whether we wrote it, so that no label has a special meaning.
    pub is_own: bool,
    pub states: Vec<&'a Node<'a>>,
    pub initial: Vec<StateId>,
    pub steps: Vec<Step<'a>>,
    /// The comment on the start marker.
    pub comment: &'a str,
}

pub struct Step<'a> {
    pub from: StateId,
    pub to: StateId,
    pub label: &'a str,
    pub xlabel: Option<&'a str>,
    pub line: usize,
}

fn is_accepting(node: &Node<'_>) -> bool {
    let rings = node
        .attributes
        .peripheries
        .as_deref()
        .and_then(|rings| rings.parse::<u32>().ok());
    let shape = node
        .attributes
        .shape
        .as_deref()
        .unwrap_or_default()
        .to_ascii_lowercase();
    rings.map_or(shape.starts_with("double"), |rings| rings >= 2)
}

fn not_read(what: &str) -> ParseError {
    let cause = format!(
        "the graph has {what}, which is a kind of model that is not read; if it is an acceptor, name it: digraph nfa"
    );
    ParseErrorKind::Invalid(cause).at(None)
}

/// The alphabet of some escaped names, and the symbol of each.
fn intern<'a>(names: impl Iterator<Item = &'a str>) -> (Alphabet, Vec<Symbol>) {
    let mut interner = Interner::default();
    let provisional: Vec<Symbol> = names.map(|name| interner.intern(&unescape(name))).collect();
    let (alphabet, renumbering) = interner.finish();
    (
        alphabet,
        provisional
            .into_iter()
            .map(|symbol| renumbering[symbol.index()])
            .collect(),
    )
}

impl Drawn<'_> {
    pub fn into_model(self) -> Result<Model, ParseError> {
        let accepting = StateId::range(self.states.len())
            .filter(|state| is_accepting(self.states[state.index()]));
        let accepting: Vec<StateId> = accepting.collect();
        let model = match self.name {
            "pfa" if self.steps.iter().all(|step| step.xlabel.is_some()) => {
                self.probabilistic(&accepting)
            }
            "dfa" | "nfa" => return self.acceptor(accepting),
            _ => return self.undeclared(accepting),
        };
        model.map_err(|kind| kind.at(None))
    }

    /// The kind that the labels show. A graph that shows none, or two, is refused.
    fn undeclared(self, accepting: Vec<StateId>) -> Result<Model, ParseError> {
        let labels = Vec::from_iter(self.steps.iter().map(|step| step.label));
        let is_probabilistic = labels.iter().any(|label| label.contains('.'))
            && labels
                .iter()
                .all(|label| has_probability(label, accepting.is_empty()));
        if is_probabilistic && !self.is_own {
            return Err(not_read(
                "probabilities in its labels, as a Markov chain or decision process does",
            ));
        }
        let shown = self.states.iter().map(|node| state_output(node));
        let shown = shown
            .collect::<Option<Vec<_>>>()
            .filter(|shown| !shown.is_empty());
        let has_steps = !labels.is_empty() && labels.iter().all(|label| is_step(label));
        if !accepting.is_empty() {
            let has_output = |label: &&str| label.contains(SPACED_SLASH);
            if shown.is_some() || has_steps || labels.iter().any(has_output) {
                return Err(not_read("both accepting states and outputs"));
            }
            return self.acceptor(accepting);
        }
        let model = if let Some(shown) = shown {
            self.check_no_empty_move(&labels)?;
            self.moore(&shown)
        } else if has_steps || (self.name == "mealy" && (self.is_own || labels.is_empty())) {
            let steps = self.split(&labels)?;
            self.check_no_empty_move(&Vec::from_iter(steps.iter().map(|step| step.0)))?;
            self.mealy(&steps)
        } else {
            return Err(not_read(
                "no accepting state, and no output in every state or on every edge",
            ));
        };
        model.map_err(|kind| kind.at(None))
    }

    /// The input and the output in each label. We write a slash in an input as an entity.
    fn split<'a>(&self, labels: &[&'a str]) -> Result<Vec<(&'a str, &'a str)>, ParseError> {
        let steps = if self.is_own {
            let split =
                |(position, label): (usize, &&'a str)| label.split_once('/').ok_or(position);
            labels.iter().enumerate().map(split).collect()
        } else {
            split_steps(labels)
        };
        steps.map_err(|position| {
            let expected = "one slash between input and output (write any other as &#47;)";
            ParseErrorKind::unexpected(expected, Some(labels[position]))
                .at(self.steps[position].line)
        })
    }

    fn check_no_empty_move(&self, inputs: &[&str]) -> Result<(), ParseError> {
        match inputs
            .iter()
            .position(|input| !self.is_own && is_epsilon(input))
        {
            Some(position) => {
                let cause = "the edge is an empty move, which a machine with outputs cannot have";
                Err(ParseErrorKind::Invalid(cause.into()).at(self.steps[position].line))
            }
            None => Ok(()),
        }
    }

    fn acceptor(mut self, accepting: Vec<StateId>) -> Result<Model, ParseError> {
        let is_own = self.is_own;
        let empty_moves = self
            .steps
            .extract_if(.., |step| !is_own && is_epsilon(step.label));
        let empty_moves = Vec::from_iter(empty_moves);
        let (alphabet, transitions) = self.transitions(self.steps.iter().map(|step| step.label));
        let is_greek_letter = |name: &str| {
            name.parse()
                .is_ok_and(|letter| ('α'..='ω').contains(&letter))
        };
        let doubtful = empty_moves
            .iter()
            .find(|step| is_greek_letter(&unescape(step.label)));
        if let Some(step) = doubtful.filter(|_| alphabet.names().any(is_greek_letter)) {
            let cause =
                "among Greek letters, the label may be one of them: write an empty move as <eps>";
            return Err(ParseErrorKind::Invalid(cause.into()).at(step.line));
        }
        let is_spelled = |step: &&Step<'_>| !is_own && matches!(step.label, "eps" | "epsilon");
        if let Some(step) = self.steps.iter().find(is_spelled) {
            let cause = "the label may be an empty move or a symbol: write the first as <eps>, and the second with &#101; for its e";
            return Err(ParseErrorKind::Invalid(cause.into()).at(step.line));
        }
        let nfa = EmptyMoveNfa {
            state_count: self.states.len(),
            initial: self.initial,
            accepting,
            transitions,
            empty_moves: empty_moves
                .iter()
                .map(|step| (step.from, step.to))
                .collect(),
        };
        let nfa = nfa
            .into_nfa(alphabet)
            .map_err(|limit| ParseErrorKind::from(limit).at(None))?;
        Ok(Model::acceptor(nfa))
    }

    fn transitions<'a>(&self, names: impl Iterator<Item = &'a str>) -> (Alphabet, Vec<Transition>) {
        let (alphabet, symbols) = intern(names);
        (
            alphabet,
            self.steps
                .iter()
                .zip(symbols)
                .map(|(step, symbol)| Transition::new(step.from, symbol, step.to))
                .collect(),
        )
    }

    fn only_initial(&self) -> Result<StateId, ParseErrorKind> {
        match self.initial[..] {
            [only] => Ok(only),
            _ => Err(ParseErrorKind::Invalid(format!(
                "the model must have one initial state, not {}",
                self.initial.len()
            ))),
        }
    }

    fn mealy(&self, steps: &[(&str, &str)]) -> Result<Model, ParseErrorKind> {
        let (inputs, transitions) = self.transitions(steps.iter().map(|step| step.0.trim()));
        let (outputs, written) = intern(steps.iter().map(|step| step.1.trim()));
        let transitions = transitions.into_iter().zip(written);
        Ok(MealyMachine::new(
            inputs,
            outputs,
            self.states.len(),
            self.only_initial()?,
            transitions,
        )?
        .into())
    }

    fn moore(&self, shown: &[&str]) -> Result<Model, ParseErrorKind> {
        let (inputs, transitions) = self.transitions(self.steps.iter().map(|step| step.label));
        let (outputs, known) = intern(shown.iter().copied().filter(|output| !output.is_empty()));
        let mut known = known.into_iter();
        let shown = shown.iter().map(|output| {
            if output.is_empty() {
                None
            } else {
                known.next()
            }
        });
        Ok(MooreMachine::new(inputs, outputs, shown, self.only_initial()?, transitions)?.into())
    }

    fn probabilistic(&self, accepting: &[StateId]) -> Result<Model, ParseErrorKind> {
        let number = |text: Option<&str>| {
            text.and_then(|text| text.parse::<f64>().ok())
                .ok_or_else(|| ParseErrorKind::unexpected("a weight", text))
        };
        let stop = |&state: &StateId| {
            Ok((
                state,
                number(self.states[state.index()].attributes.xlabel.as_deref())?,
            ))
        };
        let stops = accepting
            .iter()
            .map(stop)
            .collect::<Result<Vec<_>, ParseErrorKind>>()?;
        let weights = self
            .steps
            .iter()
            .map(|step| number(step.xlabel))
            .collect::<Result<Vec<_>, _>>()?;
        let mut words = self.comment.split_whitespace();
        let method = words.next();
        let mut next = || number(words.next());
        let smoothing = match method {
            Some("backoff") => Smoothing::Backoff { strength: next()? },
            Some("edits") => Smoothing::Edits {
                insertion: next()?,
                deletion: next()?,
                substitution: next()?,
            },
            _ => Smoothing::None,
        };
        let (alphabet, transitions) = self.transitions(self.steps.iter().map(|step| step.label));
        let pfa = Pfa::new(
            alphabet,
            self.states.len(),
            self.only_initial()?,
            stops,
            transitions.into_iter().zip(weights),
        )?;
        let calibration = calibration(self.comment);
        Ok(pfa
            .with_smoothing(smoothing)?
            .with_calibration(calibration)
            .into())
    }
}

/// The calibration in a start node's comment, if a whole one is there.
fn calibration(comment: &str) -> Option<crate::Calibration> {
    let (_, fields) = comment.split_once(super::CALIBRATION)?;
    let fields = Vec::from_iter(fields.split_whitespace());
    let ([usual_peak, false_alarms, traces], thresholds) = fields.split_first_chunk()?;
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let threshold = |pair: &[&str]| Some((pair[0].parse().ok()?, number(pair.get(1)?)?));
    Some(crate::Calibration {
        usual_peak: number(usual_peak)?,
        false_alarms: number(false_alarms)?,
        traces: traces.parse().ok()?,
        thresholds: thresholds.chunks(2).filter_map(threshold).collect(),
    })
}
