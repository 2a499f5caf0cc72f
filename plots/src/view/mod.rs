//! Results as a reader chose to see them: which planners, under which labels, with gaps derived.

mod causes;
mod group;
mod method;
mod pairs;
mod reference;
mod sample;

use std::collections::{BTreeMap, HashMap};

pub use group::Group;
use joinbench_records::experiment::{CASE, Record, Results, SweptKey};
use joinbench_records::{BestKnown, PlanClass, Run, Status};
pub use pairs::Pairs;
pub use reference::Reference;
pub use sample::{BASE_STATION, Milestone, Sample};

use crate::draw::Style;
use crate::statistics::mean;
use crate::{Options, PlotError, keys, style};

/// The note under every table and figure that shows a base station.
pub const UNLIMITED_MEMORY: &str = "† Needs a sink with unlimited memory.";

pub struct View<'a> {
    pub results: &'a Results,
    pub options: &'a Options,
    pub planners: Vec<Shown>,
    /// What the names of this view's figures start with.
    pub prefix: String,
    samples: Vec<Sample<'a>>,
    /// The least gap on each instance, in percent. Hidden planners count too.
    least_gaps: HashMap<usize, f64>,
    /// Whether gaps to the best region are measured from its bound, which every instance must have.
    bounded: bool,
    /// Whether some fields were left out, for having a place cut off.
    passed_over: bool,
}

/// A planner as the reader sees it.
#[derive(Clone, Debug)]
pub struct Shown {
    pub name: String,
    pub label: String,
    pub style: Style,
    /// Whether some plan of its has the sink join alone, with unlimited memory.
    pub unlimited_memory: bool,
    /// Whether it was skipped on every instance.
    pub is_skipped: bool,
}

impl<'a> View<'a> {
    pub fn new(results: &'a Results, options: &'a Options) -> Result<Self, PlotError> {
        let planners = shown_planners(results, options);
        let mut instances: BTreeMap<(Vec<usize>, u64), Vec<&Record>> = BTreeMap::new();
        let places: Vec<HashMap<_, _>> =
            results.outline.swept.iter().map(|key| key.values.iter().zip(0..).collect()).collect();
        for record in &results.records {
            let keys = results.outline.swept.iter().zip(&places);
            let point = keys.map(|(key, places)| places.get(record.point.get(&key.key)?).copied());
            let point = point.collect::<Option<_>>().ok_or_else(|| {
                PlotError::new("the results do not match their outline; run the sweep again")
            })?;
            instances.entry((point, record.seed)).or_default().push(record);
        }
        let (mut samples, mut bounded) = (Vec::new(), !options.gap_to_best);
        let mut least_gaps = HashMap::new();
        for (instance, ((point, seed), records)) in instances.into_iter().enumerate() {
            let best_known = BestKnown::of_records(records.iter().copied());
            bounded &= best_known.best_cost.is_none() || best_known.open_gap().is_some();
            let unit = own_cases(results).map_or(seed, |key| point[key] as u64);
            let gaps = records.iter().filter_map(|record| best_known.gap(&record.run));
            least_gaps.extend(gaps.reduce(f64::min).map(|gap| (instance, 100.0 * gap)));
            samples.extend(records.into_iter().filter_map(|record| {
                let planner = planners.iter().position(|shown| shown.name == record.run.planner)?;
                Some(Sample::new(record, planner, instance, unit, point.clone(), best_known))
            }));
        }
        let prefix = String::new();
        let passed_over = false;
        Ok(View { results, options, planners, prefix, samples, least_gaps, bounded, passed_over })
    }

    pub fn with_prefix(self, prefix: &str) -> Self {
        View { prefix: prefix.to_owned(), ..self }
    }

    /// Keeps only the runs whose tables and sink are connected.
    pub fn on_connected_fields(mut self) -> Self {
        self.passed_over = !self.samples.iter().all(Sample::is_connected);
        self.samples.retain(Sample::is_connected);
        self
    }

    /// How many independent observations a pooled average has, and what they are called.
    pub fn units(&self) -> (usize, &'static str) {
        match own_cases(self.results) {
            Some(key) => (self.swept()[key].values.len(), "cases"),
            None => (self.results.outline.seeds.len(), "seeds"),
        }
    }

    pub fn swept(&self) -> &[SweptKey] {
        &self.results.outline.swept
    }

    pub fn all(&self) -> Group<'_> {
        Group { title: String::new(), samples: self.samples.iter().collect() }
    }

    /// The runs of every seed at the example point.
    pub fn example_point(&self) -> Group<'_> {
        self.all().only(|sample| sample.record.point == self.results.outline.example)
    }

    pub fn example_instance(&self) -> Group<'_> {
        self.all().only(|s| self.results.outline.is_example(&s.record.point, s.record.seed))
    }

    /// The setting that these runs share, in brackets for a caption. It is empty if nothing varies.
    pub fn setting_of(&self, group: &Group) -> String {
        let Some(first) = group.samples.first() else { return String::new() };
        let point = self.describe(&self.varied(), first);
        let is_one_seed =
            group.samples.iter().all(|sample| sample.record.seed == first.record.seed);
        let seed = (is_one_seed && self.results.outline.seeds.len() > 1)
            .then(|| format!("seed {}", first.record.seed));
        let parts: Vec<String> =
            Some(point).filter(|point| !point.is_empty()).into_iter().chain(seed).collect();
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }

    /// The swept keys that take more than one value.
    pub fn varied(&self) -> Vec<usize> {
        (0..self.swept().len()).filter(|&key| self.swept()[key].values.len() > 1).collect()
    }

    /// One group for each combination of the values of these swept keys.
    pub fn split(&self, group: &Group<'a>, keys: &[usize]) -> Vec<Group<'a>> {
        let mut parts: BTreeMap<Vec<usize>, Vec<&Sample>> = BTreeMap::new();
        for sample in &group.samples {
            parts
                .entry(keys.iter().map(|&key| sample.point[key]).collect())
                .or_default()
                .push(sample);
        }
        let titled = |samples: Vec<_>| Group { title: self.describe(keys, samples[0]), samples };
        parts.into_values().map(titled).collect()
    }

    /// The sample's value of a swept key.
    pub fn value(&self, key: usize, sample: &Sample) -> &serde_json::Value {
        &self.swept()[key].values[sample.point[key]]
    }

    fn describe(&self, keys: &[usize], sample: &Sample) -> String {
        let part = |&key: &usize| {
            let name = &self.swept()[key].key;
            let value = self.options.value_label(self.value(key, sample));
            if name == CASE { value } else { format!("{} = {value}", self.key_name(name)) }
        };
        keys.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    /// A short name for a swept key: without its section, where that leaves no doubt.
    pub fn key_name(&self, key: &str) -> String {
        self.options.label(key, keys::short(key))
    }

    /// The planners with the least geometric mean of cost in the group, which are several only if
    /// they tie. One that gave no plan on an instance where another did is not among them.
    pub fn cheapest(&self, group: &Group) -> Vec<usize> {
        let planned = group.only(|sample| sample.run.cost.is_some());
        let instances = planned.instances().samples.len();
        let cost = |planner: usize| {
            let runs = Some(planned.of(planner)).filter(|runs| runs.samples.len() == instances)?;
            Some((planner, mean(&runs.seed_means(|s| Some(s.run.cost?.ln())))?.exp()))
        };
        let costs: Vec<(usize, f64)> = (0..self.planners.len()).filter_map(cost).collect();
        let least = costs.iter().map(|&(_, cost)| cost).fold(f64::INFINITY, f64::min);
        let level = costs.iter().filter(|(_, cost)| *cost <= least * (1.0 + BestKnown::TOLERANCE));
        level.map(|&(planner, _)| planner).collect()
    }

    pub fn has_lifetimes(&self) -> bool {
        self.samples.iter().any(|sample| sample.lifetime.is_some())
    }

    pub fn length_unit(&self) -> &'static str {
        if self.results.map.as_ref().is_some_and(|map| map.metres) { "m" } else { "length units" }
    }
}

/// The swept key of the cases, if each case has its own seed. Two such cases that happen to have the
/// same seed are no more alike than any others.
fn own_cases(results: &Results) -> Option<usize> {
    results.outline.example_seed?;
    results.outline.swept.iter().position(|swept| swept.key == CASE)
}

impl Shown {
    /// The label, with the dagger that [`UNLIMITED_MEMORY`] explains if the planner needs one.
    pub fn marked_label(&self) -> String {
        format!("{}{}", self.label, if self.unlimited_memory { "†" } else { "" })
    }
}

fn shown_planners(results: &Results, options: &Options) -> Vec<Shown> {
    let known = &results.outline.planners;
    let styles = style::styles(known);
    let wanted = if options.planners.is_empty() { known } else { &options.planners };
    let mut shown: Vec<Shown> = Vec::new();
    for name in wanted {
        let found =
            known.iter().zip(&styles).find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        if let Some((name, &style)) =
            found.filter(|(name, _)| shown.iter().all(|s| s.name != **name))
        {
            let runs = || results.records.iter().map(|it| &it.run).filter(|it| it.planner == *name);
            let is_unlimited = |run: &Run| run.class() == Some(PlanClass::Unlimited);
            shown.push(Shown {
                name: name.clone(),
                label: options.label(name, name),
                style: options.style.restyle(name, style),
                unlimited_memory: name == BASE_STATION || runs().any(is_unlimited),
                is_skipped: runs().all(|run| run.status == Status::Skipped),
            });
        }
    }
    shown
}
