//! Bit matrices cut into bytes, so that one shuffle looks up the rows of 64 constants.

use super::matrices::Projections;
use super::{CHUNK, Matrices, Word};

/// The bytes of a vector, and so the most constants.
pub(crate) const LANES: usize = 64;
/// The bytes that a row may have. The search is compiled for each.
const WIDTHS: [usize; 5] = [2, 3, 4, 6, 8];

/// One byte of each row of a matrix.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Plane(pub [u8; LANES]);

/// The [`Matrices`] of a database, and after them those of inequality.
#[derive(Clone, Debug)]
pub(crate) struct Planes {
    /// Planes in one matrix.
    pub width: usize,
    pub planes: Vec<Plane>,
    pub projections: Vec<Projections<u64>>,
    pub everything: u64,
    pub selective: bool,
    /// The share of all pairs that a relation has, on average.
    pub density: f32,
}

impl Planes {
    /// `None` if there are more constants than lanes.
    pub(super) fn new<W: Word>(matrices: &Matrices<W>) -> Option<Self> {
        let constants = matrices.everything.count() as usize;
        let width = WIDTHS.into_iter().find(|width| 8 * width >= constants)?;
        let everything = matrices.everything.low_bits();
        let relations = matrices.projections.len();
        let mut planes = vec![Plane([0; LANES]); 2 * (relations + 1) * width];
        let mut put = |matrix: usize, constant: usize, row: u64| {
            let planes = &mut planes[matrix * width..][..width];
            for (plane, byte) in planes.iter_mut().zip(row.to_le_bytes()) {
                plane.0[constant] = byte;
            }
        };
        let mut ones = 0;
        let rows = matrices.rows.as_flattened();
        for (matrix, rows) in rows.chunks(matrices.chunks * CHUNK).enumerate() {
            for (constant, row) in rows[..constants].iter().enumerate() {
                put(matrix, constant, row.low_bits());
                ones += u64::from(row.count());
            }
        }
        for constant in 0..constants {
            put(2 * relations, constant, !u64::bit(constant));
            put(2 * relations + 1, constant, !u64::bit(constant));
        }
        let narrowed = |projections: &Projections<W>| Projections {
            firsts: projections.firsts.low_bits(),
            seconds: projections.seconds.low_bits(),
            loops: projections.loops.low_bits(),
        };
        Some(Self {
            width,
            planes,
            projections: matrices.projections.iter().map(narrowed).collect(),
            everything,
            selective: matrices.selective,
            density: ones as f32 / (2 * relations * constants * constants).max(1) as f32,
        })
    }

    /// The position of inequality among the relations.
    pub(crate) fn inequality(&self) -> usize {
        self.projections.len()
    }

    /// One row of a matrix.
    #[inline]
    pub(crate) fn row(&self, matrix: usize, constant: usize) -> u64 {
        let planes = self.planes[matrix * self.width..][..self.width].iter();
        planes.rfold(0, |row, plane| row << 8 | u64::from(plane.0[constant]))
    }
}
