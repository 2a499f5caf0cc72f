//! Putting readings in order of time.

use toml::value::{Date, Datetime, Offset};

use crate::FormatError;
use crate::error::quoted;
use crate::table::TextTable;

const NANOSECONDS: i128 = 1_000_000_000;

/// The places of `times`, each with its line, from the earliest on. Equal times keep their order.
///
/// They must be all numbers, all dates or all times of day. Dates with the year last are tried
/// with the day first and with the month first, and refused if the two give different orders.
pub(super) fn order(table: &TextTable, times: &[(&str, usize)]) -> Result<Vec<usize>, FormatError> {
    let Some(&(first, first_line)) = times.first() else { return Ok(Vec::new()) };
    let sorted = |read: &dyn Fn(&str) -> Option<i128>| {
        let keyed = times
            .iter()
            .enumerate()
            .map(|(at, (text, _))| read(text).map(|key| (key, at)).ok_or(at));
        let mut keyed = keyed.collect::<Result<Vec<_>, usize>>()?;
        keyed.sort_unstable();
        Ok::<Vec<usize>, usize>(keyed.into_iter().map(|(_, at)| at).collect())
    };
    let number = |text: &str| match text.parse::<i64>() {
        Ok(whole) => Some(i128::from(whole) * NANOSECONDS),
        Err(_) => Some((table.number(text).ok()?? * 1e9).round() as i128),
    };
    let has_date = |text: &str| !clock_comes_first(text);
    let dated = |day_first: bool| {
        sorted(&|text| instant(text, day_first).filter(|_| has_date(text) == has_date(first)))
    };
    let orders = match number(first) {
        Some(_) => [sorted(&number), Err(0)],
        None => [dated(true), dated(false)],
    };
    let (advice, line) = match orders {
        [Ok(one), Ok(other)] if one != other => {
            (format!("{} could have the day or the month first", quoted(first)), first_line)
        }
        [Ok(order), _] | [_, Ok(order)] => return Ok(order),
        [Err(one), Err(other)] => {
            let (text, line) = times[one.max(other)];
            (format!("{} cannot be read as a time", quoted(text)), line)
        }
    };
    let remedy = "write every time as a number, or every one like 2004-02-28 13:05:00";
    Err(FormatError::new(format!("{advice}; {remedy}")).at_line(line))
}

fn clock_comes_first(text: &str) -> bool {
    text.trim_start_matches(|next: char| next.is_ascii_digit()).starts_with(':')
}

/// Nanoseconds since some fixed moment.
fn instant(text: &str, day_first: bool) -> Option<i128> {
    let (date, clock) = match text.split_once([' ', 'T']) {
        _ if clock_comes_first(text) => ("2000-01-01", text),
        Some(both) => both,
        None => (text, "0:00"),
    };
    let stamp = format!("{}T{}", iso_date(date, day_first)?, iso_clock(clock.trim())?);
    let Datetime { date, time, offset } = stamp.parse().ok()?;
    let (date, time) = (date?, time?);
    let ahead = if let Some(Offset::Custom { minutes }) = offset { minutes } else { 0 };
    let hours = days(date) * 24 + i128::from(time.hour);
    let minutes = hours * 60 + i128::from(time.minute) - i128::from(ahead);
    Some((minutes * 60 + i128::from(time.second)) * NANOSECONDS + i128::from(time.nanosecond))
}

fn iso_date(text: &str, day_first: bool) -> Option<String> {
    let [year, month, day] = match text.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 => [year, month, day],
        [day, month, year] if day_first || text.contains('.') => [year, month, day],
        [month, day, year] => [year, month, day],
        _ => return None,
    };
    Some(format!("{year}-{month:0>2}-{day:0>2}"))
}

fn iso_clock(text: &str) -> Option<String> {
    let text = text.to_uppercase().replace(" UTC", "Z").replace(',', ".");
    let (hour, rest) = text.split_once(':')?;
    let hour: u8 = hour.parse().ok()?;
    let (hour, rest) = match (rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (Some(rest), _) => (hour % 12, rest),
        (_, Some(rest)) => (hour % 12 + 12, rest),
        _ => (hour, rest),
    };
    let (minute, rest) = rest.trim_end().split_at_checked(2)?;
    let seconds = if rest.starts_with(':') { "" } else { ":00" };
    Some(format!("{hour:02}:{minute}{seconds}{rest}"))
}

/// Counts years from March, which puts the leap day last.
fn days(Date { year, month, day }: Date) -> i128 {
    let year = i128::from(year) + 400 - i128::from(month < 3);
    let month = (i128::from(month) + 9) % 12;
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i128::from(day)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order_of(times: &[&str]) -> Result<Vec<usize>, FormatError> {
        let times: Vec<(&str, usize)> = times.iter().copied().zip(1..).collect();
        order(&TextTable::new("1.5,2.5", |_| false), &times)
    }

    #[test]
    fn times_sort_by_what_they_mean() {
        for later_first in [
            ["10", "9.5"],
            ["1700000000000000002", "1700000000000000001"],
            ["2004-03-01 0:05", "2004/2/29 23:59:59.5"],
            ["2004-02-28T23:30:00Z", "2004-02-29T00:10:00+01:00"],
            ["2004-02-28 01:10:16.7", "2004-02-28 01:10:16.6789"],
            ["1.3.2004", "02.02.2004"],
            ["3/1/2004 1:00 PM", "2/28/2004 12:30 AM"],
            ["10:00", "9:59:30"],
        ] {
            assert_eq!(order_of(&later_first), Ok(vec![1, 0]), "{later_first:?}");
        }
    }

    #[test]
    fn an_order_that_cannot_be_known_is_refused() {
        let ambiguous = order_of(&["01/02/2004", "02/01/2004"]).unwrap_err();
        assert!(ambiguous.message.contains("day or the month"));
        for mixed in [["5", "2004-02-28"], ["2004-02-28", "10:00"], ["2004-02-28", "2003-02-29"]] {
            assert_eq!(order_of(&mixed).unwrap_err().line, Some(2), "{mixed:?}");
        }
    }
}
