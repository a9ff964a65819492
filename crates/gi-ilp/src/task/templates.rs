//! Modes that stand for more than a flat literal, such as `+list = [-item|-list]`.
//!
//! Each gets a predicate of its own for the learners, which is spelled out again in their theories.

use super::{Mode, ModeArg, Task, TaskBuilder};
use crate::syntax::{Clause, Literal, Name, Term};

/// The variable for a template's argument at `place`.
pub(super) fn parameter(place: usize) -> Term {
    Term::Var(Name::of_variable(place))
}

impl TaskBuilder {
    /// A mode for `body`, whose variables are the [`parameter`]s that `args` describe.
    pub(super) fn template(&mut self, args: Vec<ModeArg>, body: Vec<Literal>) -> Mode {
        let name = Name::from(format!("$mode{}", self.templates.len() + 1));
        let head = Literal::new(name.clone(), (0..args.len()).map(parameter));
        let clause = Clause { head, body };
        self.background(&clause);
        self.templates.push(clause);
        Mode::new(name, args)
    }

    /// The mode of an atom that has `+type`, `-type` or `#type` inside its arguments.
    pub(super) fn structured_mode(&mut self, atom: &Term) -> Option<Mode> {
        let mut goal = Literal::from_term(atom.clone())
            .ok()
            .filter(Literal::is_ground)?;
        let mut args = Vec::new();
        goal.args
            .iter_mut()
            .for_each(|arg| take_marks(arg, &mut args));
        Some(self.template(args, vec![goal]))
    }

    /// The predicate that a determination must name for `mode` to be used.
    pub(super) fn declared_predicate(&self, mode: &Mode) -> (Name, usize) {
        let mut templates = self.templates.iter();
        let template = templates.find(|template| template.head.predicate == mode.predicate);
        match template.and_then(|template| template.body.last()) {
            Some(goal) => (goal.predicate.clone(), goal.args.len()),
            None => (mode.predicate.clone(), mode.args.len()),
        }
    }
}

fn take_marks(term: &mut Term, args: &mut Vec<ModeArg>) {
    match (ModeArg::marked(term), &mut *term) {
        (Some(arg), _) => {
            *term = parameter(args.len());
            args.push(arg);
        }
        (None, Term::Compound(_, parts)) => {
            parts.iter_mut().for_each(|part| take_marks(part, args))
        }
        (None, Term::List(items, tail)) => {
            let parts = items.iter_mut().chain(tail.as_deref_mut());
            parts.for_each(|part| take_marks(part, args));
        }
        _ => {}
    }
}

impl Task {
    /// `clause` with each template spelled out.
    pub(crate) fn unfold(&self, clause: Clause) -> Clause {
        let mut body = Vec::new();
        for goal in clause.body {
            let mut templates = self.templates.iter();
            let Some(template) = templates.find(|own| own.head.predicate == goal.predicate) else {
                body.push(goal);
                continue;
            };
            let mut argument = |name: &Name| {
                let variable = Term::Var(name.clone());
                let at = template.head.args.iter().position(|arg| *arg == variable);
                at.map_or(variable, |at| goal.args[at].clone())
            };
            let goals = template
                .body
                .iter()
                .map(|inner| inner.map_variables(&mut argument));
            if goal.negated {
                let all = Term::conjunction(goals.map(|inner| inner.to_term()).collect());
                body.push(Literal::of_any_goal(Term::compound("\\+", [all])));
            } else {
                for inner in goals {
                    if !body.contains(&inner) {
                        body.push(inner);
                    }
                }
            }
        }
        Clause {
            head: clause.head,
            body,
        }
    }
}
