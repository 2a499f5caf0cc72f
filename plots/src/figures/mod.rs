//! Which figures a set of results supports, and what each shows.

mod against;
mod axes;
mod cases;
mod causes;
mod cost;
mod data;
mod draft;
mod finish;
mod gap;
mod guides;
mod lifetime;
mod limits;
mod maps;
mod panels;
mod references;
mod runtime;
mod subject;
mod trade;
mod trend;
mod winners;

pub(crate) use cost::relative_to;
pub use draft::Figure;
pub(crate) use draft::{Draft, render};
pub(crate) use limits::check;
pub use trend::trend;

use crate::view::View;

/// Every figure for which the results hold data.
pub(crate) fn all(view: &View) -> Vec<Draft> {
    let kinds = [
        lifetime::figures,
        gap::figures,
        causes::figures,
        winners::figures,
        cost::figures,
        runtime::figures,
        maps::figures,
    ];
    kinds.iter().flat_map(|kind| kind(view)).collect()
}

/// The gaps of sweeps that differ in their routing.
pub(crate) fn gaps_by_routing(views: &[View]) -> Vec<Draft> {
    gap::side_by_side(views).into_iter().collect()
}
