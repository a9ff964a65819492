//! Prolog's standard operators, the `#` of mode declarations, and those that a text declares.

use hashbrown::HashMap;

use super::Name;

/// An operator's priority, and the highest priorities that its operands may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operator {
    pub priority: u16,
    pub left: u16,
    pub right: u16,
}

/// The priority of a whole clause.
pub(super) const CLAUSE: u16 = 1200;
/// The priority of the comma; arguments lie just below it.
pub(super) const COMMA: u16 = 1000;
/// The priority of comparisons.
pub(super) const COMPARISON: u16 = 700;

const fn xfx(priority: u16) -> Option<Operator> {
    Some(Operator {
        priority,
        left: priority - 1,
        right: priority - 1,
    })
}

const fn xfy(priority: u16) -> Option<Operator> {
    Some(Operator {
        priority,
        left: priority - 1,
        right: priority,
    })
}

const fn yfx(priority: u16) -> Option<Operator> {
    Some(Operator {
        priority,
        left: priority,
        right: priority - 1,
    })
}

pub(super) fn infix(name: &str) -> Option<Operator> {
    match name {
        ":-" | "-->" => xfx(CLAUSE),
        ";" | "|" => xfy(1100),
        "->" | "*->" => xfy(1050),
        "=" | "\\=" | "==" | "\\==" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" | "is" | "=.."
        | "@<" | "@>" | "@=<" | "@>=" | "=@=" | "\\=@=" | "as" => xfx(COMPARISON),
        "+" | "-" | "/\\" | "\\/" | "xor" => yfx(500),
        "*" | "/" | "//" | "mod" | "rem" | "div" | "<<" | ">>" => yfx(400),
        "**" => xfx(200),
        "^" | ":" => xfy(200),
        _ => None,
    }
}

pub(super) fn prefix(name: &str) -> Option<Operator> {
    match name {
        ":-" | "?-" => xfx(CLAUSE),
        "dynamic" | "discontiguous" | "multifile" | "table" | "initialization"
        | "meta_predicate" => xfx(1150),
        "\\+" | "not" => xfy(900),
        "+" | "-" | "\\" | "#" => xfy(200),
        _ => None,
    }
}

pub(super) fn is_operator(name: &str) -> bool {
    infix(name).is_some() || prefix(name).is_some()
}

/// The operators of CLP(FD). They are read, but never written.
fn constraint(name: &str) -> Option<Operator> {
    match name {
        "#<==>" => yfx(760),
        "#==>" => xfy(750),
        "#<==" => yfx(750),
        "#\\/" => yfx(740),
        "#/\\" => yfx(720),
        "#=" | "#\\=" | "#<" | "#>" | "#=<" | "#>=" | "in" | "ins" => xfx(COMPARISON),
        ".." => xfx(450),
        _ => None,
    }
}

/// The standard operators, with the changes that `op/3` has made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operators {
    prefix: HashMap<Name, Option<Operator>>,
    infix: HashMap<Name, Option<Operator>>,
    postfix: HashMap<Name, Option<Operator>>,
}

impl Operators {
    /// Obeys `op(priority, kind, name)`, if it is valid.
    pub(crate) fn declare(&mut self, priority: i64, kind: &str, name: &Name) -> Option<()> {
        let priority = u16::try_from(priority).ok().filter(|&own| own <= CLAUSE)?;
        let (table, make): (_, fn(u16) -> Option<Operator>) = match kind {
            "fx" => (&mut self.prefix, xfx),
            "fy" => (&mut self.prefix, xfy),
            "xfx" => (&mut self.infix, xfx),
            "xfy" => (&mut self.infix, xfy),
            "yfx" => (&mut self.infix, yfx),
            "xf" => (&mut self.postfix, xfx),
            "yf" => (&mut self.postfix, yfx),
            _ => return None,
        };
        table.insert(
            name.clone(),
            (priority > 0).then(|| make(priority)).flatten(),
        );
        Some(())
    }

    pub(super) fn prefix(&self, name: &str) -> Option<Operator> {
        self.prefix
            .get(name)
            .map_or_else(|| prefix(name), |own| *own)
    }

    pub(super) fn infix(&self, name: &str) -> Option<Operator> {
        let standard = || infix(name).or_else(|| constraint(name));
        self.infix.get(name).map_or_else(standard, |own| *own)
    }

    pub(super) fn postfix(&self, name: &str) -> Option<Operator> {
        *self.postfix.get(name)?
    }
}
