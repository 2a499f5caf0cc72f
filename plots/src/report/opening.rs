//! The title of a report, and the few sentences that say what was asked of which network.

use joinbench_records::{InstanceRecord, SizeSummary};
use serde_json::Value;

use crate::number;
use crate::view::View;

/// A swept key with more values than this is described by its first and its last.
const MAX_LISTED: usize = 4;

/// What a reader needs before any figure.
#[derive(Clone, Debug)]
pub struct Opening {
    pub network: String,
    pub query: String,
    /// What varies between the instances. It is empty if there is only one.
    pub sweep: String,
    pub answer: String,
    pub seeds: usize,
}

impl Opening {
    /// Describes the example instance, or else the first one.
    pub fn new(view: &View, answer: String) -> Option<Opening> {
        let (example, all) = (view.example_instance(), view.all());
        let sample = example.samples.first().or(all.samples.first())?;
        let setting = view.setting_of(&all.only(|other| other.instance == sample.instance));
        let mut sweep = sweep(view);
        if !setting.is_empty() {
            sweep += &format!(" The network and query above are one instance of it{setting}.");
        }
        let (instance, seeds) = (&sample.record.setting, view.units().0);
        Some(Opening { network: network(instance), query: query(instance), sweep, answer, seeds })
    }
}

/// An experiment keeps its own title. A single comparison has none, so it is described.
pub fn title(view: &View) -> String {
    let outline = &view.results.outline;
    let is_plain =
        outline.swept.is_empty() && ["Comparison", "Lifetime"].contains(&&*outline.title);
    let Some(first) = view.results.records.first().filter(|_| is_plain || outline.title.is_empty())
    else {
        return outline.title.clone();
    };
    let question = match view.has_lifetimes() {
        true => "Which join plan lasts longest",
        false => "Which join plan costs least",
    };
    match source(&first.setting) {
        _ if !outline.swept.is_empty() => format!("{question}?"),
        Some(file) => format!("{question} on the network of {file}?"),
        None => {
            format!("{question} on a field of {}?", counted(first.setting.network.nodes, "node"))
        }
    }
}

/// The name of the file that the network was read from.
fn source(instance: &InstanceRecord) -> Option<&str> {
    let network = &instance.scenario["network"];
    network["links"].as_str().or(network["file"].as_str())?.rsplit(['/', '\\']).next()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number::fixed(count as f64, 0), if count == 1 { "" } else { "s" })
}

fn whole(value: &Value) -> Option<String> {
    Some(number::fixed(value.as_f64()?, 0))
}

fn network(instance: &InstanceRecord) -> String {
    let (summary, spec) = (&instance.network, &instance.scenario["network"]);
    let origin = source(instance).map_or("is generated".into(), |it| format!("comes from {it}"));
    let size = format!(
        "It {origin}, and connects {} by {}.",
        counted(summary.connected, "node"),
        counted(summary.links, "link")
    );
    let left_out = Some(summary.nodes.saturating_sub(summary.connected)).filter(|&count| count > 0);
    let left_out =
        left_out.map(|it| format!("That leaves out {}, out of reach.", counted(it, "node")));
    let memory = match spec["resources"].is_null() && spec["memories"].is_null() {
        true => {
            whole(&spec["memory"]).map(|tuples| format!("Each node can store {tuples} tuples."))
        }
        false => Some("Each node has a memory of its own size.".to_owned()),
    };
    let routing = spec["routing"].as_str().map(|routing| match routing {
        "shortest" => "Routes are shortest paths.".to_owned(),
        name => format!("Routing is by {}.", name.to_uppercase()),
    });
    [Some(size), left_out, memory, routing].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn query(instance: &InstanceRecord) -> String {
    let (places, spec) = (&instance.places, &instance.scenario["query"]);
    let readings = &instance.scenario["readings"];
    let join = format!(
        "The sink, node {}, wants the join of table R, from {}, with table S, from {}.",
        places.sink.nodes.join(", "),
        counted(places.r.nodes.len(), "node"),
        counted(places.s.nodes.len(), "node"),
    );
    let tuples = || {
        let (r, s) = (whole(&spec["r"]["tuples"])?, whole(&spec["s"]["tuples"])?);
        let when = if spec["mode"] == "static" { "" } else { " in each round" };
        let how =
            if spec["predicate"] == "equal" { "by equal keys" } else { "under any predicate" };
        let selectivity = number::setting(&spec["selectivity"]);
        Some(format!(
            "R has {r} tuples and S has {s}{when}, and a share of {selectivity} of their pairs \
             match, {how}."
        ))
    };
    let tuples =
        if readings.is_object() { Some("The tuples are real readings.".into()) } else { tuples() };
    let sizes = instance.sizes.as_ref().map(sizes);
    [Some(join), tuples, sizes].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn sizes(sizes: &SizeSummary) -> String {
    let [r, s, result] =
        [sizes.weights[0], sizes.weights[1], sizes.result_weight].map(number::rounded);
    let weights = format!(
        "Against one standard tuple, a message of R weighs {r}, one of S {s}, and a result {result}."
    );
    let Some(&kept) = sizes.kept_bytes.values().max() else { return weights };
    format!(
        "This is a semi-join: only keys are shipped, and fetching the tuples that match adds {} \
         tuple-hops to every cost and bound. A source keeps up to {} of its own tuples. {weights}",
        number::rounded(sizes.fetch),
        counted(kept as usize, "byte")
    )
}

fn sweep(view: &View) -> String {
    let range = |key: usize| {
        let swept = &view.swept()[key];
        let values: Vec<String> =
            swept.values.iter().map(|it| view.options.value_label(it)).collect();
        let values = match &values[..] {
            [first, .., last] if values.len() > MAX_LISTED => {
                format!("{} values, from {first} to {last}", values.len())
            }
            all => all.join("; "),
        };
        format!("{} ({values})", view.key_name(&swept.key))
    };
    let outline = &view.results.outline;
    let seeds = Some(outline.seeds.len()).filter(|&it| it > 1 && outline.example_seed.is_none());
    let seeds = seeds.map(|seeds| format!("the seed ({seeds} values)"));
    let varied: Vec<String> = view.varied().into_iter().map(range).chain(seeds).collect();
    if varied.is_empty() {
        String::new()
    } else {
        format!("It varies {}.", number::listed(&varied))
    }
}
