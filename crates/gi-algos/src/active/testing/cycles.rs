//! Tests that go round a cycle several times.
//!
//! A count of retries, or of items in a buffer, shows only after the same steps have been repeated,
//! which tests that seek variety avoid.

use gi_core::{StateId, Symbol};

use super::distances::Distances;
use crate::active::table::{Edge, INITIAL, Table};
use crate::active::tree::{Node, Tree};

/// Each pass over the transitions goes round this many times as often as the last.
const GROWTH: usize = 4;
/// The longest cycle that is repeated.
const MAX_CYCLE: u16 = 8;
/// The most repeats.
const MAX_REPEATS: usize = 1024;

#[derive(Debug)]
pub struct Cycles {
    /// The transitions that lie on a short cycle, likeliest first.
    edges: Vec<Edge>,
    done: usize,
    repeats: usize,
}

impl Cycles {
    pub fn new(table: &Table, distances: &Distances, weights: &[f32]) -> Self {
        let way_back = |edge| distances.between(table.target(edge), table.source(edge));
        let mut edges = Vec::from_iter(table.edges().filter(|&edge| way_back(edge) < MAX_CYCLE));
        edges.sort_by(|a, b| weights[b.index()].total_cmp(&weights[a.index()]));
        Self {
            edges,
            done: 0,
            repeats: GROWTH,
        }
    }

    /// The next such test that `tree` lacks.
    pub fn next(
        &mut self,
        table: &Table,
        distances: &Distances,
        tree: &Tree,
    ) -> Option<Vec<Symbol>> {
        while self.repeats <= MAX_REPEATS {
            let Some(&edge) = self.edges.get(self.done) else {
                self.done = 0;
                self.repeats *= GROWTH;
                continue;
            };
            self.done += 1;
            let path = |from: StateId| distances.path(table, from, table.source(edge));
            let cycle = [vec![table.input(edge)], path(table.target(edge))].concat();
            let test = [path(INITIAL), cycle.repeat(self.repeats)].concat();
            if tree.walk(Node::ROOT, &test).is_none() {
                return Some(test);
            }
        }
        None
    }
}
