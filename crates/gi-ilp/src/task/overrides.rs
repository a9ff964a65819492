//! Changing a task's bias from outside its files.

use super::data::Task;

/// Settings that take the place of a task's own [`Bias`](crate::Bias). The default changes nothing.
///
/// ```
/// use gi_ilp::{BiasOverrides, Task};
///
/// let overrides = BiasOverrides { max_literals: Some(3), ..BiasOverrides::default() };
/// let task = overrides.apply(Task::parse("p(a).", "t(a).", "t(b).")?);
/// assert_eq!(task.bias().max_literals, Some(3));
/// # Ok::<(), gi_ilp::TaskError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct BiasOverrides {
    /// The most variables in a clause.
    pub max_variables: Option<usize>,
    /// The most literals in a body.
    pub max_literals: Option<usize>,
    /// The most clauses in a theory.
    pub max_clauses: Option<usize>,
    /// The share of a clause's examples that may be negative. It also lifts a limit on their number.
    pub noise: Option<f64>,
    /// The fewest new positives that a clause must cover.
    pub min_positives: Option<usize>,
    /// Allow negated literals.
    pub negation: bool,
    /// Allow `X \= Y` even where the modes do not declare it.
    pub inequality: bool,
    /// Allow the target in a body.
    pub recursion: bool,
    /// Add the negatives of [`Task::with_closed_world`].
    pub closed_world: bool,
    /// Bound each search by a seed example's bottom clause of this depth.
    pub bottom_depth: Option<usize>,
}

impl BiasOverrides {
    /// `task` with these settings.
    #[must_use]
    pub fn apply(&self, mut task: Task) -> Task {
        let bias = task.bias_mut();
        bias.max_variables = self.max_variables.or(bias.max_variables);
        bias.max_literals = self.max_literals.or(bias.max_literals);
        bias.max_clauses = self.max_clauses.or(bias.max_clauses);
        bias.min_positives = self.min_positives.unwrap_or(bias.min_positives);
        bias.bottom_depth = self.bottom_depth.or(bias.bottom_depth);
        bias.negation |= self.negation;
        bias.inequality |= self.inequality;
        bias.recursion |= self.recursion;
        if self.noise.is_some() {
            bias.noise = self.noise;
            bias.max_negatives = None;
        }
        if self.closed_world {
            task.with_closed_world()
        } else {
            task
        }
    }
}
