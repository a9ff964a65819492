//! L#'s way to find where transitions lead: each is asked only what tells its own candidates apart.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gi_core::StateId;
use hashbrown::HashMap;

use super::basis::Basis;
use super::plan::{Candidate, Plan, plan};
use super::table::Edge;
use super::teacher::{Halt, Query, Teacher};
use super::tree::{Node, Pairs, Tree};

/// With more candidates than this, a plan is kept for other transitions that have the same.
const SHARED_FROM: usize = 64;

/// A transition that is being identified.
struct Inquiry {
    edge: Edge,
    /// Where its last query ended. Going on from there needs no reset.
    position: Option<Node>,
}

#[derive(Debug)]
pub struct Identifier {
    max_states: usize,
    /// For each state, how many transitions were found to lead to it.
    arrivals: Vec<f32>,
    shared_plans: HashMap<Vec<Node>, Plan>,
}

impl Identifier {
    pub fn new(max_states: usize) -> Self {
        Self {
            max_states,
            arrivals: Vec::new(),
            shared_plans: HashMap::new(),
        }
    }

    /// Asks until every transition has one candidate, and makes states of those that have none.
    pub fn identify(&mut self, basis: &mut Basis, teacher: &mut dyn Teacher) -> Result<(), Halt> {
        // Shallow transitions go first, so that a state is reached by a short word.
        let mut waiting = BinaryHeap::new();
        let mut inquiries: Vec<Inquiry> = Vec::new();
        loop {
            teacher.check()?;
            if basis.state_count() > self.max_states {
                return Err(Halt::TooManyStates);
            }
            let tree = teacher.tree();
            if waiting.is_empty() && inquiries.is_empty() {
                self.count_arrivals(basis);
                let depth = |edge| tree.depth(basis.node(basis.origin(edge).0));
                let open = basis.edges().filter(|&edge| !basis.is_identified(edge));
                waiting.extend(open.map(|edge| Reverse((depth(edge), edge))));
                if waiting.is_empty() {
                    return Ok(());
                }
            }
            while inquiries.len() < teacher.width()
                && let Some(Reverse((_, edge))) = waiting.pop()
            {
                let position = None;
                inquiries.push(Inquiry { edge, position });
            }
            let mut queries = Vec::new();
            inquiries.retain(|inquiry| {
                let query = self.next_query(basis, tree, inquiry);
                let goes_on = query.is_some();
                queries.extend(query);
                goes_on
            });
            teacher.ask(&queries)?;
            for (inquiry, query) in inquiries.iter_mut().zip(&queries) {
                inquiry.position = Some(query.end(teacher.tree()));
            }
        }
    }

    fn count_arrivals(&mut self, basis: &Basis) {
        self.arrivals.clear();
        self.arrivals.resize(basis.state_count(), 0.0);
        for target in basis
            .edges()
            .flat_map(|edge| basis.candidates(edge).first())
        {
            self.arrivals[target.index()] += 1.0;
        }
    }

    /// What to ask next about a transition, or `None` once its target is known.
    fn next_query(&mut self, basis: &mut Basis, tree: &Tree, inquiry: &Inquiry) -> Option<Query> {
        let edge = inquiry.edge;
        basis.update(tree, edge);
        let Some(frontier) = basis.frontier(edge) else {
            return Some(Query::new(basis.word(tree, edge)));
        };
        let (first, second) = match *basis.candidates(edge) {
            [] => {
                basis.promote(edge, frontier);
                return None;
            }
            [_] => return None,
            [first, second, ..] => (basis.node(first), basis.node(second)),
        };
        let afresh = self.plan_from(basis, tree, edge, frontier, frontier);
        let restart_cost = tree.depth(frontier) + 1;
        let mut start = frontier;
        let mut best = afresh;
        if let Some(position) = inquiry.position.filter(|&node| node != frontier) {
            let onward = self.plan_from(basis, tree, edge, frontier, position);
            let rate = |plan: &Plan, extra| plan.gain / (plan.steps.len() + extra) as f32;
            if onward.gain > 0.0 && rate(&onward, 0) >= rate(&best, restart_cost) {
                start = position;
                best = onward;
            }
        }
        let mut query = Query::new(tree.word(start));
        query.steps.extend(best.steps);
        // A plan can be too short to reach a difference, or made when the tree was smaller.
        if start == frontier && tree.depth(query.end(tree)) == query.steps.len() {
            let witness = tree.witness(first, second, &mut Pairs::new());
            query = Query::new(tree.word(frontier).into_iter().chain(witness?));
        }
        Some(query)
    }

    /// The best inputs to give at `position`, which is `frontier` or lies under it.
    fn plan_from(
        &mut self,
        basis: &Basis,
        tree: &Tree,
        edge: Edge,
        frontier: Node,
        position: Node,
    ) -> Plan {
        let given = tree.last_inputs(position, tree.depth(position) - tree.depth(frontier));
        let source = basis.origin(edge).0;
        let candidate = |&state: &StateId| {
            let node = tree.walk(basis.node(state), &given)?;
            // Transitions tend to lead where others do, and many lead nowhere else.
            let mut weight = 1.0 + self.arrivals.get(state.index()).unwrap_or(&0.0);
            if state == source {
                weight += basis.state_count() as f32;
            }
            Some(Candidate { node, weight })
        };
        let candidates = Vec::from_iter(basis.candidates(edge).iter().filter_map(candidate));
        if candidates.len() < SHARED_FROM {
            return plan(tree, candidates);
        }
        let nodes = Vec::from_iter(candidates.iter().map(|candidate| candidate.node));
        let shared = self.shared_plans.entry(nodes);
        shared.or_insert_with(|| plan(tree, candidates)).clone()
    }
}
