//! How long each planner's network lasts, and how long any could.

use super::build::Row;
use super::{Cell, Table, keyed, planner_rows};
use crate::view::{Group, Milestone, Sample, View};

pub fn table(view: &View, keys: &[usize]) -> Table {
    if !view.has_lifetimes() {
        return Table::default();
    }
    let mut caption = "The time until the first node dies, until the yield of results is low, and \
                       until a table is cut off, with the runs that did not reach each. A run stopped \
                       by max_rounds counts up to there, and ≥ marks such a lower limit. "
        .to_owned();
    if view.all().count(|sample| sample.ceiling().is_some()) > 0 {
        caption += "No plan's first death comes after the ceiling. Plans that keep within the \
                    nodes' memory can have a lower one. A share is a geometric mean. ";
    }
    let table = Table::new("lifetime", caption + &view.method(false));
    keyed(view, keys, table, |group| planner_rows(view, group, cells))
}

fn cells<'v>(runs: &Group<'v>) -> Row<'v> {
    let rounds = |milestone| Cell::Mean(runs.lifetime(milestone));
    let days = |milestone| Cell::Mean(runs.lifetime_in_days(milestone));
    let missed = Milestone::ALL.map(|milestone| runs.count(|s| s.missed(milestone)).to_string());
    let limit = |of: fn(&Sample) -> Option<f64>| Cell::Number(runs.mean(of).map(|m| m.mean));
    vec![
        ("first_death", rounds(Milestone::FirstDeath)),
        ("low_yield", rounds(Milestone::LowYield)),
        ("cut_off", rounds(Milestone::CutOff)),
        ("not_reached", Cell::text(missed.join(", "))),
        ("share_of_ceiling_percent", Cell::Mean(runs.share_of_ceiling())),
        ("ceiling", limit(|sample| sample.ceiling())),
        ("ceiling_within_memory", limit(|s| s.record.setting.bounds.ceiling_within_memory)),
        ("first_death_days", days(Milestone::FirstDeath)),
        ("low_yield_days", days(Milestone::LowYield)),
        ("cut_off_days", days(Milestone::CutOff)),
        ("cost", Cell::Mean(runs.mean(|sample| sample.run.cost))),
    ]
}
