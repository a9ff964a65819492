//! The literals that can be added to a hypothesis, numbered block by block.

use smallvec::SmallVec;

use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Schema, Slot, Type};
use crate::learn::space::Space;
use crate::query::{Arg, Goal, Kind, Var};
use crate::store::{Pred, Value};
use crate::syntax::Builtin;

/// The most ways to fill one mode with variables. Past it, fewer old variables are combined.
const MAX_PATTERNS: usize = 2000;
/// The most outputs of one literal that are old variables.
const MAX_REUSED: usize = 8;

/// For each slot, the old variable in it. The other variable slots get new ones.
pub(super) type Pattern = SmallVec<[Option<Var>; 4]>;

/// Literals that differ in one thing only, and are counted together.
#[derive(Clone, Debug)]
pub(super) enum Block {
    /// One for each combination of constants.
    Relation {
        schema: usize,
        pattern: Pattern,
        negated: bool,
    },
    /// One for each right-hand side.
    Test {
        kind: Kind,
        left: Var,
        rights: SmallVec<[Arg; 1]>,
    },
    /// One for each binary relation from schema `first` on.
    Relations {
        first: usize,
        pattern: [Option<Var>; 2],
    },
}

#[derive(Clone, Debug)]
pub(super) struct PlacedBlock {
    pub block: Block,
    pub start: usize,
    /// How many literals there are. The next block may start later than that.
    pub len: usize,
    new_variables: usize,
}

impl PlacedBlock {
    pub(super) fn children(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.len
    }
}

/// A child, by its number.
#[derive(Clone, Copy, Debug)]
pub(in crate::learn) struct Child {
    pub index: usize,
    pub new_variables: usize,
    /// Its schema, if it is a positive literal without constants or repeated variables.
    pub plain: Option<usize>,
    /// Whether it has variables, and shares none with the parent.
    pub detached: bool,
}

#[derive(Clone, Debug, Default)]
pub(in crate::learn) struct Catalog {
    pub(super) entries: Vec<PlacedBlock>,
    /// The number after the last child's.
    pub len: usize,
    /// The parent's variables.
    vars: usize,
}

impl Catalog {
    pub(super) fn new(parent: &Hypothesis) -> Self {
        Self {
            entries: Vec::with_capacity(32),
            len: 0,
            vars: parent.rule.vars,
        }
    }

    /// Adds a block of `len` literals that takes `numbers` numbers.
    pub(super) fn push(&mut self, block: Block, new_variables: usize, len: usize, numbers: usize) {
        self.entries.push(PlacedBlock {
            block,
            start: self.len,
            len,
            new_variables,
        });
        self.len += numbers;
    }

    /// Adds every use of a relation that the modes allow. A negation follows the same literal without it.
    pub(super) fn push_relations(&mut self, space: &Space<'_>, parent: &Hypothesis) {
        let room = space.room(parent);
        let has_body = parent.rule.vars > parent.rule.head.len();
        let usable = |(_, schema): &(usize, &Schema)| {
            has_body || schema.pred != space.task.target || schema.slots.len() <= 2
        };
        for (index, schema) in space.language.schemas.iter().enumerate().filter(usable) {
            for pattern in patterns(space, schema, parent) {
                let slots = schema.slots.iter().zip(&pattern);
                let outputs = slots
                    .filter(|(slot, var)| matches!(slot, Slot::Output(_)) && var.is_none())
                    .count();
                let len = schema.combinations.len();
                let block = |negated| Block::Relation {
                    schema: index,
                    pattern: pattern.clone(),
                    negated,
                };
                // A recursive call must differ from the head, so it needs a variable from the body, or to
                // swap a pair. It gives at most one value.
                let in_body = |var: &Var| var.index() >= parent.rule.head.len();
                if schema.pred == space.task.target
                    && (outputs > 1 || pattern.len() > 2 && !pattern.iter().flatten().any(in_body))
                {
                    continue;
                }
                if schema.positive && outputs <= room {
                    self.push(block(false), outputs, len, len);
                }
                let is_bound = |var: &Var| parent.types[var.index()].is_some();
                if schema.negative && pattern.iter().flatten().all(is_bound) {
                    self.push(block(true), 0, len, len);
                }
            }
        }
    }

    /// Adds every test that the modes allow. `values` gives the constants to test a variable against.
    pub(super) fn push_tests(
        &mut self,
        space: &Space<'_>,
        parent: &Hypothesis,
        mut values: impl FnMut(Var, Kind) -> Vec<Value>,
    ) {
        for test in &space.language.tests {
            let is_comparison = matches!(test.kind, Kind::Holds(Builtin::Compare(_)));
            let fits = |var: Var, kind: Type| {
                !is_comparison || space.language.is_ordered(var, kind, &parent.rule.body)
            };
            for (left, _) in parent
                .variables()
                .filter(|&(var, kind)| kind == test.left && fits(var, kind))
            {
                let rights: SmallVec<[Arg; 1]> = match test.right {
                    Slot::Fixed(value) => [Arg::Const(value)].into(),
                    Slot::Constant => values(left, test.kind)
                        .into_iter()
                        .map(Arg::Const)
                        .collect(),
                    Slot::Input(kind) | Slot::Output(kind) => {
                        let symmetric =
                            matches!(test.kind, Kind::EQUAL | Kind::DIFFER) && kind == test.left;
                        let others = parent.variables().filter(|&(var, own)| {
                            own == kind
                                && fits(var, kind)
                                && if symmetric { var > left } else { var != left }
                        });
                        others.map(|(var, _)| Arg::Var(var)).collect()
                    }
                };
                let len = rights.len();
                if len > 0 {
                    self.push(
                        Block::Test {
                            kind: test.kind,
                            left,
                            rights,
                        },
                        0,
                        len,
                        len,
                    );
                }
            }
        }
    }

    /// Keeps the blocks whose first literal `keep` accepts, and numbers the children afresh.
    pub(super) fn retain(&mut self, space: &Space<'_>, keep: impl Fn(&Goal) -> bool) {
        let mut kept = Self {
            vars: self.vars,
            ..Self::default()
        };
        for entry in &self.entries {
            if entry.len > 0 && keep(&self.goal(space, entry.start)) {
                kept.push(
                    entry.block.clone(),
                    entry.new_variables,
                    entry.len,
                    entry.len,
                );
            }
        }
        *self = kept;
    }

    /// The numbers of the children, in runs that differ only in a constant or a right-hand side.
    pub(in crate::learn) fn blocks(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.entries.iter().map(PlacedBlock::children)
    }

    pub(in crate::learn) fn children(&self) -> impl Iterator<Item = Child> {
        self.entries.iter().flat_map(|entry| {
            let (plain, step, pattern) = match &entry.block {
                Block::Relations { first, pattern } => (Some(*first), 1, &pattern[..]),
                Block::Relation {
                    schema,
                    pattern,
                    negated,
                } => {
                    let distinct = (0..pattern.len())
                        .all(|at| pattern[at].is_none() || !pattern[..at].contains(&pattern[at]));
                    let variables = pattern.iter().flatten().count() + entry.new_variables;
                    (
                        (!negated && distinct && variables == pattern.len()).then_some(*schema),
                        0,
                        &pattern[..],
                    )
                }
                Block::Test { .. } => (None, 0, &[][..]),
            };
            let new_variables = entry.new_variables;
            let detached = entry.new_variables > 0 && pattern.iter().all(Option::is_none);
            (0..entry.len).map(move |offset| Child {
                index: entry.start + offset,
                new_variables,
                plain: plain.map(|first| first + step * offset),
                detached,
            })
        })
    }

    /// The literal of the child numbered `index`.
    pub(in crate::learn) fn goal(&self, space: &Space<'_>, index: usize) -> Goal {
        let entry = &self.entries[self.entries.partition_point(|entry| entry.start <= index) - 1];
        let offset = index - entry.start;
        let schemas = &space.language.schemas;
        match &entry.block {
            Block::Test { kind, left, rights } => {
                Goal::new(*kind, [Arg::Var(*left), rights[offset]])
            }
            Block::Relations { first, pattern } => {
                self.fill(&schemas[first + offset], pattern, 0, Kind::Fact)
            }
            Block::Relation {
                schema,
                pattern,
                negated,
            } => self.fill(
                &schemas[*schema],
                pattern,
                offset,
                if *negated { Kind::Absent } else { Kind::Fact },
            ),
        }
    }

    fn fill(
        &self,
        schema: &Schema,
        pattern: &[Option<Var>],
        combination: usize,
        kind: fn(Pred) -> Kind,
    ) -> Goal {
        let mut constants = schema.combinations[combination].iter();
        let mut fresh = self.vars..;
        let args = schema
            .slots
            .iter()
            .zip(pattern)
            .filter_map(|(slot, var)| match slot {
                Slot::Fixed(value) => Some(Arg::Const(*value)),
                Slot::Constant => constants.next().copied().map(Arg::Const),
                Slot::Input(_) | Slot::Output(_) => {
                    var.or_else(|| fresh.next().map(Var::new)).map(Arg::Var)
                }
            });
        Goal::new(kind(schema.pred), args)
    }
}

/// Every literal of a relation that can be added to `parent`, whatever the data.
pub(in crate::learn) fn relation_goals(space: &Space<'_>, parent: &Hypothesis) -> Vec<Goal> {
    let mut catalog = Catalog::new(parent);
    catalog.push_relations(space, parent);
    catalog
        .children()
        .map(|child| catalog.goal(space, child.index))
        .collect()
}

/// The ways to put the parent's variables into a mode. Over shared facts a literal must have one,
/// or it would say the same of every example.
fn patterns(space: &Space<'_>, schema: &Schema, parent: &Hypothesis) -> Vec<Pattern> {
    let may_be_detached = space.task.has_interpretations();
    let outputs = schema
        .slots
        .iter()
        .filter(|slot| matches!(slot, Slot::Output(_)))
        .count();
    let with_reuse = |most: usize| {
        // Each pattern so far, with the number of its outputs that are old variables.
        let mut patterns = vec![(Pattern::new(), 0)];
        for slot in &schema.slots {
            let mut longer = Vec::new();
            for (pattern, reused) in &patterns {
                let mut add = |var, reused| {
                    longer.push((pattern.iter().copied().chain([var]).collect(), reused))
                };
                let old = |kind| {
                    parent
                        .variables()
                        .filter(move |(_, own)| *own == kind)
                        .map(|(var, _)| Some(var))
                };
                match *slot {
                    Slot::Input(kind) => old(kind).for_each(|var| add(var, *reused)),
                    Slot::Output(kind) => {
                        old(kind)
                            .filter(|_| *reused < most)
                            .for_each(|var| add(var, reused + 1));
                        let unbound = parent.unbound_outputs(&space.language);
                        unbound
                            .filter(|(_, own)| *own == kind)
                            .for_each(|(var, _)| add(Some(var), *reused));
                        add(None, *reused);
                    }
                    Slot::Constant | Slot::Fixed(_) => add(None, *reused),
                }
                if longer.len() > MAX_PATTERNS {
                    if most > 1 {
                        return None;
                    }
                    break;
                }
            }
            patterns = longer;
        }
        Some(patterns)
    };
    let patterns = (1..=outputs.clamp(1, MAX_REUSED))
        .rev()
        .find_map(with_reuse)
        .into_iter()
        .flatten()
        .map(|(pattern, _)| pattern);
    patterns
        .filter(|pattern| may_be_detached || pattern.iter().any(Option::is_some))
        .collect()
}
