use joinbench_records::experiment::Results;

use super::formats::truth;
use super::{Cell, Table};
use crate::view::{Sample, View};
use crate::{Options, PlotError};

/// Makes a CSV with a row for each run and a column for each variable. Gaps are ratios, as in JSON.
pub fn runs_csv(results: &Results) -> Result<Vec<u8>, PlotError> {
    let options = Options::default();
    let view = View::new(results, &options)?;
    let mut table = Table::default();
    for sample in view.all().samples {
        let keys = view.swept().iter().enumerate();
        let point = keys.map(|(index, key)| {
            (key.key.as_str(), Cell::Setting(view.value(index, sample).clone()))
        });
        let parts = [planning, simulation, origin, references, optimality, sizes, radio];
        table.push(point.chain(parts.iter().flat_map(|part| part(sample))));
    }
    table.csv()
}

fn optional(text: Option<&String>) -> Cell {
    Cell::Text(text.cloned().unwrap_or_default())
}

fn planning(Sample { record, run, best_known, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    vec![
        ("seed", Cell::Count(Some(record.seed))),
        ("planner", Cell::text(&record.run.planner)),
        ("status", Cell::text(run.status)),
        ("cost", Cell::Number(run.cost)),
        ("gap_to_best", Cell::Number(best_known.gap_to_best(run))),
        ("gap_to_bound", Cell::Number(best_known.gap_to_bound(run))),
        ("best_cost", Cell::Number(best_known.best_cost)),
        ("best_bound", Cell::Number(best_known.lower_bound)),
        ("proven_optimal", truth(best_known.is_proven())),
        ("in_class", truth(run.in_class)),
        ("seconds", Cell::Number(Some(record.run.seconds))),
        ("evaluations", Cell::Count(Some(run.evaluations))),
        ("lower_bound", Cell::Number(run.lower_bound)),
        ("model_cost", Cell::Number(run.model_cost)),
        ("route_r", Cell::Number(run.terms.map(|terms| terms.route_r))),
        ("route_s", Cell::Number(run.terms.map(|terms| terms.route_s))),
        ("spread", Cell::Number(run.terms.map(|terms| terms.spread))),
        ("route_results", Cell::Number(run.terms.map(|terms| terms.results))),
        ("region_size", Cell::Count(run.cost.map(|_| run.region.len() as u64))),
        ("stored", optional(run.stored.as_ref())),
        ("reason", optional(run.reason.as_ref())),
    ]
}

fn simulation(Sample { run, lifetime, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    let (simulated, catalogue) = (run.simulated.as_ref(), run.catalogue.as_ref());
    vec![
        ("transmissions", Cell::Count(simulated.map(|simulated| simulated.transmissions))),
        ("results", Cell::Count(simulated.map(|simulated| simulated.results))),
        ("results_central", Cell::Count(simulated.map(|simulated| simulated.results_central))),
        (
            "setup_transmissions",
            Cell::Count(catalogue.map(|catalogue| catalogue.setup_transmissions)),
        ),
        ("informed_cost", Cell::Number(catalogue.and_then(|catalogue| catalogue.informed_cost))),
        ("first_death", Cell::Number(lifetime.and_then(|lifetime| lifetime.first_death))),
        ("low_yield", Cell::Number(lifetime.and_then(|lifetime| lifetime.low_yield))),
        ("cut_off", Cell::Number(lifetime.and_then(|lifetime| lifetime.cut_off))),
        ("delivered_rounds", Cell::Number(lifetime.map(|lifetime| lifetime.delivered_rounds))),
        (
            "ending",
            Cell::text(
                serde_json::json!(lifetime.map(|lifetime| lifetime.ending))
                    .as_str()
                    .unwrap_or_default(),
            ),
        ),
    ]
}

fn origin(Sample { record, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    let (setting, provenance) = (&record.setting, &record.setting.provenance);
    vec![
        ("nodes", Cell::count(setting.network.nodes)),
        ("connected", Cell::count(setting.network.connected)),
        ("format", Cell::Count(Some(record.format.into()))),
        ("version", Cell::text(&provenance.version)),
        ("commit", optional(provenance.commit.as_ref())),
        ("machine", Cell::text(&provenance.machine)),
        ("threads", Cell::count(provenance.threads)),
        ("scenario", Cell::text(&setting.scenario)),
    ]
}

fn references(
    sample @ Sample { record, run, best_known, .. }: &Sample,
) -> Vec<(&'static str, Cell)> {
    let (causes, bounds) = (best_known.causes(run), &record.setting.bounds);
    vec![
        ("best_plan", Cell::Number(best_known.best_plan)),
        ("floor", Cell::Number(best_known.floor)),
        ("gap_to_floor", Cell::Number(best_known.gap_to_floor(run))),
        ("cause_detours", Cell::Number(causes.map(|causes| causes.detours))),
        ("cause_size", Cell::Number(causes.map(|causes| causes.size))),
        ("cause_position", Cell::Number(causes.map(|causes| causes.position))),
        ("ceiling", Cell::Number(bounds.ceiling)),
        ("ceiling_within_memory", Cell::Number(bounds.ceiling_within_memory)),
        ("rounds", Cell::Number(sample.lifetime.map(|lifetime| lifetime.rounds))),
        ("places_connected", truth(sample.is_connected())),
        ("network_digest", optional(record.setting.network.digest.as_ref())),
    ]
}

/// The released column `proven_optimal` is about an instance's best region. These say what they are
/// about in their names.
fn optimality(Sample { record, run, best_known, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    let is_best_region = run.in_class && best_known.gap_to_bound(run) == Some(0.0);
    vec![
        ("bound", Cell::Number(best_known.bound)),
        ("bound_stopped_early", truth(best_known.bound_stopped_early)),
        ("gap", Cell::Number(best_known.gap(run))),
        ("class", Cell::text(serde_json::json!(run.class()).as_str().unwrap_or_default())),
        ("this_plan_is_optimal", truth(best_known.is_optimal(run))),
        ("this_plan_is_best_region", truth(is_best_region)),
        ("instance_has_proven_region", truth(best_known.is_proven())),
        ("stand_in_cost", Cell::Number(record.run.cost.filter(|_| record.run.is_stand_in()))),
    ]
}

fn sizes(Sample { record, run, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    let kept = record.setting.sizes.as_ref().and_then(|sizes| sizes.kept_bytes.values().max());
    vec![
        ("fetch", Cell::Number(run.terms.map(|terms| terms.fetch))),
        ("most_kept_bytes", Cell::Count(kept.copied())),
    ]
}

fn radio(Sample { run, .. }: &Sample) -> Vec<(&'static str, Cell)> {
    let radio = run.radio.as_ref();
    vec![
        ("mean_hops", Cell::Number(radio.and_then(|radio| radio.mean_hops))),
        ("worst_hops", Cell::Count(radio.and_then(|radio| radio.worst_hops))),
        ("airtime_seconds", Cell::Number(radio.map(|radio| radio.airtime_seconds))),
        ("max_rate", Cell::Number(radio.and_then(|radio| radio.max_rate))),
    ]
}
