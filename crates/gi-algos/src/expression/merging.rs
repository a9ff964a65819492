//! Expressions from state merging, for languages such as `(ab|ba)*` that have loops and no fields.

use gi_core::format::RegexWriter;
use gi_core::{Budget, Dfa, Learner, LimitError, Meter, RegexAcceptor, Sample};

use super::fitting::Fitted;
use crate::{Edsm, KReversible};

/// Larger samples are not merged.
const MAX_SYMBOLS: usize = 500_000;
/// The steps that one learner may take.
const MERGING_STEPS: u64 = 20_000_000;
/// With more characters than this a sample is text, whose fields only negatives can refute.
const FEW_CHARACTERS: usize = 6;
/// So is one that uses its characters less often than this.
const LEAST_USES: usize = 5;
/// The contexts that are tried on positive strings alone.
const CONTEXTS: [usize; 3] = [0, 1, 2];
/// What a character of an expression takes.
const CHARACTER_BITS: f64 = 5.0;
/// How many bits a merged expression must save. It has none of the caution of one made of fields.
const MARGIN_BITS: f64 = 8.0;

/// `fitted`, or else an expression from merging if that describes the sample in fewer bits.
pub fn improve(
    fitted: Result<Fitted, LimitError>,
    sample: &Sample,
    meter: &Meter,
) -> Result<Fitted, LimitError> {
    if sample.symbol_count() > MAX_SYMBOLS {
        return fitted;
    }
    let sample = sample.labelled().distinct();
    let characters = sample.alphabet().len();
    let is_text = characters > FEW_CHARACTERS || sample.symbol_count() < LEAST_USES * characters;
    if is_text && fitted.as_ref().is_ok_and(|fitted| !fitted.is_tightened) {
        return fitted;
    }
    let mut least = match &fitted {
        Ok(fitted) => bits(&fitted.acceptor, &sample) - MARGIN_BITS,
        Err(_) => f64::INFINITY,
    };
    let mut best = fitted;
    let longest = sample.positives().map(<[_]>::len).max().unwrap_or(0);
    // A few negatives leave merging free to accept nearly any text.
    let negatives = sample.negatives().count();
    let is_vouched_for =
        |acceptor: &RegexAcceptor| !is_text || acceptor.regex().to_string().len() <= negatives;
    for dfa in candidates(&sample, is_text, meter) {
        // Without a loop that some string takes, it has learned the strings by heart.
        let loops = dfa.minimize().state_count() <= longest;
        let writer = RegexWriter::new();
        if loops
            && dfa.is_consistent_with(&sample)
            && let Ok(acceptor) = writer.regex_of(&dfa).and_then(RegexAcceptor::new)
            && is_vouched_for(&acceptor)
            && let bits = bits(&acceptor, &sample)
            && bits < least
        {
            least = bits;
            best = Ok(Fitted {
                acceptor,
                outliers: Vec::new(),
                is_tightened: false,
            });
        }
    }
    best
}

fn candidates(sample: &Sample, is_text: bool, meter: &Meter) -> Vec<Dfa> {
    let budget = || -> Budget {
        let left = meter.remaining();
        let steps = left.step_limit().unwrap_or(u64::MAX);
        left.with_steps(steps.min(MERGING_STEPS))
    };
    let mut found = Vec::new();
    if sample.negatives().next().is_some() {
        let learned = Edsm::new().budget(budget()).learn(sample).ok();
        let finished = learned.filter(|learned| learned.stop.is_finished());
        found.extend(finished.map(|learned| learned.model));
    }
    for k in CONTEXTS.into_iter().filter(|_| !is_text) {
        let learned = KReversible::new().k(k).budget(budget()).learn(sample).ok();
        let finished = learned.filter(|learned| learned.stop.is_finished());
        let has_empty = sample.positives().any(<[_]>::is_empty);
        let models = finished.map(|learned| learned.model);
        found.extend(models.filter(|dfa| has_empty || !dfa.accepts_str("")));
    }
    found
}

/// The bits of the expression, and of the positives as even choices along its automaton. What it
/// does not match is spelled out.
fn bits(acceptor: &RegexAcceptor, sample: &Sample) -> f64 {
    let Some(dfa) = acceptor.as_dfa() else {
        return f64::INFINITY;
    };
    let translation = sample.alphabet().translation_to(dfa.alphabet());
    let choice = |state| {
        let choices = dfa.as_nfa().edges(state).len() + usize::from(dfa.is_accepting(state));
        (choices as f64).log2()
    };
    let string_bits = |word: &[gi_core::Symbol]| {
        let mut state = dfa.initial_state();
        let mut bits = choice(state);
        for symbol in word {
            state = dfa.target(state, translation[symbol.index()]?)?;
            bits += choice(state);
        }
        dfa.is_accepting(state).then_some(bits)
    };
    let spelled = |length: usize| (length + 1) as f64 * CHARACTER_BITS;
    let strings = sample.positives();
    let data = strings.map(|word| string_bits(word).unwrap_or_else(|| spelled(word.len())));
    spelled(acceptor.regex().to_string().len()) + data.sum::<f64>()
}
