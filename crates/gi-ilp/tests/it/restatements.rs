//! A problem in the blind spot is solved however it is stated.

use std::fs;
use std::sync::LazyLock;

use gi_ilp::experiments::competence;
use gi_ilp::generate::{Layout, Problem, RandomModel, Restatement};
use gi_ilp::{Algorithm, Bias, Budget, Clause, Database, Task, Theory};

const LITERALS: usize = 8;
const CONSTANTS: usize = 16;
const EXAMPLES: usize = 40;
/// Several times what the plain problem takes, and far too few for a search by tables.
const STEPS: u64 = 40_000_000;

fn problem() -> Problem {
    let model = RandomModel::new(4, LITERALS, 50, CONSTANTS).unwrap();
    let generator = model.problem().examples_per_class(EXAMPLES);
    generator.generate().unwrap()
}

/// One example. The positives of a split come first, and the training examples before the others.
struct Scene {
    number: usize,
    positive: bool,
    /// Each fact's relation and its two objects, by number.
    edges: Vec<[usize; 3]>,
}

impl Scene {
    fn each_edge(&self, fact: impl Fn(usize, usize, usize, usize) -> String) -> Vec<String> {
        let edges = self.edges.iter();
        edges.map(|&[p, x, y]| fact(self.number, p, x, y)).collect()
    }

    fn each_object(&self, fact: impl Fn(usize, usize) -> String) -> Vec<String> {
        (0..CONSTANTS).map(|x| fact(self.number, x)).collect()
    }

    fn plain(&self) -> Vec<String> {
        self.each_edge(|_, p, x, y| format!("p{p}(c{x},c{y})"))
    }

    fn keyed(&self) -> Vec<String> {
        self.each_edge(|s, p, x, y| format!("p{p}(s{s},c{x},c{y})"))
    }

    fn owned(&self) -> Vec<String> {
        let edges = self.each_edge(|s, p, x, y| format!("p{p}(o{s}_{x},o{s}_{y})"));
        [
            edges,
            self.each_object(|s, x| format!("has(s{s},o{s}_{x})")),
        ]
        .concat()
    }
}

static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(scenes);

fn scenes() -> Vec<Scene> {
    let problem = problem();
    let number = |name: String| name[1..].parse().unwrap();
    let edges = |example: &Database| {
        let clause = example.to_clause(&problem.vocabulary).unwrap();
        let names = clause.body().iter().map(|fact| {
            let args = &fact.args;
            [
                fact.predicate.to_string(),
                args[0].to_string(),
                args[1].to_string(),
            ]
        });
        names.map(|names| names.map(number)).collect()
    };
    let classes = [&problem.train, &problem.test]
        .into_iter()
        .flat_map(|split| [(&split.positives, true), (&split.negatives, false)]);
    let examples =
        classes.flat_map(|(class, positive)| class.iter().map(move |own| (own, positive)));
    let scene = |(number, (example, positive))| Scene {
        number,
        positive,
        edges: edges(example),
    };
    examples.enumerate().map(scene).collect()
}

/// The scenes as `state` writes them: an example, and its part of the background.
fn task(state: impl Fn(&Scene) -> (String, Vec<String>)) -> Task {
    let scenes = &*SCENES;
    let (examples, facts): (Vec<_>, Vec<_>) = scenes.iter().map(state).unzip();
    let background: String = facts
        .iter()
        .flatten()
        .map(|fact| format!("{fact}.\n"))
        .collect();
    let mut builder = Task::builder();
    builder.parse_background(&background).unwrap();
    for (scene, example) in scenes.iter().zip(examples) {
        builder
            .parse_examples(&format!("{example}."), scene.positive)
            .unwrap();
    }
    builder.build().unwrap()
}

fn solve(state: impl Fn(&Scene) -> (String, Vec<String>), bias: impl Fn(&mut Bias)) -> Theory {
    let mut task = task(state);
    bias(task.bias_mut());
    learn(Algorithm::default(), &task)
}

/// Learns from the training scenes. The theory must be one clause, and right on nearly all the others.
fn learn(algorithm: Algorithm, task: &Task) -> Theory {
    let train = task.filter(|at| at < 2 * EXAMPLES);
    let test = task.filter(|at| at >= 2 * EXAMPLES);
    let theory = algorithm
        .learn(&train, 0, Budget::steps(STEPS))
        .unwrap()
        .model;
    let errors = theory.score(&test, &Budget::unlimited()).unwrap().errors();
    assert!(
        errors <= 3 && theory.clauses().len() == 1,
        "{errors} errors: {theory}"
    );
    theory
}

fn over_one_background(facts: impl Fn(&Scene) -> Vec<String>, bias: impl Fn(&mut Bias)) -> Theory {
    solve(
        |scene| (format!("good(s{})", scene.number), facts(scene)),
        bias,
    )
}

fn in_bodies(facts: impl Fn(&Scene) -> Vec<String>) -> Theory {
    solve(
        |scene| (format!("h :- {}", facts(scene).join(",")), Vec::new()),
        inferred,
    )
}

fn inferred(_: &mut Bias) {}

/// Each of `shapes` for every relation, and the `others`.
fn modes(shapes: &[&str], others: &[&str]) -> impl Fn(&mut Bias) + use<> {
    let edges = (0..LITERALS).flat_map(|p| shapes.iter().map(move |shape| format!("p{p}{shape}")));
    let modes = edges.chain(others.iter().map(|&other| other.to_owned()));
    let modes: Vec<_> = modes.map(|mode| mode.parse().unwrap()).collect();
    move |bias| {
        bias.head = vec!["scene".into()];
        bias.modes.clone_from(&modes);
    }
}

fn length(theory: &Theory) -> usize {
    theory
        .clauses()
        .iter()
        .map(Clause::body)
        .map(<[_]>::len)
        .sum()
}

#[test]
fn every_generated_restatement_yields_the_target() {
    let problem = problem();
    for layout in Layout::ALL {
        for strays in [false, true] {
            let restated = problem.restated(Restatement::new(layout).strays(strays));
            let target = Theory::new([restated.target.clone()]);
            let confusion = target.score(&restated.test_task(), &Budget::unlimited());
            assert_eq!(confusion.unwrap().errors(), 0);
            let row =
                competence(&restated, Algorithm::Contrast, None, Budget::steps(STEPS)).unwrap();
            assert!(row.equivalent, "{layout:?} {strays}: {}", row.theory);
        }
    }
}

#[test]
fn one_stray_fact_changes_nothing() {
    let with = |stray: Option<&str>| {
        task(|scene| {
            let mut facts = scene.plain();
            facts.extend(stray.filter(|_| scene.number == 0).map(str::to_owned));
            (format!("h :- {}", facts.join(",")), Vec::new())
        })
    };
    let clean = learn(Algorithm::Contrast, &with(None)).to_string();
    for stray in ["odd(c1)", "odd(c1,c2)", "odd(c1,c2,c3)", "p0(new,newer)"] {
        let task = with(Some(stray));
        for algorithm in [Algorithm::Contrast, Algorithm::default()] {
            assert_eq!(learn(algorithm, &task).to_string(), clean, "{stray}");
        }
    }
}

#[test]
fn every_scene_may_have_a_lone_stray_edge() {
    let facts = |scene: &Scene| {
        let s = scene.number;
        let lone = format!("seen(s{s},c{},c{})", s % CONSTANTS, s * s % CONSTANTS);
        [scene.keyed(), vec![lone]].concat()
    };
    assert_eq!(length(&over_one_background(facts, inferred)), LITERALS);
}

#[test]
fn a_few_labels_may_be_wrong() {
    let facts = |scene: &Scene| match scene.number {
        0 | 1 => SCENES[scene.number + EXAMPLES].plain(),
        EXAMPLES => SCENES[0].plain(),
        _ => scene.plain(),
    };
    in_bodies(facts);
}

#[test]
fn objects_may_have_the_numbers_of_scenes() {
    let fact = |s, p, x, y| format!("p{p}({x},{y},{s})");
    let state = |scene: &Scene| (format!("good({})", scene.number), scene.each_edge(fact));
    assert_eq!(length(&solve(state, inferred)), LITERALS);
}

#[test]
fn a_popper_bias_is_obeyed() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, lines: Vec<String>| {
        fs::write(folder.path().join(name), lines.join(".\n") + ".\n").unwrap();
    };
    let example = |scene: &Scene| {
        let class = if scene.positive { "pos" } else { "neg" };
        format!("{class}(good(s{}))", scene.number)
    };
    let mut bias = vec![format!(
        "head_pred(good,1). type(good,(scene,)). direction(good,(in,)). max_vars(5). max_body({LITERALS})"
    )];
    bias.extend((0..LITERALS).map(|p| {
        format!("body_pred(p{p},3). type(p{p},(scene,thing,thing)). direction(p{p},(in,out,out))")
    }));
    write("bias.pl", bias);
    write("bk.pl", SCENES.iter().flat_map(Scene::keyed).collect());
    let training = &SCENES[..2 * EXAMPLES];
    write("exs.pl", training.iter().map(example).collect());
    let train = Task::open(folder.path()).unwrap();
    let learned = Algorithm::default().learn(&train, 0, Budget::steps(STEPS));
    let theory = learned.unwrap().model;
    let all = task(|scene| (format!("good(s{})", scene.number), scene.keyed()));
    let errors = theory.score(&all, &Budget::unlimited()).unwrap().errors();
    assert_eq!((errors, length(&theory)), (0, LITERALS), "{theory}");
}

#[test]
fn a_pattern_too_long_for_the_bias_is_cut_short() {
    // The modes ask for a membership literal for each of the four objects.
    let mut task = task(|scene| {
        let listed = scene.each_object(|s, x| format!("has(s{s},c{x})"));
        let facts = [scene.keyed(), listed].concat();
        (format!("good(s{})", scene.number), facts)
    });
    modes(&["(+scene,+object,+object)"], &["has(+scene,-object)"])(task.bias_mut());
    task.bias_mut().max_literals = Some(LITERALS + 3);
    task.bias_mut().noise = Some(0.4);
    let learned = Algorithm::Contrast.learn(&task, 0, Budget::steps(STEPS));
    let learned = learned.unwrap();
    assert_eq!(length(&learned.model), LITERALS + 3);
    assert!(learned.report.training.accuracy() > Some(0.7));
}

#[test]
fn the_scene_may_be_any_argument() {
    let fact = |s, p, x, y| match p % 3 {
        0 => format!("p{p}(s{s},c{x},c{y})"),
        1 => format!("p{p}(c{x},s{s},c{y})"),
        _ => format!("p{p}(c{x},c{y},s{s})"),
    };
    let theory = over_one_background(|scene| scene.each_edge(fact), inferred);
    assert_eq!(length(&theory), LITERALS);
}

#[test]
fn a_body_may_repeat_its_head() {
    let example = |scene: &Scene| format!("good(s{}) :- {}", scene.number, scene.keyed().join(","));
    solve(|scene| (example(scene), Vec::new()), inferred);
}

#[test]
fn scenes_objects_and_sizes_may_all_be_numbers() {
    let facts = |scene: &Scene| {
        let object = |x| scene.number * CONSTANTS + x;
        let edges = scene.each_edge(|_, p, x, y| format!("p{p}({},{})", object(x), object(y)));
        [
            edges,
            scene.each_object(|s, x| format!("in({},{s})", object(x))),
            scene.each_object(|s, x| format!("size({},{})", object(x), (7 * s + x * x) % 60)),
        ]
        .concat()
    };
    solve(
        |scene| (format!("good({})", scene.number), facts(scene)),
        inferred,
    );
}

#[test]
fn something_may_lie_between_a_scene_and_its_facts() {
    let facts = |scene: &Scene| {
        let edges = scene.each_edge(|s, p, x, y| format!("p{p}(g{s},c{x},c{y})"));
        [edges, vec![format!("graph(s{0},g{0})", scene.number)]].concat()
    };
    assert_eq!(length(&over_one_background(facts, inferred)), LITERALS + 1);
}

#[test]
fn a_column_may_name_the_relation() {
    let fact = |s, p, x, y| format!("edge(s{s},p{p},c{x},c{y})");
    over_one_background(|scene| scene.each_edge(fact), inferred);
}

#[test]
fn relations_may_be_wider() {
    let fact = |s, p, x, y| match p % 4 {
        0 => format!("p{p}(s{s},c{x},c{y},w{})", (s + x * y) % 3),
        1 => format!("p{p}(f{s}_{x}_{y},s{s},c{x},c{y})"),
        2 => format!("p{p}(s{s},c{x},{}.5,c{y})", (s * x + y) % 90),
        _ => format!(
            "p{p}(s{s},c{x},c{y},c{})",
            (s * s + 7 * x + x * y) % CONSTANTS
        ),
    };
    over_one_background(|scene| scene.each_edge(fact), inferred);
}

#[test]
fn stray_facts_may_join_types_and_bring_objects() {
    let facts = |scene: &Scene| {
        let s = scene.number;
        let strays = [
            format!("p0(s{s},c1,stray{s})"),
            format!("p1(s{s},s{s},c2)"),
            format!("p2(nowhere,c{},c3)", s % CONSTANTS),
            format!("colour(c{},red)", s % CONSTANTS),
        ];
        [scene.keyed(), strays.to_vec()].concat()
    };
    assert_eq!(length(&over_one_background(facts, inferred)), LITERALS);
}

#[test]
fn stray_relations_need_not_be_random() {
    let facts = |scene: &Scene| {
        let copies = scene.edges.iter().filter(|edge| edge[0] == 0);
        let copies = copies
            .map(|[_, x, y]| format!("inverse(c{y},c{x})"))
            .collect();
        let chain = scene.each_object(|_, x| format!("next(c{x},c{})", (x + 1) % CONSTANTS));
        let loops = scene.each_object(|_, x| format!("same(c{x},c{x})"));
        [scene.plain(), copies, chain, loops].concat()
    };
    assert_eq!(length(&in_bodies(facts)), LITERALS);
}

#[test]
fn a_relation_may_be_missing_from_some_examples() {
    let facts = |scene: &Scene| {
        let lacks_one = scene.number == 0 || !scene.positive && scene.number.is_multiple_of(4);
        let lost = format!("p{}(", scene.number % 3);
        let mut facts = scene.plain();
        facts.retain(|fact| !(lacks_one && fact.starts_with(&lost)));
        facts
    };
    in_bodies(facts);
}

#[test]
fn examples_may_differ_in_size() {
    // A disjoint copy of the graph changes no class.
    let facts = |scene: &Scene| {
        let mut facts = scene.plain();
        if scene.number.is_multiple_of(2) {
            facts.extend(scene.each_edge(|_, p, x, y| format!("p{p}(d{x},d{y})")));
        }
        facts
    };
    in_bodies(facts);
}

#[test]
fn modes_decide_how_objects_are_introduced() {
    let outputs = modes(&["(+scene,-object,-object)"], &[]);
    assert_eq!(
        length(&over_one_background(Scene::keyed, outputs)),
        LITERALS
    );

    let listed = |scene: &Scene| {
        [
            scene.keyed(),
            scene.each_object(|s, x| format!("has(s{s},c{x})")),
        ]
        .concat()
    };
    let has = ["has(+scene,-object)"];
    let inputs = modes(&["(+scene,+object,+object)"], &has);
    assert_eq!(length(&over_one_background(listed, inputs)), LITERALS + 4);

    let both_ways = modes(&["(+object,-object)", "(-object,+object)"], &has);
    assert_eq!(
        length(&over_one_background(Scene::owned, both_ways)),
        LITERALS + 1
    );
}

#[test]
fn one_type_and_tight_limits_are_obeyed() {
    let untyped = modes(&["(-scene,-scene)"], &["has(-scene,-scene)"]);
    let bias = |bias: &mut Bias| {
        untyped(bias);
        bias.max_variables = Some(5);
        bias.max_literals = Some(LITERALS + 1);
    };
    assert_eq!(
        length(&over_one_background(Scene::owned, bias)),
        LITERALS + 1
    );
}

#[test]
fn an_attribute_is_not_lost_among_random_relations() {
    let facts = |scene: &Scene| {
        let edges = scene.each_edge(|s, p, x, y| format!("p{p}(s{s},c{x},c{y})"));
        let colour = if scene.number.is_multiple_of(2) {
            "red"
        } else {
            "blue"
        };
        [edges, vec![format!("colour(s{},{colour})", scene.number)]].concat()
    };
    let scenes = &*SCENES;
    let background: String = scenes
        .iter()
        .flat_map(facts)
        .map(|fact| fact + ".\n")
        .collect();
    let class = |first| {
        String::from_iter(
            (first..scenes.len())
                .step_by(2)
                .map(|s| format!("good(s{s}). ")),
        )
    };
    let task = Task::parse(&background, &class(0), &class(1)).unwrap();
    let learned = Algorithm::default()
        .learn(&task, 0, Budget::unlimited())
        .unwrap();
    assert_eq!(learned.model.to_string(), "good(A) :- colour(A,red).\n");
    assert!(learned.report.steps < 2 * STEPS, "{}", learned.report.steps);
}
