//! Error-correcting parsing: Viterbi's algorithm on an automaton without cycles.
//!
//! It keeps one row of costs a state, in 16 bits where they fit, so that the compiler vectorises it.

use std::fmt::Debug;
use std::ops::Add;

use gi_core::{Budget, LimitError, Meter, StateId, Stop, Symbol};
use hashbrown::HashSet;

use super::graph::{Graph, ROOT, State};

/// The most states times symbols in one parse.
const MAX_CELLS: usize = 1 << 27;
/// What visiting a state or a transition costs besides its cells, in steps.
const STEPS_PER_ROW: usize = 96;
/// What looking at a transition costs in the search for an exact derivation.
const STEPS_PER_TARGET: usize = 8;
const STEPS_BETWEEN_CHECKS: usize = 1 << 20;

/// A rule of a derivation, with the state that it leads to.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Match(StateId),
    Substitution(StateId),
    Deletion(StateId),
    Insertion,
}

impl Move {
    /// Whether it uses up a symbol of the word.
    pub fn reads_symbol(self) -> bool {
        !matches!(self, Self::Deletion(_))
    }

    /// Where derivations tie, the rule of least rank is taken.
    fn rank(self) -> u8 {
        match self {
            Self::Match(_) => 0,
            Self::Substitution(_) => 1,
            Self::Deletion(_) => 2,
            Self::Insertion => 3,
        }
    }
}

/// A number of errors. The narrowest type that fits makes the most of each vector instruction.
trait Cost:
    Copy + Ord + Add<Output = Self> + From<bool> + TryFrom<usize, Error: Debug> + Default
{
}

impl Cost for i16 {}
impl Cost for i32 {}

/// Tables that are kept from one string to the next.
#[derive(Default)]
pub struct Parser {
    narrow: Vec<i16>,
    wide: Vec<i32>,
}

impl Parser {
    /// [`derive`](Self::derive) without a budget.
    pub fn derive_unlimited(
        &mut self,
        graph: &Graph,
        word: &[Symbol],
    ) -> Result<Option<Vec<Move>>, LimitError> {
        let derivation = self.derive(graph, word, &Budget::unlimited().start())?;
        Ok(derivation.expect("an unlimited budget does not run out"))
    }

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
        let order: Vec<StateId> = graph.topological_order();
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
    let max_seen = 2 * (graph.states.len() + word.len());
    let mut path = Vec::new();
    let mut untried = vec![(0, ROOT)];
    let mut seen = HashSet::new();
    let mut steps = 0;
    while seen.len() < max_seen
        && let Some((read, state)) = untried.pop()
    {
        path.truncate(read);
        path.push(state);
        if read == word.len() && graph.states[state.index()].stops > 0 {
            meter.spend(steps as u64)?;
            return Ok(Some(path[1..].iter().copied().map(Move::Match).collect()));
        }
        if read < word.len() && seen.insert((read, state)) {
            steps += STEPS_PER_ROW + STEPS_PER_TARGET * graph.states[state.index()].targets.len();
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
            unpaid += (width + STEPS_PER_ROW) * (1 + targets.len());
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
            None => row.fill(C::try_from(width).expect("the type of the costs fits the word")),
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
            let mut best = Move::Insertion;
            for to in graph
                .targets(state)
                .filter(|&to| entering(to) == here[read])
            {
                self.costs_from(to, &mut there);
                let candidate = match self.word.get(read).map(|&found| found == graph.symbol(to)) {
                    Some(true) if there[read + 1] == here[read] => Move::Match(to),
                    Some(false) if there[read + 1] + one == here[read] => Move::Substitution(to),
                    _ => Move::Deletion(to),
                };
                if candidate.rank() < best.rank() {
                    best = candidate;
                }
            }
            moves.push(best);
            if best.reads_symbol() {
                read += 1;
            }
            if let Move::Match(to) | Move::Substitution(to) | Move::Deletion(to) = best {
                state = to;
                self.costs_from(state, &mut here);
            }
        }
        moves
    }
}
