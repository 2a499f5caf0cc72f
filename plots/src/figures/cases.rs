//! The number that tells an experiment's cases apart, if one does.

use std::collections::{BTreeMap, BTreeSet};

use joinbench_records::experiment::CASE;
use serde_json::Value;

use crate::view::View;

/// What growing networks differ in, beside their area and places.
const SIZE: &str = "network.nodes";

/// A scenario key and its value in each case: the network's size if that differs in all of them, or
/// else the only number that differs at all. Cases that also differ in kind, as in routing or in a
/// file, lie on no one line.
pub fn numeric_key(view: &View, key: usize) -> Option<(String, Vec<f64>)> {
    let (swept, groups) = (&view.swept()[key], view.split(&view.all(), &[key]));
    if swept.key != CASE || groups.len() < swept.values.len() {
        return None;
    }
    let cases: Vec<_> =
        groups.iter().map(|case| leaves("", &case.samples[0].record.setting.scenario)).collect();
    let is_swept =
        |name: &str| name == "network.seed" || view.swept().iter().any(|it| it.key == name);
    let differs = |name: &&String| cases.iter().any(|case| case.get(*name) != cases[0].get(*name));
    let differing: BTreeSet<&String> = cases
        .iter()
        .flat_map(BTreeMap::keys)
        .filter(|name| !is_swept(name))
        .filter(differs)
        .collect();

    let is_quantity = |value: &&Value| value.is_number() || value.is_array() || value.is_null();
    if !differing
        .iter()
        .all(|&name| cases.iter().filter_map(|case| case.get(name)).all(is_quantity))
    {
        return None;
    }
    let only = differing.first().filter(|_| differing.len() == 1);
    let name = differing.iter().find(|name| **name == SIZE).or(only)?;
    let numbers: Vec<f64> =
        cases.iter().map(|case| case.get(*name)?.as_f64()).collect::<Option<_>>()?;
    let distinct: BTreeSet<u64> = numbers.iter().map(|number| number.to_bits()).collect();
    (distinct.len() == numbers.len()).then(|| (name.to_string(), numbers))
}

/// The values under each dotted key.
fn leaves<'a>(path: &str, value: &'a Value) -> BTreeMap<String, &'a Value> {
    let Some(table) = value.as_object() else { return BTreeMap::from([(path.to_owned(), value)]) };
    let dot = if path.is_empty() { "" } else { "." };
    table.iter().flat_map(|(name, value)| leaves(&format!("{path}{dot}{name}"), value)).collect()
}
