//! The nodes that can reach the sink, and the routes among them.

mod distances;
mod live;
mod ways;

pub(crate) use self::live::Topology;
pub(crate) use self::ways::WaysTo;
