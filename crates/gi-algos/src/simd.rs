//! Vector instructions, chosen at run time.

/// Compiles functions once for each width of vector, to be chosen at run time.
macro_rules! kernels {
    ($($kernel:item)*) => {$(
        #[cfg_attr(
            feature = "simd",
            multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512vpopcntdq", "x86_64+avx2+popcnt"))
        )]
        $kernel
    )*};
}

pub(crate) use kernels;
