use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Deployment, Scenario, generate};

use crate::{FormatError, LatLon, PositionLayout, Projection, read_positions};

/// A scenario's nodes, and what the user should know about how they were read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedDeployment {
    pub deployment: Deployment,
    pub notices: Vec<String>,
    /// Present when the file had latitudes and longitudes.
    pub projection: Option<Projection>,
    /// Present when the nodes came from a file.
    pub layout: Option<PositionLayout>,
}

/// Reads the scenario's position file, or generates its field. Places that the scenario gives by
/// latitude and longitude become points in the nodes' plane.
pub fn read_deployment(scenario: &mut Scenario) -> Result<LoadedDeployment, FormatError> {
    let Some(file) = &scenario.network.file else {
        let deployment = generate(&scenario.network)?;
        return Ok(LoadedDeployment {
            deployment,
            notices: Vec::new(),
            projection: None,
            layout: None,
        });
    };
    let mut loaded = read_positions(file, scenario.network.columns.as_deref())?;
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
