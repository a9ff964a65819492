//! From a clause with names to a query.

use std::borrow::Cow;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::read::RuleReader;
use super::{Arg, Args, Goal, Kind, Plan, Rule, Shape, Var};
use crate::store::{Database, Functor, Pred, Value, Vocabulary};
use crate::syntax::{
    Builtin, Clause, Literal, Name, ParseError, Parser, Substitution, Term, as_plain_literals,
};

/// A clause, compiled once to be matched against any number of [`Database`]s.
///
/// The body is split into independent parts, and the literals of each into constraints between
/// variables. Filters (see [`Literal`]) are tested as soon as their variables have values, wherever
/// they stand in the body. A variable that occurs only under negation is existential there, as in
/// Prolog. One that no ordinary literal binds ranges over the arguments of the database's facts.
///
/// See [`Matcher`](crate::Matcher) for an example.
#[derive(Clone, Debug)]
pub struct Query {
    head: Pred,
    object_identity: bool,
    evaluated: Form,
    /// For frozen clauses, if there are filters to match as written.
    symbolic: Option<Box<Form>>,
}

#[derive(Clone, Debug)]
struct Form {
    rule: Rule,
    /// The clause's own variables. Those that stand for nested terms come after them.
    names: Vec<Name>,
    /// With the head ignored, and with it bound.
    plans: [OnceLock<Plan>; 2],
}

/// A query as it meets some databases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case<'a> {
    pub rule: &'a Rule,
    /// Whether the head is bound. Otherwise it is ignored.
    pub has_head: bool,
    pub object_identity: bool,
}

impl Form {
    fn new(vocabulary: &mut Vocabulary, head: &Literal, body: &[Literal]) -> Self {
        let (rule, names) = intern_clause(vocabulary, head, body);
        Self::of_rule(rule, names)
    }

    fn of_rule(rule: Rule, names: Vec<Name>) -> Self {
        Self {
            rule,
            names,
            plans: Default::default(),
        }
    }

    /// The rule without its head, and without the goals that take the head's terms apart.
    fn body_alone(&self) -> Rule {
        // Nested terms are numbered as their goals are written, and the head's come first.
        let head_vars = self
            .rule
            .head
            .iter()
            .filter_map(|arg| arg.var())
            .map(|var| var.index() + 1);
        let head_goals = head_vars
            .max()
            .unwrap_or(0)
            .saturating_sub(self.names.len());
        Rule {
            head: Args::new(),
            body: self.rule.body[head_goals..].to_vec(),
            vars: self.rule.vars,
        }
    }
}

impl Query {
    /// Compiles `clause`, adding its symbols to `vocabulary`.
    pub fn new(vocabulary: &mut Vocabulary, clause: &Clause) -> Self {
        let evaluated = Form::new(vocabulary, &clause.head, &clause.body);
        let symbolic = match as_plain_literals(clause) {
            Cow::Borrowed(_) => None,
            Cow::Owned(body) => Some(Box::new(Form::new(vocabulary, &clause.head, &body))),
        };
        Self {
            head: vocabulary.predicate_of(&clause.head),
            object_identity: false,
            evaluated,
            symbolic,
        }
    }

    /// Reads and compiles every clause of a Prolog text, without keeping the clauses. For literals
    /// over variables, plain names and numbers it is several times faster than parsing first.
    pub fn parse_all(vocabulary: &mut Vocabulary, text: &str) -> Result<Vec<Self>, ParseError> {
        let mut parser = Parser::new(text);
        let mut reader = RuleReader::new(vocabulary);
        let mut queries = Vec::new();
        loop {
            let mut ahead = parser.scanner;
            if let Some((head, rule, names)) = reader.clause(&mut ahead) {
                parser.scanner = ahead;
                queries.push(Self {
                    head,
                    object_identity: false,
                    evaluated: Form::of_rule(rule, names),
                    symbolic: None,
                });
            } else if let Some(clause) = parser.clause()? {
                queries.push(Self::new(reader.symbols.vocabulary, &clause));
            } else {
                return Ok(queries);
            }
        }
    }

    /// Matches under object identity: the variables take values that differ from one another and
    /// from the clause's ground arguments.
    #[must_use]
    pub fn with_object_identity(mut self) -> Self {
        self.object_identity = true;
        for form in std::iter::once(&mut self.evaluated).chain(self.symbolic.as_deref_mut()) {
            form.plans = Default::default();
        }
        self
    }

    /// The predicate of the head.
    pub(crate) fn head(&self) -> Pred {
        self.head
    }

    fn form(&self, database: &Database) -> &Form {
        self.symbolic
            .as_deref()
            .filter(|_| database.symbolic)
            .unwrap_or(&self.evaluated)
    }

    /// How it meets `database`, and the values of the head, which are `head` if given, and else the
    /// database's own. `None` if the heads are of different predicates.
    #[inline]
    pub(crate) fn case<'a>(
        &'a self,
        database: &'a Database,
        head: Option<&'a [Value]>,
    ) -> Option<(Case<'a>, &'a [Value])> {
        let head = match (head, &database.head) {
            (Some(head), _) => Some(head),
            (None, Some((pred, _))) if *pred != self.head => return None,
            (None, own) => own.as_ref().map(|(_, values)| &values[..]),
        };
        let case = Case {
            rule: &self.form(database).rule,
            has_head: head.is_some(),
            object_identity: self.object_identity,
        };
        Some((case, head.unwrap_or_default()))
    }

    /// As [`case`](Self::case), with the plan for that case.
    #[inline]
    pub(crate) fn prepare<'a>(
        &'a self,
        database: &'a Database,
        head: Option<&'a [Value]>,
    ) -> Option<(&'a Plan, &'a [Value])> {
        let (case, head) = self.case(database, head)?;
        let form = self.form(database);
        let plan = form.plans[usize::from(case.has_head)].get_or_init(|| {
            let shape = if case.object_identity {
                Shape::Injective(form.names.len())
            } else {
                Shape::Split
            };
            if case.has_head {
                Plan::new(case.rule, shape)
            } else {
                Plan::new(&form.body_alone(), shape)
            }
        });
        Some((plan, head))
    }

    pub(crate) fn substitution(
        &self,
        vocabulary: &Vocabulary,
        database: &Database,
        binding: &[Value],
    ) -> Substitution {
        let bindings = self.form(database).names.iter().zip(binding);
        bindings
            .filter_map(|(name, &value)| Some((name.clone(), vocabulary.term(value)?)))
            .collect()
    }
}

/// Interns a clause. Returns its variables too, in the order of their numbers.
pub(crate) fn intern_clause(
    vocabulary: &mut Vocabulary,
    head: &Literal,
    body: &[Literal],
) -> (Rule, Vec<Name>) {
    let mut numbers = HashMap::with_capacity(16);
    let mut names = Vec::new();
    for literal in std::iter::once(head).chain(body) {
        literal.each_variable(&mut |name| {
            numbers.entry(name.as_str()).or_insert_with(|| {
                names.push(name.clone());
                Var::new(names.len() - 1)
            });
        });
    }
    let mut flattener = Flattener {
        vocabulary,
        numbers,
        vars: names.len(),
        goals: Vec::with_capacity(body.len()),
    };
    let head = flattener.args(&head.args);
    for literal in body {
        let kind = match (literal.builtin(), literal.negated) {
            (None, false) => Kind::Fact(flattener.vocabulary.predicate_of(literal)),
            (None, true) => Kind::Absent(flattener.vocabulary.predicate_of(literal)),
            (Some(Builtin::Equal), true) => Kind::DIFFER,
            (Some(builtin), false) => Kind::Holds(builtin),
            (Some(builtin), true) => Kind::Fails(builtin),
        };
        let args = flattener.args(&literal.args);
        flattener.goals.push(Goal { kind, args });
    }
    (
        Rule {
            head,
            body: flattener.goals,
            vars: flattener.vars,
        },
        names,
    )
}

/// Replaces each nested term that has variables by a new variable and a goal that takes it apart.
struct Flattener<'a> {
    vocabulary: &'a mut Vocabulary,
    numbers: HashMap<&'a str, Var>,
    vars: usize,
    goals: Vec<Goal>,
}

impl Flattener<'_> {
    fn args(&mut self, terms: &[Term]) -> Args {
        terms.iter().map(|term| self.arg(term)).collect()
    }

    fn arg(&mut self, term: &Term) -> Arg {
        match term {
            Term::Var(name) => Arg::Var(self.numbers[name.as_str()]),
            Term::Compound(name, args) if !term.is_ground() => {
                let functor = Functor::Named(self.vocabulary.predicate(name, args.len()));
                let parts = self.args(args);
                self.whole(functor, &parts)
            }
            Term::List(items, tail) if !term.is_ground() => {
                let end = self.arg(tail.as_deref().unwrap_or(&Term::list([])));
                items.iter().rfold(end, |rest, item| {
                    let first = self.arg(item);
                    self.whole(Functor::Cons, &[first, rest])
                })
            }
            _ => Arg::Const(self.vocabulary.intern(term)),
        }
    }

    fn whole(&mut self, functor: Functor, parts: &[Arg]) -> Arg {
        let whole = Arg::Var(Var::new(self.vars));
        self.vars += 1;
        self.goals.push(Goal::new(
            Kind::Unpack(functor),
            std::iter::once(whole).chain(parts.iter().copied()),
        ));
        whole
    }
}
