//! Placing the last states in every way at once. Each way is one bit, a *lane*, of a wide word, and
//! the negatives are read by all the lanes together.

use std::ops::{BitAnd, BitOr, Not};

use gi_core::{Partition, Stop};

use super::negatives::Negatives;
use super::placement::Placement;
use super::states::{States, members};
use crate::LatticeError;

/// How many states are placed at once, and after at most how many blocks.
const TAIL: usize = 4;
const MAX_HEAD_BLOCKS: usize = 12;
const MAX_BLOCKS: usize = MAX_HEAD_BLOCKS + TAIL;
/// A row of lanes is kept for each symbol of a negative, so longer ones are read the plain way.
const MAX_DEPTH: usize = 1 << 12;
const WORDS: usize = 4;
const WORD_BITS: usize = u64::BITS as usize;
/// What reading a symbol in all the lanes costs, in steps.
const STEPS_A_SYMBOL: u64 = 6;

#[derive(Clone, Copy, Default, PartialEq)]
struct Lanes([u64; WORDS]);

impl Lanes {
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    fn insert(&mut self, lane: usize) {
        self.0[lane / WORD_BITS] |= 1 << (lane % WORD_BITS);
    }

    fn ones(self) -> impl Iterator<Item = usize> {
        (0..WORDS)
            .flat_map(move |word| members(self.0[word]).map(move |bit| WORD_BITS * word + bit))
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Lanes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Lanes {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Some lanes for each block.
type Row = [Lanes; MAX_BLOCKS];

/// Some ways to place the tail, one a lane.
#[derive(Default)]
struct Chunk {
    /// The block of each state of the tail.
    ways: Vec<[usize; TAIL]>,
    /// For each state of the tail, the lanes in which it is in each block.
    in_block: [Row; TAIL],
    /// The lanes in which each block exists, and how many blocks exist in some lane.
    exists: Row,
    block_count: usize,
}

/// Every way to place the tail after `head_blocks` blocks.
fn chunks(head_blocks: usize) -> Vec<Chunk> {
    let mut ways = vec![([0; TAIL], head_blocks)];
    for state in 0..TAIL {
        let choices = |(mut way, count): ([usize; TAIL], usize)| {
            (0..=count).map(move |block| {
                way[state] = block;
                (way, count.max(block + 1))
            })
        };
        ways = ways.into_iter().flat_map(choices).collect();
    }
    // Most chunks then have no new block to test.
    ways.sort_by_key(|way| way.1);
    let chunk = |ways: &[([usize; TAIL], usize)]| {
        let mut chunk = Chunk::default();
        for (lane, &(way, count)) in ways.iter().enumerate() {
            (0..TAIL).for_each(|state| chunk.in_block[state][way[state]].insert(lane));
            chunk.exists[..count]
                .iter_mut()
                .for_each(|lanes| lanes.insert(lane));
            chunk.ways.push(way);
            chunk.block_count = count;
        }
        chunk
    };
    ways.chunks(WORD_BITS * WORDS).map(chunk).collect()
}

/// The quotients of one chunk.
struct Quotients<'a> {
    /// The block of each state before the tail.
    head: &'a [usize],
    chunk: &'a Chunk,
}

impl Quotients<'_> {
    /// The lanes of `row` in the block of `state`.
    #[inline]
    fn get(&self, row: &Row, state: usize) -> Lanes {
        let Some(in_tail) = state.checked_sub(self.head.len()) else {
            return row[self.head[state]];
        };
        let pairs = row[..self.chunk.block_count]
            .iter()
            .zip(&self.chunk.in_block[in_tail]);
        pairs.fold(Lanes::default(), |all, (&reached, &is_there)| {
            all | reached & is_there
        })
    }

    /// Adds `lanes` to the blocks of `states`.
    #[inline]
    fn add(&self, row: &mut Row, states: States, lanes: Lanes) {
        for state in members(states) {
            let Some(in_tail) = state.checked_sub(self.head.len()) else {
                row[self.head[state]] = row[self.head[state]] | lanes;
                continue;
            };
            let pairs = row[..self.chunk.block_count]
                .iter_mut()
                .zip(&self.chunk.in_block[in_tail]);
            pairs.for_each(|(reached, &is_there)| *reached = *reached | lanes & is_there);
        }
    }

    /// Those of `lanes` that reject every negative when blocks `a` and `b` are one.
    fn compatible(
        &self,
        mut lanes: Lanes,
        (a, b): (usize, usize),
        rows: &mut [Row],
        negatives: &mut Negatives<'_>,
    ) -> Result<Lanes, Stop> {
        let mut at = 0;
        let mut steps = 0;
        while let Some(&node) = negatives.nodes.get(at).filter(|_| !lanes.is_empty()) {
            let (above, below) = rows.split_at_mut(node.depth);
            let row = &mut below[0];
            let mut any = Lanes::default();
            row[..self.chunk.block_count].fill(Lanes::default());
            if let Some(before) = above.last() {
                let (readers, targets) = &negatives.successors[node.symbol];
                for state in members(*readers) {
                    let moving = self.get(before, state);
                    self.add(row, targets[state], moving);
                    any = any | moving;
                }
            } else {
                self.add(row, negatives.initial, lanes);
                any = lanes;
            }
            row[a] = row[a] | row[b];
            row[b] = row[a];
            if node.is_negative {
                lanes = members(negatives.accepting)
                    .fold(lanes, |lanes, state| lanes & !self.get(row, state));
            }
            at = if (any & lanes).is_empty() {
                node.skip
            } else {
                at + 1
            };
            steps += STEPS_A_SYMBOL;
        }
        negatives.pay(steps).map(|()| lanes)
    }
}

/// The chunks for each number of blocks, made when first needed, and room to read in.
#[derive(Default)]
pub(super) struct Tails {
    chunks: [Vec<Chunk>; MAX_HEAD_BLOCKS + 1],
    rows: Vec<Row>,
}

impl Tails {
    /// Whether the states from `next` on can be placed at once.
    pub fn suits(placement: &Placement, next: usize, negatives: &Negatives<'_>) -> bool {
        next + TAIL == placement.block.len()
            && (1..=MAX_HEAD_BLOCKS).contains(&(placement.leaders.count_ones() as usize))
            && negatives.depth() <= MAX_DEPTH
    }

    /// Gives `found` each way to place the tail that is compatible and maximal.
    pub fn complete(
        &mut self,
        placement: &Placement,
        negatives: &mut Negatives<'_>,
        found: &mut dyn FnMut(Partition) -> Result<(), LatticeError>,
    ) -> Result<(), LatticeError> {
        let leaders = Vec::from_iter(members(placement.leaders));
        let number = |block: &States| {
            (placement.leaders & ((1 << block.trailing_zeros()) - 1)).count_ones() as usize
        };
        let head = Vec::from_iter(
            placement.block[..placement.block.len() - TAIL]
                .iter()
                .map(number),
        );
        let is_known_conflict = |&(a, b): &(usize, usize)| {
            leaders
                .get(b)
                .is_some_and(|&later| placement.conflicts[later] >> leaders[a] & 1 == 1)
        };
        if self.chunks[leaders.len()].is_empty() {
            self.chunks[leaders.len()] = chunks(leaders.len());
            self.rows.resize(negatives.depth() + 1, Row::default());
        }
        for chunk in &self.chunks[leaders.len()] {
            let quotients = Quotients { head: &head, chunk };
            let mut lanes = chunk.exists[0];
            for (near, in_block) in placement.near[head.len()..].iter().zip(&chunk.in_block) {
                let barred = leaders
                    .iter()
                    .zip(in_block)
                    .filter(|&(leader, _)| near >> leader & 1 == 0);
                lanes = barred.fold(lanes, |lanes, (_, &is_there)| lanes & !is_there);
            }
            lanes = quotients.compatible(lanes, (0, 0), &mut self.rows, negatives)?;
            // Late blocks are small, and so the likeliest to merge.
            let pairs = (0..chunk.block_count)
                .rev()
                .flat_map(|b| (0..b).rev().map(move |a| (a, b)));
            for (a, b) in pairs.filter(|pair| !is_known_conflict(pair)) {
                if lanes.is_empty() {
                    break;
                }
                lanes = lanes
                    & !quotients.compatible(
                        lanes & chunk.exists[b],
                        (a, b),
                        &mut self.rows,
                        negatives,
                    )?;
            }
            lanes.ones().try_for_each(|lane| {
                found(Partition::from_keys(head.iter().chain(&chunk.ways[lane])))
            })?;
        }
        Ok(())
    }
}
