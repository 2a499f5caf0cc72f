//! The example instance from above: each plan with its traffic, and the load that it causes.

mod loads;
mod network;
mod plans;
mod roles;

use super::draft::Draft;
use crate::view::{Sample, View};
use network::Network;

pub fn figures(view: &View) -> Vec<Draft> {
    let example = view.example_instance();
    let mut plans = example.only(|sample| !sample.run.region.is_empty()).samples;
    plans.sort_by_key(|sample| sample.planner);
    if view.options.planners.is_empty() {
        let cost = |sample: &Sample| sample.run.cost.unwrap_or(f64::INFINITY);
        plans.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    }
    let Some(network) = Network::new(view, &plans, view.setting_of(&example)) else {
        return Vec::new();
    };
    let mut drafts = vec![plans::figure(&network, "maps", &plans)];
    for plan in &plans {
        let own = plans::figure(&network, &format!("map-{}", plan.run.planner), &[plan]);
        let details = [own].into_iter().chain(plans::shifts(&network, plan));
        drafts.extend(details.map(|draft| Draft { is_detail: true, ..draft }));
    }
    drafts.extend(loads::figure(&network, &plans));
    drafts
}
