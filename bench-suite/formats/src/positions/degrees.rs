//! Coordinates that are, or may be, latitudes and longitudes. Longitude is x.

use std::f64::consts::FRAC_PI_2;

use joinbench_geometry::{Point, Rect};

use crate::table::is_number;
use crate::{FormatError, LatLon, Projection};

const EARTH_RADIUS: f64 = 6_371_009.0;
/// The stretching of distances that the user is told of.
const NOTABLE_STRETCH: f64 = 0.005;

pub(super) fn fault_in(Point { x: lon, y: lat }: Point) -> Option<String> {
    if !(-90.0..=90.0).contains(&lat) {
        let cause = match lat.abs() <= 180.0 && lon.abs() <= 90.0 {
            true => "latitude and longitude may be swapped",
            false => {
                "write degrees and minutes as decimal degrees, or if these are not degrees, read \
                 them as x and y through network.columns"
            }
        };
        return Some(format!(
            "the latitude {lat:?} is impossible, as it runs from -90 to 90; {cause}"
        ));
    }
    let is_possible = (-180.0..=360.0).contains(&lon);
    (!is_possible).then(|| format!("the longitude {lon:?} is impossible; it runs from -180 to 180"))
}

/// Turns degrees into metres, in place.
pub(super) fn project(
    points: &mut [Point],
    lines: &[usize],
    notices: &mut Vec<String>,
) -> Result<Projection, FormatError> {
    let place = |point: &Point| LatLon { lat: point.y, lon: point.x };
    let projection = Projection::around(points.iter().map(place));
    let at_zero = points.iter().position(|&point| point == Point::ORIGIN);
    let mut farthest = (0.0, 0);
    for (point, &line) in points.iter_mut().zip(lines) {
        *point = projection.project(place(point));
        if point.norm() > farthest.0 {
            farthest = (point.norm(), line);
        }
    }
    let (kilometres, arc, line) = (farthest.0 / 1e3, farthest.0 / EARTH_RADIUS, farthest.1);
    if arc > FRAC_PI_2 {
        return Err(FormatError::new(format!(
            "this node is {kilometres:.0} km from the middle of the others, and no plane holds \
             more than a hemisphere; correct or remove it"
        ))
        .at_line(line));
    }
    let stretch = arc / arc.sin() - 1.0;
    if stretch > NOTABLE_STRETCH {
        notices.push(format!(
            "the node on line {line} is {kilometres:.0} km from the middle of the others, where \
             the projection stretches distances by up to {:.1}%",
            100.0 * stretch
        ));
    }
    if let Some(node) = at_zero {
        notices.push(format!(
            "line {} has latitude 0 and longitude 0, which often stands for an unknown position",
            lines[node]
        ));
    }
    Ok(projection)
}

/// If plain coordinates look like degrees, each likely naming of the pair.
///
/// Degrees fit on the globe, lie well away from (0, 0), and either span very little or need many
/// decimals.
pub(super) fn likely_orders(points: &[Point]) -> Vec<[&'static str; 2]> {
    let Some(bounds) = Rect::around(points.iter().copied()) else { return Vec::new() };
    let span = bounds.size().x.max(bounds.size().y);
    let away = bounds.distance_squared(Point::ORIGIN).sqrt();
    let has_decimals = |value: f64, places: i32| {
        let shifted = value * 10f64.powi(places - 1);
        (shifted - shifted.round()).abs() > 1e-6
    };
    let most_have = |places| {
        let has = |point: &&Point| has_decimals(point.x, places) || has_decimals(point.y, places);
        2 * points.iter().filter(has).count() > points.len()
    };
    let is_small = span <= 3.0 && away > 3.0 * span && most_have(1);
    if !(is_small || (away > span / 2.0 && most_have(3))) {
        return Vec::new();
    }
    let fits = |swap: fn(Point) -> Point| {
        fault_in(swap(bounds.min)).is_none() && fault_in(swap(bounds.max)).is_none()
    };
    let within_180 = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|v| v <= 180.0);
    let is_likely = is_small || !within_180.contains(&false);
    let lat_first = fits(|point| Point::new(point.y, point.x)).then_some(["lat", "lon"]);
    let lon_first = fits(|point| point).then_some(["lon", "lat"]);
    lat_first.into_iter().chain(lon_first).filter(|_| is_likely).collect()
}

/// As in `47°22'12"N`, `47 22 12 N` or `47:22:12`.
pub(super) fn has_minutes(cell: &str) -> bool {
    let parts = cell
        .split(['°', 'º', '\'', '′', '"', '″', ':', ' '])
        .map(|part| part.trim_matches(['N', 'S', 'E', 'W']));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    (2..=3).contains(&parts.len()) && parts.iter().all(|part| is_number(part))
}

/// Degrees as maps print them, such as `42.37°` or `71.11 W`: the number, and its sign.
pub(super) fn without_bearing<'a>(cell: &'a str, role: &str) -> (&'a str, f64) {
    let [positive, negative] = if role == "lat" { ['N', 'S'] } else { ['E', 'W'] };
    let strip = |letter: char| cell.strip_suffix(letter).or(cell.strip_prefix(letter));
    let unsigned = |rest: &&str| rest.trim_start().starts_with(|next: char| next.is_ascii_digit());
    let (number, sign) = match (strip(positive).filter(unsigned), strip(negative).filter(unsigned))
    {
        (Some(rest), _) => (rest, 1.0),
        (_, Some(rest)) => (rest, -1.0),
        _ => (cell, 1.0),
    };
    (number.trim().trim_end_matches(['°', 'º']).trim_end(), sign)
}
