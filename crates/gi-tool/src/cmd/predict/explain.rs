//! `gi predict --explain`.

use anyhow::Result;
use gi_core::format::{Legible, SampleFile};
use gi_core::{Explanation, Pfa, Place};
use serde_json::{Value, json};

use super::{END, Sink, UNKNOWN};

struct Explained<'a> {
    /// Its id in a log, or else its line.
    name: String,
    events: Vec<&'a str>,
    explanation: Explanation,
    first_surprise: Option<usize>,
}

impl Explained<'_> {
    fn value(self) -> Value {
        let path = self
            .explanation
            .path
            .iter()
            .map(|state| state.map(|state| state.number()));
        json!({
            "trace": self.name,
            "score": self.explanation.score(),
            "first_surprise": self.first_surprise,
            "events": self.events,
            "event_scores": self.explanation.surprisals,
            "path": Vec::from_iter(path),
        })
    }

    /// The score, the trace, its first surprise, and each event as `state>event:score`.
    fn line(self, line: &mut String) {
        let event = |position: usize| Legible(self.events.get(position).unwrap_or(&END));
        let surprise = self.first_surprise.map_or("-".to_owned(), |position| {
            format!("{position}:{}", event(position))
        });
        *line += &format!(
            "{:.6}\t{}\t{surprise}\t",
            self.explanation.score(),
            Legible(&self.name)
        );
        for (position, (state, surprisal)) in self
            .explanation
            .path
            .iter()
            .zip(&self.explanation.surprisals)
            .enumerate()
        {
            let state = state.map_or(UNKNOWN.to_owned(), |state| state.to_string());
            *line += &format!(
                "{}{state}>{}:{surprisal:.1}",
                if position == 0 { "" } else { " " },
                event(position)
            );
        }
    }
}

pub fn write(pfa: &Pfa, file: &SampleFile, threshold: f64, sink: Sink<'_>) -> Result<()> {
    let explained = file.sample.rows().enumerate().map(|(index, row)| {
        let (Place::Line(line) | Place::Row(line)) = row.place;
        let name = file
            .ids
            .as_ref()
            .map_or_else(|| line.to_string(), |ids| ids[index].clone());
        let events: Vec<&str> = row
            .word
            .iter()
            .map(|&symbol| &file.sample.alphabet()[symbol])
            .collect();
        let explanation = pfa.explain(&events);
        Explained {
            name,
            events,
            first_surprise: explanation.first_surprise(threshold),
            explanation,
        }
    });
    sink.write(explained, Explained::value, Explained::line)
}
