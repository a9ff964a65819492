//! The clauses that recursive programs are put together from, made when first asked for.

use gi_core::Stop;
use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};

use super::bases::Bases;
use super::chains::{self, End};
use super::descent::Course;
use super::judge::Judge;
use crate::learn::programs::body::{Body, Row, first};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;

pub(super) const MAX_BASE_LEN: usize = 4;
pub(super) const MAX_CORE_LEN: usize = 6;
/// The literals that a clause of that length counts as, beyond its own, when it stands alone.
const LONGEST_DELAY: usize = 3;
/// The most atoms up to the first recursive call, with it.
const MAX_DESCENT_LEN: usize = 4;
/// The most base cases, cores of one length, and choices of cores of one size.
const MAX_BASES: usize = 30_000;
const MAX_CORES: usize = 50_000;
const MAX_CHOICES: usize = 200_000;
/// Clauses that recur on different values share a program only if their bodies are this short.
const MAX_UNRELATED_LEN: usize = 3;
/// Three clauses are tried only if each is a head, one atom and a call.
const TRIPLE_SIZE: usize = 9;
/// The atoms that it takes to end a recursion that does not end by itself.
const ENDING_LEN: usize = 2;

/// A recursive clause without tests: it makes a call, and builds the outputs.
#[derive(Debug)]
pub(super) struct Core {
    pub body: Body,
    /// Which way it makes its call. Cores whose calls have the same inputs share it.
    way: usize,
    /// Whether it ignores what the call gives, which only a test can then read.
    is_deaf: bool,
    /// Whether it hands on the call's outputs as they are.
    pub is_tail_call: bool,
}

/// Some cores, each by its length and position.
pub(super) type Choice = SmallVec<[(usize, usize); 3]>;

/// The way to a call.
#[derive(Debug)]
struct Descent {
    body: Body,
    /// Its atoms, and those that it still needs in order to end.
    len: usize,
    cycles: bool,
    /// The position of the first descent whose call has the same inputs.
    way: usize,
}

#[derive(Debug)]
pub(super) struct Stock {
    pub probes: Vec<Row>,
    /// By length, the clauses without recursion that bind the outputs.
    bodies: Vec<Vec<Body>>,
    /// By length, the base cases that are no longer.
    bases: Vec<Bases>,
    /// Those of them that give no positive's inputs another output than its own.
    exact_bases: Vec<Bases>,
    descents: Vec<Descent>,
    /// By length.
    pub cores: Vec<Vec<Core>>,
}

impl Stock {
    pub(super) fn new(language: &Language<'_>, probes: Vec<Row>) -> Self {
        let empty = (language.outputs == 0).then(|| language.empty_body());
        Self {
            probes,
            bodies: vec![Vec::from_iter(empty)],
            bases: vec![Bases::default()],
            exact_bases: vec![Bases::default()],
            descents: Vec::new(),
            cores: vec![Vec::new()],
        }
    }

    /// The base cases by length: all, or the exact ones.
    pub(super) fn shelf(&mut self, is_exact: bool) -> &mut [Bases] {
        if is_exact {
            &mut self.exact_bases
        } else {
            &mut self.bases
        }
    }

    /// Makes the base cases of up to `len` atoms.
    pub(super) fn make_bases(
        &mut self,
        oracle: &mut Oracle<'_>,
        judge: &Judge,
        len: usize,
    ) -> Result<(), Stop> {
        let language = oracle.language;
        for len in self.bodies.len()..=len {
            let mut bodies = Vec::new();
            if language.outputs != 0 {
                let end = End::Outputs { unread: 0 };
                bodies = chains::after(oracle, &language.empty_body(), len, end, &self.probes)?;
            }
            let mut seen = HashSet::new();
            for start in self.bodies.iter().flatten() {
                if bodies.len() < MAX_BASES {
                    let tested =
                        chains::after(oracle, start, len - start.len(), End::Test, &self.probes)?;
                    let is_new = |body: &Body| seen.insert(body.fingerprint(language.head.len()));
                    bodies.extend(tested.into_iter().filter(is_new));
                }
            }
            bodies.truncate(MAX_BASES);
            let mut bases = self.bases[len - 1].bodies.clone();
            let mut exact = self.exact_bases[len - 1].bodies.clone();
            let mut stack = Vec::new();
            for body in bodies.iter().filter(|body| is_admitted(language, body, 0)) {
                let mut rows = judge
                    .negatives
                    .iter()
                    .map(|case| Row::new(&case.head, 0, 0));
                if rows.all(|row| matches!(oracle.proves(&body.atoms, &row, &mut stack), Ok(false)))
                {
                    bases.push(body.clone());
                    exact.extend(judge.agrees(oracle, body).then(|| body.clone()));
                }
                oracle.steps += 100;
                oracle.pay()?;
            }
            self.bodies.push(bodies);
            self.bases.push(Bases::new(bases));
            self.exact_bases.push(Bases::new(exact));
        }
        Ok(())
    }

    /// Adds the descents of the first length that has no cores yet.
    fn add_descents(&mut self, oracle: &mut Oracle<'_>, judge: &Judge) -> Result<(), Stop> {
        let language = oracle.language;
        let len = self.cores.len();
        for body in chains::after(oracle, &language.empty_body(), len, End::Call, &self.probes)? {
            let course = judge.course(oracle, &body);
            oracle.pay()?;
            let len = match course {
                Course::Ends | Course::Cycles => len,
                Course::Continues => len + ENDING_LEN,
                Course::Diverges => continue,
            };
            let cycles = course == Course::Cycles;
            let mut earlier = self.descents.iter();
            let way = earlier.position(|other| has_same_inputs(language, &other.body, &body));
            let way = way.unwrap_or(self.descents.len());
            oracle.steps += way as u64;
            self.descents.push(Descent {
                body,
                len,
                cycles,
                way,
            });
        }
        Ok(())
    }

    /// Adds the cores of the next length, from the descents.
    fn add_cores(&mut self, oracle: &mut Oracle<'_>) -> Result<(), Stop> {
        let language = oracle.language;
        let len = self.cores.len();
        let mut cores = Vec::new();
        for Descent {
            body,
            len: own,
            cycles,
            way,
        } in &self.descents
        {
            let is_whole = language.outputs & !body.bound == 0;
            let core = |is_deaf| {
                move |body| Core {
                    body,
                    way: *way,
                    is_deaf,
                    is_tail_call: is_whole,
                }
            };
            if is_whole && *own == len {
                cores.push(core(false)(body.clone()));
            } else if !is_whole && !cycles && *own < len && cores.len() < MAX_CORES {
                let call = body.atoms.last().map_or(&[][..], |call| call.args());
                let given = (0..)
                    .zip(call)
                    .filter(|(at, _)| language.outputs >> at & 1 == 1);
                let unread = given.fold(0, |mask, (_, var)| mask | 1 << var) & !language.outputs;
                let built = chains::after(
                    oracle,
                    body,
                    len - own,
                    End::Outputs { unread },
                    &self.probes,
                )?;
                cores.extend(built.into_iter().map(core(false)));
                if len - own == 1 {
                    let mut deaf =
                        chains::after(oracle, body, 1, End::Outputs { unread: 0 }, &self.probes)?;
                    deaf.retain(|body| body.atoms[body.len() - 1].variables() & unread == 0);
                    cores.extend(deaf.into_iter().map(core(true)));
                }
            }
        }
        cores.sort_by_key(|core| core.way);
        self.cores.push(cores);
        Ok(())
    }

    /// The choices of at most `limit` cores that have `size` literals in all, heads included.
    pub(super) fn choices(
        &mut self,
        oracle: &mut Oracle<'_>,
        judge: &Judge,
        size: usize,
        limit: usize,
    ) -> Result<Vec<Choice>, Stop> {
        // The longest cores far outnumber the pairs of short ones, so they go with a larger size.
        let single = match size.saturating_sub(1) {
            len if len < MAX_CORE_LEN => len,
            len if len == MAX_CORE_LEN + LONGEST_DELAY => MAX_CORE_LEN,
            _ => 0,
        };
        let in_pairs = size.saturating_sub(4).min(MAX_CORE_LEN);
        for len in self.cores.len()..=single.max(in_pairs) {
            if len <= MAX_DESCENT_LEN {
                self.add_descents(oracle, judge)?;
            }
            self.add_cores(oracle)?;
        }
        let of_len = |len: usize| {
            let cores = self.cores.get(len).into_iter().flatten().enumerate();
            cores.map(move |(at, core)| ((len, at), core))
        };
        let alone = of_len(single).filter(|(_, core)| !core.is_deaf);
        let mut choices: Vec<Choice> = alone.map(|(id, _)| smallvec![id]).collect();
        for short in (1..size / 2).filter(|_| limit >= 2) {
            let long = size - 2 - short;
            for (left, one) in of_len(short) {
                let others = self.cores.get(long).map_or(&[][..], Vec::as_slice);
                // Cores are in the order of their ways.
                let related = others.partition_point(|other| other.way < one.way)
                    ..others.partition_point(|other| other.way <= one.way);
                let partners = if long <= MAX_UNRELATED_LEN {
                    0..others.len()
                } else {
                    related
                };
                let partners = partners
                    .filter(|&at| left <= (long, at) && !(one.is_deaf && others[at].is_deaf));
                let room = MAX_CHOICES.saturating_sub(choices.len());
                choices.extend(partners.take(room).map(|at| smallvec![left, (long, at)]));
            }
        }
        if size == TRIPLE_SIZE && limit >= 3 {
            let ids = || of_len(2).map(|(id, _)| id);
            let pairs = ids().flat_map(|a| ids().filter(move |&b| a < b).map(move |b| (a, b)));
            let triples = pairs.flat_map(|(a, b)| {
                ids()
                    .filter(move |&c| b < c)
                    .map(move |c| smallvec![a, b, c])
            });
            choices.extend(triples.take(MAX_CHOICES));
        }
        oracle.steps += choices.len() as u64;
        Ok(choices)
    }
}

/// Whether two bodies that end in calls differ only in the outputs of those.
fn has_same_inputs(language: &Language<'_>, left: &Body, right: &Body) -> bool {
    let both = left.atoms.split_last().zip(right.atoms.split_last());
    both.is_some_and(|((left, before_left), (right, before_right))| {
        let mut inputs = language.input_positions();
        before_left == before_right && inputs.all(|at| left.args()[at] == right.args()[at])
    })
}

/// Whether a clause may stand at `place`. With no negatives to hold it back, it must also use each
/// variable twice, negate nothing and, over facts, link the head's arguments.
pub(super) fn is_admitted(language: &Language<'_>, body: &Body, place: usize) -> bool {
    language.admits(&[body], place) && (language.has_negatives || is_closed(language, body))
}

fn is_closed(language: &Language<'_>, body: &Body) -> bool {
    let head = first(language.head.len());
    let mut once = head;
    let mut twice = 0;
    let mut linked = 1;
    for variables in body.atoms.iter().map(|atom| atom.variables()) {
        twice |= once & variables;
        once |= variables;
        for atom in &body.atoms {
            if atom.variables() & linked != 0 {
                linked |= atom.variables();
            }
        }
    }
    let denies = body
        .atoms
        .iter()
        .any(|atom| language.predicate(atom.symbol).negated);
    !denies && once == twice && (language.builds() || head & !linked == 0)
}
