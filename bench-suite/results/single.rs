//! The files of `compare` and `lifetime`, which each hold the results of a single instance.

use std::path::Path;

use joinbench_formats::{FormatError, read_record};
use joinbench_records::experiment::Results;
use joinbench_records::{Comparison, InstanceRecord, LifetimeComparison, NetworkMap};

/// The map of the results that were saved last.
pub(super) const MAP: &str = "network.json";

/// The commands that may share a folder. Each has one file of results.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Comparison,
    Lifetimes,
}

impl Kind {
    pub fn file(self) -> &'static str {
        ["results.json", "lifetime.json"][self as usize]
    }

    /// Where its map is kept once the other kind has saved another network.
    pub fn own_map(self) -> &'static str {
        ["results-network.json", "lifetime-network.json"][self as usize]
    }

    pub fn other(self) -> Kind {
        [Kind::Lifetimes, Kind::Comparison][self as usize]
    }

    pub fn read(self, folder: &Path) -> Result<Option<Results>, FormatError> {
        let path = folder.join(self.file());
        if !path.exists() {
            return Ok(None);
        }
        let mut results = match self {
            Kind::Comparison => Results::of_comparison(read_record::<Comparison>(&path)?, None),
            Kind::Lifetimes => {
                Results::of_lifetimes(read_record::<LifetimeComparison>(&path)?, None)
            }
        };
        for path in [self.own_map(), MAP].map(|name| folder.join(name)) {
            if results.map.is_none() && path.exists() {
                let fits = |map: &NetworkMap| {
                    results.records.iter().take(1).all(|record| shows(map, &record.setting))
                };
                results.map = Some(read_record(&path)?).filter(fits);
            }
        }
        Ok(Some(results))
    }
}

/// Whether a map is that of a setting's network. Files with no digest are judged by their counts,
/// their radius, and how far the sink moved to reach its node.
fn shows(map: &NetworkMap, setting: &InstanceRecord) -> bool {
    if let (Some(mapped), Some(run)) = (&map.digest, &setting.network.digest) {
        return mapped == run;
    }
    let (scenario, sink) = (&setting.scenario, &setting.places.sink);
    let place = map
        .ids
        .iter()
        .position(|id| sink.nodes.contains(id))
        .and_then(|node| map.positions.get(node));
    let asked = scenario["query"]["sink"][0].as_f64().zip(scenario["query"]["sink"][1].as_f64());
    let moved_as_far = |at: &joinbench_geometry::Point| {
        asked.is_none_or(|(x, y)| {
            ((at.x - x).hypot(at.y - y) - sink.moved).abs() <= 1e-6 * map.radius
        })
    };
    [map.ids.len(), map.ids.len() + map.left_out.len()]
        == [setting.network.connected, setting.network.nodes]
        && scenario["network"]["radius"].as_f64().is_none_or(|radius| radius == map.radius)
        && place.is_some_and(moved_as_far)
}
