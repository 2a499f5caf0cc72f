//! Any quantity against each swept key.

use super::axes::{Side, scale_for};
use super::draft::Draft;
use super::subject::Subject;
use super::{cases, data};
use crate::draw::{Chart, Join};
use crate::keys;
use crate::view::View;

impl Subject<'_> {
    /// Numbers make an axis. Other values, such as names, get a panel each. Cases that a number
    /// tells apart get both.
    pub fn against_each_key(&self, view: &View) -> Vec<Draft> {
        if view.all().count(|sample| (self.value)(sample).is_some()) == 0 {
            return Vec::new();
        }
        let drafts = |key: usize| {
            let swept = &view.swept()[key];
            match swept.values.iter().map(|value| value.as_f64()).collect::<Option<Vec<f64>>>() {
                Some(numbers) => [self.along(view, key, &swept.key, &numbers), None],
                None => {
                    let numeric = cases::numeric_key(view, key);
                    let along = numeric.and_then(|(name, at)| self.along(view, key, &name, &at));
                    [along, self.in_panels(view, key)]
                }
            }
        };
        view.varied().into_iter().flat_map(drafts).flatten().collect()
    }

    /// The swept key's values stand at `numbers`, which are those of the scenario key `name`.
    fn along(&self, view: &View, key: usize, name: &str, numbers: &[f64]) -> Option<Draft> {
        let (groups, pooled) = view.panel_groups(&[key]);
        let chart = |subject: &Subject| {
            let panel =
                |group| subject.line_panel(view, group, |sample| numbers[sample.point[key]]);
            let panels: Vec<_> = groups.iter().map(panel).collect();
            let series = panels.iter().flat_map(|panel| &panel.series);
            let values: Vec<f64> = series.flat_map(|s| &s.data).map(|datum| datum.y.mean).collect();
            let x = view.axis(Side::X, view.key_quantity(name), scale_for(numbers));
            let y = view.amount_axis(Side::Y, subject.quantity.clone(), &values);
            Chart::new(x, y, Join::Lines, panels)
        };
        let method = self.method(view, pooled);
        let caption = format!("{} against {}. {method}", self.noun, view.key_name(name));
        let draft = view.chart(&self.file_name(name), caption, chart(self))?;
        Some(self.with_released(draft, |released| data::of_chart(&chart(released))))
    }

    fn in_panels(&self, view: &View, key: usize) -> Option<Draft> {
        let name = &view.swept()[key].key;
        let method = self.method(view, view.varied().len() > 1);
        let caption = format!("{} by {}. {method}", self.noun, view.key_name(name));
        self.rows(view, &self.file_name(name), caption, &view.split(&view.all(), &[key]))
    }

    fn file_name(&self, key: &str) -> String {
        format!("{}-vs-{}", self.quantity.name, keys::short(key))
    }
}
