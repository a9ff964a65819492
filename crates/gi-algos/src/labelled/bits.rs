//! Code lengths, in bits.

use std::f64::consts::{LOG2_E, TAU};

/// A description must be this much shorter to count as shorter: less is a rounding error.
pub const MIN_GAIN: f64 = 1e-6;
/// Stirling's series is good to eight digits from here on.
const STIRLING_FROM: f64 = 8.0;

/// log₂ Γ(x) for a positive x, to eight digits or so.
pub fn log_gamma(x: f64) -> f64 {
    if x < STIRLING_FROM {
        return log_gamma(x + 1.0) - x.log2();
    }
    let series = 1.0 / (12.0 * x) - 1.0 / (360.0 * x * x * x);
    (x - 0.5) * x.log2() + (series - x) * LOG2_E + 0.5 * TAU.log2()
}

/// The bits that say which `chosen` of `all` things are meant.
pub fn log_choose(all: f64, chosen: f64) -> f64 {
    log_gamma(all + 1.0) - log_gamma(chosen + 1.0) - log_gamma(all - chosen + 1.0)
}

/// The bits for a whole number from 1 up, of which no bound is known.
pub fn number_bits(number: usize) -> f64 {
    let number = number.max(1) as f64;
    (number * (number + 1.0)).log2()
}

/// The bits for a sequence with so many outcomes of each kind, in a code that learns their
/// frequencies as it goes: a Dirichlet prior of total weight 1.
pub fn adaptive_bits(counts: &[u32]) -> f64 {
    let weight = 1.0 / counts.len() as f64;
    let total: f64 = counts.iter().copied().map(f64::from).sum();
    let seen = counts.iter().filter(|&&count| count > 0);
    let saved: f64 = seen
        .map(|&count| log_gamma(f64::from(count) + weight) - log_gamma(weight))
        .sum();
    log_gamma(total + 1.0) - saved
}

/// n log₂ n, of which entropies are sums.
pub fn n_log_n(count: u32) -> f64 {
    f64::from(count) * f64::from(count.max(1)).log2()
}

/// The bits for a sequence with so many outcomes of each kind, if their frequencies are known.
pub fn entropy_bits(counts: &[u32]) -> f64 {
    n_log_n(counts.iter().sum()) - counts.iter().copied().map(n_log_n).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_gamma_gives_factorials() {
        for (x, gamma) in [
            (0.5, std::f64::consts::PI.sqrt()),
            (1.0, 1.0),
            (5.0, 24.0),
            (13.0, 479_001_600.0),
        ] {
            assert!((log_gamma(x) - f64::log2(gamma)).abs() < 1e-6);
        }
    }

    #[test]
    fn the_adaptive_code_is_complete() {
        let chance =
            |ones: u32| (log_choose(5.0, ones.into()) - adaptive_bits(&[ones, 5 - ones])).exp2();
        assert!(((0..=5).map(chance).sum::<f64>() - 1.0).abs() < 1e-6);
    }
}
