use std::collections::{BTreeMap, BTreeSet};

use joinbench_model::{Arrangement, Instance, Node, Placement, Table};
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

/// As [`region_geojson`], for any plan. An open plan's points are its stores and entries, with quotas.
pub fn plan_geojson(instance: &Instance, plan: &Arrangement, projection: &Projection) -> Value {
    let mut quotas: BTreeMap<Node, [u64; 2]> =
        plan.nodes().into_iter().map(|node| (node, [0; 2])).collect();
    let entries = Table::BOTH.map(|table| -> BTreeSet<Node> {
        match plan {
            Arrangement::Region(placement) => placement.entry(table).into_iter().collect(),
            Arrangement::Open(plan) => {
                plan.parts.iter().filter_map(|part| part.flows[table.index()].entry).collect()
            }
        }
    });
    quotas.extend(entries.iter().flatten().map(|&node| (node, [0; 2])));
    if let Arrangement::Open(plan) = plan {
        for (node, [r, s]) in plan.parts.iter().flat_map(|part| &part.stores) {
            quotas.entry(*node).and_modify(|sum| *sum = [sum[0] + r, sum[1] + s]);
        }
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
        if plan.placement().is_none() {
            feature["properties"]["quota_r"] = r.into();
            feature["properties"]["quota_s"] = s.into();
        }
        feature
    };
    let features: Vec<Value> = quotas.into_iter().map(feature).collect();
    json!({ "type": "FeatureCollection", "format": FORMAT, "features": features })
}
