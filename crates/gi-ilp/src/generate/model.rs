//! The distribution of concepts and examples.

use gi_core::Stop;
use gi_core::internal::random;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::query::{Arg, Args, Goal, Kind, Plan, Rule, Shape, Var};
use crate::store::{Pred, Vocabulary};
use crate::syntax::{Clause, Literal, Term};

/// The most facts in a generated example, and in all of a generated problem.
pub const MAX_FACTS: usize = 100_000_000;
const MAX_SYMBOLS: usize = 10_000_000;
/// Literals drawn in vain before a concept is built on a spanning tree instead.
const REJECTION_LIMIT: usize = 1_000_000;

/// Why nothing was generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// There are fewer than two variables.
    #[error("a literal has two distinct variables, so n must be at least 2")]
    TooFewVariables,
    /// The literals cannot connect the variables.
    #[error(
        "m = {literals} literals cannot connect n = {variables} variables: m must be at least n - 1"
    )]
    Disconnected {
        /// n.
        variables: usize,
        /// m.
        literals: usize,
    },
    /// A relation cannot have that many tuples.
    #[error("a relation over L = {constants} constants has from 1 to L² tuples, not N = {tuples}")]
    Tuples {
        /// N.
        tuples: usize,
        /// L.
        constants: usize,
    },
    /// The result would be larger than [`MAX_FACTS`].
    #[error(
        "that is past the limit of {MAX_FACTS} facts, or of {MAX_SYMBOLS} constants or predicates"
    )]
    TooLarge,
    /// The concept holds in every example that was tried.
    #[error(
        "no negative example was found: the concept still had models after {swaps} swaps of tuples; \
         raise m or L, or lower N"
    )]
    NoNegatives {
        /// How many repairs were made to one example.
        swaps: u64,
    },
    /// The budget ran out.
    #[error("generation stopped because {0}")]
    Stopped(Stop),
}

impl From<Stop> for GenerateError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The paper's four order parameters.
///
/// A concept is `h :- p0(X1,X3), p1(X0,X1), ...`: `m` literals, each with its own predicate and two
/// distinct variables out of `n`, drawn uniformly among those that connect all the variables. An
/// example gives each predicate `N` distinct pairs of the constants `c0` to `c(L-1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RandomModel {
    pub(super) variables: usize,
    pub(super) literals: usize,
    pub(super) tuples: usize,
    pub(super) constants: usize,
}

impl RandomModel {
    /// The model with the paper's (n, m, N, L), if concepts and examples of that shape exist.
    pub fn new(
        variables: usize,
        literals: usize,
        tuples: usize,
        constants: usize,
    ) -> Result<Self, GenerateError> {
        if variables < 2 {
            Err(GenerateError::TooFewVariables)
        } else if literals < variables - 1 {
            Err(GenerateError::Disconnected {
                variables,
                literals,
            })
        } else if tuples == 0 || tuples > constants.saturating_mul(constants) {
            Err(GenerateError::Tuples { tuples, constants })
        } else if literals.saturating_mul(tuples) > MAX_FACTS
            || literals.max(constants) > MAX_SYMBOLS
        {
            Err(GenerateError::TooLarge)
        } else {
            Ok(Self {
                variables,
                literals,
                tuples,
                constants,
            })
        }
    }

    /// n, the variables of a concept.
    pub fn variables(self) -> usize {
        self.variables
    }

    /// m, the literals of a concept and the relations of an example.
    pub fn literals(self) -> usize {
        self.literals
    }

    /// N, the tuples of a relation.
    pub fn tuples(self) -> usize {
        self.tuples
    }

    /// L, the constants of an example.
    pub fn constants(self) -> usize {
        self.constants
    }

    /// The expected number of a concept's models in an example: Lⁿ (N / L²)ᵐ.
    pub fn expected_models(self) -> f64 {
        (self.variables as f64 * (self.constants as f64).ln()
            - self.literals as f64 * self.tightness())
        .exp()
    }

    /// The m at which one model is expected, where the phase transition lies: n ln L / ln(L² / N).
    /// It is infinite if relations are complete.
    pub fn critical_literals(self) -> f64 {
        match self.tightness() {
            0.0 => f64::INFINITY,
            tightness => self.variables as f64 * (self.constants as f64).ln() / tightness,
        }
    }

    /// The logarithm of the factor by which a literal divides the models.
    fn tightness(self) -> f64 {
        ((self.constants as f64).powi(2) / self.tuples as f64).ln()
    }

    /// A random concept.
    ///
    /// Where almost no draw is connected (many variables, and m close to n), it is built on a random
    /// spanning tree, and so is not exactly uniform.
    pub fn concept(self, seed: u64) -> Clause {
        concept_clause(&self.draw_pairs(&mut random::stream(seed, 0)))
    }

    /// A vocabulary in which `p3` and `c3` have the number 3, and `h` the number m.
    pub(crate) fn vocabulary(self) -> Vocabulary {
        let mut vocabulary = Vocabulary::new();
        (0..self.constants).for_each(|index| _ = vocabulary.atom(&format!("c{index}")));
        (0..self.literals).for_each(|index| _ = vocabulary.predicate(&format!("p{index}"), 2));
        vocabulary.predicate("h", 0);
        vocabulary
    }

    /// The variables of each literal of a concept.
    pub(crate) fn draw_pairs(self, rng: &mut impl Rng) -> Vec<[usize; 2]> {
        let count = self.variables;
        for _ in 0..REJECTION_LIMIT / self.literals {
            let pairs: Vec<_> = (0..self.literals)
                .map(|_| distinct_pair(count, rng))
                .collect();
            let plan = concept_plan(&pairs);
            if plan.parts.len() == 1 && plan.assigned.iter().filter(|&&used| used).count() == count
            {
                return pairs;
            }
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.shuffle(rng);
        let mut pairs: Vec<_> = (1..count)
            .map(|at| [order[at], order[rng.random_range(0..at)]])
            .collect();
        pairs.iter_mut().for_each(|pair| pair.shuffle(rng));
        pairs.resize_with(self.literals, || distinct_pair(count, rng));
        pairs.shuffle(rng);
        pairs
    }
}

fn distinct_pair(count: usize, rng: &mut impl Rng) -> [usize; 2] {
    let first = rng.random_range(0..count);
    [first, (first + rng.random_range(1..count)) % count]
}

/// The concept, for the vocabulary of its model.
pub(crate) fn concept_plan(pairs: &[[usize; 2]]) -> Plan {
    let goal = |(pred, pair): (u32, &[usize; 2])| {
        Goal::new(
            Kind::Fact(Pred(pred)),
            pair.map(|var| Arg::Var(Var::new(var))),
        )
    };
    let vars = pairs.iter().flatten().max().map_or(0, |last| last + 1);
    Plan::new(
        &Rule {
            head: Args::new(),
            body: (0..).zip(pairs).map(goal).collect(),
            vars,
        },
        Shape::Split,
    )
}

pub(super) fn concept_clause(pairs: &[[usize; 2]]) -> Clause {
    let literal = |(index, pair): (usize, &[usize; 2])| {
        Literal::new(
            format!("p{index}"),
            pair.map(|var| Term::var(format!("X{var}"))),
        )
    };
    Clause {
        head: Literal::new("h", []),
        body: pairs.iter().enumerate().map(literal).collect(),
    }
}
