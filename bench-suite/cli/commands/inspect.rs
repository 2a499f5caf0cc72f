use std::path::PathBuf;

use anyhow::{Context, bail};
use joinbench_formats::{LoadedDeployment, PositionLayout, parse_override, unknown_name};
use joinbench_geometry::{Point, Rect};
use joinbench_model::{Deployment, Network};
use joinbench_records::FORMAT;
use serde::Serialize;

use crate::progress::Progress;
use crate::{output, table};

/// Show how a position file is read, and the radius that connects its nodes
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench inspect sensors.csv --set network.columns=id,lat,lon --radius 250"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
}

/// A position file and how to read it, for `inspect` and `init`.
#[derive(Debug, clap::Args)]
pub struct Source {
    /// A table, a Cooja .csc file, an ns-2 movement file or GeoJSON points
    pub positions: PathBuf,
    /// Say which column is which, as in network.columns=id,x,y ("_" skips one)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The radio range, in the file's unit, or in metres for latitude and longitude
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<String>,
}

pub struct Read {
    pub loaded: LoadedDeployment,
    pub columns: Option<String>,
    pub radius: Option<f64>,
}

impl Source {
    /// Reads the file and prints its notices.
    pub fn read(&self) -> anyhow::Result<Read> {
        const KEYS: [&str; 2] = ["network.columns", "network.radius"];
        let mut settings = self.set.clone();
        settings.extend(self.radius.iter().map(|radius| format!("network.radius={radius}")));
        let mut has_radius = false;
        for setting in &settings {
            let (key, _) = parse_override(setting)?;
            if !KEYS.contains(&key.as_str()) {
                bail!("--set: for a position file, {}", unknown_name("key", &key, &KEYS));
            }
            has_radius |= key == "network.radius";
        }
        // The values are checked as a scenario's are, which needs some file to be named.
        settings.push("network.file=positions".to_owned());
        let network = joinbench_formats::read_scenario(None, &settings)?.network;

        let progress = Progress::start();
        progress.step("reading the positions");
        let loaded =
            joinbench_formats::read_positions(&self.positions, network.columns.as_deref())?;
        drop(progress);
        loaded.notices.iter().for_each(|notice| output::notice(format_args!("note: {notice}")));
        Ok(Read { loaded, columns: network.columns, radius: has_radius.then_some(network.radius) })
    }
}

#[derive(Serialize)]
struct Inspection {
    format: u32,
    #[serde(flatten)]
    layout: PositionLayout,
    nodes: usize,
    /// The nodes at the position of an earlier one.
    stacked: usize,
    extent: Extent,
    /// The origin, where latitudes and longitudes were projected to metres.
    projected_about: Option<Origin>,
    connecting_radius: f64,
    at_radius: Option<Linking>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct Extent {
    min: Point,
    max: Point,
}

#[derive(Serialize)]
struct Origin {
    lat: f64,
    lon: f64,
}

#[derive(Serialize)]
struct Linking {
    radius: f64,
    links: usize,
    components: usize,
    largest_component: usize,
    min_degree: usize,
    mean_degree: f64,
    max_degree: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Read { loaded, radius, .. } = args.source.read()?;
    let progress = Progress::start();
    progress.step("measuring the deployment");
    let inspection = inspect(loaded, radius)?;
    drop(progress);
    if args.json { output::print_json(&inspection) } else { output::print(report(&inspection)) }
}

fn inspect(loaded: LoadedDeployment, radius: Option<f64>) -> anyhow::Result<Inspection> {
    let (deployment, layout) = (loaded.deployment, loaded.layout.unwrap_or_default());
    let bounds =
        Rect::around(deployment.positions.iter().copied()).context("there are no nodes")?;
    let origin = loaded.projection.map(|projection| projection.centre());
    Ok(Inspection {
        format: FORMAT,
        nodes: deployment.positions.len(),
        stacked: count_stacked(&deployment.positions),
        extent: Extent { min: bounds.min, max: bounds.max },
        projected_about: origin.map(|origin| Origin { lat: origin.lat, lon: origin.lon }),
        connecting_radius: deployment.connecting_radius(),
        at_radius: radius
            .or(layout.radio_range)
            .map(|radius| link(deployment, radius))
            .transpose()?,
        layout,
        notices: loaded.notices,
    })
}

fn count_stacked(positions: &[Point]) -> usize {
    // Adding zero makes -0 and 0 the same bits.
    let bits = |at: &Point| [at.x, at.y].map(|value| (value + 0.0).to_bits());
    let mut distinct: Vec<_> = positions.iter().map(bits).collect();
    distinct.sort_unstable();
    distinct.dedup();
    positions.len() - distinct.len()
}

fn link(deployment: Deployment, radius: f64) -> anyhow::Result<Linking> {
    let network = Network::new(deployment, radius)?;
    let components = network.components();
    let degrees = || network.nodes().map(|node| network.neighbours(node).len());
    Ok(Linking {
        radius,
        links: network.link_count(),
        components: components.len(),
        largest_component: components.first().map_or(0, Vec::len),
        min_degree: degrees().min().unwrap_or(0),
        mean_degree: 2.0 * network.link_count() as f64 / network.node_count() as f64,
        max_degree: degrees().max().unwrap_or(0),
    })
}

fn report(found: &Inspection) -> String {
    let unit = if found.projected_about.is_some() { " m" } else { "" };
    let Extent { min, max } = found.extent;
    let span = |low: f64, high: f64| format!("{} to {}{unit}", length(low), length(high));
    let mut rows = vec![("Read as", found.layout.description.clone())];
    rows.extend(found.layout.columns.iter().map(|column| (column.role, column.source.clone())));
    rows.push(match found.stacked {
        0 => ("Nodes", table::count(found.nodes)),
        stacked => {
            let [nodes, stacked] = [found.nodes, stacked].map(table::count);
            ("Nodes", format!("{nodes}, with {stacked} at the position of an earlier one"))
        }
    });
    if let Some(Origin { lat, lon }) = found.projected_about {
        rows.push(("Projected", format!("to metres east and north of lat {lat}, lon {lon}")));
    }
    rows.push(("Extent", format!("x {}, y {}", span(min.x, max.x), span(min.y, max.y))));
    rows.push(("Connecting radius", format!("{}{unit}", rounded_up(found.connecting_radius))));
    rows.extend(found.layout.radio_range.map(|range| ("The file's range", range.to_string())));
    match &found.at_radius {
        Some(linking) => rows.extend(describe(linking, unit)),
        None => rows.push(("Components", "give --radius to see them, and the degree".to_owned())),
    }
    rows.iter().map(|(label, value)| format!("{label:<19}{value}")).collect::<Vec<_>>().join("\n")
}

fn describe(linking: &Linking, unit: &str) -> [(&'static str, String); 3] {
    let [links, components, largest] =
        [linking.links, linking.components, linking.largest_component].map(table::count);
    let mean = table::three_digits(linking.mean_degree);
    [
        ("Links", format!("{links} at radius {}{unit}", linking.radius)),
        ("Components", format!("{components}, the largest with {largest} nodes")),
        ("Degree", format!("mean {mean}, from {} to {}", linking.min_degree, linking.max_degree)),
    ]
}

/// Eight digits keep survey coordinates apart.
fn length(value: f64) -> f64 {
    format!("{value:.7e}").parse().unwrap_or(value)
}

/// Six digits that, given as a radius, still connect the nodes.
fn rounded_up(radius: f64) -> f64 {
    let round = |value: f64| format!("{value:.5e}").parse().unwrap_or(value);
    if round(radius) * (1.0 + 1e-10) >= radius {
        return round(radius);
    }
    round(round(radius) + 10f64.powf(radius.log10().floor() - 5.0))
}
