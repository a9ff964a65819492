//! Choosing the inputs that best tell which of several states a system is in.
//!
//! This is the likeliest branch of an adaptive distinguishing sequence, built from what the tree has
//! seen of each state.

use gi_core::Symbol;

use super::tree::{Node, Tree};

/// What is left of a gain that comes one input later.
const DISCOUNT: f32 = 0.9;
/// The longest plan.
const MAX_LENGTH: usize = 24;
/// The most candidates that a plan is made for. The others are likely to be told apart by it too.
const MAX_CANDIDATES: usize = 40;

/// A state that the system may be in, at the node that the inputs so far lead to from it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub node: Node,
    /// How likely it is, up to a factor.
    pub weight: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Inputs, each with its likeliest output.
    pub steps: Vec<(Symbol, Option<Symbol>)>,
    /// The number of candidates that it rules out, summed over the candidates by their weights.
    pub gain: f32,
}

/// A candidate after one more input.
#[derive(Clone, Copy)]
struct Move {
    input: Symbol,
    output: Option<Symbol>,
    candidate: Candidate,
}

/// The best plan for `candidates`. It is empty if the tree shows no difference near them.
pub fn plan(tree: &Tree, mut candidates: Vec<Candidate>) -> Plan {
    candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    candidates.truncate(MAX_CANDIDATES);
    let mut plan = best(tree, &candidates, MAX_LENGTH, 0.0);
    plan.steps.reverse();
    plan
}

fn weight(moves: &[Move]) -> f32 {
    moves.iter().map(|step| step.candidate.weight).sum()
}

/// The best plan, last step first, unless it gains no more than `floor`.
fn best(tree: &Tree, candidates: &[Candidate], length: usize, floor: f32) -> Plan {
    let mut best = Plan::default();
    let total: f32 = candidates.iter().map(|candidate| candidate.weight).sum();
    if length == 0 || total * candidates.len().saturating_sub(1) as f32 <= floor {
        return best;
    }
    let mut moves = Vec::new();
    for candidate in candidates {
        let after = |&(input, node)| Move {
            input,
            output: tree.output(node),
            candidate: Candidate { node, ..*candidate },
        };
        moves.extend(tree.children(candidate.node).iter().map(after));
    }
    moves.sort_by_key(|step| (step.input, step.output));

    // The inputs that gain most at once go first, since they raise the floor for the rest.
    let by_input = moves.chunk_by(|a, b| a.input == b.input);
    let shared = by_input.filter(|moves| moves.len() > 1);
    let mut options = Vec::from_iter(shared.map(|moves| (immediate_gain(moves), moves)));
    options.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (immediate, moves) in options {
        let groups = || moves.chunk_by(|a, b| a.output == b.output);
        let most = |group: &[Move]| weight(group) * (group.len() - 1) as f32;
        let needed = (best.gain.max(floor) - immediate) / DISCOUNT;
        let mut hope: f32 = groups().map(most).sum();
        let mut later = 0.0;
        let mut likeliest = (0.0, None, Vec::new());
        for group in groups() {
            if later + hope <= needed {
                break;
            }
            hope -= most(group);
            let rest = Vec::from_iter(group.iter().map(|step| step.candidate));
            let rest = self::best(tree, &rest, length - 1, (needed - later - hope).max(0.0));
            later += rest.gain;
            if weight(group) > likeliest.0 {
                likeliest = (weight(group), group[0].output, rest.steps);
            }
        }
        let gain = immediate + DISCOUNT * later;
        if gain > best.gain.max(floor) {
            let (_, output, mut steps) = likeliest;
            steps.push((moves[0].input, output));
            best = Plan { steps, gain };
        }
    }
    best
}

/// What the output of one input rules out.
fn immediate_gain(moves: &[Move]) -> f32 {
    let groups = moves.chunk_by(|a, b| a.output == b.output);
    groups
        .map(|group| weight(group) * (moves.len() - group.len()) as f32)
        .sum()
}
