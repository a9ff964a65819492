//! State elimination, in the order of Delgado and Morais: first the state that adds least.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::expression::Expression;
use crate::{LimitError, Nfa};

const OPERATION: &str = "the regular expression";
/// The `regex` crate takes 250 levels, and counts up to three for each of ours.
const MAX_DEPTH: usize = 80;
/// How many times the limit the unfinished parts may add up to, since factoring shrinks them.
const SLACK: usize = 8;

pub fn check_length(length: usize, limit: usize) -> Result<(), LimitError> {
    LimitError::check(OPERATION, length, limit, "bytes")
}

/// A state whose edges read expressions. Parallel edges are joined only when they are needed.
#[derive(Clone, Default)]
struct Vertex {
    targets: BTreeMap<usize, Vec<Expression>>,
    sources: BTreeSet<usize>,
    loops: Vec<Expression>,
    /// The summed sizes of the edges in, the loops and the edges out.
    size_in: usize,
    size_of_loops: usize,
    size_out: usize,
}

impl Vertex {
    /// How much eliminating it would add, then how large its edges are: that keeps a chain balanced.
    fn cost(&self) -> (usize, usize) {
        let sources = self.sources.len();
        let targets = self.targets.len();
        let growth = |size: usize, copies: usize| size.saturating_mul(copies.saturating_sub(1));
        let added = growth(self.size_in, targets)
            .saturating_add(growth(self.size_of_loops, sources.saturating_mul(targets)))
            .saturating_add(growth(self.size_out, sources));
        (added, self.size_in + self.size_of_loops + self.size_out)
    }
}

struct Graph {
    vertices: Vec<Vertex>,
    total_size: usize,
    max_length: usize,
}

fn size_of(edges: &[Expression]) -> usize {
    edges.iter().map(Expression::size).sum()
}

impl Graph {
    fn add(&mut self, from: usize, label: Expression, to: usize) -> Result<(), LimitError> {
        let size = label.size();
        self.total_size += size;
        check_length(self.total_size / SLACK, self.max_length)?;
        LimitError::check(OPERATION, label.depth(), MAX_DEPTH, "levels of nesting")?;
        if from == to {
            self.vertices[from].size_of_loops += size;
            self.vertices[from].loops.push(label);
        } else {
            self.vertices[to].size_in += size;
            self.vertices[to].sources.insert(from);
            self.vertices[from].size_out += size;
            self.vertices[from]
                .targets
                .entry(to)
                .or_default()
                .push(label);
        }
        Ok(())
    }

    fn remove(&mut self, from: usize, to: usize) -> Option<Expression> {
        let edges = self.vertices[from].targets.remove(&to)?;
        let size = size_of(&edges);
        self.total_size -= size;
        self.vertices[from].size_out -= size;
        self.vertices[to].size_in -= size;
        self.vertices[to].sources.remove(&from);
        Some(Expression::choice(&edges))
    }

    /// Replaces `state` by edges around it, and returns its neighbours.
    fn eliminate(&mut self, state: usize) -> Result<Vec<usize>, LimitError> {
        let vertex = &mut self.vertices[state];
        let loops = std::mem::take(&mut vertex.loops);
        let sources = Vec::from_iter(vertex.sources.clone());
        let targets = Vec::from_iter(vertex.targets.keys().copied());
        self.total_size -= size_of(&loops);
        let middle = if loops.is_empty() {
            Expression::empty_string()
        } else {
            Expression::choice(&loops).star()
        };
        let exits: Vec<_> = targets
            .iter()
            .filter_map(|&to| Some((to, self.remove(state, to)?)))
            .collect();
        for &from in &sources {
            let Some(entry) = self.remove(from, state) else {
                continue;
            };
            exits.iter().try_for_each(|(to, exit)| {
                self.add(from, Expression::sequence([&entry, &middle, exit]), *to)
            })?;
        }
        Ok([sources, targets].concat())
    }
}

/// An expression for the words of a trimmed automaton, with `separator` between their symbols;
/// `None` if there are no words.
pub fn expression_of(
    nfa: &Nfa,
    separator: &str,
    max_length: usize,
) -> Result<Option<Expression>, LimitError> {
    check_length(nfa.transition_count() / SLACK, max_length)?;
    let start = nfa.state_count();
    let end = nfa.state_count() + 1;
    let mut graph = Graph {
        vertices: vec![Vertex::default(); end + 1],
        total_size: 0,
        max_length,
    };
    let symbols: Vec<Expression> = nfa.alphabet().names().map(Expression::text).collect();
    let gap = if separator.is_empty() {
        Expression::empty_string()
    } else {
        Expression::text(separator)
    };
    let mut add_edges = |state, from, before: &Expression| {
        if nfa.is_accepting(state) {
            graph.add(from, Expression::empty_string(), end)?;
        }
        let label =
            |symbol: crate::Symbol| Expression::sequence([before, &symbols[symbol.index()]]);
        nfa.edges(state)
            .iter()
            .try_for_each(|&(symbol, to)| graph.add(from, label(symbol), to.index()))
    };
    nfa.states()
        .try_for_each(|state| add_edges(state, state.index(), &gap))?;
    if separator.is_empty() {
        nfa.initial_states()
            .iter()
            .try_for_each(|state| graph.add(start, gap.clone(), state.index()))?;
    } else {
        // No separator comes before the first symbol, so the start takes that step itself.
        nfa.initial_states()
            .iter()
            .try_for_each(|&state| add_edges(state, start, &Expression::empty_string()))?;
    }
    let mut is_left = vec![true; start];
    let mut queue: BinaryHeap<_> = (0..start)
        .map(|state| Reverse((graph.vertices[state].cost(), state)))
        .collect();
    while let Some(Reverse((cost, state))) = queue.pop() {
        // An entry whose cost has changed has a newer twin.
        if cost == graph.vertices[state].cost() && std::mem::take(&mut is_left[state]) {
            let neighbours = graph
                .eliminate(state)?
                .into_iter()
                .filter(|&neighbour| neighbour < start);
            queue.extend(
                neighbours.map(|neighbour| Reverse((graph.vertices[neighbour].cost(), neighbour))),
            );
        }
    }
    let whole = graph.remove(start, end);
    LimitError::check(
        OPERATION,
        whole.as_ref().map_or(0, Expression::depth),
        MAX_DEPTH,
        "levels of nesting",
    )?;
    Ok(whole)
}
