//! From a theory of the graphs back to the task's own language.

use gi_core::Stop;
use gi_core::internal::DisjointSets;

use super::graphs::Graphs;
use super::owners::{Column, Origin};
use super::views::{View, is_constant};
use crate::learn::cover::Clauses;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Language, Schema};
use crate::learn::space::Space;
use crate::query::{Arg, Goal, Kind, Var};

impl Graphs {
    /// `theory` in the language of `space`, measured there. A clause that the bias does not allow
    /// loses its last literals, and is left out if it then covers too many negatives.
    pub(super) fn lift(&self, space: &Space<'_>, theory: &Clauses) -> Result<Clauses, Stop> {
        let measure = |bodies: &[Vec<Goal>]| {
            let mut clauses = Vec::new();
            for body in bodies {
                clauses.extend(self.lift_longest(space, body)?);
            }
            Ok(Clauses::measure(space, clauses)?.unwrap_or_default())
        };
        let clauses = theory.hypotheses.iter();
        let mut bodies: Vec<_> = clauses.map(|clause| clause.rule.body.clone()).collect();
        let mut best = measure(&bodies)?;
        // The search never saw the positives that lack a relation, and they may be better off without it.
        for (pred, _) in self
            .views
            .iter()
            .filter(|(_, view)| !view.lacking.is_empty())
        {
            let mut shorter = bodies.clone();
            for body in &mut shorter {
                body.retain(|goal| goal.kind != Kind::Fact(*pred));
            }
            if shorter != bodies && best.keep_better(space, measure(&shorter)?) {
                bodies = shorter;
            }
        }
        Ok(best)
    }

    /// The clause for as much of `body` as the bias has room for.
    fn lift_longest(&self, space: &Space<'_>, body: &[Goal]) -> Result<Option<Hypothesis>, Stop> {
        if let Some(whole) = self.lift_body(space, body) {
            return Ok(Some(whole));
        }
        let mut lengths = (1..body.len()).rev();
        let Some(part) = lengths.find_map(|length| self.lift_body(space, &body[..length])) else {
            return Ok(None);
        };
        let alone = Clauses::measure(space, vec![part.clone()])?.unwrap_or_default();
        let is_useful = alone.quality > 0.0 && space.tolerates(alone.covered, space.noise());
        Ok(is_useful.then_some(part))
    }

    /// The clause for `body`, with as few membership literals as its meaning and the modes need.
    fn lift_body(&self, space: &Space<'_>, body: &[Goal]) -> Option<Hypothesis> {
        let variables = body.iter().flat_map(Goal::vars).map(Var::index).max()? + 1;
        let mut components = DisjointSets::new(variables);
        for goal in body.iter().filter(|goal| goal.kind.pred().is_some()) {
            let roots = Vec::from_iter(goal.vars().map(|var| components.find_mut(var.index())));
            if let [first, second] = roots[..] {
                components.union(first, second);
            }
        }
        let assemble = |members: &[usize]| {
            let goals = Writer::new(self, &space.language, variables).write(body, members);
            let wanted = goals.len();
            let clause = Hypothesis::assemble(&space.language, goals);
            (wanted - clause.len(), clause)
        };
        let required = self
            .membership
            .is_some_and(|membership| membership.required);
        let mut members = Vec::new();
        loop {
            let is_tied = |var: &usize| {
                let root = components.find(*var);
                !required
                    || members
                        .iter()
                        .any(|&member| components.find(member) == root)
            };
            let used = body.iter().flat_map(Goal::vars).map(Var::index);
            let mut choices = Vec::from_iter(used.clone().filter(|var| !is_tied(var)));
            if choices.is_empty() {
                if let (0, clause) = assemble(&members) {
                    return space.within_limits(&clause).then_some(clause);
                }
                choices.extend(used.filter(|var| !members.contains(var)));
            }
            let unplaced = |&var: &usize| assemble(&[&members[..], &[var]].concat()).0;
            let next = choices.into_iter().min_by_key(unplaced)?;
            members.push(next);
        }
    }
}

/// Writes the literals of one clause. Its variables are the head's, then the graph's, then new ones.
struct Writer<'a> {
    graphs: &'a Graphs,
    language: &'a Language,
    next_variable: usize,
    /// The variable for each column that lies between the head and the objects.
    waypoints: Vec<(Column, Arg)>,
    goals: Vec<Goal>,
}

impl<'a> Writer<'a> {
    fn new(graphs: &'a Graphs, language: &'a Language, variables: usize) -> Self {
        Self {
            graphs,
            language,
            next_variable: language.head.len() + variables,
            waypoints: Vec::new(),
            goals: Vec::new(),
        }
    }

    /// The literals for `body`, after one that says of each of `members` whose object it is.
    fn write(mut self, body: &[Goal], members: &[usize]) -> Vec<Goal> {
        let head = self.language.head.len();
        let object = |var: usize| Arg::Var(Var::new(head + var));
        if let Some(membership) = self.graphs.membership {
            let Column { relation, position } = membership.column;
            for &member in members {
                self.add(relation, &[(position, object(member))]);
            }
        }
        for goal in body {
            let args = goal.vars().map(|var| object(var.index()));
            let mut views = self.graphs.views.iter();
            let Some((_, view)) = views.find(|(pred, _)| goal.kind == Kind::Fact(*pred)) else {
                self.goals.push(Goal::new(goal.kind, args));
                continue;
            };
            self.add_view(view, args);
        }
        self.goals
    }

    /// Where no mode has a view's labels as constants beside its objects, tests give them.
    fn add_view(&mut self, view: &View, objects: impl Iterator<Item = Arg>) {
        let pred = self.graphs.sources[view.relation].pred;
        let takes_labels = |schema: &Schema| {
            schema.pred == pred
                && view
                    .labels
                    .iter()
                    .all(|&(at, _)| is_constant(schema.slots[at]))
                && !view
                    .positions
                    .iter()
                    .any(|&at| is_constant(schema.slots[at]))
        };
        let has_mode = self.language.schemas.iter().any(takes_labels);
        let mut given = Vec::from_iter(view.positions.into_iter().zip(objects));
        let mut tests = Vec::new();
        for &(position, label) in &view.labels {
            if has_mode {
                given.push((position, Arg::Const(label)));
            } else {
                let variable = self.fresh();
                given.push((position, variable));
                tests.push(Goal::new(Kind::EQUAL, [variable, Arg::Const(label)]));
            }
        }
        self.add(view.relation, &given);
        self.goals.append(&mut tests);
    }

    /// Adds a literal with the arguments that are `given` by position, and its key.
    fn add(&mut self, relation: usize, given: &[(usize, Arg)]) {
        let source = self.graphs.sources[relation];
        let argument = |position| {
            let given = given.iter().find(|(at, _)| *at == position);
            match (given, source.key.filter(|key| key.position == position)) {
                (Some(&(_, arg)), _) => arg,
                (None, Some(key)) => self.key(key.origin),
                (None, None) => self.fresh(),
            }
        };
        let goal = Goal::new(Kind::Fact(source.pred), (0..source.arity).map(argument));
        self.goals.push(goal);
    }

    /// The variable that holds the constants of `origin`, after the literals that lead to it.
    fn key(&mut self, origin: Origin) -> Arg {
        let column = match origin {
            Origin::Head(argument) => return Arg::Var(Var::new(argument)),
            Origin::Column(column) => column,
        };
        // An object is tied to its example through the other objects of its fact.
        if self
            .graphs
            .membership
            .is_some_and(|own| own.column == column)
        {
            return self.fresh();
        }
        if let Some(&(_, known)) = self.waypoints.iter().find(|known| known.0 == column) {
            return known;
        }
        let waypoint = self.fresh();
        self.waypoints.push((column, waypoint));
        self.add(column.relation, &[(column.position, waypoint)]);
        waypoint
    }

    fn fresh(&mut self) -> Arg {
        self.next_variable += 1;
        Arg::Var(Var::new(self.next_variable - 1))
    }
}
