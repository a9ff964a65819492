//! A trace of a stream, which may still go on.

use std::collections::VecDeque;

use gi_core::Windows;

use super::alarm::{Alarm, Named, Reading};
use super::monitor::Monitor;

/// An end with a lower surprisal, in bits, has a chance above 99%.
const SURE_END: f64 = 0.0145;

pub(super) enum OpenTrace<'a> {
    Whole(Reading<'a>),
    /// It has raised its alarm, and raises no other.
    Reported,
    Windowed {
        windows: Windows,
        /// The last events, up to a window of them.
        recent: VecDeque<Named>,
        length: usize,
    },
}

impl<'a> OpenTrace<'a> {
    pub fn new(monitor: &Monitor<'a>, windows: Option<Windows>) -> Self {
        match windows {
            Some(windows) => Self::Windowed {
                windows,
                recent: VecDeque::new(),
                length: 0,
            },
            None => Self::Whole(Reading::new(monitor.pfa)),
        }
    }

    /// Reads an event, and raises the alarm that need not wait for the next.
    pub fn read(&mut self, monitor: &Monitor<'a>, id: &str, event: &str) -> Option<Alarm> {
        match self {
            Self::Reported => None,
            Self::Whole(reading) => {
                reading.read(monitor.name(event));
                let alarm = early_alarm(monitor, id, reading)?;
                *self = Self::Reported;
                Some(alarm)
            }
            Self::Windowed {
                windows,
                recent,
                length,
            } => {
                if recent.len() == windows.size.get() {
                    recent.pop_front();
                }
                recent.push_back(monitor.name(event));
                *length += 1;
                let start = due_window(*windows, *length)?;
                monitor.judge(id, Some(start), recent.iter().cloned())
            }
        }
    }

    /// Ends the trace.
    pub fn close(self, monitor: &Monitor<'a>, id: &str) -> Option<Alarm> {
        match self {
            Self::Whole(reading) => monitor.judge_ended(id, None, &reading),
            Self::Windowed {
                windows,
                recent,
                length,
            } if due_window(windows, length).is_none() => {
                monitor.judge(id, Some(length - recent.len()), recent.into_iter())
            }
            _ => None,
        }
    }
}

/// The start of the window that is full after `length` events, if one is.
fn due_window(windows: Windows, length: usize) -> Option<usize> {
    let start = length.checked_sub(windows.size.get())?;
    start.is_multiple_of(windows.stride.get()).then_some(start)
}

/// The alarm of a trace that has all but surely ended, or that no further events could clear.
fn early_alarm(monitor: &Monitor<'_>, id: &str, reading: &Reading<'_>) -> Option<Alarm> {
    let pfa = monitor.pfa;
    let surprise = &reading.surprise;
    // The chance of the end takes several look-ups, and most traces are far from an alarm.
    let mut if_ended = *surprise;
    if_ended.add(SURE_END);
    if monitor.score_of(&if_ended) > monitor.threshold && reading.walk.end() < SURE_END {
        return monitor.judge_ended(id, None, reading);
    }
    (surprise.least_score(monitor.score, pfa.usual_peak()) > monitor.threshold).then(|| Alarm {
        score: monitor.score_of(surprise),
        trace: id.to_owned(),
        window: None,
        cause: reading.cause(pfa.alphabet(), 0, false),
    })
}
