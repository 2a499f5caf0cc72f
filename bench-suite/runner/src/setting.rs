//! The records that describe an instance and the build that ran it.

use joinbench_model::{Network, Node, Stop};
use joinbench_records::{InstanceRecord, PlaceSummary, Provenance};
use sha2::{Digest, Sha256};

use crate::{Loaded, bounds};

/// Describes this build and machine. Only the front end knows the `commit` that it was built from.
pub fn provenance(commit: Option<&str>) -> Provenance {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor =
        cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let processor = processor.map_or("unknown processor", |(_, name)| name.trim());
    let mut provenance = Provenance::default();
    provenance.version = env!("CARGO_PKG_VERSION").to_owned();
    provenance.commit = commit.map(str::to_owned);
    let build = if cfg!(debug_assertions) { ", debug build" } else { "" };
    provenance.machine =
        format!("{processor}, {} {}{build}", std::env::consts::OS, std::env::consts::ARCH);
    provenance.threads = rayon::current_num_threads();
    provenance
}

impl Loaded {
    /// Describes the instance, and finds its bounds. It records the threads of the pool that it is
    /// called in.
    pub fn setting(&self, provenance: &Provenance) -> InstanceRecord {
        let mut setting = self.without_bounds(provenance);
        setting.bounds = bounds::of(&self.problem, setting.widest_class(), &Stop::default());
        setting
    }

    pub(crate) fn without_bounds(&self, provenance: &Provenance) -> InstanceRecord {
        let (problem, instance) = (&self.problem, &self.problem.instance);
        let network = problem.network();
        let place = |nodes: &[Node], moved: f64, cut_off: bool| {
            let mut place = PlaceSummary::default();
            place.nodes = nodes.iter().map(|&node| network.id(node).to_owned()).collect();
            (place.moved, place.cut_off) = (moved, cut_off);
            place
        };
        let mut setting = InstanceRecord::default();
        setting.provenance = provenance.clone();
        setting.provenance.threads = rayon::current_num_threads();
        setting.scenario = serde_json::to_value(&problem.scenario).unwrap_or_default();
        setting.network.nodes = network.node_count() + instance.left_out.len();
        setting.network.connected = network.node_count();
        setting.network.links = network.link_count();
        setting.network.hop_length = problem.geometry.hop_length;
        setting.network.density = problem.geometry.density;
        setting.network.digest = Some(digest(network));
        setting.places.sink =
            place(&[instance.sink], instance.sink_moved, instance.sink_is_cut_off);
        [setting.places.r, setting.places.s] =
            instance.tables.each_ref().map(|site| place(&site.nodes, site.moved, site.is_cut_off));
        setting.sizes = crate::sizes::summary(problem);
        setting
    }
}

/// Equal for equal nodes and links. A unit disk's links follow from its positions and radius.
pub(crate) fn digest(network: &Network) -> String {
    let mut hasher = Sha256::new_with_prefix(network.radius().to_le_bytes());
    for node in network.nodes() {
        let (id, at) = (network.id(node), network.position(node));
        hasher.update([id.len() as f64, at.x, at.y].map(f64::to_le_bytes).as_flattened());
        hasher.update(id);
    }
    for link in (!network.is_unit_disk()).then(|| network.all_links()).into_iter().flatten() {
        let [a, b] = link.ends.map(|end| end as f64);
        hasher.update([a, b, link.cost].map(f64::to_le_bytes).as_flattened());
    }
    format!("{:.16x}", hasher.finalize())
}
