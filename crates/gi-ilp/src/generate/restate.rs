//! The same problem, stated in the other ways that people would choose.

use std::sync::Arc;

use gi_core::internal::random;
use rand::{Rng, RngExt};

use super::layout::{Layout, Restatement};
use super::problem::{Problem, Split};
use crate::store::{Database, DatabaseBuilder, Tuple, Value, Vocabulary};
use crate::syntax::{Clause, Literal, Term};

const TARGET: &str = "good";
const MEMBERSHIP: &str = "has";
/// The random stream of the stray facts. The examples have those before it.
const STRAY_STREAM: u64 = 6 << 32;
/// Each stray relation between objects: its name, its arity, and the share of examples that have it.
const STRAY_RELATIONS: [(&str, usize, f64); 4] = [
    ("marked", 1, 1.0),
    ("near", 2, 1.0),
    ("touches", 2, 0.5),
    ("between", 3, 0.5),
];
const COLOURS: [&str; 3] = ["red", "green", "blue"];

impl Problem {
    /// The problem as `restatement` has it, with the target to match. One that is restated already
    /// stays as it is. A shared background has the facts of the held-out examples too.
    #[must_use]
    pub fn restated(&self, restatement: Restatement) -> Self {
        if restatement == Restatement::default() || self.restatement != Restatement::default() {
            return self.clone();
        }
        let mut writer = Writer {
            restatement,
            vocabulary: self.vocabulary.clone(),
            background: DatabaseBuilder::default(),
            rng: random::stream(self.seed, STRAY_STREAM),
            examples: 0,
        };
        let train = writer.split(&self.train);
        let test = writer.split(&self.test);
        if restatement.strays {
            let fact = Literal::new("made_by", [Term::Atom("generator".into())]);
            writer.background.add_literal(&mut writer.vocabulary, &fact);
        }
        Self {
            vocabulary: writer.vocabulary,
            target: restated_target(&self.target, restatement.layout),
            background: Arc::new(writer.background.finish()),
            train,
            test,
            seed: self.seed,
            restatement,
        }
    }

    /// `clause` without the literals that say whose its objects are, which any one of them can carry.
    pub(crate) fn without_membership(&self, clause: &Clause) -> Clause {
        let mut clause = clause.clone();
        if self.restatement.layout == Layout::Objects {
            clause
                .body
                .retain(|literal| &*literal.predicate != MEMBERSHIP);
        }
        clause
    }
}

fn restated_target(target: &Clause, layout: Layout) -> Clause {
    let scene = Term::var("S");
    let mut body = target.body.clone();
    match layout {
        Layout::Clauses => return target.clone(),
        Layout::Scenes => {
            for literal in &mut body {
                let args = [scene.clone()]
                    .into_iter()
                    .chain(literal.args.iter().cloned());
                *literal = Literal::new(literal.predicate.clone(), args);
            }
        }
        Layout::Objects => {
            let object = body
                .iter()
                .flat_map(|literal| &literal.args)
                .take(1)
                .cloned();
            let membership = Literal::new(MEMBERSHIP, [scene.clone()].into_iter().chain(object));
            body.insert(0, membership);
        }
    }
    Clause {
        head: Literal::new(TARGET, [scene]),
        body,
    }
}

struct Writer<R> {
    restatement: Restatement,
    vocabulary: Vocabulary,
    background: DatabaseBuilder,
    rng: R,
    /// How many have been written.
    examples: usize,
}

/// A relation's name, its arity, and its tuples end to end.
type Facts = (String, usize, Vec<Value>);

impl<R: Rng> Writer<R> {
    fn split(&mut self, split: &Split) -> Split {
        let mut write = |examples: &[Database]| {
            Vec::from_iter(examples.iter().map(|facts| self.example(facts)))
        };
        Split {
            positives: write(&split.positives),
            negatives: write(&split.negatives),
        }
    }

    fn example(&mut self, example: &Database) -> Database {
        self.examples += 1;
        let name = format!("s{}", self.examples);
        let scene = self.vocabulary.atom(&name);
        let layout = self.restatement.layout;
        let constants = example.constants().values();
        let mut objects = constants.to_vec();
        if layout == Layout::Objects {
            for object in &mut objects {
                *object = self.vocabulary.atom(&format!("{name}_c{}", object.0));
            }
        }
        let object = |value: &Value| objects[constants.partition_point(|other| other < value)];
        let mut relations: Vec<Facts> = Vec::new();
        for (pred, rows) in example.relations() {
            let name = self.vocabulary.signature(pred).0.to_string();
            relations.push((
                name,
                rows.arity(),
                rows.values().iter().map(object).collect(),
            ));
        }
        if layout == Layout::Objects {
            let pairs = objects.iter().flat_map(|&object| [scene, object]);
            relations.push((MEMBERSHIP.to_owned(), 2, pairs.collect()));
        }
        if self.restatement.strays {
            relations.extend(self.strays(&objects));
        }

        let mut body = DatabaseBuilder::default();
        let (facts, head) = match layout {
            Layout::Clauses => (&mut body, example.head.clone()),
            Layout::Scenes | Layout::Objects => {
                let target = self.vocabulary.predicate(TARGET, 1);
                (
                    &mut self.background,
                    Some((target, Tuple::from_slice(&[scene]))),
                )
            }
        };
        let key = Vec::from_iter((layout == Layout::Scenes).then_some(scene));
        for (name, arity, values) in relations {
            let pred = self.vocabulary.predicate(&name, key.len() + arity);
            let rows = values
                .chunks_exact(arity)
                .flat_map(|row| key.iter().chain(row));
            facts.table(pred, key.len() + arity).extend(rows);
        }
        let mut restated = body.finish();
        restated.head = head;
        restated
    }

    /// A stray relation has as many tuples drawn as there are objects.
    fn strays(&mut self, objects: &[Value]) -> Vec<Facts> {
        let rng = &mut self.rng;
        let colours = COLOURS.map(|colour| self.vocabulary.atom(colour));
        let coloured = objects
            .iter()
            .flat_map(|&object| [object, colours[rng.random_range(0..colours.len())]]);
        let mut strays = vec![("colour".to_owned(), 2, coloured.collect())];
        for (name, arity, share) in STRAY_RELATIONS {
            if rng.random_bool(share) {
                let draws =
                    (0..arity * objects.len()).map(|_| objects[rng.random_range(0..objects.len())]);
                strays.push((name.to_owned(), arity, draws.collect()));
            }
        }
        if self.examples == 1 {
            strays.push(("checked".to_owned(), 1, objects[..1].to_vec()));
        }
        strays
    }
}
