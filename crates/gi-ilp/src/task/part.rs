//! The two sets of examples that a task on disk may have.

use std::fmt;

/// Which examples of a task are meant. It displays as `training` or `held-out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "kebab-case")
)]
pub enum TaskPart {
    /// Those to learn from.
    Training,
    /// Those to test on.
    HeldOut,
}

impl fmt::Display for TaskPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Training => "training",
            Self::HeldOut => "held-out",
        })
    }
}
