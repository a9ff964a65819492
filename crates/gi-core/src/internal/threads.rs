//! Loops that use threads when the `parallel` feature is on. Results keep their order either way.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// How many workers can run at once.
pub fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Runs `work` on a thread of the pool, where waiting for the others is a spin and not a sleep.
pub fn enter<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "parallel"))]
    work()
}

/// `work` on each item.
pub fn map<T: Send, U: Send>(items: &mut [T], work: impl Fn(&mut T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        return items.par_iter_mut().map(work).collect();
    }
    items.iter_mut().map(work).collect()
}

/// `work` on each index below `len`, with scratch space from `init` that must not affect results.
pub fn map_with<S, T: Send>(
    len: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    #[cfg(feature = "parallel")]
    if len > 1 && count() > 1 {
        return (0..len).into_par_iter().map_init(&init, &work).collect();
    }
    let mut scratch = init();
    (0..len).map(|index| work(&mut scratch, index)).collect()
}

/// As [`map_with`], but gives up at the first error.
pub fn try_map_with<S, T: Send, E: Send>(
    len: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let failed = AtomicBool::new(false);
    let results = map_with(len, init, |scratch, index| {
        (!failed.load(Relaxed))
            .then(|| work(scratch, index).inspect_err(|_| failed.store(true, Relaxed)))
    });
    results.into_iter().flatten().collect()
}
