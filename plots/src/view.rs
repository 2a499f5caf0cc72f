//! Results as a reader chose to see them: which planners, under which labels, with gaps derived.

use std::collections::{BTreeMap, HashMap};

use joinbench_records::experiment::{CASE, Record, Results, SweptKey};
use joinbench_records::{Run, Standing};

use crate::draw::Style;
use crate::statistics::Estimate;
use crate::{Options, PlotError, number, style};

pub struct View<'a> {
    pub results: &'a Results,
    pub options: &'a Options,
    pub planners: Vec<Shown>,
    samples: Vec<Sample<'a>>,
    /// Whether gaps are against bounds. They are only if every instance has one.
    bounded: bool,
}

pub struct Shown {
    pub name: String,
    pub label: String,
    pub style: Style,
}

/// A run, with what all the runs on its instance say about the optimum.
pub struct Sample<'a> {
    pub record: &'a Record,
    pub run: &'a Run,
    /// An index into [`View::planners`].
    pub planner: usize,
    pub instance: usize,
    /// For each swept key, the index of its value.
    pub point: Vec<usize>,
    pub standing: Standing,
}

/// Some of the samples, such as those of one panel.
#[derive(Clone, Default)]
pub struct Group<'a> {
    pub title: String,
    pub samples: Vec<&'a Sample<'a>>,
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
        for (instance, ((point, _), records)) in instances.into_iter().enumerate() {
            let standing = Standing::of(records.iter().map(|record| &record.run));
            bounded &= standing.best_cost.is_none() || standing.open_gap().is_some();
            samples.extend(records.into_iter().filter_map(|record| {
                let planner = planners.iter().position(|shown| shown.name == record.run.planner)?;
                let (run, point) = (&record.run, point.clone());
                Some(Sample { record, run, planner, instance, point, standing })
            }));
        }
        Ok(View { results, options, planners, samples, bounded })
    }

    pub fn swept(&self) -> &[SweptKey] {
        &self.results.outline.swept
    }

    pub fn all(&self) -> Group<'_> {
        Group { title: String::new(), samples: self.samples.iter().collect() }
    }

    /// Every seed at the example point.
    pub fn example_point(&self) -> Group<'_> {
        self.all().only(|sample| sample.record.point == self.results.outline.example)
    }

    pub fn example_instance(&self) -> Group<'_> {
        self.all().only(|s| self.results.outline.is_example(&s.record.point, s.record.seed))
    }

    /// For a caption, the setting that these runs share, in brackets. Empty if there is only one.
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

    /// The sentence of a caption that says what its means are over.
    pub fn method(&self, pooled: bool) -> String {
        match (self.results.outline.seeds.len(), pooled && !self.varied().is_empty()) {
            (0 | 1, false) => "One seed.".to_owned(),
            (0 | 1, true) => "Means over the settings, with one seed.".to_owned(),
            (seeds, false) => format!("Means with 95% intervals over {seeds} seeds."),
            (seeds, true) => {
                format!("Means over the settings, with 95% intervals over {seeds} seeds.")
            }
        }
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
            let (name, value) = (&self.swept()[key].key, number::setting(self.value(key, sample)));
            if name == CASE { value } else { format!("{} = {value}", self.key_name(name)) }
        };
        keys.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    /// A short name for a swept key: without its section, where that leaves no doubt.
    pub fn key_name(&self, key: &str) -> String {
        let short = key.strip_prefix("network.").or(key.strip_prefix("query.")).unwrap_or(key);
        self.options.label(key, short)
    }

    /// In percent.
    pub fn gap(&self, Sample { standing, run, .. }: &Sample) -> Option<f64> {
        let gap = if self.bounded { standing.gap_to_bound(run) } else { standing.gap_to_best(run) };
        gap.map(|gap| 100.0 * gap)
    }

    /// What the gaps of this group are against.
    pub fn reference(&self, group: &Group) -> &'static str {
        let mut gapped =
            group.samples.iter().filter(|sample| self.gap(sample).is_some()).peekable();
        if gapped.peek().is_none() {
            ""
        } else if gapped.all(|sample| sample.standing.is_proven()) {
            "proven optimum"
        } else if self.bounded {
            "lower bound"
        } else {
            "best plan found"
        }
    }

    pub fn length_unit(&self) -> &'static str {
        if self.results.map.as_ref().is_some_and(|map| map.metres) { "m" } else { "length units" }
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
            shown.push(Shown { name: name.clone(), label: options.label(name, name), style });
        }
    }
    shown
}

impl<'a> Group<'a> {
    pub fn only(&self, keep: impl Fn(&Sample) -> bool) -> Group<'a> {
        let samples = self.samples.iter().copied().filter(|sample| keep(sample)).collect();
        Group { title: self.title.clone(), samples }
    }

    pub fn of(&self, planner: usize) -> Group<'a> {
        self.only(|sample| sample.planner == planner)
    }

    /// The mean over the runs that have a value.
    pub fn mean(&self, value: impl Fn(&Sample) -> Option<f64>) -> Option<Estimate> {
        Estimate::over_seeds(self.samples.iter().filter_map(|s| Some((s.record.seed, value(s)?))))
    }

    pub fn count(&self, holds: impl Fn(&Sample) -> bool) -> usize {
        self.samples.iter().filter(|sample| holds(sample)).count()
    }

    /// The two planners' runs, on each instance that has both.
    pub fn pairs(&self, first: usize, second: usize) -> Vec<[&'a Sample<'a>; 2]> {
        let seconds: HashMap<_, _> =
            self.of(second).samples.iter().map(|&s| (s.instance, s)).collect();
        let firsts = self.of(first).samples.into_iter();
        firsts.filter_map(|sample| Some([sample, *seconds.get(&sample.instance)?])).collect()
    }
}

impl Sample<'_> {
    /// The runtime, for runs that gave a plan. A quick failure is not a quick planner.
    pub fn seconds(&self) -> Option<f64> {
        self.run.cost.map(|_| self.run.seconds)
    }

    /// How much more this plan costs than the other. Rounding alone is no difference.
    pub fn excess(&self, other: &Sample) -> Option<f64> {
        let (excess, reference) = (self.run.cost? - other.run.cost?, other.run.cost?);
        Some(if excess.abs() <= Standing::TOLERANCE * reference { 0.0 } else { excess })
    }

    pub fn first_death(&self) -> Option<f64> {
        self.record.lifetime.as_ref()?.first_death
    }
}

/// For each pair with two plans, the first's excess in percent of the second's mean cost at that
/// point. Averaged over the seeds, this is the ratio of the mean costs. A mean of ratios would not
/// do: where costs vary widely, it can make each of two planners look dearer than the other.
pub fn excess_percents<'a>(pairs: &[[&'a Sample<'a>; 2]]) -> Vec<(&'a Sample<'a>, f64)> {
    let mut points: BTreeMap<&[usize], Vec<(&Sample, f64, f64)>> = BTreeMap::new();
    for &[first, second] in pairs {
        if let Some((excess, reference)) = first.excess(second).zip(second.run.cost) {
            points.entry(&first.point).or_default().push((first, excess, reference));
        }
    }
    let percents = points.into_values().flat_map(|runs| {
        let reference = runs.iter().map(|run| run.2).sum::<f64>() / runs.len() as f64;
        runs.into_iter().map(move |(first, excess, _)| (first, 100.0 * excess / reference))
    });
    percents.filter(|(_, percent)| percent.is_finite()).collect()
}

pub fn mean_excess_percent(pairs: &[[&Sample; 2]]) -> Option<Estimate> {
    Estimate::over_seeds(
        excess_percents(pairs).into_iter().map(|(run, percent)| (run.record.seed, percent)),
    )
}
