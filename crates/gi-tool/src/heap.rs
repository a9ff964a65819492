//! Huge pages for the start of the heap. A short run otherwise spends a quarter of its time on page faults.
#![allow(unsafe_code, reason = "the standard library has no `madvise`")]

use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;
/// Just under the largest block that glibc will ever take from its heap.
const REGION: usize = 15 * HUGE_PAGE;

/// Grows the heap by a region that the kernel may back with huge pages. Nothing is touched, so it
/// takes memory only as it is used. Where any step fails, the pages are ordinary ones.
pub fn prefer_huge_pages() {
    // Once a mapped block is freed, glibc serves smaller ones from the heap, and keeps as much
    // there when they are freed; see M_MMAP_THRESHOLD in mallopt(3).
    drop(reserve(REGION + HUGE_PAGE / 2));
    let Some(mut region) = reserve(REGION) else {
        return;
    };
    let unaligned = region.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let pages = &mut region.spare_capacity_mut()[unaligned..][..REGION - HUGE_PAGE];
    // SAFETY: the range is whole pages of a live allocation, and this advice changes no contents.
    unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE) };
    // What comes before the first huge page stays reserved, so that it is never used.
    region.shrink_to(unaligned);
    std::mem::forget(black_box(region));
}

fn reserve(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok()?;
    Some(black_box(block))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_from_before_and_after_keeps_its_contents() {
        let before = vec![1u8; HUGE_PAGE];
        prefer_huge_pages();
        let after = vec![0u8; 2 * HUGE_PAGE];
        assert!(before.iter().all(|&byte| byte == 1));
        assert!(after.iter().all(|&byte| byte == 0));
    }
}
