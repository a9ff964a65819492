//! Which transitions are likely to lead to an unknown state, and which to reveal it.
//!
//! An unknown state resembles a known one. So it is likely to differ where known states that resemble
//! each other differ, and to be entered and revealed by the inputs that earlier ones were.

use gi_core::{StateId, Symbol};
use hashbrown::HashMap;

use crate::active::table::Table;

/// The most states that a state is compared with.
const MAX_COMPARED: usize = 100;
/// The weight of a transition that similar states give no reason to suspect.
const BASE_WEIGHT: f32 = 0.3;
/// Factors on the weight of an entry: in a state that nothing leaves, into one, and round a loop.
const ENTRY_IN_SINK: f32 = 0.3;
const ENTRY_TO_SINK: f32 = 0.6;
const ENTRY_BY_LOOP: f32 = 2.0;
/// The factor on a random step into such a state.
const WALK_TO_SINK: f32 = 0.2;
/// The powers to which it counts that few of a state's inputs share a transition's target.
const ENTRY_RARITY: f32 = 0.4;
const REVEAL_RARITY: f32 = 0.3;
/// The power to which it counts that a transition's output seldom leads to its target.
const ENTRY_ODDNESS: f32 = 0.3;
/// A lesson weighs its wait plus this much, to the power below: hard faults teach most.
const LEAST_WAIT: f32 = 50.0;
const WAIT_POWER: f32 = 0.8;
/// The shares of the weights that follow the lessons.
const ENTRY_LESSONS: f32 = 0.35;
const REVEAL_LESSONS: f32 = 0.5;
/// The share of a mutant's weight that follows the influence of one input on the other.
const INFLUENCE: f32 = 0.5;
/// What a different target counts beside a different output.
const TARGET_DIFFERENCE: f32 = 0.06;

/// How an earlier hypothesis was wrong.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The inputs that entered an unknown state.
    pub entry: Vec<Symbol>,
    /// The inputs that then revealed it.
    pub witness: Vec<Symbol>,
    /// What the tests had cost until then.
    pub wait: u64,
}

/// Weights for each transition.
#[derive(Debug)]
pub struct Prior {
    /// That it enters an unknown state. They add up to 1.
    pub entry: Vec<f32>,
    /// That its output is the first to differ afterwards. They add up to 1.
    pub reveal: Vec<f32>,
    /// That a random walk takes it, from 0 to 1.
    pub walk: Vec<f32>,
    /// For each state, the two that are most like it; itself, for lack of others.
    pub twins: Vec<[StateId; 2]>,
    input_count: usize,
    influence: Vec<f32>,
}

impl Prior {
    pub fn new(table: &Table, lessons: &[Lesson]) -> Self {
        let mut prior = Self {
            entry: Vec::with_capacity(table.edge_count()),
            reveal: Vec::with_capacity(table.edge_count()),
            walk: Vec::with_capacity(table.edge_count()),
            twins: table.states().map(|state| twins(table, state)).collect(),
            input_count: table.input_count(),
            influence: influence(table),
        };
        let is_sink = |state| table.row(state).iter().all(|step| step.0 == state);
        let is_sink = Vec::from_iter(table.states().map(is_sink));
        for state in table.states() {
            prior.add_state(table, state, &is_sink);
        }
        for (weight, oddness) in prior.entry.iter_mut().zip(oddness(table)) {
            *weight *= oddness;
        }
        normalize(&mut prior.entry);
        normalize(&mut prior.reveal);

        let mut entries = vec![0.0; table.input_count()];
        let mut reveals = vec![0.0; table.input_count()];
        for lesson in lessons {
            let weight = (lesson.wait as f32 + LEAST_WAIT).powf(WAIT_POWER);
            if let (Some(entry), Some(reveal)) = (lesson.entry.last(), lesson.witness.last()) {
                entries[entry.index()] += weight;
                reveals[reveal.index()] += weight;
            }
        }
        favour(&mut prior.entry, &entries, ENTRY_LESSONS);
        favour(&mut prior.reveal, &reveals, REVEAL_LESSONS);
        prior
    }

    /// For each earlier input, a factor that grows with how often it changes the output of `input`.
    pub fn influence(&self, input: Symbol) -> &[f32] {
        &self.influence[input.index() * self.input_count..][..self.input_count]
    }

    fn add_state(&mut self, table: &Table, state: StateId, is_sink: &[bool]) {
        let row = table.row(state);
        let likeness = Likeness::new(table, state);
        let shares = shares_of_targets(row);
        let input_count = row.len() as f32;
        let in_sink = is_sink[state.index()];
        for (input, &(target, _)) in row.iter().enumerate() {
            let rarity = shares[input] * input_count;
            let to_sink = is_sink[target.index()];
            let moves = BASE_WEIGHT + likeness.moves[input];
            let differs = BASE_WEIGHT + likeness.differs[input] * input_count;
            let shape = match (in_sink, to_sink) {
                (true, _) => ENTRY_IN_SINK,
                (false, true) => ENTRY_TO_SINK,
                (false, false) if target == state => ENTRY_BY_LOOP,
                (false, false) => 1.0,
            };
            self.entry.push(rarity.powf(ENTRY_RARITY) * moves * shape);
            self.reveal.push(rarity.powf(REVEAL_RARITY) * differs);
            self.walk.push(
                shares[input]
                    * if to_sink && !in_sink {
                        WALK_TO_SINK
                    } else {
                        1.0
                    },
            );
        }
        let walk = &mut self.walk[state.index() * row.len()..];
        let highest = walk.iter().copied().fold(0.0, f32::max);
        walk.iter_mut().for_each(|weight| *weight /= highest);
    }
}

/// The states that others are compared with.
fn compared(table: &Table) -> impl Iterator<Item = StateId> + use<> {
    table
        .states()
        .step_by(table.state_count().div_ceil(MAX_COMPARED))
}

/// How much two states differ: mostly in their outputs, and a little in where their inputs lead.
pub fn unlikeness(table: &Table, a: StateId, b: StateId) -> f32 {
    let mut outputs = 0u32;
    let mut targets = 0u32;
    for (ours, theirs) in table.row(a).iter().zip(table.row(b)) {
        outputs += u32::from(ours.1 != theirs.1);
        targets += u32::from(ours.0 != theirs.0 && (ours.0 != a || theirs.0 != b));
    }
    outputs as f32 + TARGET_DIFFERENCE * targets as f32
}

/// For each transition, a factor that grows with how seldom its output leads to its target.
fn oddness(table: &Table) -> impl Iterator<Item = f32> {
    // Loops count as having one target.
    let key = |edge| {
        let target = table.target(edge);
        (
            table.output(edge),
            Some(target).filter(|&target| target != table.source(edge)),
        )
    };
    let mut with_output: HashMap<Symbol, f32> = HashMap::new();
    let mut with_both: HashMap<_, f32> = HashMap::new();
    for edge in table.edges() {
        *with_output.entry(table.output(edge)).or_default() += 1.0;
        *with_both.entry(key(edge)).or_default() += 1.0;
    }
    table.edges().map(move |edge| {
        (with_output[&table.output(edge)] / with_both[&key(edge)]).powf(ENTRY_ODDNESS)
    })
}

fn twins(table: &Table, state: StateId) -> [StateId; 2] {
    let others = compared(table).filter(|&other| other != state);
    let mut others = Vec::from_iter(others.map(|other| (unlikeness(table, state, other), other)));
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    std::array::from_fn(|rank| others.get(rank).map_or(state, |other| other.1))
}

fn influence(table: &Table) -> Vec<f32> {
    let input_count = table.input_count();
    let mut changes = vec![0.0f32; input_count * input_count];
    for state in compared(table) {
        let row = table.row(state);
        for (earlier, &(target, _)) in row.iter().enumerate() {
            let steps = || row.iter().zip(table.row(target)).enumerate();
            let changed = || steps().filter(|(_, (before, after))| before.1 != after.1);
            let share = 1.0 / changed().count().max(1) as f32;
            changed().for_each(|(input, _)| changes[input * input_count + earlier] += share);
        }
    }
    let mean = (changes.iter().sum::<f32>() / changes.len() as f32).max(f32::MIN_POSITIVE);
    let share = INFLUENCE;
    changes
        .iter()
        .map(|change| 1.0 - share + share * change / mean)
        .collect()
}

/// For each input of a state, its part of one lot for each target.
fn shares_of_targets(row: &[(StateId, Symbol)]) -> Vec<f32> {
    let mut targets = Vec::from_iter(row.iter().map(|step| step.0));
    targets.sort_unstable();
    let count = |target| {
        targets.partition_point(|&other| other <= target)
            - targets.partition_point(|&other| other < target)
    };
    let mut shares = Vec::from_iter(row.iter().map(|step| 1.0 / count(step.0) as f32));
    normalize(&mut shares);
    shares
}

/// What the states that resemble one state do with each input.
struct Likeness {
    /// The share of them that it takes elsewhere.
    moves: Vec<f32>,
    /// Its share of the differences in output.
    differs: Vec<f32>,
}

impl Likeness {
    fn new(table: &Table, state: StateId) -> Self {
        let row = table.row(state);
        let mut moves = vec![0.0; row.len()];
        let mut differs = vec![0.0; row.len()];
        let mut total = f32::MIN_POSITIVE;
        for other in compared(table).filter(|&other| other != state) {
            let steps = || row.iter().zip(table.row(other));
            let differences = steps().filter(|(ours, theirs)| ours.1 != theirs.1).count();
            let differences = differences.max(1) as f32;
            let weight = differences.powi(-2);
            total += weight;
            for (input, (ours, theirs)) in steps().enumerate() {
                moves[input] += if theirs.0 == other { 0.0 } else { weight };
                differs[input] += if ours.1 == theirs.1 {
                    0.0
                } else {
                    weight / differences
                };
            }
        }
        moves.iter_mut().for_each(|weight| *weight /= total);
        normalize(&mut differs);
        Self { moves, differs }
    }
}

/// Gives `share` of the weight to the transitions in proportion to the weights of their inputs.
fn favour(weights: &mut [f32], inputs: &[f32], share: f32) {
    let weighted = weights.iter().zip(inputs.iter().cycle());
    let mut favoured = Vec::from_iter(weighted.map(|(weight, input)| weight * input));
    normalize(&mut favoured);
    for (weight, favoured) in weights.iter_mut().zip(favoured) {
        *weight += share * (favoured - *weight);
    }
    normalize(weights);
}

fn normalize(weights: &mut [f32]) {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter_mut().for_each(|weight| *weight /= total);
}
