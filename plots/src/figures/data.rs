//! The CSV behind a figure, taken from the very values that are drawn.

use crate::draw::{Chart, RowChart, RowValue};
use crate::statistics::Estimate;
use crate::tables::{Cell, Table};
use crate::view::Shown;

pub fn of_chart(chart: &Chart) -> Table {
    let has_intervals = [
        chart.data().any(|datum| datum.x.interval().is_some()),
        chart.data().any(|datum| datum.y.interval().is_some()),
    ];
    let cell = |side: usize, value: Estimate| match has_intervals[side] {
        true => Cell::Mean(Some(value)),
        false => Cell::Number(Some(value.mean)),
    };
    let mut table = Table::default();
    for panel in &chart.panels {
        for series in &panel.series {
            for datum in &series.data {
                table.push([
                    ("panel", Cell::text(&panel.title)),
                    ("planner", Cell::text(&series.name)),
                    (chart.x.column.as_str(), cell(0, datum.x)),
                    (chart.y.column.as_str(), cell(1, datum.y)),
                ]);
            }
        }
    }
    table
}

pub fn of_rows(chart: &RowChart, planners: &[Shown]) -> Table {
    let mut table = Table::default();
    for panel in &chart.panels {
        for (row, shown) in panel.rows.iter().zip(planners) {
            let mut cells =
                vec![("panel", Cell::text(&panel.title)), ("planner", Cell::text(&shown.name))];
            let (mean, parts) = match &row.value {
                RowValue::Missing => (None, &[][..]),
                RowValue::Mean(mean) => (Some(*mean), &[][..]),
                RowValue::Stack(parts) => (None, &parts[..]),
            };
            if chart.legend.is_empty() {
                cells.push((&chart.x.column, Cell::Mean(mean)));
            }
            let part = |index: usize| Cell::Number(parts.get(index).map(|(part, _)| *part));
            cells.extend(
                chart.legend.iter().enumerate().map(|(i, entry)| (entry.label.as_str(), part(i))),
            );
            cells.push(("note", Cell::text(&row.note)));
            table.push(cells);
        }
    }
    table
}
