//! Maps of where plans join, and of the traffic that they cause.

use joinbench_geometry::Point;
use joinbench_records::{LinkLoad, Shift};

use super::network::{Network, node_cells};
use super::roles::Roles;
use crate::draw::{Colour, Entry, Layer, MapPanel, Marker, Outline, Pen, Swatch, is_drawable};
use crate::figures::draft::Draft;
use crate::number;
use crate::tables::{Cell, Table};
use crate::view::Sample;

const LEFT_OUT: Colour = Colour(0xf0d5b8);
const NODE: Colour = Colour(0xc4c4c4);
const TRAFFIC: Colour = Colour(0x3aa57c);
/// Each table's name, the colour of its sources, and the marker of its entry.
const TABLES: [(&str, Colour, Marker); 2] = [
    ("R", Colour(0x8fbce6), Marker::hollow(Outline::Circle)),
    ("S", Colour(0xe8b070), Marker::hollow(Outline::Square)),
];
/// Darker shades of the sources' colours.
const STORES: [(&str, [bool; 2], Colour); 3] = [
    ("stores R", [true, false], Colour(0x0050b0)),
    ("stores S", [false, true], Colour(0xd04a00)),
    ("stores both", [true, true], Colour(0x772277)),
];
/// The widths of links, in steps from the lightest load to the heaviest.
const WIDTHS: [f64; 8] = [0.3, 0.5, 0.7, 0.95, 1.2, 1.5, 1.8, 2.1];
/// A plan with more entries than this, for one table, would be buried under their markers.
const MAX_ENTRIES: usize = 6;
const MAX_SHIFTS: usize = 12;

/// One panel's plan.
struct Shown<'a> {
    planner: &'a str,
    title: String,
    roles: Roles<'a>,
    traffic: &'a [LinkLoad],
}

pub fn figure(network: &Network, name: &str, plans: &[&Sample]) -> Draft {
    let unit = if plans.len() == 1 { " tuple-hops" } else { "" };
    let shown = plans.iter().map(|&&Sample { run, planner, .. }| {
        let cost = run.cost.map(|cost| format!(": {}{unit}", number::short(cost)));
        let shifts = (run.shifts.len() > 1).then(|| format!(", {} shifts", run.shifts.len()));
        let label = network.view.planners[planner].marked_label();
        let title = format!("{label}{}{}", cost.unwrap_or_default(), shifts.unwrap_or_default());
        Shown { planner: &run.planner, title, roles: Roles::of_run(run), traffic: &run.traffic }
    });
    let mut caption =
        format!("Each plan over the network, with its cost in tuple-hops{}.", network.instance);
    if plans.iter().any(|plan| !plan.run.traffic.is_empty()) {
        caption += " Every link used is drawn, wider with its transmissions a round.";
        caption += &weights(network);
    }
    if plans.iter().any(|plan| plan.run.shifts.len() > 1) {
        caption += " A schedule shows all its shifts together, with their mean traffic.";
    }
    draw(network, name, caption, &shown.collect::<Vec<_>>())
}

/// A panel for each of the plans that a schedule uses longest. Several shifts may use one plan.
pub fn shifts(network: &Network, plan: &Sample) -> Option<Draft> {
    let all = Some(&plan.run.shifts).filter(|shifts| shifts.len() > 1)?;
    let total: f64 = all.iter().map(|shift| shift.rounds).sum();
    // Each plan's first shift, with its number, and the rounds of all its shifts.
    let mut uses: Vec<(usize, &Shift, f64)> = Vec::new();
    for (number, shift) in (1..).zip(all) {
        match uses.iter_mut().find(|(_, first, _)| is_same_plan(first, shift)) {
            Some((_, _, rounds)) => *rounds += shift.rounds,
            None => uses.push((number, shift, shift.rounds)),
        }
    }
    let distinct = uses.len();
    uses.sort_by(|a, b| b.2.total_cmp(&a.2));
    uses.truncate(MAX_SHIFTS);
    uses.sort_by_key(|&(number, ..)| number);
    let planner = &plan.run.planner;
    let shown = uses.iter().map(|(number, shift, rounds)| {
        let title = format!("Shift {number}: {}%", number::short(100.0 * rounds / total));
        Shown { planner, title, roles: Roles::of_shift(shift), traffic: &[] }
    });
    let caption = format!(
        "The {} most used of the {distinct} plans in the {} shifts of {}{}. Each is titled with its \
         first shift and its whole share of the planned time.",
        uses.len(),
        all.len(),
        network.view.planners[plan.planner].label,
        network.instance
    );
    Some(draw(network, &format!("shifts-{planner}"), caption, &shown.collect::<Vec<_>>()))
}

/// Says how messages of unequal sizes count towards a link's load.
fn weights(network: &Network) -> String {
    let Some(sizes) = &network.setting.sizes else { return String::new() };
    let [r, s, result] =
        [sizes.weights[0], sizes.weights[1], sizes.result_weight].map(number::rounded);
    let fetch = if sizes.fetch > 0.0 { " The loads include the fetch." } else { "" };
    format!(
        " Each message counts by its weight: {r} for R, {s} for S and {result} for a result.{fetch}"
    )
}

fn is_same_plan(a: &Shift, b: &Shift) -> bool {
    (&a.region, &a.entry_r, &a.entry_s, &a.parts) == (&b.region, &b.entry_r, &b.entry_s, &b.parts)
}

fn draw(network: &Network, name: &str, caption: String, plans: &[Shown]) -> Draft {
    let (map, places) = (network.map, &network.setting.places);
    let sources = [&places.r, &places.s].map(|place| network.positions(&place.nodes));
    let loads = plans.iter().flat_map(|plan| plan.traffic).map(|&(_, _, load)| load);
    let heaviest = loads.filter(|&load| is_drawable(load)).fold(0.0, f64::max);
    let panels = plans.iter().map(|Shown { title, roles, traffic, .. }| {
        let mut layers = vec![
            network.links(),
            Layer::Dots { nodes: &map.left_out, colour: LEFT_OUT, weight: 1.0 },
            Layer::Dots { nodes: &map.positions, colour: NODE, weight: 1.0 },
        ];
        let mut sources = Vec::from([0, 1].map(|it| source_layer(&sources[it], TABLES[it].1)));
        // Traffic lies on a crowd of sources, but under a few.
        if places.r.nodes.len() + places.s.nodes.len() > 40 {
            layers.append(&mut sources);
        }
        layers.extend(traffic_layers(network, traffic, heaviest).chain(sources));
        let nodes = |ids: &[&String]| network.positions(ids.iter().copied());
        layers.push(Layer::Region { nodes: nodes(&roles.region), colour: Colour::INK });
        for (_, tables, colour) in STORES {
            layers.push(Layer::Region { nodes: nodes(&roles.stores(tables)), colour });
        }
        for (entries, (_, _, marker)) in roles.entries.iter().zip(TABLES).rev() {
            let nodes =
                network.positions(entries.iter().copied().filter(|_| entries.len() <= MAX_ENTRIES));
            layers.push(Layer::Landmarks { nodes, marker, colour: Colour::INK });
        }
        layers.extend([network.sink(), network.ids()]);
        MapPanel { title: title.clone(), layers }
    });
    let chart = network.chart(panels.collect(), legend(network, plans, heaviest));
    network.draft(name, caption, chart, table(network, plans))
}

/// A few sources are drawn larger, or they would be lost among the other nodes.
fn source_layer(nodes: &[Point], colour: Colour) -> Layer<'_> {
    Layer::Dots { nodes, colour, weight: (6.0 / (nodes.len() as f64).sqrt()).max(1.8) }
}

/// Width goes with the square root of the load, so that light links still show.
fn width_step(share: f64) -> usize {
    ((share.sqrt() * WIDTHS.len() as f64) as usize).min(WIDTHS.len() - 1)
}

fn traffic_layers<'a>(
    network: &Network,
    traffic: &[LinkLoad],
    heaviest: f64,
) -> impl Iterator<Item = Layer<'a>> + use<'a> {
    let mut steps = vec![Vec::new(); WIDTHS.len()];
    for &(from, to, load) in traffic {
        steps[width_step(load / heaviest)].extend(network.ends(from, to));
    }
    steps.into_iter().zip(WIDTHS).map(|(ends, width)| Layer::Links { ends, colour: TRAFFIC, width })
}

fn legend(network: &Network, plans: &[Shown], heaviest: f64) -> Vec<Entry> {
    let any = |has: &dyn Fn(&Roles) -> bool| plans.iter().any(|plan| has(&plan.roles));
    let dot = |label: &str, colour| Entry::new(label, Swatch::Marker(Marker::DOT, colour));
    let mut legend = Vec::new();
    legend.extend(any(&|roles| !roles.region.is_empty()).then(|| dot("join region", Colour::INK)));
    for (label, tables, colour) in STORES {
        legend.extend(any(&|roles| !roles.stores(tables).is_empty()).then(|| dot(label, colour)));
    }
    legend.push(Network::sink_entry());
    for (index, (table, colour, marker)) in TABLES.into_iter().enumerate() {
        legend.push(Entry::new(format!("{table} sources"), Swatch::Dot(colour)));
        if any(&|roles| (1..=MAX_ENTRIES).contains(&roles.entries[index].len())) {
            legend.push(Entry::new(format!("{table} entry"), Swatch::Marker(marker, Colour::INK)));
        }
    }
    legend.push(Entry::new("node", Swatch::Dot(NODE)));
    legend.extend(
        network.map.left_out.first().map(|_| Entry::new("left out", Swatch::Dot(LEFT_OUT))),
    );
    for share in [1.0, 0.1].into_iter().filter(|_| heaviest > 0.0) {
        let pen = Pen::solid(TRAFFIC, WIDTHS[width_step(share)]);
        legend.push(Entry::new(
            format!("load {}", number::short(share * heaviest)),
            Swatch::Rule(pen),
        ));
    }
    legend
}

fn table(network: &Network, plans: &[Shown]) -> Table {
    let places = &network.setting.places;
    let places = [("sink", &places.sink), ("source_r", &places.r), ("source_s", &places.s)];
    let mut table = Table::default();
    for Shown { planner, title, roles, .. } in plans {
        let places =
            places.iter().flat_map(|(role, it)| it.nodes.iter().map(move |id| (*role, id)));
        for (role, id) in roles.named().into_iter().chain(places) {
            if let Some(at) = network.position(id) {
                let last = [("role", Cell::text(role)), ("panel", Cell::text(title))];
                table.push(node_cells(planner, id, at).into_iter().chain(last));
            }
        }
    }
    table
}
