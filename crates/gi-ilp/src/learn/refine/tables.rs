//! Counting children from a table of the parent's substitutions. It serves any language.

pub(super) mod coverage;

use std::ops::{ControlFlow, Range};

use gi_core::Stop;
use smallvec::SmallVec;

use super::catalog::{Block, Catalog, PlacedBlock};
use super::thresholds::Thresholds;
use super::{Refinements, Statistic, Tally};
use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Schema, Slot};
use crate::learn::space::{Id, STEPS_PER_TEST, STEPS_PER_TRY, Space};
use crate::query::{Arg, Kind, Plan, Var};
use crate::solve::{Solver, holds};
use crate::store::Value;
use crate::syntax::Builtin;

/// The most constants that one variable is tested against. Past it they are evenly thinned out.
const MAX_CONSTANTS: usize = 1024;
/// How many counts are added up in one step.
const COUNTS_PER_STEP: usize = 8;
/// Steps between two looks at the clock.
const POLL_EVERY: u64 = 10_000;

/// A hypothesis's substitutions, a row each.
struct Substitutions {
    width: usize,
    table: Vec<Value>,
    /// The examples that have any, each with its part of the table.
    spans: Vec<(Id, Range<usize>)>,
}

impl Substitutions {
    /// `None` if there are too many.
    fn of(
        space: &Space<'_>,
        plan: &Plan,
        parent: &Hypothesis,
        ids: &[Id],
        solver: &mut Solver<'_>,
    ) -> Result<Option<Self>, Stop> {
        // One spare column, so that a substitution of no variables is still a row.
        let width = parent.rule.vars + 1;
        let mut table = Vec::new();
        let mut spans = Vec::new();
        let limit = 2 * space.max_bindings() as usize * width;
        for &id in ids {
            let start = table.len();
            space.for_each_binding(plan, id, solver, |values| {
                table.extend_from_slice(values);
                table.push(Value::UNBOUND);
                if table.len() > limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            if table.len() > limit {
                return Ok(None);
            }
            if table.len() > start {
                spans.push((id, start..table.len()));
            }
        }
        Ok(Some(Self {
            width,
            table,
            spans,
        }))
    }
}

pub(super) fn refine(
    space: &Space<'_>,
    parent: &Hypothesis,
    plan: &Plan,
    ids: &[Id],
    statistic: Statistic,
    solver: &mut Solver<'_>,
) -> Result<Refinements, Stop> {
    let Some(Substitutions {
        width,
        table,
        spans,
    }) = Substitutions::of(space, plan, parent, ids, solver)?
    else {
        return Ok(Refinements {
            tally: Tally::new(1, statistic),
            ..Refinements::default()
        });
    };
    let mut catalog = Catalog::new(parent);
    catalog.push_relations(space, parent);
    let mut numbers: Vec<Option<Vec<Value>>> = vec![None; width];
    catalog.push_tests(space, parent, |var, kind| {
        let positives = spans
            .iter()
            .filter(|(id, _)| kind == Kind::DIFFER || space.example(*id).positive);
        let values = positives
            .flat_map(|(_, span)| table[span.clone()].chunks_exact(width))
            .map(|row| row[var.index()]);
        match kind {
            Kind::EQUAL | Kind::DIFFER => constants(space, values, false),
            _ => numbers[var.index()]
                .get_or_insert_with(|| constants(space, values, true))
                .clone(),
        }
    });

    let mut counter = Counter::new(space, &catalog, width, true);
    let mut tally = Tally::new(catalog.len + 1, statistic);
    // Steps are paid afterwards, yet one hypothesis can take many times what is left.
    let steps_left = space.meter.remaining().step_limit().unwrap_or(u64::MAX);
    for positive in [true, false] {
        for (id, span) in spans
            .iter()
            .filter(|(id, _)| space.example(*id).positive == positive)
        {
            counter.count(*id, &table[span.clone()], statistic)?;
            if counter.work > steps_left {
                return Err(Stop::StepLimit);
            }
            for range in &counter.dense {
                tally.add(
                    positive,
                    range.start,
                    &counter.counts[range.clone()],
                    &counter.extended[range.clone()],
                );
            }
        }
        for (entry, thresholds) in catalog.entries.iter().zip(&mut counter.thresholds) {
            thresholds
                .iter_mut()
                .for_each(|thresholds| thresholds.flush(&mut tally, positive, entry.start));
        }
        if tally.covered(catalog.len).positives > 0 {
            counter.blocks.retain(|&at| {
                catalog.entries[at]
                    .children()
                    .any(|child| tally.covered(child).positives > 0)
            });
        }
    }
    let dense: usize = counter.dense.iter().map(Range::len).sum();
    let work = counter.work
        + STEPS_PER_TEST * ids.len() as u64
        + (table.len() + spans.len() * dense / COUNTS_PER_STEP) as u64;
    Ok(Refinements {
        catalog,
        tally,
        covered: spans.into_iter().map(|(id, _)| id).collect(),
        work,
    })
}

/// The distinct `values` in order: of their numbers for thresholds, and otherwise of their ids.
fn constants(
    space: &Space<'_>,
    values: impl Iterator<Item = Value>,
    thresholds: bool,
) -> Vec<Value> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    if thresholds {
        values.retain(|&value| space.vocabulary.number(value).is_some());
        values.sort_by(|&a, &b| {
            space
                .vocabulary
                .compare(a, b)
                .unwrap_or(std::cmp::Ordering::Equal)
        });
    }
    let step = values.len().div_ceil(MAX_CONSTANTS).max(1);
    values.into_iter().step_by(step).collect()
}

/// The substitutions that agree on some variables: one of them, and how many there are.
#[derive(Clone, Copy, Debug)]
struct Group {
    row: usize,
    size: f32,
}

/// How one block's relation is searched.
#[derive(Default)]
struct Lookup {
    /// The fixed arguments, with room for the values of the old variables.
    key: Vec<Value>,
    has_constants: bool,
    /// Whether the rows that the index gives can be counted without reading them.
    index_is_exact: bool,
}

impl Lookup {
    fn new(schema: &Schema, pattern: &[Option<Var>]) -> Self {
        let fixed = |slot: &Slot| {
            if let Slot::Fixed(value) = slot {
                *value
            } else {
                Value::UNBOUND
            }
        };
        let key = Vec::from_iter(schema.slots.iter().map(fixed));
        let has_constants = schema.slots.contains(&Slot::Constant);
        let known = pattern
            .iter()
            .zip(&key)
            .filter(|(var, value)| var.is_some() || **value != Value::UNBOUND)
            .count();
        Self {
            index_is_exact: (known <= 1 || known == key.len()) && !has_constants,
            key,
            has_constants,
        }
    }
}

/// Counts all the children in one example after another.
struct Counter<'a> {
    space: &'a Space<'a>,
    catalog: &'a Catalog,
    width: usize,
    /// The blocks that are counted. One that covers no positive is not worth counting on the negatives.
    blocks: Vec<usize>,
    /// The sets of variables that literals mention, and the current example's groups for each.
    projections: Vec<(SmallVec<[Var; 4]>, Vec<Group>)>,
    /// The projection of each block.
    projection_of: Vec<usize>,
    lookups: Vec<Lookup>,
    /// The blocks of comparisons, which keep their own sums.
    thresholds: Vec<Option<Thresholds<'a>>>,
    /// All the other children and the parent: those that have `counts`.
    dense: Vec<Range<usize>>,
    counts: Vec<f32>,
    extended: Vec<f32>,
    /// For each combination of constants, the last group that extended to it.
    stamps: Vec<u64>,
    work: u64,
}

impl<'a> Counter<'a> {
    /// With `sums_only`, comparisons with constants have no `counts`, which is quicker.
    fn new(space: &'a Space<'a>, catalog: &'a Catalog, width: usize, sums_only: bool) -> Self {
        let mut projections = Vec::new();
        let projection = |entry: &PlacedBlock| {
            let mut vars: SmallVec<[Var; 4]> = match &entry.block {
                Block::Relation { pattern, .. } => pattern.iter().flatten().copied().collect(),
                Block::Relations { pattern, .. } => pattern.iter().flatten().copied().collect(),
                Block::Test { left, rights, .. } => rights
                    .iter()
                    .filter_map(|arg| arg.var())
                    .chain([*left])
                    .collect(),
            };
            // The head's variables have one value in an example.
            vars.retain(|var| var.index() >= space.language.head.len());
            vars.sort_unstable();
            vars.dedup();
            projections
                .iter()
                .position(|(known, _)| *known == vars)
                .unwrap_or_else(|| {
                    projections.push((vars, Vec::new()));
                    projections.len() - 1
                })
        };
        let projection_of = catalog.entries.iter().map(projection).collect();
        let lookup = |entry: &PlacedBlock| match &entry.block {
            Block::Relation {
                schema, pattern, ..
            } => Lookup::new(&space.language.schemas[*schema], pattern),
            _ => Lookup::default(),
        };
        let mut thresholds = Vec::new();
        let mut dense = Vec::new();
        let mut start = 0;
        for entry in &catalog.entries {
            let own = match &entry.block {
                Block::Test { kind, rights, .. } if sums_only => Thresholds::new(*kind, rights),
                _ => None,
            };
            if own.is_some() {
                dense.push(start..entry.start);
                start = entry.children().end;
            }
            thresholds.push(own);
        }
        dense.push(start..catalog.len + 1);
        dense.retain(|range| !range.is_empty());
        let zeros = vec![0.0; catalog.len + 1];
        let longest = catalog
            .entries
            .iter()
            .map(|entry| entry.len)
            .max()
            .unwrap_or(0);
        Self {
            space,
            catalog,
            width,
            blocks: (0..catalog.entries.len()).collect(),
            projections,
            projection_of,
            lookups: catalog.entries.iter().map(lookup).collect(),
            thresholds,
            dense,
            counts: zeros.clone(),
            extended: zeros,
            stamps: vec![0; longest],
            work: 0,
        }
    }

    fn count(&mut self, id: Id, table: &[Value], statistic: Statistic) -> Result<(), Stop> {
        let total = (table.len() / self.width) as f32;
        for (vars, groups) in &mut self.projections {
            group(table, self.width, vars, groups);
            self.work += total as u64;
        }
        for range in &self.dense {
            self.counts[range.clone()].fill(0.0);
            self.extended[range.clone()].fill(0.0);
        }
        self.counts[self.catalog.len] = total;
        self.extended[self.catalog.len] = total;
        // A recursive call may use any positive example but this one.
        let space = self.space;
        let head = &self.space.example(id).head[..];
        let own_head = space
            .facts(id)
            .relation(space.task.target)
            .filter(|known| known.contains(head))
            .map(|_| head);
        let mut checked = self.work;
        for turn in 0..self.blocks.len() {
            let at = self.blocks[turn];
            let entries = &self.catalog.entries;
            let entry = &entries[at];
            let range = entries[at].children();
            match &entry.block {
                Block::Relation {
                    schema,
                    pattern,
                    negated,
                } => {
                    let is_same_literal = |other: &&PlacedBlock| match &other.block {
                        Block::Relation {
                            schema: own,
                            pattern: same,
                            ..
                        } => own == schema && same == pattern,
                        _ => false,
                    };
                    let previous = turn.checked_sub(1).map(|turn| &entries[self.blocks[turn]]);
                    let unnegated = previous.filter(is_same_literal);
                    match unnegated {
                        Some(unnegated) => {
                            self.extended.copy_within(unnegated.children(), entry.start)
                        }
                        None => self.count_relation(
                            (id, own_head),
                            table,
                            at,
                            &self.space.language.schemas[*schema],
                            pattern,
                            range.clone(),
                        ),
                    }
                    if *negated {
                        for child in range {
                            self.counts[child] = total - self.extended[child];
                            self.extended[child] = self.counts[child];
                        }
                    }
                }
                Block::Test { kind, left, rights } => {
                    if let Some(thresholds) = &mut self.thresholds[at] {
                        let groups = &self.projections[self.projection_of[at]].1;
                        let values = groups
                            .iter()
                            .map(|group| (table[group.row + left.index()], group.size));
                        thresholds.add(&self.space.vocabulary, statistic, values);
                        self.work += u64::from(rights.len().ilog2()) * groups.len() as u64;
                    } else {
                        self.count_test(table, at, (*kind, *left, rights), range.clone());
                        self.extended[range.clone()].copy_from_slice(&self.counts[range]);
                    }
                }
                Block::Relations { .. } => {}
            }
            if self.work > checked + POLL_EVERY {
                checked = self.work;
                self.space.meter.check()?;
            }
        }
        self.space.meter.check()
    }

    fn count_relation(
        &mut self,
        (id, own_head): (Id, Option<&[Value]>),
        table: &[Value],
        block: usize,
        schema: &Schema,
        pattern: &[Option<Var>],
        range: Range<usize>,
    ) {
        let Some(relation) = self.space.facts(id).relation(schema.pred) else {
            return;
        };
        let own_head = own_head.filter(|_| schema.pred == self.space.task.target);
        let counts = &mut self.counts[range.clone()];
        let extended = &mut self.extended[range];
        let Lookup {
            key,
            has_constants,
            index_is_exact,
        } = &mut self.lookups[block];
        let key = &mut key[..];
        let has_constants = *has_constants;
        let index_is_exact = *index_is_exact;
        for group in &self.projections[self.projection_of[block]].1 {
            for (value, var) in key.iter_mut().zip(pattern) {
                *value = var.map_or(*value, |var| table[group.row + var.index()]);
            }
            let rows = relation.candidates(key);
            self.work += STEPS_PER_TRY;
            let fits = |row: &[Value]| {
                row.iter()
                    .zip(&*key)
                    .all(|(value, wanted)| *wanted == Value::UNBOUND || value == wanted)
            };
            if index_is_exact {
                let matches = rows.len() - usize::from(own_head.is_some_and(fits));
                counts[0] += group.size * matches as f32;
                extended[0] += if matches > 0 { group.size } else { 0.0 };
                continue;
            }
            // The work done so far serves as a number that no other group has had.
            self.work += rows.len() as u64;
            for row in relation.rows_in(rows) {
                if !fits(row) || Some(row) == own_head {
                    continue;
                }
                let place = if has_constants {
                    schema.place_of(row)
                } else {
                    Some(0)
                };
                if let Some(place) = place {
                    counts[place] += group.size;
                    if std::mem::replace(&mut self.stamps[place], self.work) != self.work {
                        extended[place] += group.size;
                    }
                }
            }
        }
    }

    fn count_test(
        &mut self,
        table: &[Value],
        block: usize,
        (kind, left, rights): (Kind, Var, &[Arg]),
        range: Range<usize>,
    ) {
        let (Kind::Holds(builtin) | Kind::Fails(builtin)) = kind else {
            return;
        };
        let vocabulary = &self.space.vocabulary;
        let counts = &mut self.counts[range];
        let groups = &self.projections[self.projection_of[block]].1;
        self.work += STEPS_PER_TRY * groups.len() as u64 + (rights.len() / COUNTS_PER_STEP) as u64;
        let many_constants = rights.len() > 1 && rights[0].var().is_none();
        for group in groups {
            let row = &table[group.row..];
            if many_constants && matches!(builtin, Builtin::Equal | Builtin::Differ) {
                if let Ok(at) = rights.binary_search(&Arg::Const(row[left.index()])) {
                    counts[at] += group.size;
                }
            } else {
                let test =
                    |right: &Arg| holds(vocabulary, builtin, row[left.index()], right.value(row));
                counts
                    .iter_mut()
                    .zip(rights)
                    .filter(|(_, right)| test(right))
                    .for_each(|(count, _)| *count += group.size);
            }
        }
        if matches!(kind, Kind::Fails(_)) || many_constants && builtin == Builtin::Differ {
            let total = (table.len() / self.width) as f32;
            counts.iter_mut().for_each(|count| *count = total - *count);
        }
    }
}

/// Gathers the rows of `table` that agree on `vars`.
fn group(table: &[Value], width: usize, vars: &[Var], groups: &mut Vec<Group>) {
    groups.clear();
    if vars.is_empty() {
        groups.push(Group {
            row: 0,
            size: (table.len() / width) as f32,
        });
        return;
    }
    let key = |group: &Group| {
        let row = &table[group.row..];
        vars.iter().map(move |var| row[var.index()])
    };
    let merge = |later: &mut Group, kept: &mut Group| {
        let same = key(later).eq(key(kept));
        kept.size += if same { later.size } else { 0.0 };
        same
    };
    groups.extend(
        (0..table.len())
            .step_by(width)
            .map(|row| Group { row, size: 1.0 }),
    );
    // Backtracking leaves runs of equal values, which are cheaper to merge before the sort.
    groups.dedup_by(merge);
    groups.sort_unstable_by(|a, b| key(a).cmp(key(b)));
    groups.dedup_by(merge);
}
