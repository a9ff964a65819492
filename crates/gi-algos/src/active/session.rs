//! The teacher that asks a running system: it sends what the tree lacks, and repeats what is in doubt.

use gi_core::{LimitError, Meter, Stop, Symbol};

use super::error::{ExploreError, LogError};
use super::instances::{Context, Interruption, Job, Outcome, Runner};
use super::observations::{Gap, Observations};
use super::recording::{Journal, Recording};
use super::replay::Replay;
use super::teacher::{Halt, Query, Teacher};
use super::tree::{MAX_NODES, Node, Outputs, Tree};
use super::votes::MAX_VOTES;

/// Where an instance stands.
#[derive(Clone, Copy, Debug)]
struct Position {
    node: Node,
    /// The number of the run that it is in.
    run: usize,
}

/// What has been asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub inputs: u64,
    pub resets: u64,
    /// Inputs and resets that the log answered.
    pub replayed: u64,
}

impl Tally {
    pub fn cost(self) -> u64 {
        self.inputs + self.resets
    }

    /// The cost, had there been no log.
    pub fn effort(self) -> u64 {
        self.cost() + self.replayed
    }
}

pub struct Session<'a, E> {
    pub seen: Observations,
    pub tally: Tally,
    /// How many nodes came from old traces.
    pub given: usize,
    /// The cause of [`Halt::Failed`].
    pub error: Option<ExploreError<E>>,
    runner: &'a mut dyn Runner<E>,
    meter: &'a Meter,
    step_limit: Option<u64>,
    positions: Vec<Option<Position>>,
    run_count: usize,
    journal: Option<Box<dyn Journal>>,
    replay: Option<Replay>,
    /// Whether the answers from before the first disagreement have been asked again.
    has_confirmed: bool,
}

impl<'a, E> Session<'a, E> {
    pub fn new(seen: Observations, runner: &'a mut dyn Runner<E>, meter: &'a Meter) -> Self {
        Self {
            given: seen.tree.len(),
            seen,
            tally: Tally::default(),
            error: None,
            positions: vec![None; runner.count()],
            runner,
            meter,
            step_limit: meter.remaining().step_limit(),
            run_count: 0,
            journal: None,
            replay: None,
            has_confirmed: false,
        }
    }

    #[cfg_attr(not(feature = "csv"), expect(dead_code))]
    pub fn keep_log(&mut self, journal: Box<dyn Journal>, recording: Recording) {
        self.journal = Some(journal);
        self.replay = Some(Replay::new(recording));
    }

    /// Stops following the log. It halts the learner if the log has more to tell.
    pub fn leave_log(&mut self) -> Result<(), Halt> {
        let Some(replay) = self.replay.take() else {
            return Ok(());
        };
        self.run_count = replay.run_count();
        self.positions.fill(None);
        let size = self.seen.tree.len();
        if replay.add_rest(&mut self.seen) {
            self.given += self.seen.tree.len() - size;
            return Err(Halt::Revised);
        }
        Ok(())
    }

    pub fn fail(&mut self, error: impl Into<ExploreError<E>>) -> Halt {
        self.error.get_or_insert(error.into());
        Halt::Failed
    }

    /// Asks until no query has a gap.
    fn settle(&mut self, queries: &[Query]) -> Result<(), Halt> {
        loop {
            let mut jobs = Vec::new();
            for query in queries {
                match self.seen.gap(query) {
                    Some(Gap::At(node)) if self.seen.votes.total(node) >= MAX_VOTES => {
                        return Err(self.fail(self.seen.deadlock(node)));
                    }
                    Some(gap) => jobs.extend(self.job(query, gap, &jobs)),
                    None => {}
                }
            }
            if jobs.is_empty() {
                return Ok(());
            }
            jobs.sort_by_key(|job| job.instance);
            self.run(&jobs)?;
        }
    }

    /// The job for an instance that is not `taken`: one that stands on the way to the gap, if any does.
    fn job(&self, query: &Query, gap: Gap, taken: &[Job]) -> Option<Job> {
        let tree = &self.seen.tree;
        let path = Vec::from_iter(tree.path(Node::ROOT, query.inputs()));
        let known = match gap {
            Gap::After(node) => tree.depth(node),
            Gap::At(node) => tree.depth(node).saturating_sub(1),
        };
        let head_start = |instance: usize| {
            let node = self.positions[instance]?.node;
            let depth = tree.depth(node);
            (path[..known].get(depth.checked_sub(1)?) == Some(&node)).then_some(depth)
        };
        let is_free = |&instance: &usize| taken.iter().all(|job| job.instance != instance);
        let free = (0..self.positions.len()).filter(is_free);
        let instance = free.max_by_key(|&instance| head_start(instance))?;
        let done = head_start(instance);

        let lead = self.seen.votes.needed_lead();
        let mut steps = query.steps.clone();
        for (step, &node) in steps.iter_mut().zip(&path) {
            // A stray answer where the right one is known need not end the job.
            if self.seen.is_settled(node, query, step.1, lead) {
                step.1 = None;
            }
        }
        Some(Job {
            instance,
            resets: done.is_none(),
            steps: steps.split_off(done.unwrap_or(0)),
        })
    }

    fn run(&mut self, jobs: &[Job]) -> Result<(), Halt> {
        self.meter.check()?;
        let most: usize = jobs.iter().map(|job| job.steps.len() + 1).sum();
        let size = self.seen.tree.len() + most;
        let operation = "what was asked";
        LimitError::check(operation, size, MAX_NODES, "inputs")
            .and_then(|()| self.seen.tree.check_room(operation, size))
            .map_err(|limit| self.fail(limit))?;
        let starts = self.starts(jobs);
        if let Some(replay) = &self.replay {
            let answer = |(job, start): (_, &Position)| replay.answer(&self.seen, start.run, job);
            let outcomes = Vec::from_iter(jobs.iter().zip(&starts).map(answer));
            return self.take_from_log(jobs, starts, outcomes);
        }
        if self.exceeds_limit(most) {
            return Err(Stop::StepLimit.into());
        }
        let context = Context {
            outputs: &self.seen.outputs,
            meter: self.meter,
            reads_initial_output: self.seen.tree.outputs() == Outputs::InStates,
        };
        let outcomes = self.runner.run(jobs, context);
        // Every answer is kept before the first trouble is reported.
        let mut result = Ok(());
        for ((job, start), outcome) in jobs.iter().zip(starts).zip(outcomes) {
            result = result.and(self.record(job, start, outcome));
        }
        let flushed = self.journal.as_mut().map_or(Ok(()), |log| log.flush());
        result.and(flushed.map_err(|error| self.fail(error)))
    }

    /// Where each job begins. Those that reset begin new runs.
    fn starts(&self, jobs: &[Job]) -> Vec<Position> {
        let mut new_runs = self.run_count..;
        let start = |job: &Job| match self.positions[job.instance] {
            Some(position) if !job.resets => position,
            _ => Position {
                node: Node::ROOT,
                run: new_runs.next().unwrap_or_default(),
            },
        };
        jobs.iter().map(start).collect()
    }

    fn take_from_log(
        &mut self,
        jobs: &[Job],
        starts: Vec<Position>,
        outcomes: Vec<Option<Outcome<E>>>,
    ) -> Result<(), Halt> {
        if outcomes.iter().all(Option::is_none) && jobs.iter().all(|job| job.resets) {
            return self.leave_log();
        }
        let is_whole = outcomes.iter().all(Option::is_some);
        for ((job, start), outcome) in jobs.iter().zip(starts).zip(outcomes) {
            outcome.map_or(Ok(()), |outcome| self.record(job, start, outcome))?;
        }
        // The logged run broke off here, and any that resumed it began with resets.
        if !is_whole {
            self.positions.fill(None);
        }
        Ok(())
    }

    fn exceeds_limit(&self, more: usize) -> bool {
        let cost = self.tally.cost() + more as u64;
        self.step_limit.is_some_and(|limit| cost > limit)
    }

    fn record(&mut self, job: &Job, start: Position, outcome: Outcome<E>) -> Result<(), Halt> {
        let Position { mut node, run } = start;
        let count = outcome.answers.len();
        self.run_count = self.run_count.max(run + 1);
        if let Some(replay) = &mut self.replay {
            replay.advance(run, count);
            self.tally.replayed += count as u64 + u64::from(job.resets);
        } else {
            self.tally.inputs += count as u64;
            self.tally.resets += u64::from(job.resets);
        }
        let inputs = job.steps.iter().map(|step| Some(step.0));
        let initial = outcome.initial.iter().map(|answer| (None, answer));
        for (input, answer) in initial.chain(inputs.zip(&outcome.answers)) {
            node = input.map_or(node, |input| self.seen.tree.extend(node, input));
            let output = self.seen.output_symbol(answer);
            self.seen.observe(node, output);
            let logged = self.log(run, input, output);
            logged.map_err(|error| self.fail(error))?;
        }
        self.positions[job.instance] = Some(Position { node, run });
        let lacks_output = self.seen.tree.outputs() == Outputs::InStates
            && job.resets
            && outcome.initial.is_none();
        match outcome.interruption {
            Some(Interruption::Stopped(stop)) => Err(stop.into()),
            Some(Interruption::Failed { source, in_reset }) => {
                let mut run = self.seen.transcript(node);
                let last = job.steps.get(count).filter(|_| !in_reset);
                run.inputs
                    .extend(last.map(|step| self.seen.inputs[step.0].to_owned()));
                Err(self.fail(ExploreError::System { run, source }))
            }
            None if lacks_output => Err(self.fail(ExploreError::NoInitialOutput)),
            None => Ok(()),
        }
    }

    fn log(&mut self, run: usize, input: Option<Symbol>, output: Symbol) -> Result<(), LogError> {
        let Some(journal) = self.journal.as_mut().filter(|_| self.replay.is_none()) else {
            return Ok(());
        };
        let input = input.map_or("", |input| &self.seen.inputs[input]);
        journal.add(run, input, self.seen.outputs.name(output))
    }

    /// Asks again for everything that was taken at its word.
    fn confirm(&mut self) -> Result<(), Halt> {
        let tree = &self.seen.tree;
        let leaves = Vec::from_iter(tree.leaves());
        for leaves in leaves.chunks(self.width()) {
            let query = |&leaf: &Node| Query::new(self.seen.tree.word(leaf));
            self.settle(&Vec::from_iter(leaves.iter().map(query)))?;
        }
        self.has_confirmed = true;
        Ok(())
    }
}

impl<E> Teacher for Session<'_, E> {
    fn tree(&self) -> &Tree {
        &self.seen.tree
    }

    fn width(&self) -> usize {
        self.positions.len()
    }

    fn ask(&mut self, queries: &[Query]) -> Result<(), Halt> {
        self.seen.trusted = self.seen.tree.len();
        self.settle(queries)?;
        if self.seen.votes.disagreements() > 0 && !self.has_confirmed {
            self.confirm()?;
            self.seen.is_revised = true;
        }
        if std::mem::take(&mut self.seen.is_revised) {
            return Err(Halt::Revised);
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Stop> {
        self.meter.check()
    }
}
