//! Compiling the background, and choosing the rules that are evaluated bottom-up.

use hashbrown::{HashMap, HashSet};

use super::TaskBuilder;
use super::calls::Calls;
use crate::datalog;
use crate::prolog::{self, Fault, Halt};
use crate::query::{Rule, intern_clause};
use crate::store::{Pred, Vocabulary};
use crate::syntax::{Clause, Term};

/// Goals whose result depends on the order or the number of another goal's answers.
const ORDERED: [&str; 8] = [
    "!",
    "once",
    "ignore",
    "findall",
    "bagof",
    "aggregate_all",
    "aggregate",
    "catch",
];

/// A clause other than a ground fact.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub pred: Pred,
    pub head: Vec<Term>,
    pub body: Vec<Term>,
    /// How many ground facts of its predicate come before it.
    pub facts_before: usize,
    /// Where it stands, for messages.
    pub origin: String,
}

impl Definition {
    /// The definition as a conjunction of literals, if it is one.
    fn clause(&self, vocabulary: &Vocabulary) -> Option<Clause> {
        let name = vocabulary.signature(self.pred).0.clone();
        let head = Term::compound(name, self.head.iter().cloned());
        let body = Term::compound(",", self.body.iter().cloned().chain([Term::atom("true")]));
        Clause::from_term(Term::compound(":-", [head, body])).ok()
    }

    /// The rule, if bottom-up evaluation gives Prolog's answers however it is called.
    fn datalog(&self, vocabulary: &mut Vocabulary) -> Option<Rule> {
        let clause = self
            .clause(vocabulary)
            .filter(|clause| clause.is_safe(false))?;
        let (rule, _) = intern_clause(vocabulary, &clause.head, &clause.body);
        rule.is_storable().then_some(rule)
    }
}

#[derive(Debug)]
pub(super) struct Background {
    target: Pred,
    calls: Calls,
    /// As in [`Task`](super::Task).
    pub stored: Vec<Pred>,
    pub computed: Vec<Pred>,
}

impl Background {
    /// Puts the clauses into the builder's program, apart from the target's.
    pub(super) fn new(builder: &mut TaskBuilder, target: Pred) -> Self {
        let TaskBuilder {
            vocabulary,
            program,
            facts,
            definitions,
            warnings,
            ..
        } = builder;
        for own in definitions.extract_if(.., |definition| definition.pred == target) {
            let name = vocabulary.indicator(target);
            let warning = format!(
                "{}: a rule for {name} is left out, because it defines the target",
                own.origin
            );
            warnings.push_like("target rule", warning);
        }
        program.clear(target, vocabulary.signature(target).1);
        let mut calls = Calls::default();
        let mut added: HashMap<Pred, usize> = HashMap::new();
        for Definition {
            pred,
            head,
            body,
            facts_before,
            ..
        } in &*definitions
        {
            let done = added.insert(*pred, *facts_before).unwrap_or(0);
            program.add_facts(
                *pred,
                head.len(),
                facts.rows(*pred).take(*facts_before).skip(done),
            );
            let name = vocabulary.signature(*pred).0.clone();
            program.add_rule(vocabulary, &name, head, body);
            calls.add(vocabulary, *pred, body);
        }
        for pred in facts.predicates() {
            let rest = facts
                .rows(pred)
                .skip(added.get(&pred).copied().unwrap_or(0));
            program.add_facts(pred, vocabulary.signature(pred).1, rest);
        }
        // An example without a fact that another has makes it false, not unknown.
        for (pred, rows) in builder
            .examples
            .iter()
            .flat_map(|(example, _)| example.relations())
        {
            program.declare(pred, rows.arity());
        }
        let background = Self {
            target,
            calls,
            stored: Vec::new(),
            computed: Vec::new(),
        };
        background.table_recursion(builder);
        background
    }

    /// Tables recursive rules without compound terms, so that they end on cyclic data, unless some
    /// rule could tell by the order or the number of their answers.
    fn table_recursion(&self, builder: &mut TaskBuilder) {
        let vocabulary = &builder.vocabulary;
        let is_flat = |term: &Term| matches!(term, Term::Var(_)) || term.is_ground();
        let mut impure = Vec::new();
        let mut ordered = Vec::new();
        for definition in &builder.definitions {
            let callees = self.calls.callees(definition.pred);
            let clause = definition.clause(vocabulary);
            let is_relation = |literal: &crate::syntax::Literal| {
                let pred = vocabulary.find_predicate(&literal.predicate, literal.args.len());
                literal.builtin().is_some()
                    || pred.is_none_or(|pred| {
                        builder.program.definition(pred) != prolog::Definition::Library
                    })
            };
            let is_plain = |clause: &Clause| {
                clause
                    .literals()
                    .all(|literal| is_relation(literal) && literal.args.iter().all(is_flat))
            };
            if !clause.as_ref().is_some_and(is_plain) {
                impure.push(definition.pred);
                if clause.is_none()
                    || callees
                        .iter()
                        .any(|&pred| ORDERED.contains(&&*vocabulary.signature(pred).0))
                {
                    ordered.push(definition.pred);
                }
            }
        }
        let impure = self.calls.above(impure);
        let observed = self.calls.below(ordered);
        for pred in self.calls.recursive() {
            if !impure.contains(&pred) && !observed.contains(&pred) {
                builder.program.table(pred, vocabulary.signature(pred).1);
            }
        }
    }

    /// Sorts the predicates that the bias allows into stored and computed ones, and returns the rules
    /// of the first.
    pub(super) fn choose_stored(&mut self, builder: &mut TaskBuilder) -> datalog::Program {
        let wanted = self.wanted(builder);
        let needed = self.calls.below(wanted.iter().copied());
        let mut rules = Vec::new();
        let mut top_down = vec![self.target];
        for definition in builder
            .definitions
            .iter()
            .filter(|own| needed.contains(&own.pred))
        {
            let is_relation = |pred| {
                use prolog::Definition::{Facts, Rules};
                matches!(builder.program.definition(pred), Facts | Rules)
            };
            match definition.datalog(&mut builder.vocabulary) {
                Some(rule)
                    if rule
                        .body
                        .iter()
                        .filter_map(|goal| goal.kind.pred())
                        .all(is_relation) =>
                {
                    rules.push((definition.pred, rule));
                }
                _ => top_down.push(definition.pred),
            }
        }
        let program = loop {
            let excluded = self.calls.above(top_down.iter().copied());
            rules.retain(|(pred, _)| !excluded.contains(pred));
            match datalog::Program::new(&rules) {
                Ok(program) => break program,
                Err(negates_itself) => top_down.push(negates_itself),
            }
        };
        let stored: HashSet<_> = rules.iter().map(|(pred, _)| *pred).collect();
        let circular = self.calls.above([self.target]);
        self.computed = builder.definitions.iter().map(|own| own.pred).collect();
        self.computed.sort_unstable();
        self.computed.dedup();
        self.computed
            .retain(|pred| !stored.contains(pred) && !circular.contains(pred));
        self.stored = stored.into_iter().collect();
        self.stored.sort_unstable();
        self.warn_of_calls(builder, &needed);
        program
    }

    /// The predicates with rules that a clause may use, in order.
    fn wanted(&self, builder: &TaskBuilder) -> Vec<Pred> {
        let bias = &builder.bias;
        let mut named: HashSet<_> = bias
            .modes
            .iter()
            .map(|mode| (mode.predicate.clone(), mode.args.len()))
            .collect();
        if named.is_empty() {
            named.extend(bias.predicates.iter().cloned());
        }
        let mut wanted: Vec<_> = builder.definitions.iter().map(|own| own.pred).collect();
        wanted
            .retain(|&pred| named.is_empty() || named.contains(builder.vocabulary.signature(pred)));
        wanted.sort_unstable();
        wanted.dedup();
        wanted
    }

    fn warn_of_calls(&self, builder: &mut TaskBuilder, needed: &HashSet<Pred>) {
        let vocabulary = &builder.vocabulary;
        for definition in builder
            .definitions
            .iter()
            .filter(|own| needed.contains(&own.pred))
        {
            let mut causes = Vec::new();
            let mut check = |name: &str, arity| match vocabulary.find_predicate(name, arity) {
                Some(pred) if pred == self.target => causes.push(format!(
                    "no clause can use it, because it calls the target, {}",
                    vocabulary.indicator(pred)
                )),
                Some(pred)
                    if self.calls.callees(definition.pred).contains(&pred)
                        && builder.program.definition(pred) == prolog::Definition::Missing =>
                {
                    let fault: Fault = prolog::missing(pred, vocabulary);
                    causes.push(format!(
                        "it may raise an error: {}",
                        Halt::Error(fault).describe(vocabulary)
                    ));
                }
                _ => {}
            };
            definition
                .body
                .iter()
                .for_each(|goal| super::calls::each_goal(goal, &mut check));
            for cause in causes {
                let name = vocabulary.indicator(definition.pred);
                builder.warnings.push_like(
                    &cause,
                    format!("{}: in a rule for {name}, {cause}", definition.origin),
                );
            }
        }
    }
}
