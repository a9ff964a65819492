//! The labels of windows, from those of their events.

use std::cmp::Reverse;

use crate::format::SampleReader;
use crate::format::sample::label::LabelColumn;
use crate::{Symbol, Windows};

/// The label of each window of each trace. `events` has the label of each event, trace by trace, and
/// `labels` the first of each trace.
///
/// A window takes a negative label if it has one, and otherwise its rarest. One without any takes its
/// trace's, unless that marks some other event as negative. If only anomalies are marked, the rest is normal.
pub fn label_windows(
    labels: &mut LabelColumn,
    mut events: &[Option<Symbol>],
    lengths: impl Iterator<Item = u32>,
    windows: Windows,
    reader: &SampleReader,
) -> Vec<Option<Symbol>> {
    let negatives = labels.negatives(reader);
    let mut counts = vec![0usize; negatives.len()];
    for label in events.iter().flatten() {
        counts[label.index()] += 1;
    }
    let is_unmarked_normal = !negatives.contains(&false) && events.contains(&None);
    let normal = reader.positive.as_deref().unwrap_or("normal");
    let normal = is_unmarked_normal.then(|| labels.number(normal, 0));
    let severity = |label: &&Symbol| (negatives[label.index()], Reverse(counts[label.index()]));
    let mut rows = Vec::new();
    for (length, &first) in lengths.zip(&labels.rows) {
        let (trace, rest) = events.split_at(length as usize);
        events = rest;
        let is_marked = trace.iter().any(Option::is_some);
        let shared = first.filter(|first| !(is_marked && negatives[first.index()]));
        rows.extend(windows.ranges(trace.len()).map(|range| {
            let worst = trace[range].iter().flatten().max_by_key(severity);
            worst.copied().or(shared).or(normal)
        }));
    }
    rows
}
