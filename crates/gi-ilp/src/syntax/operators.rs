//! Prolog's standard operators, and the `#` of mode declarations.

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
        "dynamic" | "discontiguous" | "multifile" | "table" | "initialization" => xfx(1150),
        "\\+" | "not" => xfy(900),
        "+" | "-" | "\\" | "#" => xfy(200),
        _ => None,
    }
}

pub(super) fn is_operator(name: &str) -> bool {
    infix(name).is_some() || prefix(name).is_some()
}
