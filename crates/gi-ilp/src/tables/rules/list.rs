//! An ordered list of rules, in the names of tables and columns.

use crate::syntax::{Float, Name, Term};
use crate::tables::cell::Scale;
use crate::tables::table::{ForeignKey, qualified};

/// Sums are rounded to this many decimals, so that the order of their terms does not matter.
pub(in crate::tables) const SUM_DECIMALS: i32 = 6;

/// An ordered list of rules that predicts a column. The first rule that holds for a row gives its
/// class, and the last one always holds.
///
/// It displays as, and parses from, Prolog. It names tables and columns, and so applies to any
/// tables that have those.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleList {
    pub(in crate::tables) table: Name,
    pub(in crate::tables) column: Name,
    /// The columns that name a row in a prediction. Without any, its number does.
    pub(in crate::tables) key: Vec<Name>,
    pub(in crate::tables) rules: Vec<Rule>,
    pub(in crate::tables) default: Class,
}

impl RuleList {
    /// The column that is predicted, as `TABLE.COLUMN`.
    pub fn target(&self) -> String {
        qualified(&self.table, std::slice::from_ref(&self.column))
    }

    /// The number of rules, without the last, which has no conditions.
    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// The class of the rows for which no other rule holds.
    pub fn default_class(&self) -> &str {
        &self.default.text
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::tables) struct Rule {
    pub conditions: Vec<Condition>,
    pub class: Class,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::tables) struct Class {
    pub text: Name,
    /// Whether Prolog and SQL write it without quotes.
    pub is_number: bool,
}

impl Class {
    /// A number stays text if writing it as a number would change its spelling.
    pub fn new(text: &str, may_be_number: bool) -> Self {
        let real = || text.parse().ok().and_then(Float::new).map(Term::Float);
        let number = text.parse().ok().map(Term::Int).or_else(real);
        Self {
            text: text.into(),
            is_number: may_be_number && number.is_some_and(|number| number.to_string() == text),
        }
    }
}

/// Something that holds for a row. Under an aggregate, it may hold in several ways, as in a join.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::tables) enum Condition {
    /// A column passes a test.
    Test(Name, Test),
    /// A column stands in a relation to another, of the same row or of the row that `key` refers to.
    Compare {
        left: Name,
        scale: Scale,
        relation: Relation,
        key: Option<ForeignKey>,
        right: Name,
    },
    /// A related row meets the conditions.
    Join(Join, Vec<Condition>),
    /// The rows that refer to this one by `key`, and meet the conditions, add up to something.
    Aggregate {
        key: ForeignKey,
        conditions: Vec<Condition>,
        function: Function,
        scale: Scale,
        bound: Bound,
    },
    /// The column has a value, which the aggregate around it takes.
    Measured(Name),
}

/// A missing value passes no test.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::tables) enum Test {
    Known,
    OneOf(Vec<Name>),
    Not(Name),
    Bound(Scale, Bound),
}

/// A foreign key, in one direction.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::tables) struct Join {
    pub key: ForeignKey,
    pub to_parent: bool,
}

impl Join {
    pub fn destination(&self) -> &Name {
        if self.to_parent {
            &self.key.parent
        } else {
            &self.key.child
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tables) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub const ALL: [Self; 6] = [
        Self::Less,
        Self::AtMost,
        Self::Equal,
        Self::Unequal,
        Self::AtLeast,
        Self::Greater,
    ];

    /// NaN, which stands for a missing value, is in no relation.
    #[inline]
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left.partial_cmp(&right).is_some_and(|order| order.is_ne()),
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

/// A relation to a finite constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tables) struct Bound {
    pub relation: Relation,
    pub value: f64,
}

impl Bound {
    /// On a count, that there is a row.
    pub const SOME: Self = Self {
        relation: Relation::AtLeast,
        value: 1.0,
    };
    /// On a count, that there is none.
    pub const NONE: Self = Self {
        relation: Relation::AtMost,
        value: 0.0,
    };

    #[inline]
    pub fn holds(self, value: f64) -> bool {
        self.relation.holds(value, self.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tables) enum Function {
    Count,
    Sum,
    Min,
    Max,
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    /// Its value on no rows.
    #[inline]
    pub fn of_nothing(self) -> f64 {
        match self {
            Self::Count | Self::Sum => 0.0,
            Self::Min | Self::Max => f64::NAN,
        }
    }

    /// Its value on the rows of two results together.
    #[inline]
    pub fn merge(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Count | Self::Sum => left + right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }

    /// The value that is compared with a bound.
    #[inline]
    pub fn finish(self, merged: f64) -> f64 {
        let unit = 10f64.powi(SUM_DECIMALS);
        let has_decimals = (merged * unit).abs() < 2f64.powi(f64::MANTISSA_DIGITS as i32);
        if self == Self::Sum && has_decimals {
            (merged * unit).round() / unit
        } else {
            merged
        }
    }
}

/// A number as Prolog and SQL both read it.
pub(super) fn number_term(value: f64) -> Term {
    match Float::new(value) {
        Some(real)
            if value.fract() != 0.0 || value.abs() >= 2f64.powi(f64::MANTISSA_DIGITS as i32) =>
        {
            Term::Float(real)
        }
        _ => Term::Int(value as i64),
    }
}
