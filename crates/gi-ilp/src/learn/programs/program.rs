//! Programs as Prolog clauses, and the best that a run has found.

use hashbrown::HashMap;

use super::body::{Body, Symbol, Var};
use super::language::{Language, Source};
use crate::syntax::{Clause, Literal, Name, Term};

/// After an exact program, the search goes on for this many steps times the square of its size: a
/// large program is likely to be an accident of the sample, and a small one is not.
const PATIENCE: u64 = 8_000;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub clauses: Vec<Clause>,
    /// The examples that it gets wrong.
    pub errors: usize,
}

impl Program {
    /// The clauses of the target, each made of bodies that share only the head's variables, and those
    /// of the invented predicates that they call. `None` if the bias forbids it.
    pub(super) fn new(language: &Language<'_>, rules: &[Vec<&Body>], errors: usize) -> Option<Self> {
        let mut clauses: Vec<_> = rules.iter().map(|parts| language.clause(parts)).collect();
        let atoms = rules.iter().flatten().flat_map(|body| &body.atoms);
        let mut symbols: Vec<Symbol> = atoms.map(|atom| atom.symbol).collect();
        symbols.sort();
        symbols.dedup();
        let mut names = language.unused_names();
        for predicate in symbols.into_iter().map(|symbol| language.predicate(symbol)) {
            if let Source::Invented(bodies) = &predicate.source {
                let define = |body| write(language, &predicate.name, predicate.arity(), &[body]);
                clauses.extend(bodies.iter().map(define));
                let name = names.next()?;
                for clause in &mut clauses {
                    let literals = clause.body.iter_mut().chain([&mut clause.head]);
                    let own = literals.filter(|literal| literal.predicate == predicate.name);
                    own.for_each(|literal| literal.predicate = name.clone());
                }
            }
        }
        (clauses.len() <= language.max_clauses()).then_some(Self { clauses, errors })
    }

    /// The number of literals, heads included.
    pub(crate) fn size(&self) -> usize {
        self.clauses.iter().map(|clause| 1 + clause.body.len()).sum()
    }
}

impl Language<'_> {
    /// A clause of the target, made of bodies that share only the head's variables.
    pub(super) fn clause(&self, parts: &[&Body]) -> Clause {
        write(self, self.task.target().0, self.head.len(), parts)
    }

    /// Whether the bias allows that clause at this `place` in a program.
    pub(super) fn admits(&self, parts: &[&Body], place: usize) -> bool {
        let bias = &self.task.bias;
        bias.restrictions.is_empty() || bias.admits(&self.clause(parts), place)
    }

    /// Names for invented predicates: `inv1`, `inv2` and so on, but none of the task's.
    fn unused_names(&self) -> impl Iterator<Item = Name> {
        let is_unused = |name: &Name| {
            let mut arities = 0..=super::body::MAX_ARITY;
            arities.all(|arity| self.vocabulary.find_predicate(name, arity).is_none())
        };
        let names = (1..).map(|number| Name::from(format!("inv{number}")));
        names.filter(is_unused)
    }
}

fn write(language: &Language<'_>, name: &Name, arity: usize, parts: &[&Body]) -> Clause {
    let variable = |number: usize| Term::Var(Name::of_variable(number));
    let head = Literal::new(name.clone(), (0..arity).map(variable));
    let mut literals = vec![head];
    let mut offset = 0;
    for part in parts {
        let name = |var: Var| match usize::from(var) {
            shared if shared < arity => variable(shared),
            own => variable(own + offset),
        };
        literals.extend(part.atoms.iter().map(|atom| language.literal(atom, name)));
        offset += part.kinds.len() - arity;
    }
    solve_equations(&mut literals);
    rename(&mut literals);
    let head = literals.remove(0);
    Clause {
        head,
        body: literals,
    }
}

/// Writes `f(A,B) :- A = [], B = A` as `f([],[])`.
fn solve_equations(literals: &mut Vec<Literal>) {
    let equation = |(at, literal): (usize, &Literal)| match &literal.args[..] {
        [Term::Var(name), value] | [value, Term::Var(name)] if &*literal.predicate == "=" => {
            Some((at, name.clone(), value.clone()))
        }
        _ => None,
    };
    while let Some((at, name, value)) = literals.iter().enumerate().skip(1).find_map(equation) {
        literals.remove(at);
        let mut replace = |other: &Name| match *other == name {
            true => value.clone(),
            false => Term::Var(other.clone()),
        };
        for literal in literals.iter_mut() {
            *literal = literal.map_variables(&mut replace);
        }
    }
}

/// Names the variables in their order of appearance, and those that appear once `_`.
fn rename(literals: &mut [Literal]) {
    let mut occurrences: HashMap<Name, usize> = HashMap::new();
    for literal in literals.iter() {
        literal.each_variable(&mut |name| *occurrences.entry(name.clone()).or_default() += 1);
    }
    let mut names = HashMap::new();
    let mut singletons = 0;
    for literal in literals {
        *literal = literal.map_variables(&mut |name| {
            if occurrences[name] == 1 {
                singletons += 1;
                return Term::Var(Name::anonymous(singletons));
            }
            let next = Name::of_variable(names.len());
            Term::Var(names.entry(name.clone()).or_insert(next).clone())
        });
    }
}

/// What a run has found so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    /// The smallest program without errors.
    pub exact: Option<Program>,
    /// The inexact program with the fewest literals and errors together.
    pub inexact: Option<Program>,
}

impl Found {
    /// The size that an exact program must stay below to be of interest.
    pub(super) fn bound(&self) -> usize {
        self.exact.as_ref().map_or(usize::MAX, Program::size)
    }

    /// Keeps `program` if it is the best of its kind, and says whether it is.
    pub(super) fn offer(&mut self, program: Program) -> bool {
        let kept = match program.errors {
            0 => &mut self.exact,
            _ => &mut self.inexact,
        };
        let cost = |program: &Program| program.size() + program.errors;
        let is_best = kept.as_ref().is_none_or(|kept| cost(&program) < cost(kept));
        if is_best {
            *kept = Some(program);
        }
        is_best
    }
}

/// When a search is to end, in the steps of the run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    start: u64,
    latest: u64,
    end: u64,
}

impl Deadline {
    /// For a search that starts `now`, with at most `steps`.
    pub(super) fn new(now: u64, steps: u64, found: &Found) -> Self {
        let latest = now.saturating_add(steps);
        let mut deadline = Self {
            start: now,
            latest,
            end: latest,
        };
        if found.exact.is_some() {
            deadline.after_success(now, found.bound());
        }
        deadline
    }

    /// Leaves half as many steps as an exact program of this `size` took, and some for its size.
    pub(super) fn after_success(&mut self, now: u64, size: usize) {
        let patience = PATIENCE.saturating_mul((size as u64).saturating_pow(2));
        let end = (now + (now - self.start) / 2).saturating_add(patience);
        self.end = self.latest.min(end);
    }

    pub(super) fn has_passed(&self, now: u64) -> bool {
        now >= self.end
    }
}
