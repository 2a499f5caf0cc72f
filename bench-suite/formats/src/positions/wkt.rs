//! Points as well-known text, such as `POINT (8.54 47.37)`, which GIS programs export in one column.

use joinbench_geometry::Point;

use super::degrees;
use crate::table::{TextTable, simplified};

pub(super) fn is_usual_name(name: &str) -> bool {
    let name = simplified(name);
    name.contains("geom") || ["wkt", "shape", "point", "location"].contains(&name.as_str())
}

/// Also takes PostGIS's `SRID=4326;POINT(...)`, and a `MULTIPOINT` of one. A third coordinate is
/// dropped.
pub(super) fn point(cell: &str) -> Option<Point> {
    let (kind, rest) = cell.rsplit(';').next()?.split_once('(')?;
    let kind = simplified(kind);
    let is_point = kind.trim_start_matches("multi").trim_end_matches(['z', 'm']) == "point";
    let numbers = rest.strip_suffix(')').filter(|_| is_point)?.trim_matches(['(', ')']);
    let numbers = numbers.split_whitespace();
    match numbers.map(|number| number.parse().ok()).collect::<Option<Vec<f64>>>()?[..] {
        [x, y] | [x, y, _] | [x, y, _, _] => Some(Point::new(x, y)),
        _ => None,
    }
}

/// Whether a line is a point and nothing else, so that its spaces part no cells.
pub(super) fn is_alone(line: &str) -> bool {
    let line = line.trim().trim_matches('"');
    (line.starts_with("SRID=") || !line.contains(';')) && point(line).is_some()
}

/// The columns that hold points.
pub(super) fn columns(table: &TextTable) -> Vec<usize> {
    let sample: Vec<_> = table.rows().take(10).flatten().collect();
    let has_points = |&column: &usize| sample.iter().any(|row| point(row.cell(column)).is_some());
    (0..table.width()).filter(has_points).collect()
}

/// Well-known text need not name its system, so the values must tell.
pub(super) fn is_in_degrees(table: &TextTable, column: usize) -> bool {
    let sample: Vec<_> = table.rows().take(1000).flatten().collect();
    let points: Vec<Point> = sample.iter().filter_map(|row| point(row.cell(column))).collect();
    sample.iter().any(|row| row.cell(column).starts_with("SRID=4326;"))
        || degrees::likely_orders(&points).contains(&["lon", "lat"])
}
