//! Mapping one automaton onto another, so that every part of the second is the image of a part of
//! the first. Structural completeness and membership of a lattice both ask for such a map. Finding
//! one is NP-hard if the target is nondeterministic; otherwise the search never has a choice.
//!
//! One backtracking search does both. It prunes by the last place at which each part can still be
//! covered, and remembers dead ends.

use fixedbitset::FixedBitSet;
use gi_core::{Meter, Nfa, StateId, Stop, Symbol, Transition};
use hashbrown::{HashMap, HashSet};

/// The most words of memory spent on remembering dead ends.
const MAX_REMEMBERED: usize = 1 << 23;
/// The words that a remembered dead end takes besides its images and its bits.
const DEAD_END_OVERHEAD: usize = 16;

/// Something in the target that a map may have to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Transition(Transition),
    Accepting(StateId),
    Initial(StateId),
    State(StateId),
}

/// The transitions and accepting states of an automaton.
pub fn exercisable_parts(nfa: &Nfa) -> impl Iterator<Item = Part> {
    nfa.transitions()
        .map(Part::Transition)
        .chain(nfa.accepting_states().map(Part::Accepting))
}

/// What a search found.
pub enum Cover {
    /// The image of each state.
    Found(Vec<StateId>),
    /// The parts that no map reaches or, if each is reached by some, those that the best map tried
    /// leaves. It is empty if there is no map at all.
    Missing(Vec<Part>),
}

/// Looks for a map from the states of `source` to those of `target`, which has the same alphabet,
/// that keeps transitions, initial and accepting states, and reaches all the `wanted` parts.
pub fn cover(source: &Nfa, target: &Nfa, wanted: &[Part], meter: &Meter) -> Result<Cover, Stop> {
    let mut search = Search::new(source, target, wanted, meter)?;
    if search.domains.iter().any(Vec::is_empty) {
        return Ok(Cover::Missing(Vec::new()));
    }
    let last_chances = search.last_chances(meter)?;
    let unreachable = wanted
        .iter()
        .zip(&last_chances)
        .filter(|(_, chance)| chance.is_none());
    let unreachable: Vec<Part> = unreachable.map(|(&part, _)| part).collect();
    if !unreachable.is_empty() {
        return Ok(Cover::Missing(unreachable));
    }
    // A first descent ignores the deadlines, so that there is a map to name missing parts by.
    let mut missing = Vec::new();
    if search.run(&[], meter)? {
        missing.extend(
            wanted
                .iter()
                .zip(&search.uses)
                .filter(|(_, uses)| **uses == 0)
                .map(|(&part, _)| part),
        );
        let mut deadlines: Vec<(usize, usize)> =
            last_chances.into_iter().flatten().zip(0..).collect();
        deadlines.sort_unstable();
        if missing.is_empty() || search.run(&deadlines, meter)? {
            return Ok(Cover::Found(search.image));
        }
    }
    Ok(Cover::Missing(missing))
}

struct Search<'a> {
    source: &'a Nfa,
    reversed: Nfa,
    target: &'a Nfa,
    numbers: HashMap<Part, usize>,
    /// The source's states, depth first, and the position of each.
    order: Vec<StateId>,
    position: Vec<usize>,
    /// The possible images of each state, sorted.
    domains: Vec<Vec<StateId>>,
    image: Vec<StateId>,
    /// How often each wanted part is reached.
    uses: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(source: &'a Nfa, target: &'a Nfa, wanted: &[Part], meter: &Meter) -> Result<Self, Stop> {
        let count = source.state_count();
        let mut search = Self {
            source,
            reversed: source.reverse(),
            target,
            numbers: wanted.iter().copied().zip(0..).collect(),
            order: Vec::with_capacity(count),
            position: vec![usize::MAX; count],
            domains: vec![Vec::new(); count],
            image: vec![StateId::default(); count],
            uses: vec![0; wanted.len()],
        };
        for root in source
            .initial_states()
            .iter()
            .copied()
            .chain(source.states())
        {
            let mut stack = vec![(root, None)];
            while let Some((state, arrival)) = stack.pop() {
                if search.position[state.index()] == usize::MAX {
                    search.position[state.index()] = search.order.len();
                    search.order.push(state);
                    search.domains[state.index()] = search.first_domain(state, arrival);
                    stack.extend(
                        source
                            .edges(state)
                            .iter()
                            .map(|&(symbol, to)| (to, Some((state, symbol)))),
                    );
                    meter.check()?;
                }
            }
        }
        // In a tree, this one backward pass leaves only images that extend to a whole map.
        for &state in search.order.iter().rev() {
            let leads_on = |&image: &StateId| {
                source.edges(state).iter().all(|&(symbol, to)| {
                    target
                        .targets(image, symbol)
                        .any(|next| search.allows(to, next))
                })
            };
            search.domains[state.index()] = search.domains[state.index()]
                .iter()
                .copied()
                .filter(leads_on)
                .collect();
            meter.check()?;
        }
        Ok(search)
    }

    fn first_domain(&self, state: StateId, arrival: Option<(StateId, Symbol)>) -> Vec<StateId> {
        let mut domain: Vec<StateId> = match arrival {
            _ if is_initial(self.source, state) => self.target.initial_states().to_vec(),
            Some((parent, symbol)) => self.domains[parent.index()]
                .iter()
                .flat_map(|&from| self.target.targets(from, symbol))
                .collect(),
            None => self.target.states().collect(),
        };
        domain.retain(|&image| self.target.is_accepting(image) || !self.source.is_accepting(state));
        domain.sort_unstable();
        domain.dedup();
        domain
    }

    fn allows(&self, state: StateId, image: StateId) -> bool {
        self.domains[state.index()].binary_search(&image).is_ok()
    }

    /// The transitions between `state` and the states up to it in the order.
    fn closed_by(&self, state: StateId) -> impl Iterator<Item = Transition> {
        let at = self.position[state.index()];
        let out = self
            .source
            .edges(state)
            .iter()
            .filter(move |edge| self.position[edge.1.index()] <= at);
        let into = self
            .reversed
            .edges(state)
            .iter()
            .filter(move |edge| self.position[edge.1.index()] < at);
        out.map(move |&(symbol, to)| Transition::new(state, symbol, to))
            .chain(into.map(move |&(symbol, from)| Transition::new(from, symbol, state)))
    }

    fn marks(&self, state: StateId, image: StateId) -> impl Iterator<Item = Part> {
        let accepting = self
            .source
            .is_accepting(state)
            .then_some(Part::Accepting(image));
        let initial = is_initial(self.source, state).then_some(Part::Initial(image));
        [Some(Part::State(image)), accepting, initial]
            .into_iter()
            .flatten()
    }

    /// The wanted parts that mapping `state` to `image` reaches, or `None` if that breaks the map.
    fn reached(&self, state: StateId, image: StateId) -> Option<Vec<usize>> {
        let map = |other: StateId| {
            if other == state {
                image
            } else {
                self.image[other.index()]
            }
        };
        let mut parts: Vec<Part> = self.marks(state, image).collect();
        for Transition { from, symbol, to } in self.closed_by(state) {
            self.target
                .edges(map(from))
                .binary_search(&(symbol, map(to)))
                .ok()?;
            parts.push(Part::Transition(Transition::new(
                map(from),
                symbol,
                map(to),
            )));
        }
        Some(
            parts
                .iter()
                .filter_map(|part| self.numbers.get(part).copied())
                .collect(),
        )
    }

    /// For each wanted part, the last position at which it might be reached.
    fn last_chances(&self, meter: &Meter) -> Result<Vec<Option<usize>>, Stop> {
        let mut chances = vec![None; self.uses.len()];
        for (at, &state) in self.order.iter().enumerate() {
            let marks = self.domains[state.index()]
                .iter()
                .flat_map(|&image| self.marks(state, image));
            let transitions = self
                .closed_by(state)
                .flat_map(|Transition { from, symbol, to }| {
                    self.domains[from.index()].iter().flat_map(move |&image| {
                        let targets = self
                            .target
                            .targets(image, symbol)
                            .filter(move |&next| self.allows(to, next));
                        targets
                            .map(move |next| Part::Transition(Transition::new(image, symbol, next)))
                    })
                });
            let numbers = marks
                .chain(transitions)
                .filter_map(|part| self.numbers.get(&part));
            numbers.for_each(|&number| chances[number] = Some(at));
            meter.check()?;
        }
        Ok(chances)
    }

    /// Backtracks to a whole map that reaches each part by its deadline, a position in the order.
    fn run(&mut self, deadlines: &[(usize, usize)], meter: &Meter) -> Result<bool, Stop> {
        self.uses.fill(0);
        let frontier = Frontier::new(self);
        let mut dead_ends = HashSet::new();
        let mut remembered = 0;
        let mut frames: Vec<Frame> = Vec::new();
        while let Some(&state) = self.order.get(frames.len()) {
            meter.spend(1)?;
            let choices = self.domains[state.index()].iter().rev();
            let mut untried: Vec<_> = choices
                .filter_map(|&image| Some((image, self.reached(state, image)?)))
                .collect();
            untried.sort_by_key(|(_, parts)| {
                parts.iter().filter(|&&part| self.uses[part] == 0).count()
            });
            let is_fork = untried.len() > 1;
            if is_fork
                && !dead_ends.is_empty()
                && dead_ends.contains(&frontier.key(self, frames.len()))
            {
                untried.clear();
            }
            frames.push(Frame {
                untried,
                reached: Vec::new(),
                is_fork,
            });
            loop {
                let Some(at) = frames.len().checked_sub(1) else {
                    return Ok(false);
                };
                let frame = &mut frames[at];
                frame
                    .reached
                    .drain(..)
                    .for_each(|part| self.uses[part] -= 1);
                let Some((image, parts)) = frame.untried.pop() else {
                    if frame.is_fork && remembered < MAX_REMEMBERED {
                        let key = frontier.key(self, at);
                        remembered += DEAD_END_OVERHEAD
                            + key.images.len()
                            + key.reached.len() / u64::BITS as usize;
                        dead_ends.insert(key);
                    }
                    frames.pop();
                    continue;
                };
                self.image[self.order[at].index()] = image;
                parts.iter().for_each(|&part| self.uses[part] += 1);
                frame.reached = parts;
                let due = &deadlines[deadlines.partition_point(|deadline| deadline.0 < at)..];
                if due
                    .iter()
                    .take_while(|deadline| deadline.0 == at)
                    .all(|deadline| self.uses[deadline.1] > 0)
                {
                    break;
                }
            }
        }
        Ok(true)
    }
}

/// The choice of one state's image.
struct Frame {
    /// Images with the parts that they reach; the most promising is last.
    untried: Vec<(StateId, Vec<usize>)>,
    reached: Vec<usize>,
    is_fork: bool,
}

/// All that bears on the search from position `at` on, by which a dead end is known again.
#[derive(PartialEq, Eq, Hash)]
struct Situation {
    at: usize,
    /// The images of the states in the frontier.
    images: Vec<StateId>,
    /// The wanted parts that are reached so far.
    reached: FixedBitSet,
}

/// Finds the mapped states that have a neighbour still to be mapped. Only their images, and the
/// parts reached so far, bear on the rest of the search.
struct Frontier {
    /// For each position, that of its last neighbour.
    last_neighbour: Vec<usize>,
    /// For each position, the latest earlier one that is still in the frontier then.
    below: Vec<Option<usize>>,
}

impl Frontier {
    fn new(search: &Search<'_>) -> Self {
        let mut frontier = Self {
            last_neighbour: Vec::new(),
            below: Vec::new(),
        };
        for (at, &state) in search.order.iter().enumerate() {
            let below = frontier.down_from(at.checked_sub(1), at).next();
            frontier.below.push(below);
            let neighbours = search
                .source
                .edges(state)
                .iter()
                .chain(search.reversed.edges(state));
            frontier.last_neighbour.push(
                neighbours
                    .map(|edge| search.position[edge.1.index()])
                    .max()
                    .unwrap_or(0),
            );
        }
        frontier
    }

    fn down_from(&self, start: Option<usize>, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(start, |&earlier| self.below[earlier])
            .filter(move |&earlier| self.last_neighbour[earlier] >= at)
    }

    fn key(&self, search: &Search<'_>, at: usize) -> Situation {
        let images = self
            .down_from(self.below[at], at)
            .map(|earlier| search.image[search.order[earlier].index()]);
        Situation {
            at,
            images: images.collect(),
            reached: (0..search.uses.len())
                .filter(|&part| search.uses[part] > 0)
                .collect(),
        }
    }
}

fn is_initial(nfa: &Nfa, state: StateId) -> bool {
    nfa.initial_states().binary_search(&state).is_ok()
}
