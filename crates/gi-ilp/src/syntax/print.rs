//! Terms and clauses as Prolog text that reads back the same.

use std::fmt::{Display, Formatter, Result, Write};

use super::operators::{self, COMPARISON};
use super::{Clause, Interpretation, Literal, Name, Substitution, Term};

fn is_word(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn quoted(f: &mut Formatter<'_>, text: &str, quote: char) -> Result {
    f.write_char(quote)?;
    for character in text.chars() {
        match character {
            '\n' => f.write_str("\\n")?,
            '\t' => f.write_str("\\t")?,
            _ if character == quote || character == '\\' => write!(f, "\\{character}")?,
            _ if character.is_control() => write!(f, "\\x{:x}\\", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char(quote)
}

fn atom(f: &mut Formatter<'_>, name: &str) -> Result {
    if name.starts_with(|first: char| first.is_ascii_lowercase()) && is_word(name) {
        f.write_str(name)
    } else {
        quoted(f, name, '\'')
    }
}

fn variable(f: &mut Formatter<'_>, name: &Name) -> Result {
    let starts_well =
        name.starts_with(|first: char| first.is_uppercase() || first == '_') && &**name != "_";
    if name.is_anonymous() {
        f.write_char('_')
    } else if starts_well
        && name
            .chars()
            .all(|next| next.is_alphanumeric() || next == '_')
    {
        f.write_str(name)
    } else {
        // Variables cannot be quoted, so a name made in code is spelled in hexadecimal.
        f.write_str("V__")?;
        name.bytes().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn separated(f: &mut Formatter<'_>, items: &[impl Display], separator: &str) -> Result {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(separator)?;
        }
        item.fmt(f)?;
    }
    Ok(())
}

fn call(f: &mut Formatter<'_>, name: &str, args: &[Term]) -> Result {
    if args.is_empty() && operators::is_operator(name) {
        f.write_char('(')?;
        atom(f, name)?;
        return f.write_char(')');
    }
    atom(f, name)?;
    if !args.is_empty() {
        f.write_char('(')?;
        separated(f, args, ",")?;
        f.write_char(')')?;
    }
    Ok(())
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Var(name) => variable(f, name),
            Self::Atom(name) => call(f, name, &[]),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => {
                // Prolog wants a fraction before an exponent.
                let text = format!("{:?}", number.get());
                f.write_str(&if text.contains('.') {
                    text
                } else {
                    text.replace('e', ".0e")
                })
            }
            Self::Str(text) => quoted(f, text, '"'),
            Self::Compound(functor, args) => call(f, functor, args),
            Self::List(items, Some(tail)) if items.is_empty() => tail.fmt(f),
            Self::List(items, tail) => {
                f.write_char('[')?;
                separated(f, items, ",")?;
                tail.iter().try_for_each(|tail| write!(f, "|{tail}"))?;
                f.write_char(']')
            }
        }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.negated {
            f.write_str("\\+ ")?;
        }
        match &self.args[..] {
            [left, right]
                if operators::infix(&self.predicate)
                    .is_some_and(|op| op.priority == COMPARISON) =>
            {
                write!(f, "{left} {} {right}", self.predicate)
            }
            args => call(f, &self.predicate, args),
        }
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.head.fmt(f)?;
        if !self.body.is_empty() {
            f.write_str(" :- ")?;
            separated(f, &self.body, ", ")?;
        }
        f.write_char('.')
    }
}

impl Display for Interpretation {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.facts()
            .iter()
            .try_for_each(|fact| writeln!(f, "{fact}."))
    }
}

impl Display for Substitution {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_char('{')?;
        for (index, (name, term)) in self.named().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            variable(f, name)?;
            write!(f, " = {term}")?;
        }
        f.write_char('}')
    }
}
