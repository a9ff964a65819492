//! A task's bias, as numbered predicates over numbered types.

use std::sync::Arc;

use gi_core::Meter;
use hashbrown::HashMap;

use super::body::{Atom, Body, Kind, MAX_ARITY, MAX_VARIABLES, Mask, Symbol, Var, first, members};
use super::predicate::{Predicate, Source};
use crate::prolog::Definition;
use crate::store::{Tuple, Value, Vocabulary};
use crate::syntax::{Literal, Name, Term};
use crate::task::{Example, Mode, ModeArg, Restriction, Signature, Task};

/// The most predicates that a mode with `#type` arguments becomes, one for each choice of constants.
const MAX_CONSTANTS: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Language<'t> {
    pub task: &'t Task,
    pub vocabulary: Arc<Vocabulary>,
    pub predicates: Vec<Predicate>,
    /// The names of the types.
    kinds: Vec<Name>,
    pub head: Vec<Kind>,
    /// The head's variables that a body must bind before it reads them.
    pub outputs: Mask,
    /// Whether each example has facts of its own.
    pub separate: bool,
    pub has_negatives: bool,
}

impl<'t> Language<'t> {
    /// `None` if the target is too wide.
    pub(super) fn new(task: &'t Task, meter: &Arc<Meter>) -> Option<Self> {
        // Filling the task finds by trial which arguments a computed predicate needs.
        let task = if lacks_directions(task) {
            task.filled(meter)
        } else {
            task
        };
        let signature = Signature::of(task);
        if signature.head.len() > MAX_ARITY {
            return None;
        }
        let mut language = Self {
            task,
            vocabulary: Arc::clone(&task.vocabulary),
            predicates: Vec::new(),
            kinds: Vec::new(),
            head: Vec::new(),
            outputs: 0,
            separate: task.has_interpretations(),
            has_negatives: task.negative_count() > 0,
        };
        language.head = signature
            .head
            .iter()
            .map(|name| language.kind(name))
            .collect();
        let outputs = task
            .bias
            .outputs
            .iter()
            .filter(|&&at| at < language.head.len());
        language.outputs = outputs.fold(0, |mask, at| mask | 1 << at);
        for mode in &signature.modes {
            language.add(mode);
        }
        Some(language)
    }

    fn kind(&mut self, name: &Name) -> Kind {
        let known = self.kinds.iter().position(|known| known == name);
        Kind(known.unwrap_or_else(|| {
            self.kinds.push(name.clone());
            self.kinds.len() - 1
        }) as u32)
    }

    /// Where the answers of `mode` come from, and whether it is their absence that is asked for.
    fn source(&self, mode: &Mode) -> Option<(Source, bool)> {
        let task = self.task;
        let pred = self
            .vocabulary
            .find_predicate(&mode.predicate, mode.args.len());
        let source = match (&*mode.predicate, mode.args.len()) {
            ("=", 2) => Source::Equal,
            ("\\=", 2) => return Some((Source::Equal, !mode.negated)),
            _ if pred == Some(task.target) => {
                let has_meaning = !mode.negated && !self.separate;
                has_meaning.then_some(Source::Target)?
            }
            _ if self.separate => Source::Stored(pred.filter(|&pred| task.has_facts(pred))?),
            _ => match task.program.definition(pred?) {
                Definition::Missing => return None,
                _ if task.is_stored(pred?) => Source::Stored(pred?),
                _ => Source::Computed(pred?),
            },
        };
        Some((source, mode.negated))
    }

    fn add(&mut self, mode: &Mode) {
        let Some((source, negated)) = self.source(mode) else {
            return;
        };
        let mut kinds = Vec::new();
        let mut inputs = 0;
        let mut template = Tuple::new();
        for arg in &mode.args {
            if let ModeArg::Input(kind) | ModeArg::Output(kind) = arg {
                if kinds.len() == MAX_ARITY {
                    return;
                }
                let is_input = negated || matches!(arg, ModeArg::Input(_));
                inputs |= Mask::from(is_input) << kinds.len();
                kinds.push(self.kind(kind));
            }
            template.push(match arg {
                ModeArg::Fixed(term) => Arc::make_mut(&mut self.vocabulary).intern(term),
                _ => Value::UNBOUND,
            });
        }
        if source == Source::Equal && !negated && kinds.len() == 1 {
            // `X = c` binds as well as it tests.
            inputs = 0;
        }
        let name = match source {
            Source::Equal => "=".into(),
            _ => mode.predicate.clone(),
        };
        for template in self.with_constants(mode, &source, template) {
            self.predicates.push(Predicate {
                template,
                negated,
                ..Predicate::new(name.clone(), kinds.clone(), inputs, source.clone())
            });
        }
    }

    /// `template` with each choice of constants that the facts have for the `#type` places.
    fn with_constants(&self, mode: &Mode, source: &Source, template: Tuple) -> Vec<Tuple> {
        let is_constant = |arg: &ModeArg| matches!(arg, ModeArg::Constant(_));
        if !mode.args.iter().any(is_constant) {
            return vec![template];
        }
        let &Source::Stored(pred) = source else {
            return Vec::new();
        };
        let filled = |row: &[Value]| {
            let places = mode.args.iter().zip(row.iter().zip(&template));
            let value = |(arg, (&fact, &own))| if is_constant(arg) { fact } else { own };
            places.map(value).collect::<Tuple>()
        };
        let mut choices: Vec<_> = self.task.rows(pred).map(filled).collect();
        choices.sort();
        choices.dedup();
        if choices.len() > MAX_CONSTANTS {
            choices.clear();
        }
        choices
    }

    #[inline]
    pub(super) fn predicate(&self, symbol: Symbol) -> &Predicate {
        &self.predicates[symbol.0 as usize]
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = (Symbol, &Predicate)> {
        (0..).map(Symbol).zip(&self.predicates)
    }

    #[inline]
    pub(super) fn is_call(&self, atom: &Atom) -> bool {
        matches!(self.predicate(atom.symbol).source, Source::Target)
    }

    pub(super) fn is_recursive(&self) -> bool {
        let mut sources = self.predicates.iter().map(|predicate| &predicate.source);
        sources.any(|source| *source == Source::Target)
    }

    /// Whether some predicate needs Prolog, or is put together from others.
    pub(super) fn computes(&self) -> bool {
        let mut sources = self.predicates.iter().map(|predicate| &predicate.source);
        sources.any(|source| matches!(source, Source::Computed(_) | Source::Invented(_)))
    }

    /// Whether Prolog may make new values. If not, there are only so many calls, and every
    /// recursion ends.
    pub(super) fn builds(&self) -> bool {
        let has_output = |own: &Predicate| own.inputs != first(own.arity());
        let mut predicates = self.predicates.iter();
        predicates.any(|own| matches!(own.source, Source::Computed(_)) && has_output(own))
    }

    /// The same language with a target whose arguments are inputs, but for `outputs`.
    pub(super) fn directed(&self, outputs: Mask) -> Self {
        let mut language = self.clone();
        language.outputs = outputs;
        let predicates = &mut language.predicates;
        predicates.retain(|predicate| predicate.source != Source::Target);
        let name = self.task.target().0.clone();
        let inputs = language.inputs();
        let target = Predicate::new(name, self.head.clone(), inputs, Source::Target);
        language.predicates.push(target);
        language
    }

    pub(super) fn inputs(&self) -> Mask {
        first(self.head.len()) & !self.outputs
    }

    pub(super) fn input_positions(&self) -> impl Iterator<Item = usize> {
        members(self.inputs())
    }

    pub(super) fn output_positions(&self) -> impl Iterator<Item = usize> {
        members(self.outputs)
    }

    /// `head` with its outputs open.
    pub(super) fn question(&self, head: &[Value]) -> Tuple {
        let mut question = Tuple::from_elem(Value::UNBOUND, head.len());
        self.input_positions()
            .for_each(|at| question[at] = head[at]);
        question
    }

    /// Whether the target has outputs, and no two positives give different ones for the same inputs.
    pub(super) fn is_function(&self) -> bool {
        let mut answers = HashMap::new();
        let mut positives = self.task.examples.iter().filter(|example| example.positive);
        self.outputs != 0
            && positives.all(|Example { head, .. }| {
                *answers.entry(self.question(head)).or_insert(head) == head
            })
    }

    pub(super) fn empty_body(&self) -> Body {
        Body {
            atoms: Default::default(),
            kinds: self.head.iter().copied().collect(),
            bound: self.inputs(),
        }
    }

    /// `body` and then `atom`, whose new variables are numbered in order.
    pub(super) fn with(&self, body: &Body, atom: Atom) -> Body {
        let mut longer = body.clone();
        for (&var, &kind) in atom.args().iter().zip(&self.predicate(atom.symbol).kinds) {
            if usize::from(var) == longer.kinds.len() {
                longer.kinds.push(kind);
            }
        }
        longer.bound |= atom.variables();
        longer.atoms.push(atom);
        longer
    }

    /// The bias's limit on variables, or else `default`.
    pub(super) fn max_variables(&self, default: usize) -> usize {
        let limit = self.task.bias.max_variables.unwrap_or(default);
        limit.clamp(self.head.len(), MAX_VARIABLES)
    }

    pub(super) fn max_literals(&self) -> usize {
        self.task.bias.max_literals.unwrap_or(usize::MAX)
    }

    pub(super) fn max_clauses(&self) -> usize {
        self.task.bias.max_clauses.unwrap_or(usize::MAX)
    }

    /// Whether `atom` after `body` breaks a restriction that no later atom can mend. The bias has
    /// the last word on a finished clause; this only saves work.
    pub(super) fn forbids(&self, body: &Body, atom: &Atom) -> bool {
        let own = self.predicate(atom.symbol);
        self.task.bias.restrictions.iter().any(|rule| match rule {
            Restriction::Variables { kind, most, .. } => {
                let is_it = |other: &&Kind| self.kinds[other.0 as usize] == *kind;
                let args = atom.args().iter().zip(&own.kinds);
                let new = args.filter(|(var, _)| usize::from(**var) >= body.kinds.len());
                let all = new.map(|(_, kind)| kind).chain(&body.kinds);
                all.filter(is_it).count() > *most
            }
            Restriction::Literals { predicate, most } => {
                let is_same = |other: &&Atom| self.predicate(other.symbol).name == *predicate;
                own.name == *predicate && body.atoms.iter().filter(is_same).count() >= *most
            }
            Restriction::NoArguments { predicate, args } => {
                let in_head =
                    |&var: &Var| Some(usize::from(var)).filter(|&at| at < self.head.len());
                own.name == *predicate && atom.args().iter().map(in_head).eq(args.iter().copied())
            }
            Restriction::NoLiteral {
                clause: None,
                predicate,
                arity,
            } => {
                predicate.iter().all(|name| *name == own.name)
                    && arity.is_none_or(|arity| arity == own.template.len())
            }
            _ => false,
        })
    }

    /// `atom` as a literal, with `name` for its variables.
    pub(super) fn literal(&self, atom: &Atom, name: impl Fn(Var) -> Term) -> Literal {
        let predicate = self.predicate(atom.symbol);
        let mut variables = atom.args().iter();
        let args = predicate.template.iter().filter_map(|&value| match value {
            Value::UNBOUND => variables.next().map(|&var| name(var)),
            constant => self.vocabulary.term(constant),
        });
        match (&predicate.source, predicate.negated) {
            (Source::Equal, true) => Literal::new("\\=", args),
            (_, true) => Literal::new(predicate.name.clone(), args).negate(),
            (_, false) => Literal::new(predicate.name.clone(), args),
        }
    }
}

/// Whether the bias leaves it open how some computed predicate is called.
fn lacks_directions(task: &Task) -> bool {
    let is_open = |mode: &Mode| {
        let pred = task
            .vocabulary
            .find_predicate(&mode.predicate, mode.args.len());
        let has_input = mode.args.iter().any(|arg| matches!(arg, ModeArg::Input(_)));
        mode.args.len() > 1 && !has_input && pred.is_some_and(|pred| !task.is_stored(pred))
    };
    task.bias.modes.is_empty() || task.bias.modes.iter().any(is_open)
}
