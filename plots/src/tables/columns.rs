//! The columns that tables can have.

/// Each column's name, as in CSV, and its heading. A reader sees them in this order.
const COLUMNS: &[(&str, &str)] = &[
    ("planner", "Planner"),
    ("rival", "Against"),
    ("status", "Status"),
    ("cost", "Cost (tuple-hops)"),
    ("optimality_gap_percent", "Gap (%)"),
    ("optimality_gap_median_percent", "Median gap (%)"),
    ("gap_percent", "Above best region (%)"),
    ("gap_median_percent", "Median above best region (%)"),
    ("gap_against", "Region measured as"),
    ("gap_to_floor_percent", "Above floor (%)"),
    ("seconds", "Runtime (s)"),
    ("bound", "Bound (tuple-hops)"),
    ("best_plan", "Best plan (tuple-hops)"),
    ("best_plan_gap_percent", "Its gap (%)"),
    ("best_region", "Best region (tuple-hops)"),
    ("floor", "Floor (tuple-hops)"),
    ("cheapest", "Cheapest planner"),
    ("optimal", "Optimal plans"),
    ("proven", "Regions proven"),
    ("instances", "Instances"),
    ("detours_percent", "Detours (%)"),
    ("size_percent", "Size (%)"),
    ("position_percent", "Position (%)"),
    ("mean_hops", "Mean hops"),
    ("worst_hops", "Worst hops"),
    ("airtime_seconds", "Airtime (s a round)"),
    ("max_rate", "Highest rate (tuples/s)"),
    ("first_death", "First death (rounds)"),
    ("first_death_days", "First death (days)"),
    ("share_of_ceiling_percent", "Of ceiling (%)"),
    ("ceiling", "Ceiling (rounds)"),
    ("ceiling_within_memory", "Within memory (rounds)"),
    ("low_yield", "Low yield (rounds)"),
    ("low_yield_days", "Low yield (days)"),
    ("cut_off", "Cut off (rounds)"),
    ("cut_off_days", "Cut off (days)"),
    ("not_reached", "Not reached"),
    ("cost_ratio", "Cost ratio"),
    ("cheaper", "Wins"),
    ("ties", "Ties"),
    ("dearer", "Losses"),
    ("p_value", "p"),
    ("p_holm", "p (Holm)"),
    ("cost_difference", "Difference (tuple-hops)"),
    ("cost_difference_percent", "Difference (%)"),
    ("first_death_ratio", "First death (ratio)"),
    ("first_death_difference", "First death, difference (rounds)"),
    ("pairs", "Pairs"),
    ("runs", "Runs"),
    ("failed", "Failed"),
    ("timed_out", "Timed out"),
    ("declined", "Declined"),
    ("exponent", "Exponent"),
    ("smallest", "From (nodes)"),
    ("largest", "To (nodes)"),
    ("reason", "Reason"),
];

/// The names that [`Options::columns`](crate::Options::columns) takes.
pub fn column_names() -> impl Iterator<Item = &'static str> {
    COLUMNS.iter().map(|&(name, _)| name)
}

/// A column's place for a reader. An unlisted one, such as a swept key's, has none and comes first.
pub fn place(column: &str) -> Option<usize> {
    column_names().position(|name| name == column)
}

pub fn heading(column: &str) -> &str {
    place(column).map_or(column, |place| COLUMNS[place].1)
}
