//! The one place that knows whether there are threads.

/// How many workers can run at once.
pub fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Calls `work` on each item, at once if it can, and returns the results in order.
pub fn map<T: Send, U: Send>(items: &mut [T], work: impl Fn(&mut T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::iter::{IntoParallelRefMutIterator, ParallelIterator};
        return items.par_iter_mut().map(work).collect();
    }
    items.iter_mut().map(work).collect()
}

/// Runs `work` on a thread of the pool, where waiting for the others is a spin and not a sleep.
pub fn enter<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "parallel"))]
    work()
}
