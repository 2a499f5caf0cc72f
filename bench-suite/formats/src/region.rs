use joinbench_model::{Instance, Node, Placement, Table};
use joinbench_records::FORMAT;
use serde_json::{Value, json};

use crate::Projection;

/// A join region as GeoJSON (RFC 7946): a point for each node, at its own longitude and latitude.
pub fn region_geojson(
    instance: &Instance,
    placement: &Placement,
    projection: &Projection,
) -> Value {
    // Nine decimals are a tenth of a millimetre, and hide the rounding of the projection.
    let rounded = |degrees: f64| (degrees * 1e9).round() / 1e9 + 0.0;
    let feature = |&node: &Node| {
        let (id, place) = (instance.network.id(node), instance.network.position(node));
        let place = projection.unproject(place);
        json!({
            "type": "Feature",
            "id": id,
            "geometry": { "type": "Point", "coordinates": [rounded(place.lon), rounded(place.lat)] },
            "properties": {
                "id": id,
                "entry_r": placement.entry(Table::R) == Some(node),
                "entry_s": placement.entry(Table::S) == Some(node),
                "sink": instance.sink == node,
            },
        })
    };
    let features: Vec<Value> = placement.region().iter().map(feature).collect();
    json!({ "type": "FeatureCollection", "format": FORMAT, "features": features })
}
