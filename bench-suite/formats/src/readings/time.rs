//! Reading times, and putting them in order.

use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;

use super::strptime;
use crate::error::quoted;
use crate::table::{TextTable, is_number};

/// Times are counted in nanoseconds.
pub(super) const SECOND: i128 = 1_000_000_000;
pub(super) const DAY: i128 = 86_400 * SECOND;

#[rustfmt::skip]
const DATES: [&str; 17] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d-%b-%Y", "%d-%b-%y", "%d/%b/%Y", "%Y-%b-%d",
    "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%a, %d %b %Y",
    "%d %b %y", "%d%b%Y",
];
/// C's `asctime` and ISO 8601's basic form, which are no date followed by a clock.
const WHOLE: [&str; 3] = ["%a %b %e %H:%M:%S %Y", "%Y%m%dT%H%M%SZ", "%Y%m%dT%H%M%S"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];

/// Only times of one kind can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number,
    /// A date, with or without a time of day.
    Dated,
    /// A time of day, or the time since a start.
    Clock,
}

/// What one time may leave open, and a whole column settles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    day_first: bool,
    /// Whether `21:05` is minutes and seconds, as it is in a column that has `21:05.512`.
    minutes_first: bool,
}

impl Style {
    pub const EITHER: [Style; 2] = [
        Style { day_first: true, minutes_first: false },
        Style { day_first: false, minutes_first: true },
    ];
}

/// A time that cannot be used: its place, and why.
pub(super) type Fault = (usize, String);

/// The value of each of `count` times, by a `strptime` format if one is given.
///
/// Otherwise they must be all numbers, all dates or all times of day. Dates with the year last are
/// tried with the day first and with the month first, and refused if the two orders differ.
pub(super) fn values<'a>(
    table: &TextTable,
    format: Option<&str>,
    count: usize,
    text: impl Fn(usize) -> &'a str,
) -> Result<Vec<i128>, Fault> {
    if let Some(format) = format {
        let mut spellings = strptime::spellings(format);
        let value = |at| {
            let mut tries = spellings.iter().enumerate();
            let fit = tries.find_map(|(place, one)| Some((place, formatted(text(at), one).ok()?)));
            // The spelling that fitted last is the likeliest to fit the next time.
            spellings.swap(0, fit.map_or(0, |(place, _)| place));
            fit.map_or_else(|| formatted(text(at), &spellings[0]), |(_, value)| Ok(value)).map_err(
                |why| {
                    (at, format!("{} does not fit readings.time_format: {why}", quoted(text(at))))
                },
            )
        };
        return (0..count).map(value).collect();
    }
    let has_minutes = |at| text(at).matches(':').count() == 1 && text(at).contains(['.', ',']);
    let minutes_first = (0..count).any(has_minutes);
    let read = |day_first| {
        let mut first = None;
        let value = |at| {
            let (kind, value) =
                parse(table, text(at), Style { day_first, minutes_first }).ok_or(at)?;
            (*first.get_or_insert(kind) == kind).then_some(value).ok_or(at)
        };
        (0..count).map(value).collect::<Result<Vec<i128>, usize>>()
    };
    let starts_with_day = |at| text(at).find(['/', '-']).is_some_and(|end| (1..=2).contains(&end));
    let by_month = if (0..count).any(starts_with_day) { read(false) } else { Err(0) };
    let (at, fault) = match (read(true), by_month) {
        (Ok(one), Ok(other)) if order(&one) != order(&other) => {
            (0, "could have the day or the month first")
        }
        (Ok(values), _) | (_, Ok(values)) => return Ok(values),
        (Err(one), Err(other)) => (one.max(other), "cannot be read as a time"),
    };
    let remedy = "write every time as a number or like 2004-02-28 13:05:00, or set \
                  readings.time_format, as in \"%d/%m/%Y %H:%M\"";
    Err((at, format!("{} {fault}; {remedy}", quoted(text(at)))))
}

/// The places of the values from the least on. Equal ones keep their order.
pub(super) fn order(values: &[i128]) -> Vec<u32> {
    let mut places: Vec<u32> = (0..values.len() as u32).collect();
    places.sort_by_key(|&place| values[place as usize]);
    places
}

pub(super) fn parse(table: &TextTable, text: &str, style: Style) -> Option<(Kind, i128)> {
    if let Ok(whole) = text.parse::<i64>() {
        return Some((Kind::Number, i128::from(whole) * SECOND));
    }
    if text.trim_start_matches(|next: char| next.is_ascii_digit()).starts_with(':') {
        return Some((Kind::Clock, clock(text, style.minutes_first)?));
    }
    if !text.contains(':') && is_number(text) {
        return Some((Kind::Number, (table.number(text).ok()?? * 1e9).round() as i128));
    }
    let Some((date, rest)) = date(text, style.day_first) else {
        return WHOLE.iter().find_map(|format| Some((Kind::Dated, formatted(text, format).ok()?)));
    };
    let time = match rest.trim_start_matches(['T', ' ', ',', ':', '_']) {
        "" => 0,
        time => clock(time, false).filter(|time| (-DAY..2 * DAY).contains(time))?,
    };
    Some((Kind::Dated, midnight(date) + time))
}

/// The date that the text starts with, and what follows it.
fn date(text: &str, day_first: bool) -> Option<(Date, &str)> {
    let open = if day_first { DAY_FIRST } else { MONTH_FIRST };
    DATES[..4].iter().chain(&open).chain(&DATES[4..]).find_map(|format| {
        let (parts, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        let rest = text.get(length..).filter(|rest| !rest.starts_with(char::is_numeric))?;
        // With fewer digits, a year cannot be told from a day.
        Some((parts.to_date().ok().filter(|date| date.year() >= 1000)?, rest))
    })
}

fn midnight(date: Date) -> i128 {
    date.duration_since(Date::constant(1970, 1, 1)).as_nanos()
}

/// `13:05`, `1:05:00.5 PM` or `13:05:00+01:00`, as time since midnight in UTC. A calendar's clock
/// would refuse `24:00`, and the `130:00:00` of a long experiment.
fn clock(text: &str, minutes_first: bool) -> Option<i128> {
    let end = text.find(|next: char| !next.is_ascii_digit() && !":.,".contains(next));
    let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
    let (larger, last) = digits.rsplit_once(':')?;
    let (hours, minutes, seconds) = match larger.split_once(':') {
        Some((hours, minutes)) => (hours, minutes, last),
        None if minutes_first => ("0", larger, last),
        None => (larger, last, "0"),
    };
    let (mut hours, minutes) = (hours.parse::<u32>().ok()?, minutes.parse::<u32>().ok()?);
    let seconds =
        seconds.replace(',', ".").parse::<f64>().ok().filter(|&seconds| seconds < 61.0)?;
    let rest = rest.trim().to_uppercase();
    let zone = rest.strip_prefix("AM").or(rest.strip_prefix("PM"));
    if zone.is_some() {
        hours = hours % 12 + if rest.starts_with('P') { 12 } else { 0 };
    }
    let whole =
        3600 * i128::from(hours) + 60 * i128::from(minutes) - offset(zone.unwrap_or(&rest))?;
    (minutes < 60 || minutes_first).then(|| whole * SECOND + (seconds * 1e9).round() as i128)
}

/// The seconds by which a zone is ahead of UTC.
fn offset(zone: &str) -> Option<i128> {
    match zone.trim().trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" => Some(0),
        zone => ["%:z", "%z", "%:::z"].iter().find_map(|format| {
            Some(BrokenDownTime::parse(format, zone).ok()?.offset()?.seconds().into())
        }),
    }
}

/// What the format leaves out is the same for every time.
fn formatted(text: &str, format: &str) -> Result<i128, jiff::Error> {
    let mut parts = BrokenDownTime::parse(format, text)?;
    if let Some(moment) = parts.timestamp() {
        let fraction = parts.subsec_nanosecond().unwrap_or(0);
        return Ok(moment.as_nanosecond() + i128::from(fraction));
    }
    // A leap year has every day.
    parts.set_year(parts.year().or(Some(2000)))?;
    if parts.to_date().is_err() {
        parts.set_month(parts.month().or(Some(1)))?;
        parts.set_day(parts.day().or(Some(1)))?;
    }
    parts.set_hour(parts.hour().or(Some(0)))?;
    parts.set_minute(parts.minute().or(Some(0)))?;
    let time = parts.to_time()?.duration_since(jiff::civil::Time::midnight()).as_nanos();
    let ahead = parts.offset().map_or(0, |offset| offset.seconds());
    Ok(midnight(parts.to_date()?) + time - i128::from(ahead) * SECOND)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values_of(times: &[&str], format: Option<&str>) -> Result<Vec<i128>, Fault> {
        values(&TextTable::new("1.5,2.5", |_| false), format, times.len(), |at| times[at])
    }

    #[test]
    fn times_are_as_far_apart_as_they_say() {
        for (earlier, later, seconds, format) in [
            ("9.5", "10", 0.5, None),
            ("1700000000000000001", "1700000000000000002", 1.0, None),
            ("2004/2/29 23:59:59.5", "2004-03-01 0:05", 300.5, None),
            ("2004-02-29T00:10:00+01:00", "2004-02-28T23:30:00Z", 1200.0, None),
            ("2004-02-29T00:10:00+0100", "2004-02-28 18:30 -05", 1200.0, None),
            ("2004-02-28 01:10:16,25", "2004-02-28 01:10:16.75 UTC", 0.5, None),
            ("29.02.2004", "1.3.2004", 86_400.0, None),
            ("2/29/2004 12:30 AM", "2/29/2004 1:00 PM", 45_000.0, None),
            ("29-Feb-2004 24:00", "March 1, 2004 00:01", 60.0, None),
            ("29-FEB-04", "Mon, 1 Mar 2004 00:00:00 GMT", 86_400.0, None),
            ("29FEB2004:23:59:00", "Mon Mar  1 00:00:00 2004", 60.0, None),
            ("29 Feb 04 23:00", "20040301T000000Z", 3600.0, None),
            ("9:59:30", "10:00", 30.0, None),
            ("59:58.5", "1:00:00.5", 2.0, None),
            ("21:05", "21:05.5", 0.5, None),
            ("01/02/04 11 PM", "02/02/04 12 AM", 3600.0, Some("%d/%m/%y %I %p")),
            ("2004 366", "2005 1", 86_400.0, Some("%Y %j")),
            ("Feb 29 10:00 +0100", "Feb 29 10:00 +0000", 3600.0, Some("%b %d %H:%M %z")),
            ("10:00+01:00", "10:00Z", 3600.0, Some("%H:%M%z")),
            ("10:00 +01", "10:00 -0030", 5400.0, Some("%R %z")),
            ("1 March 10:00 UTC", "2 Mar 10:00 GMT", 86_400.0, Some("%d %b %H:%M %Z")),
            ("Mon Mar  1 00:00:00 2004", "Mon Mar  1 00:00:07 2004", 7.0, Some("%c")),
            ("02/29/04 23:00:00", "03/01/04 00:00:00", 3600.0, Some("%x %X")),
            ("%z 11:00:00 AM", "%z 01:00:00 PM", 7200.0, Some("%%z %r")),
        ] {
            let values = values_of(&[earlier, later], format).unwrap();
            assert_eq!((values[1] - values[0]) as f64 / 1e9, seconds, "{earlier}, {later}");
        }
    }

    #[test]
    fn an_order_that_cannot_be_known_is_refused() {
        let ambiguous = values_of(&["01/02/2004", "02/01/2004"], None).unwrap_err();
        assert!(ambiguous.1.contains("day or the month"));
        for second in ["5", "10:00", "2003-02-29", "04/02/28", "2004-02-28 10:00 CET"] {
            assert_eq!(values_of(&["2004-02-28", second], None).unwrap_err().0, 1, "{second}");
        }
    }
}
