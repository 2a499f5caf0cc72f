//! The text that every first scenario shares.

use joinbench_model::limits::MIN_RADIUS;
use joinbench_model::scenario::EnergySpec;
use joinbench_records::FORMAT;

const MEMORY: usize = 300;
const TUPLES: usize = 8000;
/// The paper's windows fill this many nodes.
const REGION_SIZE: usize = 54;

/// The parts that depend on the network, as TOML.
pub(super) struct Template<'a> {
    pub title: String,
    pub notices: &'a [String],
    /// The keys that give the nodes and their links.
    pub links: String,
    pub routing: &'a str,
    /// The size of the largest component.
    pub connected: usize,
    pub sink: String,
    /// Where a table comes from, in words.
    pub origin: &'a str,
    /// The keys that give R's sources, and S's.
    pub sources: [String; 2],
}

impl Template<'_> {
    pub fn text(self) -> String {
        let Template { title, notices, links, routing, connected, sink, origin, sources: [r, s] } =
            self;
        let notes: String = notices.iter().map(|notice| comment(notice)).collect();
        let window = (connected / 8).clamp(1, REGION_SIZE) * MEMORY / 2;
        // As in the paper, 10 arrivals give 4 results.
        let selectivity = rounded_up(0.4 / window as f64, 2);
        let bytes = EnergySpec::default().tuple_bytes;
        format!(
            r#"# A scenario for {title}.
# Change any key here, or for one run with --set, as in --set query.selectivity=1e-3.
format = {FORMAT}

[network]
{notes}{links}
memory = {MEMORY}  # the standard tuples that one node can hold
routing = {routing}
seed = 1  # for the tuples and every other random choice

# The query is only an example: two tables and a sink, far from each other.
[query]
mode = "stream"  # or "static", which joins the tables once and ignores the windows
sink = {sink}
selectivity = {selectivity:e}  # the share of pairs that match
# Each table comes from {origin}. A round has `tuples` arrivals, and the
# latest `window` of them are kept in the join region. One tuple has `bytes`.
r = {{ {r}, tuples = {TUPLES}, window = {window}, bytes = {bytes} }}
s = {{ {s}, tuples = {TUPLES}, window = {window}, bytes = {bytes} }}
ship = "tuples"  # or "keys", a semi-join, in which the sink fetches the tuples that match
# result_bytes = {bytes}  # the size of a result, where tuples are shipped
# key_bytes = 4  # the size of a key; with it, compare also tries the other way of shipping

[energy]
tuple_bytes = {bytes}  # the size of a standard tuple, which is the unit of costs and of memory
items_per_frame = 1  # the most tuples, keys or results that share one frame
"#
        )
    }
}

/// To so many significant digits, forgiving rounding error as links do.
pub(super) fn rounded_up(value: f64, digits: i32) -> f64 {
    if value < MIN_RADIUS {
        return value;
    }
    let exponent = value.log10().floor() as i32 + 1 - digits;
    let leading = (value * (1.0 - 1e-10) / 10f64.powi(exponent)).ceil();
    format!("{leading}e{exponent}").parse().unwrap_or(value)
}

/// JSON's escapes are TOML's too, and keep a string on one line.
pub(super) fn one_line(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

fn comment(text: &str) -> String {
    format!("# Note: {}\n", text.replace(char::is_control, " "))
}
