//! The lengths of the shortest paths between all states.

use gi_core::{StateId, Symbol};

use crate::active::table::Table;

/// The distance to a state that cannot be reached.
pub const UNREACHABLE: u16 = u16::MAX;

#[derive(Debug)]
pub struct Distances {
    state_count: usize,
    /// By destination, then by source.
    lengths: Vec<u16>,
}

impl Distances {
    /// The table must have fewer states than [`UNREACHABLE`].
    pub fn new(table: &Table) -> Self {
        let state_count = table.state_count();
        let mut sources = vec![Vec::new(); state_count];
        for edge in table.edges() {
            sources[table.target(edge).index()].push(table.source(edge).index());
        }
        sources.iter_mut().for_each(Vec::dedup);
        let mut lengths = vec![UNREACHABLE; state_count * state_count];
        let mut reached = Vec::with_capacity(state_count);
        for (destination, row) in lengths.chunks_mut(state_count).enumerate() {
            row[destination] = 0;
            reached.clear();
            reached.push(destination);
            let mut done = 0;
            while done < reached.len() && reached.len() < state_count {
                let state = reached[done];
                done += 1;
                for &source in &sources[state] {
                    if row[source] == UNREACHABLE {
                        row[source] = row[state] + 1;
                        reached.push(source);
                    }
                }
            }
        }
        Self {
            state_count,
            lengths,
        }
    }

    /// The distance to `destination` from each state.
    pub fn to(&self, destination: StateId) -> &[u16] {
        &self.lengths[destination.index() * self.state_count..][..self.state_count]
    }

    /// The first input from the `first`th on, and round, that leads from `state` nearer to `destination`.
    pub fn step(
        &self,
        table: &Table,
        state: StateId,
        destination: StateId,
        first: Symbol,
    ) -> Option<Symbol> {
        let distances = self.to(destination);
        let row = table.row(state);
        let is_nearer = |&input: &usize| distances[row[input].0.index()] < distances[state.index()];
        let mut inputs = (first.index()..row.len()).chain(0..first.index());
        inputs.find(is_nearer).map(Symbol::from_index)
    }

    /// The first of the shortest words that lead from `state` to `destination`.
    pub fn path(&self, table: &Table, mut state: StateId, destination: StateId) -> Vec<Symbol> {
        let step = || {
            let input = self.step(table, state, destination, Symbol::default())?;
            state = table.row(state)[input.index()].0;
            Some(input)
        };
        std::iter::from_fn(step).collect()
    }

    pub fn between(&self, source: StateId, destination: StateId) -> u16 {
        self.to(destination)[source.index()]
    }
}
