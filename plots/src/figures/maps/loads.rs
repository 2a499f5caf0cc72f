//! Maps of the energy that each node spent.

use super::network::{Network, node_cells};
use crate::Scale;
use crate::draw::{
    Colour, ColourBar, Entry, Layer, MapChart, MapPanel, Marker, Outline, Swatch, is_drawable,
};
use crate::figures::axes::{Quantity, Side};
use crate::figures::draft::Draft;
use crate::tables::{Cell, Table};
use crate::view::Sample;

/// Viridis from light to dark, which keeps its order in greyscale.
const HEAT: [Colour; 6] = [
    Colour(0xdde318),
    Colour(0x7ad151),
    Colour(0x22a884),
    Colour(0x2a788e),
    Colour(0x414487),
    Colour(0x440154),
];
/// The colours span loads from this share of the largest.
const LOAD_RANGE: f64 = 1e-2;
/// The size of a dot that has a load, against that of an unused node.
const LOADED: f64 = 1.7;
const DEAD: Colour = Colour(0xee3311);
const BOTTLENECK: Marker = Marker::hollow(Outline::Diamond);

pub fn figure(network: &Network, plans: &[&Sample]) -> Option<Draft> {
    let (map, view) = (network.map, network.view);
    let mut loads: Vec<_> = plans.iter().map(|&plan| (plan, load(network, plan))).collect();
    loads.retain(|(_, load)| !load.is_empty());
    let joules = loads.iter().flat_map(|(_, load)| load).map(|&(_, joules)| joules);
    let most = joules
        .filter(|&joules| is_drawable(joules) && is_drawable(joules.recip()))
        .reduce(f64::max)?;
    let axis = view.axis(Side::X, Quantity::new("load", "Energy spent (J)"), Scale::Log);
    let bar = ColourBar { axis, range: [most * LOAD_RANGE, most], colours: &HEAT };

    let bottleneck = &network.setting.bounds.bottleneck;
    let mut table = Table::default();
    let mut steps = vec![vec![Vec::new(); HEAT.len()]; loads.len()];
    for ((plan, load), steps) in loads.iter().zip(&mut steps) {
        let dead = dead(plan);
        for &(node, joules) in load {
            let (id, at) = (&map.ids[node], map.positions[node]);
            steps[bar.step(joules)].push(at);
            table.push(node_cells(&plan.run.planner, id, at).into_iter().chain([
                ("load", Cell::Number(Some(joules))),
                ("dead", Cell::text(dead.binary_search(&node).is_ok())),
                ("bottleneck", Cell::text(bottleneck.contains(id))),
            ]));
        }
    }
    let panels = loads.iter().zip(&steps).map(|((plan, _), steps)| {
        let unused = Layer::Dots { nodes: &map.positions, colour: Colour::GRID, weight: 1.0 };
        let heat = steps.iter().zip(HEAT).map(|(nodes, colour)| Layer::Dots {
            nodes,
            colour,
            weight: LOADED,
        });
        let dead = dead(plan).into_iter().filter_map(|node| map.positions.get(node).copied());
        let nodes = network.positions(bottleneck);
        let marks = [
            Layer::Landmarks { nodes, marker: BOTTLENECK, colour: Colour::INK },
            network.sink(),
            network.ids(),
        ];
        let dead = Layer::Rings { nodes: dead.collect(), colour: DEAD, weight: LOADED };
        let layers = [network.links(), unused, dead].into_iter().chain(heat).chain(marks).collect();
        MapPanel { title: view.planners[plan.planner].marked_label(), layers }
    });

    let mut legend =
        vec![Network::sink_entry(), Entry::new("unused node", Swatch::Dot(Colour::GRID))];
    let mut caption = format!(
        "The energy that each node but the sink spent over the whole run{}. Loads below the scale \
         take its lightest colour.",
        network.instance
    );
    if loads.iter().any(|(plan, _)| !dead(plan).is_empty()) {
        legend.push(Entry::new("dead", Swatch::Marker(Marker::hollow(Outline::Circle), DEAD)));
    }
    if !bottleneck.is_empty() {
        legend.push(Entry::new("bottleneck", Swatch::Marker(BOTTLENECK, Colour::INK)));
        caption += " The bottleneck's batteries set the ceiling on lifetime.";
    }
    let chart = MapChart { colour_bar: Some(bar), ..network.chart(panels.collect(), legend) };
    Some(network.draft("load-maps", caption, chart, table))
}

/// The nodes that spent any energy, by their place in the map. The sink is left out, since on mains
/// power it can spend far more than any battery holds.
fn load(Network { map, setting, .. }: &Network, plan: &Sample) -> Vec<(usize, f64)> {
    let load = plan.lifetime.iter().flat_map(|lifetime| &lifetime.load).copied();
    let is_sink = |node: usize| setting.places.sink.nodes.contains(&map.ids[node]);
    let nodes = 0..map.positions.len().min(map.ids.len());
    nodes.zip(load).filter(|&(node, joules)| joules > 0.0 && !is_sink(node)).collect()
}

/// The places of the dead nodes in the map, in rising order.
fn dead(plan: &Sample) -> Vec<usize> {
    let mut dead = plan.lifetime.map_or(Vec::new(), |it| it.dead.clone());
    dead.sort_unstable();
    dead
}
