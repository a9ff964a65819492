//! Why a sweep could not be run.

use crate::generate::GenerateError;
use crate::save::SaveError;

/// The most points in a sweep, and the most problems.
pub const MAX_POINTS: usize = 1_000_000;

/// Why a sweep could not be set up, run or written out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// There are more than [`MAX_POINTS`] points.
    #[error("a sweep has at most {MAX_POINTS} points")]
    TooManyPoints,
    /// The points times the draws are more than [`MAX_POINTS`].
    #[error("a sweep has at most {MAX_POINTS} problems")]
    TooManyProblems,
    /// No concept or example has the shape of some point.
    #[error(transparent)]
    Model(#[from] GenerateError),
    /// A table of points has no header.
    #[error("expected a header with the columns m and L")]
    NoHeader,
    /// The row on this line of a table of points is not a point.
    #[error("line {0}: expected whole numbers for m and L")]
    NotAPoint(usize),
    /// A table of points has only its header.
    #[error("there is no point in it")]
    NoPoints,
    /// A finished trial could not be kept.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// A table could not be read or written.
    #[error(transparent)]
    Csv(#[from] csv::Error),
    /// A result could not be serialised.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}
