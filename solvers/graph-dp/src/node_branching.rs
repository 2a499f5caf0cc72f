//! Closing a gap by branch and bound over entries, sizes and nodes.
//!
//! The tables let the nodes off the legs and the tail lie anywhere, which is loose where the
//! cheapest nodes are cut off from each other. GPSR does that to a sink behind a void.

use joinbench_model::Node;
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use crate::size_bounds::SizeBounds;
use crate::solver::{Branch, Solver};
use crate::subproblem::{Member, Subproblem};

/// The subproblems that are divided at once. They share the best plan only afterwards.
const BATCH: usize = 8;
/// Bounding a subproblem takes at least this many evaluations for each of its nodes.
const LEAST_EFFORT: u64 = 4;

impl Solver<'_> {
    /// Divides the branches that name their junctions into subproblems, least bound first, until
    /// none is left or the evaluations run out. Returns what is still open.
    pub(crate) fn branch_on_nodes(&mut self, mut branches: Vec<Branch>) -> Vec<Branch> {
        let (tables, limits) = (self.tables, self.limits);
        let (mut pending, mut affordable) = (Vec::new(), limits.settings.ascent / LEAST_EFFORT);
        let last = limits.search.evaluations().saturating_add(limits.settings.ascent);
        let mut open = Vec::new();
        branches.sort_by_key(|branch| OrderedFloat(branch.bound));
        for branch in branches {
            match self.rooted(&branch, &mut affordable) {
                Some(subproblems) => pending.extend(subproblems.into_iter().rev()),
                None => open.push(branch),
            }
        }
        loop {
            let cutoff = self.cutoff();
            pending.retain(|each: &Subproblem| each.bounds.least() < cutoff);
            if pending.is_empty()
                || limits.search.evaluations() >= last
                || limits.search.should_stop()
            {
                break;
            }
            pending.sort_by_key(|each| OrderedFloat(-each.bounds.least()));
            let batch = pending.split_off(pending.len().saturating_sub(BATCH));
            let divided: Vec<_> = limits.batch(|allowance| {
                batch.into_par_iter().map(|each| each.divide(tables, cutoff, allowance)).collect()
            });
            for (plans, parts) in divided {
                plans.into_iter().for_each(|plan| self.offer(plan));
                pending.extend(parts);
            }
        }
        open.extend(pending.into_iter().map(|Subproblem { bounds, workload, .. }| {
            Branch::new(bounds.least(), workload, bounds.smallest..=bounds.largest())
        }));
        open
    }

    /// One subproblem for each open junction of the branch, if their nodes are `affordable`.
    ///
    /// A winning region holds at least one of those junctions, and belongs to the first that it
    /// holds. The best plan's come first, as the regions that lack them are soon ruled out.
    fn rooted(&self, branch: &Branch, affordable: &mut u64) -> Option<Vec<Subproblem>> {
        let Branch { bound, workload, ref sizes, ref junctions, lowest, .. } = *branch;
        if junctions.is_empty() || bound >= self.cutoff() || self.limits.search.should_stop() {
            return None;
        }
        let open = junctions.iter().filter(|&&(_, bound)| bound < self.cutoff());
        let mut roots: Vec<Node> = open.map(|&(node, _)| node).collect();
        roots.sort_by_key(|&node| {
            (
                self.best.nodes.binary_search(&node).is_err(),
                OrderedFloat(self.tables.levels.of(node)),
            )
        });
        let mut nodes = self.in_regions(&workload, sizes);
        for list in [&mut roots, &mut nodes] {
            list.retain(|&node| self.tables.levels.of(node) >= lowest);
        }
        *affordable = affordable.checked_sub((roots.len() * nodes.len()) as u64)?;
        let subproblem = |root: Node| {
            nodes.retain(|&node| node != root);
            let member = |&node| Member { node, is_required: node == root, is_entry: [true; 2] };
            let members = std::iter::once(&root).chain(&nodes).map(member).collect();
            Subproblem { bounds: SizeBounds::new(sizes, bound), workload, members, price: None }
        };
        Some(roots.into_iter().map(subproblem).collect())
    }
}

#[cfg(test)]
mod tests {
    use joinbench_planner::testing::{enumerated_optimum, random_measured_problem, random_problem};
    use joinbench_planner::{Planner, Problem, Search};

    use super::*;
    use crate::bound_tables::BoundTables;
    use crate::limits::Limits;
    use crate::{GraphDp, Settings};

    /// The cost and the bound that branching gives with no help from the tables.
    fn alone(problem: &Problem, ascent: u64) -> (f64, f64) {
        let (tables, workloads) = (BoundTables::new(problem), problem.instance.workloads());
        let (search, settings) =
            (&Search::unlimited(), &Settings { ascent, ..Settings::default() });
        let mut solver = Solver::new(&tables, &workloads, Limits { search, settings }).unwrap();
        let branch = |workload: &joinbench_model::Workload| {
            let sizes = workload.least_size..=problem.network().node_count();
            let junctions = problem.network().nodes().map(|node| (node, 0.0)).collect();
            Branch { junctions, ..Branch::new(0.0, *workload, sizes) }
        };
        solver.open = solver.branch_on_nodes(workloads.iter().map(branch).collect());
        (solver.best.cost, solver.conclude().lower_bound.unwrap())
    }

    fn problem(seed: u64, nodes: usize) -> Problem {
        if seed % 5 < 2 {
            random_measured_problem(seed, nodes)
        } else {
            random_problem(seed, nodes)
        }
    }

    #[test]
    fn proves_the_enumerated_optimum_and_bounds_it_when_cut_short() {
        for seed in 0..100 {
            let problem = problem(seed, 12);
            let ((cost, bound), optimum) =
                (alone(&problem, u64::MAX), enumerated_optimum(&problem));
            assert!((cost / optimum - 1.0).abs() < 1e-9 && bound == cost, "seed {seed}");
            assert!(alone(&problem, 20 * seed).1 <= optimum * (1.0 + 1e-9), "seed {seed}");
        }
    }

    #[test]
    fn agrees_with_the_tables_beyond_enumeration() {
        let mut proofs = 0;
        for seed in 0..20 {
            let problem = problem(seed, 45);
            let (cost, bound) = alone(&problem, 500_000);
            let outcome = GraphDp.plan(&problem, &Search::unlimited());
            let Some(joinbench_model::Plan::Nodes(plan)) = outcome.plan else { panic!() };
            let (least, most) =
                (cost.min(problem.cost(&plan)), bound.max(outcome.lower_bound.unwrap()));
            assert!(most <= least * (1.0 + 1e-9), "seed {seed}: {most} is over {least}");
            proofs += usize::from(bound == cost);
        }
        assert!(proofs >= 15, "{proofs}");
    }
}
