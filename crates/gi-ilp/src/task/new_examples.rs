//! Examples to predict, over the background of a task that is built already.

use std::sync::Arc;

use hashbrown::HashSet;

use super::builder::as_example;
use super::{Task, TaskError};
use crate::datalog::relation_of;
use crate::store::{Database, Tuple, Value};
use crate::syntax::{Clause, Name, Parser, Term};

impl Task {
    /// The task with the examples of `text` in place of its own, and their labels. A variable in a
    /// head becomes [`Value::UNBOUND`], so the result is only for predicting. Examples of the other
    /// `tasks` are passed over.
    pub(crate) fn with_new_examples(
        &self,
        text: &str,
        tasks: &[Task],
    ) -> Result<(Self, Vec<Option<bool>>), TaskError> {
        let mut task = self.filter(|_| false);
        let mut parser = Parser::new(text);
        parser.operators = self.operators.clone();
        let mut read = Vec::new();
        let mut labels = Vec::new();
        while let Some(term) = parser.statement()? {
            if tasks.len() > 1
                && !self.is_about(&term)
                && tasks.iter().any(|other| other.is_about(&term))
            {
                continue;
            }
            if let Some((term, label)) = self.labelled(&term) {
                let example = task.read_example(term.clone());
                read.push(example.map_err(|cause| parser.statement_error(cause))?);
                labels.push(label);
            }
        }
        let heads = read.iter().filter_map(|example| example.head.as_ref());
        task.hide_target_facts(&heads.map(|(_, head)| head.clone()).collect());

        let separate = read.iter().any(|example| !example.is_empty());
        if separate || self.has_interpretations() {
            // What the rules derive is stored only for the facts that the task was built with.
            task.stored.clear();
        }
        for (pred, rows) in read.iter().flat_map(Database::relations) {
            Arc::make_mut(&mut task.program).declare(pred, rows.arity());
        }
        let background = separate.then_some(&*task.background);
        let examples = read
            .into_iter()
            .map(|facts| as_example(facts, true, background, true));
        task.examples = examples.collect();
        Ok((task, labels))
    }

    /// Whether a statement is an example of the target.
    fn is_about(&self, term: &Term) -> bool {
        let example = self
            .labelled(term)
            .map(|(example, _)| Clause::from_term(example.clone()));
        matches!(example, Some(Ok(clause)) if self.is_target(&clause.head))
    }

    /// The example in a statement, in any notation that tasks have, and its label.
    fn labelled<'a>(&self, term: &'a Term) -> Option<(&'a Term, Option<bool>)> {
        let is_target = |term: &Term| {
            let call = term.as_call();
            call.is_some_and(|(name, args)| (&Name::from(name), args.len()) == self.target())
        };
        Some(match term.as_call() {
            Some((":-" | "?-", [goal])) => {
                (Some(goal).filter(|goal| is_target(goal))?, Some(false))
            }
            Some((label @ ("pos" | "neg"), [inner])) if !is_target(term) || is_target(inner) => {
                (inner, Some(label == "pos"))
            }
            Some(("example", [inner, weight, ..])) if is_target(inner) => {
                (inner, weight.as_number().map(|weight| weight > 0.0))
            }
            _ => (term, None),
        })
    }

    fn read_example(&mut self, term: Term) -> Result<Database, String> {
        let mut clause = Clause::from_term(term).map_err(|error| error.to_string())?;
        let head = clause.head.clone();
        if (&head.predicate, head.args.len()) != self.target() {
            let target = self.vocabulary.indicator(self.target);
            return Err(format!("`{head}` is not an example of {target}"));
        }
        let is_open = |column: &usize| matches!(head.args[*column], Term::Var(_));
        let open: Vec<_> = (0..head.args.len()).filter(is_open).collect();
        let distinct: HashSet<_> = open.iter().map(|&column| &head.args[column]).collect();
        open.iter()
            .for_each(|&column| clause.head.args[column] = Term::list([]));
        let mut example = Database::from_clause(Arc::make_mut(&mut self.vocabulary), &clause);
        if example.symbolic || distinct.len() < open.len() {
            return Err(format!(
                "in `{head}`, each variable must be one whole argument of the head, and the body ground facts"
            ));
        }
        if let Some((_, head)) = &mut example.head {
            open.iter()
                .for_each(|&column| head[column] = Value::UNBOUND);
        }
        Ok(example)
    }

    /// Takes out the target's facts that would answer for one of `heads`.
    fn hide_target_facts(&mut self, heads: &HashSet<Tuple>) {
        let Some(given) = self.background.relation(self.target) else {
            return;
        };
        let open = |head: &Tuple| Vec::from_iter(head.iter().map(|&value| value == Value::UNBOUND));
        let patterns: HashSet<_> = heads.iter().map(open).collect();
        let is_asked = |row: &[Value]| {
            patterns.iter().any(|open| {
                let masked = |(&value, &open)| if open { Value::UNBOUND } else { value };
                heads.contains(&row.iter().zip(open).map(masked).collect::<Tuple>())
            })
        };
        let kept: Vec<_> = given
            .rows()
            .filter(|row| !is_asked(row))
            .map(Tuple::from_slice)
            .collect();
        Arc::make_mut(&mut self.background).set_relation(self.target, relation_of(kept.iter()));
    }
}
