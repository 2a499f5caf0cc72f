//! The lines above a table: the query, the network, and where the data comes from and goes.

use joinbench_records::{InstanceRecord, PlaceSummary, PlanClass, SizeSummary};

use crate::cli::table::{amount, count, three_digits};

/// States the query, the nodes that take part, and the nodes of the sink and of both tables.
pub fn describe(setting: &InstanceRecord) -> String {
    let places = &setting.places;
    let lines = [
        ("Query", query(setting)),
        ("Network", network(setting)),
        ("Sink", place(&places.sink)),
        ("R", place(&places.r)),
        ("S", place(&places.s)),
    ];
    lines.map(|(title, line)| format!("{title:<9}{line}")).join("\n")
        + &setting.sizes.as_ref().map_or(String::new(), sizes)
}

fn query(setting: &InstanceRecord) -> String {
    let query = &setting.scenario["query"];
    let both = |key: &str| {
        let [r, s] = ["r", "s"].map(|table| query[table][key].as_f64().unwrap_or_default());
        if r == s {
            format!("{} each", amount(r))
        } else {
            format!("{} and {}", amount(r), amount(s))
        }
    };
    let join = match (query["ship"] == "keys", setting.widest_class() > PlanClass::OnePart) {
        (true, true) => "semi-join on equal keys",
        (true, false) => "semi-join",
        (false, true) => "join on equal keys",
        (false, false) => "join",
    };
    let tables = match query["mode"] == "static" {
        true => format!("tables R and S (tuples: {})", both("tuples")),
        false => format!(
            "streams R and S (tuples a round: {}; windows: {})",
            both("tuples"),
            both("window")
        ),
    };
    let matches = match query["selectivity"].as_f64().unwrap_or_default() {
        0.0 => "no pair matches".to_owned(),
        share if share > 0.01 => format!("{}% of pairs match", amount(100.0 * share)),
        share => format!("1 pair in {} matches", amount(1.0 / share)),
    };
    format!("{join} of {tables}; {matches}")
}

fn network(setting: &InstanceRecord) -> String {
    let (network, routing) = (&setting.network, &setting.scenario["network"]["routing"]);
    let (nodes, links) = (count(network.connected), count(network.links));
    let line =
        format!("{nodes} nodes, {links} links, {} routing", routing.as_str().unwrap_or_default());
    match network.nodes - network.connected {
        0 => line,
        more => format!("{line}; {} more left out, as not connected", count(more)),
    }
}

fn place(place: &PlaceSummary) -> String {
    match place.nodes.as_slice() {
        [only] if place.moved == 0.0 => format!("node {}", only.escape_debug()),
        [only] => format!("node {}, the nearest to the place asked for", only.escape_debug()),
        several => format!("{} nodes", count(several.len())),
    }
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
