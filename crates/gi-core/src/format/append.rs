//! Building long texts. Formatting with `write!` would take most of the time of saving a large model.

use crate::StateId;

/// A part of a text.
pub trait Piece {
    fn append_to(&self, text: &mut String);
}

impl Piece for str {
    #[inline]
    fn append_to(&self, text: &mut String) {
        text.push_str(self);
    }
}

impl Piece for StateId {
    #[inline]
    fn append_to(&self, text: &mut String) {
        text.push_str(itoa::Buffer::new().format(self.number()));
    }
}

/// Appends each piece to a `&mut String`.
macro_rules! append {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        use $crate::format::append::Piece;
        $($piece.append_to($text);)+
    }};
}

pub(crate) use append;
