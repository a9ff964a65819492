//! What follows each run of k − 1 symbols on a tier.

use gi_core::{Alphabet, Dfa, LimitError, MAX_TRANSITIONS, Meter, StateId, Symbol, Transition};
use hashbrown::HashMap;

use crate::positive::subregular::positives::{Halt, Words};

const MAX_CONTEXTS: usize = 1 << 18;
/// The most pairs of a context and a symbol in the table of moves.
const MAX_CELLS: usize = 1 << 20;
const UNSEEN: u32 = u32::MAX;
const SYMBOLS_BETWEEN_CHECKS: usize = 1 << 16;
const OPERATION: &str = "the tier-local automaton";

/// For each symbol of the alphabet, whether it is on the tier.
pub type Tier = [bool];

#[derive(Default)]
pub struct Context {
    /// The last k − 1 symbols on the tier. It is shorter only at the start of a string.
    pub window: Vec<Symbol>,
    /// The symbols of the tier that came next, in order, with the contexts that they lead to.
    pub next: Vec<(Symbol, usize)>,
    /// Whether a string ended here.
    pub is_final: bool,
}

/// The contexts that have been met so far.
struct Growing<'a> {
    tier: &'a Tier,
    k: usize,
    contexts: Vec<Context>,
    numbers: HashMap<Vec<Symbol>, usize>,
}

impl Growing<'_> {
    /// Where `symbol` leads from a context. The move is added if it is new.
    fn target(&mut self, from: usize, symbol: Symbol) -> Result<usize, LimitError> {
        if !self.tier[symbol.index()] {
            return Ok(from);
        }
        let context = &self.contexts[from];
        let at = match context.next.binary_search_by_key(&symbol, |edge| edge.0) {
            Ok(at) => return Ok(context.next[at].1),
            Err(at) => at,
        };
        let mut window = [&context.window[..], &[symbol]].concat();
        if window.len() == self.k {
            window.remove(0);
        }
        let target = *self.numbers.entry(window).or_insert_with_key(|window| {
            self.contexts.push(Context {
                window: window.clone(),
                ..Context::default()
            });
            self.contexts.len() - 1
        });
        LimitError::check(OPERATION, self.contexts.len(), MAX_CONTEXTS, "states")?;
        self.contexts[from].next.insert(at, (symbol, target));
        Ok(target)
    }
}

/// The contexts in order of their first visit. Strings start in the first.
pub struct Contexts(pub Vec<Context>);

impl Contexts {
    /// Reads `words`, and calls `visit` with the context and the position of each of their symbols.
    pub fn new(
        words: &Words<'_>,
        tier: &Tier,
        k: usize,
        meter: &Meter,
        mut visit: impl FnMut(usize, usize),
    ) -> Result<Self, Halt> {
        let mut growing = Growing {
            tier,
            k,
            contexts: vec![Context::default()],
            numbers: HashMap::from([(Vec::new(), 0)]),
        };
        // The search reads the sample a thousand times, so the moves of the first contexts are in a table.
        let symbols = tier.len();
        let mut table = vec![UNSEEN; symbols];
        let mut unpaid = 0;
        for word in words {
            unpaid += word.len();
            if unpaid >= SYMBOLS_BETWEEN_CHECKS {
                meter.spend(std::mem::take(&mut unpaid) as u64)?;
            }
            let mut current = 0;
            for (position, &symbol) in word.iter().enumerate() {
                visit(current, position);
                let cell = current * symbols + symbol.index();
                current = match table.get(cell) {
                    Some(&target) if target != UNSEEN => target as usize,
                    _ => {
                        let target = growing.target(current, symbol)?;
                        table.resize(
                            growing
                                .contexts
                                .len()
                                .saturating_mul(symbols)
                                .min(MAX_CELLS),
                            UNSEEN,
                        );
                        if let Some(cell) = table.get_mut(cell) {
                            *cell = target as u32;
                        }
                        target
                    }
                };
            }
            growing.contexts[current].is_final = true;
        }
        meter.spend(unpaid as u64)?;
        Ok(Self(growing.contexts))
    }

    /// The minimal DFA, in which symbols off the tier leave every state alone.
    pub fn to_dfa(&self, alphabet: &Alphabet, tier: &Tier) -> Result<Dfa, Halt> {
        let erased = Vec::from_iter(alphabet.symbols().filter(|symbol| !tier[symbol.index()]));
        let size = self.0.iter().fold(0usize, |size, context| {
            size.saturating_add(context.next.len() + erased.len())
        });
        LimitError::check(OPERATION, size, MAX_TRANSITIONS, "transitions")?;
        let states = StateId::range(self.0.len()).zip(&self.0);
        let accepting = states
            .clone()
            .filter(|(_, context)| context.is_final)
            .map(|(state, _)| state);
        let transitions = states.flat_map(|(from, context)| {
            let moves = context
                .next
                .iter()
                .map(|&(symbol, to)| (symbol, StateId::from_index(to)));
            let loops = erased.iter().map(move |&symbol| (symbol, from));
            moves
                .chain(loops)
                .map(move |(symbol, to)| Transition::new(from, symbol, to))
        });
        Ok(Dfa::new(
            alphabet.clone(),
            self.0.len(),
            StateId::new(0),
            accepting,
            transitions,
        )?
        .minimize())
    }
}
