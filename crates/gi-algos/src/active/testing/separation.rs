//! Shortest words that tell the states of a machine apart.

use gi_core::{StateId, Symbol};
use hashbrown::HashMap;

use crate::active::table::Table;

/// The rounds of Moore's refinement: at level d, states share a class if no d + 1 inputs tell them apart.
#[derive(Clone, Debug)]
pub struct Separation {
    levels: Vec<Vec<u32>>,
}

impl Separation {
    pub fn new(table: &Table) -> Self {
        let mut levels: Vec<Vec<u32>> = Vec::new();
        let mut class_count = 0;
        while class_count < table.state_count() {
            let last = levels.last();
            let mut classes = HashMap::new();
            let class = |state: StateId| {
                let step = |&(target, output): &(StateId, Symbol)| {
                    (output, last.map(|last| last[target.index()]))
                };
                let signature = Vec::from_iter(table.row(state).iter().map(step));
                let next = classes.len() as u32;
                *classes.entry(signature).or_insert(next)
            };
            let level = Vec::from_iter(table.states().map(class));
            if classes.len() == class_count {
                break;
            }
            class_count = classes.len();
            levels.push(level);
        }
        Self { levels }
    }

    /// The length of a shortest word that tells two states apart, unless they are equivalent.
    pub fn distance(&self, a: StateId, b: StateId) -> Option<usize> {
        let together = |level: &Vec<u32>| level[a.index()] == level[b.index()];
        let level = self.levels.partition_point(together);
        (level < self.levels.len()).then_some(level + 1)
    }

    /// Appends such a word. Of the inputs that would do, it takes the next from the `first`th on.
    pub fn append(
        &self,
        table: &Table,
        mut states: [StateId; 2],
        first: usize,
        word: &mut Vec<Symbol>,
    ) {
        for left in (0..self.distance(states[0], states[1]).unwrap_or(0)).rev() {
            let steps = |input: Symbol| states.map(|state| table.row(state)[input.index()]);
            let leads_on = |&input: &Symbol| {
                let [a, b] = steps(input);
                match left.checked_sub(1) {
                    None => a.1 != b.1,
                    Some(level) => {
                        self.levels[level][a.0.index()] != self.levels[level][b.0.index()]
                    }
                }
            };
            let mut inputs = table.inputs().skip(first).chain(table.inputs());
            let Some(input) = inputs.find(leads_on) else {
                return;
            };
            word.push(input);
            states = steps(input).map(|step| step.0);
        }
    }
}
