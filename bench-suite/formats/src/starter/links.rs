//! A first scenario for a link file, which needs no positions.

use joinbench_model::scenario::NetworkSpec;
use joinbench_model::{LeastCosts, Network, Node, Scenario};

use super::template::{Template, one_line};
use crate::{FormatError, LoadedDeployment};

/// Of each table, where the network is large enough.
const SOURCES: usize = 3;

/// The text of a commented scenario that runs as it is. The files, columns and `max_etx` of `spec`
/// are written into it.
pub fn starter_for_links(
    loaded: LoadedDeployment,
    spec: &NetworkSpec,
) -> Result<String, FormatError> {
    let mut scenario = Scenario::default();
    scenario.network = spec.clone();
    let whole = Network::of(&scenario, loaded.deployment)?;
    let network = whole.subnetwork(&whole.components()[0]);
    let left_out = whole.node_count() - network.node_count();
    let [links, file] =
        [&spec.links, &spec.file].map(|path| path.as_ref().map(|path| path.to_string_lossy()));
    let keys = [
        ("links", links.as_deref()),
        ("link_columns", spec.link_columns.as_deref()),
        ("file", file.as_deref()),
        ("columns", spec.columns.as_deref()),
    ];
    let line = |(key, value): (&str, Option<&str>)| Some(format!("{key} = {}\n", one_line(value?)));
    let mut keys: String = keys.into_iter().filter_map(line).collect();
    keys.extend(spec.symmetric.map(|symmetric| format!("symmetric = {symmetric}\n")));
    if file.is_none() {
        keys += "# file = \"nodes.csv\"  # positions, for the geometric planners and true maps\n";
    }
    let [r, s, sink] = far_apart(&network);
    let sources = |centre| {
        let count = (network.node_count() / 8).clamp(1, SOURCES);
        let nearest = LeastCosts::new(&network, &[centre]).take(count);
        let ids: Vec<String> = nearest.map(|node| one_line(network.id(node))).collect();
        format!("nodes = [{}]", ids.join(", "))
    };
    let template = Template {
        title: format!("{} nodes and their measured links", whole.node_count()),
        notices: &loaded.notices,
        links: format!(
            "# A relative path starts from this file's folder.\n{keys}\
             # A link is used if a frame takes at most this many transmissions on average.\n\
             # That leaves {left_out} nodes out of the largest component.\n\
             max_etx = {}",
            spec.max_etx()
        ),
        routing: "\"etx\"  # or \"rpl\", or \"shortest\" for the fewest hops",
        connected: network.node_count(),
        sink: format!("{{ node = {} }}", one_line(network.id(sink))),
        origin: "the nodes listed",
        sources: [r, s].map(sources),
    };
    Ok(template.text())
}

/// Three nodes, each the costliest to reach from those before it.
fn far_apart(network: &Network) -> [Node; 3] {
    let farthest = |from: &[Node]| LeastCosts::new(network, from).last().unwrap_or(0);
    let first = farthest(&[0]);
    let second = farthest(&[first]);
    [first, second, farthest(&[first, second])]
}
