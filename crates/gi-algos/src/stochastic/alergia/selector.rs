//! Which red state a blue one should join. Nothing here changes the automaton.

use std::f64::consts::LN_2;

use gi_core::{Meter, Sample, StateId, Stop, Symbol};
use gi_lattice::merge::Hypothesis;
use hashbrown::HashMap;

use super::counts::{AddCounts, Counts};
use super::shortlist::Shortlist;

/// How many events ahead a red state's predictions are scored.
const HORIZON: usize = 3;
/// The visits that a red state is taken to have had beforehand, when its predictions are scored.
const PRIOR_VISITS: f64 = 3.0;
/// Red states tested between two looks at the clock.
const TESTS_PER_CHECK: u64 = 64;
/// A state with this many transitions is slow to list.
const MANY_EDGES: usize = 64;

type Automaton<'a> = Hypothesis<'a, AddCounts>;
type Edges = Vec<(Symbol, StateId, u32)>;

/// A node near the root of the blue tree. Those of one tree are listed breadth-first.
struct Upcoming {
    state: StateId,
    counts: Counts,
    /// Its parent's place in the list, and the symbol from there. The root has none.
    arrival: Option<(usize, Symbol)>,
    depth: usize,
}

pub struct RedSelector<'a> {
    meter: &'a Meter,
    /// ln(2 / α).
    strictness: f64,
    /// One over the share of each symbol among all events, and last that of the end.
    rarities: Vec<f64>,
    pub tests: u64,
    shortlist: Shortlist,
    /// For states with many transitions: how many visits, at least, do not take the busiest one.
    /// Merges only add counts, so this stays true.
    spread: HashMap<StateId, u32>,
    /// The symbols out of the blue state.
    leaving: Vec<Symbol>,
    // Buffers, kept to save allocations.
    pending: Vec<(StateId, StateId)>,
    edges: [Edges; 2],
    upcoming: Vec<Upcoming>,
    partners: Vec<Option<(StateId, Counts)>>,
}

impl<'a> RedSelector<'a> {
    pub fn new(sample: &Sample, significance: f64, meter: &'a Meter) -> Self {
        let end = sample.alphabet().len();
        let mut counts = vec![0u64; end + 1];
        for row in sample.rows() {
            for symbol in row.word.iter() {
                counts[symbol.index()] += u64::from(row.count);
            }
            counts[end] += u64::from(row.count);
        }
        let total = counts.iter().sum::<u64>() as f64;
        Self {
            meter,
            strictness: LN_2 - significance.ln(),
            rarities: counts
                .into_iter()
                .map(|count| total / count.max(1) as f64)
                .collect(),
            tests: 0,
            shortlist: Shortlist::new(end),
            spread: HashMap::new(),
            leaving: Vec::new(),
            pending: Vec::new(),
            edges: Default::default(),
            upcoming: Vec::new(),
            partners: Vec::new(),
        }
    }

    /// Of the red states that are compatible with `blue`, the oldest of those that predict it best.
    pub fn best_red(
        &mut self,
        automaton: &Automaton<'_>,
        blue: StateId,
        entering: Symbol,
    ) -> Result<Option<StateId>, Stop> {
        automaton.edges_into(blue, &mut self.edges[0]);
        self.leaving.clear();
        self.leaving.extend(self.edges[0].iter().map(|edge| edge.0));
        let visits = automaton.state(blue).map_or(0, |counts| counts.visits);
        let listed = self
            .shortlist
            .candidates(automaton.reds(), visits, entering, &self.leaving);
        let reds = listed.as_deref().unwrap_or(automaton.reds());
        self.meter.spend(reds.len() as u64)?;
        self.meter
            .report("states", automaton.reds().len() as u64, None);
        self.upcoming.clear();
        let mut best: Option<(StateId, f64)> = None;
        for &red in reds {
            self.tests += 1;
            if self.tests.is_multiple_of(TESTS_PER_CHECK) {
                self.meter.check()?;
            }
            if self.test_frequencies(automaton, red, blue).is_some()
                && let Some(fit) = self.fit(automaton, red, blue)
                && best.is_none_or(|(_, highest)| fit > highest)
            {
                best = Some((red, fit));
            }
        }
        let best = best.map(|best| best.0);
        self.shortlist
            .record(best.unwrap_or(blue), entering, &self.leaving);
        Ok(best)
    }

    /// Hoeffding's test on every outcome of the two states, and of their descendants by the same words.
    /// Gives `None` if one fails.
    fn test_frequencies(
        &mut self,
        automaton: &Automaton<'_>,
        red: StateId,
        blue: StateId,
    ) -> Option<()> {
        let blue_visits = f64::from(automaton.state(blue)?.visits);
        let [our_edges, their_edges] = &mut self.edges;
        self.pending.clear();
        self.pending.push((red, blue));
        while let Some((ours, theirs)) = self.pending.pop() {
            let our_counts = automaton.state(ours)?;
            let their_counts = automaton.state(theirs)?;
            let n = f64::from(our_counts.visits);
            let m = f64::from(their_counts.visits);
            let mut strictness = self.strictness;
            if m < blue_visits {
                strictness += (blue_visits / m).ln();
            }
            // Further down the blue tree, counts are smaller still and no test can fail either.
            if strictness >= 2.0 * m {
                continue;
            }
            let bound = (strictness / 2.0).sqrt() * (n.sqrt().recip() + m.sqrt().recip());
            let agree = |our_count: u32, their_count: u32| {
                ((f64::from(our_count) / n - f64::from(their_count) / m).abs() <= bound)
                    .then_some(())
            };
            agree(our_counts.stops, their_counts.stops)?;
            let mut unshared = our_counts.visits - our_counts.stops;
            automaton.edges_into(theirs, their_edges);
            for &(symbol, their_target, their_count) in their_edges.iter() {
                let our_edge = automaton.edge(ours, symbol);
                agree(our_edge.map_or(0, |edge| edge.1), their_count)?;
                if let Some((our_target, our_count)) = our_edge {
                    unshared -= our_count;
                    self.pending.push((our_target, their_target));
                }
            }
            // A red state can have very many transitions, and they seldom need to be looked at.
            let busiest = || our_counts.visits - self.spread.get(&ours).unwrap_or(&0);
            if agree(unshared, 0).is_none() && agree(busiest(), 0).is_none() {
                automaton.edges_into(ours, our_edges);
                if our_edges.len() >= MANY_EDGES {
                    let busiest = our_edges.iter().map(|edge| edge.2).max().unwrap_or(0);
                    self.spread.insert(ours, our_counts.visits - busiest);
                }
                let mut only_ours = our_edges
                    .iter()
                    .filter(|edge| automaton.edge(theirs, edge.0).is_none());
                only_ours.try_for_each(|edge| agree(edge.2, 0))?;
            }
        }
        Some(())
    }

    /// The logarithm of how much likelier the first events after `blue` are from `red` than by
    /// their overall frequencies alone. Between two rare states no test can fail, so a red state is
    /// also refused here if it makes the very next events less than half as likely, on average.
    fn fit(&mut self, automaton: &Automaton<'_>, red: StateId, blue: StateId) -> Option<f64> {
        if self.upcoming.is_empty() {
            self.list_upcoming(automaton, blue);
        }
        let end_rarity = self.rarities[self.rarities.len() - 1];
        // A few observations at the overall frequencies keep a missing transition from ruling `red` out.
        let gain = |count: u32, rarity: f64, of: Counts| {
            ((f64::from(count) * rarity + PRIOR_VISITS) / (f64::from(of.visits) + PRIOR_VISITS))
                .ln()
        };
        let mut fits = [0.0; HORIZON];
        self.partners.clear();
        for node in &self.upcoming {
            let partner = node.arrival.map_or(Some(red), |(parent, symbol)| {
                let (state, counts) = self.partners[parent]?;
                let edge = automaton.edge(state, symbol);
                fits[node.depth - 1] += f64::from(node.counts.visits)
                    * gain(
                        edge.map_or(0, |edge| edge.1),
                        self.rarities[symbol.index()],
                        counts,
                    );
                edge.map(|edge| edge.0)
            });
            let partner = partner
                .filter(|_| node.depth < HORIZON)
                .and_then(|state| Some((state, automaton.state(state)?)));
            if let Some((_, counts)) = partner.filter(|_| node.counts.stops > 0) {
                fits[node.depth] +=
                    f64::from(node.counts.stops) * gain(counts.stops, end_rarity, counts);
            }
            self.partners.push(partner);
        }
        let visits = self.upcoming[0].counts.visits;
        (visits == 1 || fits[0] > -LN_2 * f64::from(visits)).then(|| fits.iter().sum())
    }

    fn list_upcoming(&mut self, automaton: &Automaton<'_>, blue: StateId) {
        let node = |state, arrival, depth| Upcoming {
            state,
            counts: automaton
                .state(state)
                .expect("the blue tree is part of the automaton"),
            arrival,
            depth,
        };
        self.upcoming.push(node(blue, None, 0));
        let mut at = 0;
        while let Some(&Upcoming { state, depth, .. }) =
            self.upcoming.get(at).filter(|node| node.depth < HORIZON)
        {
            automaton.edges_into(state, &mut self.edges[0]);
            self.upcoming.extend(
                self.edges[0]
                    .iter()
                    .map(|&(symbol, child, _)| node(child, Some((at, symbol)), depth + 1)),
            );
            at += 1;
        }
    }
}
