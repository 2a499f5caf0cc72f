use std::collections::{BTreeMap, BTreeSet};

use joinbench_model::{Arrangement, Dataflow, Instance, Node, Placement};
use joinbench_records::FORMAT;
use serde_json::{Value, json};

use crate::Projection;

/// A join region as GeoJSON (RFC 7946): a point for each node, at its own longitude and latitude.
pub fn region_geojson(
    instance: &Instance,
    placement: &Placement,
    projection: &Projection,
) -> Value {
    plan_geojson(instance, &Arrangement::Region(placement.clone()), projection)
}

/// As [`region_geojson`], for any plan. The points are its stores and entries, with the quotas that
/// it states.
pub fn plan_geojson(instance: &Instance, plan: &Arrangement, projection: &Projection) -> Value {
    let Dataflow { parts, is_pooled, .. } = Dataflow::new(instance, plan);
    let entries = [0, 1].map(|table| -> BTreeSet<Node> {
        parts.iter().filter_map(|part| part.flows[table].entry()).collect()
    });
    let mut quotas: BTreeMap<Node, [u64; 2]> =
        entries.iter().flatten().map(|&node| (node, [0; 2])).collect();
    let stores = parts.iter().flat_map(|part| &part.stores);
    for store in stores.filter(|store| is_pooled || store.quotas != [0; 2]) {
        let sum = quotas.entry(store.node).or_default();
        *sum = [0, 1].map(|table| sum[table] + store.quotas[table]);
    }
    // Nine decimals are a tenth of a millimetre, and hide the rounding of the projection.
    let rounded = |degrees: f64| (degrees * 1e9).round() / 1e9 + 0.0;
    let feature = |(node, [r, s]): (Node, [u64; 2])| {
        let (id, place) = (instance.network.id(node), instance.network.position(node));
        let place = projection.unproject(place);
        let mut feature = json!({
            "type": "Feature",
            "id": id,
            "geometry": { "type": "Point", "coordinates": [rounded(place.lon), rounded(place.lat)] },
            "properties": {
                "id": id,
                "entry_r": entries[0].contains(&node),
                "entry_s": entries[1].contains(&node),
                "sink": instance.sink == node,
            },
        });
        if !is_pooled {
            feature["properties"]["quota_r"] = r.into();
            feature["properties"]["quota_s"] = s.into();
        }
        feature
    };
    let features: Vec<Value> = quotas.into_iter().map(feature).collect();
    json!({ "type": "FeatureCollection", "format": FORMAT, "features": features })
}
