//! What a relational learner learns from: examples, background knowledge and a language.

mod background;
mod bias;
mod builder;
mod calls;
mod closed_world;
mod comparisons;
mod computed;
mod data;
mod directives;
mod error;
#[cfg(feature = "files")]
mod files;
mod infer;
mod interned;
mod modes;
mod new_examples;
mod overrides;
mod part;
mod program;
mod restriction;
mod several;
mod templates;
mod warnings;

pub use bias::{Bias, Mode, ModeArg};
pub use builder::TaskBuilder;
pub(crate) use calls::Calls;
pub(crate) use closed_world::other_atoms;
pub(crate) use data::Example;
pub use data::Task;
pub(crate) use directives::indicators;
pub use error::TaskError;
#[cfg(feature = "files")]
pub(crate) use files::with_text;
pub(crate) use infer::Signature;
pub use overrides::BiasOverrides;
pub use part::TaskPart;
pub use restriction::Restriction;
pub use several::Tasks;
