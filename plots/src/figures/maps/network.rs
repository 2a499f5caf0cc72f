//! What all maps of one instance share.

use std::collections::{HashMap, HashSet};

use joinbench_geometry::{Point, Rect};
use joinbench_records::{InstanceRecord, NetworkMap};

use super::roles::Roles;
use crate::draw::{Colour, Entry, Layer, MapChart, MapPanel, Marker, Outline, Swatch, is_drawable};
use crate::figures::draft::Draft;
use crate::tables::{Cell, Table};
use crate::view::{Sample, View};

const SINK: Marker = Marker::hollow(Outline::Star);
const LINK: Colour = Colour(0xe4e4e4);
/// More ids than this never fit.
const MAX_IDS: usize = 400;

pub struct Network<'a> {
    pub view: &'a View<'a>,
    pub map: &'a NetworkMap,
    pub setting: &'a InstanceRecord,
    /// The words that tell a caption's reader which instance this is.
    pub instance: String,
    extent: Rect,
    /// The positions of the nodes that some run names.
    named: HashMap<&'a str, Point>,
}

impl<'a> Network<'a> {
    pub fn new(view: &'a View, plans: &[&'a Sample], instance: String) -> Option<Self> {
        let (map, setting) = (view.results.map.as_ref()?, &plans.first()?.record.setting);
        let all = || map.positions.iter().chain(&map.left_out).copied();
        let extent = Rect::around(all())?;
        if !all().all(|at| is_drawable(at.x) && is_drawable(at.y)) {
            return None;
        }
        let planned = plans.iter().flat_map(|plan| Roles::of_run(plan.run).named()).map(|it| it.1);
        let places = [&setting.places.sink, &setting.places.r, &setting.places.s];
        let wanted: HashSet<&String> = planned
            .chain(places.into_iter().flat_map(|place| &place.nodes))
            .chain(&setting.bounds.bottleneck)
            .collect();
        let nodes = map.ids.iter().zip(&map.positions).filter(|(id, _)| wanted.contains(id));
        let named = nodes.map(|(id, &at)| (id.as_str(), at)).collect();
        Some(Network { view, map, setting, instance, extent, named })
    }

    pub fn position(&self, id: &str) -> Option<Point> {
        self.named.get(id).copied()
    }

    pub fn positions<'i>(&self, ids: impl IntoIterator<Item = &'i String>) -> Vec<Point> {
        ids.into_iter().filter_map(|id| self.position(id)).collect()
    }

    /// The ends of a link, by their places in the map.
    pub fn ends(&self, from: usize, to: usize) -> Option<[Point; 2]> {
        Some([*self.map.positions.get(from)?, *self.map.positions.get(to)?])
    }

    pub fn links(&self) -> Layer<'static> {
        let ends = self.map.links.iter().filter_map(|&[from, to]| self.ends(from, to)).collect();
        Layer::Links { ends, colour: LINK, width: 0.4 }
    }

    pub fn sink(&self) -> Layer<'static> {
        let nodes = self.positions(&self.setting.places.sink.nodes);
        Layer::Landmarks { nodes, marker: SINK, colour: Colour::INK }
    }

    pub fn sink_entry() -> Entry {
        Entry::new("sink", Swatch::Marker(SINK, Colour::INK))
    }

    /// The ids of a small network. Those that runs name have the first choice of room.
    pub fn ids(&self) -> Layer<'a> {
        let count = if self.map.ids.len() <= MAX_IDS { MAX_IDS } else { 0 };
        let ids = self.map.ids.iter().map(String::as_str);
        let mut ids: Vec<_> = self.map.positions.iter().copied().zip(ids).take(count).collect();
        ids.sort_by_key(|(_, id)| !self.named.contains_key(id));
        Layer::Ids(ids)
    }

    pub fn chart<'p>(&self, panels: Vec<MapPanel<'p>>, legend: Vec<Entry>) -> MapChart<'p> {
        let unit = (!self.map.graph_layout).then(|| self.view.length_unit());
        let (extent, nodes) = (self.extent, self.map.positions.len());
        MapChart { extent, nodes, unit, panels, legend, colour_bar: None }
    }

    pub fn draft(&self, name: &str, mut caption: String, chart: MapChart, data: Table) -> Draft {
        if self.map.graph_layout {
            caption += " This is a graph layout, so distances in it mean nothing.";
        }
        let marked = chart.panels.iter().any(|panel| panel.title.contains('†'));
        let canvas = self.view.canvas(name, chart.panels.len(), marked);
        self.view.draft(name, caption, data, || chart.draw(&canvas))
    }
}

/// The first cells of a node's line in a map's CSV.
pub fn node_cells(planner: &str, id: &str, at: Point) -> [(&'static str, Cell); 4] {
    let (x, y) = (Cell::Number(Some(at.x)), Cell::Number(Some(at.y)));
    [("planner", Cell::text(planner)), ("id", Cell::text(id)), ("x", x), ("y", y)]
}
