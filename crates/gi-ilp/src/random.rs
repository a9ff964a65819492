//! The one source of randomness.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator for one trial. Trials have streams of their own, so their order does not matter.
pub(crate) fn stream(seed: u64, trial: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(trial);
    rng
}
