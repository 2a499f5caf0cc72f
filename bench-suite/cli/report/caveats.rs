//! What a reader must know before quoting a comparison's answer. The runs ascend by cost.

use joinbench_model::{Instance, Mode, Table};
use joinbench_records::{BestKnown, Run};

use crate::cli::table;

/// A simulated count must be this share below the cheapest plan's to put the ranking in doubt.
const NOTABLE_SAVING: f64 = 0.1;

/// The sentences that limit the answer. Most comparisons have none.
pub fn caveats(instance: &Instance, runs: &[&Run], best_known: BestKnown) -> String {
    let measured = runs.iter().copied().filter(|run| run.fits_memory() && !run.is_estimate());
    let ranked: Vec<&Run> = measured.collect();
    let lines = [tables_in_place(instance, &ranked, best_known), overtaken(&ranked)];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Every proof but the floor's routes each table to one entry. A stream with several sources can
/// instead enter a region at each of them, which on a small network is sometimes cheaper.
fn tables_in_place(instance: &Instance, ranked: &[&Run], best_known: BestKnown) -> Option<String> {
    let has_several_sources = Table::BOTH.iter().any(|&table| instance.sources(table).len() > 1);
    let rests_on_entries = best_known.bound? > best_known.floor? * (1.0 + BestKnown::TOLERANCE);
    let is_in_doubt =
        instance.query.mode == Mode::Stream && has_several_sources && rests_on_entries;
    (is_in_doubt && best_known.is_optimal(ranked.first()?)).then(|| {
        "That proof leaves out regions in which a table enters at each of its own sources, as in naive's."
            .to_owned()
    })
}

/// A cost takes keys and matches to be spread evenly. Where they are not, the simulator can rank
/// the plans differently. A plan that lost results saved nothing, so it is left out.
fn overtaken(ranked: &[&Run]) -> Option<String> {
    let count = |run: &Run| {
        let whole = run.simulated.as_ref().filter(|round| round.results == round.results_central);
        whole.map(|round| round.transmissions)
    };
    let cheapest = ranked.first()?;
    let counts = ranked.iter().filter_map(|run| Some((count(run)?, &run.planner)));
    let (own, (least, rival)) = (count(cheapest)?, counts.min()?);
    ((least as f64) < (1.0 - NOTABLE_SAVING) * own as f64).then(|| {
        let [own, least] = [own, least].map(|count| table::amount(count as f64));
        format!(
            "The simulator ranks the plans differently: it counted {own} for {}, but only {least} for {rival}.",
            cheapest.planner
        )
    })
}
