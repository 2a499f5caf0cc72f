//! From the cells of a row to a measurement, in whichever unit its column has.

use super::columns::{Columns, SETTING};
use super::measurements::{HIGHEST_RATIO, LinkQuality, Measurements};
use super::names::role_of;
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable, is_infinite};
use crate::tally::Tally;

/// Reads a cell that holds a `measure` other than a count. An empty cell gives `None`.
pub(super) fn quality(
    table: &TextTable,
    cell: &str,
    measure: &str,
) -> Result<Option<LinkQuality>, String> {
    let (number, has_sign) =
        cell.strip_suffix('%').map_or((cell, false), |rest| (rest.trim(), true));
    if measure == "etx" {
        let etx = if is_infinite(cell) { Some(f64::INFINITY) } else { table.small_number(cell)? };
        return Ok(etx.map(LinkQuality::Etx));
    }
    // A ratio is infinite where nothing was sent.
    if is_infinite(cell) {
        return Ok(None);
    }
    let Some(value) = table.small_number(number)? else { return Ok(None) };
    let whole = if has_sign || measure.ends_with("percent") { 100.0 } else { 1.0 };
    match measure.starts_with("loss") {
        false => Ok(Some(LinkQuality::Ratio(value / whole))),
        true if (0.0..=whole).contains(&value) => {
            Ok(Some(LinkQuality::Ratio((whole - value) / whole)))
        }
        true => Err(format!("the loss rate {value:?} is outside 0 to {whole}")),
    }
}

fn is_impossible(quality: LinkQuality) -> bool {
    match quality {
        LinkQuality::Ratio(ratio) => !(0.0..=HIGHEST_RATIO).contains(&ratio),
        LinkQuality::Etx(etx) => etx < 1.0,
    }
}

/// Gathers the links of rows whose columns are known.
pub(super) struct RowReader<'a> {
    /// It knows the decimal mark.
    table: &'a TextTable<'a>,
    columns: Columns,
    links: Measurements,
    unmeasured: Tally,
}

impl<'a> RowReader<'a> {
    pub fn new(table: &'a TextTable<'a>, columns: Columns) -> Self {
        RowReader { table, columns, links: Measurements::default(), unmeasured: Tally::default() }
    }

    /// Refuses a column in which most values are impossible, as it must hold something else.
    ///
    /// Percentages, counts, distances and ETX all look alike. A setting is therefore offered only if
    /// the column's name says that it holds a delivery ratio.
    pub fn check_unit(&self, header: Option<&Row>, sample: &[Row]) -> Result<(), FormatError> {
        let measure = self.columns.measure.filter(|_| self.columns.sent.is_none());
        let Some((measure, column)) = measure else { return Ok(()) };
        let value = |row: &Row| self.table.small_number(row.cell(column)).ok().flatten();
        let valued = sample.iter().filter(|row| value(row).is_some_and(|value| value != 0.0));
        let is_wrong = |row: &&Row| {
            quality(self.table, row.cell(column), measure)
                .map_or(true, |q| q.is_some_and(is_impossible))
        };
        let wrong: Vec<&Row> = valued.clone().filter(is_wrong).collect();
        let Some(first) = wrong.first().filter(|_| 2 * wrong.len() >= valued.count()) else {
            return Ok(());
        };
        let name = header.map_or("", |header| header.cell(column));
        let highest = sample.iter().filter_map(value).fold(0.0, f64::max);
        let is_percentage = (measure, role_of(name)) == ("pdr", Some("pdr"))
            && (50.0..=100.0 * HIGHEST_RATIO).contains(&highest);
        let advice = if is_percentage {
            let mut roles = vec!["_"; self.columns.reach()];
            self.columns.roles().for_each(|(role, at)| roles[at] = role);
            roles[column] = "percent";
            format!("If they are percentages, set {}=\"{}\"", SETTING.key, roles.join(","))
        } else {
            format!("If it holds another of the measures below, give its role in {}", SETTING.key)
        };
        let range = match measure {
            "etx" => "below 1",
            "pdr" | "loss" => "outside 0 to 1",
            _ => "outside 0 to 100",
        };
        let (column, example) = (column + 1, quoted(first.cell(column)));
        let cause = format!(
            "column {column} was read as {measure}, but values such as {example} are {range}. {advice}"
        );
        Err(FormatError::new(cause).at_line(first.line))
    }

    /// Adds the measurements of one row, whose ends have these ids.
    pub fn add(&mut self, row: &Row, [from, to]: [&str; 2]) -> Result<(), String> {
        let Some((measure, column)) = self.columns.measure else {
            let ends = self.links.ends(from, to)?;
            return self.links.push(ends, LinkQuality::Etx(1.0), 1.0);
        };
        let there = self.measurement(row, measure, column)?;
        let back = self.columns.reverse.map(|column| self.measurement(row, measure, column));
        let back = back.transpose()?;
        if there.is_none() || back == Some(None) {
            self.unmeasured.add_line(row.line);
        }
        if there.or(back.flatten()).is_none() {
            return Ok(());
        }
        let [from, to] = self.links.ends(from, to)?;
        for (ends, measured) in [([from, to], there), ([to, from], back.flatten())] {
            measured.map_or(Ok(()), |(quality, weight)| self.links.push(ends, quality, weight))?;
        }
        Ok(())
    }

    /// Returns a direction's quality and its weight among repeats, which is the frames sent if the
    /// row counts them.
    fn measurement(
        &self,
        row: &Row,
        measure: &str,
        column: usize,
    ) -> Result<Option<(LinkQuality, f64)>, String> {
        let Some(sent) = self.columns.sent else {
            return Ok(
                quality(self.table, row.cell(column), measure)?.map(|quality| (quality, 1.0))
            );
        };
        let [sent, count] = [sent, column].map(|column| self.table.number(row.cell(column)));
        let (Some(sent), Some(count)) = (sent?, count?) else { return Ok(None) };
        let received = if measure == "lost" { sent - count } else { count };
        if count < 0.0 || !(0.0..=sent * HIGHEST_RATIO).contains(&received) {
            return Err(format!("{count} frames cannot be {measure} of {sent} sent"));
        }
        Ok((sent > 0.0).then(|| (LinkQuality::Ratio(received / sent), sent)))
    }

    pub fn finish(mut self) -> Measurements {
        let notices = &mut self.links.notices;
        notices.extend(self.unmeasured.notice("links left out, for want of a measurement"));
        if self.columns.measure.is_none() {
            notices.push("the pairs have no measurements, so every link costs 1".to_owned());
        }
        if self.columns.reverse.is_some() {
            self.links.is_symmetric = Some(false);
        }
        self.links
    }
}
