//! Deciding a test by a join, 64 partial substitutions at a time, with AVX-512.
//!
//! The variables are bound in an order that is fixed for the query, so all partial substitutions of
//! one length take the same instructions, and each has one byte of a vector. That visits more nodes
//! than a search that chooses as it goes, at a small part of the cost. It gives only a verdict, and
//! gives up on a long search, so whether it is used shows in nothing but the time.

#[cfg_attr(
    not(all(feature = "simd", target_arch = "x86_64")),
    path = "no_kernel.rs"
)]
mod kernel;
mod order;
mod program;

use gi_core::Stop;

use self::kernel::Kernel;
use self::program::Program;
use super::binding::Binding;
use super::{Matcher, Subject, Verdict};
use crate::query::{Case, MAX_SLOTS, Query};
use crate::store::planes::Planes;
use crate::store::{BitIndex, Database, Word};

/// The vectors of substitutions after which a join gives up.
const MAX_BLOCKS: u64 = 1 << 10;
/// The steps of the other searches that take as long as one block.
const STEPS_PER_BLOCK: u64 = 16;
/// Joins that give up may take as long as those that succeed, and this part of the other searches' time.
const WASTE_DIVISOR: u64 = 8;
const MAX_CREDIT: i64 = 4 * (MAX_BLOCKS * STEPS_PER_BLOCK) as i64;

/// Decides tests, best one query after another.
pub(super) struct Joiner<'a> {
    kernel: Kernel,
    /// The latest case, and its program if it has one.
    case: Option<Case<'a>>,
    program: Option<Program>,
    binding: Binding,
    /// The relation of each edge.
    relations: Vec<usize>,
    /// The steps that may still be lost to joins that give up.
    credit: i64,
}

impl<'a> Joiner<'a> {
    /// `None` if the processor lacks the instructions.
    pub(super) fn new() -> Option<Self> {
        Some(Self {
            kernel: Kernel::new()?,
            case: None,
            program: None,
            binding: Binding::default(),
            relations: Vec::new(),
            credit: 0,
        })
    }

    /// What `matcher`, which must have no step limit, would decide.
    #[inline]
    pub(super) fn decide(
        &mut self,
        matcher: &mut Matcher<'_>,
        query: &'a Query,
        subject: Subject<'a>,
    ) -> Verdict {
        if self.credit >= 0
            && let Some(outcome) = self.join(matcher, query, subject).transpose()
        {
            return outcome.into();
        }
        let verdict = matcher.decide(query, subject);
        self.earn(matcher.steps().div_ceil(WASTE_DIVISOR));
        verdict
    }

    fn earn(&mut self, steps: u64) {
        self.credit = self.credit.saturating_add_unsigned(steps).min(MAX_CREDIT);
    }

    /// Whether there is a substitution; `None` if that is left to the matcher.
    fn join(
        &mut self,
        matcher: &mut Matcher<'_>,
        query: &'a Query,
        subject: Subject<'a>,
    ) -> Result<Option<bool>, Stop> {
        let Some((case, head)) = query.case(subject.database, subject.head) else {
            return Ok(None);
        };
        let is_new = self.case.is_none_or(|latest| !latest.is(case));
        if is_new {
            self.case = Some(case);
            self.program = Program::new(case);
        }
        let Some(program) = &mut self.program else {
            return Ok(None);
        };
        let indexes = subject.database.bits();
        let Some((bits, planes)) = indexes.and_then(|bits| Some((bits, bits.planes()?))) else {
            return Ok(None);
        };
        let gauge = &mut matcher.solver.gauge;
        gauge.begin()?;
        let mut domains = [planes.everything; MAX_SLOTS];
        let is_possible = self.binding.bind_head(case.rule.vars, case.head(), head)
            && find_relations(program, subject.database, planes, &mut self.relations)
            && restrict(
                program,
                (bits, planes),
                &self.relations,
                &self.binding,
                &mut domains,
            );
        if !is_possible {
            return Ok(Some(false));
        }
        program.schedule(planes);
        let (found, blocks) =
            self.kernel
                .search(program, planes, &self.relations, &domains, MAX_BLOCKS);
        let steps = blocks * STEPS_PER_BLOCK;
        match found {
            Some(_) => self.earn(steps),
            None => self.credit -= steps as i64,
        }
        // The verdict stands even if the time ran out meanwhile; the next test is the one to stop.
        let _ = gauge.spend(steps);
        Ok(found)
    }
}

/// Finds the relation of each edge, if all are there.
fn find_relations(
    program: &Program,
    database: &Database,
    planes: &Planes,
    relations: &mut Vec<usize>,
) -> bool {
    let graph = &program.graph;
    let predicates = graph.edges.iter().map(|edge| edge.pred);
    let found = database.positions(predicates, &program.predicates, relations);
    relations.extend(graph.unequal.iter().map(|_| planes.inequality()));
    found
}

/// Narrows the domains by all that needs no search, and returns whether each has a value left.
fn restrict(
    program: &Program,
    (bits, planes): (&BitIndex, &Planes),
    relations: &[usize],
    binding: &Binding,
    domains: &mut [u64; MAX_SLOTS],
) -> bool {
    let graph = &program.graph;
    for slot in graph.given.members() {
        let Some(&local) = bits.locals.get(&graph.slots[slot].value(&binding.values)) else {
            return false;
        };
        domains[slot] &= u64::bit(local.into());
        for side in program.sides_of(slot) {
            let matrix = 2 * relations[side.edge as usize] + usize::from(side.backward);
            domains[usize::from(side.to)] &= planes.row(matrix, local.into());
        }
    }
    if planes.selective || program.has_unary {
        graph.project(&planes.projections, relations, domains);
    }
    !domains[..graph.slots.len()].contains(&0)
}
