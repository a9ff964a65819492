//! Sums, over the examples of each class, of each child's number of substitutions.

use crate::learn::mdl::Counts;

/// What is summed, beyond the substitutions and the examples covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::learn) enum Statistic {
    /// The parent's substitutions that extend to the child, for FOIL's gain.
    #[default]
    Bindings,
    /// Square roots of the counts, which have much the same variance whatever their mean.
    Roots,
    /// Logarithms of the counts, for a likelihood.
    Logarithms,
}

impl Statistic {
    #[inline(always)]
    pub(in crate::learn) fn of(self, count: f32) -> f32 {
        match self {
            Self::Bindings => count,
            Self::Roots => count.sqrt(),
            Self::Logarithms => logarithm(if count > 0.0 { count } else { NEARLY_NONE }),
        }
    }
}

/// What a count of zero is taken for under a logarithm.
const NEARLY_NONE: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(in crate::learn) struct Sums {
    covered: Vec<u32>,
    pub bindings: Vec<f64>,
    pub extended: Vec<f64>,
    /// Roots or logarithms.
    pub transformed: Vec<f32>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::learn) struct Tally {
    pub positive: Sums,
    pub negative: Sums,
    statistic: Statistic,
}

impl Tally {
    pub(super) fn new(len: usize, statistic: Statistic) -> Self {
        let (extended, transformed) = if statistic == Statistic::Bindings {
            (len, 0)
        } else {
            (0, len)
        };
        let sums = Sums {
            covered: vec![0; len],
            bindings: vec![0.0; len],
            extended: vec![0.0; extended],
            transformed: vec![0.0; transformed],
        };
        Self {
            positive: sums.clone(),
            negative: sums,
            statistic,
        }
    }

    /// Adds one example's counts of the children from `start` on. `extended` is read only for
    /// [`Statistic::Bindings`].
    pub(super) fn add(&mut self, positive: bool, start: usize, counts: &[f32], extended: &[f32]) {
        let sums = if positive {
            &mut self.positive
        } else {
            &mut self.negative
        };
        add(sums, self.statistic, start, counts, extended);
    }

    /// Sets all that a class adds up to for a child that brings no variable.
    pub(super) fn set(
        &mut self,
        positive: bool,
        child: usize,
        [covered, bindings, statistic]: [f64; 3],
    ) {
        let sums = if positive {
            &mut self.positive
        } else {
            &mut self.negative
        };
        sums.covered[child] = covered as u32;
        sums.bindings[child] = bindings;
        match self.statistic {
            Statistic::Bindings => sums.extended[child] = statistic,
            _ => sums.transformed[child] = statistic as f32,
        }
    }

    pub(in crate::learn) fn covered(&self, child: usize) -> Counts {
        Counts {
            positives: self.positive.covered[child] as usize,
            negatives: self.negative.covered[child] as usize,
        }
    }

    /// A child's substitutions in all examples.
    pub(in crate::learn) fn bindings(&self, child: usize) -> f64 {
        self.positive.bindings[child] + self.negative.bindings[child]
    }
}

#[cfg_attr(feature = "simd", multiversion::multiversion(targets("x86_64+avx2")))]
fn add(sums: &mut Sums, statistic: Statistic, start: usize, counts: &[f32], extended: &[f32]) {
    for ((covered, bindings), &count) in sums.covered[start..]
        .iter_mut()
        .zip(&mut sums.bindings[start..])
        .zip(counts)
    {
        *covered += u32::from(count > 0.0);
        *bindings += f64::from(count);
    }
    // A loop for each statistic, so that each vectorises.
    match statistic {
        Statistic::Bindings => {
            for (sum, &count) in sums.extended[start..].iter_mut().zip(extended) {
                *sum += f64::from(count);
            }
        }
        Statistic::Roots => {
            for (sum, &count) in sums.transformed[start..].iter_mut().zip(counts) {
                *sum += Statistic::Roots.of(count);
            }
        }
        Statistic::Logarithms => {
            for (sum, &count) in sums.transformed[start..].iter_mut().zip(counts) {
                *sum += Statistic::Logarithms.of(count);
            }
        }
    }
}

/// The natural logarithm to within 1e-4, in a form that vectorises and is the same on every machine.
#[inline(always)]
fn logarithm(number: f32) -> f32 {
    const SQRT_HALF: u32 = 0x3f35_04f3;
    let exponent = number.to_bits().wrapping_sub(SQRT_HALF) as i32 >> 23;
    let near_one = f32::from_bits(number.to_bits().wrapping_sub((exponent << 23) as u32));
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    exponent as f32 * std::f32::consts::LN_2 + ratio * (2.0 + ratio * ratio * (2.0 / 3.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_logarithm_is_close() {
        for number in (1..5000).map(|count| count as f32).chain([0.05, 1e7]) {
            assert!((super::logarithm(number) - number.ln()).abs() < 1e-4);
        }
    }
}
