//! The answers that matching gives.

use std::fmt;

use gi_core::Stop;

/// Whether a query matches. "No" is a proof, and is never given for want of budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// There is a substitution.
    Yes,
    /// There is none.
    No,
    /// The search ended first, for this reason.
    Unknown(Stop),
}

impl Verdict {
    /// Whether there is known to be a substitution.
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }

    /// The answer, or the reason that there is none.
    pub fn known(self) -> Result<bool, Stop> {
        match self {
            Self::Unknown(stop) => Err(stop),
            known => Ok(known.is_yes()),
        }
    }

    /// `1`, `0` or `?`.
    pub fn symbol(self) -> char {
        match self {
            Self::Yes => '1',
            Self::No => '0',
            Self::Unknown(_) => '?',
        }
    }
}

impl From<Result<bool, Stop>> for Verdict {
    fn from(outcome: Result<bool, Stop>) -> Self {
        outcome.map_or_else(
            Self::Unknown,
            |found| if found { Self::Yes } else { Self::No },
        )
    }
}

/// A number of substitutions. It displays as `12` or `>=12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// This many.
    Exactly(u128),
    /// A lower bound: the budget ran out, or the number does not fit in 128 bits.
    AtLeast(u128),
}

impl Count {
    /// The number, or the lower bound on it.
    pub fn lower_bound(self) -> u128 {
        let (Self::Exactly(count) | Self::AtLeast(count)) = self;
        count
    }

    /// `count` comes from saturating arithmetic.
    pub(super) fn new(count: u128, complete: bool) -> Self {
        if complete && count < u128::MAX {
            Self::Exactly(count)
        } else {
            Self::AtLeast(count)
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::AtLeast(count) => write!(f, ">={count}"),
        }
    }
}
