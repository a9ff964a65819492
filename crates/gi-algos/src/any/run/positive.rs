//! The options and details of the learners from positive strings.

use gi_core::format::{Legible, SymbolClass};
use gi_core::{Dfa, Learned, Learner, Model, Sample, Smoothing, Stop};

use super::job::{Found, Job, found, found_as};
use crate::any::notice::Notice;
use crate::any::options::{MorphismKind, SetIfGiven};
use crate::any::report::{Details, Summary};
use crate::{
    Alergia, Ecgi, KReversible, KTails, KTestable, Mggi, Renaming, StrictlyPiecewise, TierLocal,
};

/// How many forbidden patterns a summary names.
const SUMMARISED: usize = 20;
/// How many the details list.
const LISTED: usize = 10_000;
/// How many parts MGGI cuts a string into, unless k is given.
const DEFAULT_INTERVALS: usize = 4;

pub fn prefix_tree(sample: &Sample) -> Found {
    Ok(Learned {
        model: Dfa::prefix_tree(&sample.labelled()).into(),
        report: Details::None,
        stop: Stop::Finished,
    })
}

pub fn k_testable(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = KTestable::new()
        .k(job.options.k)
        .budget(job.budget())
        .learn(sample)?;
    let details = Details::Context {
        k: learned.report.k(),
    };
    if !job.options.stochastic {
        return found(learned, |_| details);
    }
    let pfa = learned.report.to_pfa().with_smoothing(Smoothing::BACKOFF)?;
    found_as(learned, |_| pfa.into(), |_| details)
}

pub fn k_reversible(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = KReversible::new()
        .k(job.options.k)
        .budget(job.budget())
        .learn(sample)?;
    found(learned, |partition| Details::Reversible {
        tree_states: partition.state_count(),
        blocks: partition.block_count(),
    })
}

pub fn k_tails(job: &Job<'_>, sample: &Sample) -> Found {
    let k = job.options.k.unwrap_or(KTails::DEFAULT_K);
    let learner = KTails::new()
        .k(k)
        .accepted_tails(job.options.accepted_tails);
    let Ok(learned) = learner.budget(job.budget()).learn(sample);
    found_as(learned, Model::acceptor, |()| Details::Context { k })
}

pub fn mggi(job: &Job<'_>, sample: &Sample) -> Found {
    let k = job.options.k;
    let renaming = match job.options.morphism.unwrap_or_default() {
        MorphismKind::Identity => Renaming::Identity,
        MorphismKind::Run => Renaming::Run,
        MorphismKind::Position => k.map_or(Renaming::Position, Renaming::PositionModulo),
        MorphismKind::Interval => Renaming::Interval(k.unwrap_or(DEFAULT_INTERVALS)),
    };
    let learned = Mggi::new()
        .morphism(renaming)
        .budget(job.budget())
        .learn(sample)?;
    found_as(learned, Model::acceptor, |()| Details::None)
}

pub fn ecgi(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = Ecgi::new().budget(job.budget()).learn(sample)?;
    if !job.options.stochastic {
        return found_as(learned, Model::acceptor, |_| Details::None);
    }
    let pfa = learned
        .report
        .to_pfa()
        .with_smoothing(learned.report.error_rates())?;
    found_as(learned, |_| pfa.into(), |_| Details::None)
}

pub fn alergia(job: &Job<'_>, sample: &Sample) -> Found {
    let smoothing = job.options.smoothing.map(|strength| {
        if strength == 0.0 {
            Smoothing::None
        } else {
            Smoothing::Backoff { strength }
        }
    });
    let learner = Alergia::new()
        .set(Alergia::significance, job.options.alpha)
        .set(Alergia::smoothing, smoothing);
    found(learner.budget(job.budget()).learn(sample)?, Details::from)
}

pub fn strictly_piecewise(job: &Job<'_>, sample: &Sample) -> Found {
    let learned = StrictlyPiecewise::new()
        .k(job.options.k)
        .budget(job.budget())
        .learn(sample)?;
    let spell = |word: Vec<String>| {
        Vec::from_iter(word.iter().map(|name| Legible(name).to_string())).join(" ... ")
    };
    found(learned, |forbidden| {
        let Some(forbidden) = forbidden else {
            return Details::None;
        };
        Details::Piecewise {
            k: forbidden.k(),
            forbidden: forbidden.iter().take(LISTED).collect(),
            more_forbidden: forbidden.iter().len() > LISTED,
            summary: summarise(forbidden.iter().map(spell)),
        }
    })
}

pub fn tier_local(job: &Job<'_>, sample: &Sample) -> Found {
    let given_tier = &job.options.tier;
    let mut learner = TierLocal::new().k(job.options.k).budget(job.budget());
    if !given_tier.is_empty() {
        learner = learner.tier(given_tier);
    }
    let learned = learner.learn(sample)?;
    let alphabet = learned.model.alphabet().clone();
    for name in given_tier {
        if alphabet.symbol(name).is_none() {
            job.tell(Notice::UnseenTierSymbol(name.clone()));
        }
    }
    found(learned, |grammar| {
        let Some(grammar) = grammar else {
            return Details::None;
        };
        let tier = grammar.tier().iter().copied();
        let mut summary = summarise(grammar.forbidden().map(|factor| factor.to_string()));
        let class = SymbolClass::new(&alphabet, tier.clone());
        summary.text = format!("tier: {class}\n{}", summary.text);
        let mut factors = grammar.forbidden();
        Details::Tier {
            k: grammar.k(),
            tier: tier.map(|symbol| alphabet[symbol].to_owned()).collect(),
            forbidden: factors.by_ref().take(LISTED).collect(),
            more_forbidden: factors.next().is_some(),
            summary,
        }
    })
}

fn summarise(mut forbidden: impl Iterator<Item = String>) -> Summary {
    let listed = Vec::from_iter(forbidden.by_ref().take(SUMMARISED));
    let is_partial = listed.len() == SUMMARISED && forbidden.next().is_some();
    let text = if listed.is_empty() {
        "nothing is forbidden, so the model accepts every string of the symbols seen".into()
    } else {
        let more = if is_partial { ", and more" } else { "" };
        format!("forbidden: {}{more}", listed.join(", "))
    };
    Summary { text, is_partial }
}
