//! The records that describe an instance and the build that ran it.

use joinbench_model::{Node, Table};
use joinbench_records::{FORMAT, NetworkMap, PlaceSummary, Provenance, Setting};

use crate::Loaded;

/// This build and machine. `commit` is the binary's to know.
pub fn provenance(commit: Option<&str>) -> Provenance {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor =
        cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let processor = processor.map_or("unknown processor", |(_, name)| name.trim());
    let mut provenance = Provenance::default();
    provenance.version = env!("CARGO_PKG_VERSION").to_owned();
    provenance.commit = commit.map(str::to_owned);
    provenance.machine =
        format!("{processor}, {} {}", std::env::consts::OS, std::env::consts::ARCH);
    provenance.threads = rayon::current_num_threads();
    provenance
}

impl Loaded {
    /// Records the threads of the pool that it is called in.
    pub fn setting(&self, provenance: &Provenance) -> Setting {
        let (problem, instance) = (&self.problem, &self.problem.instance);
        let network = problem.network();
        let place = |nodes: &[Node], moved: f64| {
            let mut place = PlaceSummary::default();
            place.nodes = nodes.iter().map(|&node| network.id(node).to_owned()).collect();
            place.moved = moved;
            place
        };
        let mut setting = Setting::default();
        setting.provenance = provenance.clone();
        setting.provenance.threads = rayon::current_num_threads();
        setting.scenario = serde_json::to_value(&problem.scenario).unwrap_or_default();
        setting.network.nodes = network.node_count() + instance.left_out.len();
        setting.network.connected = network.node_count();
        setting.network.links = network.link_count();
        setting.network.hop_length = problem.geometry.hop_length;
        setting.network.density = problem.geometry.density;
        setting.places.sink = place(&[instance.sink], instance.sink_moved);
        [setting.places.r, setting.places.s] = Table::BOTH
            .map(|table| place(instance.sources(table), instance.tables[table.index()].moved));
        setting
    }

    pub fn map(&self) -> NetworkMap {
        let network = self.problem.network();
        let mut map = NetworkMap::default();
        map.format = FORMAT;
        map.radius = network.radius();
        map.metres = self.projection.is_some();
        map.ids = network.nodes().map(|node| network.id(node).to_owned()).collect();
        map.positions = network.positions().to_vec();
        map.left_out = self.problem.instance.left_out.clone();
        map
    }
}
