//! A first scenario for a position file: the paper's query, scaled to the deployment.

use joinbench_geometry::{Point, Rect, SpatialIndex};
use joinbench_model::limits::{MAX_LINKS, MIN_RADIUS};
use joinbench_model::{Network, Node};
use joinbench_records::FORMAT;
use toml::Value;

use crate::{FormatError, LoadedDeployment};

const MEMORY: usize = 300;
const TUPLES: usize = 8000;
/// The paper's windows fill this many nodes, and its disks hold about this many sources.
const REGION_SIZE: usize = 54;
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
    let (nodes, left_out) = (whole.node_count(), whole.node_count() - network.node_count());
    let unit = if loaded.projection.is_some() { "metres" } else { "the position file's unit" };
    let notes: String = loaded.notices.iter().map(|notice| comment(notice)).collect();
    let columns = match columns {
        Some(columns) => format!("columns = {}", Value::from(columns)),
        None => "# columns = \"id,x,y\"  # only where the file leaves them unclear".to_owned(),
    };
    let elsewhere =
        if loaded.projection.is_some() { "{ lat = 42.37, lon = -71.11 }" } else { "[x, y]" };

    let (corners, span) = triangle(&network);
    let window = (network.node_count() / 8).clamp(1, REGION_SIZE) * MEMORY / 2;
    let place = |node: Node| format!("{{ node = {} }}", one_line(network.id(node)));
    let [r, s] = [corners[0], corners[1]].map(|centre| {
        let (center, radius) = (place(centre), source_radius(&network, centre, span));
        format!(
            "{{ center = {center}, radius = {radius:?}, tuples = {TUPLES}, window = {window} }}"
        )
    });
    let (file, sink) = (Value::from(file), place(corners[2]));
    // As in the paper, 10 arrivals give 4 results.
    let selectivity = rounded_up(0.4 / window as f64, 2);
    Ok(format!(
        r#"# A scenario for {nodes} nodes. Lengths are in {unit}.
# Change any key here, or for one run with --set, as in --set query.selectivity=1e-3.
format = {FORMAT}

[network]
{notes}file = {file}  # a relative path starts from this file's folder
{columns}
# The radio range: {why}.
# It leaves {left_out} nodes out of the largest component.
radius = {radius:?}
memory = {MEMORY}  # the tuples that one node can hold
routing = "gpsr"  # or "shortest"
seed = 1  # for the tuples and every other random choice

# The query is only an example: two tables at one side of the deployment, and the sink at the other.
[query]
mode = "stream"  # or "static", which joins the tables once and ignores the windows
sink = {sink}  # a place may also be {elsewhere}
selectivity = {selectivity:e}  # the share of pairs that match
# Each table comes from the nodes in a disk. A round has `tuples` arrivals, and the
# latest `window` of them are kept in the join region.
r = {r}
s = {s}
"#
    ))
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

/// To so many significant digits, forgiving rounding error as links do.
fn rounded_up(value: f64, digits: i32) -> f64 {
    if value < MIN_RADIUS {
        return value;
    }
    let exponent = value.log10().floor() as i32 + 1 - digits;
    let leading = (value * (1.0 - 1e-10) / 10f64.powi(exponent)).ceil();
    format!("{leading}e{exponent}").parse().unwrap_or(value)
}

/// JSON's escapes are TOML's too, and keep a string on one line.
fn one_line(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

fn comment(text: &str) -> String {
    format!("# Note: {}\n", text.replace(char::is_control, " "))
}
