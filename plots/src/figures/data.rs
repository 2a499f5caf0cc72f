//! The CSV behind a figure, taken from the very values that are drawn.

use crate::draw::{Chart, Row, RowChart, RowPanel, RowValue, Rule};
use crate::statistics::Estimate;
use crate::tables::{Cell, Table};

pub fn of_chart(chart: &Chart) -> Table {
    let has_intervals = [
        chart.data().any(|datum| datum.x.interval().is_some()),
        chart.data().any(|datum| datum.y.interval().is_some()),
    ];
    let cell = |side: usize, value: Estimate| match has_intervals[side] {
        true => Cell::Mean(Some(value)),
        false => Cell::Number(Some(value.mean)),
    };
    let has_notes = chart.data().any(|datum| datum.coverage.missing > 0 || datum.y.at_least);
    let mut table = Table::default();
    for panel in &chart.panels {
        for series in &panel.series {
            for datum in &series.data {
                let limit = datum.y.at_least.then(|| "lower limit".to_owned());
                let notes: Vec<String> = limit.into_iter().chain(datum.coverage.note()).collect();
                let cells = [
                    ("panel", Cell::text(&panel.title)),
                    ("planner", Cell::text(&series.name)),
                    (chart.x.column.as_str(), cell(0, datum.x)),
                    (chart.y.column.as_str(), cell(1, datum.y)),
                ];
                let note = has_notes.then(|| ("note", Cell::text(notes.join(", "))));
                table.push(cells.into_iter().chain(note));
            }
        }
    }
    table
}

/// A line for each row, or for each value of a spread. A reference is a column.
pub fn of_rows(chart: &RowChart) -> Table {
    let mut references: Vec<&str> = Vec::new();
    for Rule { label, .. } in chart.panels.iter().flat_map(|panel| &panel.rules) {
        references.extend((!references.contains(&label.as_str())).then_some(label.as_str()));
    }
    // The bound's column is the newest, so it goes last.
    references.sort_by_key(|&label| label == "bound");
    let has_spreads = chart.rows().any(|row| matches!(row.value, RowValue::Spread(_)));
    let mut table = Table::default();
    let mut push = |panel: &RowPanel, row: &Row, values: Vec<(&str, Cell)>| {
        let names = [("panel", Cell::text(&panel.title)), ("planner", Cell::text(&row.name))];
        let references = references.iter().map(|&label| {
            let rule = panel.rules.iter().find(|rule| rule.label == label);
            (label, Cell::Number(rule.map(|rule| rule.value)))
        });
        let note = [("note", Cell::text(&row.note))];
        table.push(names.into_iter().chain(values).chain(note).chain(references));
    };
    for panel in &chart.panels {
        for row in &panel.rows {
            let column = chart.x.column.as_str();
            if has_spreads {
                for value in row.value.values() {
                    push(panel, row, vec![(column, Cell::Number(Some(value)))]);
                }
            } else if chart.parts.is_empty() {
                push(panel, row, vec![(column, Cell::Mean(row.value.estimate()))]);
            } else {
                let parts = if let RowValue::Stack(parts) = &row.value { &parts[..] } else { &[] };
                let part = |index: usize| Cell::Number(parts.get(index).map(|(part, _)| *part));
                let labels = chart.parts.iter().map(|entry| entry.label.as_str());
                push(panel, row, labels.zip((0..).map(part)).collect());
            }
        }
    }
    table
}
