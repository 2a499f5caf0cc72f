//! The usual names of the columns.

use crate::table::simplified;

const X: &[&str] = &["x", "easting", "east", "eastings", "rechtswert"];
const Y: &[&str] = &["y", "northing", "north", "northings", "hochwert"];
const Z: &[&str] = &["z", "alt", "altitude", "elevation", "elev", "height"];
const LAT: &[&str] = &["lat", "latitude", "lattitude", "latitud", "latitudine", "breitengrad"];
const LON: &[&str] =
    &["lon", "lng", "long", "longitude", "longtitude", "longitud", "longitudine", "längengrad"];
const ROLES: [(&str, &[&str]); 5] = [("x", X), ("y", Y), ("z", Z), ("lat", LAT), ("lon", LON)];

/// What may stand before or after a coordinate's name, as in `pos_x` or `LatitudeDeg`.
#[rustfmt::skip]
const AFFIXES: &[&str] = &[
    "coordinates", "coordinate", "coords", "coord", "position", "pos", "location", "loc", "node",
    "sensor", "mote", "station", "site", "device", "point", "gps", "geo", "utm", "wgs84", "decimal",
    "axis", "value",
];
const UNITS: &[&str] = &[
    "degrees", "degree", "deg", "dd", "meters", "metres", "meter", "metre", "km", "cm", "mm", "m",
    "feet", "ft",
];

/// The names of an id column, best first.
#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "nodeid", "moteid", "sensorid", "deviceid", "stationid", "siteid", "idnode", "identifier",
    "node", "mote", "nodeno", "nodenumber", "mac", "macaddress", "eui", "eui64", "deveui", "uid",
    "uuid", "vertex", "sensor", "station", "device", "nodename",
];
/// pandas and R give these names to a first column that only numbers the rows.
const ROW_INDEXES: &[&str] = &["", "index", "idx", "unnamed0"];
/// Further right, these mean other things, such as nitric oxide.
const LEADING_IDS: &[&str] = &["no", "nr", "n", "num", "number"];

/// Returns `x`, `y`, `z`, `lat` or `lon`, if the name means one of them.
pub(super) fn coordinate_role(name: &str) -> Option<&'static str> {
    // As in `Position (x)`, the brackets may hold the name itself.
    let with_brackets = simplified(&name.replace(['(', '['], " "));
    role_of(&simplified(name), 3).or_else(|| role_of(&with_brackets, 3))
}

fn role_of(name: &str, affixes_left: usize) -> Option<&'static str> {
    if let Some((role, _)) = ROLES.iter().find(|(_, names)| names.contains(&name)) {
        return Some(role);
    }
    let affixes_left = affixes_left.checked_sub(1)?;
    let after_prefix = AFFIXES.iter().filter_map(|affix| name.strip_prefix(affix));
    let before_suffix = AFFIXES.iter().chain(UNITS).filter_map(|affix| name.strip_suffix(affix));
    after_prefix.chain(before_suffix).find_map(|rest| role_of(rest, affixes_left))
}

/// Which of these names is the id's, judging by the usual names alone.
pub(super) fn usual_id(names: &[&str]) -> Option<usize> {
    first_named(names, IDS)
}

/// Finds the column of a header that holds the ids, if any does. Where the first column numbers the
/// rows and another names them, either may be meant, so the less likely one is returned too.
pub(crate) fn id_columns(names: &[&str]) -> (Option<usize>, Option<usize>) {
    let is_some_id = |name: &str| {
        let stem = name.strip_suffix("id").filter(|stem| stem.ends_with(['_', ' ', '-', '.']));
        stem.is_some() || name.ends_with("Id") || name.ends_with("ID")
    };
    let Some(&first) = names.first() else { return (None, None) };
    if let Some(column) = usual_id(names).or(is_some_id(first).then_some(0)) {
        return (Some(column), None);
    }
    let named = first_named(names, &["name", "label"]);
    let own = || {
        let second = names.get(1).is_some_and(|name| is_some_id(name)).then_some(1);
        second
            .or(named)
            .or_else(|| names.iter().position(|name| simplified(name).ends_with("name")))
    };
    match simplified(first).as_str() {
        first if ROW_INDEXES.contains(&first) => {
            own().map_or((Some(0), None), |own| (Some(own), Some(0)))
        }
        first if LEADING_IDS.contains(&first) => (Some(0), own()),
        _ => (named, None),
    }
}

fn first_named(names: &[&str], wanted: &[&str]) -> Option<usize> {
    let names: Vec<String> = names.iter().map(|name| simplified(name)).collect();
    wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_coordinates_under_their_usual_names() {
        for name in ["X", "(posx)", "x_m", "X [m]", "x-coordinate", "Position (x)", "UTM Easting"] {
            assert_eq!(coordinate_role(name), Some("x"), "{name}");
        }
        for name in ["Lng", "LONGITUDE (°)", "decimalLongitude", "gps.lon_deg"] {
            assert_eq!(coordinate_role(name), Some("lon"), "{name}");
        }
        for name in ["max", "index", "latency", "energy", "vx", "position", "x_error"] {
            assert_eq!(coordinate_role(name), None, "{name}");
        }
    }

    #[test]
    fn prefers_the_plainest_id() {
        assert_eq!(id_columns(&["project_id", "name", "Node ID"]), (Some(2), None));
        assert_eq!(id_columns(&["PoleID", "name"]), (Some(0), None));
        assert_eq!(id_columns(&["grid", "x", "y"]), (None, None));
        assert_eq!(id_columns(&["", "name", "x"]), (Some(1), Some(0)));
        assert_eq!(id_columns(&["No.", "x", "label"]), (Some(0), Some(2)));
    }
}
