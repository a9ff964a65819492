//! What a relational learner learns from: examples, background knowledge and a language.

mod background;
mod calls;
mod directives;

mod modes;

mod bias;
mod builder;
mod closed_world;
mod comparisons;
mod data;
mod error;
#[cfg(feature = "files")]
mod files;
mod infer;
mod interned;
mod overrides;
mod part;
mod program;
mod restriction;
mod several;
mod warnings;

pub use bias::{Bias, Mode, ModeArg};
pub use builder::TaskBuilder;
pub(crate) use closed_world::other_atoms;
pub(crate) use comparisons::with_comparisons;
pub(crate) use data::Example;
pub use data::Task;
pub use error::TaskError;
#[cfg(feature = "files")]
pub(crate) use files::with_text;
pub(crate) use infer::Signature;
pub use overrides::BiasOverrides;
pub use part::TaskPart;
pub use restriction::Restriction;
pub use several::Tasks;
