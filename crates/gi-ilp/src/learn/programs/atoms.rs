//! The atoms that may come next in a body.

use smallvec::SmallVec;

use super::body::{Atom, Body, MAX_ARITY, Symbol, Var};
use super::language::Language;
use super::predicate::Predicate;

/// The most atoms of one predicate that are tried after one body. Wide untyped predicates have millions.
const MAX_PLACEMENTS: usize = 2000;

/// The well-typed, mode-correct atoms that may follow `body`, in a clause of at most `max_variables`.
pub(super) fn after(language: &Language<'_>, body: &Body, max_variables: usize) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for (symbol, predicate) in language.symbols() {
        let mut placement = Placement {
            body,
            symbol,
            predicate,
            max_variables,
            args: SmallVec::new(),
            limit: atoms.len() + MAX_PLACEMENTS,
            atoms: &mut atoms,
        };
        placement.fill(body.kinds.len());
    }
    atoms.retain(|atom| !body.atoms.contains(atom) && !language.forbids(body, atom));
    atoms
}

struct Placement<'a> {
    body: &'a Body,
    symbol: Symbol,
    predicate: &'a Predicate,
    max_variables: usize,
    args: SmallVec<[Var; MAX_ARITY]>,
    limit: usize,
    atoms: &'a mut Vec<Atom>,
}

impl Placement<'_> {
    /// Fills the remaining arguments in every way, when `variables` are in use.
    fn fill(&mut self, variables: usize) {
        let at = self.args.len();
        if self.atoms.len() >= self.limit {
            return;
        }
        let Some(&kind) = self.predicate.kinds.get(at) else {
            self.atoms.push(Atom::new(self.symbol, &self.args));
            return;
        };
        let is_input = |at: usize| self.predicate.inputs >> at & 1 == 1;
        // `X = Y` may bind a head's output, which is then written as a repeated variable.
        let must_be_bound = is_input(at) && !(self.predicate.is_equation() && at == 1);
        // As in `times(A,A,B)`: a function may read one variable twice.
        let may_repeat = is_input(at) && !is_input(self.predicate.arity() - 1);
        let may_be_new = !is_input(at) && variables < self.max_variables;
        for (var, &own) in (0..).zip(&self.body.kinds) {
            let is_bound = self.body.bound >> var & 1 == 1;
            let repeats = self.args.contains(&var);
            if own == kind && (is_bound || !must_be_bound) && (may_repeat || !repeats) {
                self.args.push(var);
                self.fill(variables);
                self.args.pop();
            }
        }
        if may_be_new {
            self.args.push(variables as Var);
            self.fill(variables + 1);
            self.args.pop();
        }
    }
}
