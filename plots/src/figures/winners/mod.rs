//! Which strategy costs least at each selectivity and each memory or tuple size, and by how much.

mod ranking;

use joinbench_records::BestKnown;
use joinbench_records::experiment::CASE;

use self::ranking::{Strategy, ranking};
use super::draft::Draft;
use crate::draw::{Tile, TileChart, TilePanel};
use crate::number;
use crate::tables::{Cell, Table};
use crate::view::{Group, View};

/// A saving of this many percent gets the deepest colour.
const DECISIVE: f64 = 40.0;
/// One column of the page holds the notes of this many tiles.
const NARROW: usize = 7;

/// The swept keys that the figure uses.
struct Keys {
    /// The keys of the columns and of the rows.
    axes: [usize; 2],
    /// The way of shipping. Its values compete within each tile.
    ship: Option<usize>,
}

impl Keys {
    fn of(view: &View) -> Option<Keys> {
        let find =
            |is: fn(&str) -> bool| view.varied().into_iter().find(|&k| is(&view.swept()[k].key));
        let ship = find(|key| key == "query.ship");
        let rows = find(|key| key == "network.memory")
            .or(find(|key| key.ends_with("bytes")))
            .or(ship.and(find(|key| key == CASE)))?;
        Some(Keys { axes: [find(|key| key == "query.selectivity")?, rows], ship })
    }
}

pub fn figures(view: &View) -> Vec<Draft> {
    Keys::of(view).and_then(|keys| figure(view, &keys)).into_iter().collect()
}

fn figure(view: &View, keys: &Keys) -> Option<Draft> {
    let names = keys.axes.map(|key| view.swept()[key].key.as_str());
    let [columns, rows] = keys.axes.map(|key| {
        let mut values: Vec<_> = view.swept()[key].values.iter().collect();
        values.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        values
    });
    let (groups, pooled) = view.panel_groups(&[&keys.axes[..], keys.ship.as_slice()].concat());
    let (mut panels, mut table) = (Vec::new(), Table::default());
    let (mut has_rivals, mut marked) = (false, false);
    for group in &with_twins(view, groups, keys) {
        let mut tiles = Vec::new();
        for runs in view.split(group, &keys.axes) {
            let ranking = ranking(view, &runs, keys.ship);
            let Some((winner, cost)) = ranking.first() else { continue };
            let next = ranking.get(1);
            let saving =
                next.map(|(_, next)| if next > cost { 100.0 * (1.0 - cost / next) } else { 0.0 });
            (has_rivals, marked) =
                (has_rivals || next.is_some(), marked || winner.is_unlimited(view));
            let [x, y] = keys.axes.map(|key| view.value(key, runs.samples[0]));
            let ship = |strategy: Option<&Strategy>| {
                Cell::Text(strategy.and_then(|it| it.ship.clone()).unwrap_or_default())
            };
            let ships = [
                ("winner_ships", ship(Some(winner))),
                ("runner_up_ships", ship(next.map(|it| &it.0))),
            ];
            let cells = [
                ("panel", Cell::text(&group.title)),
                (names[0], Cell::Setting(x.clone())),
                (names[1], Cell::Setting(y.clone())),
                ("winner", Cell::text(winner.name(view))),
                ("cost", Cell::Number(Some(*cost))),
                ("runner_up", Cell::text(next.map_or("", |(next, _)| next.name(view)))),
                ("saving_percent", Cell::Number(saving)),
            ];
            table.push(cells.into_iter().chain(ships.into_iter().filter(|_| keys.ship.is_some())));
            tiles.push(Tile {
                column: columns.iter().position(|&value| value == x)?,
                row: rows.iter().position(|&value| value == y)?,
                label: winner.label(view),
                style: winner.style(view),
                strength: saving.map_or(1.0, |saving| (saving / DECISIVE).min(1.0)),
                is_outlined: winner.ships_keys(),
                note: note(saving),
            });
        }
        panels.push(TilePanel { title: group.title.clone(), tiles });
    }
    if !has_rivals {
        return None;
    }
    let [x_title, y_title] = names.map(|key| {
        // The names of cases say what they are.
        let title = if key == CASE { String::new() } else { view.key_quantity(key).title };
        view.options.label(key, &title)
    });
    let [columns, rows] = [columns, rows].map(|values| {
        let ticks = values.iter().zip(number::settings(&values));
        ticks.map(|(value, tick)| view.options.label(&number::setting(value), &tick)).collect()
    });
    let chart = TileChart { x_title, y_title, columns, rows, panels };
    let mut caption = format!(
        "The strategy that costs least at each {} and {}, and what it saves against the next. Costs \
         are geometric means over the seeds{}. A planner takes part only where it gave a plan on \
         every instance that any did.",
        view.key_name(names[0]),
        view.key_name(names[1]),
        if pooled { " and the other settings" } else { "" }
    );
    if keys.ship.is_some() {
        caption += " Both ways of shipping compete, and a tile is outlined where keys win.";
    }
    let spans = chart.panels.len() * chart.columns.len().div_ceil(NARROW);
    let canvas = view.canvas("winners", spans, marked);
    Some(view.draft("winners", caption, table, || chart.draw(&canvas)))
}

fn note(saving: Option<f64>) -> String {
    match saving {
        None => "only".to_owned(),
        Some(saving) if saving <= 100.0 * BestKnown::TOLERANCE => "tie".to_owned(),
        Some(saving) if saving < 1.0 => "<1%".to_owned(),
        Some(saving) => format!("{saving:.0}%"),
    }
}

/// Where a base station wins, each panel gets a twin without it, since its memory is unlimited.
fn with_twins<'a>(view: &View<'a>, groups: Vec<Group<'a>>, keys: &Keys) -> Vec<Group<'a>> {
    let mut tiles = groups.iter().flat_map(|group| view.split(group, &keys.axes));
    let wins = |(strategy, _): &(Strategy, f64)| strategy.is_unlimited(view);
    if !tiles.any(|runs| ranking(view, &runs, keys.ship).first().is_some_and(wins)) {
        return groups;
    }
    let twins = |group: Group<'a>| {
        let comma = if group.title.is_empty() { "" } else { ", " };
        let [any, within] = ["with base station", "without base station"]
            .map(|it| format!("{}{comma}{it}", group.title));
        let ordinary = group.only(|sample| !view.planners[sample.planner].unlimited_memory);
        [Group { title: any, ..group }, Group { title: within, ..ordinary }]
    };
    groups.into_iter().flat_map(twins).collect()
}
