//! A sweep over radius and selectivity.

use crate::findings::MIN_FIELDS;
use crate::statistics::by_seed;
use crate::view::{Group, Sample, View};
use crate::{PlotError, number};

/// A view, with the places of those two keys.
pub struct Grid<'a> {
    pub view: &'a View<'a>,
    pub radius: usize,
    pub selectivity: usize,
}

impl<'a> Grid<'a> {
    pub fn new(view: &'a View<'a>) -> Result<Self, PlotError> {
        let find = |key: &str| {
            let found = view.swept().iter().position(|swept| swept.key == key);
            found.ok_or_else(|| PlotError::new(format!("the claims need a sweep over {key}")))
        };
        Ok(Grid { view, radius: find("network.radius")?, selectivity: find("query.selectivity")? })
    }

    /// Whether there are enough seeds for any verdict.
    pub fn can_judge(&self) -> bool {
        self.view.results.outline.seeds.len() >= MIN_FIELDS
    }

    /// A group for each combination of these keys' values. Those without runs come last.
    pub fn cells(&self, keys: &[usize]) -> Vec<Group<'a>> {
        let mut cells = self.view.split(&self.view.all(), keys);
        let all = keys.iter().map(|&key| self.view.swept()[key].values.len()).product();
        cells.resize(all, Group::default());
        cells
    }

    pub fn settings(&self) -> Vec<Group<'a>> {
        self.cells(&[self.radius, self.selectivity])
    }

    /// The groups of one key's values, from the least value up.
    pub fn along(&self, group: &Group<'a>, key: usize) -> Vec<Group<'a>> {
        let mut groups = self.view.split(group, &[key]);
        groups.sort_by(|a, b| {
            self.number(key, a.samples[0]).total_cmp(&self.number(key, b.samples[0]))
        });
        groups
    }

    pub fn number(&self, key: usize, sample: &Sample) -> f64 {
        self.view.value(key, sample).as_f64().unwrap_or_default()
    }

    pub fn shown(&self, key: usize, group: &Group) -> String {
        number::setting(self.view.value(key, group.samples[0]))
    }

    /// How many fields, each a radius with a seed, have a place cut off.
    pub fn passed_over(&self) -> String {
        let fields = |radius: &Group| {
            let seeds = by_seed(radius.samples.iter().map(|s| (s.record.seed, s.is_connected())));
            (seeds.iter().filter(|connected| connected.contains(&false)).count(), seeds.len())
        };
        let radii = self.along(&self.view.all(), self.radius);
        let (off, all): (Vec<usize>, Vec<usize>) = radii.iter().map(fields).unzip();
        let phrases = radii.iter().zip(&off).map(|(at, off)| format!("{off} at {}", at.title));
        format!(
            "{} of {} ({})",
            off.iter().sum::<usize>(),
            all.iter().sum::<usize>(),
            phrases.collect::<Vec<_>>().join(", ")
        )
    }
}
