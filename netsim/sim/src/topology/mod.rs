//! The nodes that can reach the sink, and the routes among them.

mod distances;
mod entries;
mod live;
mod route_cache;
mod routes_to;
mod search;
mod source_costs;

pub(crate) use self::live::Topology;
pub(crate) use self::routes_to::RoutesTo;
