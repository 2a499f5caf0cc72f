//! Plain words for the keys that a sweep can vary.

/// What a key sets, as the start of a heading, such as "Radio radius" for `network.radius`.
pub fn noun(key: &str) -> String {
    if let Some((planner, setting)) = planner_setting(key) {
        return format!("{} of {planner}", in_words(setting));
    }
    let known = match key {
        "network.radius" => "Radio radius",
        "network.nodes" => "Network size",
        "network.memory" => "Memory per node",
        "query.selectivity" => "Join selectivity",
        "query.ship" => "What is shipped",
        "energy.tuple_bytes" => "Tuple size",
        _ => return in_words(key.split_once('.').map_or(key, |(_section, rest)| rest)),
    };
    known.to_owned()
}

fn in_words(name: &str) -> String {
    let words = name.replace(['.', '_'], " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The unit of a key's values, if it has one. `length` is the unit of the network's coordinates.
pub fn unit<'a>(key: &str, length: &'a str) -> Option<&'a str> {
    Some(match key.rsplit('.').next()? {
        "nodes" => "nodes",
        "memory" | "tuples" | "window" => "tuples",
        "selectivity" => "share of pairs",
        "battery" => "J",
        "radius" | "hop_length" | "hole_radius" | "cluster_spread" | "corridor_width" => length,
        "holes" | "clusters" | "corridors" | "retries" | "items_per_frame" => "count",
        name if name.ends_with("bytes") => "bytes",
        _ => return None,
    })
}

/// A key without its section, where that leaves no doubt.
pub fn short(key: &str) -> &str {
    key.strip_prefix("network.").or(key.strip_prefix("query.")).unwrap_or(key)
}

/// The planner and the setting of a key such as `planners.rotation.max_traffic`.
pub fn planner_setting(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix("planners.")?.rsplit_once('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_heading_is_a_raw_key() {
        let keys = ["case", "query.r.tuples", "energy.idle_watts", "planners.rotation.max_traffic"];
        assert_eq!(keys.map(noun), ["Case", "R tuples", "Idle watts", "Max traffic of rotation"]);
    }
}
