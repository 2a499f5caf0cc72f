mod links;
mod positions;

use joinbench_formats::{LoadedDeployment, PositionLayout, read_network};
use joinbench_model::scenario::NetworkSpec;
use joinbench_records::FORMAT;
use serde::Serialize;

use super::source::Source;
use crate::cli::progress::Progress;
use crate::cli::{output, table};

/// Show how a file of positions or links is read, and what connects its nodes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  joinbench inspect sensors.csv --set network.columns=id,lat,lon --radius 250
  joinbench inspect motes.csv --links links.csv")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Inspection {
    format: u32,
    #[serde(flatten)]
    layout: Option<PositionLayout>,
    nodes: usize,
    #[serde(flatten)]
    positions: Option<positions::Positions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<links::Links>,
    notices: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (mut loaded, network) = args.source.read()?;
    let progress = Progress::start();
    progress.step("measuring the deployment");
    // A Cooja graph places its motes too, though its links owe nothing to where.
    let is_cooja = loaded.link_layout.as_ref().is_some_and(|layout| layout.kind == "cooja");
    if is_cooja && network.file.is_none() {
        let mut placed = network.clone();
        placed.file.clone_from(&network.links);
        loaded = read_network(&placed).unwrap_or(loaded);
    }
    let inspection = inspect(loaded, &network)?;
    drop(progress);
    if args.json { output::print_json(&inspection) } else { output::print(report(&inspection)) }
}

fn inspect(loaded: LoadedDeployment, network: &NetworkSpec) -> anyhow::Result<Inspection> {
    let radius = |layout: &PositionLayout| {
        (network.radius > 0.0).then_some(network.radius).or(layout.radio_range)
    };
    let positions =
        loaded.layout.as_ref().map(|layout| positions::measure(&loaded, radius(layout)));
    let links = loaded
        .link_layout
        .map(|layout| links::measure(layout, &loaded.deployment, network.max_etx()));
    Ok(Inspection {
        format: FORMAT,
        layout: loaded.layout,
        nodes: loaded.deployment.ids.len(),
        positions: positions.transpose()?,
        links: links.transpose()?,
        notices: loaded.notices,
    })
}

fn report(found: &Inspection) -> String {
    let mut rows = Vec::new();
    if let (Some(layout), Some(positions)) = (&found.layout, &found.positions) {
        rows.push(("Read as", layout.description.clone()));
        rows.extend(layout.columns.iter().map(|column| (column.role, column.source.clone())));
        rows.extend(positions.rows(found.nodes));
        rows.extend(layout.radio_range.map(|range| ("The file's range", range.to_string())));
        if found.links.is_none() {
            rows.extend(positions.disk_rows());
        }
    }
    rows.extend(found.links.iter().flat_map(links::Links::rows));
    if found.positions.is_none() {
        rows.push(("Nodes", format!("{}, with no positions", table::count(found.nodes))));
    }
    let lines = rows.iter().map(|(label, value)| format!("{label:<19}{value}"));
    lines.chain(found.links.iter().map(links::Links::table)).collect::<Vec<_>>().join("\n")
}
