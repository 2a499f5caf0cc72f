//! Any quantity against each swept key.

use super::axes::{Quantity, Side, scale_for};
use super::{Draft, mean_row, plain_rows};
use crate::draw::{Chart, Datum, Join, RowValue};
use crate::statistics::Estimate;
use crate::view::{Group, Sample, View};

/// With more combinations of the other keys than this, a figure averages over them.
const MAX_PANELS: usize = 12;

pub struct Subject<'a> {
    pub quantity: Quantity,
    /// The start of a caption, such as "Cost".
    pub noun: &'a str,
    pub value: &'a dyn Fn(&Sample) -> Option<f64>,
}

impl Subject<'_> {
    /// Numbers make an axis. Other values, such as names, get a panel each.
    pub fn against_each_key(&self, view: &View) -> Vec<Draft> {
        if view.all().mean(self.value).is_none() {
            return Vec::new();
        }
        let varied = view.varied();
        let draft = |&key: &usize| {
            let others: Vec<usize> = varied.iter().copied().filter(|&other| other != key).collect();
            let numbers = view.swept()[key].values.iter().map(|value| value.as_f64());
            match numbers.collect::<Option<Vec<f64>>>() {
                Some(numbers) => vec![self.along(view, key, &numbers, &others)],
                None => self.in_panels(view, key, !others.is_empty()),
            }
        };
        varied.iter().flat_map(draft).flatten().collect()
    }

    fn along(&self, view: &View, key: usize, numbers: &[f64], others: &[usize]) -> Option<Draft> {
        let name = &view.swept()[key].key;
        let panel_keys = panel_keys(view, others);
        let line = |runs: &Group| {
            let mut data: Vec<Datum> = (view.split(runs, &[key]).iter())
                .filter_map(|at| {
                    let x = Estimate::exact(numbers[at.samples[0].point[key]]);
                    Some(Datum { x, y: at.mean(self.value)? })
                })
                .collect();
            data.sort_by(|a, b| a.x.mean.total_cmp(&b.x.mean));
            data
        };
        let groups = view.split(&view.all(), &panel_keys);
        let panels: Vec<_> = groups.iter().map(|group| view.panel(group, line)).collect();
        let series = panels.iter().flat_map(|panel| &panel.series);
        let values: Vec<f64> = series.flat_map(|s| &s.data).map(|datum| datum.y.mean).collect();
        let x = view.axis(Side::X, view.key_quantity(name), scale_for(numbers));
        let y = view.amount_axis(Side::Y, self.quantity.clone(), &values);
        let method = view.method(panel_keys.len() < others.len());
        let caption = format!("{} against {}. {method}", self.noun, view.key_name(name));
        view.chart(&self.file_name(name), caption, Chart::new(x, y, Join::Lines, panels))
    }

    fn in_panels(&self, view: &View, key: usize, pooled: bool) -> Vec<Option<Draft>> {
        let name = &view.swept()[key].key;
        let caption = format!("{} by {}. {}", self.noun, view.key_name(name), view.method(pooled));
        let groups = view.split(&view.all(), &[key]);
        let page = |groups| self.rows(view, &self.file_name(name), caption.clone(), groups);
        groups.chunks(MAX_PANELS).map(page).collect()
    }

    /// A row for each planner, in a panel for each group.
    pub fn rows(
        &self,
        view: &View,
        name: &str,
        caption: String,
        groups: &[Group],
    ) -> Option<Draft> {
        let row = |runs: &Group| mean_row(runs, self.value, "none");
        let panels: Vec<_> = groups.iter().map(|group| view.row_panel(group, row)).collect();
        let means = means(panels.iter().flat_map(|panel| &panel.rows).map(|row| &row.value));
        means.first()?;
        let x = view.amount_axis(Side::X, self.quantity.clone(), &means);
        view.row_chart(name, caption, plain_rows(x, panels))
    }

    fn file_name(&self, key: &str) -> String {
        let short = key.strip_prefix("network.").or(key.strip_prefix("query.")).unwrap_or(key);
        format!("{}-vs-{short}", self.quantity.name)
    }
}

fn means<'a>(values: impl Iterator<Item = &'a RowValue>) -> Vec<f64> {
    let mean =
        |value: &RowValue| if let RowValue::Mean(mean) = value { Some(mean.mean) } else { None };
    values.filter_map(mean).collect()
}

/// As many of the other keys as fit in panels, the radius first.
fn panel_keys(view: &View, others: &[usize]) -> Vec<usize> {
    let mut others = others.to_vec();
    others.sort_by_key(|&key| view.swept()[key].key != "network.radius");
    let mut panels = 1;
    others.retain(|&key| {
        let more = panels * view.swept()[key].values.len();
        panels = if more <= MAX_PANELS { more } else { panels };
        more <= MAX_PANELS
    });
    // The last key varies fastest, so that each radius keeps to a column.
    others.reverse();
    others
}
