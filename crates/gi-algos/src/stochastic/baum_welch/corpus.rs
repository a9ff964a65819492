//! Strings in the order of a walk through their prefix tree, so that a shared prefix is read once.

use gi_core::{Sample, Symbol};

/// A longer string is cut, since a pass keeps two vectors for each symbol of a piece.
const MAX_PIECE: usize = 2048;
/// A larger corpus is thinned.
const MAX_SIZE: usize = 1 << 20;

/// A string, or a part of a long one.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub symbols: &'a [Symbol],
    pub starts: bool,
    pub ends: bool,
    pub count: u64,
    /// How many symbols it shares with the piece before, if both start alike.
    pub shared: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Corpus<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The nodes of the prefix tree and the ends of pieces: what a pass has to read.
    pub size: usize,
}

impl<'a> Corpus<'a> {
    /// The rows of `sample`, whatever their labels.
    pub fn new(sample: &'a Sample) -> Self {
        let mut pieces = Vec::new();
        for row in sample.rows() {
            let parts = row.word.len().div_ceil(MAX_PIECE).max(1);
            pieces.extend((0..parts).map(|part| Piece {
                symbols: &row.word[part * MAX_PIECE..row.word.len().min((part + 1) * MAX_PIECE)],
                starts: part == 0,
                ends: part + 1 == parts,
                count: row.count.into(),
                shared: None,
            }));
        }
        let key = |piece: &Piece<'a>| (piece.starts, piece.symbols, piece.ends);
        pieces.sort_unstable_by_key(key);
        pieces.dedup_by(|later, kept| {
            let is_repeat = key(later) == key(kept);
            if is_repeat {
                kept.count += later.count;
            }
            is_repeat
        });
        Self::of_sorted(pieces).thinned(MAX_SIZE, 0.5)
    }

    fn of_sorted(mut pieces: Vec<Piece<'a>>) -> Self {
        let mut size = 0;
        let mut previous: Option<Piece<'a>> = None;
        for piece in &mut pieces {
            let alike = previous.filter(|previous| previous.starts == piece.starts);
            piece.shared = alike.map(|previous| {
                let pairs = previous.symbols.iter().zip(piece.symbols);
                pairs.take_while(|(ours, theirs)| ours == theirs).count()
            });
            size += piece.symbols.len() + 1 - piece.shared.unwrap_or(0);
            previous = Some(*piece);
        }
        Self { pieces, size }
    }

    /// A part of about `size` at most. It takes copies at even intervals, so that each prefix keeps
    /// its share; `phase`, from 0 to 1, says where the first is.
    pub fn thinned(&self, size: usize, phase: f64) -> Self {
        /// Fewer copies share less, so the size falls more slowly than their number.
        const UNDERSHOOT: f64 = 0.9;
        // With room for several pieces, the part is never empty.
        let size = size.max(3 * MAX_PIECE);
        let mut thinned = self.clone();
        let mut share = 1.0;
        while thinned.size > size {
            share *= UNDERSHOOT * size as f64 / thinned.size as f64;
            let taken = |copies: u64| (copies as f64 * share + phase) as u64;
            let mut copies = 0;
            let pieces = self.pieces.iter().filter_map(|piece| {
                let before = taken(copies);
                copies += piece.count;
                let count = taken(copies) - before;
                (count > 0).then_some(Piece { count, ..*piece })
            });
            thinned = Self::of_sorted(pieces.collect());
        }
        thinned
    }
}
