//! What `inspect` says of positions.

use anyhow::Context;
use joinbench_formats::LoadedDeployment;
use joinbench_geometry::{Point, Rect};
use joinbench_model::{Deployment, Network};
use serde::Serialize;

use crate::cli::table;

#[derive(Serialize)]
pub struct Positions {
    /// The nodes at the position of an earlier one.
    stacked: usize,
    extent: Extent,
    /// The origin, where latitudes and longitudes were projected to metres.
    projected_about: Option<Origin>,
    connecting_radius: f64,
    at_radius: Option<Linking>,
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

/// They are linked as a unit disk if a `radius` is given.
pub fn measure(loaded: &LoadedDeployment, radius: Option<f64>) -> anyhow::Result<Positions> {
    let deployment = &loaded.deployment;
    let bounds =
        Rect::around(deployment.positions.iter().copied()).context("there are no nodes")?;
    let origin = loaded.projection.map(|projection| projection.centre());
    Ok(Positions {
        stacked: count_stacked(&deployment.positions),
        extent: Extent { min: bounds.min, max: bounds.max },
        projected_about: origin.map(|origin| Origin { lat: origin.lat, lon: origin.lon }),
        connecting_radius: deployment.connecting_radius(),
        at_radius: radius.map(|radius| link(deployment.clone(), radius)).transpose()?,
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

impl Positions {
    fn unit(&self) -> &str {
        if self.projected_about.is_some() { " m" } else { "" }
    }

    pub fn rows(&self, nodes: usize) -> Vec<(&'static str, String)> {
        let (unit, Extent { min, max }) = (self.unit(), &self.extent);
        let span = |low: f64, high: f64| format!("{} to {}{unit}", length(low), length(high));
        let mut rows = vec![match [nodes, self.stacked].map(table::count) {
            [nodes, _] if self.stacked == 0 => ("Nodes", nodes),
            [nodes, stacked] => {
                ("Nodes", format!("{nodes}, with {stacked} at the position of an earlier one"))
            }
        }];
        if let Some(Origin { lat, lon }) = self.projected_about {
            rows.push(("Projected", format!("to metres east and north of lat {lat}, lon {lon}")));
        }
        rows.push(("Extent", format!("x {}, y {}", span(min.x, max.x), span(min.y, max.y))));
        rows.push(("Connecting radius", format!("{}{unit}", rounded_up(self.connecting_radius))));
        rows
    }

    pub fn disk_rows(&self) -> Vec<(&'static str, String)> {
        match &self.at_radius {
            Some(linking) => describe(linking, self.unit()).into(),
            None => vec![("Components", "give --radius to see them, and the degree".to_owned())],
        }
    }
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

/// Six digits that, given as a radius, still link the same nodes.
pub fn rounded_up(radius: f64) -> f64 {
    let round = |value: f64| format!("{value:.5e}").parse().unwrap_or(value);
    if round(radius) * (1.0 + 1e-10) >= radius {
        return round(radius);
    }
    round(round(radius) + 10f64.powf(radius.log10().floor() - 5.0))
}
