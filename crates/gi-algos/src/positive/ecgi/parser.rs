//! Error-correcting parsing: Viterbi's algorithm on an automaton without cycles.
//!
//! It keeps one row of costs a state, in 16 bits where they fit, so that the compiler vectorises it.

use std::ops::Add;

use gi_core::{LimitError, Meter, StateId, Stop, Symbol};
use hashbrown::HashSet;

pub const ROOT: StateId = StateId::new(0);

/// The most states times symbols in one parse.
const MAX_CELLS: usize = 1 << 27;
/// What visiting a state or a transition costs besides its cells, in steps.
const STEPS_A_ROW: usize = 96;
const STEPS_BETWEEN_CHECKS: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct State {
    /// What every transition into it reads.
    pub symbol: Symbol,
    /// Where it leads, oldest first, and how many strings went there.
    pub targets: Vec<(StateId, u64)>,
    /// How many strings ended in it.
    pub stops: u64,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub states: Vec<State>,
    pub transition_count: usize,
    /// The state after each, in an order in which every transition goes forward.
    later: Vec<Option<StateId>>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            states: vec![State::default()],
            transition_count: 0,
            later: vec![None],
        }
    }
}

impl Graph {
    /// A new state that comes before every state that `state` comes before.
    pub fn add_state_after(&mut self, state: StateId, symbol: Symbol) -> StateId {
        let new = StateId::from_index(self.states.len());
        self.states.push(State {
            symbol,
            ..State::default()
        });
        let later = self.later[state.index()].replace(new);
        self.later.push(later);
        new
    }

    /// Counts uses of a transition, which is made if it is new.
    pub fn take(&mut self, from: StateId, to: StateId, count: u64) {
        let targets = &mut self.states[from.index()].targets;
        match targets.binary_search_by_key(&to, |target| target.0) {
            Ok(at) => targets[at].1 += count,
            Err(at) => {
                targets.insert(at, (to, count));
                self.transition_count += 1;
            }
        }
    }

    fn targets(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> {
        self.states[state.index()]
            .targets
            .iter()
            .map(|target| target.0)
    }

    fn symbol(&self, state: StateId) -> Symbol {
        self.states[state.index()].symbol
    }
}

/// A rule of a derivation, with the state that it leads to.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Match(StateId),
    Substitution(StateId),
    Deletion(StateId),
    Insertion,
}

/// A number of errors. The narrowest type that fits makes the most of each vector instruction.
trait Cost: Copy + Ord + Add<Output = Self> + From<bool> + TryFrom<usize> + Default {}

impl Cost for i16 {}
impl Cost for i32 {}

/// Tables that are kept from one string to the next.
#[derive(Default)]
pub struct Parser {
    narrow: Vec<i16>,
    wide: Vec<i32>,
}

impl Parser {
    /// The preferred derivation with the fewest errors, or `None` if the language is empty.
    pub fn derive(
        &mut self,
        graph: &Graph,
        word: &[Symbol],
        meter: &Meter,
    ) -> Result<Result<Option<Vec<Move>>, Stop>, LimitError> {
        if graph.transition_count == 0 && graph.states[0].stops == 0 {
            return Ok(Ok(None));
        }
        if let Some(outcome) = exact_derivation(graph, word, meter).transpose() {
            return Ok(outcome.map(Some));
        }
        let cells = graph.states.len().saturating_mul(word.len() + 1);
        LimitError::check(
            "ECGI's parse of one string",
            cells,
            MAX_CELLS,
            "states times symbols",
        )?;
        let order: Vec<StateId> =
            std::iter::successors(Some(ROOT), |state| graph.later[state.index()]).collect();
        // No cost is above the length of the word or of the longest path.
        let is_narrow = |length: usize| length + word.len() < i16::MAX as usize - 2;
        let moves = if is_narrow(order.len()) || is_narrow(longest_path(graph, &order)) {
            CostRows::fill(&mut self.narrow, graph, &order, word, meter)
                .map(|table| table.derivation())
        } else {
            CostRows::fill(&mut self.wide, graph, &order, word, meter)
                .map(|table| table.derivation())
        };
        Ok(moves.map(Some))
    }
}

fn longest_path(graph: &Graph, order: &[StateId]) -> usize {
    let mut lengths = vec![0; order.len()];
    for &state in order.iter().rev() {
        lengths[state.index()] = graph
            .targets(state)
            .map(|to| lengths[to.index()] + 1)
            .max()
            .unwrap_or(0);
    }
    lengths[ROOT.index()]
}

/// The derivation of a word that is accepted as it is, which needs no table. The search gives up
/// once it has cost about as much as the table would.
fn exact_derivation(
    graph: &Graph,
    word: &[Symbol],
    meter: &Meter,
) -> Result<Option<Vec<Move>>, Stop> {
    let patience = 2 * (graph.states.len() + word.len());
    let mut path = Vec::new();
    let mut untried = vec![(0, ROOT)];
    let mut seen = HashSet::new();
    let mut steps = 0;
    while let Some((read, state)) = untried.pop().filter(|_| seen.len() < patience) {
        path.truncate(read);
        path.push(state);
        if read == word.len() && graph.states[state.index()].stops > 0 {
            meter.spend(steps as u64)?;
            return Ok(Some(path[1..].iter().copied().map(Move::Match).collect()));
        }
        if read < word.len() && seen.insert((read, state)) {
            steps += STEPS_A_ROW + 8 * graph.states[state.index()].targets.len();
            let matching = graph
                .targets(state)
                .rev()
                .filter(|&to| graph.symbol(to) == word[read]);
            untried.extend(matching.map(|to| (read + 1, to)));
        }
    }
    meter.spend(steps as u64).map(|()| None)
}

/// For each state and position: the fewest errors in the rest of the word, if the next rule takes a
/// transition into that state. All such transitions read one symbol, so they share the row.
struct CostRows<'a, C> {
    graph: &'a Graph,
    word: &'a [Symbol],
    entering: &'a [C],
}

impl<'a, C: Cost> CostRows<'a, C> {
    fn fill(
        cells: &'a mut Vec<C>,
        graph: &'a Graph,
        order: &[StateId],
        word: &'a [Symbol],
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let width = word.len() + 1;
        let one = C::from(true);
        cells.resize(cells.len().max(order.len() * width), C::default());
        let mut row = vec![C::default(); width];
        let mut unpaid = 0;
        for &state in order.iter().rev() {
            let State {
                symbol, targets, ..
            } = &graph.states[state.index()];
            unpaid += (width + STEPS_A_ROW) * (1 + targets.len());
            if unpaid >= STEPS_BETWEEN_CHECKS || state == ROOT {
                meter.spend(std::mem::take(&mut unpaid) as u64)?;
            }
            CostRows {
                graph,
                word,
                entering: cells,
            }
            .costs_from(state, &mut row);
            let entering = &mut cells[state.index() * width..][..width];
            for (((cell, &deleted), &read), found) in
                entering.iter_mut().zip(&row).zip(&row[1..]).zip(word)
            {
                *cell = (deleted + one).min(read + C::from(found != symbol));
            }
            entering[word.len()] = row[word.len()] + one;
        }
        Ok(Self {
            graph,
            word,
            entering: cells,
        })
    }

    /// For each position, the fewest errors in the rest of the word from `state`.
    #[inline]
    fn costs_from(&self, state: StateId, row: &mut [C]) {
        let width = row.len();
        let mut rows = self
            .graph
            .targets(state)
            .map(|to| &self.entering[to.index() * width..][..width]);
        match rows.next() {
            Some(first) => row.copy_from_slice(first),
            None => row.fill(C::try_from(width).unwrap_or_default()),
        }
        for other in rows {
            row.iter_mut()
                .zip(other)
                .for_each(|(cell, &cost)| *cell = cost.min(*cell));
        }
        if self.graph.states[state.index()].stops > 0 {
            row[width - 1] = C::default();
        }
        // Insertions chain from right to left, so they are tested for first, all at once.
        let one = C::from(true);
        if row
            .iter()
            .zip(&row[1..])
            .fold(false, |helps, (&cost, &next)| helps | (next + one < cost))
        {
            let mut next = row[width - 1];
            for cell in row.iter_mut().rev() {
                next = (*cell).min(next + one);
                *cell = next;
            }
        }
    }

    fn derivation(&self) -> Vec<Move> {
        let graph = self.graph;
        let one = C::from(true);
        let mut here = vec![C::default(); self.word.len() + 1];
        let mut there = vec![C::default(); self.word.len() + 1];
        let mut moves = Vec::new();
        let mut state = ROOT;
        let mut read = 0;
        self.costs_from(state, &mut here);
        while read < self.word.len() || graph.states[state.index()].stops == 0 {
            let entering = |to: StateId| self.entering[to.index() * here.len() + read];
            let mut best = (3, state, Move::Insertion);
            for to in graph
                .targets(state)
                .filter(|&to| entering(to) == here[read])
            {
                self.costs_from(to, &mut there);
                let candidate = match self.word.get(read).map(|&found| found == graph.symbol(to)) {
                    Some(true) if there[read + 1] == here[read] => (0, to, Move::Match(to)),
                    Some(false) if there[read + 1] + one == here[read] => {
                        (1, to, Move::Substitution(to))
                    }
                    _ => (2, to, Move::Deletion(to)),
                };
                best = if candidate.0 < best.0 {
                    candidate
                } else {
                    best
                };
            }
            moves.push(best.2);
            read += usize::from(!matches!(best.2, Move::Deletion(_)));
            if std::mem::replace(&mut state, best.1) != best.1 {
                self.costs_from(state, &mut here);
            }
        }
        moves
    }
}
