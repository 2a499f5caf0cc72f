//! CSV, Markdown and HTML. In each, a user's text stays text.

use askama::Template;
use joinbench_records::csv_cell;

use super::{Cell, Table};
use crate::PlotError;
use crate::view::Shown;

#[derive(Template)]
#[template(path = "table.html")]
struct Html<'a> {
    table: &'a Table,
}

impl Table {
    /// The rows as an HTML `<table>`, followed by the notes.
    pub fn html(&self) -> String {
        Html { table: self }.to_string()
    }

    /// The table as CSV. Numbers keep their full precision, and a missing one is an empty field. Each mean that is
    /// somewhere a lower limit gets one more column, at the end, that says where.
    pub fn csv(&self) -> Result<Vec<u8>, PlotError> {
        let is_limit = |cell: &Cell| matches!(cell, Cell::Mean(Some(mean)) if mean.at_least);
        let mut limited: Vec<usize> = (0..self.columns.len()).collect();
        limited.retain(|&column| self.rows.iter().any(|row| is_limit(&row[column])));

        let mut writer = csv::Writer::from_writer(Vec::new());
        let columns = self.columns.iter().zip(self.rows.first().into_iter().flatten());
        let header = columns.flat_map(|(column, cell)| {
            let is_mean = matches!(cell, Cell::Mean(_));
            let suffixes = if is_mean { &["", "_low", "_high", "_seeds"][..] } else { &[""] };
            suffixes.iter().map(move |suffix| format!("{column}{suffix}"))
        });
        let header = header.chain(limited.iter().map(|&c| format!("{}_at_least", self.columns[c])));
        writer
            .write_record(header.map(|name| csv_cell(&name).into_owned()))
            .map_err(PlotError::new)?;
        for row in &self.rows {
            let limits = limited.iter().map(|&column| truth(is_limit(&row[column])).shown());
            writer
                .write_record(row.iter().flat_map(fields).chain(limits))
                .map_err(PlotError::new)?;
        }
        writer.into_inner().map_err(PlotError::new)
    }

    /// The table in Markdown, followed by its notes and caption.
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let header = line(self.headings().into_iter().map(escape_markdown).collect());
        let sides = self.text_columns().into_iter().map(|text| if text { ":--" } else { "--:" });
        let rows = self.marked_rows().map(|(is_bold, row)| {
            let cell = |text: &String| match escape_markdown(text) {
                text if is_bold && !text.is_empty() => format!("**{text}**"),
                text => text,
            };
            line(row.iter().map(cell).collect())
        });
        let below = self.notes.iter().chain([&self.caption]);
        let below = below.map(|text| format!("\n{}\n", escape_markdown(text.trim_end())));
        [header, line(sides.map(String::from).collect())]
            .into_iter()
            .chain(rows)
            .chain(below)
            .collect()
    }
}

/// The spelling that both pandas and R read as a truth value.
pub fn truth(value: bool) -> Cell {
    Cell::text(if value { "TRUE" } else { "FALSE" })
}

fn fields(cell: &Cell) -> Vec<String> {
    let exact = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:?}"));
    match cell {
        Cell::Text(text)
        | Cell::Term { saved: text, .. }
        | Cell::Planner(Shown { label: text, .. })
        | Cell::Setting(serde_json::Value::String(text)) => vec![csv_cell(text).into_owned()],
        Cell::Setting(value) => vec![value.to_string()],
        Cell::Count(count) => vec![count.map_or(String::new(), |count| count.to_string())],
        Cell::Number(value) => vec![exact(*value)],
        Cell::Mean(mean) => {
            let end = |side: usize| exact(mean.and_then(|mean| Some(mean.interval()?[side])));
            let count = mean.map_or(0, |mean| mean.count);
            vec![exact(mean.map(|mean| mean.mean)), end(0), end(1), count.to_string()]
        }
    }
}

/// The text on one line, with each character that `special` knows replaced.
pub fn escape_with(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let plain = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    plain.map(|c| special(c).unwrap_or_else(|| c.to_string())).collect()
}

fn escape_markdown(text: &str) -> String {
    // Brackets alone are no link, and every interval has a pair.
    escape_with(text, |c| "\\`*_<>|&~$#".contains(c).then(|| format!("\\{c}")))
        .replace("](", "]\\(")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Estimate;

    fn table(name: &str) -> Table {
        let mut table = Table::new("t", "50%\nof it");
        let cost = Estimate::of(&[-1.75, -1.25]);
        table.push([("planner", Cell::text(name)), ("cost", Cell::Mean(cost))]);
        table
    }

    #[test]
    fn csv_spreads_a_mean_over_columns_and_disarms_formulas() {
        let csv = String::from_utf8(table("=1+1").csv().unwrap()).unwrap();
        assert_eq!(csv, "planner,cost,cost_low,cost_high,cost_seeds\n'=1+1,-1.5,-1.75,-1.25,2\n");
    }

    #[test]
    fn markup_in_a_name_stays_text() {
        let table = table("[a](u)|<b>&\\x_1");
        assert!(table.markdown().contains(r"| [a]\(u)\|\<b\>\&\\x\_1 | −1.50 [−1.75, −1.25] |"));
        let row = r"{[}a{]}(u)\textbar{}\textless{}b\textgreater{}\&\textbackslash{}x\_1 & $-$1.50";
        assert!(table.latex().contains(row) && table.latex().starts_with("% 50\\% of it\n"));
    }
}
