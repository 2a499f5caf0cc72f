//! A scenario's network, from whichever files it names.

use std::path::Path;

use joinbench_geometry::Point;
use joinbench_model::scenario::{NetworkSpec, Place};
use joinbench_model::{Scenario, generate};

use crate::files::without_fence;
use crate::links::{Likeness, likeness, parse_links, read_link_file};
use crate::positions::parse_positions;
use crate::refusal::Expected;
use crate::resources::read_resources;
use crate::table::TextTable;
use crate::text::read_data;
use crate::{FormatError, LatLon, LoadedDeployment, Projection, read_positions};

/// Reads the scenario's positions, links and resources, or generates its field. Places that the
/// scenario gives by latitude and longitude become points in the nodes' plane.
pub fn read_deployment(scenario: &mut Scenario) -> Result<LoadedDeployment, FormatError> {
    let loaded = read_network(&scenario.network)?;
    adopt_deployment(scenario, loaded)
}

/// As [`read_deployment`], for nodes and links that are in memory already.
pub fn adopt_deployment(
    scenario: &mut Scenario,
    mut loaded: LoadedDeployment,
) -> Result<LoadedDeployment, FormatError> {
    let network = &mut scenario.network;
    if let Some(file) = &network.resources {
        read_resources(file, &mut loaded)?;
    }
    if !network.is_unit_disk() && std::mem::take(&mut network.radius) != 0.0 {
        let key = if network.links.is_some() { "links" } else { "shadowing" };
        loaded.notices.push(format!("network.{key} takes the place of network.radius"));
    }
    let Some(projection) = loaded.projection else { return Ok(loaded) };
    let query = &mut scenario.query;
    let places = [&mut query.sink, &mut query.r.center, &mut query.s.center];
    let failures = scenario.failures.events.iter_mut().filter_map(|event| event.center.as_mut());
    for place in places.into_iter().chain(failures) {
        match *place {
            Place::Geographic { lat, lon } => {
                *place = Place::Point(projection.project(LatLon { lat, lon }));
            }
            Place::Point(point) => loaded.notices.extend(degrees_warning(point, &projection)),
            _ => {}
        }
    }
    Ok(loaded)
}

/// Reads a file as [`read_links`](crate::read_links) or as [`read_positions`] does, whichever it holds.
pub fn read_positions_or_links(path: &Path) -> Result<LoadedDeployment, FormatError> {
    let text = read_data(path)?;
    let text = without_fence(&text);
    let as_either = |error: FormatError| FormatError {
        expected: error.expected.and(Some(Expected::Either)),
        ..error
    };
    let noting = |notice: &'static str| {
        move |mut loaded: LoadedDeployment| {
            loaded.notices.push(notice.to_owned());
            loaded
        }
    };
    let read = match likeness(text) {
        Likeness::Stated => parse_links(text),
        Likeness::Bare => parse_links(text).map_err(as_either).map(noting(
            "with no header, the rows were read as links, each from the first id to the second; \
             for positions, set network.columns",
        )),
        Likeness::Doubtful => {
            let cause = "with no header, the rows could be an edge list or positions; give the \
                         file with --links, or set network.columns";
            let table = TextTable::new(text, |_| false);
            Err(Expected::Either.refuse_table(&table, FormatError::new(cause)))
        }
        Likeness::Faint => parse_positions(text, None).map_err(as_either).map(noting(
            "the rows were read as x and y; if they are an edge list, give the file with --links",
        )),
        Likeness::None => parse_positions(text, None).map_err(as_either),
    };
    read.map_err(|error| error.in_file(path))
}

/// Reads the positions and the links, or generates the field.
pub fn read_network(network: &NetworkSpec) -> Result<LoadedDeployment, FormatError> {
    let read = |file| read_positions(file, network.columns.as_deref());
    match (&network.links, network.file.as_deref().map(read).transpose()?) {
        (Some(links), positions) => {
            read_link_file(links, network.link_columns.as_deref(), positions, network.symmetric)
        }
        (None, Some(positions)) => Ok(positions),
        (None, None) => Ok(LoadedDeployment::of(generate(network)?)),
    }
}

/// `[42.37, -71.11]` is some 80 m from the middle of the nodes, which is seldom what was meant.
fn degrees_warning(Point { x, y }: Point, projection: &Projection) -> Option<String> {
    let centre = projection.centre();
    let is_near =
        |&(lat, lon): &(f64, f64)| (lat - centre.lat).abs() < 2.0 && (lon - centre.lon).abs() < 2.0;
    let (lat, lon) = [(x, y), (y, x)].into_iter().find(is_near)?;
    Some(format!(
        "the place [{x}, {y}] was read as metres from the middle of the nodes; for degrees, \
         write {{ lat = {lat}, lon = {lon} }}"
    ))
}
