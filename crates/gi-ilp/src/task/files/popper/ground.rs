//! The facts that a bias's rules derive.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::asp::{Condition, POOL, Statement};
use super::tokens::fault;
use crate::syntax::{Name, Term};
use crate::task::TaskError;

/// The most terms that are built or compared. Real biases need some thousands.
const MAX_WORK: usize = 5_000_000;
/// The most symbols in a derived fact, which ends rules that nest terms for ever.
const MAX_SYMBOLS: usize = 1000;

pub(super) type Bindings = Vec<(Name, Term)>;

/// Ground atoms in the order found, each with the line that gave it.
#[derive(Debug, Default)]
pub(super) struct Model {
    atoms: BTreeMap<Name, Vec<(Term, usize)>>,
    known: HashSet<Term>,
    work: Cell<usize>,
}

impl Model {
    pub(super) fn atoms(&self) -> impl Iterator<Item = &(Term, usize)> {
        self.atoms.values().flatten()
    }

    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &[Term]> {
        let atoms = self.atoms.get(name).into_iter().flatten();
        atoms.filter_map(|(atom, _)| Some(atom.as_call()?.1))
    }

    /// Whether the atom is new.
    pub(super) fn insert(&mut self, atom: Term, line: usize) -> bool {
        let Some((name, _)) = atom.as_call() else {
            return false;
        };
        let is_new = self.known.insert(atom.clone());
        if is_new {
            let atoms = self.atoms.entry(name.into()).or_default();
            atoms.push((atom, line));
        }
        is_new
    }

    /// Applies `rules` to their fixed point. Each waits for the rules of what it negates; those
    /// that would wait for ever are returned.
    pub(super) fn saturate<'a>(
        &mut self,
        mut rules: Vec<&'a Statement>,
    ) -> Result<Vec<&'a Statement>, TaskError> {
        loop {
            let negates_open = |rule: &Statement| {
                rule.body.iter().any(|condition| match condition {
                    Condition::Fails(atom) => rules.iter().any(|other| defines(other, atom)),
                    _ => false,
                })
            };
            let (waiting, ready) = split_dependent(&rules, negates_open);
            if ready.is_empty() {
                return Ok(waiting);
            }
            let mut changed = true;
            while changed {
                changed = false;
                for rule in &ready {
                    changed |= self.apply(rule)?;
                }
            }
            rules = waiting;
        }
    }

    /// Adds what `rule` derives in one pass, and says whether any of it is new.
    pub(super) fn apply(&mut self, rule: &Statement) -> Result<bool, TaskError> {
        let mut derived = Vec::new();
        for bindings in self.solutions(&rule.body) {
            derived.extend(
                rule.head
                    .iter()
                    .flat_map(|head| self.values(head, &bindings)),
            );
        }
        if !self.spend(1) || derived.iter().any(|atom| symbols(atom) > MAX_SYMBOLS) {
            return Err(fault(rule.line, "this rule derives too much"));
        }
        let known = self.known.len();
        for atom in derived {
            self.insert(atom, rule.line);
        }
        Ok(self.known.len() > known)
    }

    /// Whether there was that much work left.
    fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= MAX_WORK
    }

    /// The bindings under which `body` holds. Atoms go first, then equations, then other tests.
    pub(super) fn solutions(&self, body: &[Condition]) -> Vec<Bindings> {
        let mut ordered: Vec<_> = body.iter().collect();
        ordered.sort_by_key(|condition| match condition {
            Condition::Holds(_) => 0,
            Condition::Compare(_, test, _) if test(Ordering::Equal) => 1,
            _ => 2,
        });
        let mut solutions = vec![Bindings::new()];
        for condition in ordered {
            let extend = |bindings| self.extend(condition, bindings);
            solutions = solutions.iter().flat_map(extend).collect();
        }
        solutions
    }

    fn extend(&self, condition: &Condition, bindings: &Bindings) -> Vec<Bindings> {
        let unchanged = |holds: bool| Vec::from_iter(holds.then(|| bindings.clone()));
        let matching = |pattern: &Term, value: &Term| {
            let mut extended = self.spend(1 + bindings.len()).then(|| bindings.clone())?;
            unify(pattern, value, &mut extended).then_some(extended)
        };
        match condition {
            Condition::Holds(pattern) => {
                let atoms = name(pattern).and_then(|name| self.atoms.get(name));
                let atoms = atoms.into_iter().flatten().take_while(|_| self.spend(0));
                atoms
                    .filter_map(|(atom, _)| matching(pattern, atom))
                    .collect()
            }
            Condition::Fails(pattern) => {
                let holds = Condition::Holds(pattern.clone());
                unchanged(self.extend(&holds, bindings).is_empty())
            }
            Condition::Compare(left, test, right) => {
                let lefts = self.values(left, bindings);
                let rights = self.values(right, bindings);
                let is_equation =
                    test(Ordering::Equal) && !test(Ordering::Less) && !test(Ordering::Greater);
                let (pattern, values) = match (&lefts[..], &rights[..]) {
                    ([], _) if is_equation => (left, rights),
                    (_, []) if is_equation => (right, lefts),
                    _ => {
                        let holds = |left: &Term| {
                            self.spend(rights.len())
                                && rights.iter().any(|right| test(left.cmp(right)))
                        };
                        return unchanged(lefts.iter().any(holds));
                    }
                };
                let matched = values.iter().filter_map(|value| matching(pattern, value));
                matched.collect()
            }
            Condition::Count { .. } => Vec::new(),
        }
    }

    /// The ground terms that `term` stands for: none if it has an unbound variable, and several if
    /// it has a range or a pool.
    fn values(&self, term: &Term, bindings: &Bindings) -> Vec<Term> {
        let (functor, args) = match term {
            Term::Var(name) => return Vec::from_iter(bound(name, bindings).cloned()),
            Term::Compound(functor, args) => (functor, args),
            _ => return vec![term.clone()],
        };
        let choices = args.iter().map(|arg| self.values(arg, bindings));
        if &**functor == POOL {
            return choices.flatten().collect();
        }
        let mut rows = vec![Vec::new()];
        for choice in choices {
            let longer = rows.iter().flat_map(|row: &Vec<Term>| {
                let with = |value| row.iter().chain([value]).cloned().collect::<Vec<_>>();
                choice.iter().map(with)
            });
            let affordable = |row: &Vec<Term>| self.spend(row.iter().map(symbols).sum());
            rows = longer.take_while(affordable).collect();
        }
        let evaluate = |row: Vec<Term>| {
            let number = |number: Option<i64>| Vec::from_iter(number.map(Term::Int));
            match (&**functor, &row[..]) {
                ("+", &[Term::Int(left), Term::Int(right)]) => number(left.checked_add(right)),
                ("-", &[Term::Int(left), Term::Int(right)]) => number(left.checked_sub(right)),
                ("*", &[Term::Int(left), Term::Int(right)]) => number(left.checked_mul(right)),
                ("..", &[Term::Int(low), Term::Int(high)]) => {
                    let range = (low..=high).take_while(|_| self.spend(1));
                    range.map(Term::Int).collect()
                }
                _ => vec![Term::Compound(functor.clone(), row)],
            }
        };
        rows.into_iter().flat_map(evaluate).collect()
    }
}

pub(super) fn name(atom: &Term) -> Option<&str> {
    match atom.as_call()? {
        (POOL, [first, ..]) => name(first),
        (name, _) => Some(name),
    }
}

fn defines(rule: &Statement, atom: &Term) -> bool {
    rule.head.as_ref().and_then(name) == name(atom)
}

/// The rules that are `marked` or that depend on one that is, and the others.
pub(super) fn split_dependent<'a>(
    rules: &[&'a Statement],
    marked: impl Fn(&Statement) -> bool,
) -> (Vec<&'a Statement>, Vec<&'a Statement>) {
    let (mut dependent, mut others): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| marked(rule));
    let mut done = 0;
    while let Some(&rule) = dependent.get(done) {
        done += 1;
        dependent.extend(others.extract_if(.., |other: &mut &Statement| {
            other.body.iter().any(|condition| match condition {
                Condition::Holds(atom) | Condition::Fails(atom) => defines(rule, atom),
                _ => false,
            })
        }));
    }
    (dependent, others)
}

pub(super) fn bound<'a>(variable: &Name, bindings: &'a Bindings) -> Option<&'a Term> {
    let binding = bindings.iter().find(|(name, _)| name == variable);
    binding.map(|(_, value)| value)
}

fn unify(pattern: &Term, value: &Term, bindings: &mut Bindings) -> bool {
    match (pattern, value) {
        (Term::Var(name), _) => match bound(name, bindings) {
            Some(known) => known == value,
            None => {
                bindings.push((name.clone(), value.clone()));
                true
            }
        },
        (Term::Compound(functor, patterns), Term::Compound(other, values)) => {
            let mut pairs = patterns.iter().zip(values);
            (functor, patterns.len()) == (other, values.len())
                && pairs.all(|(pattern, value)| unify(pattern, value, bindings))
        }
        _ => pattern == value,
    }
}

fn symbols(term: &Term) -> usize {
    1 + term.children().map(symbols).sum::<usize>()
}
