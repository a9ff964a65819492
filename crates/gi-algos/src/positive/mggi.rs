//! Morphic generator grammatical inference.

use std::hash::Hash;

use gi_core::{Budget, Dfa, Learned, Learner, Nfa, Sample, StateId, Stop, Transition};
use hashbrown::{HashMap, HashSet};

use crate::LearnError;

/// What is known beforehand about a language: how to rename the symbols of a string, and how to get
/// them back. [`Renaming`] has ready-made ones.
///
/// ```
/// use gi_algos::{Learner, Mggi, Morphism, Sample};
///
/// /// Tells apart the symbols inside quotes from those outside.
/// struct Quoted;
///
/// impl Morphism for Quoted {
///     type Letter = (String, bool);
///
///     fn rename(&self, word: &[&str]) -> Vec<Self::Letter> {
///         let mut inside = false;
///         let rename = |&symbol: &&str| {
///             inside ^= symbol == "'";
///             (symbol.to_owned(), inside)
///         };
///         word.iter().map(rename).collect()
///     }
///
///     fn project(&self, letter: &Self::Letter) -> String {
///         letter.0.clone()
///     }
/// }
///
/// let nfa = Mggi::new().morphism(Quoted).learn(&Sample::from_strs(["a'aa'a"], [])?)?.model;
/// assert!(nfa.accepts_str("a'a'a'aaa'a") && !nfa.accepts_str("a'a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Morphism {
    /// A symbol of the richer alphabet.
    type Letter: Ord + Hash;

    /// The report's g: a string, given by the names of its symbols, over the richer alphabet.
    fn rename(&self, word: &[&str]) -> Vec<Self::Letter>;

    /// The report's h: the name of the symbol that a letter stands for.
    fn project(&self, letter: &Self::Letter) -> String;
}

/// Ready-made [`Morphism`]s. Each gives a symbol an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Renaming {
    /// No index: MGGI is then k-TSSI for k = 2.
    Identity,
    /// Its place in a run of equal symbols, which keeps the lengths of runs: the report's example.
    #[default]
    Run,
    /// Its position in the string, which keeps lengths and gives a finite language.
    Position,
    /// Its position modulo this number, for strings made of records of one size. 0 counts as 1.
    PositionModulo(usize),
    /// Which of this many equal parts of the string it is in, for signals of varying duration.
    Interval(usize),
}

impl Morphism for Renaming {
    type Letter = (String, usize);

    fn rename(&self, word: &[&str]) -> Vec<(String, usize)> {
        let mut run = 0;
        let index = |at: usize| match *self {
            Self::Identity => 0,
            Self::Run => {
                if at > 0 && word[at - 1] == word[at] {
                    run += 1;
                } else {
                    run = 0;
                }
                run
            }
            Self::Position => at,
            Self::PositionModulo(period) => at % period.max(1),
            Self::Interval(parts) => (at as u128 * parts as u128 / word.len() as u128) as usize,
        };
        word.iter()
            .map(|&name| name.to_owned())
            .zip((0..word.len()).map(index))
            .collect()
    }

    fn project(&self, letter: &(String, usize)) -> String {
        letter.0.clone()
    }
}

/// MGGI: rename the symbols by a [`Morphism`], learn which letters may start, follow each other and
/// end, and undo the renaming. It learns from positive rows alone, and ignores the others.
///
/// **Guarantees.** The result is an NFA, with a state for each letter, whose language is the image
/// of the smallest local language that has the renamed strings. It accepts the sample if projecting
/// undoes renaming, as it does for each [`Renaming`]. The order of the rows does not matter. Every
/// regular language comes from some morphism, but finding it is up to you.
///
/// **Costs.** Linear in the renamed sample. A step of the budget is one row.
///
/// **Source.** García, Vidal and Casacuberta (1987), as in section 2.1.3 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{Learner, Mggi, Sample};
///
/// // Runs of one or three a's, and of two b's.
/// let sample = Sample::from_strs(["abba", "aaabba", "bbaaa", "bba"], [])?;
/// let nfa = Mggi::new().learn(&sample)?.model;
/// assert!(nfa.accepts_str("aaabbabbaaa") && !nfa.accepts_str("aabba"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Mggi<M = Renaming> {
    morphism: M,
    budget: Budget,
}

impl Mggi {
    /// The learner for [`Renaming::Run`], without limits.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<M> Mggi<M> {
    /// Sets the morphism.
    pub fn morphism<N: Morphism>(self, morphism: N) -> Mggi<N> {
        Mggi {
            morphism,
            budget: self.budget,
        }
    }

    /// Sets the budget. When it runs out, the result accepts exactly the positive strings.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl<M: Morphism> Learner<Sample> for Mggi<M> {
    type Model = Nfa;
    type Report = ();
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa>, LearnError> {
        let meter = self.budget.start();
        // Letters are numbered from 1 as they arrive; 0 is the start of a string.
        let mut numbers = HashMap::new();
        let mut pairs = HashSet::new();
        let mut ends = HashSet::new();
        let outcome = sample.positives().try_for_each(|word| {
            meter.spend(1)?;
            let names: Vec<&str> = word
                .iter()
                .map(|&symbol| &sample.alphabet()[symbol])
                .collect();
            let mut last = 0;
            for letter in self.morphism.rename(&names) {
                let fresh = numbers.len() + 1;
                let next = *numbers.entry(letter).or_insert(fresh);
                pairs.insert((last, next));
                last = next;
            }
            ends.insert(last);
            Ok(())
        });
        // The pairs of only some rows would reject the others.
        if let Err(stop) = outcome {
            return Ok(Learned {
                model: Dfa::prefix_tree(&sample.labelled()).into(),
                report: (),
                stop,
            });
        }
        let mut letters = Vec::from_iter(numbers);
        letters.sort_unstable();
        let names: Vec<String> = letters
            .iter()
            .map(|(letter, _)| self.morphism.project(letter))
            .collect();
        let alphabet = gi_core::Alphabet::new(HashSet::<&String>::from_iter(&names));
        // The state of each number, with the symbol that enters it.
        let mut states = vec![Default::default(); letters.len() + 1];
        for (rank, ((_, number), name)) in letters.iter().zip(&names).enumerate() {
            states[*number] = (
                StateId::from_index(rank + 1),
                alphabet
                    .symbol(name)
                    .expect("the alphabet is made of these names"),
            );
        }
        let transitions = pairs
            .iter()
            .map(|&(from, to)| Transition::new(states[from].0, states[to].1, states[to].0));
        let accepting = ends.iter().map(|&end| states[end].0);
        let nfa = Nfa::new(
            alphabet,
            states.len(),
            [StateId::new(0)],
            accepting,
            transitions,
        )?;
        Ok(Learned {
            model: nfa.trim(),
            report: (),
            stop: Stop::Finished,
        })
    }
}
