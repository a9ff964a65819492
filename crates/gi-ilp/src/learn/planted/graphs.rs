//! A task's examples as graphs: each has its own objects, and a few binary relations between them.

use std::sync::Arc;

use gi_core::Stop;
use hashbrown::{HashMap, HashSet};

use super::objects::Objects;
use super::owners::{Column, Origin, Owned, Source, owned_relations};
use super::views::{Edges, View, views};
use crate::learn::space::{Id, Space};
use crate::query::Kind;
use crate::store::{Database, Pred, Relation, Tuple, Value, Vocabulary};
use crate::task::{Example, Mode, ModeArg, Task};

/// Chance says nothing of one relation alone.
const LEAST_VIEWS: usize = 2;
/// An object with less than this share of the usual number of edges is a stray.
const STRAY_DEGREE: f64 = 1.0 / 8.0;

/// How a clause says that a variable is one of its example's objects.
#[derive(Clone, Copy, Debug)]
pub(super) struct Membership {
    pub column: Column,
    /// Whether nothing else ties the objects to the example. If something does, only modes ask for it.
    pub required: bool,
}

#[derive(Debug)]
pub(super) struct Graphs {
    /// The graphs as a task without arguments or background.
    pub task: Task,
    /// What each of its predicates stands for.
    pub views: Vec<(Pred, View)>,
    pub sources: Vec<Source>,
    pub membership: Option<Membership>,
    /// The mean number of edges at an object.
    pub degree: f64,
}

impl Graphs {
    /// `None` if the examples have no graphs of their own.
    pub(super) fn of(space: &Space<'_>) -> Result<Option<Self>, Stop> {
        let owned = owned_relations(space)?;
        let Some(objects) = Objects::find(space, &owned) else {
            return Ok(None);
        };
        let (views, edges): (Vec<View>, Vec<Edges>) =
            views(space, &owned, &objects).into_iter().unzip();
        if views.len() < LEAST_VIEWS {
            return Ok(None);
        }
        space
            .meter
            .spend(edges.iter().map(|edges| edges.len() as u64).sum())?;

        let mut vocabulary = Vocabulary::new();
        let preds: Vec<Pred> = (0..views.len())
            .map(|view| vocabulary.predicate(&format!("edge{view}"), 2))
            .collect();
        let examples = examples(space, &views, &edges, &preds, &mut vocabulary);
        let Some(degree) = mean_degree(&examples) else {
            return Ok(None);
        };
        let target = vocabulary.predicate("graph", 0);
        let mut task = Task::from_interned(vocabulary, target, Arc::default(), examples);
        let membership = membership(&owned, &objects, &views);
        carry_bias(space, &preds, membership, &mut task);
        Ok(Some(Self {
            task,
            views: preds.into_iter().zip(views).collect(),
            sources: owned.iter().map(|own| own.source).collect(),
            membership,
            degree,
        }))
    }

    /// Whether the graphs are all that there is to the task in `space`.
    pub(super) fn are_all_of(&self, space: &Space<'_>) -> bool {
        space.pairs.is_some()
            && self.views.len() == space.language.schemas.len()
            && self.task.examples.len() == space.examples.len()
    }
}

/// A graph for each example, but for the positives that lack some relation.
fn examples(
    space: &Space<'_>,
    views: &[View],
    edges: &[Edges],
    preds: &[Pred],
    vocabulary: &mut Vocabulary,
) -> Vec<Example> {
    let mut graphs = vec![Vec::new(); space.examples.len()];
    for (view, edges) in edges.iter().enumerate() {
        for &(id, edge) in edges {
            graphs[id as usize].push((view, edge));
        }
    }
    let lacking: HashSet<Id> = views
        .iter()
        .flat_map(|view| &view.lacking)
        .copied()
        .collect();
    let mut examples = Vec::new();
    for (id, graph) in (0..).zip(graphs).filter(|(id, _)| !lacking.contains(id)) {
        let tables = renamed_tables(&graph, preds.len(), vocabulary);
        let positive = space.example(id).positive;
        if positive && tables.iter().any(Vec::is_empty) {
            continue;
        }
        // A negative keeps even its empty relations, so that all examples are indexed alike.
        let relations = tables.into_iter().map(|table| Relation::new(2, table));
        let facts = Database::of_relations(preds.iter().copied().zip(relations));
        examples.push(Example {
            head: Tuple::new(),
            facts: Some(Arc::new(facts)),
            positive,
        });
    }
    examples
}

/// The edges of each view, end to end, between objects that are numbered afresh. Strays are left
/// out, since they would make every relation look sparser than it is.
fn renamed_tables(
    graph: &[(usize, [Value; 2])],
    views: usize,
    vocabulary: &mut Vocabulary,
) -> Vec<Vec<Value>> {
    let mut degrees = HashMap::<Value, usize>::new();
    for &object in graph.iter().flat_map(|(_, edge)| edge) {
        *degrees.entry(object).or_default() += 1;
    }
    // The mean over the ends of edges, which many strays cannot pull down.
    let squares: usize = degrees.values().map(|degree| degree * degree).sum();
    let usual = squares as f64 / (2 * graph.len()) as f64;
    degrees.retain(|_, degree| *degree as f64 >= STRAY_DEGREE * usual);
    let mut objects = Vec::from_iter(degrees.into_keys());
    objects.sort_unstable();
    let names: HashMap<Value, Value> = (objects.into_iter().enumerate())
        .map(|(number, object)| (object, vocabulary.atom(&format!("object{number}"))))
        .collect();

    let mut tables = vec![Vec::new(); views];
    for (view, [from, to]) in graph {
        if let Some((&from, &to)) = names.get(from).zip(names.get(to)) {
            tables[*view].extend([from, to]);
        }
    }
    tables
}

/// In the positives. `None` if there is none.
fn mean_degree(examples: &[Example]) -> Option<f64> {
    let positives = examples.iter().filter(|example| example.positive);
    let graphs = positives.filter_map(|example| example.facts.as_deref());
    let edges: usize = graphs.clone().map(Database::len).sum();
    let objects: usize = graphs.map(|graph| graph.constants().len()).sum();
    (objects > 0).then(|| 2.0 * edges as f64 / objects as f64)
}

fn membership(owned: &[Owned<'_>], objects: &Objects, views: &[View]) -> Option<Membership> {
    let followed = views.iter().find_map(|view| {
        let key = owned[view.relation].source.key?;
        let holds_objects = objects.positions[view.relation].contains(&key.position);
        match key.origin {
            Origin::Column(column) if holds_objects => Some(column),
            _ => None,
        }
    });
    followed.or(objects.list).map(|column| Membership {
        column,
        required: followed.is_some(),
    })
}

/// Gives `graphs` its modes, and the limits of the task in `space` less what the head and its link
/// to the objects will take.
fn carry_bias(
    space: &Space<'_>,
    preds: &[Pred],
    membership: Option<Membership>,
    graphs: &mut Task,
) {
    let original = &space.task.bias;
    let mode = |&pred: &Pred| {
        let name = graphs.vocabulary.signature(pred).0.clone();
        Mode::new(name, [0, 1].map(|_| ModeArg::Output("object".into())))
    };
    let links = usize::from(membership.is_some_and(|membership| membership.required));
    let head = space.language.head.len();
    let mut tests = space.language.tests.iter();
    graphs.bias.modes = preds.iter().map(mode).collect();
    let bias = &mut graphs.bias;
    bias.inequality = tests.any(|test| test.kind == Kind::DIFFER);
    bias.max_variables = original
        .max_variables
        .map(|limit| limit.saturating_sub(head));
    bias.max_literals = original
        .max_literals
        .map(|limit| limit.saturating_sub(links));
    bias.max_clauses = original.max_clauses;
    bias.noise = original.noise;
    bias.max_negatives = original.max_negatives;
    bias.min_positives = original.min_positives;
}
