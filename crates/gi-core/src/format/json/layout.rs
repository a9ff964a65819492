//! Where a saved model has its blanks: a line for each field and for each transition, so that two
//! models can be compared line by line.

use std::io::{Result, Write};

use serde_json::ser::{CompactFormatter, Formatter};

/// The field whose items get a line each.
pub const TABLE_FIELD: &str = "transitions";

#[derive(Default)]
pub struct Layout {
    /// How many objects, and how many lists, are open.
    objects: usize,
    lists: usize,
    /// Whether the last string was [`TABLE_FIELD`]. Symbols come quoted already, and do not count.
    in_table: bool,
    table_has_rows: bool,
}

impl Layout {
    fn in_top_object(&self) -> bool {
        self.objects == 1
    }

    #[inline]
    fn between_rows(&self) -> bool {
        self.in_table && self.lists == 1
    }
}

impl Formatter for Layout {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.objects += 1;
        out.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        if self.in_top_object() {
            out.write_all(b"\n")?;
        }
        self.objects -= 1;
        out.write_all(b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.in_top_object() {
            out.write_all(b"\n  ")?;
        }
        Ok(())
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(if self.in_top_object() { b": " } else { b":" })
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> Result<()> {
        self.in_table = text == TABLE_FIELD;
        out.write_all(text.as_bytes())
    }

    #[inline]
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.lists += 1;
        out.write_all(b"[")
    }

    #[inline]
    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        if self.between_rows() && self.table_has_rows {
            out.write_all(b"\n  ")?;
        }
        self.lists -= 1;
        out.write_all(b"]")
    }

    #[inline]
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        match (self.between_rows(), first) {
            (true, true) => {
                self.table_has_rows = true;
                out.write_all(b"\n    ")
            }
            (true, false) => out.write_all(b",\n    "),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    /// Weights have no exponent, and no point if they are whole.
    #[inline]
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, number: f64) -> Result<()> {
        let count = number as u32;
        if !self.in_top_object() {
            CompactFormatter.write_f64(out, number)
        } else if f64::from(count) == number {
            // Most weights are counts, and integers are several times quicker to write.
            self.write_u32(out, count)
        } else {
            write!(out, "{number}")
        }
    }
}
