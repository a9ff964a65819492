//! The ways to state a problem.

use std::fmt;

/// Where an example's facts stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// In its body, as in the paper: `h :- p0(c1,c2), ...`.
    #[default]
    Clauses,
    /// In one background, with the example's name first: `good(s1)` and `p0(s1,c1,c2)`.
    Scenes,
    /// In one background, between objects with names of their own: `good(s1)`, `has(s1,s1_c1)` and
    /// `p0(s1_c1,s1_c2)`.
    Objects,
}

impl Layout {
    /// All the layouts.
    pub const ALL: [Self; 3] = [Self::Clauses, Self::Scenes, Self::Objects];

    /// `clauses`, `scenes` or `objects`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clauses => "clauses",
            Self::Scenes => "scenes",
            Self::Objects => "objects",
        }
    }
}

/// A way to state a problem that changes no example's class. The default is the paper's.
///
/// ```
/// use gi_ilp::generate::{Layout, RandomModel, Restatement};
///
/// let problem = RandomModel::new(4, 8, 100, 22)?.problem().examples_per_class(5).generate()?;
/// let restated = problem.restated(Restatement::new(Layout::Scenes).strays(true));
/// assert!(restated.target.to_string().starts_with("good(S) :- p0(S,"));
/// # Ok::<(), gi_ilp::generate::GenerateError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Restatement {
    pub(super) layout: Layout,
    pub(super) strays: bool,
}

impl Restatement {
    /// This layout, without stray facts.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            strays: false,
        }
    }

    /// Whether to add facts that say nothing of the class: a colour for each object, random
    /// relations of one to three arguments in all or half of the examples, a fact that only one
    /// example has, and one that belongs to none.
    #[must_use]
    pub fn strays(self, strays: bool) -> Self {
        Self { strays, ..self }
    }
}

impl fmt::Display for Restatement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strays = if self.strays { "-strays" } else { "" };
        write!(f, "{}{strays}", self.layout.name())
    }
}
