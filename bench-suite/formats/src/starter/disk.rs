//! A first scenario for a position file: a unit disk, and the paper's triangle.

use joinbench_geometry::{Point, Rect, SpatialIndex};
use joinbench_model::limits::{MAX_LINKS, MIN_RADIUS};
use joinbench_model::{Network, Node};
use toml::Value;

use super::template::{Template, one_line, rounded_up};
use crate::{FormatError, LoadedDeployment};

/// The paper's disks hold about this many sources.
const SOURCES: usize = 20;
/// Past this mean degree, a few far nodes have made the connecting radius useless.
const MAX_DEGREE: usize = 500;
const USUAL_DEGREE: usize = 30;

/// The text of a commented scenario that runs as it is. `file` and `columns` are written into it.
/// Unless `radius` is given, it is the file's radio range or the least that connects the nodes.
pub fn starter_scenario(
    loaded: LoadedDeployment,
    file: &str,
    columns: Option<&str>,
    radius: Option<f64>,
) -> Result<String, FormatError> {
    let (radius, why) = choose_radius(&loaded, radius);
    let whole = Network::new(loaded.deployment, radius)?;
    let network = whole.subnetwork(&whole.components()[0]);
    let left_out = whole.node_count() - network.node_count();
    let unit = if loaded.projection.is_some() { "metres" } else { "the position file's unit" };
    let columns = match columns {
        Some(columns) => format!("columns = {}", Value::from(columns)),
        None => "# columns = \"id,x,y\"  # only where the file leaves them unclear".to_owned(),
    };
    let elsewhere =
        if loaded.projection.is_some() { "{ lat = 42.37, lon = -71.11 }" } else { "[x, y]" };
    let (corners, span) = triangle(&network);
    let place = |node: Node| format!("{{ node = {} }}", one_line(network.id(node)));
    let disk = |centre| {
        format!("center = {}, radius = {:?}", place(centre), source_radius(&network, centre, span))
    };
    let template = Template {
        title: format!("{} nodes. Lengths are in {unit}", whole.node_count()),
        notices: &loaded.notices,
        links: format!(
            "file = {}  # a relative path starts from this file's folder\n{columns}\n\
             # The radio range: {why}.\n\
             # It leaves {left_out} nodes out of the largest component.\n\
             radius = {radius:?}",
            Value::from(file)
        ),
        routing: "\"gpsr\"  # or \"shortest\", or \"rpl\"",
        connected: network.node_count(),
        sink: format!("{}  # a place may also be {elsewhere}", place(corners[2])),
        origin: "the nodes in a disk",
        sources: [corners[0], corners[1]].map(disk),
    };
    Ok(template.text())
}

fn choose_radius(loaded: &LoadedDeployment, given: Option<f64>) -> (f64, String) {
    let least = loaded.deployment.connecting_radius();
    let fitted = if least > 0.0 { rounded_up(least.max(MIN_RADIUS), 3) } else { 1.0 };
    let stated = loaded.layout.as_ref().and_then(|layout| layout.radio_range);
    let connects = format!("{fitted} connects every node");
    match (given, stated) {
        (Some(radius), _) => (radius, format!("as you gave it; {connects}")),
        (_, Some(range)) if range >= least => (range, format!("as the file states; {connects}")),
        (_, Some(range)) => (fitted, format!("{connects}, which the file's {range} does not")),
        _ => match sparser_radius(&loaded.deployment.positions, fitted) {
            Some(radius) => (radius, format!("{connects}, but makes too many links")),
            None => (fitted, "the least that connects every node".to_owned()),
        },
    }
}

/// A radius that gives a usual degree, if `radius` gives one far above it.
fn sparser_radius(points: &[Point], radius: f64) -> Option<f64> {
    let index = SpatialIndex::new(points);
    let sample: Vec<Point> = points.iter().copied().step_by(points.len().div_ceil(101)).collect();
    let most = MAX_DEGREE.min(MAX_LINKS / points.len()) * sample.len();
    sample.iter().flat_map(|&at| index.within(at, radius)).nth(most)?;
    let reach = |&at: &Point| Some(index.by_distance(at).nth(USUAL_DEGREE)?.1.sqrt());
    let mut reaches: Vec<f64> = sample.iter().filter_map(reach).collect();
    reaches.sort_by(f64::total_cmp);
    let median = reaches.get(reaches.len() / 2).filter(|&&median| median >= MIN_RADIUS)?;
    Some(rounded_up(*median, 3)).filter(|&sparser| sparser < radius)
}

/// The nodes for R, S and the sink, distinct where there are three, and the deployment's length.
fn triangle(network: &Network) -> ([Node; 3], f64) {
    let bounds = Rect::around(network.positions().iter().copied()).expect("a network has a node");
    let (Rect { min, max }, centre, size) = (bounds, bounds.centre(), bounds.size());
    let corners = match size.y > 2.0 * size.x {
        true => [min, Point::new(min.x, max.y), Point::new(max.x, centre.y)],
        false => [min, Point::new(max.x, min.y), Point::new(centre.x, max.y)],
    };
    let mut taken = Vec::new();
    let nodes = corners.map(|corner| {
        let away = |node: &Node| network.position(*node).distance_squared(corner);
        let free = network.nodes().filter(|node| !taken.contains(node));
        let nearest = free.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(0);
        taken.push(nearest);
        nearest
    });
    (nodes, size.x.max(size.y))
}

/// A twentieth of the deployment's length, as in the paper, unless that takes in many more nodes.
fn source_radius(network: &Network, centre: Node, span: f64) -> f64 {
    let centre = network.position(centre);
    let mut distances: Vec<f64> =
        network.positions().iter().map(|at| at.distance(centre)).collect();
    let last = SOURCES.min(distances.len()) - 1;
    rounded_up(distances.select_nth_unstable_by(last, f64::total_cmp).1.min(span / 20.0), 2)
}
