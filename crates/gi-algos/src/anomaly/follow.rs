//! Raising alarms on a log as it is written.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gi_core::Windows;
use gi_core::format::{LogEntry, ParseError, SampleStream};
use hashbrown::HashMap;

use super::alarm::Alarm;
use super::monitor::Monitor;
use super::open::OpenTrace;

const DEFAULT_OPEN_TRACES: usize = 100_000;
/// Open traces hold no more probabilities of states than this, by default: about 200 MB.
const MAX_BELIEFS: usize = 1 << 23;
/// Old traces are closed in one sweep, once they are one in so many or this part of the idle time has passed.
const SWEEP_SHARE: u32 = 8;

/// When a trace in a stream counts as ended. The end of the stream ends them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patience {
    /// When so many other traces have had an event since its last. By default that is 100,000, and
    /// fewer under a large nondeterministic model. It bounds the memory.
    pub open_traces: Option<NonZeroUsize>,
    /// When a line comes, and its last event came this long before. By default it never does.
    pub idle: Option<Duration>,
}

/// What a stream held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Followed {
    /// Its traces.
    pub traces: usize,
    /// The most that were open at once.
    pub most_open: usize,
    /// The line of the first event whose time is before that of the previous one in its trace.
    pub first_unordered: Option<usize>,
}

struct Entry<'a> {
    trace: OpenTrace<'a>,
    /// How many events of the stream came before its last.
    turn: u64,
    /// When that came, if there is an idle time.
    seen: Option<Instant>,
    time: Option<i128>,
}

struct Follower<'a, F> {
    monitor: Monitor<'a>,
    windows: Option<Windows>,
    kept: usize,
    idle: Option<Duration>,
    open: HashMap<Box<str>, Box<Entry<'a>>>,
    turn: u64,
    last_sweep: Instant,
    followed: Followed,
    raise: F,
}

impl Monitor<'_> {
    /// Calls `raise` with each alarm of a stream, in memory that does not grow with its length.
    ///
    /// A trace raises its alarm as soon as no further events could clear it, or the model is 99% sure
    /// that it has ended, and otherwise when [`Patience`] ends it. A window raises its alarm once it is
    /// full. Events are taken as they come, whatever their times.
    pub fn follow<E: From<ParseError>>(
        &self,
        stream: SampleStream<'_>,
        patience: Patience,
        raise: impl FnMut(Alarm) -> Result<(), E>,
    ) -> Result<Followed, E> {
        let beliefs = if self.pfa.walk().has_one_path() {
            1
        } else {
            self.pfa.state_count()
        };
        let usual = DEFAULT_OPEN_TRACES.min(MAX_BELIEFS / beliefs).max(1);
        let mut follower = Follower {
            monitor: *self,
            windows: stream.reader().window_shape(),
            kept: patience.open_traces.map_or(usual, NonZeroUsize::get),
            idle: patience.idle,
            open: HashMap::new(),
            turn: 0,
            last_sweep: Instant::now(),
            followed: Followed::default(),
            raise,
        };
        stream.follow(|entry| match entry {
            LogEntry::Event {
                trace,
                symbol,
                line,
                time,
                ..
            } => follower.event(trace, symbol, line, time),
            LogEntry::Trace { trace, symbols, .. } => follower.whole(trace, symbols),
            _ => Ok(()),
        })?;
        follower.close(|_| true)?;
        Ok(follower.followed)
    }
}

impl<'a, E, F: FnMut(Alarm) -> Result<(), E>> Follower<'a, F> {
    fn event(&mut self, id: &str, symbol: &str, line: usize, time: Option<i128>) -> Result<(), E> {
        let now = self.idle.map(|_| Instant::now());
        self.sweep(now)?;
        let entry = match self.open.get_mut(id) {
            Some(entry) => entry,
            None => {
                self.followed.traces += 1;
                self.followed.most_open = self.followed.most_open.max(self.open.len() + 1);
                self.open.entry(id.into()).or_insert(Box::new(Entry {
                    trace: OpenTrace::new(&self.monitor, self.windows),
                    turn: 0,
                    seen: None,
                    time: None,
                }))
            }
        };
        if time.is_some() && time < entry.time {
            self.followed.first_unordered.get_or_insert(line);
        }
        entry.time = time;
        entry.seen = now;
        entry.turn = self.turn;
        self.turn += 1;
        let alarm = entry.trace.read(&self.monitor, id, symbol);
        alarm.map_or(Ok(()), &mut self.raise)
    }

    fn whole(&mut self, id: &str, symbols: &[&str]) -> Result<(), E> {
        self.followed.traces += 1;
        let monitor = self.monitor;
        let judge = |window, part: &[&str]| {
            monitor.judge(id, window, part.iter().map(|name| monitor.name(name)))
        };
        match self.windows {
            Some(windows) => windows
                .ranges(symbols.len())
                .filter_map(|range| judge(Some(range.start), &symbols[range]))
                .try_for_each(&mut self.raise),
            None => judge(None, symbols).map_or(Ok(()), &mut self.raise),
        }
    }

    /// Closes the traces that have waited too long, if it is time to look.
    fn sweep(&mut self, now: Option<Instant>) -> Result<(), E> {
        let surplus = self.open.len().saturating_sub(self.kept);
        if surplus > self.kept / SWEEP_SHARE as usize {
            let mut turns = Vec::from_iter(self.open.values().map(|entry| entry.turn));
            let oldest_kept = *turns.select_nth_unstable(surplus).1;
            self.close(|entry| entry.turn < oldest_kept)?;
        }
        if let Some((now, idle)) = now.zip(self.idle)
            && now - self.last_sweep >= idle / SWEEP_SHARE
        {
            self.last_sweep = now;
            self.close(|entry| entry.seen.is_some_and(|seen| now - seen > idle))?;
        }
        Ok(())
    }

    /// Closes the traces that `has_ended` picks, in the order of their last events.
    fn close(&mut self, has_ended: impl Fn(&Entry<'a>) -> bool) -> Result<(), E> {
        let mut ended = Vec::from_iter(self.open.extract_if(|_, entry| has_ended(entry)));
        ended.sort_unstable_by_key(|(_, entry)| entry.turn);
        let mut alarms = ended
            .into_iter()
            .filter_map(|(id, entry)| entry.trace.close(&self.monitor, &id));
        alarms.try_for_each(&mut self.raise)
    }
}
