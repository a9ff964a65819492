//! Progol's bottom clause: all that the modes can say of one example.

use std::collections::BTreeSet;

use gi_core::{Budget, Stop};
use hashbrown::HashMap;

use super::LearnError;
use super::hypothesis::Hypothesis;
use super::language::{Schema, Slot, Type};
use super::space::{Id, Space};
use crate::query::{Arg, Goal, Kind, Var};
use crate::store::{Database, DatabaseBuilder, Tuple, Value};
use crate::syntax::Clause;
use crate::task::{Task, TaskError};

/// The most literals in a bottom clause. Those of least depth are kept.
const MAX_LITERALS: usize = 10_000;

/// The facts of a bottom clause, each with its schema.
type Saturation<'a> = Vec<(&'a Schema, &'a [Value])>;

impl Task {
    /// The most specific clause that covers `example` within the modes (Muggleton, 1995), with
    /// variables at most `depth` literals away from the head. It has the ordinary literals only, at
    /// most 10,000 of them. `None` if there is no such example.
    ///
    /// ```
    /// use gi_ilp::Task;
    ///
    /// let task = Task::parse("has(t,c). has(c,w). long(c).", "east(t).", "east(w).")?;
    /// let bottom = |depth| task.bottom_clause(0, depth).unwrap().unwrap().to_string();
    /// assert_eq!(bottom(1), "east(A) :- has(A,_).");
    /// assert_eq!(bottom(2), "east(A) :- has(A,B), has(B,_), long(B).");
    /// # Ok::<(), gi_ilp::TaskError>(())
    /// ```
    pub fn bottom_clause(
        &self,
        example: usize,
        depth: usize,
    ) -> Result<Option<Clause>, LearnError> {
        let Some(head) = self.examples.get(example).map(|example| &example.head) else {
            return Ok(None);
        };
        let space = Space::new(self, &Budget::unlimited())?;
        let mut bottom = Hypothesis::most_general(&space.language);
        let mut vars: HashMap<(Value, Type), Var> = HashMap::new();
        for (at, term) in head
            .iter()
            .copied()
            .zip(space.language.head.iter().copied())
            .enumerate()
        {
            bottom.rule.head[at] = Arg::Var(*vars.entry(term).or_insert(Var::new(at)));
        }
        let saturation = space
            .saturate(example as Id, depth)
            .map_err(TaskError::from)?;
        for (schema, row) in saturation {
            let args = schema
                .slots
                .iter()
                .zip(row)
                .map(|(slot, &value)| match *slot {
                    Slot::Input(kind) | Slot::Output(kind) => {
                        Arg::Var(*vars.entry((value, kind)).or_insert_with(|| {
                            bottom.rule.vars += 1;
                            Var::new(bottom.rule.vars - 1)
                        }))
                    }
                    Slot::Constant | Slot::Fixed(_) => Arg::Const(value),
                });
            let goal = Goal::new(Kind::Fact(schema.pred), args);
            if !bottom.rule.body.contains(&goal) {
                bottom.rule.body.push(goal);
            }
        }
        Ok(Some(space.write(&bottom)))
    }
}

impl Space<'_> {
    /// The bottom clause as ground facts. A hypothesis subsumes the clause if it matches them.
    pub(super) fn bottom_facts(&self, seed: Id, depth: usize) -> Result<Database, Stop> {
        let mut facts = DatabaseBuilder::default();
        self.saturate(seed, depth)?
            .into_iter()
            .for_each(|(schema, row)| facts.table(schema.pred, row.len()).extend(row));
        Ok(facts.finish())
    }

    fn saturate(&self, seed: Id, depth: usize) -> Result<Saturation<'_>, Stop> {
        let example = self.example(seed);
        let mut known: hashbrown::HashSet<(Value, Type)> = example
            .head
            .iter()
            .copied()
            .zip(self.language.head.iter().copied())
            .collect();
        let mut saturation = Saturation::new();
        let mut taken = BTreeSet::new();
        let mut recalled = HashMap::<(usize, Tuple), usize>::new();
        for _ in 0..depth {
            let start = saturation.len();
            for (index, schema) in self
                .language
                .schemas
                .iter()
                .enumerate()
                .filter(|(_, schema)| schema.positive)
            {
                self.meter.check()?;
                for row in self
                    .facts(seed)
                    .relation(schema.pred)
                    .into_iter()
                    .flat_map(|rows| rows.rows())
                {
                    let mut inputs = Tuple::new();
                    let mut linked = example.facts.is_some();
                    let mut fits = true;
                    for (slot, &value) in schema.slots.iter().zip(row) {
                        match *slot {
                            Slot::Input(kind) => {
                                fits &= known.contains(&(value, kind));
                                linked = true;
                                inputs.push(value);
                            }
                            Slot::Output(kind) => linked |= known.contains(&(value, kind)),
                            Slot::Fixed(fixed) => fits &= fixed == value,
                            Slot::Constant => {}
                        }
                    }
                    let is_seed = schema.pred == self.task.target && *row == *example.head;
                    if fits
                        && linked
                        && !is_seed
                        && saturation.len() < MAX_LITERALS
                        && taken.insert((index, row))
                    {
                        let recalled = recalled.entry((index, inputs)).or_default();
                        *recalled += 1;
                        if *recalled <= schema.recall {
                            saturation.push((schema, row));
                        }
                    }
                }
            }
            if saturation.len() == start {
                break;
            }
            for (slot, &value) in saturation[start..]
                .iter()
                .flat_map(|(schema, row)| schema.slots.iter().zip(*row))
            {
                if let Slot::Output(kind) = slot {
                    known.insert((value, *kind));
                }
            }
        }
        Ok(saturation)
    }
}
