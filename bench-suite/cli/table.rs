//! Tables and numbers for a person to read.

use comfy_table::{CellAlignment, Table, presets};

/// Stands for a value that a row does not have.
pub const ABSENT: &str = "-";

/// Aligned columns without borders. The first `text_columns` align left, and the rest right.
pub fn render(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    render_aligned(header, |column| column < text_columns, rows)
}

/// As [`render`], where `is_text` tells which columns align left.
pub fn render_aligned(
    header: &[&str],
    is_text: impl Fn(usize) -> bool,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !is_text(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub fn or_absent<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or_else(|| ABSENT.to_owned(), show)
}

/// A whole number with its thousands marked. Values below 100 keep three digits.
pub fn amount(value: f64) -> String {
    if value < 100.0 && value.fract() != 0.0 {
        return three_digits(value);
    }
    indicatif::HumanCount(value.round() as u64).to_string()
}

pub fn count(value: usize) -> String {
    amount(value as f64)
}

pub fn three_digits(value: f64) -> String {
    let decimals =
        if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 15.0) };
    format!("{value:.*}", decimals as usize)
}

/// A gap as a signed percentage. Only an exact match reads as 0.
pub fn gap(value: f64) -> String {
    match 100.0 * value {
        0.0 => "0%".to_owned(),
        percent if percent.abs() < 0.005 => format!("{percent:+.0e}%"),
        percent => format!("{percent:+.2}%"),
    }
}

pub fn seconds(value: f64) -> String {
    match value {
        ..0.0005 => "<1 ms".to_owned(),
        ..1.0 => format!("{:.0} ms", 1000.0 * value),
        _ => format!("{value:.2} s"),
    }
}
