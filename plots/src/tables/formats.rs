//! CSV, Markdown, LaTeX and HTML. In each, a user's text stays text.

use super::{Cell, Table};
use crate::PlotError;

/// A longer LaTeX table must be able to break across pages.
const MAX_TABULAR_ROWS: usize = 45;

impl Table {
    /// Numbers keep their full precision, and a missing one is an empty field.
    pub(crate) fn csv(&self) -> Result<Vec<u8>, PlotError> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let columns = self.columns.iter().zip(self.rows.first().into_iter().flatten());
        let header = columns.flat_map(|(column, cell)| {
            let is_mean = matches!(cell, Cell::Mean(_));
            let suffixes = if is_mean { &["", "_low", "_high", "_seeds"][..] } else { &[""] };
            suffixes.iter().map(move |suffix| inert(&format!("{column}{suffix}")))
        });
        writer.write_record(header).map_err(PlotError::new)?;
        for row in &self.rows {
            writer.write_record(row.iter().flat_map(fields)).map_err(PlotError::new)?;
        }
        writer.into_inner().map_err(PlotError::new)
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| matches!(row[column], Cell::Text(_) | Cell::Setting(_)))
    }

    fn by_alignment(&self, text: &'static str, number: &'static str) -> Vec<&'static str> {
        (0..self.columns.len())
            .map(|column| if self.is_text(column) { text } else { number })
            .collect()
    }

    fn lines(&self, escape: fn(&str) -> String, separator: &str) -> (String, Vec<String>) {
        let line = |cells: Vec<String>| {
            cells.iter().map(|c| escape(c)).collect::<Vec<_>>().join(separator)
        };
        (
            line(self.headings().into_iter().map(String::from).collect()),
            self.shown_rows().map(line).collect(),
        )
    }

    pub(crate) fn markdown(&self) -> String {
        let (header, rows) = self.lines(escape_markdown, " | ");
        let rule = self.by_alignment(":--", "--:").join(" | ");
        let lines: String =
            [header, rule].iter().chain(&rows).map(|line| format!("| {line} |\n")).collect();
        format!("{lines}\n{}\n", escape_markdown(&self.caption))
    }

    /// Small type and headings of two lines let a table fit the width of a page.
    pub(crate) fn latex(&self) -> String {
        let (_, rows) = self.lines(escape_latex, " & ");
        let (environment, packages, repeat) = if rows.len() > MAX_TABULAR_ROWS {
            ("longtable", "booktabs,longtable", "\\endhead\n")
        } else {
            ("tabular", "booktabs", "")
        };
        let mut sides = self.by_alignment("l", "r");
        let headings = self.headings().into_iter().zip(&sides).map(|(heading, side)| match heading
            .rsplit_once(' ')
        {
            Some((top, bottom)) => {
                format!("\\shortstack[{side}]{{{}\\\\{}}}", escape_latex(top), escape_latex(bottom))
            }
            None => escape_latex(heading),
        });
        let header = headings.collect::<Vec<_>>().join(" & ");
        if let Some(prose) = self.columns.iter().position(|column| column == "reason") {
            sides[prose] = "p{0.6\\linewidth}";
        }
        let body: String = rows.iter().map(|row| format!("{row} \\\\\n")).collect();
        format!(
            "% {}\n% Needs \\usepackage{{{packages}}}.\n\
             \\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}%\n\
             \\begin{{{environment}}}{{{}}}\n\\toprule\n{header} \\\\\n\\midrule\n{repeat}{body}\
             \\bottomrule\n\\end{{{environment}}}%\n\\endgroup\n",
            escape_latex(&self.caption),
            sides.concat(),
        )
    }

    pub(crate) fn html(&self) -> String {
        let classes = self.by_alignment("", " class=\"n\"");
        let line = |tag: &str, cells: Vec<String>| {
            let cells = cells.iter().zip(&classes);
            let cells =
                cells.map(|(cell, class)| format!("<{tag}{class}>{}</{tag}>", escape_html(cell)));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let header = line("th", self.headings().into_iter().map(String::from).collect());
        let body: String = self.shown_rows().map(|row| line("td", row)).collect();
        format!(
            "<div class=\"table\"><table>\n<thead>{header}</thead>\n<tbody>{body}</tbody></table></div>\n"
        )
    }
}

fn fields(cell: &Cell) -> Vec<String> {
    let exact = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:?}"));
    match cell {
        Cell::Text(text) | Cell::Setting(serde_json::Value::String(text)) => vec![inert(text)],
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

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn escape_with(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let plain = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    plain.map(|c| special(c).unwrap_or_else(|| c.to_string())).collect()
}

fn escape_markdown(text: &str) -> String {
    escape_with(text, |c| "\\`*_[]<>|&~$#".contains(c).then(|| format!("\\{c}")))
}

fn escape_latex(text: &str) -> String {
    escape_with(text, |c| {
        Some(match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            // After a row's \\ these would be taken as its arguments.
            '[' | ']' | '*' => format!("{{{c}}}"),
            '\\' => "\\textbackslash{}".into(),
            '~' => "\\textasciitilde{}".into(),
            '^' => "\\textasciicircum{}".into(),
            '<' => "\\textless{}".into(),
            '>' => "\\textgreater{}".into(),
            '|' => "\\textbar{}".into(),
            '±' => "$\\pm$".into(),
            '−' => "$-$".into(),
            '–' => "--".into(),
            _ => return None,
        })
    })
}

pub fn escape_html(text: &str) -> String {
    escape_with(text, |c| "&<>\"'".contains(c).then(|| format!("&#{};", u32::from(c))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Estimate;

    fn table(name: &str) -> Table {
        let mut table = Table::new("t", "50%\nof it");
        let cost = Estimate { mean: -1.5, margin: Some(0.25), count: 3 };
        table.push([("planner", Cell::text(name)), ("cost", Cell::Mean(Some(cost)))]);
        table
    }

    #[test]
    fn csv_spreads_a_mean_over_columns_and_disarms_formulas() {
        let csv = String::from_utf8(table("=1+1").csv().unwrap()).unwrap();
        assert_eq!(csv, "planner,cost,cost_low,cost_high,cost_seeds\n'=1+1,-1.5,-1.75,-1.25,3\n");
    }

    #[test]
    fn markup_in_a_name_stays_text() {
        let table = table("[a]|<b>&\\x_1");
        assert!(table.markdown().contains(r"| \[a\]\|\<b\>\&\\x\_1 | −1.50 ± 0.25 |"));
        let row = r"{[}a{]}\textbar{}\textless{}b\textgreater{}\&\textbackslash{}x\_1 & $-$1.50 $\pm$ 0.25";
        assert!(table.latex().contains(row) && table.latex().starts_with("% 50\\% of it\n"));
        assert!(table.html().contains(r"<td>[a]|&#60;b&#62;&#38;\x_1</td>"));
    }
}
