//! A small lattice as a Hasse diagram.

use std::collections::BTreeMap;

use gi_core::format::{Diagram, DrawError, NodeStyle};
use gi_core::{LimitError, Partition, Sample};

use super::Lattice;

/// The largest lattice that is drawn whole: it has 52 elements.
const MAX_WHOLE_STATES: usize = 5;
const MAX_DRAWN_STATES: usize = 16;
const MAX_DRAWN_ELEMENTS: usize = 200;
const OWN_ELEMENT: &str = "what derives from the bottom is a partition of the base's states";

impl Lattice {
    /// A drawing, from the base on the left to the universal automaton on the right, with an arrow
    /// to each direct derivative. The elements of `marked`, such as a [`border`](Self::border), are
    /// filled, and those that accept a negative row of `sample` have a `×`.
    ///
    /// Past five states only the compatible elements are drawn. It fails past 16 states, 200
    /// elements or 600 arrows.
    pub fn to_svg(&self, sample: &Sample, marked: &[Partition]) -> Result<String, DrawError> {
        LimitError::check(
            "the lattice to draw",
            self.state_count(),
            MAX_DRAWN_STATES,
            "states",
        )?;
        let is_compatible =
            |partition: &Partition| self.is_compatible(partition, sample).expect(OWN_ELEMENT);
        let mut diagram = Diagram::new();
        let add = |diagram: &mut Diagram, partition: &Partition| {
            let cross = if is_compatible(partition) { "" } else { " ×" };
            let style = if marked.contains(partition) {
                NodeStyle::Marked
            } else {
                NodeStyle::Plain
            };
            diagram.node(&format!("{partition}{cross}"), style)
        };
        let mut level = BTreeMap::from([(self.bottom(), add(&mut diagram, &self.bottom()))]);
        while !level.is_empty() {
            for (partition, from) in std::mem::take(&mut level) {
                for derivative in self.derivatives(&partition).expect(OWN_ELEMENT) {
                    if self.state_count() <= MAX_WHOLE_STATES || is_compatible(&derivative) {
                        let to = *level
                            .entry(derivative)
                            .or_insert_with_key(|new| add(&mut diagram, new));
                        LimitError::check(
                            "the lattice to draw",
                            to.index() + 1,
                            MAX_DRAWN_ELEMENTS,
                            "elements",
                        )?;
                        diagram.arrow(from, to, "");
                    }
                }
            }
        }
        diagram.to_svg()
    }
}
