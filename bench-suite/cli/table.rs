//! Tables and numbers for a person to read.

use comfy_table::{CellAlignment, Table, presets};
use joinbench_records::{InstanceRecord, PlaceSummary, SizeSummary};

/// Stands for a value that a row does not have.
pub const ABSENT: &str = "-";

/// Aligned columns without borders. The first `text_columns` align left, and the rest right.
pub fn render(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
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

/// The lines above a table: the nodes that take part, and where the places ended up.
pub fn describe(setting: &InstanceRecord) -> String {
    let (network, places) = (&setting.network, &setting.places);
    let sources = |place: &PlaceSummary| match place.nodes.as_slice() {
        [only] if place.moved == 0.0 => format!("node {}", only.escape_debug()),
        [only] => format!("node {}, moved {}", only.escape_debug(), three_digits(place.moved)),
        several => format!("{} sources", count(several.len())),
    };
    format!(
        "Network  {} nodes, {} left out of the largest component, {} links\nSink     {}\nR        {}\nS        {}{}",
        count(network.nodes),
        count(network.nodes - network.connected),
        count(network.links),
        sources(&places.sink),
        sources(&places.r),
        sources(&places.s),
        setting.sizes.as_ref().map_or(String::new(), sizes),
    )
}

/// The lines on what travels, each after a line break.
fn sizes(sizes: &SizeSummary) -> String {
    let [r, s, result] =
        [sizes.weights[0], sizes.weights[1], sizes.result_weight].map(three_digits);
    let slots = amount(sizes.slots as f64);
    let Some(kept) = sizes.kept_bytes.values().max() else {
        return format!(
            "\nWeights  {r} for a tuple of R, {s} for one of S and {result} for a result; a node holds {slots}"
        );
    };
    let ([of_r, of_s], [fetch, kept]) =
        (sizes.fetched.map(amount), [sizes.fetch, *kept as f64].map(amount));
    format!(
        "\nWeights  {r} for a key and {result} for a match; a node holds {slots} keys\n\
         Fetch    {of_r} tuples of R and {of_s} of S a round, which adds {fetch} to every cost; \
         a source keeps up to {kept} bytes"
    )
}
