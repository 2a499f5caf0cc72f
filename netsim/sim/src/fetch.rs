//! The second step of a semi-join: the sink asks the sources for the tuples that have a match.

use joinbench_model::scenario::Ship;
use joinbench_model::{Message, Table};

use crate::central::CentralJoin;
use crate::medium::{Cargo, Medium};
use crate::route::Route;
use crate::simulator::Simulator;
use crate::tuples::{Pair, Tuples};
use crate::values::Id;

/// The routes between the sink and one source. Neither exists if the source is dead or cut off.
pub(crate) struct FetchRoutes {
    pub(crate) request: Route,
    pub(crate) answer: Route,
}

/// What the sink has asked for. It asks once for a tuple, and keeps it while it can still match.
pub(crate) struct Fetcher {
    /// For each table, the tuples that were asked for, and whether each came. Tuple t is at t mod W.
    asked: [Vec<Option<(Id, bool)>>; 2],
    request: Cargo,
    answers: [Cargo; 2],
    /// The tuples of each table that came.
    pub(crate) fetched: [u64; 2],
}

impl Fetcher {
    /// There is nothing to fetch unless keys are shipped. Where the windows start full, the sink
    /// already has those of their tuples that match each other.
    pub(crate) fn new(simulator: Simulator<'_>, tuples: &Tuples) -> Option<Fetcher> {
        (simulator.instance.query.sizes.ship() == Ship::Keys).then_some(())?;
        let [preloaded_r, preloaded_s] = tuples.preloaded;
        let met_before = |r: Id| 0..if r < preloaded_r { preloaded_s } else { 0 };
        let matched = CentralJoin::new(tuples).matched(tuples.predicate, met_before);
        let asked = Table::BOTH.map(|table| {
            let window = tuples.windows.map_or(tuples.arrivals(table), |both| both[table.index()]);
            let is_known = |id: Id| matched[table.index()].get(id as usize) == Some(&true);
            (0..window).map(|id| is_known(id).then_some((id, true))).collect()
        });
        Some(Fetcher {
            asked,
            request: simulator.cargo(Message::Request),
            answers: Table::BOTH.map(|table| simulator.cargo(Message::Answer(table))),
            fetched: [0; 2],
        })
    }

    /// Fetches what the sink lacks of a match, and tells whether it then has both tuples.
    /// `routes` are by table and source.
    pub(crate) fn assemble(
        &mut self,
        tuples: &Tuples,
        pair: Pair,
        routes: &[Vec<FetchRoutes>; 2],
        medium: &mut impl Medium,
    ) -> bool {
        let has = Table::BOTH.map(|table| {
            let (index, id) = (table.index(), pair[table.index()]);
            let place = id as usize % self.asked[index].len();
            if let Some((_, came)) = self.asked[index][place].filter(|&(asked, _)| asked == id) {
                return came;
            }
            let routes = &routes[index][tuples.origin(table, id)];
            medium.select(self.request);
            let is_asked = medium.carry(&routes.request);
            medium.select(self.answers[index]);
            let came = is_asked && medium.carry(&routes.answer);
            self.asked[index][place] = Some((id, came));
            self.fetched[index] += u64::from(came);
            came
        });
        has == [true; 2]
    }
}
