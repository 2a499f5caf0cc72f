//! Which strategy costs least at each selectivity and memory, and by how much.

use std::collections::HashSet;

use joinbench_records::BestKnown;

use super::draft::Draft;
use crate::draw::{Colour, Marker, Outline, Style, Tile, TileChart, TilePanel};
use crate::tables::{Cell, Table};
use crate::view::{Group, View};
use crate::{number, style};

const KEYS: [&str; 2] = ["query.selectivity", "network.memory"];
/// A saving of this many percent gets the deepest colour.
const DECISIVE: f64 = 40.0;
/// One column of the page holds the notes of this many tiles.
const NARROW: usize = 7;

const REGION: Style = Style {
    colour: Colour(0x555555),
    dash: None,
    marker: Marker::filled(Outline::Circle),
    strong: false,
};

/// `None` stands for all the planners of regions. They differ in how well they search, not in where
/// tuples go. Any other strategy is named by the first of its planner's variants.
type Strategy = Option<usize>;

pub fn figures(view: &View) -> Vec<Draft> {
    figure(view).into_iter().collect()
}

fn figure(view: &View) -> Option<Draft> {
    let find = |name| view.varied().into_iter().find(|&key| view.swept()[key].key == name);
    let keys = [find(KEYS[0])?, find(KEYS[1])?];
    let [columns, rows] = keys.map(|key| {
        let mut values: Vec<_> = view.swept()[key].values.iter().collect();
        values.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        values
    });
    let (groups, pooled) = view.panel_groups(&keys);
    let (mut panels, mut table, mut has_rivals) = (Vec::new(), Table::default(), false);
    for group in &with_twins(view, groups, &keys) {
        let mut tiles = Vec::new();
        for runs in view.split(group, &keys) {
            let ranking = ranking(view, &runs);
            let Some(&(winner, cost)) = ranking.first() else { continue };
            let saving = ranking
                .get(1)
                .map(|&(_, next)| if next > cost { 100.0 * (1.0 - cost / next) } else { 0.0 });
            has_rivals |= saving.is_some();
            let [x, y] = keys.map(|key| view.value(key, runs.samples[0]));
            let name = |strategy: Strategy| {
                Cell::text(strategy.map_or("region", |it| style::family(&view.planners[it].name)))
            };
            table.push([
                ("panel", Cell::text(&group.title)),
                (KEYS[0], Cell::Setting(x.clone())),
                (KEYS[1], Cell::Setting(y.clone())),
                ("winner", name(winner)),
                ("cost", Cell::Number(Some(cost))),
                ("runner_up", ranking.get(1).map_or(Cell::text(""), |next| name(next.0))),
                ("saving_percent", Cell::Number(saving)),
            ]);
            tiles.push(Tile {
                column: columns.iter().position(|&value| value == x)?,
                row: rows.iter().position(|&value| value == y)?,
                label: winner.map_or("best region".to_owned(), |planner| {
                    let family = style::family(&view.planners[planner].name);
                    view.options.label(family, family)
                }),
                style: winner.map_or(REGION, |planner| view.style(planner)),
                strength: saving.map_or(1.0, |saving| (saving / DECISIVE).min(1.0)),
                note: note(saving),
            });
        }
        panels.push(TilePanel { title: group.title.clone(), tiles });
    }
    if !has_rivals {
        return None;
    }
    let [x_title, y_title] = KEYS.map(|key| view.options.label(key, &view.key_quantity(key).title));
    let [columns, rows] = [columns, rows].map(|all| number::settings(&all));
    let chart = TileChart { x_title, y_title, columns, rows, panels };
    let mut caption = format!(
        "The strategy that costs least at each selectivity and memory, and what it saves against \
         the next. Costs are geometric means over the seeds{}. A planner takes part only where it \
         gave a plan on every instance that any did.",
        if pooled { " and the other settings" } else { "" }
    );
    if view.planners.iter().any(|shown| shown.unlimited_memory) {
        caption += " The base station's memory is unlimited.";
    }
    let width = view.options.points(chart.panels.len() * chart.columns.len().div_ceil(NARROW));
    Some(view.draft("winners", caption, table, || chart.draw(width)))
}

fn note(saving: Option<f64>) -> String {
    match saving {
        None => "only".to_owned(),
        Some(saving) if saving <= 100.0 * BestKnown::TOLERANCE => "tie".to_owned(),
        Some(saving) if saving < 1.0 => "<1%".to_owned(),
        Some(saving) => format!("{saving:.0}%"),
    }
}

/// Each strategy with the mean cost of its best planner, from the cheapest. A tie goes to the region.
fn ranking(view: &View, runs: &Group) -> Vec<(Strategy, f64)> {
    let planned = runs.only(|sample| sample.run.cost.is_some());
    let instances = planned.instances().samples.len();
    let ranked = |planner: usize| {
        let runs = Some(planned.of(planner)).filter(|runs| runs.samples.len() == instances)?;
        let family = style::family(&view.planners[planner].name);
        let first = view.planners.iter().position(|shown| style::family(&shown.name) == family);
        let strategy = first.filter(|_| runs.count(|sample| !sample.run.in_class) > 0);
        Some((strategy, runs.geometric_mean(|sample| sample.run.cost)?.mean))
    };
    let mut ranking: Vec<_> = (0..view.planners.len()).filter_map(ranked).collect();
    let handicapped = |&(strategy, cost): &(Strategy, f64)| {
        cost * if strategy.is_some() { 1.0 + BestKnown::TOLERANCE } else { 1.0 }
    };
    ranking.sort_by(|a, b| handicapped(a).total_cmp(&handicapped(b)));
    let mut seen = HashSet::new();
    ranking.retain(|&(strategy, _)| seen.insert(strategy));
    ranking
}

/// Where a base station wins, each panel gets a twin without it, since its memory is unlimited.
fn with_twins<'a>(view: &View<'a>, groups: Vec<Group<'a>>, keys: &[usize]) -> Vec<Group<'a>> {
    let is_unlimited = |planner: usize| view.planners[planner].unlimited_memory;
    let mut settings = groups.iter().flat_map(|group| view.split(group, keys));
    if !settings.any(|runs| view.cheapest(&runs).into_iter().any(is_unlimited)) {
        return groups;
    }
    let twins = |group: Group<'a>| {
        let comma = if group.title.is_empty() { "" } else { ", " };
        let [any, within] = ["with base station", "without base station"]
            .map(|it| format!("{}{comma}{it}", group.title));
        let ordinary = group.only(|sample| !is_unlimited(sample.planner));
        [Group { title: any, ..group }, Group { title: within, ..ordinary }]
    };
    groups.into_iter().flat_map(twins).collect()
}
