//! Loops that use threads when the `parallel` feature is on. Results keep their order either way.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// `work` on each index below `len`, with scratch space from `init` that must not affect results.
pub(crate) fn map_with<S, T: Send>(
    len: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    #[cfg(feature = "parallel")]
    if len > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return (0..len).into_par_iter().map_init(&init, &work).collect();
    }
    let mut scratch = init();
    (0..len).map(|index| work(&mut scratch, index)).collect()
}

/// As [`map_with`], but gives up at the first error.
pub(crate) fn try_map_with<S, T: Send, E: Send>(
    len: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let failed = AtomicBool::new(false);
    let results = map_with(len, init, |scratch, index| {
        (!failed.load(Relaxed)).then(|| work(scratch, index).inspect_err(|_| failed.store(true, Relaxed)))
    });
    results.into_iter().flatten().collect()
}

/// How many threads these loops use.
pub(crate) fn threads() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}
