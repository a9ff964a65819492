//! Short prefixes, the kernel and characteristic samples (section 3.1.2).

mod build;
mod check;
mod kernel;

pub use check::Gap;
pub use kernel::{Kernel, Role};
