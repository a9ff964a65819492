//! The sizes and settings of the networks that are tried.

use super::network::Settings;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub states: usize,
    pub batches: usize,
    pub settings: Settings,
}

const fn recipe(
    states: usize,
    batches: usize,
    inertia: f32,
    spread: f32,
    prediction: f32,
) -> Recipe {
    Recipe {
        states,
        batches,
        settings: Settings {
            inertia,
            spread,
            prediction,
        },
    }
}

/// The two networks of each round, cheap ones first; then the list starts again with new seeds.
///
/// No one recipe suits every language. Few states overfit least, and many have the fewest local
/// optima. Predicting the next symbol gives a signal at every position where the strings follow the
/// language's own moves, and only noise where they do not, so each round has it once.
#[rustfmt::skip]
pub const ROUNDS: [[Recipe; 2]; 6] = [
    // States, batches, inertia, spread, and the weight of prediction.
    [recipe(8, 400, 3.5, 1.0, 0.0), recipe(8, 400, 3.5, 1.0, 0.3)],
    [recipe(16, 800, 4.0, 1.0, 0.0), recipe(16, 800, 4.0, 1.0, 0.1)],
    [recipe(32, 1000, 4.0, 1.0, 0.0), recipe(32, 600, 4.0, 1.0, 0.5)],
    [recipe(8, 3000, 3.0, 2.0, 0.0), recipe(16, 1500, 4.0, 0.5, 1.0)],
    [recipe(32, 3000, 2.0, 1.0, 0.0), recipe(32, 1500, 5.0, 1.0, 0.1)],
    [recipe(64, 2000, 3.5, 1.0, 0.0), recipe(64, 800, 5.0, 1.0, 0.3)],
];

/// The two networks that start from a table. Their size follows from its own.
pub const FROM_TABLE: [Recipe; 2] = [recipe(0, 600, 1.0, 1.0, 0.0), recipe(0, 600, 1.0, 1.0, 0.2)];
