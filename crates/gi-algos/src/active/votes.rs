//! Outvoting the wrong answers of a system that does not always answer alike.

use gi_core::Symbol;
use hashbrown::HashMap;

use super::tree::{Node, Tree};

/// The accepted chance that a wrong output wins its vote.
const RISK: f64 = 1e-7;
const MIN_LEAD: u32 = 2;
const MAX_LEAD: u32 = 12;
/// A winner needs this many times the votes of all its rivals.
const MAJORITY: u32 = 2;
/// A vote that is open after this many answers will not be settled.
pub const MAX_VOTES: u32 = 60;

/// How often each node has given each output. The tree holds the leading one.
#[derive(Debug, Default)]
pub struct Votes {
    leading: Vec<u32>,
    rivals: HashMap<Node, Vec<(Symbol, u32)>>,
    /// Answers at nodes that had one already.
    repeats: u64,
    disagreements: u64,
}

impl Votes {
    /// Counts an answer, and says whether it overturned the node's output.
    pub fn cast(&mut self, tree: &mut Tree, node: Node, output: Symbol) -> bool {
        self.leading.resize(tree.len(), 0);
        let votes = &mut self.leading[node.index()];
        let leader = tree.output(node).unwrap_or(output);
        self.repeats += u64::from(*votes > 0);
        if leader == output {
            tree.set_output(node, output);
            *votes = votes.saturating_add(1);
            return false;
        }
        self.disagreements += 1;
        let rivals = self.rivals.entry(node).or_default();
        let known = rivals.iter().position(|rival| rival.0 == output);
        let place = known.unwrap_or_else(|| {
            rivals.push((output, 0));
            rivals.len() - 1
        });
        let rival = &mut rivals[place];
        rival.1 += 1;
        let overturns = rival.1 > *votes;
        if overturns {
            (*votes, *rival) = (rival.1, (leader, *votes));
            tree.set_output(node, output);
        }
        overturns
    }

    /// The number of answers that were not the leading one when they came.
    pub fn disagreements(&self) -> u64 {
        self.disagreements
    }

    /// The lead over every rival that settles a vote: 1 until the system has contradicted itself.
    pub fn needed_lead(&self) -> u32 {
        if self.disagreements == 0 {
            return 1;
        }
        let odds = self.disagreements as f64 / (self.repeats + 1 - self.disagreements) as f64;
        let settles = |&lead: &u32| odds.powi(lead as i32) <= RISK;
        (MIN_LEAD..MAX_LEAD).find(settles).unwrap_or(MAX_LEAD)
    }

    /// Whether the node's output leads by `lead`, with `credit` more votes than it has.
    pub fn is_settled(&self, node: Node, lead: u32, credit: u32) -> bool {
        let votes = self.leading.get(node.index()).copied().unwrap_or(0);
        if votes == 0 || self.disagreements == 0 {
            return votes > 0;
        }
        let votes = votes.saturating_add(credit);
        let runner_up = self.runner_up(node).map_or(0, |rival| rival.1);
        votes >= runner_up + lead && votes / MAJORITY >= self.against(node)
    }

    fn against(&self, node: Node) -> u32 {
        let rivals = self.rivals.get(&node).into_iter().flatten();
        rivals.map(|rival| rival.1).sum()
    }

    /// The strongest rival, with its votes.
    pub fn runner_up(&self, node: Node) -> Option<(Symbol, u32)> {
        let rivals = self.rivals.get(&node)?;
        rivals.iter().copied().max_by_key(|rival| rival.1)
    }

    /// The votes for the leading output.
    pub fn support(&self, node: Node) -> u32 {
        self.leading.get(node.index()).copied().unwrap_or(0)
    }

    pub fn total(&self, node: Node) -> u32 {
        self.support(node).saturating_add(self.against(node))
    }
}
