//! Which columns give the time, judged by their values and then by their names.

use std::collections::BTreeSet;

use super::time::{DAY, Kind, SECOND, Style, parse};
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing, simplified};

#[rustfmt::skip]
const TIMES: [&str; 10] = [
    "time", "timestamp", "datetime", "date", "ts", "unixtime", "simtime", "times", "timems",
    "timestampms",
];
/// These are the time where nothing else is, best first.
const COUNTERS: [&str; 3] = ["epoch", "step", "round"];
/// The parts of a time that is spread over several columns, each with about its length.
const PARTS: [(&[&str], i128); 7] = [
    (&["year", "yr", "yyyy"], 366 * DAY),
    (&["month"], 31 * DAY),
    (&["day", "doy", "dayofyear"], DAY),
    (&["hour", "hours", "hr", "hh"], 3600 * SECOND),
    (&["minute", "minutes"], 60 * SECOND),
    (&["second", "seconds", "sec", "secs"], SECOND),
    (&["ms", "msec", "millis", "millisecond", "milliseconds", "usec", "nsec", "nanosec"], 1),
];
/// The rows that the judgement rests on.
const SAMPLE: usize = 1000;

pub(super) fn is_usual_name(name: &str) -> bool {
    let name = simplified(name);
    TIMES.iter().chain(&COUNTERS).chain(&["t", "seconds"]).any(|usual| *usual == name)
}

/// The length of the part of a time that a name stands for.
pub(super) fn unit_of(name: &str) -> Option<i128> {
    let name = simplified(name);
    PARTS.iter().find(|(names, _)| names.contains(&name.as_str())).map(|&(_, unit)| unit)
}

/// The columns of the time, the largest unit first.
#[derive(Debug)]
pub(super) struct TimeColumns {
    pub columns: Vec<usize>,
    pub trust: Trust,
}

/// How far the chosen columns are believed to be the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trust {
    Whole,
    /// They are a date at most, so another column may hold the rest.
    Date,
    /// It may be something else, or may start again, as a time of day does. Each node's readings
    /// must be in its order.
    IfMonotone,
    /// It may well be a temperature. All the rows must be in its order, so that it does no harm.
    IfSorted,
}

/// A column that may be a time or a part of one.
struct Candidate<'a> {
    column: usize,
    name: &'a str,
    /// `None` for text that has the name of a time, but cannot be read as one.
    kind: Option<Kind>,
    values: Vec<Option<i128>>,
}

impl<'a> Candidate<'a> {
    fn new(table: &TextTable, sample: &[Row], column: usize, name: &'a str) -> Option<Self> {
        let is_named = is_usual_name(name) || unit_of(name).is_some();
        if table.is_numeric(column) && !is_named {
            return None;
        }
        let read = |row: &Row| {
            Style::EITHER.iter().find_map(|&style| parse(table, row.cell(column), style))
        };
        let parsed: Vec<_> = sample.iter().map(read).collect();
        let filled = sample.iter().filter(|row| !is_missing(row.cell(column))).count();
        let is_time = 2 * parsed.iter().flatten().count() > filled;
        let kind = parsed.iter().flatten().next().filter(|_| is_time).map(|time| time.0);
        let values = parsed.iter().map(|time| time.map(|time| time.1)).collect();
        let is_wanted = match kind {
            None => filled > 0 && TIMES.contains(&simplified(name).as_str()),
            Some(Kind::Number) => is_named,
            Some(_) => true,
        };
        is_wanted.then_some(Candidate { column, name, kind, values })
    }

    fn is_named(&self, names: &[&str]) -> bool {
        names.contains(&simplified(self.name).as_str())
    }

    fn is_multiple_of(&self, unit: i128) -> bool {
        self.values.iter().flatten().all(|value| value % unit == 0)
    }

    /// A Unix time is at least 10⁹ since 2001.
    fn is_dated(&self) -> bool {
        let is_unix = self.values.iter().flatten().all(|&value| value >= 1_000_000_000 * SECOND);
        match self.kind {
            Some(Kind::Number) => is_unix && is_usual_name(self.name),
            kind => kind == Some(Kind::Dated),
        }
    }

    fn is_date_alone(&self) -> bool {
        self.kind == Some(Kind::Dated) && self.is_multiple_of(DAY)
    }

    fn may_be_temperature(&self) -> bool {
        self.kind == Some(Kind::Number)
            && !self.is_dated()
            && ["T", "Ts", "TS"].contains(&self.name)
    }

    /// Whether the values are whole, and start from 0 or 1 or are more than a thermometer shows.
    fn is_count(&self) -> bool {
        let values: BTreeSet<i128> = self.values.iter().flatten().copied().collect();
        let starts_as_count = values.first().is_some_and(|&first| first == 0 || first == SECOND);
        self.is_multiple_of(SECOND) && (starts_as_count || values.len() > 100)
    }

    fn order(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.values.len()).collect();
        rows.sort_by_key(|&row| self.values[row]);
        rows
    }

    /// Whether this column holds a part of the time that the `chosen` ones lack.
    fn completes(&self, chosen: &[&Candidate]) -> bool {
        let is_dated = chosen.iter().any(|time| time.is_dated());
        let varies = self.values.windows(2).any(|pair| pair[0] != pair[1]);
        match unit_of(self.name) {
            _ if chosen.iter().any(|time| time.column == self.column) => false,
            _ if self.is_date_alone() || self.is_named(&["date"]) => !is_dated,
            Some(unit) if unit >= DAY => !is_dated,
            Some(_) if !is_dated && chosen[0].kind != Some(Kind::Clock) => varies,
            Some(unit) => {
                let above = PARTS.iter().rev().map(|part| part.1).find(|&above| above > unit);
                varies && chosen.iter().all(|time| time.is_multiple_of(above.unwrap_or(DAY)))
            }
            None => {
                let is_finer = self.kind == Some(Kind::Clock)
                    || self.is_named(&TIMES)
                    || self.is_named(&COUNTERS);
                is_finer && chosen.iter().all(|time| time.is_date_alone())
            }
        }
    }
}

/// Chooses among the `free` columns. It asks where several could be meant, or where a part of the
/// time would be ignored.
pub(super) fn choose(
    table: &TextTable,
    names: &[String],
    free: &[usize],
) -> Result<TimeColumns, FormatError> {
    let sample: Vec<Row> =
        table.rows().take(SAMPLE.min(1 + 1_000_000 / names.len())).flatten().collect();
    let all: Vec<Candidate> =
        free.iter().filter_map(|&at| Candidate::new(table, &sample, at, &names[at])).collect();
    let date = single(&all, Candidate::is_date_alone);
    let clock = single(&all, |time| time.kind == Some(Kind::Clock));
    let whole = single(&all, |time| match time.kind {
        Some(Kind::Dated) => !time.is_date_alone(),
        Some(Kind::Clock) => false,
        _ => time.is_named(&TIMES) || time.is_dated(),
    })?;
    let counter = COUNTERS.iter().find_map(|name| all.iter().find(|time| time.is_named(&[name])));
    let (chosen, is_doubtful) = match whole {
        // A time that is named as one goes before another column that happens to hold times.
        Some(whole) if whole.is_named(&TIMES) && whole.is_dated() => (vec![whole], false),
        _ => match (date?, clock?, whole) {
            (Some(date), Some(clock), _) => (vec![date, clock], false),
            (_, _, Some(whole)) => (vec![whole], false),
            (Some(date), ..) => (vec![date], false),
            (_, Some(clock), _) if counter.is_none() || clock.is_named(&TIMES) => {
                (vec![clock], true)
            }
            _ if counter.is_some() => (Vec::from_iter(counter), false),
            _ => (Vec::from_iter(all.first()), true),
        },
    };
    let mut parts: Vec<&Candidate> =
        all.iter().filter(|other| !chosen.is_empty() && other.completes(&chosen)).collect();
    if parts.is_empty() {
        let trust = match chosen[..] {
            [] => Trust::Date,
            [time] if time.is_date_alone() => Trust::Date,
            [time] if time.may_be_temperature() && time.is_count() => Trust::IfMonotone,
            [time] if time.may_be_temperature() => Trust::IfSorted,
            _ if is_doubtful => Trust::IfMonotone,
            _ => Trust::Whole,
        };
        return Ok(TimeColumns { columns: chosen.iter().map(|time| time.column).collect(), trust });
    }
    parts.extend(chosen);
    let unit = |time: &Candidate| match unit_of(time.name) {
        None if time.is_dated() || time.is_named(&["date"]) => DAY,
        unit => unit.unwrap_or(DAY - 1),
    };
    parts.sort_by_key(|time| -unit(time));
    // Only after an hour are these minutes, and not a minimum or a month.
    let hour = parts.last().filter(|time| unit_of(time.name) == Some(3600 * SECOND));
    let minutes = hour.and_then(|hour| names.get(hour.column + 1)).map(String::as_str);
    let minutes = minutes.filter(|name| ["min", "mm", "mn"].contains(&&*simplified(name)));
    let names: Vec<&str> = parts.iter().map(|time| time.name).chain(minutes).collect();
    Err(ask(format!(
        "the time seems to be spread over several columns; name those that give it, the largest \
         unit first, as in readings.time={:?}",
        names.join(",")
    )))
}

/// The column of some kind. Of several, those with a usual name count, and must agree.
fn single<'a>(
    all: &'a [Candidate<'a>],
    is_wanted: impl Fn(&Candidate<'a>) -> bool,
) -> Result<Option<&'a Candidate<'a>>, FormatError> {
    let mut found: Vec<&Candidate> = all.iter().filter(|time| is_wanted(time)).collect();
    if found.iter().any(|time| time.is_named(&TIMES) && time.kind != Some(Kind::Number)) {
        found.retain(|time| time.is_named(&TIMES));
    }
    found.sort_by_key(|time| (time.kind.is_none(), !time.is_named(&TIMES)));
    let Some((first, others)) = found.split_first() else { return Ok(None) };
    match others.iter().find(|other| other.order() != first.order()) {
        None => Ok(Some(first)),
        Some(other) => Err(ask(format!(
            "both {} and {} could be the time, and they order the rows differently; name one",
            quoted(first.name),
            quoted(other.name)
        ))),
    }
}

pub(super) fn doubt(name: &str) -> FormatError {
    ask(format!(
        "{} may not be the time, or not all of it; name the columns that are, or give \"_\" to \
         keep the order of the rows",
        quoted(name)
    ))
}

fn ask(advice: String) -> FormatError {
    FormatError::new(advice).at_key("readings.time")
}
