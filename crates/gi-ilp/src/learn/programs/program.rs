//! Programs as Prolog clauses.

use hashbrown::HashMap;

use super::body::{Body, Symbol, Var};
use super::language::Language;
use super::predicate::Source;
use crate::syntax::{Clause, Literal, Name, Term};

/// The literals that a program is charged if it gives further outputs where the examples have one.
const AMBIGUITY: usize = 6;
/// Where recursion is allowed, a program without it is charged so many literals for each clause after
/// the first, since those tend to be the first few cases of a recursion.
const UNROLLING: usize = 3;

/// Clauses that fit every example.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub clauses: Vec<Clause>,
    /// The bits that it takes to write them down.
    pub bits: f64,
    pub is_recursive: bool,
    /// Whether it gives further outputs where the examples have one.
    pub is_ambiguous: bool,
    unrolled: usize,
}

impl Program {
    /// The clauses of the target, each made of bodies that share only the head's variables, and those
    /// of the invented predicates that they call. `None` if the bias forbids it.
    pub(super) fn new(language: &Language<'_>, rules: &[Vec<&Body>]) -> Option<Self> {
        let mut clauses: Vec<_> = rules.iter().map(|parts| language.clause(parts)).collect();
        let atoms = rules.iter().flatten().flat_map(|body| &body.atoms);
        let mut symbols: Vec<Symbol> = atoms.map(|atom| atom.symbol).collect();
        symbols.sort();
        symbols.dedup();
        let is_call = |&symbol: &Symbol| language.predicate(symbol).source == Source::Target;
        let is_recursive = symbols.iter().any(is_call);
        let may_be_unrolled = language.is_recursive() && !is_recursive;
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
        (clauses.len() <= language.max_clauses()).then(|| Self {
            clauses,
            bits: rules.iter().map(|parts| language.bits(parts)).sum(),
            is_recursive,
            is_ambiguous: false,
            unrolled: if may_be_unrolled {
                rules.len().saturating_sub(1)
            } else {
                0
            },
        })
    }

    /// The number of literals, heads included.
    pub(super) fn size(&self) -> usize {
        self.clauses
            .iter()
            .map(|clause| 1 + clause.body.len())
            .sum()
    }

    /// Its size, and more for what makes it less likely to be right on new examples.
    pub(super) fn cost(&self) -> usize {
        self.size() + AMBIGUITY * usize::from(self.is_ambiguous) + UNROLLING * self.unrolled
    }
}

impl Language<'_> {
    /// A clause of the target, made of bodies that share only the head's variables.
    pub(super) fn clause(&self, parts: &[&Body]) -> Clause {
        write(self, self.task.target().0, self.head.len(), parts)
    }

    /// The literals of a clause once its equations are written into the others.
    pub(super) fn size(&self, body: &Body) -> usize {
        let predicates = body.atoms.iter().map(|atom| self.predicate(atom.symbol));
        1 + predicates.filter(|own| !own.is_equation()).count()
    }

    /// Whether the bias allows that clause at this `place` in a program.
    pub(super) fn admits(&self, parts: &[&Body], place: usize) -> bool {
        let bias = &self.task.bias;
        bias.restrictions.is_empty() || bias.admits(&self.clause(parts), place)
    }

    /// The bits of that clause, as the other learners count them: each literal names its predicate,
    /// and its variables among those of their types. The order of the literals is free.
    fn bits(&self, parts: &[&Body]) -> f64 {
        let own = parts.iter().flat_map(|part| &part.kinds[self.head.len()..]);
        let kinds: Vec<_> = self.head.iter().chain(own).collect();
        let naming = |kind| (kinds.iter().filter(|&&own| own == kind).count() as f64).log2();
        let atoms = parts.iter().flat_map(|part| &part.atoms);
        let bits = (1..).zip(atoms).map(|(order, atom)| {
            let variables: f64 = self.predicate(atom.symbol).kinds.iter().map(naming).sum();
            let predicate = 1.0 + (self.predicates.len() as f64 / f64::from(order)).log2();
            (predicate + variables).max(1.0)
        });
        bits.sum()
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
