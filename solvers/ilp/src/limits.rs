//! The problems that are too large to attempt.

use joinbench_planner::Problem;

/// The tables of the reduction take 32 bytes for each node and each place in the region.
const MAX_TABLE_CELLS: usize = 50_000_000;
/// A program has three or four variables for each end of a link.
pub(crate) const MAX_LINK_ENDS: usize = 500_000;

/// Without being asked, the planner keeps to problems that it proves within seconds.
const QUICK_NODES: usize = 500;
const QUICK_LINKS: usize = 5_000;
const QUICK_SIZE: usize = 60;
/// It also stops after this many evaluations, which take a few seconds.
pub(crate) const QUICK_WORK: u64 = 1_000_000_000;

/// The integer program would not fit in reasonable memory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the integer program is too large: {0}")]
pub struct TooLarge(String);

pub(crate) fn check_memory(problem: &Problem, size: usize) -> Result<(), TooLarge> {
    let nodes = problem.network().node_count();
    if nodes.saturating_mul(size) > MAX_TABLE_CELLS {
        return Err(TooLarge(format!(
            "{nodes} nodes times a region of {size} is over {MAX_TABLE_CELLS}"
        )));
    }
    Ok(())
}

pub(crate) fn check_links(link_ends: usize, limit: usize) -> Result<(), TooLarge> {
    if link_ends > limit {
        return Err(TooLarge(format!("over {} links remain after reduction", limit / 2)));
    }
    Ok(())
}

pub(crate) fn reason_to_decline(problem: &Problem, requested: bool) -> Option<String> {
    let network = problem.network();
    let size = problem.instance.workloads().iter().map(|workload| workload.least_size).max()?;
    if requested {
        return check_memory(problem, size).err().map(|why| why.to_string());
    }
    let measures = [
        (network.node_count(), QUICK_NODES, "nodes"),
        (network.link_count(), QUICK_LINKS, "links"),
        (size, QUICK_SIZE, "nodes in the region"),
    ];
    let (count, limit, what) = measures.into_iter().find(|(count, limit, _)| count > limit)?;
    Some(format!(
        "{count} {what} is over its default limit of {limit}; name it in --planners to try"
    ))
}
