//! Chains of atoms in which each but the last computes a value that a later one reads. Bodies are
//! made of them: one leads to the recursive call, one to the outputs, and one to each test.

use gi_core::Stop;
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::learn::programs::atoms;
use crate::learn::programs::body::{Atom, Body, Mask, Row, members};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;
use crate::store::Value;

/// The variables of a clause where the bias sets no limit: those of the head and so many more.
const OWN_VARIABLES: usize = 6;
const MAX_CALLS: usize = 2;
/// The most chains from one body.
const MAX_CHAINS: usize = 30_000;
/// With more substitutions than this, the probes are dropped.
const MAX_PROBES: usize = 200;
/// With fewer, two variables may be equal by chance.
const MIN_PROBES: usize = 3;
const STEPS_PER_BODY: u64 = 30;

/// What the last atom of a chain does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Call,
    /// It binds the last of the head's outputs. A chain may read the variables of `unread`, and must
    /// if there are any.
    Outputs {
        unread: Mask,
    },
    Test,
}

/// `start` with each chain of `len` atoms. `probes` are inputs to try the atoms on: an atom is left
/// out if it only copies a value or raises an error, or in a recursive clause if it always fails.
pub(super) fn after(
    oracle: &mut Oracle<'_>,
    start: &Body,
    len: usize,
    end: End,
    probes: &[Row],
) -> Result<Vec<Body>, Stop> {
    let language = oracle.language;
    if start.len() + len > language.max_literals() {
        return Ok(Vec::new());
    }
    let reads = language.predicates.iter().map(|own| match own.inputs {
        0 => own.arity(),
        inputs => inputs.count_ones() as usize,
    });
    let mut search = Chains {
        language,
        oracle,
        end,
        is_step: end == End::Call || language.calls(start) > 0,
        max_reads: reads.max().unwrap_or(0).max(2),
        seen: HashSet::new(),
        found: Vec::new(),
    };
    let mut rows = probes.to_vec();
    let mut prefix = language.empty_body();
    for &atom in &start.atoms {
        rows = search.probe(&prefix, &atom, &rows).unwrap_or_default();
        prefix = language.with(&prefix, atom);
    }
    let unread = match end {
        End::Outputs { unread } if unread != 0 => &[unread][..],
        _ => &[],
    };
    search.extend(start, &rows, unread, len)?;
    // Of two chains that fit the examples, the one with fewer answers is the better guess.
    search.found.sort_by_key(|(rows, _)| *rows);
    Ok(search.found.into_iter().map(|(_, body)| body).collect())
}

impl Language<'_> {
    pub(super) fn calls(&self, body: &Body) -> usize {
        body.atoms.iter().filter(|atom| self.is_call(atom)).count()
    }
}

struct Chains<'a, 'o> {
    language: &'o Language<'o>,
    oracle: &'a mut Oracle<'o>,
    end: End,
    is_step: bool,
    /// The most variables that one atom reads.
    max_reads: usize,
    seen: HashSet<u64>,
    /// Each with the most substitutions that it had on the way.
    found: Vec<(usize, Body)>,
}

impl Chains<'_, '_> {
    /// `unread` has the new variables of each atom that nothing has read from yet.
    fn extend(
        &mut self,
        body: &Body,
        rows: &[Row],
        unread: &[Mask],
        left: usize,
    ) -> Result<(), Stop> {
        let language = self.language;
        let arity = language.head.len();
        let atoms = atoms::after(
            language,
            body,
            language.max_variables(arity + OWN_VARIABLES),
        );
        self.oracle.steps += STEPS_PER_BODY + 3 * atoms.len() as u64;
        self.oracle.pay()?;
        for atom in atoms {
            let read = atom.variables() & body.bound;
            let made = atom.variables() & !body.bound;
            let still = unread.iter().copied().filter(|own| own & read == 0);
            let mut still: SmallVec<[Mask; 4]> = still.collect();
            if left > 1 && made & language.outputs == 0 {
                still.push(made);
            }
            let can_be_read = if left > 1 {
                (left - 1) * (self.max_reads - 1) + 1
            } else {
                0
            };
            if still.len() > can_be_read || !self.fits(body, &atom, left == 1) {
                continue;
            }
            let longer = language.with(body, atom);
            self.oracle.steps += STEPS_PER_BODY;
            if self.found.len() == MAX_CHAINS || !self.seen.insert(longer.fingerprint(arity)) {
                continue;
            }
            match self.probe(body, &atom, rows) {
                Some(last) if left == 1 => self.found.push((rows.len().max(last.len()), longer)),
                Some(rows) => self.extend(&longer, &rows, &still, left - 1)?,
                None => {}
            }
        }
        Ok(())
    }

    /// Whether `atom` does what its place in the chain asks for.
    fn fits(&self, body: &Body, atom: &Atom, is_last: bool) -> bool {
        let language = self.language;
        let read = atom.variables() & body.bound;
        let made = atom.variables() & !body.bound;
        let binds_all = language.outputs & !(body.bound | made) == 0;
        let is_call = language.is_call(atom);
        if is_call {
            let mut args = (0..).zip(atom.args());
            let is_input = |at: u8| language.outputs >> at & 1 == 0;
            let moves = args.clone().any(|(at, &var)| is_input(at) && var != at);
            let computes = args.all(|(at, var)| is_input(at) || made >> var & 1 == 1);
            let may_call = match self.end {
                End::Call => is_last,
                _ => self.is_step && language.calls(body) < MAX_CALLS,
            };
            if !(moves && computes && may_call) || read & constants(language, body) != 0 {
                return false;
            }
        }
        let is_constant = atom.args().len() == 1 && made != 0;
        (read != 0 || is_constant)
            && match (self.end, is_last) {
                (End::Call, true) => is_call,
                (End::Call, false) => made != 0 && made & language.outputs == 0,
                (End::Outputs { .. }, true) => binds_all,
                (End::Outputs { .. }, false) => made != 0 && !binds_all,
                (End::Test, true) => read != 0,
                (End::Test, false) => made != 0,
            }
    }

    /// The probes after `atom`, or `None` if they show it to be useless. Nothing is known of what a
    /// recursive call gives, nor, with no rows, of anything.
    fn probe(&mut self, body: &Body, atom: &Atom, rows: &[Row]) -> Option<Vec<Row>> {
        let is_known = |row: &Row| {
            members(atom.variables() & body.bound).all(|var| row.values[var] != Value::UNBOUND)
        };
        self.oracle.steps += rows.len() as u64;
        let language = self.language;
        if language.is_call(atom) && language.calls(body) > 0 && language.builds() {
            // A second call must be another one, and nothing else would make sure that it ends.
            let inputs =
                |call: &Atom| Vec::from_iter(language.input_positions().map(|at| call.args()[at]));
            let mut earlier = body.atoms.iter().filter(|own| language.is_call(own));
            let is_sound = rows.first().is_some_and(is_known)
                && earlier.all(|own| inputs(own) != inputs(atom))
                && self.descends(atom, rows);
            return is_sound.then(|| rows.to_vec());
        }
        if language.is_call(atom) || !rows.first().is_some_and(is_known) {
            return Some(rows.to_vec());
        }
        let mut longer = Vec::new();
        for row in rows {
            self.oracle.extend(atom, row, &mut longer).ok()?;
            if longer.len() > MAX_PROBES {
                return Some(Vec::new());
            }
        }
        if longer.is_empty() {
            // A base case is for inputs that the examples only lead to.
            return (!self.is_step || self.end == End::Test).then_some(longer);
        }
        let made = atom.variables() & !body.bound;
        let is_copy = |new: usize| {
            let same = |old: usize| longer.iter().all(|row| row.values[old] == row.values[new]);
            members(body.bound).any(same)
        };
        let copies = made != 0 && made & self.language.outputs == 0 && members(made).all(is_copy);
        (!copies || longer.len() < MIN_PROBES).then_some(longer)
    }

    /// Whether one input of `call` is smaller than the head's in all the `rows`.
    fn descends(&mut self, call: &Atom, rows: &[Row]) -> bool {
        self.language.input_positions().any(|at| {
            rows.iter().all(|row| {
                let own = self.oracle.size(row.args(call)[at]);
                own.is_below(self.oracle.size(row.values[at]))
            })
        })
    }
}

/// The variables of `body` whose values do not depend on the head's.
fn constants(language: &Language<'_>, body: &Body) -> Mask {
    let mut dependent = language.inputs();
    for variables in body.atoms.iter().map(Atom::variables) {
        if variables & dependent != 0 {
            dependent |= variables;
        }
    }
    body.bound & !dependent
}
