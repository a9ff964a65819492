//! The labels of state elimination: expressions that share their parts, and factor their choices.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::Regex;

/// A shared expression. Comparing two compares their structure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Expression(Rc<Node>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    shape: Shape,
    size: usize,
    depth: usize,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// A symbol's name, or the separator.
    Text(String),
    /// No part is a sequence. Without parts, it is the empty string.
    Sequence(Vec<Expression>),
    /// Two or more, sorted, of which none is a choice.
    Choice(Vec<Expression>),
    Star(Expression),
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Front,
    Back,
}

impl Expression {
    fn new(shape: Shape) -> Self {
        let (own_size, children) = match &shape {
            Shape::Text(text) => (text.len().max(1), &[][..]),
            Shape::Sequence(parts) | Shape::Choice(parts) => (0, &parts[..]),
            Shape::Star(inner) => (1, std::slice::from_ref(inner)),
        };
        let size = children
            .iter()
            .fold(own_size, |size, child| size.saturating_add(child.size()));
        let depth = children
            .iter()
            .map(|child| child.depth() + 1)
            .max()
            .unwrap_or(0);
        Self(Rc::new(Node { shape, size, depth }))
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// About how long it is when written.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// What it is a sequence of.
    pub fn parts(&self) -> &[Self] {
        match self.shape() {
            Shape::Sequence(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    fn alternatives(&self) -> &[Self] {
        match self.shape() {
            Shape::Choice(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_empty_string(&self) -> bool {
        self.parts().is_empty()
    }

    pub fn text(text: &str) -> Self {
        Self::new(Shape::Text(text.to_owned()))
    }

    pub fn empty_string() -> Self {
        Self::sequence([])
    }

    pub fn sequence<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().flat_map(Self::parts).cloned().collect();
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::new(Shape::Sequence(parts))
        }
    }

    pub fn star(&self) -> Self {
        let unstarred = |part: &Self| {
            if let Shape::Star(inner) = part.shape() {
                inner.clone()
            } else {
                part.clone()
            }
        };
        let inner: Vec<Self> = self
            .alternatives()
            .iter()
            .filter(|part| !part.is_empty_string())
            .map(unstarred)
            .collect();
        if inner.is_empty() {
            self.clone()
        } else {
            Self::new(Shape::Star(Self::choice(&inner)))
        }
    }

    /// The choice among one or more expressions.
    pub fn choice(alternatives: &[Self]) -> Self {
        if let [only] = alternatives {
            return only.clone();
        }
        let mut alternatives: Vec<Self> = alternatives
            .iter()
            .flat_map(Self::alternatives)
            .cloned()
            .collect();
        alternatives.sort();
        alternatives.dedup();
        alternatives = factor(factor(alternatives, End::Front), End::Back);
        if let Some(empty) = alternatives.iter().position(Self::is_empty_string)
            && let Some((at, star)) = alternatives
                .iter()
                .enumerate()
                .find_map(|(at, part)| Some((at, part.as_star()?)))
        {
            alternatives[at] = star;
            alternatives.swap_remove(empty);
        }
        alternatives.sort();
        if alternatives.len() == 1 {
            alternatives.remove(0)
        } else {
            Self::new(Shape::Choice(alternatives))
        }
    }

    pub fn to_regex(&self) -> Regex {
        match self.shape() {
            Shape::Text(text) => Regex::text(text),
            Shape::Sequence(parts) => Regex::sequence(parts.iter().map(Self::to_regex)),
            Shape::Choice(parts) => Regex::choice(parts.iter().map(Self::to_regex)),
            Shape::Star(inner) => inner.to_regex().repeat(0, None),
        }
    }

    /// `x*`, if this is `x*`, `x x*` or `x* x`.
    fn as_star(&self) -> Option<Self> {
        let ends = [self.parts().split_first()?, self.parts().split_last()?];
        let repeats = |(end, rest): &(&Self, &[Self])| matches!(end.shape(), Shape::Star(inner) if rest.is_empty() || inner.parts() == *rest);
        ends.into_iter().find(repeats).map(|(end, _)| end.clone())
    }
}

/// Joins the alternatives that share a part at this end: `a b | a c` becomes `a (b | c)`.
fn factor(alternatives: Vec<Expression>, end: End) -> Vec<Expression> {
    let inward = |whole: &Expression, steps: usize| {
        let parts = whole.parts();
        parts
            .get(if end == End::Front {
                steps
            } else {
                parts.len().checked_sub(steps + 1)?
            })
            .cloned()
    };
    let mut groups: BTreeMap<_, Vec<Expression>> = BTreeMap::new();
    alternatives
        .into_iter()
        .for_each(|whole| groups.entry(inward(&whole, 0)).or_default().push(whole));
    let join = |mut group: Vec<Expression>| {
        if group.len() == 1 {
            return group.remove(0);
        }
        let is_shared = |&steps: &usize| {
            group
                .iter()
                .all(|whole| inward(whole, steps) == inward(&group[0], steps))
        };
        let shared = (0..group[0].parts().len()).take_while(is_shared).count();
        let split = |whole: &Expression| {
            let at = if end == End::Front {
                shared
            } else {
                whole.parts().len() - shared
            };
            let (front, back) = whole.parts().split_at(at);
            [front, back].map(Expression::sequence)
        };
        let differing = usize::from(end == End::Front);
        let mut halves = split(&group[0]);
        halves[differing] = Expression::choice(&Vec::from_iter(
            group.iter().map(|whole| split(whole)[differing].clone()),
        ));
        Expression::sequence(&halves)
    };
    groups.into_values().map(join).collect()
}
