//! Solving a plan part by part, each with the search that suits it.

use std::ops::ControlFlow;

use gi_core::Stop;

use super::binding::Binding;
use super::instance::Instance;
use super::sparse::{Sparse, Want};
use super::{Count, Dense, Gauge, Leaves};
use crate::query::{Arg, MAX_SLOTS, Network, Part, Plan};
use crate::store::{BitIndex, Database, Value, Vocabulary, Word};

/// The engine behind [`Matcher`](super::Matcher) and the learners.
#[derive(Debug)]
pub(crate) struct Solver<'v> {
    pub vocabulary: &'v Vocabulary,
    pub gauge: Gauge,
    pub dense: Dense,
    binding: Binding,
    sparse: Sparse,
}

impl<'v> Solver<'v> {
    pub(crate) fn new(vocabulary: &'v Vocabulary, gauge: Gauge) -> Self {
        Self {
            vocabulary,
            gauge,
            dense: Dense::default(),
            binding: Binding::default(),
            sparse: Sparse::default(),
        }
    }

    /// The variables' values after [`exists`](Self::exists) has said yes.
    pub(crate) fn witness(&self) -> &[Value] {
        &self.binding.values
    }

    /// Whether `plan`, with its head bound to `head`, has a solution.
    #[inline]
    pub(crate) fn exists(
        &mut self,
        plan: &Plan,
        database: &Database,
        head: &[Value],
    ) -> Result<bool, Stop> {
        self.gauge.begin()?;
        if !self.binding.reset(plan, head) {
            return Ok(false);
        }
        for part in &plan.parts {
            let found = if let Some((network, bits)) = dense_form(part, database) {
                let mut first = FirstSolution([0; MAX_SLOTS]);
                let found = self.dense.search(
                    network,
                    (database, bits),
                    &self.binding.values,
                    &mut self.gauge,
                    &mut first,
                )?;
                if found {
                    write_solution(network, bits, &first.0, &mut self.binding.values);
                }
                found
            } else {
                self.search_sparse(plan, database, part, Want::First)?
            };
            if !found {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn count(&mut self, plan: &Plan, database: &Database, head: &[Value]) -> Count {
        // A partial product is a lower bound only if every part has a solution.
        match self.exists(plan, database, head) {
            Ok(true) => self.binding.reset(plan, head),
            Ok(false) => return Count::Exactly(0),
            Err(_) => return Count::AtLeast(0),
        };
        let mut product = 1u128;
        for part in &plan.parts {
            let mut total = Total(0);
            let outcome = match dense_form(part, database) {
                Some((network, bits)) => self.dense.search(
                    network,
                    (database, bits),
                    &self.binding.values,
                    &mut self.gauge,
                    &mut total,
                ),
                None => self.search_sparse(plan, database, part, Want::Count(&mut total.0)),
            };
            product = product.saturating_mul(total.0.max(1));
            if outcome.is_err() {
                return Count::AtLeast(product);
            }
        }
        Count::new(product, true)
    }

    /// Calls `visit` with the variables' values in each solution, until it breaks.
    pub(crate) fn for_each(
        &mut self,
        plan: &Plan,
        database: &Database,
        head: &[Value],
        visit: &mut dyn FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let all = Part {
            goals: 0..plan.goals.len(),
            network: None,
        };
        let part = match &plan.parts[..] {
            [only] => self.gauge.begin().map(|()| only)?,
            _ if self.exists(plan, database, head)? => &all,
            _ => return Ok(()),
        };
        if !self.binding.reset(plan, head) {
            return Ok(());
        }
        match dense_form(part, database) {
            Some((network, bits)) => {
                let mut each = EachSolution {
                    network,
                    bits,
                    values: self.binding.values.clone(),
                    visit,
                };
                self.dense.search(
                    network,
                    (database, bits),
                    &self.binding.values,
                    &mut self.gauge,
                    &mut each,
                )?
            }
            None => self.search_sparse(plan, database, part, Want::Each(visit))?,
        };
        Ok(())
    }

    fn search_sparse(
        &mut self,
        plan: &Plan,
        database: &Database,
        part: &Part,
        want: Want<'_>,
    ) -> Result<bool, Stop> {
        let instance = Instance {
            vocabulary: self.vocabulary,
            database,
            plan,
        };
        self.sparse.search(
            instance,
            part.goals.clone(),
            &mut self.binding,
            &mut self.gauge,
            want,
        )
    }
}

#[inline]
fn dense_form<'a>(part: &'a Part, database: &'a Database) -> Option<(&'a Network, &'a BitIndex)> {
    let network = part.network.as_ref()?;
    let bits = database.bits()?;
    // From a known value, a few look-ups beat filling in tables of wide rows.
    (network.graph.given == 0 || bits.constants.len() <= 64).then_some((network, bits))
}

#[inline]
fn write_solution(network: &Network, bits: &BitIndex, locals: &[u8], values: &mut [Value]) {
    for (slot, &local) in network.graph.slots.iter().zip(locals) {
        if let Arg::Var(var) = slot {
            values[var.index()] = bits.constants[usize::from(local)];
        }
    }
}

/// Keeps one solution: the number of each slot's constant.
pub(crate) struct FirstSolution(pub [u8; MAX_SLOTS]);

impl Leaves for FirstSolution {
    const FIRST_ONLY: bool = true;

    fn leaf<W: Word>(&mut self, domains: &[W], _: &mut Gauge) -> Result<ControlFlow<()>, Stop> {
        self.0
            .iter_mut()
            .zip(domains)
            .for_each(|(local, domain)| *local = domain.first() as u8);
        Ok(ControlFlow::Break(()))
    }
}

struct Total(u128);

impl Leaves for Total {
    fn leaf<W: Word>(&mut self, domains: &[W], _: &mut Gauge) -> Result<ControlFlow<()>, Stop> {
        let size = domains.iter().fold(1u128, |size, domain| {
            size.saturating_mul(domain.count().into())
        });
        self.0 = self.0.saturating_add(size);
        Ok(ControlFlow::Continue(()))
    }
}

struct EachSolution<'a> {
    network: &'a Network,
    bits: &'a BitIndex,
    values: Vec<Value>,
    visit: &'a mut dyn FnMut(&[Value]) -> ControlFlow<()>,
}

impl Leaves for EachSolution<'_> {
    fn leaf<W: Word>(&mut self, domains: &[W], gauge: &mut Gauge) -> Result<ControlFlow<()>, Stop> {
        let mut left: smallvec::SmallVec<[W; 16]> = domains.into();
        let mut locals = [0; MAX_SLOTS];
        loop {
            gauge.spend(1)?;
            locals
                .iter_mut()
                .zip(&left)
                .for_each(|(local, left)| *local = left.first() as u8);
            write_solution(self.network, self.bits, &locals, &mut self.values);
            if (self.visit)(&self.values).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            // An odometer: the first slot with another value turns, and those before it start over.
            let Some(turning) = left.iter().position(|left| left.count() > 1) else {
                return Ok(ControlFlow::Continue(()));
            };
            left[turning] = left[turning].without_first();
            left[..turning].copy_from_slice(&domains[..turning]);
        }
    }
}
