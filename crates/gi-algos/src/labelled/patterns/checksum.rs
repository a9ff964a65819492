//! Checksums: parities, sums of digits and remainders of numbers.
//!
//! Such a language looks like coin flips to any search that follows a gradient. But its condition
//! is linear in the unknown weights of the letters, so elimination finds it outright.

use gi_core::{Meter, Stop};

use crate::labelled::bits::{adaptive_bits, number_bits};
use crate::labelled::letters::Letter;

/// Each modulus is a power of a prime. Other moduli are several tests.
const MODULI: [u32; 15] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 29, 31];
/// Elimination reads this many strings more than it has unknowns.
const SPARE_EQUATIONS: usize = 8;
/// One wrong label spoils it, so it is run on this many different sets of strings.
const TRIES: usize = 4;
/// How many independent solutions are kept for each modulus and base.
const SOLUTIONS: usize = 3;
/// Over more letters than this, only plain sums are sought.
const MAX_DIGITS: usize = 36;
/// A checksum is tried on this many strings of a group, and fails often if it does for one in so many.
const WITNESSES: usize = 32;
const FAILING_ONE_IN: usize = 4;
/// How many checksums are returned.
const RESULTS: usize = 6;
/// The bits that say that a test is a checksum.
const KIND_BITS: f64 = 7.0;

/// Starts from `start`, and for each letter multiplies by `base` and adds that letter's weight. It
/// holds if the result leaves `remainder`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Checksum {
    pub modulus: u32,
    pub base: u32,
    pub start: u32,
    /// The weight of each letter. As in most check digits, there may be two lists that take turns;
    /// the first is then that of the last place.
    pub weights: Vec<Vec<u32>>,
    pub remainder: u32,
}

/// The sum so far if an even number of letters is still to come, and if an odd number is.
pub type Sums = [u32; 2];

impl Checksum {
    pub fn weights_of(&self, letter: Letter) -> [u32; 2] {
        [0, self.weights.len() - 1].map(|turn| self.weights[turn][usize::from(letter)])
    }

    pub fn start(&self) -> Sums {
        [self.start; 2]
    }

    pub fn step(&self, [even, odd]: Sums, letter: Letter) -> Sums {
        let [last, other] = self.weights_of(letter);
        [odd * self.base + last, even * self.base + other].map(|sum| sum % self.modulus)
    }

    pub fn passes(&self, sums: Sums) -> bool {
        sums[0] == self.remainder
    }

    pub fn holds(&self, string: &[Letter]) -> bool {
        self.passes(
            string
                .iter()
                .fold(self.start(), |sums, &letter| self.step(sums, letter)),
        )
    }

    /// Whether it seems to hold for nearly all of `strings`, and to fail for many of `others`.
    fn parts(
        &self,
        strings: &[&[Letter]],
        others: &[&[Letter]],
        meter: &Meter,
    ) -> Result<bool, Stop> {
        let fails_often = |strings: &[&[Letter]]| {
            let witnesses = strings.iter().step_by(strings.len().div_ceil(WITNESSES));
            let failing = witnesses
                .clone()
                .filter(|string| !self.holds(string))
                .count();
            meter.spend(witnesses.clone().map(|string| string.len() as u64).sum())?;
            Ok(failing * FAILING_ONE_IN >= witnesses.count())
        };
        Ok(!fails_often(strings)? && fails_often(others)?)
    }

    pub fn bits(&self) -> f64 {
        let digit_bits = f64::from(self.modulus).log2();
        let list_bits = |weights: &Vec<u32>| {
            let mut counts = vec![0; self.modulus as usize];
            weights
                .iter()
                .for_each(|&weight| counts[weight as usize] += 1);
            adaptive_bits(&counts).min(weights.len() as f64 * digit_bits)
        };
        KIND_BITS
            + number_bits(self.modulus as usize)
            + 3.0 * digit_bits
            + self.weights.iter().map(list_bits).sum::<f64>()
    }
}

/// The shape of a checksum whose weights are sought.
#[derive(Clone, Copy)]
struct Shape {
    modulus: u32,
    base: u32,
    turns: usize,
    letters: usize,
}

/// The shortest checksums that seem to hold for nearly all the strings of one group, and fail for many of
/// the other.
pub fn find(
    groups: [&[&[Letter]]; 2],
    letters: usize,
    meter: &Meter,
) -> Result<Vec<Checksum>, Stop> {
    let mut found = Vec::new();
    for modulus in MODULI {
        let plain = Shape {
            modulus,
            base: 1,
            turns: 1,
            letters,
        };
        let mut shapes = vec![plain];
        if letters <= MAX_DIGITS {
            shapes.extend(
                (2..modulus)
                    .filter(|&base| gcd(base, modulus) == 1)
                    .map(|base| Shape { base, ..plain }),
            );
            shapes.push(Shape { turns: 2, ..plain });
        }
        for shape in shapes {
            for (strings, others) in [(groups[0], groups[1]), (groups[1], groups[0])] {
                for first in 0..TRIES {
                    for checksum in shape.solve(strings, first, meter)? {
                        if !found.contains(&checksum) && checksum.parts(strings, others, meter)? {
                            found.push(checksum);
                        }
                    }
                }
            }
        }
    }
    found.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
    found.truncate(RESULTS);
    Ok(found)
}

impl Shape {
    /// Some of the checksums that hold for a few of `strings`, evenly spaced from the `first` on.
    fn solve(
        self,
        strings: &[&[Letter]],
        first: usize,
        meter: &Meter,
    ) -> Result<Vec<Checksum>, Stop> {
        let Self {
            modulus,
            base,
            turns,
            letters,
        } = self;
        // The unknowns are the weights, the remainder and the start.
        let unknowns = turns * letters + 2;
        let equations = unknowns + SPARE_EQUATIONS;
        if strings.len() < equations * (first + 1) {
            return Ok(Vec::new());
        }
        let unit = |one| (0..unknowns).map(|at| u32::from(at == one)).collect();
        let mut solutions: Vec<Vec<u32>> = (0..unknowns).map(unit).collect();
        let remainders: Vec<u32> = (0..modulus)
            .cycle()
            .take((modulus * modulus) as usize)
            .collect();
        let mut steps = 0;
        for string in (0..equations).map(|index| strings[index * strings.len() / equations + first])
        {
            steps += string.len() / 2
                + solutions.len() * (unknowns + 2 * modulus as usize) / 4
                + unknowns;
            restrict(
                &mut solutions,
                &self.equation(string, &remainders),
                modulus,
                &remainders,
            );
        }
        meter.spend(steps as u64)?;
        let checksums = solutions.into_iter().map(|solution| {
            let (weights, last) = solution.split_at(turns * letters);
            let weights = weights
                .chunks(letters.max(1))
                .map(<[u32]>::to_vec)
                .collect();
            Checksum {
                modulus,
                base,
                start: last[1],
                weights,
                remainder: last[0],
            }
        });
        // One whose modulus could be smaller says nothing new.
        let is_reduced = |checksum: &Checksum| {
            checksum
                .weights
                .iter()
                .flatten()
                .any(|&weight| gcd(weight, modulus) == 1)
        };
        Ok(checksums.filter(is_reduced).take(SOLUTIONS).collect())
    }

    /// The coefficients of the unknowns, in the equation that says that the checksum holds for `string`.
    fn equation(self, string: &[Letter], remainders: &[u32]) -> Vec<u32> {
        let mut coefficients = vec![0; self.turns * self.letters];
        let mut power = 1;
        for (&letter, turn) in string.iter().rev().zip((0..self.turns).cycle()) {
            let coefficient = &mut coefficients[turn * self.letters + usize::from(letter)];
            *coefficient = remainders[(*coefficient + power) as usize];
            power = remainders[(power * self.base) as usize];
        }
        coefficients.extend([self.modulus - 1, power]);
        coefficients
    }
}

/// Makes `solutions` generate just those of their combinations that also satisfy `equation`.
/// `remainders` has those of the numbers below the square of the modulus.
fn restrict(solutions: &mut Vec<Vec<u32>>, equation: &[u32], modulus: u32, remainders: &[u32]) {
    let value = |solution: &Vec<u32>| {
        solution
            .iter()
            .zip(equation)
            .map(|(a, b)| a * b)
            .sum::<u32>()
            % modulus
    };
    let values: Vec<u32> = solutions.iter().map(value).collect();
    // Modulo a power of a prime, the value with the fewest factors of it divides all the others.
    let pivots = (0..values.len()).filter(|&index| values[index] != 0);
    let Some(pivot) = pivots.min_by_key(|&index| gcd(values[index], modulus)) else {
        return;
    };
    let cancelling = solutions[pivot].clone();
    for (index, (solution, &value)) in solutions.iter_mut().zip(&values).enumerate() {
        let cancels = |&times: &u32| remainders[(value + times * values[pivot]) as usize] == 0;
        // The pivot itself becomes its least multiple that satisfies the equation.
        let times = (u32::from(index == pivot)..modulus)
            .find(cancels)
            .unwrap_or(0);
        for (ours, theirs) in solution.iter_mut().zip(&cancelling) {
            *ours = remainders[(*ours + times * theirs) as usize];
        }
    }
    solutions.retain(|solution| solution.iter().any(|&weight| weight != 0));
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
