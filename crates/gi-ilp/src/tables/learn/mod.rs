//! Learning a list of rules from tables.
//!
//! An *attribute* gives each row one value: a column, perhaps of a parent, or an aggregate over
//! related rows. A *feature* is an attribute with its values on the examples. Two searches take
//! turns. One (`grow`, `cover`) finds the shortest list over the features that there are. The other
//! (`invent`, `climb`, `sweep`) finds the filtered aggregates that would improve that list, which
//! are far too many to list beforehand.

mod attribute;
mod climb;
mod cover;
mod cut;
mod examples;
mod feature;
mod gain;
mod grow;
mod invent;
mod joined;
mod language;
mod list;
mod shape;
mod sweep;

use gi_core::{Budget, Learned, Learner, Meter, Stop};

use self::cover::LEAST_SAVING;
use self::examples::Examples;
use self::feature::Feature;
use self::grow::{Literal, Search};
use self::invent::Inventor;
use self::list::{Clause, List};
use super::column::NULL;
use super::error::TableError;
use super::problem::Problem;
use super::rules::{Rule, RuleList, Scores};

/// Features are sought on a sample of this many rows, or of fewer if they would have more values.
const SEARCH_ROWS: usize = 5_000;
const LEAST_SEARCH_ROWS: usize = 1_000;
const SEARCH_CELLS: usize = 2_000_000;
/// The list is then fitted to up to this many rows, on its own features and on as many others as fit.
const FITTED_ROWS: usize = 100_000;
const FITTED_CELLS: usize = 3_000_000;
/// The steps of the search if the budget has no limit, and those of the fit.
const SEARCH_STEPS: u64 = 1_200_000_000;
const FITTING_STEPS: u64 = 400_000_000;
/// The most times that the two searches take turns.
const MAX_ROUNDS: usize = 8;

/// Learns an ordered list of rules that predicts a column from its own table and the related ones.
///
/// # Guarantees
///
/// Rules join only along keys, and never read the target's column, for any row. The list is the one
/// with the shortest description that the search met, counting its rules and the rows that it gets
/// wrong, so noise needs no setting. It need not be the shortest of all. The same tables and seed
/// give the same list on any number of threads, unless a time limit cuts the search.
///
/// # Costs
///
/// Each aggregate that is kept takes time linear in its tables. The rest runs on samples of bounded
/// size, and without a limit in the budget it ends after about 1.6 billion steps of about 10 ns.
///
/// # Source
///
/// Sequential covering with revision by description length follows Cohen's RIPPER (1995). Climbing
/// over aggregates and their filters follows the complex aggregates of Vens, Ramon and Blockeel (2006).
///
/// The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct RuleLearner {
    pub(super) seed: u64,
    pub(super) budget: Budget,
    max_rules: usize,
    max_conditions: usize,
}

impl Default for RuleLearner {
    fn default() -> Self {
        Self {
            seed: 0,
            budget: Budget::unlimited(),
            max_rules: 256,
            max_conditions: 8,
        }
    }
}

impl RuleLearner {
    /// The learner with its default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed that draws samples and folds, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. When it runs out, the best list so far is the result.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Sets the most rules before the default, which is 256 by default.
    #[must_use]
    pub fn max_rules(mut self, count: usize) -> Self {
        self.max_rules = count;
        self
    }

    /// Sets the most conditions in a rule, which is 8 by default. An aggregate counts as one.
    #[must_use]
    pub fn max_conditions(mut self, count: usize) -> Self {
        self.max_conditions = count;
        self
    }

    fn search<'a>(&self, examples: &'a Examples, meter: &'a Meter) -> Search<'a> {
        Search {
            examples,
            meter,
            max_literals: self.max_conditions,
            max_rules: self.max_rules,
        }
    }

    /// Lets the two searches take turns. Whatever ends them, `list` is the best so far.
    fn alternate(
        &self,
        problem: &Problem,
        examples: &mut Examples,
        list: &mut List,
        meter: &Meter,
    ) -> Result<(), TableError> {
        for attribute in problem.attributes(&[]) {
            let bits = problem.bits(&attribute);
            let feature = Feature::new(problem, attribute, bits, &examples.rows, meter)?;
            if feature.varies() {
                examples.features.push(feature);
            }
        }
        let empty = list.clone();
        // A short budget should give a list too.
        *list = self.search(examples, meter).first_list();
        let mut inventor = Inventor::new(problem, examples, meter)?;
        inventor.add_features(examples, &empty, meter)?;
        *list = self.search(examples, meter).best_list(list.clone());
        for _ in 1..MAX_ROUNDS {
            let before = list.bits;
            if !inventor.add_features(examples, list, meter)? {
                break;
            }
            *list = self.search(examples, meter).best_list(list.clone());
            if list.bits > before - LEAST_SAVING {
                break;
            }
        }
        Ok(meter.spend(0)?)
    }

    /// The list, fitted to more rows than it was found on.
    fn fitted(
        &self,
        problem: &Problem,
        sample: &Examples,
        list: &List,
        meter: &Meter,
    ) -> Result<RuleList, TableError> {
        let mut examples = Examples::draw(problem, FITTED_ROWS, self.seed);
        let mut kept = Vec::from_iter(0..sample.features.len());
        let is_used = |feature: usize| list.literals().any(|literal| literal.feature == feature);
        let bits = |feature: usize| sample.features[feature].bits;
        kept.sort_by(|&left, &right| {
            is_used(right)
                .cmp(&is_used(left))
                .then(bits(left).total_cmp(&bits(right)))
        });
        let used = kept.iter().filter(|&&feature| is_used(feature)).count();
        kept.truncate(used.max(FITTED_CELLS / examples.rows.len()));
        let mut positions = vec![0; sample.features.len()];
        for at in kept {
            positions[at] = examples.features.len();
            let attribute = sample.features[at].attribute.clone();
            examples.features.push(Feature::new(
                problem,
                attribute,
                bits(at),
                &examples.rows,
                meter,
            )?);
        }
        let literal =
            |old: &Literal| Literal::new(&examples, positions[old.feature], old.cut.clone());
        let clause = |old: &Clause| Clause {
            literals: old.literals.iter().map(literal).collect(),
            class: old.class,
        };
        let search = self.search(&examples, meter);
        let list = search.improved(search.list(list.clauses.iter().map(clause).collect()));
        Ok(rule_list(problem, &examples, &list))
    }

    pub(super) fn find(&self, problem: &Problem) -> Result<(RuleList, Stop), TableError> {
        let whole = self.budget.start();
        let meter = self.budget.clone().or_steps(SEARCH_STEPS).start();
        let size = (SEARCH_CELLS / problem.attributes(&[]).len().max(1))
            .clamp(LEAST_SEARCH_ROWS, SEARCH_ROWS);
        let mut examples = Examples::draw(problem, size, self.seed);
        let mut list = List::new(&examples, Vec::new());
        let stop = match self.alternate(problem, &mut examples, &mut list, &meter) {
            Ok(()) => Stop::Finished,
            Err(TableError::Stopped(stop)) => stop,
            Err(error) => return Err(error),
        };
        let found = rule_list(problem, &examples, &list);
        let has_all_rows = examples.rows.len() + problem.unlabelled_count() == problem.labels.len();
        if has_all_rows || whole.spend(meter.spent()).is_err() {
            return Ok((found, stop));
        }
        let left = whole.remaining();
        let steps = left
            .step_limit()
            .unwrap_or(FITTING_STEPS)
            .min(FITTING_STEPS);
        match self.fitted(problem, &examples, &list, &left.with_steps(steps).start()) {
            Ok(fitted) => Ok((fitted, whole.check().err().unwrap_or(stop))),
            Err(TableError::Stopped(stop)) => Ok((found, stop)),
            Err(error) => Err(error),
        }
    }
}

impl Learner<Problem<'_>> for RuleLearner {
    type Model = RuleList;
    /// The scores on the rows that have a class.
    type Report = Scores;
    type Error = TableError;

    fn learn(&self, problem: &Problem<'_>) -> Result<Learned<RuleList, Scores>, TableError> {
        let (model, stop) = self.find(problem)?;
        let report = problem.score(&model, |row| problem.labels[row] != NULL)?;
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}

fn rule_list(problem: &Problem, examples: &Examples, list: &List) -> RuleList {
    let rule = |clause: &Clause| {
        let mut literals = Vec::from_iter(&clause.literals);
        literals.sort_by_key(|literal| literal.feature);
        let mut conditions = Vec::new();
        for literal in literals {
            problem.add_condition(
                &mut conditions,
                &examples.features[literal.feature].attribute,
                &literal.cut,
            );
        }
        Rule {
            conditions,
            class: problem.classes[clause.class].clone(),
        }
    };
    RuleList {
        table: problem.table().name.clone(),
        column: problem.target.clone(),
        key: problem.schema.primary_keys[problem.home].clone(),
        rules: list.clauses.iter().map(rule).collect(),
        default: problem.classes[list.default].clone(),
    }
}
