//! Drawing transitions by weight, in constant time.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::active::table::Edge;

/// The tickets of a transition of average weight.
const MEAN_TICKETS: f32 = 6.0;

/// Each transition holds tickets in proportion to its weight, and at least one.
#[derive(Debug)]
pub struct Lottery {
    tickets: Vec<Edge>,
}

impl Lottery {
    /// `weights` add up to 1.
    pub fn new(weights: &[f32]) -> Self {
        let total = MEAN_TICKETS * weights.len() as f32;
        let tickets = |(edge, weight): (u32, &f32)| {
            std::iter::repeat_n(Edge(edge), 1 + (weight * total) as usize)
        };
        Self {
            tickets: (0..).zip(weights).flat_map(tickets).collect(),
        }
    }

    pub fn draw(&self, rng: &mut ChaCha8Rng) -> Edge {
        self.tickets[rng.random_range(0..self.tickets.len() as u32) as usize]
    }
}
