//! The features found so far, each with the examples that have it.
//!
//! A feature is a part of a body that shares with the rest only the variables of the *root*: those
//! of the head and those that have one value in every example. A body covers just the examples that
//! have all its features.

use std::hash::BuildHasher;
use std::sync::Arc;

use gi_core::Stop;
use gi_core::internal::DisjointSets;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::root::{root, shifted};
use crate::learn::example_set::Layout;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::space::{Space, work_of};
use crate::query::{Arg, Goal, Var};
use crate::task::Restriction;

/// What a clause pays for each goal of the root that it needs. The choice of its variable is paid
/// for already, so this only makes the shorter of equal clauses win.
const ROOT_GOAL_BITS: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SetId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FeatureId(u32);

/// What a feature, or a join of features, takes of a clause.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// The bits, literals and variables beyond the root's.
    pub own_bits: f32,
    pub literals: u16,
    pub variables: u16,
    /// The goals of the root that it needs, a bit each.
    pub root_goals: u64,
    /// The [required](Pool::required) arguments of the head that it uses, a bit each.
    pub arguments: u64,
}

impl Size {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            own_bits: self.own_bits + other.own_bits,
            literals: self.literals + other.literals,
            variables: self.variables + other.variables,
            root_goals: self.root_goals | other.root_goals,
            arguments: self.arguments | other.arguments,
        }
    }

    pub(super) fn bits(self) -> f64 {
        f64::from(self.own_bits) + ROOT_GOAL_BITS * f64::from(self.root_goals.count_ones())
    }
}

/// Goals whose own variables are numbered after the root's. Siblings share all but the last.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub first: Arc<[Goal]>,
    pub last: Goal,
}

impl Body {
    pub(super) fn goals(&self) -> impl Iterator<Item = &Goal> {
        self.first.iter().chain([&self.last])
    }
}

#[derive(Debug)]
pub(super) struct Feature {
    body: Body,
    pub size: Size,
    pub set: SetId,
    /// Whether another search has fitted it to the labels.
    pub is_fitted: bool,
}

#[derive(Debug)]
pub(super) struct Pool {
    pub layout: Layout,
    pub root: Hypothesis,
    /// The arguments of the head that every body must use, a bit each.
    pub required: u64,
    /// For each variable of the root, the goals and the required arguments that it takes to bind it.
    needs: Vec<Size>,
    /// For each goal of the root, the variables that it brings.
    brings: Vec<usize>,
    /// The sets of examples, one after another. Equal ones are of features that use different arguments.
    pub sets: Vec<u64>,
    index: HashTable<(SetId, u64)>,
    hasher: DefaultHashBuilder,
    features: Vec<Feature>,
    /// For each set, its shortest feature.
    pub shortest: Vec<Option<FeatureId>>,
}

impl Pool {
    pub(super) fn new(space: &Space<'_>) -> Result<Self, Stop> {
        let layout = Layout::new(space);
        let root = root(space, &layout)?;
        let bit = |at: usize| 1u64.checked_shl(at as u32).unwrap_or(0);
        let restrictions = &space.task.bias.restrictions;
        let head = 0..space.language.head.len();
        let used = head
            .clone()
            .filter(|&at| restrictions.contains(&Restriction::UsesArgument(at)));
        let required = used.fold(space.language.outputs, |all, at| all | bit(at));
        let argument = |at| Size {
            arguments: required & bit(at),
            ..Size::default()
        };
        let mut needs: Vec<_> = head.map(argument).collect();
        let mut brings = Vec::new();
        for (at, goal) in root.rule.body.iter().enumerate() {
            let known = needs.len();
            let inputs = goal.vars().filter_map(|var| needs.get(var.index()));
            let own = Size {
                root_goals: bit(at),
                ..Size::default()
            };
            let own = inputs.copied().fold(own, Size::plus);
            let after = goal
                .vars()
                .map(|var| var.index() + 1)
                .fold(known, usize::max);
            needs.resize(after, own);
            brings.push(after - known);
        }
        Ok(Self {
            layout,
            root,
            required,
            needs,
            brings,
            sets: Vec::new(),
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            features: Vec::new(),
            shortest: Vec::new(),
        })
    }

    pub(super) fn feature(&self, id: FeatureId) -> &Feature {
        &self.features[id.0 as usize]
    }

    pub(super) fn set(&self, id: SetId) -> &[u64] {
        row(&self.sets, self.layout.words, id)
    }

    pub(super) fn intern(&mut self, set: &[u64], arguments: u64) -> SetId {
        let stored = |&(id, arguments): &(SetId, u64)| (row(&self.sets, set.len(), id), arguments);
        let hash = self.hasher.hash_one((set, arguments));
        if let Some(&(id, _)) = self
            .index
            .find(hash, |known| stored(known) == (set, arguments))
        {
            return id;
        }
        let id = SetId(self.shortest.len() as u32);
        let rehash = |known: &(SetId, u64)| self.hasher.hash_one(stored(known));
        self.index.insert_unique(hash, (id, arguments), rehash);
        self.sets.extend(set);
        self.shortest.push(None);
        id
    }

    /// Adds a feature, unless a shorter one has the same examples. Returns the one that is kept.
    pub(super) fn add(&mut self, set: SetId, size: Size, body: &Body) -> FeatureId {
        let known = self.shortest[set.0 as usize];
        let is_fitted = |id| self.feature(id).is_fitted;
        if let Some(known) = known.filter(|&known| {
            let own = self.feature(known).size.bits();
            own < size.bits() || own == size.bits() && !is_fitted(known)
        }) {
            return known;
        }
        let id = FeatureId(self.features.len() as u32);
        self.features.push(Feature {
            body: body.clone(),
            size,
            set,
            is_fitted: false,
        });
        self.shortest[set.0 as usize] = Some(id);
        id
    }

    /// The goals of the root and the required arguments that `goal` needs.
    pub(super) fn needs_of(&self, goal: &Goal) -> Size {
        let needs = goal.vars().filter_map(|var| self.needs.get(var.index()));
        needs.copied().fold(Size::default(), Size::plus)
    }

    /// Whether a clause of this size is within the limits of the bias.
    pub(super) fn allows(&self, space: &Space<'_>, size: Size) -> bool {
        let head = space.language.head.len();
        let needed = |&(at, _): &(usize, &usize)| size.root_goals >> at & 1 == 1;
        let of_root = || {
            self.brings
                .iter()
                .enumerate()
                .filter(needed)
                .map(|(_, brought)| brought)
        };
        let variables = || head + usize::from(size.variables) + of_root().sum::<usize>();
        let limit = space.task.bias.max_variables;
        usize::from(size.literals) + size.root_goals.count_ones() as usize <= space.max_literals()
            && limit.is_none_or(|limit| variables() <= limit.max(head))
    }

    /// The clause that has just these features.
    pub(super) fn join(&self, space: &Space<'_>, features: &[FeatureId]) -> Hypothesis {
        let mut goals = Vec::new();
        let mut written = Size::default();
        for feature in features.iter().map(|&id| self.feature(id)) {
            let needed = feature.size.root_goals & !written.root_goals;
            let root = self.root.rule.body.iter().enumerate();
            goals.extend(
                root.filter(|(at, _)| needed >> at & 1 == 1)
                    .map(|(_, goal)| goal.clone()),
            );
            let shift = usize::from(written.variables);
            goals.extend(
                feature
                    .body
                    .goals()
                    .map(|goal| shifted(goal, self.root.rule.vars, shift)),
            );
            written = written.plus(feature.size);
        }
        Hypothesis::assemble(&space.language, goals)
    }

    /// Adds the features of a clause that another search has found, and returns them.
    pub(super) fn split(
        &mut self,
        space: &Space<'_>,
        clause: &Hypothesis,
    ) -> Result<Vec<FeatureId>, Stop> {
        let language = &space.language;
        let head = language.head.len();
        let mut features = Vec::new();
        for goals in connected_parts(&clause.rule.body, |var| language.is_given(var)) {
            let part = Hypothesis::assemble(language, goals);
            let mut solver = space.solver();
            let covered = space.covered(&part, &space.everything(), &mut solver)?;
            space.meter.spend(work_of(&solver, space.examples.len()))?;
            let shift = self.root.rule.vars - head;
            let mut goals: Vec<_> = part
                .rule
                .body
                .iter()
                .map(|goal| shifted(goal, head, shift))
                .collect();
            let needs = goals.iter().map(|goal| self.needs_of(goal));
            let needs = needs.fold(Size::default(), Size::plus);
            let Some(last) = goals.pop() else { continue };
            let size = Size {
                own_bits: language.bits(&part) as f32,
                literals: part.len() as u16,
                variables: (part.rule.vars - head) as u16,
                ..needs
            };
            let set = self.intern(&self.layout.set_of(covered), size.arguments);
            let known = self.features.len();
            let id = self.add(
                set,
                size,
                &Body {
                    first: goals.into(),
                    last,
                },
            );
            if let Some(new) = self.features.get_mut(known) {
                new.is_fitted = true;
            }
            features.push(id);
        }
        Ok(features)
    }
}

fn row(sets: &[u64], words: usize, id: SetId) -> &[u64] {
    &sets[id.0 as usize * words..][..words]
}

/// The groups of `goals` that share no variable but the `given` ones.
fn connected_parts(goals: &[Goal], given: impl Fn(Var) -> bool) -> Vec<Vec<Goal>> {
    let mut groups = DisjointSets::new(goals.len());
    for (at, goal) in goals.iter().enumerate() {
        for var in goal.vars().filter(|&var| !given(var)) {
            let first = goals
                .iter()
                .position(|other| other.args.contains(&Arg::Var(var)));
            let roots = [first.unwrap_or(at), at].map(|member| groups.find(member));
            groups.union(roots[0].min(roots[1]), roots[0].max(roots[1]));
        }
    }
    let mut parts = vec![Vec::new(); goals.len()];
    for (at, goal) in goals.iter().enumerate() {
        parts[groups.find(at)].push(goal.clone());
    }
    parts.retain(|part| !part.is_empty());
    parts
}
