//! DOT's grammar, down to nodes and edges with the attributes that matter to an automaton.
//!
//! The DOT parsers on crates.io give no line for a node or an edge, which our errors need.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::lexer::{Lexer, Token};
use crate::format::{ParseError, ParseErrorKind};
use crate::{LimitError, MAX_TRANSITIONS};

/// How deep subgraphs may nest. It bounds the parser's stack.
const MAX_NESTING: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Label<'a> {
    pub text: Cow<'a, str>,
    /// Whether it is HTML with tags.
    pub is_markup: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes<'a> {
    pub label: Option<Label<'a>>,
    pub xlabel: Option<Cow<'a, str>>,
    pub comment: Option<Cow<'a, str>>,
    pub shape: Option<Cow<'a, str>>,
    pub style: Option<Cow<'a, str>>,
    pub peripheries: Option<Cow<'a, str>>,
}

#[derive(Debug)]
pub struct Node<'a> {
    pub name: Cow<'a, str>,
    pub attributes: Attributes<'a>,
}

/// Its ends are positions in [`Graph::nodes`].
#[derive(Debug)]
pub struct Edge<'a> {
    pub from: usize,
    pub to: usize,
    pub label: Option<Label<'a>>,
    pub xlabel: Option<Cow<'a, str>>,
    pub is_invisible: bool,
    pub line: usize,
}

/// Nodes and edges in the order of their first mention. Text keeps its escapes.
#[derive(Debug, Default)]
pub struct Graph<'a> {
    pub name: Cow<'a, str>,
    /// Whether it allows only one edge from a node to another.
    pub is_strict: bool,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

/// What `node [...]` and `edge [...]` have set in a pair of braces.
#[derive(Clone, Default)]
struct Defaults<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
}

/// Positions in [`Graph::nodes`]. Most statements have one or two.
type Nodes = SmallVec<[usize; 2]>;

/// A short name lies in its key, so that looking it up does not go back to the text.
type Name = SmallVec<[u8; 16]>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    line: usize,
    graph: Graph<'a>,
    positions: HashMap<Name, u32>,
}

pub fn parse(text: &str) -> Result<Graph<'_>, ParseError> {
    let mut lexer = Lexer::new(text);
    let (token, line) = lexer.next()?;
    let mut parser = Parser {
        lexer,
        token,
        line,
        graph: Graph::default(),
        positions: HashMap::new(),
    };
    parser.graph.is_strict = parser.eat_keyword("strict")?;
    if !parser.eat_keyword("digraph")? {
        return Err(parser.unexpected("a model in JSON, DOT, AT&T text, or a grammar"));
    }
    parser.block(Defaults::default(), 0)?;
    parser.eat(";")?;
    if parser.token == Token::End {
        Ok(parser.graph)
    } else {
        Err(parser.unexpected("the end of the file"))
    }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>, ParseError> {
        let (token, line) = self.lexer.next()?;
        self.line = line;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn unexpected(&self, expected: &'static str) -> ParseError {
        ParseErrorKind::unexpected(expected, self.token.text()).at(self.line)
    }

    #[inline(always)]
    fn eat(&mut self, mark: &str) -> Result<bool, ParseError> {
        if self.token == Token::Mark(mark) {
            self.advance().map(|_| true)
        } else {
            Ok(false)
        }
    }

    fn eat_keyword(&mut self, keyword: &str) -> Result<bool, ParseError> {
        if self.token.is_keyword(keyword) {
            self.advance().map(|_| true)
        } else {
            Ok(false)
        }
    }

    fn id(&mut self, expected: &'static str) -> Result<Cow<'a, str>, ParseError> {
        let mut id = match &mut self.token {
            Token::Bare(word) | Token::Markup(word) => Cow::Borrowed(*word),
            Token::Text(text) => std::mem::take(text),
            _ => return Err(self.unexpected(expected)),
        };
        self.advance()?;
        while self.eat("+")? {
            let Token::Text(more) = &self.token else {
                return Err(self.unexpected("a quoted string"));
            };
            id.to_mut().push_str(more);
            self.advance()?;
        }
        Ok(id)
    }

    /// An optional name, then statements in braces. Returns the nodes that they mention.
    fn block(&mut self, mut defaults: Defaults<'a>, depth: usize) -> Result<Nodes, ParseError> {
        self.within_limit(LimitError::check(
            "the graph",
            depth,
            MAX_NESTING,
            "nested subgraphs",
        ))?;
        if self.token != Token::Mark("{") {
            let name = self.id("{")?;
            if depth == 0 {
                self.graph.name = name;
            }
        }
        if !self.eat("{")? {
            return Err(self.unexpected("{"));
        }
        let mut mentioned = Nodes::new();
        while !self.eat("}")? {
            if self.eat_keyword("node")? {
                self.attributes(&mut defaults.node)?;
            } else if self.eat_keyword("edge")? {
                self.attributes(&mut defaults.edge)?;
            } else if self.eat_keyword("graph")? {
                self.attributes(&mut Attributes::default())?;
            } else if !self.eat(";")? {
                let nodes = self.statement(&defaults, depth)?;
                // Only a subgraph can be the end of an edge.
                if depth > 0 {
                    mentioned.extend(nodes);
                }
            }
        }
        mentioned.sort_unstable();
        mentioned.dedup();
        Ok(mentioned)
    }

    fn within_limit(&self, check: Result<(), LimitError>) -> Result<(), ParseError> {
        check.map_err(|limit| ParseErrorKind::from(limit).at(self.line))
    }

    /// Nodes or a chain of edges, with their attributes. Returns the nodes that it mentions.
    fn statement(&mut self, defaults: &Defaults<'a>, depth: usize) -> Result<Nodes, ParseError> {
        let line = self.line;
        let mut ends: SmallVec<[Nodes; 2]> = smallvec![self.end(defaults, depth)?];
        while self.eat("->")? {
            ends.push(self.end(defaults, depth)?);
        }
        if let [nodes] = &ends[..] {
            let mut given = Attributes::default();
            self.attributes(&mut given)?;
            nodes
                .iter()
                .for_each(|&node| self.graph.nodes[node].attributes.update(given.clone()));
        } else {
            let mut attributes = defaults.edge.clone();
            self.attributes(&mut attributes)?;
            for pair in ends.windows(2) {
                let count = self
                    .graph
                    .edges
                    .len()
                    .saturating_add(pair[0].len().saturating_mul(pair[1].len()));
                self.within_limit(LimitError::check(
                    "the graph",
                    count,
                    MAX_TRANSITIONS,
                    "edges",
                ))?;
                for &from in &pair[0] {
                    let edge = |&to| Edge {
                        from,
                        to,
                        label: attributes.label.clone(),
                        xlabel: attributes.xlabel.clone(),
                        is_invisible: attributes.is_invisible(),
                        line,
                    };
                    self.graph.edges.extend(pair[1].iter().map(edge));
                }
            }
        }
        Ok(ends.into_iter().flatten().collect())
    }

    /// A subgraph, or nodes separated by commas. A graph's own `name = value` has no nodes.
    fn end(&mut self, defaults: &Defaults<'a>, depth: usize) -> Result<Nodes, ParseError> {
        if self.eat_keyword("subgraph")? || self.token == Token::Mark("{") {
            return self.block(defaults.clone(), depth + 1);
        }
        let mut nodes = Nodes::new();
        loop {
            let name = self.id("a node, or a closing }")?;
            if self.eat("=")? {
                return self.id("a value").map(|_| nodes);
            }
            while self.eat(":")? {
                self.id("a port")?;
            }
            let position = self
                .positions
                .entry(name.as_bytes().into())
                .or_insert_with(|| {
                    self.graph.nodes.push(Node {
                        name,
                        attributes: defaults.node.clone(),
                    });
                    self.graph.nodes.len() as u32 - 1
                });
            nodes.push(*position as usize);
            if !self.eat(",")? {
                return Ok(nodes);
            }
        }
    }

    /// Any number of `[name = value, ...]`.
    fn attributes(&mut self, into: &mut Attributes<'a>) -> Result<(), ParseError> {
        while self.eat("[")? {
            while !self.eat("]")? {
                let name = self.id("an attribute, or a closing ]")?;
                if !self.eat("=")? {
                    return Err(self.unexpected("= after an attribute's name"));
                }
                let is_markup = matches!(self.token, Token::Markup(_));
                let value = Some(self.id("an attribute's value")?);
                match &*name {
                    "label" => into.label = value.map(|text| Label { text, is_markup }),
                    "xlabel" => into.xlabel = value,
                    "comment" => into.comment = value,
                    "shape" => into.shape = value,
                    "style" => into.style = value,
                    "peripheries" => into.peripheries = value,
                    _ => {}
                }
                if !self.eat(",")? {
                    self.eat(";")?;
                }
            }
        }
        Ok(())
    }
}

impl Attributes<'_> {
    pub fn is_invisible(&self) -> bool {
        self.style
            .as_deref()
            .is_some_and(|style| style.contains("invis"))
    }

    fn update(&mut self, given: Self) {
        let Self {
            label,
            xlabel,
            comment,
            shape,
            style,
            peripheries,
        } = given;
        let old = std::mem::take(self);
        *self = Self {
            label: label.or(old.label),
            xlabel: xlabel.or(old.xlabel),
            comment: comment.or(old.comment),
            shape: shape.or(old.shape),
            style: style.or(old.style),
            peripheries: peripheries.or(old.peripheries),
        };
    }
}
