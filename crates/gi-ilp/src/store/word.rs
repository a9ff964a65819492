//! Sets of constants that fit in registers.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, Not};

/// A bit set of a fixed width. The narrower it is, the more of them a vector instruction handles.
pub(crate) trait Word:
    Copy
    + Debug
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Send
    + Sync
    + 'static
{
    const EMPTY: Self;
    const FULL: Self;

    /// The set of `index` alone if `present`, else the empty set.
    fn bit_if(index: usize, present: bool) -> Self;
    fn count(self) -> u32;
    /// The least member of a set that is not empty.
    fn first(self) -> usize;
    fn without_first(self) -> Self;
    /// The members below 64.
    fn low_bits(self) -> u64;

    #[inline(always)]
    fn bit(index: usize) -> Self {
        Self::bit_if(index, true)
    }

    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

/// The members of a [`Word`], in increasing order.
#[derive(Clone, Debug)]
pub(crate) struct Members<W>(W);

impl<W: Word> Iterator for Members<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == W::EMPTY {
            return None;
        }
        let first = self.0.first();
        self.0 = self.0.without_first();
        Some(first)
    }
}

macro_rules! integer_word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            const EMPTY: Self = 0;
            const FULL: Self = !0;

            #[inline(always)]
            fn bit_if(index: usize, present: bool) -> Self {
                Self::from(present) << index
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn low_bits(self) -> u64 {
                self as u64
            }
        }
    )*};
}

integer_word!(u16, u32, u64, u128);

/// 256 bits: the low half and the high half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wide(u128, u128);

impl BitAnd for Wide {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl BitOr for Wide {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
}

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

impl Word for Wide {
    const EMPTY: Self = Self(0, 0);
    const FULL: Self = Self(!0, !0);

    #[inline(always)]
    fn bit_if(index: usize, present: bool) -> Self {
        let bit = u128::bit_if(index % 128, present);
        if index < 128 {
            Self(bit, 0)
        } else {
            Self(0, bit)
        }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.count() + self.1.count()
    }

    #[inline(always)]
    fn first(self) -> usize {
        if self.0 != 0 {
            self.0.first()
        } else {
            128 + self.1.first()
        }
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        if self.0 != 0 {
            Self(self.0.without_first(), self.1)
        } else {
            Self(0, self.1.without_first())
        }
    }

    #[inline(always)]
    fn low_bits(self) -> u64 {
        self.0.low_bits()
    }
}
