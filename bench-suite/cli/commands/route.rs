use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};
use joinbench_model::{Instance, LeastCosts, Network, Node, Routing};
use joinbench_routing::{Hop, Router};

use crate::cli::options::Overrides;
use crate::cli::{output, table};

/// Show the path of a tuple between two nodes, with the mode of each hop
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "joinbench route [OPTIONS] [SCENARIO] <FROM> <TO>",
    after_help = "Example:\n  joinbench route scenario.toml 17 42 --set network.routing=shortest"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes], then the ids of the first and last nodes
    #[arg(value_name = "WORDS", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    /// Print the route as one JSON document
    #[arg(long)]
    json: bool,
}

/// Routes on the whole deployment, so nodes outside the largest component can be asked about too.
pub fn run(args: Args) -> anyhow::Result<()> {
    let (scenario, [from_id, to_id]) = match args.words.as_slice() {
        [from, to] if !from.ends_with(".toml") => (None, [from, to]),
        [scenario, from, to] => (Some(Path::new(scenario)), [from, to]),
        _ => bail!("give the ids of two nodes: joinbench route [SCENARIO] FROM TO"),
    };
    let mut scenario = joinbench_formats::read_scenario(scenario, &args.overrides.set)?;
    let read = joinbench_formats::read_deployment(&mut scenario)?;
    read.notices.iter().for_each(|notice| output::notice(format_args!("note: {notice}")));
    let routing = scenario.network.routing;
    let router = if routing == Routing::Rpl {
        // Its tree needs the sink, and reaches only the sink's component.
        Router::of(&Instance::new(&scenario, read.deployment)?)
    } else {
        let network = Network::of(&scenario, read.deployment)?;
        network.require_routable(routing)?;
        Router::new(Arc::new(network), routing)
    };
    let network = router.network();
    let find = |id: &str| {
        let scope = if routing == Routing::Rpl { " that the sink reaches" } else { "" };
        network.find(id).with_context(|| {
            format!("no node{scope} has the id {id:?}; ids look like {:?}", network.id(0))
        })
    };
    let (from, to) = (find(from_id)?, find(to_id)?);
    let hops = router.to(to).route(from).with_context(|| {
        let key = if network.is_unit_disk() { "radius" } else { "max_etx" };
        format!("node {to_id} is unreachable from node {from_id}; a larger network.{key} may connect them")
    })?;

    let nodes: Vec<Node> = std::iter::once(from).chain(hops.iter().map(|hop| hop.to)).collect();
    let modes: Vec<&str> = hops.iter().map(|hop| hop.mode.name()).collect();
    let cost = nodes
        .windows(2)
        .filter_map(|ends| network.link_cost(ends[0], ends[1]))
        .fold(0.0, |sum, cost| sum + cost);
    let least = LeastCosts::new(network, &[to]).cost(from);
    if args.json {
        let path: Vec<&str> = nodes.iter().map(|&node| network.id(node)).collect();
        return output::print_json(&serde_json::json!({
            "format": joinbench_records::FORMAT, "path": path, "modes": modes, "cost": cost, "least_cost": least,
        }));
    }
    let columns = if network.has_positions() { 5 } else { 3 };
    let rows = nodes.iter().zip(std::iter::once("start").chain(modes)).enumerate().map(
        |(hop, (&node, mode))| {
            let at = network.position(node);
            [
                hop.to_string(),
                network.id(node).to_owned(),
                mode.to_owned(),
                at.x.to_string(),
                at.y.to_string(),
            ][..columns]
                .to_vec()
        },
    );
    let table = table::render(&["hop", "node", "mode", "x", "y"][..columns], 3, rows);
    output::print(format_args!("{table}\n\n{}", summary(network, &hops, cost, least)))
}

/// Such as "41 hops (30 greedy, 11 perimeter), where 34 would do."
fn summary(network: &Network, hops: &[Hop], cost: f64, least: f64) -> String {
    let mut modes = std::collections::BTreeMap::new();
    hops.iter().for_each(|hop| *modes.entry(hop.mode.name()).or_insert(0) += 1);
    let mut text =
        format!("{} hop{}", table::count(hops.len()), if hops.len() == 1 { "" } else { "s" });
    if modes.len() > 1 {
        let counts: Vec<String> =
            modes.iter().map(|(mode, &count)| format!("{} {mode}", table::count(count))).collect();
        text += &format!(" ({})", counts.join(", "));
    }
    if !network.has_unit_costs() {
        text += &format!(" at {} expected transmissions", table::amount(cost));
    }
    match cost > least {
        true => format!("{text}, where {} would do.", table::amount(least)),
        false => format!("{text}; no route costs less."),
    }
}
