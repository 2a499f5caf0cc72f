//! Which figures a set of results supports, and what each shows.

mod against;
mod axes;
mod cases;
mod causes;
mod cost;
mod data;
mod draft;
mod gap;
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

pub use draft::Figure;
pub(crate) use limits::check;
pub use trend::trend;

use crate::PlotError;
use crate::view::View;
use draft::render;

/// Every figure for which the results hold data.
pub fn all(view: &View, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    let kinds = [
        lifetime::figures,
        gap::figures,
        causes::figures,
        winners::figures,
        cost::figures,
        runtime::figures,
        maps::figures,
    ];
    render(kinds.iter().flat_map(|kind| kind(view)), prefix)
}

/// The gaps of sweeps that differ in their routing.
pub fn gaps_by_routing(views: &[View]) -> Result<Vec<Figure>, PlotError> {
    render(gap::side_by_side("gap-by-routing", views).into_iter(), "")
}

/// Cost, and cost relative to one planner's, against each swept key.
pub fn relative_to(view: &View, planner: usize, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    render(cost::relative_to(view, planner).into_iter(), prefix)
}
