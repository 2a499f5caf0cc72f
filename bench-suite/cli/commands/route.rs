use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use joinbench_model::{Network, Node};
use joinbench_routing::Router;

use crate::options::Overrides;
use crate::{output, table};

/// Show the path of a tuple between two nodes, with the mode of each hop
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench route scenario.toml 17 42 --set network.routing=shortest"
)]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    /// The id of the first node
    from: String,
    /// The id of the last node
    to: String,
    #[command(flatten)]
    overrides: Overrides,
    /// Print the route as one JSON document
    #[arg(long)]
    json: bool,
}

/// Routes on the whole deployment, so nodes outside the largest component can be asked about too.
pub fn run(args: Args) -> anyhow::Result<()> {
    let mut scenario = joinbench_formats::read_scenario(Some(&args.scenario), &args.overrides.set)?;
    let read = joinbench_formats::read_deployment(&mut scenario)?;
    read.notices.iter().for_each(|notice| output::notice(format_args!("note: {notice}")));
    let network = Arc::new(Network::new(read.deployment, scenario.network.radius)?);
    let find = |id: &str| {
        network.find(id).with_context(|| {
            format!("no node has the id {id:?}; ids look like {:?}", network.id(0))
        })
    };
    let (from, to) = (find(&args.from)?, find(&args.to)?);
    let hops = Router::new(Arc::clone(&network), scenario.network.routing)
        .to(to)
        .route(from)
        .with_context(|| {
            format!(
                "node {} is unreachable from node {}; a larger network.radius may connect them",
                args.to, args.from
            )
        })?;

    let nodes: Vec<Node> = std::iter::once(from).chain(hops.iter().map(|hop| hop.to)).collect();
    let modes: Vec<&str> = hops.iter().map(|hop| hop.mode.name()).collect();
    if args.json {
        let path: Vec<&str> = nodes.iter().map(|&node| network.id(node)).collect();
        return output::print_json(
            &serde_json::json!({ "format": joinbench_records::FORMAT, "path": path, "modes": modes }),
        );
    }
    let rows = nodes.iter().zip(std::iter::once("start").chain(modes)).enumerate().map(
        |(hop, (&node, mode))| {
            let at = network.position(node);
            vec![
                hop.to_string(),
                network.id(node).to_owned(),
                mode.to_owned(),
                at.x.to_string(),
                at.y.to_string(),
            ]
        },
    );
    output::print(table::render(&["hop", "node", "mode", "x", "y"], 3, rows))
}
