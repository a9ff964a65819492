//! The clause and the facts behind a verdict.

use std::ops::ControlFlow;

use hashbrown::HashSet;

use super::evaluate::{Datalog, Decided, Evaluation};
use super::indicator;
use crate::prolog::{Halt, Machine, NOTE};
use crate::query::{Plan, Shape, intern_clause};
use crate::solve::Solver;
use crate::store::{Tuple, Value};
use crate::syntax::{Clause, Literal, Name, Term};
use crate::task::{Example, TaskError};

/// Why a theory derives an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Proof {
    /// The clause that derives the example, and then the theory's others that it called on.
    pub clauses: Vec<Clause>,
    /// The background's goals and the tests in those clauses, with the values that made them true.
    pub facts: Vec<Literal>,
}

impl Evaluation<'_> {
    /// A proof of each of `examples`, which are ground and have one.
    pub(super) fn proofs(&self, examples: &[Example]) -> Result<Vec<Decided<Proof>>, TaskError> {
        let is_flat = self.called.is_disjoint(&self.defined);
        if let Some(datalog) = self.datalog(examples).filter(|_| is_flat) {
            return self.matches(examples, datalog);
        }
        let noting: Vec<_> = (0..).zip(&self.theory.clauses).map(with_note).collect();
        self.run(examples, &noting, |machine, example| {
            machine.holds(self.task.target, &example.head)?;
            self.read_notes(machine, &example.head)
        })
    }

    /// The engine finds matches that Prolog's order of goals would take too long for.
    fn matches(
        &self,
        examples: &[Example],
        mut datalog: Datalog,
    ) -> Result<Vec<Decided<Proof>>, TaskError> {
        let mut plans = Vec::new();
        for (clause, (pred, rule)) in self.theory.clauses.iter().zip(&datalog.rules) {
            if *pred == self.task.target {
                let (_, names) = intern_clause(&mut datalog.vocabulary, &clause.head, &clause.body);
                plans.push((clause, names, Plan::new(rule, Shape::Split)));
            }
        }
        let vocabulary = &datalog.vocabulary;
        let mut solver = Solver::new(vocabulary, self.gauge());
        let prove = |example: &Example| {
            let facts = example.facts.as_ref().unwrap_or(&self.task.background);
            for (clause, names, plan) in &plans {
                if !solver.exists(plan, facts, &example.head)? {
                    continue;
                }
                let mut values = Tuple::new();
                solver.for_each(plan, facts, &example.head, &mut |found| {
                    values = found.into();
                    ControlFlow::Break(())
                })?;
                let bound = bound_variables(clause);
                let mut value = |name: &Name| {
                    let at = names.iter().position(|own| own == name);
                    let value = at
                        .filter(|_| bound.contains(name))
                        .and_then(|at| values.get(at));
                    let term = value.and_then(|&value| vocabulary.term(value));
                    term.unwrap_or(Term::Var(Name::anonymous(0)))
                };
                let facts = clause
                    .body
                    .iter()
                    .map(|goal| goal.map_variables(&mut value));
                return Ok(Ok(Proof {
                    clauses: vec![Clause::clone(clause)],
                    facts: facts.collect(),
                }));
            }
            Ok(Ok(Proof::default()))
        };
        examples.iter().map(prove).collect()
    }

    /// Follows each atom's first derivation, which cannot depend on the atom itself.
    fn read_notes(&self, machine: &mut Machine<'_>, head: &[Value]) -> Result<Proof, Halt> {
        let mut proof = Proof::default();
        let mut used = HashSet::new();
        let mut seen = HashSet::new();
        let mut pending = vec![machine.vocabulary_mut().goal(self.task.target, head)];
        while let Some(goal) = pending.pop() {
            if !seen.insert(goal) {
                continue;
            }
            if let Some((number, body)) = machine.note(goal) {
                let clause = self.theory.clauses.get(number);
                proof
                    .clauses
                    .extend(clause.filter(|_| used.insert(number)).cloned());
                pending.extend(body.iter().rev());
            } else {
                let fact = machine.vocabulary().term(goal).map(Literal::of_any_goal);
                let is_cut = |fact: &Literal| indicator(fact) == ("!".into(), 0);
                proof.facts.extend(fact.filter(|fact| !is_cut(fact)));
            }
        }
        Ok(proof)
    }
}

/// The clause, with a last goal that has the machine note how its head was derived.
fn with_note((number, clause): (i64, &Clause)) -> Clause {
    let body = Term::list(clause.body.iter().map(Literal::to_term));
    let note = Literal::new(NOTE, [clause.head.to_term(), Term::Int(number), body]);
    let mut clause = clause.clone();
    clause.body.push(note);
    clause
}

/// The variables that do not stand only under negations.
fn bound_variables(clause: &Clause) -> HashSet<&Name> {
    let mut bound = HashSet::new();
    for literal in clause.literals().filter(|literal| !literal.negated) {
        literal.each_variable(&mut |name| _ = bound.insert(name));
    }
    bound
}
