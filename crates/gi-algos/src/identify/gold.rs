//! Identification by enumeration.

use gi_core::{
    Budget, Dfa, Learned, Learner, Meter, PrefixTree, Sample, StateId, Stop, Symbol, Transition,
};

use crate::LearnError;

/// Some five seconds of work.
const DEFAULT_STEPS: u64 = 1_000_000_000;
const START: StateId = StateId::new(0);

/// Gold's enumeration: list all the complete DFAs by size, and give the first that is consistent.
///
/// Those of one size are numbered breadth-first, and go by their transition tables, then by fewest
/// accepting states. Tables whose first entries already conflict are skipped together.
///
/// **Guarantees.** A finished run gives a smallest consistent complete DFA, trimmed. On one alphabet
/// it is conservative: an example that the result gets right does not change it. So it identifies
/// every regular language in the limit from a complete presentation.
///
/// **Costs.** Exponential: it is for targets of a few states. A step of the budget is one prefix of
/// the sample against one table; a budget without limits gets a billion.
///
/// **Source.** Gold (1967, 1978), as in sections 1.3.5 and 3.1.4 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::identify::GoldEnumeration;
/// use gi_algos::{Learner, Sample};
///
/// let dfa = GoldEnumeration::new().learn(&Sample::from_strs(["", "aaa"], ["a", "aa"])?)?.model;
/// assert!(dfa.state_count() == 3 && dfa.accepts_str("aaaaaa"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GoldEnumeration {
    budget: Budget,
}

impl GoldEnumeration {
    /// The learner, with its default limit on steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the prefix tree.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

struct Enumeration<'a> {
    tree: PrefixTree,
    labels: Vec<Option<bool>>,
    /// The first entries of a transition table, each with the number of states that it has named.
    table: Vec<(StateId, usize)>,
    meter: &'a Meter,
}

impl Enumeration<'_> {
    /// The label that the sample gives each state, unless the table so far gives one state both.
    fn state_labels(&self, size: usize) -> Result<Option<Vec<Option<bool>>>, Stop> {
        let mut found = vec![None; size];
        let mut visits = vec![(START, START)];
        let mut done = 0;
        while let Some(&(node, state)) = visits.get(done) {
            done += 1;
            if self.labels[node.index()]
                .is_some_and(|label| *found[state.index()].get_or_insert(label) != label)
            {
                self.meter.spend(done as u64)?;
                return Ok(None);
            }
            let entry = |symbol: Symbol| {
                self.table
                    .get(state.index() * self.tree.alphabet().len() + symbol.index())
            };
            visits.extend(
                self.tree
                    .children(node)
                    .filter_map(|(symbol, child)| Some((child, entry(symbol)?.0))),
            );
        }
        self.meter.spend(done as u64)?;
        Ok(Some(found))
    }

    /// Leaves in `table` the first consistent one of `size` states, and returns their labels.
    fn first_of_size(&mut self, size: usize) -> Result<Option<Vec<Option<bool>>>, Stop> {
        let symbols = self.tree.alphabet().len();
        let named = |table: &[(StateId, usize)]| table.last().map_or(1, |entry| entry.1);
        loop {
            let labels = self.state_labels(size)?;
            if labels.is_some() && self.table.len() == size * symbols {
                return Ok(labels);
            }
            if labels.is_some() && self.table.len() < named(&self.table) * symbols {
                self.table.push((START, named(&self.table)));
                continue;
            }
            // An entry may be any state named before it, or the next one.
            loop {
                let Some((last, _)) = self.table.pop() else {
                    return Ok(None);
                };
                let next = last.index() + 1;
                let before = named(&self.table);
                if next <= before && next < size {
                    self.table
                        .push((StateId::from_index(next), before.max(next + 1)));
                    break;
                }
            }
        }
    }
}

impl Learner<Sample> for GoldEnumeration {
    type Model = Dfa;
    type Report = ();
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa>, LearnError> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let sample = sample.labelled();
        let tree = PrefixTree::new(&sample, |_| true);
        let mut enumeration = Enumeration {
            labels: tree.labels(&sample)?,
            tree,
            table: Vec::new(),
            meter: &meter,
        };
        let mut size = 1;
        let labels = loop {
            match enumeration.first_of_size(size) {
                Ok(Some(labels)) => break labels,
                Ok(None) => size += 1,
                Err(stop) => {
                    return Ok(Learned {
                        model: Dfa::prefix_tree(&sample),
                        report: (),
                        stop,
                    });
                }
            }
        };
        let cells = StateId::range(size).flat_map(|from| {
            sample
                .alphabet()
                .symbols()
                .map(move |symbol| (from, symbol))
        });
        let transitions = cells
            .zip(enumeration.table)
            .map(|((from, symbol), (to, _))| Transition { from, symbol, to });
        let accepting = StateId::range(size).filter(|state| labels[state.index()] == Some(true));
        let model = Dfa::new(
            sample.alphabet().clone(),
            size,
            START,
            accepting,
            transitions,
        )?
        .trim();
        Ok(Learned {
            model,
            report: (),
            stop: Stop::Finished,
        })
    }
}
