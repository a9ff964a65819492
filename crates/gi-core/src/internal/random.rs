//! The one source of randomness.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A generator that gives the same numbers on every platform. Each trial takes a stream of its
/// own, so that its result does not depend on the trials before it, or on which thread runs it.
pub fn stream(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}
