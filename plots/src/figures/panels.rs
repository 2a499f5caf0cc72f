//! Panels with a series or a row for each planner.

use crate::draw::{Datum, Emphasis, Panel, Row, RowPanel, RowValue, Series, Style};
use crate::view::{Group, View};

/// With more combinations of keys than this, a figure averages over some of them.
const MAX_PANELS: usize = 12;

impl View<'_> {
    /// The planner's style, made bolder or thinner if the reader highlights one.
    pub(super) fn style(&self, planner: usize) -> Style {
        let wanted = self.options.highlight.as_deref().map(str::trim);
        let is_wanted = |name: &str| wanted.is_some_and(|wanted| wanted.eq_ignore_ascii_case(name));
        let style = self.planners[planner].style;
        match self.planners.iter().position(|shown| is_wanted(&shown.name)) {
            None => style,
            Some(chosen) if chosen == planner => Style { emphasis: Emphasis::Strong, ..style },
            Some(_) => Style { emphasis: Emphasis::Weak, ..style },
        }
    }

    /// A series for each planner, from its runs in the group.
    pub(super) fn panel<'g>(
        &self,
        group: &Group<'g>,
        data: impl Fn(&Group<'g>) -> Vec<Datum>,
    ) -> Panel {
        let series = self.planners.iter().enumerate().map(|(planner, shown)| Series {
            name: shown.name.clone(),
            label: shown.marked_label(),
            style: self.style(planner),
            data: data(&group.of(planner)),
            holes: Vec::new(),
        });
        Panel { title: group.title.clone(), series: series.collect(), guides: Vec::new() }
    }

    /// A row for each planner, from its runs in the group.
    pub(super) fn row_panel(
        &self,
        group: &Group,
        value: impl Fn(&Group) -> (RowValue, String),
    ) -> RowPanel {
        let rows = self.planners.iter().enumerate().map(|(planner, shown)| {
            let (value, note) = value(&group.of(planner));
            let (name, label) = (shown.name.clone(), shown.marked_label());
            Row { name, label, style: self.style(planner), value, note }
        });
        RowPanel { title: group.title.clone(), rows: rows.collect(), rules: Vec::new() }
    }

    /// A group for each panel of a figure whose axes take these swept keys, and whether each pools
    /// settings. As many of the other keys as fit get panels, the radius first.
    pub(super) fn panel_groups(&self, axes: &[usize]) -> (Vec<Group<'_>>, bool) {
        let mut keys = self.varied();
        keys.retain(|key| !axes.contains(key));
        keys.sort_by_key(|&key| self.swept()[key].key != "network.radius");
        let (others, mut panels) = (keys.len(), 1);
        keys.retain(|&key| {
            let more = panels * self.swept()[key].values.len();
            panels = if more <= MAX_PANELS { more } else { panels };
            more <= MAX_PANELS
        });
        // The last key varies fastest, so that each radius keeps to a column.
        keys.reverse();
        (self.split(&self.all(), &keys), keys.len() < others)
    }
}

/// An empty row. Its note is the runs' status if they gave no plan, and otherwise `absent`.
pub fn missing_row(runs: &Group, absent: &str) -> (RowValue, String) {
    let unplanned = runs.samples.first().filter(|_| runs.count(|s| s.run.cost.is_some()) == 0);
    (RowValue::Missing, unplanned.map_or(absent.to_owned(), |first| first.run.status.to_string()))
}
