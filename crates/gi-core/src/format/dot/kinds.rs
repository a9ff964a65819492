//! Telling the kind of model that a graph draws, and reading what is particular to each.

use super::escape::unescape;
use super::parser::Node;
use crate::format::ParseErrorKind;
use crate::interner::Interner;
use crate::{
    Alphabet, MealyMachine, Model, MooreMachine, Nfa, Pfa, Smoothing, StateId, Symbol, Transition,
};

/// A graph's states and steps, with their text still escaped.
pub struct Drawn<'a> {
    /// The graph's name. Ours is the kind.
    pub name: &'a str,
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

/// The output in a state's label: `name|output` or `{name|output}` as AALpy has it, or
/// `name / output` as LearnLib does.
fn state_output<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    let label = node.attributes.label.as_deref()?.trim();
    let label = label
        .strip_prefix('{')
        .and_then(|inner| inner.strip_suffix('}'))
        .unwrap_or(label);
    label
        .split_once('|')
        .or_else(|| label.split_once('/'))
        .map(|parts| parts.1.trim())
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
    pub fn into_model(self) -> Result<Model, ParseErrorKind> {
        let accepting = StateId::range(self.states.len())
            .filter(|state| is_accepting(self.states[state.index()]));
        let accepting: Vec<StateId> = accepting.collect();
        let may_have_outputs = accepting.is_empty() && !matches!(self.name, "dfa" | "nfa" | "pfa");
        let steps = self
            .steps
            .iter()
            .map(|step| step.label.split_once('/'))
            .collect::<Option<Vec<_>>>();
        let shown = self
            .states
            .iter()
            .map(|node| state_output(node))
            .collect::<Option<Vec<_>>>();
        match (shown, steps) {
            (Some(shown), _) if may_have_outputs && !shown.is_empty() => self.moore(&shown),
            (_, Some(steps)) if may_have_outputs && (!steps.is_empty() || self.name == "mealy") => {
                self.mealy(&steps)
            }
            _ if self.name == "pfa" && self.steps.iter().all(|step| step.xlabel.is_some()) => {
                self.probabilistic(&accepting)
            }
            _ => {
                let (alphabet, transitions) =
                    self.transitions(self.steps.iter().map(|step| step.label));
                Ok(Model::acceptor(Nfa::assemble(
                    alphabet,
                    self.states.len(),
                    self.initial,
                    accepting,
                    transitions,
                )))
            }
        }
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
        Ok(pfa.with_smoothing(smoothing)?.into())
    }
}
