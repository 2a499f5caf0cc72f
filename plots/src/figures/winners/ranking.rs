//! The strategies that compete in one tile, from the cheapest.

use std::collections::HashSet;

use joinbench_records::BestKnown;

use crate::draw::{Colour, Emphasis, Marker, Outline, Style};
use crate::style;
use crate::view::{Group, View};

const REGION: Style = Style {
    colour: Colour(0x555555),
    dash: None,
    marker: Marker::filled(Outline::Circle),
    emphasis: Emphasis::Normal,
};

/// A kind of plan, with a way of shipping.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Strategy {
    /// The first of a planner's variants. `None` stands for all the planners of regions, which
    /// differ in how well they search and not in where tuples go.
    pub planner: Option<usize>,
    /// The value of `query.ship`, if the sweep varies it.
    pub ship: Option<String>,
}

impl Strategy {
    /// The planner's name, for the CSV.
    pub fn name<'a>(&self, view: &'a View) -> &'a str {
        self.planner.map_or("region", |planner| style::family(&view.planners[planner].name))
    }

    pub fn is_unlimited(&self, view: &View) -> bool {
        self.planner.is_some_and(|planner| view.planners[planner].unlimited_memory)
    }

    pub fn label(&self, view: &View) -> String {
        let name = match self.planner {
            Some(_) => view.options.label(self.name(view), self.name(view)),
            None => view.options.label("best-region", "best region"),
        };
        let ship = self.ship.as_ref().map(|ship| format!(", {}", view.options.label(ship, ship)));
        let dagger = if self.is_unlimited(view) { "†" } else { "" };
        format!("{name}{dagger}{}", ship.unwrap_or_default())
    }

    /// Where both ways of shipping compete, a hollow marker means keys.
    pub fn style(&self, view: &View) -> Style {
        let mut style = self.planner.map_or(REGION, |planner| view.style(planner));
        style.marker.filled =
            self.ship.as_ref().map_or(style.marker.filled, |_| !self.ships_keys());
        style
    }

    pub fn ships_keys(&self) -> bool {
        self.ship.as_deref() == Some("keys")
    }
}

/// Each strategy with the mean cost of its best planner. A tie goes to the region. `ship` is the
/// swept key of the way of shipping, if there is one.
pub fn ranking(view: &View, runs: &Group, ship: Option<usize>) -> Vec<(Strategy, f64)> {
    let mut ranking = Vec::new();
    for runs in view.split(runs, ship.as_slice()) {
        let ship = ship.and_then(|key| view.value(key, runs.samples[0]).as_str());
        let planned = runs.only(|sample| sample.run.cost.is_some());
        let instances = planned.instances().samples.len();
        ranking.extend((0..view.planners.len()).filter_map(|planner| {
            let runs = Some(planned.of(planner)).filter(|runs| runs.samples.len() == instances)?;
            let family = style::family(&view.planners[planner].name);
            let first = view.planners.iter().position(|it| style::family(&it.name) == family);
            let planner = first.filter(|_| runs.count(|sample| !sample.run.in_class) > 0);
            let strategy = Strategy { planner, ship: ship.map(str::to_ascii_lowercase) };
            Some((strategy, runs.geometric_mean(|sample| sample.run.cost)?.mean))
        }));
    }
    let handicapped = |(strategy, cost): &(Strategy, f64)| {
        cost * if strategy.planner.is_some() { 1.0 + BestKnown::TOLERANCE } else { 1.0 }
    };
    ranking.sort_by(|a, b| handicapped(a).total_cmp(&handicapped(b)));
    let mut seen = HashSet::new();
    ranking.retain(|(strategy, _)| seen.insert(strategy.clone()));
    ranking
}
