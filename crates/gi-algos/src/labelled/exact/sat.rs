//! "Some DFA of exactly n reachable states is consistent", as a formula.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use gi_core::{Dfa, Meter, StateId, Stop, Symbol, Transition};

use super::instance::{Instance, Verdict};

/// Past this many clauses the solver is too slow, and takes too much memory.
const MAX_CLAUSES: usize = 1 << 22;
/// A conflict costs this many steps, and one more for every `CLAUSES_PER_STEP` clauses.
const MIN_STEPS_PER_CONFLICT: u64 = 4000;
const CLAUSES_PER_STEP: u64 = 8;
/// What encoding a node costs for each pair of states.
const STEPS_PER_STATE_PAIR: u64 = 40;

/// Charges each conflict to the meter, and ends the solver's turn.
struct MeterCallbacks<'a> {
    meter: &'a Meter,
    steps_per_conflict: u64,
    until: u64,
    outcome: Cell<Result<(), Stop>>,
}

impl Callbacks for MeterCallbacks<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.outcome.set(self.meter.spend(self.steps_per_conflict));
        }
    }

    fn stop(&self) -> bool {
        self.outcome
            .set(self.outcome.get().and_then(|()| self.meter.check()));
        self.outcome.get().is_err() || self.meter.spent() >= self.until
    }
}

pub struct Formula<'a> {
    instance: &'a Instance,
    solver: Solver<MeterCallbacks<'a>>,
    states: usize,
    /// By node, then state: the node is in that state. A node that needs none may be in none.
    colours: Vec<Lit>,
    /// By source, then symbol, then target: that transition exists.
    transitions: Vec<Lit>,
    accepting: Vec<Lit>,
    clause: Vec<Lit>,
}

fn clause_count(instance: &Instance, states: usize) -> usize {
    let symbols = instance.tree.alphabet().len();
    let for_each_pair = 2 * instance.tree.node_count() + symbols.saturating_mul(states + symbols);
    for_each_pair.saturating_mul(states.saturating_mul(states))
}

impl<'a> Formula<'a> {
    pub fn fits(instance: &Instance, states: usize) -> bool {
        clause_count(instance, states) <= MAX_CLAUSES
    }

    pub fn new(instance: &'a Instance, states: usize, meter: &'a Meter) -> Result<Self, Stop> {
        // A conflict takes longer the larger the formula that it propagates through.
        let steps_per_conflict =
            MIN_STEPS_PER_CONFLICT + clause_count(instance, states) as u64 / CLAUSES_PER_STEP;
        let mut solver = Solver::new(
            SolverOpts::default(),
            MeterCallbacks {
                meter,
                steps_per_conflict,
                until: 0,
                outcome: Cell::new(Ok(())),
            },
        );
        let mut fresh = |count| {
            (0..count)
                .map(|_| Lit::new(solver.new_var_default(), true))
                .collect()
        };
        let transitions = fresh(states * instance.tree.alphabet().len() * states);
        let accepting = fresh(states);
        let colours = fresh(instance.tree.node_count() * states);
        let mut formula = Self {
            instance,
            solver,
            states,
            colours,
            transitions,
            accepting,
            clause: Vec::new(),
        };
        formula.require_determinism();
        formula.require_breadth_first_order();
        formula.add([formula.colour(StateId::new(0), 0)]);
        for node in instance.tree.nodes() {
            formula.colour_node(node);
            meter.spend(STEPS_PER_STATE_PAIR * (states * states) as u64)?;
        }
        Ok(formula)
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn colour(&self, node: StateId, state: usize) -> Lit {
        self.colours[node.index() * self.states + state]
    }

    fn transition(&self, from: usize, symbol: Symbol, to: usize) -> Lit {
        self.transitions
            [(from * self.instance.tree.alphabet().len() + symbol.index()) * self.states + to]
    }

    fn require_determinism(&mut self) {
        for targets in self.transitions.clone().chunks(self.states) {
            for (position, &first) in targets.iter().enumerate() {
                for &second in targets[..position].iter() {
                    self.add([!first, !second]);
                }
            }
        }
    }

    fn colour_node(&mut self, node: StateId) {
        let states = 0..self.states;
        let needs_state = self.instance.needs_state[node.index()];
        if needs_state {
            self.add(Vec::from_iter(
                states.clone().map(|state| self.colour(node, state)),
            ));
        }
        for state in states.clone() {
            let here = self.colour(node, state);
            if let Some(label) = self.instance.label(node) {
                let accepts = self.accepting[state];
                self.add([!here, if label { accepts } else { !accepts }]);
            }
            let Some((parent, symbol)) = self.instance.tree.parent(node) else {
                continue;
            };
            for from in states.clone() {
                let before = self.colour(parent, from);
                let step = self.transition(from, symbol, state);
                self.add([!before, !step, here]);
                if needs_state {
                    self.add([!before, !here, step]);
                }
            }
        }
    }

    /// Each state but the first has a parent: the least state with a transition to it. Parents never
    /// decrease from one state to the next, and siblings go by their least symbols.
    fn require_breadth_first_order(&mut self) {
        let symbols = self.instance.tree.alphabet().symbols();
        let steps = |formula: &Self, from, to| {
            Vec::from_iter(
                symbols
                    .clone()
                    .map(|symbol| formula.transition(from, symbol, to)),
            )
        };
        let mut previous: Vec<Lit> = Vec::new();
        for state in 1..self.states {
            let parents: Vec<Lit> = (0..state)
                .map(|_| Lit::new(self.solver.new_var_default(), true))
                .collect();
            self.add(parents.clone());
            for (from, &is_parent) in parents.iter().enumerate() {
                let ours = steps(self, from, state);
                let siblings = steps(self, from, state - 1);
                self.add(ours.iter().copied().chain([!is_parent]));
                for &later in &parents[from + 1..] {
                    for &step in ours.iter() {
                        self.add([!later, !step]);
                    }
                }
                for &later in previous.iter().skip(from + 1) {
                    self.add([!is_parent, !later]);
                }
                if let Some(&is_siblings_parent) = previous.get(from) {
                    for (symbol, &step) in ours.iter().enumerate() {
                        self.add(siblings[..symbol].iter().copied().chain([
                            !is_parent,
                            !is_siblings_parent,
                            !step,
                        ]));
                    }
                }
            }
            previous = parents;
        }
    }

    /// Goes on solving, for about `steps` steps.
    pub fn advance(&mut self, steps: u64) -> Result<Verdict, Stop> {
        let callbacks = self.solver.cb_mut();
        callbacks.until = callbacks.meter.spent().saturating_add(steps);
        let answer = self.solver.solve_limited(&[]);
        if answer == lbool::TRUE {
            Ok(Verdict::Found(self.automaton()))
        } else if answer == lbool::FALSE {
            Ok(Verdict::Refuted)
        } else {
            self.solver.cb().outcome.get().map(|()| Verdict::Undecided)
        }
    }

    /// The part of the solution that the positive strings use.
    fn automaton(&self) -> Dfa {
        let tree = &self.instance.tree;
        let mut state_of = vec![StateId::new(0); tree.node_count()];
        let mut transitions = Vec::new();
        for step in tree
            .transitions()
            .filter(|step| self.instance.needs_state[step.to.index()])
        {
            let from = state_of[step.from.index()];
            let leads_to = |to: &StateId| {
                self.solver
                    .value_lit(self.transition(from.index(), step.symbol, to.index()))
                    == lbool::TRUE
            };
            state_of[step.to.index()] = StateId::range(self.states)
                .find(leads_to)
                .expect("the clauses give a transition to each node that needs a state");
            transitions.push(Transition::new(
                from,
                step.symbol,
                state_of[step.to.index()],
            ));
        }
        let accepting = tree
            .nodes()
            .filter(|&node| self.instance.label(node) == Some(true))
            .map(|node| state_of[node.index()]);
        Dfa::new(
            tree.alphabet().clone(),
            self.states,
            StateId::new(0),
            accepting,
            transitions,
        )
        .expect("the clauses make every solution deterministic")
        .trim()
    }
}
