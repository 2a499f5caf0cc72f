//! The sentences of a caption that say how its averages were made.

use super::{Group, View};

/// With fewer seeds, even their whole range holds the median less than nine times in ten.
const FEW_SEEDS: usize = 5;

impl View<'_> {
    /// Describes arithmetic means. `pooled` says whether they also run over the settings.
    pub fn method(&self, pooled: bool) -> String {
        self.method_of("Means", pooled)
    }

    /// Describes the means of gaps, and of other ratios of costs.
    pub fn gap_method(&self, pooled: bool) -> String {
        self.method_of("Geometric means", pooled)
    }

    /// Describes any averages. `averages` is the subject of the sentence, such as "Means".
    pub fn method_of(&self, averages: &str, pooled: bool) -> String {
        let (seeds, units) = self.units();
        let pooled = pooled && !self.varied().is_empty();
        let over = if pooled { " over the settings," } else { "" };
        if seeds <= 1 || (self.results.outline.example_seed.is_some() && !pooled) {
            // The report says once, at its top, what a single seed cannot show.
            return if pooled { format!("{averages} over the settings.") } else { String::new() };
        }
        let settings = self.split(&self.all(), &self.varied());
        let repeated = settings.iter().filter(|setting| self.repeats_itself(setting)).count();
        if repeated > 0 && repeated == settings.len() {
            let averages =
                if pooled { format!("{averages} over the settings. ") } else { "".into() };
            return format!(
                "{averages}The {seeds} seeds give the same network and costs, so they are one \
                 observation. Only what differs between them, such as runtime, has an interval."
            );
        }
        let fields = if self.passed_over { "the connected fields of " } else { "" };
        let mut method =
            format!("{averages}{over} with 95% bootstrap intervals over {fields}{seeds} {units}.");
        if seeds < FEW_SEEDS {
            method += " With so few, an interval is only their range.";
        }
        if repeated > 0 {
            method += " Seeds that give the same network and value are one observation.";
        }
        method
    }

    /// Whether the seeds of one setting change neither its network nor any cost.
    fn repeats_itself(&self, setting: &Group) -> bool {
        setting.observations(|sample| Some(sample.run.cost)).len() == 1
            && setting.count(|sample| sample.record.seed != setting.samples[0].record.seed) > 0
    }
}
