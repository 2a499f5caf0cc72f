//! The example instance from above: each plan's join region, and the load that it causes.

use std::collections::{HashMap, HashSet};

use joinbench_geometry::{Point, Rect};
use joinbench_records::NetworkMap;

use super::Draft;
use super::axes::{Quantity, Side};
use crate::draw::{Atlas, Colour, ColourBar, Entry, Layer, MapPanel, Marker, Outline, Swatch};
use crate::tables::{Cell, Table};
use crate::view::{Sample, View};
use crate::{Scale, number};

const LEFT_OUT: Colour = Colour(0xf0d5b8);
const SOURCES: [(&str, Colour); 2] = [("R", Colour(0x6fa8dc)), ("S", Colour(0x8c6d46))];
const SINK: Marker = Marker::hollow(Outline::Star);
const ENTRIES: [Marker; 2] = [Marker::hollow(Outline::Circle), Marker::hollow(Outline::Square)];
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

struct Network<'a> {
    view: &'a View<'a>,
    map: &'a NetworkMap,
    extent: Rect,
    /// The positions of the nodes that some run names.
    named: HashMap<&'a str, Point>,
    setting: String,
}

pub fn figures(view: &View) -> Vec<Draft> {
    let example = view.example_instance();
    let mut plans = example.only(|sample| !sample.run.region.is_empty()).samples;
    plans.sort_by_key(|sample| sample.planner);
    let Some(network) = Network::new(view, &plans, &view.setting_of(&example)) else {
        return Vec::new();
    };
    let loaded: Vec<&Sample> =
        plans.iter().copied().filter(|plan| !network.load(plan).is_empty()).collect();

    let mut drafts = vec![network.regions("maps", &plans)];
    for plan in &plans {
        let draft = network.regions(&format!("map-{}", plan.run.planner), &[plan]);
        drafts.push(Draft { is_detail: true, ..draft });
    }
    drafts.extend(network.loads(&loaded));
    drafts
}

impl<'a> Network<'a> {
    fn new(view: &'a View, plans: &[&'a Sample], setting: &str) -> Option<Self> {
        let (map, places) = (view.results.map.as_ref()?, &plans.first()?.record.setting.places);
        let extent = Rect::around(map.positions.iter().chain(&map.left_out).copied())?;
        let regions = plans.iter().flat_map(|plan| &plan.run.region);
        let ids =
            regions.chain([&places.sink, &places.r, &places.s].into_iter().flat_map(|p| &p.nodes));
        let wanted: HashSet<&String> = ids.collect();
        let nodes = map.ids.iter().zip(&map.positions).filter(|(id, _)| wanted.contains(id));
        let named = nodes.map(|(id, &at)| (id.as_str(), at)).collect();
        Some(Network { view, map, extent, named, setting: setting.to_owned() })
    }

    fn positions<'i>(&self, ids: impl IntoIterator<Item = &'i String>) -> Vec<Point> {
        ids.into_iter().filter_map(|id| self.named.get(id.as_str()).copied()).collect()
    }

    fn landmark(&self, id: Option<&String>, marker: Marker) -> Option<Layer<'static>> {
        Some(Layer::Landmark { at: *self.positions(id).first()?, marker, size: 3.2 })
    }

    fn draft(&self, name: &str, caption: String, atlas: Atlas, data: Table) -> Draft {
        let scene = atlas.draw(self.view.options.points(atlas.panels.len()));
        Draft { name: name.to_owned(), caption, scene, data, is_detail: false }
    }

    fn atlas<'p>(&self, panels: Vec<MapPanel<'p>>, legend: Vec<Entry>) -> Atlas<'p> {
        let (nodes, unit) = (self.map.positions.len(), self.view.length_unit());
        Atlas { extent: self.extent, nodes, unit, panels, legend, colour_bar: None }
    }

    fn regions(&self, name: &str, plans: &[&Sample]) -> Draft {
        let places = &plans[0].record.setting.places;
        let sources = [&places.r, &places.s].map(|place| self.positions(&place.nodes));
        let regions: Vec<Vec<Point>> =
            plans.iter().map(|plan| self.positions(&plan.run.region)).collect();
        let panels = plans.iter().zip(&regions).map(|(plan, region)| {
            let shown = &self.view.planners[plan.planner];
            let mut layers = vec![
                Layer::Dots { nodes: &self.map.left_out, colour: LEFT_OUT, weight: 1.0 },
                Layer::Dots { nodes: &self.map.positions, colour: Colour::FAINT, weight: 1.0 },
                source_layer(&sources[0], SOURCES[0].1),
                source_layer(&sources[1], SOURCES[1].1),
                Layer::Region { nodes: region, colour: shown.style.colour },
            ];
            layers.extend(self.landmark(places.sink.nodes.first(), SINK));
            layers.extend(self.landmark(plan.run.entry_s.as_ref(), ENTRIES[1]));
            layers.extend(self.landmark(plan.run.entry_r.as_ref(), ENTRIES[0]));

            let cost =
                plan.run.cost.map_or(String::new(), |cost| format!(": {}", number::short(cost)));
            let unit = if plans.len() == 1 { " tuple-hops" } else { "" };
            MapPanel { title: format!("{}{cost}{unit}", shown.label), layers }
        });
        let caption = format!(
            "Each plan's join region over the network, with its cost in tuple-hops{}. A schedule \
             shows its first placement.",
            self.setting
        );
        let atlas = self.atlas(panels.collect(), self.region_legend(plans));
        self.draft(name, caption, atlas, self.roles(plans))
    }

    fn region_legend(&self, plans: &[&Sample]) -> Vec<Entry> {
        let colour = match plans {
            [only] => self.view.planners[only.planner].style.colour,
            _ => Colour::INK,
        };
        let region = Entry::new("join region", Swatch::Marker(Marker::DOT, colour));
        let mut legend = vec![region, Entry::new("sink", Swatch::Marker(SINK, Colour::INK))];
        for ((table, colour), entry) in SOURCES.into_iter().zip(ENTRIES) {
            legend.push(Entry::new(format!("{table} sources"), Swatch::Dot(colour)));
            legend.push(Entry::new(format!("{table} entry"), Swatch::Marker(entry, Colour::INK)));
        }
        legend.push(Entry::new("node", Swatch::Dot(Colour::FAINT)));
        legend.extend(
            self.map.left_out.first().map(|_| Entry::new("left out", Swatch::Dot(LEFT_OUT))),
        );
        legend
    }

    fn roles(&self, plans: &[&Sample]) -> Table {
        let mut table = Table::default();
        for Sample { run, record, .. } in plans {
            let places = &record.setting.places;
            let roles = [
                ("region", &run.region[..]),
                ("entry_r", run.entry_r.as_slice()),
                ("entry_s", run.entry_s.as_slice()),
                ("sink", &places.sink.nodes),
                ("source_r", &places.r.nodes),
                ("source_s", &places.s.nodes),
            ];
            for (role, id) in
                roles.into_iter().flat_map(|(role, ids)| ids.iter().map(move |id| (role, id)))
            {
                if let Some(&at) = self.named.get(id.as_str()) {
                    table.push(node_row(&run.planner, id, at, ("role", Cell::text(role))));
                }
            }
        }
        table
    }

    /// The nodes that spent any energy, by their place in the map. The sink is left out, since on
    /// mains power it can spend far more than any battery holds.
    fn load(&self, plan: &Sample) -> Vec<(usize, f64)> {
        let load = plan.record.lifetime.iter().flat_map(|lifetime| &lifetime.load).copied();
        let nodes = self.map.positions.len().min(self.map.ids.len());
        let sink = &plan.record.setting.places.sink.nodes;
        (0..nodes)
            .zip(load)
            .filter(|&(node, joules)| joules > 0.0 && !sink.contains(&self.map.ids[node]))
            .collect()
    }

    fn loads(&self, plans: &[&Sample]) -> Option<Draft> {
        let loads: Vec<_> = plans.iter().map(|plan| self.load(plan)).collect();
        let most = loads.iter().flatten().map(|&(_, joules)| joules).reduce(f64::max)?;
        let axis = self.view.axis(Side::X, Quantity::new("load", "Energy spent (J)"), Scale::Log);
        let bar = ColourBar { axis, range: [most * LOAD_RANGE, most], colours: &HEAT };

        let mut table = Table::default();
        let mut steps = vec![vec![Vec::new(); HEAT.len()]; plans.len()];
        for ((plan, load), steps) in plans.iter().zip(&loads).zip(&mut steps) {
            for &(node, joules) in load {
                let (id, at) = (&self.map.ids[node], self.map.positions[node]);
                steps[bar.step(joules)].push(at);
                table.push(node_row(
                    &plan.run.planner,
                    id,
                    at,
                    ("load", Cell::Number(Some(joules))),
                ));
            }
        }
        let panels = plans.iter().zip(&steps).map(|(plan, steps)| {
            let mut layers =
                vec![Layer::Dots { nodes: &self.map.positions, colour: Colour::GRID, weight: 1.0 }];
            layers.extend(steps.iter().zip(HEAT).map(|(nodes, colour)| Layer::Dots {
                nodes,
                colour,
                weight: 1.5,
            }));
            layers.extend(self.landmark(plan.record.setting.places.sink.nodes.first(), SINK));
            MapPanel { title: self.view.planners[plan.planner].label.clone(), layers }
        });
        let legend = vec![
            Entry::new("sink", Swatch::Marker(SINK, Colour::INK)),
            Entry::new("unused node", Swatch::Dot(Colour::GRID)),
        ];
        let atlas = Atlas { colour_bar: Some(bar), ..self.atlas(panels.collect(), legend) };
        let caption = format!(
            "The energy that each node but the sink spent over the whole run{}. Loads below the scale take \
             its lightest colour.",
            self.setting
        );
        Some(self.draft("load-maps", caption, atlas, table))
    }
}

/// A few sources are drawn larger, or they would be lost among the other nodes.
fn source_layer(nodes: &[Point], colour: Colour) -> Layer<'_> {
    Layer::Dots { nodes, colour, weight: (6.0 / (nodes.len() as f64).sqrt()).max(1.8) }
}

fn node_row<'a>(planner: &str, id: &str, at: Point, last: (&'a str, Cell)) -> [(&'a str, Cell); 5] {
    let (x, y) = (Cell::Number(Some(at.x)), Cell::Number(Some(at.y)));
    [("planner", Cell::text(planner)), ("id", Cell::text(id)), ("x", x), ("y", y), last]
}
