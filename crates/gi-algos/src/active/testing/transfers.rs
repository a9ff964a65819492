//! Mutants that show only after a further sequence of inputs.
//!
//! Here the first transition leads to a copy of its target, and the next one leads from the copy to a
//! known state, but not to the one that it should: to its *double*. The mutant is killed by any inputs
//! that then tell those two apart. Two kinds of double are likely. One is the state that the two inputs
//! reach in the other order, since many inputs set something that others leave alone. The other is the
//! state that is most like the right one.
//!
//! The right state is a double too. That mutant differs in the second output, and only straight after
//! the first transition: any other input leads back to the known states.

use gi_core::{StateId, Symbol};

use super::prior::{Prior, unlikeness};
use crate::active::table::{Edge, Table};

/// The doubles for each pair of transitions.
const DOUBLES: usize = 4;
/// With more mutants than this, there are none of this kind.
const MAX_TRANSFERS: usize = 1 << 24;
/// How many a test follows at once.
const MAX_GHOSTS: usize = 12;
/// Weights beside those of the plain mutants: for the two states that are most like the right one.
const TWIN_WEIGHTS: [f32; 2] = [3.0, 1.5];
/// Those for the state that the other order reaches, if the first transition is a loop and if not.
const SWAPPED_LOOP_WEIGHT: f32 = 30.0;
const SWAPPED_WEIGHT: f32 = 10.0;
/// That for the right state itself.
const FLEETING_WEIGHT: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
struct Transfer {
    double: StateId,
    weight: f32,
}

/// One of the mutants.
#[derive(Clone, Copy, Debug, Default)]
pub struct TransferId(u32);

/// Where the mutants that a test has entered would be by now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ghosts {
    ghosts: [(TransferId, StateId); MAX_GHOSTS],
    count: usize,
}

#[derive(Debug)]
pub struct Transfers<'t> {
    table: &'t Table,
    /// By first transition, second input and kind of double.
    mutants: Vec<Transfer>,
}

impl<'t> Transfers<'t> {
    pub fn new(table: &'t Table, prior: &Prior) -> Self {
        let mut mutants = Vec::new();
        let count = table.edge_count() * table.input_count() * DOUBLES;
        let next = |state, input| table.target(table.edge(state, input));
        let likeness = |a, b| {
            if a == b {
                0.0
            } else {
                (1.0 + unlikeness(table, a, b)).powi(-2)
            }
        };
        let twins = Vec::from_iter(
            table
                .states()
                .map(|state| prior.twins[state.index()].map(|twin| (twin, likeness(state, twin)))),
        );
        for first in table.edges().filter(|_| count <= MAX_TRANSFERS) {
            let entry = prior.entry[first.index()] / table.edge_count() as f32;
            let is_loop = table.source(first) == table.target(first);
            let swap_weight = if is_loop {
                SWAPPED_LOOP_WEIGHT
            } else {
                SWAPPED_WEIGHT
            };
            for input in table.inputs() {
                let second = table.edge(table.target(first), input);
                let right = table.target(second);
                let swapped = next(next(table.source(first), input), table.input(first));
                let influence = prior.influence(input)[table.input(first).index()];
                mutants.push(Transfer {
                    double: right,
                    weight: prior.entry[first.index()]
                        * prior.reveal[second.index()]
                        * influence
                        * FLEETING_WEIGHT,
                });
                let weight = entry * prior.walk[second.index()].sqrt();
                mutants.push(Transfer {
                    double: swapped,
                    weight: weight * likeness(right, swapped) * swap_weight,
                });
                for (&(double, likeness), share) in twins[right.index()].iter().zip(TWIN_WEIGHTS) {
                    mutants.push(Transfer {
                        double,
                        weight: weight * likeness * share,
                    });
                }
            }
        }
        Self { table, mutants }
    }

    /// The mutants that start with `first` and `input`.
    fn after(&self, first: Edge, input: Symbol) -> impl Iterator<Item = (TransferId, &Transfer)> {
        let start = (first.index() * self.table.input_count() + input.index()) * DOUBLES;
        let mutants = self.mutants.get(start..start + DOUBLES).unwrap_or_default();
        (start as u32..).map(TransferId).zip(mutants)
    }

    /// The heaviest of those, as its weight and its double.
    pub fn heaviest(&self, first: Edge, input: Symbol) -> Option<(f32, StateId)> {
        let mutants = self
            .after(first, input)
            .map(|(_, mutant)| (mutant.weight, mutant.double));
        mutants.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn weight(&self, id: TransferId) -> f32 {
        self.mutants[id.0 as usize].weight
    }

    pub fn kill(&mut self, id: TransferId) {
        self.mutants[id.0 as usize].weight = 0.0;
    }

    /// Takes `edge`, which follows `previous`, and tells `killed` of each mutant that it kills.
    pub fn step(
        &self,
        ghosts: &mut Ghosts,
        previous: Option<Edge>,
        edge: Edge,
        input: Symbol,
        mut killed: impl FnMut(TransferId),
    ) {
        let table = self.table;
        let mut count = 0;
        for at in 0..ghosts.count {
            let (id, state) = ghosts.ghosts[at];
            let (target, output) = table.row(state)[input.index()];
            if output != table.output(edge) {
                killed(id);
            } else if target != table.target(edge) {
                ghosts.ghosts[count] = (id, target);
                count += 1;
            }
        }
        for (id, mutant) in previous
            .into_iter()
            .flat_map(|first| self.after(first, input))
        {
            if mutant.weight > 0.0 && mutant.double == table.target(edge) {
                killed(id);
            } else if mutant.weight > 0.0 && count < MAX_GHOSTS {
                ghosts.ghosts[count] = (id, mutant.double);
                count += 1;
            }
        }
        ghosts.count = count;
    }
}
